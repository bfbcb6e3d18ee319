//! Works out masks on one terrain. What a place gets does not depend on the rectangle that was asked for.

use std::cell::RefCell;

use super::measure::Measure;
use super::{BlockCache, Landmark, Mask, Spread, ValueRange, Weights};
use crate::analysis::dilation::dilate;
use crate::analysis::distance::to_marked;
use crate::field::footprint::{Footprint, distances};
use crate::field::{Strided, gaussian};
use crate::operations::prelude::*;
use crate::operations::repeat::Repeat;

/// Larger measures are not kept for the next rule, as they would not stay in the processor's cache.
const MOST_KEPT_SAMPLES: usize = 1 << 17;

/// What a project knows of its ground besides the heights.
pub trait Surroundings {
    fn repeat(&self) -> Option<Repeat>;

    /// Those that were drawn.
    fn footprints(&self, of: Landmark) -> &[Footprint];

    /// Above a half where nature has put that kind of water.
    fn water(&self, of: Landmark, area: Rectangle) -> Result<Weights>;

    /// For a rule that refers to a mask, a material, the theme or the woods.
    fn look_up(&self, rule: &Mask, area: Rectangle) -> Result<Weights>;
}

pub struct Evaluator<'a> {
    pub land: Strided<'a>,
    context: Context<'a>,
    blocks: &'a BlockCache,
    /// Finished land is asked for a tile at a time, so nothing may cost more than its tile, and nothing is refused.
    is_finished: bool,
    /// Of the last rectangle, each with its range.
    measured: RefCell<Vec<(Rectangle, Measure, [f32; 2], Grid)>>,
}

impl<'a> Evaluator<'a> {
    pub fn for_operation(terrain: &'a Terrain, context: &Context<'a>, blocks: &'a BlockCache) -> Self {
        Self { is_finished: false, ..Self::for_finished(Strided::new(terrain, 1), context.clone(), blocks) }
    }

    pub fn for_finished(land: Strided<'a>, context: Context<'a>, blocks: &'a BlockCache) -> Self {
        Self { land, context, blocks, is_finished: true, measured: RefCell::default() }
    }

    pub fn weights(&self, mask: &Mask, area: Rectangle, around: Option<&dyn Surroundings>) -> Result<Weights> {
        let frame = self.land.frame;
        match mask {
            Mask::Height(range) => self.in_range(Measure::Height, range, area),
            Mask::Slope(range, scale) => self.in_range(Measure::Slope(scale.clone()), range, area),
            Mask::Curvature(range, scale) => self.in_range(Measure::Curvature(scale.clone()), range, area),
            Mask::Channel(channel, range) => self.in_range(Measure::Channel(*channel), range, area),
            Mask::Aspect(aspect, scale) => {
                self.weigh(Measure::Aspect(scale.clone()), area, &|_| None, &|bearings| aspect.weights(bearings))
            }
            Mask::Distance(target, range) => self.distance(mask, target.to, range, area, around),
            Mask::Outline(polygon) => polygon.weights(frame, area, 0.0, around.and_then(Surroundings::repeat)),
            Mask::Noise(patches) => {
                let noise = patches.noise(self.context.offset());
                let values = if self.is_finished { noise.roughly_over(frame, area) } else { noise.over(frame, area) };
                Ok(patches.weights(values?))
            }
            Mask::Image(image) if self.is_finished => image.sampled(self.land, area, &self.context).map(Weights::of),
            Mask::Image(image) => image.resampled(frame, area, &self.context).map(Weights::Varied),
            Mask::Named(_) | Mask::Theme(_) | Mask::Material(_) | Mask::Woods => {
                around.ok_or_else(|| needs_project("named masks, themes or materials"))?.look_up(mask, area)
            }
            Mask::Nowhere => Ok(Weights::NONE),
            Mask::All(parts) => self.combined(parts, 0.0, Weights::least, area, around),
            Mask::Any(parts) => self.combined(parts, 1.0, Weights::greatest, area, around),
            Mask::Not(part) => self.weights(part, area, around).map(Weights::inverted),
            Mask::Spread(part, spread) => {
                self.blocks.weights(mask, frame, area, &|block| self.spread(self.weights(part, block, around)?, spread))
            }
        }
    }

    /// Once the weights are evenly the one that `wins`, no other part can change them.
    fn combined(
        &self,
        parts: &[Mask],
        wins: f32,
        combine: fn(Weights, Weights) -> Result<Weights>,
        area: Rectangle,
        around: Option<&dyn Surroundings>,
    ) -> Result<Weights> {
        let mut weights = Weights::Even(1.0 - wins);
        for part in parts {
            // An operation's mask is refused for any of its parts, whatever the land.
            if self.is_finished && weights.is(wins) {
                break;
            }
            weights = combine(weights, self.weights(part, area, around)?)?;
        }
        Ok(weights)
    }

    fn in_range(&self, measure: Measure, range: &ValueRange, area: Rectangle) -> Result<Weights> {
        self.weigh(measure, area, &|ends| range.even_weight(ends), &|values| range.weights(values))
    }

    /// `even` is given the measure's lowest and highest values, and may spare `weigh` its work.
    fn weigh(
        &self,
        measure: Measure,
        area: Rectangle,
        even: &dyn Fn([f32; 2]) -> Option<f32>,
        weigh: &dyn Fn(Grid) -> Weights,
    ) -> Result<Weights> {
        if area.width * area.height > MOST_KEPT_SAMPLES {
            return self.measure(&measure, area).map(weigh);
        }
        let mut measured = self.measured.borrow_mut();
        measured.retain(|(kept, ..)| *kept == area);
        let index = measured.iter().position(|(_, kept, ..)| *kept == measure).unwrap_or(measured.len());
        if index == measured.len() {
            let values = self.measure(&measure, area)?;
            measured.push((area, measure, values.range(), values));
        }
        let (.., ends, values) = &measured[index];
        even(*ends).map_or_else(|| values.try_clone().map(weigh), |weight| Ok(Weights::Even(weight)))
    }

    fn measure(&self, measure: &Measure, area: Rectangle) -> Result<Grid> {
        let terrain = self.land.terrain;
        match measure {
            _ if self.is_finished => {}
            Measure::Channel(channel) => return terrain.channel(*channel)?.crop(area),
            Measure::Height => {}
            Measure::Slope(scale) | Measure::Aspect(scale) | Measure::Curvature(scale) => {
                let margin = self.land.spacing_for(2.0 * scale.scale.unwrap_or(0.0)).ceil() as usize;
                terrain.check_in(area.grown(margin, terrain.heights.whole()))?;
            }
        }
        measure.over(self.land, area)
    }

    fn spread(&self, weights: Weights, spread: &Spread) -> Result<Weights> {
        let Weights::Varied(mut grid) = weights else { return Ok(weights) };
        let [grow, blur] = spread.distances().map(|metres| metres / self.land.frame.cell_size);
        if grow != 0.0 {
            // Shrinking a mask grows its opposite.
            grid.scale(grow.signum() as f32);
            grid = dilate(grid, grow.abs())?;
            grid.scale(grow.signum() as f32);
        }
        gaussian::blur(&mut grid, blur)?;
        Ok(Weights::Varied(grid).map(lanes::saturate))
    }

    fn distance(
        &self,
        mask: &Mask,
        to: Landmark,
        range: &ValueRange,
        area: Rectangle,
        around: Option<&dyn Surroundings>,
    ) -> Result<Weights> {
        if around.is_none() && to != Landmark::Sea {
            return Err(needs_project("roads, pads, rivers or lakes"));
        }
        let frame = self.land.frame;
        let cell = frame.cell_size as f32;
        // Clear of the range's end, whatever rounding does.
        let limit = 1.01 * range.farthest() + cell;
        let work_out = |block: Rectangle| {
            let water = match around {
                Some(around) => around.water(to, block)?,
                None => Weights::Varied(self.land.heights(block)?).map(|height| height.simd_lt(0.0) & f32x4::ONE),
            };
            let mut metres = match water {
                Weights::Even(share) => Weights::Even(if share > 0.5 { 0.0 } else { limit }),
                Weights::Varied(mut grid) => {
                    to_marked(&mut grid);
                    // A shore lies half way between a wet sample and a dry one.
                    Weights::Varied(grid).map(|cells| lanes::min((cells - 0.5) * cell, splat(limit)))
                }
            };
            if let Some(drawn) =
                distances(around.map_or(&[], |around| around.footprints(to)), frame, block, limit.into())?
            {
                metres = metres.zip(&Weights::Varied(drawn), lanes::min)?;
            }
            let metres = metres.map(|metres| lanes::max(metres, f32x4::ZERO));
            match metres {
                Weights::Even(metres) => Ok(range.weights(Grid::level_at(1, 1, metres)?).simplified()),
                Weights::Varied(metres) => Ok(range.weights(metres)),
            }
        };
        // What was drawn is known without looking at the ground around.
        let is_drawn = matches!(to, Landmark::Road | Landmark::Pad);
        if is_drawn { work_out(area) } else { self.blocks.weights(mask, frame, area, &work_out) }
    }
}

fn needs_project(what: &str) -> Error {
    Error::Refused(format!("a Terrain has no {what}: use this mask in a Project"))
}
