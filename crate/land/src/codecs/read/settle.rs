//! What is the same for every format, and is decided for all tiles at once: units, voids and the sea.

use serde_json::json;

use super::options::HeightUnit;
use super::sheet::flip;
use super::{Cause, GeoTransform, ReadOptions, Sheet, ValueUnit, ask, strays};
use crate::codecs::{Heightmap, Unit, sea};
use crate::field::Grid;
use crate::geography::{CoordinateSystem, Georeference, MapUnit, Metadata};

/// Filters and erosion leave a picture's floats this far beyond 0 and 1.
const OVERSHOT: std::ops::RangeInclusive<f32> = -0.25..=1.25;

pub fn settle(mut sheet: Sheet, options: &ReadOptions) -> Result<Heightmap, Cause> {
    let is_flipped = options.flip.unwrap_or(sheet.is_south_first);
    if is_flipped {
        flip(&mut sheet.heights);
        sheet.regridded.clear();
    }
    let is_ours = sheet.label.is_some();
    if sheet.values != ValueUnit::Fractions && !is_ours {
        let stated = if let ValueUnit::Of(metres) = sheet.values { metres } else { 1.0 };
        let metres = options.height_unit.and_then(HeightUnit::metres).unwrap_or(stated);
        sheet.notes.extend(strays::make_void(&mut sheet.heights, metres));
    }
    let voids = sheet.heights.count(f32::is_nan);
    if voids == sheet.heights.values.len() {
        return Err("it holds only voids".into());
    }
    let cell_size = super::transform::cell_size(&mut sheet, options)?;
    let georeference = cell_size.and_then(|cell_size| georeference(&sheet, cell_size));
    georeference.iter().try_for_each(Georeference::check)?;
    // Our own ASCII grids have no room for a label, but they alone lie nowhere and name no unit.
    let may_be_ours =
        is_ours || sheet.transform.is_some() && georeference.is_none() && sheet.system == CoordinateSystem::default();
    let is_survey = !may_be_ours && sheet.values != ValueUnit::Unstated;
    let unit = make_metres(&mut sheet, options)?;
    let Sheet { heights, mut step, label, regridded, mut notes, .. } = sheet;
    if voids > 0 {
        let are = if voids == 1 { "sample has no height, and is" } else { "samples have no height, and are" };
        notes.push(format!("{voids} {are} filled in from the ground nearby ({} of the map).", share(voids, &heights)));
    }
    if unit == Unit::Fraction && step.is_none() && heights.level().is_none() && has_256_levels(&heights) {
        step = Some(1.0 / 255.0);
    }
    if step.is_some() {
        notes.push("It has at most 256 levels, so gentle slopes may show steps.".into());
    }
    let mut metadata = Metadata { georeference, ..label.map(|label| label.metadata).unwrap_or_default() };
    if let Some(sea) = (is_survey && unit == Unit::Meter).then(|| sea::flat_samples(&heights)).flatten() {
        metadata.sea_level = Some(sea::RAISED);
        let share = share(sea, &heights);
        notes.push(format!("{share} of it lies at exactly 0 m and was taken as sea."));
    }
    Ok(Heightmap { heights, unit, cell_size, step, is_flipped, regridded, metadata, notes })
}

/// A grid that starts at nothing, in no system, says only how wide its cells are.
fn georeference(sheet: &Sheet, cell_size: [f64; 2]) -> Option<Georeference> {
    let GeoTransform { first, step } = sheet.transform?;
    let is_at_nothing = first.iter().all(|part| part.abs() < 1e-6 * step[0]);
    let scale = [0, 1].map(|axis| step[axis] / cell_size[axis]);
    (!is_at_nothing || !sheet.system.is_local()).then(|| Georeference {
        origin: first,
        scale,
        system: sheet.system.clone(),
    })
}

fn share(samples: usize, heights: &Grid) -> String {
    match 100.0 * samples as f64 / heights.values.len() as f64 {
        ..0.1 => "under 0.1%".into(),
        percent @ (..10.0 | 99.0..) => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// Does nothing to fractions.
fn make_metres(sheet: &mut Sheet, options: &ReadOptions) -> Result<Unit, Cause> {
    let metres = match (sheet.values, options.height_unit.map(HeightUnit::metres)) {
        (ValueUnit::Fractions, _) | (_, Some(None)) => return Ok(Unit::Fraction),
        (_, Some(Some(metres))) | (ValueUnit::Of(metres), None) => metres,
        (ValueUnit::Unstated, None) => match sheet.heights.range() {
            [low, high] if low >= 0.0 && high <= 1.0 => return Ok(Unit::Fraction),
            [low, high] if OVERSHOT.contains(&low) && OVERSHOT.contains(&high) => {
                let cause = format!("its values from {low} to {high} could be fractions or metres; give heightUnit");
                return Err(ask(cause, json!({ "heightUnit": "fraction" })));
            }
            _ => 1.0,
        },
        (ValueUnit::Lengths, None) => match sheet.system.definition().unit {
            MapUnit::Lengths(foot @ 0.3..0.31) if options.cell_unit.is_none() => {
                let note =
                    "Its cells are in feet, so its heights were taken as feet too; heightUnit can say otherwise.";
                sheet.notes.push(note.into());
                foot
            }
            _ => 1.0,
        },
    };
    sheet.rescale(metres, 0.0);
    Ok(Unit::Meter)
}

/// An 8-bit picture is often saved again with more bits.
fn has_256_levels(fractions: &Grid) -> bool {
    let is_level = |value: &f32| value.is_nan() || (value * 255.0 - (value * 255.0).round()).abs() < 1e-4;
    fractions.values.iter().all(is_level)
}
