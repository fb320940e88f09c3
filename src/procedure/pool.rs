//! The default method: pool the beam with retrieval, then choose the best set in a cascade.

use super::{
    Error, approach,
    beam::Beam,
    candidate::{self, Candidate, Evidence},
    chooser,
    clauses::{self, Clause},
    constraint::{Cursor, MAX_ENTRIES},
    decoder::{Decoder, Settings},
    engine::Run,
    trace::Source,
    vocabulary::Kind,
};
use crate::{
    catalog::{EntryId, distinct, retrieval},
    nn::math::log_add,
};

/// A beam whose best output is this likely, and has the code head's support, needs no rivals.
const SURE_GENERATOR: f32 = 0.8;
/// Above this probability the cross-encoder is not asked.
const SURE_CHOICE: f32 = 0.98;
/// The cross-encoder reads at most so many candidates, and none less likely than this.
const SHORTLIST: (usize, f32) = (5, 0.004);
/// The most entries that the generator learned to write at once.
const LONGEST_LIST: usize = 5;
const RETRIEVED: usize = 3;
const TOP_CODES: usize = 3;
/// An entry whose code has a logit below this is not worth scoring as a rival.
const RIVAL_FLOOR: f32 = -5.0;

fn softened(log_probability: f32) -> f32 {
    -(-log_probability).max(0.0).ln_1p()
}

fn log_sigmoid(logit: f32) -> f32 {
    -log_add(0.0, -logit)
}

impl Run<'_> {
    /// Ranks the beam's outputs together with candidates from elsewhere.
    pub(super) fn choose_from_pool(&mut self) -> Result<(), Error> {
        let (features, code_logits) = self.decoder.codes()?;
        let leanings = self.engine.habits.leanings(
            &self.text.chars,
            &features,
            &self.search.outputs[0].entries,
        );
        self.read_clauses()?;
        // A forced prefix asks what follows from it, so other answers stay out.
        if self.options.prefix.is_empty() {
            self.add_rivals(&code_logits, &leanings);
            self.omit_approaches();
        }
        self.score_with_generator()?;
        for index in 0..self.candidates.len() {
            let evidence = self.evidence(&self.candidates[index], &code_logits);
            let candidate = &mut self.candidates[index];
            candidate.evidence = evidence;
            candidate.habit = leanings
                .iter()
                .filter(|(id, _)| candidate.entries.contains(id))
                .map(|leaning| leaning.1)
                .sum();
        }
        let chooser = &self.engine.model().chooser;
        candidate::rank(&mut self.candidates, 1.0, |candidate| {
            chooser::score(&chooser.cheap, candidate)
        });
        candidate::note_ranks(&mut self.candidates);
        let close = self
            .candidates
            .iter()
            .take(SHORTLIST.0)
            .filter(|c| c.probability > SHORTLIST.1)
            .count();
        if self.options.rerank && self.candidates[0].probability < SURE_CHOICE && close > 1 {
            self.rerank(close)?;
        }
        Ok(())
    }

    /// Decodes each clause alone, where there are several.
    fn read_clauses(&mut self) -> Result<(), Error> {
        let ranges = clauses::split(&self.text.chars);
        if ranges.len() < 2 {
            return Ok(());
        }
        let (model, settings) =
            (self.decoder.model, Settings { traced: false, ..self.decoder.settings });
        for range in ranges {
            let mut decoder = Decoder::new(
                model,
                &model.vocabulary.tokens(&self.text.chars[range.clone()]),
                settings,
            )?;
            let beam = Beam { constraint: Some(&self.constraint), width: 1, given: &[] };
            let best = beam.search(&mut decoder)?.outputs.swap_remove(0);
            self.clauses.push(Clause {
                range,
                entries: best.entries,
                probability: best.score.exp(),
            });
            self.clause_decoders.push(decoder);
        }
        Ok(())
    }

    pub(super) fn add(&mut self, mut entries: Vec<EntryId>, source: Source) {
        entries = distinct(entries);
        entries.truncate(MAX_ENTRIES);
        if !self.candidates.iter().any(|candidate| candidate.holds_only(&entries)) {
            self.candidates.push(Candidate::new(entries, source));
        }
    }

    fn add_rivals(&mut self, code_logits: &[f32], leanings: &[(EntryId, f32)]) {
        let catalog = self.constraint.catalog;
        let best = self.candidates[0].entries.clone();
        let supported = best.iter().all(|id| self.code_logit(*id, code_logits) > 0.0);
        let is_sure =
            supported && !best.is_empty() && self.search.outputs[0].score > SURE_GENERATOR.ln();
        self.add(Vec::new(), Source::Beam);
        let by_clause: Vec<_> =
            self.clauses.iter().flat_map(|clause| clause.entries.clone()).collect();
        if distinct(by_clause.clone()).len() > LONGEST_LIST {
            // The generator would stop early, and its scores would favour doing so.
            self.candidates.clear();
            return self.add(by_clause, Source::Beam);
        } else if !by_clause.is_empty() {
            self.add(by_clause.clone(), Source::Beam);
        }
        // Each entry from elsewhere may stand alone, or mend a set that has several.
        let mut others: Vec<_> = leanings
            .iter()
            .filter(|leaning| leaning.1 > 0.0)
            .map(|leaning| (leaning.0, Source::Decision))
            .collect();
        if !is_sure {
            others.extend(by_clause.iter().map(|id| (*id, Source::Beam)));
            others.extend(self.retrieve(code_logits).into_iter().map(|id| (id, Source::Retrieval)));
        }
        // Every edit costs as much as the set is long, so long sets get none.
        let is_list = (best.len() > 1 || !self.clauses.is_empty()) && best.len() <= LONGEST_LIST;
        for (id, source) in others.into_iter().filter(|other| !best.contains(&other.0)).take(12) {
            if best.len() < 2 || source == Source::Decision {
                self.add(vec![id], source);
            }
            if is_list && source != Source::Retrieval || source == Source::Decision {
                self.add(self.in_clause_order([&best[..], &[id]].concat()), source);
            }
            let likeness =
                |other: &EntryId| catalog.index().coverage(catalog.key(*other), catalog.key(id));
            let twin = best.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            if let Some(twin) = twin.filter(|twin| is_list && likeness(twin) > 0.3) {
                self.add(
                    best.iter().map(|other| if other == twin { id } else { *other }).collect(),
                    source,
                );
            }
        }
    }

    /// Applies the rule to all but the user's own choices. Of sets that become equal, the first stays.
    fn omit_approaches(&mut self) {
        for mut candidate in std::mem::take(&mut self.candidates) {
            if candidate.source != Source::Decision {
                approach::omit(self.constraint.catalog, &mut candidate.entries);
            }
            if !self.candidates.iter().any(|kept| kept.holds_only(&candidate.entries)) {
                self.candidates.push(candidate);
            }
        }
    }

    /// Moves the last of `entries` to where its clause stands, as the generator expects.
    fn in_clause_order(&self, mut entries: Vec<EntryId>) -> Vec<EntryId> {
        let clause =
            |id: &EntryId| self.clauses.iter().position(|clause| clause.entries.contains(id));
        if let Some(own) = entries.last().and_then(clause) {
            let at = entries.iter().position(|id| clause(id).is_some_and(|other| other > own));
            let at = at.unwrap_or(if own == 0 { 0 } else { entries.len() - 1 });
            entries[at..].rotate_right(1);
        }
        entries
    }

    /// The names most like the text: overall, and under each of the code head's favourites.
    fn retrieve(&self, code_logits: &[f32]) -> Vec<EntryId> {
        let catalog = self.constraint.catalog;
        let similarity = self.similarity();
        let mut found: Vec<_> = retrieval::best(similarity, RETRIEVED)
            .into_iter()
            .map(|at| EntryId(at as u32))
            .collect();
        found.retain(|id| self.code_logit(*id, code_logits) > RIVAL_FLOOR);
        let shifted: Vec<_> = code_logits.iter().map(|logit| logit - RIVAL_FLOOR).collect();
        for (rank, row) in retrieval::best(&shifted, TOP_CODES).into_iter().enumerate() {
            let under =
                catalog.under(self.decoder.model.codes[row]).filter(|id| !catalog.is_heading(*id));
            let mut under: Vec<_> = under.collect();
            let general = under.first().copied().filter(|_| rank == 0);
            under.sort_by(|a, b| similarity[b.index()].total_cmp(&similarity[a.index()]));
            found.extend(under.into_iter().take(if rank == 0 { 2 } else { 1 }).chain(general));
        }
        found.into_iter().map(|id| catalog.most_specific(id)).collect()
    }

    /// Gives every candidate its log probability, plain and with the mask's renormalization.
    fn score_with_generator(&mut self) -> Result<(), Error> {
        let mut paths = Vec::new();
        for candidate in &self.candidates {
            let tokens = self.constraint.spell(&candidate.entries);
            let mut prefixes = vec![Decoder::ROOT];
            for (at, token) in tokens[..tokens.len() - 1].iter().enumerate() {
                prefixes.push(self.decoder.extend(prefixes[at], *token));
            }
            paths.push((tokens, prefixes));
        }
        self.decoder.compute()?;
        for (candidate, (tokens, prefixes)) in self.candidates.iter_mut().zip(paths) {
            let (mut cursor, mut plain, mut kept) = (Cursor::default(), 0.0, 0.0);
            for (token, prefix) in tokens.into_iter().zip(prefixes) {
                let own = self.decoder.log_probability(prefix, token);
                plain += own;
                // A nearly certain token leaves the mask nothing to remove.
                if own < -0.01 {
                    let allowed = self.constraint.allowed(&cursor).into_iter();
                    let allowed: Vec<_> =
                        allowed.map(|other| self.decoder.log_probability(prefix, other)).collect();
                    kept += crate::nn::math::log_sum_exp(&allowed);
                }
                self.constraint.advance(&mut cursor, token);
            }
            // The beam may have written the same set in several orders.
            let score = *candidate.generator.get_or_insert(plain);
            candidate.evidence.masked_generator = softened(score - kept);
        }
        Ok(())
    }

    /// The code head's logit for an entry. A heading gets the best of those below it.
    fn code_logit(&self, id: EntryId, code_logits: &[f32]) -> f32 {
        let (code, codes) = (self.constraint.catalog.code(id), &self.decoder.model.codes);
        let from = codes.partition_point(|other| *other < code);
        let below = codes[from..]
            .iter()
            .zip(&code_logits[from..])
            .take_while(|other| code.covers(*other.0));
        // A code newer than the model is neither favoured nor ruled out.
        below.map(|other| *other.1).reduce(f32::max).unwrap_or(-4.0)
    }

    fn evidence(&self, candidate: &Candidate, code_logits: &[f32]) -> Evidence {
        let (catalog, text, entries) =
            (self.constraint.catalog, &self.text.chars, &candidate.entries);
        let generator = candidate.generator.unwrap_or_default();
        let names: Vec<char> = entries.iter().flat_map(|id| catalog.key(*id)).copied().collect();
        let held = |clause: &&Clause| {
            !clause.entries.is_empty() && clause.entries.iter().all(|id| entries.contains(id))
        };
        let mut evidence = Evidence {
            generator,
            generator_softened: softened(generator),
            home_generator: softened(generator) * f32::from(self.engine.kind == Kind::Extended),
            home: f32::from(self.engine.kind == Kind::Extended),
            national: f32::from(self.engine.kind == Kind::National),
            other_approach: f32::from(text.contains(&'镜') != names.contains(&'镜')),
            said: catalog.index().coverage(text, &names),
            extra_entries: entries.len().saturating_sub(1) as f32,
            empty: f32::from(entries.is_empty()),
            clause_entries: self.clauses.iter().filter(held).map(|clause| clause.probability).sum(),
            uncovered_clauses: self
                .clauses
                .iter()
                .filter(|c| !c.is_covered(text, catalog, entries))
                .count() as f32,
            ..candidate.evidence
        };
        for (at, id) in entries.iter().enumerate() {
            evidence.unsaid += 1.0 - catalog.index().coverage(catalog.key(*id), text);
            let siblings: Vec<_> = catalog.under(catalog.code(*id)).collect();
            evidence.general_entries += f32::from(siblings[0] == *id);
            evidence.siblings += (siblings.len() as f32).ln();
            evidence.headings += f32::from(catalog.is_heading(*id));
            if entries[..at].iter().any(|other| catalog.code(*other) == catalog.code(*id)) {
                evidence.repeated_codes += 1.0;
            } else {
                let logit = self.code_logit(*id, code_logits);
                evidence.codes += logit;
                evidence.code_certainty += log_sigmoid(logit);
            }
        }
        evidence
    }

    /// Cross-encodes the first `count` candidates, and shares their probability out anew.
    fn rerank(&mut self, count: usize) -> Result<(), Error> {
        let entries =
            self.candidates[..count].iter().flat_map(|candidate| candidate.entries.clone());
        let scores = self.cross_encode(entries.collect())?;
        let shortlist = &mut self.candidates[..count];
        for candidate in shortlist.iter_mut() {
            let own = scores.iter().filter(|score| candidate.entries.contains(&score.0));
            candidate.evidence.reranker = own.clone().map(|score| score.1).sum();
            candidate.evidence.reranker_certainty = own.map(|score| log_sigmoid(score.1)).sum();
            candidate.reranker =
                Some(candidate.evidence.reranker / candidate.entries.len().max(1) as f32);
        }
        let (mass, weights) =
            (shortlist.iter().map(|c| c.probability).sum(), &self.engine.model().chooser.full);
        candidate::rank(shortlist, mass, |candidate| chooser::score(weights, candidate));
        Ok(())
    }
}
