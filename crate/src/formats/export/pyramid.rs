//! Terrain-RGB tiles of the Web Mercator quadtree, at every zoom, as web maps and streaming games ask for them.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use serde_json::json;

use super::file_writer::{FileContent, PlannedFile};
use super::layout::Tile;
use super::plan::{ExportPlan, ExportRequest, number};
use crate::field::{Lattice, Raster, Region, resample};
use crate::geography::{EQUATOR_RADIUS, Method, Projection};
use crate::operations::prelude::*;

/// Pixels along a tile's side.
const SIDE: usize = 256;
/// Tiles along the side of a block, which is built as one window.
const BLOCK: usize = 4;
const MOST_ZOOM: u32 = 30;
/// Ground whose cells are finer than this share of a pixel is averaged first.
const FINEST: f64 = 0.6;
const EQUATOR: f64 = TAU * EQUATOR_RADIUS;
/// Each side of a map is tried at so many places for its bounds.
const PROBES: usize = 8;

type Mapping = Box<dyn Fn([f64; 2]) -> [f64; 2]>;

/// Where a map lies on the web's square of the world, which runs from 0 to 1 east and south.
pub struct WebPlace {
    to_world: Mapping,
    to_map: Mapping,
    frame: Frame,
    /// The metres on the ground along that square's side.
    world: f64,
}

/// A tile's zoom, column and row. The column may lie past the date line.
#[derive(Clone, Copy)]
pub struct Address(u32, [i64; 2]);

impl WebPlace {
    /// A map that lies nowhere on Earth starts at the middle of the world, where the projection is true to scale.
    pub fn of(request: &ExportRequest) -> Self {
        let frame = request.layout.frame;
        let middle = Region::of(frame).center();
        let georeference = request.metadata.georeference.clone().filter(|own| own.to_globe().is_some());
        let Some(georeference) = georeference else {
            let to_world = Box::new(|place: [f64; 2]| place.map(|metres| metres / EQUATOR + 0.5));
            let to_map = Box::new(|shares: [f64; 2]| shares.map(|share| (share - 0.5) * EQUATOR));
            return Self { to_world, to_map, frame, world: EQUATOR };
        };
        let [longitude, latitude] = georeference.to_globe().expect("it converts")(middle);
        // About the middle's own meridian, so that the date line is nothing special.
        let mercator = Projection { origin: [longitude, 0.0], ..Projection::plain(Method::WebMercator) };
        let meridian = longitude / 360.0 + 0.5;
        let own = georeference.clone();
        let to_world = Box::new(move |place| {
            let [east, north] = mercator.forward(own.to_globe().expect("it converts")(place));
            [meridian + east / EQUATOR, 0.5 - north / EQUATOR]
        });
        let to_map = Box::new(move |[east, south]: [f64; 2]| {
            let position = mercator.inverse([(east - meridian) * EQUATOR, (0.5 - south) * EQUATOR]);
            georeference.from_globe(middle).expect("it converts")(position)
        });
        Self { to_world, to_map, frame, world: EQUATOR * libm::cos(latitude.to_radians()) }
    }

    /// In metres on the ground.
    pub fn pixel_size(&self, Address(zoom, _): Address) -> f64 {
        self.world / SIDE as f64 / f64::from(1 << zoom)
    }

    /// From the zoom at which one tile is as wide as the map, to the one whose pixels are nearest to its cells.
    fn zooms(&self) -> [u32; 2] {
        let finest = libm::log2(self.world / SIDE as f64 / self.frame.cell_size).round() as u32;
        let coarsest = libm::log2(self.world / self.frame.extent()) as u32;
        [coarsest.min(finest), finest].map(|zoom| zoom.min(MOST_ZOOM))
    }

    /// The heights of one tile, from `ground` whose raster counts from the map's corner. Beyond the map they are `sea`.
    pub fn heights(&self, address: Address, ground: &Grid, raster: Raster, sea: f32) -> Result<Grid> {
        let pixel = self.pixel_size(address);
        let area = raster
            .nearest(self.ground_of(address, 1))
            .grown(4 * (pixel / raster.frame.cell_size).ceil() as usize, ground.whole());
        let part = raster.part(area);
        let mut near = ground.crop(area)?;
        if raster.frame.cell_size < FINEST * pixel {
            let Frame { width, height, .. } = part.frame.with_size((part.frame.extent() / pixel).ceil() as usize + 1);
            near = resample::cubic(&near, width, height)?;
        }
        let Address(zoom, corner) = address;
        let place = |pixels: [f64; 2]| {
            let share = |axis: usize| (corner[axis] as f64 + (pixels[axis] + 0.5) / SIDE as f64) / f64::from(1 << zoom);
            (self.to_map)([share(0), share(1)])
        };
        let pixels = Frame { width: SIDE, height: SIDE, cell_size: 1.0 };
        let cells = |pixels: [f64; 2]| {
            let [x, y] = part.local(place(pixels));
            let [across, down] = part.frame.far_corner();
            [x / across * (near.width - 1) as f64, y / down * (near.height - 1) as f64]
        };
        let mut heights = Lattice::of(pixels, cells).sample(&near)?;
        let map = Region::of(self.frame).grown(pixel);
        Lattice::of(pixels, |pixels| Raster { origin: map.corner(), ..raster }.local(place(pixels))).fill_beyond(
            &mut heights,
            [map.width, map.height],
            sea,
        );
        Ok(heights)
    }

    /// What a square of so many tiles covers of the map's ground.
    fn ground_of(&self, Address(zoom, corner): Address, tiles: usize) -> Region {
        let [first, last] = [0, tiles as i64].map(|step| corner.map(|own| (own + step) as f64 / f64::from(1 << zoom)));
        let bounds = mapped(Region::between(first, last), &self.to_map);
        let map = Region::of(self.frame);
        Region::between(map.nearest(bounds.corner()), map.nearest(bounds.far_corner()))
    }
}

/// A box that holds where a mapping takes the sides of another.
fn mapped(region: Region, mapping: &Mapping) -> Region {
    let shares = (0..=PROBES).map(|probe| probe as f64 / PROBES as f64);
    let places = shares.flat_map(|share| [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]]);
    let places =
        places.map(|[east, south]| mapping([region.x + east * region.width, region.y + south * region.height]));
    places.map(|place| Region::between(place, place)).reduce(Region::union).expect("a place")
}

pub fn pyramid(request: &ExportRequest, plan: &mut ExportPlan) {
    let web = WebPlace::of(request);
    let bounds = mapped(Region::of(web.frame), &web.to_world);
    let [coarsest, finest] = web.zooms();
    for zoom in coarsest..=finest {
        let count = 1_i64 << zoom;
        let mut blocks = BTreeMap::new();
        // A map that only touches a tile is not in it.
        let [first, last] = [(bounds.corner(), 1e-6), (bounds.far_corner(), -1e-6)]
            .map(|(shares, dust)| shares.map(|share| (share * count as f64 + dust).floor() as i64));
        for y in first[1].max(0)..=last[1].min(count - 1) {
            for x in first[0]..=last[0].min(first[0] + count - 1) {
                let index = [x - first[0], y - first[1]].map(|tiles| tiles as usize / BLOCK);
                let corner = [0, 1].map(|axis| first[axis] + (index[axis] * BLOCK) as i64);
                let ground = || Raster::from(web.frame).nearest(web.ground_of(Address(zoom, corner), BLOCK));
                let area = *blocks.entry(index).or_insert_with(ground);
                let name = format!("{zoom}/{}/{y}.png", x.rem_euclid(count));
                let content = FileContent::WebTile(Address(zoom, [x, y]));
                plan.files.push(PlannedFile { name, tile: Tile { index, area }, content });
            }
        }
    }
    let mercator = Projection::plain(Method::WebMercator);
    let latitude = |south: f64| mercator.inverse([0.0, (0.5 - south) * EQUATOR])[1];
    let [east, south] = bounds.far_corner();
    let longitude = |east: f64| (east - 0.5) * 360.0;
    let pixel_size = web.pixel_size(Address(finest, [0; 2]));
    plan.set_all(json!({
        "encoding": "mapbox", "tileSize": SIDE,
        "minzoom": coarsest, "maxzoom": finest, "pixelSize": number(pixel_size),
        "bounds": [longitude(bounds.x), latitude(south), longitude(east), latitude(bounds.y)],
    }));
    plan.step(
        "Serve the folder, and add {z}/{x}/{y}.png to a web map as a raster-dem source. settings.json has its bounds.",
    )
    .number("Tile size", SIDE as f64)
    .number("Least zoom", coarsest.into())
    .number("Greatest zoom", finest.into());
    plan.step("In a game, a height is (65536 red + 256 green + blue) / 10 − 10000 metres, at the middle of its pixel. Each lower zoom doubles the pixels' size.")
        .number("Metres a pixel, at the greatest zoom", pixel_size);
    if web.world == EQUATOR && bounds.corner() == [0.5; 2] {
        plan.notes.push("The map's north-west corner lies at 0° N, 0° E, where tiles are true to scale.".into());
    }
}
