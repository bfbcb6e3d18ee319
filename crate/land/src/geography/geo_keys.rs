//! A coordinate system as a GeoTIFF's keys describe it.

use serde::{Deserialize, Serialize};

use super::{Definition, EQUATOR_RADIUS, FOOT, MapUnit, Method, Projection, SURVEY_FOOT, epsg, metres_in};

pub const MODEL: u16 = 1024;
pub const RASTER: u16 = 1025;
const CITATION: u16 = 1026;
pub const GEOGRAPHIC_SYSTEM: u16 = 2048;
const SEMI_MAJOR_AXIS: u16 = 2057;
pub const PROJECTED_SYSTEM: u16 = 3072;
pub const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
pub const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
pub const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;
/// The value of a key whose subject has no code.
pub const USER_DEFINED: u16 = 32767;
/// What comes before well-known text in a citation.
pub const ESRI_PREFIX: &str = "ESRI PE String = ";
/// As a share of the Earth's. A sphere that differs by more is another planet.
const RADIUS_SLACK: f64 = 0.002;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum KeyValue {
    Code(u16),
    Numbers(Vec<f64>),
    Text(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GeoKeys(pub Vec<(u16, KeyValue)>);

impl GeoKeys {
    pub fn of_codes(codes: &[(u16, u16)]) -> Self {
        Self(codes.iter().map(|&(key, code)| (key, KeyValue::Code(code))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn get(&self, key: u16) -> Option<&KeyValue> {
        self.0.iter().find(|pair| pair.0 == key).map(|pair| &pair.1)
    }

    pub fn code(&self, key: u16) -> Option<u16> {
        if let KeyValue::Code(code) = self.get(key)? { Some(*code) } else { None }
    }

    /// The first of these that it has.
    fn number(&self, keys: &[u16]) -> Option<f64> {
        let found = keys.iter().find_map(|&key| self.get(key))?;
        if let KeyValue::Numbers(numbers) = found { numbers.first().copied() } else { None }
    }

    pub fn text(&self, key: u16) -> &str {
        if let Some(KeyValue::Text(text)) = self.get(key) { text } else { "" }
    }

    fn is_projected(&self) -> bool {
        self.code(MODEL).map_or(self.code(PROJECTED_SYSTEM).is_some(), |model| model == 1)
    }

    fn is_geographic(&self) -> bool {
        self.code(MODEL) == Some(2) || !self.is_projected() && self.code(GEOGRAPHIC_SYSTEM).is_some()
    }

    pub fn epsg(&self) -> Option<u32> {
        let code = self.code(if self.is_geographic() { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM });
        code.filter(|code| (1..USER_DEFINED).contains(code)).map(u32::from)
    }

    fn unit(&self, key: u16) -> Option<f64> {
        match self.code(key)? {
            1025 => Some(0.001),
            1033 => Some(0.01),
            9001 => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(SURVEY_FOOT),
            9036 => Some(1000.0),
            _ => None,
        }
    }

    /// A compound system is cited as "horizontal + vertical", and newer files leave out its unit keys.
    fn cited_feet(&self, part: usize) -> Option<f64> {
        let feet = |key| self.text(key).split(" + ").nth(part).and_then(metres_in).filter(|&metres| metres >= FOOT);
        feet(CITATION).or(feet(PROJECTED_CITATION)).filter(|&metres| metres < 1.0)
    }

    /// In metres.
    pub fn height_unit(&self) -> Option<f64> {
        self.unit(VERTICAL_UNIT).or(self.code(VERTICAL_SYSTEM).map(|system| match system {
            6360 | 5702 => SURVEY_FOOT,
            _ => self.cited_feet(1).unwrap_or(1.0),
        }))
    }

    pub fn definition(&self) -> Definition {
        let is_wgs84 = self.datum().is_some();
        if self.is_geographic() {
            let projection = Some(Projection::plain(Method::Geographic));
            return Definition { unit: MapUnit::Degrees, projection, is_wgs84 };
        }
        let sized = self.number(&[LINEAR_UNIT_SIZE]).filter(|&metres| metres > 0.0);
        let metres = self.unit(LINEAR_UNIT).or(sized).or(self.cited_feet(0)).or(self.is_projected().then_some(1.0));
        let unit = metres.map_or(MapUnit::Unstated, MapUnit::Lengths);
        Definition { unit, projection: metres.and_then(|metres| self.projection(metres)), is_wgs84 }
    }

    /// Its code, if it is one that lies on WGS 84.
    pub fn datum(&self) -> Option<u32> {
        let own = self.code(GEOGRAPHIC_SYSTEM).map(u32::from).filter(|&code| code != u32::from(USER_DEFINED));
        epsg::lookup(self.epsg().or(own)?).map(|(datum, _)| datum)
    }

    fn projection(&self, unit: f64) -> Option<Projection> {
        let citation = [self.text(CITATION), self.text(PROJECTED_CITATION)].concat().to_ascii_lowercase();
        let names = ["pseudo-mercator", "pseudo_mercator", "web_mercator", "popular visualisation"];
        if names.iter().any(|name| citation.contains(name)) {
            return Some(Projection::plain(Method::WebMercator));
        }
        if let Some((_, projection)) = self.epsg().and_then(epsg::lookup) {
            return Some(projection);
        }
        if self.number(&[SEMI_MAJOR_AXIS]).is_some_and(|radius| (radius / EQUATOR_RADIUS - 1.0).abs() > RADIUS_SLACK) {
            return None;
        }
        let method = match (self.code(PROJECTION), self.code(METHOD)) {
            (Some(code @ (16001..=16060 | 16101..=16160)), _) => {
                return Some(Projection::utm(u32::from(code % 100), code > 16100));
            }
            (_, Some(1)) => Method::TransverseMercator,
            (_, Some(7)) => Method::Mercator,
            (_, Some(8 | 9)) => Method::LambertConic,
            _ => return None,
        };
        // Each pair is the key of a natural origin, and that of a false one.
        let origin = [[3080, 3084], [3081, 3085]].map(|keys| self.number(&keys).unwrap_or(0.0));
        let false_origin = [[3082, 3086], [3083, 3087]].map(|keys| unit * self.number(&keys).unwrap_or(0.0));
        let parallels = [3078, 3079].map(|key| self.number(&[key]));
        Some(Projection::described(method, origin, false_origin, self.number(&[3092]).unwrap_or(1.0), parallels))
    }
}
