//! Heightmaps inside zip and gzip files, as they are downloaded.

use std::io::{Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use serde_json::{Value, json};
use zip::ZipArchive;

use crate::codecs::Cause;
use crate::codecs::read::{
    self, BEST_COMPRESSION, CoordinateSystem, Georeference, MAX_FILE_BYTES, Mosaic, Question, ReadRequest, Sheet,
    ValueUnit, extension,
};

/// A zip of gzipped tiles is two deep. Deeper ones only multiply the work.
const DEEPEST: usize = 2;
/// Words that set a download's heights apart from its masks, previews and textures.
const HEIGHT_WORDS: [&str; 5] = ["height", "dem", "dsm", "dtm", "elev"];

/// Reads any file. `nesting` counts the archives around it.
pub fn read(bytes: &[u8], name: &str, request: &ReadRequest, nesting: usize) -> Result<Sheet, Cause> {
    let unpacked = match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => read_zip(bytes, request, nesting),
        [0x1f, 0x8b, 8, ..] => read_gzip(bytes, name, request, nesting),
        _ => return read::read(bytes, name, &request.options),
    };
    read::or_raw(unpacked, bytes, name, &request.options)
}

fn unpack(source: impl Read, expected: usize, format: &str, nesting: usize) -> Result<Vec<u8>, Cause> {
    if nesting == DEEPEST {
        return Err(format!("its archives are nested more than {DEEPEST} deep").into());
    }
    let mut bytes = crate::field::reserved(expected)?;
    let unpacked = source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    match unpacked.map_err(|cause| format!("the {format} file is cut short or damaged ({cause})"))? {
        0..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err("it unpacks to more than 1 GiB".into()),
    }
}

fn read_gzip(bytes: &[u8], name: &str, request: &ReadRequest, nesting: usize) -> Result<Sheet, Cause> {
    // The last four bytes of a whole file are its unpacked length; those of a cut one are anything.
    let stated = bytes.last_chunk().map_or(usize::MAX, |length| u32::from_le_bytes(*length) as usize);
    if stated > MAX_FILE_BYTES || stated / BEST_COMPRESSION > bytes.len() {
        return Err("the gzip file is cut short, or unpacks to more than 1 GiB".into());
    }
    let inner = unpack(MultiGzDecoder::new(bytes), stated.min(bytes.len().saturating_mul(8)), "gzip", nesting)?;
    let inner_name = if extension(name) == "gz" { &name[..name.len() - 3] } else { name };
    read(&inner, inner_name, request, nesting + 1)
}

fn read_zip(bytes: &[u8], request: &ReadRequest, nesting: usize) -> Result<Sheet, Cause> {
    let damaged = |cause| Cause::from(format!("the zip file is cut short, damaged or not supported ({cause})"));
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names: Vec<String> =
        zip.file_names().map(|name| name.map(Into::into)).collect::<Result<_, _>>().map_err(damaged)?;
    let known: Vec<_> = (0..names.len()).filter(|&index| rank(&names[index]).is_some()).collect();
    let chosen: Vec<_> = match request.entry.as_ref().filter(|_| nesting == 0) {
        Some(entry) => {
            let unknown =
                || crate::Error::unknown("entry", entry, known.iter().take(20).map(|&index| names[index].as_str()));
            vec![names.iter().position(|name| name == entry).ok_or_else(unknown)?]
        }
        None => {
            let best = names.iter().map(|name| rank(name)).max().flatten().ok_or("the zip file holds no heightmap")?;
            known.iter().copied().filter(|&index| rank(&names[index]) == Some(best)).collect()
        }
    };
    let mut total = 0_u64;
    for &index in &chosen {
        total = total.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
    }
    if total > MAX_FILE_BYTES as u64 {
        return Err("it unpacks to more than 1 GiB".into());
    }
    let mut mosaic = Mosaic::default();
    for &index in &chosen {
        let entry = zip.by_index(index).map_err(damaged)?;
        let name = &names[index];
        let size = entry.size();
        // One byte more than is stated, so that the checksum at the end is reached.
        let source = entry.take(size + 1);
        let expected = (size as usize).min(bytes.len().saturating_mul(BEST_COMPRESSION));
        let inner = unpack(source, expected, "zip", nesting)?;
        let sheet = read(&inner, name, request, nesting + 1).map_err(|cause| match cause.is::<Question>() {
            true => cause,
            false => format!("{name}: {cause}").into(),
        })?;
        mosaic.add(name, sheet)?;
    }
    let mut sheet = mosaic.join().map_err(|cause| Question {
        cause: format!(
            "it holds {} heightmaps, and {cause}. Give entry, such as \"{}\"",
            chosen.len(),
            names[chosen[0]]
        ),
        guess: json!({ "entry": names[chosen[0]] }),
        entries: known.iter().map(|&index| names[index].clone()).collect(),
    })?;
    let is_heights = ["heightmap", "displacement"].iter().any(|stem| names[chosen[0]].starts_with(stem));
    if let Some(settings) = zip.by_name("settings.json").ok().filter(|_| is_heights) {
        let settings = serde_json::from_slice(&unpack(settings.take(1 << 20), 0, "zip", nesting)?);
        restore(&mut sheet, &settings.unwrap_or_default());
    }
    if chosen.len() == 1 && known.len() > 1 && request.entry.is_none() {
        sheet.notes.push(format!("Of the files in the zip, {} was read.", names[chosen[0]]));
    }
    Ok(sheet)
}

/// One of our own exports has the settings that give it its size and its right way up again.
fn restore(sheet: &mut Sheet, settings: &Value) {
    let [Some(min), Some(max), Some(cell_size)] = ["min", "max", "cellSize"].map(|name| settings[name].as_f64()) else {
        return;
    };
    // Blender's EXR holds fractions, and every other file of floats holds metres.
    if sheet.values == ValueUnit::Fractions || settings["midlevel"].is_number() {
        sheet.stretch(min, max);
    }
    if settings["flipVertically"] == false {
        read::flip(&mut sheet.heights);
        sheet.notes.retain(|note| note != read::UNITY_NOTE);
    }
    sheet.values = ValueUnit::Lengths(1.0);
    sheet.georeference =
        Some(Georeference { first: [0.0; 2], step: [cell_size; 2], system: CoordinateSystem::Lengths(1.0) });
}

/// How likely an entry is to hold the heights, if it can at all.
fn rank(path: &str) -> Option<(u8, bool)> {
    let name = path.rsplit('/').next()?.to_ascii_lowercase();
    let format = match extension(&name).as_str() {
        _ if name.starts_with('.') => return None,
        "txt" => 0,
        "jpg" | "jpeg" => 1,
        "png" | "bmp" => 2,
        "hgt" | "exr" => 4,
        _ if read::is_named(&name) => 3,
        _ => return None,
    };
    // These go on with the name of one of the user's materials, which may hold any word.
    let is_of_material = ["weight_", "texture_"].iter().any(|prefix| name.starts_with(prefix));
    Some((format, !is_of_material && HEIGHT_WORDS.iter().any(|word| name.contains(word))))
}
