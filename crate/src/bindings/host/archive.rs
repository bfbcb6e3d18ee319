//! The zipping of files that have been written already.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::files::bytes_from;
use crate::Result;
use crate::bindings::values::bytes;
use crate::formats::{self, File};
use crate::steps::{Progress, finish};

/// One part of a streamed export, for a worker.
#[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn zip_files(contents: Vec<Uint8Array>, names: Vec<String>) -> Result<JsValue> {
    let mut files = Vec::new();
    for (name, content) in names.into_iter().zip(&contents) {
        files.push(File { name, bytes: bytes_from(content)? });
    }
    Ok(bytes(&finish(formats::write_zip(files, &Progress::default()))?))
}
