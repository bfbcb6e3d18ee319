//! Reads files, bare or in archives, as one heightmap.

mod archive;
mod choice;
mod exported;

use serde_json::{Value, json};

use self::choice::Choice;
use self::exported::Exported;
use crate::Error;
use crate::codecs::read::{self, MAX_FILE_BYTES, Mosaic, Question, ReadRequest, Sheet, Sidecar, Sidecars, settle};
use crate::codecs::{Cause, Heightmap};

/// Why nothing was read.
#[derive(Debug)]
pub struct Unread {
    pub error: Error,
    pub question: Option<Box<Question>>,
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self { error, question: None }
    }
}

/// Files that came together. Each is loaded only if it is needed, and one at a time.
pub struct Folder<'a> {
    /// Each one's path and length.
    pub files: Vec<(String, u64)>,
    pub load: &'a mut dyn FnMut(usize) -> Result<Vec<u8>, Cause>,
}

/// A cause, and the file that it is of, if it is of one alone.
struct Fault(Option<String>, Cause);

/// Reads one file, or tiles that join into one map, with the files that describe them.
pub fn read_heightmap(mut folder: Folder, options: &Value) -> Result<Heightmap, Unread> {
    let request = ReadRequest::new(options)?;
    let all = match &folder.files[..] {
        [(only, _)] => only.clone(),
        files => format!("{} files as one map", files.len()),
    };
    let sheet = folder.read(&request, None, 0);
    sheet.and_then(|sheet| settle(sheet, &request.options).map_err(|cause| Fault(None, cause))).map_err(
        |Fault(name, cause)| Unread {
            error: Error::unreadable(&name.unwrap_or(all), &cause),
            question: cause.downcast().ok(),
        },
    )
}

impl Folder<'_> {
    fn bytes(&mut self, index: usize) -> Result<Vec<u8>, Fault> {
        let is_too_large = self.files[index].1 > MAX_FILE_BYTES as u64;
        let bytes = if is_too_large { Err("it is larger than 1 GiB".into()) } else { (self.load)(index) };
        bytes.map_err(|cause| Fault(Some(self.files[index].0.clone()), cause))
    }

    /// `archive` is the format that holds the files, and `nesting` counts those that have been unpacked.
    fn read(&mut self, request: &ReadRequest, archive: Option<&str>, nesting: usize) -> Result<Sheet, Fault> {
        let whole = |cause| Fault(None, cause);
        let choice = Choice::among(&self.files, request.entry.as_deref(), archive).map_err(whole)?;
        let total = choice.chosen.iter().fold(0_u64, |total, &index| total.saturating_add(self.files[index].1));
        if archive.is_some() && total > MAX_FILE_BYTES as u64 {
            return Err(whole("it unpacks to more than 1 GiB".into()));
        }
        let first = self.files[choice.chosen[0]].0.clone();
        let settings = self.files.iter().position(|(name, _)| exported::describes(name, &first));
        let exported = settings.map(|index| self.bytes(index)).transpose()?.and_then(|bytes| Exported::read(&bytes));
        let inner = ReadRequest {
            options: exported.as_ref().map_or(request.options.clone(), |own| own.options(&first, &request.options)),
            entry: request.entry.clone().filter(|_| !choice.is_by_entry),
        };
        let sidecars = choice::sidecars(&self.files);
        let mut mosaic = Mosaic::default();
        for &index in &choice.chosen {
            let name = self.files[index].0.clone();
            let own =
                choice::sidecars_of(&sidecars, &name).map(|(kind, index): (Sidecar, _)| Ok((kind, self.bytes(index)?)));
            let own = Sidecars(own.collect::<Result<_, _>>()?);
            let sheet = read_file(&self.bytes(index)?, &name, &inner, &own, nesting);
            sheet.and_then(|sheet| mosaic.add(&name, sheet)).map_err(|cause| Fault(Some(name), cause))?;
        }
        let mut sheet =
            mosaic.join(&inner.options).map_err(|cause| match archive.is_none() || cause.is::<Question>() {
                true => whole(cause),
                false => {
                    let cause = format!(
                        "it holds {} heightmaps, and {cause}. Give entry, such as \"{first}\"",
                        choice.chosen.len()
                    );
                    whole(
                        Question { cause, guess: json!({ "entry": first }), entries: choice.entries(&self.files) }
                            .into(),
                    )
                }
            })?;
        if let Some(exported) = exported {
            exported.restore(&mut sheet, &inner.options).map_err(whole)?;
        }
        sheet.notes.splice(..0, choice.note(&self.files, archive));
        Ok(sheet)
    }
}

fn read_file(
    bytes: &[u8],
    name: &str,
    request: &ReadRequest,
    sidecars: &Sidecars,
    nesting: usize,
) -> Result<Sheet, Cause> {
    match archive::read(bytes, name, request, sidecars, nesting) {
        Some(unpacked) => read::or_raw(unpacked, bytes, name, &request.options, sidecars),
        None => read::read(bytes, name, &request.options, sidecars),
    }
}

/// Those of the `others` in its folder that describe a file, and so should be read with it.
pub fn companions(name: &str, others: Vec<String>) -> Vec<String> {
    let files = Vec::from_iter(others.into_iter().map(|other| (other, 0)));
    let sidecars = choice::sidecars(&files);
    let settings = files.iter().position(|(other, _)| exported::describes(other, name));
    choice::sidecars_of(&sidecars, name)
        .map(|(_, index)| index)
        .chain(settings)
        .map(|index| files[index].0.clone())
        .collect()
}
