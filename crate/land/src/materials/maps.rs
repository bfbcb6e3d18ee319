//! The ground as pictures: colors and material weights, for exports and for the view.

use wide::u32x4;

use super::land_cover::TILE;
use super::material::paving;
use super::sites::noise_at;
use super::stack::Stack;
use super::{Detail, LandCover, Overview, Scenery};
use crate::analysis::slope::sunlight;
use crate::field::filled;
use crate::field::lanes::LANES;
use crate::operations::mask::Weights;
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
/// Paving of this share has its material's first color.
const CLEAN_PAVING: f32 = 0.4;

/// Writes four RGBA pixels into a line, leaving out any past its end. Channels run from 0 to 255.
#[inline(always)]
pub(super) fn store_pixels(line: &mut [u8], column: usize, channels: [f32x4; 4]) {
    store_bytes(line, column, channels.map(|channel| lanes::whole(lanes::clamp(channel, 0.0, 255.0)).cast_unsigned()));
}

#[inline(always)]
fn store_bytes(line: &mut [u8], column: usize, [red, green, blue, alpha]: [u32x4; 4]) {
    let pixels: u32x4 = red | (green << 8u32) | (blue << 16u32) | (alpha << 24u32);
    let bytes: [u8; 4 * LANES] = bytemuck::cast(pixels);
    let target = &mut line[4 * column..];
    match target.first_chunk_mut() {
        Some(four) => *four = bytes,
        None => target.copy_from_slice(&bytes[..target.len()]),
    }
}

/// RGBA pictures of one rectangle, one after another.
struct Pictures {
    area: Rectangle,
    bytes: Vec<u8>,
}

impl Pictures {
    fn new(area: Rectangle, count: usize) -> Result<Self> {
        Ok(Self { area, bytes: filled(4 * count * area.width * area.height, 0)? })
    }

    /// `row` counts from the tile's first.
    #[inline(always)]
    fn line(&mut self, picture: usize, tile: Rectangle, row: usize) -> &mut [u8] {
        let Rectangle { width, height, .. } = self.area;
        let tile = tile.seen_from(self.area);
        &mut self.bytes[4 * ((picture * height + tile.row + row) * width + tile.column)..][..4 * tile.width]
    }

    fn draw(&mut self, picture: usize, tile: Rectangle, channels: [&Weights; 4]) {
        for row in 0..tile.height {
            let line = self.line(picture, tile, row);
            for column in (0..tile.width).step_by(LANES) {
                let bytes = |channel: usize| channels[channel].lanes(column, row) * 255.0;
                store_pixels(line, column, [bytes(0), bytes(1), bytes(2), bytes(3)]);
            }
        }
    }

    /// Rounds the running total and not each weight, so that each place's bytes sum to 255.
    fn draw_weights(&mut self, first: usize, tile: Rectangle, weights: &[Weights]) {
        let mut totals = vec![f32x4::ZERO; tile.width.div_ceil(LANES)];
        let byte = |total: f32x4| lanes::whole(lanes::min(total, f32x4::ONE) * 255.0).cast_unsigned();
        let zeros = vec![0.0; tile.width];
        let shown = weights.chunks(4).enumerate().filter(|(_, four)| four.iter().any(|weights| !weights.is(0.0)));
        let shown = Vec::from_iter(shown);
        let evens = Vec::from_iter(weights.iter().map(|weights| vec![weights.lanes(0, 0).to_array()[0]; tile.width]));
        for row in 0..tile.height {
            totals.fill(f32x4::ZERO);
            for &(picture, four) in &shown {
                let lines = [0, 1, 2, 3].map(|channel| match four.get(channel) {
                    Some(Weights::Varied(grid)) => grid.row(row),
                    Some(Weights::Even(_)) => &evens[4 * picture + channel],
                    None => &zeros,
                });
                let line = self.line(first + picture, tile, row);
                for (group, total) in totals.iter_mut().enumerate() {
                    let mut given = byte(*total);
                    let shares = lines.map(|line| {
                        *total += lanes::load(line, LANES * group);
                        let due = byte(*total);
                        due - std::mem::replace(&mut given, due)
                    });
                    store_bytes(line, LANES * group, shares);
                }
            }
        }
    }
}

/// A material that shows in a tile.
struct Shown<'a> {
    weights: &'a Weights,
    detail: Detail,
    /// From 0 to 1.
    colors: Vec<[f32; 3]>,
    ramp: Option<Weights>,
    is_paving: bool,
}

impl LandCover<'_> {
    /// How many splat maps its materials fill.
    pub fn splat_count(&self) -> usize {
        self.scenery.materials.len().div_ceil(4)
    }

    /// RGBA pictures of `area`, one after another, with the weights of four materials in each. Each place's sum to 255.
    pub fn splats(&self, area: Rectangle) -> Result<Vec<u8>> {
        let mut pictures = Pictures::new(area, self.splat_count())?;
        for tile in area.tiles(TILE) {
            pictures.draw_weights(0, tile, &self.repeated(tile, &|tile| Ok(self.stack(tile, 0)?.weights))?);
        }
        Ok(pictures.bytes)
    }

    /// RGBA pictures of `area`, one after another: the color, and how solid the ground is, which is below a half in a
    /// hole; the normal's parts east and south, with the shares of forest and of water; and then the [`Self::splats`].
    pub fn texels(&self, area: Rectangle) -> Result<Vec<u8>> {
        let mut pictures = Pictures::new(area, 2 + self.splat_count())?;
        for tile in area.tiles(TILE) {
            let all = self.repeated(tile, &|tile| {
                let stack = self.stack(tile, 0)?;
                Ok(self.color(tile, &stack)?.into_iter().chain(stack.weights).collect())
            })?;
            let (color, weights) = all.split_at(3);
            pictures.draw(0, tile, [&color[0], &color[1], &color[2], &self.holes(tile)?.inverted()]);
            let forest = self.sum_of(weights, |detail| detail == Detail::Forest)?;
            let water = self.sum_of(weights, |detail| detail == Detail::Water)?;
            self.sites(tile)?.each(self.overview, |column, row, site| {
                let [east, north] = site.gradient;
                let scale = 127.0 / (1.0 + east * east + north * north).sqrt();
                let [forest, water] = [&forest, &water].map(|weights| weights.lanes(column, row) * 255.0);
                let channels = [128.0 - east * scale, 128.0 + north * scale, forest, water];
                store_pixels(pictures.line(1, tile, row), column, channels);
            });
            pictures.draw_weights(2, tile, weights);
        }
        Ok(pictures.bytes)
    }

    /// Opaque RGBA bytes for `area`, unlit and without sea or lakes.
    pub fn colors(&self, area: Rectangle) -> Result<Vec<u8>> {
        let mut pictures = Pictures::new(area, 1)?;
        for tile in area.tiles(TILE) {
            let color = self.repeated_color(tile)?;
            pictures.draw(0, tile, [&color[0], &color[1], &color[2], &Weights::FULL]);
        }
        Ok(pictures.bytes)
    }

    /// As [`Self::colors`], shaded, with the sea and the lakes.
    pub fn relief(&self, area: Rectangle) -> Result<Vec<u8>> {
        let light = sunlight(SUN_ALTITUDE, SUN_AZIMUTH);
        let extent = self.frame().extent() as f32;
        let film = (WATER_FILM * extent).min(THICKEST_FILM);
        let mut pictures = Pictures::new(area, 1)?;
        for tile in area.tiles(TILE) {
            let color = self.repeated_color(tile)?;
            self.sites(tile)?.each(self.overview, |column, row, site| {
                let depth = lanes::max(site.lake_level, splat(self.scenery.sea_level)) - site.height;
                let water = lanes::ease(depth / film) * lanes::saturate(SHALLOWS + depth / (DEEP_WATER * extent));
                let shade = (AMBIENT_LIGHT + light(site.gradient[0], site.gradient[1])) * 255.0;
                let seen =
                    |part: usize| lanes::lerp(color[part].lanes(column, row) * shade, splat(SEA_COLOR[part]), water);
                store_pixels(pictures.line(0, tile, row), column, [seen(0), seen(1), seen(2), splat(255.0)]);
            });
        }
        Ok(pictures.bytes)
    }

    fn repeated_color(&self, tile: Rectangle) -> Result<Vec<Weights>> {
        self.repeated(tile, &|tile| self.color(tile, &self.stack(tile, 0)?).map(Vec::from))
    }

    /// Red, green and blue, from 0 to 1.
    fn color(&self, tile: Rectangle, stack: &Stack) -> Result<[Weights; 3]> {
        let materials = &self.scenery.materials;
        let mut shown = Vec::new();
        for (index, (material, weights)) in materials.iter().zip(&stack.weights).enumerate() {
            if !weights.is(0.0) {
                shown.push(Shown {
                    weights,
                    detail: material.detail,
                    colors: material.colors().iter().map(|color| color.channels().map(|part| part / 255.0)).collect(),
                    ramp: material.ramp_mask.as_ref().map(|mask| self.unrepeated(mask, tile)).transpose()?,
                    is_paving: index == paving(materials) && !stack.paved.is(0.0),
                });
            }
        }
        let sites = self.sites(tile)?;
        let noises = sites.noises(self)?;
        let new = || Grid::new(tile.width, tile.height);
        let mut planes = [new()?, new()?, new()?];
        sites.each(self.overview, |column, row, site| {
            let shades = self.rules.shades(site, noise_at(noises, column, row));
            let mut sum = [f32x4::ZERO; 3];
            for material in &shown {
                let weight = material.weights.lanes(column, row);
                if weight.simd_gt(0.0).none() {
                    continue;
                }
                let tone = match &material.ramp {
                    Some(ramp) => ramp.lanes(column, row),
                    None if material.is_paving => {
                        shades.tone(material.detail)
                            * lanes::saturate(1.0 - stack.paved.lanes(column, row) / CLEAN_PAVING)
                    }
                    None => shades.tone(material.detail),
                };
                let color = shades.stained(material.detail, along(&material.colors, tone));
                (0..3).for_each(|part| sum[part] += color[part] * weight);
            }
            planes.iter_mut().zip(sum).for_each(|(plane, sum)| lanes::store(plane.row_mut(row), column, sum));
        });
        Ok(planes.map(Weights::Varied))
    }
}

/// The color a `share` of the way through evenly spaced ones.
#[inline(always)]
fn along(colors: &[[f32; 3]], share: f32x4) -> [f32x4; 3] {
    let mut color = colors[0].map(splat);
    let mut steps = share * (colors.len() - 1) as i32 as f32;
    for ends in colors.windows(2) {
        let step = lanes::saturate(steps);
        (0..3).for_each(|part| color[part] += step * (ends[1][part] - ends[0][part]));
        steps -= 1.0;
    }
    color
}

/// The width, height and RGBA bytes of the view's own color map, unlit and without sea or lakes.
pub fn color_map(terrain: &Terrain, scenery: &Scenery) -> Result<(usize, usize, Vec<u8>)> {
    let overview = Overview::new(terrain, scenery)?;
    let cover = LandCover::of_color_map(terrain, scenery, &overview);
    let frame = cover.frame();
    Ok((frame.width, frame.height, cover.colors(frame.whole())?))
}

/// RGBA bytes of a small terrain from above, shaded, with its sea and lakes.
pub fn thumbnail(terrain: &Terrain, scenery: &Scenery) -> Result<Vec<u8>> {
    LandCover::new(terrain, scenery, &Overview::new(terrain, scenery)?).relief(terrain.heights.whole())
}
