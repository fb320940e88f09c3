//! Text with a line for each row of a table, on its way from the page to a worker.
//!
//! Each side holds it twice, in JavaScript and in WebAssembly, which never gives memory back. So it
//! is deflated as it is written.

use crate::Bytes;
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use std::io::{self, BufReader, Read, Write};

/// What a [`Deflater`] was given.
#[derive(Serialize, Deserialize)]
pub struct Deflated(Bytes);

impl Deflated {
    pub(super) fn reader(&self) -> impl Read {
        BufReader::new(DeflateDecoder::new(&self.0[..]))
    }
}

/// Takes text a slice at a time.
pub struct Deflater(DeflateEncoder<Vec<u8>>);

impl Default for Deflater {
    fn default() -> Self {
        Self(DeflateEncoder::new(Vec::new(), Compression::fast()))
    }
}

impl Deflater {
    /// Adds a slice.
    pub fn add(&mut self, text: &str) -> io::Result<()> {
        self.0.write_all(text.as_bytes())
    }

    /// Ends the text.
    pub fn finish(self) -> io::Result<Deflated> {
        Ok(Deflated(self.0.finish()?.into()))
    }
}
