//! One step's likeliest tokens. The mask is a wall, with a gap for each token that the trie allows.

use super::{Figure, Scene, glyph, strike, token_box};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        run::after_mask,
        shape::{Act, Drawing, Shape, group, line, rect, text, tile},
        state::Tracer,
        typesetting::fit,
        words::{Decider, chance, face, label_name, spoken},
    },
    ui::{disclosure, focus},
};
use guiyi::coder::trace::{Likelihood, Step, Token};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "mask",
    title: t("掩码", "Mask"),
    hint: t("点一个通过的字，强制写它。", "Click a token that passes to force it."),
    draw,
    foot,
};

const ROWS: usize = 8;
const ROW: f32 = 38.0;
const TOP: f32 = 26.0;
const BARS: f32 = 44.0;
/// The room for a number after a bar.
const NUMBER: f32 = 46.0;

/// The tokens to show, likeliest first, each with whether it is allowed. Both kinds get a share
/// of the rows, and the token taken always has one.
fn rows(step: &Step) -> Vec<(Likelihood, bool)> {
    let masked = step.masked.len().min(ROWS - step.likeliest.len().min(ROWS - 3));
    let mut allowed: Vec<_> = step.likeliest.iter().take(ROWS - masked).cloned().collect();
    if !allowed.iter().any(|likely| likely.token == step.token) {
        allowed.pop();
        allowed.push(Likelihood { token: step.token.clone(), probability: step.probability });
    }
    let masked = step.masked[..masked].iter().map(|likely| (likely.clone(), false));
    let mut rows: Vec<_> = allowed.into_iter().map(|likely| (likely, true)).chain(masked).collect();
    rows.sort_by(|a, b| b.0.probability.total_cmp(&a.0.probability));
    rows
}

fn draw(&Scene { run, width, tracer }: &Scene) -> Drawing {
    let at = tracer.at();
    let (step, wall) = (&run.trace.steps[at], BARS.midpoint(width));
    let length = wall - BARS - NUMBER - 14.0;
    let mut shapes = vec![
        text("muted small", (BARS, 8.0), tr("模型想写", "Model's wish")),
        text("muted small end", (width, 8.0), tr("屏蔽之后", "After the mask")),
    ];
    if run.is_constrained() {
        shapes.push(text("small bold middle", (wall, 8.0), tr("掩码", "Mask")));
        let middle = (wall, TOP + ROW * ROWS as f32 / 2.0);
        shapes.push(tile("solid wall", middle, (6.0, ROW * ROWS as f32 + 8.0), 2.0));
    }
    for (index, (Likelihood { token, probability }, is_allowed)) in rows(step).iter().enumerate() {
        let (y, odds) = (TOP + ROW * (index as f32 + 0.5), chance(*probability));
        let (centre, end) = ((18.0, y), BARS + (length * probability).max(1.5));
        let mut row = vec![
            rect("hit", (0.0, y), (width, ROW - 2.0), 6.0),
            token_box(centre, 28.0, token),
            glyph(centre, token),
            text("small", (end + 5.0, y - 1.0), &odds),
        ];
        if let Some(name) = label_name(run.system, token) {
            let name = fit(name, wall - BARS - 10.0, 11.0);
            row.push(text("muted tiny", (BARS, y + 13.0), name));
        }
        let guide = |to| line("stroke dotted rule", ((end + NUMBER).min(to), y), (to, y));
        let name = spoken(run.system, token);
        if !is_allowed {
            row.extend([strike(centre, 14.0), striped(BARS, end, y), guide(wall - 16.0)]);
            row.push(text("bold middle", (wall - 11.0, y), "×"));
            shapes.push(
                group("masked", row)
                    .titled(tf!("{name}：{odds}，被屏蔽", "{name}: {odds}, masked")),
            );
            continue;
        }
        let (after, start) = (after_mask(step, *probability), wall + 14.0);
        let reach = (length * after).max(1.5);
        row.insert(0, tile("paper", (wall, y), (8.0, 20.0), 0.0));
        row.extend([
            rect("solid", (BARS, y), (end - BARS, 12.0), 2.0).faded(0.5),
            guide(start),
            rect("solid grows", (start, y), (reach, 12.0), 2.0)
                .set("style", format!("--from: {:.2}", probability / after.max(f32::MIN_POSITIVE))),
            text("small bold", (start + reach + 5.0, y), chance(after)),
        ]);
        let title = tf!(
            "强制写{name}：{odds}，屏蔽后 {}",
            "Force {name}: {odds}, and {} after the mask",
            chance(after)
        );
        let class = if *token == step.token { "allowed taken" } else { "allowed" };
        shapes.push(group(class, row).button(title, Act::Force(run.forcing(at, token))));
    }
    let y = TOP + ROW * ROWS as f32 + 24.0;
    shapes.push(match run.is_constrained() {
        true => total(step, width, y),
        false => text(
            "muted small",
            (0.0, y),
            tr("约束已关闭：什么都没有屏蔽。", "The constraint is off: nothing is masked."),
        ),
    });
    Drawing { size: (width, y + 30.0), shapes }
}

/// A bar of probability that the mask removed.
fn striped(from: f32, to: f32, y: f32) -> Shape {
    line("stroke striped danger", (from, y), (to, y)).thick(12.0)
}

/// All of the step's probability, as removed and kept.
fn total(step: &Step, width: f32, y: f32) -> Shape {
    let (removed, split) = (chance(step.masked_probability), width * step.masked_probability);
    let (kept, count) = (chance((1.0 - step.masked_probability).min(0.999)), step.allowed.len());
    let verdict =
        if Decider::of(step) == Decider::Mask { "danger small bold" } else { "danger small" };
    let shapes = vec![
        striped(0.0, split, y),
        rect("solid accent", (split, y), (width - split, 12.0), 2.0).faded(0.5),
        text(verdict, (0.0, y + 19.0), tf!("屏蔽了 {removed}", "{removed} removed")),
        text(
            "accent small end",
            (width, y + 19.0),
            tf!("允许的 {count} 个共 {kept}", "{kept} on the {count} allowed"),
        ),
    ];
    group("", shapes)
}

/// Every allowed token, for those that the drawing has no room for.
fn foot(tracer: Tracer) -> AnyView {
    let allowed = move || Some(tracer.decoded()?.trace.steps[tracer.at()].allowed.clone());
    let count = move || allowed().map_or(0, |allowed| allowed.len());
    let chip = move |token: Token| {
        let name = tracer
            .decoded()
            .and_then(|run| label_name(run.system, &token))
            .map(|name| format!(" {name}"));
        let label = face(&token) + &name.unwrap_or_default();
        let force = move |_| {
            tracer.decoded().inspect(|run| tracer.force(run.forcing(tracer.at(), &token)));
        };
        view! { <button class="chip" on:click=force>{label}</button> }
    };
    let chips = move || {
        // The chips go with their step, and would take the focus with them.
        if focus::is_within("#trace-allowed .tr-chips") {
            focus::hold("#trace-allowed summary");
        }
        view! { <div class="tr-chips">{allowed().into_iter().flatten().map(chip).collect_view()}</div> }
            .into_any()
    };
    let summary = move || tf!("全部允许的写法（{}）", "Everything that is allowed ({})", count());
    view! {
        <div id="trace-allowed" hidden=move || count() == 0>
            {disclosure(RwSignal::new(false), summary, chips)}
        </div>
    }
    .into_any()
}
