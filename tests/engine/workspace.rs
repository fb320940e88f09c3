//! One truth for decisions: a workspace, and a queue that works beside one as the page's does.

use guiyi::{
    catalog::{Catalog, Entry},
    coder::{Engine, Model, Options, Record, Status},
    notes::Tagger,
    review::{Answer, Coded, Decision, Decisions, Group, How, Queue, Stamp, Workspace, entries_of},
};
use rand::prelude::*;
use std::sync::{Arc, LazyLock};

const TEXT: &str = "胆囊切除手术";
const SIMILAR: &str = "急诊胆囊切除手术";
/// What is only planned goes to review, whatever the weights.
const UNSURE: &str = "拟行肝叶切除";

fn workspace() -> Workspace {
    static FRESH: LazyLock<Workspace> = LazyLock::new(|| {
        Workspace::new(Engine::new(Model::bundled().unwrap(), Catalog::builtin()))
    });
    FRESH.clone()
}

fn decision(workspace: &Workspace, text: &str, code: &str, how: How) -> Decision {
    let catalog = workspace.catalog();
    Decision {
        system: "procedures".into(),
        text: text.into(),
        row: None,
        entries: vec![Coded::new(code, &catalog.entry(catalog.find_code(code).unwrap()).name)],
        catalog: catalog.identity(),
        at: 1,
        how,
        by: String::new(),
    }
}

/// Decisions go through their file, as they do on the way to a worker or to the command.
fn set(workspace: &mut Workspace, decisions: impl IntoIterator<Item = Decision>) {
    let file = decisions.into_iter().map(Arc::new).collect::<Decisions>().to_file();
    workspace.set_decisions(Decisions::from_file(file.as_bytes()).unwrap());
}

fn with(decisions: &[(&str, &str, How)]) -> Workspace {
    let mut decided = workspace();
    set(
        &mut decided,
        decisions.iter().map(|(text, code, how)| decision(&workspace(), text, code, *how)),
    );
    decided
}

fn record(workspace: &Workspace, text: &str) -> Record {
    workspace.normalize(text, &Options::default()).unwrap()
}

fn codes(workspace: &Workspace, text: &str) -> String {
    let entities = record(workspace, text).entities.into_iter();
    entities.map(|entity| entity.code).collect::<Vec<_>>().join("+")
}

fn catalog(rows: &[(&str, &str)]) -> Catalog {
    let entry = |(code, name): &(&str, &str)| Entry {
        code: (*code).into(),
        name: (*name).into(),
        ..Entry::default()
    };
    Catalog::new(rows.iter().map(entry).collect()).unwrap()
}

#[test]
fn each_text_gets_its_own_decision() {
    let decided = with(&[
        ("胆囊切除术(51.22)", "51.22", How::Corrected),
        ("胆囊切除术(51.23)", "51.23", How::Corrected),
        ("LC术", "51.22", How::Corrected),
        ("lc术", "51.23", How::Bulk),
        ("甲式手术", "47.01", How::Accepted),
        ("乙式手术", "47.01", How::Accepted),
        ("乙式手术。", "47.09", How::Accepted),
    ]);
    for (case, text, expected) in [
        ("a quoted code", "胆囊切除术(51.22)", Some("51.22")),
        ("another quoted code", "胆囊切除术(51.23)", Some("51.23")),
        ("a code that nobody decided by", "胆囊切除术(51.21)", None),
        ("a correction", " LC术 ", Some("51.22")),
        ("a bulk decision beside it", "lc术", Some("51.23")),
        ("a third spelling", "ＬＣ术", Some("51.22")),
        ("a final stop", "甲式手术。", Some("47.01")),
        ("spellings that disagree", "乙式手术；", None),
    ] {
        let confirmed = record(&decided, text).confirmed.then(|| codes(&decided, text));
        assert_eq!(confirmed.as_deref(), expected, "{case}");
    }
}

#[test]
fn accepting_in_bulk_makes_the_engine_no_surer() {
    let unsure = record(&workspace(), UNSURE);
    assert_eq!(unsure.status, Status::Review);
    let mut decided = workspace();
    let entries = entries_of(&unsure);
    set(&mut decided, [Decision { entries, ..decision(&workspace(), UNSURE, "50.4", How::Bulk) }]);
    assert_eq!(record(&decided, UNSURE), Record { confirmed: true, ..unsure });

    let stale = record(&with(&[(UNSURE, "47.01", How::Bulk)]), UNSURE);
    assert_eq!(
        (&*stale.entities[0].code, stale.status, stale.confidence),
        ("47.01", Status::Review, 0.0)
    );
}

#[test]
fn what_is_learned_goes_with_the_switch_and_with_the_correction() {
    let untaught = record(&workspace(), SIMILAR);
    let mut taught = with(&[(TEXT, "51.23", How::Corrected)]);
    assert_ne!(codes(&workspace(), SIMILAR), "51.23");
    assert_eq!(codes(&taught, SIMILAR), "51.23");
    assert!(record(&taught, SIMILAR).learned && !record(&taught, SIMILAR).confirmed);
    assert_eq!(record(&taught, "白内障摘除"), record(&workspace(), "白内障摘除"));

    taught.set_learning(false);
    assert_eq!((record(&taught, SIMILAR), &*codes(&taught, TEXT)), (untaught.clone(), "51.23"));
    taught.set_learning(true);
    set(&mut taught, []);
    assert_eq!(record(&taught, SIMILAR), untaught);
}

#[test]
fn what_was_learned_on_each_catalog_is_kept() {
    let own = || catalog(&[("51.2100", "部分胆囊切除术"), ("51.2200", "胆囊切除术")]);
    let mut workspace = workspace();
    let first = decision(&workspace, TEXT, "51.23", How::Corrected);
    workspace.set_catalog(own()).unwrap();
    let second = decision(&workspace, TEXT, "51.2100", How::Corrected);
    set(&mut workspace, [first, second]);
    for (catalog, expected) in [(Catalog::builtin(), "51.23"), (own(), "51.2100")] {
        workspace.set_catalog(catalog).unwrap();
        assert_eq!([codes(&workspace, TEXT), codes(&workspace, SIMILAR)], [expected; 2]);
    }
}

#[test]
fn a_code_with_two_names_keeps_the_confirmed_one() {
    let names = ["胆囊切除术", "残余胆囊切除术"];
    let mut workspace = workspace();
    workspace.set_catalog(catalog(&names.map(|name| ("51.2200", name)))).unwrap();
    for name in names {
        let entries = vec![Coded::new("51.2200", name)];
        let decided =
            Decision { entries, ..decision(&workspace, "甲术", "51.2200", How::Corrected) };
        set(&mut workspace, [decided]);
        assert_eq!(record(&workspace, "甲术").entities[0].name, name);
    }
}

#[test]
fn a_decision_for_one_row_or_another_system_reaches_nothing_else() {
    let (mut decided, correction) =
        (workspace(), decision(&workspace(), TEXT, "51.23", How::Corrected));
    let for_row = Decision { row: Some("a1".into()), by: "王".into(), ..correction.clone() };
    set(&mut decided, [for_row.clone(), Decision { system: "diagnoses".into(), ..correction }]);
    assert_eq!(decided.ledger().decisions().iter().count(), 2);
    assert_eq!(**decided.ledger().answer(TEXT, Some("a1")).unwrap(), for_row);
    let in_row = |row| decided.normalize_row(TEXT, Some(row), &Options::default()).unwrap();
    assert_eq!(entries_of(&in_row("a1")), for_row.entries);
    assert_eq!(in_row("b2"), record(&workspace(), TEXT));
    assert_eq!(record(&decided, SIMILAR), record(&workspace(), SIMILAR));
}

#[test]
fn traces_and_notes_give_the_same_decisions() {
    let decided = with(&[("阑尾切除术", "47.01", How::Corrected), (UNSURE, "47.01", How::Bulk)]);
    for text in ["阑尾切除术", UNSURE, "急诊阑尾切除术"] {
        assert_eq!(
            decided.explain(text, &Options::default()).unwrap().record,
            record(&decided, text)
        );
    }
    let note = "今日在全麻下行阑尾切除术，术程顺利。";
    let note = decided.annotate(&Tagger::bundled().unwrap(), note, &Options::default()).unwrap();
    assert_eq!(entries_of(&note.mentions[0].record), entries_of(&record(&decided, "阑尾切除术")));
}

/// The queue recodes only what it marks, and the workspace is what a reload or the command gives.
#[test]
fn after_any_edits_the_queue_answers_as_a_fresh_workspace_does() {
    let texts = [TEXT, "胆囊切除手术。", SIMILAR, "胆囊切除", UNSURE, "肝部分切除手术", "高血压"];
    let (mut workspace, mut random) = (workspace(), StdRng::seed_from_u64(7));
    let mut queue = Queue::new(workspace.catalog().clone(), Decisions::default());
    queue.extend(texts.map(|text| Group { text: text.into(), ..Group::default() }));
    for at in 0..40 {
        for (position, text) in texts.into_iter().enumerate() {
            let item = &queue.items()[position];
            if item.suggested.is_none() || item.is_outdated {
                let mut record = workspace.suggest(text, &Options::default()).unwrap();
                queue.set_record(record.clone());
                record.entities.iter_mut().for_each(|entity| entity.english = None);
                record.alternatives.iter_mut().for_each(|other| other.english = None);
                assert_eq!(queue.items()[position].record(), Some(record));
            }
            let shown = Answer::from(&queue.answer(position).unwrap());
            assert_eq!(shown, Answer::from(&record(&workspace, text)), "{text} at step {at}");
        }
        let (row, stamp) = (random.random_range(0..texts.len()), Stamp { at, ..Stamp::default() });
        let candidate =
            queue.items()[row].candidates().choose(&mut random).map(|one| one.0.clone());
        let edit = match random.random_range(0..6) {
            0 | 1 => queue.reopen(row),
            2 => queue.accept_in_bulk(row, stamp),
            3 => Some(queue.decide(row, Vec::new(), stamp)),
            _ => Some(queue.decide(row, Vec::from_iter(candidate), stamp)),
        };
        assert!(edit.is_none_or(|edit| queue.apply(&edit)));
        workspace.set_decisions(queue.ledger().decisions().clone());
        let changed = queue.take_changed_lessons();
        queue.outdate(0..texts.len(), &changed);
    }
}
