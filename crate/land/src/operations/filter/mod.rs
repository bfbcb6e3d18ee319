//! Operations that rework the whole map.

pub mod band_smooth;
pub mod blur;
pub mod clamp;
pub mod constant_edge;
pub mod crawler_smooth;
pub mod curve;
pub mod island;
pub mod jaggie;
pub mod lift;
pub mod merge;
pub mod normalize;
pub mod roughen_smooth;
pub mod seamless;
pub mod smooth;
pub mod spherical;
pub mod symmetry;
pub mod terrace;
pub mod warp;

use std::fmt::Display;

use crate::{Error, Result};

/// Refuses a range whose ends are the wrong way round.
pub fn check_order<T: PartialOrd + Display>([lower, upper]: [&str; 2], low: Option<T>, high: Option<T>) -> Result<()> {
    match (low, high) {
        (Some(low), Some(high)) if low > high => Err(Error::invalid(lower, format!("at most {upper} ({high})"), low)),
        _ => Ok(()),
    }
}
