//! Where the keyboard is. After any other control has done its job, it goes back to the list.

use crate::{
    navigation::{Tab, current_tab},
    tasks::painted,
    ui::focus::{hold, is_within},
};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

pub fn focus_list() {
    hold(".wb-list");
}

pub fn is_inside(target: &Element, selector: &str) -> bool {
    target.closest(selector).is_ok_and(|found| found.is_some())
}

/// Returns the keyboard to the list after a dialog, a click on a control and a visit to another
/// tab, for as long as the calling component lives.
pub fn keep_on_list() {
    let listen = |name, applies: fn(&Event) -> bool| {
        let options = EventListenerOptions::run_in_capture_phase();
        EventListener::new_with_options(&window(), name, options, move |event| {
            if applies(event) && untrack(current_tab) == Tab::Workbench {
                focus_list();
            }
        })
    };
    // A click that a key made has no count, and someone who tabs along must keep their place.
    let is_on_control = |event: &Event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        event.unchecked_ref::<MouseEvent>().detail() > 0
            && target.is_some_and(|target| {
                is_inside(&target, "button, header a, [type=checkbox]")
                    && !is_inside(&target, "dialog, .finder")
            })
    };
    StoredValue::new_local([listen("close", |_| true), listen("click", is_on_control)]);
    Effect::new(|| {
        if current_tab() == Tab::Workbench {
            spawn_local(async {
                painted().await;
                if !is_within(".wb :is(input, textarea)") {
                    focus_list();
                }
            });
        }
    });
}
