//! Where layers get their weights: a file, or the variables of a training run.
//!
//! A weight file is GGUF, a zero byte, the JSON that describes the networks, and the CRC-32 of all
//! that. Matrices are `Q8_0` with one scale for all the blocks of a row, so that the kernel can sum
//! a whole row in integers.

use super::{Input, Linear, WIDTH, int8, lanes::Vectors};
use candle_core::{
    Device, Result, Tensor, bail,
    quantized::{GgmlDType, QTensor},
};
use candle_transformers::quantized_var_builder::VarBuilder;
use std::{
    fmt::Display,
    sync::{Arc, OnceLock},
};

pub use int8::WEIGHT_PEAK;

/// The weights in a `Q8_0` block, which follow its 16-bit scale.
pub const BLOCK: usize = 32;

/// Makes or finds the float tensor with a name and shape.
#[cfg(feature = "train")]
pub type Provider<'a> = &'a dyn Fn(&str, (usize, usize)) -> Result<Tensor>;

#[derive(Clone, Copy)]
enum Source<'a> {
    File(&'a VarBuilder),
    #[cfg(feature = "train")]
    Float(Provider<'a>),
}

/// A checked weight file.
pub struct File<'a> {
    tensors: VarBuilder,
    pub description: &'a [u8],
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let Some((content, checksum)) = bytes.split_last_chunk() else { bail!("it is empty") };
        if crc32fast::hash(content) != u32::from_le_bytes(*checksum) {
            bail!("its checksum does not match")
        }
        let description = content.rsplit(|byte| *byte == 0).next().unwrap_or_default();
        if !description.starts_with(b"{\"system\"") {
            bail!("it names no code system; weights from release 0.1.0 must be trained again")
        }
        Ok(Self { tensors: VarBuilder::from_gguf_buffer(content, &Device::Cpu)?, description })
    }

    /// A matrix in floats, to go on training it.
    #[cfg(feature = "train")]
    pub fn matrix(&self, name: &str) -> Result<Tensor> {
        self.tensors.get_no_shape(name)?.dequantize(&Device::Cpu)
    }

    pub fn weights(&self) -> Weights<'_> {
        Weights { source: Source::File(&self.tensors), path: String::new() }
    }
}

/// A table that stays quantized until it is first used.
pub struct Deferred {
    stored: Option<Arc<QTensor>>,
    loaded: OnceLock<Tensor>,
}

impl Deferred {
    pub fn get(&self) -> Result<&Tensor> {
        match (self.loaded.get(), &self.stored) {
            (Some(loaded), _) => Ok(loaded),
            (None, Some(stored)) => {
                stored.dequantize(&Device::Cpu).map(|table| self.loaded.get_or_init(|| table))
            }
            (None, None) => bail!("a table is neither stored nor loaded"),
        }
    }
}

/// The weights under one dotted path.
pub struct Weights<'a> {
    source: Source<'a>,
    path: String,
}

impl<'a> Weights<'a> {
    #[cfg(feature = "train")]
    pub fn float(provider: Provider<'a>) -> Self {
        Self { source: Source::Float(provider), path: String::new() }
    }

    pub fn under(&self, name: impl Display) -> Self {
        Self { source: self.source, path: format!("{}{name}.", self.path) }
    }

    /// A float matrix with `rows` rows of [`WIDTH`].
    pub fn table(&self, name: &str, rows: usize) -> Result<Tensor> {
        self.deferred_table(name, rows)?.get().cloned()
    }

    /// The same, loaded on first use.
    pub fn deferred_table(&self, name: &str, rows: usize) -> Result<Deferred> {
        let name = format!("{}{name}", self.path);
        match self.source {
            Source::File(file) => Ok(Deferred {
                stored: Some(file.get((rows, WIDTH), &name)?),
                loaded: OnceLock::new(),
            }),
            #[cfg(feature = "train")]
            Source::Float(provider) => {
                Ok(Deferred { stored: None, loaded: provider(&name, (rows, WIDTH))?.into() })
            }
        }
    }

    /// A layer of the shape `(outputs, inputs)`.
    pub fn linear(&self, name: &str, shape: (usize, usize), input: Input) -> Result<Linear> {
        self.leading_rows(name, shape, shape.0, input)
    }

    /// A layer made of a matrix's first `outputs` rows.
    pub fn leading_rows(
        &self,
        name: &str,
        shape: (usize, usize),
        outputs: usize,
        input: Input,
    ) -> Result<Linear> {
        let name = format!("{}{name}", self.path);
        match self.source {
            Source::File(file) => {
                let matrix = file.get(shape, &name)?;
                match matrix.dtype() {
                    GgmlDType::Q8_0 => Ok(Linear::int8(pack(&matrix, (outputs, shape.1), input)?)),
                    #[cfg(feature = "train")]
                    GgmlDType::F32 => Ok(Linear::float(
                        matrix.dequantize(&Device::Cpu)?.narrow(0, 0, outputs)?,
                        input,
                    )),
                    other => bail!("{name} is {other:?}, not int8"),
                }
            }
            #[cfg(feature = "train")]
            Source::Float(provider) => {
                Ok(Linear::float(provider(&name, shape)?.narrow(0, 0, outputs)?, input))
            }
        }
    }
}

fn pack(matrix: &QTensor, (outputs, inputs): (usize, usize), input: Input) -> Result<int8::Matrix> {
    let data = matrix.data()?;
    let (mut weights, mut scales) = (Vec::with_capacity(outputs * inputs), Vec::new());
    for row in data.as_chunks::<{ 2 + BLOCK }>().0.chunks(inputs / BLOCK).take(outputs) {
        scales.push(half::f16::from_le_bytes([row[0][0], row[0][1]]).to_f32());
        for block in row {
            weights.extend(block[2..].iter().map(|byte| *byte as i8));
        }
    }
    if weights.iter().map(|weight| weight.unsigned_abs()).max() > Some(WEIGHT_PEAK as u8) {
        bail!("a weight is beyond {WEIGHT_PEAK}")
    }
    Ok(int8::Matrix::pack(&weights, scales, input, Vectors::fastest()))
}
