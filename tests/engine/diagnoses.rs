//! The diagnosis engine with the shipped weights.

use guiyi::{
    catalog::{Catalog, Entry},
    coder::{Engine, Options, Reason, Record, Status},
    diagnosis::{self, SYSTEM},
    eval::{
        labelled::{self, Grain, Judgement},
        report::Report,
    },
    rules::Rules,
};
use std::{collections::HashMap, path::Path, sync::LazyLock};

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(diagnosis::model().unwrap(), diagnosis::catalog()));

fn codes(record: &Record) -> String {
    let mut codes: Vec<_> = record.entities.iter().map(|entity| entity.code.as_str()).collect();
    codes.sort_unstable();
    codes.join(" ")
}

fn with_entries(rows: &str) -> Engine {
    let entry = |row: &str| {
        let (code, name) = row.trim().split_once(' ').unwrap();
        Entry { code: code.into(), name: name.into(), ..Entry::default() }
    };
    let catalog = Catalog::of(&SYSTEM, rows.split(';').map(entry).collect()).unwrap();
    Engine::new(ENGINE.model().clone(), catalog)
}

#[test]
fn codes_lists_abbreviations_combinations_and_states() {
    for (text, expected) in [
        ("2型糖尿病肾病 高血压3级 冠心病支架术后", "E11.2 I10 I25.1 Z95.5"),
        ("出院诊断：1.2型糖尿病 2.高脂血症", "E11.9 E78.5"),
        ("脑梗死痛风低钾血症", "E87.6 I63.9 M10.9"),
        ("高血压病3级，极高危", "I10"),
        ("CKD5期", "N18.5"),
        ("NSTEMI", "I21.4"),
        ("房颤", "I48.9"),
        ("脑梗死", "I63.9"),
        ("急性阑尾炎", "K35.8"),
        ("胆囊结石；慢性胆囊炎", "K80.1"),
        ("2型糖尿病，糖尿病周围神经病变", "E11.4"),
        ("右肺上叶腺癌", "C34.1"),
        ("乳腺癌个人史", "Z85.3"),
    ] {
        assert_eq!(codes(&ENGINE.normalize(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn what_is_denied_gets_no_code_and_what_is_doubted_is_never_confident() {
    for (text, expected, reason) in [
        ("否认高血压、糖尿病、冠心病", "", Reason::Negated),
        ("肺栓塞已排除", "", Reason::Negated),
        ("痛风，否认糖尿病", "M10.9", Reason::Negated),
        ("肺炎？", "J18.9", Reason::Doubtful),
        ("发热待查", "R50.9", Reason::Doubtful),
        ("不排除肺栓塞", "I26.9", Reason::Doubtful),
        ("腹腔镜胆囊切除术", "", Reason::NotProcedure),
        ("阿莫西林胶囊", "", Reason::NotProcedure),
    ] {
        let record = ENGINE.normalize(text).unwrap();
        assert_eq!((codes(&record).as_str(), record.reason), (expected, Some(reason)), "{text}");
        assert_ne!(record.status, Status::Confident);
    }
}

#[test]
fn a_users_catalog_gives_grades_dagger_pairs_and_morphologies() {
    let engine = with_entries(
        "I10.x03 高血压1级;I10.x04 高血压2级;I10.x05 高血压3级;I10.x00x002 高血压;\
         E11.201†N08.3* 2型糖尿病性肾病;C16.301 胃窦恶性肿瘤;M81400/3 腺癌;M80700/3 鳞状细胞癌;M81.400 药物性骨质疏松",
    );
    for (text, expected) in [
        ("高血压病II级", "I10.x04"),
        ("2型糖尿病肾病", "E11.201†N08.3*"),
        ("胃窦低分化腺癌", "C16.301 M81400/3"),
    ] {
        assert_eq!(codes(&engine.normalize(text).unwrap()), expected, "{text}");
    }
    assert!(engine.catalog().find_code("e11.201+N08.3*").is_some());
}

#[test]
fn the_built_in_catalog_has_one_name_for_each_final_code() {
    let catalog = ENGINE.catalog();
    assert_eq!(catalog.entries().len(), 14_416);
    let mut codes = HashMap::new();
    for entry in catalog.ids().filter(|id| catalog.is_answer(*id)).map(|id| catalog.entry(id)) {
        assert_eq!(codes.insert(&entry.name, &entry.code), None, "{}", entry.code);
    }
    let name = |code| &catalog.entry(catalog.find_code(code).unwrap()).name;
    assert!(name("W00.0").starts_with(name("W00")) && name("J98.8").contains("呼吸"));
    assert!(Rules::of(&SYSTEM).titles().iter().all(|rule| rule.chinese != rule.english));
}

#[test]
fn accuracy_on_the_validation_rows_holds() {
    let path = Path::new("kb/diagnoses/validation.tsv");
    let rows =
        Vec::from_iter(labelled::read(path, ENGINE.catalog()).unwrap().into_iter().step_by(3));
    let report = Report::new(&ENGINE, &Options::default(), &rows, Grain::Standard).unwrap();
    assert!(report.accuracy(|_| true).percent() > 88.0, "{report}");
    assert!(
        report.accuracy(|row| row.record.status == Status::Confident).percent() > 96.0,
        "{report}"
    );
}

#[test]
fn the_score_on_held_out_real_rows_holds() {
    let (Some(catalog), Some(rows)) =
        (crate::data_file("chip-cdn/beijing-v601.xlsx"), crate::data_file("chip-cdn/train.json"))
    else {
        return;
    };
    let engine =
        Engine::new(ENGINE.model().clone(), labelled::read_catalog(&SYSTEM, &catalog).unwrap());
    let mut rows = labelled::read(&rows, engine.catalog()).unwrap();
    rows.retain(|row| crc32fast::hash(row.text.as_bytes()).is_multiple_of(10));
    let report = Report::new(&engine, &Options::default(), &rows, Grain::Entry).unwrap();
    assert!(Judgement::micro_f1(report.rows.iter().map(|row| row.judgement)) > 0.7, "{report}");
}
