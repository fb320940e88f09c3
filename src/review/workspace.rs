//! All that a hospital codes with, for one code system.

use super::{
    decision::{Decision, accepted_in_bulk},
    decisions::Decisions,
    ledger::Ledger,
    mapping::Mapping,
    wording::Wordings,
};
use crate::{
    catalog::{Catalog, EntryId},
    coder::{Engine, Error, Options, Precedent, Record, Trace},
    notes::{self, Note, Tagger},
    rules::Rules,
    system::System,
};
use std::{borrow::Cow, sync::Arc};

/// How many of the most similar corrections inform a text.
const NEAREST: usize = 5;

/// An engine with a hospital's catalog, mapping, rules and decisions. The page, the command, the service
/// and the package all code through one, so they give the same records.
///
/// It is `Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Workspace {
    engine: Engine,
    mapping: Option<Arc<Mapping>>,
    /// Unset while they are the system's own.
    rules: Option<Arc<Rules>>,
    ledger: Arc<Ledger>,
    lessons: Arc<Lessons>,
    is_learning: bool,
}

/// The corrections in use. Nothing else is learned, so forgetting one undoes all that it taught.
#[derive(Default)]
struct Lessons {
    precedents: Vec<Precedent>,
    wordings: Wordings,
}

impl Lessons {
    fn of(ledger: &Ledger) -> Self {
        let precedents = ledger.lessons().into_iter().filter_map(|lesson| {
            let entries = ledger.fit(lesson).ok()?;
            Some(Precedent { text: lesson.text.clone(), entries })
        });
        let precedents: Vec<_> = precedents.collect();
        let wordings = Wordings::new(precedents.iter().map(|one| ledger.key(&one.text)));
        Self { precedents, wordings }
    }
}

impl Workspace {
    /// A workspace on the engine's catalog, with no decisions yet, and with learning on.
    pub fn new(engine: Engine) -> Self {
        let ledger = Ledger::new(engine.catalog().clone(), Decisions::default()).into();
        Self {
            engine,
            mapping: None,
            rules: None,
            ledger,
            lessons: Arc::default(),
            is_learning: true,
        }
    }

    /// The code system.
    pub fn system(&self) -> &'static System {
        self.catalog().system()
    }

    /// The engine, which knows nothing of the decisions.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The catalog in use.
    pub fn catalog(&self) -> &Arc<Catalog> {
        self.engine.catalog()
    }

    /// The table of insurance codes.
    pub fn mapping(&self) -> Option<&Mapping> {
        self.mapping.as_deref()
    }

    /// The coding rules in use.
    pub fn rules(&self) -> Rules {
        self.rules.as_deref().cloned().unwrap_or_else(|| Rules::of(self.system()))
    }

    /// The decisions, as they apply to the catalog.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Changes the catalog, unless it is another system's. All else stays.
    pub fn set_catalog(&mut self, catalog: Catalog) -> Result<(), Error> {
        let mut engine = Engine::new(self.engine.model().clone(), catalog);
        engine.check()?;
        self.rules.iter().for_each(|rules| engine.set_rules(Rules::clone(rules)));
        self.engine = engine;
        self.set_decisions(self.ledger.decisions().clone());
        Ok(())
    }

    /// Replaces the table of insurance codes.
    pub fn set_mapping(&mut self, mapping: Option<Mapping>) {
        self.mapping = mapping.map(Arc::new);
    }

    /// Replaces the coding rules. They shape the engine's answers, and never a person's.
    pub fn set_rules(&mut self, rules: Rules) {
        self.engine.set_rules(rules.clone());
        self.rules = Some(rules.into());
    }

    /// Replaces the decisions. Those of other systems, and those that do not fit, are not used.
    pub fn set_decisions(&mut self, decisions: Decisions) {
        self.ledger = Ledger::new(self.catalog().clone(), decisions).into();
        self.lessons = Lessons::of(&self.ledger).into();
    }

    /// On, corrections inform similar wordings. Off, they answer only their own text.
    pub fn set_learning(&mut self, is_on: bool) {
        self.is_learning = is_on;
    }

    /// Codes one mention. A person's decision on it outranks the default method.
    pub fn normalize(&self, text: &str, options: &Options) -> Result<Record, Error> {
        self.normalize_row(text, None, options)
    }

    /// The same for the mention in one [row](Decision::row), which may have a decision of its own.
    pub fn normalize_row(
        &self,
        text: &str,
        row: Option<&str>,
        options: &Options,
    ) -> Result<Record, Error> {
        let Some((decision, entries)) = self.decision(text, row, options) else {
            return self.suggest(text, options);
        };
        let decided = self.engine.decided(text, &entries);
        match decision.is_single() {
            true => Ok(decided),
            false => Ok(accepted_in_bulk(decided, &self.suggest(text, options)?)),
        }
    }

    /// What the engine makes of a mention, whatever a person has decided for it.
    pub fn suggest(&self, text: &str, options: &Options) -> Result<Record, Error> {
        self.taught_for(text).normalize_with(text, options)
    }

    /// Codes one mention as [`Workspace::normalize`] does, and records how.
    pub fn explain(&self, text: &str, options: &Options) -> Result<Trace, Error> {
        let engine = self.taught_for(text);
        let Some((decision, entries)) = self.decision(text, None, options) else {
            return engine.explain(text, options);
        };
        if decision.is_single() {
            return engine.explain_decided(text, options, Some(&entries));
        }
        let trace = engine.explain(text, options)?;
        let record = accepted_in_bulk(engine.decided(text, &entries), &trace.record);
        match record.entities == trace.record.entities {
            true => Ok(Trace { record, ..trace }),
            false => Ok(Trace { record, ..engine.explain_decided(text, options, Some(&entries))? }),
        }
    }

    /// Finds the mentions in a note, and codes each as [`Workspace::normalize`] does.
    pub fn annotate(
        &self,
        tagger: &Tagger,
        note: &str,
        options: &Options,
    ) -> Result<Note, notes::Error> {
        tagger.annotate_by(&self.engine, note, |text| self.normalize(text, options))
    }

    fn decision(
        &self,
        text: &str,
        row: Option<&str>,
        options: &Options,
    ) -> Option<(&Decision, Vec<EntryId>)> {
        let decision = self.ledger.answer(text, row).filter(|_| options.is_calibrated())?;
        Some((decision, self.ledger.fit(decision).ok()?))
    }

    /// The engine, told of the corrections that resemble `text` and of no other.
    fn taught_for(&self, text: &str) -> Cow<'_, Engine> {
        let Lessons { precedents, wordings } = &*self.lessons;
        let mut engine = Cow::Borrowed(&self.engine);
        if self.is_learning && !wordings.is_empty() {
            let similar = wordings.similar_to(&self.ledger.key(text)).into_iter().take(NEAREST);
            let nearest: Vec<_> = similar.map(|at| precedents[at].clone()).collect();
            if !nearest.is_empty() {
                engine.to_mut().set_precedents(&nearest);
            }
        }
        engine
    }
}
