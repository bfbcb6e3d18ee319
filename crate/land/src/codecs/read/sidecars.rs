//! The small files that lie beside a grid and say what it does not.

use std::borrow::Cow;

use super::transform::Affine;
use super::{Cause, Sheet, ValueUnit, extension, text, tiff};
use crate::geography::{CoordinateSystem, metres_in};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sidecar {
    /// .hdr
    Header,
    /// .tfw and its kin.
    World,
    /// .prj
    Projection,
    /// .aux.xml, where GDAL keeps what a format cannot.
    Auxiliary,
    /// .msk
    Mask,
}

/// Those of one grid.
#[derive(Default)]
pub struct Sidecars(pub Vec<(Sidecar, Vec<u8>)>);

impl Sidecar {
    /// What a file is, and the name of its grid with or without the extension.
    pub fn named(name: &str) -> Option<(Self, &str)> {
        let (stem, _) = name.rsplit_once('.')?;
        Some(match extension(name).as_str() {
            "hdr" => (Self::Header, stem),
            "prj" => (Self::Projection, stem),
            "msk" => (Self::Mask, stem),
            "xml" if extension(stem) == "aux" => (Self::Auxiliary, &stem[..stem.len() - 4]),
            "wld" | "tfw" | "tifw" | "tiffw" | "pgw" | "pngw" | "jgw" | "jpgw" | "jpw" | "bpw" | "bmpw" | "blw"
            | "bilw" | "flw" | "wpw" => (Self::World, stem),
            _ => return None,
        })
    }
}

impl Sidecars {
    fn bytes(&self, kind: Sidecar) -> Option<&[u8]> {
        self.0.iter().find(|own| own.0 == kind).map(|own| &own.1[..])
    }

    pub(super) fn text(&self, kind: Sidecar) -> Option<Cow<'_, str>> {
        self.bytes(kind).map(text::decoded)
    }

    /// Whether they give a grid a place.
    pub(super) fn have_place(&self) -> bool {
        self.bytes(Sidecar::World).is_some()
            || self.text(Sidecar::Auxiliary).is_some_and(|own| own.contains("GeoTransform"))
    }

    /// Adds what they say, and the file itself did not.
    pub(super) fn complete(&self, mut sheet: Sheet) -> Result<Sheet, Cause> {
        if let Some(mask) = self.bytes(Sidecar::Mask) {
            let mask = tiff::first_band(mask).map_err(|cause| format!("its .msk file: {cause}"))?;
            if mask.whole() == sheet.heights.whole() {
                sheet.hide(&mask);
            }
        }
        if let Some(auxiliary) = self.text(Sidecar::Auxiliary) {
            add_auxiliary(&mut sheet, &auxiliary)?;
        }
        if let Some(world) = self.text(Sidecar::World).filter(|_| sheet.transform.is_none()) {
            let numbers: Option<Vec<_>> = text::words(&world, false).map(text::number).collect();
            let Some(&[a, c, b, d, x, y]) = numbers.as_deref() else {
                return Err("its world file is not six numbers".into());
            };
            Affine { first: [x, y], to_next_column: [a, c], to_next_row: [b, d] }.place(&mut sheet)?;
        }
        if let Some(projection) = self.text(Sidecar::Projection) {
            add_system(&mut sheet, &projection);
        }
        if sheet.transform.is_some() {
            sheet.zoom = None;
        }
        Ok(sheet)
    }
}

fn add_system(sheet: &mut Sheet, text: &str) {
    let Some((system, height_unit)) = CoordinateSystem::of_text(text) else {
        return sheet
            .notes
            .push("The coordinate system in the file beside it is not understood, and was left out.".into());
    };
    if sheet.system.epsg.is_none() && (sheet.system.is_local() || sheet.system.definition().projection.is_none()) {
        sheet.system = system;
    }
    if let Some(metres) = height_unit.filter(|_| matches!(sheet.values, ValueUnit::Lengths | ValueUnit::Unstated)) {
        sheet.values = ValueUnit::Of(metres);
    }
}

fn add_auxiliary(sheet: &mut Sheet, xml: &str) -> Result<(), Cause> {
    let document = text::xml(xml).map_err(|cause| format!("its .aux.xml file is damaged ({cause})"))?;
    let item = |name: &str| document.descendants().find(|node| node.has_tag_name(name)).and_then(|node| node.text());
    let number = |name| item(name).and_then(|own| text::number(own.trim()));
    let is_scaled = number("Scale").or(number("Offset")).is_some();
    // A picture's marks and scale are those of its stored values, and not of their fractions.
    let largest = if sheet.step.is_some() { 255.0 } else { 65535.0 };
    let is_picture = sheet.values == ValueUnit::Fractions;
    if let Some(mark) = number("NoDataValue") {
        sheet.make_void(mark as f32 / if is_picture { largest } else { 1.0 });
    }
    if is_scaled {
        let scale = number("Scale").unwrap_or(1.0) * if is_picture { largest.into() } else { 1.0 };
        sheet.rescale(scale, number("Offset").unwrap_or(0.0));
        sheet.values = ValueUnit::Lengths;
    }
    if let Some(metres) = item("UnitType").and_then(metres_in).filter(|_| sheet.values != ValueUnit::Fractions) {
        sheet.values = ValueUnit::Of(metres);
    }
    let numbers = Vec::from_iter(text::words(item("GeoTransform").unwrap_or(""), true).filter_map(text::number));
    if let (&[x, a, b, y, c, d], None) = (&numbers[..], sheet.transform) {
        Affine { first: [x, y], to_next_column: [a, c], to_next_row: [b, d] }.centered().place(sheet)?;
    }
    item("SRS").into_iter().for_each(|system| add_system(sheet, system));
    Ok(())
}
