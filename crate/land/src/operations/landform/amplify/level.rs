//! One level of `amplify`, a tile at a time: enlarge the detail so far, roughen it, drain it, and cut where water gathers.

use super::tile::Tile;
use super::{Amplify, BUMP_CELLS, LARGEST_FLOW, beds, crests, gullies};
use crate::field::gaussian::blurred;
use crate::field::random::stream;
use crate::field::{Channel, parallel, resample};
use crate::operations::generate::noise::Noise;
use crate::operations::landform::wanted::Wanted;
use crate::operations::prelude::*;
use crate::steps::Progress;

/// In cells. A tile goes on past its share of the map, which is far enough for its streams to find their beds.
const TILE: usize = 352;
const MARGIN: usize = 16;
/// Rough and gullied ground come in patches of about so many cells. Those of each coarser level count this much.
const PATCH_CELLS: f64 = 34.0;
const PATCH_KEPT: f32 = 0.8;
/// The size of the bends in water's way. It is not that of the bumps, whose lattice would then show.
const BEND_CELLS: f64 = 4.3;
/// In cells: how far a gully's shoulders reach.
const SHOULDERS: f64 = 4.0;
/// A stream lies in a swale that is blurred over so many cells, and holds so many times as much as its bed.
const SWALE_WIDTH: f64 = 2.5;
const SWALE: f32 = 2.5;
/// The share of its height above the sea that a swale may be cut into the ground.
const DEEPEST_SWALE: f32 = 0.3;

/// Each has a seed of its own.
pub enum Noises {
    Bumps,
    Bends,
    MeandersEast,
    MeandersSouth,
    Rough,
    Gullied,
}

/// What the levels so far have made.
pub struct Detail {
    pub change: Grid,
    /// Their depth.
    pub gullies: Grid,
    /// Theirs, which is not part of the change until the last level.
    pub beds: Grid,
    /// The area that drains across each metre.
    pub runoff: Grid,
}

impl Detail {
    pub fn none() -> Result<Self> {
        let none = || Grid::new(2, 2);
        Ok(Self { change: none()?, gullies: none()?, beds: none()?, runoff: none()? })
    }
}

pub struct Level<'a> {
    pub amplify: &'a Amplify,
    pub depth: u32,
    /// The metres that size its detail. Its frame's cells are only about that.
    pub cell_size: f32,
    pub frame: Frame,
    pub input: &'a Grid,
    pub alluvium: Option<&'a Grid>,
    pub sea: f32,
    pub offset: [f64; 2],
    /// Where its frame starts, if that is one tile of a larger map.
    pub corner: Option<[usize; 2]>,
    pub is_last: bool,
}

impl Level<'_> {
    /// Adds this level to the `coarser` ones, on the ground that is `wanted`.
    pub async fn refine(&self, coarser: Detail, wanted: &Wanted, progress: &Progress) -> Result<Detail> {
        let Frame { width, height, .. } = self.frame;
        let kept_if = |is_kept: bool| is_kept.then(|| Grid::new(width, height)).transpose();
        let has_channel = Channel::frame_for(self.frame) == self.frame;
        let has_runoff = !self.is_last || self.frame.size() <= LARGEST_FLOW;
        let mut wholes = [kept_if(true)?, kept_if(has_channel)?, kept_if(!self.is_last)?, kept_if(has_runoff)?];
        // Rivers come into the wanted ground from the rest, so small levels are worked whole.
        let is_small = 2 * self.frame.size() < TILE;
        let shares = self.frame.whole().tiles([width, height].map(|side| side.div_ceil(side.div_ceil(TILE))));
        let shares = Vec::from_iter(
            shares.filter_map(|share| if is_small { Some(share) } else { wanted.within(share, self.frame) }),
        );
        let step = parallel::threads();
        for (index, some) in shares.chunks(step).enumerate() {
            for (share, parts) in some.iter().zip(parallel::map(some.iter(), |&share| self.work(share, &coarser))) {
                let inner = share.seen_from(share.grown(MARGIN, self.frame.whole()));
                for (whole, part) in
                    wholes.iter_mut().zip(parts?).filter_map(|(whole, part)| Some((whole.as_mut()?, part)))
                {
                    whole.paste(&part.crop(inner)?, share.column, share.row);
                }
            }
            progress.reach(index * step + some.len(), shares.len()).await;
        }
        let [change, mut gullies, beds, runoff] = wholes;
        if let Some(gullies) = &mut gullies {
            gullies.add(&resample::linear(&coarser.gullies, width, height)?);
        }
        Ok(Detail {
            change: change.unwrap_or(coarser.change),
            gullies: gullies.unwrap_or(coarser.gullies),
            beds: beds.unwrap_or(coarser.beds),
            runoff: runoff.unwrap_or(coarser.runoff),
        })
    }

    /// The parts of a [`Detail`], in order, on a share of the map and its margin. The gullies are this level's alone.
    pub fn work(&self, share: Rectangle, coarser: &Detail) -> Result<[Grid; 4]> {
        let area = share.grown(MARGIN, self.frame.whole());
        let input = self.input.crop(area)?;
        let bumps = self.noise(Noises::Bumps, BUMP_CELLS, area)?;
        let bends = self.noise(Noises::Bends, BEND_CELLS, area)?;
        let mut tile = Tile::new(self, area, &input, &coarser.change, [&bumps, &bends])?;
        let roundness = 2.0 * self.amplify.soil - 1.0;
        if roundness > 0.0 {
            crests::round(&mut tile.heights, roundness);
        }
        crests::sharpen(&mut tile, self.frame.cell_size as f32, (-roundness).max(0.0));
        tile.roughen(self, &bumps)?;
        let mut beds = beds::meandering(self, &tile, &coarser.beds)?;
        let [mut runoff, gathered] = tile.drain(self, bends, &beds, &coarser.runoff)?;
        let gullies = gullies::cut(self, &tile, &runoff)?;
        let new_beds = beds::cut(self, &tile, &gathered)?;
        beds.add(&new_beds);
        let swales = blurred(&new_beds, SWALE_WIDTH)?;
        tile.heights.update(|column, row, height| {
            let deepest = DEEPEST_SWALE * lanes::max(height - self.sea, f32x4::ZERO);
            height - lanes::min(swales.lanes(column, row) * tile.wanted.lanes(column, row) * SWALE, deepest)
        });
        // What a gully loses is heaped on its shoulders, so that the land keeps its height.
        let mut change = blurred(&gullies, SHOULDERS)?;
        change.update(|column, row, shoulders| {
            (tile.heights.lanes(column, row) - input.lanes(column, row)) + (shoulders - gullies.lanes(column, row))
        });
        if self.is_last {
            change.update(|column, row, change| {
                change - beds::cut_into(tile.heights.lanes(column, row), beds.lanes(column, row), self.sea)
            });
        }
        runoff.scale(1.0 / self.frame.cell_size as f32);
        Ok([change, gullies, beds, runoff])
    }

    /// About ±1, with a wavelength of so many `cells`.
    pub fn noise(&self, which: Noises, cells: f64, area: Rectangle) -> Result<Grid> {
        let seed = stream(stream(self.amplify.seed, which as u32), self.depth);
        Noise::plain(seed, cells * f64::from(self.cell_size), 1).moved(self.offset).over(self.frame, area)
    }

    /// Patches within patches: each level adds an octave, and the coarser ones fade.
    pub fn patches(&self, which: Noises, area: Rectangle) -> Result<Grid> {
        let octaves = self.depth + 2;
        let wavelength = PATCH_CELLS * f64::from(self.cell_size) * f64::from(1 << (octaves - 1));
        let plain = Noise::plain(stream(self.amplify.seed, which as u32), wavelength, octaves);
        let amplitude = libm::powf(PATCH_KEPT, (octaves - 1) as f32);
        Noise { amplitude, persistence: 1.0 / PATCH_KEPT, ..plain }.moved(self.offset).roughly_over(self.frame, area)
    }

    /// A coarser grid's cells for each of this level's, across and down.
    pub fn scale_to(&self, coarser: &Grid) -> [f32; 2] {
        let sides = [(coarser.width, self.frame.width), (coarser.height, self.frame.height)];
        sides.map(|(theirs, own)| (theirs - 1) as f32 / (own - 1) as f32)
    }

    /// A coarser grid on `area`, pushed so many `cells` about by two noises. The first level has none before it.
    pub fn bent(&self, coarser: &Grid, area: Rectangle, [east, south]: [&Grid; 2], cells: f32) -> Result<Grid> {
        if self.depth == 0 {
            return Grid::new(area.width, area.height);
        }
        let [across, down] = self.scale_to(coarser);
        let warp = cells * self.cell_size / self.frame.cell_size as f32;
        Grid::from_lanes(area.width, area.height, |column, row| {
            let x = lanes::counting(area.column + column) + east.lanes(column, row) * warp;
            let y = (area.row + row) as f32 + south.lanes(column, row) * warp;
            coarser.cubic(x * across, y * down)
        })
    }
}
