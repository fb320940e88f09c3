//! The figures. Each is a function from a run and a width to a drawing.

mod beam;
mod mask;
mod ranking;
mod steps;
mod trie;

use super::{
    run::Run,
    shape::{Drawing, Point, Shape, line, text},
    state::Tracer,
    words::{face, face_class},
};
use leptos::prelude::AnyView;

pub const FIRST_SCREEN: [&Figure; 3] = [&steps::FIGURE, &mask::FIGURE, &trie::FIGURE];
pub const FURTHER_DOWN: [&Figure; 2] = [&beam::FIGURE, &ranking::FIGURE];

pub struct Figure {
    pub slug: &'static str,
    /// In Chinese and English, as is the hint.
    pub title: (&'static str, &'static str),
    pub hint: (&'static str, &'static str),
    pub draw: fn(&Scene) -> Drawing,
    /// What stands below the drawing.
    pub foot: fn(Tracer) -> AnyView,
}

/// What a figure is drawn from. It is drawn again when a signal of the tracer that it read changes.
pub struct Scene<'a> {
    pub run: &'a Run,
    pub width: f32,
    pub tracer: Tracer,
}

/// A token's face, centred on the point.
fn glyph(at: Point, token: &str) -> Shape {
    text(&format!("middle {}", face_class(token)), at, face(token))
}

/// The stroke through a token that the mask removed.
fn strike((x, y): Point, reach: f32) -> Shape {
    line("stroke danger", (x - reach, y + reach * 0.6), (x + reach, y - reach * 0.6)).thick(1.5)
}
