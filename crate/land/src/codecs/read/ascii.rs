//! ESRI ASCII grids, as GIS programs, editors and spreadsheets save them.

use std::borrow::Cow;

use super::georeference::CoordinateSystem;
use super::{Cause, Georeference, Sheet, ValueUnit};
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
const VOID_WORDS: [&str; 4] = ["nan", "null", "na", "*"];
/// The header must start within this many bytes.
const HEAD: usize = 4096;

/// A grid is all ASCII, so one in UTF-16 differs only by a mark and zero bytes.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() && !bytes[..bytes.len().min(2)].contains(&0) => text.into(),
        _ => String::from_utf8_lossy(bytes)
            .replace(['\0', '\u{feff}'], "")
            .replace('\u{a0}', " ")
            .replace('−', "-")
            .into(),
    }
}

pub fn has_header(bytes: &[u8]) -> bool {
    let head = text(&bytes[..bytes.len().min(HEAD)]).to_ascii_lowercase();
    head.contains("ncols") || head.contains("nrows")
}

#[inline(always)]
fn is_separator(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b';' | b'|' | b'"')
}

/// The words of `text`. A comma inside a word stays there unless `commas_separate`.
#[inline(always)]
fn words(text: &str, commas_separate: bool) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start =
            end + bytes[end..].iter().position(|&byte| !is_separator(byte) && (byte != b',' || !commas_separate))?;
        let length = bytes[start..].iter().position(|&byte| is_separator(byte) || (byte == b',' && commas_separate));
        end = length.map_or(bytes.len(), |length| start + length);
        Some(text[start..end].trim_end_matches(','))
    })
    .filter(|word| !word.is_empty())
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

#[inline(always)]
fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| match VOID_WORDS.iter().any(|void| void.eq_ignore_ascii_case(word)) {
        true => Some(f64::NAN),
        false => word.replace(',', ".").replace(['d', 'D'], "e").parse().ok(),
    })
}

struct AsciiHeader([Option<f64>; KEYS.len()]);

impl AsciiHeader {
    /// Also gives the text after the header. A title above it and comments within it are passed over.
    fn read(text: &str) -> Result<(Self, &str), Cause> {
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
                let value = number(value.trim_end_matches(',')).ok_or_else(refusal)?;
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

    fn georeference(&self, rows: usize) -> Result<Georeference, Cause> {
        let step = |key| self.get(key).or(self.get("cellsize")).ok_or("its header is cut short or has no cellsize");
        let (across, down) = (step("dx")?, step("dy")?);
        let center =
            |center, corner, step: f64| self.get(center).unwrap_or(self.get(corner).unwrap_or(0.0) + step / 2.0);
        let west = center("xllcenter", "xllcorner", across);
        let south = center("yllcenter", "yllcorner", down);
        Ok(Georeference {
            first: [west, south + down * (rows - 1) as f64],
            step: [across, down],
            system: CoordinateSystem::Unstated,
        })
    }
}

pub fn read(bytes: &[u8]) -> Result<Sheet, Cause> {
    let text = text(bytes);
    let (header, body) = AsciiHeader::read(&text)?;
    let (width, height) = (header.side("ncols")?, header.side("nrows")?);
    check_size(width, height)?;
    let georeference = header.georeference(height)?;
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
    if !commas_separate {
        check_decimal_commas(body)?;
    }
    let mut values = reserved(count)?;
    let mut words = words(body, commas_separate);
    for word in words.by_ref().take(count) {
        let value = number(word).ok_or_else(|| {
            let (row, column) = (values.len() / width + 1, values.len() % width + 1);
            crate::Error::invalid(format!("the value in row {row}, column {column}"), "a number", format!("\"{word}\""))
        })? as f32;
        values.push(if value == void { f32::NAN } else { value });
    }
    match values.len() + words.count() {
        found if found == count => Ok(Sheet {
            georeference: Some(georeference),
            ..Sheet::new(Grid { width, height, values }, ValueUnit::Lengths(1.0))
        }),
        found => Err(miscount(found)),
    }
}

/// Whether a line has commas within words and other separators between them, as `1,5 2,5` has.
fn has_inner_and_outer_marks(body: &str) -> bool {
    let line =
        body.split(['\n', '\r']).find(|line| line.trim_matches(|letter: char| !letter.is_ascii_digit()).contains(','));
    line.is_some_and(|line| words(line, false).nth(1).is_some() && words(line, false).any(|word| word.contains(',')))
}

/// Refuses `987 1,004`, where the comma more likely marks thousands.
fn check_decimal_commas(body: &str) -> Result<(), Cause> {
    let mut example = None;
    let mut has_hundreds = false;
    for word in words(body, false) {
        match word.trim_start_matches('-').split_once(',') {
            Some((whole, fraction)) if fraction.len() != 3 || whole.len() > 2 || whole == "0" => return Ok(()),
            Some(_) => example = example.or(Some(word)),
            None => has_hundreds |= number(word).is_some_and(|value| (100.0..1000.0).contains(&value.abs())),
        }
    }
    match example.filter(|_| has_hundreds) {
        Some(word) => {
            Err(format!("the comma in \"{word}\" could mark thousands or decimals; save the grid without it").into())
        }
        None => Ok(()),
    }
}
