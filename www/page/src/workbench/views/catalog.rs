//! Choosing the catalog, and the grey list, mapping and rules that go with it.

use super::widgets::{Dialog, Messages, dropped_file, file_button, grouped, sentence};
use crate::{
    i18n::{Phrase, is_english, t, tf, tr},
    navigation::{Tab, current_tab, traced_system},
    storage,
    systems::{SystemSwitch, profile},
    tasks::follow_in,
    workbench::state::{Desk, Part, use_office},
    workers,
};
use guiyi::{SYSTEMS, catalog::Entry, review::Direction, rules::RuleTitle};
use guiyi_worker::SystemName;
use leptos::prelude::*;

/// Names the catalog in use and changes it. It stands in the header.
#[component]
pub fn CatalogPicker() -> impl IntoView {
    let (office, open) = (use_office(), RwSignal::new(false));
    let in_view = Memo::new(move |_| match current_tab() {
        Tab::Workbench => office.shown.get().0,
        Tab::Trace => traced_system(),
        tab => SYSTEMS.into_iter().find(|one| profile(one).tab == tab).unwrap_or(SYSTEMS[0]),
    });
    let needs_attention = move || {
        let desk = office.desk(in_view.get());
        let has_trouble = office.storage_trouble.read().is_some();
        has_trouble || desk.tally.read().misfits > 0 || !desk.unused.read().is_empty()
    };
    let name = move || {
        let name = name_in_use(office.desk(in_view.get()), Part::Catalog);
        name.unwrap_or_else(|| tr("内置", "Built-in").into())
    };
    let label = move || match is_english() {
        true => format!("{} catalog", in_view.get().classification),
        false => format!("{}目录", profile(in_view.get()).name),
    };
    let show = move |_| {
        office.in_setup.set(SystemName(in_view.get()));
        open.set(true);
    };
    let in_setup = Memo::new(move |_| office.in_setup.get().0);
    let sections = move || {
        let desk = office.desk(in_setup.get());
        untrack(|| {
            (catalog_section(desk), grey_section(desk), mapping_section(desk), rules_section(desk))
        })
    };
    view! {
        <button id="catalog" class="button wb-picker" class:attention=needs_attention title=t("更换目录", "Change the catalog") on:click=show>
            <span class="muted">{label}</span> <span class="wb-picker-name">{name}</span>
        </button>
        <Dialog open title=t("编码目录", "Catalog")>
            <SystemSwitch id="catalog-of" current=in_setup choose=Callback::new(move |system| office.in_setup.set(SystemName(system))) />
            <Messages /> {sections}
        </Dialog>
    }
}

fn name_in_use(desk: Desk, part: Part) -> Option<String> {
    let is_used = desk.unused.read().iter().all(|(unused, _)| *unused != part);
    desk.setup.read().file(part).filter(|_| is_used).map(|file| file.name.clone())
}

/// How many entries of the catalog pass a test.
fn count(desk: Desk, passes: impl Fn(&Entry) -> bool) -> String {
    let catalog = desk.catalog.get();
    grouped(catalog.iter().flat_map(|catalog| catalog.entries()).filter(|one| passes(one)).count())
}

/// The buttons of a file's section, each with its id.
struct Buttons {
    choose: (&'static str, Phrase),
    remove: (&'static str, Phrase),
}

/// A section that takes one of the setup's files, dropped or picked.
fn section(
    desk: Desk,
    part: Part,
    content: AnyView,
    Buttons { choose, remove }: Buttons,
) -> AnyView {
    let take = move |file| desk.choose_file(part, Some(file));
    let unused = move || {
        let problem = desk.unused.read().iter().find(|one| one.0 == part)?.1.clone();
        let name = desk.setup.read().file(part)?.name.clone();
        Some(
            view! { <p class="notice warning">{tf!("没有使用 {name}：", "{name} is not in use. ")} {sentence(problem)}</p> },
        )
    };
    view! {
        <section class="wb-area stack" on:dragover=|event| event.prevent_default()
            on:drop=move |event| dropped_file(&event).into_iter().for_each(take)>
            {content}
            {unused}
            <div class="toolbar">
                {file_button(choose.0, if part == Part::Catalog { "primary" } else { "" }, choose.1, take)}
                <button id=remove.0 class="button" hidden=move || desk.setup.read().file(part).is_none() on:click=move |_| desk.choose_file(part, None)>
                    {remove.1}
                </button>
            </div>
        </section>
    }
    .into_any()
}

fn catalog_section(desk: Desk) -> AnyView {
    let facts = move || {
        let (size, classification) = (count(desk, |_| true), desk.system.0.classification);
        match name_in_use(desk, Part::Catalog) {
            Some(name) => tf!("{name}，{size} 条", "{name}, {size} entries"),
            None => tf!(
                "内置 {classification}，{size} 条，细到四位",
                "Built-in {classification}, {size} codes of up to four places"
            ),
        }
    };
    let misfits = move || {
        let count = Some(desk.tally.read().misfits).filter(|count| *count > 0)?;
        Some(view! { <p class="notice warning">{tf!(
            "有 {count} 条确认记录不适用于这个目录。它们仍然保留，列在“表格审核 › 确认记录”里。",
            "{count} of your decisions do not fit this catalog. They are kept, and listed under Workbench › Decisions."
        )}</p> })
    };
    let kept = match storage::is_allowed() {
        true => t("它会保存在本机，离线也能用。", "It stays on this machine, and works offline."),
        false => t("单文件版每次打开都要重新选择。", "The single file needs it again each time."),
    };
    let content = view! {
        <h3 id="catalog-facts">{facts}</h3>
        <p class="muted">{t(
            "要用国家临床版、医保版或本院目录，把有编码和名称两列的表格拖到这里。是手术还是诊断，从编码就能认出。",
            "To use the national clinical, insurance or your hospital's catalog, drop a table of codes and names here. Its codes tell which system it is for. ",
        )} {kept}</p>
        {misfits}
        {move || preview(desk)}
    };
    let choose = ("catalog-file", t("选择目录文件…", "Choose a catalog…"));
    let remove = ("builtin-catalog", t("改回内置目录", "Use the built-in one"));
    section(desk, Part::Catalog, content.into_any(), Buttons { choose, remove })
}

fn preview(desk: Desk) -> Option<AnyView> {
    let (file, lines) = desk.preview.get()?;
    let view = view! {
        <div id="catalog-preview" class="notice stack" role="status">
            <strong>{tf!("{} 是这样读的：", "{} reads as follows.", file.name)}</strong>
            <ul class="small">{lines.into_iter().map(|line| view! { <li>{sentence(line)}</li> }).collect_view()}</ul>
            <div class="toolbar">
                <button id="use-catalog" class="button primary" on:click=move |_| desk.use_previewed_catalog()>{t("使用这个目录", "Use this catalog")}</button>
                <button id="cancel-catalog" class="button" on:click=move |_| desk.preview.set(None)>{t("取消", "Cancel")}</button>
            </div>
        </div>
    };
    Some(view.into_any())
}

fn grey_section(desk: Desk) -> AnyView {
    let facts = move || match (name_in_use(desk, Part::Grey), count(desk, |entry| entry.grey)) {
        (Some(name), grey) => tf!("{name}，{grey} 条灰码", "{name}, {grey} grey codes"),
        (None, grey) if grey == "0" => tr("灰码表", "Grey list").into(),
        (None, grey) => tf!("目录里标有 {grey} 条灰码", "The catalog marks {grey} grey codes"),
    };
    let is_wanted = move || {
        desk.catalog.get().is_some_and(|catalog| guiyi::catalog::file::wants_grey(&catalog))
    };
    let content = view! {
        <h3 id="grey-facts">{facts}</h3>
        <p class="muted">{t("医保结算不接受灰码。有了灰码表，它们不会成为结果。", "Settlement refuses grey codes. With their list, none is ever an answer.")}</p>
        <p class="notice warning" id="grey-wanted" hidden=move || !is_wanted()>{t(
            "这个目录像是医保版，但没有标出灰码。请再选择它的灰码表。",
            "This looks like the insurance catalog, but it marks no grey codes. Please add its grey list.",
        )}</p>
    };
    let choose = ("grey-file", t("选择灰码表…", "Choose a grey list…"));
    let buttons = Buttons { choose, remove: ("remove-grey", t("移除", "Remove")) };
    let applies = move || {
        let setup = desk.setup.read();
        setup.file(Part::Catalog).or(setup.file(Part::Grey)).is_some()
    };
    view! { <div hidden=move || !applies()>{section(desk, Part::Grey, content.into_any(), buttons)}</div> }.into_any()
}

fn mapping_section(desk: Desk) -> AnyView {
    let facts = move || {
        let Some((name, mapping)) = name_in_use(desk, Part::Mapping).zip(desk.mapping.get()) else {
            return tr("医保对照表", "Insurance mapping").into();
        };
        let (covered, all) =
            (count(desk, |one| !mapping.get(&one.code).is_empty()), count(desk, |_| true));
        let Direction { from, to, .. } = mapping.direction();
        tf!(
            "{name}，{from} → {to}，对上当前目录的 {covered} / {all} 条",
            "{name}, {from} → {to}, which maps {covered} of {all} entries"
        )
    };
    let content = view! {
        <h3 id="mapping-facts">{facts}</h3>
        <p class="muted">{t(
            "有了临床版到医保版的编码对照，审核和导出时两种编码并排显示。",
            "With a table from clinical to insurance codes, the workbench and its exports show both side by side.",
        )}</p>
    };
    let choose = ("mapping-file", t("选择对照表…", "Choose a mapping…"));
    let remove = ("remove-mapping", t("移除", "Remove"));
    section(desk, Part::Mapping, content.into_any(), Buttons { choose, remove })
}

fn rules_section(desk: Desk) -> AnyView {
    let listed = RwSignal::new(Vec::new());
    follow_in(
        move || [desk.system.0],
        move || workers::call(desk.rules_request()),
        move |reply| {
            listed.set(reply.ok().and_then(Result::ok).unwrap_or_default());
        },
    );
    let rules = Memo::new(move |_| listed.get());
    let is_on = move |id: &String| !desk.setup.read().choices.rules_off.contains(id);
    let facts = move || {
        let (on, all) =
            (rules.read().iter().filter(|rule| is_on(&rule.id)).count(), rules.read().len());
        let own = name_in_use(desk, Part::Rules).map(|name| tf!("，含 {name}", ", with {name}"));
        tf!(
            "编码规则：启用 {on} / {all} 条{}",
            "Coding rules: {on} of {all} on{}",
            own.unwrap_or_default()
        )
    };
    let row = move |RuleTitle { id, chinese, english }: RuleTitle| {
        let id = StoredValue::new(id);
        let switch = move |event| {
            let (id, is_off) = (id.get_value(), !event_target_checked(&event));
            desk.change_choices(move |choices| {
                choices.rules_off.retain(|other| *other != id);
                choices.rules_off.extend(is_off.then_some(id));
            });
        };
        let is_ticked = Memo::new(move |_| is_on(&id.read_value()));
        view! {
            <li><label class="wb-tick">
                <input type="checkbox" value=id.get_value() prop:checked=is_ticked on:change=switch />
                <span>{tr(chinese, english)} " " <span class="code muted">{id.get_value()}</span></span>
            </label></li>
        }
    };
    let content = view! {
        <h3 id="rule-facts">{facts}</h3>
        <p class="muted">{t(
            "另编码、计数、省略和合并。可以关掉某一条，或加入本院的规则表。",
            "Code also, counting, omit and combine. Switch one off, or add a table of your hospital's own.",
        )}</p>
        <details>
            <summary>{t("逐条查看", "List them")}</summary>
            <ul id="rule-list" class="wb-scroll small">{move || rules.get().into_iter().map(row).collect_view()}</ul>
        </details>
    };
    let choose = ("rules-file", t("选择本院规则…", "Choose your own rules…"));
    let remove = ("remove-rules", t("移除", "Remove"));
    section(desk, Part::Rules, content.into_any(), Buttons { choose, remove })
}
