//! What an xlsb hides. The records' numbers and layouts are those of MS-XLSB.

use super::{Error, Extras, Package, integer, utf16};
use rustc_hash::FxHashMap;
use std::io::{self, BufRead, Read};

const WORKBOOK: &str = "xl/workbook.bin";
const ROW: u64 = 0;
const COLUMN_INFO: u64 = 60;
const SHEET: u64 = 156;
/// Enough of a record for every field that is read here.
const KEPT_BYTES: u64 = 1_024;

/// The extras of each sheet, by name.
pub(super) fn extras(package: &mut Package) -> Result<FxHashMap<String, Extras>, Error> {
    let (mut links, mut parts) = (package.links(WORKBOOK)?, Vec::new());
    walk(package.part(WORKBOOK)?, |kind, data| {
        let mut rest = data.get(8..).filter(|_| kind == SHEET).unwrap_or_default();
        let mut text = || {
            let length = integer::<4>(rest.split_off(..4)?, 0);
            rest.split_off(..length.checked_mul(2)?).map(utf16)
        };
        if let Some((id, name)) = text().zip(text()) {
            parts.extend(
                links.iter().position(|link| link.id == id).map(|at| (name, links.remove(at).part)),
            );
        }
    })?;
    let mut all = FxHashMap::default();
    for (name, part) in parts {
        let mut extras = Extras::default();
        walk(package.part(&part)?, |kind, data| {
            let (first, second) = (integer::<4>(data, 0), integer::<4>(data, 4));
            match kind {
                ROW if integer::<1>(data, 11) & 0x10 != 0 => {
                    extras.hidden_rows.push(first..first.saturating_add(1))
                }
                COLUMN_INFO if integer::<1>(data, 16) & 1 != 0 => {
                    extras.hidden_columns.push(first..second.saturating_add(1))
                }
                _ => {}
            }
        })?;
        all.insert(name, extras);
    }
    Ok(all)
}

/// Calls `visit` with each record's kind and the start of its data.
fn walk(mut input: impl BufRead, mut visit: impl FnMut(u64, &[u8])) -> Result<(), Error> {
    let mut data = Vec::new();
    while let Some((kind, length)) = varint(&mut input).zip(varint(&mut input)) {
        data.clear();
        let mut record = input.by_ref().take(length);
        record.by_ref().take(KEPT_BYTES).read_to_end(&mut data).map_err(Error::damaged)?;
        io::copy(&mut record, &mut io::sink()).map_err(Error::damaged)?;
        visit(kind, &data);
    }
    Ok(())
}

/// Seven bits a byte, the lowest first.
fn varint(input: &mut impl BufRead) -> Option<u64> {
    let mut value = 0;
    for (at, byte) in input.bytes().take(4).enumerate() {
        let byte = byte.ok()?;
        value |= u64::from(byte & 0x7f) << (7 * at);
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
