//! The rows of a sheet that an export adds.

use super::{Row, Spool, Value};

/// The rows below the titles. Their cells are text, but for the numbers in columns of counts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Made {
    pub rows: Spool,
    /// The columns of counts.
    pub counts: Vec<usize>,
}

impl Made {
    /// What each cell of one of the rows holds.
    pub fn values<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Value<'a>> {
        row.iter().enumerate().map(|(column, text)| {
            let count = self.counts.contains(&column).then(|| text.parse().ok()).flatten();
            count.map_or(Value::Text(text), |count| Value::Number(count, ""))
        })
    }
}
