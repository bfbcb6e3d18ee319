//! The cross-sections of a cliff and of a beach. Lengths and heights are in coves.

use super::super::weather::{Patterns, between, higher, lower};
use super::Shore;
use super::plan::Plan;
use crate::operations::generate::noise::{Basis, Noise};
use crate::operations::prelude::*;

/// Nothing changes farther than these from the foot.
pub const INLAND: f32 = 1.2;
pub const OFFSHORE: f32 = 2.0;
/// Beds of rock in a cove's height.
const BEDS: f32 = 14.0;
/// The height of a beach's berm.
const BERM: f32 = 0.009;

/// Cuts `ground` down to the cliffs and their platform, and gives the share of it that is now bare rock.
pub fn cut(
    shore: &Shore,
    sea: f32,
    coast: &Plan,
    patterns: Patterns,
    tile: Rectangle,
    ground: &mut Grid,
) -> Result<Grid> {
    let mut bare = ground.try_clone()?;
    let cove = shore.cove_size as f32;
    if coast.exposure.range()[1] > 0.0 && shore.retreat > 0.0 && ground.range()[1] > sea - 0.03 * cove {
        let buttresses =
            Noise { basis: Basis::Cellular, persistence: 0.47, ..patterns.noise(3, 0.4 * shore.cove_size, 7) };
        let buttresses = buttresses.over(patterns.frame, tile)?;
        let joints = patterns.over(tile, 4, 1.1 * shore.cove_size, 2)?;
        let walls = patterns.over(tile, 5, 1.2 * shore.cove_size, 2)?;
        let remnants = patterns.over(tile, 6, 0.36 * shore.cove_size, 2)?;
        let rough =
            Noise { persistence: 0.6, ..patterns.noise(7, 0.12 * shore.cove_size, 5) }.over(patterns.frame, tile)?;
        let bite = (shore.retreat as f32 / cove / 0.4).min(1.0);
        let cell = patterns.cell() as f32 / cove;
        let clefts = 0.22 * patterns.shown(0.1 * shore.cove_size);
        let stacks = patterns.shown(0.09 * shore.cove_size);
        let ledges = patterns.shown(0.035 * shore.cove_size);
        ground.update(|column, row, old| {
            let at = |grid: &Grid| grid.lanes(column, row);
            let exposure = at(&coast.exposure);
            let foot = at(&coast.foot);
            let joint = lanes::saturate(1.0 - (at(&joints) + 0.04 * at(&rough)).abs() * 5.0);
            let cleft = clefts * joint * joint * between(at(&walls), -0.2, 0.4) * between(foot, 0.5, 0.0);
            // The middle of each cell would be a pit.
            let inland = foot + bite * 0.13 * higher(at(&buttresses), splat(-0.45), 0.5);
            // A wall that the waves keep steep, and above it a slope that has weathered back.
            let wall = (inland - bite * cleft) * (2.0 + 1.2 * at(&walls));
            let slope = inland * 0.62 + lanes::max(0.07 + 0.17 * at(&walls), splat(0.005));
            let stack = at(&remnants) - 0.66 - 0.6 * between(foot, -0.2, -0.8) - (1.0 - stacks);
            let stack = 0.7 * stack + 0.14 * at(&buttresses) + 0.02 * at(&rough);
            let stack = lower(stack, 0.06 + 0.3 * stack, 0.01);
            let face = lanes::max(lower(wall, slope, 0.02 + cell), lanes::min(stack, -2.0 * foot));
            // Each bed has an outline of its own, so that the face is not fluted from top to foot.
            let bed = face * BEDS + 1.2 * at(&joints) + 0.5 * at(&remnants);
            let wave = |turns: f32x4| lanes::cos((turns - turns.floor() - 0.5) * std::f32::consts::TAU);
            let broken = wave(bed) * (0.07 + 0.12 * at(&rough)) + wave(2.7 * bed) * (0.02 - 0.04 * at(&rough));
            let face = face + ledges * broken / BEDS + 0.006 * at(&rough);
            let reefs = 0.005 * (at(&rough) + at(&walls)) + 0.004 * at(&remnants) + 0.005 * between(inland, -0.2, 0.0);
            let platform = reefs - 0.002 + 0.025 * lanes::clamp(inland, -0.8, 0.0);
            let ceiling = sea + cove * higher(face, platform, 0.01 + 1.5 * cell);
            let cut = lower(old, ceiling, cove * (0.002 + cell) * 0.7);
            lanes::mix(old, cut, between(exposure, 0.0, 0.35) * between(foot, INLAND, 0.6 * INLAND))
        });
    }
    bare.zip(ground, |old, new| between(old - new, 0.001 * cove, 0.012 * cove));
    Ok(bare)
}

/// Lays the beaches on `ground`, and gives their depth.
pub fn fill(shore: &Shore, sea: f32, coast: &Plan, ground: &mut Grid) -> Result<Grid> {
    let mut sand = Grid::new(ground.width, ground.height)?;
    let cove = shore.cove_size as f32;
    let width = (shore.beach_width as f32 / cove).min(1.0);
    if width < 1e-6 {
        return Ok(sand);
    }
    let berm = BERM * (width * 5.0).sqrt();
    for row in 0..ground.height {
        let depths = sand.row_mut(row);
        lanes::update(ground.row_mut(row), |column, old| {
            let inland = coast.waterline.lanes(column, row);
            let foot = coast.foot.lanes(column, row);
            let up = inland / width;
            let out = lanes::max(-inland - width, splat(0.0));
            let level = berm * lower(1.6 * up, 0.9 + 0.15 * up, 0.5) - 0.6 * out * out;
            let beach = sea + cove * level;
            let within =
                between(up, 2.2, 1.2) * between(foot, INLAND, 0.8 * INLAND) * between(foot, -OFFSHORE, -0.5 * OFFSHORE);
            // Waves move no sand in deep water.
            let within = within * between((sea - old) / (berm * cove), 9.0, 2.0);
            // Waves also plane down what stands only a little above the sand.
            let planed = between((old - beach) / (berm * cove), 2.0, 0.3)
                * between(up, -3.0, -1.0)
                * between(coast.exposure.lanes(column, row), 0.8, 0.3);
            let new = lanes::mix(old, lanes::max(lanes::mix(old, beach, planed), beach), within);
            let cover = planed * within * between((new - beach) / (berm * cove), 0.8, 0.1);
            lanes::store(depths, column, lanes::max(new - old, 0.5 * berm * cove * cover));
            new
        });
    }
    Ok(sand)
}
