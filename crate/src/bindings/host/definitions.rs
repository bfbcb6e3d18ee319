//! What a host declares of its own operations and tools.

use js_sys::Function;
use serde_json::Value;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::bindings::calls::calls;
use crate::bindings::hosting::RUNNER;
use crate::bindings::values::{decode, options, parse, plain};
use crate::field::reserved;
use crate::inspect::MapSize;
use crate::operations::hosted::{self, parameters_of};
use crate::operations::parameter::Parameter;
use crate::operations::{Entry, resolve};

#[wasm_bindgen]
pub struct Definitions;

calls!(impl Definitions {
    /// `runner` runs any of them.
    fn define(declaration: &str, #[wasm_bindgen(unchecked_param_type = "(call: HostCall) => HostAnswer")] runner: Function) -> Ts<Entry> = {
        let entry = hosted::define(&decode(declaration)?, None)?;
        RUNNER.set(Some(runner));
        Ts::new_unchecked(plain(&entry))
    };
    fn parameters(declared: &str) -> Vec<Ts<Parameter>> = parameters_of(&decode::<Vec<Value>>(declared)?)?;

    /// Checks the values that are given, and fills in the rest for a map.
    #[wasm_bindgen(unchecked_return_type = "Record<string, unknown>")]
    fn resolve(declared: &str, given: &str, frame: &str) -> JsValue = {
        let declared = parameters_of(&decode::<Vec<Value>>(declared)?)?;
        plain(&resolve(&declared, &parse(given)?, options::<MapSize>(frame)?.frame()?)?)
    };

    /// Grows the memory now if it can, so that it need not while a host holds a view of it.
    fn make_room(bytes: usize) -> () = drop(std::hint::black_box(reserved::<u8>(bytes)));
});
