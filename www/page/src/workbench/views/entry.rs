//! One entry, as the candidates and the search show it.

use crate::{
    i18n::{t, tr},
    ui::{EntryName, entry_notes},
    workbench::state::Desk,
};
use guiyi::{
    coder::{Entity, Reason, Record},
    review::Coded,
};
use leptos::prelude::*;

/// An entry's code and name, with what the catalog, the mapping and the row's `record` say of it.
pub fn entry_view(desk: Desk, coded: Coded, record: Option<&Record>) -> AnyView {
    let found = desk.catalog.get_untracked().and_then(|catalog| {
        let id = coded.find_in(&catalog).ok()?;
        Some((Entity::new(&catalog, id), catalog.is_heading(id)))
    });
    let (entity, is_heading) = found.unwrap_or_default();
    let none = Record::no_match("", Reason::Empty);
    let record = record.unwrap_or(&none);
    let suggested = record.entities.iter().find(|one| Coded::from(*one) == coded);
    let notes = entry_notes(record, suggested.unwrap_or(&entity));
    let mapped = move || {
        let mapping = desk.mapping.get()?;
        let label = match mapping.direction().gives_clinical {
            true => t("临床版：", "Clinical: "),
            false => t("医保：", "Insurance: "),
        };
        let targets =
            mapping.get(&entity.code).iter().map(|one| format!("{} {}", one.code, one.name));
        let text = targets.reduce(|all, one| all + " / " + &one);
        let text = text.unwrap_or_else(|| tr("无对照", "not mapped").into());
        Some(view! { <span class="wb-hint wb-insurance">{label} {text}</span> })
    };
    view! {
        <span class="code">{coded.code}</span>
        <span class="wb-entry-name">
            <EntryName name=coded.name english=entity.english />
            {is_heading.then(|| view! { " " <span class="badge review">{t("标题", "Heading")}</span> })}
            {notes}
            {mapped}
        </span>
    }
    .into_any()
}
