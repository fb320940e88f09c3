//! Any file is read as a table or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(import) = guiyi::review::Import::read(file)
        && import.check().is_ok()
    {
        assert!(import.groups().len() <= import.cells().count());
    }
});
