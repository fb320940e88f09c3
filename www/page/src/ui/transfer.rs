//! Handing results to the user: the clipboard and saved files.

use super::announce;
use crate::i18n::tr;
use gloo::{
    events::{EventListener, EventListenerOptions},
    file::{Blob, ObjectUrl},
    timers::callback::Timeout,
};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{ClipboardEvent, HtmlAnchorElement, HtmlDocument};

/// Copies `text` and says so. Call it from a click or a key press.
pub fn copy(text: String) {
    // `navigator.clipboard` does not exist on plain HTTP. The copy command works everywhere.
    let options = EventListenerOptions::enable_prevent_default();
    let _listener = EventListener::new_with_options(&document(), "copy", options, move |event| {
        if let Some(clipboard) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
            let _ = clipboard.set_data("text/plain", &text);
            event.prevent_default();
        }
    });
    announce(match document().unchecked_into::<HtmlDocument>().exec_command("copy") {
        Ok(true) => tr("已复制", "Copied"),
        _ => tr("浏览器不允许复制", "The browser did not allow copying"),
    });
}

/// Has the browser save `bytes` as a file.
pub fn download(file_name: &str, media_type: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some(media_type)));
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    // The browser reads the blob after the click returns.
    Timeout::new(60_000, move || drop(url)).forget();
}
