//! Wears soft beds back from under hard ones: thick beds first, and then the thinner beds within them.

use super::Strata;
use super::beds::{Bedding, Pile};
use crate::field::random::stream;
use crate::operations::landform::rock::{slopes, zigzag};
use crate::operations::landform::working::sampled;
use crate::operations::prelude::*;

/// Each order of beds is so many times thinner than the last, and keeps these shares of its amount and its contrast.
const THINNING: f64 = 3.6;
const AMOUNT_KEPT: f32 = 0.8;
const CONTRAST_KEPT: f32 = 0.4;
const MOST_ORDERS: u32 = 4;
/// Beds thinner than this many cells show on no slope that could hold a ledge.
const THINNEST: f64 = 1.3;
/// The wavelengths of thickening and thinning, and of notches, in thicknesses.
const LENS_LENGTH: f64 = 12.0;
const NOTCH_LENGTH: f64 = 3.0;
/// How far a notch reaches into a rim, in thicknesses. Deeper ones would close, and leave pits.
const NOTCH_DEPTH: f32 = 0.2;
/// How far across the steepest cliff is, and what a broken one adds, in thicknesses.
const CLIFF_WIDTHS: [f32; 2] = [0.14, 0.45];
/// A cliff is at least this many cells across, or its edge would be a staircase.
const NARROWEST_CLIFF: f32 = 1.8;
/// The most of a bed that can be hard. The rest keeps its bench sloping, so that it drains.
const MOST_HARD: f32 = 0.88;
/// The share of a bed, at each end, over which the thinner beds in it fade.
const FADE: f32 = 0.25;
/// Cuts fade in over this height above the floor, in thicknesses.
const ONSET: f64 = 0.15;

pub struct Wear<'a> {
    pub bedding: Bedding<'a>,
    pub heights: &'a Grid,
    /// The lowest that each place may be cut.
    pub floor: Grid,
    /// How steeply the smoothed ground crosses the beds, on a coarse grid.
    pub crossings: Grid,
}

/// Some rows, with a margin.
struct Strip {
    area: Rectangle,
    heights: Grid,
    hardness: Grid,
    floor: Grid,
    /// The level in the pile of beds at height zero.
    base: Grid,
    crossings: Grid,
    /// The same, but level on the benches that have been cut so far.
    hillsides: Grid,
}

/// The beds of one thickness.
struct Order {
    index: u32,
    thickness: f64,
    amount: f32,
    breaks: f32,
    contrast: f32,
}

impl Wear<'_> {
    /// The new heights and the hardness of some rows.
    pub fn worn(&self, rows: Rectangle) -> Result<Vec<Grid>> {
        let frame = self.bedding.frame;
        let Strata { thickness, amount, breaks, variation, hardness, .. } = *self.bedding.strata;
        // Each order looks one sample farther.
        let area = rows.grown(MOST_ORDERS as usize, frame.whole());
        let crossings = sampled(&self.crossings, frame, area)?;
        let mut strip = Strip {
            area,
            heights: self.heights.crop(area)?,
            hardness: Grid::level_at(area.width, area.height, hardness)?,
            floor: self.floor.crop(area)?,
            base: self.bedding.base(area)?,
            hillsides: crossings.try_clone()?,
            crossings,
        };
        let mut order = Order { index: 0, thickness, amount, breaks, contrast: variation };
        while order.index == 0
            || (order.index < MOST_ORDERS && amount > 0.0 && order.thickness > THINNEST * frame.cell_size)
        {
            self.cut(&mut strip, &order)?;
            order = Order {
                index: order.index + 1,
                thickness: order.thickness / THINNING,
                amount: order.amount * AMOUNT_KEPT,
                breaks: order.breaks + 0.4 * (1.0 - order.breaks) * breaks.sqrt(),
                contrast: order.contrast * CONTRAST_KEPT,
            };
        }
        let inner = rows.seen_from(area);
        Ok(vec![strip.heights.crop(inner)?, strip.hardness.crop(inner)?])
    }

    fn cut(&self, strip: &mut Strip, order: &Order) -> Result<()> {
        let Strata { seed, cliffs, .. } = *self.bedding.strata;
        let Order { index, amount, breaks, contrast, .. } = *order;
        let cell_size = self.bedding.frame.cell_size as f32;
        let pile = Pile::new(stream(seed, 20 + index), order.thickness, cliffs);
        let lenses = self.bedding.noise(1 + index, LENS_LENGTH * order.thickness, 3, strip.area)?;
        let notches = self.bedding.noise(10 + index, NOTCH_LENGTH * order.thickness, 4, strip.area)?;
        let levels = self.bedding.levels(&strip.base, &strip.heights)?;
        let rises = slopes(&levels, self.bedding.frame.cell_size)?;
        let usual = order.thickness as f32;
        let onset = (ONSET * order.thickness) as f32;
        // Soil hides the beds on gentle ground, thin ones most.
        let [baring, soil] = if index == 0 { [5.0, 1.1 * breaks] } else { [2.0, 0.5 * breaks] };
        let ragged = if index == 0 { 0.12 } else { 0.4 };
        for row in 0..strip.area.height {
            let [levels, rises, lenses, notches, crossings] =
                [&levels, &rises, &lenses, &notches, &strip.crossings].map(|grid| grid.row(row));
            let floor = strip.floor.row_mut(row);
            let hardness = strip.hardness.row_mut(row);
            let hillsides = strip.hillsides.row_mut(row);
            lanes::update(strip.heights.row_mut(row), |column, height| {
                let at = |line: &[f32]| lanes::load(line, column);
                let hillside = lanes::saturate(at(hillsides));
                let bare = lanes::ease(hillside * baring * (1.0 + 0.2 * at(notches)) - soil);

                if index > 0 && bare.simd_le(0.0).all() {
                    return height;
                }
                let bed = pile.at(at(levels));
                let up = bed.position;
                let per_thickness = 1.0 / bed.thickness;
                let cell = lanes::max(at(rises), at(crossings)) * cell_size * per_thickness;
                let shown = lanes::ease(1.5 - 3.2 * cell);
                // A thick bed changes more slowly, or its bench would have hollows in it.
                let swell = at(lenses) * lanes::min(per_thickness * usual, f32x4::ONE);
                let lens = zigzag(0.4 * swell + bed.phase) + swell - 0.4 * breaks + at(notches) * ragged;
                let hard = lanes::clamp(bed.hard_share * (1.0 + lens * (1.6 * breaks)), 0.0, MOST_HARD);
                let cliff = hard * amount * (shown * bare);
                let bench = cliff * (1.6 - 0.62 * cliff);

                let rim = 1.0 - NOTCH_DEPTH * hillside * lanes::max(0.8 - at(notches).abs(), f32x4::ZERO);
                let broken = lanes::saturate(0.5 * (at(notches) - lens) + 0.35 * bed.phase + breaks);
                let narrowest = NARROWEST_CLIFF * cell;
                let per_width =
                    1.0 / lanes::max(narrowest, hillside * (CLIFF_WIDTHS[0] + CLIFF_WIDTHS[1] * broken) + 0.04);
                let down = lanes::saturate((rim - up) * per_width);
                // The rim is sharp where the grid can show that.
                let face = down * lanes::lerp(2.0 - down, down * (3.0 - 2.0 * down), narrowest * per_width);
                let depth = up * lanes::lerp(bench, cliff, up) * bed.thickness;
                let room = lanes::max(height - at(floor), f32x4::ZERO);
                let room = room * room / (room + onset);
                let cut = face * depth * (room / (room * room + depth * depth + 1e-12).sqrt());

                // Thinner beds fade out toward this one's ends, and stay above its base, or they would dig a trench.
                let off_bench = lanes::saturate(lanes::min(up / (bench + FADE), (1.0 - up) * (1.0 / FADE)));
                lanes::store(hillsides, column, hillside * off_bench);
                let exposed = up - cut * per_thickness;
                lanes::store(floor, column, lanes::max(at(floor), height - cut - 0.7 * exposed * bed.thickness));
                // A bench is the stripped top of the hard bed beneath.
                let within = lanes::max(exposed + hard - 1.0, 0.04 - exposed) / lanes::max(cell, splat(0.08));
                let is_hard = lanes::saturate(lanes::min(within + 0.5, 12.0 * hard));
                let weight = if index == 0 { shown } else { shown * bare };
                lanes::store(hardness, column, lanes::saturate(at(hardness) + (is_hard - cliffs) * weight * contrast));
                height - cut
            });
        }
        Ok(())
    }
}
