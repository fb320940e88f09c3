//! Tests of the networks as training uses them, on two tiny catalogs.

use super::{
    data::{corpus::Corpus, noise::Noise, sampler::Sampler},
    generator::{self, Teacher},
    parameters::{self, Parameters, Precision, Tensors},
    procedures::BUILTIN,
    reranker::{List, RerankerTask},
    run::{self, Schedule, Task},
    stages::describe,
};
use crate::{
    catalog::{Catalog, Entry, EntryId},
    coder::{
        Model,
        generate::decoder::{Decoder, Settings},
        model::Description,
    },
    nn::Dropout,
};
use anyhow::Result;
use candle_core::Tensor;
use rand::prelude::*;

pub(super) fn tiny() -> (Corpus, Description) {
    let rows =
        [("47.01", "腹腔镜下阑尾切除术"), ("51.22", "胆囊切除术"), ("51.23", "腹腔镜下胆囊切除术")];
    let entry = |(code, name): (&str, &str)| Entry {
        code: code.into(),
        name: name.into(),
        ..Entry::default()
    };
    let corpus =
        Corpus::of_names([(); 2].map(|()| Catalog::new(rows.map(entry).to_vec()).unwrap()).into());
    let description = describe(&corpus, &Noise::default());
    (corpus, description)
}

fn lessons(corpus: &Corpus, model: &Model) -> Vec<generator::Lesson> {
    let teacher = Teacher { corpus, model };
    corpus
        .counterparts
        .carry(corpus.names(BUILTIN))
        .iter()
        .map(|name| teacher.lesson(&Vec::from_iter(name.text.chars()), name, &[0, 1]))
        .collect()
}

/// Moves each parameter along its gradient, and compares the change of `loss` with the predicted one.
fn check_gradients(prefix: &str, loss: impl Fn(&Corpus, &Model) -> Tensor) {
    let (corpus, description) = tiny();
    let (model, parameters) = Parameters::build(&description, &Tensors::new(), prefix, 1).unwrap();
    let gradients = run::gradients(&loss(&corpus, &model), &parameters).unwrap();
    let start = Parameters::build(&description, &Tensors::new(), "", 1).unwrap().1.values();
    for (name, gradient) in parameters.0.keys().zip(gradients) {
        let length = gradient.iter().map(|g| g * g).sum::<f32>().sqrt();
        assert!(length > 0.0, "{name} has no gradient");
        let direction =
            Tensor::from_vec(gradient, start[name].shape(), start[name].device()).unwrap();
        let [above, below] = [0.003, -0.003].map(|step| {
            let mut moved = start.clone();
            moved.insert(
                name.clone(),
                (&start[name] + &direction * f64::from(step / length)).unwrap(),
            );
            // With no variables, the products are exact.
            let model = Parameters::build(&description, &moved, "none", 1).unwrap().0;
            loss(&corpus, &model).to_scalar::<f32>().unwrap()
        });
        let measured = (above - below) / 0.006;
        assert!((measured / length - 1.0).abs() < 0.05, "{name}: {measured} against {length}");
    }
}

#[test]
fn every_parameter_of_the_generator_gets_its_true_gradient() {
    check_gradients("generator.", |corpus, model| {
        generator::loss(model, &lessons(corpus, model), false, &mut Dropout { rate: 0.1, seed: 7 })
            .unwrap()
    });
}

#[test]
fn every_parameter_of_the_reranker_gets_its_true_gradient() {
    check_gradients("reranker.", |corpus, model| {
        let noise = Noise::default();
        let task = RerankerTask { model, miner: model, sampler: &Sampler::new(corpus, &noise) };
        let list = List {
            text: "胆囊摘除".chars().collect(),
            catalog: BUILTIN,
            entries: [1, 0, 2].map(EntryId).to_vec(),
            right: 1,
        };
        task.scores(&[list], &mut Dropout::default()).unwrap().1.sum_all().unwrap()
    });
}

#[test]
fn cached_int8_decoding_agrees_with_the_training_pass() {
    let (corpus, description) = tiny();
    let parameters = Parameters::build(&description, &Tensors::new(), "", 1).unwrap().1;
    let int8 = parameters::export(&description, &parameters.values(), Precision::Int8).unwrap();
    let rounded = parameters::import(&int8).unwrap().1;
    let float = Parameters::build(&description, &rounded, "", 1).unwrap().0;
    let int8 = Model::from_bytes(&int8).unwrap();
    let mut lesson = lessons(&corpus, &float).remove(0);
    (lesson.codes, lesson.outputs) = (Some(Vec::new()), vec![lesson.outputs[0].clone()]);
    let whole =
        generator::losses(&float, &[lesson.clone()], false, &mut Dropout::default()).unwrap().0;
    let settings = Settings { style: lesson.outputs[0][0], refine: false, traced: false };
    let (mut decoder, mut prefix) =
        (Decoder::new(&int8, std::slice::from_ref(&lesson.mention), settings), Decoder::ROOT);
    for (token, loss) in
        lesson.outputs[0][1..].iter().zip(whole.flatten_all().unwrap().to_vec1::<f32>().unwrap())
    {
        // A rival in the same batch and cache must not disturb this hypothesis.
        decoder.extend(prefix, 0);
        decoder.compute().unwrap();
        assert!((decoder.log_probability(prefix, *token) + loss).abs() < 0.2);
        prefix = decoder.extend(prefix, *token);
    }
}

/// Draws one of three lessons, and fails on a chosen call.
struct Interruptible<'a> {
    corpus: &'a Corpus,
    model: &'a Model,
    stop_at_checkpoint: bool,
}

impl Task for Interruptible<'_> {
    fn loss(&self, rng: &mut StdRng, dropout: &mut Dropout) -> Result<Tensor> {
        let lesson = lessons(self.corpus, self.model).swap_remove(rng.random_range(0..3));
        generator::loss(self.model, &[lesson], false, dropout)
    }

    fn validate(&self) -> Result<String> {
        anyhow::ensure!(!self.stop_at_checkpoint, "interrupted");
        Ok(String::new())
    }
}

#[test]
fn training_lowers_the_loss_and_resumes_to_the_same_weights() {
    let ((corpus, description), folder) = (tiny(), tempfile::tempdir().unwrap());
    let schedule =
        Schedule { steps: 6, parts: 4, rate: 3e-2, dropout: 0.1, seed: 1, checkpoint_every: 3 };
    let train = |name: &str, stop_at_checkpoint| {
        let path = folder.path().join(name);
        let known = run::read_checkpoint(&path).unwrap();
        let (model, parameters) =
            &Parameters::build(&description, &known, "generator.", 1).unwrap();
        let loss =
            || generator::loss(model, &lessons(&corpus, model), false, &mut Dropout::default());
        let before: f32 = loss().unwrap().to_scalar().unwrap();
        let outcome = run::train(
            &Interruptible { corpus: &corpus, model, stop_at_checkpoint },
            parameters,
            schedule,
            &path,
        );
        assert_eq!(outcome.is_err(), stop_at_checkpoint);
        (before, loss().unwrap().to_scalar::<f32>().unwrap())
    };
    let (before, after) = train("straight", false);
    assert!(after < before / 2.0, "{before} to {after}");
    train("resumed", true);
    assert_eq!(train("resumed", false).1, after);
}
