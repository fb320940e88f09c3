//! The decisions made so far: carrying them elsewhere, learning from them, and those that no
//! longer fit.

use super::{
    conflicts::Conflicts,
    widgets::{Dialog, Messages, entries_text, file_button, grouped, signature},
};
use crate::{
    i18n::{t, tf, tr},
    storage,
    systems::{SystemSwitch, named},
    tasks::is_ready,
    ui::{Icon, icon},
    workbench::state::{Desk, Office, use_office},
};
use guiyi::{
    SYSTEMS,
    review::{Decision, Ledger, Misfit},
    system::System,
};
use leptos::prelude::*;
use std::{cmp::Reverse, sync::Arc};

const LISTED: usize = 100;

#[component]
pub fn Library() -> impl IntoView {
    let office = use_office();
    view! {
        <Dialog open=office.is_library_open title=t("确认记录", "Decisions")>
            <Messages /> {carrying(office)} <Conflicts /> {choices(office)} {listing(office)}
        </Dialog>
    }
}

fn carrying(office: Office) -> AnyView {
    let kept = move || match (storage::is_allowed(), office.is_persistent.get()) {
        (true, true) => tr(
            "确认过的写法再出现时直接给出结果。记录保存在这个浏览器里。",
            "A confirmed text is answered at once when it comes again. Decisions are stored in this browser.",
        ),
        (true, false) => tr(
            "确认过的写法再出现时直接给出结果。记录保存在这个浏览器里，但磁盘空间不足时浏览器可能清除它们，请定期导出备份。",
            "A confirmed text is answered at once when it comes again. Decisions are stored in this browser, which may clear them when the disk is full, so export a backup now and then.",
        ),
        (false, _) => tr(
            "单文件版不在浏览器里保存任何内容。关闭前请导出，下次再导入。",
            "The single file stores nothing in the browser. Export before you close it, and import next time.",
        ),
    };
    view! {
        <p>{kept}</p>
        <div class="toolbar">
            <button id="export-decisions" class="button" disabled=move || office.total(|desk| desk.tally.read().all) == 0 on:click=move |_| office.export_decisions()>
                {icon(Icon::Download)} {move || tf!("导出 {} 条", "Export {}", grouped(office.total(|desk| desk.tally.read().all)))}
            </button>
            {file_button("decisions-file", "", t("导入并合并…", "Import and merge…"), move |file| office.import_decisions(file))}
            <button class="button quiet" disabled=move || !office.history.read().can_undo() on:click=move |_| office.undo()>{t("撤销上一步", "Undo the last step")}</button>
        </div>
    }
    .into_any()
}

fn choices(office: Office) -> AnyView {
    let is_learning = Memo::new(move |_| !office.first_desk().setup.read().choices.is_learning_off);
    let coder = Memo::new(move |_| office.first_desk().setup.read().choices.coder.clone());
    let switch = move |event| {
        let is_off = !event_target_checked(&event);
        office.first_desk().change_choices(move |choices| choices.is_learning_off = is_off);
    };
    let sign = move |event| {
        let name = event_target_value(&event).trim().to_owned();
        office.first_desk().change_choices(move |choices| choices.coder = name);
    };
    let effect = move || match (
        is_learning.get(),
        grouped(office.total(|desk| desk.tally.read().lessons)),
    ) {
        (true, count) => tf!(
            "{count} 条更正会影响相似的写法，受影响的行会标出来。删除一条更正，它的影响也随之消失。",
            "Corrections that inform similar wordings: {count}. Rows that they move say so. Forgetting one undoes all that it taught."
        ),
        (false, count) => tf!(
            "{count} 条更正只用于各自的写法。",
            "Corrections that answer only their own text: {count}."
        ),
    };
    view! {
        <section class="wb-section stack">
            <div>
                <label class="wb-tick">
                    <input id="learning" type="checkbox" prop:checked=is_learning on:change=switch />
                    {t("从我的更正中学习", "Learn from my corrections")}
                </label>
                <p id="learned" class="small muted">{effect}</p>
            </div>
            <label class="toolbar">
                {t("编码员", "Coder")}
                <input id="coder-name" type="text" maxlength="40" autocomplete="off" spellcheck="false" prop:value=coder on:change=sign
                    placeholder=t("记在此后的确认上，可不填", "Signs later decisions; optional") />
            </label>
        </section>
    }
    .into_any()
}

/// Up to `limit` decisions whose text holds `query`: those that do not fit, then the newest.
fn find(ledger: &Ledger, query: &str, limit: usize) -> Vec<(Arc<Decision>, Option<Misfit>)> {
    let found = ledger.decisions().iter().filter(|one| one.text.contains(query));
    let mut found: Vec<_> =
        found.map(|one| (one, ledger.misfit(one).filter(|_| one.row.is_none()))).collect();
    found.sort_unstable_by_key(|(one, misfit)| Reverse((misfit.is_some(), one.at)));
    found.into_iter().take(limit).map(|(one, misfit)| (one.clone(), misfit)).collect()
}

fn listing(office: Office) -> AnyView {
    let count = move |system: &System| office.desk(system).tally.read().all;
    let has_misfits = |system: &&System| office.desk(system).tally.read().misfits > 0;
    let systems = || [office.shown.get().0].into_iter().chain(SYSTEMS);
    let first = systems().find(has_misfits).or_else(|| systems().find(|system| count(system) > 0));
    let system = RwSignal::new(first.unwrap_or(SYSTEMS[0]));
    let (query, limit) = (RwSignal::new(String::new()), RwSignal::new(LISTED));
    let rows = Memo::new(move |_| {
        let desk = office.desk(system.get());
        desk.tally.track();
        if !is_ready(desk.system.0) {
            return Vec::new();
        }
        let (query, limit) = (query.get(), limit.get());
        untrack(|| desk.with_queue(|queue| find(queue.ledger(), query.trim(), limit)))
    });
    view! {
        <section class="wb-section stack" hidden=move || office.total(|desk| desk.tally.read().all) == 0>
            <div class="wb-dialog-head">
                <h3>{t("全部记录", "All decisions")}</h3>
                <input type="search" autocomplete="off" spellcheck="false" bind:value=query aria-label=t("查找原文", "Find a text") placeholder=t("查找原文", "Find a text") />
            </div>
            <SystemSwitch id="decisions" current=system choose=Callback::new(move |chosen| system.set(chosen))
                count=Callback::new(move |system| format!("· {}", grouped(count(system)))) />
            <ul class="wb-scroll wb-lines wb-decisions" id="decision-list">
                {move || rows.get().into_iter().map(|(decision, misfit)| row(office.desk(named(&decision.system)), decision, misfit)).collect_view()}
                <li hidden=move || { rows.read().len() < limit.get() }>
                    <button class="button quiet small" on:click=move |_| *limit.write() += 5 * LISTED>{t("更多", "More")}</button>
                </li>
            </ul>
        </section>
    }
    .into_any()
}

fn row(desk: Desk, decision: Arc<Decision>, misfit: Option<Misfit>) -> AnyView {
    let misfit = misfit.map(|misfit| match misfit {
        Misfit::Missing(code) => tf!("当前目录没有 {code}", "{code} is not in this catalog"),
        Misfit::Renamed(code, name) => {
            tf!("{code} 现在的名称是“{name}”", "{code} is now named {name}")
        }
        Misfit::Heading(code) => {
            tf!("{code} 在当前目录里不是末级编码", "{code} is a heading in this catalog")
        }
        Misfit::Grey(code) => tf!("{code} 是灰码", "{code} is a grey code"),
    });
    let is_used = untrack(|| {
        let row = decision.row.as_deref();
        desk.with_queue(|queue| queue.ledger().answer(&decision.text, row) == Some(&decision))
    });
    let elsewhere =
        || tf!("属于另一个目录，当前没有使用", "Made in another catalog, and not in use");
    let is_on_text = decision.row.is_none();
    let misfit = misfit.or_else(|| (!is_used).then(elsewhere)).filter(|_| is_on_text);
    let (text, entries, signed) =
        (decision.text.clone(), entries_text(&decision), signature(&decision));
    view! {
        <li>
            <div>
                <p><span lang="zh-CN">{text}</span> " " {(!is_on_text).then(|| view! { <span class="badge">{t("只用于一份病案", "For one stay")}</span> })}</p>
                <p class="small muted"><span lang="zh-CN">{entries}</span> " · " {signed}</p>
                {misfit.map(|misfit| view! { <p class="small wb-misfit">{icon(Icon::Alert)} " " {misfit}</p> })}
            </div>
            <button class="button quiet small" on:click=move |_| desk.forget(decision.clone())>{t("删除", "Forget")}</button>
        </li>
    }
    .into_any()
}
