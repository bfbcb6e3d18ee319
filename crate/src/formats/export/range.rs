//! The heights that a file's lowest and highest values stand for.

use super::Options;
use super::recipe::Order;
use crate::codecs::packing::Packing;
use crate::codecs::write::tidy;
use crate::{Error, Result};

/// Cities: Skylines II's own height scale and sea level, in metres.
pub const SKYLINES_SCALE: f64 = 4096.0;
const SKYLINES_SEA: f64 = 511.7;
/// Unity and Unreal divide by 65536, so their highest value falls this far up their scale.
pub const BINARY_REACH: f64 = 65535.0 / 65536.0;
/// A kept range that is more than this many times a new one wastes too many levels.
const LOOSEST: f64 = 4.0;
/// The room above a project's land is the larger of these shares of its range and of its extent. Half that is below.
const ROOM_IN_RANGES: f64 = 1.0 / 4.0;
const ROOM_IN_EXTENTS: f64 = 1.0 / 32.0;
/// How far off a grid, in its steps, rounding can leave a number that lies on it.
const DUST: f64 = 1e-6;

#[derive(Clone, Copy)]
pub enum Rule {
    /// From the lowest value to the highest.
    Tight,
    /// The same, even where the two are one.
    Exact,
    Fixed([f64; 2]),
    Packed(&'static Packing),
    /// In round numbers. A project's has headroom and is used again, so that props placed in the engine stay put.
    Kept(Scale),
}

/// What makes an engine's numbers round.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Plain,
    Binary,
    /// Pairs of cells, so that a region's middle lies on the voxel grid too.
    Voxels,
    Skylines,
}

/// Refuses a range that would clip `land`. `kept` is the range that a project keeps.
pub fn choose(order: &Order, land: [f64; 2], kept: Option<[f64; 2]>) -> Result<[f64; 2]> {
    let [low, high] = land;
    let Options { min, max, .. } = order.options;
    // Ends are compared as the floats that heights are, so that 0.1 holds a height set to 0.1.
    if let Some(min) = min.filter(|&min| f64::from(min as f32) > low) {
        return Err(Error::invalid("min", format!("at most the lowest value ({}), or it would clip", low as f32), min));
    }
    if let Some(max) = max.filter(|&max| f64::from(max as f32) < high) {
        return Err(Error::invalid(
            "max",
            format!("at least the highest value ({}), or it would clip", high as f32),
            max,
        ));
    }
    let [lowest, highest] = match order.format.range {
        Rule::Tight => land,
        Rule::Exact => return Ok(land),
        Rule::Fixed(range) => range,
        Rule::Packed(packing) if holds(packing.range(), land) => packing.range(),
        Rule::Packed(packing) => {
            let [min, max] = packing.range();
            let given = format!("{} to {} m", low as f32, high as f32);
            return Err(Error::invalid(
                "the height range",
                format!("within {min} to {max} m for {}", packing.name),
                given,
            ));
        }
        Rule::Kept(scale) => for_engine(order, scale, land, kept),
    };
    Ok(match (min.unwrap_or(lowest), max.unwrap_or(highest)) {
        (lowest, highest) if lowest < highest => [lowest, highest],
        // Engines need a range above zero even for a flat map.
        (lowest, _) if max.is_none() => [lowest, lowest + 1.0],
        (_, highest) => [highest - 1.0, highest],
    })
}

fn holds([min, max]: [f64; 2], [low, high]: [f64; 2]) -> bool {
    f64::from(min as f32) <= low && high <= f64::from(max as f32)
}

/// A range that the caller asks to `keep` is taken at its word. A project's must still suit the land.
fn for_engine(order: &Order, scale: Scale, land: [f64; 2], kept: Option<[f64; 2]>) -> [f64; 2] {
    let Options { min, max, keep, refit, .. } = order.options;
    let Some(kept) = kept.filter(|_| keep.is_none() && !refit) else {
        return fitted(order, scale, land, keep);
    };
    let kept = if scale == Scale::Voxels { on_grid(kept, voxel_grain(order)) } else { kept };
    let reused = fitted(order, scale, land, Some(kept));
    let fresh = fitted(order, scale, land, None);
    let span = |[lowest, highest]: [f64; 2]| max.unwrap_or(highest) - min.unwrap_or(lowest);
    if span(reused) > LOOSEST * span(fresh) { fresh } else { reused }
}

fn voxel_grain(order: &Order) -> f64 {
    2.0 * order.layout.frame.cell_size
}

pub fn is_on_grid(value: f64, step: f64) -> bool {
    (value / step - (value / step).round()).abs() < DUST
}

/// Widens the range to multiples of `step`.
fn on_grid([min, max]: [f64; 2], step: f64) -> [f64; 2] {
    let lowest = if is_on_grid(min, step) { min } else { (min / step).floor() * step };
    let highest = if is_on_grid(max, step) { max } else { (max / step).ceil() * step };
    [lowest, highest]
}

/// A range that holds the land, as near to `kept` as can be.
fn fitted(order: &Order, scale: Scale, land: [f64; 2], kept: Option<[f64; 2]>) -> [f64; 2] {
    let [low, high] = land;
    let floor = tidy(order.sea() - SKYLINES_SEA);
    let usual =
        kept.or((scale == Scale::Skylines && order.options.min.is_none()).then_some([floor, floor + SKYLINES_SCALE]));
    if let Some(range) = usual.filter(|&range| holds(range, land)) {
        return range;
    }
    // Even a flat project has room for hills. Only an end that the land has outgrown moves.
    let room = match order.sea_level {
        Some(_) => (ROOM_IN_RANGES * (high - low)).max(ROOM_IN_EXTENTS * order.layout.frame.extent()),
        None => 0.0,
    };
    let [kept_min, kept_max] = kept.unwrap_or([f64::INFINITY, f64::NEG_INFINITY]);
    let top = if kept_max >= high { kept_max } else { (high + room).max(low + 1.0) };
    let bottom = order.options.min.or((kept_min <= low).then_some(kept_min));
    let grain = match scale {
        Scale::Voxels => voxel_grain(order),
        _ => libm::exp10(libm::log10((top - bottom.unwrap_or(low - room / 2.0)).max(1.0) / 10.0).floor()),
    };
    let min = bottom.unwrap_or(((low - room / 2.0) / grain).floor() * grain);
    let reach = if scale == Scale::Binary { BINARY_REACH } else { 1.0 };
    let span = ((top - min) / reach / grain).ceil() * grain;
    [min, min + reach * if scale == Scale::Skylines { span.max(SKYLINES_SCALE) } else { span }]
}
