//! The order in which rounds of rain cross the map.
//!
//! Each round goes from north to south, a row of tiles at a time. One that keeps far enough behind the round before it
//! finds the ground as that round will leave it. So several can fall at once, with the result of one after another.

use std::collections::VecDeque;

pub struct Rounds {
    count: usize,
    /// Rows of tiles in the map, and how many of them keep two rounds from touching the same ground.
    rows: usize,
    lag: usize,
    finished: usize,
    /// The next row of each round under way, the oldest first.
    next: VecDeque<usize>,
}

impl Rounds {
    pub fn new(count: usize, rows: usize, lag: usize) -> Self {
        Self { count, rows, lag, finished: 0, next: VecDeque::new() }
    }

    /// Up to `most` turns that can be taken together, as (round, row) from north to south. None are left at the end.
    pub fn take(&mut self, most: usize) -> Vec<(usize, usize)> {
        if self.finished + self.next.len() < self.count && self.next.back().is_none_or(|&row| row >= self.lag) {
            self.next.push_back(0);
        }
        // The newest go first, or the last round would be left to fall alone.
        let is_clear = |&index: &usize| index == 0 || self.next[index - 1] >= self.next[index] + self.lag;
        let ready = (0..self.next.len()).rev().filter(is_clear).take(most);
        let turns: Vec<_> = ready.map(|index| (self.finished + index, self.next[index])).collect();
        turns.iter().for_each(|&(round, _)| self.next[round - self.finished] += 1);
        if self.next.front() == Some(&self.rows) {
            self.next.pop_front();
            self.finished += 1;
        }
        turns
    }
}
