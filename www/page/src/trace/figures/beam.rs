//! The beam as a tree, with a column for each step. Where that is too wide, it is a list.

use super::{Figure, Scene, glyph, token_box};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        shape::{Act, Drawing, Point, Shape, elbow, group, line, rect, spans, text, tile},
        state::Tracer,
        typesetting::{fit, paragraph, width_of},
        words::{chance, codes_of, face, gloss},
    },
};
use guiyi::coder::{
    Entity,
    trace::{BeamNode, Fate},
};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "beam",
    title: t("束搜索", "Beam"),
    hint: t(
        "几条路同时走，各有各的概率。点一条路的结局，沿着它解码。",
        "Several hypotheses grow at once, each with its probability. Click how one ended to follow it.",
    ),
    draw,
    foot,
};

/// How many pruned hypotheses are shown in all, and after one token, unless the user asks for all.
const PRUNED: (usize, usize) = (8, 2);
const LANE: f32 = 30.0;
const TOP: f32 = 36.0;
/// From one token to the next in the list.
const LISTED_PITCH: f32 = 27.0;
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
    fn new(beam: &'a [BeamNode], leaves: &[usize], width: f32) -> Self {
        let meanings: Vec<_> = beam.iter().map(|node| meaning(&node.entities)).collect();
        let (mut children, mut pitch) = (vec![Vec::new(); beam.len() + 1], 52.0_f32);
        for &leaf in leaves {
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
        let (leaf, y) = (&self.beam[last], TOP + LANE * strand.lane as f32);
        let mut from: Point = (
            x_of(strand.column, pitch) - pitch / 2.0 - 2.0,
            TOP + LANE * strand.parent_lane as f32,
        );
        let (mut edges, mut tokens) = (Vec::new(), Vec::new());
        for (column, node) in (strand.column..).zip(strand.nodes.iter().map(|at| &self.beam[*at])) {
            let centre = (x_of(column, pitch), y);
            edges.push(elbow("stroke", from, centre).thick(1.0 + 6.0 * (node.score / 2.0).exp()));
            tokens.push(token(node, column, centre));
            from = centre;
        }
        let room = ending_width(&self.meanings[last]);
        let words = spans((from.0 + 18.0, y), outcome(leaf, &self.meanings[last]), 10.0);
        let hit = rect("hit", (from.0 + 14.0, y), (room, 24.0), 5.0);
        tokens.push(ending(self.beam, last, vec![hit, words]));
        (group(strand_class(leaf), edges), group(strand_class(leaf), tokens))
    }

    /// The x where the last ending stops.
    fn right(&self) -> f32 {
        let rights = self.strands.iter().map(|Strand { nodes, column, .. }| {
            let ending = ending_width(&self.meanings[nodes[nodes.len() - 1]]);
            x_of(column + nodes.len() - 1, self.pitch) + 15.0 + ending
        });
        rights.fold(0.0, f32::max)
    }
}

fn strand_class(leaf: &BeamNode) -> &'static str {
    match (leaf.best, leaf.fate) {
        (true, _) => "strand best",
        (_, Fate::Finished) => "strand finished",
        _ => "strand pruned",
    }
}

fn token(node: &BeamNode, step: usize, centre: Point) -> Shape {
    let shapes = vec![token_box(centre, 24.0, &node.token), glyph(centre, &node.token)];
    let title = format!("{} {}", face(&node.token), chance(node.score.exp()));
    let token = group("", shapes).titled(title);
    if node.best { token.clickable(Act::Show(step)) } else { token }
}

/// A hypothesis's fate and score, and what it means, each with its classes.
fn outcome(leaf: &BeamNode, meaning: &str) -> Vec<(&'static str, String)> {
    let sign = if leaf.fate == Fate::Finished { "✓" } else { "×" };
    let is_invented = leaf.entities.iter().any(|entity| entity.code.is_empty());
    vec![
        ("small odds", format!("{sign} {}", chance(leaf.score.exp()))),
        (if is_invented { "danger small" } else { "muted small" }, meaning.to_owned()),
    ]
}

/// Makes `shapes` the button that follows the hypothesis up to the node `last`.
fn ending(beam: &[BeamNode], last: usize, shapes: Vec<Shape>) -> Shape {
    let BeamNode { score, fate, .. } = beam[last];
    let mut prefix: Vec<_> = ancestry(beam, last).map(|at| beam[at].token.to_string()).collect();
    prefix.reverse();
    let verb =
        if fate == Fate::Finished { tr("写完", "finished") } else { tr("被剪掉", "pruned") };
    let (odds, written) = (chance(score.exp()), prefix.concat());
    let title = tf!(
        "沿着 {written} 解码：{verb}，{odds}，对数概率 {score:.2}",
        "Follow {written}: {verb} at {odds}, log probability {score:.2}"
    );
    group("ending", shapes).button(title, Act::Force(prefix))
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
    let codes = codes_of(entities);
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
    let (beam, at) = (&run.trace.beam, tracer.at());
    let leaves = leaves(beam, tracer.shows_whole_beam.get());
    let layout = Layout::new(beam, &leaves, width);
    if layout.right() <= width { tree(layout, at, width) } else { list(beam, &leaves, at, width) }
}

/// Each hypothesis under its score. What it shares with a better one is faint.
fn list(beam: &[BeamNode], leaves: &[usize], at: usize, width: f32) -> Drawing {
    let (mut shapes, mut drawn, mut y) = (Vec::new(), vec![false; beam.len()], 12.0);
    let columns = ((width / LISTED_PITCH) as usize).max(1);
    for &last in leaves {
        let outcome = outcome(&beam[last], &meaning(&beam[last].entities));
        let parts: Vec<_> = outcome.iter().map(|(class, words)| (*class, &**words)).collect();
        let (words, foot) = paragraph(&parts, (4.0, y), width - 8.0);
        let hit = rect("hit", (0.0, y.midpoint(foot)), (width, foot - y + 24.0), 5.0);
        let mut strand = vec![ending(beam, last, vec![hit, words])];
        let nodes: Vec<_> = ancestry(beam, last).collect();
        for (step, &node) in nodes.iter().rev().enumerate() {
            y = foot + LISTED_PITCH * (step / columns + 1) as f32;
            let centre = (LISTED_PITCH * ((step % columns) as f32 + 0.5) + 1.0, y);
            if beam[last].best && step == at {
                strand.push(tile("stroke", centre, (28.0, 28.0), 7.0).thick(1.5));
            }
            let (token, is_shared) = (token(&beam[node], step, centre), drawn[node]);
            strand.push(if is_shared { token.faded(0.45) } else { token });
            drawn[node] = true;
        }
        shapes.push(group(strand_class(&beam[last]), strand));
        y += LANE + 4.0;
    }
    Drawing { size: (width, y - LANE + 12.0), shapes }
}

fn tree(mut layout: Layout, at: usize, width: f32) -> Drawing {
    let ends = layout.strands.iter().map(|strand| strand.column + strand.nodes.len());
    let (columns, pitch) = (ends.max().unwrap_or(0), layout.pitch);
    let lanes = layout.skyline.iter().copied().max().unwrap_or(0);
    let (size, now) = ((width, TOP + LANE * lanes as f32 - 10.0), x_of(at, pitch));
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
    Drawing { size, shapes }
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
