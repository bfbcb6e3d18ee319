//! RAW files, which have no header. Of the layouts that fit the length, the right one gives the smoothest ground.

use serde_json::json;

use super::numbers::{NumberType, Raster};
use super::probing::PROBES;
use super::{ByteOrder, Cause, NumberKind, ReadOptions, Sheet, ValueUnit, ask, extension, halves, srtm};
use crate::codecs::heightmap::{MAX_FILE_SIDE, check_size};

/// Noise has a roughness near 1.4, and land one far below this.
const NOISY: f64 = 0.7;
/// A layout must be this much smoother than its rival to win.
const MARGIN: f64 = 1.3;
/// Smaller maps are too few samples to judge.
const FEWEST_TO_JUDGE: usize = 64;
/// Signed values that go farther both ways than any height on Earth are a picture's.
const SIGNED_PICTURE: f32 = 11_000.0;

#[derive(Debug, Clone, Copy, PartialEq)]
struct RawLayout {
    width: usize,
    height: usize,
    channels: usize,
    number: NumberType,
}

/// What a name's extension says of the bits, where it is a RAW file's at all.
fn named_depth(name: &str) -> Option<Option<usize>> {
    match extension(name).as_str() {
        "r8" => Some(Some(8)),
        "r16" => Some(Some(16)),
        "r32" | "f32" | "flt" => Some(Some(32)),
        "raw" | "bil" | "bip" | "bsq" => Some(None),
        _ => None,
    }
}

pub fn is_named(name: &str) -> bool {
    named_depth(name).is_some()
}

/// Whether it is a survey's, which has lost its .hdr file.
fn is_survey(name: &str) -> bool {
    matches!(extension(name).as_str(), "bil" | "bip" | "bsq" | "flt")
}

/// As in `heightmap_701x400.r16`.
fn named_size(name: &str) -> Option<[usize; 2]> {
    name.split(|letter: char| !letter.is_ascii_digit() && letter != 'x').find_map(|word| {
        let (width, height) = word.split_once('x')?;
        Some([width.parse().ok()?, height.parse().ok()?])
            .filter(|sides: &[usize; 2]| sides.iter().all(|&side| side > 16))
    })
}

/// Those that the name and the options allow, the most common first.
fn number_types(name: &str, options: &ReadOptions) -> Vec<NumberType> {
    use NumberKind::{Float, Signed, Unsigned};
    let usual: &[_] = match (options.numbers, is_survey(name)) {
        (Some(kind), _) => &[(kind, 16), (kind, 32), (kind, 8)],
        (None, true) => &[(Signed, 16), (Float, 32), (Unsigned, 8)],
        (None, false) => &[(Unsigned, 16), (Float, 32), (Unsigned, 8)],
    };
    let depth = options.depth.or(named_depth(name).flatten());
    let mut types = Vec::new();
    for &(kind, bits) in usual.iter().filter(|(_, bits)| depth.is_none_or(|depth| depth == *bits)) {
        let orders = options.byte_order.map_or(vec![ByteOrder::Little, ByteOrder::Big], |order| vec![order]);
        types.extend(orders.into_iter().take(bits / 8).map(|order| NumberType { kind, bits, order }));
    }
    types.retain(|number| number.check().is_ok());
    types
}

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let layout = choose(bytes, name, options)?;
    let mut sheet = Sheet::new(layout.raster().grid(bytes)?, ValueUnit::Lengths);
    let [low, high] = sheet.heights.range();
    let largest = layout.number.largest() as f32;
    match layout.number.kind {
        NumberKind::Float if !is_survey(name) => sheet.values = ValueUnit::Unstated,
        NumberKind::Unsigned if options.height_unit.is_none_or(|unit| unit.metres().is_none()) => {
            sheet.heights.map(|value| value / largest);
            sheet.values = ValueUnit::Fractions;
        }
        NumberKind::Signed if layout.number.bits == 16 && low < -SIGNED_PICTURE && high > SIGNED_PICTURE => {
            sheet.heights.map(|value| (value - f32::from(i16::MIN)) / largest);
            sheet.values = ValueUnit::Fractions;
        }
        _ => {}
    }
    if !options.describes_raw() {
        let lacks = if is_survey(name) { "It came without its .hdr file" } else { "It has no header" };
        sheet.notes.push(format!("{lacks}, and was read as {layout}."));
    }
    let is_srtm =
        sheet.values == ValueUnit::Lengths && srtm::size_of_file(bytes.len()) == Some([layout.width, layout.height]);
    if let Some(corner) = srtm::corner(name).filter(|_| is_srtm) {
        srtm::place(&mut sheet, corner);
    }
    let is_square = layout.width == layout.height && (layout.width - 1).is_power_of_two();
    if is_square && layout.number.bits == 16 && extension(name) == "raw" && options.flip.is_none() {
        sheet.is_south_first = is_named_as_unitys(name);
        sheet.notes.push(match sheet.is_south_first {
            true => {
                "It is named as Unity's files are, so its south row was taken as first; flip can say otherwise.".into()
            }
            false => "If it came from Unity its south row is first, and flip turns it the right way.".into(),
        });
    }
    Ok(sheet)
}

/// Unity offers `terrain.raw`, and we write `heightmap.raw`. A tile or a second download has numbers after that.
fn is_named_as_unitys(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let stem = name.trim_end_matches(".raw").trim_end_matches(|letter: char| !letter.is_alphabetic());
    matches!(stem, "terrain" | "heightmap") || name.contains("unity")
}

fn choose(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<RawLayout, Cause> {
    let types = number_types(name, options);
    let fitting = |widths: &dyn Fn(usize) -> Vec<usize>| layouts(bytes, &types, options, widths);
    let named = named_size(name);
    let found = match (options.width, options.height) {
        (None, None) => {
            let is_named_size = |count| named.filter(|[width, height]| width.checked_mul(*height) == Some(count));
            let as_named = fitting(&|count| is_named_size(count).map(|[width, _]| width).into_iter().collect());
            let square = |count: usize| Some(count.isqrt()).filter(|side| side * side == count).into_iter().collect();
            if as_named.is_empty() { fitting(&square) } else { as_named }
        }
        (width, height) => fitting(&|count| {
            let width = width.or(height.map(|height| count / height));
            width.filter(|width| height.is_none_or(|height| width * height == count)).into_iter().collect()
        }),
    };
    let Some(&(least, _)) = found.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Err(misfit(bytes, options, fitting(&|count| (2..=MAX_FILE_SIDE.min(count / 2)).collect())));
    };
    // The layouts are in order of how common they are.
    let close: Vec<_> =
        found.iter().filter(|(roughness, _)| *roughness <= least * MARGIN).map(|found| found.1).collect();
    let layout = if found[0].1.width * found[0].1.height < FEWEST_TO_JUDGE { found[0].1 } else { close[0] };
    check_size(layout.width, layout.height)?;
    let can_be_judged = layout.width * layout.height >= FEWEST_TO_JUDGE;
    let is_noise = least > NOISY && can_be_judged;
    let is_declared = is_named(name) || options.describes_raw();
    let is_text = || bytes.iter().take(4096).all(|byte| matches!(byte, b'\t'..=b'\r' | b' '..=b'~'));
    if !is_declared && (is_noise || layout.width <= 16 || is_text()) {
        return Err("it does not look like land".into());
    }
    let differs = |other: &&RawLayout| {
        (other.width, other.number.bits) != (layout.width, layout.number.bits)
            || is_noise && (other.channels, other.number.order) != (layout.channels, layout.number.order)
    };
    // Level ground fits several channels as well as one, but few files have several.
    let rival = close.iter().filter(|other| other.channels <= layout.channels).find(differs);
    if let Some(rival) = rival.filter(|_| can_be_judged) {
        let is_alike = rival.number.bits == layout.number.bits && rival.channels == layout.channels;
        let option = if is_alike { "byteOrder" } else { "depth and channels" };
        return Err(layout.ask(format!("it could be {layout}, or {rival}; give {option}")));
    }
    if options.numbers.is_none() && layout.number.bits == 16 && halves::seem_likely(layout.raster(), bytes) {
        let cause = "its values could be half floats, or whole numbers; give numbers";
        return Err(ask(cause.into(), json!({ "numbers": NumberKind::Float, "depth": 16 })));
    }
    let is_open = options.numbers.is_none() && can_be_judged && !is_noise;
    Ok(if is_open { RawLayout { number: layout.raster().with_likelier_sign(bytes).number, ..layout } } else { layout })
}

/// Each layout that fills the file exactly, with its roughness. `widths(samples)` gives those to try.
fn layouts(
    bytes: &[u8],
    types: &[NumberType],
    options: &ReadOptions,
    widths: &dyn Fn(usize) -> Vec<usize>,
) -> Vec<(f64, RawLayout)> {
    let mut found = Vec::new();
    for channels in options.channels.map_or(vec![1, 3, 4], |channels| vec![channels]) {
        for &number in types {
            let count = bytes.len() / (channels * number.bytes());
            let fills = |width: &usize| *width > 1 && count / width * width * channels * number.bytes() == bytes.len();
            for width in widths(count).into_iter().filter(fills).filter(|width| count / width >= 2) {
                let layout = RawLayout { width, height: count / width, channels, number };
                if options.channels.is_some() || layout.is_grey(bytes) {
                    found.push((layout.roughness(bytes), layout));
                }
            }
        }
    }
    found
}

/// The error for a length that fits no square, or not the size given. `others` are all layouts that it does fit.
fn misfit(bytes: &[u8], options: &ReadOptions, others: Vec<(f64, RawLayout)>) -> Cause {
    let length = bytes.len();
    if options.width.or(options.height).is_some() {
        return format!("its {length} bytes do not fit the width, height, depth and channels given").into();
    }
    let possible = others.into_iter().filter(|(_, layout)| check_size(layout.width, layout.height).is_ok());
    let cause = format!("its {length} bytes make no square, so it is cut short or needs width and height");
    match possible.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((roughness, layout)) if roughness < NOISY => layout.ask(format!("{cause}. It may be {layout}")),
        Some((_, layout)) => layout.ask(cause),
        None => cause.into(),
    }
}

impl RawLayout {
    fn ask(self, cause: String) -> Cause {
        let Self { width, height, channels, number: NumberType { bits, order, .. } } = self;
        ask(cause, json!({ "width": width, "height": height, "depth": bits, "channels": channels, "byteOrder": order }))
    }

    fn raster(self) -> Raster {
        Raster::rows(self.width, self.height, self.number).first_of(self.channels)
    }

    fn roughness(self, bytes: &[u8]) -> f64 {
        self.raster().roughness(bytes)
    }

    /// Whether its channels agree.
    fn is_grey(self, bytes: &[u8]) -> bool {
        let white = if self.number.kind == NumberKind::Float { 1.0 } else { self.number.largest() as f32 };
        let value = |at: usize, channel: usize| self.number.value(&bytes[at + channel * self.number.bytes()..]);
        let agrees =
            |at| (1..self.channels.min(3)).all(|other| (value(at, other) - value(at, 0)).abs() <= white / 100.0);
        self.channels == 1 || self.raster().probes(PROBES).all(agrees)
    }
}

impl std::fmt::Display for RawLayout {
    fn fmt(&self, text: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(text, "{} × {}, {}", self.width, self.height, self.number)?;
        if self.channels > 1 { write!(text, " in {} channels", self.channels) } else { Ok(()) }
    }
}
