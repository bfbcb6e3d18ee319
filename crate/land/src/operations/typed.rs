//! Declares Rust types together with their parameters.

use serde::Serialize;
use serde_json::{Map, Value};

use super::parameter::{Parameter, camel_case};
use crate::field::Frame;

/// Implemented by `parameters!`.
pub trait Parameters: Sized {
    const NAME: &'static str;
    const HELP: &'static str;

    fn declared() -> Vec<Parameter>;

    /// `values` must have been resolved against [`Self::declared`].
    fn from_resolved(values: &Map<String, Value>) -> Self;

    /// Every parameter at its default for a map. Refused if one has none.
    fn defaults(frame: Frame) -> crate::Result<Self> {
        super::read(&Value::Null, frame)
    }
}

#[inline(never)]
pub fn field<T: serde::de::DeserializeOwned>(values: &Map<String, Value>, name: &str) -> T {
    T::deserialize(values.get(&camel_case(name)).unwrap_or(&Value::Null)).expect("a field's type fits its declaration")
}

/// Declares a struct and, from the same lines, its parameters. Doc comments become the help text.
#[macro_export]
macro_rules! parameters {
    (
        $(#[doc = $summary:literal])+
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $declaration:expr,)*
        }
    ) => {
        $(#[doc = $summary])+
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl $crate::operations::parameter::Parameters for $name {
            const NAME: &'static str = stringify!($name);
            const HELP: &'static str = concat!($($summary),+).trim_ascii();

            fn declared() -> Vec<$crate::operations::parameter::Parameter> {
                vec![$($declaration.named(stringify!($field), concat!($($help),+)),)*]
            }

            fn from_resolved(values: &serde_json::Map<String, serde_json::Value>) -> Self {
                Self { $($field: $crate::operations::parameter::field(values, stringify!($field)),)* }
            }
        }
    };
}
pub use parameters;

/// Implemented by `choices!`.
pub trait Choices: Serialize {
    fn options() -> Vec<Value>;
}

/// Declares the options of a choice.
#[macro_export]
macro_rules! choices {
    (pub enum $name:ident { $($option:ident),+ $(,)? }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub enum $name {
            $($option),+
        }

        impl $crate::operations::parameter::Choices for $name {
            fn options() -> Vec<serde_json::Value> {
                vec![$(serde_json::json!(Self::$option)),+]
            }
        }
    };
}
pub use choices;
