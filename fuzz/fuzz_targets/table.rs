//! Any file is read as a table or refused. Its export can be read again.

#![no_main]

use guiyi::{
    catalog::Catalog,
    procedure::SYSTEM,
    review::{Export, Import, Shape, Wording},
    table,
};
use std::sync::LazyLock;

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(import) = Import::read(&SYSTEM, file) else { return };
    assert!(import.groups().len() <= import.cells().count());
    assert_eq!(import.coverage(Wording::English).len(), import.coverage(Wording::Chinese).len());
    for shape in [Shape::Input, Shape::Entry] {
        let export = Export { catalog: &CATALOG, mapping: None, shape, wording: Wording::English };
        export.csv(&import, &Default::default(), std::io::sink()).unwrap();
        if let Ok(workbook) = export.xlsx(&import, &Default::default()) {
            assert!(!matches!(table::read(&workbook), Err(table::Error::Damaged(_))));
        }
    }
});
