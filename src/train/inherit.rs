//! Starts a run from another weight file, whose vocabulary and codes may differ.

use super::parameters::{self, Parameters, Tensors};
use crate::coder::model::{Description, vocabulary::Vocabulary};
use anyhow::Result;
use candle_core::Tensor;
use std::collections::HashMap;

/// The tensors of the weight file `bytes`, with their rows laid out for `description`. A token or
/// a code that the file lacks gets a new row.
pub fn tensors(bytes: &[u8], description: &Description) -> Result<Tensors> {
    let (old, mut tensors) = parameters::import(bytes)?;
    let fresh = Parameters::build(description, &Tensors::new(), "", 0)?.1.values();
    let vocabulary = |of: &Description| Vocabulary::from_json(&of.tokenizer, of.labels.clone());
    let (before, now) = (vocabulary(&old)?, vocabulary(description)?);
    let token_row = |token: u32| {
        let known = before.parse(&now.spell(token)).filter(|row| (*row as usize) < before.len());
        // A new naming style starts as the last of the old ones.
        known.or((token < now.labels.start).then_some(before.labels.start - 1))
    };
    let tokens: Vec<_> = (0..now.len() as u32).map(token_row).collect();
    let code_rows: HashMap<&str, u32> = old.codes.split(' ').zip(0..).collect();
    let codes: Vec<_> =
        description.codes.split(' ').map(|code| code_rows.get(code).copied()).collect();
    for (name, rows) in [
        ("generator.encoder.embedding", &tokens),
        ("reranker.encoder.embedding", &tokens),
        ("generator.code_embedding", &codes),
    ] {
        let (old, mut new) = (tensors[name].to_vec2::<f32>()?, fresh[name].to_vec2::<f32>()?);
        for (new, row) in new.iter_mut().zip(rows) {
            row.iter().for_each(|row| new.clone_from(&old[*row as usize]));
        }
        tensors.insert(name.to_owned(), Tensor::new(new, fresh[name].device())?);
    }
    // Another system's re-ranker is a worse start than the encoder that this run will train.
    tensors.retain(|name, _| old.system == description.system || !name.starts_with("reranker."));
    Ok(tensors)
}
