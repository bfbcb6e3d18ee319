//! Scatters trees on a jittered lattice in metres, so that an edit moves only the trees on its own ground.

use serde::Serialize;
use wide::u32x4;

use super::footprints::{Footprint, verge};
use super::{LandCover, Overview, Scenery, color_frame};
use crate::field::random::{self, stream};
use crate::operations::prelude::*;

/// A tree keeps this share of a cell from each of its sides, and may stand anywhere in the rest.
const CELL_MARGIN: f64 = 0.04;
const JITTER: f64 = 0.92;
/// How fast the lowland's kind of tree takes over below the tree line.
const KIND_CHANGE: f32 = 2.6;

choices! {
    pub enum TreeKind { Broadleaf, Conifer, Shrub }
}

/// TreeTiles cells along a tile, and along a block. A tile lists its trees block by block, so neighbors stay together.
const TILE: usize = 48;
const BLOCK: usize = 6;
const MOST_TILES: usize = 16;
const LEAST_SPACING: f64 = 7.0;
/// The rise for each metre that no tree stands on, even where forest is painted.
const STEEPEST: f32 = 1.5;

impl TreeKind {
    /// In metres, fully grown.
    fn full_height(self) -> f32 {
        match self {
            Self::Broadleaf => 19.0,
            Self::Conifer => 25.0,
            Self::Shrub => 4.0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tree {
    /// Metres east and south.
    pub x: f32,
    pub y: f32,
    /// The ground's height at the trunk.
    pub elevation: f32,
    pub height: f32,
    /// Whole degrees.
    pub rotation: f32,
    pub kind: TreeKind,
}

/// The square tiles in which a map's trees are worked out.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TreeTiles {
    pub across: usize,
    pub down: usize,
    /// A tile's side in metres, and the most trees that it can hold.
    pub tile_size: f64,
    pub capacity: usize,
}

impl TreeTiles {
    pub fn of(frame: Frame) -> Self {
        let tile_size = (frame.extent() / MOST_TILES as f64).max(LEAST_SPACING * TILE as f64);
        let [across, down] = frame.far_corner().map(|side| ((side / tile_size - 1e-9).ceil() as usize).max(1));
        Self { across, down, tile_size, capacity: TILE * TILE }
    }
}

/// Every tree on a map: at most 768², and the same that the view draws.
pub fn trees(terrain: &Terrain, scenery: &Scenery) -> Result<Vec<Tree>> {
    let overview = Overview::new(terrain, scenery)?;
    let TreeTiles { across, down, .. } = TreeTiles::of(terrain.frame());
    let cover = LandCover::new(terrain, scenery, &overview);
    let mut trees = vec![];
    for tile in 0..across * down {
        trees.extend(cover.trees([tile % across, tile / across])?);
    }
    Ok(trees)
}

impl LandCover<'_> {
    /// The trees in the tile at a column and row of the [`TreeTiles`].
    pub fn trees(&self, tile: [usize; 2]) -> Result<Vec<Tree>> {
        let side = TreeTiles::of(self.terrain.frame()).tile_size;
        let (frame, stride) = color_frame(self.terrain.frame());
        let corner = tile.map(|index| index as f64 * side);
        let area = frame.around(corner[0] + side / 2.0, corner[1] + side / 2.0, side / 2.0 + 1.01 * frame.cell_size);
        if area.width < 2 || area.height < 2 || self.rules.tree_density == 0.0 {
            return Ok(vec![]);
        }
        let mut chances = Grid::new(area.width, area.height)?;
        self.visit((frame, stride), area, &mut |column, row, [east, north], mix| {
            let stands = (east * east + north * north).simd_lt(STEEPEST * STEEPEST);
            lanes::store(chances.row_mut(row), column, stands & mix.growth);
        })?;
        let chances = Terrain::of(chances, frame.cell_size);
        let [west, north] = [area.column, area.row].map(|index| index as f64 * frame.cell_size);

        let spacing = side / TILE as f64;
        let [east, south] = self.terrain.frame().far_corner();
        let seeds = [1, 2].map(|index| stream(self.rules.tree_seed, index));
        let plant = |cell: usize| {
            let [column, row] = [tile[0] * TILE + cell % TILE, tile[1] * TILE + cell / TILE];
            let dice = |seed| {
                let columns = u32x4::splat(4 * column as u32) + u32x4::from_array([0, 1, 2, 3]);
                (random::signed(random::hash(columns, u32x4::splat(row as u32), seed)) * 0.5 + 0.5).to_array()
            };
            let [across, down, luck, _] = dice(seeds[0]);
            let jittered =
                |index: usize, share: f32| (index as f64 + CELL_MARGIN + JITTER * f64::from(share)) * spacing;
            let (x, y) = (jittered(column, across), jittered(row, down));
            let growth = chances.height_at(x - west, y - north);
            if luck >= growth * self.rules.tree_density || x > east || y > south {
                return None;
            }
            let elevation = self.terrain.height_at(x, y);
            let [size, turn, kind, _] = dice(seeds[1]);
            let exposure = self.rules.exposure(splat(elevation)).to_array()[0];
            let is_upland = kind * kind < 1.0 + KIND_CHANGE * exposure;
            let kind = self.rules.country.trees[usize::from(is_upland)];
            // Trees are stunted toward the tree line, and younger at the wood's edge.
            let by_chance = 0.6 + 0.4 * size;
            let by_exposure = (0.75 - 2.5 * exposure).clamp(0.65, 1.0);
            let by_age = 0.8 + 0.2 * growth.min(1.0);
            let height = kind.full_height() * by_chance * by_exposure * by_age;
            let is_dry = elevation >= self.overview.level_at(x, y).max(self.scenery.sea_level);
            is_dry.then_some(Tree {
                x: x as f32,
                y: y as f32,
                elevation,
                height,
                rotation: (turn * 359.0).round(),
                kind,
            })
        };
        let mut planted: Vec<_> = (0..TILE * TILE).map(plant).collect();

        let verge = verge(frame);
        for (footprint, _) in Footprint::all(self.scenery) {
            let [from, to] = footprint.bounds(verge);
            let cells = |axis: usize| {
                let index = |metres: f64| ((metres - corner[axis]) / spacing).clamp(0.0, TILE as f64);
                index(from[axis]) as usize..index(to[axis]).ceil() as usize
            };
            for cell in cells(1).flat_map(|row| cells(0).map(move |column| row * TILE + column)) {
                planted[cell].take_if(|tree| footprint.distance(tree.x.into(), tree.y.into(), 0.0) < verge);
            }
        }
        let in_blocks = |index: usize| {
            let block = index / (BLOCK * BLOCK);
            let within = index % (BLOCK * BLOCK);
            let [column, row] = [block % (TILE / BLOCK), block / (TILE / BLOCK)];
            // Back and forth, so that the end of one row of blocks is beside the start of the next.
            let column = if row % 2 == 0 { column } else { TILE / BLOCK - 1 - column };
            (row * BLOCK + within / BLOCK) * TILE + column * BLOCK + within % BLOCK
        };
        Ok((0..TILE * TILE).filter_map(|index| planted[in_blocks(index)]).collect())
    }
}
