//! Checks a road or a pad against the finished heights, whatever has been done to them since it was laid.

use super::line::Place;
use super::{Fault, MARGIN, Plot, Route, Span, Waterways, Work};
use crate::field::{Channel, Region};
use crate::operations::prelude::*;

/// How far over its grade a road may be, as a share of that or as a grade.
const GRADE_TOLERANCE: [f64; 2] = [0.045, 1e-3];
/// A grade is taken over so many cells, in quarters of one. A road with no deck was laid to a looser standard.
const GRADE_QUARTERS: usize = 4;
const LOOSE_GRADE_QUARTERS: usize = 12;
/// In metres: how far the ground may be off a deck, and off a pad's level. On a crest a grid misses a deck by more.
const DECK_TOLERANCE: f64 = 0.5;
const LEVEL_TOLERANCE: f64 = 0.05;
/// Water that is shallower than this is rounding.
const DAMP: f64 = 0.01;
/// In cells: how far beyond its level ground a road or a pad may have blocked a river.
const DAM_REACH: f64 = 3.0;
const MOST_PROBES: f64 = 65_536.0;

/// The worst place that has been seen.
#[derive(Default)]
struct Worst(Option<(f64, Place)>);

impl Worst {
    fn see(&mut self, amount: f64, tolerance: f64, place: Place) {
        if amount.abs() > self.0.map_or(tolerance, |(most, _)| most.abs().max(tolerance)) {
            self.0 = Some((amount, place));
        }
    }

    fn fault(&self, words: &dyn Fn(f64) -> String) -> Option<Fault> {
        self.0.map(|(amount, place)| Fault { message: words(amount), place, is_minor: false })
    }
}

struct Auditor<'a> {
    terrain: &'a Terrain,
    waterways: &'a Waterways,
    flooded: Worst,
}

/// What is wrong with it, the gravest first.
pub fn audit(work: &Work, terrain: &Terrain, waterways: &Waterways, dams: &[Dam]) -> Vec<Fault> {
    let mut auditor = Auditor { terrain, waterways, flooded: Worst::default() };
    let (noun, own) = match work {
        Work::Road(route) => ("road", auditor.road(route)),
        Work::Pad(plot) => ("pad", auditor.pad(plot)),
    };
    let flooded = auditor.flooded.fault(&|depth| format!("the {noun} lies {depth:.1} m under water"));
    let damming =
        worst_dam(work, dams, terrain.cell_size).fault(&|height| format!("the {noun} dams a river by {height:.1} m"));
    flooded.into_iter().chain(damming).chain(own).collect()
}

/// A place where the ground stands above a river, and by how many metres.
pub type Dam = (Place, f64);

pub fn dams(terrain: &Terrain, waterways: &Waterways) -> Vec<Dam> {
    let map = Region::of(terrain.frame());
    let mut dams = Vec::new();
    for (line, levels) in &waterways.rivers {
        let step = (terrain.cell_size / 2.0).max(line.length() / MOST_PROBES);
        let along = (0..=(line.length() / step) as usize).map(|probe| probe as f64 * step);
        for foot in along.chain(line.along.iter().copied()).map(|along| line.foot_at(along)) {
            let place @ [x, y] = line.place_of(foot);
            let height = f64::from(terrain.height_at(x, y)) - foot.value(levels);
            dams.extend((height > LEVEL_TOLERANCE && map.nearest(place) == place).then_some((place, height)));
        }
    }
    dams
}

fn worst_dam(work: &Work, dams: &[Dam], cell_size: f64) -> Worst {
    let reach = DAM_REACH * cell_size;
    let is_near: &dyn Fn(Place) -> bool = match work {
        _ if dams.is_empty() => &|_| false,
        Work::Road(route) => {
            let line = route.line(cell_size);
            &move |place| line.nearest(place, reach).is_some()
        }
        Work::Pad(plot) => &|place| plot.flat(cell_size).distance_to(place) < reach,
    };
    let mut worst = Worst::default();
    dams.iter().filter(|dam| is_near(dam.0)).for_each(|&(place, height)| worst.see(height, 0.0, place));
    worst
}

impl Auditor<'_> {
    fn ground(&self, [x, y]: Place) -> f64 {
        self.terrain.height_at(x, y).into()
    }

    fn is_on_map(&self, place: Place) -> bool {
        Region::of(self.terrain.frame()).nearest(place) == place
    }

    fn see_water(&mut self, place: Place, height: f64) {
        let frame = self.terrain.frame();
        let levels = self.terrain.channels.get(Channel::WATER_LEVEL).filter(|levels| levels.width == frame.width);
        let [column, row] = place.map(|metres| (metres / frame.cell_size).round() as usize);
        let level = levels.map(|levels| levels.at(column.min(frame.width - 1), row.min(frame.height - 1)));
        let depth = level.or(self.waterways.sea_level).map_or(0.0, |level| f64::from(level) - height);
        self.flooded.see(depth.max(0.0), DAMP, place);
    }

    fn road(&mut self, route: &Route) -> Vec<Fault> {
        let Some(allowed) = route.grade else { return Vec::new() };
        let cell_size = self.terrain.cell_size;
        let line = route.line(cell_size);
        let kinds = route.kinds();
        let step = (cell_size / 4.0).max(line.length() / MOST_PROBES);
        let quarters = if route.deck.is_some() { GRADE_QUARTERS } else { LOOSE_GRADE_QUARTERS };
        let [mut steep, mut off, mut buried, mut narrow] = [(); 4].map(|()| Worst::default());
        let mut heights: Vec<f64> = Vec::new();
        for probe in 0..=(line.length() / step) as usize {
            let foot = line.foot_at(probe as f64 * step);
            let place = line.place_of(foot);
            let kind = kinds[foot.stretch];
            if !self.is_on_map(place) {
                heights.clear();
                continue;
            }
            let ground = self.ground(place);
            let deck = route.deck.as_ref().map_or(ground, |deck| foot.value(&deck.levels));
            let height = if kind == Span::Ground { ground } else { deck };
            match kind {
                Span::Ground => {
                    self.see_water(place, ground);
                    off.see(ground - deck, DECK_TOLERANCE.max(allowed.clamp(0.05, 0.3) * cell_size), place);
                    narrow.see(cell_size / route.width_at(foot.station()), 1.0 + 1e-6, place);
                }
                Span::Bridge => {
                    self.see_water(place, deck);
                    let depth = route.deck.as_ref().and_then(|deck| deck.max_depth).map_or(cell_size, f64::from);
                    buried.see((ground - deck).max(0.0), depth, place);
                }
                Span::Tunnel => {}
            }
            heights.push(height);
            if let Some(before) = heights.len().checked_sub(quarters + 1).map(|back| heights[back]) {
                // Heights are single floats.
                let rise = (height - before).abs() - 4.0 * f64::from(f32::EPSILON) * height.abs();
                let most = allowed + (allowed * GRADE_TOLERANCE[0]).max(GRADE_TOLERANCE[1]);
                steep.see(rise.max(0.0) / (quarters as f64 * step), most, place);
            }
        }
        let percent = |grade: f64| (1000.0 * grade).round() / 10.0;
        let side = |metres: f64| if metres > 0.0 { "above" } else { "below" };
        let cause = if off.0.is_some() { ", as a later layer has changed its ground" } else { "" };
        let faults = [
            steep.fault(&|grade| format!("the road is {}% steep where {}% is allowed{cause}", percent(grade), percent(allowed))),
            off.fault(&|metres| format!("the ground lies {:.1} m {} the road", metres.abs(), side(metres)))
                .filter(|_| steep.0.is_none()),
            buried.fault(&|metres| format!("a bridge lies {metres:.1} m beneath the ground")),
            narrow.fault(&|_| {
                format!(
                    "the road is narrower than the {cell_size:.1} m between samples, so the heights hold it {:.0} m wide",
                    2.0 * MARGIN * cell_size
                )
            }),
        ];
        faults.into_iter().flatten().collect()
    }

    fn pad(&mut self, plot: &Plot) -> Vec<Fault> {
        let cell_size = self.terrain.cell_size;
        let inset = if plot.level.is_some() { 0.0 } else { MARGIN * cell_size };
        let mut probes = plot.probes(inset, cell_size, MOST_PROBES.sqrt());
        probes.retain(|&place| plot.is_level && self.is_on_map(place));
        let Some(&middle) = probes.get(probes.len() / 2) else { return Vec::new() };
        let level = self.ground(middle);
        let mut uneven = Worst::default();
        for place in probes {
            let ground = self.ground(place);
            self.see_water(place, ground);
            uneven.see(ground - level, LEVEL_TOLERANCE + 4.0 * f64::from(f32::EPSILON) * level.abs(), place);
        }
        Vec::from_iter(uneven.fault(&|metres| format!("the pad is {:.2} m off level", metres.abs())))
    }
}
