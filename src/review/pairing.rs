//! Pairing each column of text with the codes that the table already has for it.

use super::{
    Column,
    header::{Header, share},
    titles::{Title, are_unrelated, classify},
};
use crate::{
    catalog::file::{is_dotted_code, is_lettered, words},
    system::System,
    table::Sheet,
};

/// Pairs the columns `texts` with some of the `others`: by title, and else by position.
pub(super) fn pair(
    system: &'static System,
    sheet: &Sheet,
    header: &Header,
    texts: &[usize],
    others: Vec<usize>,
) -> Vec<Column> {
    let title = |column: usize| classify(system, header.title(column));
    let others = others.into_iter().map(|column| (column, title(column)));
    let (mut codes, others): (Vec<_>, Vec<_>) =
        others.partition(|(column, _)| holds_codes(system, sheet, header, *column));
    let by_title = |&text: &usize| {
        let fits = |code: &(usize, Title), key: &String| matches!(&code.1, Title::Codes(own) if own == key);
        // Where titles repeat, each column takes the leftmost codes that are still free.
        let found = match title(text) {
            Title::Names(key) | Title::MaybeNames(key) => {
                codes.iter().position(|code| fits(code, &key))
            }
            _ => None,
        };
        Column { text, code: found.map(|at| codes.remove(at).0), system }
    };
    let mut columns: Vec<_> = texts.iter().map(by_title).collect();
    // The codes of a column that the user left out are no other's.
    let is_left_out = |key: &String| {
        others.iter().any(|other| matches!(&other.1, Title::Names(own) if own == key))
    };
    codes.retain(|code| !matches!(&code.1, Title::Codes(key) if is_left_out(key)));
    let is_others = |text: usize, code: usize| {
        text.abs_diff(code) > 1 && are_unrelated(system, header.title(text), header.title(code))
    };
    by_position(&mut columns, codes.into_iter().map(|code| code.0).collect(), is_others);
    columns
}

pub(super) fn holds_codes(system: &System, sheet: &Sheet, header: &Header, column: usize) -> bool {
    let title = header.title(column);
    // A field's name such as `P490` or `SSBM` does not say what it holds, as a title in words does.
    let is_opaque = title.is_ascii()
        && (title.contains(|char: char| char.is_ascii_digit())
            || !title.contains(char::is_lowercase));
    match classify(system, title) {
        Title::Codes(_) => true,
        Title::MaybeCodes => {
            let (codes, all) =
                share(sheet, header.rows.end, column, |cell| first_code(system, cell).is_some());
            codes * 2 > all
        }
        Title::Other => is_opaque && holds_full_codes(system, sheet, header.rows.end, column),
        Title::Names(_) | Title::MaybeNames(_) => {
            holds_only_codes(system, sheet, header.rows.end, column)
        }
    }
}

/// Whether most cells from row `top` down are a code and no more, as under 主要诊断 they may be.
pub(super) fn holds_only_codes(system: &System, sheet: &Sheet, top: usize, column: usize) -> bool {
    let (codes, all) = share(sheet, top, column, |cell| is_dotted_code(system, cell));
    codes * 2 > all
}

/// Whether most cells from row `top` down are codes that no amount such as 35.50 looks like.
pub(super) fn holds_full_codes(system: &System, sheet: &Sheet, top: usize, column: usize) -> bool {
    let is_full = |cell: &str| {
        let parts = first_code(system, cell).and_then(system.syntax.split);
        parts.is_some_and(|parts| !parts.extension.is_empty() || is_lettered(parts.standard))
    };
    let (codes, all) = share(sheet, top, column, is_full);
    codes * 2 > all
}

fn first_code<'a>(system: &System, cell: &'a str) -> Option<&'a str> {
    let first = cell.split(['+', ',', ';', '|', '、', '，', '；']).next()?;
    words(system, first).next().filter(|word| is_dotted_code(system, word))
}

/// Gives the columns that have no codes yet those that stand by them, unless `is_others` says of
/// the two positions that the codes are for something else.
fn by_position(
    columns: &mut [Column],
    codes: Vec<usize>,
    is_others: impl Fn(usize, usize) -> bool,
) {
    let texts: Vec<_> = columns.iter().map(|column| column.text).collect();
    let mut lacking: Vec<_> = columns.iter_mut().filter(|column| column.code.is_none()).collect();
    let is_fitting =
        lacking.iter().zip(&codes).all(|(column, code)| !is_others(column.text, *code));
    if lacking.len() == codes.len() && is_fitting {
        lacking.iter_mut().zip(codes).for_each(|(column, code)| column.code = Some(code));
        return;
    }
    let codes_lead =
        lacking.first().zip(codes.first()).is_some_and(|(column, code)| *code < column.text);
    for column in lacking {
        let is_clear = |code: &usize| {
            let between = column.text.min(*code) + 1..column.text.max(*code);
            !texts.iter().any(|text| between.contains(text)) && !is_others(column.text, *code)
        };
        let (before, after) = codes.split_at(codes.partition_point(|code| *code < column.text));
        column.code =
            if codes_lead { before.last() } else { after.first() }.copied().filter(is_clear);
    }
}
