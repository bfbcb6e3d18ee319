//! The surfaces of rivers and lakes, as triangles. They reach a little under their banks, so the ground draws the shore.

use earcut::Earcut;

use crate::field::{Frame, Rectangle};
use crate::materials::{Lake, LakeLevels};
use crate::operations::water::{LakeSurface, River, Water, half_width, speed};

/// In cells: how far a surface reaches under its bank.
const OVERLAP: f32 = 0.7;
/// Between these grades a river turns white.
const RAPIDS: [f32; 2] = [0.03, 0.3];
/// A current dies away over so many widths before the sea.
const SLOWING_WIDTHS: f32 = 9.0;

#[derive(Clone, Copy, Default)]
pub struct WaterVertex {
    /// Metres east, up and south.
    pub position: [f32; 3],
    /// Across a river from 0 at one edge to 1 at the other, and down it in widths. Still water is at 0.5 and 0.
    pub uv: [f32; 2],
    /// Metres a second, east and south.
    pub current: [f32; 2],
    /// From 0 to 1.
    pub foam: f32,
}

/// Triangles run anticlockwise, seen from above.
#[derive(Default)]
pub struct WaterMesh {
    pub vertices: Vec<WaterVertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl WaterMesh {
    /// For a terrain of `frame`. With a `sea`, that is a sheet over the whole map.
    pub fn new(water: &Water, frame: Frame, sea: Option<f32>) -> Self {
        let mut mesh = sea.map_or_else(Self::default, |level| Self::of_sea(level, frame));
        water.lakes.iter().for_each(|lake| mesh.add_lake(lake, frame.cell_size as f32));
        mesh.add_rivers(water, frame.cell_size as f32);
        mesh.clipped(frame)
    }

    pub fn of_sea(level: f32, frame: Frame) -> Self {
        let mut mesh = Self::default();
        mesh.add_sheet(level, [0.0; 2], frame.far_corner());
        mesh
    }

    pub fn of_lake(lake: &LakeSurface, frame: Frame) -> Self {
        let mut mesh = Self::default();
        mesh.add_lake(lake, frame.cell_size as f32);
        mesh.clipped(frame)
    }

    /// For a lake that the theme has guessed, which is known only by the blocks that hold it.
    pub fn of_blocks(&Lake { level, area }: &Lake, levels: &LakeLevels, frame: Frame) -> Self {
        let mut mesh = Self::default();
        let place = |column: usize, row: usize| [column, row].map(|blocks| blocks as f64 * levels.block_size);
        for Rectangle { mut column, row, .. } in area.tiles([area.width, 1]) {
            for run in levels.grid.row(row)[area.columns()].chunk_by(|one, other| one == other) {
                if run[0] == level {
                    mesh.add_sheet(level, place(column, row), place(column + run.len(), row + 1));
                }
                column += run.len();
            }
        }
        mesh.clipped(frame)
    }

    pub fn of_rivers(water: &Water, frame: Frame) -> Self {
        let mut mesh = Self::default();
        mesh.add_rivers(water, frame.cell_size as f32);
        mesh.clipped(frame)
    }

    fn add_sheet(&mut self, level: f32, [west, north]: [f64; 2], [east, south]: [f64; 2]) {
        let first = self.vertices.len() as u32;
        let corners = [[west, north], [west, south], [east, south], [east, north]];
        self.vertices.extend(corners.map(|place| still(place.map(|metres| metres as f32), level)));
        self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }

    fn add_rivers(&mut self, water: &Water, cell_size: f32) {
        for river in &water.rivers {
            let end = river.points[river.points.len() - 1];
            let is_mouth = end[2] <= water.sea_level && water.rivers.iter().all(|arm| arm.points[0][..2] != end[..2]);
            self.add_river(river, cell_size, is_mouth);
        }
    }

    /// Without what lies off the map.
    fn clipped(mut self, frame: Frame) -> Self {
        let [east, south] = frame.far_corner().map(|metres| metres as f32);
        for WaterVertex { position: [x, _, y], .. } in &mut self.vertices {
            *x = x.clamp(0.0, east);
            *y = y.clamp(0.0, south);
        }
        let twice_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize].position);
            (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])
        };
        // What lay off the map is now flat against its border.
        self.triangles.retain(|triangle| twice_area(triangle) != 0.0);
        for triangle in self.triangles.iter_mut().filter(|triangle| twice_area(triangle) < 0.0) {
            triangle.reverse();
        }
        self
    }

    fn add_lake(&mut self, LakeSurface { level, outline, .. }: &LakeSurface, cell_size: f32) {
        let first = self.vertices.len() as u32;
        let count = outline.len();
        let mut indexes: Vec<u32> = Vec::new();
        Earcut::new().earcut(outline.iter().copied(), &[], &mut indexes);
        self.triangles.extend(indexes.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| first + index)));
        // A skirt around the shore, which cannot tangle the triangles inside it.
        let outward = |index: usize| {
            let [east, south] =
                heading(outline[(index + count - 1) % count], outline[index], outline[(index + 1) % count]);
            [outline[index][0] + south * OVERLAP * cell_size, outline[index][1] - east * OVERLAP * cell_size]
        };
        let places = outline.iter().copied().chain((0..count).map(outward));
        self.vertices.extend(places.map(|place| still(place, *level)));
        for index in 0..count as u32 {
            let [own, next] = [index, (index + 1) % count as u32].map(|index| first + index);
            self.triangles.extend([[own, next, next + count as u32], [own, next + count as u32, own + count as u32]]);
        }
    }

    fn add_river(&mut self, River { points, .. }: &River, cell_size: f32, is_mouth: bool) {
        let place = |index: usize| [points[index][0], points[index][1]];
        let length =
            |from: usize, to: usize| libm::hypotf(place(to)[0] - place(from)[0], place(to)[1] - place(from)[1]);
        let mut along = 0.0;
        let mut left: f32 = (1..points.len()).map(|index| length(index - 1, index)).sum();
        for (index, &[x, y, level, width, depth]) in points.iter().enumerate() {
            let [before, after] = [index.saturating_sub(1), (index + 1).min(points.len() - 1)];
            let [east, south] = heading(place(before), [x, y], place(after));
            let grade =
                (points[before][2] - points[after][2]) / (length(before, index) + length(index, after)).max(1e-30);
            let out = half_width(width, cell_size) + OVERLAP * cell_size;
            along += length(before, index) / width;
            left -= length(before, index);
            let share = if is_mouth { (left / (SLOWING_WIDTHS * width)).clamp(0.0, 1.0) } else { 1.0 };
            let first = self.vertices.len() as u32;
            self.vertices.extend([-1.0, 1.0].map(|side: f32| WaterVertex {
                position: [x - side * out * south, level, y + side * out * east],
                uv: [0.5 + side * out / width, along],
                current: [east, south].map(|part| part * share * share * speed(depth, grade)),
                foam: ((grade - RAPIDS[0]) / (RAPIDS[1] - RAPIDS[0])).clamp(0.0, 1.0),
            }));
            if index > 0 {
                self.triangles.extend([[first - 2, first - 1, first + 1], [first - 2, first + 1, first]]);
            }
        }
    }

    /// Eight for each corner of each triangle: its position, foam, current and texture coordinates.
    pub fn numbers(&self) -> Vec<f32> {
        let corners = self.triangles.as_flattened().iter().map(|&index| self.vertices[index as usize]);
        corners
            .flat_map(|WaterVertex { position: [x, y, z], uv: [u, v], current: [east, south], foam }| {
                [x, y, z, foam, east, south, u, v]
            })
            .collect()
    }
}

fn still([x, y]: [f32; 2], level: f32) -> WaterVertex {
    WaterVertex { position: [x, level, y], uv: [0.5, 0.0], ..Default::default() }
}

/// The direction at the middle one of three places.
fn heading(before: [f32; 2], own: [f32; 2], after: [f32; 2]) -> [f32; 2] {
    use crate::operations::water::direction;
    let [arriving, leaving] = [direction(before, own), direction(own, after)];
    direction([0.0; 2], [arriving[0] + leaving[0], arriving[1] + leaving[1]])
}
