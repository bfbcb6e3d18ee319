//! New land, from turned pieces of the old.
//!
//! Pieces meet along winding seams. Their broad shapes are blended widely and their detail narrowly, after Burt and
//! Adelson, A Multiresolution Spline (1983), so that a seam is neither a step nor a blur.

use wide::f32x4;

use super::border::{Border, Outside};
use super::layout::{Lattice, Layout, Piece};
use super::update_around;
use crate::Result;
use crate::field::lanes::{self, splat};
use crate::field::random::smooth;
use crate::field::{Channel, Frame, Grid, Rectangle, gaussian, resample};
use crate::steps::{Progress, Work};

/// In spacings of the lattice: the blurs that part detail, forms and broad shapes, and the widths of their seams.
const BLURS: [f64; 2] = [0.03, 0.14];
const SEAMS: [f32; 3] = [0.14, 0.42, 1.0];
/// The most samples along a blurred copy.
const BLURRED_SIZE: usize = 257;
/// In spacings: how far a seam winds, and the length of its bends.
const WINDING: f32 = 0.2;
const BEND: f32 = 0.55;
/// In spacings: the distance from the border over which the pieces are bent to meet it.
const MEETING: f32 = 1.0;
/// Pieces that are more than this many times as rough as the border are flattened.
const ROUGHER: f32 = 1.8;
/// Shares of the old land's relief: how softly a limit is met, and how high land may rise for each share of the border
/// that is dry.
const SOFT_LIMIT: f32 = 0.02;
const HEADROOM: f32 = 4.0;
/// Where no more than this share of it is dry, there is only sea.
const OPEN_SEA: f32 = 0.12;
/// Samples between two pauses.
const BATCH: usize = 1 << 17;

/// Takes a piece, where it is read, and its weights for each of the seams.
type PieceVisitor<'a> = dyn FnMut(&Piece, [f32x4; 2], [f32x4; 3]) + 'a;

pub struct NewLand<'a> {
    old: &'a Grid,
    blurred: [Grid; 2],
    /// Where the old land lies in the new.
    area: Rectangle,
    /// In cells.
    spacing: f32,
    layout: Layout,
}

impl<'a> NewLand<'a> {
    /// Lays out the ground around `area` of a `frame`. `survey` shows `old` at a size that does not change with the
    /// map's, as the least difference could choose other pieces.
    pub fn around(
        old: &'a Grid,
        survey: &'a Grid,
        area: Rectangle,
        frame: Frame,
        progress: &'a Progress,
    ) -> Work<'a, Result<Self>> {
        Box::pin(async move {
            let mut layout = Layout::new(survey)?;
            let lattice = layout.lattice;
            let spacing = (old.width - 1) as f32 / lattice.sides[0];
            let own = Frame { width: old.width, height: old.height, cell_size: 1.0 };
            let small = own.with_size(own.size().min(BLURRED_SIZE));
            let reduced = resample::cubic(old, small.width, small.height)?;
            let blurred = |share: f64| gaussian::blurred(&reduced, share * f64::from(spacing) / small.cell_size);
            let nodes = |axis: usize, before: usize, samples: usize, own: usize| {
                let number = |cells: f32, beyond: f32| {
                    let place = splat(cells * lattice.sides[axis] / (own - 1) as f32);
                    (lattice.number(place, axis) + beyond).floor().to_array()[0] as i32
                };
                let reached = number(-(before as f32), -WINDING)..=number((samples - 1 - before) as f32, WINDING) + 1;
                let mut numbers = Vec::from_iter(reached.map(|number| lattice.original([number; 2])[axis]));
                numbers.sort_unstable();
                numbers.dedup();
                numbers
            };
            let columns = nodes(0, area.column, frame.width, old.width);
            let rows = nodes(1, area.row, frame.height, old.height);
            for (index, &row) in rows.iter().enumerate() {
                columns.iter().for_each(|&column| _ = layout.choose([column, row]));
                progress.reach(index + 1, rows.len()).await;
            }
            Ok(Self { old, blurred: [blurred(BLURS[0])?, blurred(BLURS[1])?], area, spacing, layout })
        })
    }

    fn lattice(&self) -> &Lattice {
        &self.layout.lattice
    }

    /// From cells to spacings.
    fn place(&self, x: f32x4, y: f32x4) -> [f32x4; 2] {
        [x / self.spacing, y * (self.lattice().sides[1] / (self.old.height - 1) as f32)]
    }

    /// Visits each piece that shows at a place.
    fn each_piece(&self, place: [f32x4; 2], visit: &mut PieceVisitor) {
        let lattice = self.lattice();
        let numbers = [0, 1].map(|axis| {
            lattice.number(place[axis], axis)
                + WINDING * lanes::clamp(smooth(place[0] / BEND, place[1] / BEND, axis as u32), -1.0, 1.0)
        });
        let [columns, rows] = numbers.map(|number| {
            let floor = number.floor();
            lanes::least(floor) as i32..=1 - lanes::least(-floor) as i32
        });
        let weights =
            |number: f32x4, node: i32| SEAMS.map(|seam| lanes::ease((0.5 - (number - node as f32).abs()) / seam + 0.5));
        for row in rows {
            let down = weights(numbers[1], row);
            for column in columns.clone() {
                let Some(piece) = self.layout.pieces.get(&lattice.original([column, row])) else { continue };
                let across = weights(numbers[0], column);
                let [x, y] = lattice.place([column, row]);
                let source = piece.source_of(place[0] - x, place[1] - y);
                visit(piece, source, [0, 1, 2].map(|seam| across[seam] * down[seam]));
            }
        }
    }

    /// The pieces' height, and their roughness.
    fn pieced(&self, place: [f32x4; 2]) -> [f32x4; 2] {
        let mut height = f32x4::ZERO;
        let mut roughness = f32x4::ZERO;
        self.each_piece(place, &mut |piece, source, [detail, forms, broad]| {
            let weights = [detail, forms - detail, piece.kept * broad - forms];
            for (grid, weight) in [self.old, &self.blurred[0], &self.blurred[1]].into_iter().zip(weights) {
                if !weight.simd_eq(0.0).all() {
                    height += weight * self.lattice().read(grid, source);
                }
            }
            height += broad * ((1.0 - piece.kept) * piece.level + piece.kept * piece.lift);
            roughness += broad * piece.roughness;
        });
        [height, roughness]
    }

    /// Adds the new land's relief to `heights`, on which the old land has been [continued smoothly](super::continue_smoothly).
    /// With a `sea_level` the old land is all of the ground, and not a change to it: then the new keeps to its range of
    /// heights, and sea stays sea.
    pub fn add_relief(
        &'a self,
        heights: &'a mut Grid,
        sea_level: Option<f32>,
        progress: &'a Progress,
    ) -> Work<'a, Result<()>> {
        Box::pin(async move {
            let old = self.old;
            let smooth = Border::of(old)?;
            let misfit = Border::sampled(old, &|x, y| old.linear(x, y) - self.pieced(self.place(x, y))[0])?;
            let sea = sea_level.unwrap_or_default();
            let dry = Border::sampled(old, &|x, y| old.linear(x, y).simd_gt(sea) & f32x4::ONE)?;
            let [lowest, highest] = old.range();
            let softness = SOFT_LIMIT * (highest - lowest);
            let add = |x, y, height: f32x4| {
                let place = self.place(x, y);
                let outside = Outside::new(old, x, y);
                let [pieced, roughness] = self.pieced(place);
                let meeting = lanes::ease(1.0 - outside.distance / (MEETING * self.spacing));
                let wanted = self.layout.wanted_roughness.level_at(&self.layout.outside(place));
                let kept = lanes::saturate(ROUGHER * wanted / (roughness + 1e-3 * softness));
                let smooth = smooth.at(&outside);
                let relief = kept * (pieced + meeting * misfit.at(&outside) - smooth);
                if sea_level.is_none() {
                    return height + relief;
                }
                let dry = lanes::max(dry.level_at(&outside) - OPEN_SEA, f32x4::ZERO);
                let ceiling = sea + HEADROOM * dry * (highest - sea).max(0.0);
                let height = height - lanes::max(smooth - ceiling, f32x4::ZERO);
                let room = relief.simd_gt(0.0).select(ceiling - height, height - lowest);
                height + limited(relief, room, softness)
            };
            let batches = Vec::from_iter(heights.whole().tiles([heights.width, BATCH.div_ceil(heights.width)]));
            for (index, &rows) in batches.iter().enumerate() {
                update_around(heights, self.area, rows, &add);
                progress.reach(index + 1, batches.len()).await;
            }
            Ok(())
        })
    }

    /// Fills the new ground of `grid`, which covers `frame`, from the channel that the `old` land has.
    pub fn spread(&self, channel: Channel, old: &Grid, grid: &mut Grid, frame: Frame) {
        let across = (frame.width - 1) as f32 / (grid.width - 1) as f32;
        let down = (frame.height - 1) as f32 / (grid.height - 1) as f32;
        let [low, high] = old.range();
        update_around(grid, Rectangle::EMPTY, grid.whole(), &|column, row, value| {
            let x = column * across - self.area.column as f32;
            let y = row * down - self.area.row as f32;
            let distance = Outside::new(self.old, x, y).distance;
            if distance.simd_le(0.0).all() {
                return value;
            }
            let mut pieced = f32x4::ZERO;
            // Pieces of rivers would not join.
            if channel != Channel::FLOW {
                self.each_piece(self.place(x, y), &mut |_, source, [weight, ..]| {
                    if !weight.simd_eq(0.0).all() {
                        pieced += weight * self.lattice().read(old, source);
                    }
                });
            }
            let share = lanes::ease(distance / (0.5 * SEAMS[0] * self.spacing));
            lanes::mix(value, lanes::clamp(pieced, low, high), share)
        });
    }
}

/// `value`, but for the last `softness` of the `room` that it has, which it never quite fills.
fn limited(value: f32x4, room: f32x4, softness: f32) -> f32x4 {
    let room = lanes::max(room, f32x4::ZERO);
    let soft = lanes::min(room, splat(softness));
    let over = lanes::max(value.abs() - (room - soft), f32x4::ZERO);
    let size = value.abs() - over + soft * over / (soft + over + 1e-20);
    value.simd_lt(0.0).select(-size, size)
}
