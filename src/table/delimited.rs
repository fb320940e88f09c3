//! Text files: their encoding, separator and quotation marks.

use super::{Budget, Error, Sheet};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{ReaderBuilder, StringRecord};
use encoding_rs::{Encoding, GB18030, UTF_8};
use std::{borrow::Cow, io::Cursor};

/// In order of preference.
const SEPARATORS: [u8; 4] = *b"\t,;|";
/// A byte that text never holds, which makes each line one cell.
const NO_SEPARATOR: u8 = 0;
/// How much of a file decides its encoding and its separator.
const SAMPLE_BYTES: usize = 64 << 10;

/// Turns a text file's bytes into text. A damaged character becomes U+FFFD and spoils no other.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes).decode(bytes).0
}

/// The encoding of a text that starts with `bytes`, unless a byte-order mark says otherwise.
pub(crate) fn encoding(bytes: &[u8]) -> &'static Encoding {
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let guess = detector.guess(Some(b"cn"), Utf8Detection::Allow);
    // One field that a database cut in mid-character makes the detector rule out the truth.
    let faults =
        |encoding: &&'static Encoding| encoding.decode(sample).0.matches('\u{fffd}').count();
    let guess = if guess.is_single_byte() { GB18030 } else { guess };
    [guess, UTF_8].into_iter().min_by_key(faults).unwrap_or(guess)
}

pub(super) fn read(bytes: &[u8]) -> Result<Sheet, Error> {
    let text = table_text(bytes)?;
    // Excel's own way to name the separator.
    match text.split_once('\n').map(|(first, rest)| (first.trim_end_matches('\r'), rest)) {
        Some((first, rest)) if first.len() == 5 && first.starts_with("sep=") => {
            parse(rest, first.as_bytes()[4])
        }
        _ => parse(&text, separator(&text)),
    }
}

pub(super) fn read_list(bytes: &[u8]) -> Result<Sheet, Error> {
    parse(&table_text(bytes)?, NO_SEPARATOR)
}

fn table_text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let text = decode(bytes);
    let start = text.trim_start().bytes().take(9).map(|byte| byte.to_ascii_lowercase());
    let start: Vec<u8> = start.collect();
    let tags = ["<?xml", "<!doctype", "<html", "<table", "<meta"];
    let has_nul = text.contains('\0');
    let is_noise = |char| matches!(char, '\u{1}'..='\u{8}' | '\u{10}'..='\u{1a}' | '\u{fffd}');
    if has_nul && text.contains(is_noise) || text.starts_with("%PDF") {
        Err(Error::Binary)
    } else if tags.iter().any(|tag| start.starts_with(tag.as_bytes())) {
        Err(Error::Markup)
    } else if has_nul {
        // Fixed-width exports pad their fields with it.
        Ok(text.replace('\0', "").into())
    } else {
        Ok(text)
    }
}

/// The separator that splits most lines, into the most even rows.
fn separator(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let evenness = |separator: u8| {
        let mut widths = Vec::new();
        let _ = records(sample, separator, |_, record| {
            widths.push(record.len());
            Ok(())
        });
        let lines = widths.len();
        widths.retain(|width| *width > 1);
        widths.sort_unstable();
        let commonest = widths.chunk_by(|a, b| a == b).map(<[_]>::len).max()?;
        // Nobody types a tab in a name, so tabs need not be even.
        let score = if separator == b'\t' { widths.len() } else { commonest };
        (widths.len() * 2 >= lines).then_some((score, separator))
    };
    let best = SEPARATORS.into_iter().rev().filter_map(evenness).max_by_key(|found| found.0);
    best.map_or(NO_SEPARATOR, |found| found.1)
}

fn parse(text: &str, separator: u8) -> Result<Sheet, Error> {
    let (mut sheet, mut budget) = (Sheet::default(), Budget::default());
    let rows = records(text, separator, |row, record| {
        let mut cells = record.iter().enumerate();
        cells.try_for_each(|(column, cell)| budget.put(&mut sheet, (row, column), unguard(cell)))
    })?;
    budget.reach(&mut sheet, rows)?;
    Ok(sheet)
}

/// Exports write `="0012"` so that Excel keeps the zeros.
fn unguard(cell: &str) -> String {
    let inner = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell).to_owned()
}

/// Calls `visit` with each record and its row, and returns the number of rows, blank ones too.
fn records(
    text: &str,
    separator: u8,
    mut visit: impl FnMut(usize, &StringRecord) -> Result<(), Error>,
) -> Result<usize, Error> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = builder.from_reader(Cursor::new(text));
    let mut record = StringRecord::new();
    let (mut row, mut end, mut reread) = (0, 0, 0);
    loop {
        // The csv crate passes over blank lines, which are rows to us.
        let start = text.len() - text[end..].trim_start_matches(['\r', '\n']).len();
        let gap = &text[end..start];
        row += gap.len() - gap.matches("\r\n").count();
        if !reader.read_record(&mut record).map_err(|_| Error::Binary)? {
            return Ok(row + usize::from(gap.is_empty() && end > 0));
        }
        let raw = text[start..reader.position().byte() as usize].trim_end_matches(['\r', '\n']);
        end = start + raw.len();
        if raw.contains('"') && !is_well_quoted(raw, &record, separator) {
            // A stray mark would swallow the rows after it, so this line is taken literally.
            reread += raw.len();
            if reread > 8 * text.len() {
                return Err(Error::Quotes(row + 1));
            }
            let line = raw.split(['\r', '\n']).next().unwrap_or(raw);
            record = line.split(char::from(separator)).collect();
            end = start + line.len();
            let mut position = csv::Position::new();
            position.set_byte(end as u64);
            let offset = std::io::SeekFrom::Start(end as u64);
            reader.seek_raw(offset, position).map_err(|_| Error::Binary)?;
        }
        visit(row, &record)?;
    }
}

/// Whether `raw` spells `record` by the rules of RFC 4180.
fn is_well_quoted(raw: &str, record: &StringRecord, separator: u8) -> bool {
    let rest = record.iter().try_fold(raw, |rest, cell| {
        let rest = match rest.strip_prefix('"') {
            Some(quoted) => quoted.strip_prefix(&cell.replace('"', "\"\""))?.strip_prefix('"')?,
            None => rest.strip_prefix(cell)?,
        };
        Some(rest.strip_prefix(char::from(separator)).unwrap_or(rest))
    });
    rest == Some("")
}
