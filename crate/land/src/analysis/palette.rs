//! Color ramps for elevation maps, linear in hue, saturation and value.

use crate::{Error, Result};

type ColorRamp = [[f32; 3]; 2];

const TERRAIN: &[ColorRamp] = &[[[120.0, 1.0, 0.65], [60.0, 1.0, 0.9]], [[60.0, 1.0, 0.9], [0.0, 0.0, 0.95]]];
const TOPO: &[ColorRamp] = &[
    [[258.0, 1.0, 1.0], [186.0, 1.0, 1.0]],
    [[138.0, 1.0, 1.0], [66.0, 1.0, 1.0]],
    [[60.0, 1.0, 1.0], [36.0, 0.3, 1.0]],
];

/// `count` evenly spaced colors from the lowest to the highest, as RGBA bytes.
pub fn palette(name: &str, count: usize) -> Result<Vec<[u8; 4]>> {
    let ramps = match name {
        "terrain" => TERRAIN,
        "topo" => TOPO,
        _ => return Err(Error::unknown("palette", name, ["terrain", "topo"])),
    };
    let color = |index: usize| {
        let place = index as f32 / (count - 1).max(1) as f32 * ramps.len() as f32;
        let ramp = (place as usize).min(ramps.len() - 1);
        let [from, to] = ramps[ramp];
        let [hue, saturation, value] = [0, 1, 2].map(|at| from[at] + (to[at] - from[at]) * (place - ramp as f32));
        let channel = |shift: f32| {
            let sector = (shift + hue / 60.0) % 6.0;
            (255.0 * value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))).round() as u8
        };
        [channel(5.0), channel(3.0), channel(1.0), 255]
    };
    Ok((0..count).map(color).collect())
}
