//! The input above the output, joined by the attention of the step on show.

use super::{Figure, Scene, corner_radius, glyph, strike, token_box};
use crate::{
    i18n::{t, tf, tr},
    trace::{
        run::Run,
        shape::{Act, Drawing, Point, Shape, down, group, line, path, rect, text, tile},
        state::Tracer,
        typesetting::{fit, width_of},
        words::{Decider, category_name, chance, code_of, gloss, spoken},
    },
};
use guiyi::coder::trace::{Name, Step};
use leptos::prelude::*;

pub const FIGURE: Figure = Figure {
    slug: "steps",
    title: t("逐步写出", "Steps and attention"),
    hint: t("点任意一步，或按 ← →。", "Click a step, or press ← →."),
    draw,
    foot,
};

/// Attention below this gets no ribbon.
const NOTICED: f32 = 0.04;
/// The room for ribbons between the input and the output.
const GULF: f32 = 78.0;
/// The room before a label or the end mark.
const GAP: f32 = 12.0;

/// Squares set like words on a page.
struct Flow {
    centres: Vec<Point>,
    side: f32,
    is_one_row: bool,
}

impl Flow {
    /// Sets runs of these lengths from `top`, each on one row if it can be.
    fn new(runs: &[usize], width: f32, top: f32, largest: f32, leading: f32) -> Self {
        let (count, gaps) = (runs.iter().sum::<usize>() as f32, (runs.len() - 1) as f32 * GAP);
        let room = width - 8.0;
        let pitch = ((room - gaps) / count).clamp(30.0, largest).floor();
        let spare = room - gaps - pitch * count;
        let (mut x, mut y) = (spare.max(0.0) / 2.0, top + pitch / 2.0);
        let mut centres = Vec::new();
        for &run in runs {
            for at in 0..run {
                let needed = if at == 0 { pitch * run as f32 } else { pitch };
                if spare < 0.0 && x > 0.0 && x + needed > room {
                    (x, y) = (0.0, y + pitch + leading);
                }
                centres.push((4.0 + x + pitch / 2.0, y));
                x += pitch;
            }
            x += GAP;
        }
        Self { centres, side: pitch - 6.0, is_one_row: spare >= 0.0 }
    }

    fn top_of(&self, at: usize) -> Point {
        (self.centres[at].0, self.centres[at].1 - self.side / 2.0)
    }

    fn foot_of(&self, at: usize) -> Point {
        (self.centres[at].0, self.centres[at].1 + self.side / 2.0)
    }

    /// The rows' title: before them where there is room, and else `above` their top.
    fn title(&self, title: &str, above: f32) -> Shape {
        let (x, y) = self.centres.first().copied().unwrap_or_default();
        match x - self.side / 2.0 - 14.0 {
            end if end > width_of(title, 12.0) => text("muted small end", (end, y), title),
            _ => text("muted small halo", (0.0, y - self.side / 2.0 - above), title),
        }
    }

    fn bottom(&self) -> f32 {
        self.centres.last().map_or(0.0, |centre| centre.1 + self.side / 2.0)
    }
}

fn draw(&Scene { run, width, tracer }: &Scene) -> Drawing {
    let (steps, at) = (&run.trace.steps, tracer.at());
    let input = Flow::new(&[run.trace.input.len()], width, 30.0, 42.0, 12.0);
    let names = steps.chunk_by(|_, next| next.token.char().is_some()).map(<[Step]>::len);
    let output = Flow::new(&names.collect::<Vec<_>>(), width, input.bottom() + GULF, 50.0, 66.0);
    let is_as_typed = run.trace.input.iter().map(|input| input.char).eq(run.query.text.chars());
    let reads = match is_as_typed {
        true => tr("读入", "Reads"),
        false => tr("读入（已整理）", "Reads, after cleaning"),
    };
    let mut shapes = vec![
        input.title(reads, 24.0),
        ribbons(run, at, &input, &output),
        output.title(tr("写出", "Writes"), 32.0),
        read(run, at, &input),
    ];
    shapes.extend(run.trace.names.iter().map(|name| brace(run, name, &output, width)));
    let is_playing = tracer.playing.get();
    shapes.extend((0..steps.len()).map(|index| {
        let state = match index {
            _ if index == at => "current",
            _ if index > at && is_playing => "ahead",
            _ => "",
        };
        written(run, index, state, &output)
    }));
    Drawing { size: (width, output.bottom() + 54.0), shapes }
}

/// The input character that a step copied: of those like its token, the one most looked at.
fn copied_from(run: &Run, step: &Step) -> Option<usize> {
    let token = step.token.char().filter(|_| step.copied > 0.5)?;
    let alike = (0..run.trace.input.len()).filter(|at| run.trace.input[*at].char == token);
    alike.max_by(|a, b| step.attention[*a].total_cmp(&step.attention[*b]))
}

fn ribbons(run: &Run, at: usize, input: &Flow, output: &Flow) -> Shape {
    let ribbon = |class, from, to| down(class, input.foot_of(from), output.top_of(to));
    let mut shapes = Vec::new();
    // Each step's strongest link gives the whole alignment, unless rows would cross it.
    if input.is_one_row && output.is_one_row {
        for (index, step) in run.trace.steps.iter().enumerate() {
            let weights = step.attention.iter().enumerate();
            let strongest = weights.max_by(|a, b| a.1.total_cmp(b.1)).filter(|most| *most.1 > 0.15);
            shapes.extend(strongest.map(|(from, _)| ribbon("stroke faint", from, index)));
        }
    }
    let step = &run.trace.steps[at];
    for (from, weight) in step.attention.iter().enumerate().filter(|seen| *seen.1 >= NOTICED) {
        let thickness = (weight * input.side).max(1.5);
        shapes.push(ribbon("stroke seen", from, at).thick(thickness).faded(0.25 + weight * 0.35));
    }
    if let Some(from) = copied_from(run, step) {
        let (start, end) = (input.foot_of(from), output.top_of(at));
        let middle = (start.0.midpoint(end.0), start.1.midpoint(end.1));
        shapes.push(ribbon("stroke seen dashed", from, at).thick(2.0));
        if input.is_one_row && output.is_one_row {
            shapes.push(text("seen small middle halo bold", middle, tr("照抄", "copied")));
        }
    }
    group("", shapes)
}

fn read(run: &Run, at: usize, input: &Flow) -> Shape {
    let (step, size) = (&run.trace.steps[at], (input.side, input.side));
    let (mut shapes, mut noticed) = (Vec::new(), Vec::new());
    let copied = copied_from(run, step);
    for (index, (read, &weight)) in run.trace.input.iter().zip(&step.attention).enumerate() {
        let centre = input.centres[index];
        shapes.push(tile("paper", centre, size, 4.0));
        if weight >= NOTICED {
            shapes.push(tile("solid seen", centre, size, 4.0).faded(0.1 + weight * 0.3));
        }
        if weight >= 0.1 {
            let (x, y) = input.top_of(index);
            shapes.push(text("seen tiny middle", (x, y - 8.0), chance(weight)));
            noticed.push(format!("{} {}", read.char, chance(weight)));
        }
        if copied == Some(index) {
            shapes.push(tile("stroke seen dashed", centre, size, 4.0).thick(2.0));
        }
        shapes.push(glyph(centre, &read.char.into()));
    }
    let (noticed, copied) = (noticed.join(", "), chance(step.copied));
    group("large", shapes).titled(tf!(
        "这一步的注意力：{noticed}。照抄占 {copied}。",
        "This step's attention: {noticed}. Copying gave {copied} of its probability."
    ))
}

fn written(run: &Run, index: usize, state: &str, output: &Flow) -> Shape {
    let step = &run.trace.steps[index];
    let (centre @ (x, y), side) = (output.centres[index], output.side);
    let (decider, left, under) = (Decider::of(step), x - side / 2.0, y + side / 2.0 + 8.0);
    let radius = corner_radius(side, &step.token);
    let mut shapes = vec![
        tile("ring", centre, (side + 6.0, side + 6.0), radius + 3.0),
        token_box(centre, side, &step.token),
        glyph(centre, &step.token),
        rect("solid faint", (left, under), (side, 3.0), 1.5),
        rect("solid", (left, under), (side * step.probability, 3.0), 1.5),
    ];
    if let Some(wish) = step.masked.first().filter(|_| step.overruled) {
        let above = (x, y - side / 2.0 - 17.0);
        let wish = vec![
            tile("box", above, (26.0, 22.0), 4.0),
            glyph(above, &wish.token),
            strike(above, 10.0),
        ];
        shapes.push(group("danger wish", wish));
    }
    let (token, odds) = (spoken(run.system, &step.token), chance(step.probability));
    group(&format!("step large {} {state}", decider.class()), shapes)
        .titled(format!("{}. {token}, {odds}. {}", index + 1, decider.name()))
        .clickable(Act::Show(index))
}

/// The bracket under a name, with its code and meaning below the longest row.
fn brace(run: &Run, name: &Name, output: &Flow, width: f32) -> Shape {
    let half = output.side / 2.0;
    let rows: Vec<_> = output.centres[name.steps.clone()].chunk_by(|a, b| a.1 == b.1).collect();
    let longest = rows.iter().rev().max_by_key(|row| row.len()).map_or(0.0, |row| row[0].1);
    let mut shapes = Vec::new();
    for row in rows {
        let (left, right, y) =
            (row[0].0 - half, row[row.len() - 1].0 + half, row[0].1 + half + 19.0);
        let corners = [(left, y), (right, y), (right, y - 4.0)];
        shapes.push(path("stroke rule", &[('M', &[(left, y - 4.0)]), ('L', &corners)]));
        if row[0].1 != longest {
            continue;
        }
        let (x, entity) = (left.midpoint(right), &name.entity);
        shapes.push(line("stroke rule", (x, y), (x, y + 3.0)));
        if entity.code.is_empty() {
            shapes.push(text("danger bold small middle", (x, y + 12.0), code_of(entity)));
            continue;
        }
        let meaning = gloss(&entity.english).unwrap_or(category_name(run.system, name.category));
        let room = (right - left + GAP).min(width);
        shapes.push(text("code bold middle", (x, y + 12.0), &entity.code));
        shapes.push(text("muted small middle", (x, y + 27.0), fit(meaning, room, 12.0)));
    }
    group("", shapes)
}

fn foot(_: Tracer) -> AnyView {
    let key = |decider: Decider| {
        view! { <li><span class=format!("tr-token {}", decider.class())></span> {move || decider.name()}</li> }
    };
    view! {
        <ul class="tr-legend">
            {Decider::ALL.map(key)}
            <li><span class="tr-key-bar"></span> {t("屏蔽前的概率", "Probability before the mask")}</li>
            <li><span class="tr-key-ribbon"></span> {t("注意力", "Attention")}</li>
        </ul>
    }
    .into_any()
}
