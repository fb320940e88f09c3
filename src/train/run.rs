//! The training loop.

use super::{optimizer::Optimizer, parameters::Parameters};
use crate::{
    nn::{Dropout, math::add_scaled, with_rows},
    whole_file,
};
use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor, safetensors};
use rand::prelude::*;
use rayon::prelude::*;
use std::{collections::HashMap, path::Path, time::Instant};

const WARM_UP_STEPS: f32 = 100.0;
/// The share of the steps, at the end, over which the rate falls to zero.
const COOL_DOWN: f32 = 0.6;
const STEP_KEY: &str = "step";

/// How long and how fast to train.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The number of steps in all, counting those of a resumed run.
    pub steps: usize,
    /// The parts of a step's batch. Each fits the cache, and can run on a core of its own.
    pub parts: u64,
    /// The highest learning rate.
    pub rate: f32,
    /// The share of each block's output that is dropped.
    pub dropout: f32,
    /// Decides the first weights and every batch.
    pub seed: u64,
    /// The steps between checkpoints.
    pub checkpoint_every: usize,
}

impl Schedule {
    fn rate_at(&self, step: usize) -> f32 {
        let left = 1.0 - step as f32 / self.steps as f32;
        self.rate * ((step + 1) as f32 / WARM_UP_STEPS).min(left / COOL_DOWN).min(1.0)
    }
}

/// A network with its data.
pub trait Task: Sync {
    /// The mean loss of a freshly drawn part of a batch.
    fn loss(&self, rng: &mut StdRng, dropout: &mut Dropout) -> Result<Tensor>;

    /// The validation scores, as lines to print.
    fn validate(&self) -> Result<String>;
}

/// The tensors of a checkpoint, or none if there is no such file.
pub fn read_checkpoint(path: &Path) -> Result<HashMap<String, Tensor>> {
    if !path.exists() {
        return Ok(HashMap::new());
    }
    safetensors::load(path, &Device::Cpu).with_context(|| path.display().to_string())
}

/// The gradient of `loss` for each parameter.
pub fn gradients(loss: &Tensor, parameters: &Parameters) -> Result<Vec<Vec<f32>>> {
    let found = loss.backward()?;
    let gradient = |(name, variable): (&String, &candle_core::Var)| {
        let gradient = found.get(variable).with_context(|| format!("{name} got no gradient"))?;
        Ok(with_rows(&[gradient], |rows| rows[0].data.to_vec())?)
    };
    parameters.0.iter().map(gradient).collect()
}

/// Trains from where the checkpoint at `path` stopped. The result depends on the seed alone: not
/// on interruptions, nor on the number of cores.
pub fn train(
    task: &impl Task,
    parameters: &Parameters,
    schedule: Schedule,
    path: &Path,
) -> Result<()> {
    let checkpoint = read_checkpoint(path)?;
    let first = checkpoint.get(STEP_KEY).map_or(Ok(0), Tensor::to_scalar::<u32>)? as usize;
    let mut optimizer = Optimizer::restore(&checkpoint)?;
    let (started, mut losses) = (Instant::now(), Vec::new());
    for step in first..schedule.steps {
        let part = |part| {
            let number = step as u64 * schedule.parts + part;
            let mut rng = StdRng::seed_from_u64((schedule.seed << 32) + number);
            let mut dropout = Dropout { rate: schedule.dropout, seed: rng.random() };
            let loss = task.loss(&mut rng, &mut dropout)?;
            Ok((loss.to_scalar::<f32>()?, gradients(&loss, parameters)?))
        };
        let parts: Vec<(f32, _)> =
            (0..schedule.parts).into_par_iter().map(part).collect::<Result<_>>()?;
        losses.extend(parts.iter().map(|part| part.0));
        ensure!(parts.iter().all(|part| part.0.is_finite()), "the loss diverged at step {step}");
        let sum = |parameter: usize| {
            let mut sum = parts[0].1[parameter].clone();
            parts[1..].iter().for_each(|part| add_scaled(&mut sum, 1.0, &part.1[parameter]));
            sum
        };
        let total = (0..parameters.0.len()).into_par_iter().map(sum).collect();
        optimizer.step(parameters, total, step, schedule.rate_at(step))?;
        let done = step + 1;
        if done.is_multiple_of(schedule.checkpoint_every) || done == schedule.steps {
            let mut tensors = parameters.values();
            tensors.extend(optimizer.state()?);
            tensors.insert(STEP_KEY.to_owned(), Tensor::new(done as u32, &Device::Cpu)?);
            whole_file::write(path, |draft| Ok(safetensors::save(&tensors, draft.path())?))?;
            let pace = started.elapsed().as_secs_f32() / (done - first) as f32;
            let loss = losses.iter().sum::<f32>() / losses.len() as f32;
            let (steps, minutes) = (schedule.steps, pace * (schedule.steps - done) as f32 / 60.0);
            eprintln!(
                "step {done}/{steps}  loss {loss:.3}  {pace:.3} s/step  {minutes:.0} min left{}",
                task.validate()?
            );
            losses.clear();
        }
    }
    Ok(())
}
