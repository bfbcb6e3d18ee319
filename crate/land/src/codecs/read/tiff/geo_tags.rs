//! A GeoTIFF's georeference, units and voids.

use tiff::TiffError;
use tiff::tags::Tag;

use super::{Decoder, damaged};
use crate::codecs::read::georeference::CoordinateSystem;
use crate::codecs::read::{Cause, FOOT, Georeference};

const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
const GDAL_METADATA: Tag = Tag::Unknown(42112);
// GeoTIFF's keys.
const MODEL: u16 = 1024;
const RASTER: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

/// What the GeoTIFF and GDAL tags say.
pub struct GeoTags {
    keys: Vec<u16>,
    /// The names of the coordinate systems, in lower case.
    citation: String,
    metadata: String,
    pub void: Option<f32>,
}

impl GeoTags {
    pub fn of(decoder: &mut Decoder) -> Result<Self, Cause> {
        let mut text = |tag| match decoder.find_tag(tag) {
            Err(error @ TiffError::IoError(_)) => Err(damaged(error)),
            found => {
                Ok(found.ok().flatten().and_then(|value| value.into_string().ok()).unwrap_or_default().to_lowercase())
            }
        };
        Ok(Self {
            citation: text(Tag::GeoAsciiParamsTag)?,
            metadata: text(GDAL_METADATA)?,
            void: text(Tag::GdalNodata)?.trim().replace(',', ".").parse::<f64>().ok().map(|void| void as f32),
            keys: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(damaged)?.unwrap_or_default(),
        })
    }

    fn key(&self, id: u16) -> Option<u16> {
        self.keys.as_chunks::<4>().0.iter().skip(1).find(|key| key[0] == id && key[1] == 0).map(|key| key[3])
    }

    /// The text of GDAL's `<Item role="…">`.
    pub fn item(&self, role: &str) -> Option<&str> {
        let (_, rest) = self.metadata.split_once(&format!("role=\"{role}\""))?;
        Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
    }

    fn unit(&self, key: u16) -> Option<f64> {
        match self.key(key)? {
            9001 => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(SURVEY_FOOT),
            9036 => Some(1000.0),
            _ => None,
        }
    }

    fn system(&self) -> CoordinateSystem {
        let is_projected = self.key(MODEL) == Some(1) || self.key(PROJECTED_SYSTEM).is_some();
        if self.key(MODEL) == Some(2) || !is_projected && self.key(GEOGRAPHIC_SYSTEM).is_some() {
            return CoordinateSystem::Degrees;
        }
        let names = ["pseudo-mercator", "pseudo_mercator", "web_mercator", "popular visualisation"];
        if matches!(self.key(PROJECTED_SYSTEM), Some(3857 | 3785))
            || names.iter().any(|name| self.citation.contains(name))
        {
            return CoordinateSystem::WebMercator;
        }
        // A compound system is cited as "horizontal + vertical", and newer files leave out its unit keys.
        let cited = cited_feet(self.citation.split(" + ").next().unwrap_or_default());
        self.unit(LINEAR_UNIT)
            .or(cited)
            .or(is_projected.then_some(1.0))
            .map_or(CoordinateSystem::Unstated, CoordinateSystem::Lengths)
    }

    pub fn georeference(&self, decoder: &mut Decoder) -> Result<Option<Georeference>, Cause> {
        let mut numbers = |tag| {
            let value = decoder.find_tag(tag).map_err(damaged)?;
            value.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(damaged))
        };
        let scale = numbers(Tag::ModelPixelScaleTag)?;
        let tie = numbers(Tag::ModelTiepointTag)?;
        let matrix = numbers(Tag::ModelTransformationTag)?;
        let (corner, step) = match (&scale[..], &tie[..], &matrix[..]) {
            (&[across, down, ..], &[column, row, _, x, y, ..], _) => {
                ([x - column * across, y + row * down], [across, down])
            }
            (&[across, down, ..], ..) => ([0.0; 2], [across, down]),
            (.., &[a, b, _, x, c, d, _, y, ..]) => ([x, y], [libm::hypot(a, c), libm::hypot(b, d).copysign(-d)]),
            _ => return Ok(None),
        };
        let half = if self.key(RASTER) == Some(2) { 0.0 } else { 0.5 };
        let first = [corner[0] + half * step[0], corner[1] - half * step[1]];
        Ok(Some(Georeference { first, step, system: self.system() }))
    }

    /// The metres in one unit of height.
    pub fn height_unit(&self, georeference: Option<Georeference>, notes: &mut Vec<String>) -> f64 {
        let named = self.item("unittype").and_then(|unit| cited_feet(unit).or(unit.starts_with('m').then_some(1.0)));
        let of_system = self.key(VERTICAL_SYSTEM).map(|system| match system {
            6360 | 5702 => SURVEY_FOOT,
            _ => self.citation.split_once(" + ").and_then(|(_, vertical)| cited_feet(vertical)).unwrap_or(1.0),
        });
        if let Some(stated) = self.unit(VERTICAL_UNIT).or(named).or(of_system) {
            return stated;
        }
        match georeference.map(|georeference| georeference.system) {
            Some(CoordinateSystem::Lengths(foot)) if foot < 1.0 => {
                let note =
                    "Its cells are in feet, so its heights were taken as feet too; heightUnit can say otherwise.";
                notes.push(note.into());
                foot
            }
            _ => 1.0,
        }
    }
}

fn cited_feet(text: &str) -> Option<f64> {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has(&["ftus", "us survey f", "foot_us"])
        .then_some(SURVEY_FOOT)
        .or((text == "ft" || has(&["(ft)", "foot", "feet"])).then_some(FOOT))
}
