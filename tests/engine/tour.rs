//! Each claim of the trace view's tour, checked against the weights.
//!
//! If new weights fail one, find another example for its row of `kb/procedures/tour.tsv`.

use guiyi::{
    catalog::Catalog,
    procedure::{
        Engine, Entity, Model, Options, Trace,
        trace::{Fate, Source},
    },
};
use std::{collections::BTreeSet, sync::LazyLock};

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Model::bundled().unwrap(), Catalog::builtin()));

fn codes<'a>(entities: impl IntoIterator<Item = &'a Entity>) -> BTreeSet<&'a str> {
    entities.into_iter().map(|entity| entity.code.as_str()).collect()
}

/// The codes that the steps spell.
fn written(trace: &Trace) -> BTreeSet<&str> {
    codes(trace.names.iter().map(|name| &name.entity))
}

/// An effect's example, traced by the default method, and its right codes, which that run gives.
fn example(effect: &str) -> (Trace, BTreeSet<&'static str>) {
    let rows = include_str!("../../kb/procedures/tour.tsv").lines();
    let mut rows = rows.map(|row| row.split('\t').collect::<Vec<_>>());
    let row = rows.find(|row| row[0] == effect).unwrap();
    let [_, text, answer, _gloss] = row[..] else { panic!("{effect} needs four cells") };
    let (trace, answer) =
        (ENGINE.explain(text, &Options::default()).unwrap(), answer.split(' ').collect());
    assert_eq!(codes(&trace.record.entities), answer, "{text}");
    (trace, answer)
}

fn again(trace: &Trace, options: Options) -> Trace {
    ENGINE.explain(&trace.record.text, &options).unwrap()
}

#[test]
fn one_phrase_is_written_as_several_entries() {
    let (trace, answer) = example("several");
    assert!(answer.len() > 1);
    assert_eq!(written(&trace), answer);
}

#[test]
fn the_mask_overrules_the_model_which_alone_invents_a_name() {
    let (trace, answer) = example("mask");
    assert_eq!(written(&trace), answer);
    assert!(trace.steps.iter().any(|step| step.overruled));
    let free = again(&trace, Options { constrain: false, ..Options::default() });
    assert!(codes(&free.record.entities).contains(""));
}

#[test]
fn several_paths_finish_and_the_re_ranker_corrects_the_top_one() {
    let (trace, answer) = example("rerank");
    assert!(trace.beam.iter().filter(|node| node.fate == Fate::Finished).count() > 1);
    assert_ne!(written(&trace), answer);
    let chosen = &trace.candidates[trace.chosen.unwrap()];
    assert!(chosen.rank_before > 0 && chosen.reranker.is_some());
    assert_ne!(chosen.source, Source::ExactName);
}

#[test]
fn whatever_is_forced_ends_in_a_name_of_the_catalog_and_has_no_confidence() {
    let (trace, _) = example("several");
    for token in &trace.steps[1].allowed {
        let prefix = vec![trace.steps[0].token.to_string(), token.to_string()];
        let forced = again(&trace, Options { prefix, beam: 1, ..Options::default() });
        assert!(!forced.names.is_empty() && !written(&forced).contains(""), "{token}");
        assert_eq!(forced.calibration, None);
    }
}
