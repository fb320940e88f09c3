//! Hashed features, and the sequences that they describe.

/// A fact about one position, hashed so that no string is ever built.
///
/// Model files store these hashes, so they must be the same on every platform and in every
/// release. That rules out the standard library's hashers and `rustc-hash`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Feature(u64);

impl Feature {
    /// Starts a feature from the name of its template.
    pub const fn new(name: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).text(name)
    }

    /// Conjoins a string (FNV-1a).
    pub const fn text(self, text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut hash = self.0;
        let mut at = 0;
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
            at += 1;
        }
        Self(hash).with(0)
    }

    /// Conjoins a number, a character or another feature's [`id`](Self::id).
    pub const fn with(self, value: u32) -> Self {
        let mixed = (self.0 ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ (mixed >> 29))
    }

    /// The 32 bits by which a model knows this feature.
    pub const fn id(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// All 64 bits, for tables too large for [`id`](Self::id).
    pub const fn key(self) -> u64 {
        self.0
    }
}

/// The features of each position of one sentence.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    ids: Vec<u32>,
    ends: Vec<usize>,
}

impl Sequence {
    /// Adds a feature to the position being described.
    pub fn add(&mut self, feature: Feature) {
        self.ids.push(feature.id());
    }

    /// Ends the position being described.
    pub fn advance(&mut self) {
        self.ends.push(self.ids.len());
    }

    /// The feature ids of each finished position.
    pub(super) fn positions(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.ids[start..end])
    }
}
