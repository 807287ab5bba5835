//! What the page is told.

use csp::{Drawing, Error};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

/// So many reports of progress may come at once, and after those so many a second.
const BURST: f64 = 50.0;
const RATE: f64 = 10.0;

pub type Answer = Result<Value, Error>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: &str);
}

pub fn post(message: &Value) {
    post_message(&message.to_string());
}

/// The parts to lay out, and the whole to download.
pub fn picture(drawing: &Drawing) -> Value {
    json!({"panels": drawing.panels(), "svg": drawing.to_svg()})
}

/// Reports progress, but not so often that it slows the work or floods the page.
pub struct Progress {
    start: Instant,
    posted: f64,
}

impl Progress {
    pub fn start() -> Progress {
        Progress { start: Instant::now(), posted: 0.0 }
    }

    pub fn report(&mut self, progress: impl FnOnce() -> Value) {
        if self.posted < BURST + RATE * self.start.elapsed().as_secs_f64() {
            self.posted += 1.0;
            post(&json!({"progress": progress()}));
        }
    }
}
