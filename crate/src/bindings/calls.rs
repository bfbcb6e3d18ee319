//! Declares a call by the type that JavaScript gets, and the Rust that answers it.

use serde::Serialize;
use tsify::{Ts, Tsify};

use super::values::plain;

/// Exports each function with its value converted to the declared type, and in a `Result` even if it cannot fail.
/// Node 20 inlines a call whose only result is a reference, and aborts if it has to drop optimized code meanwhile.
macro_rules! calls {
    (impl $handle:ident { $($(#[$note:meta])* fn $name:ident $parameters:tt -> $sent:ty = $answer:expr;)* }) => {
        #[wasm_bindgen]
        impl $handle {
            $($(#[$note])* pub fn $name $parameters -> $crate::Result<$sent> {
                Ok($crate::bindings::calls::Answer::send($answer))
            })*
        }
    };
}
pub(super) use calls;

/// `IS_JSON` only keeps the conversions from overlapping.
pub trait Answer<Sent, const IS_JSON: bool> {
    fn send(self) -> Sent;
}

impl<Sent, T: Into<Sent>> Answer<Sent, false> for T {
    fn send(self) -> Sent {
        self.into()
    }
}

impl<T: Tsify + Serialize> Answer<Ts<T>, true> for T {
    fn send(self) -> Ts<T> {
        Ts::new_unchecked(plain(&self))
    }
}

impl<T: Tsify + Serialize> Answer<Vec<Ts<T>>, true> for Vec<T> {
    fn send(self) -> Vec<Ts<T>> {
        self.into_iter().map(Answer::<Ts<T>, true>::send).collect()
    }
}
