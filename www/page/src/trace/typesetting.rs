//! Fitting text into a drawing. Widths are estimated, since measuring would lay the page out.

use super::shape::{Point, Shape, group, spans};

/// From one line of a paragraph to the next.
pub const LEADING: f32 = 19.0;
/// Between the parts of a paragraph.
pub const WORD_GAP: f32 = 7.0;
/// How much wider than [`width_of`] says a bold or monospaced Latin letter may be.
const WIDEST_LATIN: f32 = 1.2;

/// About how wide `text` is at a font size.
pub fn width_of(text: &str, size: f32) -> f32 {
    text.chars().map(|char| if char.is_ascii() { 0.54 * size } else { size }).sum()
}

/// `text`, cut short with an ellipsis if it is wider than `room`.
pub fn fit(text: &str, room: f32, size: f32) -> String {
    if width_of(text, size) <= room {
        return text.to_owned();
    }
    let fits =
        |(at, char): &(usize, char)| width_of(&text[..at + char.len_utf8()], size) <= room - size;
    text.char_indices().take_while(fits).map(|(_, char)| char).chain(['…']).collect()
}

/// `text` on at most two lines.
pub fn two_lines(text: &str, room: f32, size: f32) -> Vec<String> {
    let spaces = text.match_indices(' ').map(|(at, _)| at);
    match spaces.take_while(|at| width_of(&text[..*at], size) <= room).last() {
        Some(at) if width_of(text, size) > room => {
            vec![text[..at].to_owned(), fit(&text[at + 1..], room, size)]
        }
        _ => vec![fit(text, room, size)],
    }
}

/// Sets texts, each in its own classes, on as many lines as they need. Gives the last line's y too.
pub fn paragraph(parts: &[(&str, &str)], (x, y): Point, room: f32) -> (Shape, f32) {
    let (mut lines, mut line, mut used) = (Vec::new(), Vec::new(), 0.0);
    for (class, text) in parts.iter().filter(|part| !part.1.is_empty()) {
        let size = if class.contains("small") { 12.0 } else { 14.0 };
        let mut run = String::new();
        for word in text.split_inclusive(|char: char| char == ' ' || !char.is_ascii()) {
            let width = width_of(word, if word.is_ascii() { size * WIDEST_LATIN } else { size });
            if used > 0.0 && used + width > room {
                line.extend((!run.is_empty()).then(|| (*class, std::mem::take(&mut run))));
                lines.push(std::mem::take(&mut line));
                used = 0.0;
            }
            run += word;
            used += width;
        }
        line.push((*class, run));
        used += WORD_GAP;
    }
    let last = y + LEADING * lines.len() as f32;
    let lines = lines.into_iter().chain([line]).enumerate();
    let lines = lines.map(|(at, line)| spans((x, y + LEADING * at as f32), line, WORD_GAP));
    (group("", lines.collect()), last)
}
