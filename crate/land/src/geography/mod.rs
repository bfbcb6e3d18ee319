//! Where on Earth a map lies.

mod epsg;
pub mod geo_keys;
mod georeference;
mod position;
mod projection;
mod system;
mod wkt;

pub use georeference::{Georeference, Metadata};
pub use position::parse_position;
pub use projection::{EQUATOR_RADIUS, Method, Projection, metres_in_degree};
pub use system::{CoordinateSystem, Definition, MapUnit};

/// In metres.
pub const FOOT: f64 = 0.3048;
pub const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// The metres in a unit of length, by any of the names that files give it.
pub fn metres_in(unit: &str) -> Option<f64> {
    let unit = unit.trim().to_ascii_lowercase();
    let is = |symbol: &str, word: &str| unit == symbol || unit.starts_with(word);
    let has = |words: &[&str]| words.iter().any(|word| unit.contains(word));
    let readings = [
        (has(&["ftus", "us survey f", "foot_us", "us-ft"]), SURVEY_FOOT),
        (unit == "ft" || has(&["(ft)", "foot", "feet"]), FOOT),
        (is("mm", "millimet"), 0.001),
        (is("cm", "centimet"), 0.01),
        (is("dm", "decimet"), 0.1),
        (is("km", "kilomet"), 1000.0),
        (is("m", "met") || unit.starts_with("m "), 1.0),
    ];
    readings.into_iter().find(|reading| reading.0).map(|reading| reading.1)
}
