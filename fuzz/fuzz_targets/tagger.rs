//! Both taggers take any text, and mark only spans that lie inside it.

#![no_main]

use guiyi::{disease::Recognizer, notes::Tagger};
use std::sync::LazyLock;

static NOTES: LazyLock<Tagger> = LazyLock::new(|| Tagger::bundled().unwrap());
static DISEASES: LazyLock<Recognizer> = LazyLock::new(|| Recognizer::bundled().unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let characters: Vec<char> = text.chars().collect();
    for (span, _) in NOTES.find(text) {
        assert!(span.start < span.end && span.end <= characters.len());
    }
    for mention in DISEASES.annotate(text).unwrap().mentions {
        assert_eq!(String::from_iter(&characters[mention.start..mention.end]), mention.text);
    }
});
