//! What a renderer asks of the terrain on show.

use serde::Serialize;

use super::Project;
use crate::analysis::slope::{normal, slope};
use crate::inspect::whole_number;
use crate::materials::{Lake, LandCover, Overview, Rules, Tree, TreeTiles, color_frame, strided, verge};
use crate::operations::prelude::*;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SurfaceState {
    pub frame: Frame,
    /// Of its heights, in memory.
    pub address: usize,
    /// A range that holds every height.
    pub bounds: [f64; 2],
    pub color_map: ColorMap,
    /// What has changed since the state was last taken.
    pub changed: Rectangle,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColorMap {
    pub width: usize,
    pub height: usize,
    /// The samples from one of its texels to the next.
    pub stride: usize,
}

impl SurfaceState {
    /// None, until the project has been built.
    pub fn take(project: &mut Project) -> Option<Self> {
        let changed = project.take_changed();
        let live = project.live().ok()?;
        let terrain = &live.built.terrain;
        let (Frame { width, height, .. }, stride) = color_frame(terrain.frame());
        let address = terrain.heights.values.as_ptr().addr();
        let color_map = ColorMap { width, height, stride };
        Some(Self { frame: terrain.frame(), address, bounds: live.bounds.map(f64::from), color_map, changed })
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Probe {
    /// In metres.
    pub height: f64,
    /// In degrees.
    pub slope: f64,
    /// A unit vector: east, up and south.
    pub normal: [f64; 3],
}

impl Probe {
    pub fn at(terrain: &Terrain, x: f64, y: f64) -> Result<Self> {
        if !(x.is_finite() && y.is_finite()) {
            return Err(Error::invalid("the position", "finite", format!("({x}, {y})")));
        }
        let nearest = |metres: f64, samples: usize| ((metres / terrain.cell_size).round() as usize).min(samples - 1);
        let column = nearest(x, terrain.heights.width);
        let row = nearest(y, terrain.heights.height);
        let sample = Rectangle { column, row, width: 1, height: 1 };
        let normal = normal(terrain, sample)?.map(|part| part.values[0].into());
        Ok(Self { height: terrain.height_at(x, y).into(), slope: slope(terrain, sample)?.values[0].into(), normal })
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub rules: Rules,
    pub sea_level: f32,
    /// The metres beside a road or a pad that it clears.
    pub verge: f64,
    pub lakes: Vec<Lake>,
    pub blocks: Blocks,
    pub lattice: TreeTiles,
}

/// The grid on which lakes are found.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Blocks {
    pub width: usize,
    pub height: usize,
    /// A block's side in metres.
    pub size: f64,
}

impl Findings {
    pub fn of(project: &Project, overview: &Overview) -> Result<Self> {
        let frame = project.shown()?.frame();
        let scenery = project.scenery();
        Ok(Self {
            rules: Rules::new(&scenery, overview, frame),
            sea_level: scenery.sea_level,
            verge: verge(frame),
            lakes: overview.lakes.clone(),
            blocks: Blocks { width: overview.levels.width, height: overview.levels.height, size: overview.block_size },
            lattice: TreeTiles::of(frame),
        })
    }
}

/// See [`LandCover::texels`]. With no `stride`, the color map's own.
pub fn texels(project: &Project, overview: &Overview, area: Rectangle, stride: Option<f64>) -> Result<Vec<u8>> {
    let terrain = project.shown()?;
    let stride = stride.map(|stride| whole_number("stride", stride, 1..terrain.frame().size())).transpose()?;
    let stride = stride.unwrap_or(color_frame(terrain.frame()).1);
    let whole = strided(terrain.frame(), stride).0.whole();
    let Rectangle { column, row, width, height } = area;
    let fits = |first: usize, count: usize, room: usize| first < room && count <= room - first;
    if area.is_empty() || !fits(column, width, whole.width) || !fits(row, height, whole.height) {
        return Err(Error::invalid("the rectangle", "inside the color map", serde_json::json!(area)));
    }
    LandCover::new(terrain, &project.scenery(), overview).texels(stride, area)
}

/// The part of the color map in which two overviews differ.
pub fn changed_since(project: &Project, overview: &Overview, earlier: &Overview) -> Result<Rectangle> {
    Ok(overview.changed_since(earlier, color_frame(project.shown()?.frame()).0))
}

/// Six numbers for each tree in a tile, in the order of its fields. Tiles are counted row by row.
pub fn trees(project: &Project, overview: &Overview, tile: f64) -> Result<Vec<f32>> {
    let terrain = project.shown()?;
    let TreeTiles { across, down, .. } = TreeTiles::of(terrain.frame());
    let tile = whole_number("the tile", tile, 0..across * down)?;
    let trees = LandCover::new(terrain, &project.scenery(), overview).trees([tile % across, tile / across])?;
    let numbers =
        |Tree { x, y, elevation, height, rotation, kind }| [x, y, elevation, height, rotation, f32::from(kind as u8)];
    Ok(trees.into_iter().flat_map(numbers).collect())
}
