//! The part of the trie that still lies ahead: as a tree or, where that would cut names, as a list.

use super::glyph;
use crate::{
    i18n::{is_english, tf},
    trace::{
        run::{Run, after_mask},
        shape::{Act, Point, Shape, elbow, group, line, path, rect, text, tile},
        typesetting::{paragraph, two_lines, width_of},
        words::{chance, gloss, name_count, spoken},
    },
};
use guiyi::{
    catalog::outline::{Line, Outline},
    coder::trace::Token,
};

/// The y of the path walked, of its bend towards the tree, and of the tree's first line.
pub const PATH: f32 = 56.0;
const BEND: f32 = 101.0;
pub const TREE: f32 = 124.0;
pub const ROW: f32 = 32.0;
pub const NODE: Point = (26.0, 26.0);
/// The least x of the trunk.
const MARGIN: f32 = 6.0;
/// From the trunk to the next characters.
const BOUGH: f32 = 70.0;
/// Between the runs of characters in a line.
const JOINT: f32 = 16.0;
/// The room after a name for its end mark and its count of others.
const TAIL: f32 = 48.0;
const FONT: f32 = 14.0;
/// The least width at which a tree has room for English names beside it.
const GLOSSED_WIDTH: f32 = 560.0;

pub struct Ahead<'a> {
    run: &'a Run,
    at: usize,
    outline: &'a Outline,
    /// The characters of each line, and how many of them the line above has too.
    lines: Vec<(Vec<char>, usize)>,
    width: f32,
}

impl<'a> Ahead<'a> {
    pub fn new(run: &'a Run, at: usize, outline: &'a Outline, width: f32) -> Self {
        let mut lines: Vec<(Vec<char>, usize)> = Vec::new();
        for line in &outline.lines {
            let above = lines.last().map_or(&[][..], |above| &above.0);
            let shared = line.rest.chars().zip(above).take_while(|(a, b)| a == *b).count();
            lines.push((line.rest.chars().collect(), shared));
        }
        Self { run, at, outline, lines, width }
    }

    /// The names, hung from the path's end at the x `here`, and the y of the next free row.
    pub fn shapes(&self, here: f32) -> (Vec<Shape>, f32) {
        let lines = &self.outline.lines;
        let has_glosses = is_english() && lines.iter().any(|line| line.english.is_some());
        let codes = lines.iter().map(|line| line.code.len()).max().unwrap_or(0) as f32 * 7.5;
        let notes = self.width - codes - if has_glosses { self.width * 0.33 } else { 2.0 };
        let spare = notes - TAIL - self.tree(MARGIN, notes).1;
        let trunk = (MARGIN + spare).clamp(MARGIN, here);
        let (mut shapes, mut next) =
            match spare >= 0.0 && (!has_glosses || self.width >= GLOSSED_WIDTH) {
                true => (self.tree(trunk, notes).0, TREE + ROW * lines.len() as f32),
                false => self.list(trunk),
            };
        // The first line is the path taken, and lies over the others' edges.
        shapes.rotate_left(lines.len().min(1));
        shapes.push(stem(here, trunk));
        if let branches @ 1.. = self.outline.omitted_branches {
            let shown: usize = lines.iter().map(|line| 1 + line.more).sum();
            let (y, names) = (next - 6.0, name_count(self.outline.names - shown));
            let others =
                tf!("另有 {branches} 个分支，{names}", "Other branches: {branches}, with {names}");
            shapes.insert(0, elbow("stroke rule dotted", fork(trunk), (trunk + 20.0, y)));
            shapes.push(text("muted small", (trunk + 26.0, y), others));
            next += ROW / 2.0;
        }
        (shapes, next)
    }

    /// The classes of a line's group and of its edges.
    fn classes(&self, row: usize) -> (&'static str, &'static str) {
        let is_own = |code: &str| code == self.outline.lines[row].code;
        match self.run.name_at(self.at).is_some_and(|(name, _)| is_own(&name.entity.code)) {
            true => ("branch taken", "stroke accent heavy"),
            false => ("branch", "stroke rule"),
        }
    }

    /// A group for each line, with the codes from the x `notes`, and the x where the names end.
    fn tree(&self, trunk: f32, notes: f32) -> (Vec<Shape>, f32) {
        // Where the run that ends with each character of the line above ends.
        let (mut joints, mut rows, mut right) = (Vec::new(), Vec::new(), 0.0_f32);
        for row in 0..self.lines.len() {
            let (mut shapes, end) = self.branch(row, trunk, &mut joints);
            shapes.push(self.note(&self.outline.lines[row], end, notes));
            rows.push(group(self.classes(row).0, shapes));
            right = right.max(end.0);
        }
        (rows, right)
    }

    /// What a line does not share with the one above, and where it ends.
    fn branch(&self, row: usize, trunk: f32, joints: &mut Vec<Point>) -> (Vec<Shape>, Point) {
        let ((chars, shared), y) = (&self.lines[row], TREE + ROW * row as f32);
        let (mut shapes, mut depth, edge) = (Vec::new(), *shared, self.classes(row).1);
        joints.truncate(depth);
        let mut from = joints.last().copied().unwrap_or(fork(trunk));
        if depth == 0 {
            let centre = (trunk + BOUGH, y);
            shapes.push(elbow(edge, from, (centre.0 - 13.0, y)));
            shapes.push(self.next(chars.first(), centre));
            (from, depth) = ((centre.0 + 13.0, y), 1);
            joints.push(from);
        }
        // An edge to another row leaves from the middle of the joint.
        let joined = |from: Point, to: Point| {
            elbow(edge, if from.1 == y { from } else { (from.0 + 6.0, from.1) }, to)
        };
        while depth < chars.len() {
            let (start, end) = ((from.0 + JOINT, y), self.run_end(row, depth));
            let run = String::from_iter(&chars[depth..end]);
            let length = width_of(&run, FONT) + 10.0;
            shapes.extend([joined(from, start), rect("pill", start, (length, 22.0), 5.0)]);
            shapes.push(text("middle", (start.0 + length / 2.0, y), run));
            (from, depth) = ((start.0 + length, y), end);
            joints.resize(end, from);
        }
        if !chars.is_empty() {
            let stop = (from.0 + if from.1 == y { 8.0 } else { JOINT }, y);
            shapes.extend([joined(from, stop), rect("solid", stop, (6.0, 6.0), 1.0)]);
            from = (stop.0 + 6.0, y);
        }
        (shapes, from)
    }

    /// Where the run of characters that starts at `depth` ends: at the next fork to a later line.
    fn run_end(&self, row: usize, depth: usize) -> usize {
        let forks =
            self.lines[row + 1..].iter().map(|line| line.1).take_while(|fork| *fork > depth);
        forks.min().unwrap_or(self.lines[row].0.len())
    }

    /// A line's code and meaning, and how many more names it stands for.
    fn note(&self, entry: &Line, (end, y): Point, notes: f32) -> Shape {
        let (more, meaning) = (more_than(entry), gloss(&entry.english));
        let leader = (end + 8.0 + width_of(&more, 11.0)).min(notes - 6.0);
        let mut shapes = vec![
            line("stroke dotted faint", (leader, y), (notes - 6.0, y)),
            text("code small", (notes, y), &entry.code),
            text("muted tiny halo", (end + 4.0, y), more),
        ];
        let x = notes + entry.code.len().max(5) as f32 * 7.5 + 8.0;
        let lines = meaning.map(|meaning| two_lines(meaning, self.width - x, 11.0));
        for (at, words) in lines.iter().flatten().enumerate() {
            let top = y - 6.5 * (lines.iter().flatten().count() - 1) as f32;
            shapes.push(text("muted tiny", (x, top + 13.0 * at as f32), words));
        }
        let title = format!("…{} {} {}", entry.rest, entry.code, meaning.unwrap_or_default());
        group("", shapes).titled(title)
    }

    /// A group for each line, with its name in full after its first character, and the next free y.
    fn list(&self, trunk: f32) -> (Vec<Shape>, f32) {
        let (mut rows, mut y, mut circle) = (Vec::new(), TREE, (0.0, 0.0));
        for (row, ((chars, shared), entry)) in
            self.lines.iter().zip(&self.outline.lines).enumerate()
        {
            let ((class, edge), x) = (self.classes(row), trunk + BOUGH + 8.0);
            let mut shapes = Vec::new();
            if *shared == 0 {
                circle = (x - 20.0, y);
                shapes.push(elbow(edge, fork(trunk), (circle.0 - 13.0, y)));
                shapes.push(self.next(chars.first(), circle));
            } else {
                shapes.push(elbow(edge, (circle.0, circle.1 + 13.0), (x - 4.0, y)));
            }
            let (rest, more) = (String::from_iter(chars.iter().skip(1)), more_than(entry));
            let parts = [
                ("name", &*rest),
                ("code small", &entry.code),
                ("muted small", gloss(&entry.english).unwrap_or_default()),
                ("muted small", &more),
            ];
            let (words, last) = paragraph(&parts, (x, y), self.width - x);
            shapes.push(words);
            rows.push(group(class, shapes));
            y = last + ROW;
        }
        (rows, y)
    }

    /// A next token, with its own probability after the mask. Where the name ends, that is the
    /// token which the run ended it with or likes best: the end mark, or the next entry's label.
    fn next(&self, char: Option<&char>, centre: Point) -> Shape {
        let step = &self.run.trace.steps[self.at];
        let likeliest = step.likeliest.iter().map(|likely| (&likely.token, likely.probability));
        let mut known = [(&step.token, step.probability)].into_iter().chain(likeliest);
        let found = known.find(|(token, _)| token.char().as_ref() == char);
        let unlisted = || char.map_or_else(Token::end, |char| Token::from(*char));
        let token = found.map_or_else(unlisted, |(token, _)| token.clone());
        let mut shapes = vec![tile("box", centre, NODE, 13.0), glyph(centre, &token)];
        // The first step is not yet inside the trie.
        if self.at == 0 || self.run.is_constrained() && !step.allowed.contains(&token) {
            return group("next barred", shapes);
        }
        let odds = found.map(|(_, probability)| chance(after_mask(step, probability)));
        let beside = (centre.0 - 16.0, centre.1 - 9.0);
        shapes.extend(odds.map(|odds| text("odds tiny end", beside, odds)));
        let title = tf!("强制写{}", "Force {}", spoken(self.run.system, &token));
        group("next", shapes).button(title, Act::Force(self.run.forcing(self.at, &token)))
    }
}

/// How many other names a line stands for, if any.
pub fn more_than(entry: &Line) -> String {
    if entry.more > 0 { format!("+{}", entry.more) } else { String::new() }
}

/// Where the branches leave the trunk.
fn fork(trunk: f32) -> Point {
    (trunk, BEND + 12.0)
}

/// The edge from the end of the path to the trunk.
fn stem(here: f32, trunk: f32) -> Shape {
    let bend = ((here - trunk) / 2.0).min(9.0);
    let commands: [(char, &[Point]); 6] = [
        ('M', &[(here, PATH)]),
        ('L', &[(here, BEND - bend)]),
        ('Q', &[(here, BEND), (here - bend, BEND)]),
        ('L', &[(trunk + bend, BEND)]),
        ('Q', &[(trunk, BEND), (trunk, BEND + bend)]),
        ('L', &[fork(trunk)]),
    ];
    path("stroke accent", &commands).thick(2.5)
}
