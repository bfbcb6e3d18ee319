//! Builds the tiles that a window needs, from the coarsest level to its own, and puts the window together.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cache::CachedTile;
use super::level::{Level, SIDE, TILE};
use super::survey::{Finish, Method, Piece};
use super::tile::{CHANNEL_STRIDE, TileRun};
use crate::build::Recipe;
use crate::build::bridging::hash_of_levels;
use crate::document::chain;
use crate::field::resample::Interpolation;
use crate::field::{Channel, Coverage, Raster, parallel};
use crate::operations::prelude::*;
use crate::operations::zoom::Zoom;
use crate::steps::Progress;

/// A window is built in blocks of this many tiles a side, whose tiles all fit in the cache with those above them.
const BLOCK: usize = 4;

pub struct Pyramid<'a> {
    recipe: &'a Recipe,
    /// Of all that the tiles of the `land` depend on.
    key: u64,
    land: &'a [Piece],
    finish: &'a Finish,
    /// Whether the window is so small that its tiles will be asked for again.
    is_for_view: bool,
}

/// What is wanted of a tile.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Land,
    Legacies,
}

impl<'a> Pyramid<'a> {
    /// `key` is that of the overview after the `land`.
    pub fn new(recipe: &'a Recipe, key: u64, land: &'a [Piece], finish: &'a Finish) -> Self {
        let paves = |piece: &Piece| matches!(piece, Piece::Layer(own) if matches!(own.method, Method::Paves));
        // Roads that are drawn later may regrade these.
        let key = if land.iter().any(paves) { chain(key, hash_of_levels(&finish.whole)) } else { key };
        Self { recipe, key, land, finish, is_for_view: false }
    }

    /// Part of a `map` that lies on the `canvas`, and perhaps a little more. Gives where that part is in it.
    pub async fn window(
        mut self,
        [map, canvas]: [Raster; 2],
        area: Rectangle,
        has_channels: bool,
        progress: Progress,
    ) -> Result<(Terrain, Rectangle)> {
        self.is_for_view = area.width.max(area.height) < 3 * TILE;
        let (level, first) = Level::holding(map, canvas);
        let own = Rectangle { column: area.column + first[0], row: area.row + first[1], ..area };
        // Channels are kept on even samples.
        let [column, row] = [own.column, own.row].map(|sample| sample / 2 * 2);
        let even =
            Rectangle { column, row, width: (own.columns().end - column) | 1, height: (own.rows().end - row) | 1 };
        Ok((self.assemble(level, even, has_channels, progress).await?, own.seen_from(even)))
    }

    /// Without `has_channels` it gives only the heights and the water.
    async fn assemble(&self, level: Level, area: Rectangle, has_channels: bool, progress: Progress) -> Result<Terrain> {
        let mut heights = Grid::new(area.width, area.height)?;
        let mut channels = BTreeMap::new();
        let mut parts = level.parts_of(area);
        let block_of = |&[x, y]: &[usize; 2]| [y / BLOCK, x / BLOCK];
        parts.sort_by_key(|(tile, _)| block_of(tile));
        let mut done = 0;
        for block in parts.chunk_by(|(one, _), (other, _)| block_of(one) == block_of(other)) {
            let tiles = Vec::from_iter(block.iter().map(|&(tile, _)| tile));
            self.prepare(level, tiles, Want::Land, &progress.part(0.0, 0.0)).await?;
            for some in block.chunks(parallel::threads()) {
                for (&(tile, part), terrain) in
                    some.iter().zip(parallel::map(some.iter(), |&(tile, _)| self.finished(level, tile)))
                {
                    let terrain = terrain?;
                    let placement = Placement { tile: Level::area_of(tile), part, area };
                    placement.paste(&terrain.heights, 1, &mut heights)?;
                    for (channel, grid) in terrain.channels.iter() {
                        if has_channels || channel == Channel::WATER_LEVEL {
                            placement.paste_channel(channel, grid, &mut channels)?;
                        }
                    }
                }
                done += some.len();
                progress.reach(done, parts.len()).await;
            }
        }
        let mut terrain = Terrain::of(heights, level.cell_size);
        channels.into_iter().for_each(|(channel, grid)| terrain.channels.set(channel, grid));
        Ok(terrain)
    }

    /// How many of the land's pieces lead up to the last that adds detail to a coarser level's.
    fn refining_count(&self) -> usize {
        let refines =
            |piece: &Piece| matches!(piece, Piece::Layer(own) if matches!(own.method, Method::Zooms(Zoom::Refines(_))));
        self.land.iter().rposition(refines).map_or(0, |last| last + 1)
    }

    fn key_of(&self, level: Level, [x, y]: [usize; 2], want: Want) -> u64 {
        let place = [level.cell_size, level.anchor[0], level.anchor[1]].map(f64::to_bits);
        place.into_iter().chain([x as u64, y as u64, want as u64]).fold(self.key, chain)
    }

    /// Builds what these tiles lack of the coarser levels, pausing after each tile.
    async fn prepare(&self, level: Level, mut tiles: Vec<[usize; 2]>, want: Want, progress: &Progress) -> Result<()> {
        tiles.retain(|&tile| self.recipe.cache.zoom.get(self.key_of(level, tile, want)).is_none());
        if let Some(coarser) = level.coarser().filter(|_| self.refining_count() > 0 && !tiles.is_empty()) {
            let parts = tiles.iter().flat_map(|&tile| coarser.parts_of(Level::halved(Level::area_of(tile))));
            let parents = std::collections::BTreeSet::from_iter(parts.map(|(tile, _)| tile));
            Box::pin(self.prepare(coarser, Vec::from_iter(parents), Want::Legacies, progress)).await?;
        }
        for some in tiles.chunks(parallel::threads()).filter(|_| want == Want::Legacies) {
            parallel::map(some.iter(), |&tile| self.tile(level, tile, want))
                .into_iter()
                .try_for_each(|tile| tile.map(drop))?;
            progress.reach(0, 1).await;
        }
        Ok(())
    }

    fn run_on(&self, level: Level, tile: [usize; 2]) -> TileRun<'_> {
        let area = Level::area_of(tile);
        TileRun {
            recipe: self.recipe,
            raster: level.raster_of(area),
            corner: [area.column, area.row],
            finish: self.finish,
        }
    }

    fn tile(&self, level: Level, tile: [usize; 2], want: Want) -> Result<Arc<CachedTile>> {
        let key = self.key_of(level, tile, want);
        if let Some(known) = self.recipe.cache.zoom.get(key) {
            return Ok(known);
        }
        let run = self.run_on(level, tile);
        let pieces = if want == Want::Land { self.land } else { &self.land[..self.refining_count()] };
        // Every tile has every channel, whichever layers reach it.
        let mut terrain =
            Terrain { channels: self.finish.whole.terrain.channels.blank()?, ..Terrain::new(run.raster.frame)? };
        let legacies = run.run(pieces, &mut terrain, &self.inherited(level, tile)?)?;
        let built = Arc::new(match want {
            Want::Land => CachedTile::Land(with_strided_channels(terrain)?),
            Want::Legacies => CachedTile::Legacies(legacies),
        });
        self.recipe.cache.zoom.keep(key, built.clone(), self.is_for_view);
        Ok(built)
    }

    /// What each piece left on a tile's ground at the next coarser level. Where it left nothing, that is zero.
    fn inherited(&self, level: Level, tile: [usize; 2]) -> Result<Vec<Vec<Grid>>> {
        let mut inherited = Vec::from_iter((0..self.refining_count()).map(|_| Vec::new()));
        let Some(coarser) = level.coarser().filter(|_| !inherited.is_empty()) else { return Ok(inherited) };
        let area = Level::halved(Level::area_of(tile));
        for (parent, part) in coarser.parts_of(area) {
            let CachedTile::Legacies(legacies) = &*self.tile(coarser, parent, Want::Legacies)? else { continue };
            for (own, legacy) in inherited.iter_mut().zip(legacies) {
                for (index, grid) in legacy.iter().enumerate() {
                    if own.len() == index {
                        own.push(Grid::new(area.width, area.height)?);
                    }
                    Placement { tile: Level::area_of(parent), part, area }.paste(grid, 1, &mut own[index])?;
                }
            }
        }
        Ok(inherited)
    }

    fn finished(&self, level: Level, tile: [usize; 2]) -> Result<Terrain> {
        let CachedTile::Land(land) = &*self.tile(level, tile, Want::Land)? else { unreachable!("its key says so") };
        let mut terrain = land.try_clone()?;
        let run = self.run_on(level, tile);
        run.run(&self.finish.pieces, &mut terrain, &[])?;
        run.water(&mut terrain)?;
        run.restore_locked(&mut terrain)?;
        with_strided_channels(terrain)
    }
}

fn with_strided_channels(mut terrain: Terrain) -> Result<Terrain> {
    let whole = Raster::from(terrain.frame());
    let strided = Raster::from(whole.frame.strided(CHANNEL_STRIDE));
    for channel in Channel::all().filter(|&channel| channel != Channel::WATER_LEVEL) {
        if let Some(grid) = terrain.channels.shared(channel).filter(|grid| grid.whole() != strided.frame.whole()) {
            terrain
                .channels
                .set(channel, Coverage { region: whole.region(), grid }.read(strided, Interpolation::Linear)?);
        }
    }
    Ok(terrain)
}

/// Where a `part` of one `tile` goes in an `area`, all in the samples of their level.
struct Placement {
    tile: Rectangle,
    part: Rectangle,
    area: Rectangle,
}

impl Placement {
    /// Both grids have every `stride`th sample.
    fn paste(&self, source: &Grid, stride: usize, target: &mut Grid) -> Result<()> {
        let strided = |Rectangle { column, row, width, height }| Rectangle {
            column: column / stride,
            row: row / stride,
            width: width.div_ceil(stride),
            height: height.div_ceil(stride),
        };
        let Rectangle { column, row, .. } = strided(self.part.seen_from(self.area));
        target.paste(&source.crop(strided(self.part.seen_from(self.tile)))?, column, row);
        Ok(())
    }

    fn paste_channel(&self, channel: Channel, grid: &Grid, channels: &mut BTreeMap<Channel, Grid>) -> Result<()> {
        let stride = if grid.width == SIDE { 1 } else { CHANNEL_STRIDE };
        let [width, height] = [self.area.width, self.area.height].map(|samples| samples.div_ceil(stride));
        let blank = || Grid::level_at(width, height, channel.declared().background);
        let mut whole = channels.remove(&channel).map_or_else(blank, Ok)?;
        self.paste(grid, stride, &mut whole)?;
        channels.insert(channel, whole);
        Ok(())
    }
}
