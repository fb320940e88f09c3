//! The beam as a tree: a column for each step, and a lane for each hypothesis.

use super::{Figure, Scene, glyph};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        shape::{Act, Drawing, Point, Shape, elbow, group, line, rect, text, tile},
        state::Tracer,
        words::{chance, face},
    },
};
use guiyi::procedure::trace::{BeamNode, Fate};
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

/// How many pruned hypotheses are shown, unless the user asks for all.
const PRUNED: usize = 10;
const LANE: f32 = 30.0;
const TOP: f32 = 36.0;
/// The room for a hypothesis's fate and score.
const ENDING: f32 = 92.0;

/// A hypothesis from where it leaves a better one.
struct Strand {
    nodes: Vec<usize>,
    column: usize,
    lane: usize,
    parent_lane: usize,
}

struct Layout<'a> {
    beam: &'a [BeamNode],
    /// Each node's children on show, the one with the best ending first. The last list holds the
    /// first tokens.
    children: Vec<Vec<usize>>,
    /// The first free lane of each column.
    skyline: Vec<usize>,
    /// How many columns an ending takes.
    ending: usize,
    strands: Vec<Strand>,
}

impl<'a> Layout<'a> {
    fn new(beam: &'a [BeamNode], pruned: usize, ending: usize) -> Self {
        let mut leaves: Vec<_> =
            (0..beam.len()).filter(|at| beam[*at].fate != Fate::Extended).collect();
        let standing = |at: &usize| (!beam[*at].best, beam[*at].fate == Fate::Pruned);
        leaves.sort_by(|a, b| {
            standing(a).cmp(&standing(b)).then(beam[*b].score.total_cmp(&beam[*a].score))
        });
        let finished = leaves.partition_point(|at| beam[*at].fate == Fate::Finished);
        let mut children = vec![Vec::new(); beam.len() + 1];
        for leaf in leaves.into_iter().take(finished.saturating_add(pruned)) {
            for node in ancestry(beam, leaf) {
                let siblings = &mut children[beam[node].parent.unwrap_or(beam.len())];
                if siblings.contains(&node) {
                    break;
                }
                siblings.push(node);
            }
        }
        let mut layout = Self { beam, children, skyline: Vec::new(), ending, strands: Vec::new() };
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
        let columns = column..column + nodes.len() + self.ending;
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
    fn draw(&self, strand: &Strand, pitch: f32) -> (Shape, Shape) {
        let last = strand.nodes[strand.nodes.len() - 1];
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
        let ending = vec![
            rect("hit", (from.0 + 14.0, y), (68.0, 24.0), 5.0),
            text("small", (from.0 + 19.0, y), format!("{sign} {odds}")),
        ];
        let title = tf!(
            "沿着 {written} 解码：{verb}，{odds}，对数概率 {score:.2}",
            "Follow {written}: {verb} at {odds}, log probability {score:.2}"
        );
        tokens.push(group("ending", ending).button(title, Act::Force(prefix)));
        (group(class, edges), group(class, tokens))
    }
}

/// A node and those before it.
fn ancestry(beam: &[BeamNode], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |at| beam[*at].parent)
}

fn x_of(column: usize, pitch: f32) -> f32 {
    pitch * (column as f32 + 0.5) + 8.0
}

fn draw(&Scene { run, width, tracer }: &Scene) -> Drawing {
    let pruned = if tracer.shows_whole_beam.get() { usize::MAX } else { PRUNED };
    let mut layout = Layout::new(&run.trace.beam, pruned, 2);
    let columns = layout.skyline.len() - layout.ending;
    let pitch = ((width - ENDING) / columns as f32).clamp(34.0, 52.0).floor();
    let lanes = layout.skyline.iter().copied().max().unwrap_or(0);
    let size = ((pitch * columns as f32 + ENDING).max(width), TOP + LANE * lanes as f32 - 10.0);
    let (at, now) = (tracer.at(), x_of(tracer.at(), pitch));
    let mut shapes = vec![tile("solid cursor", (now, size.1 / 2.0), (pitch - 4.0, size.1), 6.0)];
    shapes.extend((0..columns).map(|column| {
        let class = if column == at { "tiny middle bold" } else { "muted tiny middle" };
        text(class, (x_of(column, pitch), 10.0), (column + 1).to_string())
    }));
    shapes.push(line("stroke accent", (0.0, TOP), (8.0, TOP)).thick(7.0));
    layout.strands.sort_by_key(|strand| (strand.lane, strand.column));
    let strands = layout.strands.iter().map(|strand| layout.draw(strand, pitch));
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
            <li hidden=move || { count(Fate::Pruned) <= PRUNED }>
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
