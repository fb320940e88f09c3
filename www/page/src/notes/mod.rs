//! The codes of a whole note.

mod codes;
mod findings;
mod items;
mod recode;

use crate::{
    i18n::{Phrase, t, tf},
    leaving::warn_before_leaving,
    tasks::follow_in,
    ui::{FailureNotice, replace_text},
    workers,
};
use findings::Findings;
use futures::future::OptionFuture;
use guiyi::{
    SYSTEMS,
    notes::{MAX_CHARS, Note},
};
use guiyi_worker::{Failure, notes::Annotate};
use items::Changes;
use leptos::{html::Textarea, prelude::*};
use std::sync::Arc;

/// Invented notes, each with its label.
const EXAMPLES: [(Phrase, &str); 2] = [
    (
        t("出院小结", "Discharge note"),
        "入院日期：2024-03-10  出院日期：2024-03-15\n既往史：\n2014年行阑尾切除术。\n诊疗经过：3月12日择期行腹腔镜下胆囊切除术，手术顺利，未行胆总管探查术。\n出院诊断：1.胆囊结石伴慢性胆囊炎 2.左侧腹股沟疝\n出院医嘱：3个月后行腹股沟疝修补术。",
    ),
    (
        t("手术记录", "Operation record"),
        "术前诊断：左眼年龄相关性白内障。\n患者今日在表面麻醉下行左眼白内障超声乳化+人工晶体植入术，手术顺利，术毕安返病房。\n拟于1月后行右眼白内障超声乳化术。",
    ),
];

#[component]
pub fn NotesView() -> impl IntoView {
    let text = RwSignal::new(String::new());
    let outcome = RwSignal::new(None::<Result<Arc<Note>, Failure>>);
    let length = Memo::new(move |_| text.read().chars().count());
    let is_codable =
        Memo::new(move |_| length.get() <= MAX_CHARS && !text.read().trim().is_empty());
    let (editor, changes) = (NodeRef::<Textarea>::new(), Changes::new());
    warn_before_leaving(move || {
        is_codable.get() && EXAMPLES.iter().all(|one| *text.read() != one.1)
    });
    let ask = move || {
        OptionFuture::from(is_codable.get().then(|| workers::call(Annotate { text: text.get() })))
    };
    let is_busy = follow_in(
        || SYSTEMS,
        ask,
        move |reply| outcome.set(reply.map(|reply| reply.map(Arc::new))),
    );
    let write = move |new: &str| editor.get().iter().for_each(|editor| replace_text(editor, new));
    let examples = EXAMPLES.map(|(label, note)| {
        view! { <button class="chip" on:click=move |_| write(note)>{label}</button> }
    });
    let findings = move || {
        match outcome.get() {
        _ if length.get() > MAX_CHARS => view! {
            <p class="notice error" role="alert">{tf!(
                "这份病历超过 {MAX_CHARS} 个字的上限，请分段粘贴。",
                "This note is over the limit of {MAX_CHARS} characters. Paste it in parts."
            )}</p>
        }
        .into_any(),
        Some(Ok(note)) => view! { <Findings note changes /> }.into_any(),
        Some(Err(failure)) => view! { <FailureNotice failure /> }.into_any(),
        None => view! { <p class="card empty">{t("找到的诊断和手术会显示在这里。", "The diagnoses and procedures that are found will show here.")}</p> }.into_any(),
    }
    };
    view! {
        <div class="view-head">
            <h1>{t("病历", "Notes")}</h1>
            <p>{t("从整段记录里找出本次住院的诊断和手术并编码，分清本次、未做、计划和既往。", "Codes the diagnoses and procedures of a note's stay, and sets aside what is negated, planned or past.")}</p>
        </div>
        <div class="note-panes">
            <section class="card note-editor">
                <div class="card-head">
                    <label for="note-text">{t("出院小结或手术记录", "Discharge note or operation record")}</label>
                    <button class="button quiet small" hidden=move || length.get() == 0 on:click=move |_| write("")>{t("清空", "Clear")}</button>
                </div>
                <div class="card-body stack">
                    <textarea id="note-text" rows="14" lang="zh-CN" autocomplete="off" spellcheck="false" node_ref=editor
                        on:input=move |event| text.set(event_target_value(&event))
                        placeholder=t("粘贴整段中文病历", "Paste a whole note, in Chinese") />
                    <div class="toolbar"><span class="small muted">{t("示例", "Examples")}</span> {examples}</div>
                </div>
            </section>
            <div id="note-findings" aria-busy=move || (is_busy.get() || changes.picks.iter().any(|picks| picks.busy.get())).to_string()>
                {move || changes.picks.iter().find_map(|picks| picks.failure.get()).map(|failure| view! { <FailureNotice failure /> })}
                {findings}
            </div>
        </div>
    }
}
