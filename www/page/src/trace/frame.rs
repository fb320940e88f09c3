//! The card around a figure: it draws to its width, passes clicks on, and saves the SVG.

use super::{
    figures::{Figure, Scene},
    shape::{Act, standalone},
    state::Tracer,
    tour,
};
use crate::{
    i18n::tf,
    navigation::{Tab, current_tab},
    ui::{Icon, download, focus, icon},
};
use leptos::{ev, html::Div, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

/// A figure that `waits` is drawn after the others are painted.
pub fn figure(tracer: Tracer, figure: &'static Figure, waits: bool) -> AnyView {
    let frame = NodeRef::<Div>::new();
    let acts = StoredValue::new(Vec::<Act>::new());
    let width = width_of(frame);
    let act_of = move |element: &Element| {
        let index: usize =
            element.closest("[data-act]").ok()??.get_attribute("data-act")?.parse().ok()?;
        acts.with_value(|acts| acts.get(index).cloned())
    };
    let draw = move || {
        let (frame, width) = (frame.get()?, width.get()?);
        let focused = document().active_element().filter(|active| frame.contains(Some(active)));
        let focused = focused.map(|shape| act_of(&shape));
        let run = tracer.decoded().filter(|_| !waits || tracer.painted.get());
        frame.set_text_content(None);
        let (svg, new_acts) = (figure.draw)(&Scene { run: &*run?, width, tracer }).build();
        frame.append_child(&svg).ok()?;
        // The focus went with the old drawing. It returns to the same shape, or else to the frame.
        if let Some(act) = focused {
            let own = format!("#trace-{} .tr-frame", figure.slug);
            let same = new_acts.iter().position(|new| Some(new) == act.as_ref());
            focus::hold(&same.map_or(own.clone(), |at| format!("{own} [data-act='{at}']")));
        }
        acts.set_value(new_acts);
        Some(())
    };
    Effect::new(move |_| draw());
    let perform = move |event: &Event| {
        let act = act_of(&event.target()?.dyn_into().ok()?)?;
        event.prevent_default();
        match act {
            Act::Show(step) => tracer.show(step),
            Act::Force(prefix) => {
                tracer.force(prefix);
                // The new drawing may be far shorter, and would then play out of sight.
                let card = frame.get_untracked()?.parent_element()?;
                if card.get_bounding_client_rect().top() < 0.0 {
                    card.scroll_into_view();
                }
            }
        }
        Some(())
    };
    let on_key = move |event: ev::KeyboardEvent| {
        if matches!(&*event.key(), "Enter" | " ") {
            perform(&event);
        }
    };
    let save = move |_| {
        if let Some(svg) = frame.get().and_then(|frame| standalone(&frame.first_element_child()?)) {
            download(&format!("guiyi-{}.svg", figure.slug), "image/svg+xml", svg.as_bytes());
        }
    };
    let title = figure.title;
    let is_toured = move || tracer.tour.get().is_some_and(|stop| tour::shows(stop, figure.slug));
    view! {
        <section id=format!("trace-{}", figure.slug) class="card tr-figure" class:toured=is_toured>
            <div class="tr-figure-head">
                <h2>{title}</h2>
                <p class="muted small">{figure.hint}</p>
                <button class="button quiet small tr-save" on:click=save
                    aria-label=move || tf!("保存 SVG：{}", "Save SVG: {}", title)>
                    {icon(Icon::Download)} "SVG"
                </button>
            </div>
            <div class="tr-frame" node_ref=frame role="group" aria-label=title tabindex="0"
                on:click=move |event| { perform(&event); } on:keydown=on_key></div>
            <div class="tr-figure-foot small">{(figure.foot)(tracer)}</div>
        </section>
    }
    .into_any()
}

/// A frame's width when it was last on show. Measuring as each figure is drawn would make the
/// browser lay the page out once for each.
fn width_of(frame: NodeRef<Div>) -> RwSignal<Option<f32>> {
    let width = RwSignal::new(None);
    let measure = move || {
        let measured = frame.get_untracked().map(|frame| frame.client_width() as f32);
        if measured > Some(0.0) && measured != width.get_untracked() {
            width.set(measured);
        }
    };
    window_event_listener(ev::resize, move |_| measure());
    Effect::new(move || {
        if current_tab() == Tab::Trace {
            request_animation_frame(measure);
        }
    });
    width
}
