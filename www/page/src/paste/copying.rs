//! To and from a spreadsheet, with one row for each of its rows.

use super::coder::Coder;
use crate::answer::{Picks, standing};
use guiyi::{coder::Entity, table};
use leptos::prelude::*;

/// Pasted cells with a line for each row, if one of them holds a line break.
pub fn one_line_each(pasted: &str) -> Option<String> {
    // A spreadsheet puts quotation marks around such a cell.
    let rows = table::read_pasted(pasted.contains('"').then_some(pasted)?).ok()?.rows;
    let is_break = |char| matches!(char, '\r' | '\n');
    rows.iter().flat_map(|row| row.iter()).any(|cell| cell.contains(is_break)).then(|| {
        let lines = rows.iter().map(|cells| {
            Vec::from_iter(cells.iter()).join("\t").replace("\r\n", " ").replace(is_break, " ")
        });
        let ending = if pasted.ends_with(is_break) { "\n" } else { "" };
        lines.collect::<Vec<_>>().join("\n") + ending
    })
}

/// Each line's codes, names and status, and then the catalog's other columns. Blank lines stay.
pub fn result_table(coder: Coder, picks: Picks) -> Vec<Vec<String>> {
    let lines = coder.lines.read();
    let coded = lines.iter().filter_map(|line| {
        let own = coder.answer(line)?.ok()?;
        Some((line.number, picks.in_place_of(&own), standing(picks, &own)))
    });
    let coded: Vec<_> = coded.collect();
    let mut titles = Vec::new();
    for detail in
        coded.iter().flat_map(|(_, record, _)| &record.entities).flat_map(|one| &one.details)
    {
        if !titles.contains(&&detail.title) {
            titles.push(&detail.title);
        }
    }
    let blank = vec![String::new()];
    let mut rows = vec![blank; lines.last().map_or(0, |line| line.number)];
    for (number, record, standing) in &coded {
        let column = |cell: &dyn Fn(&Entity) -> String| {
            record.entities.iter().map(cell).collect::<Vec<_>>().join("; ")
        };
        let details = titles.iter().map(|title| {
            column(&|entity| {
                let detail = entity.details.iter().find(|detail| detail.title == **title);
                detail.map(|detail| detail.value.clone()).unwrap_or_default()
            })
        });
        let own = [
            column(&|one| one.code.clone()),
            column(&|one| one.name.clone()),
            standing.to_string(),
        ];
        rows[number - 1] = own.into_iter().chain(details).collect();
    }
    rows
}
