//! A road's own heights, and where it leaves the ground.

use serde::{Deserialize, Serialize};

use super::Line;
use crate::operations::prelude::*;

/// A span goes on until its cut or fill is down to this share of the depth that began it.
const ABUTMENT: f32 = 0.62;
/// In half widths. Two spans of a kind that are nearer than this are one.
const SHORTEST_GROUND: f64 = 3.0;

choices! {
    pub enum Span { Ground, Bridge, Tunnel }
}

/// The stretches between two stations.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Run {
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""bridge" | "tunnel""#))]
    pub kind: Span,
    pub from: usize,
    pub to: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Bank {
    /// Its rise for each metre.
    Slope(f64),
    /// It eases into the ground over so many metres.
    Width(f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deck {
    /// At each station: the road's height, and that of the ground before it was laid.
    pub levels: Vec<f32>,
    pub ground: Vec<f32>,
    /// Its bridges and tunnels, in order.
    pub spans: Vec<Run>,
    /// The stretches that were set by hand, which no depth changes.
    pub chosen: Vec<Run>,
    /// The stretches that lie in the spans of older roads.
    pub shared: Vec<Run>,
    /// Stations, each with the height that it was given.
    pub pins: Vec<(usize, f32)>,
    /// Stations over water, each with the height that clears it.
    pub clearances: Vec<(usize, f32)>,
    pub bank: Bank,
    /// The deepest cut or fill. With none, only stretches that were set by hand are spans.
    pub max_depth: Option<f32>,
    pub length: f64,
}

impl Run {
    /// Each longest row of stretches of one kind.
    pub fn all_of(kinds: &[Option<Span>]) -> Vec<Self> {
        let mut from = 0;
        let run = |row: &[Option<Span>]| {
            from += row.len();
            Some(Self { kind: row[0]?, from: from - row.len(), to: from })
        };
        kinds.chunk_by(PartialEq::eq).filter_map(run).collect()
    }
}

impl Deck {
    /// That of each stretch.
    pub fn kinds(&self) -> Vec<Span> {
        let mut kinds = vec![Span::Ground; self.levels.len() - 1];
        self.spans.iter().for_each(|run| kinds[run.from..run.to].fill(run.kind));
        kinds
    }

    pub(super) fn chosen_at(&self, station: usize) -> Option<Span> {
        self.chosen.iter().find(|run| (run.from..=run.to).contains(&station)).map(|run| run.kind)
    }

    /// That of the span which a station is in or at the end of.
    pub(super) fn span_at(&self, station: usize) -> Option<Span> {
        self.spans.iter().find(|run| (run.from..=run.to).contains(&station)).map(|run| run.kind)
    }

    /// Sets `spans` by its depths and its water.
    pub(super) fn choose_spans(&mut self, line: &Line) {
        let mut kinds = vec![None; line.last()];
        if let Some(most) = self.max_depth {
            let mut mark = |station: usize, kind: Span| {
                kinds[station.saturating_sub(1)..line.last().min(station + 1)].fill(Some(kind));
            };
            for (kind, sign) in [(Span::Tunnel, -1.0), (Span::Bridge, 1.0)] {
                let depth = |station: &usize| sign * (self.levels[*station] - self.ground[*station]);
                let stations = Vec::from_iter(0..=line.last());
                for deep in stations.split(|station| depth(station) < ABUTMENT * most) {
                    if deep.iter().any(|station| depth(station) > most) {
                        deep.iter().for_each(|&station| mark(station, kind));
                    }
                }
            }
            // Beside a stream in a gorge it is still in its tunnel.
            let is_open = |station: usize| self.ground[station] - self.levels[station] < most;
            self.clearances.iter().filter(|own| is_open(own.0)).for_each(|&(station, _)| mark(station, Span::Bridge));
            self.shared.iter().for_each(|run| kinds[run.from..run.to].fill(Some(run.kind)));
            for pair in Run::all_of(&kinds).windows(2) {
                let [from, to] = [pair[0].to, pair[1].from];
                if pair[0].kind == pair[1].kind && line.along[to] - line.along[from] < SHORTEST_GROUND * line.halves[to]
                {
                    kinds[from..to].fill(Some(pair[0].kind));
                }
            }
        }
        for run in &self.chosen {
            kinds[run.from..run.to].fill(Some(run.kind).filter(|&kind| kind != Span::Ground));
        }
        self.spans = Run::all_of(&kinds);
    }

    /// The deepest cut and the highest fill outside its spans, among the stations that pass `test`.
    pub fn extremes(&self, test: &dyn Fn(usize) -> bool) -> [f32; 2] {
        let kinds = self.kinds();
        let stations = (0..kinds.len()).filter(|&stretch| kinds[stretch] == Span::Ground).flat_map(|at| [at, at + 1]);
        let fills = stations.filter(|&station| test(station)).map(|at| self.levels[at] - self.ground[at]);
        fills.fold([0.0; 2], |[cut, most], fill| [cut.max(-fill), most.max(fill)])
    }

    pub(super) fn scale(&mut self, factor: f64) {
        let listed = self.pins.iter_mut().chain(&mut self.clearances).map(|(_, level)| level);
        let heights = self.levels.iter_mut().chain(&mut self.ground).chain(&mut self.max_depth).chain(listed);
        heights.for_each(|height| *height *= factor as f32);
        self.length *= factor;
        if let Bank::Width(width) = &mut self.bank {
            *width *= factor;
        }
    }

    /// For one that was read from a file, of a road with so many stations.
    pub(super) fn is_sound(&self, count: usize) -> bool {
        let listed = || self.pins.iter().chain(&self.clearances);
        let mut heights = self.levels.iter().chain(&self.ground).chain(listed().map(|(_, level)| level));
        let (Bank::Slope(bank) | Bank::Width(bank)) = self.bank;
        count > 1
            && [self.levels.len(), self.ground.len()] == [count; 2]
            && heights.all(|height| height.abs() <= crate::field::HEIGHT_LIMIT)
            && listed().all(|&(station, _)| station < count)
            && self.spans.iter().chain(&self.chosen).chain(&self.shared).all(|run| run.from < run.to && run.to < count)
            && bank >= 0.0
    }
}
