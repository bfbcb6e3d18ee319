//! Reads files, bare or in archives, as one heightmap.

use serde_json::Value;

use super::archive::read;
use crate::Error;
use crate::codecs::read::{Question, Request, Tiles, settle};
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

/// Reads one file, or several tiles that join into one map.
pub struct Reader {
    request: Request,
    tiles: Tiles,
}

impl Reader {
    pub fn new(options: &Value) -> crate::Result<Self> {
        Ok(Self { request: Request::new(options)?, tiles: Tiles::default() })
    }

    pub fn add(&mut self, bytes: &[u8], name: &str) -> Result<(), Unread> {
        let added = read(bytes, name, &self.request, 0).and_then(|sheet| self.tiles.add(name, sheet));
        added.map_err(|cause| unread(name, cause))
    }

    pub fn finish(self) -> Result<Heightmap, Unread> {
        let name = self.tiles.name();
        self.tiles.join().and_then(|sheet| settle(sheet, &self.request.options)).map_err(|cause| unread(&name, cause))
    }
}

fn unread(name: &str, cause: Cause) -> Unread {
    Unread { error: Error::unreadable(name, &cause), question: cause.downcast().ok() }
}
