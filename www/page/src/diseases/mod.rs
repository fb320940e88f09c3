//! Diseases in English text, found and linked as the user types.

mod concepts;
mod files;
mod finder;
mod passage;
mod records;
mod trouble;

use crate::{
    i18n::{Phrase, t, tf},
    leaving::warn_before_leaving,
    ui::{append_text, replace_text},
};
use files::{Exports, LastTrouble, OpenDocuments, OwnTerms};
use finder::{Finder, OpenFile};
use guiyi::disease::Report;
use leptos::{html::Textarea, prelude::*};
use trouble::Trouble;

/// The id of the concept whose mentions stand out.
type Chosen = RwSignal<Option<String>>;

/// Shorter text is quicker to type again than a warning is to read.
const WORTH_A_WARNING_BYTES: usize = 200;

const EXAMPLES: [(Phrase, &str); 2] = [
    (
        t("论文摘要", "An abstract"),
        "Amiodarone-induced hypothyroidism in patients with atrial fibrillation (AF).\n\
         We followed 120 patients with AF and heart failure. Nine developed hypothyroidism, and two had \
         renal and hepatic failure. No torsades de pointes occurred.",
    ),
    (
        t("门诊病历", "A clinic note"),
        "A 58-year-old man with COPD and type 2 diabetes presents with shortness of breath.\n\
         He denies chest pain or fever. His mother had breast cancer.\nHistory of gout. Possible pneumonia.\nAsthma: No",
    ),
];

/// What the column of results holds. Cards and buttons outlive each new report, and keep their focus.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Reading,
    Text,
    Records,
    Nothing,
}

fn results(finder: Finder, trouble: LastTrouble) -> impl IntoView {
    let chosen = Chosen::default();
    let stage = Memo::new(move |_| match finder.findings() {
        _ if finder.progress.read().is_some() => Stage::Reading,
        Some(found) if found.are_records => Stage::Records,
        Some(found) if found.reports.iter().any(|report| !report.text.trim().is_empty()) => {
            Stage::Text
        }
        _ => Stage::Nothing,
    });
    let shown = RwSignal::new(0);
    let count = Memo::new(move |_| finder.findings().map_or(0, |found| found.reports.len()));
    Effect::watch(move || count.get(), move |_, _, _| shown.set(0), false);
    let draw = move |part: fn(&Report, Chosen) -> AnyView| {
        move || Some(part(finder.findings()?.reports.get(shown.get())?, chosen))
    };
    let note = |text: Phrase| view! { <p class="card empty">{text}</p> }.into_any();
    let exports = move || view! { <Exports finder trouble /> };
    move || {
        match stage.get() {
        Stage::Reading => records::progress(finder),
        Stage::Nothing => match finder.answer.get() {
            None => note(t("正在载入疾病词表…", "Loading the disease vocabulary…")),
            Some(Err(trouble)) => trouble.notice(),
            Some(Ok(_)) => note(t(
                "找到的疾病、MeSH 编号和依据会显示在这里。",
                "Diseases appear here, each with its MeSH id and the reason for it.",
            )),
        },
        stage => view! {
            {(stage == Stage::Records).then(|| view! {
                <section class="card">
                    <div class="card-head"><h2>{t("全部文档", "All documents")}</h2> {exports()}</div>
                    {records::pager(finder, shown)}
                </section>
            })}
            <section class="card">
                <div class="card-head"><h2>{t("原文", "Text")}</h2> {passage::legend()}</div>
                {draw(passage::passage)}
            </section>
            <section class="card">
                <div class="card-head"><h2>{t("概念", "Concepts")}</h2> {(stage == Stage::Text).then(exports)}</div>
                {draw(concepts::table)}
            </section>
        }
        .into_any(),
    }
    }
}

/// Stands in the place of the text field while a PubTator file is open.
fn open_file(finder: Finder, OpenFile { name, articles }: OpenFile) -> impl IntoView {
    let count = articles.len();
    view! {
        <div class="card-body dx-file">
            <p>{move || tf!("{name}，共 {count} 篇", "{name} · Documents: {count}")}</p>
            <button class="button small" on:click=move |_| finder.file.set(None)>{t("关闭文件", "Close the file")}</button>
        </div>
    }
}

#[component]
pub fn DiseasesView() -> impl IntoView {
    let finder = Finder::new();
    let field = NodeRef::<Textarea>::new();
    let trouble = LastTrouble::default();
    let is_example = |text: &str| EXAMPLES.iter().any(|example| example.1 == text);
    warn_before_leaving(move || {
        let text = finder.text.read();
        text.len() > WORTH_A_WARNING_BYTES && !is_example(&text)
    });
    // An example replaces only another example, never the user's own text.
    let example = move |(label, sample): (Phrase, &'static str)| {
        let insert = move |_| {
            finder.file.set(None);
            match field.get() {
                Some(field) if is_example(&field.value()) => replace_text(&field, sample),
                Some(field) => append_text(&field, "\n\n", sample),
                None => {}
            }
        };
        view! { <button class="chip" on:click=insert>{label}</button> }
    };
    let typed = move |event| {
        trouble.set(None);
        finder.text.set(event_target_value(&event));
    };

    view! {
        <div class="view-head">
            <h1>{t("英文疾病名称转 MeSH", "English disease names to MeSH")}</h1>
            <p>{t("粘贴英文摘要或病历，否定、疑似、既往史和家族史会另行标出。", "Paste an abstract or a note. What is denied, suspected, past or a relative's is marked.")}</p>
        </div>
        <div class="dx">
            <div class="stack">
                <div class="card">
                    <div class="card-head">
                        <label for="disease-text">{t("英文文本", "English text")}</label>
                        <OpenDocuments finder field trouble />
                    </div>
                    <textarea id="disease-text" lang="en" autocomplete="off" spellcheck="false"
                        placeholder=t("在这里输入或粘贴英文", "Type or paste here")
                        node_ref=field hidden=move || finder.file.read().is_some() on:input=typed
                    ></textarea>
                    {move || finder.file.get().map(|file| open_file(finder, file))}
                </div>
                {move || trouble.get().map(Trouble::notice)}
                <div class="toolbar">
                    <span class="muted small">{t("试一试", "Try")}</span>
                    {EXAMPLES.map(example)}
                </div>
                <OwnTerms trouble />
            </div>
            <div class="stack dx-results" aria-busy=move || finder.busy.get().to_string()>{results(finder, trouble)}</div>
        </div>
    }
}
