//! Plain numbers in rows, as most binary formats hold them after their header.

use exr::prelude::f16;

use super::{ByteOrder, Cause, NumberKind};
use crate::codecs::heightmap::check_size;
use crate::field::Grid;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NumberType {
    pub kind: NumberKind,
    pub bits: usize,
    pub order: ByteOrder,
}

/// Where a grid's numbers lie in a file, in bytes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Raster {
    pub width: usize,
    pub height: usize,
    pub number: NumberType,
    pub start: usize,
    /// To the next column, and to the next row.
    pub strides: [usize; 2],
    pub is_south_first: bool,
}

impl NumberType {
    pub const fn little(kind: NumberKind, bits: usize) -> Self {
        Self { kind, bits, order: ByteOrder::Little }
    }

    pub fn check(self) -> crate::Result<()> {
        match (self.kind, self.bits) {
            (NumberKind::Unsigned | NumberKind::Signed, 8) | (_, 16 | 32 | 64) => Ok(()),
            _ => Err(crate::Error::invalid("its values", "numbers of 8, 16, 32 or 64 bits", self)),
        }
    }

    pub fn bytes(self) -> usize {
        self.bits / 8
    }

    /// The greatest that an unsigned one holds.
    pub fn largest(self) -> f64 {
        (u64::MAX >> (64 - self.bits)) as f64
    }

    /// Fills `line` from every `stride` bytes.
    pub fn decode(self, bytes: &[u8], stride: usize, line: &mut [f32]) {
        match (self.kind, self.bits) {
            (NumberKind::Unsigned, 8) => self.each(bytes, stride, line, |word| u8::from_le_bytes(word).into()),
            (_, 8) => self.each(bytes, stride, line, |word| i8::from_le_bytes(word).into()),
            (NumberKind::Unsigned, 16) => self.each(bytes, stride, line, |word| u16::from_le_bytes(word).into()),
            (NumberKind::Signed, 16) => self.each(bytes, stride, line, |word| i16::from_le_bytes(word).into()),
            (NumberKind::Float, 16) => self.each(bytes, stride, line, |word| f16::from_le_bytes(word).into()),
            (NumberKind::Unsigned, 32) => self.each(bytes, stride, line, |word| u32::from_le_bytes(word) as f32),
            (NumberKind::Signed, 32) => self.each(bytes, stride, line, |word| i32::from_le_bytes(word) as f32),
            (NumberKind::Float, 32) => self.each(bytes, stride, line, f32::from_le_bytes),
            (NumberKind::Unsigned, _) => self.each(bytes, stride, line, |word| u64::from_le_bytes(word) as f32),
            (NumberKind::Signed, _) => self.each(bytes, stride, line, |word| i64::from_le_bytes(word) as f32),
            (NumberKind::Float, _) => self.each(bytes, stride, line, |word| f64::from_le_bytes(word) as f32),
        }
    }

    #[inline(always)]
    fn each<const BYTES: usize>(
        self,
        bytes: &[u8],
        stride: usize,
        line: &mut [f32],
        value: impl Fn([u8; BYTES]) -> f32,
    ) {
        // The usual case is one that the compiler can do several at a time.
        if stride == BYTES && self.order == ByteOrder::Little {
            return line.iter_mut().zip(bytes.as_chunks().0).for_each(|(height, word)| *height = value(*word));
        }
        for (height, sample) in line.iter_mut().zip(bytes.chunks(stride)) {
            let mut word = *sample.first_chunk().expect("a whole number");
            if self.order == ByteOrder::Big {
                word.reverse();
            }
            *height = value(word);
        }
    }

    pub fn value(self, bytes: &[u8]) -> f32 {
        let mut value = [0.0];
        self.decode(bytes, self.bytes(), &mut value);
        value[0]
    }
}

impl Raster {
    /// With nothing before or between them.
    pub fn rows(width: usize, height: usize, number: NumberType) -> Self {
        let strides = [number.bytes(), width.saturating_mul(number.bytes())];
        Self { width, height, number, start: 0, strides, is_south_first: false }
    }

    /// The first of so many numbers that each sample has.
    pub fn first_of(self, channels: usize) -> Self {
        Self { strides: self.strides.map(|stride| stride.saturating_mul(channels)), ..self }
    }

    /// Refuses one that its file cannot hold.
    pub fn check(self, file: &[u8]) -> Result<(), Cause> {
        let Self { width, height, number, start, strides: [across, down], .. } = self;
        check_size(width, height)?;
        number.check()?;
        let last = start as f64 + (width - 1) as f64 * across as f64 + (height - 1) as f64 * down as f64;
        let needed = (last + number.bytes() as f64).max((width * height * number.bytes()) as f64);
        if needed > file.len() as f64 || across.min(down) < number.bytes() {
            let length = file.len();
            return Err(format!("it is cut short: {width} × {height} needs {needed} bytes, but it has {length}").into());
        }
        Ok(())
    }

    pub fn grid(self, file: &[u8]) -> Result<Grid, Cause> {
        self.check(file)?;
        Ok(Grid::from_rows(self.width, self.height, |row, line| {
            let row = if self.is_south_first { self.height - 1 - row } else { row };
            self.number.decode(&file[self.start + row * self.strides[1]..], self.strides[0], line);
        })?)
    }
}

impl std::fmt::Display for NumberType {
    fn fmt(&self, text: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = match (self.kind, self.bits) {
            (NumberKind::Unsigned, _) => "",
            (NumberKind::Signed, _) => " signed",
            (NumberKind::Float, 16) => " half-float",
            (NumberKind::Float, _) => " float",
        };
        let order = match self.order {
            _ if self.bits <= 8 => "",
            ByteOrder::Little => " little-endian",
            ByteOrder::Big => " big-endian",
        };
        write!(text, "{}-bit{kind}{order}", self.bits)
    }
}
