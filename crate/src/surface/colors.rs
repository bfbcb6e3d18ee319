//! The ground's base color, from height, slope, curvature, flow and sediment. The view adds only light.

use wide::{f32x4, u32x4};

use super::Theme;
use super::theme::Materials;
use crate::Result;
use crate::analysis::slope::{gradient, hillshade};
use crate::field::lanes::{self, LANES, ease, lerp, splat};
use crate::field::window::{Sweep, Window};
use crate::field::{Frame, Grid, Rectangle, Terrain, reserved};
use crate::operations::generate::noise::Noise;

/// The color map's greatest size. Finer detail shows through the light alone.
const LARGEST: usize = 2049;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    pub theme: Theme,
    pub sea_level: f32,
    /// The heights that the tree and snow lines are placed within.
    pub range: [f32; 2],
}

/// The grid of a terrain's color map, and how many samples lie between its texels.
pub fn color_frame(frame: Frame) -> (Frame, usize) {
    let stride = (frame.size() - 1).div_ceil(LARGEST - 1);
    let texels = |samples: usize| (samples - 1).div_ceil(stride) + 1;
    (
        Frame { width: texels(frame.width), height: texels(frame.height), cell_size: frame.cell_size * stride as f64 },
        stride,
    )
}

/// RGBA bytes for `area` of the color map.
pub fn colors(terrain: &Terrain, look: Look, area: Rectangle) -> Result<Vec<u8>> {
    let ((frame, stride), source) = (color_frame(terrain.frame()), &terrain.heights);
    let around = area.grown(1, frame.whole());
    let heights = Grid::from_rows(around.width, around.height, |row, line| {
        let samples = source.row(((around.row + row) * stride).min(source.height - 1));
        line.iter_mut()
            .zip(around.columns())
            .for_each(|(height, column)| *height = samples[(column * stride).min(source.width - 1)]);
    })?;
    let patches = Noise { persistence: 0.7, ..Noise::plain(1, frame.extent() / 9.0, 6) }.over(frame, area)?;
    let painter = Painter::new(look, frame);
    let inner = Rectangle { column: area.column - around.column, row: area.row - around.row, ..area };
    let (mut sweep, mut line) = (Sweep::<3>::new(&heights, inner), vec![0.0; area.width]);
    let mut bytes = reserved(4 * area.width * area.height)?;
    for (index, row) in area.rows().enumerate() {
        sweep.advance(&heights);
        sweep.apply(&mut line, |at, window| {
            let read = |map: &Grid| {
                let x = lanes::counting(area.column + at) * ((map.width - 1) as f32 / (frame.width - 1) as f32);
                map.linear(x, splat(row as f32 * (map.height - 1) as f32 / (frame.height - 1) as f32))
            };
            let water =
                terrain.erosion.as_ref().map_or([f32x4::ZERO; 2], |maps| [read(&maps.flow), read(&maps.sediment)]);
            // The row is only a carrier: these bits are bytes, and are never used as numbers.
            f32x4::from_bits(pack(painter.color(window, patches.lanes(at, index), water)))
        });
        bytes.extend_from_slice(bytemuck::cast_slice(&line));
    }
    Ok(bytes)
}

/// RGBA bytes of a small terrain from above, shaded, with its sea.
pub fn thumbnail(terrain: &Terrain, look: Look) -> Result<Vec<u8>> {
    let mut bytes = colors(terrain, look, terrain.heights.whole())?;
    let light = hillshade(terrain, 42.0, 315.0)?;
    for ((pixel, light), height) in
        bytes.as_chunks_mut::<LANES>().0.iter_mut().zip(light.values).zip(&terrain.heights.values)
    {
        let depth = (look.sea_level - height) / (0.01 * terrain.frame().extent() as f32);
        let water = if depth > 0.0 { (0.55 + depth).min(1.0) } else { 0.0 };
        for (channel, sea) in pixel.iter_mut().zip([38.0, 92.0, 128.0]) {
            *channel = (f32::from(*channel) * (0.35 + light) * (1.0 - water) + sea * water) as u8;
        }
    }
    Ok(bytes)
}

type Color = [f32x4; 3];

fn unpack(color: u32) -> Color {
    [16, 8, 0].map(|shift| splat(((color >> shift) & 255) as f32))
}

#[inline(always)]
fn pack([red, green, blue]: Color) -> u32x4 {
    let byte = |channel: f32x4| lanes::whole(lanes::clamp(channel, 0.0, 255.0)).cast_unsigned();
    byte(red) | (byte(green) << 8u32) | (byte(blue) << 16u32) | u32x4::splat(255 << 24)
}

#[inline(always)]
fn cover(under: Color, over: Color, share: f32x4) -> Color {
    [lerp(under[0], over[0], share), lerp(under[1], over[1], share), lerp(under[2], over[2], share)]
}

/// 0 well below `edge`, and 1 well above.
#[inline(always)]
fn above(value: f32x4, edge: f32, softness: f32) -> f32x4 {
    ease((value - edge) * (0.5 / softness) + 0.5)
}

struct Painter {
    materials: Materials,
    colors: [Color; 8],
    sea_level: f32,
    has_sea: bool,
    base: f32,
    relief: f32,
    cell_size: f64,
    extent: f32,
}

impl Painter {
    fn new(Look { theme, sea_level, range: [low, high] }: Look, frame: Frame) -> Self {
        let (materials, base, extent) = (theme.materials(), low.max(sea_level), frame.extent() as f32);
        let Materials { sand, grass, forest, upland, rock: [light, dark], snow, stream, .. } = materials;
        let colors = [sand, grass, forest, upland, light, dark, snow, stream].map(unpack);
        // Low country has no tree line, however its few metres are spread.
        let relief = (high - base).max(0.12 * extent);
        Self {
            materials,
            colors,
            sea_level,
            has_sea: low < sea_level,
            base,
            relief,
            cell_size: frame.cell_size,
            extent,
        }
    }

    #[inline(always)]
    fn color(&self, window: Window<3>, patch: f32x4, [flow, sediment]: [f32x4; 2]) -> Color {
        let [sand, grass, forest, upland, light_rock, dark_rock, snow, stream] = self.colors;
        let (rules, height) = (&self.materials, window[1][1]);
        let [east, north] = gradient(window, self.cell_size);
        let slope = (east * east + north * north).sqrt();
        let sides = (window[0][1] + window[2][1]) + (window[1][0] + window[1][2]);
        let crest = lanes::clamp((4.0 * height - sides) * (1.0 / self.cell_size as f32), -0.5, 0.5);
        let altitude = (height - self.base) / self.relief;
        // Halvings from the whole map's area: about −6 for a main river, and −14 for a gully.
        let drained = lanes::rough_log2(lanes::max(flow / (self.extent * self.extent), splat(1e-9)));
        let silt = above(sediment / self.extent, 0.0006, 0.0006) * (1.0 - above(slope, 0.2, 0.12));

        let wooded = above(
            patch * 0.22 + lanes::min(slope, splat(0.5)) - crest * 0.4 + above(drained, -13.0, 3.0) * 0.15,
            0.3,
            0.16,
        );
        let mut color = cover(grass, forest, wooded * (1.0 - silt));
        color = cover(color, upland, above(altitude + patch * 0.07 + crest * 0.15, rules.tree_line, 0.09));
        let shore = (height - self.sea_level) / self.extent + patch * 0.0002;
        // A map that merely starts at sea level has no sea, and so no beach.
        let beach = 1.0 - above(shore, if self.has_sea { 0.0005 } else { -0.0008 }, 0.0004);
        color = cover(color, sand, beach);
        let beds = altitude * 9.0 + patch * 0.25;
        let rock = cover(light_rock, dark_rock, ease(((beds - beds.floor()) * 2.0 - 1.0).abs() + patch * 0.2));
        let bare = slope + crest * 0.5 + patch * 0.08 + lanes::max(altitude - rules.tree_line, f32x4::ZERO) * 0.9;
        color = cover(color, rock, above(bare, rules.rock_slope, 0.16));
        let cold = altitude + patch * 0.05 - crest * 0.2 - north * 0.05 - lanes::max(slope - 0.9, f32x4::ZERO) * 0.3;
        color = cover(color, snow, above(cold, rules.snow_line, 0.035));
        color = cover(
            color,
            stream,
            above(drained, -8.8, 0.8) * above(shore, 0.0, 0.0002) * (0.8 - 0.6 * above(slope, 0.35, 0.2)),
        );
        color.map(|channel| channel * (1.0 + patch * 0.05))
    }
}
