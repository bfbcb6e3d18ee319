//! The pictures and measurements that go with the heights. Each is made for the whole map, so tiles have no seams.

use crate::analysis::{occlusion, runoff, slope};
use crate::codecs::Holes;
use crate::field::{Channel, reserved, window};
use crate::materials::LandCover;
use crate::operations::Color;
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
    /// The ground's height where it is dry.
    WaterLevel,
    WaterDepth,
    Channel(Channel),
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
                runoff::flow(&terrain.heights, terrain.cell_size, sea.unwrap_or(f32::MIN))
            }
            Self::Flow => terrain.channel(Channel::FLOW),
            Self::WaterLevel | Self::WaterDepth => match (terrain.channels.get(Channel::WATER_LEVEL), sea) {
                (None, Some(sea)) => Grid::level_at(whole.width, whole.height, sea),
                _ => terrain.channel(Channel::WATER_LEVEL),
            },
            Self::Channel(channel) => terrain.channel(channel),
        }?;
        let cell = (terrain.cell_size * terrain.cell_size) as f32;
        match self {
            Self::Sky => grid.map(|hidden| 1.0 - hidden),
            Self::WaterLevel => grid.zip(&terrain.heights, |level, ground| level.simd_gt(ground).select(level, ground)),
            Self::WaterDepth => grid.zip(&terrain.heights, |level, ground| level.simd_gt(ground) & (level - ground)),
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
    /// Which way rivers flow, and how fast.
    Current(Green),
    /// The weights of four materials. Those of all the splat maps sum to 255.
    Splat(usize),
}

impl TextureMap {
    pub fn channels(self) -> usize {
        if matches!(self, Self::Normal(_) | Self::Current(_)) { 3 } else { 4 }
    }

    /// Whether it is one of those that a single visit of the materials gives.
    pub fn is_of_materials(self) -> bool {
        self.is_color() || matches!(self, Self::Splat(_))
    }

    fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::TintAndRoughness)
    }

    /// A picture for each of `maps`. The color's alpha means nothing.
    pub fn draw<'a>(
        maps: &'a [Self],
        terrain: &'a Terrain,
        cover: &'a LandCover,
        progress: &'a Progress,
    ) -> Work<'a, Result<Vec<Vec<u8>>>> {
        Box::pin(async move {
            let whole = terrain.heights.whole();
            let blank = |map: &Self| reserved(map.channels() * whole.width * whole.height);
            let mut pictures = maps.iter().map(blank).collect::<Result<Vec<_>>>()?;
            let has_color = maps.iter().any(|map| map.is_color());
            let has_splats = maps.iter().any(|map| matches!(map, Self::Splat(_)));
            for band in whole.tiles([whole.width, BAND_ROWS]) {
                let visited = match (has_color, has_splats) {
                    (true, true) => cover.texels(band)?,
                    (true, false) => cover.colors(band)?,
                    (false, true) => cover.splats(band)?,
                    (false, false) => Vec::new(),
                };
                // The color always comes first, and the splat maps last.
                let planes = Vec::from_iter(visited.chunks(4 * band.width * band.height));
                for (map, bytes) in maps.iter().zip(&mut pictures) {
                    match *map {
                        Self::Color => bytes.extend_from_slice(planes[0]),
                        Self::TintAndRoughness => tints(planes[0], bytes),
                        Self::Splat(index) => {
                            bytes.extend_from_slice(planes[planes.len() - cover.splat_count() + index])
                        }
                        Self::Normal(green) => normals(terrain, band, green, bytes)?,
                        Self::Current(green) => {
                            let water = cover.scenery.features.water.as_ref().map(|named| &*named.water);
                            super::currents::draw(water, terrain.frame(), band, green, bytes)
                        }
                        Self::Relief => bytes.extend(cover.relief(band)?),
                    }
                }
                progress.reach(band.row, whole.height).await;
            }
            Ok(pictures)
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

/// RGB bytes: at each sample, the one of `colors` that stands for the heaviest material, or the color of `holes`.
pub fn chief_colors<'a>(
    cover: &'a LandCover,
    colors: &'a [Color],
    holes: Option<(&'a Holes, Color)>,
    progress: &'a Progress,
) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let whole = cover.frame().whole();
        let rgb = |Color(color): Color| [(color >> 16) as u8, (color >> 8) as u8, color as u8];
        let mut pixels = reserved(whole.width * whole.height)?;
        for band in whole.tiles([whole.width, BAND_ROWS]) {
            // Each is a weight above its material's number.
            let mut chiefs = vec![0_u32; band.width * band.height];
            for (index, splat) in cover.splats(band)?.as_chunks::<4>().0.chunks(chiefs.len()).enumerate() {
                for (chief, &weights) in chiefs.iter_mut().zip(splat) {
                    let word = u32::from_le_bytes(weights);
                    let ranked = |channel: u32| (word >> (8 * channel) & 0xff) << 8 | (4 * index as u32 + channel);
                    *chief = (*chief).max(ranked(0).max(ranked(1))).max(ranked(2).max(ranked(3)));
                }
            }
            pixels.extend(chiefs.iter().map(|&chief| rgb(colors[chief as usize & 0xff])));
            progress.reach(band.row, whole.height).await;
        }
        if let Some((holes, color)) = holes {
            let open = pixels.iter_mut().zip(&holes.bytes).filter(|(_, opening)| **opening != 0);
            open.for_each(|(pixel, _)| *pixel = rgb(color));
        }
        Ok(pixels.into_flattened())
    })
}
