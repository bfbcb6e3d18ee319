//! Long work that returns to JavaScript between slices, so that messages and cancelling get their turn.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use super::hosting::{EXCHANGE, Exchange};
use crate::Result;
use crate::steps::{Job, Progress};

/// A worker's task, whose result can be posted to another thread.
#[wasm_bindgen]
pub struct TaskHandle {
    job: Job<Result<JsValue>>,
    exchange: Rc<RefCell<Exchange>>,
}

impl TaskHandle {
    pub(super) fn new<Work: Future<Output = Result<JsValue>> + 'static>(start: impl FnOnce(Progress) -> Work) -> Self {
        let job = Job::new(|progress| {
            let work = start(progress.clone());
            async move {
                let result = work.await;
                progress.reach(1, 1).await;
                result
            }
        });
        Self { job, exchange: Rc::default() }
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
        EXCHANGE.set(Some(self.exchange.clone()));
        let result = loop {
            let result = self.job.step();
            if result.is_some() || self.exchange.borrow().call.is_some() || clock.now() >= deadline {
                break result;
            }
        };
        EXCHANGE.set(None);
        result.unwrap_or(Ok(JsValue::UNDEFINED))
    }

    /// Ask after each slice. If there is one, the job gets no further until it has been answered.
    #[wasm_bindgen(unchecked_return_type = "HostCall | undefined")]
    pub fn take_call(&mut self) -> Result<JsValue> {
        Ok(self.exchange.borrow_mut().call.take().unwrap_or_default())
    }

    pub fn answer(&mut self, #[wasm_bindgen(unchecked_param_type = "HostAnswer")] answer: JsValue) {
        self.exchange.borrow_mut().answer = Some(answer);
    }

    pub fn progress(&self) -> f32 {
        self.job.progress()
    }
}
