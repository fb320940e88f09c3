//! Adding columns to a user's xlsx. A sheet that gets some is copied element by element, and
//! every other part byte by byte.

use super::{
    Package,
    append::{Appendix, write_sheet},
    cells::{self, Position},
    write::{self, Archive, MAIN_TYPE},
};
use crate::table::{
    Error, Merge, Sheet, Value, column_letters,
    xml::{self, Node},
};
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
use std::{fmt::Write, io::BufRead, sync::Arc};

/// The columns that one sheet gets.
pub(crate) trait Addition {
    /// Their positions, in order. Whatever the sheet has there from [`Addition::rows`] is dropped.
    fn columns(&self) -> &[usize];
    /// The titles of the first so many. The others are only cleared.
    fn titles(&self) -> &[String];
    /// The rows that get cells.
    fn rows(&self) -> std::ops::Range<usize>;
    /// The row of the titles, if there is one.
    fn header(&self) -> Option<usize>;
    /// The sheet, for those of its own cells that were rewritten.
    fn sheet(&self) -> &Sheet;
    /// Calls `put` with each cell of a row, from the first column on.
    fn cells(&self, row: usize, put: &mut dyn FnMut(Value));
}

/// The workbook with an addition for some of its sheets, or `None` where it cannot be extended:
/// it is no plain xlsx, or its rows are out of order. Of `sheets`, those that an export made take
/// the place of the workbook's, or follow them.
pub(crate) fn extend(
    bytes: &[u8],
    additions: &[Option<impl Addition>],
    sheets: &[Arc<Sheet>],
) -> Result<Option<Vec<u8>>, Error> {
    let mut package = Package::open(bytes)?;
    if !package.is_xlsx() || !is_plain(&mut package)? {
        return Ok(None);
    }
    let own = package.contents()?.sheets;
    let appendix = Appendix::new(&package, sheets.get(own.len()..).unwrap_or_default());
    // A cell that we rewrite may have a formula, which Excel would then miss.
    let may_miss =
        package.has("xl/calcChain.xml") && sheets.iter().any(|sheet| !sheet.rewritten.is_empty());
    let Some(lists) = appendix.lists(&mut package)?.filter(|_| !may_miss) else { return Ok(None) };
    let (mut changed, mut made) = (FxHashMap::default(), FxHashMap::default());
    for ((sheet, addition), whole) in own.into_iter().zip(additions).zip(sheets) {
        made.extend(whole.made.is_some().then(|| (package.position(&sheet.part), whole)));
        let Some(addition) = addition else { continue };
        let tables = package.links(&sheet.part)?.into_iter().filter(|link| link.kind == "table");
        for part in tables.map(|link| link.part).chain([sheet.part]) {
            changed.insert(package.position(&part), (part, addition));
        }
    }
    let mut archive = Archive::new();
    for index in 0..package.archive.len() {
        let list = lists.iter().find(|list| package.position(&list.0) == Some(index));
        let part = package.archive.by_index_raw(index).map_err(Error::damaged)?;
        if list.is_some() || made.contains_key(&Some(index)) {
            archive.start(&String::from_utf8_lossy(part.name_raw()))?;
            archive.xml.extend(list.map(|list| list.1.as_str()));
            made.get(&Some(index)).map_or(Ok(()), |sheet| write_sheet(sheet, &mut archive))?;
            continue;
        }
        let Some((name, addition)) = changed.get(&Some(index)) else {
            archive.flush()?;
            archive.zip.raw_copy_file(part).map_err(Error::damaged)?;
            continue;
        };
        archive.start(&String::from_utf8_lossy(part.name_raw()))?;
        drop(part);
        if !Copier::new(*addition, &mut archive).copy(package.part(name)?)? {
            return Ok(None);
        }
    }
    appendix.write(&package, &mut archive)?;
    Ok(Some(archive.finish()?))
}

/// Excel refuses a template or a workbook with macros under the name `.xlsx`.
fn is_plain(package: &mut Package) -> Result<bool, Error> {
    let (name, mut is_plain) = ("[Content_Types].xml", false);
    if package.has(name) {
        xml::walk(package.part(name)?, |node| {
            is_plain |= matches!(node, Node::Open(_, tag) if xml::attribute(tag, "ContentType").as_deref() == Some(MAIN_TYPE));
            Ok(())
        })?;
    }
    Ok(is_plain)
}

/// Copies a sheet, or one of Excel's tables on it.
struct Copier<'a, A> {
    addition: &'a A,
    archive: &'a mut Archive,
    letters: Vec<String>,
    /// That of the part's elements, with its colon.
    prefix: String,
    position: Position,
    /// The first row that is not written yet.
    next_row: usize,
    /// The XML of our cells that the open row still needs, the last first.
    pending: Vec<(usize, String)>,
    /// That of the row's last cell before ours, whose look our titles take.
    last_style: usize,
    /// How many of our columns have been given a width.
    sized: usize,
    /// The cells of the table, if the part is one that our columns join, and how many columns of
    /// it are written, with the highest id among them.
    table: Option<(Merge, usize, usize)>,
}

impl<'a, A: Addition> Copier<'a, A> {
    fn new(addition: &'a A, archive: &'a mut Archive) -> Self {
        let letters = addition.columns().iter().map(|column| column_letters(*column)).collect();
        let (prefix, position, pending) = Default::default();
        Self {
            addition,
            archive,
            letters,
            prefix,
            position,
            next_row: 0,
            pending,
            last_style: 0,
            sized: 0,
            table: None,
        }
    }

    /// Says whether the rows came in order.
    fn copy(mut self, input: impl BufRead) -> Result<bool, Error> {
        let (mut reader, mut buffer, mut skipped) = (xml::reader(input), Vec::new(), Vec::new());
        // The names of the open elements' second level, such as `sheetData`, and their depth.
        let (mut section, mut depth) = (String::new(), 0);
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer).map_err(Error::damaged)?;
            let (tag, is_empty) = match &event {
                Event::Start(tag) => (tag, false),
                Event::Empty(tag) => (tag, true),
                Event::End(tag) => {
                    depth -= 1;
                    self.close(&section, depth, tag.name().as_ref())?;
                    continue;
                }
                Event::Eof => return Ok(true),
                other => {
                    self.copy_text(other);
                    continue;
                }
            };
            let local = tag.local_name();
            match depth {
                0 => {
                    self.prefix = tag
                        .name()
                        .as_ref()
                        .strip_suffix(local.as_ref())
                        .unwrap_or_default()
                        .to_owned()
                }
                1 => local.as_ref().clone_into(&mut section),
                _ => {}
            }
            let step = match (depth, section.as_str(), local.as_ref()) {
                (3, "sheetData", "c") => self.cell(tag),
                (2, "sheetData", "row") => self.row(tag)?,
                (2, "cols", "col") => self.column(tag),
                (1, _, "sheetData") => self.start_rows(),
                (1, _, "dimension") => Step::Change(self.dimension(tag)),
                (0, _, "table") => self.start_table(tag),
                (1, _, "autoFilter") => {
                    self.widened(tag).map_or(Step::Keep, |area| Step::Change(with_area(tag, area)))
                }
                (1, _, "tableColumns") if self.table.is_some() => {
                    Step::Change(changed(tag, &[("count", None)]))
                }
                (2, "tableColumns", "tableColumn") => self.table_column(tag),
                _ => Step::Keep,
            };
            let written = match &step {
                Step::Keep => tag,
                Step::Change(changed) => changed,
                Step::Drop if is_empty => continue,
                Step::Drop => {
                    reader.read_to_end_into(tag.name(), &mut skipped).map_err(Error::damaged)?;
                    continue;
                }
                Step::GiveUp => return Ok(false),
            };
            // These may get children.
            let may_grow = matches!(local.as_ref(), "row" | "sheetData" | "cols");
            self.archive.xml.extend(["<", written, if is_empty && !may_grow { "/>" } else { ">" }]);
            if !is_empty {
                depth += 1;
            } else if may_grow {
                self.close(&section, depth, tag.name().as_ref())?;
            }
        }
    }

    fn copy_text(&mut self, event: &Event) {
        let (open, close) = match event {
            Event::Decl(_) | Event::PI(_) => ("<?", "?>"),
            Event::CData(_) => ("<![CDATA[", "]]>"),
            Event::Comment(_) => ("<!--", "-->"),
            Event::DocType(_) => ("<!DOCTYPE ", ">"),
            Event::GeneralRef(_) => ("&", ";"),
            _ => ("", ""),
        };
        self.archive.xml.extend([open, event, close]);
    }

    fn close(&mut self, section: &str, depth: usize, name: &str) -> Result<(), Error> {
        match (depth, section) {
            (2, "sheetData") => self.write_cells_before(usize::MAX),
            (1, "sheetData") => self.write_rows_before(usize::MAX)?,
            (1, "cols") => self.write_widths_before(usize::MAX),
            (1, "tableColumns") => self.end_table(),
            _ => {}
        }
        self.archive.xml.extend(["</", name, ">"]);
        Ok(self.archive.flush_if_full()?)
    }

    /// The columns that get a title.
    fn used(&self) -> &'a [usize] {
        &self.addition.columns()[..self.addition.titles().len()]
    }

    fn last_column(&self) -> usize {
        self.used().last().copied().unwrap_or(0)
    }

    /// The sheet's size, which some programs trust, and others write wrongly.
    fn dimension(&self, tag: &BytesStart) -> BytesStart<'static> {
        let (right, bottom) = cells::area(tag).map_or((0, 0), |area| (area.right, area.bottom));
        let bottom = bottom.max(self.addition.rows().end.saturating_sub(1));
        with_area(tag, Merge { left: 0, top: 0, right: right.max(self.last_column()), bottom })
    }

    /// A filter's or a table's cells with our columns, if those are beside it. Else sorting by
    /// the filter would move the rows and leave their codes behind.
    fn widened(&self, tag: &BytesStart) -> Option<Merge> {
        let area = cells::area(tag).filter(|area| Some(area.top) == self.addition.header())?;
        let beyond = self.used().iter().filter(|column| **column > area.right).count();
        let is_beside =
            area.right + beyond >= self.last_column() && area.left < *self.used().first()?;
        is_beside.then_some(Merge { right: area.right.max(self.last_column()), ..area })
    }

    fn start_table(&mut self, tag: &BytesStart) -> Step {
        self.table = self.widened(tag).map(|area| (area, 0, 0));
        self.table.map_or(Step::Keep, |(area, ..)| Step::Change(with_area(tag, area)))
    }

    /// A table names its columns, and Excel insists that the names are those in the cells.
    fn table_column(&mut self, tag: &BytesStart) -> Step {
        let Some((area, written, last_id)) = &mut self.table else { return Step::Keep };
        let column = area.left + *written;
        *written += 1;
        *last_id = xml::number::<u32>(tag, "id").map_or(0, |id| id as usize).max(*last_id);
        match self.used().binary_search(&column) {
            Ok(at) => Step::Change(changed(tag, &[("name", Some(&self.addition.titles()[at]))])),
            Err(_) => Step::Keep,
        }
    }

    fn end_table(&mut self) {
        let Some((area, written, last_id)) = self.table else { return };
        let titles = self.used().iter().zip(self.addition.titles());
        for (id, (_, title)) in (1..).zip(titles.filter(|(at, _)| **at >= area.left + written)) {
            let xml = &mut self.archive.xml;
            let _ =
                write!(xml, "<{}tableColumn id=\"{}\" name=\"", self.prefix, last_id as u64 + id);
            cells::escape(xml, title);
            xml.push_str("\"/>");
        }
    }

    /// Copies a run of columns around ours, which it might otherwise hide.
    fn column(&mut self, tag: &BytesStart) -> Step {
        let edge = |name| xml::number::<usize>(tag, name);
        let Some((first, end)) = edge("min").zip(edge("max")) else { return Step::Keep };
        let mut start = first.saturating_sub(1);
        let inside = start..end;
        let ours = self.used().iter().copied().filter(|column| inside.contains(column));
        for stop in ours.chain([end]) {
            self.write_widths_before(start);
            if start < stop {
                let (min, max) = ((start + 1).to_string(), stop.to_string());
                let run = changed(tag, &[("min", Some(&min)), ("max", Some(&max))]);
                self.archive.xml.extend(["<", &run, "/>"]);
            }
            start = stop.saturating_add(1);
        }
        Step::Drop
    }

    fn write_widths_before(&mut self, end: usize) {
        while let Some(column) = self.used().get(self.sized).filter(|column| **column < end) {
            let width = super::width_for(&self.addition.titles()[self.sized]);
            self.archive.xml.push_str(&write::column(&self.prefix, *column, width, false));
            self.sized += 1;
        }
    }

    fn start_rows(&mut self) -> Step {
        if self.sized < self.used().len() {
            self.archive.xml.extend(["<", &self.prefix, "cols>"]);
            self.write_widths_before(usize::MAX);
            self.archive.xml.extend(["</", &self.prefix, "cols>"]);
        }
        Step::Keep
    }

    fn row(&mut self, tag: &BytesStart) -> Result<Step, Error> {
        let row = self.position.enter_row(tag);
        if row < self.next_row {
            return Ok(Step::GiveUp);
        }
        self.write_rows_before(row)?;
        self.prepare(row);
        // `spans` is a hint of the row's columns, which would be wrong now.
        Ok(Step::Change(changed(
            tag,
            &[("spans", None), ("r", Some(&(row as u64 + 1).to_string()))],
        )))
    }

    /// Writes the rows that the sheet leaves out and we have cells for.
    fn write_rows_before(&mut self, end: usize) -> Result<(), Error> {
        let rows = self.addition.rows();
        for row in self.next_row.max(rows.start)..end.min(rows.end) {
            self.prepare(row);
            if !self.pending.is_empty() {
                let _ = write!(self.archive.xml, "<{}row r=\"{}\">", self.prefix, row + 1);
                self.write_cells_before(usize::MAX);
                self.archive.xml.extend(["</", &self.prefix, "row>"]);
                self.archive.flush_if_full()?;
            }
        }
        Ok(())
    }

    fn prepare(&mut self, row: usize) {
        (self.next_row, self.last_style) = (row.saturating_add(1), 0);
        if !self.addition.rows().contains(&row) {
            return;
        }
        let mut columns = self.addition.columns().iter().zip(&self.letters);
        self.addition.cells(row, &mut |value| {
            if let Some((column, letters)) = columns.next().filter(|_| !value.is_empty()) {
                let mut xml = String::new();
                cells::write(&mut xml, &self.prefix, (letters, row), 0, value);
                self.pending.push((*column, xml));
            }
        });
        let sheet = self.addition.sheet();
        for &(_, column) in sheet.rewritten.range((row, 0)..(row + 1, 0)) {
            let mut xml = String::new();
            cells::write(
                &mut xml,
                &self.prefix,
                (&column_letters(column), row),
                0,
                sheet.value(row, column),
            );
            self.pending.push((column, xml));
        }
        self.pending.sort_by_key(|cell| std::cmp::Reverse(cell.0));
    }

    fn write_cells_before(&mut self, end: usize) {
        let is_header = self.addition.header() == Some(self.next_row - 1) && self.last_style > 0;
        while let Some((_, xml)) = self.pending.pop_if(|(column, _)| *column < end) {
            match xml.split_once(' ').filter(|_| is_header) {
                Some((name, rest)) => {
                    let _ = write!(self.archive.xml, "{name} s=\"{}\" {rest}", self.last_style);
                }
                None => self.archive.xml.push_str(&xml),
            }
        }
    }

    fn cell(&mut self, tag: &BytesStart) -> Step {
        let [reference, style, _] = cells::attributes(tag);
        let (row, column) = self.position.enter_cell(reference.as_deref());
        if row != self.position.row {
            return Step::GiveUp;
        }
        if self.addition.rows().contains(&row)
            && self.addition.columns().binary_search(&column).is_ok()
        {
            return Step::Drop;
        }
        self.write_cells_before(column);
        self.last_style = style.and_then(|style| style.parse().ok()).unwrap_or(0);
        if self.pending.pop_if(|cell| cell.0 == column).is_some() {
            let (letters, value) =
                (column_letters(column), self.addition.sheet().value(row, column));
            cells::write(
                &mut self.archive.xml,
                &self.prefix,
                (&letters, row),
                self.last_style,
                value,
            );
            return Step::Drop;
        }
        match reference {
            Some(_) => Step::Keep,
            // It can no longer count on coming next.
            None => Step::Change(changed(
                tag,
                &[("r", Some(&format!("{}{}", column_letters(column), row as u64 + 1)))],
            )),
        }
    }
}

/// What becomes of an element.
enum Step {
    Keep,
    Change(BytesStart<'static>),
    Drop,
    GiveUp,
}

fn with_area(tag: &BytesStart, area: Merge) -> BytesStart<'static> {
    changed(tag, &[("ref", Some(&cells::reference(area)))])
}

/// The tag with some attributes set, or removed where there is no value.
fn changed(tag: &BytesStart, changes: &[(&str, Option<&str>)]) -> BytesStart<'static> {
    let mut content = tag.name().as_ref().to_owned();
    let name_length = content.len();
    for (name, value) in changes {
        if let Some(value) = value {
            content.extend([" ", name, "=\""]);
            cells::escape(&mut content, value);
            content.push('"');
        }
    }
    for kept in tag.attributes().with_checks(false).map_while(Result::ok) {
        if changes.iter().all(|change| change.0 != kept.key.as_ref()) {
            let mark = if kept.value.contains('"') { "'" } else { "\"" };
            content.extend([" ", kept.key.as_ref(), "=", mark, &kept.value, mark]);
        }
    }
    BytesStart::from_content(content, name_length)
}
