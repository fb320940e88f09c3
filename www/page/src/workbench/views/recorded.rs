//! The codes that the file already gives for the current row.

use super::focus::focus_list;
use crate::{
    i18n::{t, tr},
    workbench::state::Desk,
};
use guiyi::{
    catalog::Catalog,
    review::{Answer, Coded, Finding, Item, audit},
};
use leptos::prelude::*;

pub fn recorded(desk: Desk, item: &Item) -> Option<AnyView> {
    let (cells, answer) = (&item.group.recorded, &item.answer());
    let catalog = desk.catalog.get().filter(|_| !cells.is_empty())?;
    let lines = cells
        .iter()
        .map(|cell| line(desk, &catalog, cell, &item.group.text, answer))
        .collect_view();
    let view = view! {
        <div class="wb-recorded small">
            <span class="muted">{t("表中原编码", "In the file")}</span>
            <ul>{lines}</ul>
        </div>
    };
    Some(view.into_any())
}

fn line(desk: Desk, catalog: &Catalog, cell: &str, text: &str, answer: &Answer) -> AnyView {
    let coded = |id| Coded::new(&catalog.entry(id).code, &catalog.entry(id).name);
    let checks = audit(catalog, cell, text, answer).into_iter();
    let checks: Vec<_> = checks.map(|(id, finding)| (id.map(coded), finding)).collect();
    // A cell is one coder's whole answer, so it is taken with all of its codes that can be used.
    let mut usable = Vec::new();
    for (entry, finding) in &checks {
        let entry = entry.iter().filter(|_| matches!(finding, None | Some(Finding::Disagrees)));
        let new: Vec<_> = entry.filter(|entry| !usable.contains(*entry)).cloned().collect();
        usable.extend(new);
    }
    let differs = usable.iter().any(|entry| !answer.entries.contains(entry));
    let adopt = differs.then(|| view! {
        " " <button class="button small wb-adopt" on:click=move |_| { desk.choose(usable.clone()); focus_list() }>{t("采用", "Use it")}</button>
    });
    let checks = checks.into_iter().map(|(entry, finding)| {
        let words = match finding {
            None => tr("一致", "Agrees"),
            Some(Finding::NotInCatalog) => tr("目录中没有", "Not in the catalog"),
            Some(Finding::Heading) => tr("不是末级编码", "A heading"),
            Some(Finding::Grey) => tr("灰码", "A grey code"),
            Some(Finding::Disagrees) => tr("与文本不符", "Disagrees with the text"),
        };
        view! { " " <span lang="zh-CN">{entry.map(|entry| entry.name)}</span> " " <span class="badge" class:wb-flag=finding.is_some()>{words}</span> }
    });
    view! { <li><span class="code">{cell.chars().take(60).collect::<String>()}</span> {checks.collect_view()} {adopt}</li> }
        .into_any()
}
