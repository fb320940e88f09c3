//! The coding conventions, with the built-in catalog.

use guiyi::{
    catalog::Catalog,
    procedure::{Engine, Entity, Model, Reason, Record, SYSTEM, Status},
    rules::{Error, Rules},
};
use std::sync::LazyLock;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Model::bundled().unwrap(), Catalog::builtin()));

fn sorted(entities: &[Entity]) -> String {
    let mut codes: Vec<_> = entities.iter().map(|entity| entity.code.as_str()).collect();
    codes.sort_unstable();
    codes.join(" ")
}

fn asked(record: &Record) -> Vec<&str> {
    record.questions.iter().map(|question| question.rule.as_str()).collect()
}

/// What the rules add to a person's entries, which no weights have a say in.
fn revised(engine: &Engine, text: &str, codes: &str) -> Record {
    let entries = codes.split(' ').map(|code| engine.catalog().find_code(code).unwrap());
    engine.revise(text, &Vec::from_iter(entries))
}

#[test]
fn companions_follow_their_entries_and_the_text() {
    for (text, chosen, expected, questions) in [
        ("右冠药物洗脱支架置入术（2枚）", "36.07", "00.40 00.46 00.66 36.07", &[][..]),
        ("冠脉支架置入术", "36.07", "00.66 36.07", &["vessels", "stents"]),
        ("冠脉支架置入术", "36.07 00.41", "00.41 00.66 36.07", &["stents"]),
        ("左冠PTCA+右冠PTCA", "00.66", "00.41 00.66", &[]),
        ("双肾动脉支架各1枚", "39.90", "00.41 00.46 39.90", &[]),
        ("C4-7前路融合，置入融合器", "81.02", "81.02 81.63 84.51", &[]),
        ("腰椎融合术", "81.08", "81.08", &["vertebrae"]),
        ("双腔起搏器植入", "37.83", "37.72 37.83", &[]),
        ("体外循环下房缺修补", "35.71", "35.71 39.61", &[]),
        ("非体外循环下心包剥脱", "37.31", "37.31", &[]),
        ("达芬奇腹腔镜肾部分切除", "55.4", "17.42 55.4", &[]),
        ("全髋置换（陶对陶）", "81.51", "00.76 81.51", &[]),
        ("全髋置换", "81.51", "81.51", &[]),
    ] {
        let record = revised(&ENGINE, text, chosen);
        assert_eq!(
            (sorted(&record.entities).as_str(), &asked(&record)[..]),
            (expected, questions),
            "{text}"
        );
        for entity in &record.entities {
            assert_eq!(entity.rule.is_none(), chosen.contains(&entity.code), "{text}");
            assert!(entity.rule.iter().all(|id| record.rules.iter().any(|rule| rule.id == *id)));
        }
    }
}

#[test]
fn an_approach_gets_a_code_only_when_nothing_follows_it() {
    for (text, expected, omitted) in [
        ("开腹探查+阑尾切除术", "47.09", "54.11"),
        ("开胸探查+右肺上叶切除术", "32.49", "34.02"),
        ("膀胱镜检查+经尿道前列腺电切术", "60.29", "57.32"),
        ("剖腹探查", "54.11", ""),
        ("膀胱镜检查+包皮环切术", "57.32 64.0", ""),
    ] {
        let record = ENGINE.normalize(text).unwrap();
        assert_eq!(
            [sorted(&record.entities), sorted(&record.omitted)],
            [expected, omitted],
            "{text}"
        );
        assert!(record.omitted.iter().all(|entity| entity.rule.is_some()));
    }
}

#[test]
fn entries_are_combined_and_counted() {
    for (text, expected) in [
        ("扁桃体切除术+腺样体切除术", "28.3"),
        ("右心导管检查+左心导管检查", "37.23"),
        ("左侧腹股沟斜疝、右侧腹股沟直疝无张力修补术", "53.16"),
        ("经皮肾镜钬激光碎石取石术", "55.04"),
        ("腹腔镜近端胃切除术", "43.5"),
        ("LAD及RCA各植入药物洗脱支架1枚", "00.41 00.46 00.66 36.07"),
        ("有创呼吸机辅助通气3天", "96.71"),
        ("有创呼吸机辅助通气120小时", "96.72"),
        ("冠脉搭桥术（LIMA-LAD，SVG-RCA）", "36.11 36.15"),
    ] {
        assert_eq!(sorted(&ENGINE.normalize(text).unwrap().entities), expected, "{text}");
    }
}

#[test]
fn another_items_side_makes_no_hernia_bilateral() {
    let record = ENGINE.normalize("左侧腹股沟直疝斜疝无张力修补术+右侧睾丸固定术").unwrap();
    assert!(record.rules.iter().all(|rule| rule.id != "both-groins"), "{record:?}");
}

#[test]
fn a_missing_number_is_asked_for() {
    let record = ENGINE.normalize("有创呼吸机辅助通气").unwrap();
    assert_eq!(record.status, Status::Review);
    assert_eq!(sorted(&record.questions[0].choices), "96.71 96.72");
    assert!(revised(&ENGINE, &record.text, "96.72").questions.is_empty());
    let stent = &ENGINE.catalog().entry(ENGINE.catalog().find_code("36.07").unwrap()).name;
    assert_eq!(ENGINE.normalize(stent).unwrap().reason, Some(Reason::NeedsDetail));
}

#[test]
fn a_hospital_switches_rules_off_and_adds_its_own() {
    let own = "规则,已有编码,原文,处理,说明\n\n引流,51.2,引流｜置管 ！未,另编 54.91,放置引流另编\n";
    let rules = Rules::of(&SYSTEM).with_file(own.as_bytes()).unwrap().without(&["robot"]).unwrap();
    let mut engine = ENGINE.clone();
    engine.set_rules(rules);
    let record = revised(&engine, "机器人腹腔镜胆囊切除，置管", "51.23");
    assert_eq!(sorted(&record.entities), "51.23 54.91");
    assert_eq!(record.rules[0].chinese, "放置引流另编");
}

#[test]
fn a_bad_rule_is_refused_with_its_row() {
    for (row, cause) in [
        ("a,K80.1,,add 00.40", "no code of ICD-9-CM-3"),
        ("a,51.2,screws=2,add 00.40", "cannot be counted"),
        ("a,51.2,stents=many,add 00.40", "no number"),
        ("a,51.2,,remove 00.40", "none of"),
        (",51.2,,add 00.40", "id is missing"),
    ] {
        let file = format!("id,codes,text,action\n{row}\n");
        let message = Rules::of(&SYSTEM).with_file(file.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("row 2") && message.contains(cause), "{message}");
    }
    assert!(matches!(Rules::of(&SYSTEM).with_file(b"id,codes\n"), Err(Error::Size)));
    assert!(matches!(Rules::of(&SYSTEM).without(&["robots"]), Err(Error::Unknown(..))));
}
