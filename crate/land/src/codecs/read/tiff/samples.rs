//! A TIFF's strips or tiles as one grid.

use exr::prelude::f16;
use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::compression::Compression;
use super::{Decoder, damaged};
use crate::Error;
use crate::codecs::read::{Cause, MAX_FILE_BYTES};
use crate::field::{Grid, filled};

const HORIZONTAL_PREDICTOR: u64 = 2;
const FLOAT_PREDICTOR: u64 = 3;

/// How the values are stored.
pub struct SampleLayout {
    pub bits: usize,
    pub bands: usize,
    pub is_unsigned: bool,
    pub is_float: bool,
    /// Whether zero is white.
    pub is_inverted: bool,
    /// The values in each pixel of a strip or tile. Bands that are not interleaved have strips or tiles of their own.
    interleaved: usize,
    is_little_endian: bool,
    predictor: u64,
    compression: Compression,
}

impl SampleLayout {
    pub fn of(decoder: &mut Decoder) -> Result<Self, Cause> {
        let is_little_endian = decoder.inner().get_ref()[0] == b'I';
        let mut tag = |tag, default| {
            let values = decoder.find_tag_unsigned_vec::<u64>(tag).map_err(damaged)?;
            Ok::<_, Cause>(values.and_then(|values| values.first().copied()).unwrap_or(default))
        };
        let compression = Compression::numbered(tag(Tag::Compression, 1)?)?;
        let bits = tag(Tag::BitsPerSample, 1)?;
        let format = tag(Tag::SampleFormat, 1)?;
        let colors = tag(Tag::PhotometricInterpretation, 1)?;
        if !matches!((bits, format), (8, 1 | 2) | (16 | 32 | 64, 1..=3)) {
            return Err(Error::invalid(
                "its values",
                "plain numbers of 8, 16, 32 or 64 bits",
                format!("{bits} bits of format {format}"),
            )
            .into());
        }
        if colors > 2 {
            return Err("it has a palette or print colors; save it as grey or RGB".into());
        }
        let bands = tag(Tag::SamplesPerPixel, 1)? as usize;
        Ok(Self {
            bits: bits as usize,
            bands,
            is_unsigned: format == 1,
            is_float: format == 3,
            is_inverted: colors == 0,
            interleaved: if tag(Tag::PlanarConfiguration, 1)? == 1 { bands } else { 1 },
            is_little_endian,
            predictor: tag(Tag::Predictor, 1)?,
            compression,
        })
    }

    pub fn is_color(&self) -> bool {
        self.bits == 8 && self.is_unsigned && self.interleaved >= 3
    }

    /// The first band, or a color's three bytes as one number. Strips and tiles that were left out are voids.
    pub fn read(&self, decoder: &mut Decoder, [width, height]: [usize; 2], file: &[u8]) -> Result<Grid, Cause> {
        let tags = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let [starts, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(damaged));
        let [across, down] = <[u32; 2]>::from(decoder.chunk_dimensions()).map(|side| side as usize);
        let in_row = width.div_ceil(across);
        let row_bytes = across.saturating_mul(self.interleaved * self.bits / 8);
        let mut chunks = Vec::new();
        for (index, (start, length)) in
            starts?.into_iter().zip(lengths?).enumerate().take(in_row * height.div_ceil(down))
        {
            let (column, row) = (index % in_row * across, index / in_row * down);
            let end = start.saturating_add(length);
            let needed = row_bytes.saturating_mul(down.min(height - row));
            if length == 0 {
                continue;
            }
            let could_hold_it = || length * self.compression.best_compression() >= needed as u64;
            if end > file.len() as u64 || !could_hold_it() || needed > MAX_FILE_BYTES {
                return Err("the TIFF file is cut short".into());
            }
            chunks.push((column, row, &file[start as usize..end as usize], needed));
        }
        let mut unpacked = filled(chunks.iter().map(|chunk| chunk.3).max().ok_or("it holds only voids")?, 0)?;
        let mut heights = Grid::level_at(width, height, f32::NAN)?;
        for (column, first_row, packed, needed) in chunks {
            self.compression
                .unpack(packed, &mut unpacked[..needed])
                .ok_or("the TIFF file is damaged (its pixels do not unpack)")?;
            for (row, bytes) in (first_row..).zip(unpacked[..needed].chunks_exact_mut(row_bytes)) {
                let line = &mut heights.row_mut(row)[column..];
                match self.bits {
                    8 => self.decode::<1>(bytes, line),
                    16 => self.decode::<2>(bytes, line),
                    32 => self.decode::<4>(bytes, line),
                    _ => self.decode::<8>(bytes, line),
                }
            }
        }
        Ok(heights)
    }

    /// One row of a strip or tile. Its padding, if it has any, reaches past the end of `line`.
    fn decode<const BYTES: usize>(&self, bytes: &mut [u8], line: &mut [f32]) {
        let stride = self.interleaved;
        let count = bytes.len() / BYTES;
        if self.predictor == FLOAT_PREDICTOR || self.predictor == HORIZONTAL_PREDICTOR && BYTES == 1 {
            (stride..bytes.len()).for_each(|at| bytes[at] = bytes[at].wrapping_add(bytes[at - stride]));
        }
        let mut last = 0_u64;
        for (at, height) in (0..count).step_by(stride).zip(line) {
            let byte = |place: usize| match (self.predictor, self.is_little_endian) {
                // It gathers the highest bytes of a whole row, then the next highest, and so on.
                (FLOAT_PREDICTOR, _) => bytes[place * count + at],
                (_, true) => bytes[at * BYTES + BYTES - 1 - place],
                (_, false) => bytes[at * BYTES + place],
            };
            let stored = (0..BYTES).fold(0, |word, place| word << 8 | u64::from(byte(place)));
            last = if self.predictor == HORIZONTAL_PREDICTOR && BYTES > 1 { last.wrapping_add(stored) } else { stored };
            let spare = 64 - 8 * BYTES;
            *height = match (BYTES, self.is_float) {
                (1, _) if self.is_color() => u32::from_be_bytes([0, bytes[at], bytes[at + 1], bytes[at + 2]]) as f32,
                (2, true) => f16::from_bits(last as u16).into(),
                (4, true) => f32::from_bits(last as u32),
                (_, true) => f64::from_bits(last) as f32,
                _ if self.is_unsigned => (last << spare >> spare) as f32,
                _ => ((last << spare).cast_signed() >> spare) as f32,
            };
        }
    }
}
