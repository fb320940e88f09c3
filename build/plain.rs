//! The plain form of each character that has another, so that the page carries neither a converter
//! of traditional characters nor Unicode's own tables, which are twice the download.

use std::{fs, ops::RangeInclusive, path::Path};
use unicode_normalization::char::decompose_compatible;

const HAN: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';
/// Korean syllables stay whole. Taken apart, they would double the table.
const HANGUL: RangeInclusive<char> = '\u{ac00}'..='\u{d7a3}';

/// Writes `plain.txt`. A line tells how far a character is from the last line's, which compresses
/// better than the character itself, and then its compatible parts, simplified.
pub fn write(out: &Path) -> anyhow::Result<()> {
    let (mut lines, mut last) = (String::new(), 0);
    for char in (char::MIN..=char::MAX).filter(|char| !HANGUL.contains(char)) {
        let mut parts = String::new();
        decompose_compatible(char, |part| parts.push(simplified(part)));
        if !parts.chars().eq([char]) {
            let step = char::try_from(u32::from(' ') + u32::from(char) - last)?;
            lines += &format!("{step}{parts}\n");
            last = char.into();
        }
    }
    Ok(fs::write(out.join("plain.txt"), lines)?)
}

fn simplified(char: char) -> char {
    let convert = || fast2s::convert(&char.to_string()).chars().next();
    let converted = HAN.contains(&char).then(convert).flatten();
    converted.filter(|to| to <= HAN.end()).unwrap_or(char)
}
