//! A model at work on one catalog.

use super::{
    Error, MAX_CHARS, Model, Options, Reason, Record, Status, Trace,
    choose::chooser::Chooser,
    generate::constraint,
    pool::{Precedent, candidate::Candidate, precedents::Precedents},
    prepare::Reading,
    run::Run,
    trace::Source,
};
use crate::{
    catalog::{Catalog, EntryId},
    rules::Rules,
    system::Category,
};
use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

/// A model at work on one catalog. It is `Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Engine {
    model: Arc<Model>,
    catalog: Arc<Catalog>,
    pub(super) categories: Vec<Category>,
    pub(super) rules: Arc<Rules>,
    pub(super) precedents: Arc<Precedents>,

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
            rules: Arc::new(Rules::of(catalog.system())),
            catalog,
            categories,
            precedents: Arc::default(),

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

    /// The coding rules in use.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub(super) fn chooser(&self) -> &Chooser {
        self.model.chooser(&self.catalog)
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
        self.decided_record(text, &Reading::whole(self.catalog.system(), text), &chosen)
    }

    /// The record of a text for which a person picks `entries`, with the coding rules applied.
    pub fn revise(&self, text: &str, entries: &[EntryId]) -> Record {
        let reading = Reading::stated(self.catalog.system(), text);
        let chosen = Candidate::new(entries.to_vec(), Source::Decision);
        let mut record = self.decided_record(text, &reading, &chosen);
        self.apply(&mut record, entries, self.ruled(&reading, entries, true));
        if !record.questions.is_empty() {
            (record.status, record.reason) = (Status::Review, Some(Reason::NeedsDetail));
        }
        record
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

    /// Replaces the corrections that inform similar texts. What is learned from one is worked out
    /// when a similar text first comes, and is kept while the correction stays the same.
    pub fn set_precedents(&mut self, precedents: &[Precedent]) {
        self.precedents = Arc::new(self.precedents.replaced(self.catalog.system(), precedents));
    }

    /// Replaces the coding rules, which are the system's own at first.
    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = Arc::new(rules);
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
        let is_default = options.is_calibrated();
        let (reading, named) = self.read(text);
        let decided = decided.filter(|_| is_default);
        let settled = match decided {
            Some(entries) => vec![Candidate::new(entries.to_vec(), Source::Decision)],
            None => {
                let are_wordings = self.catalog.system().cues.headings_are_wordings;
                let settles = |id: &EntryId| !(are_wordings && self.catalog.is_heading(*id));
                let named = named.into_iter().filter(|id| is_default && settles(id));
                named.map(|id| Candidate::new(vec![id], Source::ExactName)).collect()
            }
        };
        let decided = decided.map(|entries| self.decided(text, entries));
        let has_words = reading.text.chars.iter().any(|char| char.is_alphabetic());
        if let Some(record) = decided.clone().filter(|_| !traced || !has_words) {
            return Ok((record, None));
        }
        if settled.is_empty() && !has_words {
            let reason =
                if reading.text.chars.is_empty() { Reason::Empty } else { Reason::NotProcedure };
            let record = Record::no_match(text, reading.cue.unwrap_or(reason));
            return Ok((Record { denied: reading.denied, ..record }, None));
        }
        let mut run = Run::new(self, reading, options, None, traced)?;
        run.settle(settled);
        Ok((decided.unwrap_or_else(|| run.record(text)), Some(run)))
    }

    /// What a text states, and the entries that this is the exact name of. A name is read whole,
    /// since its 未 or 不伴 denies nothing.
    fn read(&self, text: &str) -> (Reading, Vec<EntryId>) {
        let whole = Reading::whole(self.catalog.system(), text);
        let named = [text, &whole.typed].map(|text| self.catalog.spelled(text));
        if let Some(named) = named.into_iter().find(|named| !named.is_empty()) {
            return (whole, named);
        }
        let stated = Reading::stated(self.catalog.system(), text);
        let named = self.catalog.spelled(&stated.text.text());
        (stated, named)
    }
}
