//! Joins tiles into one map, placed by their coordinates or by the column and row in their names.

use super::{Cause, Georeference, Sheet, ValueUnit, numbers_in};
use crate::codecs::heightmap::{MAX_FILE_CELLS, check_size};
use crate::field::Grid;

/// How far, in cells, a tile may lie off the grid of the others.
const SLACK: f64 = 0.1;

#[derive(Default)]
pub struct Mosaic {
    names: Vec<String>,
    sheets: Vec<Sheet>,
    cells: usize,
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

    /// For messages.
    pub fn name(&self) -> String {
        match &self.names[..] {
            [only] => only.clone(),
            names => format!("{} files as one map", names.len()),
        }
    }

    pub fn join(mut self) -> Result<Sheet, Cause> {
        if self.sheets.len() < 2 {
            return self.sheets.pop().ok_or("there is no file".into());
        }
        let (corners, georeference) = match (self.by_coordinates(), self.by_names()) {
            (Ok((corners, georeference)), _) => (corners, Some(georeference)),
            (Err(cause), Ok(_))
                if self.sheets.iter().any(|sheet| sheet.georeference != self.sheets[0].georeference) =>
            {
                return Err(cause);
            }
            (_, Ok(corners)) => (corners, self.sheets[0].georeference),
            (Err(cause), Err(_)) if self.sheets.iter().all(|sheet| sheet.georeference.is_some()) => return Err(cause),
            (_, Err(cause)) => return Err(cause),
        };
        let values = self.values()?;
        let ends = corners.iter().zip(&self.sheets).map(|([column, row], Sheet { heights, .. })| {
            [column.saturating_add(heights.width), row.saturating_add(heights.height)]
        });
        let [width, height] = ends.fold([0; 2], |[east, south], end| [east.max(end[0]), south.max(end[1])]);
        check_size(width, height)?;
        let mut joined = Sheet { georeference, ..Sheet::new(Grid::level_at(width, height, f32::NAN)?, values) };
        joined.step = self.sheets.iter().map(|sheet| sheet.step).reduce(|a, b| a.and(b)).flatten();
        joined.notes.push(format!("{} tiles were joined.", self.sheets.len()));
        for (sheet, [column, row]) in self.sheets.into_iter().zip(corners) {
            for (index, line) in sheet.heights.rows().enumerate() {
                let known =
                    joined.heights.row_mut(row + index)[column..].iter_mut().zip(line).filter(|pair| !pair.1.is_nan());
                known.for_each(|(target, height)| *target = *height);
            }
            let fresh: Vec<_> = sheet.notes.into_iter().filter(|note| !joined.notes.contains(note)).collect();
            joined.notes.extend(fresh);
        }
        Ok(joined)
    }

    fn values(&self) -> Result<ValueUnit, Cause> {
        let first = self.sheets[0].values;
        match self.sheets.iter().position(|sheet| sheet.values != first) {
            Some(other) => {
                Err(format!("{} and {} hold heights in different units", self.names[0], self.names[other]).into())
            }
            None => Ok(first),
        }
    }

    /// Each tile's first column and row, and the georeference of the whole.
    fn by_coordinates(&self) -> Result<(Vec<[usize; 2]>, Georeference), Cause> {
        let georeferences: Option<Vec<_>> = self.sheets.iter().map(|sheet| sheet.georeference).collect();
        let georeferences = georeferences.ok_or("only some of them have map coordinates")?;
        let west = georeferences.iter().map(|georeference| georeference.first[0]).fold(f64::INFINITY, f64::min);
        let north = georeferences.iter().map(|georeference| georeference.first[1]).fold(f64::NEG_INFINITY, f64::max);
        let whole = Georeference { first: [west, north], ..georeferences[0] };
        let mut corners = Vec::new();
        for ((georeference, sheet), name) in georeferences.iter().zip(&self.sheets).zip(&self.names) {
            let at = [(georeference.first[0] - west) / whole.step[0], (north - georeference.first[1]) / whole.step[1]];
            let sides = [sheet.heights.width, sheet.heights.height];
            let fits = |axis: usize| {
                let drift = (georeference.step[axis] / whole.step[axis] - 1.0) * sides[axis] as f64;
                let offset = (georeference.first[axis] - georeferences[0].first[axis]) / whole.step[axis];
                drift.abs() < SLACK && (offset - offset.round()).abs() < SLACK
            };
            if georeference.system != whole.system || !fits(0) || !fits(1) {
                return Err(format!("{name} does not lie on the same grid as {}", self.names[0]).into());
            }
            corners.push(at.map(|cells| cells.round() as usize));
        }
        self.check_apart(&corners)?;
        Ok((corners, whole))
    }

    fn by_names(&self) -> Result<Vec<[usize; 2]>, Cause> {
        let unplaced =
            |name| format!("{name} has neither map coordinates nor a column and row in its name, such as _x0_y1");
        let indices: Result<Vec<_>, _> =
            self.names.iter().map(|name| index_in(name).ok_or_else(|| unplaced(name))).collect();
        let mut indices = indices?;
        self.check_apart(&indices)?;
        let least = [0, 1].map(|axis| indices.iter().map(|index| index[axis]).min().unwrap_or(0));
        indices.iter_mut().for_each(|index| *index = [index[0] - least[0], index[1] - least[1]]);
        let grids: Vec<_> = self.sheets.iter().map(|sheet| &sheet.heights).collect();
        let sides = |grid: &Grid| [grid.width, grid.height];
        let full = [0, 1].map(|axis| grids.iter().map(|grid| sides(grid)[axis]).max().unwrap_or(0));
        let last = [0, 1].map(|axis| indices.iter().map(|index| index[axis]).max().unwrap_or(0));
        // Only the last column and row of tiles may be smaller.
        let is_short = |tile: &usize| {
            (0..2).any(|axis| sides(grids[*tile])[axis] < full[axis] && indices[*tile][axis] < last[axis])
        };
        if let Some(tile) = (0..grids.len()).find(is_short) {
            return Err(format!(
                "{} is smaller than the other tiles, which are {} × {}",
                self.names[tile], full[0], full[1]
            )
            .into());
        }
        let overlap = usize::from(share_borders(&indices, &grids));
        Ok(indices.iter().map(|index| [0, 1].map(|axis| index[axis].saturating_mul(full[axis] - overlap))).collect())
    }

    fn check_apart(&self, corners: &[[usize; 2]]) -> Result<(), Cause> {
        let mut seen = std::collections::BTreeMap::new();
        match corners.iter().zip(&self.names).find_map(|(corner, name)| Some((seen.insert(corner, name)?, name))) {
            Some((first, second)) => Err(format!("{first} and {second} lie in the same place").into()),
            None => Ok(()),
        }
    }
}

/// The column and row in `land_x2_y1.png`, or else the last two numbers in the name.
fn index_in(name: &str) -> Option<[usize; 2]> {
    let lower = name.to_ascii_lowercase();
    let after = |letter: char| {
        let starts = lower
            .match_indices(letter)
            .map(|(at, _)| at)
            .filter(|&at| letter == 'y' || !lower[..at].ends_with(|before: char| before.is_ascii_digit()));
        starts
            .filter_map(|at| lower[at + 1..].split(|next: char| !next.is_ascii_digit()).next()?.parse().ok())
            .next_back()
    };
    let last_two = || numbers_in(name).last_chunk().map(|pair: &[u32; 2]| pair.map(|index| index as usize));
    after('x').zip(after('y')).map(Into::into).or_else(last_two)
}

/// Whether each tile's last column and row are its neighbors' first.
fn share_borders(indices: &[[usize; 2]], grids: &[&Grid]) -> bool {
    let at: std::collections::BTreeMap<_, _> = indices.iter().copied().zip(grids).collect();
    let same = |a: f32, b: f32| a == b || a.is_nan() && b.is_nan();
    at.iter().all(|(&[column, row], grid)| {
        let meets_east =
            |east: &Grid| grid.rows().zip(east.rows()).all(|(west, east)| same(west[west.len() - 1], east[0]));
        let meets_south = |south: &Grid| grid.row(grid.height - 1).iter().zip(south.row(0)).all(|(a, b)| same(*a, *b));
        at.get(&[column.saturating_add(1), row]).is_none_or(|east| meets_east(east))
            && at.get(&[column, row.saturating_add(1)]).is_none_or(|south| meets_south(south))
    })
}
