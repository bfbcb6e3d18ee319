//! The pictures and measurements that go with the heights. Each is made for the whole map, so tiles have no seams.

use crate::analysis::{drainage, occlusion, slope};
use crate::field::{Channel, reserved, window};
use crate::materials::{Detail, LandCover};
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

choices! { pub enum Green { North, South } }

/// Rows worked out between pauses.
const BAND_ROWS: usize = 64;
const NEUTRAL_ROUGHNESS: u8 = 128;

/// One number for each sample.
#[derive(Clone, Copy)]
pub enum Measure {
    Hillshade,
    Slope,
    Sky,
    Flow,
    Wear,
    Sediment,
}

impl Measure {
    /// `sun` is its altitude and azimuth. Water leaves the map at `sea`.
    pub fn of(self, terrain: &Terrain, sun: [f64; 2], sea: Option<f32>) -> Result<Grid> {
        let whole = terrain.heights.whole();
        let mut grid = match self {
            Self::Hillshade => slope::hillshade(terrain, sun[0], sun[1]),
            Self::Slope => slope::slope(terrain, whole),
            Self::Sky => occlusion::occlusion(terrain),
            Self::Flow if terrain.channels.get(Channel::FLOW).is_none() => {
                drainage::flow(&terrain.heights, terrain.cell_size, sea.unwrap_or(f32::MIN))
            }
            Self::Flow => terrain.channel(Channel::FLOW),
            Self::Wear => terrain.channel(Channel::WEAR),
            Self::Sediment => terrain.channel(Channel::SEDIMENT),
        }?;
        let cell = (terrain.cell_size * terrain.cell_size) as f32;
        match self {
            Self::Sky => grid.map(|hidden| 1.0 - hidden),
            // Flow spans many orders of magnitude.
            Self::Flow => grid.values.iter_mut().for_each(|area| *area = libm::log10f(area.max(cell))),
            _ => {}
        }
        Ok(grid)
    }
}

/// Several bytes for each sample.
#[derive(Clone, Copy, PartialEq)]
pub enum TextureMap {
    Color,
    /// The colors, with the alpha that Terrain3D takes for no change in roughness.
    TintAndRoughness,
    Relief,
    Normal(Green),
    /// A byte for each material. They sum to 255.
    Weights,
    /// The color that Roblox's key gives to the chief material.
    RobloxKey,
}

impl TextureMap {
    pub fn channels(self, materials: usize) -> usize {
        match self {
            Self::Color | Self::TintAndRoughness | Self::Relief => 4,
            Self::Normal(_) | Self::RobloxKey => 3,
            Self::Weights => materials.next_multiple_of(4),
        }
    }

    pub fn draw<'a>(
        self,
        terrain: &'a Terrain,
        cover: &'a LandCover,
        progress: &'a Progress,
    ) -> Work<'a, Result<Vec<u8>>> {
        Box::pin(async move {
            let whole = terrain.heights.whole();
            let mut bytes = reserved(self.channels(cover.scenery.materials.len()) * whole.width * whole.height)?;
            for row in whole.rows().step_by(BAND_ROWS) {
                let band = Rectangle { row, height: BAND_ROWS, ..whole }.intersection(whole);
                match self {
                    Self::Normal(green) => normals(terrain, band, green, &mut bytes)?,
                    Self::Weights => interleave(&cover.splats(band)?, cover.splat_count(), &mut bytes),
                    Self::RobloxKey => roblox_colors(cover, &cover.splats(band)?, &mut bytes),
                    Self::Color => bytes.extend(cover.colors(band)?),
                    Self::TintAndRoughness => tints(&cover.colors(band)?, &mut bytes),
                    Self::Relief => bytes.extend(cover.relief(band)?),
                }
                progress.reach(row, whole.height).await;
            }
            Ok(bytes)
        })
    }
}

fn tints(colors: &[u8], bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.extend_from_slice(colors);
    for pixel in bytes[start..].as_chunks_mut().0 {
        *pixel = (u32::from_le_bytes(*pixel) & 0x00ff_ffff | u32::from(NEUTRAL_ROUGHNESS) << 24).to_le_bytes();
    }
}

fn normals(terrain: &Terrain, band: Rectangle, green: Green, bytes: &mut Vec<u8>) -> Result<()> {
    let sign = if green == Green::North { -1.0 } else { 1.0 };
    let cell_size = terrain.cell_size;
    // The grid is only a carrier: these bits are three bytes, and are never used as numbers.
    let packed = window::map(
        &terrain.heights,
        band,
        #[inline(always)]
        move |window| {
            let [east, north] = slope::gradient(window, cell_size);
            let scale = 127.5 / (1.0 + east * east + north * north).sqrt();
            let byte = |part: f32x4| lanes::whole(lanes::clamp((part + 128.0).floor(), 0.0, 255.0)).cast_unsigned();
            f32x4::from_bits(byte(-east * scale) | (byte(north * scale * sign) << 8u32) | (byte(scale) << 16u32))
        },
    )?;
    let start = bytes.len();
    bytes.resize(start + 3 * packed.values.len(), 0);
    for (pixel, packed) in bytes[start..].as_chunks_mut::<3>().0.iter_mut().zip(&packed.values) {
        pixel.copy_from_slice(&packed.to_le_bytes()[..3]);
    }
    Ok(())
}

fn interleave(splats: &[u8], count: usize, bytes: &mut Vec<u8>) {
    let pixels = splats.as_chunks::<4>().0;
    let cells = pixels.len() / count;
    (0..cells).for_each(|cell| (0..count).for_each(|splat| bytes.extend(pixels[splat * cells + cell])));
}

fn roblox_colors(cover: &LandCover, splats: &[u8], bytes: &mut Vec<u8>) {
    let materials = &cover.scenery.materials;
    let key = |detail| match detail {
        Detail::Grass => [106, 127, 63],
        Detail::Forest => [115, 132, 74],
        Detail::Sand => [143, 126, 95],
        Detail::Rock => [102, 108, 111],
        Detail::Scree => [63, 127, 107],
        Detail::Snow => [195, 199, 218],
        // A river's bed is mud: Roblox would fill the whole column with water.
        Detail::Water => [58, 46, 36],
        Detail::Dirt | Detail::Plain => [102, 92, 59],
    };
    let cells = splats.len() / 4 / cover.splat_count();
    for cell in 0..cells {
        let chief = (0..materials.len()).max_by_key(|index| splats[4 * (index / 4 * cells + cell) + index % 4]);
        bytes.extend(key(materials[chief.unwrap_or(0)].detail));
    }
}
