//! Chooses the blocks, clefts and fractures of one size, from the ground that the larger ones have left.

use super::Crags;
use crate::field::Channel;
use crate::field::lanes::higher;
use crate::field::random::stream;
use crate::operations::generate::noise::Noise;
use crate::operations::landform::blocks::{Block, Draws, Scatter, turned};
use crate::operations::landform::rock::ease;
use crate::operations::prelude::*;

/// Blocks fade in between these spacings, in cells.
pub const SHOWN: [f32; 2] = [1.8, 2.6];
/// How far a block and a fracture can reach from their centers, in spacings.
const BLOCK_REACH: f64 = 2.2;
const FRACTURE_REACH: f64 = 8.5;
/// Fractures lie so many times farther apart than blocks.
const FRACTURE_SPACING: f64 = 4.0;
/// The height of the smallest blocks and of the largest, in spacings.
const HEIGHTS: [f32; 2] = [0.125, 0.225];
/// The height of scoured knobs, against that of crags.
const KNOB_HEIGHT: f32 = 0.65;
/// The height of blocks on the smoothest cliffs, against the usual.
const SLAB_HEIGHT: f32 = 0.45;
/// Blocks that are fainter than this are not drawn.
const FAINTEST: f32 = 0.05;
/// The breadth of rough and smooth patches in sizes, and how strong the smaller patches within them are.
const PATCH_SIZE: f64 = 7.0;
const PATCH_PERSISTENCE: f32 = 0.9;
/// Draws above these, which run from −1 to 1, give a block at all, a cleft, and a cross joint.
const PRESENT_FROM: f32 = -0.4;
const CLEFT_FROM: f32 = 0.3;
const CROSS_JOINT_FROM: f32 = 0.3;
/// How far a block's top leans against the hillside, which makes a ledge of it.
const LEAN: f32 = 0.45;
/// How strongly ribs and chimneys on a steep face are drawn toward the fall line.
const FALL_LINE_PULL: f32 = 1.2;

pub struct Generation<'a> {
    /// With the larger blocks on them.
    heights: &'a Grid,
    /// Without them.
    ground: &'a Grid,
    /// Above zero where the rock is rough or hard.
    patches: Grid,
    /// The samples of the heights, and of the patches, in one cell of the canvas.
    scales: [[f32; 2]; 2],
    scatter: Scatter,
    /// In metres.
    spacing: f32,
    /// That of a usual block, in metres.
    height: f32,
    strike: [f32; 2],
    craggy_slope: f32,
    scour: f32,
}

/// What the ground is like around a block.
struct Site {
    /// Rise over run, eastward and southward.
    rise: [f32; 2],
    slope: f32,
    /// How far the ground rises above it, in metres.
    headroom: f32,
    patch: f32,
    /// Each from 0 to 1.
    craggy: f32,
    scoured: f32,
}

fn length([east, south]: [f32; 2]) -> f32 {
    (east * east + south * south).sqrt()
}

/// One copy of the interpolation serves every look at the ground.
#[inline(never)]
fn read(grid: &Grid, scale: [f32; 2], x: f32x4, y: f32x4) -> [f32; 4] {
    grid.linear(x * scale[0], y * scale[1]).to_array()
}

impl<'a> Generation<'a> {
    /// Its relief is drawn on `canvas`, and its patches on a `coarse` copy of that.
    pub fn new(
        crags: &Crags,
        index: u32,
        spacing: f64,
        [canvas, coarse]: [Frame; 2],
        heights: &'a Grid,
        terrain: &'a Terrain,
        context: &Context,
    ) -> Result<Self> {
        let noise = Noise::plain(crags.seed, PATCH_SIZE * crags.size, index + 2).moved(context.offset());
        let mut patches = Noise { persistence: PATCH_PERSISTENCE, ..noise }.over(coarse, coarse.whole())?;
        if let Some(hardness) = terrain.channels.get(Channel::HARDNESS) {
            patches.zip(&Channel::HARDNESS.resampled(hardness, coarse)?, |patch, hard| patch + 2.0 * (hard - 0.5));
        }
        let scale = |grid: &Grid| {
            [(grid.width - 1) as f32 / (canvas.width - 1) as f32, (grid.height - 1) as f32 / (canvas.height - 1) as f32]
        };
        let cells = spacing / canvas.cell_size;
        let offset = context.offset().map(|metres| metres / canvas.cell_size);
        let shown = ease((cells as f32 - SHOWN[0]) / (SHOWN[1] - SHOWN[0]));
        let height = HEIGHTS[0] + (HEIGHTS[1] - HEIGHTS[0]) * (spacing / crags.size).sqrt() as f32;
        let (east, north) = libm::sincos(crags.direction.to_radians());
        Ok(Self {
            heights,
            ground: &terrain.heights,
            scales: [scale(heights), scale(&patches)],
            patches,
            scatter: Scatter { seed: stream(crags.seed, 100 + index), spacing: cells, offset },
            spacing: spacing as f32,
            height: crags.amount * shown * height * spacing as f32,
            strike: [east as f32, -north as f32],
            craggy_slope: libm::tan(crags.steepness.to_radians()) as f32,
            scour: crags.scour,
        })
    }

    pub fn relief(&self, strip: Rectangle, has_fractures: bool) -> Result<Grid> {
        let mut relief = Grid::new(strip.width, strip.height)?;
        let cells = self.scatter.spacing;
        let mut clefts = Vec::new();
        self.scatter.each(strip, BLOCK_REACH * cells, &mut |center, draws| match self.block(center, draws) {
            Some(block) if block.height < 0.0 => clefts.push(block),
            Some(block) => block.draw(&mut relief, strip),
            None => {}
        });
        let fractures = Scatter { seed: !self.scatter.seed, spacing: FRACTURE_SPACING * cells, ..self.scatter };
        if has_fractures {
            fractures
                .each(strip, FRACTURE_REACH * cells, &mut |center, draws| clefts.extend(self.fracture(center, draws)));
        }
        clefts.iter().for_each(|cleft| cleft.draw(&mut relief, strip));
        Ok(relief)
    }

    fn site(&self, [x, y]: [f32; 2]) -> Site {
        let step = 0.5 * self.scatter.spacing as f32;
        let xs = f32x4::from_array([x + step, x - step, x, x]);
        let ys = f32x4::from_array([y, y, y + step, y - step]);
        let rise_of =
            |[east, west, south, north]: [f32; 4]| [east - west, south - north].map(|rise| rise / self.spacing);
        let around = read(self.heights, self.scales[0], xs, ys);
        let [middle, ..] = read(self.heights, self.scales[0], splat(x), splat(y));
        let [patch, ..] = read(&self.patches, self.scales[1], splat(x), splat(y));
        let rise = rise_of(around);
        let slope = length(rise);
        let crest = around.iter().map(|height| middle - height).sum::<f32>() / self.spacing;
        let steep = (slope + 0.5 * crest.clamp(-0.4, 1.0)) / self.craggy_slope * (1.0 + 0.6 * patch);
        // The faces of larger blocks are bare, so smaller ones break them up.
        let before = rise_of(read(self.ground, self.scales[0], xs, ys));
        let bared = ease(4.0 * length([rise[0] - before[0], rise[1] - before[1]]) - 0.15);
        let scoured = ease(0.9 * (patch + 2.4 * self.scour - 0.5)) * ease(5.0 * self.scour);
        Site {
            rise,
            slope,
            headroom: around.into_iter().fold(middle, higher) - middle,
            patch,
            craggy: higher(ease(1.3 * (steep - 0.55)), 0.55 * bared),
            scoured: scoured * (0.4 + slope).clamp(0.0, 1.0),
        }
    }

    /// Most follow the main joints, and the rest cross them askew.
    fn joint(&self, set: f32, stray: f32) -> [f32; 2] {
        let [east, south] = self.strike;
        turned(if set < CROSS_JOINT_FROM { self.strike } else { turned([-south, east], 0.35) }, 0.3 * stray)
    }

    fn block(&self, center: [f32; 2], draws: &Draws) -> Option<Block> {
        let [chance, kind, set, stray, size, long, skew, bend, height, east, south, left, right, ..] = *draws;
        if height < PRESENT_FROM {
            return None;
        }
        let site = self.site(center);
        let crag = ease(2.0 * site.craggy - 0.5 * (chance + 1.0)) * site.slope.clamp(0.6, 1.5);
        let knob = KNOB_HEIGHT * site.scoured;
        // A few blocks stand well out, and most hardly do.
        let prominence = 0.1 + 0.42 * (height + 1.0) * (height + 1.0);
        // Even a cliff has smooth slabs.
        let broken = SLAB_HEIGHT + 0.85 * ease(0.65 + 0.75 * site.patch);
        let weight = higher(crag * broken, knob) * ease(4.0 * site.slope) * prominence - FAINTEST;
        if weight <= 0.0 {
            return None;
        }
        let cells = self.scatter.spacing as f32;
        let half_width = cells * (0.6 + 0.25 * size);
        let is_cleft = kind > CLEFT_FROM;
        let full = self.height * weight * (1.05 + 0.3 * size);
        let lean = if is_cleft { LEAN } else { -LEAN } / higher(site.slope, 0.5);
        let tilt = |axis: usize, stray: f32| (lean * site.rise[axis] + 0.5 * stray) * full / half_width;
        let joint = self.joint(set, stray + site.patch);
        let pull = FALL_LINE_PULL * (joint[0] * site.rise[0] + joint[1] * site.rise[1]);
        let strike = [joint[0] + pull * site.rise[0], joint[1] + pull * site.rise[1]];
        // A cleft on gentle ground would be a pit, and a block on a rim a hump.
        let kept = if is_cleft { -site.slope } else { 0.35 + 0.6 * site.headroom / higher(full, 1e-20) };
        Some(Block {
            center,
            strike: strike.map(|part| part / length(strike)),
            half_length: cells * (1.2 + 0.4 * long),
            half_width: if is_cleft { 0.7 * half_width } else { half_width },
            skew,
            bend: 0.2 * bend,
            height: full * kept.clamp(-1.0, 1.0),
            tilt: [tilt(0, east), tilt(1, south)],
            bevels: [0.75 + 0.5 * left, 0.75 + 0.5 * right],
            roundness: ease(1.9 - 3.0 * site.craggy * crag / higher(crag, knob)),
        })
    }

    fn fracture(&self, center: [f32; 2], draws: &Draws) -> Option<Block> {
        let [_, _, set, stray, size, long, skew, bend, depth, left, ..] = *draws;
        if depth < 0.0 {
            return None;
        }
        let site = self.site(center);
        let weight = higher(site.scoured, 0.8 * site.craggy) - 2.0 * FAINTEST;
        let cells = self.scatter.spacing as f32;
        (weight > 0.0).then(|| Block {
            center,
            // Few cross the others, or the rock would look hatched.
            strike: self.joint(set - 0.5, stray + site.patch),
            half_length: cells * (5.0 + 2.5 * long),
            half_width: higher(cells * (0.32 + 0.12 * size), 1.3),
            skew,
            bend: 0.25 * bend,
            height: -self.height * weight * (0.15 + 0.5 * depth * depth),
            tilt: [0.0; 2],
            bevels: [1.0 + 0.4 * left, 1.0 - 0.4 * left],
            roundness: 0.0,
        })
    }
}
