//! The dry land at any cell size, in tiles that add detail to coarser land and fade into each other.

use std::rc::Rc;

use super::basins::Basins;
use super::borders::MINGLING;
use super::cache::Cache;
use super::layout::{Draw, Layout};
use super::recipe::context_at;
use super::{Layer, Recipe, Window};
use crate::field::random::stream;
use crate::field::resample::Interpolation;
use crate::field::{Channel, Region};
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

/// A tile's side: so many metres, held between two numbers of cells. With its margins, it is one tile to `amplify`.
const SIDE: f64 = 3072.0;
const SIDE_CELLS: [usize; 2] = [64, 324];
/// As shares of that: how far a tile fades to each side of its edge, and how far it is worked beyond that.
const FADE: f64 = 1.0 / 40.0;
const MARGIN: f64 = 1.0 / 54.0;
const FEWEST_CELLS: usize = 3;
/// Cells of at least so many metres are made from the basins. Finer ones are made from tiles of up to four times theirs.
const FINEST_DIRECT: f64 = 5.0;
/// Against the coarser cells: the largest detail that is added to those, and the smallest crags that they show.
const REFINED_CELLS: f64 = 4.0;
const CRAG_CELLS: f64 = 3.0;
/// The side in metres of the squares that patterns count from, which keeps their places small.
const DISTRICT: f64 = 49_152.0;
/// How much of the detail is left out beside water, whose height is settled already.
const CALMING: f32 = 0.9;
/// The share of a tile's progress that the coarser land takes.
const COARSER_SHARE: f32 = 0.8;
/// Those that a chunk has, but for its water's.
pub const CHANNELS: [Channel; 5] = [Channel::ALLUVIUM, Channel::OUTCROP, Channel::SCREE, Channel::SAND, Channel::SNOW];
const MOST_BYTES: usize = 64 << 20;

pub struct Tiles {
    pub basins: Basins,
    /// By cell size and index. Each is faded already, so they need only be summed.
    cache: Cache<(f64, [i64; 2]), Terrain>,
}

/// In cells.
#[derive(Clone, Copy)]
struct Tiling {
    side: usize,
    fade: usize,
    margin: usize,
}

impl Tiling {
    fn of(cell_size: f64) -> Self {
        let side = ((SIDE / cell_size) as usize).clamp(SIDE_CELLS[0], SIDE_CELLS[1]);
        let [fade, margin] = [FADE, MARGIN].map(|share| ((share * side as f64) as usize).max(FEWEST_CELLS));
        Self { side, fade, margin }
    }

    /// Tiles start this far before a multiple of their side, so that their edges seldom lie along those of chunks.
    fn lead(self) -> i64 {
        self.side as i64 / 6
    }

    fn covering(self, window: Window) -> Vec<[i64; 2]> {
        Window { corner: window.corner.map(|at| at + self.lead()), ..window }.grown(self.fade).tiles(self.side)
    }

    /// All that a tile has a share of.
    fn window(self, index: [i64; 2], cell_size: f64) -> Window {
        let tile = Window::tile(index, self.side, cell_size);
        Window { corner: tile.corner.map(|at| at - self.lead()), ..tile }.grown(self.fade)
    }

    /// Its share at each of those columns, or rows.
    fn shares(self) -> Vec<f32> {
        let mut shares = vec![0.0; self.side + 2 * self.fade];
        let length = shares.len() as f32;
        lanes::update(&mut shares, |at, _| {
            let middle = lanes::counting(at) + 0.5;
            lanes::ease(lanes::min(middle, length - middle) / (2 * self.fade) as f32)
        });
        shares
    }
}

impl Tiles {
    pub fn new(layout: Layout) -> Self {
        Self { basins: Basins::new(layout), cache: Cache::new(MOST_BYTES) }
    }

    pub fn layout(&self) -> &Layout {
        &self.basins.layout
    }

    /// Each sample sums the same tiles in the same order, whatever the window.
    pub fn read(&self, window: Window, progress: Progress) -> Work<'_, Result<Terrain>> {
        Box::pin(async move {
            let Frame { width, height, cell_size } = window.frame;
            let tiling = Tiling::of(cell_size);
            let indexes = tiling.covering(window);
            let mut sums = (0..=CHANNELS.len()).map(|_| Grid::new(width, height)).collect::<Result<Vec<_>>>()?;
            for (done, &index) in indexes.iter().enumerate() {
                let tile = self.tile(index, cell_size, &progress.nth(done, indexes.len())).await?;
                let own = tiling.window(index, cell_size);
                let [from, to] = [own.shared_with(window), window.shared_with(own)];
                let grids =
                    std::iter::once(Some(&tile.heights)).chain(CHANNELS.map(|channel| tile.channels.get(channel)));
                for (sum, grid) in sums.iter_mut().zip(grids).filter_map(|(sum, grid)| Some((sum, grid?))) {
                    for (source, target) in from.rows().zip(to.rows()) {
                        let source = &grid.row(source)[from.columns()];
                        lanes::update(&mut sum.row_mut(target)[to.columns()], |at, sum| sum + lanes::load(source, at));
                    }
                }
            }
            let mut terrain = Terrain::of(sums.remove(0), cell_size);
            CHANNELS.into_iter().zip(sums).for_each(|(channel, sum)| terrain.channels.set(channel, sum));
            Ok(terrain)
        })
    }

    async fn tile(&self, index: [i64; 2], cell_size: f64, progress: &Progress) -> Result<Rc<Terrain>> {
        if let Some(tile) = self.cache.get(&(cell_size, index)) {
            return Ok(tile);
        }
        let tiling = Tiling::of(cell_size);
        let own = tiling.window(index, cell_size);
        let worked = own.grown(tiling.margin);
        let land = self.detailed(worked, progress).await?;
        let shares = tiling.shares();
        let faded = |grid: &Grid| {
            Grid::from_lanes(shares.len(), shares.len(), |column, row| {
                grid.lanes(column + tiling.margin, row + tiling.margin) * (lanes::load(&shares, column) * shares[row])
            })
        };
        let mut tile = Terrain::of(faded(&land.heights)?, cell_size);
        for (channel, grid) in land.channels.iter().filter(|(_, grid)| grid.level() != Some(0.0)) {
            tile.channels.set(channel, faded(grid)?);
        }
        let bytes = tile.bytes();
        Ok(self.cache.keep((cell_size, index), tile, bytes))
    }

    /// The coarser land on a tile's samples, and the cell size of the tiles that it comes from, if it does.
    async fn coarser(&self, window: Window, progress: &Progress) -> Result<(Terrain, Option<f64>)> {
        let cell_size = window.frame.cell_size;
        if cell_size >= FINEST_DIRECT {
            return Ok((self.basins.read(window, progress).await?, None));
        }
        let coarser = cell_size * if 2.0 * cell_size >= FINEST_DIRECT { 2.0 } else { 4.0 };
        let source = Window::holding(window.region(), coarser).grown(2);
        let Terrain { heights, channels, .. } = self.read(source, progress.clone()).await?;
        let mut terrain = Terrain::of(window.read(heights, source, Interpolation::Cubic)?, cell_size);
        for (channel, grid) in CHANNELS.into_iter().filter_map(|channel| Some((channel, channels.shared(channel)?))) {
            terrain.channels.set(channel, window.read(grid, source, Interpolation::Linear)?);
        }
        Ok((terrain, Some(coarser)))
    }

    /// With a value for each sample, in each of the [`CHANNELS`] that it has.
    async fn detailed(&self, window: Window, progress: &Progress) -> Result<Terrain> {
        let layout = self.layout();
        let (mut plain, coarser) = self.coarser(window, &progress.part(0.0, COARSER_SHARE)).await?;
        let base = self.basins.base_level(window)?;
        plain.heights.zip(&base, |height, base| height - base);
        let mut land = Terrain::of(Grid::new(2, 2)?, plain.cell_size);
        for (recipe, shares) in layout.landscapes_on(window, MINGLING)? {
            let mut own = plain.try_clone()?;
            for layer in layers(recipe, window.frame.cell_size, coarser) {
                let (home, seed) = pattern_of(layout, &layer, window);
                // Or each finer tile would repeat the pattern of the last.
                let seed = stream(seed, coarser.map_or(0, |metres| (metres as f32).to_bits()));
                let progress = progress.part(COARSER_SHARE, COARSER_SHARE);
                // Nothing may be cut beneath the floodplains.
                let context = Context { sea_level: Some(0.0), progress, ..context_at(window, home) };
                layer.seeded(seed).run(&mut own, &context).await?;
            }
            let all = std::mem::take(&mut own.channels);
            for (channel, grid) in all.iter().filter(|(channel, _)| CHANNELS.contains(channel)) {
                own.channels.set(channel, channel.resampled(grid, window.frame)?);
            }
            if let Some(shares) = &shares {
                own.heights.update(|column, row, own| {
                    lanes::mix(land.heights.lanes(column, row), own, shares.lanes(column, row))
                });
                own.channels = land.channels.blended(&own.channels, 1.0, Some(shares), window.frame)?;
            }
            land = own;
        }
        let banks = plain.channels.get(Channel::BANK);
        land.heights.update(|column, row, height| {
            let calm = banks.map_or(f32x4::ZERO, |banks| banks.lanes(column, row) * CALMING);
            base.lanes(column, row) + lanes::lerp(height, plain.heights.lanes(column, row), calm)
        });
        Ok(land)
    }
}

/// The ground that a layer's patterns count from on a tile, and their seed.
fn pattern_of(layout: &Layout, layer: &Layer, window: Window) -> (Region, u32) {
    // Dunes keep their precision anywhere, and their ridges would show where two districts meet.
    let middle = if layer.is("dunes") { [0.0; 2] } else { window.region().center() };
    let district = middle.map(|metres| (metres / DISTRICT).round());
    let [x, y] = district.map(|index| (index - 0.5) * DISTRICT);
    let seed = layout.seed_of(district.map(|index| index as i64), Draw::District);
    (Region { x, y, width: DISTRICT, height: DISTRICT }, seed)
}

/// Those of a recipe's detail that show on cells of this size, and not on the `coarser` ones that have had it already.
fn layers(recipe: &Recipe, cell_size: f64, coarser: Option<f64>) -> Vec<Layer> {
    let fitted = |layer: &Layer| {
        let size = layer.number("size");
        let is_shown = |cell_size: f64| !layer.is("crags") || size >= CRAG_CELLS * cell_size;
        match coarser {
            Some(coarser) if layer.is("amplify") => {
                Some(layer.clone().with("size", size.min(REFINED_CELLS * coarser).into()))
            }
            _ => (is_shown(cell_size) && !coarser.is_some_and(is_shown)).then(|| layer.clone()),
        }
    };
    recipe.detail.iter().filter_map(fitted).collect()
}
