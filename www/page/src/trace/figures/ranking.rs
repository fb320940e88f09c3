//! The candidates, and how their order changes from stage to stage.

use super::{Figure, Scene};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        answer::why,
        run::Run,
        shape::{Drawing, Point, Shape, across, group, rect, text, tile},
        state::Tracer,
        typesetting::{LEADING, paragraph},
        words::{chance, code_of, gloss, share, source_name},
    },
};
use guiyi::coder::trace::{Candidate, Source};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "ranking",
    title: t("重排", "Re-ranking"),
    hint: t(
        "束搜索和检索的候选放在一起，先粗排，接近的再由重排器细读。",
        "Candidates from the beam and from retrieval are pooled and scored. The re-ranker reads the close ones.",
    ),
    draw,
    foot,
};

const SHOWN: usize = 6;
const TOP: f32 = 26.0;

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
    is_narrow: bool,
}

impl Columns {
    fn new(width: f32) -> Self {
        let is_narrow = width < 760.0;
        let stages = if is_narrow { [12.0, 43.0, 74.0] } else { [34.0, 124.0, 214.0] };
        let scores = if is_narrow { width } else { width - 400.0 };
        Self { stages, names: stages[2] + if is_narrow { 18.0 } else { 36.0 }, scores, is_narrow }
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
                title("muted small", self.scores + 264.0, tr("候选中的份额", "Share of the pool")),
            ]);
        }
        shapes
    }

    /// A candidate's names and scores from `y`, and the y of their last line.
    fn describe(&self, run: &Run, candidate: &Candidate, first: f32) -> (Vec<Shape>, f32) {
        let (mut shapes, mut y) = (Vec::new(), first - LEADING);
        let room = self.scores - self.names - if self.is_narrow { 4.0 } else { 16.0 };
        let mut write = |parts: &[(&str, &str)]| {
            let words;
            (words, y) = paragraph(parts, (self.names, y + LEADING), room);
            shapes.push(words);
        };
        if candidate.entities.is_empty() {
            write(&[("muted", tr("（不给编码）", "(no code)"))]);
        }
        for entity in &candidate.entities {
            let class = if entity.code.is_empty() { "danger small bold" } else { "code small" };
            let meaning = gloss(&entity.english).unwrap_or_default();
            write(&[(class, code_of(entity)), ("name", &entity.name), ("muted small", meaning)]);
        }
        let generator = candidate.generator.map(|score| chance(score.exp()));
        let reranker = candidate.reranker.filter(|_| !candidate.entities.is_empty());
        let reranker = reranker.map(|score| format!("{score:+.1}"));
        let odds = run.is_calibrated().then(|| share(candidate.probability));
        let source = source_name(candidate.source);
        let source_class =
            if candidate.source == Source::Beam { "muted small" } else { "seen small bold" };
        if self.is_narrow {
            let named = |name: &str, value: Option<String>| {
                value.map(|value| format!("{name} {value}")).unwrap_or_default()
            };
            write(&[
                (source_class, source),
                ("muted small", &named(tr("生成器", "generator"), generator)),
                ("muted small", &named(tr("重排器", "re-ranker"), reranker)),
            ]);
            if odds.is_some() {
                write(&[("small bold", &named(tr("候选中的份额", "Share of the pool"), odds))]);
            }
            return (shapes, y);
        }
        let shown = |value: Option<String>| value.unwrap_or_else(|| "–".into());
        let bar = self.scores + 264.0;
        let length = odds.as_ref().map_or(0.0, |_| (candidate.probability * 88.0).max(1.5));
        shapes.extend([
            text(source_class, (self.scores, first), source),
            text("generator small end", (self.scores + 160.0, first), shown(generator)),
            text("small end", (self.scores + 240.0, first), shown(reranker)),
            rect("solid", (bar, first), (length, 12.0), 2.0),
            text("share small bold", (bar + length + 5.0, first), shown(odds)),
        ]);
        (shapes, y)
    }
}

fn draw(&Scene { run, width, .. }: &Scene) -> Drawing {
    let (rows, columns) = (rows(&run.trace.candidates), Columns::new(width));
    let (mut shapes, mut levels, mut top) = (columns.titles(), Vec::new(), TOP);
    let is_chosen = |places: &[usize; 3]| run.trace.chosen == Some(places[2]);
    for (candidate, places) in &rows {
        let (mut row, last) = columns.describe(run, candidate, top + 16.0);
        let (height, left) = (last + 16.0 - top, columns.names - 6.0);
        if is_chosen(places) {
            row.insert(
                0,
                rect("solid cursor", (left, top + height / 2.0), (width - left, height), 6.0),
            );
        }
        shapes.push(group(if is_chosen(places) { "candidate best" } else { "candidate" }, row));
        levels.push(top + 16.0);
        top += height + 2.0;
    }
    for (_, places) in rows.iter().rev() {
        let points: [Point; 3] = std::array::from_fn(|stage| {
            let above = rows.iter().filter(|other| other.1[stage] < places[stage]).count();
            (columns.stages[stage], levels[above])
        });
        let class = match places[0] {
            _ if is_chosen(places) => "strand best",
            0 => "strand deposed",
            _ => "strand finished",
        };
        shapes.push(thread(class, points, places));
    }
    Drawing { size: (width, top), shapes }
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
    let words = move || {
        let run = tracer.decoded()?;
        let (count, drawn) = (run.trace.candidates.len(), rows(&run.trace.candidates).len());
        let cut = (drawn < count).then(|| {
            tf!(
                "{count} 个候选中画出了 {drawn} 个。",
                "{drawn} of the {count} candidates are drawn."
            )
        });
        Some([why(&run), &cascade(&run), &cut.unwrap_or_default()].join(tr("", " ")))
    };
    view! { <p>{words}</p> }.into_any()
}
