//! Has JavaScript run a host's operation. A worker's job waits between two slices, while the host's thread does that.

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use js_sys::Function;
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use super::packing::pack;
use super::values::{grid_from, object, plain};
use crate::operations::prelude::*;
use crate::steps::Work;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "export interface HostCall { name: string; parameters: Record<string, unknown>; terrain: Packed }
/** The new heights, or why there are none. */
export type HostAnswer = Float32Array | string;";

/// What a job has asked, until that is taken, and then what it has been told.
#[derive(Default)]
pub struct Exchange {
    pub call: Option<JsValue>,
    pub answer: Option<JsValue>,
}

thread_local! {
    /// That of the job whose slice is running.
    pub static EXCHANGE: RefCell<Option<Rc<RefCell<Exchange>>>> = const { RefCell::new(None) };
    /// For builds on the host's own thread, which have no slices. It must not throw, nor touch a project.
    pub static RUNNER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

pub fn run<'a>(name: &'a str, values: &'a Map<String, Value>, terrain: &'a Terrain) -> Work<'a, Result<Grid>> {
    Box::pin(async move {
        let packed = pack(&(), [terrain]).into();
        let call = object(&[("name", name.into()), ("parameters", plain(values)), ("terrain", packed)]);
        let answer = match (EXCHANGE.with_borrow(Clone::clone), RUNNER.with_borrow(Clone::clone)) {
            (Some(exchange), _) => {
                exchange.borrow_mut().call = Some(call);
                poll_fn(|_| exchange.borrow_mut().answer.take().map_or(Poll::Pending, Poll::Ready)).await
            }
            (None, runner) => runner.and_then(|runner| runner.call1(&JsValue::NULL, &call).ok()).unwrap_or_default(),
        };
        match answer.dyn_ref() {
            Some(heights) => grid_from("its heights", heights, terrain.heights.width, terrain.heights.height),
            None => Err(Error::Refused(answer.as_string().unwrap_or_else(|| "it could not be run".into()))),
        }
    })
}
