//! What an OpenDocument spreadsheet hides and merges, and which numbers it pads.

use super::{Error, Extras, Formats, Merge, Package, Value, number};
use crate::table::{
    MAX_CELLS, MAX_COLUMNS, MAX_ROWS,
    builder::{text_within, within},
    xml::{self, Node, attribute},
};
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;
use std::{mem::take, ops::Range};

/// How many cells one padded number is taken to fill, at most.
const REPEATS: usize = 64;

pub(super) fn check_password(package: &mut Package) -> Result<(), Error> {
    xml::walk(package.part("META-INF/manifest.xml")?, |node| match node {
        Node::Open("encryption-data", _) => Err(Error::Password),
        _ => Ok(()),
    })
}

/// What a file's repeated rows and cells come to. calamine spells them all out before any is seen.
#[derive(Default)]
struct Size {
    /// The cells of the finished sheets, and the height and width of the open one.
    cells: usize,
    extent: (usize, usize),
    /// How often the open cell is repeated.
    copies: usize,
    bytes: usize,
}

impl Size {
    fn take(
        &mut self,
        node: &Node,
        rows: &Range<usize>,
        columns: &Range<usize>,
    ) -> Result<(), Error> {
        match node {
            Node::Open("table-cell" | "covered-table-cell", tag)
                if ["value-type", "value", "formula"]
                    .iter()
                    .any(|name| attribute(tag, name).is_some()) =>
            {
                within(rows.end, MAX_ROWS, "rows")?;
                within(columns.end, MAX_COLUMNS, "columns")?;
                self.extent = (rows.end, self.extent.1.max(columns.end));
                within(
                    self.cells.saturating_add(self.extent.0.saturating_mul(self.extent.1)),
                    2 * MAX_CELLS,
                    "cells",
                )?;
                self.copies = rows.len() * columns.len();
            }
            Node::Text(text) => {
                self.bytes = self.bytes.saturating_add(self.copies.saturating_mul(text.len()));
                text_within(self.bytes)?;
            }
            Node::Close("table-cell" | "covered-table-cell") => self.copies = 0,
            Node::Close("table") => {
                self.cells += take(&mut self.extent.0) * take(&mut self.extent.1)
            }
            _ => {}
        }
        Ok(())
    }
}

/// The extras of each sheet, by name. It fails if the file is past a limit.
pub(super) fn extras(
    package: &mut Package,
) -> Result<FxHashMap<String, (Extras, Formats<String>)>, Error> {
    let (mut all, mut name, mut extras) = (FxHashMap::default(), String::new(), Extras::default());
    let (mut rows, mut columns) = (0..0, 0..0);
    let (mut formats, mut is_number) = (Formats::default(), false);
    let mut size = Size::default();
    let is_hidden =
        |tag: &BytesStart| attribute(tag, "visibility").is_some_and(|how| how != "visible");
    xml::walk(package.part("content.xml")?, |node| {
        match node {
            Node::Open("table", tag) => {
                name = attribute(tag, "name").unwrap_or_default().into_owned();
                (rows, columns) = (0..0, 0..0);
            }
            Node::Open("table-column", tag) => {
                columns = next(tag, &columns, "number-columns-repeated");
                extras.hidden_columns.extend(is_hidden(tag).then(|| columns.clone()));
            }
            Node::Open("table-row", tag) => {
                (rows, columns) = (next(tag, &rows, "number-rows-repeated"), 0..0);
                extras.hidden_rows.extend(is_hidden(tag).then(|| rows.clone()));
            }
            Node::Open("table-cell" | "covered-table-cell", tag) => {
                columns = next(tag, &columns, "number-columns-repeated");
                is_number = attribute(tag, "value-type").is_some_and(|kind| kind == "float");
                let (left, top) = (columns.start, rows.start);
                let right = next(tag, &(0..left), "number-columns-spanned").end - 1;
                let bottom = next(tag, &(0..top), "number-rows-spanned").end - 1;
                if (right > left || bottom > top) && extras.merges.len() <= MAX_CELLS {
                    extras.merges.push(Merge { left, top, right, bottom });
                }
            }
            // A cell holds its number as it is shown, which spares reading the styles.
            Node::Text(shown) if is_number && is_padded(shown) => {
                let format = shown.replace(|char: char| char.is_ascii_digit(), "0");
                let places = rows
                    .clone()
                    .flat_map(|row| columns.clone().map(move |column| (row as u32, column as u32)));
                formats.extend(
                    places
                        .take(REPEATS.min(MAX_CELLS - formats.len()))
                        .map(|place| (place, format.clone())),
                );
            }
            Node::Close("table-cell" | "covered-table-cell") => is_number = false,
            Node::Close("table") => {
                drop(all.insert(take(&mut name), (take(&mut extras), take(&mut formats))))
            }
            _ => {}
        }
        size.take(&node, &rows, &columns)
    })?;
    Ok(all)
}

/// Whether a number is shown with zeros that it does not need.
fn is_padded(shown: &str) -> bool {
    let is_plain =
        shown.len() <= 32 && shown.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_plain && shown.parse::<f64>().is_ok_and(|value| value.to_string() != shown)
}

/// The rows or columns after `last`, as many as the attribute `count` says.
fn next(tag: &BytesStart, last: &Range<usize>, count: &str) -> Range<usize> {
    last.end..last.end.saturating_add(xml::number(tag, count).unwrap_or(1).max(1))
}

/// A time such as `PT08H30M00S`.
pub(super) fn duration(text: &str) -> Option<Value<'static>> {
    let mut parts = text.strip_prefix("PT")?.split(['H', 'M', 'S']).map(str::parse::<f64>);
    let [hours, minutes, seconds] = [parts.next()?.ok()?, parts.next()?.ok()?, parts.next()?.ok()?];
    Some(Value::Number((hours + minutes / 60.0 + seconds / 3600.0) / 24.0, number::DURATION))
}
