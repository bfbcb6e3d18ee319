//! The EPSG codes of the systems that elevation is most often published in.

use super::{Method, Projection};

/// A geographic system's code, and ESRI's name for its datum. Each lies within about two metres of WGS 84.
pub const DATUMS: [(u32, &str); 13] = [
    (4326, "WGS_1984"),
    (4258, "ETRS_1989"),
    (4269, "North_American_1983"),
    (4617, "North_American_1983_CSRS"),
    (6318, "NAD_1983_2011"),
    (4283, "GDA_1994"),
    (7844, "GDA2020"),
    (4167, "NZGD_2000"),
    (4171, "RGF_1993"),
    (4619, "SWEREF99"),
    (4612, "JGD_2000"),
    (6668, "JGD_2011"),
    (4674, "SIRGAS_2000"),
];

/// The code of the geographic system that it is built on, and its projection.
pub fn lookup(code: u32) -> Option<(u32, Projection)> {
    let mercator = |longitude, parallel, false_origin| Projection {
        origin: [longitude, 0.0],
        parallels: [parallel; 2],
        false_origin,
        ..Projection::plain(Method::Mercator)
    };
    Some(match code {
        _ if DATUMS.iter().any(|datum| datum.0 == code) => (code, Projection::plain(Method::Geographic)),
        3857 | 3785 | 102_100 | 102_113 | 900_913 => (4326, Projection::plain(Method::WebMercator)),
        3395 => (4326, mercator(0.0, 0.0, [0.0; 2])),
        3832 => (4326, mercator(150.0, 0.0, [0.0; 2])),
        3994 => (4326, mercator(100.0, -41.0, [0.0; 2])),
        5641 => (4674, mercator(-43.0, -2.0, [5e6, 1e7])),
        32601..=32660 => (4326, Projection::utm(code - 32600, false)),
        32701..=32760 => (4326, Projection::utm(code - 32700, true)),
        25828..=25837 => (4258, Projection::utm(code - 25800, false)),
        26901..=26923 => (4269, Projection::utm(code - 26900, false)),
        6330..=6348 => (6318, Projection::utm(code - 6329, false)),
        28348..=28358 => (4283, Projection::utm(code - 28300, true)),
        7846..=7859 => (7844, Projection::utm(code - 7800, true)),
        3067 => (4258, Projection::utm(35, false)),
        3006 => (4619, Projection::utm(33, false)),
        2193 => (4167, Projection::transverse([173.0, 0.0], 0.9996, [1.6e6, 1e7])),
        2154 => {
            let conic = Projection::plain(Method::LambertConic);
            (4171, Projection { origin: [3.0, 46.5], false_origin: [7e5, 6.6e6], parallels: [49.0, 44.0], ..conic })
        }
        _ => return None,
    })
}

/// The code of a system that was only described. Where two are alike, the higher is the more general.
pub fn identify(datum: u32, projection: Projection) -> Option<u32> {
    match projection.method {
        Method::WebMercator => Some(3857),
        _ => (2000..=32760).rev().find(|&code| lookup(code) == Some((datum, projection))),
    }
}
