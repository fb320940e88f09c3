//! Text files: their separator and quotation marks.
//!
//! A csv library reads a stray mark as the start of a cell that swallows its neighbours, so cells
//! are cut here, and one that is not well quoted is taken literally.

use super::{Builder, Error, SAMPLE_BYTES, sheet::Kind};
use std::borrow::Cow;

/// In order of preference.
const SEPARATORS: [u8; 4] = *b"\t,;|";
/// A byte that text never holds, which makes each line one cell.
const NO_SEPARATOR: u8 = 0;

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Error> {
    let text = unpadded(text);
    // Excel's own way to name the separator.
    match text.split_once('\n').map(|(first, rest)| (first.trim_end_matches('\r'), rest)) {
        Some((first, rest)) if first.len() == 5 && first.starts_with("sep=") => {
            parse(rest, first.as_bytes()[4], builder)
        }
        _ => parse(&text, separator(&text), builder),
    }
}

pub(super) fn read_list(text: &str, builder: &mut Builder) -> Result<(), Error> {
    parse(&unpadded(text), NO_SEPARATOR, builder)
}

/// Fixed-width exports pad their fields with NUL, and DOS ends a file with Ctrl-Z.
fn unpadded(text: &str) -> Cow<'_, str> {
    let text = text.strip_suffix('\u{1a}').unwrap_or(text);
    if text.contains('\0') { text.replace('\0', "").into() } else { text.into() }
}

/// The separator that splits most lines, into the most even rows.
fn separator(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let has_tabs = sample.contains('\t');
    let rank = |separator: u8| {
        let (mut widths, mut with_tabs) = (Vec::new(), 0);
        for cell in Cells::new(sample, separator) {
            with_tabs += usize::from(cell.text.contains('\t'));
            if cell.ends_row && (cell.column > 0 || !cell.text.is_empty()) {
                widths.push(cell.column + 1);
            }
        }
        let lines = widths.len();
        widths.retain(|width| *width > 1);
        widths.sort_unstable();
        let commonest = widths.chunk_by(|a, b| a == b).map(<[_]>::len).max()?;
        // Nobody types a tab in a name, so tabs need not be even.
        let score = if separator == b'\t' { widths.len() } else { commonest };
        let tabs_are_guards = has_tabs && separator != b'\t' && with_tabs * 10 < lines;
        (widths.len() * 2 >= lines).then_some(((tabs_are_guards, score), separator))
    };
    let best = SEPARATORS.into_iter().rev().filter_map(rank).max_by_key(|found| found.0);
    best.map_or(NO_SEPARATOR, |found| found.1)
}

pub(super) fn parse(text: &str, separator: u8, builder: &mut Builder) -> Result<(), Error> {
    for Cell { row, column, text, ends_row } in Cells::new(text, separator) {
        // Exports write `="0012"` so that Excel keeps the zeros.
        let guarded = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        let guarded = guarded.filter(|inner| !inner.contains('"'));
        let (text, kind) = guarded.map_or((&*text, Kind::Untyped), |inner| (inner, Kind::Text));
        builder.put_text(row, column, text, kind)?;
        if ends_row {
            builder.reach(row + 1)?;
        }
    }
    Ok(())
}

struct Cell<'a> {
    row: usize,
    column: usize,
    text: Cow<'a, str>,
    ends_row: bool,
}

struct Cells<'a> {
    rest: &'a str,
    separator: u8,
    /// What exports put at a cell's edge so that Excel keeps it as text.
    guards: &'static [char],
    /// Whether the file seems to quote every cell.
    quotes_all: bool,
    /// Whether a space follows every separator, and so belongs to no cell.
    is_spaced: bool,
    row: usize,
    column: usize,
    /// How many cells the row above has.
    width: usize,
    /// What is left of the text from the start of this row.
    from_row: &'a str,
}

impl<'a> Cells<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let guards: &[char] =
            if [b'\t', NO_SEPARATOR].contains(&separator) { &[] } else { &['\t'] };
        let quotes_all = text.starts_with('"') && separator != NO_SEPARATOR;
        let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
        let is_spaced = sample
            .windows(2)
            .all(|pair| pair[0] != separator || pair[1].is_ascii_whitespace() && pair[1] != b'\t');
        Self {
            rest: text,
            separator,
            guards,
            quotes_all,
            is_spaced,
            row: 0,
            column: 0,
            width: 0,
            from_row: text,
        }
    }

    fn is_end(&self, byte: u8) -> bool {
        byte == self.separator || byte == b'\n' || byte == b'\r'
    }

    /// What follows a closing mark, if the cell can end there.
    fn after_closing(&self, rest: &'a str) -> Option<&'a str> {
        let rest = rest.trim_start_matches(|char| char == ' ' || self.guards.contains(&char));
        rest.bytes().next().is_none_or(|byte| self.is_end(byte)).then_some(rest)
    }

    /// A cell that is quoted by the rules of RFC 4180, and what follows it.
    fn quoted(&self, inner: &'a str) -> Option<(Cow<'a, str>, &'a str)> {
        let mut end = inner.find('"')?;
        while inner[end + 1..].starts_with('"') {
            end += 2 + inner[end + 2..].find('"')?;
        }
        let (text, rest) = (&inner[..end], self.after_closing(&inner[end + 1..])?);
        if text.contains('\n') && self.swallows_rows(text, rest) {
            return None;
        }
        let text = text.trim_matches(self.guards);
        Some((
            if text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() },
            rest,
        ))
    }

    /// Whether the marks around `inside` are two stray ones in different rows. Then each line is as
    /// wide as the table, and either the joined row is not, or each starts with an identifier.
    fn swallows_rows(&self, inside: &str, rest: &str) -> bool {
        let count = |text: &str| text.bytes().filter(|byte| *byte == self.separator).count();
        let mut lines = inside.split('\n');
        let (first, last) =
            (lines.next().unwrap_or_default(), lines.next_back().unwrap_or_default());
        let tail = &rest[..rest.find(['\n', '"']).unwrap_or(rest.len())];
        let mut gaps =
            lines.map(count).chain([self.column + count(first), count(last) + count(tail)]);
        if self.width < 2
            || rest[tail.len()..].starts_with('"')
            || !gaps.all(|gaps| gaps + 1 == self.width)
        {
            return false;
        }
        let [own, other] = [self.from_row, last]
            .map(|line| line.split(char::from(self.separator)).next().unwrap_or_default());
        let is_identifier = |cell: &str| {
            cell.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && cell.ends_with(|char: char| char.is_ascii_digit())
        };
        self.column + count(tail) + 1 != self.width
            || own != other
                && own.len() == other.len()
                && is_identifier(own)
                && is_identifier(other)
    }

    /// A cell from a program that wraps each one in marks, and does not double those inside.
    fn wrapped(&self, inner: &'a str) -> Option<(Cow<'a, str>, &'a str)> {
        for (at, mark) in inner.match_indices(['"', '\n', '\r']) {
            if mark != "\"" || inner.as_bytes()[..at].last() == Some(&self.separator) {
                return None;
            } else if let Some(rest) = self.after_closing(&inner[at + 1..]) {
                return Some((inner[..at].trim_matches(self.guards).into(), rest));
            }
        }
        None
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        if self.rest.is_empty() && self.column == 0 {
            return None;
        }
        let start = self.rest.trim_start_matches(self.guards);
        let inner = if self.column > 0 { start.trim_start_matches(' ') } else { start };
        let start = if self.is_spaced { inner } else { start };
        let quoted = inner.strip_prefix('"').and_then(|inner| {
            self.quoted(inner).or_else(|| self.quotes_all.then(|| self.wrapped(inner))?)
        });
        let (text, rest) = quoted.unwrap_or_else(|| {
            let end = start.bytes().position(|byte| self.is_end(byte)).unwrap_or(start.len());
            (start[..end].trim_end_matches(self.guards).into(), &start[end..])
        });
        let ends_row = rest.bytes().next() != Some(self.separator);
        let cell = Cell { row: self.row, column: self.column, text, ends_row };
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.column += 1;
        if ends_row {
            let width = std::mem::take(&mut self.column);
            (self.row, self.from_row) = (self.row + 1, self.rest);
            // A blank line says nothing of the table.
            self.width = if width > 1 { width } else { self.width };
        }
        Some(cell)
    }
}
