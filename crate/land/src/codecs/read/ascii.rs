//! ESRI ASCII grids, as GIS programs, editors and spreadsheets save them.

use super::text::{self, has_inner_and_outer_marks, is_separator, number, words};
use super::{Cause, GeoTransform, ReadOptions, Sheet, ValueUnit};
use crate::codecs::heightmap::check_size;
use crate::field::{Grid, reserved};

const KEYS: [&str; 11] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];

pub fn has_header(bytes: &[u8]) -> bool {
    let head = text::head(bytes).to_ascii_lowercase();
    head.contains("ncols") || head.contains("nrows")
}

/// Counts as though every comma separated, in a small part of the time that reading the numbers takes.
fn most_words(body: &[u8]) -> usize {
    let is_gap = |byte: u8| {
        u8::from(byte <= b' ')
            | u8::from(byte == b';')
            | u8::from(byte == b'|')
            | u8::from(byte == b'"')
            | u8::from(byte == b',')
    };
    // Runs short enough to be counted in bytes, many at once. The body starts with the gap after the header.
    let runs = body.chunks(256).zip(body.get(1..).unwrap_or_default().chunks(256));
    let starts = |(run, next): (&[u8], &[u8])| run.iter().zip(next).map(|(&a, &b)| is_gap(a) & !is_gap(b)).sum::<u8>();
    runs.map(starts).map(usize::from).sum()
}

struct AsciiHeader([Option<f64>; KEYS.len()]);

impl AsciiHeader {
    /// Also gives the text after the header. A title above it and comments within it are passed over.
    fn read<'a>(text: &'a str, options: &ReadOptions) -> Result<(Self, &'a str), Cause> {
        let mut header = Self([None; KEYS.len()]);
        let mut rest = text;
        loop {
            let line = rest.trim_start_matches(|letter: char| {
                letter == '\u{fffd}' || letter.is_ascii() && is_separator(letter as u8) || letter == ','
            });
            let word_end = line.find(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
            let (word, after) = line.split_at(word_end.unwrap_or(line.len()));
            if let Some(key) = KEYS.iter().position(|key| key.eq_ignore_ascii_case(word)) {
                let after = after.trim_start_matches([' ', '\t', '"', ',', ';', '|', '=', ':']);
                let (value, after) = after.split_at(after.bytes().position(is_separator).unwrap_or(after.len()));
                let refusal = || crate::Error::invalid(KEYS[key], "a number", format!("\"{value}\""));
                let value = value.trim_end_matches(',');
                let mark = text::mark_beside_groups(value, false, options.decimal_mark).ok().flatten();
                let grouped = text::grouped_number(value, mark);
                let value = grouped.or(number(value)).ok_or_else(refusal)?;
                if header.0[key].replace(value).is_some_and(|earlier| earlier.to_bits() != value.to_bits()) {
                    return Err(format!("its header gives {} twice", KEYS[key]).into());
                }
                rest = after;
            } else if !line.is_empty() && (line.starts_with('#') || header.0.iter().all(Option::is_none)) {
                rest = line.trim_start_matches(|letter| letter != '\n' && letter != '\r');
            } else {
                return Ok((header, rest));
            }
        }
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.0[KEYS.iter().position(|known| *known == key)?]
    }

    fn side(&self, key: &str) -> Result<usize, Cause> {
        match self.get(key) {
            Some(count) if count.fract() == 0.0 && count >= 0.0 => Ok(count as usize),
            Some(count) => Err(crate::Error::invalid(key, "a whole number", count).into()),
            None => Err(format!("its header is cut short or has no {key}").into()),
        }
    }

    fn transform(&self, rows: usize) -> Result<GeoTransform, Cause> {
        let step = |key| self.get(key).or(self.get("cellsize")).ok_or("its header is cut short or has no cellsize");
        let (across, down) = (step("dx")?, step("dy")?);
        let center =
            |center, corner, step: f64| self.get(center).unwrap_or(self.get(corner).unwrap_or(0.0) + step / 2.0);
        let west = center("xllcenter", "xllcorner", across);
        let south = center("yllcenter", "yllcorner", down);
        Ok(GeoTransform { first: [west, south + down * (rows - 1) as f64], step: [across, down] })
    }
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Sheet, Cause> {
    let text = text::decoded(bytes);
    let (header, body) = AsciiHeader::read(&text, options)?;
    let (width, height) = (header.side("ncols")?, header.side("nrows")?);
    check_size(width, height)?;
    let transform = header.transform(height)?;
    let count = width * height;
    let miscount = |found: usize| {
        let cause = if found < count { "it is cut short" } else { "its header is wrong" };
        Cause::from(format!("{cause}: {width} × {height} needs {count} values, but it has {found}"))
    };
    if most_words(body.as_bytes()) < count {
        return Err(miscount(most_words(body.as_bytes())));
    }
    let void = header.get("nodata_value").or(header.get("nodata")).unwrap_or(-9999.0) as f32;
    // A comma is a decimal mark unless the grid needs it to separate its values.
    let has_commas = body.contains(',');
    let commas_separate = !has_commas || words(body, false).count() != count && !has_inner_and_outer_marks(body);
    let mark = text::mark_beside_groups(body, commas_separate, options.decimal_mark)?;
    let mut values = reserved(count)?;
    let mut words = words(body, commas_separate);
    for word in words.by_ref().take(count) {
        let value = text::grouped_number(word, mark).ok_or_else(|| {
            let (row, column) = (values.len() / width + 1, values.len() % width + 1);
            crate::Error::invalid(format!("the value in row {row}, column {column}"), "a number", format!("\"{word}\""))
        })? as f32;
        values.push(if value == void { f32::NAN } else { value });
    }
    match values.len() + words.count() {
        found if found == count => {
            Ok(Sheet { transform: Some(transform), ..Sheet::new(Grid { width, height, values }, ValueUnit::Lengths) })
        }
        found => Err(miscount(found)),
    }
}
