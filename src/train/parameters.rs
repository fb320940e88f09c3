//! A network's variables: their first values, and their export to a weight file.

use crate::{
    coder::{Model, model::Description},
    nn::weights::{BLOCK, File, WEIGHT_PEAK, Weights},
};
use candle_core::{
    Device, Result, Tensor, Var,
    quantized::{GgmlDType, QTensor, ggml_file::qtensor_from_ggml, gguf_file},
};
use rand::prelude::*;
use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    io::Cursor,
};

/// Float matrices by name.
pub type Tensors = HashMap<String, Tensor>;

/// The root mean square of a new embedding.
pub const EMBEDDING_SIZE: f32 = 0.09;

/// Whether a matrix is looked up by row, and so is no linear map.
pub fn is_table(name: &str) -> bool {
    ["embedding", "marks", "shift"].iter().any(|kind| name.ends_with(kind))
}

/// The variables of one network, by name.
pub struct Parameters(pub BTreeMap<String, Var>);

impl Parameters {
    /// Builds a float model whose tensors start from `known`, or else from seeded noise. Those whose
    /// names start with `prefix` are its variables.
    pub fn build(
        description: &Description,
        known: &Tensors,
        prefix: &str,
        seed: u64,
    ) -> Result<(Model, Self)> {
        let variables = RefCell::new(BTreeMap::<String, Var>::new());
        let provide = |name: &str, shape| {
            if let Some(variable) = variables.borrow().get(name) {
                return Ok(variable.as_tensor().clone());
            }
            let value = known
                .get(name)
                .map_or_else(|| initial(name, shape, seed), |value| value.reshape(shape))?;
            if !name.starts_with(prefix) {
                return Ok(value);
            }
            let variable = Var::from_tensor(&value)?;
            variables.borrow_mut().insert(name.to_owned(), variable.clone());
            Ok(variable.into_inner())
        };
        let model = Model::new(description, &Weights::float(&provide))?;
        Ok((model, Self(variables.into_inner())))
    }

    /// The present values.
    pub fn values(&self) -> Tensors {
        self.0
            .iter()
            .map(|(name, variable)| (name.clone(), variable.as_detached_tensor()))
            .collect()
    }
}

fn initial(name: &str, (rows, columns): (usize, usize), seed: u64) -> Result<Tensor> {
    let size = match name.rsplit('.').next() {
        Some("embedding") => EMBEDDING_SIZE,
        Some("shift") => {
            return Tensor::zeros((rows, columns), candle_core::DType::F32, &Device::Cpu);
        }
        _ if is_table(name) => EMBEDDING_SIZE / 3.0,
        Some("output" | "queries" | "score") => 0.4 / (columns as f32).sqrt(),
        _ => 1.0 / (columns as f32).sqrt(),
    };
    let mut rng = StdRng::seed_from_u64(seed ^ u64::from(crc32fast::hash(name.as_bytes())));
    let bound = size * 3f32.sqrt();
    let values = (0..rows * columns).map(|_| rng.random_range(-bound..bound));
    Tensor::from_vec(values.collect(), (rows, columns), &Device::Cpu)
}

/// How a weight file stores its matrices.
#[derive(Clone, Copy)]
pub enum Precision {
    Int8,
    Float,
}

/// The bytes of a weight file, in the format that `nn::weights` reads.
/// Networks that `tensors` lacks get their first values.
pub fn export(
    description: &Description,
    tensors: &Tensors,
    precision: Precision,
) -> Result<Vec<u8>> {
    let tensors = &Parameters::build(description, tensors, "", 0)?.1.values();
    let mut stored = BTreeMap::new();
    for (name, tensor) in tensors {
        let tensor = match precision {
            Precision::Int8 => quantize(tensor, steps(name))?,
            Precision::Float => QTensor::quantize(tensor, GgmlDType::F32)?,
        };
        stored.insert(name.as_str(), tensor);
    }
    let stored: Vec<_> = stored.iter().map(|(name, tensor)| (*name, tensor)).collect();
    let mut file = Cursor::new(Vec::new());
    gguf_file::write(&mut file, &[], &stored)?;
    let mut bytes = file.into_inner();
    bytes.push(0);
    serde_json::to_writer(&mut bytes, description).map_err(candle_core::Error::wrap)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The description and the dequantized tensors of a weight file.
pub fn import(bytes: &[u8]) -> anyhow::Result<(Description, Tensors)> {
    let file = File::read(bytes)?;
    let description = serde_json::from_slice(file.description)?;
    let names = Parameters::build(&description, &Tensors::new(), "", 0)?.1.0.into_keys();
    let tensors = names.map(|name| file.matrix(&name).map(|matrix| (name, matrix)));
    Ok((description, tensors.collect::<Result<_>>()?))
}

/// The sizes and the dequantized matrices of a weight file, for another runtime.
#[doc(hidden)]
pub fn matrices(bytes: &[u8]) -> anyhow::Result<(impl serde::Serialize + use<>, Tensors)> {
    import(bytes).map(|(description, tensors)| (description.sizes, tensors))
}

/// The steps in the root mean square of a row's weights. Fewer make the download smaller once
/// compressed. An encoder's layers bear that best.
fn steps(name: &str) -> f32 {
    if name.contains(".encoder.") && !is_table(name) { 3.0 } else { 5.0 }
}

fn quantize(matrix: &Tensor, steps: f32) -> Result<QTensor> {
    let mut blocks = Vec::new();
    for row in matrix.to_vec2::<f32>()? {
        let peak = row.iter().fold(0.0, |peak, weight| weight.abs().max(peak));
        let rms = (row.iter().map(|w| w * w).sum::<f32>() / row.len() as f32).sqrt();
        let scale = half::f16::from_f32((peak / f32::from(WEIGHT_PEAK)).max(rms / steps).max(1e-6));
        // Each block repeats the scale, so one byte of it is left at zero.
        let scale = half::f16::from_bits(scale.to_bits().next_multiple_of(256));
        for block in row.chunks(BLOCK) {
            blocks.extend(scale.to_le_bytes());
            blocks.extend(block.iter().map(|weight| (weight / scale.to_f32()).round() as i8 as u8));
        }
    }
    qtensor_from_ggml(GgmlDType::Q8_0, &blocks, matrix.dims().to_vec(), &Device::Cpu)
}
