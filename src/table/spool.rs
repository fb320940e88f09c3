//! Rows that wait to be written, compressed: a year's findings are several times their table.

use super::Row;
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use std::io::{Read, Write};

/// Large enough to compress well, and small enough to unpack for the sake of one row.
const BLOCK_BYTES: usize = 32 << 10;
/// UTF-8 has neither byte.
const CELL_END: u8 = 0xfe;
const ROW_END: u8 = 0xff;

/// Rows of text, which are read back a block at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spool {
    closed: Vec<Box<[u8]>>,
    open: Vec<u8>,
    open_rows: usize,
}

impl Spool {
    /// Adds a row, and returns its block and its position there.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> (usize, usize) {
        if self.open.len() >= BLOCK_BYTES {
            self.close();
        }
        for cell in cells {
            self.open.extend_from_slice(cell.as_ref().as_bytes());
            self.open.push(CELL_END);
        }
        self.open.push(ROW_END);
        self.open_rows += 1;
        (self.closed.len(), self.open_rows - 1)
    }

    /// Adds the rows of another.
    pub fn append(&mut self, mut other: Self) {
        self.close();
        other.close();
        self.closed.append(&mut other.closed);
    }

    /// The rows of one block.
    pub fn block(&self, at: usize) -> Vec<Row> {
        let mut unpacked = Vec::new();
        let bytes = self.closed.get(at).map_or(&self.open, |packed| {
            let read = DeflateDecoder::new(&packed[..]).read_to_end(&mut unpacked);
            read.expect("`close` packed it");
            &unpacked
        });
        let text = |cell| str::from_utf8(cell).expect("the cells were strings");
        ended_by(bytes, ROW_END).map(|row| ended_by(row, CELL_END).map(text).collect()).collect()
    }

    /// Every row, in order.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        (0..=self.closed.len()).flat_map(|at| self.block(at))
    }

    fn close(&mut self) {
        if self.open_rows > 0 {
            let mut packer = DeflateEncoder::new(Vec::new(), Compression::fast());
            let packed = packer.write_all(&self.open).and_then(|()| packer.finish());
            self.closed.push(packed.expect("memory takes any bytes").as_slice().into());
            (self.open, self.open_rows) = Default::default();
        }
    }
}

fn ended_by(bytes: &[u8], end: u8) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(move |byte| *byte == end).map(|part| &part[..part.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_each_row_in_order_and_by_its_place() {
        let cells = |at: usize| [at.to_string(), String::new(), "胆囊\n切除".repeat(at % 9)];
        let (mut first, mut second) = (Spool::default(), Spool::default());
        let places: Vec<_> = (0..3_000).map(|at| first.push(cells(at))).collect();
        (3_000..3_010).for_each(|at| _ = second.push(cells(at)));
        assert!(places[2_999].0 > 2);
        for (at, (block, row)) in places.into_iter().enumerate().step_by(111) {
            assert_eq!(first.block(block)[row], Row::from_iter(cells(at)));
        }
        first.append(second);
        assert!(first.rows().eq((0..3_010).map(|at| Row::from_iter(cells(at)))));
    }
}
