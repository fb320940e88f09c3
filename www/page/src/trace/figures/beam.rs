//! The beam as a tree: a column for each step, and a lane for each hypothesis.

use super::{Figure, Scene, glyph};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        run::Run,
        shape::{Act, Drawing, Point, Shape, elbow, group, line, rect, text, tile},
        state::Tracer,
        words::{chance, code_of, face, fit, gloss, width_of},
    },
};
use guiyi::procedure::{
    Entity,
    trace::{BeamNode, Fate},
};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "beam",
    title: ("束搜索", "Beam"),
    hint: (
        "几条路同时走，线越粗概率越高。点一条路的结局，沿着它解码。",
        "Several hypotheses grow at once; thicker is likelier. Click how one ended to follow it.",
    ),
    draw,
    foot,
};

/// How many pruned hypotheses are shown in all, and after one token, unless the user asks for all.
const PRUNED: (usize, usize) = (8, 2);
const LANE: f32 = 30.0;
const TOP: f32 = 36.0;
/// The room for a hypothesis's fate and score.
const SCORE: f32 = 66.0;

/// A hypothesis from where it leaves a better one.
struct Strand {
    nodes: Vec<usize>,
    column: usize,
    lane: usize,
    parent_lane: usize,
}

struct Layout<'a> {
    beam: &'a [BeamNode],
    /// What each node's hypothesis means, if it finished there.
    meanings: Vec<String>,
    /// The width of a column.
    pitch: f32,

    /// Each node's children on show, the one with the best ending first. The last list holds the
    /// first tokens.
    children: Vec<Vec<usize>>,
    /// The first free lane of each column.
    skyline: Vec<usize>,

    strands: Vec<Strand>,
}

impl<'a> Layout<'a> {
    fn new(run: &'a Run, width: f32, is_whole: bool) -> Self {
        let beam = &run.trace.beam[..];
        let meanings: Vec<_> = run.endings.iter().map(|entities| meaning(entities)).collect();
        let (mut children, mut pitch) = (vec![Vec::new(); beam.len() + 1], 52.0_f32);
        for leaf in leaves(beam, is_whole) {
            let room = width - 30.0 - ending_width(&meanings[leaf]);
            pitch = pitch.min(room / ancestry(beam, leaf).count() as f32).max(31.0).floor();
            for node in ancestry(beam, leaf) {
                let siblings = &mut children[beam[node].parent.unwrap_or(beam.len())];
                if siblings.contains(&node) {
                    break;
                }
                siblings.push(node);
            }
        }
        let mut layout =
            Self { beam, meanings, pitch, children, skyline: Vec::new(), strands: Vec::new() };
        for first in layout.children[beam.len()].clone() {
            layout.place(first, 0, 0);
        }
        layout
    }

    /// Puts the strand that starts at `first` in the highest free lane, and then its offshoots
    /// from right to left, so that no edges cross.
    fn place(&mut self, first: usize, column: usize, parent_lane: usize) {
        let nodes: Vec<_> =
            std::iter::successors(Some(first), |at| self.children[*at].first().copied()).collect();
        let ending = ending_width(&self.meanings[nodes[nodes.len() - 1]]) / self.pitch;
        let columns = column..column + nodes.len() + ending.ceil() as usize;
        self.skyline.resize(self.skyline.len().max(columns.end), 0);
        let lane = self.skyline[columns.clone()].iter().copied().max().unwrap_or(0);
        self.skyline[columns].fill(lane + 1);
        for (offset, node) in nodes.iter().enumerate().rev() {
            for offshoot in self.children[*node].clone().into_iter().skip(1) {
                self.place(offshoot, column + offset + 1, lane);
            }
        }
        self.strands.push(Strand { nodes, column, lane, parent_lane });
    }

    /// A strand's edges, and its tokens and ending.
    fn draw(&self, strand: &Strand) -> (Shape, Shape) {
        let (last, pitch) = (strand.nodes[strand.nodes.len() - 1], self.pitch);
        let (BeamNode { score, fate, best, .. }, y) =
            (&self.beam[last], TOP + LANE * strand.lane as f32);
        let class = match (best, fate) {
            (true, _) => "strand best",
            (_, Fate::Finished) => "strand finished",
            _ => "strand pruned",
        };
        let mut from: Point = (
            x_of(strand.column, pitch) - pitch / 2.0 - 2.0,
            TOP + LANE * strand.parent_lane as f32,
        );
        let (mut edges, mut tokens) = (Vec::new(), Vec::new());
        for (column, node) in (strand.column..).zip(strand.nodes.iter().map(|at| &self.beam[*at])) {
            let centre = (x_of(column, pitch), y);
            edges.push(elbow("stroke", from, centre).thick(1.0 + 6.0 * (node.score / 2.0).exp()));
            let radius = if node.token.chars().count() > 1 { 12.0 } else { 5.0 };
            let token = group(
                "",
                vec![tile("box", centre, (24.0, 24.0), radius), glyph(centre, &node.token)],
            );
            let token = token.titled(format!("{} {}", face(&node.token), chance(node.score.exp())));
            tokens.push(if node.best { token.clickable(Act::Show(column)) } else { token });
            from = centre;
        }
        let mut prefix: Vec<_> =
            ancestry(self.beam, last).map(|at| self.beam[at].token.clone()).collect();
        prefix.reverse();
        let (sign, verb) = match fate {
            Fate::Finished => ("✓", tr("写完", "finished")),
            _ => ("×", tr("被剪掉", "pruned")),
        };
        let (odds, written) = (chance(score.exp()), prefix.concat());
        let (meaning, score_text) = (&self.meanings[last], format!("{sign} {odds}"));
        let tone = if meaning.contains(code_of(&Entity::default())) {
            "danger small"
        } else {
            "muted small"
        };
        let ending = vec![
            rect("hit", (from.0 + 14.0, y), (ending_width(meaning), 24.0), 5.0),
            text(tone, (from.0 + 28.0 + width_of(&score_text, 13.0), y), meaning),
            text("small odds", (from.0 + 18.0, y), score_text),
        ];
        let title = tf!(
            "沿着 {written} 解码：{verb}，{odds}，对数概率 {score:.2}",
            "Follow {written}: {verb} at {odds}, log probability {score:.2}"
        );
        tokens.push(group("ending", ending).button(title, Act::Force(prefix)));
        (group(class, edges), group(class, tokens))
    }
}

/// The last nodes of the hypotheses to draw, best first.
fn leaves(beam: &[BeamNode], is_whole: bool) -> Vec<usize> {
    let mut ranked: Vec<_> = (0..beam.len()).collect();
    ranked.sort_by(|a, b| {
        beam[*b].best.cmp(&beam[*a].best).then(beam[*b].score.total_cmp(&beam[*a].score))
    });
    let with_fate = |fate| ranked.iter().copied().filter(move |at| beam[*at].fate == fate);
    let mut pruned = Vec::new();
    for leaf in with_fate(Fate::Pruned) {
        let siblings = pruned.iter().filter(|at: &&usize| beam[**at].parent == beam[leaf].parent);
        if is_whole || pruned.len() < PRUNED.0 && siblings.count() < PRUNED.1 {
            pruned.push(leaf);
        }
    }
    with_fate(Fate::Finished).chain(pruned).collect()
}

/// The codes that a hypothesis wrote, and the gloss of a single one.
fn meaning(entities: &[Entity]) -> String {
    let codes = entities.iter().map(code_of).collect::<Vec<_>>().join(" + ");
    match entities {
        [only] => {
            fit(&format!("{codes} {}", gloss(&only.english).unwrap_or_default()), 330.0, 12.0)
        }
        _ => codes,
    }
}

fn ending_width(meaning: &str) -> f32 {
    SCORE + width_of(meaning, 12.5)
}

/// A node and those before it.
fn ancestry(beam: &[BeamNode], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |at| beam[*at].parent)
}

fn x_of(column: usize, pitch: f32) -> f32 {
    pitch * (column as f32 + 0.5) + 8.0
}

fn draw(&Scene { run, width, tracer }: &Scene) -> Drawing {
    let mut layout = Layout::new(run, width, tracer.shows_whole_beam.get());
    let ends = layout.strands.iter().map(|strand| strand.column + strand.nodes.len());
    let (columns, pitch) = (ends.max().unwrap_or(0), layout.pitch);
    let rights = layout.strands.iter().map(|Strand { nodes, column, .. }| {
        x_of(column + nodes.len() - 1, pitch)
            + 15.0
            + ending_width(&layout.meanings[nodes[nodes.len() - 1]])
    });
    let lanes = layout.skyline.iter().copied().max().unwrap_or(0);
    let size = (rights.fold(width, f32::max), TOP + LANE * lanes as f32 - 10.0);
    let (at, now) = (tracer.at(), x_of(tracer.at(), pitch));
    let mut shapes = vec![tile("solid cursor", (now, size.1 / 2.0), (pitch - 4.0, size.1), 6.0)];
    shapes.extend((0..columns).map(|column| {
        let class = if column == at { "tiny middle bold" } else { "muted tiny middle" };
        text(class, (x_of(column, pitch), 10.0), (column + 1).to_string())
    }));
    shapes.push(line("stroke accent", (0.0, TOP), (8.0, TOP)).thick(7.0));
    layout.strands.sort_by_key(|strand| (strand.lane, strand.column));
    let strands = layout.strands.iter().map(|strand| layout.draw(strand));
    let (edges, tokens): (Vec<_>, Vec<_>) = strands.unzip();
    shapes.extend(edges.into_iter().rev().chain(tokens));
    Drawing { size, shapes, focus: Some(now) }
}

fn foot(tracer: Tracer) -> AnyView {
    let count = move |fate| {
        tracer
            .run
            .get()
            .map_or(0, |run| run.trace.beam.iter().filter(|node| node.fate == fate).count())
    };
    view! {
        <ul class="tr-legend">
            <li>{move || tf!("✓ {} 条写完", "✓ {} finished", count(Fate::Finished))}</li>
            <li>{move || tf!("× {} 条被剪掉：挤出了束，或落后太多", "× {} pruned: out of the beam, or too far behind", count(Fate::Pruned))}</li>
            <li>
                <label class="tr-switch">
                    <input id="trace-whole-beam" type="checkbox" role="switch" autocomplete="off"
                        on:change=move |event| tracer.shows_whole_beam.set(event_target_checked(&event)) />
                    {t("全部画出", "Draw them all")}
                </label>
            </li>
        </ul>
    }
    .into_any()
}
