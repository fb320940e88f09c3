//! Any file is read as a catalog, a mapping or a grey list, or refused. Each entry can be found again.

#![no_main]

use guiyi::{
    catalog::{Catalog, file::grey_codes},
    review::Mapping,
};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(catalog) = Catalog::from_file(file) {
        let _ = (Mapping::read(file, &catalog), grey_codes(file, &catalog));
        for id in catalog.ids() {
            let category = catalog.category_of(id);
            assert!(catalog.find_code(&catalog.entry(id).code).is_some());
            assert!(catalog.category(category).any(|other| other == id));
            catalog.trie(category);
        }
    }
});
