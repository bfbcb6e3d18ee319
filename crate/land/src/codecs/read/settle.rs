//! What is the same for every format, and is decided for all tiles at once: units, voids and the sea.

use serde_json::json;

use super::options::HeightUnit;
use super::sheet::flip;
use super::{Cause, ReadOptions, Sheet, ValueUnit, ask, strays};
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
        sheet.notes.extend(strays::make_void(&mut sheet.heights));
    }
    let voids = sheet.heights.count(f32::is_nan);
    if voids == sheet.heights.values.len() {
        return Err("it holds only voids".into());
    }
    let cell_size = super::transform::cell_size(&mut sheet, options)?;
    let is_surveyed = !is_ours && sheet.values != ValueUnit::Unstated;
    let unit = make_metres(&mut sheet, options)?;
    let Sheet { heights, transform, system, mut step, label, regridded, mut notes, .. } = sheet;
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
    // A grid that starts at nothing, in no system, says only how wide its cells are.
    let is_at_nothing = transform.is_some_and(|own| own.first.iter().all(|part| part.abs() < 1e-6 * own.step[0]));
    let is_placed = !is_at_nothing || !system.is_local();
    // Our own ASCII grids are like that, and have no room for a label.
    let is_survey = is_surveyed && (is_placed || system != CoordinateSystem::default());
    let georeference = transform.zip(cell_size).filter(|_| is_placed).map(|(transform, cell_size)| Georeference {
        origin: transform.first,
        scale: [0, 1].map(|axis| transform.step[axis] / cell_size[axis]),
        system,
    });
    georeference.iter().try_for_each(Georeference::check)?;
    let mut metadata = Metadata { georeference, ..label.map(|label| label.metadata).unwrap_or_default() };
    if let Some(sea) = (is_survey && unit == Unit::Meter).then(|| sea::flat_samples(&heights)).flatten() {
        metadata.sea_level = Some(sea::RAISED);
        let share = share(sea, &heights);
        notes.push(format!("{share} of it lies at exactly 0 m and was taken as sea."));
    }
    Ok(Heightmap { heights, unit, cell_size, step, is_flipped, regridded, metadata, notes })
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
