//! dBase and FoxPro tables, in which statistical returns are filed.

use super::{Builder, Error, Value, encoding::encoding, number};
use dbase::{
    FieldError, FieldIterator, FieldValue, ReadableRecord, ReaderBuilder, encoding::EncodingRs,
};
use std::io::{Cursor, Read, Seek};

const HEADER_BYTES: usize = 32;
/// Where a field's description has its type, and its length.
const TYPE_AT: usize = 11;
const LENGTH_AT: usize = 16;

/// Whether the bytes start with a known version, a date and the description of a field.
pub(super) fn starts(bytes: &[u8]) -> bool {
    let is_version = |byte| matches!(byte, 0x03 | 0x30..=0x32 | 0x43 | 0x83 | 0x8b | 0xf5 | 0xfb);
    matches!(bytes, [version, _, 0..=12, 0..=31, _, _, _, 0, ..] if is_version(*version))
        && bytes.get(HEADER_BYTES + TYPE_AT).is_some_and(u8::is_ascii_uppercase)
}

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), Error> {
    // The mark of the code page is often missing or wrong, so the text decides.
    let text: Vec<u8> = text_fields(bytes)
        .filter(|field| !field.is_ascii())
        .take(2_000)
        .collect::<Vec<_>>()
        .join(&b'\n');
    let encoding = if text.is_empty() { encoding_rs::GB18030 } else { encoding(&text) };
    let reader = ReaderBuilder::new().with_encoding(EncodingRs::from(encoding));
    let mut reader = reader.build(Cursor::new(as_written(bytes))).map_err(Error::damaged)?;
    // The types in the file, which `as_written` has overwritten.
    let types: Vec<u8> = fields(bytes).map(|field| field[TYPE_AT]).collect();
    let is_column = |at: usize| types.get(at).is_some_and(|kind| *kind != b'0');
    for (column, field) in reader.fields().iter().enumerate().filter(|field| is_column(field.0)) {
        builder.put(0, column, Value::Text(field.name()))?;
    }
    for (row, record) in (1..).zip(reader.iter_records_as::<Record>()) {
        builder.reach(row + 1)?;
        let values = record
            .map_err(|_| Error::damaged(format!("row {} is cut short or unreadable", row + 1)))?
            .0;
        for (column, value) in values.iter().enumerate().filter(|value| is_column(value.0)) {
            let value = typed(value, types[column]);
            if types[column] == b'M' && !value.is_empty() {
                return Err(Error::Memo(builder.sheet().cell(0, column).to_owned()));
            }
            builder.put(row, column, value)?;
        }
    }
    Ok(())
}

/// The description of each field.
fn fields(bytes: &[u8]) -> impl Iterator<Item = &[u8; HEADER_BYTES]> + Clone {
    let header = &bytes[..bytes.len().min(header_length(bytes))];
    header.as_chunks().0.iter().skip(1).take_while(|field| field[0] != b'\r')
}

fn header_length(bytes: &[u8]) -> usize {
    u16::from_le_bytes([bytes[8], bytes[9]]).into()
}

/// The bytes of each cell of text.
fn text_fields(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let length = 1 + fields(bytes).map(|field| usize::from(field[LENGTH_AT])).sum::<usize>();
    let records = bytes.get(header_length(bytes)..).unwrap_or_default().chunks_exact(length);
    let names = fields(bytes).map(|field| &field[..TYPE_AT]);
    let cells = records.take(20_000).flat_map(move |record| {
        let mut rest = &record[1..];
        fields(bytes).filter_map(move |field| {
            let cell = rest.split_off(..usize::from(field[LENGTH_AT]))?;
            (field[TYPE_AT] == b'C').then_some(cell.trim_ascii())
        })
    });
    cells.chain(names)
}

/// The file with its numbers, dates and memos declared as text. The library would round a long
/// identifier, and refuse the whole file for an empty memo or one date such as `00000000`.
fn as_written(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    for (at, field) in fields(bytes).enumerate() {
        if b"NFDM0V".contains(&field[TYPE_AT]) {
            copy[HEADER_BYTES * (at + 1) + TYPE_AT] = b'C';
        }
    }
    copy
}

fn typed(value: &FieldValue, kind: u8) -> Value<'_> {
    match value {
        FieldValue::Character(Some(text)) => match (kind, text.parse::<f64>()) {
            (b'N' | b'F', Ok(value))
                if text.split('.').next().is_some_and(|whole| whole.len() <= 15) =>
            {
                let places = text.split_once('.').map_or(0, |parts| parts.1.len());
                Value::Number(
                    value,
                    if places == 0 { "0" } else { "0.00000000".get(..2 + places).unwrap_or("") },
                )
            }
            (b'D', Ok(digits)) => {
                let digits = digits as u32;
                let day =
                    number::serial([digits / 10_000, digits / 100 % 100, digits % 100, 0, 0, 0]);
                day.map_or(Value::Text(text), |day| Value::Number(day, number::DATE))
            }
            _ => Value::Text(text),
        },
        FieldValue::Logical(Some(truth)) => Value::Truth(*truth),
        FieldValue::Integer(value) => Value::Number(f64::from(*value), "0"),
        FieldValue::Double(value) => Value::Number(*value, ""),
        // The file has a whole number of ten-thousandths, which the library takes for a float.
        FieldValue::Currency(bits) => Value::Number(bits.to_bits() as i64 as f64 / 1e4, "0.00##"),
        FieldValue::DateTime(moment) => {
            let (date, time) = (moment.date(), moment.time());
            let parts = [
                date.year(),
                date.month(),
                date.day(),
                time.hours(),
                time.minutes(),
                time.seconds(),
            ];
            number::serial(parts)
                .map_or(Value::EMPTY, |value| Value::Number(value, number::DATE_TIME))
        }
        _ => Value::EMPTY,
    }
}

/// A record's values by position, since names may repeat.
struct Record(Vec<FieldValue>);

impl ReadableRecord for Record {
    fn read_using<S: Read + Seek, M: Read + Seek>(
        fields: &mut FieldIterator<S, M>,
    ) -> Result<Self, FieldError> {
        fields.map(|field| Ok(field?.value)).collect::<Result<_, _>>().map(Self)
    }
}
