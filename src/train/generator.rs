//! Training the generator.

use super::{
    data::{
        corpus::{Corpus, Example},
        sampler::Sampler,
    },
    loss::{Membership, NextToken},
    run::Task,
};
use crate::{
    coder::{
        Model,
        model::generator::Place,
        model::vocabulary::{START, Token},
    },
    nn::{Dropout, Kernel, Reach, Tokens},
};
use anyhow::Result;
use candle_core::Tensor;
use rand::prelude::*;
use std::sync::Arc;

/// The mentions in a part of a batch.
pub const MENTIONS: usize = 32;
const CODE_LOSS_WEIGHT: f64 = 0.6;

/// A mention with its outputs, which share one pass through the encoder.
#[derive(Clone)]
pub struct Lesson {
    pub mention: Vec<Token>,
    /// Each runs from a catalog's style to `<end>`.
    pub outputs: Vec<Vec<Token>>,
    /// The right rows of the code head, where they are known.
    pub codes: Option<Vec<usize>>,
}

/// The loss of each output token, and the summed loss of the code head.
pub fn losses(
    model: &Model,
    lessons: &[Lesson],
    refine: bool,
    dropout: &mut Dropout,
) -> Result<(Tensor, Tensor)> {
    let (generator, mut categories) = (&model.generator, Vec::new());
    let (mut mentions, mut outputs) = (Tokens::default(), Tokens::default());
    let (mut own, mut across) = (Reach::default(), Reach::default());
    let (mut sources, mut targets, mut lists) = (Vec::new(), Vec::new(), Vec::new());
    for (index, lesson) in lessons.iter().enumerate() {
        generator.add_mention(&mut mentions, &lesson.mention);
        sources.extend([START].iter().chain(&lesson.mention));
        for output in &lesson.outputs {
            let (count, mut place) = (output.len() - 1, Place::default());
            for token in &output[..count] {
                place = place.after(*token, &model.vocabulary);
                generator.add_output(&mut outputs, *token, place);
                categories.push(place.category);
            }
            own.add_causal(targets.len() as u32..(targets.len() + count) as u32, count);
            across.add_across(mentions.sequences[index].clone(), count);
            targets.extend(&output[1..]);
        }
        let row = index * generator.sizes.codes..(index + 1) * generator.sizes.codes;
        lists.extend(lesson.codes.clone().map(|right| (row, right)));
    }
    let reach = [own, across].map(Arc::new);
    let mut encoded = generator.encode(&mentions, dropout)?;
    let mut decoded = generator.decode(&mut encoded, &outputs, &reach, dropout)?;
    if refine {
        decoded.features = model.adapters.refine(&decoded.features, categories.into_iter())?;
    }
    let inputs = [&generator.logits(&decoded.features)?, &decoded.queries, &encoded.keys];
    let tokens = NextToken { targets, sources, across: reach[1].clone() }.apply(&inputs)?;
    Ok((
        tokens,
        Membership { lists }
            .apply(&[&generator.code_logits(&generator.code_features(&encoded)?)?])?
            .sum_all()?,
    ))
}

/// The mean loss of some lessons.
pub fn loss(
    model: &Model,
    lessons: &[Lesson],
    refine: bool,
    dropout: &mut Dropout,
) -> Result<Tensor> {
    let (tokens, codes) = losses(model, lessons, refine, dropout)?;
    Ok(((tokens.sum_all()? + codes * CODE_LOSS_WEIGHT)? / lessons.len() as f64)?)
}

/// Turns examples into lessons.
pub struct Teacher<'a> {
    pub corpus: &'a Corpus,
    pub model: &'a Model,
}

impl Teacher<'_> {
    /// A lesson with an output for each of `catalogs` that has the example's entries.
    pub fn lesson(&self, text: &[char], example: &Example, catalogs: &[usize]) -> Lesson {
        let output = |index: &usize| {
            let entries = example.entries[*index].as_ref()?;
            let (vocabulary, catalog) = (&self.model.vocabulary, &self.corpus.catalogs[*index]);
            Some(
                [vec![vocabulary.style(catalog)], vocabulary.spell_entries(catalog, entries)]
                    .concat(),
            )
        };
        let codes = self.corpus.codes(example);
        Lesson {
            mention: self.model.vocabulary.tokens(text),
            outputs: catalogs.iter().filter_map(output).collect(),
            codes: codes.and_then(|codes| {
                codes.iter().map(|code| self.model.codes.binary_search(code).ok()).collect()
            }),
        }
    }

    /// The losses on each validation set, and how often the right output is likelier than not.
    pub fn validate(&self, refine: bool) -> Result<String> {
        let sets = self.corpus.validation.iter();
        sets.map(|(name, examples)| Ok(format!("\n  {name}: {}", self.score(examples, refine)?)))
            .collect()
    }

    fn score(&self, examples: &[Example], refine: bool) -> Result<String> {
        let (mut of_tokens, mut of_codes, mut favoured) = (0.0, 0.0, 0.0);
        for examples in examples.chunks(MENTIONS) {
            let lessons: Vec<_> =
                examples.iter().map(|e| self.lesson(&e.chars(), e, &[e.labelled_in])).collect();
            let (tokens, codes) = losses(self.model, &lessons, refine, &mut Dropout::default())?;
            let mut tokens = tokens.flatten_all()?.to_vec1::<f32>()?.into_iter();
            for lesson in lessons {
                let loss: f32 = tokens.by_ref().take(lesson.outputs[0].len() - 1).sum();
                of_tokens += loss;
                favoured += f32::from(loss < std::f32::consts::LN_2);
            }
            of_codes += codes.to_scalar::<f32>()?;
        }
        let [of_tokens, of_codes, favoured] =
            [of_tokens, of_codes, 100.0 * favoured].map(|sum| sum / examples.len() as f32);
        Ok(format!(
            "loss {of_tokens:.3}, code loss {of_codes:.3}, gold above one half {favoured:.1}%"
        ))
    }
}

pub struct GeneratorTask<'a> {
    pub teacher: Teacher<'a>,
    pub sampler: &'a Sampler<'a>,
}

impl GeneratorTask<'_> {
    fn draw(&self, rng: &mut StdRng) -> Lesson {
        let (text, example) = self.sampler.draw(rng);
        let other = self.sampler.other_catalog(&example, rng).filter(|_| rng.random_bool(0.6));
        let catalogs: Vec<_> = [example.labelled_in].into_iter().chain(other).collect();
        let mut lesson = self.teacher.lesson(&text, &example, &catalogs);
        // A user's catalog has characters that training never saw, which only copying can write.
        if let Some(&hidden) = lesson.mention.choose(rng).filter(|_| rng.random_bool(0.015)) {
            let tokens = lesson.outputs.iter_mut().flatten().chain(&mut lesson.mention);
            tokens.filter(|token| **token == hidden).for_each(|token| *token = Token::MAX);
        }
        lesson
    }
}

impl Task for GeneratorTask<'_> {
    fn loss(&self, rng: &mut StdRng, dropout: &mut Dropout) -> Result<Tensor> {
        let lessons: Vec<_> = (0..MENTIONS).map(|_| self.draw(rng)).collect();
        loss(self.teacher.model, &lessons, false, dropout)
    }

    fn validate(&self) -> Result<String> {
        self.teacher.validate(false)
    }
}
