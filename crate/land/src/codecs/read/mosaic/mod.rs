//! Joins tiles into one map, placed by their coordinates or by the column and row in their names.

mod named;
mod seams;
mod surveyed;

use super::{Cause, GeoTransform, ReadOptions, Sheet, ValueUnit};
use crate::codecs::Regridded;
use crate::codecs::heightmap::{MAX_FILE_CELLS, check_size};
use crate::field::{Grid, Rectangle};
use crate::geography::CoordinateSystem;

#[derive(Default)]
pub struct Mosaic {
    names: Vec<String>,
    sheets: Vec<Sheet>,
    cells: usize,
}

/// Where the tiles go.
struct Arrangement {
    /// Each one's first column and row.
    corners: Vec<[usize; 2]>,
    transform: Option<GeoTransform>,
    /// What was found out, for the user.
    notes: Vec<String>,
}

impl Mosaic {
    pub fn add(&mut self, name: &str, sheet: Sheet) -> Result<(), Cause> {
        self.cells += sheet.heights.values.len();
        // The eighth allows for shared borders.
        if self.cells > MAX_FILE_CELLS + MAX_FILE_CELLS / 8 {
            return Err(format!("the tiles have more than {MAX_FILE_CELLS} cells in all").into());
        }
        self.names.push(name.into());
        self.sheets.push(sheet);
        Ok(())
    }

    pub fn join(mut self, options: &ReadOptions) -> Result<Sheet, Cause> {
        let first = self.sheets.first().ok_or("there is no file")?;
        let (zoom, own_transform) = (first.zoom, first.transform);
        if let Some(other) = self.sheets.iter().position(|sheet| sheet.zoom.zip(zoom).is_some_and(|(a, b)| a != b)) {
            return Err(format!("{} and {} are of different zooms", self.names[0], self.names[other]).into());
        }
        if self.sheets.len() == 1 && zoom.is_none() {
            return Ok(self.sheets.remove(0));
        }
        let values = self.values()?;
        // Files that only say how wide their cells are all lie in one place.
        let are_placed = self.sheets.iter().any(|sheet| sheet.transform != own_transform);
        let Arrangement { corners, transform, notes } = match named::indices(&self.names) {
            Ok(indices) if !are_placed => named::arrange(&self, indices, options)?,
            Err(cause) if !are_placed && own_transform.is_none() => return Err(cause),
            _ => surveyed::arrange(&mut self)?,
        };
        let ends = corners.iter().zip(&self.sheets).map(|([column, row], Sheet { heights, .. })| {
            [column.saturating_add(heights.width), row.saturating_add(heights.height)]
        });
        let [width, height] = ends.fold([0; 2], |[east, south], end| [east.max(end[0]), south.max(end[1])]);
        check_size(width, height)?;
        let mut joined = Sheet { transform, ..Sheet::new(Grid::level_at(width, height, f32::NAN)?, values) };
        joined.step = self.sheets.iter().map(|sheet| sheet.step).reduce(|a, b| a.and(b)).flatten();
        joined.is_south_first = self.sheets.iter().all(|sheet| sheet.is_south_first);
        joined.label = self.sheets.iter().map(|sheet| sheet.label.clone()).reduce(|a, b| b.and(a)).flatten();
        let stated = self.sheets.iter().map(|sheet| &sheet.system).min_by_key(|system| system.is_local());
        joined.system = zoom.map_or(stated.cloned().unwrap_or_default(), |_| CoordinateSystem::of_code(3857));
        joined.notes.extend((self.sheets.len() > 1).then(|| format!("{} tiles were joined.", self.sheets.len())));
        joined.notes.extend(notes);
        for (sheet, [column, row]) in self.sheets.into_iter().zip(corners) {
            for (index, line) in sheet.heights.rows().enumerate() {
                let known =
                    joined.heights.row_mut(row + index)[column..].iter_mut().zip(line).filter(|pair| !pair.1.is_nan());
                known.for_each(|(target, height)| *target = *height);
            }
            let moved = |own: Regridded| Regridded {
                area: Rectangle { column: column + own.area.column, row: row + own.area.row, ..own.area },
                ..own
            };
            joined.regridded.extend(sheet.regridded.into_iter().map(moved));
            let fresh: Vec<_> = sheet.notes.into_iter().filter(|note| !joined.notes.contains(note)).collect();
            joined.notes.extend(fresh);
        }
        Ok(joined)
    }

    /// A tile that does not give its unit is taken to have that of the others.
    fn values(&self) -> Result<ValueUnit, Cause> {
        let is_open = |values| matches!(values, ValueUnit::Lengths | ValueUnit::Unstated);
        let first = (0..self.sheets.len()).min_by_key(|&tile| is_open(self.sheets[tile].values)).unwrap_or(0);
        let values = self.sheets[first].values;
        let agrees = |sheet: &Sheet| {
            sheet.values == values || is_open(sheet.values) && (is_open(values) || values == ValueUnit::Of(1.0))
        };
        match self.sheets.iter().position(|sheet| !agrees(sheet)) {
            Some(other) => {
                Err(format!("{} and {} hold heights in different units", self.names[first], self.names[other]).into())
            }
            None => Ok(values),
        }
    }

    fn check_apart(&self, corners: &[[usize; 2]]) -> Result<(), Cause> {
        let mut seen = std::collections::BTreeMap::new();
        match corners.iter().zip(&self.names).find_map(|(corner, name)| Some((seen.insert(corner, name)?, name))) {
            Some((first, second)) => Err(format!("{first} and {second} lie in the same place").into()),
            None => Ok(()),
        }
    }
}
