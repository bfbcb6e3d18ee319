//! Reads files, bare or in archives, as one heightmap.

use serde_json::Value;

use super::archive::read;
use crate::Error;
use crate::codecs::read::{Mosaic, Question, ReadRequest, settle};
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
    request: ReadRequest,
    mosaic: Mosaic,
}

impl Reader {
    pub fn new(options: &Value) -> crate::Result<Self> {
        Ok(Self { request: ReadRequest::new(options)?, mosaic: Mosaic::default() })
    }

    pub fn add(&mut self, bytes: &[u8], name: &str) -> Result<(), Unread> {
        let added = read(bytes, name, &self.request, 0).and_then(|sheet| self.mosaic.add(name, sheet));
        added.map_err(|cause| unread(name, cause))
    }

    pub fn finish(self) -> Result<Heightmap, Unread> {
        let name = self.mosaic.name();
        self.mosaic.join().and_then(|sheet| settle(sheet, &self.request.options)).map_err(|cause| unread(&name, cause))
    }
}

fn unread(name: &str, cause: Cause) -> Unread {
    Unread { error: Error::unreadable(name, &cause), question: cause.downcast().ok() }
}
