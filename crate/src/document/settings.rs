//! The parts of a document that are not layers: the map's place and size, its sea, its look and its traced picture.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Hashed;
use crate::field::{Frame, MAX_SIDE, Raster, Region};
use crate::geography::{Georeference, Metadata};
use crate::materials::Style;
use crate::operations::filter::symmetry::SymmetryMode;
use crate::operations::parameter::{FAR, Parameters};
use crate::operations::repeat::Repeat;
use crate::operations::{Transform, resolve};
use crate::{Error, Result};

/// Samples along the longer side of a large map's overview.
const OVERVIEW_SIZE: usize = 1025;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub name: String,
    /// What is built whole and edited. For a large map that is an overview.
    pub frame: Frame,
    /// The map's own samples, if there are too many to hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub large_frame: Option<Frame>,
    /// The frame that the map's shape was set at, if its size has changed since. Each size rounds the shorter side to
    /// whole cells, so all are worked out from this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_frame: Option<Frame>,
    /// The cell size that it was first cropped at. At much finer ones it is a window of the ground that it was cut from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cropped_at: Option<f64>,
    /// The map's north-west corner.
    #[serde(default)]
    pub origin: [f64; 2],
    pub sea_level: f32,
    /// The spacing that places snap to, or zero.
    pub grid: f64,
    pub style: Resolved<Style>,
    /// The ground that the look was made for, once the map has been cropped or extended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look_home: Option<Region>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<SymmetryMode>,
    /// For places that count from the document's origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub georeference: Option<Georeference>,
    /// Those of the real land that has been put into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<String>,
}

impl Settings {
    pub fn new(name: String, frame: Frame) -> Self {
        let style = Resolved::try_from(Value::Null).expect("every setting has a default");
        Self {
            name,
            frame,
            large_frame: None,
            base_frame: None,
            cropped_at: None,
            origin: [0.0; 2],
            sea_level: 0.0,
            grid: 0.0,
            style,
            look_home: None,
            symmetry: None,
            georeference: None,
            credits: Vec::new(),
        }
    }

    pub fn map(&self) -> Raster {
        Raster { frame: self.frame, origin: self.origin }
    }

    /// For places that count from the map's corner.
    pub fn map_georeference(&self) -> Option<Georeference> {
        self.metadata(self.frame).georeference
    }

    /// That of the map when it is built on `frame`, whose shorter side may have been rounded to whole cells.
    pub fn metadata(&self, frame: Frame) -> Metadata {
        let georeference = self.georeference.as_ref().map(|own| own.seen_from(self.origin));
        let metadata = Metadata { georeference, sea_level: Some(self.sea_level), credits: self.credits.clone() };
        metadata.stretched(self.base_frame().far_corner(), frame.far_corner())
    }

    pub fn repeat(&self) -> Option<Repeat> {
        self.symmetry.map(|mode| Repeat::of(mode, self.map()))
    }

    /// The map's own, however large.
    pub fn full_frame(&self) -> Frame {
        self.large_frame.unwrap_or(self.frame)
    }

    /// With no `size`, the map's own.
    pub fn frame_at(&self, size: Option<f64>) -> Result<Frame> {
        match size {
            // An overview's shorter side is rounded to its own coarse cells.
            Some(size) if size > MAX_SIDE as f64 && self.large_frame.is_some() => {
                self.full_frame().checked_with_size(size)
            }
            Some(size) => self.frame.checked_with_size(size),
            None => Ok(self.full_frame()),
        }
    }

    /// What windows of `frame` are built from, if it is too large to be built whole.
    pub fn overview_for(&self, frame: Frame) -> Option<Frame> {
        (frame.size() > MAX_SIDE).then(|| self.overview())
    }

    pub fn overview(&self) -> Frame {
        if self.large_frame.is_some() { self.frame } else { self.base_frame().with_size(OVERVIEW_SIZE) }
    }

    /// With `frame` as the map's own, and an overview of it if it is large.
    pub fn sized(self, frame: Frame) -> Self {
        let is_large = frame.size() > MAX_SIDE;
        let base_frame = self.base_frame();
        let held = if is_large { base_frame.with_size(OVERVIEW_SIZE) } else { frame };
        Self {
            frame: held,
            large_frame: is_large.then_some(frame),
            base_frame: (base_frame != held).then_some(base_frame),
            ..self
        }
    }

    /// The map's shape, in terms that a change of size leaves alone.
    pub fn base_frame(&self) -> Frame {
        self.base_frame.unwrap_or(self.frame)
    }

    /// For places that users give, which count from the map's corner.
    pub fn to_document(&self) -> Transform {
        Transform::shifting(self.origin)
    }

    /// For places that users are given.
    pub fn to_map(&self) -> Transform {
        Transform { rounds: self.origin != [0.0; 2], ..Transform::seen_from(self.origin) }
    }

    pub(super) fn check(&self) -> Result<()> {
        Frame::new(self.frame.width as f64, self.frame.height as f64, self.frame.cell_size)?;
        for Frame { width, height, cell_size } in [self.full_frame(), self.base_frame()] {
            Frame::of_map(width as f64, height as f64, cell_size)?;
        }
        self.cropped_at.into_iter().try_for_each(|cell_size| Frame::new(2.0, 2.0, cell_size).map(drop))?;
        let ratio = self.full_frame().extent() / self.frame.extent();
        if self.large_frame.is_some_and(|large| large.size() <= MAX_SIDE || !(0.99..1.01).contains(&ratio)) {
            return Err(Error::Refused("a large map's overview covers other ground".into()));
        }
        self.look_home.into_iter().chain([self.map().region()]).try_for_each(check_region)?;
        self.symmetry.iter().try_for_each(|mode| mode.check(self.frame))?;
        self.georeference.iter().try_for_each(Georeference::check)?;
        check_metres("seaLevel", self.sea_level.into())?;
        check_metres("grid", self.grid)
    }
}

/// A picture to draw over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// A picture file, in base64. The engine never decodes it.
    pub picture: String,
    pub region: Region,
}

impl Trace {
    pub fn new(picture: &[u8], region: Region) -> Self {
        Self { picture: STANDARD.encode(picture), region }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let damaged = |cause| Error::Refused(format!("the traced picture is damaged: {cause}"));
        STANDARD.decode(&self.picture).map_err(damaged)
    }
}

/// Values that are known to fit a declaration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value", bound = "T: Parameters + Clone")]
pub struct Resolved<T> {
    pub values: Map<String, Value>,
    pub read: T,
}

impl<T: Parameters> Resolved<T> {
    pub fn new(given: &Value, frame: Frame) -> Result<Self> {
        // The second pass is what reading it back does, so a copy has the same hash.
        resolve(&T::declared(), given, frame).and_then(|values| Value::from(values).try_into())
    }
}

impl<T: Parameters + Clone> Resolved<T> {
    pub fn transformed(&self, transform: Transform) -> Self {
        if transform == Transform::NONE {
            return self.clone();
        }
        let mut values = self.values.clone();
        transform.apply(&T::declared(), &mut values);
        Self { read: T::from_resolved(&values), values }
    }
}

/// Such values, as a document holds them.
pub type Declared<T> = Hashed<Resolved<T>>;

impl<T: Parameters> TryFrom<Value> for Resolved<T> {
    type Error = Error;

    fn try_from(given: Value) -> Result<Self> {
        resolve(&T::declared(), &given, Frame::UNIT).map(|values| Self { read: T::from_resolved(&values), values })
    }
}

impl<T> From<Resolved<T>> for Value {
    fn from(resolved: Resolved<T>) -> Self {
        resolved.values.into()
    }
}

pub fn check_metres(name: &str, metres: f64) -> Result<()> {
    if metres.abs() <= FAR { Ok(()) } else { Err(Error::invalid(name, format!("within ±{FAR} m"), metres)) }
}

pub(super) fn check_region(Region { x, y, width, height }: Region) -> Result<()> {
    if width.min(height) <= 0.0 {
        return Err(Error::invalid("a region's sides", "above zero", width.min(height)));
    }
    // A map's sides can be a hundred times the farthest position.
    [x, y, width / 100.0, height / 100.0].into_iter().try_for_each(|metres| check_metres("a region", metres))
}
