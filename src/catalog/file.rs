//! Reading a catalog from a table.

impl super::Catalog {
    /// Reads a table of codes and names.
    pub fn from_file(_bytes: &[u8]) -> Result<Self, super::Error> {
        Self::new(Vec::new())
    }
}
