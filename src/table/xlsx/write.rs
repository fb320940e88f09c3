//! Writing a new workbook, row by row. Only its packed bytes are held.

use super::{cells, check};
use crate::table::{Error, Merge, Place, Value, Visibility, column_letters};
use rustc_hash::FxHashMap;
use std::{
    fmt::Write as _,
    io::{self, Cursor, Write},
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub(super) const DECLARATION: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
pub(super) const SCHEMAS: &str = "http://schemas.openxmlformats.org";
/// What an xlsx's list of types calls its main part.
pub(super) const MAIN_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml";
/// The style of text, which stays text when someone edits it, and that of titles.
const TEXT: usize = 1;
const TITLE: usize = 2;
/// Ids below this are Excel's own.
const FIRST_FORMAT_ID: usize = 164;
const NAME_UNITS: usize = 31;

/// A zip archive in memory, with a buffer in front of its compressor.
pub(super) struct Archive {
    pub zip: ZipWriter<Cursor<Vec<u8>>>,
    pub xml: String,
}

impl Archive {
    pub fn new() -> Self {
        Self { zip: ZipWriter::new(Cursor::new(Vec::new())), xml: String::new() }
    }

    pub fn start(&mut self, name: &str) -> io::Result<()> {
        self.flush()?;
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        // Higher levels take twice the time, and save a tenth.
        Ok(self.zip.start_file(name, options.compression_level(Some(3)))?)
    }

    pub fn flush_if_full(&mut self) -> io::Result<()> {
        if self.xml.len() < 64 << 10 { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if !self.xml.is_empty() {
            self.zip.write_all(self.xml.as_bytes())?;
        }
        self.xml.clear();
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        self.flush()?;
        Ok(self.zip.finish()?.into_inner())
    }
}

/// How a sheet looks.
#[derive(Default)]
pub(crate) struct Look<'a> {
    pub name: &'a str,
    pub visibility: Visibility,
    /// Each column's width, and whether it is hidden.
    pub columns: Vec<(u32, bool)>,
    /// The row of titles, which is bold and stays in view.
    pub header: Option<usize>,
    pub merges: &'a [Merge],
}

pub(crate) struct Writer {
    archive: Archive,
    sheets: Vec<(String, Visibility)>,
    /// The style of each number format.
    styles: FxHashMap<String, usize>,
    letters: Vec<String>,
    header: Option<usize>,
    /// What closes the open sheet.
    ending: String,
    row: usize,
}

impl Default for Writer {
    fn default() -> Self {
        let (sheets, styles, letters, ending) = Default::default();
        Self { archive: Archive::new(), sheets, styles, letters, header: None, ending, row: 0 }
    }
}

impl Writer {
    /// Starts a sheet. A name that Excel would refuse is mended.
    pub fn sheet(&mut self, look: &Look) -> Result<(), Error> {
        self.archive.xml.push_str(&self.ending);
        self.sheets.push((self.free_name(look.name), look.visibility));
        self.archive.start(&format!("xl/worksheets/sheet{}.xml", self.sheets.len()))?;
        (self.row, self.header) = (0, look.header);
        let xml = &mut self.archive.xml;
        let _ = write!(xml, "{DECLARATION}<worksheet xmlns=\"{SCHEMAS}/spreadsheetml/2006/main\">");
        // More frozen rows would leave a small screen none to scroll.
        if let Some(rows) = look.header.map(|row| row + 1).filter(|rows| *rows <= 8) {
            let pane = format!("ySplit=\"{rows}\" topLeftCell=\"A{}\"", rows + 1);
            let _ = write!(
                xml,
                "<sheetViews><sheetView workbookViewId=\"0\"><pane {pane} activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>"
            );
        }
        let columns = look.columns.iter().enumerate();
        let columns = columns.map(|(at, (width, is_hidden))| column("", at, *width, *is_hidden));
        xml.push_str(&wrapped("cols", columns));
        xml.push_str("<sheetData>");
        let merges = look
            .merges
            .iter()
            .map(|merge| format!("<mergeCell ref=\"{}\"/>", cells::reference(*merge)));
        self.ending = format!("</sheetData>{}</worksheet>", wrapped("mergeCells", merges));
        Ok(())
    }

    /// Writes the next row. `place` names it, should it not fit.
    pub fn row<'a>(
        &mut self,
        values: impl IntoIterator<Item = Value<'a>>,
        is_hidden: bool,
        place: impl Fn() -> Place,
    ) -> Result<(), Error> {
        check((self.row, 0), "", &place)?;
        let hidden = if is_hidden { " hidden=\"1\"" } else { "" };
        let _ = write!(self.archive.xml, "<row r=\"{}\"{hidden}>", self.row + 1);
        for (column, value) in values.into_iter().enumerate().filter(|cell| !cell.1.is_empty()) {
            let (text, style) = match value {
                Value::Number(_, format) => ("", self.style(format)),
                Value::Text(text) | Value::Untyped(text) if self.header == Some(self.row) => {
                    (text, TITLE)
                }
                // In the text format, Excel shows a longer text as a row of number signs.
                Value::Text(text) | Value::Untyped(text) => {
                    (text, if text.len() > 255 { 0 } else { TEXT })
                }
                Value::Truth(_) | Value::Error(_) => ("", 0),
            };
            check((self.row, column), text, &place)?;
            self.letters.extend((self.letters.len()..=column).map(column_letters));
            cells::write(
                &mut self.archive.xml,
                "",
                (&self.letters[column], self.row),
                style,
                value,
            );
        }
        self.archive.xml.push_str("</row>");
        self.row += 1;
        Ok(self.archive.flush_if_full()?)
    }

    /// The workbook's bytes.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.archive.xml.push_str(&self.ending);
        let links = |links: Vec<(&str, String)>| {
            let links = (1..).zip(links).map(|(id, (kind, target))| {
                format!("<Relationship Id=\"rId{id}\" Type=\"{SCHEMAS}/officeDocument/2006/relationships/{kind}\" Target=\"{target}\"/>")
            });
            format!(
                "<Relationships xmlns=\"{SCHEMAS}/package/2006/relationships\">{}</Relationships>",
                links.collect::<String>()
            )
        };
        let sheets =
            (1..=self.sheets.len()).map(|id| ("worksheet", format!("worksheets/sheet{id}.xml")));
        let parts: Vec<_> = sheets.chain([("styles", "styles.xml".to_owned())]).collect();
        for (name, xml) in [
            ("[Content_Types].xml", content_types(&parts)),
            ("_rels/.rels", links(vec![("officeDocument", "xl/workbook.xml".to_owned())])),
            ("xl/workbook.xml", self.workbook()),
            ("xl/_rels/workbook.xml.rels", links(parts)),
            ("xl/styles.xml", self.style_sheet()),
        ] {
            self.archive.start(name)?;
            self.archive.xml = format!("{DECLARATION}{xml}");
        }
        Ok(self.archive.finish()?)
    }

    fn style(&mut self, format: &str) -> usize {
        match self.styles.get(format) {
            _ if format.is_empty() => 0,
            Some(style) => *style,
            None => {
                let style = TITLE + 1 + self.styles.len();
                self.styles.insert(format.to_owned(), style);
                style
            }
        }
    }

    fn free_name(&self, wanted: &str) -> String {
        let wanted =
            wanted.replace(|char: char| char.is_control() || "[]:*?/\\".contains(char), " ");
        let mut units = 0;
        let wanted: String = wanted
            .chars()
            .take_while(|char| {
                units += char.len_utf16();
                units <= NAME_UNITS
            })
            .collect();
        let numbered = (self.sheets.len() + 1..).map(|number| format!("Sheet{number}"));
        let mut names = [wanted.trim_matches(['\'', ' ']).to_owned()].into_iter().chain(numbered);
        let is_taken =
            |name: &str| self.sheets.iter().any(|sheet| sheet.0.eq_ignore_ascii_case(name));
        names.find(|name| !name.trim().is_empty() && !is_taken(name)).unwrap_or_default()
    }

    fn workbook(&self) -> String {
        let shown = self.sheets.iter().position(|sheet| sheet.1 == Visibility::Shown);
        let sheets = self.sheets.iter().enumerate().map(|(at, (name, visibility))| {
            let state = match visibility {
                // Excel opens no workbook without a sheet to show.
                _ if at == shown.unwrap_or(0) => "visible",
                Visibility::Shown => "visible",
                Visibility::Hidden => "hidden",
                Visibility::VeryHidden => "veryHidden",
            };
            format!(
                "<sheet name=\"{}\" sheetId=\"{id}\" state=\"{state}\" r:id=\"rId{id}\"/>",
                escaped(name),
                id = at + 1
            )
        });
        format!(
            "<workbook xmlns=\"{SCHEMAS}/spreadsheetml/2006/main\" xmlns:r=\"{SCHEMAS}/officeDocument/2006/relationships\">\
             <bookViews><workbookView activeTab=\"{}\"/></bookViews>{}</workbook>",
            shown.unwrap_or(0),
            wrapped("sheets", sheets),
        )
    }

    fn style_sheet(&self) -> String {
        let mut formats: Vec<_> =
            self.styles.iter().map(|(format, style)| (FIRST_FORMAT_ID + style, format)).collect();
        formats.sort_unstable();
        let style = |(format, font): (usize, usize)| {
            format!(
                "<xf numFmtId=\"{format}\" fontId=\"{font}\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyNumberFormat=\"1\" applyFont=\"1\"/>"
            )
        };
        let styles = [(0, 0), (49, 0), (49, 1)]
            .into_iter()
            .chain(formats.iter().map(|format| (format.0, 0)));
        let codes = formats.iter().map(|(id, format)| {
            format!("<numFmt numFmtId=\"{id}\" formatCode=\"{}\"/>", escaped(format))
        });
        let font = "<sz val=\"11\"/><name val=\"Calibri\"/>";
        format!(
            "<styleSheet xmlns=\"{SCHEMAS}/spreadsheetml/2006/main\">{}\
             <fonts><font>{font}</font><font><b/>{font}</font></fonts>\
             <fills><fill><patternFill patternType=\"none\"/></fill><fill><patternFill patternType=\"gray125\"/></fill></fills>\
             <borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
             <cellStyleXfs><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>{}\
             <cellStyles><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles></styleSheet>",
            wrapped("numFmts", codes),
            wrapped("cellXfs", styles.map(style)),
        )
    }
}

/// The element that gives a column its width.
pub(super) fn column(prefix: &str, at: usize, width: u32, is_hidden: bool) -> String {
    let (number, hidden) = (at + 1, if is_hidden { " hidden=\"1\"" } else { "" });
    format!(
        "<{prefix}col min=\"{number}\" max=\"{number}\" width=\"{width}\" customWidth=\"1\"{hidden}/>"
    )
}

/// An element around its children, or nothing without any: Excel refuses an empty list.
fn wrapped(name: &str, children: impl Iterator<Item = String>) -> String {
    let children: String = children.collect();
    if children.is_empty() { children } else { format!("<{name}>{children}</{name}>") }
}

pub(super) fn escaped(text: &str) -> String {
    let mut out = String::new();
    cells::escape(&mut out, text);
    out
}

fn content_types(parts: &[(&str, String)]) -> String {
    let parts = parts.iter().map(|(kind, name)| {
        format!("<Override PartName=\"/xl/{name}\" ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml\"/>")
    });
    format!(
        "<Types xmlns=\"{SCHEMAS}/package/2006/content-types\">\
         <Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
         <Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Override PartName=\"/xl/workbook.xml\" ContentType=\"{MAIN_TYPE}\"/>{}</Types>",
        parts.collect::<String>(),
    )
}
