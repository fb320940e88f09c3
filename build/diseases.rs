//! The built-in disease vocabulary.

/// Writes the disease vocabulary into `out`.
pub fn write(_out: &std::path::Path) -> anyhow::Result<()> {
    Ok(())
}
