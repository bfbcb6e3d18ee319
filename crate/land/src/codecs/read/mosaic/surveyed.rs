//! Places tiles by their coordinates, on the finest grid that any of them has.

use super::{Arrangement, Mosaic};
use crate::codecs::Regridded;
use crate::codecs::heightmap::{MAX_FILE_CELLS, check_size};
use crate::codecs::read::{Cause, GeoTransform};
use crate::field::Rectangle;
use crate::geography::MapUnit;

/// How far, in cells, a tile may lie off the grid of the others and not be resampled.
const SLACK: f64 = 0.1;
/// The way that rows count against northings.
const SIGNS: [f64; 2] = [1.0, -1.0];

pub fn arrange(mosaic: &mut Mosaic) -> Result<Arrangement, Cause> {
    let transforms: Option<Vec<_>> = mosaic.sheets.iter().map(|sheet| sheet.transform).collect();
    let mut transforms = transforms.ok_or("only some of them have map coordinates")?;
    let mut placed = mosaic.sheets.iter().zip(&mosaic.names).filter(|(sheet, _)| !sheet.system.is_local());
    if let Some((first, first_name)) = placed.next() {
        if let Some((other, name)) = placed.find(|(sheet, _)| !sheet.system.is_like(&first.system)) {
            let [one, other] = [first, other].map(|sheet| sheet.system.title());
            let advice = "Join them with: gdalwarp TILES joined.tif";
            return Err(format!("{first_name} is in {one}, and {name} in {other}. {advice}").into());
        }
        if first.system.definition().unit == MapUnit::Degrees {
            cross_date_line(&mut transforms);
        }
    }
    let finest = [0, 1].map(|axis| {
        transforms
            .iter()
            .fold(transforms[0], |best, own| if own.step[axis] < best.step[axis] * (1.0 - 1e-6) { *own } else { best })
    });
    let grid = GeoTransform {
        first: [0, 1].map(|axis| finest[axis].first[axis]),
        step: [0, 1].map(|axis| finest[axis].step[axis]),
    };
    let mut starts = Vec::new();
    let mut resampled = 0;
    for (sheet, own) in mosaic.sheets.iter_mut().zip(transforms) {
        let sides = [sheet.heights.width, sheet.heights.height].map(|side| side as f64);
        let at = [0, 1].map(|axis| SIGNS[axis] * (own.first[axis] - grid.first[axis]) / grid.step[axis]);
        let ratio = [0, 1].map(|axis| own.step[axis] / grid.step[axis]);
        let fits = |axis: usize| {
            ((ratio[axis] - 1.0) * sides[axis]).abs() < SLACK && (at[axis] - at[axis].round()).abs() < SLACK
        };
        if fits(0) && fits(1) {
            starts.push(at.map(f64::round));
            continue;
        }
        // It gets the samples that lie within its own outer cells.
        let edge = |axis: usize, cells: f64| (at[axis] + (cells - 0.5) * ratio[axis] - 1e-6).ceil();
        let start = [0, 1].map(|axis| edge(axis, 0.0));
        let [width, height] = [0, 1].map(|axis| (edge(axis, sides[axis]) - start[axis]) as usize);
        check_size(width, height)?;
        mosaic.cells += width * height;
        if mosaic.cells > 3 * MAX_FILE_CELLS / 2 {
            return Err(format!("on the finest of their grids, the tiles have more than {MAX_FILE_CELLS} cells").into());
        }
        let area = Rectangle { column: 0, row: 0, width, height };
        let regridded = Regridded { area, offset: [0, 1].map(|axis| start[axis] - at[axis]), ratio };
        sheet.heights = regridded.repeat(&sheet.heights)?;
        sheet.regridded = vec![regridded];
        starts.push(start);
        resampled += 1;
    }
    let least = [0, 1].map(|axis| starts.iter().fold(f64::INFINITY, |least, start| least.min(start[axis])));
    let corners = Vec::from_iter(starts.iter().map(|start| [0, 1].map(|axis| (start[axis] - least[axis]) as usize)));
    mosaic.check_apart(&corners)?;
    let first = [0, 1].map(|axis| grid.first[axis] + SIGNS[axis] * least[axis] * grid.step[axis]);
    let note =
        (resampled > 0).then(|| format!("Their grids differ, so {resampled} had to be resampled to the finest."));
    Ok(Arrangement { corners, transform: Some(GeoTransform { first, ..grid }), notes: note.into_iter().collect() })
}

/// Moves the western hemisphere to the east, if the tiles are then closer together.
fn cross_date_line(transforms: &mut [GeoTransform]) {
    let eastern = |longitude: f64| if longitude < 0.0 { longitude + 360.0 } else { longitude };
    let span = |shift: &dyn Fn(f64) -> f64| {
        let longitudes = || transforms.iter().map(|own| shift(own.first[0]));
        longitudes().fold(f64::MIN, f64::max) - longitudes().fold(f64::MAX, f64::min)
    };
    if span(&eastern) < span(&|longitude| longitude) - 180.0 {
        transforms.iter_mut().for_each(|own| own.first[0] = eastern(own.first[0]));
    }
}
