//! Diseases in English text, found and linked as the user types.

mod concepts;
mod files;
mod finder;
mod passage;

use crate::{
    i18n::{t, tr},
    shell::warn_before_leaving,
    ui::FailureNotice,
};
use files::{Exports, OpenText, OwnTerms, Trouble};
use finder::Finder;
use leptos::prelude::*;

/// The id of the concept whose mentions stand out.
type Chosen = RwSignal<Option<String>>;

/// Shorter text is quicker to type again than a warning is to read.
const WORTH_A_WARNING_BYTES: usize = 200;

const EXAMPLES: [(&str, &str, &str); 2] = [
    (
        "论文摘要",
        "An abstract",
        "Amiodarone-induced hypothyroidism in patients with atrial fibrillation (AF).\n\
         We followed 120 patients with AF and heart failure. Nine developed hypothyroidism, and two had \
         renal and hepatic failure. No torsades de pointes occurred.",
    ),
    (
        "门诊病历",
        "A clinic note",
        "A 58-year-old man with COPD and type 2 diabetes presents with shortness of breath.\n\
         He denies chest pain or fever. His mother had breast cancer.\nAsthma: No",
    ),
];

fn results(finder: Finder, trouble: Trouble) -> impl IntoView {
    let chosen = Chosen::default();
    let note = |text: AnyView| view! { <p class="card empty">{text}</p> }.into_any();
    // Cards and buttons outlive each new report, and so keep their focus.
    let has_report = Memo::new(
        move |_| matches!(&*finder.answer.read(), Some(Ok(report)) if !report.text.trim().is_empty()),
    );
    let draw = move |part: fn(&guiyi::disease::Report, Chosen) -> AnyView| {
        move || finder.answer.get().and_then(Result::ok).map(|report| part(&report, chosen))
    };
    move || {
        if has_report.get() {
            return view! {
                <section class="card">
                    <div class="card-head"><h2>{t("原文", "Text")}</h2> {passage::legend()}</div>
                    {draw(passage::passage)}
                </section>
                <section class="card">
                    <div class="card-head"><h2>{t("概念", "Concepts")}</h2> <Exports finder trouble /></div>
                    {draw(concepts::table)}
                </section>
            }
            .into_any();
        }
        match finder.answer.get() {
            None => note(t("正在载入疾病词表…", "Loading the disease vocabulary…").into_any()),
            Some(Err(failure)) => view! { <FailureNotice failure /> }.into_any(),
            Some(Ok(_)) => note(
                t(
                    "找到的疾病、MeSH 编号和依据会显示在这里。",
                    "Diseases appear here, each with its MeSH id and the reason for it.",
                )
                .into_any(),
            ),
        }
    }
}

#[component]
pub fn DiseasesView() -> impl IntoView {
    let finder = Finder::new();
    let trouble = Trouble::default();
    warn_before_leaving(move || {
        let text = finder.text.read();
        text.len() > WORTH_A_WARNING_BYTES && EXAMPLES.iter().all(|example| example.2 != *text)
    });
    // An example replaces only another example, never the user's own text.
    let example = move |(chinese, english, sample): (_, _, &'static str)| {
        let insert = move |_| {
            finder.text.update(|text| {
                let own = if EXAMPLES.iter().any(|example| example.2 == text) {
                    ""
                } else {
                    text.trim_end()
                };
                *text = format!("{own}\n\n{sample}").trim_start().into();
            });
        };
        view! { <button class="chip" on:click=insert>{t(chinese, english)}</button> }
    };

    view! {
        <div class="view-head">
            <h1>{t("英文疾病名称转 MeSH", "English disease names to MeSH")}</h1>
            <p>{t("粘贴英文摘要或病历，否定和家族史会另行标出。", "Paste an abstract or a note. Denials and family history are marked.")}</p>
        </div>
        <div class="dx">
            <div class="stack">
                <div class="card">
                    <div class="card-head">
                        <label for="disease-text">{t("英文文本", "English text")}</label>
                        <OpenText finder trouble />
                    </div>
                    <textarea id="disease-text" lang="en" autocomplete="off" spellcheck="false"
                        placeholder=move || tr("在这里输入或粘贴英文", "Type or paste here")
                        prop:value=finder.text on:input=move |event| finder.text.set(event_target_value(&event))
                    ></textarea>
                </div>
                {move || trouble.get().map(|failure| view! { <FailureNotice failure /> })}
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
