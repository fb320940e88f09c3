//! xls, xlsb and ods. calamine reads their values. It does not say which rows and columns are
//! hidden, nor how a number is shown, so a module for each format looks those up.

mod ods;
mod xls;
mod xlsb;

use super::{Builder, Error, MAX_AREA, Merge, Value, Visibility, number, xlsx::Package};
use calamine::{
    Data, Dimensions, Ods, Range, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsb,
};
use std::io::Cursor;

/// What calamine leaves out of a sheet.
#[derive(Default)]
struct Extras {
    hidden_rows: Vec<std::ops::Range<usize>>,
    hidden_columns: Vec<std::ops::Range<usize>>,
    merges: Vec<Merge>,
}

/// The format of each number that has one, by row and column.
type Formats<T> = rustc_hash::FxHashMap<(u32, u32), T>;

pub(super) fn read_xls(bytes: &[u8], builder: &mut Builder) -> Result<(), Error> {
    let records = xls::Records::open(bytes)?;
    let mut sheets = records.sheets()?;
    let mut options = XlsOptions::default();
    (options.force_codepage, options.max_cells) = (records.true_code_page(), MAX_AREA / 4);
    let opened = Xls::new_with_options(Cursor::new(bytes), options);
    let mut workbook = opened.map_err(|cause| match cause {
        XlsError::Password => Error::Password,
        XlsError::CellLimitExceeded { max, .. } => Error::Limit(max, "cells"),
        _ => Error::damaged(cause),
    })?;
    let is_1904 = workbook.has_1904_epoch();
    for (at, about) in worksheets(&workbook) {
        let (extras, formats) = sheets.get_mut(at).map(std::mem::take).unwrap_or_default();
        start(builder, &about, extras)?;
        add_merges(builder, workbook.merge_cells_by_sheet_name(&about.name).unwrap_or_default())?;
        let range = workbook.worksheet_range(&about.name).map_err(Error::damaged)?;
        for (place, data) in cells(&range) {
            put(builder, place, data, formats.get(&place).copied().unwrap_or(""), is_1904)?;
        }
    }
    Ok(())
}

pub(super) fn read_zipped(
    mut package: Package,
    bytes: &[u8],
    builder: &mut Builder,
) -> Result<(), Error> {
    package.verify_sizes()?;
    if package.has("content.xml") {
        ods::check_password(&mut package)?;
        let mut extras = ods::extras(&mut package)?;
        let mut workbook = Ods::new(Cursor::new(bytes)).map_err(Error::damaged)?;
        for (_, about) in worksheets(&workbook) {
            let (extras, formats) = extras.remove(&about.name).unwrap_or_default();
            start(builder, &about, extras)?;
            let range = workbook.worksheet_range(&about.name).map_err(Error::damaged)?;
            for (place, data) in cells(&range) {
                put(builder, place, data, formats.get(&place).map_or("", String::as_str), false)?;
            }
        }
        return Ok(());
    }
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let (mut extras, is_1904) = (xlsb::extras(&mut package)?, workbook.has_1904_epoch());
    for (_, about) in worksheets(&workbook) {
        start(builder, &about, extras.remove(&about.name).unwrap_or_default())?;
        add_merges(builder, workbook.merge_cells_by_sheet_name(&about.name).unwrap_or_default())?;
        // Cell by cell: a range is as large as its two farthest cells make it.
        let mut cells = workbook.worksheet_cells_reader(&about.name).map_err(Error::damaged)?;
        while let Some(cell) = cells.next_cell().map_err(Error::damaged)? {
            put(builder, cell.get_position(), &cell.get_value().clone().into(), "", is_1904)?;
        }
    }
    Ok(())
}

/// The sheets that hold cells, with their positions among all.
fn worksheets<'a>(workbook: &impl Reader<Cursor<&'a [u8]>>) -> Vec<(usize, calamine::Sheet)> {
    let all = workbook.sheets_metadata().iter().cloned().enumerate();
    all.filter(|(_, about)| about.typ == SheetType::WorkSheet).collect()
}

fn cells(range: &Range<Data>) -> impl Iterator<Item = ((u32, u32), &Data)> {
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .map(move |(row, column, data)| ((top + row as u32, left + column as u32), data))
}

fn start(builder: &mut Builder, about: &calamine::Sheet, extras: Extras) -> Result<(), Error> {
    let visibility = match about.visible {
        SheetVisible::Visible => Visibility::Shown,
        SheetVisible::Hidden => Visibility::Hidden,
        SheetVisible::VeryHidden => Visibility::VeryHidden,
    };
    builder.start(&about.name, visibility)?;
    extras.hidden_rows.into_iter().try_for_each(|rows| builder.hide_rows(rows))?;
    extras.hidden_columns.into_iter().try_for_each(|columns| builder.hide_columns(columns))?;
    extras.merges.into_iter().try_for_each(|merge| builder.merge(merge))
}

fn add_merges(builder: &mut Builder, merges: Vec<Dimensions>) -> Result<(), Error> {
    merges.into_iter().try_for_each(|Dimensions { start, end }| {
        let [top, left, bottom, right] = [start.0, start.1, end.0, end.1].map(|at| at as usize);
        builder.merge(Merge { left, top, right, bottom })
    })
}

fn put(
    builder: &mut Builder,
    (row, column): (u32, u32),
    data: &Data,
    format: &str,
    is_1904: bool,
) -> Result<(), Error> {
    let failure;
    let value = match data {
        Data::Empty => Value::EMPTY,
        Data::Int(value) => number::stored(*value as f64, format, is_1904),
        Data::Float(value) => number::stored(*value, format, is_1904),
        Data::String(text) => Value::Text(text),
        Data::Bool(truth) => Value::Truth(*truth),
        Data::DateTime(moment) => {
            let format = match format {
                "" if moment.is_duration() => number::DURATION,
                "" => number::default_format(moment.as_f64()),
                known => known,
            };
            number::stored(moment.as_f64(), format, is_1904)
        }
        Data::DateTimeIso(moment) => number::iso(moment, format),
        Data::DurationIso(text) => ods::duration(text).unwrap_or(Value::Text(text)),
        Data::Error(error) => {
            failure = error.to_string();
            Value::Error(&failure)
        }
    };
    builder.put(row as usize, column as usize, value)
}

/// The little-endian number of `N` bytes at `at`; 0 past the end.
fn integer<const N: usize>(data: &[u8], at: usize) -> usize {
    let bytes = data.get(at..).and_then(<[u8]>::first_chunk::<N>);
    bytes.map_or(0, |bytes| bytes.iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
}

fn utf16(bytes: &[u8]) -> String {
    encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}
