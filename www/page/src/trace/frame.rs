//! The card around a figure: it draws to its width, passes clicks on, and saves the SVG.

use super::{
    figures::{Figure, Scene},
    shape::{Act, standalone},
    state::Tracer,
    tour,
};
use crate::{
    i18n::{t, tf},
    navigation::{Tab, current_tab},
    ui::{Icon, download, icon},
};
use leptos::{ev, html::Div, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlDivElement};

/// A figure that `waits` is drawn after the others are painted.
pub fn figure(tracer: Tracer, figure: &'static Figure, waits: bool) -> AnyView {
    let frame = NodeRef::<Div>::new();
    let acts = StoredValue::new(Vec::<Act>::new());
    let width = width_of(frame);
    let draw = move || {
        let (frame, width) = (frame.get()?, width.get()?);
        let had_focus = holds_focus(&frame);
        frame.set_text_content(None);
        let run = tracer.decoded().filter(|_| !waits || tracer.painted.get())?;
        let drawing = (figure.draw)(&Scene { run: &run, width, tracer });
        let focus = drawing.focus.filter(|_| drawing.size.0 > width);
        let (svg, new_acts) = drawing.build();
        acts.set_value(new_acts);
        frame.append_child(&svg).ok()?;
        if had_focus {
            frame.focus().ok()?;
        }
        focus.map(|focus| frame.set_scroll_left((focus - width / 2.0) as i32))
    };
    Effect::new(move |_| draw());
    let perform = move |event: &Event| {
        let shape = event.target()?.dyn_into::<Element>().ok()?.closest("[data-act]").ok()??;
        let index: usize = shape.get_attribute("data-act")?.parse().ok()?;
        event.prevent_default();
        match acts.with_value(|acts| acts.get(index).cloned())? {
            Act::Show(step) => tracer.show(step),
            Act::Force(prefix) => tracer.force(prefix),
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
    let title = t(figure.title.0, figure.title.1);
    let is_toured = move || tracer.tour.get().is_some_and(|stop| tour::shows(stop, figure.slug));
    view! {
        <section id=format!("trace-{}", figure.slug) class="card tr-figure" class:toured=is_toured>
            <div class="tr-figure-head">
                <h2>{title}</h2>
                <p class="muted small">{t(figure.hint.0, figure.hint.1)}</p>
                <button class="button quiet small tr-save" on:click=save
                    aria-label=move || tf!("保存 SVG：{}", "Save SVG: {}", title.get())>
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

/// Whether a shape has the keyboard's focus, which would be lost with the old drawing.
fn holds_focus(frame: &HtmlDivElement) -> bool {
    document().active_element().is_some_and(|active| frame.contains(Some(&active)))
}
