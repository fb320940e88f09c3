//! Web pages and MHTML archives, which hospital systems write under the name `.xls`.
//!
//! A page is one sheet, laid out as Excel lays it out: tables one below the other, and a table
//! within a cell starting at that cell.

mod style;

use super::{Builder, Error, MAX_COLUMNS, Merge, Typing, Value, Visibility, decode};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use mail_parser::{
    Encoding, MessageParser, MimeHeaders,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
};
use std::mem::take;
use style::{Styles, attribute};

/// Tables that lay out a page nest a few deep.
const MAX_DEPTH: usize = 64;
/// Elements whose text is not on the page.
const UNSEEN: [&[u8]; 7] =
    [b"style", b"script", b"title", b"xml", b"noframes", b"noscript", b"select"];

/// Elements with no text of their own to leave out: those of a table, whose rows and columns are
/// kept and hidden, and those that never close.
const WITHOUT_TEXT: [&[u8]; 13] = [
    b"table",
    b"tr",
    b"td",
    b"th",
    b"tbody",
    b"thead",
    b"tfoot",
    b"col",
    b"colgroup",
    b"input",
    b"img",
    b"br",
    b"hr",
];

/// Whether the lower-case start of a file is markup. A heading may stand before it.
pub(super) fn starts(text: &str) -> bool {
    let Some((heading, _)) = text.split_once('<') else { return false };
    let openers = ["<?xml", "<!doctype", "<html", "<head", "<body", "<table", "<meta", "<style"];
    let has_cells = text.contains("<tr") && (text.contains("<td") || text.contains("<th"));
    openers.iter().any(|opener| text.starts_with(opener))
        || has_cells && !heading.trim_end().contains([',', ';', '\t', '|', '"', '\n'])
}

/// Whether it is the header of a MIME message.
pub(super) fn starts_archive(text: &str) -> bool {
    let header = || text.lines().take_while(|line| !line.trim().is_empty());
    header().all(|line| line.contains(':') || line.starts_with([' ', '\t']))
        && header().any(|line| line.starts_with("mime-version:"))
}

pub(super) fn read(page: &str, builder: &mut Builder) -> Result<(), Error> {
    let (name, visibility) = listed_sheets(page).next().unwrap_or_default();
    builder.start(&name, visibility)?;
    if lay_out(page, &mut Styles::default(), builder)? { Ok(()) } else { Err(Error::Markup) }
}

pub(super) fn read_archive(bytes: &[u8], builder: &mut Builder) -> Result<(), Error> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let message = MessageParser::default().parse(bytes).ok_or(Error::Markup)?;
    let (mut listed, mut has_cells) = (Vec::new().into_iter(), false);
    let mut styles = Styles::default();
    let sheets = message.parts.iter().filter(|part| part.is_content_type("text", "css"));
    sheets.for_each(|part| styles.add(&decode(part.contents())));
    for part in message.parts.iter().filter(|part| part.is_text_html()) {
        // Templates name one charset and are filled in another, so the bytes decide.
        let raw =
            bytes.get(part.offset_body as usize..part.offset_end as usize).unwrap_or_default();
        let body = match part.encoding {
            Encoding::None => Some(raw.to_vec()),
            Encoding::QuotedPrintable => quoted_printable_decode(raw),
            Encoding::Base64 => base64_decode(raw),
        };
        let page = decode(body.as_deref().unwrap_or(part.contents()));
        if listed.len() == 0 {
            listed = listed_sheets(&page).collect::<Vec<_>>().into_iter();
        }
        // Excel saves a frame that lists the sheets, a strip of tabs, and a page for each sheet.
        let is_tabs = part.content_location().is_some_and(|name| name.ends_with("tabstrip.htm"));
        if !is_tabs && !page.contains("<frameset") {
            let (name, visibility) = listed.next().unwrap_or_default();
            builder.start(&name, visibility)?;
            has_cells |= lay_out(&page, &mut styles, builder)?;
        }
    }
    if has_cells { Ok(()) } else { Err(Error::Markup) }
}

/// The sheets that a comment for Excel names.
fn listed_sheets(page: &str) -> impl Iterator<Item = (String, Visibility)> {
    page.split("<x:ExcelWorksheet>").skip(1).map(|about| {
        let about = about.split("</x:ExcelWorksheet>").next().unwrap_or_default();
        let inside = |tag| about.split_once(tag).and_then(|(_, rest)| rest.split('<').next());
        let visibility = match inside("<x:Visible>") {
            Some("SheetHidden") => Visibility::Hidden,
            Some("SheetVeryHidden") => Visibility::VeryHidden,
            _ => Visibility::Shown,
        };
        let name = inside("<x:Name>").unwrap_or_default().trim();
        (quick_xml::escape::unescape(name).unwrap_or(name.into()).into_owned(), visibility)
    })
}

/// Puts a page's text in the builder's sheet, and says whether it had a table.
fn lay_out(page: &str, styles: &mut Styles, builder: &mut Builder) -> Result<bool, Error> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut layout = Layout {
        builder,
        styles,
        tables: Vec::new(),
        text: String::new(),
        concealed: None,
        height: 0,
    };
    let (mut unseen, mut has_cells): (Option<&[u8]>, _) = (None, false);
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match token {
            Token::EndTag(tag) if unseen == Some(&tag.name[..]) => unseen = None,
            Token::String(sheet) if unseen == Some(&b"style"[..]) => {
                layout.styles.add(&String::from_utf8_lossy(&sheet))
            }
            _ if unseen.is_some() => {}
            Token::StartTag(tag) => {
                unseen =
                    UNSEEN.into_iter().find(|name| *name == &tag.name[..] && !tag.self_closing);
                has_cells |= matches!(&tag.name[..], b"td" | b"th");
                layout.open(&tag)?;
            }
            Token::EndTag(tag) => layout.close(&tag.name)?,
            Token::String(text) => layout.add(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    layout.end_text()?;
    while !layout.tables.is_empty() {
        layout.close(b"table")?;
    }
    Ok(has_cells)
}

struct Layout<'a> {
    builder: &'a mut Builder,
    styles: &'a mut Styles,
    /// The open tables, the innermost last.
    tables: Vec<Table>,
    text: String,
    /// The name of the open element that hides its text, and how many of that name are open.
    concealed: Option<(Vec<u8>, usize)>,
    /// How many rows are in use.
    height: usize,
}

#[derive(Clone, Copy)]
enum Declared {
    Nothing,
    Text,
    /// Excel gives the whole of a number that it shows rounded.
    Number(f64),
}

#[derive(Default)]
struct Table {
    left: usize,
    right: usize,
    next_row: usize,
    row: Option<usize>,
    next_column: usize,
    /// The open cell's column, and what the page says that it holds.
    cell: Option<(usize, Declared)>,
    /// How many columns `<col>` has described.
    described: usize,
    /// For each column, the first row that no cell above spans.
    free_from: Vec<usize>,
    merges: Vec<Merge>,
    is_hidden: bool,
}

impl Layout<'_> {
    fn open(&mut self, tag: &StartTag<()>) -> Result<(), Error> {
        let (name, is_hidden) = (&tag.name[..], self.styles.hides(tag));
        match &mut self.concealed {
            Some((open, depth)) => *depth += usize::from(open == name),
            None if is_hidden && !tag.self_closing && !WITHOUT_TEXT.contains(&name) => {
                self.concealed = Some((name.to_vec(), 1))
            }
            None => {}
        }
        match (name, self.tables.last_mut()) {
            (b"table", _) => self.open_table(is_hidden || self.concealed.is_some())?,
            (b"input", _)
                if !is_hidden
                    && attribute(tag, "type")
                        .is_none_or(|kind| kind.eq_ignore_ascii_case("text")) =>
            {
                self.add(attribute(tag, "value").unwrap_or_default());
            }
            (b"col", Some(table)) => {
                let start = table.left + table.described;
                table.described = (table.described + span(tag, "span")).min(MAX_COLUMNS);
                if is_hidden {
                    self.builder.hide_columns(start..table.left + table.described)?;
                }
            }
            (b"tr", _) => self.open_row(is_hidden)?,
            (b"td" | b"th", _) => self.open_cell(tag)?,
            (b"br" | b"p" | b"div" | b"li" | b"h1" | b"h2" | b"h3", _) => self.break_line()?,
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8]) -> Result<(), Error> {
        if let Some((_, depth)) = self.concealed.as_mut().filter(|open| open.0 == name) {
            *depth -= 1;
        }
        self.concealed.take_if(|open| open.1 == 0);
        if !matches!(name, b"td" | b"th" | b"tr" | b"table" | b"caption") {
            return Ok(());
        }
        self.end_cell()?;
        if let (b"tr", Some(table)) = (name, self.tables.last_mut()) {
            table.row = None;
        }
        let Some(table) = self.tables.pop_if(|_| name == b"table") else { return Ok(()) };
        for merge in table.merges {
            self.builder.merge(Merge { bottom: merge.bottom.min(table.next_row - 1), ..merge })?;
        }
        if let Some(outer) = self.tables.last_mut() {
            outer.next_row = outer.next_row.max(table.next_row);
            outer.next_column = outer.next_column.max(table.right);
            outer.right = outer.right.max(table.right);
        }
        Ok(())
    }

    fn open_table(&mut self, is_hidden: bool) -> Result<(), Error> {
        if self.tables.len() == MAX_DEPTH {
            return Err(Error::Limit(MAX_DEPTH, "tables within each other"));
        }
        self.end_text()?;
        let (mut left, mut next_row, mut is_hidden) = (0, self.height, is_hidden);
        if let Some(outer) = self.tables.last_mut() {
            is_hidden |= outer.is_hidden;
            if let (Some(row), Some((column, _))) = (outer.row, outer.cell) {
                // The cell's room goes to the table.
                outer.merges.pop_if(|merge| (merge.top, merge.left) == (row, column));
                let rows = &self.builder.sheet().rows;
                let is_free = rows.len() <= row + 1
                    && rows.get(row).is_none_or(|cells| cells.len() <= column);
                (left, next_row) = (column, if is_free { row } else { next_row });
            }
        }
        self.concealed = None;
        self.tables.push(Table { left, next_row, is_hidden, ..Table::default() });
        Ok(())
    }

    fn open_row(&mut self, is_hidden: bool) -> Result<(), Error> {
        self.end_cell()?;
        if self.tables.is_empty() {
            self.open_table(false)?;
        }
        let Some(table) = self.tables.last_mut() else { return Ok(()) };
        let row = table.next_row;
        (table.row, table.next_row, table.next_column) = (Some(row), row + 1, table.left);
        self.height = self.height.max(row + 1);
        if is_hidden || table.is_hidden {
            self.builder.hide_rows(row..row + 1)?;
        }
        self.builder.reach(row)
    }

    fn open_cell(&mut self, tag: &StartTag<()>) -> Result<(), Error> {
        self.end_cell()?;
        if self.tables.last().is_none_or(|table| table.row.is_none()) {
            self.open_row(false)?;
        }
        let Some(table) = self.tables.last_mut() else { return Ok(()) };
        let (top, mut left) = (table.row.unwrap_or_default(), table.next_column);
        while table.free_from.get(left).is_some_and(|free| *free > top) {
            left += 1;
        }
        if left >= MAX_COLUMNS {
            return Err(Error::Limit(MAX_COLUMNS, "columns"));
        }
        let (end, below) = (left + span(tag, "colspan"), top + span(tag, "rowspan"));
        if below > top + 1 {
            table.free_from.resize(table.free_from.len().max(end), 0);
            table.free_from[left..end].fill(below);
        }
        if below > top + 1 || end > left + 1 {
            table.merges.push(Merge { left, top, right: end - 1, bottom: below - 1 });
        }
        let declared = match attribute(tag, "x:num").and_then(|number| number.parse().ok()) {
            Some(number) => Declared::Number(number),
            None if self.styles.keeps_text(tag) => Declared::Text,
            None => Declared::Nothing,
        };
        (table.cell, table.next_column) = (Some((left, declared)), end);
        table.right = table.right.max(end);
        if self.styles.hides(tag) && end == left + 1 {
            self.builder.hide_columns(left..end)?;
        }
        Ok(())
    }

    /// Adds text as a browser shows it, with one space for each run of them.
    fn add(&mut self, text: &str) {
        if self.concealed.is_some() {
            return;
        }
        for char in text.chars() {
            match char {
                '\u{a0}' => self.text.push(' '),
                _ if !char.is_ascii_whitespace() => self.text.push(char),
                _ if self.text.ends_with([' ', '\n']) => {}
                _ => self.text.push(' '),
            }
        }
    }

    fn break_line(&mut self) -> Result<(), Error> {
        if self.tables.last().is_none_or(|table| table.cell.is_none()) {
            return self.end_text();
        }
        self.text.truncate(self.text.trim_end().len());
        self.text.push('\n');
        Ok(())
    }

    fn end_cell(&mut self) -> Result<(), Error> {
        // What a cell leaves open ends with it.
        let is_in_cell = self.tables.last().is_some_and(|table| table.cell.is_some());
        self.concealed.take_if(|_| is_in_cell);
        self.end_text()?;
        if let Some(table) = self.tables.last_mut() {
            table.cell = None;
        }
        Ok(())
    }

    /// Puts the text so far in its cell. Outside one, or in one that is taken, it gets a new row.
    fn end_text(&mut self) -> Result<(), Error> {
        let text = take(&mut self.text);
        let text = text.trim();
        if text.is_empty() {
            return Ok(());
        }
        let open = self.tables.last().and_then(|table| table.row.zip(table.cell));
        match open {
            Some((row, (column, declared)))
                if self.builder.sheet().cell(row, column).is_empty() =>
            {
                let value = match (declared, Typing::NUMBERS.apply(Value::Untyped(text))) {
                    (Declared::Number(whole), Value::Number(_, format)) => {
                        Value::Number(whole, format)
                    }
                    (Declared::Text, _) => Value::Text(text),
                    _ => Value::Untyped(text),
                };
                self.builder.put(row, column, value)
            }
            _ => {
                self.height += 1;
                if let Some(table) = self.tables.last_mut() {
                    table.next_row = self.height;
                }
                self.builder.put(self.height - 1, 0, Value::Text(text))
            }
        }
    }
}

/// Browsers take no larger `colspan`, and Excel has no use for a larger `rowspan`.
fn span(tag: &StartTag<()>, name: &str) -> usize {
    let most = if name == "rowspan" { 65_534 } else { 1_000 };
    attribute(tag, name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).clamp(1, most)
}
