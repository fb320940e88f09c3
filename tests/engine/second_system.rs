//! A toy code system, defined here alone, goes through everything that procedures go through.

use guiyi::{
    catalog::{Catalog, Entry},
    coder::{Engine, Error, Model, Options, Reason, Record, trace::Meaning},
    review::{Answer, Decisions, Export, Import, Shape, Wording, Workspace},
    system::{
        Abbreviations, Bilingual, Categories, Chapter, Clauses, Conventions, Cues, Parts, Syntax,
        System, Titles, Words,
    },
    train::{self, Schedule},
};
use std::sync::{Arc, LazyLock};

/// Reads `F1.2` and `F1.2a`: a letter and a digit are the label.
fn split(code: &str) -> Option<Parts<'_>> {
    let [b'A'..=b'Z' | b'a'..=b'z', b'0'..=b'9', b'.', b'0'..=b'9', ..] = code.as_bytes() else {
        return None;
    };
    Some(Parts {
        label: &code[..2],
        group: &code[..2],
        standard: &code[..4],
        extension: &code[4..],
    })
}

static GROCERIES: LazyLock<System> = LazyLock::new(|| System {
    name: "groceries",
    classification: "GROC-1",
    noun: Bilingual { chinese: "食材", english: "grocery" },
    syntax: Syntax {
        example: "F1.1",
        split,
        is_standard: |_| true,
        length_in_text: |_| None,
        style: |_| 0,
    },
    categories: Categories::new("F1\t水果\tFruit\nV1\t蔬菜\tVegetables\nZ9\t包装\tPacking\n"),
    chapters: &[Chapter {
        first: "F1",
        last: "Z9",
        title: Bilingual { chinese: "全部", english: "All" },
    }],
    abbreviations: Abbreviations::new("TMT\t西红柿\n"),
    cues: Cues { denials: Words(&["不要"]), ..Cues::default() },
    clauses: Clauses { separators: "+&", ..Clauses::default() },
    conventions: Conventions { table: "bag\tF1.2\t\tadd Z9.1\n", counters: &[] },
    titles: Titles { subjects: Words(&["食材"]), classification: "groc", ..Titles::default() },
});

const CATALOG: &str =
    "编码,名称\nF1.1,红苹果\nF1.2,紫葡萄\nV1.1,西红柿\nV1.2,大白菜\nZ9.1,保鲜袋\n";

fn catalog() -> Catalog {
    Catalog::read(&GROCERIES, CATALOG.as_bytes()).unwrap()
}

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let schedule =
        Schedule { steps: 40, parts: 1, rate: 2e-2, dropout: 0.0, seed: 1, checkpoint_every: 40 };
    let weights = train::on_names(catalog(), schedule).unwrap();
    Engine::new(Model::from_bytes(&weights).unwrap(), catalog())
});

fn codes(record: &Record) -> Vec<&str> {
    record.entities.iter().map(|entity| entity.code.as_str()).collect()
}

#[test]
fn the_engine_codes_by_its_cues_separators_abbreviations_and_rules() {
    for (text, expected) in [
        ("苹果", &["F1.1"][..]),
        ("tmt", &["V1.1"]),
        ("大白菜&红苹果", &["V1.2", "F1.1"]),
        ("紫葡萄", &["F1.2", "Z9.1"]),
    ] {
        assert_eq!(codes(&ENGINE.normalize(text).unwrap()), expected, "{text}");
    }
    let record = ENGINE.normalize("大白菜&不要西红柿").unwrap();
    assert_eq!((codes(&record), record.reason), (vec!["V1.2"], Some(Reason::Negated)));
}

#[test]
fn the_trace_has_its_labels_and_names() {
    let trace = ENGINE.explain("大白菜", &Options::default()).unwrap();
    assert_eq!(trace.steps[0].allowed, ["<F1>", "<V1>", "<Z9>", "<end>"]);
    assert_eq!(trace.steps[0].token.meaning(), Meaning::Label("V1"));
    assert_eq!(GROCERIES.categories.name(trace.names[0].category).english, "Vegetables");
    assert_eq!(trace.names[0].entity.code, "V1.2");
}

#[test]
fn a_table_is_coded_audited_and_decided() {
    let table = "单号,手术名称,食材名称,食材编码\n1,脾切除术,红苹果,V1.1\n2,脾切除术,番茄,V1.1\n";
    let import = Import::read(&GROCERIES, table.as_bytes()).unwrap();
    let decision = |system: &str, text: &str, code: &str, name: &str| {
        let (entries, catalog) =
            ([serde_json::json!({"code": code, "name": name})], catalog().identity());
        serde_json::json!({"system": system, "text": text, "entries": entries, "catalog": catalog})
    };
    let decisions = [
        decision("groceries", "番茄", "V1.1", "西红柿"),
        decision("procedures", "红苹果", "V1.2", "大白菜"),
    ];
    let file =
        serde_json::json!({"format": "guiyi-decisions", "version": 2, "decisions": decisions});
    let mut workspace = Workspace::new(ENGINE.clone());
    workspace.set_decisions(Decisions::from_file(file.to_string().as_bytes()).unwrap());
    let answer = |text: String| {
        let record = workspace.normalize(&text, &Options::default()).unwrap();
        (text, Answer::from(&record))
    };
    let answers = import.groups().into_iter().map(|group| answer(group.text)).collect();
    let export = Export {
        catalog: workspace.catalog(),
        mapping: None,
        shape: Shape::Input,
        wording: Wording::English,
    };
    let mut csv = Vec::new();
    export.csv(&import, &answers, &mut csv).unwrap();
    let rows = guiyi::table::read(&csv).unwrap().remove(0);
    let column = |title: &str| {
        let at = (0..rows.width()).find(|at| rows.cell(0, *at) == title).expect(title);
        [rows.cell(1, at), rows.cell(2, at)]
    };
    assert_eq!(column("code"), ["F1.1", "V1.1"]);
    assert_eq!(column("confirmed"), ["no", "yes"]);
    assert_eq!(column("audit"), ["disagrees", "ok"]);
}

#[test]
fn another_systems_weights_or_codes_are_refused() {
    let mixed = Engine::new(Arc::clone(ENGINE.model()), Catalog::builtin());
    assert!(matches!(mixed.normalize("脾切除术"), Err(Error::Mismatch { .. })));
    let entry = Entry { code: "51.23".into(), name: "胆囊".into(), ..Entry::default() };
    let refusal = Catalog::of(&GROCERIES, vec![entry]).unwrap_err().to_string();
    assert_eq!(refusal, "\"51.23\" is no code of GROC-1");
}
