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

    /// For a mask that looks beyond the terrain, where that is a window of a larger map.
    fn afar(&self, mask: &Mask, area: Rectangle) -> Result<Option<Weights>>;

    /// For a rule that refers to a mask, a region, a material, the theme or the woods.
    fn look_up(&self, rule: &Mask, area: Rectangle) -> Result<Weights>;
}

pub struct Evaluator<'a> {
    pub land: Strided<'a>,
    context: Context<'a>,
    blocks: &'a BlockCache,
    /// Finished land is asked for a tile at a time, so nothing may cost more than its tile, and nothing is refused.
    is_finished: bool,
    /// Of the last rectangle.
    measured: RefCell<Vec<Measured>>,
}

/// A measure's values over a rectangle, after the lowest and the highest of them.
type Measured = (Rectangle, Measure, [f32; 2], Grid);

impl<'a> Evaluator<'a> {
    pub fn for_operation(terrain: &'a Terrain, context: &Context<'a>, blocks: &'a BlockCache) -> Self {
        Self { is_finished: false, ..Self::for_finished(Strided::new(terrain, 1), context.clone(), blocks) }
    }

    pub fn for_finished(land: Strided<'a>, context: Context<'a>, blocks: &'a BlockCache) -> Self {
        Self { land, context, blocks, is_finished: true, measured: RefCell::default() }
    }

    pub fn weights(&self, mask: &Mask, area: Rectangle, around: Option<&dyn Surroundings>) -> Result<Weights> {
        self.narrowed(Weights::FULL, mask, area, around)
    }

    /// The least of a mask and the weights that it lies `within`.
    fn narrowed(
        &self,
        within: Weights,
        mask: &Mask,
        area: Rectangle,
        around: Option<&dyn Surroundings>,
    ) -> Result<Weights> {
        // An operation's mask is refused for any of its parts, whatever the land.
        if self.is_finished && within.is(0.0) {
            return Ok(within);
        }
        if let Some(weights) = around.map_or(Ok(None), |around| around.afar(mask, area))? {
            return within.least(weights);
        }
        let frame = self.land.frame;
        let own = match mask {
            Mask::Height(range) => return self.in_range(within, Measure::Height, range, area),
            Mask::Slope(range, scale) => return self.in_range(within, Measure::Slope(scale.clone()), range, area),
            Mask::Curvature(range, scale) => {
                return self.in_range(within, Measure::Curvature(scale.clone()), range, area);
            }
            Mask::Channel(channel, range) => return self.in_range(within, Measure::Channel(*channel), range, area),
            Mask::Aspect(aspect, scale) => {
                return self.weigh(within, Measure::Aspect(scale.clone()), area, |_| None, aspect.weight());
            }
            Mask::All(parts) => {
                return parts.iter().try_fold(within, |within, part| self.narrowed(within, part, area, around));
            }
            Mask::Any(parts) => {
                let add = |weights: Weights, part| match self.is_finished && weights.is(1.0) {
                    true => Ok(weights),
                    false => weights.greatest(self.weights(part, area, around)?),
                };
                parts.iter().try_fold(Weights::NONE, add)?
            }
            Mask::Distance(target, range) => self.distance(mask, target.to, range, area, around)?,
            Mask::Outline(polygon) => polygon.weights(frame, area, 0.0, around.and_then(Surroundings::repeat))?,
            Mask::Noise(patches) => {
                let noise = patches.noise(self.context.offset());
                patches.weights(if self.is_finished {
                    noise.roughly_over(frame, area)
                } else {
                    noise.over(frame, area)
                }?)
            }
            Mask::Parcels(parcels) => parcels.weights(frame.cell_size, area, self.context.offset())?,
            Mask::Image(image) if self.is_finished => Weights::of(image.sampled(self.land, area, &self.context)?),
            Mask::Image(image) => Weights::Varied(image.resampled(frame, area, &self.context)?),
            Mask::Named(_) | Mask::Theme(_) | Mask::Material(_) | Mask::Woods => {
                around.ok_or_else(|| needs_project("named masks, themes or materials"))?.look_up(mask, area)?
            }
            Mask::Region(_) => around.ok_or_else(|| needs_project("regions"))?.look_up(mask, area)?,
            Mask::Nowhere => Weights::NONE,
            Mask::Not(part) => self.weights(part, area, around)?.inverted(),
            Mask::Spread(part, spread) => {
                let work_out = |block| self.spread(self.weights(part, block, around)?, spread);
                self.blocks.weights(mask, frame, area, &work_out)?
            }
        };
        within.least(own)
    }

    fn in_range(&self, within: Weights, measure: Measure, range: &ValueRange, area: Rectangle) -> Result<Weights> {
        self.weigh(within, measure, area, |ends| range.even_weight(ends), range.weight())
    }

    /// `even` is given the measure's lowest and highest values, and may spare `weight` its work.
    fn weigh(
        &self,
        within: Weights,
        measure: Measure,
        area: Rectangle,
        even: impl Fn([f32; 2]) -> Option<f32>,
        weight: impl Fn(f32x4) -> f32x4 + Sync + Copy,
    ) -> Result<Weights> {
        if area.width * area.height > MOST_KEPT_SAMPLES {
            return within.least(Weights::Varied(self.measure(&measure, area)?).map(weight));
        }
        let mut measured = self.measured.borrow_mut();
        measured.retain(|(kept, ..)| *kept == area);
        let index = measured.iter().position(|(_, kept, ..)| *kept == measure).unwrap_or(measured.len());
        if index == measured.len() {
            let values = self.measure(&measure, area)?;
            measured.push((area, measure, values.range(), values));
        }
        let (.., ends, values) = &measured[index];
        if let Some(weight) = even(*ends) {
            return within.least(Weights::Even(weight));
        }
        let mut weights = within.into_grid(area)?;
        weights.narrow(values, weight);
        Ok(Weights::of(weights))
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
            let weight = range.weight();
            Ok(metres.map(move |metres| weight(lanes::max(metres, f32x4::ZERO))))
        };
        // What was drawn is known without looking at the ground around.
        let is_drawn = matches!(to, Landmark::Road | Landmark::Pad);
        if is_drawn { work_out(area) } else { self.blocks.weights(mask, frame, area, &work_out) }
    }
}

fn needs_project(what: &str) -> Error {
    Error::Refused(format!("a Terrain has no {what}: use this mask in a Project"))
}
