//! A stroke as data.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Brush, Tool};
use crate::operations::parameter::{FAR, Parameters};
use crate::operations::prelude::*;
use crate::operations::{Transform, resolve};

pub(super) const MAX_DABS: usize = 50_000;

/// Told each rectangle just before it changes.
pub type Touch<'a> = &'a mut dyn FnMut(&Terrain, Rectangle) -> Result<()>;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dab {
    pub x: f64,
    pub y: f64,
    /// What flatten, and each end of a ramp, levels to.
    pub elevation: f32,
    pub pressure: f32,
}

/// Dabs are stored, not pointer events: they are fewer, and do not depend on the device or on how dabs are spaced.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Stroke {
    /// A resolved [`Brush`].
    pub settings: Map<String, Value>,
    /// A ramp's are its two ends.
    pub dabs: Vec<Dab>,
}

#[derive(Deserialize)]
struct Unchecked {
    settings: Value,
    dabs: Vec<Dab>,
}

impl TryFrom<Unchecked> for Stroke {
    type Error = Error;

    fn try_from(Unchecked { settings, dabs }: Unchecked) -> Result<Self> {
        let stroke = Self { dabs, ..Self::new(&settings, Frame::UNIT)? };
        let is_sound = |dab: &Dab| {
            dab.x.abs().max(dab.y.abs()) <= FAR
                && dab.elevation.abs() <= crate::field::HEIGHT_LIMIT
                && (0.0..=1.0).contains(&dab.pressure)
        };
        if stroke.dabs.len() > MAX_DABS || !stroke.dabs.iter().all(is_sound) {
            return Err(Error::Refused("a stroke has too many dabs, or one that is out of range".into()));
        }
        Ok(stroke)
    }
}

impl Stroke {
    pub(super) fn new(settings: &Value, frame: Frame) -> Result<Self> {
        Ok(Self { settings: resolve(&DECLARED, settings, frame)?, dabs: Vec::new() })
    }

    pub fn brush(&self) -> Brush {
        Brush::from_resolved(&self.settings)
    }

    /// Applies the dabs from `first` on.
    pub fn paint(&self, first: usize, terrain: &mut Terrain, touch: Touch) -> Result<()> {
        let brush = self.brush();
        let mut dabs = self.dabs.iter().enumerate().skip(first.max(usize::from(brush.brush == Tool::Ramp)));
        dabs.try_for_each(|(index, dab)| brush.press(index, dab, &self.dabs[0], terrain, touch))
    }

    /// About how many samples painting it visits.
    pub fn work(&self, frame: Frame) -> usize {
        let side = (2.0 * self.brush().radius / frame.cell_size) as usize;
        (side.min(frame.width) * side.min(frame.height) + 256).saturating_mul(self.dabs.len())
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let mut stroke = self.clone();
        transform.apply(&DECLARED, &mut stroke.settings);
        for dab in &mut stroke.dabs {
            [dab.x, dab.y] = transform.place([dab.x, dab.y]).map(|metres| metres.clamp(-FAR, FAR));
            dab.elevation *= transform.scale as f32;
        }
        stroke
    }
}

static DECLARED: std::sync::LazyLock<Vec<Parameter>> = std::sync::LazyLock::new(Brush::declared);
