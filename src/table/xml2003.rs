//! Excel's XML Spreadsheet 2003, which hospital systems write under the name `.xls`.

use super::{
    Builder, Error, MAX_COLUMNS, Merge, Value, Visibility, number,
    xml::{self, Node, attribute, is_set},
};
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;
use std::{mem::take, ops::Range};

/// Whether the lower-case start of a file is that of such a workbook.
pub(super) fn starts(text: &str) -> bool {
    let mut tags = text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    let root = tags.next().and_then(|tag| tag.split([' ', '\t', '\r', '\n', '>']).next());
    text.starts_with('<') && root.and_then(|name| name.rsplit(':').next()) == Some("workbook")
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Error> {
    // The declaration may name the encoding that the text has left behind.
    let text = text.trim_start();
    let declared = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    let mut reader = Reader::default();
    xml::walk(declared.map_or(text, |parts| parts.1).as_bytes(), |node| reader.take(node, builder))
}

#[derive(Default)]
struct Reader {
    /// The number format of each style.
    formats: FxHashMap<String, String>,
    column_styles: Vec<(Range<usize>, String)>,
    row_style: Option<String>,
    /// That of the open `Style` or `Cell`.
    style: String,
    rows: Range<usize>,
    columns: Range<usize>,
    kind: String,
    text: String,
    is_in_comment: bool,
}

impl Reader {
    fn take(&mut self, node: Node, builder: &mut Builder) -> Result<(), Error> {
        let text = |tag, name| attribute(tag, name).map(String::from);
        match node {
            Node::Open("Comment", _) => self.is_in_comment = true,
            Node::Close("Comment") => self.is_in_comment = false,
            _ if self.is_in_comment => {}
            Node::Open("Style", tag) => self.style = text(tag, "ID").unwrap_or_default(),
            Node::Open("NumberFormat", tag) => {
                let format = text(tag, "Format").unwrap_or_default();
                self.formats.insert(take(&mut self.style), spelled_out(&format).to_owned());
            }
            Node::Open("Worksheet", tag) => {
                builder.start(&text(tag, "Name").unwrap_or_default(), Visibility::Shown)?;
                (self.rows, self.columns, self.column_styles) = Default::default();
            }
            Node::Open("Column", tag) => {
                self.columns = next(tag, &self.columns, "Span");
                let style = text(tag, "StyleID").filter(|_| self.column_styles.len() < MAX_COLUMNS);
                self.column_styles.extend(style.map(|style| (self.columns.clone(), style)));
                if is_set(tag, "Hidden") {
                    builder.hide_columns(self.columns.clone())?;
                }
            }
            Node::Open("Row", tag) => {
                (self.rows, self.columns) = (next(tag, &self.rows, "Span"), 0..0);
                self.row_style = text(tag, "StyleID");
                if is_set(tag, "Hidden") {
                    builder.hide_rows(self.rows.clone())?;
                }
            }
            Node::Open("Cell", tag) => {
                self.columns = next(tag, &self.columns, "MergeAcross");
                let (left, top) = (self.columns.start, self.rows.start);
                let style = text(tag, "StyleID").or_else(|| self.row_style.clone());
                self.style = style.unwrap_or_else(|| self.column_style(left));
                let bottom = top.saturating_add(xml::number(tag, "MergeDown").unwrap_or(0));
                builder.merge(Merge { left, top, right: self.columns.end - 1, bottom })?;
            }
            Node::Open("Data" | "Visible", tag) => {
                self.kind = text(tag, "Type").unwrap_or_default();
                self.text.clear();
            }
            Node::Text(text) => self.text.push_str(text),
            Node::Close("Data") => {
                builder.put(self.rows.start, self.columns.start, self.value())?
            }
            Node::Close("Visible") => match self.text.trim() {
                "SheetHidden" => builder.sheet().visibility = Visibility::Hidden,
                "SheetVeryHidden" => builder.sheet().visibility = Visibility::VeryHidden,
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn column_style(&self, column: usize) -> String {
        let at = self.column_styles.partition_point(|styled| styled.0.end <= column);
        let styled = self.column_styles.get(at).filter(|styled| styled.0.contains(&column));
        styled.map(|styled| styled.1.clone()).unwrap_or_default()
    }

    fn value(&self) -> Value<'_> {
        let format = self.formats.get(&self.style).map_or("", String::as_str);
        match (self.kind.as_str(), self.text.trim().parse()) {
            ("Number", Ok(value)) => Value::Number(value, format),
            ("Boolean", Ok(value)) => Value::Truth(value != 0.0),
            ("DateTime", _) => number::iso(self.text.trim(), format),
            ("Error", _) => Value::Error(&self.text),
            _ => Value::Text(&self.text),
        }
    }
}

/// The rows or columns of an element that comes after `last`, unless it gives its own place.
fn next(tag: &BytesStart, last: &Range<usize>, span: &str) -> Range<usize> {
    let index = xml::number::<usize>(tag, "Index").and_then(|index| index.checked_sub(1));
    let start = index.unwrap_or(last.end);
    start..start.saturating_add(xml::number(tag, span).unwrap_or(0)).saturating_add(1)
}

/// Some formats go by a name.
fn spelled_out(format: &str) -> &str {
    match format {
        "General" | "General Number" | "Yes/No" | "True/False" | "On/Off" => "",
        "Fixed" => "0.00",
        "Standard" | "Currency" | "Euro Currency" => "#,##0.00",
        "Percent" => "0.00%",
        "Scientific" => "0.00E+00",
        "General Date" => number::DATE_TIME,
        "Short Date" | "Medium Date" | "Long Date" => number::DATE,
        "Short Time" | "Medium Time" | "Long Time" => "h:mm:ss",
        _ => format,
    }
}
