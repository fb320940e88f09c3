//! Any file is read as PubTator or as a table of terms, or refused.

#![no_main]

use guiyi::disease::{count_terms, decode, pubtator};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let _ = count_terms(file);
    let Ok(text) = decode(file) else { return };
    for article in pubtator::parse(&text).unwrap_or_default() {
        let again = pubtator::parse(&article.write(&[])).expect("a written article is readable");
        // The writer turns the format's own separators into spaces, which keeps every offset.
        assert_eq!(again[0].text(), article.text().replace(['\t', '\r'], " "));
    }
});
