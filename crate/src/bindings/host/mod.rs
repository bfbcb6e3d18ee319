//! The calls that a host makes on its own thread, and the reading of files.

mod files;
mod functions;
mod project;
mod surface;
mod terrain;

use crate::Result;
use crate::field::zeroed_bytes;

fn bytes_from(file: &js_sys::Uint8Array) -> Result<Vec<u8>> {
    let mut bytes = zeroed_bytes(file.length() as usize)?;
    file.copy_to(&mut bytes);
    Ok(bytes)
}
