//! Finds the patch of the example that best fits a place in the sketch.
//!
//! Each patch is described as seen looking uphill, so one comparison stands for every turn of it. No choice depends on
//! another, so an edit changes only the patches that it touches.

use super::example::Example;
use super::quilt::RADIUS;
use super::rings::{Placement, Rings, Sheet, mean, mean_square, total};
use crate::field::lanes::LANES;
use crate::field::{gaussian, random};
use crate::operations::prelude::*;

/// The blur that leaves a patch's broad shape, in cells.
const BROAD: f64 = 2.2;
/// The square cells of the example for each spot that is tried, and the most spots.
const SPOT_AREA: f32 = 3.0;
const MOST_SPOTS: usize = 6000;
/// The comparisons that the whole map may take, and those of them that are looked at closely.
const COMPARISONS: usize = 500_000;
const CLOSE_LOOKS: usize = 6000;
const MOST_SHORTLISTED: usize = 40;
/// The steps of a sequence of places whose every stretch covers a square evenly (Roberts 2018).
const EVEN_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// What each fault costs, where a broad shape that has nothing in common with the sketch's costs 1.
const ALL_WATER: f32 = 4.0;
const WRONG_STEEPNESS: f32 = 0.5;
const WRONG_FORMS: f32 = 1.5;
/// The smoothest patches would otherwise always fit a smooth sketch best.
const SMOOTHNESS: f32 = 0.5;
/// Each patch favors other districts of the example by up to this, so that like slopes do not all get the same one.
const LUCK: f32 = 0.25;

/// The logarithm of how much steeper or gentler than the sketch a patch may be left, to keep its true heights.
const LEEWAY: f32 = 0.3;
/// A patch that is gentler still is raised by this power of what it lacks, up to a limit.
const RAISING: f32 = 0.8;
const MOST_GAIN: f32 = 8.0;

/// Slopes at three rings of twelve points, scaled to a root mean square of 1.
type Shape = [f32x4; 18];

/// A patch that could be taken.
struct Spot {
    shape: Shape,
    /// The logarithm of its slopes' size.
    steepness: f32,
    roughness: f32,
    wetness: f32,
    placement: Placement,
}

pub struct Search<'a> {
    example: &'a Example<'a>,
    sketch: Sheet,
    broad: Sheet,
    sparse: Rings,
    dense: Rings,
    spots: Vec<Spot>,
    /// The steepness of the example's gentle land and of its steep, and the roughness of its rough.
    usual_steepness: [f32; 2],
    rough: f32,
    /// How many spots each patch is compared with, and how many of those closely.
    compared: usize,
    shortlisted: usize,
}

impl<'a> Search<'a> {
    pub fn new(example: &'a Example<'a>, sketch: &Grid, patches: usize) -> Result<Self> {
        let sparse = Rings::new(12, 4, 0.0, 0.29 * RADIUS);
        let spots = spots_of(example, &sparse)?;
        let damp = quantile(spots.iter().map(|spot| spot.wetness).collect(), 0.05) + 0.1;
        let on_land = |value: fn(&Spot) -> f32, share| {
            quantile(spots.iter().filter(|spot| spot.wetness <= damp).map(value).collect(), share)
        };
        Ok(Self {
            example,
            sketch: Sheet::of(gaussian::blurred(sketch, 0.5)?),
            broad: Sheet::of(gaussian::blurred(sketch, BROAD)?),
            sparse,
            dense: Rings::new(36, 7, RADIUS - 13.0, 2.0),
            usual_steepness: [0.15, 0.8].map(|share| on_land(|spot| spot.steepness, share)),
            rough: on_land(|spot| spot.roughness, 0.75) + f32::MIN_POSITIVE,
            compared: (COMPARISONS / patches).min(spots.len() / 2),
            shortlisted: (CLOSE_LOOKS / patches).clamp(1, MOST_SHORTLISTED),
            spots,
        })
    }

    /// Where to take the patch for `center` from, and what to multiply its heights by. `seed` is the patch's own.
    pub fn best(&self, center: [f32; 2], seed: u32) -> (Placement, f32) {
        let upright = Placement::upright(center);
        // On a summit or a saddle, rounding would decide which way is uphill.
        let nudge = 0.1 * mean_square(&self.sparse.slopes(&self.broad, &upright)).sqrt();
        let tilt = self.sparse.tilt(&self.broad, center);
        let uphill = [0, 1].map(|axis| tilt[axis] + nudge * random::at(axis, 0, seed));
        let views = [1.0, -1.0].map(|hand| Placement::facing(center, uphill, hand));
        let [(right, steepness), (left, _)] = views.map(|view| shape_of(&self.sparse, &self.broad, &view));
        let steepness = steepness - libm::logf(self.example.scale);

        let drawn = self.dense.slopes(&self.sketch, &upright);
        let drawn_size = mean_square(&drawn) + f32::MIN_POSITIVE;
        let mut least = f32::INFINITY;
        let mut best = (self.spots[0].placement, 0.0);
        for (cost, spot, hand) in self.shortlist([&right, &left], steepness, seed) {
            let placement = spot.placement.matched_to(views[hand]);
            let gain = self.example.scale * gain_for(steepness - spot.steepness);
            let mut slopes = self.dense.slopes(&self.example.forms, &placement);
            let size = gain * gain * mean_square(&slopes) + drawn_size;
            slopes.iter_mut().zip(&drawn).for_each(|(own, &drawn)| *own = *own * gain - drawn);
            let cost = cost + WRONG_FORMS * mean_square(&slopes) / size;
            if cost < least {
                least = cost;
                best = (placement, gain);
            }
        }
        best
    }

    /// The spots whose broad shape is most like either of two, each with its cost and which of those it is like.
    fn shortlist(&self, [right, left]: [&Shape; 2], steepness: f32, seed: u32) -> Vec<(f32, &Spot, usize)> {
        // A sketch that is steeper than all of the example must not get only its one steepest patch.
        let wanted = steepness.max(self.usual_steepness[0]).min(self.usual_steepness[1]);
        let first = seed as usize % (self.spots.len() - self.compared);
        let mut shortlist: Vec<(f32, &Spot, usize)> = Vec::new();
        let mut bar = f32::INFINITY;
        for spot in &self.spots[first..][..self.compared] {
            let [column, row] = spot.placement.center.map(|cells| (cells / RADIUS) as usize);
            let own = ALL_WATER * spot.wetness
                + WRONG_STEEPNESS * (spot.steepness - wanted) * (spot.steepness - wanted)
                + SMOOTHNESS * lanes::higher(1.0 - spot.roughness / self.rough, 0.0)
                + LUCK * random::at(column, row, !seed);
            if own >= bar {
                continue;
            }
            let mut likeness = [f32x4::ZERO; 2];
            for ((&slope, &right), &left) in spot.shape.iter().zip(right).zip(left) {
                likeness = [likeness[0] + slope * right, likeness[1] + slope * left];
            }
            for (hand, likeness) in likeness.into_iter().enumerate() {
                let cost = own + 1.0 - total(likeness) / (LANES * right.len()) as f32;
                if cost < bar {
                    shortlist.insert(shortlist.partition_point(|other| other.0 <= cost), (cost, spot, hand));
                    shortlist.truncate(self.shortlisted);
                    bar = shortlist.get(self.shortlisted - 1).map_or(bar, |last| last.0);
                }
            }
        }
        shortlist
    }
}

fn spots_of(example: &Example, sparse: &Rings) -> Result<Vec<Spot>> {
    let broad = example.blurred(BROAD)?;
    let mut ripples = example.forms.grid.try_clone()?;
    ripples.subtract_from(&broad.grid);
    let roughness = Sheet::covering(gaussian::blurred(&super::steepness(&ripples)?, 1.5)?, example.size);
    let room = example.size.map(|side| side - 2.0 * RADIUS);
    let spot = |index: usize| {
        let center = [0, 1].map(|axis| RADIUS + room[axis] * (EVEN_STEPS[axis] * index as f64).fract() as f32);
        let placement = Placement::facing(center, sparse.tilt(&broad, center), 1.0);
        let (shape, steepness) = shape_of(sparse, &broad, &placement);
        let mean_of = |sheet| mean(&sparse.values(sheet, &placement));
        Spot { shape, steepness, roughness: mean_of(&roughness), wetness: mean_of(&example.water), placement }
    };
    Ok((0..((room[0] * room[1] / SPOT_AREA) as usize).min(MOST_SPOTS)).map(spot).collect())
}

fn shape_of(sparse: &Rings, broad: &Sheet, placement: &Placement) -> (Shape, f32) {
    let slopes = sparse.slopes(broad, placement);
    let size = (mean_square(&slopes) + f32::MIN_POSITIVE).sqrt();
    (std::array::from_fn(|group| slopes[group] * (1.0 / size)), libm::logf(size))
}

/// `excess` is the logarithm of how much steeper the sketch is than the patch.
fn gain_for(excess: f32) -> f32 {
    let rest = excess - (0.6 * excess).clamp(-LEEWAY, LEEWAY);
    libm::expf(rest.min(RAISING * rest)).min(MOST_GAIN)
}

/// The value that a share of all lie below, found by halving the range, which takes far less code than a sort.
fn quantile(values: Vec<f32>, share: f32) -> f32 {
    let values = Grid { width: values.len(), height: 1, values };
    let [mut low, mut high] = values.range();
    for _ in 0..16 {
        let middle = 0.5 * (low + high);
        let below = values.values.iter().filter(|&&value| value <= middle).count();
        *if below as f32 > share * values.width as f32 { &mut high } else { &mut low } = middle;
    }
    high
}
