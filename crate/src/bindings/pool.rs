//! Turns workers that share this instance's memory into the threads of its pool.

use std::sync::Mutex;

use rayon::ThreadBuilder;
use wasm_bindgen::prelude::*;

use crate::field::parallel;

/// Threads that no worker has taken on yet.
static WAITING: Mutex<Vec<ThreadBuilder>> = Mutex::new(Vec::new());

/// After this, as many workers must each call `help`.
#[wasm_bindgen]
pub fn start_pool(helpers: usize) {
    parallel::start(helpers, |thread| WAITING.lock().expect("no thread has panicked").push(thread));
}

/// Works for the pool until this worker is stopped.
#[wasm_bindgen]
pub fn help() {
    if parallel::HAS_THREADS {
        let thread = WAITING.lock().expect("no thread has panicked").pop();
        thread.expect("start_pool comes first").run();
    }
}
