//! Offering another system's view for lines that belong there. It goes by their words alone, so
//! no model is loaded or fetched because of a text.

use super::coder::Coder;
use crate::{
    i18n::{Phrase, tf},
    navigation::send_lines,
    systems::{profile, reads_like},
};
use guiyi::{
    SYSTEMS,
    coder::{Reason, Record, Status},
    search::is_query,
    system::System,
};
use leptos::prelude::*;

/// The other system that a text is of, if `own` has no sure answer for it.
fn home_of(own: &System, record: &Record) -> Option<&'static System> {
    let is_unread = matches!(record.reason, Some(Reason::Empty | Reason::TooLong));
    if record.status == Status::Confident || record.confirmed || is_unread {
        return None;
    }
    let text = record.text.trim();
    let is_foreign = record.reason == Some(Reason::NotProcedure) || !reads_like(own, text);
    SYSTEMS.into_iter().filter(|other| *other != own && is_foreign).find(|other| {
        // A code of the other system, or one of its abbreviations.
        let is_its_own = || other.code(text).is_some() || !is_query(other, text);
        reads_like(other, text) || is_query(own, text) && is_its_own()
    })
}

/// The button beside such a line. It takes the other lines of that system along.
pub fn offer(coder: Coder, record: &Record) -> Option<AnyView> {
    let home = home_of(coder.system, record)?;
    let send = move |_| {
        let lines = coder.lines.read();
        let belonging = lines.iter().filter(|line| {
            matches!(coder.answer(line), Some(Ok(own)) if home_of(coder.system, &own.record) == Some(home))
        });
        send_lines(home, Vec::from_iter(belonging.map(|line| &*line.text)).join("\n"));
    };
    let (noun, tab) = (Phrase::from(home.noun), profile(home).tab);
    let view = view! {
        <p class="elsewhere toolbar small">
            {move || tf!("这像是{noun}。", "This reads like a {noun}.")}
            <button class="button small" on:click=send>
                {move || tf!("把这样的行带到“{}”", "Take such lines to {}", tab.title())}
            </button>
        </p>
    };
    Some(view.into_any())
}
