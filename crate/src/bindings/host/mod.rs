//! The calls that a host makes on its own thread, and the reading of files.

mod files;
mod follower;
mod functions;
mod project;
mod surface;
mod terrain;

use crate::field::zeroed_bytes;
use crate::{Error, Result};

fn whole_number(name: &str, value: f64, allowed: std::ops::Range<usize>) -> Result<usize> {
    let number = Some(value as usize).filter(|&number| number as f64 == value && allowed.contains(&number));
    number.ok_or_else(|| {
        Error::invalid(name, format!("a whole number from {} to {}", allowed.start, allowed.end - 1), value)
    })
}

fn bytes_from(file: &js_sys::Uint8Array) -> Result<Vec<u8>> {
    let mut bytes = zeroed_bytes(file.length() as usize)?;
    file.copy_to(&mut bytes);
    Ok(bytes)
}
