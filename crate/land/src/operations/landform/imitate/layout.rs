//! Where the map lies on the quilt, and how grids pass from one to the other.

use super::quilt::{MARGIN, MIDDLE, Patch, SMOOTHING};
use super::rings::{Placement, Sheet};
use crate::field::{gaussian, resample};
use crate::operations::prelude::*;

/// The cells over which the slope at a border is measured.
const BORDER_SPAN: f64 = 8.0;
/// Added before a count of cells is rounded down. Whole counts are common, and must not be a tie.
const SLACK: f64 = 0.3;

/// In the quilt's cells.
pub struct Layout {
    /// The quilt's corner, from the patterns' origin.
    pub corner: [i64; 2],
    /// The map's corner, from the quilt's.
    start: [f32; 2],
    size: [f32; 2],
}

impl Layout {
    pub fn new(frame: Frame, offset: [f64; 2], cell_size: f64) -> Self {
        let corner = offset.map(|metres| (metres / cell_size).floor() as i64 - MARGIN as i64);
        let start = [0, 1].map(|axis| (offset[axis] / cell_size - corner[axis] as f64) as f32);
        Self { corner, start, size: frame.far_corner().map(|metres| (metres / cell_size) as f32) }
    }

    /// The samples of a grid over the map that has `density` cells in each of the quilt's.
    pub fn sides(&self, density: f64) -> [usize; 2] {
        self.size.map(|cells| ((f64::from(cells) * density + SLACK) as usize).max(1) + 1)
    }

    /// From one sample to the next of a grid that covers the map.
    pub fn steps(&self, grid: &Grid) -> [f32; 2] {
        [self.size[0] / (grid.width - 1) as f32, self.size[1] / (grid.height - 1) as f32]
    }

    /// Beyond each border the land is mirrored. With `is_tilted`, its broad slope goes on there.
    pub fn onto_quilt(&self, heights: &Grid, is_tilted: bool) -> Result<Grid> {
        let [across, down] = self.steps(heights);
        let map = Sheet::covering(gaussian::blurred(heights, SMOOTHING / f64::from(across.max(down)))?, self.size);
        let [width, height] = self.sides(1.0 / BORDER_SPAN);
        let broad = Sheet::covering(resample::cubic(heights, width, height)?, self.size);
        let origin = Placement::upright([0.0; 2]);
        let [width, height] = self.sides(1.0).map(|side| side + 2 * MARGIN + 1);
        Grid::from_lanes(width, height, |column, row| {
            let x = lanes::counting(column) - self.start[0];
            let y = splat(row as f32 - self.start[1]);
            let near_x = lanes::clamp(x, 0.0, self.size[0]);
            let near_y = lanes::clamp(y, 0.0, self.size[1]);
            let mirrored = |sheet: &Sheet| sheet.cubic(&origin, 2.0 * near_x - x, 2.0 * near_y - y);
            if !is_tilted {
                return mirrored(&map);
            }
            mirrored(&map) + 2.0 * (broad.cubic(&origin, near_x, near_y) - mirrored(&broad))
        })
    }

    /// At the samples of `like`, which covers the map.
    pub fn off_quilt(&self, grid: Grid, like: &Grid) -> Result<Grid> {
        let sheet = Sheet::of(grid);
        let [across, down] = self.steps(like);
        let corner = Placement::upright(self.start);
        Grid::from_lanes(like.width, like.height, |column, row| {
            sheet.cubic(&corner, lanes::counting(column) * across, splat(row as f32 * down))
        })
    }

    /// Adds a patch's share of the example's detail to `area` of a grid that covers the map.
    pub fn add_detail(&self, heights: &mut Grid, area: Rectangle, patch: &Patch, detail: &Sheet) {
        let steps = self.steps(heights);
        let center = [0, 1].map(|axis| patch.center[axis] as f32 - self.start[axis]);
        let corner = |reach: f32| [0, 1].map(|axis| ((center[axis] + reach) / steps[axis]).ceil() as usize);
        let [column, row] = corner(-(MIDDLE as f32));
        let [east, south] = corner(MIDDLE as f32);
        let area = area.intersection(Rectangle { column, row, width: east - column, height: south - row });
        let middle = Placement::upright([MIDDLE as f32; 2]);
        heights.each_row_of(area, &|row, line| {
            let y = splat((area.row + row) as f32 * steps[1] - center[1]);
            lanes::update(line, |column, height| {
                let x = lanes::counting(area.column + column) * steps[0] - center[0];
                let weight = patch.weights.linear(&middle, x, y);
                if weight.simd_eq(0.0).all() { height } else { height + weight * detail.cubic(&patch.placement, x, y) }
            });
        });
    }
}
