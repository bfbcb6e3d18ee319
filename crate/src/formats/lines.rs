//! The lines, outlines and points of a GeoJSON or a GPX file, in its own coordinates.

use serde_json::Value;

use crate::codecs::Cause;
use crate::codecs::read::xml;

/// JSON takes many times its length in memory.
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Point,
    Line,
    Ring,
}

pub struct Figure {
    pub shape: Shape,
    /// East and north.
    pub points: Vec<[f64; 2]>,
    pub name: Option<String>,
    /// Whether the file calls it a river or a lake.
    pub is_water: bool,
    pub width: Option<f64>,
}

#[derive(Default)]
pub struct Drawing {
    pub figures: Vec<Figure>,
    /// The name of its coordinate system, if it gives one.
    pub system: Option<String>,
    /// The holes in its polygons, which are not read.
    pub holes: usize,
}

impl Drawing {
    pub fn read(bytes: &[u8]) -> Result<Self, Cause> {
        if bytes.len() > MOST_BYTES {
            return Err(format!("it is larger than {} MiB", MOST_BYTES >> 20).into());
        }
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{feff}');
        let mut drawing = Self::default();
        match text.trim_start().bytes().next() {
            None => return Err("the file is empty".into()),
            Some(b'<') => drawing.add_gpx(text)?,
            Some(b'{') => {
                let json: Value =
                    serde_json::from_str(text).map_err(|cause| format!("its JSON is damaged ({cause})"))?;
                drawing.system = json["crs"]["properties"]["name"].as_str().map(Into::into);
                drawing.add_geojson(&json, &Value::Null)?;
            }
            _ => {
                return Err(
                    "it is not a GeoJSON or GPX file in UTF-8. Convert it with: ogr2ogr converted.geojson FILE".into(),
                );
            }
        }
        Ok(drawing)
    }

    fn add_gpx(&mut self, text: &str) -> Result<(), Cause> {
        let document = xml(text).map_err(|cause| format!("its XML is damaged ({cause})"))?;
        if !document.root_element().has_tag_name("gpx") {
            return Err("it is XML, but not GPX. Convert it with: ogr2ogr converted.geojson FILE".into());
        }
        for node in document.descendants() {
            let (shape, owner) = match node.tag_name().name() {
                "wpt" => (Shape::Point, node),
                "rte" => (Shape::Line, node),
                "trkseg" => (Shape::Line, node.parent().unwrap_or(node)),
                _ => continue,
            };
            let stops = node.descendants().filter(|stop| matches!(stop.tag_name().name(), "wpt" | "rtept" | "trkpt"));
            let degrees = |text: Option<&str>| text?.trim().parse().ok().filter(|own: &f64| own.is_finite());
            let points: Option<_> =
                stops.map(|stop| Some([degrees(stop.attribute("lon"))?, degrees(stop.attribute("lat"))?])).collect();
            let points = points.ok_or("one of its points lacks a latitude or a longitude")?;
            let name = owner.children().find(|child| child.has_tag_name("name")).and_then(|name| name.text());
            self.figures.push(Figure { shape, points, name: name.map(Into::into), is_water: false, width: None });
        }
        Ok(())
    }

    /// `properties` are those of the feature that `object` is part of.
    fn add_geojson(&mut self, object: &Value, properties: &Value) -> Result<(), Cause> {
        let kind = object["type"].as_str().ok_or("it is JSON, but not GeoJSON")?;
        let coordinates = &object["coordinates"];
        let (kind, parts) = match kind.strip_prefix("Multi") {
            Some(kind) => (kind, list(coordinates)?),
            None => (kind, std::slice::from_ref(coordinates)),
        };
        for part in parts {
            let (shape, positions) = match kind {
                "FeatureCollection" => {
                    return list(&object["features"])?.iter().try_for_each(|own| self.add_geojson(own, properties));
                }
                "GeometryCollection" => {
                    return list(&object["geometries"])?.iter().try_for_each(|own| self.add_geojson(own, properties));
                }
                "Feature" if object["geometry"].is_null() => return Ok(()),
                "Feature" => return self.add_geojson(&object["geometry"], &object["properties"]),
                "Point" => (Shape::Point, std::slice::from_ref(part)),
                "LineString" => (Shape::Line, list(part)?),
                "Polygon" => {
                    let Some((outer, holes)) = list(part)?.split_first() else { continue };
                    self.holes += holes.len();
                    (Shape::Ring, list(outer)?)
                }
                _ => return Err("it is JSON, but not GeoJSON. Convert it with: ogr2ogr converted.geojson FILE".into()),
            };
            let points: Option<_> = positions.iter().map(|own| Some([own[0].as_f64()?, own[1].as_f64()?])).collect();
            let width = &properties["width"];
            self.figures.push(Figure {
                shape,
                points: points.ok_or("one of its positions is not two numbers")?,
                name: ["name", "Name", "NAME"].iter().find_map(|key| properties[key].as_str()).map(Into::into),
                // OpenStreetMap's keys, and our own.
                is_water: properties["waterway"].is_string()
                    || properties["natural"] == "water"
                    || ["river", "lake"].iter().any(|kind| properties["kind"] == *kind),
                width: width.as_f64().or_else(|| width.as_str()?.trim_end_matches([' ', 'm']).parse().ok()),
            });
        }
        Ok(())
    }
}

fn list(value: &Value) -> Result<&[Value], Cause> {
    Ok(value.as_array().ok_or("its GeoJSON is damaged (a list is missing)")?)
}
