//! The ground as pictures: colors and material weights, for exports and for the view.

use wide::u32x4;

use super::rules::{DIRT, FOREST, ROCK, SAND, SCREE, SNOW, WATER};
use super::{LandCover, Overview, Scenery, color_frame, strided};
use crate::analysis::slope::sunlight;
use crate::field::filled;
use crate::field::lanes::LANES;
use crate::operations::prelude::*;

/// The depth that sets how fast the relief's water hides its bed, as a share of the map's extent.
const DEEP_WATER: f32 = 0.01;
/// Water fades in over this share of the extent. With a hard edge, rounding would speckle a plain at sea level.
const WATER_FILM: f32 = 5e-5;
/// In metres.
const THICKEST_FILM: f32 = 0.25;
/// How much of its bed the shallowest water hides.
const SHALLOWS: f32 = 0.6;
const SEA_COLOR: [f32; 3] = [26.0, 88.0, 124.0];
/// The relief's sun in degrees, and the light on ground that it does not reach.
const SUN_ALTITUDE: f64 = 42.0;
const SUN_AZIMUTH: f64 = 315.0;
const AMBIENT_LIGHT: f32 = 0.4;

/// Writes four RGBA pixels into a line, leaving out any past its end. Channels run from 0 to 255.
#[inline(always)]
pub(super) fn store_pixels(line: &mut [u8], column: usize, channels: [f32x4; 4]) {
    let [red, green, blue, alpha] =
        channels.map(|channel| lanes::whole(lanes::clamp(channel, 0.0, 255.0)).cast_unsigned());
    let pixels: u32x4 = red | (green << 8u32) | (blue << 16u32) | (alpha << 24u32);
    let bytes: [u8; 4 * LANES] = bytemuck::cast(pixels);
    let target = &mut line[4 * column..];
    match target.first_chunk_mut() {
        Some(four) => *four = bytes,
        None => target.copy_from_slice(&bytes[..target.len()]),
    }
}

impl LandCover<'_> {
    /// Three RGBA pictures of `area` of a [`strided`] grid, one after another: the color and the weight of water; the
    /// normal's parts east and south, with forest and rock; and sand, dirt, scree and snow. What is left is grass.
    pub fn texels(&self, stride: usize, area: Rectangle) -> Result<Vec<u8>> {
        let line = 4 * area.width;
        let mut bytes = filled(3 * line * area.height, 0)?;
        self.visit(strided(self.terrain.frame(), stride), area, &mut |column, row, [east, north], mix| {
            let [red, green, blue] = self.rules.color(mix);
            let weight = |material: usize| mix.weights[material] * 255.0;
            let scale = 127.0 / (1.0 + east * east + north * north).sqrt();
            let pictures = [
                [red, green, blue, weight(WATER)],
                [128.0 - east * scale, 128.0 + north * scale, weight(FOREST), weight(ROCK)],
                [weight(SAND), weight(DIRT), weight(SCREE), weight(SNOW)],
            ];
            for (picture, channels) in pictures.into_iter().enumerate() {
                store_pixels(&mut bytes[(picture * area.height + row) * line..][..line], column, channels);
            }
        })?;
        Ok(bytes)
    }

    fn colors(&self, grid: (Frame, usize), area: Rectangle) -> Result<Vec<u8>> {
        let line = 4 * area.width;
        let mut bytes = filled(line * area.height, 0)?;
        self.visit(grid, area, &mut |column, row, _, mix| {
            let [red, green, blue] = self.rules.color(mix);
            store_pixels(&mut bytes[row * line..][..line], column, [red, green, blue, splat(255.0)]);
        })?;
        Ok(bytes)
    }

    /// RGBA bytes for `area` of the terrain's own samples.
    pub fn sample_colors(&self, area: Rectangle) -> Result<Vec<u8>> {
        self.colors((self.terrain.frame(), 1), area)
    }

    /// As [`Self::sample_colors`], shaded, with the sea and the lakes.
    pub fn relief(&self, area: Rectangle) -> Result<Vec<u8>> {
        let line = 4 * area.width;
        let frame = self.terrain.frame();
        let light = sunlight(SUN_ALTITUDE, SUN_AZIMUTH);
        let deep = DEEP_WATER * frame.extent() as f32;
        let film = (WATER_FILM * frame.extent() as f32).min(THICKEST_FILM);
        let mut bytes = filled(line * area.height, 0)?;
        self.visit((frame, 1), area, &mut |column, row, [east, north], mix| {
            let (across, down) = (area.column + column, area.row + row);
            let level =
                lanes::max(self.overview.levels_from(across, down, frame.cell_size), splat(self.scenery.sea_level));
            let depth = level - self.terrain.heights.lanes(across, down);
            let water = lanes::ease(depth / film) * lanes::saturate(SHALLOWS + depth / deep);
            let [red, green, blue] = self.rules.color(mix);
            let shade = AMBIENT_LIGHT + light(east, north);
            let seen = |land: f32x4, channel: usize| lanes::lerp(land * shade, splat(SEA_COLOR[channel]), water);
            let channels = [seen(red, 0), seen(green, 1), seen(blue, 2), splat(255.0)];
            store_pixels(&mut bytes[row * line..][..line], column, channels);
        })?;
        Ok(bytes)
    }

    /// One grid for each of [`super::MATERIALS`], over `area` of the terrain's own samples. They sum to one.
    pub fn weights(&self, area: Rectangle) -> Result<Vec<Grid>> {
        let mut grids =
            super::MATERIALS.iter().map(|_| Grid::new(area.width, area.height)).collect::<Result<Vec<_>>>()?;
        self.visit((self.terrain.frame(), 1), area, &mut |column, row, _, mix| {
            grids
                .iter_mut()
                .zip(mix.weights)
                .for_each(|(grid, weight)| lanes::store(grid.row_mut(row), column, weight));
        })?;
        Ok(grids)
    }
}

/// The width, height and RGBA bytes of the view's own color map, unlit and without sea or lakes.
pub fn color_map(terrain: &Terrain, scenery: &Scenery) -> Result<(usize, usize, Vec<u8>)> {
    let overview = Overview::new(terrain, scenery)?;
    let (frame, stride) = color_frame(terrain.frame());
    let colors = LandCover::new(terrain, scenery, &overview).colors((frame, stride), frame.whole())?;
    Ok((frame.width, frame.height, colors))
}

/// [`LandCover::weights`], for one rectangle. For several, keep a [`LandCover`].
pub fn weights(terrain: &Terrain, scenery: &Scenery, area: Rectangle) -> Result<Vec<Grid>> {
    LandCover::new(terrain, scenery, &Overview::new(terrain, scenery)?).weights(area)
}

/// RGBA bytes of a small terrain from above, shaded, with its sea and lakes.
pub fn thumbnail(terrain: &Terrain, scenery: &Scenery) -> Result<Vec<u8>> {
    LandCover::new(terrain, scenery, &Overview::new(terrain, scenery)?).relief(terrain.heights.whole())
}
