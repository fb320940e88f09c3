//! What if: the stages that can be switched, and the beam's width.

use super::{state::Tracer, words::face};
use crate::i18n::{Phrase, t, tf, tr};
use guiyi::coder::Options;
use leptos::prelude::*;

struct Switch {
    id: &'static str,
    name: Phrase,
    hint: Phrase,
    field: fn(&mut Options) -> &mut bool,
}

const SWITCHES: [Switch; 3] = [
    Switch {
        id: "trace-constrain",
        name: t("约束", "Constraint"),
        hint: t("只允许写目录里有的名称", "Allow only the catalog's names"),
        field: |options| &mut options.constrain,
    },
    Switch {
        id: "trace-refine",
        name: t("类目微调", "Refining"),
        hint: t(
            "用当前类目的适配器调整模型",
            "Adjust the model with the current category's adapter",
        ),
        field: |options| &mut options.refine,
    },
    Switch {
        id: "trace-rerank",
        name: t("重排", "Re-ranking"),
        hint: t("让第二个网络比较接近的候选", "Have a second network compare close candidates"),
        field: |options| &mut options.rerank,
    },
];

pub fn switches(tracer: Tracer) -> AnyView {
    let options = move || tracer.query.read().options.clone();
    let switch = move |switch: &'static Switch| {
        let flip = move |event| {
            tracer.change(|query| {
                let was_constrained = query.options.constrain;
                *(switch.field)(&mut query.options) = event_target_checked(&event);
                // What was forced without the constraint may be no name.
                if query.options.constrain && !was_constrained {
                    query.options.prefix.clear();
                }
            });
        };
        view! {
            <label class="tr-switch" title=switch.hint>
                <input id=switch.id type="checkbox" role="switch" autocomplete="off" on:change=flip
                    prop:checked=move || *(switch.field)(&mut options()) />
                {switch.name}
            </label>
        }
    };
    let widen = move |event| {
        tracer.change(|query| query.options.beam = event_target_value(&event).parse().unwrap_or(1));
    };
    let is_default = move || [options(), tracer.pinned.get()] == <[Options; 2]>::default();
    let reset = move |_| tracer.start(tracer.passage(), Options::default());
    view! {
        <div class="tr-switches" role="group" aria-labelledby="trace-what-if">
            <span id="trace-what-if" class="muted">{t("假如……", "What if…")}</span>
            {SWITCHES.iter().map(switch).collect_view()}
            <label class="tr-switch">
                {t("束宽", "Beam")}
                <input id="trace-width" type="range" min="1" max=Options::MAX_BEAM autocomplete="off"
                    prop:value=move || options().beam on:input=widen />
                <span class="number" aria-hidden="true">{move || options().beam}</span>
            </label>
            <span class="tr-switches-end">
                <button id="trace-pin" class="button quiet small" aria-disabled=move || (options() == tracer.pinned.get()).to_string()
                    on:click=move |_| tracer.pinned.set(options())>
                    {t("以此为对照", "Make this the baseline")}
                </button>
                <button id="trace-reset" class="button quiet small" aria-disabled=move || is_default().to_string() on:click=reset>
                    {t("恢复默认", "Reset")}
                </button>
            </span>
        </div>
    }
    .into_any()
}

/// How `options` differ from the default ones.
pub fn summary(options: &Options) -> String {
    let mut parts = Vec::new();
    for switch in &SWITCHES {
        let is_on = *(switch.field)(&mut options.clone());
        if is_on != *(switch.field)(&mut Options::default()) {
            let state = if is_on { tr("已打开", " on") } else { tr("已关闭", " off") };
            parts.push(format!("{}{state}", switch.name));
        }
    }
    if options.beam != Options::default().beam {
        parts.push(tf!("束宽 {}", "Beam {}", options.beam));
    }
    if let Some(token) = options.prefix.last() {
        let (step, token) = (options.prefix.len(), face(&token.clone().into()));
        parts.push(tf!("第 {step} 步指定为“{token}”", "Step {step} set to {token}"));
    }
    if parts.is_empty() {
        tr("默认设置", "Default settings").to_owned()
    } else {
        parts.join(" · ")
    }
}
