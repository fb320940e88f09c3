//! Keeping the keyboard's place when what had the focus is drawn anew.

use js_sys::{Function, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};

/// Whether the focus is in an element that matches `selector`.
pub fn is_within(selector: &str) -> bool {
    document()
        .active_element()
        .is_some_and(|active| matches!(active.closest(selector), Ok(Some(_))))
}

/// Gives the focus to the first element that matches `selector`, and scrolls nothing.
pub fn hold(selector: &str) {
    // web-sys takes the options only on HTML elements, and a figure's shapes are SVG.
    let focus = || -> Result<JsValue, JsValue> {
        let element = JsValue::from(document().query_selector(selector)?);
        let options = Object::new();
        Reflect::set(&options, &"preventScroll".into(), &true.into())?;
        Reflect::get(&element, &"focus".into())?.dyn_into::<Function>()?.call1(&element, &options)
    };
    let _ = focus();
}
