//! Files in and out: documents to read, the user's own terms, and exports.

use super::finder::{Finder, OpenFile};
use super::trouble::Trouble;
use crate::{
    i18n::{Phrase, t, tf, tr},
    ui::{Icon, download, icon, replace_text},
    workers,
};
use guiyi::disease::{AmbiguousTerm, Format, MAX_TERMS_BYTES, TermCount};
use guiyi_worker::{
    Bytes, Failure, Json,
    diseases::{Contents, CountTerms, ExportDiseases, ReadDocuments, UseTerms},
    workbench::Problem,
};
use leptos::{html::Textarea, prelude::*, task::spawn_local};
use web_sys::{File, HtmlInputElement};

/// The largest file of documents, whose findings are all kept: about 15,000 abstracts.
const MAX_FILE_BYTES: usize = 30 << 20;
/// How many terms with several ids are named one by one.
const MAX_NAMED_TERMS: usize = 10;

/// Why the last action on a file failed.
pub type LastTrouble = RwSignal<Option<Trouble>>;

fn attempt(trouble: LastTrouble, action: impl Future<Output = Result<(), Trouble>> + 'static) {
    trouble.set(None);
    spawn_local(async move { trouble.set(action.await.err()) });
}

async fn read(file: File, limit: usize) -> Result<Bytes, Trouble> {
    if file.size() > limit as f64 {
        let megabytes = limit >> 20;
        let chinese = format!("文件超过 {megabytes} MB 的上限，请拆分后再试");
        return Err(Problem::new(
            chinese,
            format!("the file is larger than {megabytes} MB; split it"),
        )
        .into());
    }
    Ok(gloo::file::futures::read_as_bytes(&file.into()).await.map_err(Failure::from)?.into())
}

fn picker(id: &'static str, label: Phrase, take: impl Fn(File) + 'static) -> AnyView {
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
            {label}
            <input id=id type="file" class="visually-hidden" on:change=picked />
        </label>
    }
    .into_any()
}

/// Puts a text file into `field`, and opens a PubTator file in its place.
#[component]
pub fn OpenDocuments(
    finder: Finder,
    field: NodeRef<Textarea>,
    trouble: LastTrouble,
) -> impl IntoView {
    picker(
        "disease-file",
        t("打开文本或 PubTator 文件", "Open a text or PubTator file"),
        move |file| {
            attempt(trouble, async move {
                let name = file.name();
                let bytes = read(file, MAX_FILE_BYTES).await?;
                match workers::call(ReadDocuments { bytes }).await?.0? {
                    Contents::Articles(articles) => {
                        finder.file.set(Some(OpenFile { name, articles: articles.into() }));
                    }
                    Contents::Text(text) => {
                        finder.file.set(None);
                        field
                            .get_untracked()
                            .inspect(|field| replace_text(field, &text.replace("\r\n", "\n")));
                    }
                }
                Ok(())
            });
        },
    )
}

fn ambiguity_notice(ambiguous: &[AmbiguousTerm]) -> Option<AnyView> {
    let count = ambiguous.len();
    let item = |AmbiguousTerm { term, ids }: &AmbiguousTerm| view! { <li>{format!("{term}: {}", ids.join(", "))}</li> };
    let items = ambiguous.iter().take(MAX_NAMED_TERMS).map(item).collect_view();
    let words = move || {
        tf!(
            "{count} 个术语有多个编号，会得到全部编号：",
            "Terms with several ids get them all ({count}):"
        )
    };
    (count > 0).then(|| view! { <div class="notice small dx-terms" role="status"><p>{words}</p><ul lang="en">{items}</ul></div> }.into_any())
}

/// Shows which vocabulary is in use, and lets the user add a file of terms until the page closes.
#[component]
pub fn OwnTerms(trouble: LastTrouble) -> impl IntoView {
    let in_use = RwSignal::new(None::<(String, TermCount)>);
    let add = move |file: File| {
        attempt(trouble, async move {
            let name = file.name();
            let bytes = read(file, MAX_TERMS_BYTES).await?;
            let count = workers::call(CountTerms { bytes: bytes.clone() }).await??;
            workers::configure(UseTerms { bytes: Some(bytes) }).await?;
            in_use.set(Some((name, count)));
            Ok(())
        });
    };
    let remove = move |_| {
        attempt(trouble, async move {
            workers::configure(UseTerms { bytes: None }).await?;
            in_use.set(None);
            Ok(())
        });
    };
    let description = move || {
        match &*in_use.read() {
        Some((name, TermCount { terms, .. })) => tf!(
            "词表：内置 MeSH，加上 {name} 的 {terms} 个术语（关闭页面后不保留）。",
            "Vocabulary: built-in MeSH, and {terms} terms of {name} until this page closes."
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
        {move || in_use.read().as_ref().and_then(|(_, count)| ambiguity_notice(&count.ambiguous))}
        <div class="toolbar">
            {picker("disease-terms", t("加入术语", "Add terms"), add)}
            <button class="button quiet small" disabled=move || in_use.read().is_none() on:click=remove>
                {t("移除术语", "Remove terms")}
            </button>
        </div>
    }
}

#[component]
pub fn Exports(finder: Finder, trouble: LastTrouble) -> impl IntoView {
    let button = move |(format, label, name, media_type): (
        Format,
        &'static str,
        &'static str,
        _,
    )| {
        let save = move |_| {
            attempt(trouble, async move {
                // A click may come before the findings have caught up with the text.
                let Some(findings) = finder.settled().await else { return Ok(()) };
                let is_lines = matches!(format, Format::Jsonl) && findings.reports.len() > 1;
                let file =
                    workers::call(ExportDiseases { findings: Json(findings), format }).await?;
                download(if is_lines { "diseases.jsonl" } else { name }, media_type, &file);
                Ok(())
            });
        };
        view! { <button class="button small" on:click=save>{icon(Icon::Download)} {label}</button> }
    };
    let formats = [
        (Format::Csv, "CSV", "diseases.csv", "text/csv"),
        (Format::Jsonl, "JSON", "diseases.json", "application/json"),
        (Format::Pubtator, "PubTator", "diseases.pubtator.txt", "text/plain"),
    ];
    view! { <div class="toolbar" role="group" aria-label=t("导出", "Export")>{formats.map(button)}</div> }
}
