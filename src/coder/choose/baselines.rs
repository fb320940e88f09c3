//! The paper's ways to choose an answer, composed from the same stages as the default.

use crate::{
    catalog::{EntryId, retrieval},
    coder::{
        Error,
        generate::beam::Beam,
        pool::candidate::{self, Candidate},
        run::Run,
        trace::Source,
    },
};

/// As in the paper.
const BM25_CANDIDATES: usize = 10;

impl Run<'_> {
    /// The names that need the fewest edits, as a share of the longer text.
    pub(in crate::coder) fn choose_by_edit_distance(&mut self) {
        let (catalog, text) = (self.constraint.catalog, &self.reading.text.chars);
        let likeness = |name: &[char]| {
            1.0 - edit_distance(text, name) as f32 / name.len().max(text.len()) as f32
        };
        self.take_best(&catalog.ids().map(|id| likeness(catalog.key(id))).collect::<Vec<_>>());
    }

    /// The paper's "select and re-rank".
    pub(in crate::coder) fn choose_by_bm25(&mut self) -> Result<(), Error> {
        self.take_best(
            &self
                .constraint
                .catalog
                .index()
                .scores(&self.reading.text.chars, retrieval::Weighting::Bm25),
        );
        if self.options.rerank { self.keep_best_entries(1, Source::Retrieval) } else { Ok(()) }
    }

    /// The beam's best output or, with the re-ranker, the paper's "generate and re-rank".
    pub(in crate::coder) fn choose_from_beam(&mut self) -> Result<(), Error> {
        let score = |candidate: &Candidate| candidate.generator.unwrap_or_default();
        let mass = self.candidates.iter().map(|candidate| score(candidate).exp()).sum();
        candidate::rank(&mut self.candidates, mass, score);
        candidate::note_ranks(&mut self.candidates);
        if self.options.rerank && self.options.constrain {
            let greedy = Beam { constraint: Some(&self.constraint), width: 1, given: &self.given };
            let count = greedy.search(&mut self.decoder)?.outputs[0].entries.len();
            self.keep_best_entries(count, Source::Beam)?;
        }
        Ok(())
    }

    fn take_best(&mut self, scores: &[f32]) {
        let catalog = self.constraint.catalog;
        let mut scores = scores.to_vec();
        catalog.ids().filter(|id| catalog.entry(*id).grey).for_each(|id| scores[id.index()] = 0.0);
        let best = retrieval::best(&scores, BM25_CANDIDATES)
            .into_iter()
            .map(|at| catalog.most_specific(EntryId(at as u32)));
        let best = crate::catalog::distinct(best.collect());
        self.candidates =
            best.into_iter().map(|id| Candidate::new(vec![id], Source::Retrieval)).collect();
        candidate::rank(&mut self.candidates, 1.0, |candidate| {
            scores[candidate.entries[0].index()]
        });
        candidate::note_ranks(&mut self.candidates);
    }

    /// Cross-encodes the candidates' entries, and puts the set of the best `count` first.
    fn keep_best_entries(&mut self, count: usize, source: Source) -> Result<(), Error> {
        let mut scores =
            self.cross_encode(self.candidates.iter().flat_map(|c| c.entries.clone()).collect())?;
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best: Vec<_> = scores.iter().take(count).map(|score| score.0).collect();
        if !self.candidates.iter().any(|candidate| candidate.holds_only(&best)) {
            self.candidates.push(Candidate {
                rank_before: self.candidates.len(),
                ..Candidate::new(best.clone(), source)
            });
        }
        for candidate in &mut self.candidates {
            let own = scores.iter().filter(|score| candidate.entries.contains(&score.0));
            candidate.reranker =
                Some(own.map(|score| score.1).sum::<f32>() / candidate.entries.len().max(1) as f32);
        }
        candidate::rank(&mut self.candidates, 1.0, |candidate| {
            candidate.reranker.unwrap_or_default()
        });
        self.candidates.sort_by_key(|candidate| !candidate.holds_only(&best));
        Ok(())
    }
}

fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, a) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in b.iter().enumerate() {
            let cost = (diagonal + usize::from(a != b)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], cost);
        }
    }
    row[b.len()]
}
