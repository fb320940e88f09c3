//! Reads the clauses of a text alone, and answers by them where the whole text misleads.

use super::{LONGEST_LIST, pieces::Piece};
use crate::{
    catalog::{EntryId, distinct},
    coder::{
        Error,
        generate::{
            beam::Beam,
            decoder::{Decoder, Settings},
        },
        prepare::{
            clauses::{self, Clause},
            sides,
        },
        run::Run,
        trace::Source,
    },
    nn::math::larger,
    system::Cues,
};

/// What stands for the code head's logit where a clause is a known wording, which it does not read.
const KNOWN_LOGIT: f32 = 4.0;

/// From this probability, a clause's own answer shows that the text has a code.
const SURE_CLAUSE: f32 = 0.5;
/// A clause that holds so much of an entry's name speaks of that entry.
const NAMED: f32 = 0.5;
/// One that holds so much of its own answer needs no other clause to be understood.
const BORNE_OUT: f32 = 0.7;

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

    /// The one clause that an entry stands for. An entry may also join two, as one for both sides does.
    fn home_of(&self, id: EntryId) -> Option<&Clause> {
        let (catalog, text) = (self.constraint.catalog, &self.reading.text.chars);
        let is_kin = |clause: &&Clause| {
            clause.entries.iter().any(|own| catalog.category_of(*own) == catalog.category_of(id))
        };
        let names_it = |clause: &&Clause| {
            catalog.index().coverage(catalog.key(id), &text[clause.range.clone()]) > NAMED
        };
        let mut homes = Vec::from_iter(self.clauses.iter().filter(is_kin));
        if homes.is_empty() {
            homes.extend(self.clauses.iter().filter(names_it));
        }
        homes.pop().filter(|_| homes.is_empty())
    }

    /// Whether a clause is sure of an entry when it is read alone.
    pub(in crate::coder) fn has_sure_clause(&self) -> bool {
        self.clauses.iter().any(|one| !one.entries.is_empty() && one.probability > SURE_CLAUSE)
    }

    /// Whether an entry has the opposite of what its own clause says, or gives alone. The generator
    /// reads the whole text, and may take 腹腔镜 or 双侧 from another item of the list.
    pub(in crate::coder) fn crosses_clause(&self, id: EntryId) -> bool {
        let catalog = self.constraint.catalog;
        let Some(home) = self.home_of(id) else { return false };
        if home.entries.contains(&id) {
            return false;
        }
        let name = String::from_iter(catalog.key(id));
        let (said, alone) =
            (&self.reading.text.chars[home.range.clone()], catalog.joined_keys(&home.entries));
        // A clause that leaves its site or route to another can only guess alone.
        let is_whole = catalog.index().coverage(&alone, said) > BORNE_OUT;
        let (text, alone) = (String::from_iter(said), String::from_iter(alone));
        catalog.system().cues.opposites.iter().any(|pair| {
            let implied = || Cues::side(pair, &alone).filter(|_| is_whole);
            Cues::side(pair, &name)
                .is_some_and(|side| Cues::side(pair, &text).or_else(implied) == Some(!side))
        })
    }

    /// Whether a category has more of `entries` than its clauses give alone, where they give any.
    /// One item is then often coded twice.
    pub(in crate::coder) fn outnumbers_clauses(&self, entries: &[EntryId]) -> bool {
        let (catalog, alone) = (self.constraint.catalog, self.by_clause());
        let count = |ids: &[EntryId], id: EntryId| {
            ids.iter()
                .filter(|other| catalog.category_of(**other) == catalog.category_of(id))
                .count()
        };
        alone.iter().any(|id| count(entries, *id) > count(&alone, *id))
    }

    /// Whether one of `entries` stands for an item on the left and for one on the right. The
    /// classification may have a code for both, and a hospital may code it twice.
    pub(in crate::coder) fn stands_for_both_sides(&self, entries: &[EntryId]) -> bool {
        let (catalog, text) = (self.constraint.catalog, &self.reading.text.chars);
        let is_given = |id: EntryId, side: bool| {
            self.clauses.iter().any(|clause| {
                let named = sides::named(&catalog.system().cues, &text[clause.range.clone()]);
                named.is_some_and(|named| named.0 == side) && clause.entries.contains(&id)
            })
        };
        entries.iter().any(|id| {
            is_given(*id, false)
                && is_given(*id, true)
                && self.engine.ruled(&self.reading, entries, false).ids().any(|kept| kept == *id)
        })
    }

    /// Whether a list is so long that it was read clause by clause, though in this system a clause
    /// can change what another means.
    pub(in crate::coder) fn lacks_context(&self, entries: &[EntryId]) -> bool {
        let clauses = &self.constraint.catalog.system().clauses;
        entries.len() > LONGEST_LIST && !clauses.approaches.0.is_empty()
    }

    /// Whether the clauses' entries are more than the generator learned to write at once: it would
    /// stop early, and its scores would favour doing so.
    pub(in crate::coder) fn is_long_list(&self) -> bool {
        // A forced prefix asks what follows from it.
        self.by_clause().len() > LONGEST_LIST && self.options.prefix.is_empty()
    }

    /// Whether the best candidate [crosses a clause](Self::crosses_clause), and no person led to it.
    /// The generator is so sure of such mistakes that no rival can win.
    pub(in crate::coder) fn mixes_clauses(&self) -> bool {
        let best = &self.candidates[0];
        let count = |ids: &[EntryId]| self.engine.ruled(&self.reading, ids, false).ids().count();
        best.entries.iter().any(|id| self.crosses_clause(*id))
            // With fewer entries than the clauses give, one of them may join two.
            && count(&best.entries) >= count(&self.by_clause())
            && best.source != Source::Decision
            && best.leaning <= 0.0
            && self.options.prefix.is_empty()
    }

    /// Takes the clauses' entries as the answer.
    pub(in crate::coder) fn choose_by_clauses(&mut self) -> Result<(), Error> {
        self.candidates.clear();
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
        self.add(self.by_clause(), Source::Beam);
        let probability: f32 = self.clauses.iter().map(|clause| clause.probability).product();
        self.weigh_by_clauses(probability, &code_logits);
        Ok(())
    }
}
