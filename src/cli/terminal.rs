//! Tables on a terminal.

use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Writes one line, each cell padded to its width, with two spaces between them.
pub(super) fn row(
    out: &mut (impl Write + ?Sized),
    cells: &[impl AsRef<str>],
    widths: &[usize],
) -> io::Result<()> {
    let mut line = String::new();
    for (cell, width) in cells.iter().map(|cell| tame(cell.as_ref())).zip(widths) {
        line.extend([cell.as_str(), &" ".repeat(width.saturating_sub(cell.width()) + 2)]);
    }
    writeln!(out, "{}", line.trim_end())
}

/// Writes rows with an indent, each column as wide as its widest cell.
pub(super) fn table<const COLUMNS: usize>(
    out: &mut dyn Write,
    rows: &[[String; COLUMNS]],
) -> io::Result<()> {
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    rows.iter().try_for_each(|cells| write!(out, "  ").and_then(|()| row(out, cells, &widths)))
}

/// Text that cannot steer a terminal.
pub(super) fn tame(text: &str) -> String {
    text.replace(char::is_control, " ")
}
