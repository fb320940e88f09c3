//! A trained CRF and its file format.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::{Lattice, Scores, Sequence, TAGS};

/// The file's magic number; the last byte is the format version.
const MAGIC: &[u8] = b"GYCRF\x01";

/// Weights are stored as bytes, in units of this size.
pub(super) const WEIGHT_STEP: f32 = 1.0 / 48.0;

/// A trained tagger for one kind of span.
#[derive(Clone, Debug, PartialEq)]
pub struct Crf {
    pub(super) weights: FxHashMap<u32, [i8; TAGS]>,
    pub(super) transitions: [Scores; TAGS],
}

impl Crf {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, or gives `None` for anything else.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (checksum, body) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return None;
        }
        let (transitions, rows) = body.split_at_checked(4 * TAGS * TAGS)?;
        let transitions = transitions.as_chunks().0;
        let (ids, weights) = rows.split_at(rows.len() / (4 + TAGS) * 4);
        let ids = ids.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id));
        let weights = weights.as_chunks::<TAGS>().0.iter().map(|row| row.map(u8::cast_signed));
        Some(Self {
            weights: ids.zip(weights).collect(),
            transitions: from_fn(|from| {
                from_fn(|to| f32::from_le_bytes(transitions[from * TAGS + to]))
            }),
        })
    }

    /// The model file: magic, checksum, transitions, sorted feature ids, then their weights.
    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut rows: Vec<_> = self.weights.iter().collect();
        rows.sort_unstable();
        let mut body: Vec<u8> = self
            .transitions
            .as_flattened()
            .iter()
            .flat_map(|weight| weight.to_le_bytes())
            .collect();
        body.extend(rows.iter().flat_map(|(id, _)| id.to_le_bytes()));
        body.extend(rows.iter().flat_map(|(_, weights)| weights.map(i8::cast_unsigned)));
        [MAGIC, &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Weighs every tagging of a sentence.
    pub fn lattice(&self, sequence: &Sequence) -> Lattice {
        let scores = sequence.positions().map(|ids| {
            let rows = ids.iter().filter_map(|id| self.weights.get(id));
            let sums =
                rows.fold([0; TAGS], |sums, row| from_fn(|tag| sums[tag] + i32::from(row[tag])));
            sums.map(|sum| sum as f32 * WEIGHT_STEP)
        });
        Lattice::new(scores.collect(), &self.transitions)
    }
}
