//! The generator writes entries, with each category's trie masking their names.

pub(crate) mod beam;
pub(crate) mod constraint;
pub(crate) mod decoder;

use super::{Error, model::vocabulary::END, pool::candidate::Candidate, run::Run, trace::Source};
use crate::{catalog::distinct, nn::math::log_add, text::clean_name};
use beam::{Beam, Output};

impl Run<'_> {
    /// Runs the beam, and makes a candidate of each set that it writes.
    pub(super) fn generate(&mut self) -> Result<(), Error> {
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
                    old.generator =
                        old.generator.map(|score| log_add(score, output.score).min(0.0));
                    old.outputs.extend(output.node);
                }
                None => self.candidates.push(new),
            }
        }
        Ok(())
    }

    fn candidate(&self, output: &Output) -> Candidate {
        let mut candidate = Candidate::new(output.entries.clone(), Source::Beam);
        candidate.generator = Some(output.score);
        candidate.outputs.extend(output.node);
        if !self.options.constrain {
            let (catalog, vocabulary) = (self.constraint.catalog, &self.decoder.model.vocabulary);
            let names =
                output.tokens.split(|token| *token == END || vocabulary.category(*token).is_some());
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
}
