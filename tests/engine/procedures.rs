//! The procedure engine with the shipped weights.

use guiyi::{
    catalog::{Catalog, Entry},
    coder::Precedent,
    eval::{
        labelled::{self, Grain, Labelled},
        report::Report,
    },
    procedure::{Engine, Error, MAX_CHARS, Method, Model, Options, Reason, Record, SYSTEM, Status},
};
use rand::prelude::*;
use std::sync::LazyLock;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Model::bundled().unwrap(), Catalog::builtin()));

/// The codes that no rule added.
fn codes(record: &Record) -> Vec<&str> {
    let written = record.entities.iter().filter(|entity| entity.rule.is_none());
    written.map(|entity| entity.code.as_str()).collect()
}

fn with_entries(rows: &[(&str, &str)]) -> Engine {
    let entry = |(code, name): &(&str, &str)| Entry {
        code: code.to_string(),
        name: name.to_string(),
        ..Entry::default()
    };
    Engine::new(ENGINE.model().clone(), Catalog::new(rows.iter().map(entry).collect()).unwrap())
}

#[test]
fn one_mention_gives_several_entries_with_the_text_of_each() {
    let text = "左眼白内障超声乳化+人工晶体植入术";
    let record = ENGINE.normalize(text).unwrap();
    assert_eq!(codes(&record), ["13.41", "13.71"]);
    let plus = text.chars().position(|char| char == '+').unwrap();
    assert!(record.entities[0].spans.iter().all(|span| span.end <= plus));
    assert!(record.entities[1].spans.iter().any(|span| span.start > plus));
}

#[test]
fn everyday_phrases_are_right_and_none_is_confidently_wrong() {
    let rows =
        include_str!("everyday.tsv").lines().skip(1).map(|line| line.split_once('\t').unwrap());
    let rows: Vec<_> = rows.map(|(text, codes)| Labelled::coded(text, codes)).collect();
    let report = Report::new(&ENGINE, &Options::default(), &rows, Grain::Standard).unwrap();
    let wrong: Vec<_> =
        report.rows.iter().filter(|row| !row.judgement.is_exact()).map(|row| &row.record).collect();
    assert!(
        wrong.len() <= 4 && wrong.iter().all(|record| record.status != Status::Confident),
        "{wrong:#?}"
    );
}

#[test]
fn accuracy_on_the_validation_pairs_holds() {
    let (Some(catalog), Some(rows)) =
        (crate::data_file("yidu-n7k/code.txt"), crate::data_file("yidu-n7k/val.xlsx"))
    else {
        return;
    };
    let pumch =
        Engine::new(ENGINE.model().clone(), labelled::read_catalog(&SYSTEM, &catalog).unwrap());
    let rows = labelled::read(&rows, pumch.catalog()).unwrap();
    for (engine, grain, floor) in [(&pumch, Grain::Entry, 90.0), (&*ENGINE, Grain::Standard, 91.0)]
    {
        let report = Report::new(engine, &Options::default(), &rows, grain).unwrap();
        assert!(report.accuracy(|_| true).percent() >= floor, "{report}");
        // A few rows are labelled with a heading, which the built-in catalog does not have.
        let is_answerable = |row: &Labelled| {
            let mut codes = row.labels.iter().filter_map(|label| SYSTEM.code(label.code.as_ref()?));
            codes.all(|code| engine.catalog().under(code).next().is_some())
        };
        assert!(
            report
                .accuracy(|row| row.record.status == Status::Confident && is_answerable(row.row))
                .percent()
                >= 98.0,
            "{report}"
        );
    }
}

#[test]
fn accuracy_at_the_full_code_holds_on_the_validation_phrasings() {
    let files = ["insurance-2.0.dat", "insurance-2.0-grey.dat"];
    let [Some(catalog), Some(grey)] =
        files.map(|name| crate::data_file(&format!("catalogs/{name}")))
    else {
        return;
    };
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_guiyi"))
        .args(["eval", "kb/procedures/phrases-full", "--validation", "--catalog"])
        .args([catalog, "--grey".into(), grey])
        .output();
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    let figure = |name: &str| -> f32 {
        report.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    assert!(figure("strict accuracy") >= 85.0 && figure("of those right") >= 95.0, "{report}");
}

#[test]
fn an_exact_name_gives_its_own_entry() {
    for entry in ENGINE.catalog().entries().iter().step_by(13) {
        let record = ENGINE.normalize(&entry.name).unwrap();
        let written = record.entities.iter().filter(|entity| entity.rule.is_none());
        assert_eq!(Vec::from_iter(written.map(|entity| &entity.name)), [&entry.name]);
    }
    let engine = with_entries(&[("21.5", "鼻中隔粘膜下切除术"), ("21.5x00", "鼻中隔黏膜下切除术")]);
    let heading = engine.normalize("鼻中隔粘膜下切除术").unwrap();
    assert_eq!((codes(&heading), heading.reason), (vec!["21.5"], Some(Reason::Heading)));
    assert_eq!(codes(&engine.normalize("鼻中隔黏膜下切除术").unwrap()), ["21.5x00"]);
}

#[test]
fn what_was_not_done_is_never_confident() {
    let too_long = "胆囊切除术".repeat(MAX_CHARS);
    for (text, status, reason) in [
        ("", Status::NoMatch, Reason::Empty),
        (" —— ", Status::NoMatch, Reason::Empty),
        ("2024", Status::NoMatch, Reason::NotProcedure),
        (&too_long, Status::NoMatch, Reason::TooLong),
        ("未行胆囊切除术", Status::NoMatch, Reason::Negated),
        ("胆囊切除术，未行胆道探查", Status::Review, Reason::Negated),
        ("拟行腹腔镜胆囊切除术", Status::Review, Reason::Planned),
        ("3年前行腹腔镜胆囊切除术", Status::Review, Reason::Past),
        ("腹腔镜胆囊切除术+家属在门外等候", Status::Review, Reason::UncoveredClause),
    ] {
        let record = ENGINE.normalize(text).unwrap();
        assert_eq!((record.status, record.reason), (status, Some(reason)), "{record:?}");
    }
    for text in
        ["胆囊结石", "左股骨颈骨折", "急性化脓性阑尾炎", "剖宫产术后", "头孢曲松钠", "老年性白内障"]
    {
        assert_ne!(ENGINE.normalize(text).unwrap().status, Status::Confident, "{text}");
    }
}

#[test]
fn any_text_gives_distinct_entries_of_the_catalog_under_every_method() {
    let alphabet: Vec<char> = "胆囊肺切除术镜下+，（）左1.LC😷𧿹 \u{0}未".chars().collect();
    let mut rng = StdRng::seed_from_u64(6);
    let methods = [
        Method::EditDistance,
        Method::Bm25,
        Method::Constrained,
        Method::Refined,
        Method::Reranked,
        Method::Default,
    ];
    for method in methods.into_iter().cycle().take(120) {
        let text: String =
            (0..rng.random_range(0..30)).filter_map(|_| alphabet.choose(&mut rng)).collect();
        let record = ENGINE.normalize_with(&text, &method.options()).unwrap();
        assert_eq!(record.entities.is_empty(), record.status == Status::NoMatch, "{record:?}");
        assert!((0.0..=1.0).contains(&record.confidence), "{record:?}");
        for (at, entity) in record.entities.iter().enumerate() {
            let id = ENGINE.catalog().find_code(&entity.code).unwrap();
            assert_eq!(ENGINE.catalog().entry(id).name, entity.name);
            assert!(!codes(&record)[..at].contains(&entity.code.as_str()), "{record:?}");
            assert!(entity.spans.iter().all(|span| span.end <= text.chars().count()), "{record:?}");
        }
    }
}

#[test]
fn abbreviations_give_their_procedures() {
    for (text, code) in [("LC", "51.23"), ("turp", "60.29"), ("ＰＣＩ", "00.66"), ("TKA", "81.54")]
    {
        assert_eq!(codes(&ENGINE.normalize(text).unwrap()), [code], "{text}");
    }
}

#[test]
fn a_highlight_covers_the_whole_phrase_of_its_entry() {
    let text: Vec<char> = "输尿管镜检查+扩张+置双J管术".chars().collect();
    let record = ENGINE.normalize(&String::from_iter(&text)).unwrap();
    let stent = record.entities.iter().find(|entity| entity.code == "59.8").unwrap();
    let last = stent.spans.last().unwrap();
    assert_eq!(String::from_iter(&text[last.start..last.end]), "置双J管术");
}

#[test]
fn the_word_that_changes_the_code_counts() {
    for (text, expected) in [
        ("左心导管检查术", &["37.22"][..]),
        ("右心导管检查术", &["37.21"]),
        ("脐疝修补术（不用补片）", &["53.49"]),
        ("脐疝修补术（用补片）", &["53.41"]),
        ("右眼穿透性角膜移植术", &["11.64"]),
        ("侧脑室穿刺外引流术", &["02.21"]),
        ("会阴II度裂伤缝合术（产后）", &["75.69"]),
        ("LC 脾切除术", &["51.23", "41.5"]),
        ("腹腔镜未成功中转开腹胆囊切除术", &["51.22"]),
        ("未行阑尾切除术改行右半结肠切除术", &["45.73"]),
    ] {
        assert_eq!(codes(&ENGINE.normalize(text).unwrap()), expected, "{text}");
    }
    for text in ["未破裂颅内动脉瘤栓塞术", "免充气腋窝入路腔镜甲状腺切除术"]
    {
        let record = ENGINE.normalize(text).unwrap();
        assert!(!record.entities.is_empty() && record.denied.is_empty(), "{record:?}");
    }
}

#[test]
fn each_item_of_a_list_keeps_its_own_approach() {
    for (text, expected) in [
        ("腹腔镜探查+开腹胆囊切除术", &["51.22"][..]),
        ("胸腔镜探查+开胸右肺上叶切除术", &["32.49"]),
        ("腹腔镜下胆囊切除术+开腹阑尾切除术", &["51.23", "47.09"]),
        ("开腹胆囊切除术+腹腔镜阑尾切除术", &["51.22", "47.01"]),
    ] {
        let record = ENGINE.normalize(text).unwrap();
        let mut operations = codes(&record);
        operations.retain(|code| !["54.21", "34.21"].contains(code));
        assert_eq!(operations, expected, "{text}");
    }
}

#[test]
fn both_sides_are_one_entry_and_what_was_done_without_is_in_none() {
    for (text, expected) in [
        ("左侧睾丸切除+右侧睾丸切除", &["62.41"][..]),
        ("左侧睾丸切除+右侧睾丸固定", &["62.3", "62.5"]),
        ("腹腔镜左附件切除术+右附件切除术", &["65.63"]),
        ("右胫骨骨折切开复位，无内固定", &["79.26"]),
        ("白内障超声乳化术（无人工晶体植入）", &["13.41"]),
        ("切口疝非补片修补术", &["53.51"]),
        ("腹腔镜胆囊切除术（中转）", &["51.22"]),
        ("腹腔镜胆囊切除术，必要时中转开腹", &["51.23"]),
    ] {
        assert_eq!(codes(&ENGINE.normalize(text).unwrap()), expected, "{text}");
    }
    let both = ENGINE.normalize("左侧睾丸切除+右侧睾丸切除").unwrap();
    assert_eq!(both.entities[0].spans.last().unwrap().end, both.text.chars().count());
    let apart = ENGINE.normalize("左肾上腺切除+脾切除+右肾上腺切除").unwrap();
    assert!(apart.status == Status::Review || codes(&apart).contains(&"07.3"), "{apart:?}");
}

#[test]
fn a_conversion_takes_no_other_item_with_it() {
    for (text, expected) in [
        ("肠粘连松解术，腹腔镜中转开腹胆囊切除术", &["54.59", "51.22"][..]),
        ("脐疝修补术、腹腔镜未成功中转开腹胆囊切除术", &["53.49", "51.22"]),
        ("肠粘连松解术，胆囊切除术(中转开腹)", &["54.59", "51.22"]),
        ("腹腔镜胆囊切除术，因粘连中转开腹", &["51.22"]),
    ] {
        assert_eq!(codes(&ENGINE.normalize(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn a_side_anaesthesia_or_punctuation_changes_no_answer() {
    let texts = [
        "输尿管镜钬激光碎石术",
        "腹股沟斜疝无张力修补术",
        "股骨干骨折切开复位内固定术",
        "大隐静脉高位结扎剥脱术",
        "乳腺肿物切除术",
        "人工全膝关节置换术",
        "胸腔闭式引流术",
        "腮腺浅叶切除术",
        "睾丸鞘膜翻转术",
        "腹腔镜卵巢囊肿剥除术",
        "翼状胬肉切除术",
        "鼓室成形术",
    ];
    let openings = ["", "全麻下", "在腰硬联合麻醉下行", "局麻下行", "1.", " "];
    let (sides, closings) = (["", "左", "右", "左侧", "右侧"], ["", "。", "；", "（全麻）", " "]);
    let mut rng = StdRng::seed_from_u64(13);
    for text in texts {
        let plain = ENGINE.normalize(text).unwrap();
        for _ in 0..8 {
            let [opening, side, closing] =
                [&openings[..], &sides, &closings].map(|list| list.choose(&mut rng).unwrap());
            let varied = format!("{opening}{side}{text}{closing}");
            assert_eq!(codes(&ENGINE.normalize(&varied).unwrap()), codes(&plain), "{varied}");
        }
    }
}

#[test]
fn an_answer_that_says_the_opposite_is_not_confident() {
    let engine = with_entries(&[("37.2100", "右心导管置入"), ("51.2200", "胆囊切除术")]);
    let record = engine.normalize("左心导管检查术").unwrap();
    assert!(
        matches!(record.reason, Some(Reason::Contradicted | Reason::NotProcedure)),
        "{record:?}"
    );
}

#[test]
fn a_grey_code_is_never_an_answer() {
    let rows = [
        ("64.0x00", "包皮环切术"),
        ("85.2100", "乳房病损局部切除术"),
        ("85.2100x003", "乳房病损切除术"),
        ("85.2100x004", "乳房病损微创旋切术"),
    ];
    let engine = with_entries(&rows);
    assert_eq!(codes(&engine.normalize("右乳房病损微创旋切术").unwrap()), ["85.2100x004"]);
    let engine =
        Engine::new(engine.model().clone(), engine.catalog().with_grey(["85.2100", "64.0X00"]));
    for method in [Method::EditDistance, Method::Bm25, Method::Constrained, Method::Default] {
        for text in ["乳房病损局部切除术", "包皮环切术", "左乳肿物切除"] {
            let record = engine.normalize_with(text, &method.options()).unwrap();
            let offered = record.alternatives.iter().map(|other| other.code.as_str());
            assert!(offered.chain(codes(&record)).all(|code| code.contains("0x0")), "{record:?}");
        }
    }
}

#[test]
fn vendors_codes_work_as_national_ones_do() {
    for [caesarean, thyroid, gallbladder] in
        [["74.1002", "06.4 001", "51.23001"], ["74.1x01", "06.4x00", "51.2300"]]
    {
        let engine = with_entries(&[
            (caesarean, "剖宫产术，子宫下段横切口"),
            (thyroid, "甲状腺全部切除术"),
            (gallbladder, "腹腔镜下胆囊切除术"),
        ]);
        for (text, code) in
            [("子宫下段剖宫产术", caesarean), ("甲状腺全切", thyroid), ("LC", gallbladder)]
        {
            assert_eq!(codes(&engine.normalize(text).unwrap()), [code], "{text}");
        }
    }
}

#[test]
fn a_long_list_keeps_every_procedure() {
    let names = [
        "脾切除术",
        "包皮环切术",
        "腰椎穿刺术",
        "血液透析",
        "全膝关节置换术",
        "二尖瓣机械瓣置换术",
        "腹腔镜胆囊切除术",
        "阑尾切除术",
    ];
    let record = ENGINE.normalize(&names.join("+")).unwrap();
    // The appendix shares the gallbladder's approach, which a coder should confirm.
    assert_eq!(
        codes(&record),
        ["41.5", "64.0", "03.31", "39.95", "81.54", "35.24", "51.23", "47.01"]
    );
    assert_eq!(record.status, Status::Review);
}

#[test]
fn a_catalog_may_hold_characters_that_training_never_saw() {
    let engine = with_entries(&[
        ("77.5400x001", "𧿹囊肿切除术"),
        ("77.5600x001", "锤状趾矫形术"),
        ("51.2200", "胆囊切除术"),
    ]);
    assert_eq!(codes(&engine.normalize("左足𧿹囊肿切除").unwrap()), ["77.5400x001"]);
}

#[test]
fn decoding_builds_only_the_tries_that_it_enters() {
    let engine = Engine::new(ENGINE.model().clone(), Catalog::builtin());
    let trace = engine.explain("腹腔镜胆囊切除", &Options::default()).unwrap();
    let loaded: Vec<_> = trace.tries.iter().map(|trie| trie.category.0).collect();
    assert!(loaded.contains(&51) && loaded.len() <= 5, "{loaded:?}");
}

#[test]
fn a_damaged_model_or_a_bad_option_is_an_error() {
    let mut flipped = Model::BUNDLED.to_vec();
    flipped[1 << 20] ^= 1;
    for bytes in [&[][..], b"<html>Not found</html>", &Model::BUNDLED[..1 << 20], &flipped] {
        assert!(matches!(Model::from_bytes(bytes), Err(Error::DamagedModel(_))));
    }
    let run = |options| ENGINE.normalize_with("胆囊摘除", &options);
    assert!(matches!(run(Options { beam: 0, ..Options::default() }), Err(Error::Beam(0))));
    assert!(matches!(
        run(Options { prefix: vec!["胆".into()], ..Options::default() }),
        Err(Error::Prefix(_))
    ));
    assert!(matches!(run(Method::FineTuned.options()), Err(Error::NoRefiner)));
}

#[test]
fn a_correction_reaches_new_wordings_until_it_is_withdrawn() {
    let (mut engine, reworded) = (ENGINE.clone(), "左大隐静脉高位结扎及剥脱");
    let entries = vec![engine.catalog().find_code("38.89").unwrap()];
    let text = "右侧大隐静脉高位结扎剥脱术".into();
    engine.set_precedents(&[Precedent { text, entries }]);
    let record = engine.normalize(reworded).unwrap();
    assert_eq!((codes(&record), record.learned, record.confirmed), (vec!["38.89"], true, false));
    assert_eq!(engine.normalize("胆囊摘除").unwrap(), ENGINE.normalize("胆囊摘除").unwrap());
    engine.set_precedents(&[]);
    assert_eq!(engine.normalize(reworded).unwrap(), ENGINE.normalize(reworded).unwrap());
}
