//! The review core, and the faults that users of other review tools report.

use guiyi::{
    catalog::{Catalog, Entry},
    procedure::{Alternative, Entity, Reason, Record, Status},
    review::*,
};
use std::sync::Arc;

fn catalog(rows: &[(&str, &str)]) -> Arc<Catalog> {
    let entry = |(code, name): &(&str, &str)| Entry {
        code: (*code).into(),
        name: (*name).into(),
        ..Entry::default()
    };
    Arc::new(Catalog::new(rows.iter().map(entry).collect()).unwrap())
}

const ROWS: [(&str, &str); 4] = [
    ("01.2400", "开颅术"),
    ("47.0", "阑尾手术"),
    ("47.0100", "阑尾切除术"),
    ("51.2300", "胆囊切除术"),
];

fn coded(at: usize) -> Coded {
    Coded::new(ROWS[at].0, ROWS[at].1)
}

/// Three texts that the engine takes for 47.0100, with 51.2300 as the alternative.
fn queue() -> Queue {
    let mut queue = Queue::new(catalog(&ROWS), Decisions::default());
    queue.extend(
        Import::read(&guiyi::procedure::SYSTEM, "手术名称\n甲术\n乙术\n 甲术\n-\n丙术".as_bytes())
            .unwrap()
            .groups(),
    );
    for (text, confidence) in [("甲术", 0.6), ("乙术", 0.99), ("丙术", 0.3)] {
        let Coded { code, name } = coded(3);
        queue.set_record(Record {
            status: if confidence > 0.9 { Status::Confident } else { Status::Review },
            confidence,
            entities: vec![Entity::new(
                queue.catalog(),
                queue.catalog().find_code("47.0100").unwrap(),
            )],
            alternatives: vec![Alternative { code, name, english: None, score: 0.1 }],
            ..Record::no_match(text, Reason::Unsure)
        });
    }
    queue
}

fn apply(queue: &mut Queue, edits: &[Edit]) {
    assert!(edits.iter().all(|edit| queue.apply(edit)));
}

fn decide(queue: &mut Queue, at: usize, entries: Vec<Coded>, now: u64) -> Edit {
    let edit = queue.decide(at, entries, now);
    assert!(queue.apply(&edit));
    edit
}

#[test]
fn identical_texts_are_one_row_and_the_least_sure_come_first() {
    let queue = queue();
    assert_eq!(queue.items()[0].group.places, ["A2", "A4"]);
    assert_eq!(queue.order(Filter::All, ""), [2, 0, 1]);
    assert_eq!(queue.order(Filter::Open(Status::Review), "甲"), [0]);
    assert_eq!(queue.counts().of(Filter::Open(Status::Review)), 2);
}

#[test]
fn a_bulk_action_never_touches_a_reviewed_row() {
    let mut queue = queue();
    let planned_earlier = queue.accept_in_bulk(0, 1).unwrap();
    decide(&mut queue, 0, vec![coded(3)], 2);
    assert!(!queue.apply(&planned_earlier));
    let bulk: Vec<_> = (0..3).filter_map(|at| queue.accept_in_bulk(at, 3)).collect();
    apply(&mut queue, &bulk);
    assert_eq!((bulk.len(), queue.counts().of(Filter::Reviewed)), (2, 3));
    assert_eq!(queue.items()[0].entries(), [coded(3)]);
    let unsure = queue.items()[2].answer().unwrap();
    assert_eq!((unsure.status, unsure.confidence, unsure.confirmed), (Status::Review, 0.3, true));
    let later_in_another_tab = Decision { at: 9, ..planned_earlier.subject().clone() };
    assert_eq!(queue.merge(&Arc::new(later_in_another_tab)), None);
}

#[test]
fn undo_and_redo_keep_the_candidates() {
    let (mut queue, mut history) = (queue(), History::default());
    let untouched = queue.items()[0].clone();
    history.record(vec![decide(&mut queue, 0, Vec::new(), 1)]);
    let added = vec![queue.toggle(0, coded(0), 2)];
    apply(&mut queue, &added);
    history.record(added);
    assert_eq!(queue.items()[0].candidates()[..2], untouched.candidates());
    apply(&mut queue, &history.undo());
    apply(&mut queue, &history.undo());
    assert_eq!(queue.items()[0], untouched);
    apply(&mut queue, &history.redo());
    apply(&mut queue, &history.redo());
    assert_eq!(queue.items()[0].entries(), [coded(0)]);
    assert!(history.redo().is_empty());
}

#[test]
fn a_catalog_change_lists_what_no_longer_fits_and_drops_nothing() {
    let mut queue = queue();
    decide(&mut queue, 0, vec![coded(0)], 1);
    decide(&mut queue, 1, vec![coded(2)], 2);
    decide(&mut queue, 2, vec![coded(3)], 3);
    let updated = catalog(&[("47.0100", "腹腔镜阑尾切除术"), ("51.2300", "胆囊切除术")]);
    let decisions = Decisions::from_file(queue.decisions().to_file().as_bytes()).unwrap();
    let misfits: Vec<_> = decisions.misfits(&updated).into_iter().map(|one| one.1).collect();
    let renamed = Misfit::Renamed("47.0100".into(), "腹腔镜阑尾切除术".into());
    assert_eq!(misfits, [Misfit::Missing("01.2400".into()), renamed]);
    assert_eq!(decisions.answers(&updated).len(), 1);
    assert_eq!(decisions.answers(queue.catalog()).len(), 3);
}

#[test]
fn the_first_format_still_opens_and_merging_keeps_the_later_decision() {
    let file = |code: &str, at: u32| {
        let entries = format!(r#"[{{"code":"{code}","name":"乙"}}]"#);
        let one = format!(
            r#"{{"text":"甲","entries":{entries},"catalog":"c","at":{at},"how":"corrected"}}"#
        );
        format!(r#"{{"format":"guiyi-decisions","version":1,"decisions":[{one}]}}"#)
    };
    let mut merged = Decisions::from_file(file("01.24", 5).as_bytes()).unwrap();
    for (code, at) in [("47.01", 7), ("51.23", 6)] {
        merged.merge(&Decisions::from_file(file(code, at).as_bytes()).unwrap());
    }
    assert_eq!(merged.get("甲", "c").unwrap().entries, [Coded::new("47.01", "乙")]);
    let newer = file("01.24", 5).replace("\"version\":1", "\"version\":2");
    assert!(matches!(Decisions::from_file(newer.as_bytes()), Err(DecisionsError::Newer(2))));
    assert!(matches!(Decisions::from_file(b"{}"), Err(DecisionsError::Damaged(_))));
}

#[test]
fn audits_recorded_codes() {
    let (fine, builtin) = (catalog(&ROWS), Catalog::builtin());
    let answer = [coded(0), coded(3), Coded::new("51.23", "")];
    for (catalog, recorded, expected) in [
        (&*fine, "51.2300", &[None][..]),
        (&fine, "1.24", &[None]),
        (&fine, "51.2300 胆囊切除术", &[None]),
        (&fine, "47.0100+51.2300", &[Some(Finding::Disagrees), None]),
        (&fine, "47.0", &[Some(Finding::Heading)]),
        (&fine, "51.2399", &[Some(Finding::NotInCatalog)]),
        (&builtin, "51.2300x001", &[None]),
        (&builtin, "K80.1", &[Some(Finding::NotInCatalog)]),
    ] {
        let found: Vec<_> =
            audit(catalog, recorded, &answer).into_iter().map(|one| one.1).collect();
        assert_eq!(found, expected, "{recorded}");
    }
}
