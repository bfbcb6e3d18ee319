//! Several files as one download.

use std::io::{Cursor, Seek, SeekFrom, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::Result;
use crate::codecs::write::failed;
use crate::formats::File;
use crate::steps::Progress;

const BYTES_BETWEEN_PAUSES: usize = 1 << 19;

/// A file in memory, for which running out of room is an error and not a trap. Every zip is written to this one type,
/// since the zip writer is compiled again for each.
#[derive(Default)]
pub struct Sink(pub Cursor<Vec<u8>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let file = self.0.get_mut();
        if file.capacity() - file.len() < bytes.len() {
            file.try_reserve_exact(bytes.len() + file.len() / 2)?;
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Seek for Sink {
    fn seek(&mut self, position: SeekFrom) -> std::io::Result<u64> {
        self.0.seek(position)
    }
}

pub async fn write(files: Vec<File>, progress: &Progress) -> Result<Vec<u8>> {
    let total = files.iter().map(|file| file.bytes.len()).sum::<usize>();
    let mut done = 0;
    let mut zip = ZipWriter::new(Sink::default());
    for File { name, bytes } in files {
        let is_text = [".json", ".txt", ".asc", ".obj"].iter().any(|ending| name.ends_with(ending));
        // Pictures are compressed already, and raw heights and meshes gain too little for the wait.
        let options = match is_text {
            true => {
                SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).compression_level(Some(1))
            }
            false => SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        };
        zip.start_file(name, options).map_err(|cause| failed("zip", cause))?;
        for piece in bytes.chunks(BYTES_BETWEEN_PAUSES) {
            zip.write_all(piece).map_err(|cause| failed("zip", cause))?;
            done += piece.len();
            progress.reach(done, total).await;
        }
    }
    Ok(zip.finish().map_err(|cause| failed("zip", cause))?.0.into_inner())
}
