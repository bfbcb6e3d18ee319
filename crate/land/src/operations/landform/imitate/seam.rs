//! Finds the loop around a patch's center along which it differs least from the patches beneath.

use std::f32::consts::TAU;

use super::quilt::{MIDDLE, SIDE};
use super::rings::{Placement, Rings, Sheet, mean};
use crate::field::lanes::LANES;
use crate::operations::prelude::*;

/// A seam runs among rings that are a cell apart, from this radius out to the patch's edge.
const INNERMOST: f32 = 7.0;
const RINGS: usize = 9;
const SPOKES: usize = 64;
const WIDTH: f32 = 4.0;
/// The halvings of a loop's weight at each spoke: for a usual clash, for bare sketch outside it, and at most.
const CLASH: f32 = 2.5;
const BARE: f32 = 100.0;
const MOST_HALVINGS: f32 = 14.0;

type Spoke = [f32; RINGS];

pub fn rings() -> Rings {
    Rings::new(SPOKES, RINGS + 1, INNERMOST - 1.0, 1.0)
}

/// 1 within the seam and 0 beyond it, over a patch's square. `own` is its slopes at [`rings`], and `laid` is 1 where
/// `beneath` has patches already.
pub fn weights(rings: &Rings, own: &[f32x4], beneath: &Sheet, laid: &Sheet, center: [f32; 2]) -> Result<Grid> {
    let upright = Placement::upright(center);
    let radii = radii(&odds(own, &rings.slopes(beneath, &upright), &rings.values(laid, &upright)));
    Grid::from_lanes(SIDE, SIDE, |column, row| {
        let x = lanes::counting(column) - MIDDLE as f32;
        let y = splat(row as f32 - MIDDLE as f32);
        let spokes = (lanes::atan2(y, x) + TAU) * (SPOKES as f32 / TAU);
        let radius = |next| f32x4::from_array(spokes.to_array().map(|spoke| radii[(spoke as usize + next) % SPOKES]));
        let seam = lanes::lerp(radius(0), radius(1), spokes - spokes.floor());
        lanes::ease((seam - (x * x + y * y).sqrt()) * (1.0 / WIDTH) + 0.5)
    })
}

/// How well a seam would hide at each ring of each spoke.
fn odds(own: &[f32x4], beneath: &[f32x4], laid: &[f32x4]) -> [Spoke; SPOKES] {
    const GROUPS: usize = SPOKES / LANES;
    let clash = |at: usize| (own[at] - beneath[at]) * (own[at] - beneath[at]);
    let clashes = Vec::from_iter((0..RINGS * GROUPS).map(|group| clash(2 * group) + clash(2 * group + 1)));
    let usual = mean(&clashes) + f32::MIN_POSITIVE;
    let mut odds = [[0.0; RINGS]; SPOKES];
    for (group, spokes) in odds.chunks_mut(LANES).enumerate() {
        let mut bare = f32x4::ZERO;
        for ring in (0..RINGS).rev() {
            let at = ring * GROUPS + group;
            let halvings = lanes::min(CLASH * (clashes[at] / usual) + BARE * bare, splat(MOST_HALVINGS));
            spokes.iter_mut().zip(lanes::rough_exp2(-halvings).to_array()).for_each(|(spoke, odds)| spoke[ring] = odds);
            bare += lanes::saturate(2.0 - laid[at] - laid[at + GROUPS]);
        }
    }
    odds
}

/// The mean of all loops, weighted by their odds. The best alone would leap aside at the least change to the sketch.
fn radii(odds: &[Spoke; SPOKES]) -> [f32; SPOKES] {
    const LEAST: f32 = 1e-9;
    let mut chances = *odds;
    for way in [1, SPOKES - 1] {
        let mut arriving = [1.0; RINGS];
        // The first half lap only finds where to start.
        for step in 0..SPOKES * 3 / 2 {
            let spoke = step * way % SPOKES;
            let mut leaving = [0.0; RINGS + 2];
            for ring in 0..RINGS {
                leaving[ring + 1] = arriving[ring] * odds[spoke][ring];
                chances[spoke][ring] *= if step < SPOKES / 2 { 1.0 } else { arriving[ring] };
            }
            let scale = 1.0 / leaving.iter().sum::<f32>();
            arriving = std::array::from_fn(|ring| leaving[ring..ring + 3].iter().sum::<f32>() * scale + LEAST);
        }
    }
    chances.map(|chances| {
        let moment: f32 = chances.iter().enumerate().map(|(ring, chance)| ring as f32 * chance).sum();
        INNERMOST + moment / chances.iter().sum::<f32>()
    })
}
