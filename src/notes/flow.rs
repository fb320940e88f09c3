//! A note as running text: folded, with hard-wrapped lines joined, and with the way back.

use std::ops::Range;

use super::headings;
use crate::text::{Span, fold, pattern};

/// No rule looks further than this many characters to either side, which keeps reading linear.
const REACH: usize = 120;
/// A shorter line was not ended by the margin.
const NARROWEST_PAGE: usize = 12;

/// What ends a sentence, and what ends a clause.
pub(super) const STOPS: [char; 3] = ['。', '!', '\n'];
pub(super) const PAUSES: [char; 5] = ['。', '!', '\n', ',', ';'];

/// Every range in this module's callers is one of bytes of `text`.
pub(super) struct Flow {
    /// One folded character for each that is kept. A circled number is `①`, and a quotation mark `"`.
    pub text: String,
    /// For each of those: where it starts in `text`, where it stands in the note, and what it was.
    origins: Vec<(usize, usize, char)>,
}

#[derive(Clone, Copy)]
struct Letter {
    folded: char,
    position: usize,
    original: char,
}

fn folded(original: char) -> Option<char> {
    let mut first = None;
    fold(original, |part| first = first.or(Some(part)));
    match original {
        '\n' | '\r' | '\u{2028}' => Some('\n'),
        '①'..='⑳' | '⒈'..='⒛' | '⑴'..='⒇' => Some('①'),
        '"' | '“' | '”' | '「' | '」' => Some('"'),
        _ => first,
    }
}

fn spelled(letters: &[Letter]) -> String {
    letters.iter().map(|letter| letter.folded).collect()
}

/// Whether a line starts with the number of a list's item.
pub(super) fn is_numbered(line: &str) -> bool {
    pattern!(r"^ *(?:①|\(\d\d?\)|\d\d?[、)]|\d\d?\.(?:\D|\d型)|[一二三四五六七八九十]、|[-•·*] )")
        .is_match(line)
}

/// Whether `next` goes on with the words of `line`. `is_full` tells that `line` reaches the margin.
fn runs_on(line: &str, next: &str, is_full: bool) -> bool {
    let (line, next) = (line.trim_end(), next.trim_start());
    if line.is_empty() || next.is_empty() || line.ends_with(['。', '!', ':']) {
        return false;
    }
    if headings::is_split(last(line, 8), first(next, 9)) {
        return true;
    }
    let splits_number =
        is_full && line.ends_with(|c: char| c.is_ascii_digit() || "-/.".contains(c));
    if is_numbered(next) && !splits_number || headings::opens(next) {
        return false;
    }
    let dangles = pattern!(
        "(?:[未拟行于在予及和或因的伴,、+(]|[^阴阳男女良恶能]性|否认|拒绝|建议|暂不|择期|必要时)$"
    );
    let is_prose = line.contains('。') || line.contains(',') && headings::is_prose(line);
    is_full
        || is_prose
        || dangles.is_match(last(line, 3))
        || next.starts_with([',', '。', '、', ')'])
}

/// Tells the lines that the margin ended: they are long, and another is just as long. A page may be
/// counted in characters or in columns.
fn full_lines(lines: &[&[Letter]]) -> Vec<bool> {
    let mut full = vec![false; lines.len()];
    for wide in [1, 2] {
        let width = |line: &&[Letter]| {
            line.iter().map(|one| if one.original.is_ascii() { 1 } else { wide }).sum::<usize>()
        };
        let widths: Vec<usize> = lines.iter().map(width).collect();
        let mut sorted = widths.clone();
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        // A title or a row of fields may stick out past the margin.
        let margin = sorted.windows(2).take(3).find(|pair| pair[0] - pair[1] <= wide);
        let margin = margin.map_or(usize::MAX, |pair| pair[1]);
        if margin >= NARROWEST_PAGE * wide
            && sorted.first().is_some_and(|widest| margin >= widest / 2)
        {
            for (is_full, width) in full.iter_mut().zip(widths) {
                *is_full |= width.abs_diff(margin) <= wide;
            }
        }
    }
    full
}

/// The first `count` characters.
pub(super) fn first(text: &str, count: usize) -> &str {
    &text[..text.char_indices().nth(count).map_or(text.len(), |(at, _)| at)]
}

/// The last `count` characters.
pub(super) fn last(text: &str, count: usize) -> &str {
    &text[text.char_indices().rev().take(count).last().map_or(text.len(), |(at, _)| at)..]
}

/// What follows the last of `marks`.
pub(super) fn since<'a>(text: &'a str, marks: &[char]) -> &'a str {
    text.rsplit(marks).next().unwrap_or(text)
}

/// What comes before the first of `marks`.
pub(super) fn until<'a>(text: &'a str, marks: &[char]) -> &'a str {
    text.split(marks).next().unwrap_or(text)
}

impl Flow {
    pub fn new(note: &str) -> Self {
        let letter =
            |(position, original)| Some(Letter { folded: folded(original)?, position, original });
        let mut letters: Vec<Letter> = note.chars().enumerate().filter_map(letter).collect();
        letters.dedup_by(|next, before| (before.original, next.original) == ('\r', '\n'));
        let lines: Vec<_> = letters.split_inclusive(|letter| letter.folded == '\n').collect();
        let full = full_lines(&lines);
        let mut flow = Self { text: String::new(), origins: Vec::new() };
        let mut is_joined = false;
        for (at, line) in lines.iter().enumerate() {
            let is_blank = |letter: &&Letter| letter.folded.is_whitespace();
            let indent = if is_joined { line.iter().take_while(is_blank).count() } else { 0 };
            is_joined = (lines.get(at + 1))
                .is_some_and(|next| runs_on(&spelled(line), &spelled(next), full[at]));
            for letter in &line[indent..line.len() - usize::from(is_joined)] {
                flow.origins.push((flow.text.len(), letter.position, letter.original));
                flow.text.push(letter.folded);
            }
        }
        flow
    }

    fn origins(&self, range: Range<usize>) -> &[(usize, usize, char)] {
        let index = |byte| self.origins.partition_point(|origin| origin.0 < byte);
        &self.origins[index(range.start)..index(range.end)]
    }

    /// Where the character with this number starts.
    pub fn byte(&self, index: usize) -> usize {
        self.origins.get(index).map_or(self.text.len(), |origin| origin.0)
    }

    /// Where a range, which is not empty, stands in the note.
    pub fn span(&self, range: Range<usize>) -> Span {
        let origins = self.origins(range);
        Span::new(origins[0].1, origins[origins.len() - 1].1 + 1)
    }

    /// A range as it was written, less the line breaks that the margin made.
    pub fn written(&self, range: Range<usize>) -> String {
        self.origins(range).iter().map(|origin| origin.2).collect()
    }

    /// The text within reach before a place.
    pub fn before(&self, at: usize) -> &str {
        last(&self.text[..at], REACH)
    }

    /// The text within reach after a place.
    pub fn after(&self, at: usize) -> &str {
        first(&self.text[at..], REACH)
    }

    /// A range, widened to the nearest of `marks` on each side.
    pub fn widened(&self, range: &Range<usize>, marks: &[char]) -> Range<usize> {
        range.start - since(self.before(range.start), marks).len()
            ..range.end + until(self.after(range.end), marks).len()
    }

    /// A range without the spaces and punctuation at its ends.
    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let is_mark = |c: char| c.is_whitespace() || ",;。、:.\"+-•·*".contains(c);
        let rest = self.text[range.clone()].trim_start_matches(is_mark);
        let start = range.end - rest.len();
        start..start + rest.trim_end_matches(is_mark).len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_only_the_lines_that_run_on() {
        for (case, note, expected) in [
            ("a dangling word", "术中未\r\n  行探查", "术中未行探查"),
            ("nothing", "", ""),
            ("half a name", "压缩性\n骨折", "压缩性骨折"),
            ("a list", "高血压\n糖尿病", "高血压\n糖尿病"),
            ("a heading", "患者好转，准予\n出院诊断：肺炎", "患者好转,准予\n出院诊断:肺炎"),
            ("a split heading", "好转。出院\n诊断：肺炎", "好转。出院诊断:肺炎"),
            (
                "the margin",
                "入院第二天全麻下腹腔镜胆囊\n切除术及腹腔镜下阑尾切除手\n术",
                "入院第二天全麻下腹腔镜胆囊切除术及腹腔镜下阑尾切除手术",
            ),
        ] {
            assert_eq!(Flow::new(note).text, expected, "{case}");
        }
    }
}
