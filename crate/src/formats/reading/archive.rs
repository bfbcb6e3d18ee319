//! Zip, gzip and tar files, as heightmaps are downloaded.

use std::io::{Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use super::{Fault, Folder, read_file};
use crate::codecs::Cause;
use crate::codecs::read::{BEST_COMPRESSION, MAX_FILE_BYTES, Question, ReadRequest, Sheet, Sidecars, extension};
use crate::field::reserved;

/// A tar.gz of zipped tiles is three deep. Deeper ones only multiply the work.
const DEEPEST: usize = 3;
const TAR_SIGNATURE: std::ops::Range<usize> = 257..262;

/// None, if it is no archive.
pub fn read(
    bytes: &[u8],
    name: &str,
    request: &ReadRequest,
    sidecars: &Sidecars,
    nesting: usize,
) -> Option<Result<Sheet, Cause>> {
    let inner = nesting + 1;
    let open: &dyn Fn() -> _ = match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => &|| read_zip(bytes, request, inner),
        [0x1f, 0x8b, 8, ..] => &|| {
            let inner_name = if extension(name) == "gz" { &name[..name.len() - 3] } else { name };
            read_file(&gunzip(bytes)?, inner_name, request, sidecars, inner)
        },
        _ if bytes.get(TAR_SIGNATURE) == Some(b"ustar") => &|| read_tar(bytes, request, inner),
        _ => return None,
    };
    Some(if nesting < DEEPEST {
        open()
    } else {
        Err(format!("its archives are nested more than {DEEPEST} deep").into())
    })
}

fn unpack(source: impl Read, expected: usize, format: &str) -> Result<Vec<u8>, Cause> {
    let mut bytes = reserved(expected)?;
    let unpacked = source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    match unpacked.map_err(|cause| format!("the {format} file is cut short or damaged ({cause})"))? {
        0..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err("it unpacks to more than 1 GiB".into()),
    }
}

fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, Cause> {
    // The last four bytes of a whole file are its unpacked length; those of a cut one are anything.
    let stated = bytes.last_chunk().map_or(usize::MAX, |length| u32::from_le_bytes(*length) as usize);
    if stated > MAX_FILE_BYTES || stated / BEST_COMPRESSION > bytes.len() {
        return Err("the gzip file is cut short, or unpacks to more than 1 GiB".into());
    }
    unpack(MultiGzDecoder::new(bytes), stated.min(bytes.len().saturating_mul(8)), "gzip")
}

fn read_entries(mut folder: Folder, request: &ReadRequest, format: &str, nesting: usize) -> Result<Sheet, Cause> {
    folder.read(request, Some(format), nesting).map_err(|Fault(name, cause)| match name {
        Some(name) if !cause.is::<Question>() => format!("{name}: {cause}").into(),
        _ => cause,
    })
}

fn read_zip(bytes: &[u8], request: &ReadRequest, nesting: usize) -> Result<Sheet, Cause> {
    let damaged = |cause| Cause::from(format!("the zip file is cut short, damaged or not supported ({cause})"));
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names: Vec<String> =
        zip.file_names().map(|name| name.map(Into::into)).collect::<Result<_, _>>().map_err(damaged)?;
    let sized = |(index, name): (usize, String)| Ok((name.replace('\\', "/"), zip.by_index_raw(index)?.size()));
    let files = names.into_iter().enumerate().map(sized).collect::<Result<_, _>>().map_err(damaged)?;
    let load = &mut |index| {
        let entry = zip.by_index(index).map_err(damaged)?;
        let size = entry.size();
        // One byte more than is stated, so that the checksum at the end is reached.
        unpack(entry.take(size + 1), (size as usize).min(bytes.len().saturating_mul(BEST_COMPRESSION)), "zip")
    };
    read_entries(Folder { files, load }, request, "zip", nesting)
}

fn read_tar(bytes: &[u8], request: &ReadRequest, nesting: usize) -> Result<Sheet, Cause> {
    let mut files = Vec::new();
    let mut contents = Vec::new();
    let damaged = |cause| format!("the tar file is cut short or damaged ({cause})");
    for entry in tar::Archive::new(Cursor::new(bytes)).entries_with_seek().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        if entry.header().entry_type().is_file() {
            let [start, size] =
                [entry.raw_file_position(), entry.size()].map(|at| usize::try_from(at).unwrap_or(usize::MAX));
            contents.push(bytes.get(start..start.saturating_add(size)).ok_or("the tar file is cut short")?);
            files.push((String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").into(), entry.size()));
        }
    }
    let load = &mut |index: usize| unpack(contents[index], contents[index].len(), "tar");
    read_entries(Folder { files, load }, request, "tar", nesting)
}
