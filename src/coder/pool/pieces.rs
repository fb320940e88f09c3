//! Finds the names and known wordings inside a clause, for lists that have no separators.

use super::candidate::Candidate;
use crate::{
    catalog::EntryId,
    coder::{Error, run::Run, trace::Source},
};
use std::ops::Range;

/// The most characters in a piece.
const LONGEST: usize = 20;

/// A stretch of the text that is a name or a known wording, with its entries.
#[derive(Clone)]
pub(crate) struct Piece {
    pub range: Range<usize>,
    pub entries: Vec<EntryId>,
}

impl Run<'_> {
    /// The entries of a text that is exactly a name or a known wording. A wording goes first if it
    /// only adds to the name, as a tumour's morphology does.
    pub(super) fn known(&self, text: &[char]) -> Option<Vec<EntryId>> {
        let catalog = self.constraint.catalog;
        let named: Vec<_> =
            catalog.named(text).iter().filter(|id| catalog.is_answer(**id)).collect();
        let mut worded =
            self.decoder.model.wordings.equal_to(text).map(|one| self.entries_of(&one, text));
        let worded = worded.find(|(entries, is_exact)| {
            *is_exact
                && !entries.is_empty()
                && (named.is_empty() || named.iter().any(|id| entries.contains(id)))
        });
        let by_name = || match (&named[..], catalog.named(text)) {
            ([id], _) => Some(**id),
            ([], [heading]) => self.unspecified(*heading),
            _ => None,
        };
        worded.map(|worded| worded.0).or_else(|| Some(vec![by_name()?]))
    }

    /// The entry below a heading that only adds "unspecified" to its name.
    fn unspecified(&self, heading: EntryId) -> Option<EntryId> {
        let catalog = self.constraint.catalog;
        let plain = |id: EntryId| catalog.system().cues.trimmed(catalog.key(id));
        let mut below = catalog.starting_with(catalog.code(heading).as_str());
        below.find(|id| catalog.is_answer(*id) && plain(*id) == plain(heading))
    }

    /// Makes a pool of a text's known answer, if it has one that no correction may overrule. The
    /// networks then only check it, in one batch, and the beam runs just for a trace.
    pub(in crate::coder) fn pool_known(&mut self) -> Result<bool, Error> {
        let is_wanted = self.options.is_calibrated()
            && self.constraint.catalog.system().clauses.run_together
            && self.engine.precedents.is_empty();
        let text = &self.reading.text.chars;
        let Some(entries) = is_wanted.then(|| self.known(text)).flatten() else { return Ok(false) };
        self.recalled = self.recall(text, true);
        let mut known = Candidate::new(entries, Source::Retrieval);
        if self.decoder.settings.traced {
            self.generate()?;
            let written = self.candidates.iter().find(|one| one.holds_only(&known.entries));
            known.outputs = written.map(|one| one.outputs.clone()).unwrap_or_default();
        }
        self.candidates = vec![known];
        Ok(true)
    }

    /// The fewest pieces that cover the most of a clause, in order.
    pub(super) fn pieces(&self, clause: Range<usize>) -> Vec<Piece> {
        let text = &self.reading.text.chars;
        // From each position on: the worth of the best choice, and the piece that starts there.
        let mut best: Vec<(usize, Option<Piece>)> = vec![(0, None); clause.len() + 1];
        for start in clause.clone().rev() {
            let at = start - clause.start;
            best[at].0 = best[at + 1].0;
            for end in start + 2..=clause.end.min(start + LONGEST) {
                let worth = best[end - clause.start].0 + 2 * (end - start) - 1;
                // A piece may not cut a number or a Latin word in two.
                let cuts = |at: usize| {
                    at > 0
                        && text
                            .get(at - 1..=at)
                            .is_some_and(|pair| pair.iter().all(char::is_ascii_alphanumeric))
                };
                if worth >= best[at].0
                    && !cuts(start)
                    && !cuts(end)
                    && let Some(entries) = self.known(&text[start..end])
                {
                    best[at] = (worth, Some(Piece { range: start..end, entries }));
                }
            }
        }
        let (mut pieces, mut at) = (Vec::new(), 0);
        while at < clause.len() {
            let piece = best[at].1.take();
            at += piece.as_ref().map_or(1, |piece| piece.range.len());
            pieces.extend(piece);
        }
        pieces
    }

    /// Whether `entries` account for a piece: by its standard code, or by naming all that it shares
    /// with its own names, or by a known wording of theirs that is much like the whole text.
    pub(in crate::coder) fn answers(&self, entries: &[EntryId], piece: &Piece) -> bool {
        let catalog = self.constraint.catalog;
        let mut telling = catalog.joined_keys(&piece.entries);
        telling.retain(|char| self.reading.text.chars[piece.range.clone()].contains(char));
        let is_akin =
            |id: &EntryId| piece.entries.iter().any(|own| catalog.code(*own) == catalog.code(*id));
        entries.iter().any(is_akin)
            || catalog.index().coverage(&telling, &catalog.joined_keys(entries)) > 0.88
            || self.nearest(|one| one.is_whole && one.entries == entries) > 0.95
    }

    /// Whether one of the text's pieces has this entry.
    pub(in crate::coder) fn is_of_piece(&self, id: EntryId) -> bool {
        self.pieces.iter().any(|piece| piece.entries.contains(&id))
    }

    /// Whether `pieces` leave nothing of a clause but joining words and sides.
    pub(super) fn are_whole(&self, pieces: &[Piece], clause: Range<usize>) -> bool {
        let joiners = self.constraint.catalog.system().clauses.joiners;
        let is_covered = |at: usize| pieces.iter().any(|piece| piece.range.contains(&at));
        let mut rest = clause.filter(|at| !is_covered(*at)).map(|at| self.reading.text.chars[at]);
        !pieces.is_empty() && rest.all(|char| !char.is_alphanumeric() || joiners.contains(char))
    }
}
