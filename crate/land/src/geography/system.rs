//! A coordinate system. It is kept as its file described it, so that one which is not understood is still passed on.

use serde::{Deserialize, Serialize};

use super::geo_keys::{self, ESRI_PREFIX, GeoKeys, KeyValue, USER_DEFINED};
use super::{Method, Projection, epsg, wkt};

/// With nothing said, it is a local grid.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CoordinateSystem {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epsg: Option<u32>,
    /// Well-known text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wkt: Option<String>,
    /// A GeoTIFF's keys, each with its value.
    #[serde(default, skip_serializing_if = "GeoKeys::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "[number, number | number[] | string][]"))]
    pub geo_keys: GeoKeys,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MapUnit {
    /// Of so many metres.
    Lengths(f64),
    Degrees,
    Unstated,
}

/// What is understood of a system.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Definition {
    pub unit: MapUnit,
    pub projection: Option<Projection>,
    /// Whether its longitudes and latitudes are those of GPS, to within a few metres.
    pub is_wgs84: bool,
}

impl CoordinateSystem {
    pub fn of_code(code: u32) -> Self {
        Self { epsg: Some(code), ..Self::default() }
    }

    /// A grid that lies nowhere, whose unit is the foot or the metre.
    pub fn local(is_in_feet: bool) -> Self {
        let unit = if is_in_feet { 9002 } else { 9001 };
        Self { geo_keys: GeoKeys::of_codes(&[(geo_keys::LINEAR_UNIT, unit)]), ..Self::default() }
    }

    /// From the text of a .prj file. Also gives the metres in a unit of height, if it says.
    pub fn of_text(text: &str) -> Option<(Self, Option<f64>)> {
        let Some(described) = wkt::read(text) else {
            let (code, height_unit) = wkt::read_keys(text);
            return Some((Self::of_code(code?), height_unit));
        };
        // Heights are written in metres, whatever a vertical system says.
        let horizontal = text.find(",VERT").map_or(text, |end| &text[..end]);
        let start = ["PROJC", "GEOGC"].iter().find_map(|keyword| horizontal.find(keyword));
        let kept = if described.height_unit.is_some() { &horizontal[start.unwrap_or(0)..] } else { text };
        let system = Self { epsg: described.epsg, wkt: Some(kept.trim().into()), ..Self::default() };
        Some((system.shortened(), described.height_unit))
    }

    pub fn of_keys(mut keys: GeoKeys) -> Self {
        let described = keys.text(geo_keys::PROJECTED_CITATION).strip_prefix(ESRI_PREFIX).and_then(Self::of_text);
        if let Some((system, _)) = described {
            return system;
        }
        keys.0.retain(|&(key, _)| key != geo_keys::RASTER && key < geo_keys::VERTICAL_SYSTEM);
        Self { epsg: keys.epsg(), wkt: None, geo_keys: keys }.shortened()
    }

    /// Its code alone, if that says it all.
    fn shortened(self) -> Self {
        let known = self.epsg.filter(|&code| epsg::lookup(code).is_some()).map(Self::of_code);
        known.filter(|known| known.definition().unit == self.definition().unit).unwrap_or(self)
    }

    pub fn definition(&self) -> Definition {
        if let Some(described) = self.wkt.as_deref().and_then(wkt::read) {
            return described.definition;
        }
        match self.epsg.and_then(epsg::lookup).filter(|_| self.geo_keys.is_empty()) {
            Some((_, projection)) => {
                let unit =
                    if projection.method == Method::Geographic { MapUnit::Degrees } else { MapUnit::Lengths(1.0) };
                Definition { unit, projection: Some(projection), is_wgs84: true }
            }
            None => self.keys().definition(),
        }
    }

    /// Whether it names no place on Earth.
    pub fn is_local(&self) -> bool {
        self.epsg.is_none() && self.wkt.is_none() && self.geo_keys.code(geo_keys::MODEL).is_none()
    }

    /// Whether coordinates mean the same in both.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_converted = |system: &Self| system.definition().conversion().is_some();
        self == other
            || (self.epsg.is_some() && self.epsg == other.epsg)
            || (is_converted(self) && self.definition() == other.definition())
    }

    /// For messages.
    pub fn title(&self) -> String {
        self.epsg.map_or("a system with no EPSG code".into(), |code| format!("EPSG:{code}"))
    }

    /// As GeoJSON's `crs` has it.
    pub fn name(&self) -> Option<String> {
        let local = || self.is_local().then(|| r#"LOCAL_CS["Local",UNIT["metre",1]]"#.into());
        self.epsg.map(|code| format!("urn:ogc:def:crs:EPSG::{code}")).or_else(|| self.text()).or_else(local)
    }

    /// For a GeoTIFF.
    pub fn keys(&self) -> GeoKeys {
        if !self.geo_keys.is_empty() {
            return self.geo_keys.clone();
        }
        let described = self.wkt.as_deref().and_then(wkt::read).map(|described| described.definition.unit);
        let Some(code) = self.epsg.and_then(|code| u16::try_from(code).ok()) else {
            let Some(text) = &self.wkt else { return GeoKeys::default() };
            let citation = (geo_keys::PROJECTED_CITATION, KeyValue::Text(format!("{ESRI_PREFIX}{text}")));
            return GeoKeys(vec![(geo_keys::MODEL, KeyValue::Code(USER_DEFINED)), citation]);
        };
        // The geographic systems that were numbered first all lie in this range.
        let seems_degrees = match epsg::lookup(code.into()) {
            Some((datum, _)) => datum == u32::from(code),
            None => (4001..5000).contains(&code),
        };
        if described.map_or(seems_degrees, |unit| unit == MapUnit::Degrees) {
            return GeoKeys::of_codes(&[(geo_keys::MODEL, 2), (geo_keys::GEOGRAPHIC_SYSTEM, code)]);
        }
        let mut keys = GeoKeys::of_codes(&[(geo_keys::MODEL, 1), (geo_keys::PROJECTED_SYSTEM, code)]);
        if let Some(MapUnit::Lengths(foot @ ..1.0)) = described {
            keys.0.push((geo_keys::LINEAR_UNIT, KeyValue::Code(if foot == super::FOOT { 9002 } else { 9003 })));
        }
        keys
    }

    /// For a .prj file. A code that is not understood has none.
    pub fn text(&self) -> Option<String> {
        let Definition { unit, projection, .. } = self.definition();
        self.wkt.clone().or_else(|| wkt::write(self.keys().datum()?, projection?, unit.scale()))
    }
}

impl MapUnit {
    /// What a coordinate is multiplied by for a projection, which takes metres or degrees.
    fn scale(self) -> f64 {
        if let Self::Lengths(metres) = self { metres } else { 1.0 }
    }
}

impl Definition {
    /// The projection, and the metres in a unit, if it can be converted to and from the positions of GPS.
    pub fn conversion(self) -> Option<(Projection, f64)> {
        self.projection.filter(|_| self.is_wgs84).map(|projection| (projection, self.unit.scale()))
    }
}
