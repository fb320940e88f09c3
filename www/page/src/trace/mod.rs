//! How a text is decoded: six figures of the decoder's own trace, and the controls over them.

mod answer;
mod figures;
mod frame;
mod player;
mod run;
mod shape;
mod state;
mod switches;
mod tour;
mod typesetting;
mod words;

use crate::{
    i18n::{Phrase, t, tf},
    navigation::Passage,
    systems::SystemSwitch,
    ui::{FailureNotice, Icon, download, icon},
};
use frame::figure;
use leptos::prelude::*;
use state::Tracer;
use wasm_bindgen::JsCast;

#[component]
pub fn TraceView(opened: RwSignal<Passage>) -> impl IntoView {
    let tracer = Tracer::new(opened);
    let failure = move || tracer.failure.get().map(|failure| view! { <FailureNotice failure /> });
    let has_steps = Memo::new(move |_| tracer.step_count() > 0);
    view! {
        <div class="view-head">
            <h1>{t("一句话怎样变成编码", "How a phrase becomes a code")}</h1>
            <p>{t("模型逐字写出名称，目录规定每一步能写什么。", "A model writes the name one character at a time. The catalog decides what it may write next.")}</p>
        </div>
        <div id="trace" class="stack" aria-busy=move || tracer.busy.get().to_string()>
            <div class="card">
                {question(tracer)}
                {switches::switches(tracer)}
                {answer::answers(tracer)}
            </div>
            {failure}
            <div class="tr-figures" class:blank=move || !has_steps.get()>
                {figures::FIRST_SCREEN.map(|kind| figure(tracer, kind, false))}
                {figures::FURTHER_DOWN.map(|kind| figure(tracer, kind, true))}
            </div>
            <div class="tr-dock card" class:touring=move || tracer.tour.read().is_some() hidden=move || !has_steps.get()>
                {tour::guide(tracer)}
                {player::player(tracer)}
            </div>
        </div>
    }
    .into_any()
}

fn question(tracer: Tracer) -> AnyView {
    let read = move |event: &web_sys::Event| tracer.set_text(event_target_value(event));
    let on_input = move |event: web_sys::Event| {
        // Half-typed pinyin is not the user's text yet.
        if !event.dyn_ref().is_some_and(web_sys::InputEvent::is_composing) {
            read(&event);
        }
    };
    let save = move |_| {
        if let Some(Ok(json)) = tracer.run.get().map(|run| serde_json::to_vec(&run.trace)) {
            download("guiyi-trace.json", "application/json", &json);
        }
    };
    view! {
        <div class="tr-question toolbar">
            <SystemSwitch id="trace-system" current=Signal::derive(move || tracer.system())
                choose=Callback::new(move |system| tracer.set_system(system)) />
            <input id="trace-text" lang="zh-CN" autocomplete="off" autocapitalize="off"
                aria-label=t("要解码的文字", "Text to decode")
                placeholder=move || tf!("输入一条{}名称", "Type one {}, in Chinese", Phrase::from(tracer.system().noun))
                prop:value=move || tracer.query.read().text.clone()
                on:input=on_input
                on:compositionend=move |event| read(&event) />
            <button id="trace-tour" class="button primary" on:click=move |_| tour::go_to(tracer, 0)>
                {t("两分钟导览", "Take the tour")}
            </button>
            <button id="trace-json" class="button quiet" title=t("保存全部记录", "Save the whole trace") on:click=save>
                {icon(Icon::Download)} "JSON"
            </button>
        </div>
    }
    .into_any()
}
