//! The review core, and the faults that users of other review tools report.

use guiyi::{
    catalog::{Catalog, Entry},
    coder::{Alternative, Entity, Question, Reason, Record, Status},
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
        ["甲术", "乙术", "丙术"].map(|text| Group { text: text.into(), ..Group::default() }),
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

fn stamp(at: u64) -> Stamp {
    Stamp { by: "王".into(), at }
}

fn apply(queue: &mut Queue, edits: &[Edit]) {
    assert!(edits.iter().all(|edit| queue.apply(edit)));
}

fn decide(queue: &mut Queue, at: usize, entries: Vec<Coded>, now: u64) -> Edit {
    let edit = queue.decide(at, entries, stamp(now));
    assert!(queue.apply(&edit));
    edit
}

#[test]
fn the_least_sure_come_first() {
    let queue = queue();
    assert_eq!(queue.order(Filter::All, ""), [2, 0, 1]);
    assert_eq!(queue.order(Filter::Open(Status::Review), "甲"), [0]);
    assert_eq!(queue.counts().of(Filter::Open(Status::Review)), 2);
}

#[test]
fn a_bulk_action_never_touches_a_reviewed_row() {
    let mut queue = queue();
    let planned_earlier = queue.accept_in_bulk(0, stamp(1)).unwrap();
    decide(&mut queue, 0, vec![coded(3)], 2);
    assert!(!queue.apply(&planned_earlier));
    let bulk: Vec<_> = (0..3).filter_map(|at| queue.accept_in_bulk(at, stamp(3))).collect();
    apply(&mut queue, &bulk);
    assert_eq!((bulk.len(), queue.counts().of(Filter::Reviewed)), (2, 3));
    assert_eq!(queue.entries(0), [coded(3)]);
    let unsure = queue.answer(2).unwrap();
    assert_eq!((unsure.status, unsure.confidence, unsure.confirmed), (Status::Review, 0.3, true));
    let later_in_another_tab = Decision { at: 9, ..planned_earlier.subject().clone() };
    assert_eq!(queue.ledger().decisions().merge(&Arc::new(later_in_another_tab)), None);
}

#[test]
fn undo_and_redo_keep_the_candidates() {
    let (mut queue, mut history) = (queue(), History::default());
    let untouched = queue.items()[0].clone();
    history.record(vec![decide(&mut queue, 0, Vec::new(), 1)]);
    let added = vec![queue.toggle(0, coded(0), stamp(2))];
    apply(&mut queue, &added);
    history.record(added);
    assert_eq!(queue.items()[0].candidates()[..2], untouched.candidates());
    apply(&mut queue, &history.undo());
    apply(&mut queue, &history.undo());
    assert_eq!(queue.items()[0], untouched);
    apply(&mut queue, &history.redo());
    apply(&mut queue, &history.redo());
    assert_eq!(queue.entries(0), [coded(0)]);
    assert!(history.redo().is_empty());
}

#[test]
fn a_catalog_change_lists_what_no_longer_fits_and_drops_nothing() {
    let mut queue = queue();
    decide(&mut queue, 0, vec![coded(0)], 1);
    decide(&mut queue, 1, vec![coded(2)], 2);
    decide(&mut queue, 2, vec![coded(3)], 3);
    let updated = catalog(&[("47.0100", "腹腔镜阑尾切除术"), ("51.2300", "胆囊切除术")]);
    let decisions = Decisions::from_file(queue.ledger().decisions().to_file().as_bytes()).unwrap();
    let misfits = |catalog| {
        let ledger = Ledger::new(catalog, decisions.clone());
        ["甲术", "乙术", "丙术"].map(|text| {
            let decision = decisions.iter().find(|one| one.text == text).unwrap();
            assert_eq!(ledger.answer(text, None).is_some(), ledger.misfit(decision).is_none());
            ledger.misfit(decision)
        })
    };
    let renamed = Misfit::Renamed("47.0100".into(), "腹腔镜阑尾切除术".into());
    assert_eq!(misfits(updated), [Some(Misfit::Missing("01.2400".into())), Some(renamed), None]);
    let grey = Arc::new(queue.catalog().with_grey(["51.2300"]));
    assert_eq!(misfits(grey), [None, None, Some(Misfit::Grey("51.2300".into()))]);
    assert_eq!(misfits(queue.catalog().clone()), [None, None, None]);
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
    let mut merged = Decisions::default();
    for (code, at) in [("01.24", 5), ("47.01", 7), ("51.23", 6)] {
        merged.extend(Decisions::from_file(file(code, at).as_bytes()).unwrap().iter().cloned());
    }
    let held: Vec<_> = merged.iter().map(|one| (&*one.system, &*one.entries[0].code)).collect();
    assert_eq!(held, [("procedures", "47.01")]);
    let newer = file("01.24", 5).replace("\"version\":1", "\"version\":3");
    assert!(matches!(Decisions::from_file(newer.as_bytes()), Err(DecisionsError::Newer(3))));
    assert!(matches!(Decisions::from_file(b"{}"), Err(DecisionsError::Damaged(_))));
}

#[test]
fn a_colleagues_disagreement_is_a_conflict_whichever_is_later_and_whatever_the_catalog() {
    let mut queue = queue();
    let mine = decide(&mut queue, 0, vec![coded(3)], 5).after.unwrap();
    let theirs = |entry, at, how, catalog: &str| {
        let (entries, by) = (vec![coded(entry)], "李".into());
        Arc::new(Decision {
            entries,
            at,
            how,
            by,
            catalog: catalog.into(),
            ..Decision::clone(&mine)
        })
    };
    assert_eq!(queue.conflict(&theirs(3, 9, How::Accepted, &mine.catalog)), None);
    assert_eq!(queue.conflict(&theirs(0, 9, How::Bulk, &mine.catalog)), None);
    let respelled =
        Decision { text: "甲术。".into(), ..(*theirs(0, 1, How::Accepted, "c")).clone() };
    assert_eq!(queue.conflict(&Arc::new(respelled)).unwrap().held, mine);
    for (at, catalog) in [(1, &*mine.catalog), (9, &mine.catalog), (9, "another")] {
        let conflict = queue.conflict(&theirs(0, at, How::Corrected, catalog)).unwrap();
        assert_eq!(conflict.held, mine);
        let mut history = History::default();
        let step = vec![queue.concede(&conflict)];
        apply(&mut queue, &step);
        history.record(step);
        assert_eq!(queue.entries(0), [coded(0)]);
        assert_eq!(queue.items()[0].decision.as_ref().unwrap().by, "李");
        apply(&mut queue, &history.undo());
        assert_eq!(queue.entries(0), [coded(3)]);
    }
}

#[test]
fn a_reply_to_a_question_takes_the_place_of_its_other_choices() {
    let mut queue = queue();
    let entity = |code| Entity::new(queue.catalog(), queue.catalog().find_code(code).unwrap());
    let choices = vec![entity("01.2400"), entity("51.2300")];
    let (rule, chinese, english) = Default::default();
    let questions = vec![Question { rule, chinese, english, choices }];
    queue.set_record(Record { questions, ..queue.items()[0].record().unwrap() });
    for (choice, entry) in [(0, coded(0)), (1, coded(3))] {
        let edit = queue.reply(0, 0, choice, stamp(1)).unwrap();
        apply(&mut queue, &[edit]);
        assert_eq!(queue.entries(0), [coded(2), entry]);
    }
    assert!(queue.ledger().lessons().is_empty());
    assert_eq!(queue.reply(0, 0, 2, stamp(1)).or(queue.reply(0, 1, 0, stamp(1))), None);
}

#[test]
fn audits_recorded_codes() {
    let (fine, builtin) = (catalog(&ROWS), Catalog::builtin());
    let entries = vec![coded(0), coded(3), Coded::new("51.23", "")];
    let unsure = Answer { entries, ..(&Record::no_match("", Reason::Unsure)).into() };
    let answer = Answer { status: Status::Confident, ..unsure.clone() };
    assert_eq!(
        audit(&fine, "47.0100", "LC", &Answer { entries: vec![coded(0)], ..unsure })[0].1,
        None
    );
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
        let found: Vec<_> = audit(catalog, recorded, "开颅术+胆囊切除术", &answer)
            .into_iter()
            .map(|one| one.1)
            .collect();
        assert_eq!(found, expected, "{recorded}");
    }
}
