//! A stream's lines, in batches, in bounded memory.

use crate::table;
use encoding_rs::Decoder;
use std::io::{self, Read};

/// About 500 mentions: enough to keep every core busy.
const READ_BYTES: usize = 16 << 10;
/// What is kept of a line. It is past the engine's own limits, so a cut line is never coded.
const LINE_BYTES: usize = 8 << 20;

pub struct Lines<R> {
    input: R,
    /// Set at the first line that is not ASCII, which shows the encoding.
    decoder: Option<Decoder>,
    undecoded: Vec<u8>,
    line: String,
    is_done: bool,
    has_warned: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: None,
            undecoded: Vec::new(),
            line: String::new(),
            is_done: false,
            has_warned: false,
        }
    }

    /// The lines that one read completes, so that a slow writer is answered line by line.
    pub fn next_batch(&mut self) -> io::Result<Option<Vec<String>>> {
        if self.is_done {
            return Ok(None);
        }
        let mut buffer = [0; READ_BYTES];
        let length = self.input.read(&mut buffer)?;
        self.is_done = length == 0;
        self.undecoded.extend_from_slice(&buffer[..length]);
        let mut batch = Vec::new();
        for piece in self.decode().split_inclusive('\n') {
            if self.line.len() < LINE_BYTES {
                self.line.push_str(piece);
            }
            if piece.ends_with('\n') {
                batch.push(self.take_line());
            }
        }
        if self.is_done && !self.line.is_empty() {
            batch.push(self.take_line());
        }
        // Windows PowerShell 5 pipes each Chinese character as a question mark.
        if !self.has_warned && batch.iter().any(|line| line.is_ascii() && line.contains("???")) {
            self.has_warned = true;
            eprintln!(
                "guiyi: the input has question marks in place of Chinese; give a file, or in PowerShell set $OutputEncoding to UTF-8"
            );
        }
        Ok(Some(batch))
    }

    fn take_line(&mut self) -> String {
        let mut line = std::mem::take(&mut self.line);
        line.truncate(line.trim_end_matches(['\r', '\n']).len());
        line
    }

    fn decode(&mut self) -> String {
        if self.decoder.is_none() {
            let ascii = self.undecoded.iter().take_while(|byte| byte.is_ascii()).count();
            let rest = &self.undecoded[ascii..];
            let is_enough = rest.contains(&b'\n') || rest.len() >= READ_BYTES || self.is_done;
            if rest.is_empty() || !is_enough {
                return self.undecoded.drain(..ascii).map(char::from).collect();
            }
            self.decoder = Some(table::encoding(rest).new_decoder());
        }
        let mut text = String::with_capacity(3 * self.undecoded.len() + 16);
        if let Some(decoder) = &mut self.decoder {
            let _ = decoder.decode_to_string(&self.undecoded, &mut text, self.is_done);
        }
        self.undecoded.clear();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: impl Read) -> Vec<String> {
        let mut lines = Lines::new(input);
        std::iter::from_fn(|| lines.next_batch().unwrap()).flatten().collect()
    }

    #[test]
    fn a_read_may_end_anywhere() {
        let text = "PCI\r\n\r\n腹腔镜胆囊切除术\n阑尾切除术";
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into(), encoding_rs::GBK.encode(text).0.into_owned(), utf16] {
            for cut in 1..bytes.len() {
                let lines = lines(bytes[..cut].chain(&bytes[cut..]));
                assert_eq!(lines, ["PCI", "", "腹腔镜胆囊切除术", "阑尾切除术"], "{cut}");
            }
        }
    }

    #[test]
    fn an_endless_line_is_cut_and_the_next_is_whole() {
        let lines = lines(io::repeat(b'a').take(2 * LINE_BYTES as u64).chain(&b"\nPCI\n"[..]));
        assert!(lines[0].len() <= LINE_BYTES + READ_BYTES);
        assert_eq!(lines[1..], ["PCI"]);
    }
}
