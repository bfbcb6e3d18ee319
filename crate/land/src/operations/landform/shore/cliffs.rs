//! Cliffs, with their platform and their stacks. Lengths and heights are in coves.

use super::super::weather::{Patterns, between, higher, lower};
use super::Shore;
use super::plan::{INLAND, Plan};
use crate::operations::generate::noise::{Basis, Noise};
use crate::operations::prelude::*;

/// The slopes of the wall that waves keep steep, of the face above it that has weathered back, and of the platform.
const WALL: f32 = 2.0;
const WEATHERED: f32 = 0.62;
const PLATFORM: f32 = 0.025;
/// How far buttresses stand out, and clefts run in.
const BUTTRESS: f32 = 0.13;
const CLEFT: f32 = 0.22;
/// A shorter retreat leaves smaller buttresses and clefts.
const FULL_RETREAT: f32 = 0.4;
/// Beds of rock in a cove's height.
const BEDS: f32 = 14.0;
/// A stack stands where its noise passes this.
const STACKS_FROM: f32 = 0.66;
/// The cut lies no deeper than this beneath the sea.
const DEEPEST: f32 = 0.04;
/// The cuts at which rock starts to show, and at which it is bare.
const BARED: [f32; 2] = [0.001, 0.012];

/// The noises at four places, from the broadest to the finest.
struct Rock {
    walls: f32x4,
    joints: f32x4,
    buttresses: f32x4,
    remnants: f32x4,
    rough: f32x4,
}

/// Cuts `ground` down, and gives the share of it that is now bare rock.
pub fn cut(
    shore: &Shore,
    sea: f32,
    coast: &Plan,
    patterns: Patterns,
    tile: Rectangle,
    ground: &mut Grid,
) -> Result<Grid> {
    let size = shore.cove_size;
    let cove = size as f32;
    if coast.exposure.range()[1] == 0.0 || shore.retreat == 0.0 || ground.range()[1] < sea - DEEPEST * cove {
        return Grid::new(tile.width, tile.height);
    }
    let walls = patterns.over(tile, 5, 1.2 * size, 2)?;
    let joints = patterns.over(tile, 4, 1.1 * size, 2)?;
    let buttresses = Noise { basis: Basis::Cellular, persistence: 0.43, ..patterns.noise(3, 0.4 * size, 6) };
    let buttresses = buttresses.over(patterns.frame, tile)?;
    let remnants = patterns.over(tile, 6, 0.36 * size, 2)?;
    let rough = patterns.over(tile, 7, 0.12 * size, 5)?;
    let bite = (shore.retreat as f32 / cove / FULL_RETREAT).min(1.0);
    let cell = patterns.cell() as f32 / cove;
    let clefts = CLEFT * patterns.shown(0.1 * size);
    let stacks_from = STACKS_FROM + 1.0 - patterns.shown(0.09 * size);
    let ledges = patterns.shown(0.035 * size);
    let mut bare = ground.try_clone()?;
    ground.update(|column, row, old| {
        let at = |grid: &Grid| grid.lanes(column, row);
        let rock = Rock {
            walls: at(&walls),
            joints: at(&joints),
            buttresses: at(&buttresses),
            remnants: at(&remnants),
            rough: at(&rough),
        };
        let foot = at(&coast.foot);
        // The middle of each cell of the noise would be a pit.
        let inland = foot + bite * BUTTRESS * higher(rock.buttresses, splat(-0.5), 0.6);
        let wall = (inland - bite * clefts * rock.cleft(foot)) * WALL * (1.0 + 0.6 * rock.walls);
        // It steepens with height, so that the noises cannot hollow out bowls behind a tall cliff.
        let weathered = inland * (WEATHERED + inland.abs()) + lanes::max(0.07 + 0.13 * rock.walls, splat(0.005));
        let face = lanes::max(lower(wall, weathered, 0.02 + cell), rock.stack(foot, stacks_from));
        let face = face + ledges * rock.ledge(face) + 0.006 * rock.rough;
        let ceiling = sea + cove * higher(face, rock.platform(inland), 0.01 + 1.5 * cell);
        let cut = lower(old, ceiling, 0.7 * cove * (0.002 + cell));
        lanes::mix(old, cut, between(at(&coast.exposure), 0.0, 0.35) * between(foot, INLAND, 0.6 * INLAND))
    });
    bare.zip(ground, |old, new| between(old - new, BARED[0] * cove, BARED[1] * cove));
    Ok(bare)
}

impl Rock {
    /// From 0 to 1, along the joints in a high wall.
    #[inline(always)]
    fn cleft(&self, foot: f32x4) -> f32x4 {
        let joint = lanes::saturate(1.0 - (self.joints + 0.04 * self.rough).abs() * 5.0);
        joint * joint * between(self.walls, -0.2, 0.4) * between(foot, 0.5, 0.0)
    }

    /// The height of what is left standing off the foot. Stacks stand in groups, near the high walls.
    #[inline(always)]
    fn stack(&self, foot: f32x4, from: f32) -> f32x4 {
        let left = self.remnants - from - 0.3 * between(self.walls, 0.35, -0.15) - 0.6 * between(foot, -0.2, -0.8);
        let side = 0.7 * left + 0.14 * self.buttresses + 0.02 * self.rough;
        lanes::min(lower(side, 0.06 + 0.3 * side, 0.01), -WALL * foot)
    }

    /// Each bed has an outline of its own, so that a face is not fluted from top to foot.
    #[inline(always)]
    fn ledge(&self, height: f32x4) -> f32x4 {
        let wave = |turns: f32x4| lanes::cos((turns - turns.floor() - 0.5) * std::f32::consts::TAU);
        let bed = height * BEDS + 1.2 * self.joints + 0.5 * self.remnants;
        (wave(bed) * (0.06 + 0.1 * self.rough) + wave(2.7 * bed) * (0.005 - 0.035 * self.rough)) / BEDS
    }

    /// Reefs break the water near the foot.
    #[inline(always)]
    fn platform(&self, inland: f32x4) -> f32x4 {
        let reefs = 0.005 * (self.rough + self.walls + between(inland, -0.2, 0.0)) + 0.004 * self.remnants;
        reefs - 0.002 + PLATFORM * lanes::clamp(inland, -0.8, 0.0)
    }
}
