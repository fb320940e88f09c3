//! The tabs. The address names the tab and nothing else, so no text enters the history.

use crate::{i18n::tr, systems::profile};
use gloo::events::EventListener;
use guiyi::{SYSTEMS, system::System};
use leptos::prelude::*;
use std::cell::RefCell;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Procedures,
    Diagnoses,
    Workbench,
    Notes,
    Diseases,
    Trace,
    Privacy,
}

impl Tab {
    pub const ALL: [Self; 7] = [
        Self::Procedures,
        Self::Diagnoses,
        Self::Workbench,
        Self::Notes,
        Self::Diseases,
        Self::Trace,
        Self::Privacy,
    ];

    pub fn slug(self) -> &'static str {
        match self {
            Self::Procedures => "procedures",
            Self::Diagnoses => "diagnoses",
            Self::Workbench => "workbench",
            Self::Notes => "notes",
            Self::Diseases => "diseases",
            Self::Trace => "trace",
            Self::Privacy => "privacy",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Procedures => tr("手术编码", "Procedures"),
            Self::Diagnoses => tr("诊断编码", "Diagnoses"),
            Self::Workbench => tr("表格审核", "Workbench"),
            Self::Notes => tr("病历", "Notes"),
            Self::Diseases => tr("英文 MeSH", "English MeSH"),
            Self::Trace => tr("解码过程", "Trace"),
            Self::Privacy => tr("隐私", "Privacy"),
        }
    }

    /// The `href` of a link to the tab.
    pub fn address(self) -> String {
        format!("#/{}", self.slug())
    }

    fn in_address() -> Self {
        let hash = location().hash().unwrap_or_default();
        Self::ALL.into_iter().find(|tab| tab.address() == hash).unwrap_or(Self::Procedures)
    }
}

/// A text that one view hands to another, and the system to code it in.
pub type Passage = (&'static System, String);

thread_local! {
    static CURRENT: ArcRwSignal<Tab> = ArcRwSignal::new(Tab::in_address());
    static TRACED: ArcRwSignal<Passage> = ArcRwSignal::new((SYSTEMS[0], String::new()));
    static TRACED_SYSTEM: ArcRwSignal<&'static System> = ArcRwSignal::new(SYSTEMS[0]);
    static SENT: ArcRwSignal<Option<Passage>> = ArcRwSignal::default();
    /// The tab and the button that opened a trace, to return to.
    static OPENER: RefCell<Option<(Tab, HtmlElement)>> = const { RefCell::new(None) };
}

/// The tab on show. Hidden views stay alive, so their keyboard shortcuts must check this.
pub fn current_tab() -> Tab {
    CURRENT.with(Get::get)
}

/// Shows how `text` is decoded. The browser's Back button returns to the same place.
pub fn open_trace(system: &'static System, text: &str) {
    let button = document().active_element().and_then(|element| element.dyn_into().ok());
    OPENER.set(button.map(|button| (untrack(current_tab), button)));
    TRACED.with(|traced| traced.set((system, text.to_owned())));
    go_to(Tab::Trace);
}

/// Adds `lines` to those that are pasted for `system`, and shows them.
pub fn send_lines(system: &'static System, lines: String) {
    SENT.with(|sent| sent.set(Some((system, lines))));
    go_to(profile(system).tab);
}

/// The lines that were sent to `system` since this was last asked. Whoever asks follows later ones.
pub fn take_sent_lines(system: &System) -> Option<String> {
    SENT.with(|sent| {
        sent.track();
        sent.write_untracked().take_if(|(wanted, _)| *wanted == system).map(|(_, lines)| lines)
    })
}

fn go_to(tab: Tab) {
    let _ = location().set_hash(&tab.address());
    // The address reports its change a task later, and the worker can start now.
    show(tab);
}

fn show(tab: Tab) {
    CURRENT.with(|current| current.maybe_update(|shown| std::mem::replace(shown, tab) != tab));
}

pub fn traced_text() -> RwSignal<Passage> {
    TRACED.with(|traced| traced.clone().into())
}

/// The system that the trace is in now.
pub fn traced_system() -> &'static System {
    TRACED_SYSTEM.with(Get::get)
}

pub fn set_traced_system(system: &'static System) {
    TRACED_SYSTEM.with(|traced| traced.set(system));
}

pub fn follow_address() {
    let on_change = |_: &_| {
        let tab = Tab::in_address();
        show(tab);
        // The tab is drawn by then.
        request_animation_frame(move || {
            match OPENER.with_borrow_mut(|opener| opener.take_if(|(from, _)| *from == tab)) {
                Some((_, button)) => drop(button.focus()),
                None => window().scroll_to_with_x_and_y(0.0, 0.0),
            }
        });
    };
    EventListener::new(&window(), "hashchange", on_change).forget();
}
