//! The worked examples, run natively and as wasm in a browser.

#[path = "../common/mod.rs"]
mod common;

mod analyses;
mod operations;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
