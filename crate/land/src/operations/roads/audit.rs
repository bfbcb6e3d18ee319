//! Checks a road or a pad against the finished heights, whatever has been done to them since it was laid.

use super::line::Place;
use super::{Fault, MARGIN, Plot, Route, Span, Waterways, Work};
use crate::field::{Channel, Region};
use crate::operations::prelude::*;

/// How far over its grade a road may be, as a share of that and as a grade.
const GRADE_TOLERANCE: [f64; 2] = [0.045, 1e-4];
/// A grade is taken over so many cells, in halves of one. A road with no deck was laid to a looser standard.
const GRADE_HALVES: usize = 2;
const LOOSE_GRADE_HALVES: usize = 6;
/// In metres, or for the first in cells if that is more: how far the ground may be off a deck, and off a pad's level.
const DECK_TOLERANCE: [f64; 2] = [0.5, 0.05];
const LEVEL_TOLERANCE: f64 = 0.05;
/// Water that is shallower than this is rounding.
const DAMP: f64 = 0.01;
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
    damming: Worst,
}

/// What is wrong with it, the gravest first.
pub fn audit(work: &Work, terrain: &Terrain, waterways: &Waterways) -> Vec<Fault> {
    let mut auditor = Auditor { terrain, waterways, flooded: Worst::default(), damming: Worst::default() };
    let (noun, own) = match work {
        Work::Road(route) => ("road", auditor.road(route)),
        Work::Pad(plot) => ("pad", auditor.pad(plot)),
    };
    let flooded = auditor.flooded.fault(&|depth| format!("the {noun} lies {depth:.1} m under water"));
    let damming = auditor.damming.fault(&|height| format!("the {noun} dams a river by {height:.1} m"));
    flooded.into_iter().chain(damming).chain(own).collect()
}

impl Auditor<'_> {
    fn ground(&self, [x, y]: Place) -> f64 {
        self.terrain.height_at(x, y).into()
    }

    fn is_on_map(&self, place: Place) -> bool {
        Region::of(self.terrain.frame()).nearest(place) == place
    }

    /// For a surface at some height. If that is the ground, it may block a river within `reach`.
    fn see_water(&mut self, place: Place, height: f64, reach: Option<f64>) {
        let frame = self.terrain.frame();
        let levels = self.terrain.channels.get(Channel::WATER_LEVEL).filter(|levels| levels.width == frame.width);
        let [column, row] = place.map(|metres| (metres / frame.cell_size).round() as usize);
        let level = levels.map(|levels| levels.at(column.min(frame.width - 1), row.min(frame.height - 1)));
        let depth = level.or(self.waterways.sea_level).map_or(0.0, |level| f64::from(level) - height);
        self.flooded.see(depth.max(0.0), DAMP, place);
        // Damp ground is quicker to look up than a river.
        let banks = self.terrain.channels.get(Channel::BANK);
        let damp = |banks: &Grid| {
            let [x, y] = place
                .map(|metres| splat((metres / frame.extent()) as f32 * (banks.width.max(banks.height) - 1) as f32));
            banks.linear(x, y).to_array()[0] > 0.0
        };
        if let Some((level, middle)) =
            reach.filter(|_| banks.is_some_and(damp)).and_then(|reach| self.waterways.river_near(place, reach))
        {
            self.damming.see((self.ground(middle) - level).max(0.0), LEVEL_TOLERANCE, middle);
        }
    }

    fn road(&mut self, route: &Route) -> Vec<Fault> {
        let Some(allowed) = route.grade else { return Vec::new() };
        let cell_size = self.terrain.cell_size;
        let line = route.line(cell_size);
        let kinds = route.kinds();
        let count = (2.0 * line.length() / cell_size).ceil().clamp(1.0, MOST_PROBES);
        let step = line.length() / count;
        let halves = if route.deck.is_some() { GRADE_HALVES } else { LOOSE_GRADE_HALVES };
        let [mut steep, mut off, mut buried, mut narrow] = [(); 4].map(|()| Worst::default());
        let mut heights: Vec<f64> = Vec::new();
        for probe in 0..=count as usize {
            let foot = line.foot_at(probe as f64 * step);
            let place = line.place_of(foot);
            let kind = kinds[foot.stretch];
            if !self.is_on_map(place) || kind != Span::Ground {
                heights.clear();
            }
            if !self.is_on_map(place) || kind == Span::Tunnel {
                continue;
            }
            let ground = self.ground(place);
            let deck = route.deck.as_ref().map_or(ground, |deck| foot.value(&deck.levels));
            if kind == Span::Bridge {
                self.see_water(place, deck, None);
                let depth = route.deck.as_ref().and_then(|deck| deck.max_depth).map_or(cell_size, f64::from);
                buried.see((ground - deck).max(0.0), depth, place);
                continue;
            }
            self.see_water(place, ground, Some(foot.value(&line.halves)).filter(|_| probe % 2 == 0));
            off.see(ground - deck, DECK_TOLERANCE[0].max(DECK_TOLERANCE[1] * cell_size), place);
            narrow.see(cell_size / route.width_at(foot.station()), 1.0 + 1e-6, place);
            heights.push(ground);
            if let Some(before) = heights.len().checked_sub(halves + 1).map(|back| heights[back]) {
                // Heights are single floats.
                let rise = (ground - before).abs() - 4.0 * f64::from(f32::EPSILON) * ground.abs();
                let most = allowed * (1.0 + GRADE_TOLERANCE[0]) + GRADE_TOLERANCE[1];
                steep.see(rise.max(0.0) / (halves as f64 * step), most, place);
            }
        }
        let percent = |grade: f64| (1000.0 * grade).round() / 10.0;
        let side = |metres: f64| if metres > 0.0 { "above" } else { "below" };
        let faults = [
            steep.fault(&|grade| format!("the road is {}% steep, where {}% is allowed", percent(grade), percent(allowed))),
            off.fault(&|metres| format!("the ground lies {:.1} m {} the road", metres.abs(), side(metres)))
                .filter(|_| steep.0.is_none()),
            buried.fault(&|metres| format!("a bridge lies {metres:.1} m beneath the ground")),
            narrow.fault(&|_| {
                format!(
                    "the road is narrower than the {cell_size:.1} m between samples, so {:.1} m of ground is levelled for it",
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
            self.see_water(place, ground, Some(cell_size));
            uneven.see(ground - level, LEVEL_TOLERANCE + 4.0 * f64::from(f32::EPSILON) * level.abs(), place);
        }
        Vec::from_iter(uneven.fault(&|metres| format!("the pad is {:.2} m off level", metres.abs())))
    }
}
