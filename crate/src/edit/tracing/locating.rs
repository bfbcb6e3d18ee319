//! Finds where a file's coordinates lie on a map.

use crate::codecs::Cause;
use crate::codecs::read::in_command;
use crate::field::{Frame, Region};
use crate::formats::Drawing;
use crate::geography::{CoordinateSystem, Georeference};

pub type Locate<'a> = Box<dyn Fn([f64; 2]) -> [f64; 2] + 'a>;

/// From the file's coordinates to the map's metres.
pub fn locator<'a>(drawing: &Drawing, map: &'a Georeference, frame: Frame, file: &str) -> Result<Locate<'a>, Cause> {
    let code = drawing
        .system
        .as_ref()
        .filter(|name| name.contains("EPSG:"))
        .and_then(|name| name.rsplit(':').next()?.parse().ok());
    let mut all = drawing.figures.iter().flat_map(|figure| &figure.points);
    let is_on_globe = all.all(|[east, north]| east.abs() <= 360.0 && north.abs() <= 90.0);
    let system = match &drawing.system {
        Some(name) if map.system.name().as_ref() == Some(name) => map.system.clone(),
        Some(name) if name.ends_with("CRS84") => CoordinateSystem::of_code(4326),
        Some(name) => {
            code.map(CoordinateSystem::of_code).or_else(|| Some(CoordinateSystem::of_text(name)?.0)).unwrap_or_default()
        }
        None if is_on_globe => CoordinateSystem::of_code(4326),
        // It breaks the standard, as files that are made for one survey often do.
        None => map.system.clone(),
    };
    if system.is_like(&map.system) && system.definition().conversion().is_none() {
        return Ok(Box::new(|coordinates| map.place(coordinates)));
    }
    if map.system.is_local() {
        return Err("this map does not know where on Earth it lies. Open a real place first, or a survey that names its coordinate system".into());
    }
    match system.definition().conversion().zip(map.from_globe(Region::of(frame).center())) {
        Some(((projection, unit), from_globe)) => {
            Ok(Box::new(move |own| from_globe(projection.inverse(own.map(|part| part * unit)))))
        }
        None => {
            let target = map.system.epsg.map_or("MAP.prj".into(), |code| format!("EPSG:{code}"));
            let [own, other] = [&system, &map.system].map(CoordinateSystem::title);
            Err(format!(
                "it is in {own}, and the map in {other}. Convert it with: ogr2ogr -t_srs {target} converted.geojson {}",
                in_command(file)
            )
            .into())
        }
    }
}
