//! A latitude and a longitude, as people type them and as maps on the web give them.

use crate::{Error, Result};

/// Degrees, minutes and seconds, and the letter of the hemisphere.
#[derive(Default)]
struct Angle {
    parts: Vec<f64>,
    letter: Option<char>,
}

/// Gives the longitude and the latitude. Without letters or names, the latitude comes first.
pub fn parse_position(text: &str) -> Result<[f64; 2]> {
    let refusal = || match text.contains("://") {
        true => Error::Refused(
            "that link has no coordinates in it. Open it, and copy the long address that it leads to".into(),
        ),
        false => Error::Refused("give a latitude and a longitude, such as 45.976, 7.659".into()),
    };
    let clean = text.replace('−', "-").replace("%2C", ",").to_uppercase();
    let [latitude, longitude] = in_address(&clean).or_else(|| in_words(&clean)).ok_or_else(refusal)?;
    if latitude.abs() > 90.0 || longitude.abs() > 180.0 {
        return Err(Error::Refused(format!(
            "{latitude}, {longitude} is off the globe. The latitude comes first, and then the longitude"
        )));
    }
    Ok([longitude, latitude])
}

/// Those of Google's and OpenStreetMap's addresses, and of `geo:`.
fn in_address(text: &str) -> Option<[f64; 2]> {
    let after = |mark: &str| Some(text.split_once(mark)?.1);
    let zoomed = after("#MAP=").and_then(|rest| Some(rest.split_once('/')?.1));
    let rest = zoomed.or(after("/@")).or(after("GEO:")).or(after("?Q=")).or(after("LL="))?;
    let mut numbers =
        rest.split([',', '/', '&', ';', '?']).map(|word| word.trim().parse::<f64>().ok().filter(|own| own.is_finite()));
    Some([numbers.next()??, numbers.next()??])
}

fn in_words(text: &str) -> Option<[f64; 2]> {
    let names = [("LATITUDE", "N"), ("LONGITUDE", "E"), ("LAT", "N"), ("LONG", "E"), ("LON", "E"), ("LNG", "E")];
    let text = names.iter().fold(text.to_owned(), |text, (name, letter)| text.replace(name, letter));
    let is_digit = |letter: char| letter.is_ascii_digit();
    let inner_commas = text
        .match_indices(',')
        .filter(|(at, _)| text[..*at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    // As in `45,976 7,658`, where the two numbers have something else between them.
    let is_decimal = !text.contains('.') && inner_commas.count() > 0 && text.trim().contains([' ', ';', '\t']);
    let mut angles = vec![Angle::default()];
    let mut rest = text.trim();
    while let Some(first) = rest.chars().next() {
        let is_numeral = |(at, letter): (usize, char)| {
            is_digit(letter)
                || letter == '.'
                || at == 0 && "+-".contains(letter)
                || is_decimal && at > 0 && letter == ',' && rest[at + 1..].starts_with(is_digit)
        };
        let length = rest.char_indices().find(|&own| !is_numeral(own)).map_or(rest.len(), |(at, _)| at);
        let (word, after) = rest.split_at(length.max(first.len_utf8()));
        rest = after;
        let angle = angles.last_mut()?;
        match first {
            _ if length > 0 && after.starts_with(['°', 'º']) && !angle.parts.is_empty() => {
                angles.push(Angle { parts: vec![word.replace(',', ".").parse().ok()?], letter: None });
            }
            _ if length > 0 => angle.parts.push(word.replace(',', ".").parse().ok()?),
            'N' | 'S' | 'E' | 'W' if angle.letter.is_some() => {
                angles.push(Angle { parts: Vec::new(), letter: Some(first) })
            }
            'N' | 'S' | 'E' | 'W' if angle.parts.is_empty() => angle.letter = Some(first),
            'N' | 'S' | 'E' | 'W' => {
                angle.letter = Some(first);
                angles.push(Angle::default());
            }
            ',' | ';' | '/' if !angle.parts.is_empty() => angles.push(Angle::default()),
            _ if first.is_alphabetic() && first != 'º' => return None,
            _ => {}
        }
    }
    angles.retain(|angle| !angle.parts.is_empty());
    if let [Angle { parts, letter: None }] = &mut angles[..] {
        let second = parts.split_off(parts.len() / 2);
        (second.len() == parts.len()).then_some(())?;
        angles.push(Angle { parts: second, letter: None });
    }
    let [first, second] = &angles[..] else { return None };
    match [first, second].map(|angle| angle.letter.map(|letter| "EW".contains(letter))) {
        [Some(one), Some(other)] if one == other => None,
        [Some(true), _] | [_, Some(false)] => Some([second.degrees()?, first.degrees()?]),
        _ => Some([first.degrees()?, second.degrees()?]),
    }
}

impl Angle {
    fn degrees(&self) -> Option<f64> {
        let (degrees, rest) = self.parts.split_first()?;
        (rest.len() <= 2 && rest.iter().all(|part| (0.0..60.0).contains(part))).then_some(())?;
        let size = degrees.abs() + rest.iter().zip([60.0, 3600.0]).map(|(part, count)| part / count).sum::<f64>();
        Some(if degrees.is_sign_negative() || matches!(self.letter, Some('S' | 'W')) { -size } else { size })
    }
}
