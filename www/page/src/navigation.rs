//! The tabs. The address names the tab and nothing else, so no text enters the history.

use crate::i18n::tr;
use gloo::events::EventListener;
use leptos::prelude::*;
use std::cell::RefCell;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Procedures,
    Workbench,
    Notes,
    Diseases,
    Trace,
    Privacy,
}

impl Tab {
    pub const ALL: [Self; 6] = [
        Self::Procedures,
        Self::Workbench,
        Self::Notes,
        Self::Diseases,
        Self::Trace,
        Self::Privacy,
    ];

    pub fn slug(self) -> &'static str {
        match self {
            Self::Procedures => "procedures",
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
            Self::Workbench => tr("表格审核", "Workbench"),
            Self::Notes => tr("病历", "Notes"),
            Self::Diseases => tr("英文疾病", "Diseases"),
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

thread_local! {
    static CURRENT: ArcRwSignal<Tab> = ArcRwSignal::new(Tab::in_address());
    static TRACED: ArcRwSignal<String> = ArcRwSignal::default();
    /// The tab and the button that opened a trace, to return to.
    static OPENER: RefCell<Option<(Tab, HtmlElement)>> = const { RefCell::new(None) };
}

/// The tab on show. Hidden views stay alive, so their keyboard shortcuts must check this.
pub fn current_tab() -> Tab {
    CURRENT.with(Get::get)
}

/// Shows how `text` is decoded. The browser's Back button returns to the same place.
pub fn open_trace(text: &str) {
    let button = document().active_element().and_then(|element| element.dyn_into().ok());
    OPENER.set(button.map(|button| (untrack(current_tab), button)));
    TRACED.with(|traced| traced.set(text.to_owned()));
    let _ = location().set_hash(&Tab::Trace.address());
    // The address reports its change a task later, and the worker can start now.
    show(Tab::Trace);
}

fn show(tab: Tab) {
    CURRENT.with(|current| current.maybe_update(|shown| std::mem::replace(shown, tab) != tab));
}

pub fn traced_text() -> RwSignal<String> {
    TRACED.with(|traced| traced.clone().into())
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
