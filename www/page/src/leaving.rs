//! The browser's question before unsaved work is lost.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use std::cell::Cell;

thread_local! {
    static AGREED: Cell<bool> = const { Cell::new(false) };
}

/// Has the browser ask before the page closes, whenever `unsaved` says so. The check lasts as long
/// as the component that calls this.
pub fn warn_before_leaving(unsaved: impl Fn() -> bool + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    let listener =
        EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
            if !AGREED.get() && untrack(&unsaved) {
                event.prevent_default();
                // Chrome before 119 asks only if this is set.
                let _ = js_sys::Reflect::set(event, &"returnValue".into(), &true.into());
            }
        });
    StoredValue::new_local(listener);
}

/// Reloads the page, after the user has agreed to lose what is on it.
pub fn leave_without_warning() {
    AGREED.set(true);
    let _ = location().reload();
}
