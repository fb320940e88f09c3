//! Play, pause and scrub, with a sentence on the step.

use super::{
    state::Tracer,
    words::{Decider, face, face_class, narration, spoken},
};
use crate::{
    i18n::{t, tf, tr},
    navigation::{Tab, current_tab},
};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

pub fn player(tracer: Tracer) -> AnyView {
    let last = move || tracer.step_count().saturating_sub(1);
    let go = move |by: isize| tracer.show(tracer.at().saturating_add_signed(by).min(last()));
    let toggle = move |_| {
        let was_playing = tracer.playing.get();
        if !was_playing && tracer.at() == last() {
            tracer.step.set(0);
        }
        tracer.playing.set(!was_playing);
    };
    window_event_listener(ev::keydown, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        let uses_arrows = "input:not([type=checkbox]), select, textarea, dialog";
        let is_taken =
            target.is_some_and(|target| matches!(target.closest(uses_arrows), Ok(Some(_))));
        let is_modified =
            event.alt_key() || event.ctrl_key() || event.meta_key() || event.shift_key();
        if current_tab() != Tab::Trace || is_taken || is_modified {
            return;
        }
        match &*event.key() {
            "ArrowLeft" => go(-1),
            "ArrowRight" => go(1),
            _ => return,
        }
        event.prevent_default();
    });
    let position = move || {
        let run = tracer.decoded()?;
        let token = spoken(run.system, &run.trace.steps[tracer.at()].token);
        Some(tf!("第 {} 步，{token}", "Step {}, {token}", tracer.at() + 1))
    };
    let caption = move || {
        let (run, at) = (tracer.decoded()?, tracer.at());
        let step = &run.trace.steps[at];
        let decider = Decider::of(step);
        let class = format!("tr-token {} {}", decider.class(), face_class(&step.token));
        Some(view! {
            <span class=class aria-hidden="true">{face(&step.token)}</span>
            <p><strong>{decider.name()} {tr("。", ". ")}</strong> {narration(&run, at)}</p>
        })
    };
    let (play, pause) = ("M5 3v10l8-5z", "M5 3v10M11 3v10");
    view! {
        <div class="tr-player" role="group" aria-label=t("逐步播放", "Player")>
            <div class="tr-transport">
                <button id="trace-back" class="button quiet" aria-label=t("上一步（←）", "Step back (←)") on:click=move |_| go(-1)>
                    {sign(|| "m10 3-5 5 5 5")}
                </button>
                <button id="trace-play" class="button primary" on:click=toggle
                    aria-label=move || if tracer.playing.get() { tr("暂停", "Pause") } else { tr("播放", "Play") }>
                    {sign(move || if tracer.playing.get() { pause } else { play })}
                </button>
                <button id="trace-forward" class="button quiet" aria-label=t("下一步（→）", "Step forward (→)") on:click=move |_| go(1)>
                    {sign(|| "m6 3 5 5-5 5")}
                </button>
                {scrubber(tracer, Signal::derive(position))}
                <span id="trace-position" class="muted small number">
                    {move || format!("{} / {}", tracer.at() + 1, tracer.step_count())}
                </span>
            </div>
            <div id="trace-caption" class="tr-caption" aria-live=move || if tracer.playing.get() { "off" } else { "polite" }>
                {caption}
            </div>
        </div>
    }
    .into_any()
}

fn scrubber(tracer: Tracer, position: Signal<Option<String>>) -> AnyView {
    let slider = NodeRef::<leptos::html::Input>::new();
    // In this order, or the browser clamps the new step to the old length.
    Effect::new(move || {
        if let Some(slider) = slider.get() {
            slider.set_max(&tracer.step_count().max(1).to_string());
            slider.set_value(&(tracer.at() + 1).to_string());
        }
    });
    let scrub = move |event| tracer.show(event_target_value(&event).parse().unwrap_or(1_usize) - 1);
    view! {
        <input id="trace-scrubber" type="range" min="1" node_ref=slider autocomplete="off"
            aria-label=t("步骤", "Step") aria-valuetext=position on:input=scrub />
    }
    .into_any()
}

fn sign(path: impl Fn() -> &'static str + Send + 'static) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
        .into_any()
}
