//! Numbers in text, as GIS programs, editors and spreadsheets save them.

use std::borrow::Cow;

use serde_json::json;

use super::options::DecimalMark;
use super::{Cause, ask};

const VOID_WORDS: [&str; 4] = ["nan", "null", "na", "*"];
/// A format must show itself within this many bytes.
const HEAD: usize = 4096;

/// A grid is all ASCII, so one in UTF-16 differs only by a mark and zero bytes.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() && !bytes[..bytes.len().min(2)].contains(&0) => text.into(),
        _ => String::from_utf8_lossy(bytes)
            .trim_start_matches(char::REPLACEMENT_CHARACTER)
            .replace(['\0', '\u{feff}'], "")
            .replace('\u{a0}', " ")
            .replace('−', "-")
            .into(),
    }
}

pub fn head(bytes: &[u8]) -> Cow<'_, str> {
    decoded(&bytes[..bytes.len().min(HEAD)])
}

#[inline(always)]
pub fn is_separator(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b';' | b'|' | b'"')
}

/// The words of `text`. A comma inside a word stays there unless `commas_separate`.
#[inline(always)]
pub fn words(text: &str, commas_separate: bool) -> impl Iterator<Item = &str> {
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

/// A comma in it is a decimal mark.
#[inline(always)]
pub fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| match VOID_WORDS.iter().any(|void| void.eq_ignore_ascii_case(word)) {
        true => Some(f64::NAN),
        false => word.replace(',', ".").replace(['d', 'D'], "e").parse().ok(),
    })
}

/// The same, in a text that may group its thousands.
#[inline(always)]
pub fn grouped_number(word: &str, mark: Option<DecimalMark>) -> Option<f64> {
    let grouping = match mark {
        None => return number(word),
        Some(DecimalMark::Point) => ',',
        Some(DecimalMark::Comma) => '.',
    };
    let is_grouped =
        word.split(grouping).skip(1).all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    number(&word.replace(grouping, "")).filter(|_| is_grouped)
}

/// Whether a line has commas within words and other separators between them, as `1,5 2,5` has.
pub fn has_inner_and_outer_marks(body: &str) -> bool {
    let line =
        body.split(['\n', '\r']).find(|line| line.trim_matches(|letter: char| !letter.is_ascii_digit()).contains(','));
    line.is_some_and(|line| words(line, false).nth(1).is_some() && words(line, false).any(|word| word.contains(',')))
}

/// The decimal mark of a text that groups its thousands. It asks about `1,200`, if no other word settles that.
pub fn mark_beside_groups(
    body: &str,
    commas_separate: bool,
    given: Option<DecimalMark>,
) -> Result<Option<DecimalMark>, Cause> {
    if given.is_some() {
        return Ok(given);
    }
    let has_commas = !commas_separate && body.contains(',');
    let has_points = body.contains('.');
    let mut doubt = None;
    let mut has_hundreds = false;
    for word in words(body, commas_separate).take_while(|_| has_commas || has_points) {
        let digits = word.trim_start_matches(['-', '+']);
        let Some((first, last)) = digits.find([',', '.']).zip(digits.rfind([',', '.'])) else {
            has_hundreds |= digits.len() == 3;
            continue;
        };
        let is_comma = |at: usize| digits.as_bytes()[at] == b',';
        if first != last {
            // Two of a kind are both groups, and of two kinds the last is the decimal mark.
            return Ok(Some(if is_comma(first) { DecimalMark::Point } else { DecimalMark::Comma }));
        }
        let could_group = (1..=3).contains(&first) && digits.len() == first + 4 && !digits.starts_with('0');
        match (could_group, has_commas && has_points) {
            (true, _) => doubt = doubt.or(Some(word)),
            (false, true) => return Ok(Some(if is_comma(first) { DecimalMark::Comma } else { DecimalMark::Point })),
            (false, false) => return Ok(None),
        }
        // Nothing on Earth is a hundred thousand metres high, and only a coordinate would have a second group.
        if first == 3 && !(has_commas && has_points) {
            return Ok(None);
        }
    }
    // Three decimals after a point are common, and suspect only beside whole hundreds.
    let Some(word) = doubt.filter(|_| has_commas || has_hundreds) else { return Ok(None) };
    let mark = if word.contains(',') { "comma" } else { "point" };
    let cause = format!("the {mark} in \"{word}\" could mark thousands or decimals; give decimalMark");
    Err(ask(cause, json!({ "decimalMark": if word.contains(',') { "point" } else { "comma" } })))
}

/// Nesting is the parser's only use of the stack, so a text that could overflow that is refused first.
pub fn xml(text: &str) -> Result<roxmltree::Document<'_>, Cause> {
    const DEEPEST: usize = 64;
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let is_empty = tag.split('>').next().is_some_and(|inside| inside.ends_with('/'));
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
        if depth > DEEPEST {
            return Err(format!("its elements are nested more than {DEEPEST} deep").into());
        }
    }
    Ok(roxmltree::Document::parse(text.trim_start())?)
}
