//! The figures. Each is a function from a run and a width to a drawing.

mod ahead;
mod beam;
mod confidence;
mod mask;
mod ranking;
mod steps;
mod trie;

use super::{
    run::Run,
    shape::{Drawing, Point, Shape, line, text, tile},
    state::Tracer,
    words::{face, face_class},
};
use crate::i18n::Phrase;
use guiyi::coder::trace::Token;
use leptos::prelude::AnyView;

pub const FIRST_SCREEN: [&Figure; 3] = [&steps::FIGURE, &mask::FIGURE, &trie::FIGURE];
pub const FURTHER_DOWN: [&Figure; 3] = [&beam::FIGURE, &ranking::FIGURE, &confidence::FIGURE];

pub struct Figure {
    pub slug: &'static str,
    pub title: Phrase,
    pub hint: Phrase,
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
fn glyph(at: Point, token: &Token) -> Shape {
    text(&format!("middle {}", face_class(token)), at, face(token))
}

/// The box that a token stands in: round for a label or the end mark.
fn token_box(at: Point, side: f32, token: &Token) -> Shape {
    tile("box", at, (side, side), corner_radius(side, token))
}

fn corner_radius(side: f32, token: &Token) -> f32 {
    if token.char().is_some() { 5.0 } else { side / 2.0 }
}

/// The stroke through a token that the mask removed.
fn strike((x, y): Point, reach: f32) -> Shape {
    line("stroke danger", (x - reach, y + reach * 0.6), (x + reach, y - reach * 0.6)).thick(1.5)
}
