//! What landforms and rivers have laid down or bared, which shows over what the theme's rules would guess.

use super::LandCover;
use super::rules::{FOREST, GRASS, ROCK, SAND, SCREE, SNOW, SNOW_UNDER_WOODS, THEME_MATERIALS};
use super::sites::Sites;
use crate::field::Channel;
use crate::field::lanes::ease;
use crate::operations::prelude::*;

const SHOWN: [Channel; 6] =
    [Channel::ALLUVIUM, Channel::OUTCROP, Channel::SCREE, Channel::SAND, Channel::SNOW, Channel::BANK];
/// The values of those channels at which they hide the ground.
const HIDING: [f32; 6] = [1.5, 0.8, 0.9, 0.5, 0.45, 1.0];
/// How far noise frays their edges.
const FRAYING: f32 = 0.45;
/// The rises for each metre at which meadows end, and at which no sand or snow is left after a later stroke.
const STEEPEST_MEADOW: f32 = 0.2;
const STEEPEST_SAND: f32 = 1.3;
const STEEPEST_SNOW: f32 = 2.4;
/// The share of the woods that meadows replace, and of rubble's depth that the roots of woods hide.
const CLEARED: f32 = 0.92;
const OVERGROWN: f32 = 0.7;
/// The `bank` at which gravel starts and hides all, and the share of that which is sand.
const GRAVEL: [f32; 2] = [0.8, 1.05];
const BAR_SAND: f32 = 0.45;
/// How much of the open ground on a bank is thicket, and how far above the tree line that ends, in reliefs.
const THICKET: f32 = 0.75;
const THICKET_EXPOSURE: f32 = 0.04;

/// `grids` holds the weights of the theme's materials, and then the chances of a tree on forest and on open ground.
#[inline(never)]
pub fn lay(cover: &LandCover, sites: &Sites, grids: &mut [Grid]) -> Result<()> {
    let land = cover.evaluator.land;
    let mut found = Vec::new();
    for channel in SHOWN {
        let grid = land.terrain.channels.get(channel).map(|grid| land.read(grid, sites.area, 0)).transpose()?;
        found.push(grid.filter(|grid| grid.level() != Some(0.0)));
    }
    if found.iter().all(Option::is_none) {
        return Ok(());
    }
    let [.., fine] = sites.noises(cover)?;
    let drift = cover.rules.country.drift;
    let heights = land.heights(sites.area)?;
    let thicket = if cover.rules.woodland > 0.0 { THICKET } else { 0.0 };
    let slopes = sites.slopes()?;
    let mut shares = vec![[f32x4::ZERO; 6]; sites.area.width.div_ceil(lanes::LANES)];
    for row in 0..sites.area.height {
        for (index, grid) in found.iter().enumerate() {
            let Some(grid) = grid else { continue };
            for (group, shares) in shares.iter_mut().enumerate() {
                let column = group * lanes::LANES;
                shares[index] = grid.lanes(column, row) * (1.0 + FRAYING * fine.lanes(column, row)) / HIDING[index];
            }
        }
        let mut lines = Vec::from_iter(grids.iter_mut().map(|grid| grid.row_mut(row)));
        for (group, &[alluvium, outcrop, scree, sand, snow, bank]) in shares.iter().enumerate() {
            let column = group * lanes::LANES;
            if !(alluvium + outcrop + scree + sand + snow + bank).simd_gt(0.0).any() {
                continue;
            }
            let mut weights: [f32x4; THEME_MATERIALS] = std::array::from_fn(|index| lanes::load(lines[index], column));
            let slope = slopes.lanes(column, row);
            let holds = |steepest: f32| ease(3.0 - slope * (3.0 / steepest));
            let meadow = ease(alluvium) * holds(STEEPEST_MEADOW) * CLEARED;
            let felled = weights[FOREST] * meadow;
            weights[FOREST] -= felled;
            weights[GRASS] += felled;
            let silted = weights[GRASS] * meadow * drift;
            weights[GRASS] -= silted;
            weights[SAND] += silted;
            let is_ashore = heights.lanes(column, row).simd_gt(cover.scenery.sea_level);
            let marsh = is_ashore & (ease(4.0 * bank) * holds(STEEPEST_MEADOW) * (1.0 - drift));
            weights[GRASS] += weights[SAND] * marsh;
            weights[SAND] *= 1.0 - marsh;
            let sheltered = ease(-cover.rules.exposure(heights.lanes(column, row)) / THICKET_EXPOSURE);
            let grown = ease(4.0 * bank - 0.8) * ease(0.7 + 1.5 * fine.lanes(column, row)) * sheltered * thicket;
            for open in [GRASS, SAND] {
                let taken = weights[open] * grown * if open == SAND { drift } else { 1.0 };
                weights[open] -= taken;
                weights[FOREST] += taken;
            }
            cover_with(&mut weights, ROCK, ease(outcrop) * (1.0 - marsh));
            let scree = ease(scree * (1.0 - OVERGROWN * weights[FOREST]));
            cover_with(&mut weights, SCREE, scree);
            let sand = ease(sand) * holds(STEEPEST_SAND) * (1.0 - marsh);
            cover_with(&mut weights, SAND, sand);
            let gravel = ease((bank - GRAVEL[0]) / (GRAVEL[1] - GRAVEL[0]));
            cover_with(&mut weights, SCREE, gravel);
            cover_with(&mut weights, SAND, gravel * holds(STEEPEST_MEADOW) * BAR_SAND);
            let snow = ease(snow) * (1.0 - gravel) * holds(STEEPEST_SNOW) * (1.0 - SNOW_UNDER_WOODS * weights[FOREST]);
            cover_with(&mut weights, SNOW, snow);
            for (line, weight) in lines.iter_mut().zip(std::hint::black_box(weights)) {
                lanes::store(line, column, weight);
            }
            let lone = &mut lines[THEME_MATERIALS + 1];
            lanes::store(lone, column, lanes::load(lone, column) * lanes::saturate(1.0 - 2.0 * (sand + scree)));
        }
    }
    Ok(())
}

/// Over a share of the bare and the green ground. Snow and rivers stay on top.
#[inline(always)]
fn cover_with(weights: &mut [f32x4; THEME_MATERIALS], material: usize, share: f32x4) {
    let mut covered = f32x4::ZERO;
    for weight in &mut weights[..SNOW] {
        let hidden = *weight * share;
        *weight -= hidden;
        covered += hidden;
    }
    weights[material] += covered;
}
