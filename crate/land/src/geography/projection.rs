//! The projections that most surveys use, on the WGS 84 ellipsoid.
//!
//! The formulas are those of IOGP Guidance Note 7-2. All four are conformal, so they share the isometric latitude.

use std::f64::consts::FRAC_PI_2;

use libm::{asinh, atan, atan2, atanh, cos, cosh, exp, hypot, log, sin, sinh, tan};

pub const EQUATOR_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);
/// The third flattening, which Krüger's series are in powers of.
const N: f64 = FLATTENING / (2.0 - FLATTENING);
/// That of a circle as long as a meridian.
const MERIDIAN_RADIUS: f64 = EQUATOR_RADIUS / (1.0 + N) * (1.0 + N * N / 4.0);
/// Three terms are good to a millimetre within 3000 km of the central meridian.
const FORWARD_SERIES: [f64; 3] =
    [N * (0.5 - N * (2.0 / 3.0 - N * 5.0 / 16.0)), N * N * (13.0 / 48.0 - N * 0.6), N * N * N * 61.0 / 240.0];
const INVERSE_SERIES: [f64; 3] =
    [-N * (0.5 - N * (2.0 / 3.0 - N * 37.0 / 96.0)), -N * N * (1.0 / 48.0 + N / 15.0), -N * N * N * 17.0 / 480.0];
/// Each gains more than two digits.
const LATITUDE_ROUNDS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    /// Longitude and latitude as they are.
    Geographic,
    WebMercator,
    Mercator,
    TransverseMercator,
    LambertConic,
}

/// Angles are in degrees, and a position on the globe is a longitude and then a latitude.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projection {
    pub method: Method,
    pub origin: [f64; 2],
    /// The origin's easting and northing, in metres.
    pub false_origin: [f64; 2],
    pub scale: f64,
    /// The latitudes at which Mercator's and Lambert's are at that scale.
    pub parallels: [f64; 2],
}

/// A parallel's radius, as a share of the equator's.
fn parallel_radius(latitude: f64) -> f64 {
    let (sine, cosine) = libm::sincos(latitude.to_radians());
    cosine / (1.0 - ECCENTRICITY_SQUARED * sine * sine).sqrt()
}

/// On the ground, east and north.
pub fn metres_in_degree(latitude: f64) -> [f64; 2] {
    let sine = sin(latitude.to_radians());
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    let meridian = (1.0 - ECCENTRICITY_SQUARED) / (squeeze * squeeze.sqrt());
    [parallel_radius(latitude), meridian].map(|share| (share * EQUATOR_RADIUS).to_radians())
}

/// What the ellipsoid takes from the sphere's isometric latitude.
fn flattened(radians: f64) -> f64 {
    let eccentricity = ECCENTRICITY_SQUARED.sqrt();
    eccentricity * atanh(eccentricity * sin(radians))
}

fn isometric(latitude: f64) -> f64 {
    asinh(tan(latitude.to_radians())) - flattened(latitude.to_radians())
}

fn latitude_of(isometric: f64) -> f64 {
    (0..LATITUDE_ROUNDS).fold(0.0, |radians, _| atan(sinh(isometric + flattened(radians)))).to_degrees()
}

/// Between the transverse projections of the sphere and of the ellipsoid, east and north in radians.
fn kruger([east, north]: [f64; 2], series: [f64; 3]) -> [f64; 2] {
    series.into_iter().zip([2.0, 4.0, 6.0]).fold([east, north], |[x, y], (weight, order)| {
        let (sine, cosine) = libm::sincos(order * north);
        [x + weight * cosine * sinh(order * east), y + weight * sine * cosh(order * east)]
    })
}

/// From −180 to 180.
fn wrapped(longitude: f64) -> f64 {
    longitude - 360.0 * (longitude / 360.0).round()
}

impl Projection {
    pub const fn plain(method: Method) -> Self {
        Self { method, origin: [0.0; 2], false_origin: [0.0; 2], scale: 1.0, parallels: [0.0; 2] }
    }

    pub const fn transverse(origin: [f64; 2], scale: f64, false_origin: [f64; 2]) -> Self {
        Self { origin, scale, false_origin, ..Self::plain(Method::TransverseMercator) }
    }

    /// As a file has it. With no standard parallels, it is true to scale at its origin.
    pub(super) fn described(
        method: Method,
        origin: [f64; 2],
        false_origin: [f64; 2],
        scale: f64,
        [first, second]: [Option<f64>; 2],
    ) -> Self {
        let first = first.unwrap_or(origin[1]);
        let projection = Self { method, origin, false_origin, scale, parallels: [first, second.unwrap_or(first)] };
        match method {
            Method::Mercator => Self { origin: [origin[0], 0.0], ..projection },
            Method::LambertConic => projection,
            _ => Self { parallels: [0.0; 2], ..projection },
        }
    }

    pub fn utm(zone: u32, is_south: bool) -> Self {
        Self::transverse([f64::from(zone) * 6.0 - 183.0, 0.0], 0.9996, [5e5, if is_south { 1e7 } else { 0.0 }])
    }

    pub fn forward(&self, [longitude, latitude]: [f64; 2]) -> [f64; 2] {
        if self.method == Method::Geographic {
            return [longitude, latitude];
        }
        let [x, y] = self.unplaced(wrapped(longitude - self.origin[0]).to_radians(), latitude);
        let [_, origin] = self.unplaced(0.0, self.origin[1]);
        [self.false_origin[0] + self.scale * x, self.false_origin[1] + self.scale * (y - origin)]
    }

    pub fn inverse(&self, [easting, northing]: [f64; 2]) -> [f64; 2] {
        let x = (easting - self.false_origin[0]) / self.scale;
        let y = (northing - self.false_origin[1]) / self.scale + self.unplaced(0.0, self.origin[1])[1];
        let (turn, latitude) = match self.method {
            Method::Geographic => return [wrapped(easting), northing],
            Method::WebMercator => (x / EQUATOR_RADIUS, atan(sinh(y / EQUATOR_RADIUS)).to_degrees()),
            Method::Mercator => (x / self.cylinder(), latitude_of(y / self.cylinder())),
            Method::TransverseMercator => {
                let [east, north] = kruger([x / MERIDIAN_RADIUS, y / MERIDIAN_RADIUS], INVERSE_SERIES);
                (atan2(sinh(east), cos(north)), latitude_of(atanh(sin(north) / cosh(east))))
            }
            Method::LambertConic => {
                let (opening, radius) = self.cone();
                let [x, y] = [x / radius, -y / radius];
                (atan2(x, y) / opening, latitude_of(-log(hypot(x, y)) / opening))
            }
        };
        [wrapped(self.origin[0] + turn.to_degrees()), latitude]
    }

    /// The metres on the ground in one of the map's. Other projections than Mercator's keep near one where they are used.
    pub fn ground_scale(&self, position: [f64; 2]) -> f64 {
        let [_, latitude] = self.inverse(position);
        match self.method {
            Method::WebMercator => cos(latitude.to_radians()),
            Method::Mercator => parallel_radius(latitude) * EQUATOR_RADIUS / self.cylinder() / self.scale,
            _ => 1.0,
        }
    }

    /// Before the scale and the origin. `turn` is in radians from the central meridian.
    fn unplaced(&self, turn: f64, latitude: f64) -> [f64; 2] {
        match self.method {
            Method::Geographic => [0.0; 2],
            Method::WebMercator => [turn, asinh(tan(latitude.to_radians()))].map(|part| part * EQUATOR_RADIUS),
            Method::Mercator => [turn, isometric(latitude)].map(|part| part * self.cylinder()),
            // The far side of the globe has no place on it.
            Method::TransverseMercator if turn.abs() >= FRAC_PI_2 => [f64::NAN; 2],
            Method::TransverseMercator => {
                let isometric = isometric(latitude);
                let on_sphere = [atanh(sin(turn) / cosh(isometric)), atan2(sinh(isometric), cos(turn))];
                kruger(on_sphere, FORWARD_SERIES).map(|part| part * MERIDIAN_RADIUS)
            }
            Method::LambertConic => {
                let (opening, radius) = self.cone();
                let from_apex = radius * exp(-opening * isometric(latitude));
                [from_apex * sin(opening * turn), -from_apex * cos(opening * turn)]
            }
        }
    }

    /// Its radius.
    fn cylinder(&self) -> f64 {
        EQUATOR_RADIUS * parallel_radius(self.parallels[0])
    }

    /// The share of a circle that it unrolls to, and the equator's distance from its apex.
    fn cone(&self) -> (f64, f64) {
        let [first, second] = self.parallels;
        let opening = match first == second {
            true => sin(first.to_radians()),
            false => log(parallel_radius(first) / parallel_radius(second)) / (isometric(second) - isometric(first)),
        };
        (opening, self.cylinder() * exp(opening * isometric(first)) / opening)
    }
}
