//! A part of a view that the user opens.

use leptos::prelude::*;

/// A `<details>` whose content exists only while it is open, since most are never opened.
pub fn disclosure(
    is_open: RwSignal<bool>,
    summary: impl IntoView + 'static,
    content: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let is_shown = Memo::new(move |_| is_open.get());
    let follow =
        move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details prop:open=is_shown on:toggle=follow>
            <summary>{summary}</summary>
            {move || is_shown.get().then(&content)}
        </details>
    }
    .into_any()
}
