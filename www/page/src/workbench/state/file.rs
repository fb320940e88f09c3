//! What users bring, and what workers make of it.

use crate::{storage::About, tasks::breathe};
use guiyi_worker::{
    Bytes, Failure,
    workbench::{Deflated, Deflater, Problem},
};
use serde::de::DeserializeOwned;

/// How many texts or decisions are handled between two frames.
pub const SLICE: usize = 1_000;

/// A file that the user brought.
#[derive(Clone, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Bytes,
}

impl File {
    pub async fn read(file: web_sys::File) -> Result<Self, Problem> {
        let (name, limit) = (file.name(), guiyi::table::MAX_FILE_BYTES);
        if file.size() > limit as f64 {
            return Err(guiyi::table::Error::Limit(limit >> 20, "MB").into());
        }
        let bytes = gloo::file::futures::read_as_bytes(&file.into()).await;
        let unreadable = |cause| Problem::new("无法读取这个文件，它可能正被其他程序占用", cause);
        Ok(Self { name, bytes: bytes.map_err(unreadable)?.into() })
    }

    /// The file as storage takes it.
    pub fn stored(&self) -> (About, &Bytes) {
        (About { name: self.name.clone(), ..About::default() }, &self.bytes)
    }
}

/// Reads a worker's JSON Lines without holding up a frame.
pub async fn parse_lines<T: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<T>, Problem> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_slice(bytes).into_iter() {
        values.push(value.map_err(Failure::from)?);
        if values.len() % (2 * SLICE) == 0 {
            breathe().await;
        }
    }
    Ok(values)
}

/// Joins `lines` for a worker without holding up a frame. Also gives the length that they had.
pub async fn deflate(
    mut lines: impl Iterator<Item = String>,
) -> Result<(Deflated, usize), Failure> {
    let (mut deflater, mut length) = (Deflater::default(), 0);
    loop {
        let slice = Vec::from_iter(lines.by_ref().take(SLICE));
        let text = slice.concat();
        deflater.add(&text)?;
        length += text.len();
        if slice.len() < SLICE {
            return Ok((deflater.finish()?, length));
        }
        breathe().await;
    }
}
