//! RAW files, which have no header. Of the layouts that fit the length, the right one gives the smoothest ground.

use serde_json::json;

use super::options::ByteOrder;
use super::{Cause, ReadOptions, Sheet, ValueUnit, ask, extension};
use crate::codecs::heightmap::{MAX_FILE_SIDE, check_size};
use crate::field::Grid;

pub const UNITY_NOTE: &str = "If it came from Unity its south row is first, and flip turns it the right way.";
/// The places at which a layout's roughness is measured.
const PROBES: usize = 2048;
/// Noise has a roughness near 1.4, and land one far below this.
const NOISY: f64 = 0.7;
/// A layout must be this much smoother than its rival to win.
const MARGIN: f64 = 1.3;
/// Smaller maps are too few samples to judge.
const FEWEST_TO_JUDGE: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
struct RawLayout {
    width: usize,
    height: usize,
    depth: usize,
    channels: usize,
    order: ByteOrder,
}

/// The bits that a name's extension stands for, where it is a RAW file's at all.
fn named_depth(name: &str) -> Option<Option<usize>> {
    match extension(name).as_str() {
        "r8" => Some(Some(8)),
        "r16" => Some(Some(16)),
        "r32" | "f32" => Some(Some(32)),
        "raw" => Some(None),
        _ => None,
    }
}

pub fn is_named(name: &str) -> bool {
    named_depth(name).is_some()
}

/// As in `heightmap_701x400.r16`.
fn named_size(name: &str) -> Option<[usize; 2]> {
    name.split(|letter: char| !letter.is_ascii_digit() && letter != 'x').find_map(|word| {
        let (width, height) = word.split_once('x')?;
        Some([width.parse().ok()?, height.parse().ok()?])
            .filter(|sides: &[usize; 2]| sides.iter().all(|&side| side > 16))
    })
}

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let depth = options.depth.or(named_depth(name).flatten());
    let fitting = |widths: &dyn Fn(usize) -> Vec<usize>| layouts(bytes, depth, options, widths);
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
        (other.width, other.depth) != (layout.width, layout.depth) || is_noise && **other != layout
    };
    // Level ground fits several channels as well as one, but few files have several.
    let rival = close.iter().filter(|other| other.channels <= layout.channels).find(differs);
    if let Some(rival) = rival.filter(|_| can_be_judged) {
        let option = if rival.depth == layout.depth && rival.channels == layout.channels {
            "byteOrder"
        } else {
            "depth and channels"
        };
        return Err(layout.ask(format!("it could be {layout}, or {rival}; give {option}")));
    }
    let values = if layout.depth == 32 { ValueUnit::Unstated } else { ValueUnit::Fractions };
    let mut sheet = Sheet::new(layout.grid(bytes)?, values);
    if !options.describes_raw() {
        sheet.notes.push(format!("It has no header, and was read as {layout}."));
    }
    let suits_unity = layout.depth == 16 && layout.width == layout.height && (layout.width - 1).is_power_of_two();
    if suits_unity && extension(name) == "raw" && !options.flip {
        sheet.notes.push(UNITY_NOTE.into());
    }
    Ok(sheet)
}

/// Each layout that fills the file exactly, with its roughness. `widths(samples)` gives those to try.
fn layouts(
    bytes: &[u8],
    depth: Option<usize>,
    options: &ReadOptions,
    widths: &dyn Fn(usize) -> Vec<usize>,
) -> Vec<(f64, RawLayout)> {
    let mut found = Vec::new();
    for channels in options.channels.map_or(vec![1, 3, 4], |channels| vec![channels]) {
        for depth in depth.map_or(vec![16, 32, 8], |depth| vec![depth]) {
            let count = bytes.len() / (channels * depth / 8);
            let orders = if depth == 8 { vec![ByteOrder::Little] } else { vec![ByteOrder::Little, ByteOrder::Big] };
            let fills = |width: &usize| *width > 0 && count / width * width * channels * depth / 8 == bytes.len();
            for width in widths(count).into_iter().filter(fills).filter(|width| count / width >= 2) {
                for &order in options.byte_order.as_ref().map_or(&orders[..], std::slice::from_ref) {
                    let layout = RawLayout { width, height: count / width, depth, channels, order };
                    let (roughness, is_grey) = layout.probe(bytes);
                    if is_grey || options.channels.is_some() {
                        found.push((roughness, layout));
                    }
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
        let Self { width, height, depth, channels, order } = self;
        ask(
            cause,
            json!({ "width": width, "height": height, "depth": depth, "channels": channels, "byteOrder": order }),
        )
    }

    #[inline(always)]
    fn value(self, bytes: &[u8]) -> f32 {
        match (self.depth, self.order) {
            (8, _) => f32::from(bytes[0]) / 255.0,
            (16, ByteOrder::Little) => f32::from(u16::from_le_bytes([bytes[0], bytes[1]])) / 65535.0,
            (16, ByteOrder::Big) => f32::from(u16::from_be_bytes([bytes[0], bytes[1]])) / 65535.0,
            (_, ByteOrder::Little) => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            (_, ByteOrder::Big) => f32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn grid(self, bytes: &[u8]) -> crate::Result<Grid> {
        let stride = self.channels * self.depth / 8;
        Grid::from_rows(self.width, self.height, |row, line| {
            let samples = bytes[row * self.width * stride..].chunks_exact(stride);
            line.iter_mut().zip(samples).for_each(|(height, sample)| *height = self.value(sample));
        })
    }

    /// The mean step between neighbors over the mean distance from the mean, and whether the channels agree.
    fn probe(self, bytes: &[u8]) -> (f64, bool) {
        let at = |cell: usize, channel: usize| {
            f64::from(self.value(&bytes[(cell * self.channels + channel) * self.depth / 8..]))
        };
        let cells = self.width * (self.height - 1);
        let mut heights = Vec::new();
        let mut steps = 0.0;
        let mut absurd = 0;
        let mut is_grey = true;
        // A prime stride visits every part of the map and falls into step with no width.
        for cell in (0..PROBES.min(cells) as u64).map(|probe| (probe * 2_654_435_761 % cells as u64) as usize) {
            let three = [at(cell, 0), at(cell + 1, 0), at(cell + self.width, 0)];
            is_grey &= (1..self.channels.min(3)).all(|channel| (at(cell, channel) - three[0]).abs() <= 2.5 / 255.0);
            // Other bytes taken for floats are mostly huge or tiny. The very largest mark voids.
            absurd += usize::from(three[0] != 0.0 && three[0].abs() < 1e-12 || (1e9..1e38).contains(&three[0].abs()));
            if three.iter().all(|height| height.abs() < 1e9) {
                steps += ((three[1] - three[0]).abs() + (three[2] - three[0]).abs()) / 2.0;
                heights.push(three[0]);
            }
        }
        let mean = heights.iter().sum::<f64>() / heights.len() as f64;
        let spread = heights.iter().map(|height| (height - mean).abs()).sum::<f64>();
        let is_absurd = heights.is_empty() || absurd > PROBES.min(cells) / 10;
        let roughness = if is_absurd { 1e30 } else { steps / (spread + 1e-9) };
        (roughness, is_grey)
    }
}

impl std::fmt::Display for RawLayout {
    fn fmt(&self, text: &mut std::fmt::Formatter) -> std::fmt::Result {
        let order = match (self.depth, self.order) {
            (8, _) => "",
            (_, ByteOrder::Little) => " little-endian",
            (_, ByteOrder::Big) => " big-endian",
        };
        write!(text, "{} × {}, {}-bit{order}", self.width, self.height, self.depth)?;
        if self.channels > 1 { write!(text, " in {} channels", self.channels) } else { Ok(()) }
    }
}
