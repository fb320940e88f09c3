//! Any text gets a record whose spans lie inside it. This reaches the lexicon, clauses and cues.

#![no_main]

use guiyi::{
    catalog::Catalog,
    procedure::{Engine, Model, Status},
};
use std::sync::LazyLock;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Model::bundled().unwrap(), Catalog::builtin()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The networks take nearly all the time, so short texts try many more cases.
    let text = &text[..text.floor_char_boundary(60)];
    let record = ENGINE.normalize(text).unwrap();
    assert_eq!(record.entities.is_empty(), record.status == Status::NoMatch);
    let mut spans = record.entities.iter().flat_map(|entity| &entity.spans);
    assert!(spans.all(|span| span.start < span.end && span.end <= text.chars().count()));
});
