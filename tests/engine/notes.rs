//! Procedures in notes.

use guiyi::catalog::Catalog;
use guiyi::notes::{self, Note, Tagger};
use guiyi::procedure::{Engine, Model, Reason, Status};
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

fn annotate(note: &str) -> Result<Note, notes::Error> {
    let engine = Engine::new(Model::bundled().unwrap(), Catalog::builtin());
    Tagger::bundled().unwrap().annotate(&engine, note)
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
