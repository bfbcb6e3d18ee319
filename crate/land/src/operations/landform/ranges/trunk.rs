//! The course of a great river that crosses the whole map.

use crate::field::random::{self, stream};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

// Lengths are in valley spacings.

/// How far it passes from the middle, so that a small map is a hillside above it.
const OFFSET: f32 = 0.22;
const BEND_LENGTH: f64 = 1.8;
const BEND_WIDTH: f32 = 0.4;
/// The land leans toward it from this far.
const REACH: f32 = 1.3;
/// As shares of the ground's height above the floor: where it starts out, and where other rivers may leave the map.
const SOURCE: f32 = 0.25;
const RIM: f32 = 0.4;
/// It rises in this share of its length, this near to its line, with so many times the usual rain.
const SPRING_LENGTH: f32 = 0.2;
const SPRING_WIDTH: f32 = 0.25;
const SPRING_RAIN: f32 = 150.0;
/// The same reach and rim, for rivers that are given.
const GIVEN_REACH: f32 = 1.0;
const GIVEN_RIM: f32 = 1.2;

pub struct Trunk {
    /// The shares of the ground's height that the land starts at, and that a river has if it ends there.
    pub start: Grid,
    pub outlets: Grid,
    pub rain: Grid,
    /// The metres to the rivers that were given, which stay on the floor.
    pub away: Option<Grid>,
}

impl Trunk {
    pub fn new(seed: u32, spacing: f32, frame: Frame) -> Result<Self> {
        let (sine, cosine) = libm::sincosf(std::f32::consts::PI * random::at(1, 0, seed));
        let bends =
            Noise::plain(stream(seed, u32::MAX), BEND_LENGTH * f64::from(spacing), 2).over(frame, frame.whole())?;
        let scale = frame.cell_size as f32 / spacing;
        let half = [frame.width, frame.height].map(|side| (side - 1) as f32 * scale / 2.0);
        let half_length = (half[0] / cosine.abs()).min(half[1] / sine.abs());
        // Of the distance from its line, and of the share of its length that is still to run.
        let field = |shape: &(dyn Fn(f32x4, f32x4) -> f32x4 + Sync)| {
            Grid::from_lanes(frame.width, frame.height, |column, row| {
                let east = lanes::counting(column) * scale - half[0];
                let south = row as f32 * scale - half[1];
                let away = (east * sine - south * cosine + OFFSET + bends.lanes(column, row) * BEND_WIDTH).abs();
                shape(away, lanes::saturate(0.5 - (east * cosine + south * sine) / (2.0 * half_length)))
            })
        };
        Ok(Self {
            start: field(&|away, to_run| lanes::lerp(to_run * SOURCE, f32x4::ONE, lanes::saturate(away / REACH)))?,
            outlets: field(&|away, to_run| lanes::saturate(away / REACH + 2.0 * to_run) * RIM)?,
            rain: field(&|away, to_run| {
                let spring = lanes::ease(1.0 - away / SPRING_WIDTH) * lanes::ease(1.0 - (1.0 - to_run) / SPRING_LENGTH);
                1.0 + spring * SPRING_RAIN
            })?,
            away: None,
        })
    }

    /// The border is as high as the ground, so that nothing drains to it.
    pub fn given(away: Grid, rain: Grid, spacing: f32) -> Result<Self> {
        let mut start = away.try_clone()?;
        start.map(|metres| lanes::saturate(metres / (GIVEN_REACH * spacing)));
        Ok(Self { start, outlets: Grid::level_at(2, 2, GIVEN_RIM)?, rain, away: Some(away) })
    }
}
