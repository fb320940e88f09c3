//! A model at work on one catalog, and one run of its stages.

use super::{
    Candidates, Error, MAX_CHARS, Model, Options, Reason, Record, Trace,
    beam::{Beam, Output, Search},
    candidate::Candidate,
    clauses::Clause,
    constraint::{self, Constraint},
    cues,
    decoder::{Decoder, Settings},
    habits::Habits,
    lexicon::prepare,
    reranker,
    trace::Source,
    vocabulary::{self, END, Kind, Token},
};
use crate::{
    catalog::{Catalog, Code, EntryId, distinct, retrieval::Weighting},
    nn::{Dropout, Tokens, math::log_add},
    text::{Cleaned, clean, clean_name},
};
use std::{borrow::Cow, cell::OnceCell, collections::BTreeSet, sync::Arc};

/// A model at work on one catalog. It is `Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Engine {
    model: Arc<Model>,
    catalog: Arc<Catalog>,
    pub(super) kind: Kind,
    categories: Vec<u8>,
    pub(super) habits: Habits,
    refiner: Option<Arc<dyn Refiner>>,
}

/// A source of models that are fine-tuned for some categories.
pub trait Refiner: Send + Sync {
    /// The model for texts whose entries lie in these sorted `categories`.
    fn model_for(&self, categories: &[u8]) -> Result<Arc<Model>, Error>;
}

/// The state of coding one text.
pub(crate) struct Run<'a> {
    pub(super) engine: &'a Engine,
    pub(super) options: &'a Options,
    pub(super) text: Cleaned,
    pub(super) constraint: Constraint<'a>,
    /// The tokens of [`Options::prefix`].
    pub(super) given: Vec<Token>,
    pub(super) decoder: Decoder<'a>,
    pub(super) search: Search,
    /// Empty for a text of one clause.
    pub(super) clauses: Vec<Clause>,
    pub(super) clause_decoders: Vec<Decoder<'a>>,
    /// The cross-encoder's logit for each entry that it read.
    pub(super) cross_encoded: Vec<(EntryId, f32)>,
    similarity: OnceCell<Vec<f32>>,
    /// Best first.
    pub(crate) candidates: Vec<Candidate>,
}

impl Engine {
    /// An engine that codes against `catalog`.
    pub fn new(model: impl Into<Arc<Model>>, catalog: impl Into<Arc<Catalog>>) -> Self {
        let catalog = catalog.into();
        let (kind, categories) = (Kind::of(&catalog), constraint::categories(&catalog));
        Self {
            model: model.into(),
            catalog,
            kind,
            categories,
            habits: Habits::default(),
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
        Ok(self.suited_to(text, options)?.answer(text, options, false)?.0)
    }

    /// Codes one mention and records how.
    pub fn explain(&self, text: &str, options: &Options) -> Result<Trace, Error> {
        let engine = self.suited_to(text, options)?;
        let (record, run) = engine.answer(text, options, true)?;
        Ok(Trace::new(record, run, &self.catalog))
    }

    /// Makes [`Options::fine_tune`] available.
    pub fn set_refiner(&mut self, refiner: Arc<dyn Refiner>) {
        self.refiner = Some(refiner);
    }

    /// This engine or, to fine-tune, one whose model suits the categories that this one gives.
    fn suited_to(&self, text: &str, options: &Options) -> Result<Cow<'_, Self>, Error> {
        if !options.fine_tune {
            return Ok(Cow::Borrowed(self));
        }
        let entities = self.answer(text, options, false)?.0.entities;
        let categories: BTreeSet<u8> =
            entities.iter().filter_map(|e| Some(Code::parse(&e.code)?.category())).collect();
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
        traced: bool,
    ) -> Result<(Record, Option<Run<'a>>), Error> {
        if !(1..=Options::MAX_BEAM).contains(&options.beam) {
            return Err(Error::Beam(options.beam));
        }
        if text.chars().nth(MAX_CHARS).is_some() {
            return Ok((Record::no_match(text, Reason::TooLong), None));
        }
        let mut prepared = prepare(text);
        let is_default = options.candidates == Candidates::Pool
            && options.constrain
            && options.prefix.is_empty();
        let decided = self.habits.decided(&prepared.chars).filter(|_| is_default);
        let mut named = self.catalog.spelled(text);
        if named.is_empty() {
            named = self.catalog.spelled(&clean(text).text());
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
        let cue = if settled.is_empty() { cues::drop_denied(&mut prepared) } else { None };
        if settled.is_empty() && !prepared.chars.iter().any(|char| char.is_alphabetic()) {
            let reason =
                if prepared.chars.is_empty() { Reason::Empty } else { Reason::NotProcedure };
            return Ok((Record::no_match(text, cue.unwrap_or(reason)), None));
        }
        let mut run = self.run(prepared, options, None, traced)?;
        run.settle(settled);
        let record = match decided {
            Some(_) => self.decided_record(text, &run.text, &run.candidates[0]),
            None => run.record(text, cue),
        };
        Ok((record, Some(run)))
    }

    /// Runs the stages. A `suggested` set joins the candidates.
    pub(super) fn run<'a>(
        &'a self,
        text: Cleaned,
        options: &'a Options,
        suggested: Option<&[EntryId]>,
        traced: bool,
    ) -> Result<Run<'a>, Error> {
        let vocabulary = &self.model.vocabulary;
        let given = options
            .prefix
            .iter()
            .map(|token| vocabulary.parse(token).ok_or_else(|| Error::Prefix(token.clone())));
        let settings = Settings { kind: self.kind, refine: options.refine, traced };
        let mut run = Run {
            engine: self,
            options,
            constraint: Constraint::new(&self.catalog, vocabulary, &self.categories),
            given: given.collect::<Result<_, _>>()?,
            decoder: Decoder::new(&self.model, &vocabulary.tokens(&text.chars), settings)?,
            text,
            search: Search::default(),
            clauses: Vec::new(),
            clause_decoders: Vec::new(),
            cross_encoded: Vec::new(),
            similarity: OnceCell::new(),
            candidates: Vec::new(),
        };
        match options.candidates {
            Candidates::EditDistance => run.choose_by_edit_distance(),
            Candidates::Bm25 => run.choose_by_bm25()?,
            Candidates::Pool if options.constrain => {
                run.generate()?;
                suggested
                    .into_iter()
                    .for_each(|entries| run.add(entries.to_vec(), Source::Decision));
                run.choose_from_pool()?;
            }
            Candidates::Pool | Candidates::Beam => {
                run.generate()?;
                run.choose_from_beam()?;
            }
        }
        Ok(run)
    }
}

impl Run<'_> {
    /// The n-gram cosine of the text with each entry's name.
    pub(super) fn similarity(&self) -> &[f32] {
        let index = self.constraint.catalog.index();
        self.similarity.get_or_init(|| index.scores(&self.text.chars, Weighting::Cosine))
    }

    /// Runs the beam, and makes a candidate of each set that it writes.
    fn generate(&mut self) -> Result<(), Error> {
        let constraint = self.options.constrain.then_some(&self.constraint);
        self.search = Beam { constraint, width: self.options.beam, given: &self.given }
            .search(&mut self.decoder)?;
        for output in &self.search.outputs {
            let new = self.candidate(output);
            match self
                .candidates
                .iter_mut()
                .find(|old| old.holds_only(&new.entries) && old.invented == new.invented)
            {
                Some(old) => {
                    old.generator = old.generator.map(|score| log_add(score, output.score).min(0.0))
                }
                None => self.candidates.push(new),
            }
        }
        Ok(())
    }

    fn candidate(&self, output: &Output) -> Candidate {
        let mut candidate = Candidate::new(output.entries.clone(), Source::Beam);
        candidate.generator = Some(output.score);
        if !self.options.constrain {
            let (catalog, vocabulary) = (self.constraint.catalog, &self.decoder.model.vocabulary);
            let names = output
                .tokens
                .split(|token| *token == END || vocabulary::category(*token).is_some());
            for name in names.filter(|name| !name.is_empty()) {
                let name: String = name.iter().map(|token| vocabulary.spell(*token)).collect();
                match catalog
                    .named(&clean_name(&name))
                    .iter()
                    .min_by_key(|id| catalog.is_heading(**id))
                {
                    Some(id) => candidate.entries.push(*id),
                    None => candidate.invented.push(name),
                }
            }
            candidate.entries = distinct(candidate.entries);
        }
        candidate
    }

    /// Puts first what a rule has settled, whatever the networks think.
    fn settle(&mut self, mut settled: Vec<Candidate>) {
        let count = settled.len() as f32;
        for candidate in &mut settled {
            candidate.rank_before = self.candidates.len();
            if let Some(at) =
                self.candidates.iter().position(|old| old.holds_only(&candidate.entries))
            {
                *candidate = Candidate { source: candidate.source, ..self.candidates.remove(at) };
            }
        }
        let catalog = self.constraint.catalog;
        let is_heading =
            |candidate: &Candidate| candidate.entries.iter().any(|id| catalog.is_heading(*id));
        settled.sort_by(|a, b| {
            is_heading(a).cmp(&is_heading(b)).then(b.probability.total_cmp(&a.probability))
        });
        if !settled.is_empty() {
            let rest: f32 = self.candidates.iter().map(|candidate| candidate.probability).sum();
            self.candidates
                .iter_mut()
                .for_each(|candidate| candidate.probability *= EXACT_NAME_DOUBT);
            settled.iter_mut().for_each(|candidate| {
                candidate.probability = (1.0 - rest * EXACT_NAME_DOUBT) / count
            });
            self.candidates.splice(0..0, settled);
        }
    }

    /// The cross-encoder's logit for each distinct entry.
    pub(super) fn cross_encode(
        &mut self,
        entries: Vec<EntryId>,
    ) -> Result<Vec<(EntryId, f32)>, Error> {
        let (entries, model, mut pairs) =
            (distinct(entries), self.decoder.model, Tokens::default());
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        reranker::add_pairs(
            &mut pairs,
            &model.vocabulary,
            &self.text.chars,
            (self.constraint.catalog, self.engine.kind),
            &entries,
        );
        let scores =
            model.reranker.scores(&pairs, &mut Dropout::default())?.flatten_all()?.to_vec1()?;
        self.cross_encoded = entries.into_iter().zip(scores).collect();
        Ok(self.cross_encoded.clone())
    }
}

/// The share of their probability that other answers keep when the text is an entry's exact name.
const EXACT_NAME_DOUBT: f32 = 0.02;
