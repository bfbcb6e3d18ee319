//! Pixels as heights: their brightness, or metres packed into their three channels.

use serde_json::json;

use super::bitmaps::{self, Format};
use super::{Cause, Encoding, ReadOptions, Sheet, ValueUnit, ask};
use crate::codecs::packing::{GSI, Packing, TERRAIN_RGB, TERRARIUM};
use crate::field::Grid;
use crate::geography::EQUATOR_RADIUS;

const EARTH_HEIGHTS: std::ops::RangeInclusive<f32> = -11_000.0..=9000.0;
/// From the floor of its deepest quarry to the top of Fuji.
const JAPAN_HEIGHTS: std::ops::RangeInclusive<f32> = -200.0..=3800.0;
/// Terrain-RGB tiles leave the sea floor out, so one that is mostly deeper than this is more likely GSI's.
const DEEP_SEA: f32 = -1000.0;
const GSI_TILE_SIDE: usize = 256;
/// No slope counts for more than this, so that the edge of a void does not sway a mean.
const CLIFF: f64 = 4.0;

pub struct Picture {
    pub pixels: Vec<u8>,
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// Whether each channel is two bytes, the high one first.
    pub is_deep: bool,
    /// A lossy file's colors are blended, so they cannot hold packed heights.
    pub is_exact: bool,
    /// Whether its last channel is an alpha that was stored as one, and was not made from a color key.
    pub has_alpha: bool,
}

impl Picture {
    pub fn read(bytes: &[u8]) -> Result<Self, Cause> {
        let cause = if bytes.is_empty() { "the file is empty" } else { "it is not a PNG, JPEG, BMP or WebP file" };
        Self::decode(bytes, "").unwrap_or_else(|| Err(cause.into()))
    }

    /// None, if it is in no picture's format.
    pub(super) fn decode(bytes: &[u8], name: &str) -> Option<Result<Self, Cause>> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(super::png::picture(bytes)),
            [0xff, 0xd8, 0xff, ..] => Some(super::jpeg::picture(bytes)),
            _ => Format::of(bytes, name).map(|format| bitmaps::picture(bytes, format)),
        }
    }

    /// One of its channels, from 0 to 1.
    pub fn plane(&self, index: usize) -> crate::Result<Grid> {
        let scale = if self.is_deep { 65535.0 } else { 255.0 };
        self.grid(self.pixel_bytes(), |pixel| self.channel(pixel, index) / scale)
    }

    pub fn heights(&self, name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
        let scale = if self.is_deep { 65535.0 } else { 255.0 };
        // Grey saved as RGB can differ by a step between channels.
        let slack = scale / 255.0 * 2.0;
        let is_color = self.channels >= 3
            && self.colors().any(|[red, green, blue]| (red - green).abs().max((blue - green).abs()) > slack);
        let can_be_packed = self.channels >= 3 && !self.is_deep && self.is_exact;
        let packing = match options.encoding {
            None if is_color && can_be_packed => self.packing(name)?,
            None | Some(Encoding::Brightness) => None,
            Some(_) if !can_be_packed => {
                return Err("only a lossless 8-bit color picture can hold packed heights".into());
            }
            Some(Encoding::TerrainRgb) => Some(TERRAIN_RGB),
            Some(Encoding::Terrarium) => Some(TERRARIUM),
            Some(Encoding::Gsi) => Some(GSI),
        };
        if let Some(packing) = packing {
            return self.unpacked(&packing, name, options.encoding.is_none());
        }
        let heights = match (self.channels, self.is_deep) {
            (1, false) => self.grid(1, |pixel| f32::from(pixel[0]) / scale),
            (1 | 2, _) => self.grid(self.pixel_bytes(), |pixel| self.channel(pixel, 0) / scale),
            _ => self.grid(self.pixel_bytes(), |pixel| self.color(pixel).iter().sum::<f32>() / (3.0 * scale)),
        };
        let mut sheet =
            Sheet { step: (!self.is_deep).then_some(1.0 / 255.0), ..Sheet::new(heights?, ValueUnit::Fractions) };
        if is_color {
            let lossy = if self.is_exact { "" } else { " It is lossy, and so cannot hold packed heights." };
            sheet.notes.push(format!("The picture is in color, so its brightness was taken as height.{lossy}"));
        }
        if self.is_cut_out() {
            sheet.hide(&self.plane(self.channels - 1)?);
        }
        Ok(sheet)
    }

    /// Whether its alpha is a mask. One that fades is art, or holds something else.
    fn is_cut_out(&self) -> bool {
        let alphas = || self.pixels.chunks_exact(self.pixel_bytes()).map(|pixel| pixel[pixel.len() - 1]);
        self.has_alpha
            && alphas().all(|alpha| alpha == 0 || alpha == 255)
            && [0, 255].iter().all(|end| alphas().any(|alpha| alpha == *end))
    }

    /// Map tiles do not say how they are packed, but only the right reading gives heights found on Earth.
    fn packing(&self, name: &str) -> Result<Option<Packing>, Cause> {
        let few = self.width * self.height / 100;
        let found = [TERRAIN_RGB, TERRARIUM].into_iter().find(|packing| self.fits(packing, EARTH_HEIGHTS, few));
        let is_doubted = |packing: &Packing| {
            let is_deep = || !self.fits(packing, DEEP_SEA..=f32::MAX, self.width * self.height / 2);
            packing.name == TERRAIN_RGB.name && (is_deep() || self.is_too_steep(name))
                || name.to_ascii_lowercase().contains("gsi")
        };
        if found.as_ref().is_none_or(is_doubted) && self.fits(&GSI, JAPAN_HEIGHTS, 0) {
            let other = found.map_or("a dark picture", |packing| packing.name);
            let cause = format!("its colors could be heights as Japan's GSI packs them, or {other}; give encoding");
            return Err(ask(cause, json!({ "encoding": "gsi" })));
        }
        Ok(found)
    }

    /// Whether a tile would average over 45° as Terrain-RGB, which makes GSI's land ten times as steep as it is.
    fn is_too_steep(&self, name: &str) -> bool {
        let Some(&row) = super::numbers_in(name).last().filter(|_| [self.width, self.height] == [GSI_TILE_SIDE; 2])
        else {
            return false;
        };
        // A download is named by its row alone, and only so deep a zoom has that many rows.
        let fewest_tiles = (u64::from(row) + 1).next_power_of_two() as f64;
        let widest_cell = std::f64::consts::TAU * EQUATOR_RADIUS / fewest_tiles / GSI_TILE_SIDE as f64;
        let heights = || self.pixels.chunks_exact(self.channels).map(|pixel| f64::from(TERRAIN_RGB.metres(pixel)));
        let slopes = heights().zip(heights().skip(1)).map(|(west, east)| (east - west).abs() / widest_cell);
        slopes.map(|slope| slope.min(CLIFF)).sum::<f64>() > (self.width * self.height) as f64
    }

    /// Whether all but `most_strays` of its heights lie in a range.
    fn fits(&self, packing: &Packing, range: std::ops::RangeInclusive<f32>, most_strays: usize) -> bool {
        let is_stray = |pixel: &&[u8]| {
            let metres = packing.metres(pixel);
            (metres < *range.start() || metres > *range.end()) && !self.is_clear(pixel)
        };
        self.pixels.chunks_exact(self.channels).filter(is_stray).nth(most_strays).is_none()
    }

    fn is_clear(&self, pixel: &[u8]) -> bool {
        pixel.get(3) == Some(&0)
    }

    /// Clear pixels are voids. So are stray ones, unless the caller named the packing.
    fn unpacked(&self, packing: &Packing, name: &str, is_on_earth: bool) -> Result<Sheet, Cause> {
        let height = |pixel: &[u8]| {
            let metres = packing.metres(pixel);
            if self.is_clear(pixel) || (is_on_earth && !EARTH_HEIGHTS.contains(&metres)) { f32::NAN } else { metres }
        };
        let mut sheet = Sheet::new(self.grid(self.channels, height)?, ValueUnit::Of(1.0));
        sheet.notes.push(format!("The colors were read as {} heights in metres.", packing.name));
        if let [.., zoom @ 0..=24, column, row] = super::numbers_in(name)[..] {
            let is_tile = self.width == self.height && matches!(self.width, 256 | 512) && column.max(row) < 1 << zoom;
            sheet.zoom = is_tile.then_some(zoom);
        }
        Ok(sheet)
    }

    fn pixel_bytes(&self) -> usize {
        self.channels << usize::from(self.is_deep)
    }

    #[inline(always)]
    fn channel(&self, pixel: &[u8], index: usize) -> f32 {
        if self.is_deep {
            u16::from_be_bytes([pixel[2 * index], pixel[2 * index + 1]]).into()
        } else {
            pixel[index].into()
        }
    }

    #[inline(always)]
    fn color(&self, pixel: &[u8]) -> [f32; 3] {
        [self.channel(pixel, 0), self.channel(pixel, 1), self.channel(pixel, 2)]
    }

    fn colors(&self) -> impl Iterator<Item = [f32; 3]> {
        self.pixels.chunks_exact(self.pixel_bytes()).map(|pixel| self.color(pixel))
    }

    #[inline(always)]
    fn grid(&self, pixel_bytes: usize, value: impl Fn(&[u8]) -> f32) -> crate::Result<Grid> {
        Grid::from_rows(self.width, self.height, |row, line| {
            let pixels = self.pixels[row * self.width * pixel_bytes..].chunks_exact(pixel_bytes);
            line.iter_mut().zip(pixels).for_each(|(height, pixel)| *height = value(pixel));
        })
    }
}
