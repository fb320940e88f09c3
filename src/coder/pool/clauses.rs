//! Reads the clauses of a text alone, and answers a long list by them.

use super::{LONGEST_LIST, pieces::Piece};
use crate::{
    catalog::{EntryId, distinct},
    coder::{
        Error,
        generate::{
            beam::Beam,
            decoder::{Decoder, Settings},
        },
        prepare::clauses::{self, Clause},
        run::Run,
        trace::Source,
    },
    nn::math::larger,
};

/// What stands for the code head's logit where a clause is a known wording, which it does not read.
const KNOWN_LOGIT: f32 = 4.0;

impl Run<'_> {
    /// Reads each clause alone, where there are several. One that is made of known pieces needs
    /// no decoding, and counts as a clause for each.
    pub(in crate::coder) fn read_clauses(&mut self) -> Result<(), Error> {
        let (system, model) = (self.constraint.catalog.system(), self.decoder.model);
        let ranges = clauses::split(system, &self.reading.text.chars);
        let (mut unknown, mut mentions) = (Vec::new(), Vec::new());
        let texts = clauses::with_approaches(system, &self.reading.text.chars, &ranges);
        for (range, text) in ranges.iter().cloned().zip(texts) {
            let pieces =
                if system.clauses.run_together { self.pieces(range.clone()) } else { Vec::new() };
            if self.are_whole(&pieces, range.clone()) {
                let clause = |Piece { range, entries }| Clause { range, entries, probability: 1.0 };
                self.clauses.extend(pieces.iter().cloned().map(clause));
            } else if ranges.len() > 1 {
                mentions.push(model.vocabulary.tokens(&text));
                unknown.push(range);
            }
            self.pieces.extend(pieces);
        }
        for range in ranges.iter().filter(|_| ranges.len() > 1) {
            self.recalled.extend(self.recall(&self.reading.text.chars[range.clone()], false));
        }
        let settings = Settings { traced: false, ..self.decoder.settings };
        self.clause_decoder = Decoder::new(model, &mentions, settings);
        // In a long list, nothing else will challenge a clause's answer.
        let width = if ranges.len() > LONGEST_LIST { 2 } else { 1 };
        let beam = Beam { constraint: Some(&self.constraint), width, given: &[] };
        for (range, mut search) in
            unknown.into_iter().zip(beam.search_each(&mut self.clause_decoder)?)
        {
            let best = search.outputs.swap_remove(0);
            self.clauses.push(Clause {
                range,
                entries: best.entries,
                probability: best.score.exp(),
            });
        }
        self.clauses.sort_by_key(|clause| clause.range.start);
        if self.clauses.len() < 2 {
            self.clauses.clear();
        }
        Ok(())
    }

    /// The entries that the clauses give alone.
    pub(super) fn by_clause(&self) -> Vec<EntryId> {
        distinct(self.clauses.iter().flat_map(|clause| clause.entries.clone()).collect())
    }

    /// Whether a list is so long that it was read clause by clause, though in this system a clause
    /// can change what another means.
    pub(in crate::coder) fn lacks_context(&self, entries: &[EntryId]) -> bool {
        let clauses = &self.constraint.catalog.system().clauses;
        entries.len() > LONGEST_LIST && !clauses.approaches.0.is_empty()
    }

    /// Takes the clauses' entries as the answer, if they are more than the generator learned to
    /// write at once: it would stop early, and its scores would favour doing so. The networks then
    /// read the whole text only for a trace.
    pub(in crate::coder) fn choose_long_list(&mut self) -> Result<bool, Error> {
        let entries = self.by_clause();
        // A forced prefix asks what follows from it.
        if entries.len() <= LONGEST_LIST || !self.options.prefix.is_empty() {
            return Ok(false);
        }
        if self.decoder.settings.traced {
            self.generate()?;
            self.candidates.clear();
        }
        let mut code_logits = vec![f32::MIN; self.decoder.model.codes.len()];
        if !self.clause_decoder.sources.is_empty() {
            for of_clause in self.clause_decoder.codes()?.1.chunks(code_logits.len()) {
                code_logits
                    .iter_mut()
                    .zip(of_clause)
                    .for_each(|(top, own)| *top = larger(*top, *own));
            }
        }
        for id in self.pieces.iter().flat_map(|piece| &piece.entries) {
            code_logits[self.code_rows(*id)].fill(KNOWN_LOGIT);
        }
        self.add(entries, Source::Beam);
        let probability: f32 = self.clauses.iter().map(|clause| clause.probability).product();
        self.weigh_long_list(probability, &code_logits);
        Ok(true)
    }
}
