//! A TIFF's strips or tiles as grids.

use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::compression::Compression;
use super::{Decoder, damaged, predictor};
use crate::Error;
use crate::codecs::heightmap::check_size;
use crate::codecs::read::numbers::NumberType;
use crate::codecs::read::{ByteOrder, Cause, MAX_FILE_BYTES, NumberKind, foreign};
use crate::field::{Grid, filled};

const WHITE_IS_ZERO: u64 = 0;
const PALETTE: u64 = 3;
const TRANSPARENCY_MASK: u64 = 4;

/// How the values are stored.
pub struct SampleLayout {
    pub sides: [usize; 2],
    pub number: NumberType,
    pub bands: usize,
    pub is_inverted: bool,
    pub palette: Option<Vec<[u8; 3]>>,
    /// The band that is alpha.
    pub alpha: Option<usize>,
    /// The values in each pixel of a strip or tile. Bands that are not interleaved have strips or tiles of their own.
    interleaved: usize,
    predictor: u64,
    compression: Compression,
    chunk_sides: [usize; 2],
    /// The start and the length of each strip or tile.
    chunks: Vec<(u64, u64)>,
}

impl SampleLayout {
    /// `name` is used in messages.
    pub fn of(decoder: &mut Decoder, name: &str) -> Result<Self, Cause> {
        let sides = <[u32; 2]>::from(decoder.dimensions().map_err(damaged)?).map(|side| side as usize);
        check_size(sides[0], sides[1])?;
        let order = if decoder.inner().get_ref()[0] == b'I' { ByteOrder::Little } else { ByteOrder::Big };
        let chunk_sides = <[u32; 2]>::from(decoder.chunk_dimensions()).map(|side| side as usize);
        let [starts, lengths] = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let mut list = |tag| decoder.find_tag_unsigned_vec::<u64>(tag).map(Option::unwrap_or_default).map_err(damaged);
        let chunks = list(starts)?.into_iter().zip(list(lengths)?).collect();
        let extras = list(Tag::ExtraSamples)?;
        let color_map = list(Tag::ColorMap)?;
        let mut tag = |tag, default| list(tag).map(|values| values.first().copied().unwrap_or(default));
        let unsupported =
            |what: String| Cause::from(format!("{what}, which is not read. {}", foreign::conversion(name)));
        let compression = Compression::numbered(tag(Tag::Compression, 1)?)
            .map_err(|codec| unsupported(format!("it is compressed with {codec}")))?;
        let kind = match tag(Tag::SampleFormat, 1)? {
            1 | 4 => NumberKind::Unsigned,
            2 => NumberKind::Signed,
            3 => NumberKind::Float,
            _ => return Err("its values are complex numbers, and not heights".into()),
        };
        let number = NumberType { kind, bits: tag(Tag::BitsPerSample, 1)? as usize, order };
        if kind != NumberKind::Unsigned || !(1..32).contains(&number.bits) {
            number.check()?;
        }
        let colors = tag(Tag::PhotometricInterpretation, 1)?;
        if colors > TRANSPARENCY_MASK {
            return Err("it has print or video colors; save it as grey or RGB".into());
        }
        let bands = tag(Tag::SamplesPerPixel, 1)? as usize;
        let count = color_map.len() / 3;
        let color = |index: usize| [0, 1, 2].map(|part| (color_map[part * count + index] >> 8) as u8);
        let alpha = extras.iter().position(|extra| matches!(extra, 1 | 2));
        Ok(Self {
            sides,
            number,
            bands,
            is_inverted: colors == WHITE_IS_ZERO,
            palette: (colors == PALETTE).then(|| (0..count).map(color).collect()),
            alpha: alpha
                .map(|extra| bands.saturating_sub(extras.len()) + extra)
                .filter(|band| (1..bands).contains(band)),
            interleaved: if tag(Tag::PlanarConfiguration, 1)? == 1 { bands } else { 1 },
            predictor: tag(Tag::Predictor, 1)?,
            compression,
            chunk_sides,
            chunks,
        })
    }

    /// Strips and tiles that were left out are voids.
    pub fn band(&self, band: usize, file: &[u8]) -> Result<Grid, Cause> {
        if band >= self.bands {
            return Err(Error::invalid("band", format!("at most {}", self.bands), band + 1).into());
        }
        let [width, height] = self.sides;
        let [across, down] = self.chunk_sides;
        let in_row = width.div_ceil(across);
        let in_band = in_row * height.div_ceil(down);
        let (plane, within) = if self.interleaved == 1 { (band, 0) } else { (0, band) };
        let row_bytes = across.saturating_mul(self.interleaved * self.number.bits).div_ceil(8);
        let mut chunks = Vec::new();
        for (index, &(start, length)) in
            self.chunks.iter().skip(plane.saturating_mul(in_band)).take(in_band).enumerate()
        {
            let (column, row) = (index % in_row * across, index / in_row * down);
            let end = start.saturating_add(length);
            let needed = row_bytes.saturating_mul(down.min(height - row));
            if length == 0 {
                continue;
            }
            let could_hold_it = || length * self.compression.best_compression() >= needed as u64;
            if end > file.len() as u64 || !could_hold_it() || needed > MAX_FILE_BYTES / 2 {
                return Err("the TIFF file is cut short".into());
            }
            chunks.push((column, row, &file[start as usize..end as usize], needed));
        }
        let mut unpacked = filled(chunks.iter().map(|chunk| chunk.3).max().ok_or("it holds only voids")?, 0)?;
        let mut scratch = filled(row_bytes, 0)?;
        let mut heights = Grid::level_at(width, height, f32::NAN)?;
        for (column, first_row, packed, needed) in chunks {
            self.compression
                .unpack(packed, &mut unpacked[..needed])
                .ok_or("the TIFF file is damaged (its pixels do not unpack)")?;
            for (row, bytes) in (first_row..).zip(unpacked[..needed].chunks_exact_mut(row_bytes)) {
                // Its padding, if it has any, reaches past the map.
                let line = &mut heights.row_mut(row)[column..width.min(column.saturating_add(across))];
                self.decode(bytes, &mut scratch, within, line);
            }
        }
        Ok(heights)
    }

    /// One band of one row of a strip or tile.
    fn decode(&self, bytes: &mut [u8], scratch: &mut [u8], band: usize, line: &mut [f32]) {
        let bits = self.number.bits;
        if !matches!(bits, 8 | 16 | 32 | 64) {
            for (column, value) in line.iter_mut().enumerate() {
                let first = (column * self.interleaved + band) * bits;
                let bit = |at: usize| u32::from(bytes[at / 8] >> (7 - at % 8) & 1);
                *value = (first..first + bits).fold(0, |word, at| word << 1 | bit(at)) as f32;
            }
            return;
        }
        let (number, bytes) = predictor::undo(self.predictor, self.number, self.interleaved, bytes, scratch);
        number.decode(&bytes[band * number.bytes()..], self.interleaved * number.bytes(), line);
    }
}
