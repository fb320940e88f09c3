//! Characters against words (the paper's Table 7), in short runs of equal length.

use super::{
    data::corpus::{Corpus, Example},
    generator::{self, Lesson, MENTIONS},
    parameters::{Parameters, Tensors},
    procedures::{self, Files, PUMCH},
    run::{self, Schedule, Task},
};
use crate::{
    coder::{
        Model,
        generate::beam::Beam,
        generate::decoder::{Decoder, Settings},
        model::Description,
        model::generator::Sizes,
        model::vocabulary::{END, Token, UNKNOWN, Vocabulary},
    },
    nn::Dropout,
    procedure::SYSTEM,
    system::Category,
};
use anyhow::Result;
use candle_core::Tensor;
use jieba_rs::Jieba;
use rand::prelude::*;
use std::{collections::BTreeSet, path::Path};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A word, as jieba cuts them.
    Word,
    /// A character.
    Character,
}

/// The paper's training data: the pairs, and the catalog's names as their own mentions.
pub struct Experiment {
    corpus: Corpus,
    jieba: Jieba,
}

struct PlainTask<'a> {
    model: &'a Model,
    /// The pairs and the names, which are drawn equally often.
    lessons: [Vec<Lesson>; 2],
}

impl Task for PlainTask<'_> {
    fn loss(&self, rng: &mut StdRng, dropout: &mut Dropout) -> Result<Tensor> {
        let lessons =
            self.lessons.iter().flat_map(|lessons| lessons.choose_multiple(rng, MENTIONS / 2));
        generator::loss(self.model, &lessons.cloned().collect::<Vec<_>>(), false, dropout)
    }

    fn validate(&self) -> Result<String> {
        Ok(String::new())
    }
}

impl Experiment {
    /// Reads the data in the folder `data`.
    pub fn new(data: &Path) -> Result<Self> {
        Ok(Self { corpus: procedures::pairs(&Files(data))?, jieba: Jieba::new() })
    }

    fn cut(&self, text: &str, unit: Unit) -> Vec<String> {
        match unit {
            Unit::Word => {
                self.jieba.cut(text, true).into_iter().map(|token| token.word.to_owned()).collect()
            }
            Unit::Character => text.chars().map(String::from).collect(),
        }
    }

    /// An example's input, and the category and name of each of its entries.
    fn pieces(
        &self,
        example: &Example,
        [input, output]: [Unit; 2],
    ) -> (Vec<String>, Vec<(Category, Vec<String>)>) {
        let catalog = &self.corpus.catalogs[PUMCH];
        let entry = |id: &_| {
            (catalog.category_of(*id), self.cut(&String::from_iter(catalog.key(*id)), output))
        };
        (self.cut(&example.text, input), example.own_entries().iter().map(entry).collect())
    }

    /// Trains a new generator on these input and output units. Returns its strict accuracy on the
    /// validation pairs, decoded greedily and without the constraint, as in the paper.
    pub fn accuracy(&self, units: [Unit; 2], steps: usize) -> Result<f32> {
        let sources = [&self.corpus.sources[0].examples, &self.corpus.names(PUMCH)];
        let (mut readable, mut writable) = (BTreeSet::new(), BTreeSet::new());
        for (input, entries) in
            sources.into_iter().flatten().map(|example| self.pieces(example, units))
        {
            readable.extend(input);
            writable.extend(entries.into_iter().flat_map(|entry| entry.1));
        }
        let texts: Vec<_> =
            writable.iter().chain(readable.difference(&writable)).cloned().collect();
        let padding = (0..16).map(|index| format!("<padding {index}>"));
        let (tokenizer, labels) =
            Vocabulary::json(&SYSTEM, 1, texts.iter().cloned().chain(padding));
        let first_text = labels.end;
        let sizes = Sizes {
            tokens: first_text as usize + texts.len() + 16,
            writable: (first_text as usize + writable.len()).next_multiple_of(16),
            codes: 16,
        };
        let (system, codes, choosers) = (SYSTEM.name.to_owned(), String::new(), Default::default());
        let description =
            Description { system, labels, tokenizer, sizes, codes, choosers, lexicons: Vec::new() };
        let (model, parameters) =
            Parameters::build(&description, &Tensors::new(), "generator.", 1)?;
        let style = model.vocabulary.style(&self.corpus.catalogs[PUMCH]);
        let lesson = |example: &Example| {
            let token = |text: &String| model.vocabulary.parse(text).unwrap_or(UNKNOWN);
            let (input, entries) = self.pieces(example, units);
            let entries = entries.iter().flat_map(|(category, name)| {
                [model.vocabulary.label(*category)].into_iter().chain(name.iter().map(token))
            });
            let output = [style].into_iter().chain(entries).chain([END]).collect();
            Lesson {
                mention: input.iter().map(token).collect(),
                outputs: vec![output],
                codes: Some(Vec::new()),
            }
        };
        let task = PlainTask {
            model: &model,
            lessons: sources.map(|source| source.iter().map(lesson).collect()),
        };
        let schedule = Schedule {
            steps,
            parts: 4,
            rate: 3e-3,
            dropout: 0.1,
            seed: 1,
            checkpoint_every: steps,
        };
        run::train(&task, &parameters, schedule, &tempfile::tempdir()?.path().join("run"))?;
        let names = |tokens: &[Token]| -> BTreeSet<String> {
            let names = tokens.split(|token| *token < first_text).filter(|name| !name.is_empty());
            names
                .map(|name| name.iter().map(|token| model.vocabulary.spell(*token)).collect())
                .collect()
        };
        let mut right = 0.0;
        for lesson in self.corpus.validation[0].1.iter().map(lesson) {
            let settings = Settings { style, refine: false, traced: false };
            let mut decoder = Decoder::new(&model, std::slice::from_ref(&lesson.mention), settings);
            let search = Beam { constraint: None, width: 1, given: &[] }.search(&mut decoder)?;
            right += f32::from(names(&search.outputs[0].tokens) == names(&lesson.outputs[0]));
        }
        Ok(100.0 * right / self.corpus.validation[0].1.len() as f32)
    }
}
