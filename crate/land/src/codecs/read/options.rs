//! What a caller can say about a file that does not say it itself.

use serde_json::{Value, json};

use crate::codecs::heightmap::MAX_FILE_SIDE;
use crate::operations::prelude::*;

choices! {
    pub enum ByteOrder { Little, Big }
}

choices! {
    pub enum Encoding { Brightness, TerrainRgb, Terrarium, Gsi }
}

choices! {
    pub enum CellUnit { Meter, Foot, Degree }
}

choices! {
    pub enum HeightUnit { Meter, Foot, Decimeter, Centimeter, Millimeter, Fraction }
}

choices! {
    pub enum NumberKind { Unsigned, Signed, Float }
}

choices! {
    pub enum DecimalMark { Point, Comma }
}

choices! {
    pub enum TileOrder { EastSouth, EastNorth, SouthEast, NorthEast }
}

parameters! {
    /// Settles how a file is read.
    pub struct ReadOptions {
        /// A RAW file's samples from west to east.
        width: Option<usize> = Parameter::count(2, 2, MAX_FILE_SIDE as u32).automatic("from the name or the length"),
        /// A RAW file's samples from north to south.
        height: Option<usize> = Parameter::count(2, 2, MAX_FILE_SIDE as u32).automatic("from the name or the length"),
        /// The bits in a RAW file's values.
        depth: Option<usize> = Parameter::one_of(vec![json!(8), json!(16), json!(32)], json!(16)).automatic("from the name or the content"),
        /// What a RAW file's values are. Signed ones are metres, and floats of 16 bits are half floats.
        numbers: Option<NumberKind> = Parameter::choice(NumberKind::Unsigned).automatic("from the name or the content"),
        /// The values in each of a RAW file's samples. The first is the height.
        channels: Option<usize> = Parameter::one_of((1..=4).map(Value::from).collect(), json!(1)).automatic("from the content"),
        /// Which end of a RAW file's values comes first.
        byte_order: Option<ByteOrder> = Parameter::choice(ByteOrder::Little).automatic("whichever gives the smoother ground"),
        /// Whether the south row comes first, as it does in Unity's RAW files.
        flip: Option<bool> = Parameter::flag(false).automatic("only for a file that is named as Unity's are"),
        /// The band or the channel that holds the heights, counted from 1.
        band: Option<usize> = Parameter::count(1, 1, 1024).automatic("the first, or by its name"),
        /// How a picture's colors stand for heights.
        encoding: Option<Encoding> = Parameter::choice(Encoding::Brightness).automatic("whichever gives heights found on Earth"),
        /// The unit of the cell size in a survey.
        cell_unit: Option<CellUnit> = Parameter::choice(CellUnit::Meter).automatic("the file's own"),
        /// The unit of heights, where they are not a picture's.
        height_unit: Option<HeightUnit> = Parameter::choice(HeightUnit::Meter).automatic("the file's own"),
        /// The south edge of an SRTM tile whose name does not give it.
        latitude: Option<f64> = Parameter::degrees(0.0, -90.0, 89.0).automatic("from the name"),
        /// What stands before the decimals in a text. The other mark groups thousands.
        decimal_mark: Option<DecimalMark> = Parameter::choice(DecimalMark::Point).automatic("from the content"),
        /// The ways that the two numbers in the names of tiles count.
        tile_order: Option<TileOrder> = Parameter::choice(TileOrder::EastSouth).automatic("whichever makes the seams meet"),
        /// The samples that each such tile shares with the next.
        overlap: Option<usize> = Parameter::count(0, 0, MAX_FILE_SIDE as u32).automatic("those that are the same in both"),
    }
}

impl HeightUnit {
    /// A fraction has none.
    pub(super) fn metres(self) -> Option<f64> {
        match self {
            Self::Meter => Some(1.0),
            Self::Foot => Some(crate::geography::FOOT),
            Self::Decimeter => Some(0.1),
            Self::Centimeter => Some(0.01),
            Self::Millimeter => Some(0.001),
            Self::Fraction => None,
        }
    }
}

impl ReadOptions {
    pub(super) fn describes_raw(&self) -> bool {
        self.width.or(self.height).or(self.depth).or(self.channels).is_some()
            || self.byte_order.is_some()
            || self.numbers.is_some()
    }
}

pub struct ReadRequest {
    pub options: ReadOptions,
    /// The file to take from an archive. It stands apart because no declared parameter is text.
    pub entry: Option<String>,
}

impl ReadRequest {
    pub fn new(given: &Value) -> Result<Self> {
        let mut given = given.clone();
        let entry = match given.as_object_mut().and_then(|given| given.remove("entry")) {
            None | Some(Value::Null) => None,
            Some(Value::String(entry)) => Some(entry),
            Some(other) => return Err(Error::invalid("entry", "a file's name", other)),
        };
        Ok(Self { options: crate::operations::read(&given, Frame::UNIT)?, entry })
    }
}
