//! Our Tables 3 to 7 beside those of Yan et al. (2020), as Markdown. Theirs are in brackets.

use super::{
    labelled::{Grain, Labelled},
    report::{Report, Scored, Share},
};
use crate::coder::{Engine, Method, Options};
use anyhow::Result;
use std::{collections::BTreeSet, io::Write};

/// Table 3's rows, with the paper's accuracy on one entry, on several, and in all.
const METHODS: [(Method, &str, [&str; 3]); 8] = [
    (Method::EditDistance, "edit-distance", ["50.8", "", "48.3"]),
    (Method::Bm25, "bm25", ["88.6", "", "84.2"]),
    (Method::Unconstrained, "unconstrained", ["87.5", "24.5", "84.3"]),
    (Method::Constrained, "constrained", ["88.5", "32.7", "85.6"]),
    (Method::Refined, "refined", ["90.2", "40.9", "87.7"]),
    (Method::FineTuned, "fine-tuned", ["90.2", "40.9", "87.7"]),
    (Method::Reranked, "reranked", ["91.1", "52.4", "89.3"]),
    (Method::Default, "default", ["", "", ""]),
];

fn cell(ours: f32, theirs: &str) -> String {
    if theirs.is_empty() { format!("{ours:.1}") } else { format!("{ours:.1} ({theirs})") }
}

fn heading(out: &mut impl Write, title: &str, columns: &[&str]) -> Result<()> {
    Ok(writeln!(
        out,
        "\n### {title}\n\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    )?)
}

/// Writes how often `holds`, for rows with one entry, with several, and all.
fn write_by_count(
    out: &mut impl Write,
    name: &str,
    report: &Report,
    theirs: [&str; 3],
    holds: impl Fn(&Scored) -> bool,
) -> Result<()> {
    let cells =
        [1..2, 2..usize::MAX, 0..usize::MAX].into_iter().zip(theirs).map(|(counts, theirs)| {
            let rows = report.rows.iter().filter(|row| counts.contains(&row.row.labels.len()));
            cell(Share::of(rows.map(&holds)).percent(), theirs)
        });
    Ok(writeln!(out, "| {name} | {} |", cells.collect::<Vec<_>>().join(" | "))?)
}

/// Writes Tables 3 to 6. The engine needs a refiner.
pub fn write_methods(out: &mut impl Write, engine: &Engine, rows: &[Labelled]) -> Result<()> {
    let by_count = ["one entry", "several", "all"];
    heading(out, "Table 3: strict accuracy", &[&["`--method`"], &by_count[..]].concat())?;
    let mut reports = Vec::new();
    for (method, name, theirs) in METHODS {
        let report = Report::new(engine, &method.options(), rows, Grain::Entry)?;
        write_by_count(out, &format!("`{name}`"), &report, theirs, |row| row.judgement.is_exact())?;
        reports.push(report);
    }
    let [_, bm25, unconstrained, constrained, _, _, reranked, default] = &reports[..] else {
        unreachable!()
    };

    heading(out, "Table 4: the right number of entries", &[&["method"], &by_count[..]].concat())?;
    let counted = |row: &Scored| {
        row.record.entities.iter().filter(|entity| entity.rule.is_none()).count()
            == row.row.labels.len()
    };
    let split = |row: &Scored| {
        engine.catalog().system().clean(&row.row.text).text().split('+').count()
            == row.row.labels.len()
    };
    write_by_count(out, "`bm25`", bm25, ["100", "", "96.3"], counted)?;
    write_by_count(out, "splitting at `+`", bm25, ["96.6", "70.3", "95.6"], split)?;
    write_by_count(out, "`reranked`", reranked, ["98.6", "76.4", "97.7"], counted)?;
    write_by_count(out, "`default`", default, ["", "", ""], counted)?;

    heading(out, "Table 5: names outside the catalog", &["method", "share of the names written"])?;
    for (name, report, theirs) in
        [("unconstrained", unconstrained, "8.3"), ("constrained", constrained, "0")]
    {
        let entities = report.rows.iter().flat_map(|row| &row.record.entities);
        writeln!(
            out,
            "| `{name}` | {} |",
            cell(Share::of(entities.map(|e| e.code.is_empty())).percent(), theirs)
        )?;
    }

    heading(
        out,
        "Table 6: candidates",
        &["source", "entries for each mention", "recall of the right entries"],
    )?;
    let beam = |beam| Options { beam, ..Method::Constrained.options() };
    for (name, options, theirs) in [
        ("BM25", Options { rerank: false, ..Method::Bm25.options() }, ["10", "86"]),
        ("beam 2", beam(2), ["2.4", "88"]),
        ("beam 3", beam(3), ["3.7", "88.7"]),
        ("beam 5", beam(5), ["5.2", "89.1"]),
        ("beam 7", beam(7), ["7.3", "89.2"]),
        ("our pool", Options { rerank: false, ..Options::default() }, ["", ""]),
    ] {
        let (mut offered, mut found) = (0, Vec::new());
        for row in rows {
            let run = engine.answer(&row.text, &options, None, false)?.1;
            let entries =
                run.iter().flat_map(|run| &run.candidates).flat_map(|candidate| &candidate.entries);
            let names: BTreeSet<_> = entries.map(|id| &engine.catalog().entry(*id).name).collect();
            offered += names.len();
            found.extend(
                row.labels
                    .iter()
                    .map(|label| label.name.as_ref().is_some_and(|name| names.contains(name))),
            );
        }
        let (offered, recall) = (offered as f32 / rows.len() as f32, Share::of(found).percent());
        writeln!(out, "| {name} | {} | {} |", cell(offered, theirs[0]), cell(recall, theirs[1]))?;
    }
    Ok(())
}

/// Writes Table 7. `accuracy` trains and scores a generator, given whether its input and its output
/// are words.
pub fn write_granularity(
    out: &mut impl Write,
    accuracy: impl Fn([bool; 2]) -> Result<f32>,
) -> Result<()> {
    heading(out, "Table 7: characters against words", &["output", "words in", "characters in"])?;
    for (name, writes_words, theirs) in
        [("words", true, ["81.2", "83.6"]), ("characters", false, ["82.5", "84.3"])]
    {
        let [words, characters] = [true, false].map(|reads| accuracy([reads, writes_words]));
        let (words, characters) = (cell(words?, theirs[0]), cell(characters?, theirs[1]));
        writeln!(out, "| {name} | {words} | {characters} |")?;
    }
    Ok(())
}
