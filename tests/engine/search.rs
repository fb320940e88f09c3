//! Finding entries in a catalog.

use guiyi::{
    catalog::{Catalog, Entry},
    procedure::{Engine, Model, PHRASINGS, SYSTEM},
    search::{Search, is_query},
};
use std::sync::LazyLock;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Model::bundled().unwrap(), Catalog::builtin()));

fn codes(search: &mut Search, engine: &Engine, query: &str, limit: usize) -> Vec<String> {
    search.find(engine, query, limit).unwrap().into_iter().map(|hit| hit.entity.code).collect()
}

#[test]
fn an_entry_is_found_by_each_of_its_forms() {
    let mut search = Search::new(PHRASINGS);
    for (query, code) in [
        ("51.23", "51.23"),
        ("５１２３", "51.23"),
        ("51.2300x001", "51.23"),
        ("腹腔镜 胆囊切除", "51.23"),
        ("腹腔鏡膽囊切除術", "51.23"),
        ("FQJDNQC", "51.23"),
        ("laparoscopic cholecystectomy", "51.23"),
        ("pgjjc", "57.3"),
    ] {
        assert!(codes(&mut search, &ENGINE, query, 1)[0].starts_with(code), "{query}");
    }
    for query in [" ", "“”", "vvvvvv"] {
        assert_eq!(codes(&mut search, &ENGINE, query, 1), [""; 0], "{query}");
    }
}

#[test]
fn a_surgeons_words_find_entries_whose_names_lack_them() {
    let mut search = Search::new(PHRASINGS);
    for (query, code, among) in [
        ("LC", "51.23", 1),
        ("剖宫产", "74.1", 2),
        ("PCI", "00.66", 5),
        ("取环", "97.71", 5),
        ("宫腔镜 息肉", "68.29", 5),
    ] {
        let found = codes(&mut search, &ENGINE, query, among);
        assert!(found.contains(&code.to_owned()), "{query}: {found:?}");
    }
}

#[test]
fn the_index_follows_the_catalog_and_marks_grey_codes() {
    let mut search = Search::new(PHRASINGS);
    assert_eq!(codes(&mut search, &ENGINE, "51.22", 9), ["51.22"]);
    let entry = |(code, name): (&str, &str)| Entry {
        code: code.into(),
        name: name.into(),
        ..Entry::default()
    };
    let rows = [("51.2200", "胆囊切除术"), ("51.2201", "残余胆囊切除术")];
    let catalog = Catalog::new(rows.map(entry).to_vec()).unwrap().with_grey(["51.2200"]);
    let hits = search.find(&Engine::new(ENGINE.model().clone(), catalog), "51.22", 9).unwrap();
    let found: Vec<_> = hits.iter().map(|hit| (&*hit.entity.code, hit.grey)).collect();
    assert_eq!(found, [("51.2200", true), ("51.2201", false)]);
}

#[test]
fn only_what_the_engine_cannot_read_is_a_query() {
    for text in ["51.23", "５１．２３", "fqjdnqc", "lung biopsy"] {
        assert!(is_query(&SYSTEM, text), "{text}");
    }
    for text in ["LC", "51.23 胆囊切除", "-", ""] {
        assert!(!is_query(&SYSTEM, text), "{text}");
    }
}
