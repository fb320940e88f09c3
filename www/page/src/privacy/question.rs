//! A button that asks before it does what cannot be undone.

use crate::i18n::{Phrase, t};
use leptos::{html::Button, prelude::*};

/// The button that confirms has the `id` followed by `-confirm`.
#[component]
pub fn AskFirst(
    id: &'static str,
    label: Phrase,
    warning: Phrase,
    confirm: Phrase,
    action: impl Fn() + 'static,
) -> impl IntoView {
    let asking = RwSignal::new(false);
    let (opener, cancel) = (NodeRef::<Button>::new(), NodeRef::<Button>::new());
    let focus = move |is_asking: &bool| {
        let _ =
            if *is_asking { cancel } else { opener }.get_untracked().map(|button| button.focus());
    };
    Effect::watch(move || asking.get(), move |is_asking, _, _| focus(is_asking), false);
    view! {
        <button id=id class="button danger" node_ref=opener hidden=asking on:click=move |_| asking.set(true)>{label}</button>
        <div class="notice error stack" role="alert" hidden=move || !asking.get()>
            <p>{warning}</p>
            <div class="toolbar">
                <button id=format!("{id}-confirm") class="button danger" on:click=move |_| { asking.set(false); action() }>{confirm}</button>
                <button class="button" node_ref=cancel on:click=move |_| asking.set(false)>{t("取消", "Cancel")}</button>
            </div>
        </div>
    }
}
