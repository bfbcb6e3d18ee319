//! Long work that returns to JavaScript between slices, so that messages and cancelling get their turn.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use crate::Result;
use crate::steps::{Job, Progress};

/// A worker's task, whose result can be posted to another thread.
#[wasm_bindgen]
pub struct TaskHandle(Job<Result<JsValue>>);

impl TaskHandle {
    pub(super) fn new<Work: Future<Output = Result<JsValue>> + 'static>(start: impl FnOnce(Progress) -> Work) -> Self {
        Self(Job::new(|progress| {
            let work = start(progress.clone());
            async move {
                let result = work.await;
                progress.reach(1, 1).await;
                result
            }
        }))
    }
}

#[wasm_bindgen]
impl TaskHandle {
    /// Runs steps for about `milliseconds`. Gives the result once, after which it must not be called again.
    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        // Pages, workers and Node all have this global, but only pages have `window`.
        let clock: Performance =
            Reflect::get(&js_sys::global(), &"performance".into()).expect("a global").unchecked_into();
        let deadline = clock.now() + milliseconds;
        loop {
            let result = self.0.step();
            if result.is_some() || clock.now() >= deadline {
                return result.unwrap_or(Ok(JsValue::UNDEFINED));
            }
        }
    }

    pub fn progress(&self) -> f32 {
        self.0.progress()
    }
}
