//! The current category's trie: the path walked so far, what lies ahead, and what was ruled out.

use super::{
    Figure, Scene,
    ahead::{Ahead, NODE, PATH, ROW, TREE, more_than},
    glyph,
};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        run::Run,
        shape::{Act, Drawing, Shape, elbow, group, line, rect, text, tile},
        state::Tracer,
        typesetting::paragraph,
        words::{category_title, gloss, name_count},
    },
};
use guiyi::{
    catalog::outline::Outline,
    coder::trace::{LoadedTrie, Name, Token},
};
use guiyi_worker::trace::OUTLINE_LINES;
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "trie",
    title: t("前缀树", "Trie"),
    hint: t("只有圆圈里的字可以接着写。", "Only a circled character may come next."),
    draw,
    foot,
};

/// The x of the root.
const ROOT: f32 = 18.0;
const PITCH: f32 = 38.0;
/// The least height, so that the figures below stay put from step to step.
const HEIGHT: f32 = TREE + ROW * OUTLINE_LINES as f32 + 4.0;

fn draw(&Scene { run, width, tracer }: &Scene) -> Drawing {
    let at = tracer.at();
    let Some((name, outlines)) = run.name_at(at) else {
        let note = tr(
            "没有写出类目，也就没有用到前缀树。",
            "No category is written here, so no trie applies.",
        );
        let (note, _) = paragraph(&[("muted", note)], (0.0, 12.0), width);
        return Drawing { size: (width, HEIGHT), shapes: vec![note] };
    };
    let depth = at.saturating_sub(name.steps.start + 1);
    // Without the constraint a name may leave the tree. The tree then hangs from where it did.
    let inside = depth.min(outlines.len().saturating_sub(1));
    let (class, size) = match inside < depth {
        true => ("danger small bold", tr("已离开前缀树", "Off the tree").to_owned()),
        false => ("muted small", name_count(outlines.first().map_or(0, |root| root.names))),
    };
    let title = category_title(run.system, name.category);
    let (title, last) = paragraph(&[("bold", &title), (class, &size)], (0.0, 10.0), width);
    let (walked, end) = walked(run, name, outlines, depth, width);
    let (mut shapes, mut bottom) = (Vec::new(), TREE);
    if let Some(outline) = outlines.get(inside) {
        let here = (end - PITCH * (depth - inside) as f32).max(ROOT);
        (shapes, bottom) = Ahead::new(run, at - (depth - inside), outline, width).shapes(here);
        shapes.extend(ruled_out(run, name, &outlines[..inside], bottom, width));
    }
    shapes.push(walked);
    let (lowered, height) = (last - 10.0, (bottom - ROW / 2.0).max(HEIGHT));
    let tree = group("", shapes).set("transform", format!("translate(0 {lowered})"));
    Drawing { size: (width, height + lowered), shapes: vec![title, tree] }
}

/// The path from the root, and the x where it ends. Above it stands how many names are left, and
/// below it what was passed by.
fn walked(run: &Run, name: &Name, outlines: &[Outline], depth: usize, width: f32) -> (Shape, f32) {
    let room = ((width - 40.0) / PITCH) as usize;
    // A path too long for the width loses its middle.
    let skipped = if depth > room { depth - room + 1 } else { 0 };
    let names = |depth: usize| outlines.get(depth).map_or(0, |outline| outline.names);
    let (mut edges, mut nodes, mut x) = (Vec::new(), Vec::new(), ROOT);
    for node in [0].into_iter().chain(skipped.max(1)..=depth) {
        let (index, centre) = (name.steps.start + node, (x, PATH));
        let step = &run.trace.steps[index];
        let class = match (names(node), node == depth) {
            (0, _) => "node lost",
            (_, true) => "node here",
            _ => "node",
        };
        if node > 0 {
            let weight = 2.0 + (names(node).max(1) as f32).log2() * 1.5;
            let class = if names(node) == 0 { "stroke danger dashed" } else { "stroke accent" };
            edges.push(line(class, (x - PITCH, PATH), centre).thick(weight));
        }
        if node > 0 && node == skipped {
            let shapes = vec![tile("box", centre, NODE, 6.0), glyph(centre, &'…'.into())];
            nodes.push(group("node", shapes));
        } else {
            let radius = if node == 0 { 13.0 } else { 6.0 };
            let shapes = vec![tile("box", centre, NODE, radius), glyph(centre, &step.token)];
            nodes.push(group(class, shapes).clickable(Act::Show(index + 1)));
        }
        if node == 0 || node == depth || names(node) != names(node - 1) {
            edges.push(text("muted tiny middle", (x, PATH - 22.0), names(node).to_string()));
        }
        if node > skipped && (1..names(node - 1)).contains(&names(node)) {
            let (from, to) = ((x - PITCH, PATH), (x - PITCH + 7.0, PATH + 27.0));
            let passed = format!("−{}", names(node - 1) - names(node));
            edges.extend([
                elbow("stroke rule", from, to),
                text("muted tiny", (to.0 + 1.0, to.1), passed),
            ]);
        }
        x += PITCH;
    }
    let prefix: String = name.entity.name.chars().take(depth).collect();
    let left = name_count(names(depth));
    edges.extend(nodes);
    let title = tf!("已写“{prefix}”，还剩 {left}", "{prefix} so far: {left} left");
    (group("", edges).titled(title), x - PITCH)
}

/// In the room that is free below `top`, names that the latest steps ruled out. A click takes
/// their turn.
fn ruled_out(run: &Run, name: &Name, passed: &[Outline], top: f32, width: f32) -> Vec<Shape> {
    let steps = &run.trace.steps[name.steps.start + 1..];
    let others = passed.iter().enumerate().rev().flat_map(|(fork, outline)| {
        let taken = steps[fork].token.char();
        let lines = outline.lines.iter().filter(move |line| line.rest.chars().next() != taken);
        lines.map(move |line| (fork, line))
    });
    let (mut shapes, mut y) = (Vec::new(), top + ROW + 8.0);
    for (fork, entry) in others {
        let kept = String::from_iter(steps[..fork].iter().filter_map(|step| step.token.char()));
        let turn = entry.rest.chars().next().map_or_else(Token::end, Token::from);
        let more = more_than(entry);
        let parts = [
            ("accent", &*kept),
            ("struck", &entry.rest),
            ("code small", &entry.code),
            ("small", gloss(&entry.english).unwrap_or_default()),
            ("small", &more),
        ];
        let (words, last) = paragraph(&parts, (2.0, y), width - 4.0);
        if last + ROW / 2.0 > HEIGHT {
            break;
        }
        let hit = rect("hit", (0.0, y.midpoint(last)), (width, last - y + ROW - 6.0), 5.0);
        let row = group("passed", vec![hit, words]);
        let force = Act::Force(run.forcing(name.steps.start + 1 + fork, &turn));
        let is_open = !run.is_constrained() || steps[fork].allowed.contains(&turn);
        shapes.push(if is_open { row.clickable(force) } else { row });
        y = last + ROW - 4.0;
    }
    if !shapes.is_empty() {
        let title = tr("前面几步排除的名称", "Ruled out by earlier steps");
        shapes.push(text("muted small bold", (0.0, top + 14.0), title));
    }
    shapes
}

/// The tries that are loaded.
fn foot(tracer: Tracer) -> AnyView {
    let tries = move || tracer.run.get().map(|run| run.trace.tries.clone()).unwrap_or_default();
    let kilobytes = |bytes: usize| format!("{:.1} KB", bytes as f32 / 1000.0);
    let summary = move || {
        let (count, size) = (tries().len(), kilobytes(tries().iter().map(|trie| trie.bytes).sum()));
        tf!(
            "前缀树用到时才建：已有 {count} 棵，共 {size}",
            "Tries are built when first used: {count} so far, in {size}"
        )
    };
    let item = move |LoadedTrie { category, names, nodes, bytes }| {
        let (names, size) = (name_count(names), kilobytes(bytes));
        let facts = tf!("{names}，{nodes} 个节点，{size}", "{names}, {nodes} nodes, {size}");
        let title = tracer.run.get().map(|run| category_title(run.system, category));
        view! { <li>{title} " " <span class="muted">{facts}</span></li> }
    };
    view! {
        <details id="trace-tries">
            <summary>{summary}</summary>
            <ul>{move || tries().into_iter().map(item).collect_view()}</ul>
        </details>
    }
    .into_any()
}
