//! A model at work on one catalog.

use super::{
    Error, MAX_CHARS, Model, Options, Reason, Record, Trace,
    generate::constraint,
    pool::{Precedent, candidate::Candidate, precedents::Precedents},
    prepare::cues,
    run::Run,
    trace::Source,
};
use crate::{
    catalog::{Catalog, EntryId},
    system::Category,
};
use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

/// A model at work on one catalog. It is `Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Engine {
    model: Arc<Model>,
    catalog: Arc<Catalog>,
    pub(super) categories: Vec<Category>,
    pub(super) precedents: Arc<Precedents>,
    pub(super) confirmed: super::confirmed::Answers,
    refiner: Option<Arc<dyn Refiner>>,
}

/// A source of models that are fine-tuned for some categories.
pub(crate) trait Refiner: Send + Sync {
    /// The model for texts whose entries lie in these sorted `categories`.
    fn model_for(&self, categories: &[Category]) -> Result<Arc<Model>, Error>;
}

impl Engine {
    /// An engine that codes against `catalog`. If the model is another code system's, it answers
    /// every text with [`Error::Mismatch`].
    pub fn new(model: impl Into<Arc<Model>>, catalog: impl Into<Arc<Catalog>>) -> Self {
        let catalog = catalog.into();
        let categories = constraint::categories(&catalog);
        Self {
            model: model.into(),
            catalog,
            categories,
            precedents: Arc::default(),
            confirmed: Default::default(),
            refiner: None,
        }
    }

    /// The model, to share with an engine for another catalog.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The catalog in use.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Codes one mention. Empty and overlong text give a `no_match` record with the reason.
    pub fn normalize(&self, text: &str) -> Result<Record, Error> {
        self.normalize_with(text, &Options::default())
    }

    /// Codes one mention with the chosen stages.
    pub fn normalize_with(&self, text: &str, options: &Options) -> Result<Record, Error> {
        Ok(self.suited_to(text, options)?.answer(text, options, None, false)?.0)
    }

    /// Codes one mention and records how.
    pub fn explain(&self, text: &str, options: &Options) -> Result<Trace, Error> {
        self.explain_decided(text, options, None)
    }

    /// The record of a text that a person has given these entries.
    pub fn decided(&self, text: &str, entries: &[EntryId]) -> Record {
        let chosen = Candidate::new(entries.to_vec(), Source::Decision);
        self.decided_record(text, &self.catalog.system().prepare(text), &chosen)
    }

    /// The record of a text for which a person picks `entries`, with the coding rules applied.
    pub fn revise(&self, text: &str, entries: &[EntryId]) -> Record {
        self.decided(text, entries)
    }

    /// [`Engine::explain`] for a text that a person may have decided. The default method then puts
    /// their entries first.
    pub fn explain_decided(
        &self,
        text: &str,
        options: &Options,
        decided: Option<&[EntryId]>,
    ) -> Result<Trace, Error> {
        let engine = self.suited_to(text, options)?;
        let (record, run) = engine.answer(text, options, decided, true)?;
        Ok(Trace::new(record, run, &self.catalog))
    }

    /// Replaces the decisions that inform similar texts. What is learned from one is worked out
    /// when a similar text first comes, and is kept while the decision stays the same.
    pub fn set_precedents(&mut self, precedents: &[Precedent]) {
        self.precedents = Arc::new(self.precedents.replaced(self.catalog.system(), precedents));
    }

    /// Fails if the model was trained for another code system than the catalog's.
    pub fn check(&self) -> Result<(), Error> {
        let system = self.catalog.system();
        let has_labels = self.model.vocabulary.labels.len() == system.categories.all().len();
        match self.model.system == system.name && has_labels {
            true => Ok(()),
            false => {
                Err(Error::Mismatch { model: self.model.system.clone(), catalog: system.name })
            }
        }
    }

    /// Makes [`Options::fine_tune`] available.
    #[cfg(feature = "train")]
    pub(crate) fn set_refiner(&mut self, refiner: Arc<dyn Refiner>) {
        self.refiner = Some(refiner);
    }

    /// This engine or, to fine-tune, one whose model suits the categories that this one gives.
    fn suited_to(&self, text: &str, options: &Options) -> Result<Cow<'_, Self>, Error> {
        if !options.fine_tune {
            return Ok(Cow::Borrowed(self));
        }
        let entities = self.answer(text, options, None, false)?.0.entities;
        let categories: BTreeSet<_> =
            entities.iter().filter_map(|e| self.catalog.system().category_of(&e.code)).collect();
        let model = self
            .refiner
            .as_ref()
            .ok_or(Error::NoRefiner)?
            .model_for(&Vec::from_iter(categories))?;
        Ok(Cow::Owned(Self { model, ..self.clone() }))
    }

    /// The record of a text, and the run that gave it if one was needed.
    pub(crate) fn answer<'a>(
        &'a self,
        text: &str,
        options: &'a Options,
        decided: Option<&[EntryId]>,
        traced: bool,
    ) -> Result<(Record, Option<Run<'a>>), Error> {
        self.check()?;
        if !(1..=Options::MAX_BEAM).contains(&options.beam) {
            return Err(Error::Beam(options.beam));
        }
        if text.chars().nth(MAX_CHARS).is_some() {
            return Ok((Record::no_match(text, Reason::TooLong), None));
        }
        let system = self.catalog.system();
        let mut prepared = system.prepare(text);
        let is_default = options.is_calibrated();
        let decided = decided.or(self.confirmed.get(&prepared.chars)).filter(|_| is_default);
        let mut named = self.catalog.spelled(text);
        if named.is_empty() {
            named = self.catalog.spelled(&system.clean(text).text());
        }
        let settled = match (decided, &named) {
            (Some(entries), _) => vec![Candidate::new(entries.to_vec(), Source::Decision)],
            _ if is_default => {
                named.iter().map(|id| Candidate::new(vec![*id], Source::ExactName)).collect()
            }
            _ => Vec::new(),
        };
        if decided.is_some() && !traced {
            return Ok((self.decided_record(text, &prepared, &settled[0]), None));
        }
        let cue = if settled.is_empty() { cues::drop_denied(system, &mut prepared) } else { None };
        if settled.is_empty() && !prepared.chars.iter().any(|char| char.is_alphabetic()) {
            let reason =
                if prepared.chars.is_empty() { Reason::Empty } else { Reason::NotProcedure };
            return Ok((Record::no_match(text, cue.unwrap_or(reason)), None));
        }
        let mut run = Run::new(self, prepared, options, None, traced)?;
        run.settle(settled);
        let record = match decided {
            Some(_) => self.decided_record(text, &run.text, &run.candidates[0]),
            None => run.record(text, cue),
        };
        Ok((record, Some(run)))
    }
}
