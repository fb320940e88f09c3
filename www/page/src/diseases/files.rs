//! Files in and out: a text to read, the user's own terms, and exports.

use super::finder::Finder;
use crate::{
    i18n::{t, tf, tr},
    ui::{Icon, download, icon},
    workers,
};
use guiyi::disease::{MAX_DOCUMENT_BYTES, MAX_TERMS_BYTES};
use guiyi_worker::{
    Bytes, Failure,
    diseases::{ExportDiseases, Format, ReadText, UseTerms},
};
use leptos::{prelude::*, task::spawn_local};
use web_sys::{File, HtmlInputElement};

/// Why the last action on a file failed.
pub type Trouble = RwSignal<Option<Failure>>;

fn attempt(trouble: Trouble, action: impl Future<Output = Result<(), Failure>> + 'static) {
    spawn_local(async move { trouble.set(action.await.err()) });
}

async fn read(file: File, limit: usize) -> Result<Bytes, Failure> {
    if file.size() > limit as f64 {
        let megabytes = limit / 1_000_000;
        return Err(Failure::refused(format!("the file is larger than {megabytes} MB")));
    }
    Ok(gloo::file::futures::read_as_bytes(&file.into()).await?.into())
}

fn picker(id: &'static str, label: [&'static str; 2], take: impl Fn(File) + 'static) -> AnyView {
    let picked = move |event| {
        let chooser: HtmlInputElement = event_target(&event);
        if let Some(file) = chooser.files().and_then(|files| files.get(0)) {
            take(file);
        }
        // So that picking the same file again counts as a change.
        chooser.set_value("");
    };
    view! {
        <label class="button small dx-picker">
            {t(label[0], label[1])}
            <input id=id type="file" class="visually-hidden" on:change=picked />
        </label>
    }
    .into_any()
}

#[component]
pub fn OpenText(finder: Finder, trouble: Trouble) -> impl IntoView {
    picker("disease-file", ["打开文本文件", "Open a text file"], move |file| {
        attempt(trouble, async move {
            let bytes = read(file, MAX_DOCUMENT_BYTES).await?;
            // A textarea has no carriage returns, and offsets must agree with what it shows.
            finder.text.set(workers::call(ReadText { bytes }).await?.replace("\r\n", "\n"));
            Ok(())
        });
    })
}

/// Shows which vocabulary is in use, and lets the user add a file of terms until the page closes.
#[component]
pub fn OwnTerms(trouble: Trouble) -> impl IntoView {
    let in_use = RwSignal::new(None::<(String, usize)>);
    let choose = move |file: Option<File>| {
        attempt(trouble, async move {
            let name = file.as_ref().map(File::name);
            let bytes = match file {
                Some(file) => Some(read(file, MAX_TERMS_BYTES).await?),
                None => None,
            };
            let count = workers::configure(UseTerms { bytes }).await?;
            in_use.set(name.map(|name| (name, count)));
            Ok(())
        });
    };
    let description = move || {
        match in_use.get() {
        Some((name, count)) => tf!(
            "词表：内置 MeSH，加上 {name} 的 {count} 个术语（关闭页面后不保留）。",
            "Vocabulary: built-in MeSH, and {count} terms of {name} until this page closes."
        ),
        None => tr(
            "词表：内置 MeSH。可加入 MEDIC，或有 term、id 两列的表格。",
            "Vocabulary: built-in MeSH. You can add MEDIC, or a table with the columns term and id.",
        )
        .into(),
    }
    };
    view! {
        <p class="muted small dx-terms" role="status">{description}</p>
        <div class="toolbar">
            {picker("disease-terms", ["加入术语", "Add terms"], move |file| choose(Some(file)))}
            <button class="button quiet small" disabled=move || in_use.read().is_none() on:click=move |_| choose(None)>
                {t("移除术语", "Remove terms")}
            </button>
        </div>
    }
}

#[component]
pub fn Exports(finder: Finder, trouble: Trouble) -> impl IntoView {
    let button = move |(format, label, name, media_type): (Format, &'static str, _, _)| {
        let save = move |_| {
            attempt(trouble, async move {
                let request = ExportDiseases { text: finder.text.get_untracked(), format };
                download(name, media_type, &workers::call(request).await?);
                Ok(())
            });
        };
        view! { <button class="button small" on:click=save>{icon(Icon::Download)} {label}</button> }
    };
    let formats = [
        (Format::Csv, "CSV", "diseases.csv", "text/csv"),
        (Format::Json, "JSON", "diseases.json", "application/json"),
        (Format::Pubtator, "PubTator", "diseases.pubtator.txt", "text/plain"),
    ];
    view! { <div class="toolbar" role="group" aria-label=t("导出", "Export")>{formats.map(button)}</div> }
}
