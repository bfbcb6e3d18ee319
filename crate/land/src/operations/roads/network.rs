//! Settles the heights of roads and pads that touch.

use super::contacts::{self, Contact};
use super::grading::{self, Edge, Wish};
use super::{Deck, Line, Plot, Span, profile};
use crate::field::Region;

/// In metres. A station that has moved less has stayed.
const STILL: f64 = 1e-3;

#[allow(clippy::large_enum_variant, reason = "nearly all are roads")]
pub enum Shape {
    Road(Line, Deck),
    Pad(Plot),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    New,
    /// It was there before, and gives way only where it must.
    Yielding,
    /// It was there before, and stays.
    Fixed,
    /// A new pad that was given its height.
    Given,
}

pub struct Member {
    pub shape: Shape,
    pub role: Role,
    pub grade: f64,
    /// At each station, or a pad's one: those that it has, or would have by itself.
    pub levels: Vec<f64>,
}

/// Some members, as nodes for their stations.
#[derive(Default)]
pub struct Network {
    /// The index of each, with its first node.
    joined: Vec<(usize, usize)>,
    wanted: Vec<f64>,
    edges: Vec<Edge>,
    /// The same, with the rises that roads take of their own accord.
    easy_edges: Vec<Edge>,
    /// For each node, the height of what it lies on.
    beneath: Vec<Option<f64>>,
    /// For each node of a new road, the span of an old one that it lies in.
    spans: Vec<Option<Span>>,
    /// The nodes that lie on something which stays, each with its height.
    bound: Vec<(usize, f64)>,
    pub levels: Vec<f64>,
}

impl Member {
    fn is_new(&self) -> bool {
        matches!(self.role, Role::New | Role::Given)
    }

    pub fn deck(&self) -> Option<&Deck> {
        if let Shape::Road(_, deck) = &self.shape { Some(deck) } else { None }
    }

    pub fn bounds(&self, cell_size: f64) -> Region {
        match &self.shape {
            Shape::Road(line, _) => line.bounds,
            Shape::Pad(plot) => plot.flat(cell_size).bounds(0.0),
        }
    }

    /// That of the cut or the fill at a station.
    pub fn depth_at(&self, station: usize) -> f64 {
        self.deck().map_or(0.0, |deck| (self.levels[station] - f64::from(deck.ground[station])).abs())
    }
}

impl Network {
    /// Joins the first `new` members and all that they touch, and then whatever touches a part that has had to move.
    pub fn settle(members: &[Member], new: usize, cell_size: f64) -> Self {
        let mut network = Self::default();
        let mut waiting = Vec::from_iter(0..new);
        while !waiting.is_empty() {
            waiting.into_iter().for_each(|index| network.join(members, index, cell_size));
            network.solve(members);
            let is_disturbed = |other: &Member, index: usize| {
                let own = &members[index];
                let has_moved = |station: usize| index < new || network.has_moved(members, index, station);
                if !own.bounds(cell_size).meets(other.bounds(cell_size)) || !(0..own.levels.len()).any(has_moved) {
                    return false;
                }
                let [there, back] = contacts::between(own, other, cell_size);
                there.iter().any(|contact| has_moved(contact.own))
                    || back.iter().any(|contact| has_moved(contact.other))
            };
            let outside = (new..members.len()).filter(|&index| network.first_of(index).is_none());
            let disturbed = |&other: &usize| network.joined.iter().any(|&(own, _)| is_disturbed(&members[other], own));
            waiting = outside.filter(disturbed).collect();
        }
        network
    }

    fn first_of(&self, index: usize) -> Option<usize> {
        self.joined.iter().find(|&&(own, _)| own == index).map(|&(_, first)| first)
    }

    /// Those of a member, if it has been joined.
    pub fn levels_of(&self, members: &[Member], index: usize) -> Option<&[f64]> {
        self.first_of(index).map(|first| &self.levels[first..][..members[index].levels.len()])
    }

    pub fn has_moved(&self, members: &[Member], index: usize, station: usize) -> bool {
        let before = members[index].levels[station];
        self.levels_of(members, index).is_some_and(|levels| (levels[station] - before).abs() > STILL)
    }

    /// Whether a joined member's station lies on anything.
    pub fn is_met(&self, index: usize, station: usize) -> bool {
        self.first_of(index).is_some_and(|first| self.beneath[first + station].is_some())
    }

    pub fn span_beneath(&self, index: usize, station: usize) -> Option<Span> {
        self.spans[self.first_of(index)? + station]
    }

    /// A joined member's stations that lie on something which stays, each with its height.
    pub fn pins_beneath(&self, members: &[Member], index: usize) -> Vec<(usize, f64)> {
        let first = self.first_of(index).unwrap_or(usize::MAX);
        let own = |&(node, level): &(usize, f64)| Some((node.checked_sub(first)?, level));
        self.bound.iter().filter_map(own).filter(|&(station, _)| station < members[index].levels.len()).collect()
    }

    fn join(&mut self, members: &[Member], index: usize, cell_size: f64) {
        let member = &members[index];
        let first = self.wanted.len();
        self.wanted.extend(&member.levels);
        self.beneath.resize(self.wanted.len(), None);
        self.spans.resize(self.wanted.len(), None);
        if let Shape::Road(line, _) = &member.shape {
            for (from, along) in line.along.windows(2).enumerate() {
                let rise = member.grade * (along[1] - along[0]);
                let ease = profile::ease_of(line, from, cell_size);
                let rises = [rise * profile::utmost(ease), rise * ease];
                self.connect([first + from, first + from + 1], rises, [member; 2]);
            }
        }
        self.link(contacts::with_itself(member, cell_size), [first; 2], [member; 2]);
        for (other, other_first) in self.joined.clone() {
            let other = &members[other];
            let is_rigid = [member, other].iter().all(|own| matches!(own.role, Role::Fixed | Role::Given));
            if !is_rigid && member.bounds(cell_size).meets(other.bounds(cell_size)) {
                // Always asked the same way round, so that both agree on what passes clear.
                let [there, back] = contacts::between(other, member, cell_size);
                self.link(there, [other_first, first], [other, member]);
                self.link(back, [first, other_first], [member, other]);
            }
        }
        self.joined.push((index, first));
    }

    fn link(&mut self, contacts: Vec<Contact>, [first, other_first]: [usize; 2], pair @ [own, other]: [&Member; 2]) {
        for contact in contacts {
            let nodes = [first + contact.own, other_first + contact.other];
            self.connect(nodes, [own.grade.max(other.grade) * contact.slack; 2], pair);
            // A new road that runs along an old one takes its very heights.
            if own.role == Role::New && !other.is_new() {
                self.wanted[nodes[0]] = contact.level;
                let span = other.deck().and_then(|deck| deck.span_at(contact.other));
                self.spans[nodes[0]] = span.or(self.spans[nodes[0]]);
            }
            if other.role != Role::New || own.role != Role::New {
                self.beneath[nodes[0]] = Some(contact.level);
            }
            if matches!(other.role, Role::Fixed | Role::Given)
                && contact.slack == 0.0
                && (own.is_new() || other.is_new())
            {
                self.bound.push((nodes[0], contact.level));
            }
        }
    }

    /// What was there before may keep any rise that it has.
    fn connect(&mut self, [one, other]: [usize; 2], [rise, easy]: [f64; 2], pair: [&Member; 2]) {
        let is_old = pair.iter().all(|member| !member.is_new());
        let kept = if is_old { (self.wanted[one] - self.wanted[other]).abs() } else { 0.0 };
        self.edges.push((one, other, rise.max(kept)));
        self.easy_edges.push((one, other, easy.max(kept)));
    }

    fn solve(&mut self, members: &[Member]) {
        // From the weakest wishes to the strongest.
        let [mut new_ends, mut decks, mut ends, mut clearances, mut pins] = [(); 5].map(|()| Vec::<Wish>::new());
        let exactly = |node: usize, level: f64| (node, level, level);
        for &(index, first) in &self.joined {
            let Member { role, levels, .. } = &members[index];
            let nodes = first..first + levels.len();
            let own = |node: usize| exactly(node, self.wanted[node]);
            match role {
                Role::New => decks.extend(nodes.clone().filter(|&node| self.beneath[node].is_some()).map(own)),
                Role::Yielding => decks.extend(nodes.clone().map(own)),
                Role::Fixed | Role::Given => pins.extend(nodes.clone().map(own)),
            }
            let Some(deck) = members[index].deck() else { continue };
            let free_ends = [first, nodes.end - 1].into_iter().filter(|&node| self.beneath[node].is_none());
            if *role == Role::New { &mut new_ends } else { &mut ends }.extend(free_ends.map(|node| {
                exactly(node, if *role == Role::New { deck.ground[node - first].into() } else { self.wanted[node] })
            }));
            for &(station, level) in &deck.clearances {
                let kept = if *role == Role::New { f64::INFINITY } else { levels[station] };
                clearances.push((first + station, kept.min(level.into()), f64::INFINITY));
            }
            pins.extend(deck.pins.iter().map(|&(station, level)| exactly(first + station, level.into())));
        }
        self.levels = self.wanted.clone();
        grading::balance(&mut self.levels, &self.easy_edges);
        for edges in [&self.easy_edges, &self.edges] {
            for wishes in [&new_ends, &decks, &ends, &clearances, &pins] {
                grading::grant(&mut self.levels, edges, wishes);
            }
            // A road that has given way is not drawn back at its whole grade.
            decks.iter_mut().for_each(|wish| *wish = exactly(wish.0, self.levels[wish.0]));
        }
    }
}

/// Whether a station is in or at the end of a tunnel that was set by hand.
pub fn is_bored(deck: &Deck, station: usize) -> bool {
    deck.chosen_at(station) == Some(Span::Tunnel)
}
