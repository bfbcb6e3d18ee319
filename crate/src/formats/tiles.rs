//! A real place, from a web map's tiles of packed heights: which tiles it needs, and the map that they make.

use std::f64::consts::TAU;

use serde::Serialize;

use crate::codecs::read::{Encoding, GeoTransform, Picture, ReadOptions, Sheet, ValueUnit, settle};
use crate::codecs::{Cause, Heightmap};
use crate::field::{Lattice, Region};
use crate::geography::{CoordinateSystem, EQUATOR_RADIUS, Method, Projection};
use crate::operations::prelude::*;

/// Beyond this, one flat map no longer keeps to true scale within a third of a percent.
const WIDEST: f64 = 500_000.0;
const NARROWEST: f64 = 100.0;
/// Web maps end at 85.05°, and UTM at 84°.
const FARTHEST_LATITUDE: f64 = 84.0;
/// A tile's pixels may be this much wider than the map's cells, which spares most of the next zoom's tiles.
const COARSEST: f64 = 1.25;
/// In metres, a little below the deepest trench.
const DEEPEST: f32 = 11_500.0;
/// The pixels around a sample that cubic interpolation reads.
const MARGIN: f64 = 2.0;

parameters! {
    /// A place on Earth, and the map to make of it.
    pub struct Area {
        /// That of the middle, north of the equator.
        latitude: f64 = Parameter::degrees(0.0, -FARTHEST_LATITUDE, FARTHEST_LATITUDE).required(),
        /// That of the middle, east of Greenwich.
        longitude: f64 = Parameter::degrees(0.0, -180.0, 180.0).required(),
        /// The longer side.
        extent: f64 = Parameter::number(10_000.0, NARROWEST, WIDEST).measured_in("m", [Fixed(1000.0), Fixed(100_000.0)]),
        /// The width over the height.
        aspect: f64 = Parameter::number(1.0, 0.1, 10.0),
        /// Samples along the longer side. The most take up to a thousand tiles.
        size: usize = Parameter::count(1025, 17, 4097),
    }
}

choices! {
    pub enum TileEncoding { Terrarium, TerrainRgb }
}

parameters! {
    /// What a service's tiles are like.
    pub struct Tiling {
        /// How their colors stand for heights.
        encoding: TileEncoding = Parameter::choice(TileEncoding::Terrarium),
        /// The finest zoom that it has.
        max_zoom: u32 = Parameter::count(15, 0, 22),
        /// The pixels along a tile.
        tile_size: usize = Parameter::one_of(vec![256.into(), 512.into()], 256.into()),
    }
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WebTile {
    pub z: u32,
    pub x: usize,
    pub y: usize,
}

/// The map is on the UTM grid of its middle, which is at true scale.
pub struct Download {
    tiling: Tiling,
    frame: Frame,
    system: u32,
    /// The coordinates of the map's north-west sample.
    first: [f64; 2],
    /// Where its samples lie among the pixels of all the tiles together.
    lattice: Lattice,
    zoom: u32,
    /// The north-west tile. Its column is negative if it lies across the date line.
    corner: [i64; 2],
    counts: [usize; 2],
    /// The metres on the ground in one pixel.
    pixel: f64,
}

impl Download {
    pub fn new(Area { latitude, longitude, extent, aspect, size }: Area, tiling: Tiling) -> Result<Self> {
        let cells = (size - 1) as f64;
        let [width, height] = [aspect, 1.0 / aspect].map(|share| (cells * share.min(1.0)).round() + 1.0);
        let frame = Frame::new(width, height, extent / cells)?;
        let zone = (((longitude + 180.0) / 6.0) as u32).min(59) + 1;
        let utm = Projection::utm(zone, latitude < 0.0);
        let [east, north] = utm.forward([longitude, latitude]);
        let [x, y] = Region::of(frame).center();
        let first = [east - x, north + y];

        let ground = TAU * EQUATOR_RADIUS * libm::cos(latitude.to_radians()) / tiling.tile_size as f64;
        let zoom = (libm::log2(ground / (COARSEST * frame.cell_size)).ceil() as u32).min(tiling.max_zoom);
        let world = f64::from(1 << zoom) * tiling.tile_size as f64;
        // About the middle's own meridian, so that the date line is nothing special.
        let mercator = Projection { origin: [longitude, 0.0], ..Projection::plain(Method::WebMercator) };
        let mut lattice = Lattice::of(frame, |[x, y]| {
            let [east, north] = mercator.forward(utm.inverse([first[0] + x, first[1] - y]));
            let shares = [east / (TAU * EQUATOR_RADIUS) + longitude / 360.0, -north / (TAU * EQUATOR_RADIUS)];
            shares.map(|share| (share + 0.5) * world - 0.5)
        });
        let [low, high] = lattice.bounds();
        if !(low[1] >= 0.0 && high[1] < world) {
            return Err(Error::Refused(
                "the area reaches too near the pole, where tiles end: choose a smaller one".into(),
            ));
        }
        let tile_at = |pixel: f64| (pixel / tiling.tile_size as f64).floor() as i64;
        let corner = [tile_at(low[0] - MARGIN), tile_at((low[1] - MARGIN).max(0.0))];
        let last = [tile_at(high[0] + MARGIN), tile_at((high[1] + MARGIN).min(world - 1.0))];
        let counts = [0, 1].map(|axis| (last[axis] - corner[axis] + 1) as usize);
        lattice.count_from(corner.map(|tile| (tile * tiling.tile_size as i64) as f64));
        let system = zone + if latitude < 0.0 { 32700 } else { 32600 };
        Ok(Self { tiling, frame, system, first, lattice, zoom, corner, counts, pixel: ground / f64::from(1 << zoom) })
    }

    /// Row by row.
    pub fn tiles(&self) -> Vec<WebTile> {
        let tile = |index: usize| WebTile {
            z: self.zoom,
            x: (self.corner[0] + (index % self.counts[0]) as i64).rem_euclid(1 << self.zoom) as usize,
            y: self.corner[1] as usize + index / self.counts[0],
        };
        (0..self.counts[0] * self.counts[1]).map(tile).collect()
    }

    /// `load` gives the file of each of [`Self::tiles`] by its index, or none for one that the service lacks.
    pub fn assemble(&self, load: &dyn Fn(usize) -> Option<Vec<u8>>, credit: Option<String>) -> Result<Heightmap> {
        let side = self.tiling.tile_size;
        let encoding =
            if self.tiling.encoding == TileEncoding::Terrarium { Encoding::Terrarium } else { Encoding::TerrainRgb };
        let options = ReadOptions { encoding: Some(encoding), ..crate::Parameters::defaults(Frame::UNIT)? };
        let mut pixels = Grid::level_at(self.counts[0] * side, self.counts[1] * side, f32::NAN)?;
        let tiles = self.tiles();
        let mut missing = 0;
        for (index, WebTile { z, x, y }) in tiles.iter().enumerate() {
            let Some(file) = load(index) else {
                missing += 1;
                continue;
            };
            let heights = heights_of(&file, side, &options)
                .map_err(|cause| Error::unreadable(&format!("tile {z}/{x}/{y}"), cause))?;
            pixels.paste(&heights, index % self.counts[0] * side, index / self.counts[0] * side);
        }
        if missing == tiles.len() {
            return Err(Error::Refused(format!(
                "the service has none of the {missing} tiles of this place at zoom {}",
                self.zoom
            )));
        }
        let mut sheet = Sheet::new(self.lattice.sample(&pixels)?, ValueUnit::Of(1.0));
        sheet.transform = Some(GeoTransform { first: self.first, step: [self.frame.cell_size; 2] });
        sheet.system = CoordinateSystem::of_code(self.system);
        sheet.notes.extend((missing > 0).then(|| format!("The service lacks {missing} of its {} tiles.", tiles.len())));
        if self.pixel > 2.0 * self.frame.cell_size {
            sheet.notes.push(format!(
                "The finest tiles have a height every {:.1} m, so it is smooth between those.",
                self.pixel
            ));
        }
        let mut map = settle(sheet, &options).map_err(|cause| Error::unreadable("the place", cause))?;
        map.metadata.credits.extend(credit);
        Ok(map)
    }
}

fn heights_of(file: &[u8], side: usize, options: &ReadOptions) -> Result<Grid, Cause> {
    let picture = Picture::read(file)?;
    if [picture.width, picture.height] != [side; 2] {
        return Err(format!("it is {} × {} pixels, but tileSize is {side}", picture.width, picture.height).into());
    }
    let mut heights = picture.heights("", options)?.heights;
    // Real tiles have a few such pixels, but the wrong encoding gives nothing else.
    heights.map(|height| height.abs().simd_le(DEEPEST).select(height, splat(f32::NAN)));
    let [low, high] = heights.range();
    if low > high && !picture.has_alpha {
        return Err("it holds no heights that are found on Earth, so its encoding is another".into());
    }
    Ok(heights)
}
