//! The current category's trie: the path walked so far, and the tree that still lies ahead.

use super::{Figure, Scene, glyph, strike};
use crate::{
    i18n::{is_english, tf, tr},
    trace::{
        run::{END, Run, after_mask},
        shape::{Act, Drawing, Point, Shape, elbow, group, line, path, rect, text, tile},
        state::Tracer,
        words::{category_name, chance, fit, gloss, name_count, spoken, two_lines, width_of},
    },
};
use guiyi::{
    catalog::outline::{Line, Outline},
    procedure::trace::LoadedTrie,
};
use guiyi_worker::trace::{Name, OUTLINE_LINES};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "trie",
    title: ("前缀树", "Trie"),
    hint: ("只有圆圈里的字可以接着写。", "Only a circled character may come next."),
    draw,
    foot,
};

/// The y of the path walked, of its bend towards the tree, and of the tree's first line.
const PATH: f32 = 56.0;
const BEND: f32 = 101.0;
const TREE: f32 = 124.0;
/// The x of the root.
const ROOT: f32 = 18.0;
const ROW: f32 = 32.0;
const PITCH: f32 = 38.0;
const NODE: Point = (26.0, 26.0);
/// From the trunk to the next characters.
const BOUGH: f32 = 70.0;
/// Between the runs of characters in a line.
const JOINT: f32 = 16.0;
const FONT: f32 = 14.0;

fn draw(&Scene { run, width, tracer }: &Scene) -> Drawing {
    let size = (width, TREE + ROW * OUTLINE_LINES as f32 + 4.0);
    let at = tracer.at();
    let Some(name) = run.name_at(at) else {
        let note = tr(
            "没有写出类目，也就没有用到前缀树。",
            "No category is written here, so no trie applies.",
        );
        return Drawing { size, shapes: vec![text("muted", (0.0, 12.0), note)], focus: None };
    };
    let depth = at.saturating_sub(name.steps.start + 1);
    let whole = name_count(name.outlines.first().map_or(0, |root| root.names));
    let title = format!("{:02} {}", name.category, category_name(name.category));
    // Without the constraint a name may leave the tree. The tree then hangs from where it did.
    let inside = depth.min(name.outlines.len().saturating_sub(1));
    let (class, whole) = match inside < depth {
        true => ("danger small bold end", tr("已离开前缀树", "Off the tree").to_owned()),
        false => ("muted small end", whole),
    };
    let mut shapes = vec![
        text("bold", (0.0, 10.0), fit(&title, width - 80.0, FONT + 1.0)),
        text(class, (width, 10.0), whole),
    ];
    let (walked, end) = walked(run, name, depth, width);
    if let Some(outline) = name.outlines.get(inside) {
        let here = (end - PITCH * (depth - inside) as f32).max(ROOT);
        let ahead = Ahead::new(run, at - (depth - inside), outline, width, here);
        shapes.extend(ahead.shapes());
        shapes.extend(ahead.ruled_out(name, inside));
    }
    shapes.push(walked);
    Drawing { size, shapes, focus: None }
}

/// The path from the root, and the x where it ends. Above it stands how many names are left, and
/// below it what was passed by.
fn walked(run: &Run, name: &Name, depth: usize, width: f32) -> (Shape, f32) {
    let room = ((width - 40.0) / PITCH) as usize;
    // A path too long for the width loses its middle.
    let skipped = if depth > room { depth - room + 1 } else { 0 };
    let names = |depth: usize| name.outlines.get(depth).map_or(0, |outline| outline.names);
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
            nodes.push(group("node", vec![tile("box", centre, NODE, 6.0), glyph(centre, "…")]));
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
            edges.push(elbow("stroke rule", from, to));
            edges.push(text(
                "muted tiny",
                (to.0 + 1.0, to.1),
                format!("−{}", names(node - 1) - names(node)),
            ));
        }
        x += PITCH;
    }
    let prefix: String = name.entity.name.chars().take(depth).collect();
    let left = name_count(names(depth));
    edges.extend(nodes);
    (
        group("", edges).titled(tf!("已写“{prefix}”，还剩 {left}", "{prefix} so far: {left} left")),
        x - PITCH,
    )
}

/// The tree below the end of the path.
struct Ahead<'a> {
    run: &'a Run,
    at: usize,
    outline: &'a Outline,
    /// The characters of each line, and how many of them the line above has too.
    lines: Vec<(Vec<char>, usize)>,
    here: f32,
    trunk: f32,
    /// The x where the codes start.
    notes: f32,
    has_codes: bool,
    width: f32,
}

impl<'a> Ahead<'a> {
    fn new(run: &'a Run, at: usize, outline: &'a Outline, width: f32, here: f32) -> Self {
        let mut lines: Vec<(Vec<char>, usize)> = Vec::new();
        for line in &outline.lines {
            let above = lines.last().map_or(&[][..], |above| &above.0);
            let shared = line.rest.chars().zip(above).take_while(|(a, b)| a == *b).count();
            lines.push((line.rest.chars().collect(), shared));
        }
        let has_glosses = is_english()
            && width > 560.0
            && outline.lines.iter().any(|line| line.english.is_some());
        let codes = outline.lines.iter().map(|line| line.code.len()).max().unwrap_or(0) as f32;
        // On a phone, long codes would leave room for only two characters of each name.
        let has_codes = width > 420.0 || codes <= 5.0;
        let codes = if has_codes { codes } else { 0.0 };
        let notes = width - codes * 7.5 - if has_glosses { width * 0.33 } else { 2.0 };
        let longest =
            outline.lines.iter().map(|line| width_of(&line.rest, FONT)).fold(0.0, f32::max);
        let trunk = (notes - BOUGH - longest - 8.0 * JOINT).clamp(6.0, here);
        let trunk = if here - trunk < 24.0 { here } else { trunk };
        Self { run, at, outline, lines, here, trunk, notes, has_codes, width }
    }

    fn shapes(&self) -> Vec<Shape> {
        let (here, trunk, fork) = (self.here, self.trunk, (self.trunk, BEND + 12.0));
        let bend = ((here - trunk) / 2.0).min(9.0);
        let stem = path(
            "stroke accent",
            &[
                ('M', &[(here, PATH)]),
                ('L', &[(here, BEND - bend)]),
                ('Q', &[(here, BEND), (here - bend, BEND)]),
                ('L', &[(trunk + bend, BEND)]),
                ('Q', &[(trunk, BEND), (trunk, BEND + bend)]),
                ('L', &[fork]),
            ],
        );
        // Where the run that ends with each character of the line above ends.
        let mut joints = Vec::new();
        let mut shapes: Vec<_> =
            (0..self.lines.len()).map(|row| self.row(row, fork, &mut joints)).collect();
        // The first line is the path taken, and lies over the others' edges.
        shapes.rotate_left(self.lines.len().min(1));
        shapes.push(stem.thick(2.5));
        let shown: usize = self.outline.lines.iter().map(|line| 1 + line.more).sum();
        if let branches @ 1.. = self.outline.omitted_branches {
            let (y, names) = (
                TREE + ROW * self.lines.len() as f32 - 6.0,
                name_count(self.outline.names - shown),
            );
            shapes.insert(0, elbow("stroke rule dotted", fork, (trunk + 20.0, y)));
            shapes.push(text(
                "muted small",
                (trunk + 26.0, y),
                tf!("另有 {branches} 个分支，{names}", "Other branches: {branches}, with {names}"),
            ));
        }
        shapes
    }

    fn row(&self, row: usize, fork: Point, joints: &mut Vec<Point>) -> Shape {
        let ((chars, shared), y) = (&self.lines[row], TREE + ROW * row as f32);
        let (mut shapes, mut depth) = (Vec::new(), *shared);
        let name = self.run.name_at(self.at).map(|name| &name.entity);
        let is_taken = name.is_some_and(|entity| entity.code == self.outline.lines[row].code);
        let edge = if is_taken { "stroke accent heavy" } else { "stroke rule" };
        joints.truncate(depth);
        let mut from = joints.last().copied().unwrap_or(fork);
        if depth == 0 {
            let centre = (self.trunk + BOUGH, y);
            shapes.push(elbow(edge, fork, (centre.0 - 13.0, y)));
            shapes.push(self.next(chars.first(), centre));
            (from, depth) = ((centre.0 + 13.0, y), 1);
            joints.push(from);
        }
        let (limit, mut is_cut) = (self.notes - 44.0, false);
        // An edge to another row leaves from the middle of the joint.
        let joined = |from: Point, to: Point| {
            elbow(edge, if from.1 == y { from } else { (from.0 + 6.0, from.1) }, to)
        };
        while depth < chars.len() {
            let end = self.run_end(row, depth);
            let start = (from.0 + JOINT, y);
            is_cut = start.0 + 24.0 > limit;
            if !is_cut {
                let run = fit(&String::from_iter(&chars[depth..end]), limit - start.0 - 10.0, FONT);
                let length = width_of(&run, FONT) + 10.0;
                shapes.extend([joined(from, start), rect("pill", start, (length, 22.0), 5.0)]);
                shapes.push(text("middle", (start.0 + length / 2.0, y), run));
                from = (start.0 + length, y);
            }
            joints.resize(end, from);
            depth = end;
        }
        if !chars.is_empty() {
            let stop = (from.0 + if from.1 == y { 8.0 } else { JOINT }, y);
            let mark = match is_cut {
                true => text("muted tiny", stop, "…"),
                false => rect("solid", stop, (6.0, 6.0), 1.0),
            };
            shapes.extend([joined(from, stop), mark]);
            from = (stop.0 + 6.0, y);
        }
        shapes.push(self.note(&self.outline.lines[row], from));
        group(if is_taken { "branch taken" } else { "branch" }, shapes)
    }

    /// In the rows that are free, names that the latest steps ruled out. A click takes their turn.
    fn ruled_out(&self, name: &Name, depth: usize) -> Vec<Shape> {
        let steps = &self.run.trace.steps[name.steps.start + 1..];
        let passed = (0..depth).rev().flat_map(|fork| {
            let lines = name.outlines[fork].lines.iter();
            let others = lines.filter(move |line| !line.rest.starts_with(&steps[fork].token));
            others.map(move |line| (fork, line))
        });
        let mut shapes = Vec::new();
        let rows = self.lines.len() + 1..OUTLINE_LINES;
        for (row, (fork, line)) in rows.zip(passed) {
            let y = TREE + ROW * row as f32 + 12.0;
            if shapes.is_empty() {
                let title = tr("前面几步排除的名称", "Ruled out by earlier steps");
                shapes.push(text("muted small bold", (0.0, y - 26.0), title));
            }
            let kept = String::from_iter(steps[..fork].iter().map(|step| &*step.token));
            let kept =
                if width_of(&kept, FONT) > self.notes / 2.0 { "…".to_owned() } else { kept };
            let x = width_of(&kept, FONT) + 5.0;
            let turn: String = line.rest.chars().take(1).collect();
            let (rest, after) = (&line.rest[turn.len()..], x + FONT + 2.0);
            let rest = fit(rest, self.notes - after - 34.0, FONT);
            let (end, centre) = ((after + width_of(&rest, FONT), y), (x + FONT / 2.0, y));
            let turn = if turn.is_empty() { END.to_owned() } else { turn };
            let row = group(
                "passed",
                vec![
                    rect("hit", (0.0, y), (self.width, ROW - 4.0), 5.0),
                    text("accent", (2.0, y), kept),
                    glyph(centre, &turn),
                    strike(centre, 9.0),
                    text("", (after, y), rest),
                    self.note(line, end),
                ],
            );
            let at = name.steps.start + 1 + fork;
            let is_open = !self.run.is_constrained() || steps[fork].allowed.contains(&turn);
            shapes.push(if is_open {
                row.clickable(Act::Force(self.run.forcing(at, &turn)))
            } else {
                row
            });
        }
        shapes
    }

    /// Where the run of characters that starts at `depth` ends: at the next fork to a later line.
    fn run_end(&self, row: usize, depth: usize) -> usize {
        let forks =
            self.lines[row + 1..].iter().map(|line| line.1).take_while(|fork| *fork > depth);
        forks.min().unwrap_or(self.lines[row].0.len())
    }

    /// A next character, or the end of the name, with its probability after the mask.
    fn next(&self, char: Option<&char>, centre: Point) -> Shape {
        let (step, token) =
            (&self.run.trace.steps[self.at], char.map_or(END.to_owned(), char::to_string));
        let face = match char {
            Some(_) => glyph(centre, &token),
            None => tile("solid", centre, (8.0, 8.0), 1.0),
        };
        let mut shapes = vec![tile("box", centre, NODE, 13.0), face];
        // A name ends with any label too, and the first step is not yet inside the trie.
        let own = step.likeliest.iter().filter(|likely| match char {
            Some(_) => likely.token == token,
            None => likely.token.starts_with('<'),
        });
        let own = own.map(|likely| likely.probability).reduce(|a, b| a + b).filter(|_| self.at > 0);
        let odds = own.map(|own| chance(after_mask(step, own)));
        shapes.extend(odds.map(|odds| text("tiny end", (centre.0 - 17.0, centre.1 - 9.0), odds)));
        if self.at == 0 || self.run.is_constrained() && !step.allowed.contains(&token) {
            return group("next barred", shapes);
        }
        let title = tf!("强制写{}", "Force {}", spoken(&token));
        group("next", shapes).button(title, Act::Force(self.run.forcing(self.at, &token)))
    }

    /// A line's code and meaning, and how many more names it stands for.
    fn note(&self, entry: &Line, (end, y): Point) -> Shape {
        let more = if entry.more > 0 { format!("+{}", entry.more) } else { String::new() };
        let leader = (end + 8.0 + width_of(&more, 11.0)).min(self.notes - 6.0);
        let mut shapes = Vec::new();
        if self.has_codes {
            shapes.push(line("stroke dotted faint", (leader, y), (self.notes - 6.0, y)));
            shapes.push(text("code small", (self.notes, y), &entry.code));
        }
        if entry.more > 0 {
            shapes.push(text("muted tiny halo", (end + 4.0, y), more));
        }
        let x = self.notes + entry.code.len().max(5) as f32 * 7.5 + 8.0;
        if let Some(meaning) = gloss(&entry.english).filter(|_| self.width - x > 60.0) {
            let lines = two_lines(meaning, self.width - x, 11.0);
            let top = y - 6.5 * (lines.len() - 1) as f32;
            let rows = lines.into_iter().enumerate();
            shapes.extend(
                rows.map(|(at, line)| text("muted tiny", (x, top + 13.0 * at as f32), line)),
            );
        }
        let title =
            format!("…{} {} {}", entry.rest, entry.code, gloss(&entry.english).unwrap_or_default());
        group("", shapes).titled(title)
    }
}

/// The tries that are loaded, of the 100.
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
        let (name, names, size) = (category_name(category), name_count(names), kilobytes(bytes));
        let facts = tf!("{names}，{nodes} 个节点，{size}", "{names}, {nodes} nodes, {size}");
        view! { <li>{format!("{category:02} {name} ")} <span class="muted">{facts}</span></li> }
    };
    view! {
        <details id="trace-tries">
            <summary>{summary}</summary>
            <ul>{move || tries().into_iter().map(item).collect_view()}</ul>
        </details>
    }
    .into_any()
}
