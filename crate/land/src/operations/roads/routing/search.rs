//! The beam search. Each round grows the ways of the last, and keeps the best few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::line::Place;
use super::Limits;
use super::arcs::{HEADINGS, TURNS};
use super::chart::Chart;
use super::guide::Guide;
use super::ways::{Way, Ways};
use crate::analysis::flood::entry;
use crate::field::{Region, filled};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Ways that end in one square, with headings in one of so many sectors, are rivals.
const SECTORS: usize = 12;
/// A square's side is this share of a step, unless there would be more than so many each way.
const SQUARE: f32 = 0.8;
const MOST_SQUARES: f32 = 400.0;
/// How many of a beam may end in one square, so that it stays wide.
const CROWD: u8 = 3;
/// What the road that would make up a lag costs, for each metre.
const LAG_COST: f32 = 4.0;
/// So many ways that were passed over get another chance in each round, so that a dead end does not end the search.
const REVIVED: usize = 8;
/// While it gets no nearer, the search grows hastier by its own haste in so many rounds, and gives up after so many.
/// Otherwise it would try every way along the top of a cliff before it paid for one down.
const IMPATIENCE: f32 = 16.0;
const MOST_IDLE_ROUNDS: f32 = 300.0;
/// So many of the best ways show whether it gets nearer.
const LEADERS: usize = 8;
const MOST_ROUNDS: usize = 3000;
/// It looks for a better way for so many rounds after it has found one.
const LAST_ROUNDS: usize = 12;

#[derive(Clone, Copy)]
pub struct Effort {
    /// How many ways are kept in each round.
    pub width: usize,
    /// How many times the guide counts. It knows nothing of earthworks, so it always says too little.
    pub haste: f32,
}

/// A way, after what it is expected to cost in all.
type Scored = (f32, Way);

/// Chooses the ways that go on.
struct Beam {
    width: usize,
    region: Region,
    side: f32,
    /// The squares across and down.
    squares: [usize; 2],
    /// For each set of rivals.
    best_scores: Vec<f32>,
    crowds: Vec<u8>,
    spares: Vec<Scored>,
    spare_ranks: BinaryHeap<Reverse<u64>>,
}

/// Gives places along the way, or the nearest that it came.
pub async fn search(
    chart: &Chart<'_>,
    guide: &Guide,
    [from, to]: [Place; 2],
    limits: Limits,
    Effort { width, haste }: Effort,
    progress: &Progress,
) -> Result<Result<Vec<Place>, Place>> {
    let [start, end] = [from, to].map(|place| place.map(|metres| metres as f32));
    let end_level = chart.level_at(end);
    let mut ways = Ways::starting_at(start, chart, limits);
    let mut beam = Beam::new(width, chart.region, limits.step)?;
    let rest = |[x, y]: [f32; 2]| guide.cost_from(splat(x), splat(y)).to_array()[0];
    let run = 1.0 / limits.grade.max(1e-6);
    let estimate =
        |way: &Way| lanes::higher(rest(way.place) + LAG_COST * way.lag * run, (end_level - way.level).abs() * run);
    let whole = rest(start);
    let mut nearest = (f32::MAX, from);
    let mut finished: Option<(f32, usize)> = None;
    let mut front = 0..ways.taken.len();
    let mut grown = Vec::new();
    let mut idle = 0.0;
    let mut last_round = MOST_ROUNDS;
    for round in 0.. {
        grown.clear();
        for index in front.clone() {
            let least = finished.map_or(f32::MAX, |(cost, _)| cost);
            if let Some(cost) = ways.finishing(&ways.taken[index], end, end_level).filter(|&cost| cost < least) {
                finished = Some((cost, index));
                last_round = last_round.min(round + LAST_ROUNDS);
            }
            for next in (0..TURNS.len()).filter_map(|turn| ways.grow(index, turn)) {
                let score = next.cost + haste * estimate(&next);
                if score < least && score < beam.best_scores[beam.rivals_of(&next)] {
                    grown.push((score, next));
                }
            }
        }
        beam.choose(&grown, 1.0 + idle / IMPATIENCE, &mut ways);
        if finished.is_none() {
            beam.revive(front.end + width + REVIVED, &mut ways);
        }
        front = front.end..ways.taken.len();
        let landed = ways.taken[front.clone()].iter().filter(|way| way.spanned == 0.0);
        match landed.take(LEADERS).map(|way| (rest(way.place), way)).find(|&(rest, _)| rest < nearest.0) {
            Some((rest, way)) => (nearest, idle) = ((rest, way.place.map(f64::from)), 0.7 * idle),
            None => idle += 1.0,
        }
        if front.is_empty() || round == last_round || idle > MOST_IDLE_ROUNDS {
            break;
        }
        if round % 16 == 0 {
            progress.reach((100.0 * (1.0 - nearest.0 / whole)) as usize, 100).await;
        }
    }
    Ok(finished.map(|(_, last)| ways.places(last, [from, to])).ok_or(nearest.1))
}

impl Beam {
    fn new(width: usize, region: Region, step: f32) -> Result<Self> {
        let side = (SQUARE * step).max(region.extent() as f32 / MOST_SQUARES);
        let squares @ [across, down] = [region.width, region.height].map(|metres| (metres as f32 / side) as usize + 1);
        Ok(Self {
            width,
            region,
            side,
            squares,
            best_scores: filled(2 * SECTORS * across * down, f32::MAX)?,
            crowds: filled(across * down, 0)?,
            spares: Vec::new(),
            spare_ranks: BinaryHeap::new(),
        })
    }

    #[inline(always)]
    fn square_of(&self, &Way { place: [x, y], .. }: &Way) -> usize {
        let [across, down] = self.squares;
        let column = ((x - self.region.x as f32) / self.side) as usize;
        let row = ((y - self.region.y as f32) / self.side) as usize;
        row.min(down - 1) * across + column.min(across - 1)
    }

    /// A way in a span is no rival of one on the ground.
    #[inline(always)]
    fn rivals_of(&self, way: &Way) -> usize {
        let sector = usize::from(way.heading) * SECTORS / HEADINGS;
        2 * (self.square_of(way) * SECTORS + sector) + usize::from(way.spanned > 0.0)
    }

    /// Takes the best, and keeps the next best as spares. What each has still to go counts `urgency` times more.
    fn choose(&mut self, grown: &[Scored], urgency: f32, ways: &mut Ways) {
        let rank = |(index, (score, way)): (usize, &Scored)| entry(way.cost + urgency * (score - way.cost), index);
        let mut ranks = Vec::from_iter(grown.iter().enumerate().map(rank));
        ranks.sort_unstable();
        let first = ways.taken.len();
        let most_spares = self.spares.len() + self.width / 2;
        for (score, way) in ranks.into_iter().map(|rank| grown[rank as u32 as usize]) {
            if ways.taken.len() - first == self.width && self.spares.len() == most_spares {
                break;
            }
            let [square, rivals] = [self.square_of(&way), self.rivals_of(&way)];
            if score >= self.best_scores[rivals] {
                continue;
            }
            if ways.taken.len() - first == self.width || self.crowds[square] == CROWD {
                if way.spanned == 0.0 && self.spares.len() < most_spares {
                    self.spare_ranks.push(Reverse(entry(score, self.spares.len())));
                    self.spares.push((score, way));
                }
            } else if ways.is_clear(&way) {
                self.best_scores[rivals] = score;
                self.crowds[square] += 1;
                ways.take(way);
            }
        }
        for way in &ways.taken[first..] {
            let square = self.square_of(way);
            self.crowds[square] = 0;
        }
    }

    /// Takes spares that lead where no way has been, until there are so many ways.
    fn revive(&mut self, count: usize, ways: &mut Ways) {
        while ways.taken.len() < count
            && let Some(Reverse(rank)) = self.spare_ranks.pop()
        {
            let (score, way) = self.spares[rank as u32 as usize];
            let rivals = self.rivals_of(&way);
            if self.best_scores[rivals] == f32::MAX && ways.is_clear(&way) {
                self.best_scores[rivals] = score;
                ways.take(way);
            }
        }
    }
}
