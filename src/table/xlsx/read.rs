//! Reading an xlsx.

use super::{
    Package,
    cells::{self, Position, unescape},
};
use crate::table::{
    Builder, Error, MAX_CELLS, MAX_COLUMNS, Value,
    builder::{text_within, within},
    number,
    xml::{self, Node, attribute, is_set},
};
use rustc_hash::FxHashMap;
use std::io::BufRead;

/// Excel keeps at most 65,490.
const MAX_STYLES: usize = 1 << 20;

pub(in crate::table) fn read(mut package: Package, builder: &mut Builder) -> Result<(), Error> {
    let contents = package.contents()?;
    let mut shared = Shared { is_1904: contents.is_1904, ..Shared::default() };
    if package.has(&contents.strings) {
        shared.read_strings(package.part(&contents.strings)?)?;
    }
    if package.has(&contents.styles) {
        shared.read_styles(package.part(&contents.styles)?)?;
    }
    for sheet in contents.sheets {
        builder.start(&unescape(&sheet.name), sheet.visibility)?;
        read_sheet(package.part(&sheet.part)?, &shared, builder)?;
    }
    Ok(())
}

/// What the cells of every sheet point to.
#[derive(Default)]
struct Shared {
    /// The strings, one after the other, and where each ends.
    text: String,
    ends: Vec<u32>,
    /// The id of each style's format.
    styles: Vec<u32>,
    formats: FxHashMap<u32, String>,
    is_1904: bool,
}

impl Shared {
    fn read_strings(&mut self, part: impl BufRead) -> Result<(), Error> {
        let mut content = Content::default();
        xml::walk(part, |node| {
            if let Node::Close("si") = node {
                self.text.push_str(&unescape(&content.text));
                self.ends.push(self.text.len() as u32);
                content.text.clear();
            }
            text_within(self.text.len())?;
            within(self.ends.len(), MAX_CELLS, "cells")?;
            content.take(&node)
        })
    }

    fn read_styles(&mut self, part: impl BufRead) -> Result<(), Error> {
        // Named styles and conditional formats have elements of the same names.
        let (mut in_formats, mut in_styles) = (false, false);
        xml::walk(part, |node| {
            let id = |tag| xml::number(tag, "numFmtId").unwrap_or(0);
            match node {
                Node::Open("numFmts", _) | Node::Close("numFmts") => in_formats = !in_formats,
                Node::Open("cellXfs", _) | Node::Close("cellXfs") => in_styles = !in_styles,
                _ if self.styles.len() + self.formats.len() > MAX_STYLES => {}
                Node::Open("numFmt", tag) if in_formats => {
                    let format = attribute(tag, "formatCode")
                        .filter(|code| !code.eq_ignore_ascii_case("general"));
                    self.formats.insert(id(tag), format.unwrap_or_default().into());
                }
                Node::Open("xf", tag) if in_styles => self.styles.push(id(tag)),
                _ => {}
            }
            Ok(())
        })
    }

    fn string(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)? as usize;
        Some(&self.text[index.checked_sub(1).map_or(0, |last| self.ends[last] as usize)..end])
    }

    fn format(&self, style: usize) -> &str {
        let id = self.styles.get(style).copied().unwrap_or(0);
        self.formats.get(&id).map_or(number::builtin(id), String::as_str)
    }
}

/// Gathers the text of a string or a cell, without its formula and its phonetic guide.
#[derive(Default)]
struct Content {
    text: String,
    is_in_text: bool,
    is_in_guide: bool,
}

impl Content {
    fn take(&mut self, node: &Node) -> Result<(), Error> {
        match node {
            Node::Open("t" | "v", _) => self.is_in_text = !self.is_in_guide,
            Node::Close("t" | "v") => self.is_in_text = false,
            // Some programs give an inline string a value as well.
            Node::Open("is", _) => self.text.clear(),
            Node::Open("rPh", _) => self.is_in_guide = true,
            Node::Close("rPh") => self.is_in_guide = false,
            Node::Text(text) if self.is_in_text => {
                text_within(self.text.len() + text.len())?;
                self.text.push_str(text);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Reads the cells wherever they are. The sheet's own record of its size is often wrong.
fn read_sheet(part: impl BufRead, shared: &Shared, builder: &mut Builder) -> Result<(), Error> {
    let (mut position, mut content) = (Position::default(), Content::default());
    let (mut row, mut column, mut style, mut kind) = (0, 0, 0, String::new());
    let (mut in_cells, mut has_formula) = (false, false);
    xml::walk(part, |node| {
        let is_hidden = |tag, size| is_set(tag, "hidden") || xml::number(tag, size) == Some(0.0);
        match node {
            Node::Open("sheetData", _) | Node::Close("sheetData") => in_cells = !in_cells,
            Node::Open("c", tag) if in_cells => {
                let [reference, given_style, given_kind] = cells::attributes(tag);
                (row, column) = position.enter_cell(reference.as_deref());
                style = given_style.and_then(|style| style.parse().ok()).unwrap_or(0);
                given_kind.as_deref().unwrap_or("n").clone_into(&mut kind);
                has_formula = false;
                content.text.clear();
            }
            Node::Close("c") if in_cells && !content.text.is_empty() => {
                let (text, format) = (unescape(&content.text), || shared.format(style));
                let value = match kind.as_str() {
                    "s" => {
                        let string =
                            text.trim().parse().ok().and_then(|index| shared.string(index));
                        Value::Text(
                            string.ok_or_else(|| Error::damaged("a cell's text is missing"))?,
                        )
                    }
                    "b" => Value::Truth(matches!(text.trim(), "1" | "true" | "TRUE")),
                    "e" => Value::Error(&text),
                    "d" => number::iso(&text, format()),
                    "n" => match text.trim().parse() {
                        Ok(value) => number::stored(value, format(), shared.is_1904),
                        Err(_) => Value::Text(&text),
                    },
                    _ => Value::Text(&text),
                };
                builder.put(row, column, value)?;
            }
            // The value of a formula that gives text may be empty.
            Node::Close("c") if has_formula && kind != "str" => {
                builder.sheet().unsaved_formulas += 1
            }
            Node::Open("f", _) if in_cells && column < MAX_COLUMNS => {
                has_formula = true;
                let width = &mut builder.sheet().formula_width;
                *width = (column + 1).max(*width);
            }
            Node::Open("row", tag) if in_cells => {
                let row = position.enter_row(tag);
                if is_set(tag, "hidden") || is_set(tag, "customHeight") && is_hidden(tag, "ht") {
                    builder.hide_rows(row..row.saturating_add(1))?;
                }
            }
            Node::Open("col", tag) if is_hidden(tag, "width") => {
                let edge = |name| xml::number::<usize>(tag, name).unwrap_or(0);
                builder.hide_columns(edge("min").saturating_sub(1)..edge("max"))?;
            }
            Node::Open("mergeCell", tag) => {
                cells::area(tag).into_iter().try_for_each(|area| builder.merge(area))?
            }
            _ => content.take(&node)?,
        }
        Ok(())
    })
}
