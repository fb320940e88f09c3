//! What the page says of each code system, and the switch between them.

use crate::{
    i18n::{Phrase, t},
    navigation::Tab,
};
use guiyi::{SYSTEMS, system::System};
use leptos::prelude::*;

/// All that differs between two views of one kind, apart from what the [`System`] has.
pub struct Profile {
    /// Where its text is pasted.
    pub tab: Tab,
    /// What its things are called on a button.
    pub name: Phrase,
    /// The decision that a text gets no code.
    pub none: Phrase,
    pub heading: Phrase,
    pub advice: Phrase,
    pub field_label: Phrase,
    pub negated: Phrase,
    pub planned: Phrase,
    pub doubtful: Phrase,
    /// Each shows something else: several entries, abbreviations, noise, and a denial.
    pub examples: &'static [&'static str],
    /// The rows of its examples in the tour.
    pub tour: &'static str,
}

/// In the order of [`SYSTEMS`].
static PROFILES: [Profile; SYSTEMS.len()] = [
    Profile {
        tab: Tab::Procedures,
        name: t("手术", "Procedures"),
        none: t("不是手术", "No procedure"),
        heading: t("手术名称转 ICD-9-CM-3 编码", "Procedure text to ICD-9-CM-3 codes"),
        advice: t(
            "照医生的写法输入即可，一句里可以有几项手术。",
            "Type Chinese as the surgeon wrote it. One phrase may hold several procedures.",
        ),
        field_label: t("手术或操作，每行一条", "Procedures, one on each line"),
        negated: t("原文说这项手术操作没有做。", "The text says that this was not done."),
        planned: t("原文说这项手术操作只是计划。", "The text says that this is only planned."),
        doubtful: t("原文没有说清是否做了。", "The text leaves open whether this was done."),
        examples: &[
            "左眼白内障超声乳化+人工晶体植入术",
            "LC",
            "输尿管镜检查+扩张+置双J管术",
            "全麻下行腹腔镜阑尾切除术",
            "未行胆囊切除术",
        ],
        tour: include_str!("../../../kb/procedures/tour.tsv"),
    },
    Profile {
        tab: Tab::Diagnoses,
        name: t("诊断", "Diagnoses"),
        none: t("不是诊断", "No diagnosis"),
        heading: t("诊断名称转 ICD-10 编码", "Diagnosis text to ICD-10 codes"),
        advice: t(
            "照医生的写法输入即可，一行里可以有几个诊断。",
            "Type Chinese as the doctor wrote it. One line may hold several diagnoses.",
        ),
        field_label: t("诊断，每行一条或一组", "Diagnoses, one or a list on each line"),
        negated: t("原文否认或排除了这个诊断。", "The text denies this or rules it out."),
        planned: t("原文说的只是计划。", "The text speaks only of a plan."),
        doubtful: t("原文说这个诊断尚未确定。", "The text says that this is only suspected."),
        examples: &[
            "2型糖尿病肾病 高血压3级 冠心病支架术后",
            "COPD急性加重",
            "1.胆囊结石 2.慢性胆囊炎",
            "急性阑尾炎？",
            "排除肺结核",
        ],
        tour: include_str!("../../../kb/diagnoses/tour.tsv"),
    },
];

/// A system's position in [`SYSTEMS`].
pub fn position(system: &System) -> usize {
    SYSTEMS.iter().position(|other| *other == system).unwrap_or_default()
}

pub fn profile(system: &System) -> &'static Profile {
    &PROFILES[position(system)]
}

/// The system that storage or a worker names. What names none is the default system's.
pub fn named(name: &str) -> &'static System {
    SYSTEMS.into_iter().find(|system| system.name == name).unwrap_or(SYSTEMS[0])
}

/// Whether a text has the words that mark a system's texts.
pub fn reads_like(system: &System, text: &str) -> bool {
    let (cleaned, titles) = (system.prepare(text).text(), system.titles);
    let without_asides = titles.asides.iter().fold(cleaned, |text, aside| text.replace(aside, " "));
    titles.content.iter().any(|word| without_asides.contains(word))
}

/// A system's name with its classification's.
pub fn title(system: &'static System) -> AnyView {
    view! { {profile(system).name} " " <span class="classification">{system.classification}</span> }
        .into_any()
}

/// A button for each system, whose id is `id`, a hyphen and the system's name.
#[component]
pub fn SystemSwitch(
    id: &'static str,
    #[prop(into)] current: Signal<&'static System>,
    choose: Callback<&'static System>,
    /// A number to show for each.
    #[prop(optional)]
    count: Option<Callback<&'static System, String>>,
) -> impl IntoView {
    let button = move |system: &'static System| {
        let count = count
            .map(|count| view! { " " <span class="number">{move || count.run(system)}</span> });
        view! {
            <button id=format!("{id}-{}", system.name) aria-pressed=move || (current.get() == system).to_string()
                on:click=move |_| choose.run(system)>
                {title(system)} {count}
            </button>
        }
    };
    view! {
        <div class="segmented systems" role="group" aria-label=t("编码体系", "Code system")>{SYSTEMS.map(button)}</div>
    }
    .into_any()
}
