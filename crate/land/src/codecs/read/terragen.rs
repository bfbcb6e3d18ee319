//! Terragen's terrain files: tagged chunks, the last of which holds 16-bit heights with the south row first.

use super::numbers::{NumberType, Raster};
use super::{Cause, GeoTransform, NumberKind, Sheet, ValueUnit};
use crate::geography::CoordinateSystem;

pub const SIGNATURE: &[u8] = b"TERRAGENTERRAIN ";
/// The metres in a unit, east, north and up, of a file that does not say.
const USUAL_SCALE: [f64; 3] = [30.0; 3];
const SHORT: NumberType = NumberType::little(NumberKind::Signed, 16);
const FLOAT: NumberType = NumberType::little(NumberKind::Float, 32);

pub fn read(bytes: &[u8]) -> Result<Sheet, Cause> {
    let mut sides = [0; 2];
    let mut scale = USUAL_SCALE;
    let mut at = SIGNATURE.len();
    loop {
        let (tag, body) = bytes.get(at..at + 16).ok_or("the Terragen file is cut short")?.split_at(4);
        let count = usize::from(u16::from_le_bytes([body[0], body[1]]));
        at += 8;
        match tag {
            b"SIZE" => sides = [count + 1; 2],
            b"XPTS" => sides[0] = count,
            b"YPTS" => sides[1] = count,
            b"CRAD" | b"CRVM" => {}
            b"SCAL" => {
                scale = [0, 4, 8].map(|at| FLOAT.value(&body[at..]).into());
                at += 8;
            }
            b"ALTW" => {
                let raster = Raster { start: at, is_south_first: true, ..Raster::rows(sides[0], sides[1], SHORT) };
                let mut sheet = Sheet::new(raster.grid(bytes)?, ValueUnit::Of(1.0));
                let [span, base] = [0, 2].map(|at| f64::from(SHORT.value(&body[at..])) * scale[2]);
                sheet.rescale(span / 65536.0, base);
                sheet.transform = Some(GeoTransform { first: [0.0; 2], step: [scale[0], scale[1]] });
                sheet.system = CoordinateSystem::local(false);
                return Ok(sheet);
            }
            _ => return Err("the Terragen file is damaged (it has a chunk of no known kind)".into()),
        }
    }
}
