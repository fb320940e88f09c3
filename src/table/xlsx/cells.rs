//! How a sheet's XML spells places and cells.

use crate::table::{
    Merge, Value, column_letters,
    xml::{self, attribute},
};
use quick_xml::events::BytesStart;
use std::{borrow::Cow, fmt::Write};

/// The row and column of a reference such as `C12`, from 0.
pub(super) fn place(reference: &str) -> Option<(usize, usize)> {
    let (letters, digits) =
        reference.split_at(reference.find(|char: char| !char.is_ascii_alphabetic())?);
    let letters = (1..=3).contains(&letters.len()).then_some(letters)?.bytes();
    let column = letters
        .fold(0, |sum, letter| sum * 26 + usize::from(letter.to_ascii_uppercase() - b'A') + 1);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)? as usize, column - 1))
}

/// The cells of an element's `ref`, such as `A1:C12`.
pub(super) fn area(tag: &BytesStart) -> Option<Merge> {
    let reference = attribute(tag, "ref")?;
    let (first, last) = reference.split_once(':').unwrap_or((&reference, &reference));
    let ((top, left), (bottom, right)) = (place(first)?, place(last)?);
    Some(Merge { left, top, right, bottom })
}

pub(super) fn reference(Merge { left, top, right, bottom }: Merge) -> String {
    format!("{}{}:{}{}", column_letters(left), top + 1, column_letters(right), bottom + 1)
}

/// Follows rows and cells, which may leave out their places and then come next.
#[derive(Default)]
pub(super) struct Position {
    pub row: usize,
    next_row: usize,
    next_column: usize,
}

impl Position {
    pub fn enter_row(&mut self, tag: &BytesStart) -> usize {
        let given = xml::number::<u32>(tag, "r").and_then(|number| number.checked_sub(1));
        self.row = given.map_or(self.next_row, |row| row as usize);
        (self.next_row, self.next_column) = (self.row.saturating_add(1), 0);
        self.row
    }

    pub fn enter_cell(&mut self, reference: Option<&str>) -> (usize, usize) {
        let (row, column) = reference.and_then(place).unwrap_or((self.row, self.next_column));
        self.next_column = column + 1;
        (row, column)
    }
}

/// A cell's place, style and type, read in one pass over its attributes.
pub(super) fn attributes<'a>(tag: &'a BytesStart) -> [Option<Cow<'a, str>>; 3] {
    let mut found = [None, None, None];
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        if let Some(at) = ["r", "s", "t"].iter().position(|name| attribute.key.as_ref() == *name) {
            found[at] = Some(attribute.value);
        }
    }
    found
}

/// Appends a cell. `prefix` is that of the sheet's elements, with its colon.
pub(super) fn write(
    out: &mut String,
    prefix: &str,
    (letters, row): (&str, usize),
    style: usize,
    value: Value,
) {
    let _ = write!(out, "<{prefix}c r=\"{letters}{}\"", row + 1);
    if style > 0 {
        let _ = write!(out, " s=\"{style}\"");
    }
    let _ = match value {
        _ if value.is_empty() => return out.push_str("/>"),
        Value::Number(value, _) if value != 0.0 && !(1e-5..1e15).contains(&value.abs()) => {
            write!(out, "><{prefix}v>{value:E}</{prefix}v>")
        }
        Value::Number(value, _) => write!(out, "><{prefix}v>{value}</{prefix}v>"),
        Value::Truth(truth) => write!(out, " t=\"b\"><{prefix}v>{}</{prefix}v>", u8::from(truth)),
        Value::Error(text) if ERRORS.contains(&text) => {
            write!(out, " t=\"e\"><{prefix}v>{text}</{prefix}v>")
        }
        Value::Text(text) | Value::Untyped(text) | Value::Error(text) => {
            let is_spaced = text.trim().len() < text.len() || text.contains('\n');
            let space = if is_spaced { " xml:space=\"preserve\"" } else { "" };
            let _ = write!(out, " t=\"inlineStr\"><{prefix}is><{prefix}t{space}>");
            escape(out, text);
            write!(out, "</{prefix}t></{prefix}is>")
        }
    };
    let _ = write!(out, "</{prefix}c>");
}

const ERRORS: [&str; 7] = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

/// Appends text. What XML cannot hold becomes `_xHHHH_`, and so does the `_` of text like that.
pub(super) fn escape(out: &mut String, text: &str) {
    for (at, char) in text.char_indices() {
        match char {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\r' => out.push_str("&#13;"),
            '\t' | '\n' => out.push(char),
            '_' if escaped(&text[at..]).is_none() => out.push(char),
            '_' | ..'\u{20}' | '\u{fffe}' | '\u{ffff}' => {
                let _ = write!(out, "_x{:04X}_", u32::from(char));
            }
            _ => out.push(char),
        }
    }
}

pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(char) = rest.chars().next() {
        let unit = escaped(rest);
        match unit {
            Some(unit) => units.push(unit),
            None => units.extend_from_slice(char.encode_utf16(&mut [0; 2])),
        }
        rest = &rest[unit.map_or(char.len_utf8(), |_| "_xHHHH_".len())..];
    }
    String::from_utf16_lossy(&units).into()
}

/// The UTF-16 unit of the `_xHHHH_` that `text` starts with.
fn escaped(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}
