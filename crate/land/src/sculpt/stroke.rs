//! A stroke as data.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::dab::PlacedDab;
use super::{Brush, Tool};
use crate::field::Raster;
use crate::operations::guard::{Before, Guard, Touch};
use crate::operations::parameter::{FAR, Parameters};
use crate::operations::prelude::*;
use crate::operations::{Transform, check_revision, resolve};

pub(super) const MAX_DABS: usize = 50_000;
/// About the nanoseconds that the erode brush spends on its own small grid.
const SHOWER_COST: f64 = 150_000.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Dab {
    pub x: f64,
    pub y: f64,
    /// What flatten, and each end of a ramp, levels to.
    pub elevation: f32,
    pub pressure: f32,
}

impl Dab {
    /// Counted from the raster's corner.
    pub(super) fn on(self, raster: Raster) -> Self {
        let [x, y] = raster.local([self.x, self.y]);
        Self { x, y, ..self }
    }
}

/// Dabs are stored, not pointer events: they are fewer, and do not depend on the device or on how dabs are spaced.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(try_from = "Unchecked")]
pub struct Stroke {
    /// A resolved [`Brush`].
    #[cfg_attr(target_arch = "wasm32", tsify(type = "BrushSettings"))]
    pub settings: Map<String, Value>,
    /// That of its brush when it was drawn.
    pub revision: u32,
    /// A ramp's are its two ends.
    pub dabs: Vec<Dab>,
}

#[derive(Deserialize)]
struct Unchecked {
    settings: Value,
    #[serde(default = "first_revision")]
    revision: u32,
    dabs: Vec<Dab>,
}

/// That of whatever was stored before revisions were.
pub fn first_revision() -> u32 {
    1
}

impl TryFrom<Unchecked> for Stroke {
    type Error = Error;

    fn try_from(Unchecked { settings, revision, dabs }: Unchecked) -> Result<Self> {
        let current = Self::new(&settings, Frame::UNIT)?;
        check_revision(revision, current.revision)?;
        let stroke = Self { dabs, revision, ..current };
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
        let mut settings = resolve(&DECLARED, settings, frame)?;
        // That is done once, when the stroke ends.
        settings.remove("addErosion");
        let revision = Brush::from_resolved(&settings).brush.revision();
        Ok(Self { settings, revision, dabs: Vec::new() })
    }

    pub fn brush(&self) -> Brush {
        Brush::from_resolved(&self.settings)
    }

    /// Applies the dabs from `first` on to a terrain whose corner lies at `origin`. `home` is that of its layer's home.
    pub fn paint(
        &self,
        first: usize,
        terrain: &mut Terrain,
        [origin, home]: [[f64; 2]; 2],
        guard: &Guard,
        touch: Touch,
    ) -> Result<()> {
        let brush = self.brush();
        let raster = Raster { frame: terrain.frame(), origin };
        // Revision 1 counts its bumps from its layer's corner, and later ones from the document's origin.
        let offset = if self.revision == 1 { raster.region().seen_from(home).corner() } else { origin };
        let first = first.max(usize::from(brush.brush == Tool::Ramp));
        for (index, dab) in self.dabs.iter().enumerate().skip(first) {
            let start = self.dabs[0].on(raster);
            let dab = dab.on(raster);
            let placed = PlacedDab { brush: &brush, revision: self.revision, index, dab, start, offset };
            let mut before = Before::default();
            placed.apply(terrain, &mut |terrain, area| guard.before(terrain, area, touch).map(|kept| before = kept))?;
            guard.after(terrain, before)?;
        }
        Ok(())
    }

    /// About how many samples painting it visits.
    pub fn samples(&self, frame: Frame) -> f64 {
        let brush = self.brush();
        let length = match self.dabs[..] {
            [from, .., to] if brush.brush == Tool::Ramp => libm::hypot(to.x - from.x, to.y - from.y),
            _ => 0.0,
        };
        frame.covering([0.0; 2], [length + 2.0 * brush.radius; 2]).work() * self.dabs.len() as f64
    }

    /// About the nanoseconds that painting it takes.
    pub fn cost(&self, frame: Frame) -> f64 {
        let tool = self.brush().brush;
        let showers = if tool == Tool::Erode { self.dabs.len() as f64 } else { 0.0 };
        tool.cost() * self.samples(frame) + SHOWER_COST * showers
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
