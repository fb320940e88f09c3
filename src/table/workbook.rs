//! Workbooks, with each cell as the text that a person sees in it.

use super::{Budget, Error, MAX_UNPACKED_BYTES, Sheet};
use calamine::{Data, ExcelDateTime, Reader, SheetType, Sheets, Xls, XlsError, Xlsx, XlsxError};
use std::io::{self, Cursor, Read};

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    if bytes.starts_with(b"PK") {
        check_unpacked_size(bytes)?;
    }
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| diagnose(bytes))?;
    let (mut sheets, mut budget) = (Vec::new(), Budget::default());
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ != SheetType::WorkSheet {
            continue;
        }
        let mut sheet = Sheet::new(&about.name, Vec::new());
        // Cell by cell where calamine can: a range is as large as its two farthest cells make it.
        if let Sheets::Xlsx(xlsx) = &mut workbook {
            let mut cells = xlsx.worksheet_cells_reader(&about.name).map_err(damaged)?;
            while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
                let format = cells.styles().get(style).and_then(|s| s.number_format.as_ref());
                let format = format.map_or("", |format| &format.format_code);
                let value = cell.get_value().clone().into();
                put(&mut budget, &mut sheet, cell.get_position(), value, format)?;
            }
        } else if let Sheets::Xlsb(xlsb) = &mut workbook {
            let mut cells = xlsb.worksheet_cells_reader(&about.name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                let value = cell.get_value().clone().into();
                put(&mut budget, &mut sheet, cell.get_position(), value, "")?;
            }
        } else {
            let range = workbook.worksheet_range(&about.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                let at = (top + row as u32, left + column as u32);
                put(&mut budget, &mut sheet, at, value.clone(), "")?;
            }
        }
        sheet.numbers.sort_unstable();
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}

/// Opening a workbook of unknown format hides why it failed.
fn diagnose(bytes: &[u8]) -> Error {
    match (Xlsx::new(Cursor::new(bytes)).err(), Xls::new(Cursor::new(bytes)).err()) {
        (Some(XlsxError::Password), _) | (_, Some(XlsError::Password)) => Error::Password,
        (Some(cause), _) if bytes.starts_with(b"PK") => damaged(cause),
        (_, cause) => damaged(cause.map(|cause| cause.to_string()).unwrap_or_default()),
    }
}

/// Refuses by the declared sizes, which is quick, then checks that the archive keeps to them.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Error> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut declared = 0u64;
    for index in 0..archive.len() {
        declared = declared.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if declared > MAX_UNPACKED_BYTES {
        return Err(Error::Limit((MAX_UNPACKED_BYTES >> 20) as usize, "MB once unpacked"));
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = part.size();
        if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

fn put(
    budget: &mut Budget,
    sheet: &mut Sheet,
    at: (u32, u32),
    value: Data,
    format: &str,
) -> Result<(), Error> {
    let text = match value {
        Data::Int(number) => return put(budget, sheet, at, Data::Float(number as f64), format),
        Data::Float(number) => zero_padded(number, format).unwrap_or_else(|| {
            sheet.numbers.push(at);
            // Excel shows 15 significant digits, which hides binary noise.
            format!("{number:.14e}").parse().unwrap_or(number).to_string()
        }),
        Data::String(text) => text,
        Data::Bool(truth) => if truth { "TRUE" } else { "FALSE" }.to_owned(),
        Data::DateTime(moment) => date_text(moment),
        Data::DateTimeIso(moment) => moment.trim_end_matches("T00:00:00").replace('T', " "),
        other => other.to_string(),
    };
    budget.put(sheet, (at.0 as usize, at.1 as usize), text)
}

/// The number as a format such as `0000` or `00.0000` shows it, unless that would round it.
fn zero_padded(number: f64, format: &str) -> Option<String> {
    let format = format.split(['_', ';']).next()?;
    let (whole, decimals) = format.split_once('.').unwrap_or((format, ""));
    let only_zeros = whole.bytes().chain(decimals.bytes()).all(|byte| byte == b'0');
    if !only_zeros || !(2..=32).contains(&format.len()) {
        return None;
    }
    let text = format!("{number:0width$.places$}", width = format.len(), places = decimals.len());
    (text.parse() == Ok(number)).then_some(text)
}

fn date_text(moment: ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    let clock = |s: i64| format!("{:02}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
    if moment.is_duration() || seconds < 86_400 {
        return clock(seconds);
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02} {}", clock(time)),
    }
}
