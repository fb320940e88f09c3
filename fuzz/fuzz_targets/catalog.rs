//! Any file is read as a catalog or a mapping, or refused. Each entry can be found again.

#![no_main]

use guiyi::{catalog::Catalog, review::Mapping};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let _ = Mapping::from_file(file);
    if let Ok(catalog) = Catalog::from_file(file) {
        for id in catalog.ids() {
            let category = catalog.category_of(id);
            assert!(catalog.find_code(&catalog.entry(id).code).is_some());
            assert!(catalog.category(category).any(|other| other == id));
            catalog.trie(category);
        }
    }
});
