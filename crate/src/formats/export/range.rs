//! The heights that a file's lowest and highest values stand for.

use super::recipe::Order;
use crate::codecs::packing::Packing;
use crate::codecs::write::tidy;
use crate::{Error, Result};

/// Cities: Skylines II's own height scale and sea level, in metres.
pub const SKYLINES_SCALE: f64 = 4096.0;
const SKYLINES_SEA: f64 = 511.7;
/// Unity and Unreal divide by 65536, so their highest value falls this far up their scale.
pub const BINARY_REACH: f64 = 65535.0 / 65536.0;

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

/// Refuses a range that would clip `land`.
pub fn choose(order: &Order, land: [f64; 2], kept: Option<[f64; 2]>) -> Result<[f64; 2]> {
    let ([low, high], min, max) = (land, order.options.min, order.options.max);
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
            let ([min, max], given) = (packing.range(), format!("{} to {} m", low as f32, high as f32));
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

fn for_engine(order: &Order, scale: Scale, land: [f64; 2], kept: Option<[f64; 2]>) -> [f64; 2] {
    let ([low, high], frame) = (land, order.layout.frame);
    let floor = tidy(order.sea() - SKYLINES_SEA);
    let usual =
        kept.or((scale == Scale::Skylines && order.options.min.is_none()).then_some([floor, floor + SKYLINES_SCALE]));
    if let Some(range) = usual.filter(|&range| holds(range, land)) {
        return range;
    }
    // Even a flat project has room for hills. Only an end that the land has outgrown moves.
    let room = if order.sea_level.is_some() { ((high - low) / 4.0).max(frame.extent() / 32.0) } else { 0.0 };
    let [kept_min, kept_max] = kept.unwrap_or([f64::INFINITY, f64::NEG_INFINITY]);
    let top = if kept_max >= high { kept_max } else { (high + room).max(low + 1.0) };
    let bottom = order.options.min.or((kept_min <= low).then_some(kept_min));
    let grain = match scale {
        Scale::Voxels => 2.0 * frame.cell_size,
        _ => libm::exp10(libm::log10((top - bottom.unwrap_or(low - room / 2.0)).max(1.0) / 10.0).floor()),
    };
    let min = bottom.unwrap_or(((low - room / 2.0) / grain).floor() * grain);
    let reach = if scale == Scale::Binary { BINARY_REACH } else { 1.0 };
    let span = ((top - min) / reach / grain).ceil() * grain;
    [min, min + reach * if scale == Scale::Skylines { span.max(SKYLINES_SCALE) } else { span }]
}
