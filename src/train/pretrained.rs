//! First embeddings from those of `google-bert/bert-base-chinese`.

use super::parameters::EMBEDDING_SIZE;
use crate::{
    coder::model::vocabulary::Vocabulary,
    nn::{WIDTH, math},
};
use anyhow::{Context, Result};
use candle_core::{Device, Tensor, safetensors::BufferedSafetensors};
use rand::prelude::*;
use std::{collections::HashMap, fs, path::Path};

/// BERT's embeddings of our tokens, projected on their principal subspace. `folder` holds
/// `model.safetensors` and `vocab.txt`. A token that BERT lacks gets a random vector.
pub fn embeddings(folder: &Path, vocabulary: &Vocabulary, seed: u64) -> Result<Tensor> {
    let read = |name: &str| {
        fs::read(folder.join(name)).with_context(|| folder.join(name).display().to_string())
    };
    let spellings = String::from_utf8(read("vocab.txt")?)?;
    let rows: HashMap<&str, u32> = spellings.lines().zip(0..).collect();
    let row = |token| rows.get(vocabulary.spell(token).as_str()).copied();
    let known: Vec<u32> = (0..vocabulary.len() as u32).filter_map(row).collect();
    let table = BufferedSafetensors::new(read("model.safetensors")?)?
        .load("bert.embeddings.word_embeddings.weight", &Device::Cpu)?;
    let table = table.index_select(&Tensor::new(known, &Device::Cpu)?, 0)?;
    let centred = table.broadcast_sub(&table.mean_keepdim(0)?)?;
    let covariance = centred.t()?.matmul(&centred)?;
    let mut basis = covariance.narrow(0, 0, WIDTH)?;
    for _ in 0..20 {
        basis = orthonormal(&basis.matmul(&covariance)?)?;
    }
    let mut projected = centred.matmul(&basis.t()?)?.to_vec2::<f32>()?.into_iter();
    let mut rng = StdRng::seed_from_u64(seed);
    let vectors = (0..vocabulary.len() as u32).map(|token| {
        let random = || (0..WIDTH).map(|_| rng.random_range(-1.0..1.0)).collect();
        let vector = row(token).and_then(|_| projected.next()).unwrap_or_else(random);
        scaled(vector, EMBEDDING_SIZE * (WIDTH as f32).sqrt())
    });
    Ok(Tensor::new(vectors.collect::<Vec<_>>(), &Device::Cpu)?)
}

fn scaled(vector: Vec<f32>, length: f32) -> Vec<f32> {
    let factor = length / math::dot(&vector, &vector).sqrt();
    vector.into_iter().map(|value| value * factor).collect()
}

/// Gram-Schmidt on the rows.
fn orthonormal(matrix: &Tensor) -> Result<Tensor> {
    let mut basis: Vec<Vec<f32>> = Vec::new();
    for mut row in matrix.to_vec2::<f32>()? {
        for earlier in &basis {
            let along = math::dot(&row, earlier);
            math::add_scaled(&mut row, -along, earlier);
        }
        basis.push(scaled(row, 1.0));
    }
    Ok(Tensor::new(basis, &Device::Cpu)?)
}
