//! Every way a call can be refused. A refused call changes nothing.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{name} must be {allowed}, but is {given}")]
    Invalid { name: String, allowed: String, given: String },
    #[error("there is no {kind} \"{name}\"; the choices are {known}")]
    Unknown { kind: &'static str, name: String, known: String },
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: String },
    #[error("there is not enough memory for another {} MiB", .bytes.div_ceil(1 << 20))]
    OutOfMemory { bytes: usize },
    #[error("{0}")]
    Refused(String),
    #[error("{subject}: {cause}")]
    Within { subject: String, cause: Box<Error> },
}

impl Error {
    #[cold]
    pub fn invalid(name: impl Display, allowed: impl Display, given: impl Display) -> Self {
        let mut given = given.to_string();
        // A whole array passed by mistake should not become the message.
        if let Some((end, _)) = given.char_indices().nth(80) {
            given.replace_range(end.., "…");
        }
        Self::Invalid { name: name.to_string(), allowed: allowed.to_string(), given }
    }

    pub fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match Vec::from_iter(known).join(", ") {
            known if known.is_empty() => Self::Refused(format!("there is no {kind} \"{name}\"")),
            known => Self::Unknown { kind, name: name.into(), known },
        }
    }

    pub fn unreadable(name: &str, cause: impl Display) -> Self {
        Self::Unreadable { name: name.into(), cause: cause.to_string() }
    }

    /// Names the operation, layer or call in which this went wrong.
    pub fn within(self, subject: impl Display) -> Self {
        Self::Within { subject: subject.to_string(), cause: Box::new(self) }
    }
}

// This belongs with the bindings, but Rust lets only this crate write it.
#[cfg(target_arch = "wasm32")]
impl From<Error> for wasm_bindgen::JsValue {
    fn from(error: Error) -> Self {
        wasm_bindgen::JsError::new(&error.to_string()).into()
    }
}
