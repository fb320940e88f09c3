//! The candidates, and how their order changes from stage to stage.

use super::{Figure, Scene};
use crate::{
    i18n::{tf, tr},
    trace::{
        answer::why,
        run::Run,
        shape::{Drawing, Point, Shape, across, group, rect, text, tile},
        state::Tracer,
        words::{chance, code_of, fit, gloss, source_name, width_of},
    },
};
use guiyi::procedure::trace::{Candidate, Source};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "ranking",
    title: ("重排", "Re-ranking"),
    hint: (
        "束搜索和检索的候选放在一起，先粗排，接近的再由重排器细读。",
        "Candidates from the beam and from retrieval are pooled and scored. The re-ranker reads the close ones.",
    ),
    draw,
    foot,
};

const SHOWN: usize = 6;
const TOP: f32 = 26.0;
const LINE: f32 = 20.0;

/// A candidate with its place by the generator, before re-ranking and in the end.
type Row<'a> = (&'a Candidate, [usize; 3]);

/// The first candidates, and the generator's favourite wherever it ended.
fn rows(candidates: &[Candidate]) -> Vec<Row<'_>> {
    let score = |at: usize| candidates[at].generator.unwrap_or(f32::MIN);
    let rows = candidates.iter().enumerate().map(|(at, candidate)| {
        let better =
            |other: &usize| score(*other) > score(at) || score(*other) == score(at) && *other < at;
        (candidate, [(0..candidates.len()).filter(better).count(), candidate.rank_before, at])
    });
    rows.filter(|(_, places)| places[2] < SHOWN || places[0] == 0).collect()
}

/// Where the columns stand. A narrow figure has the scores on a line below the names.
struct Columns {
    stages: [f32; 3],
    names: f32,
    scores: f32,
    width: f32,
    is_narrow: bool,
}

impl Columns {
    fn new(width: f32) -> Self {
        let is_narrow = width < 760.0;
        let stages = if is_narrow { [12.0, 43.0, 74.0] } else { [34.0, 124.0, 214.0] };
        let scores = if is_narrow { width } else { width - 400.0 };
        Self {
            stages,
            names: stages[2] + if is_narrow { 18.0 } else { 36.0 },
            scores,
            width,
            is_narrow,
        }
    }

    fn titles(&self) -> Vec<Shape> {
        let title = |class, x, title: &str| text(class, (x, 8.0), title);
        let stages = match self.is_narrow {
            true => [tr("生成", "Gen."), tr("粗排", "Pool"), tr("最终", "Final")],
            false => [tr("生成器", "Generator"), tr("粗排", "Pooled"), tr("重排后", "Re-ranked")],
        };
        let class = if self.is_narrow { "muted tiny middle" } else { "muted small middle" };
        let mut shapes: Vec<_> =
            self.stages.iter().zip(stages).map(|(x, name)| title(class, *x + 1.0, name)).collect();
        if !self.is_narrow {
            shapes.extend([
                title("muted small", self.scores, tr("来源", "Source")),
                title("muted small end", self.scores + 160.0, tr("生成器", "Generator")),
                title("muted small end", self.scores + 240.0, tr("重排器", "Re-ranker")),
                title("muted small", self.scores + 264.0, tr("最终概率", "Final probability")),
            ]);
        }
        shapes
    }

    /// A candidate's names and scores from `y`, and the y of their last line.
    fn describe(&self, candidate: &Candidate, first: f32) -> (Vec<Shape>, f32) {
        let (mut shapes, mut y) = (Vec::new(), first - LINE);
        let right = self.scores - if self.is_narrow { 0.0 } else { 16.0 };
        if candidate.entities.is_empty() {
            y += LINE;
            shapes.push(text("muted", (self.names, y), tr("（不是手术）", "(no procedure)")));
        }
        for entity in &candidate.entities {
            y += LINE;
            let class = if entity.code.is_empty() { "danger small bold" } else { "code small" };
            let code = code_of(entity);
            let x = self.names + width_of(code, 13.5).max(36.0) + 8.0;
            let name = fit(&entity.name, right - x, 14.0);
            let after = x + width_of(&name, 14.0) + 10.0;
            shapes.extend([text(class, (self.names, y), code), text("name", (x, y), name)]);
            if let Some(meaning) = gloss(&entity.english) {
                let is_beside = after + width_of(meaning, 12.0) <= right;
                y += if is_beside { 0.0 } else { 16.0 };
                let x = if is_beside { after } else { x };
                shapes.push(text("muted small", (x, y), fit(meaning, right - x, 12.0)));
            }
        }
        let generator = candidate.generator.map_or("–".into(), |score| chance(score.exp()));
        let reranker = candidate.reranker.filter(|_| !candidate.entities.is_empty());
        let reranker = reranker.map_or("–".into(), |score| format!("{score:+.1}"));
        let (source, odds) =
            (source_name(candidate.source), chance(candidate.probability.min(0.999)));
        let source_class =
            if candidate.source == Source::Beam { "muted small" } else { "seen small bold" };
        if self.is_narrow {
            y += LINE - 2.0;
            let scores = format!("{source} · {generator} · {reranker}");
            shapes.push(text(source_class, (self.names, y), scores));
            shapes.push(text("small bold end", (self.width - 4.0, y), odds));
            return (shapes, y);
        }
        let (bar, length) = (self.scores + 264.0, (candidate.probability * 88.0).max(1.5));
        shapes.extend([
            text(source_class, (self.scores, first), source),
            text("small end", (self.scores + 160.0, first), generator),
            text("small end", (self.scores + 240.0, first), reranker),
            rect("solid", (bar, first), (length, 12.0), 2.0),
            text("small bold", (bar + length + 5.0, first), odds),
        ]);
        (shapes, y)
    }
}

fn draw(&Scene { run, width, .. }: &Scene) -> Drawing {
    let (rows, columns) = (rows(&run.trace.candidates), Columns::new(width));
    let (mut shapes, mut levels, mut top) = (columns.titles(), Vec::new(), TOP);
    let is_chosen = |candidate| run.chosen().is_some_and(|chosen| std::ptr::eq(chosen, candidate));
    for (candidate, _) in &rows {
        let (mut row, last) = columns.describe(candidate, top + 16.0);
        let (height, left) = (last + 16.0 - top, columns.names - 6.0);
        if is_chosen(*candidate) {
            row.insert(
                0,
                rect("solid cursor", (left, top + height / 2.0), (width - left, height), 6.0),
            );
        }
        shapes.push(group(if is_chosen(*candidate) { "candidate best" } else { "candidate" }, row));
        levels.push(top + 16.0);
        top += height + 2.0;
    }
    for (candidate, places) in rows.iter().rev() {
        let points: [Point; 3] = std::array::from_fn(|stage| {
            let above = rows.iter().filter(|other| other.1[stage] < places[stage]).count();
            (columns.stages[stage], levels[above])
        });
        let class = match places[0] {
            _ if is_chosen(*candidate) => "strand best",
            0 => "strand deposed",
            _ => "strand finished",
        };
        shapes.push(thread(class, points, places));
    }
    Drawing { size: (width, top), shapes, focus: None }
}

fn thread(class: &str, points: [Point; 3], places: &[usize; 3]) -> Shape {
    let weight = if class.ends_with("finished") { 1.5 } else { 3.0 };
    let mut shapes: Vec<_> =
        points.windows(2).map(|pair| across("stroke", pair[0], pair[1]).thick(weight)).collect();
    let [first, second, third] = places.map(|place| place + 1);
    for (point, place) in points.into_iter().zip([first, second, third]) {
        shapes.extend([
            tile("box", point, (20.0, 20.0), 10.0),
            text("sign middle", point, place.to_string()),
        ]);
    }
    group(class, shapes).titled(tf!(
        "生成器第 {first}，粗排第 {second}，最终第 {third}",
        "Place {first} by the generator, {second} in the pool and {third} in the end"
    ))
}

/// Why the re-ranker did or did not run.
fn cascade(run: &Run) -> String {
    let (options, count) = (&run.query.options, run.trace.candidates.len());
    match run.trace.candidates.iter().filter(|candidate| candidate.reranker.is_some()).count() {
        0 if !options.constrain => tr(
            "没有约束时不检索，也不重排。",
            "Without the constraint, nothing is retrieved or re-ranked.",
        )
        .into(),
        0 if !options.rerank => tr("重排已关闭。", "Re-ranking is off.").into(),
        0 => tr(
            "第一名遥遥领先，不必请重排器。",
            "The leader was so far ahead that the re-ranker was not asked.",
        )
        .into(),
        read => tf!(
            "共 {count} 个候选，重排器读了其中 {read} 个。",
            "The re-ranker read {read} of {count} candidates."
        ),
    }
}

fn foot(tracer: Tracer) -> AnyView {
    let words = move || tracer.decoded().map(|run| [why(&run), cascade(&run)].join(tr("", " ")));
    view! { <p>{words}</p> }.into_any()
}
