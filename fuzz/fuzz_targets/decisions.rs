//! Decisions that can be read are written, and read again, without loss.

#![no_main]

use guiyi::review::Decisions;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(decisions) = Decisions::from_file(file) {
        let written = decisions.to_file();
        let again = Decisions::from_file(written.as_bytes()).expect("a written file is readable");
        assert_eq!(again.to_file(), written);
    }
});
