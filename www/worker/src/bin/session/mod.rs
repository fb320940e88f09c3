//! What both engine modules export. Each brings its own `answer`.

use guiyi_worker::{State, to_js};
use wasm_bindgen::prelude::*;

/// An engine with its own catalog and decisions.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session(State);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn supply(&mut self, name: String, bytes: Vec<u8>) {
        self.0.supply(name, bytes);
    }

    /// Throws a plain `Failure` object where the request has no reply.
    pub fn answer(&mut self, name: &str, request: JsValue) -> Result<JsValue, JsValue> {
        super::answer(&mut self.0, name, request)
            .map_err(|failure| to_js(&failure).unwrap_or_default())
    }
}

/// A panic's message may quote the user's text, so it goes to the caller and not the console.
pub fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
