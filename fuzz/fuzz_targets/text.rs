//! Cleaning keeps each character's place in the original text.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let cleaned = guiyi::procedure::SYSTEM.clean(text);
    let length = text.chars().count();
    assert_eq!(cleaned.chars.len(), cleaned.origins.len());
    assert!(cleaned.origins.iter().all(|span| span.start < span.end && span.end <= length));
    assert!(cleaned.origins.is_sorted_by_key(|span| span.start));
});
