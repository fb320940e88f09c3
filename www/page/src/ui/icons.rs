//! Line icons. They decorate a label and never replace it.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Logo,
    Check,
    Alert,
    Dash,
    Cross,
    Copy,
    Download,
    Branch,
    Lock,
}

pub fn icon(icon: Icon) -> AnyView {
    let path = match icon {
        Icon::Logo => "M2.5 3.5c4.5 0 3 4.5 7.5 4.5M2.5 12.5c4.5 0 3-4.5 7.5-4.5M2.5 8h11",
        Icon::Check => "m3 8.5 3.2 3.2L13 4.8",
        Icon::Alert => "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.1",
        Icon::Dash => "M4 8h8",
        Icon::Cross => "m4.5 4.5 7 7m0-7-7 7",
        Icon::Copy => "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
        Icon::Download => "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
        Icon::Branch => "M2 8h4c3 0 2-4.5 5-4.5h3M6 8c3 0 2 4.5 5 4.5h3",
        Icon::Lock => "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
    };
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
        .into_any()
}
