//! The codes of whole notes.

use guiyi::catalog::Catalog;
use guiyi::eval::notes as labelled;
use guiyi::notes::{self, Note, Tagger};
use guiyi::procedure::{Engine, Model, Options, Reason, Status};
use guiyi::review::{Bundled, NoteCoder, Workspaces};
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use std::sync::LazyLock;

fn annotate(note: &str) -> Result<Note, notes::Error> {
    let engine = Engine::new(Model::bundled().unwrap(), Catalog::builtin());
    Tagger::bundled().unwrap().annotate(&engine, note)
}

fn read(note: &str) -> Note {
    static CODER: LazyLock<(NoteCoder, Tagger)> = LazyLock::new(|| {
        (NoteCoder::of(&Workspaces::new(Bundled)).unwrap(), Tagger::bundled().unwrap())
    });
    CODER.0.annotate(&CODER.1, note, &Options::default()).unwrap()
}

fn procedures(note: &str) -> String {
    let mut codes =
        Vec::from_iter(read(note).stay.procedures.into_iter().map(|one| one.entity.code));
    codes.sort();
    codes.join(" ")
}

#[test]
fn the_stay_has_what_was_done_in_it_once() {
    for (case, note, expected) in [
        ("history", "既往史：\n2009年行阑尾切除术\n诊疗经过：行腹腔镜胆囊切除术", "51.23"),
        ("orders", "出院医嘱：3个月后行回肠造口还纳术", ""),
        ("a line break", "行腹腔镜胆囊切除术，未\n行胆总管探查术", "51.23"),
        ("stents", "前降支狭窄90%，右冠狭窄85%，各植入药物支架1枚。", "00.41 00.46 00.66 36.07"),
        ("hours by the clock", "3月1日8:00起呼吸机辅助通气，3月5日9:00脱机。", "96.72"),
        ("hours as stated", "予有创机械通气3天后脱机。", "96.71"),
        ("a conversion", "行腹腔镜胆囊切除术，因粘连中转开腹，术后恢复好。", "51.22"),
        ("an approach", "胃镜下行食管静脉曲张套扎术。", "42.33"),
        ("a delivery", "今日顺产一活女婴。", "73.59"),
        ("transfusion", "输悬浮红细胞2U，未输注血小板。", "99.04"),
        ("chemotherapy and dialysis", "入院后予TC方案化疗，继续规律血透。", "39.95 99.25"),
        ("an omitted endoscopy", "行肠镜检查，见乙状结肠息肉，予圈套器切除。", "45.42"),
        (
            "a description",
            "手术名称：腹腔镜胆囊切除术\n手术经过：分离粘连，行胆囊切除术。",
            "51.23",
        ),
        ("the diagnosis's bone", "今日行内固定取出术。出院诊断：左股骨骨折术后", "78.65"),
    ] {
        assert_eq!(procedures(note), expected, "{case}");
    }
}

#[test]
fn the_latest_diagnoses_count() {
    for (note, expected) in [
        (
            "入院诊断：腹痛\n出院诊断：1.急性阑尾炎2.2型糖尿病\n出院医嘱：休息",
            "急性阑尾炎|2型糖尿病",
        ),
        ("术前诊断：胆囊结石\n术后诊断：同上", "胆囊结石"),
        ("三、出院诊断：肺炎、高血压病\n四、出院医嘱：复查", "肺炎|高血压病"),
        ("出院诊断：①胃溃疡②胃癌已排除③胆囊炎？", "胃溃疡"),
        ("出院诊断：肺结核？；发热待查", "肺结核？|发热待查"),
        ("入院后诊断为急性胰腺炎，予禁食。", "急性胰腺炎"),
    ] {
        let diagnoses = read(note).diagnoses.into_iter().filter(|one| one.of_stay);
        assert_eq!(Vec::from_iter(diagnoses.map(|one| one.record.text)).join("|"), expected);
    }
}

#[test]
fn the_stay_goes_through_the_checks() {
    let stay = read("患者男，30岁。今日行子宫下段剖宫产术。").stay;
    assert!(stay.findings.iter().chain(&stay.hints).any(|finding| finding.rule == "sex"));
}

#[test]
fn mentions_quote_any_note_in_order() {
    let pieces: Vec<_> = "出院诊断： 手术名称 既往史 \n \r\n 。 ， （ ） 【 1. 行 胃切除术 + 支架植入 前降支 2枚 机械通气 3月5日 脱机 未 😷 ① 五、 肺炎"
        .split(' ')
        .collect();
    let (mut random, mut total) = (StdRng::seed_from_u64(2), 0);
    for _ in 0..40 {
        let text: String = (0..16).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let (note, chars) = (read(&text), Vec::from_iter(text.chars()));
        assert!(note.mentions.iter().flat_map(|one| [one.start, one.end]).is_sorted(), "{text:?}");
        let diagnoses = note.diagnoses.iter().map(|one| (one.start..one.end, &one.record));
        for (span, record) in
            note.mentions.iter().map(|one| (one.start..one.end, &one.record)).chain(diagnoses)
        {
            assert_eq!(String::from_iter(&chars[span]), record.text);
            total += 1;
        }
    }
    assert!(total > 20);
}

#[test]
fn held_out_notes_meet_their_targets() {
    let mut sets = vec![labelled::parse(labelled::HELD_OUT)];
    sets.extend(
        crate::data_file("../cases/notes.jsonl").map(|path| labelled::read(&path).unwrap()),
    );
    for cases in sets {
        let scores = labelled::score(&cases).unwrap();
        println!("{scores}");
        assert!(scores.procedures * 100 >= scores.notes * 80, "{scores:#?}");
        assert!(scores.diagnoses * 100 >= scores.notes * 75, "{scores:#?}");
    }
}

#[test]
fn procedures_are_found_in_notes_as_they_are_written() {
    let tagger = Tagger::bundled().unwrap();
    for case in [
        "患者于2020年3月2日在全麻下行[腹腔镜下胆囊切除术]，术后恢复好。",
        "😷入院后行“[双侧扁桃体切除术]”，过程顺利。",
        "手术名称：[左上肺叶切除术+纵隔淋巴结清扫术]\n麻醉方式：全麻",
        "３年前因骨折在外院行[右股骨切开复位内固定术]。",
        "患者於昨日行[闌尾切除術]，術後恢復良好。",
        "患者咳嗽三天，行胸部CT未见异常，否认手术外伤史。",
        "",
    ] {
        let mut marked: Vec<char> = case.chars().filter(|c| !"[]".contains(*c)).collect();
        for (span, _) in tagger.find(&String::from_iter(&marked)).into_iter().rev() {
            marked.insert(span.end, ']');
            marked.insert(span.start, '[');
        }
        assert_eq!(String::from_iter(marked), case);
    }
}

#[test]
fn only_what_was_done_in_this_stay_can_be_confident() {
    let note = annotate(
        "10年前行阑尾切除术。本次行腹腔镜下胆囊切除术，未行胆总管探查术。拟择期行腹股沟疝修补术。",
    )
    .unwrap();
    let marks: Vec<_> = note.mentions.iter().map(|m| (m.negated, m.planned, m.past)).collect();
    assert_eq!(
        marks,
        [(false, false, true), (false, false, false), (true, false, false), (false, true, false)]
    );
    assert_eq!(note.mentions[1].record.entities[0].code, "51.23");
    for (index, reason) in [(0, Reason::Past), (2, Reason::Negated), (3, Reason::Planned)] {
        let record = &note.mentions[index].record;
        assert_eq!((record.status, record.reason), (Status::Review, Some(reason)));
    }

    let json = serde_json::to_value(&note).unwrap();
    let first = &json["mentions"][0];
    assert!(
        first["start"] == 5
            && first["end"] == 10
            && first["text"] == "阑尾切除术"
            && first["status"] == "review"
    );
}

#[test]
fn spans_are_ordered_and_inside_any_text() {
    let tagger = Tagger::bundled().unwrap();
    let pieces = [
        "行",
        "胃切除术",
        "，",
        "。",
        "\n",
        "（",
        "）",
        "😷",
        "㎎",
        "①",
        "\u{200b}",
        "+",
        "未",
        "LC",
        "“",
    ];
    let mut random = StdRng::seed_from_u64(1);
    let mut total = 0;
    for _ in 0..300 {
        let note: String = (0..20).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let edges: Vec<usize> =
            tagger.find(&note).iter().flat_map(|(span, _)| [span.start, span.end]).collect();
        assert!(
            edges.is_sorted() && edges.last().is_none_or(|&end| end <= note.chars().count()),
            "{note:?}"
        );
        total += edges.len();
    }
    assert!(total > 100);
}

#[test]
fn overlong_notes_and_damaged_weights_are_refused() {
    assert!(matches!(annotate(&"痛".repeat(notes::MAX_CHARS + 1)), Err(notes::Error::TooLong(_))));
    assert!(matches!(Tagger::from_bytes(b"GYCRF\x01 cut short"), Err(notes::Error::DamagedModel)));
}

#[test]
fn the_reporting_split_meets_its_target() {
    let Some(path) = crate::data_file("ccks2019/dev.json") else { return };
    let counts = guiyi::eval::diseases::score_notes(path.ancestors().nth(2).unwrap()).unwrap();
    assert!(counts.f1() >= 84.0, "{counts}");
}
