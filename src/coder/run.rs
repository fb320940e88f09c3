//! The state of coding one text, which each stage adds to.

use super::{
    Candidates, Engine, Error, Options,
    choose::entries::Weighed,
    generate::{
        beam::Search,
        constraint::Constraint,
        decoder::{Decoder, Settings},
    },
    model::vocabulary::Token,
    pool::{candidate::Candidate, pieces::Piece, recall::Recalled},
    prepare::{Reading, clauses::Clause},
    trace::Source,
};
use crate::catalog::{EntryId, retrieval::Weighting};
use std::cell::OnceCell;

pub(crate) struct Run<'a> {
    pub(super) engine: &'a Engine,
    pub(super) options: &'a Options,
    pub(super) reading: Reading,
    pub(super) constraint: Constraint<'a>,
    /// The tokens of [`Options::prefix`].
    pub(super) given: Vec<Token>,
    pub(super) decoder: Decoder<'a>,
    pub(super) search: Search,
    /// Empty for a text of one clause.
    pub(super) clauses: Vec<Clause>,
    /// For the clauses that had to be decoded.
    pub(super) clause_decoder: Decoder<'a>,
    /// The cross-encoder's logit for each entry that it read.
    pub(super) cross_encoded: Vec<(EntryId, f32)>,
    pub(super) pieces: Vec<Piece>,
    pub(super) recalled: Vec<Recalled>,
    /// Empty unless the answer was chosen entry by entry.
    pub(crate) weighed: Vec<Weighed>,
    similarity: OnceCell<Vec<f32>>,
    /// Best first.
    pub(crate) candidates: Vec<Candidate>,
}

impl<'a> Run<'a> {
    /// Runs the stages up to the choice. A `suggested` set joins the candidates.
    pub(super) fn new(
        engine: &'a Engine,
        reading: Reading,
        options: &'a Options,
        suggested: Option<&[EntryId]>,
        traced: bool,
    ) -> Result<Self, Error> {
        let (model, catalog) = (engine.model(), engine.catalog());
        let vocabulary = &model.vocabulary;
        let given = options
            .prefix
            .iter()
            .map(|token| vocabulary.parse(token).ok_or_else(|| Error::Prefix(token.clone())));
        let settings =
            Settings { style: vocabulary.style(catalog), refine: options.refine, traced };
        let mut run = Self {
            engine,
            options,
            constraint: Constraint::new(catalog, vocabulary, &engine.categories),
            given: given.collect::<Result<_, _>>()?,
            decoder: Decoder::new(model, &[vocabulary.tokens(&reading.text.chars)], settings),
            reading,
            search: Search::default(),
            clauses: Vec::new(),
            clause_decoder: Decoder::new(model, &[], settings),
            cross_encoded: Vec::new(),
            pieces: Vec::new(),
            recalled: Vec::new(),
            weighed: Vec::new(),
            similarity: OnceCell::new(),
            candidates: Vec::new(),
        };
        match options.candidates {
            Candidates::EditDistance => run.choose_by_edit_distance(),
            Candidates::Bm25 => run.choose_by_bm25()?,
            Candidates::Pool if suggested.is_none() && run.pool_known()? => {
                let (_, code_logits) = run.decoder.codes()?;
                run.choose(&code_logits)?;
            }
            Candidates::Pool if options.constrain => {
                run.read_clauses()?;
                if run.is_long_list() {
                    // The networks read the whole of it only for a trace.
                    if traced {
                        run.generate()?;
                    }
                    run.choose_by_clauses()?;
                    return Ok(run);
                }
                run.generate()?;
                if let Some(entries) = suggested {
                    run.add(entries.to_vec(), Source::Decision);
                }
                let code_logits = run.pool()?;
                run.choose(&code_logits)?;
                if run.mixes_clauses() {
                    run.choose_by_clauses()?;
                }
            }
            Candidates::Pool | Candidates::Beam => {
                run.generate()?;
                run.choose_from_beam()?;
            }
        }
        Ok(run)
    }

    /// The n-gram cosine of the text with each entry's name.
    pub(super) fn similarity(&self) -> &[f32] {
        let index = self.constraint.catalog.index();
        self.similarity.get_or_init(|| index.scores(&self.reading.text.chars, Weighting::Cosine))
    }
}
