//! The answer's numbers, from the beam's to the confidence, each made from the one above it.

use super::{Figure, Scene};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        run::Run,
        shape::{Drawing, Shape, group, line, rect, text, tile},
        state::Tracer,
        typesetting::{LEADING, paragraph},
        words::{chance, codes_of, share},
    },
    ui::percent,
};
use guiyi::coder::trace::{Candidate, Source};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "confidence",
    title: t("把握从哪里来", "From score to confidence"),
    hint: t(
        "每个数都由上一个数得来。只有最后一个是答案正确的概率。",
        "Each number comes from the one above. Only the last is the probability of being right.",
    ),
    draw,
    foot,
};

/// The x where the words start, to the right of the rail.
const WORDS: f32 = 26.0;
/// The room for a number after a bar.
const NUMBER: f32 = 56.0;

struct Stage {
    class: &'static str,
    title: &'static str,
    note: String,
    /// A probability, and how the other figures write it.
    value: Option<(f32, String)>,
}

fn stage(class: &'static str, title: &'static str, note: impl Into<String>) -> Stage {
    Stage { class, title, note: note.into(), value: None }
}

impl Stage {
    fn at(self, probability: f32, written: fn(f32) -> String) -> Self {
        Self { value: Some((probability, written(probability))), ..self }
    }
}

/// The beam's outputs that spell the candidate, and their sum.
fn generated(run: &Run, chosen: &Candidate) -> Vec<Stage> {
    let outputs = chosen.outputs.iter().map(|at| &run.trace.beam[*at]).map(|output| {
        stage("output", tr("束搜索写出", "The beam wrote"), codes_of(&output.entities))
            .at(output.score.exp(), chance)
    });
    let (title, note) = match chosen.outputs.len() {
        0 => (
            tr("生成器打分", "The generator's score"),
            tr(
                "束搜索没有写出它，生成器事后打分。",
                "The beam did not write it, so it was scored afterwards.",
            ),
        ),
        1 => return outputs.collect(),
        _ => (
            tr("合计", "Summed"),
            tr(
                "这几条路得到同一组条目，概率相加。",
                "These paths give the same set of entries, so they add up.",
            ),
        ),
    };
    let total = chosen.generator.map(|score| stage("sum", title, note).at(score.exp(), chance));
    outputs.chain(total).collect()
}

/// The candidate's share of the pool, before and after the re-ranker.
fn compared(run: &Run, chosen: &Candidate) -> Vec<Stage> {
    let count = run.trace.candidates.len();
    let note = tf!(
        "连同字面相似度等证据，在 {count} 个候选中所占的份额。",
        "Its share among {count} candidates, with other evidence such as likeness to the text."
    );
    let pooled = stage("pooled", tr("粗排", "Pooled"), note).at(chosen.pooled, share);
    let reranked = chosen.reranker.filter(|_| chosen.source != Source::ExactName).map(|_| {
        let note = tr(
            "重排器细读接近的候选之后的份额。",
            "Its share once the re-ranker has read the close ones.",
        );
        stage("reranked", tr("重排", "Re-ranked"), note).at(chosen.probability, share)
    });
    [pooled].into_iter().chain(reranked).collect()
}

/// What the page says about the answer.
fn judged(run: &Run) -> Stage {
    let record = &run.trace.record;
    if !run.is_calibrated() {
        let note = tr(
            "把握只对正常解码做过校准。指定了字或关掉约束时，没有可信的数字。",
            "Confidence is calibrated for ordinary decoding. A forced or unconstrained run has none.",
        );
        return stage("verdict", tr("没有把握度", "No confidence"), note);
    }
    if record.confirmed {
        let note = tr(
            "答案照你的决定，与上面的数无关。",
            "Your decision is the answer, whatever the numbers above.",
        );
        return stage("verdict", tr("已人工确认", "Confirmed by you"), note);
    }
    let note = match &run.trace.calibration {
        Some(calibration) => tf!(
            "正确答案可能不在候选里，所以按真实数据中同类答案的正确率校准。达到 {} 才可能是“可信”。",
            "The pool may lack the right answer, so the share is calibrated by how often such answers were right on real rows. Confident needs {}.",
            percent(calibration.threshold)
        ),
        None => tr(
            "原文就是目录里的名称，其他候选几乎不再考虑。",
            "The text is a name in the catalog, which leaves other candidates almost nothing.",
        )
        .into(),
    };
    stage("verdict", tr("把握", "Confidence"), note).at(record.confidence, percent)
}

fn draw(&Scene { run, width, .. }: &Scene) -> Drawing {
    let Some(chosen) = run.chosen().filter(|_| !run.trace.record.entities.is_empty()) else {
        let note = tr("没有给出编码，也就没有把握度。", "With no code there is no confidence.");
        let (note, last) = paragraph(&[("muted", note)], (0.0, 12.0), width);
        return Drawing { size: (width, last + 14.0), shapes: vec![note] };
    };
    let mut stages = generated(run, chosen);
    if run.is_calibrated() {
        stages.extend(compared(run, chosen));
    }
    stages.push(judged(run));
    let (mut shapes, mut y) = (Vec::new(), 14.0);
    for (at, stage) in stages.iter().enumerate() {
        let (shape, last) = row(stage, y, width);
        let next = last + LEADING + 12.0;
        if at + 1 < stages.len() {
            shapes.push(line("stroke rule", (8.0, y), (8.0, next)).thick(2.0));
        }
        shapes.push(shape);
        y = next;
    }
    Drawing { size: (width, y - LEADING), shapes }
}

/// A stage from `y`, and the y of its last line. A narrow figure has the bar below the words.
fn row(stage: &Stage, y: f32, width: f32) -> (Shape, f32) {
    let is_narrow = width < 760.0;
    let (bar, right) = if is_narrow { (WORDS, width) } else { (width * 0.62, width * 0.6) };
    let parts = [("bold", stage.title), ("muted small", &stage.note)];
    let (words, mut last) = paragraph(&parts, (WORDS, y), right - WORDS);
    let mut shapes = vec![tile("box", (8.0, y), (12.0, 12.0), 6.0), words];
    if let Some((probability, written)) = &stage.value {
        last += if is_narrow { LEADING } else { 0.0 };
        let (level, length) = (if is_narrow { last } else { y }, width - bar - NUMBER);
        shapes.extend([
            rect("pill", (bar, level), (length, 12.0), 2.0),
            rect("solid", (bar, level), ((length * probability).max(1.5), 12.0), 2.0),
            text("value bold end", (width - 2.0, level), written),
        ]);
    }
    (group(&format!("stage {}", stage.class), shapes), last)
}

fn foot(_: Tracer) -> AnyView {
    ().into_any()
}
