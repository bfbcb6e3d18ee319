//! XYZ grids: a line for each sample, with its two coordinates and its height, in any order of lines.

use std::collections::BTreeSet;

use super::text::{self, words};
use super::{Cause, GeoTransform, ReadOptions, Sheet, ValueUnit};
use crate::codecs::heightmap::{MAX_FILE_SIDE, check_size};
use crate::field::{Grid, reserved};

/// A text that begins with this many lines of three numbers is taken for one.
const TELLING_LINES: usize = 4;
/// A point may have a color and an intensity after its place.
const MOST_COLUMNS: usize = 7;
/// How far a point may lie off the grid, in cells.
const SLACK: f64 = 0.1;
/// A grid has a point for at least one cell in this many.
const CELLS_A_POINT: usize = 50;
const NO_GRID: &str = "its points lie on no grid. Make one of them with gdal_grid, or in QGIS with TIN Interpolation";

/// Those that are neither empty nor comments, and their numbers in the file.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(end)).filter(|(_, line)| words(line, true).next().is_some_and(|word| !word.starts_with('#')))
}

/// Those that a line begins with, and whether its commas separate them.
fn count_numbers(line: &str) -> (usize, bool) {
    let is_number = |word: &&str| text::number(&word.replace([',', '.'], "")).or(text::number(word)).is_some();
    let commas_separate = words(line, false).take_while(is_number).count() < 3;
    (words(line, commas_separate).take_while(is_number).count(), commas_separate)
}

pub fn has_points(bytes: &[u8]) -> bool {
    let head = text::head(bytes);
    let counts = lines(&head).map(|(_, line)| count_numbers(line).0).skip_while(|&count| count < 3);
    counts.take(TELLING_LINES).filter(|&count| count == 3).count() == TELLING_LINES
}

/// Those of the easting, the northing and the height, by their headings.
fn columns(heading: &str) -> Option<[usize; 3]> {
    let heading = heading.to_lowercase();
    let names: [&[&str]; 3] = [
        &["x", "lon", "lng", "east", "rechts", "ost"],
        &["y", "lat", "north", "hoch", "nord"],
        &["z", "elev", "height", "alt", "h"],
    ];
    let is_named = |word: &str, name: &str| word == name || name.len() > 1 && word.starts_with(name);
    let headings = || words(&heading, true).filter(|word| !word.starts_with(['(', '[']));
    let [x, y, z] = names.map(|names| headings().position(|word| names.iter().any(|name| is_named(word, name))));
    Some([x?, y?, z.or((0..3).find(|&column| ![x, y].contains(&Some(column))))?])
}

/// The first coordinate along one axis, the step, and the number of samples.
fn axis(coordinates: impl Iterator<Item = f64>) -> Result<(f64, f64, usize), Cause> {
    let mut seen = BTreeSet::new();
    let mut last = f64::NAN;
    for coordinate in coordinates.filter(|&coordinate| std::mem::replace(&mut last, coordinate) != coordinate) {
        if seen.insert(coordinate.to_bits()) && seen.len() > MAX_FILE_SIDE {
            return Err(NO_GRID.into());
        }
    }
    let mut sorted = Vec::from_iter(seen.into_iter().map(f64::from_bits));
    sorted.sort_unstable_by(f64::total_cmp);
    let mut gaps = Vec::from_iter(sorted.windows(2).map(|pair| pair[1] - pair[0]));
    gaps.sort_unstable_by(f64::total_cmp);
    let usual = *gaps.get(gaps.len() / 2).ok_or("it has only one row or column of points")?;
    // Rounded coordinates make each gap a little wrong, so the cells are counted gap by gap.
    let cells: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
    Ok((sorted[0], (sorted[sorted.len() - 1] - sorted[0]) / cells, (cells as usize).saturating_add(1)))
}

fn no_point(number: usize, line: &str) -> Cause {
    crate::Error::invalid(format!("line {number}"), "three numbers", format!("\"{}\"", line.trim())).into()
}

fn points(text: &str, options: &ReadOptions) -> Result<Vec<[f64; 3]>, Cause> {
    let (first, line) =
        lines(text).find(|(_, line)| count_numbers(line).0 >= 3).ok_or("it has no line of three numbers")?;
    let (count, commas_separate) = count_numbers(line);
    let (above, body) = text.split_at(line.as_ptr().addr() - text.as_ptr().addr());
    let is_damaged = |line: &str| words(line, commas_separate).filter_map(text::number).count() + 1 >= count;
    let heading = lines(above).last();
    if let Some((number, line)) = heading.filter(|(_, line)| is_damaged(line)) {
        return Err(no_point(number, line));
    }
    let headed = heading.and_then(|(_, heading)| columns(heading));
    if headed.is_none() && count > MOST_COLUMNS {
        let advice = "If they are a row of heights, put the ncols, nrows and cellsize of an ESRI ASCII grid above them";
        return Err(format!("its first line has {count} numbers, and not a point's three. {advice}").into());
    }
    let wanted = headed.filter(|wanted| wanted.iter().all(|&column| column < count)).unwrap_or([0, 1, 2]);
    let mark = text::mark_beside_groups(body, commas_separate, options.decimal_mark)?;
    let mut points = reserved(lines(body).count())?;
    for (number, line) in lines(body) {
        let mut point = [None; 3];
        for (column, word) in words(line, commas_separate).enumerate() {
            if let Some(part) = wanted.iter().position(|&own| own == column) {
                point[part] = text::grouped_number(word, mark);
            }
        }
        match point {
            [Some(x), Some(y), Some(z)] if x.is_finite() && y.is_finite() => points.push([x, y, z]),
            _ => return Err(no_point(first + number - 1, line)),
        }
    }
    Ok(points)
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Sheet, Cause> {
    let points = points(&text::decoded(bytes), options)?;
    let (west, across, width) = axis(points.iter().map(|point| point[0]))?;
    let (south, down, height) = axis(points.iter().map(|point| point[1]))?;
    if width.saturating_mul(height) / CELLS_A_POINT > points.len() {
        return Err(NO_GRID.into());
    }
    check_size(width, height)?;
    let mut heights = Grid::level_at(width, height, f32::NAN)?;
    for [x, y, z] in points {
        let at = [(x - west) / across, (y - south) / down];
        if !at.iter().all(|cells| (cells - cells.round()).abs() < SLACK) {
            return Err(NO_GRID.into());
        }
        let sample = &mut heights.row_mut(height - 1 - at[1].round() as usize)[at[0].round() as usize];
        if !sample.is_nan() && *sample != z as f32 {
            return Err(format!("it has two heights at {x}, {y}").into());
        }
        *sample = z as f32;
    }
    let transform = GeoTransform { first: [west, south + down * (height - 1) as f64], step: [across, down] };
    Ok(Sheet { transform: Some(transform), ..Sheet::new(heights, ValueUnit::Lengths) })
}
