//! Pixels as heights: their brightness, or metres packed into their three channels.

use super::options::Encoding;
use super::{Cause, Georeference, ReadOptions, Sheet, ValueUnit};
use crate::codecs::packing::{Packing, TERRAIN_RGB, TERRARIUM};
use crate::field::Grid;

const EARTH_HEIGHTS: std::ops::RangeInclusive<f32> = -11_000.0..=9000.0;

pub struct Picture {
    pub pixels: Vec<u8>,
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// Whether each channel is two bytes, the high one first.
    pub is_deep: bool,
    /// A lossy file's colors are blended, so they cannot hold packed heights.
    pub is_exact: bool,
}

impl Picture {
    /// Reads a PNG, JPEG or BMP file.
    pub fn read(bytes: &[u8]) -> Result<Self, Cause> {
        match bytes {
            [] => Err("the file is empty".into()),
            [0x89, b'P', b'N', b'G', ..] => super::png::picture(bytes),
            [0xff, 0xd8, 0xff, ..] => super::jpeg::picture(bytes),
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => super::bmp::picture(bytes),
            _ => Err("it is not a PNG, JPEG or BMP file".into()),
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
            None if is_color && can_be_packed => {
                [TERRAIN_RGB, TERRARIUM].into_iter().find(|packing| self.fits_earth(packing))
            }
            None | Some(Encoding::Brightness) => None,
            Some(_) if !can_be_packed => {
                return Err("only a lossless 8-bit color picture can hold packed heights".into());
            }
            Some(Encoding::TerrainRgb) => Some(TERRAIN_RGB),
            Some(Encoding::Terrarium) => Some(TERRARIUM),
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
            sheet.notes.push("The picture is in color, so its brightness was taken as height.".into());
        }
        Ok(sheet)
    }

    /// Map tiles do not say how they are packed, but only the right reading gives heights found on Earth.
    fn fits_earth(&self, packing: &Packing) -> bool {
        let is_stray = |pixel: &&[u8]| !EARTH_HEIGHTS.contains(&packing.metres(pixel)) && !self.is_clear(pixel);
        let most_strays = self.width * self.height / 100;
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
        let mut sheet = Sheet::new(self.grid(self.channels, height)?, ValueUnit::Lengths(1.0));
        sheet.notes.push(format!("The colors were read as {} heights in metres.", packing.name));
        if self.width == self.height && matches!(self.width, 256 | 512) {
            sheet.georeference = Georeference::of_web_tile(name, self.width);
            if sheet.georeference.is_some() {
                sheet.notes.push("The cell size comes from the zoom, column and row in the name.".into());
            }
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
