//! The heights that a file's lowest and highest values stand for.

use super::Options;
use super::plan::ExportRequest;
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
pub enum RangeRule {
    /// From the lowest value to the highest.
    Tight,
    /// The same, even where the two are one.
    Exact,
    Fixed([f64; 2]),
    Packed(&'static Packing),
    /// In round numbers. A project's has headroom and is used again, so that props placed in the engine stay put.
    Kept(Rounding),
}

/// What makes an engine's numbers round.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Plain,
    Binary,
    /// Pairs of cells, so that a region's middle lies on the voxel grid too.
    Voxels,
    Skylines,
}

/// Refuses a range that would clip `land`. `kept` is the range that a project keeps.
pub fn choose(request: &ExportRequest, land: [f64; 2], kept: Option<[f64; 2]>) -> Result<[f64; 2]> {
    let [low, high] = land;
    let Options { min, max, .. } = request.options;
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
    let [lowest, highest] = match request.format.range {
        RangeRule::Tight => land,
        RangeRule::Exact => return Ok(land),
        RangeRule::Fixed(range) => range,
        RangeRule::Packed(packing) if holds(packing.range(), land) => packing.range(),
        RangeRule::Packed(packing) => {
            let [min, max] = packing.range();
            let given = format!("{} to {} m", low as f32, high as f32);
            return Err(Error::invalid(
                "the height range",
                format!("within {min} to {max} m for {}", packing.name),
                given,
            ));
        }
        RangeRule::Kept(rounding) => for_engine(request, rounding, land, kept),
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
fn for_engine(request: &ExportRequest, rounding: Rounding, land: [f64; 2], kept: Option<[f64; 2]>) -> [f64; 2] {
    let Options { min, max, keep, refit, .. } = request.options;
    let Some(kept) = kept.filter(|_| keep.is_none() && !refit) else {
        return fitted(request, rounding, land, keep);
    };
    let kept = if rounding == Rounding::Voxels { on_grid(kept, voxel_grain(request)) } else { kept };
    let reused = fitted(request, rounding, land, Some(kept));
    let fresh = fitted(request, rounding, land, None);
    let span = |[lowest, highest]: [f64; 2]| max.unwrap_or(highest) - min.unwrap_or(lowest);
    if span(reused) > LOOSEST * span(fresh) { fresh } else { reused }
}

fn voxel_grain(request: &ExportRequest) -> f64 {
    2.0 * request.layout.frame.cell_size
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
fn fitted(request: &ExportRequest, rounding: Rounding, land: [f64; 2], kept: Option<[f64; 2]>) -> [f64; 2] {
    let [low, high] = land;
    let floor = tidy(request.sea() - SKYLINES_SEA);
    let usual = kept
        .or((rounding == Rounding::Skylines && request.options.min.is_none())
            .then_some([floor, floor + SKYLINES_SCALE]));
    if let Some(range) = usual.filter(|&range| holds(range, land)) {
        return range;
    }
    // Even a flat project has room for hills. Only an end that the land has outgrown moves.
    let room = match request.sea_level {
        Some(_) => (ROOM_IN_RANGES * (high - low)).max(ROOM_IN_EXTENTS * request.layout.frame.extent()),
        None => 0.0,
    };
    let [kept_min, kept_max] = kept.unwrap_or([f64::INFINITY, f64::NEG_INFINITY]);
    let top = if kept_max >= high { kept_max } else { (high + room).max(low + 1.0) };
    let bottom = request.options.min.or((kept_min <= low).then_some(kept_min));
    let grain = match rounding {
        Rounding::Voxels => voxel_grain(request),
        _ => {
            // The power of ten that gives the span two digits.
            let span = top - bottom.unwrap_or(low - room / 2.0);
            libm::exp10(libm::log10(span.max(1.0) / 10.0).floor())
        }
    };
    let min = bottom.unwrap_or(((low - room / 2.0) / grain).floor() * grain);
    let reach = if rounding == Rounding::Binary { BINARY_REACH } else { 1.0 };
    let span = ((top - min) / reach / grain).ceil() * grain;
    let span = if rounding == Rounding::Skylines { span.max(SKYLINES_SCALE) } else { span };
    [min, min + reach * span]
}
