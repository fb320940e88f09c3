//! Adding whole sheets to a user's xlsx.

use super::{
    Package, cells, check,
    write::{Archive, DECLARATION, SCHEMAS, column, escaped},
};
use crate::table::{Error, Sheet, Value, column_letters};
use std::{fmt::Write, io::Read, sync::Arc};

/// The sheets that a workbook gets, each with the name of its part.
pub(super) struct Appendix<'a>(Vec<(String, &'a Sheet)>);

impl<'a> Appendix<'a> {
    pub fn new(package: &Package, sheets: &'a [Arc<Sheet>]) -> Self {
        let names = (1..).map(|number| format!("guiyi{number}.xml"));
        let free = names.filter(|name| !package.has(&part(package, name)));
        Self(free.zip(sheets.iter().map(Arc::as_ref)).collect())
    }

    /// The three parts that list the sheets, with ours in them. `None` if one cannot be read so.
    pub fn lists(&self, package: &mut Package) -> Result<Option<Vec<(String, String)>>, Error> {
        let (folder, file) = package.main.rsplit_once('/').unwrap_or(("", &package.main));
        let links = format!("{folder}/_rels/{file}.rels").trim_start_matches('/').to_owned();
        let lists = [
            (package.main.clone(), "sheets"),
            (links, "Relationships"),
            ("[Content_Types].xml".to_owned(), "Types"),
        ];
        let mut changed = Vec::new();
        for (name, list) in lists.into_iter().filter(|_| !self.0.is_empty()) {
            let mut xml = String::new();
            let is_text = package.part(&name)?.read_to_string(&mut xml).is_ok();
            let close = xml
                .rfind(&format!("{list}>"))
                .filter(|_| is_text && !xml.contains("purl.oclc.org"));
            let Some((end, start)) = close.and_then(|end| Some((end, xml[..end].rfind("</")?)))
            else {
                return Ok(None);
            };
            let ids = xml
                .split("sheetId=")
                .filter_map(|rest| rest.split(['"', '\'']).nth(1)?.parse::<u64>().ok());
            let (prefix, last_id, mut items) =
                (&xml[start + 2..end], ids.max().unwrap_or(0), String::new());
            for (id, (file, sheet)) in (1..).map(|nth| last_id.saturating_add(nth)).zip(&self.0) {
                let (link, kinds) = (
                    file.trim_end_matches(".xml"),
                    format!("{SCHEMAS}/officeDocument/2006/relationships"),
                );
                let _ = match list {
                    "sheets" => write!(
                        items,
                        "<{prefix}sheet xmlns:r=\"{kinds}\" name=\"{}\" sheetId=\"{id}\" r:id=\"{link}\"/>",
                        escaped(&sheet.name)
                    ),
                    "Relationships" => write!(
                        items,
                        "<{prefix}Relationship Id=\"{link}\" Type=\"{kinds}/worksheet\" Target=\"worksheets/{file}\"/>"
                    ),
                    _ => write!(
                        items,
                        "<{prefix}Override PartName=\"/{}\" ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml\"/>",
                        part(package, file)
                    ),
                };
            }
            xml.insert_str(start, &items);
            changed.push((name, xml));
        }
        Ok(Some(changed))
    }

    pub fn write(&self, package: &Package, archive: &mut Archive) -> Result<(), Error> {
        for (file, sheet) in &self.0 {
            archive.start(&part(package, file))?;
            write_sheet(sheet, archive)?;
        }
        Ok(())
    }
}

fn part(package: &Package, file: &str) -> String {
    let folder = package.main.rsplit_once('/').map_or("", |parts| parts.0);
    format!("{folder}/worksheets/{file}").trim_start_matches('/').to_owned()
}

/// Writes a sheet that an export made, with none of the workbook's styles.
pub(super) fn write_sheet(sheet: &Sheet, archive: &mut Archive) -> Result<(), Error> {
    let letters: Vec<_> = (0..sheet.width()).map(column_letters).collect();
    let widths =
        (0..letters.len()).map(|at| column("", at, super::width_for(sheet.cell(0, at)), false));
    let _ = write!(
        archive.xml,
        "{DECLARATION}<worksheet xmlns=\"{SCHEMAS}/spreadsheetml/2006/main\"><cols>{}</cols><sheetData>",
        widths.collect::<String>()
    );
    let mut put = |row: usize, values: &mut dyn Iterator<Item = Value>| -> Result<(), Error> {
        check((row, 0), "", || sheet.place(row))?;
        let _ = write!(archive.xml, "<row r=\"{}\">", row + 1);
        for (letters, value) in letters.iter().zip(values) {
            cells::write(&mut archive.xml, "", (letters, row), 0, value);
        }
        archive.xml.push_str("</row>");
        Ok(archive.flush_if_full()?)
    };
    put(0, &mut (0..letters.len()).map(|at| sheet.value(0, at)))?;
    if let Some(made) = &sheet.made {
        for (row, cells) in (1..).zip(made.rows.rows()) {
            put(row, &mut made.values(&cells))?;
        }
    }
    archive.xml.push_str("</sheetData></worksheet>");
    Ok(())
}
