//! What speaks for and against a candidate.

use super::chooser;
use crate::{
    catalog::EntryId,
    coder::{
        Error,
        generate::{constraint::Cursor, decoder::Decoder},
        model::vocabulary::END,
        pool::candidate::Candidate,
        prepare::{clauses::Clause, grades},
        run::Run,
        trace::Source,
    },
    nn::math::{log_add, log_sum_exp},
    system::{Cues, Words},
};
use serde::{Deserialize, Serialize};

/// Declares [`Evidence`], so that its fields and their order as a vector are written once.
macro_rules! evidence {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// What speaks for and against a set of entries. The chooser's weights have this form too.
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Evidence {
            $($(#[$doc])* pub $field: f32,)*
        }

        impl Evidence {
            pub fn values(&self) -> Vec<f32> {
                vec![$(self.$field),*]
            }

            #[cfg(feature = "train")]
            pub fn from_values(values: &[f32]) -> Self {
                let mut values = values.iter().copied();
                Self { $($field: values.next().unwrap_or_default()),* }
            }
        }
    };
}

evidence! {
    /// The generator's log probability.
    generator,
    /// The same on a logarithmic scale, since very low ones say little more than low ones.
    generator_softened,
    /// The log probability with each step renormalized over the allowed tokens, softened too.
    masked_generator,
    /// The code head's logits of the distinct standard codes, summed.
    codes,
    /// The log of the code head's probability that each code is right, summed.
    code_certainty,
    /// The share of each name that the text lacks, summed.
    unsaid,
    /// The share of the text that the names hold.
    said,
    /// The entries after the first.
    extra_entries,
    /// 1 for the empty set: the text has no code.
    empty,
    /// The entries that are headings.
    headings,
    /// The entries that come first under their standard code, and so are its general one.
    general_entries,
    /// The log of how many entries share each entry's standard code, summed.
    siblings,
    /// The system's markers that only one of the text and the names has.
    unshared_markers,
    /// The entries that share their standard code with an earlier one.
    repeated_codes,
    /// The probability of each clause's own answer that the set holds, summed.
    clause_entries,
    /// The clauses that no entry accounts for.
    uncovered_clauses,
    /// The pairs of opposites of which the text has only one, and the names only the other.
    contradictions,
    /// How much more of the text a sibling under each entry's standard code accounts for, summed.
    finer_fits,
    /// The same for the entries of its whole group.
    neighbour_fits,
    /// 1 if the text speaks of an extra, such as a mesh, and no name does.
    unnamed_extra,
    /// The entries whose names the text, or one of its clauses, spells but for trimmings.
    named,
    /// The entries for whatever has no entry of its own.
    residuals,
    /// The cross-encoder's logits, summed.
    reranker,
    /// The log of the cross-encoder's probability that each entry is right, summed.
    reranker_certainty,
    /// The cosine of the nearest known wording with just these entries, and its eighth power.
    wording,
    same_wording,
    /// The same for each entry, whatever else the wording has, as a mean.
    entry_wording,
    /// The same for each entry's standard code.
    code_wording,
    same_code_wording,
    /// How much nearer the nearest wording of all is.
    nearer_wording,
    /// The names and known wordings inside the text that no entry accounts for.
    unanswered,
    /// The entries that such pieces have.
    piece_entries,
    /// 1 if the set gives codes to a text that is marked as being of another kind.
    foreign,
    /// 1 for a set that came first only when its entries were weighed one by one.
    assembled,
}

/// The cosine from which a known wording is the text itself.
pub const SAME_WORDING: f32 = 0.999;

/// A rival that is at best this far behind, in the log of its probability, is not worth decoding.
const HOPELESS: f32 = 4.0;

impl Evidence {
    /// With this log probability from the generator, of whose probability the mask `kept` this log.
    fn with_generator(self, generator: f32, kept: f32) -> Self {
        let softened = |log_probability: f32| -(-log_probability).max(0.0).ln_1p();
        let (generator_softened, masked_generator) =
            (softened(generator), softened(generator - kept));
        Self { generator, generator_softened, masked_generator, ..self }
    }
}

pub(super) fn log_sigmoid(logit: f32) -> f32 {
    -log_add(0.0, -logit)
}

/// What the evidence needs of the text, whatever the candidate.
struct Wording {
    /// The text and each of its clauses, without trimmings.
    wholes: Vec<String>,
    /// The pairs of opposites of which it has just one, each with whether that is the second.
    sides: Vec<(&'static [Words; 2], bool)>,
    has_extra: bool,
    is_foreign: bool,
}

impl Run<'_> {
    /// Gives the candidates from `first` on their evidence. The generator reads only those that
    /// would have a chance if it were sure of all their tokens that it has not yet seen.
    pub(super) fn weigh_candidates(
        &mut self,
        first: usize,
        code_logits: &[f32],
    ) -> Result<(), Error> {
        self.decoder.compute()?;
        let (wording, mut unread) = (self.wording(), Vec::new());
        for at in first..self.candidates.len() {
            self.candidates[at].evidence =
                self.evidence(&self.candidates[at], &wording, code_logits);
            unread.extend((!self.score_with_generator(at)).then_some(at));
        }
        let score = |one: &Candidate| chooser::score(&self.engine.chooser().cheap, one);
        let read = self.candidates[first..].iter().filter(|one| one.generator.is_some());
        let floor = read.map(score).fold(f32::MIN, f32::max) - HOPELESS;
        unread.retain(|at| {
            let rival = &self.candidates[*at];
            score(rival) > floor || rival.source == Source::Decision
        });
        for at in &unread {
            let tokens = self.constraint.spell(&self.candidates[*at].entries);
            let written = tokens[..tokens.len() - 1].iter();
            written.fold(Decoder::ROOT, |prefix, token| self.decoder.extend(prefix, *token));
        }
        self.decoder.compute()?;
        unread.into_iter().for_each(|at| _ = self.score_with_generator(at));
        Ok(())
    }

    /// Gives the only candidate its evidence, with the `probability` of its clauses for the generator's.
    pub(in crate::coder) fn weigh_by_clauses(&mut self, probability: f32, code_logits: &[f32]) {
        let evidence = self.evidence(&self.candidates[0], &self.wording(), code_logits);
        let (list, score) = (&mut self.candidates[0], probability.max(f32::MIN_POSITIVE).ln());
        (list.generator, list.pooled, list.probability) = (Some(score), probability, probability);
        list.evidence = evidence.with_generator(score, 0.0);
    }

    /// Whether an entry has another grade, stage or type than the text.
    pub(in crate::coder) fn is_misgraded(&self, id: EntryId) -> bool {
        let catalog = self.constraint.catalog;
        grades::differ(catalog.system().cues.grades, &self.reading.text.chars, catalog.key(id))
    }

    /// Whether an entry is done with something that the text did without.
    fn has_absent(&self, id: EntryId) -> bool {
        let catalog = self.constraint.catalog;
        self.reading.absent.iter().any(|part| {
            let name = String::from_iter(catalog.key(id));
            name.split_once(part).is_some_and(|(before, _)| {
                !catalog.system().cues.withouts.iter().any(|word| before.ends_with(word))
            })
        })
    }

    fn wording(&self) -> Wording {
        let (cues, text) = (&self.constraint.catalog.system().cues, &self.reading.text.chars);
        let spelled = String::from_iter(text);
        let parts =
            self.clauses.iter().map(|clause| &text[clause.range.clone()]).chain([&text[..]]);
        let sided =
            cues.opposites.iter().filter_map(|pair| Some((pair, Cues::side(pair, &spelled)?)));
        Wording {
            wholes: parts.map(|part| cues.trimmed(part)).collect(),
            sides: sided.collect(),
            is_foreign: cues.foreign_marks.find(text).is_some()
                && cues.own_marks.find(text).is_none(),
            has_extra: cues.extras.find(text).is_some(),
        }
    }

    /// Gives a candidate the log probability of its tokens, as far as the decoder has computed them.
    /// Tells whether that was all of them.
    fn score_with_generator(&mut self, at: usize) -> bool {
        let candidate = &mut self.candidates[at];
        let (mut cursor, mut prefix) = (Cursor::default(), Some(Decoder::ROOT));
        let (mut plain, mut kept, mut is_whole) = (0.0, 0.0, false);
        for token in self.constraint.spell(&candidate.entries) {
            let Some(before) = prefix else { break };
            let own = self.decoder.log_probability(before, token);
            plain += own;
            // A nearly certain token leaves the mask nothing to remove.
            if own < -0.01 {
                let allowed = self.constraint.allowed(&cursor).into_iter();
                let allowed: Vec<_> =
                    allowed.map(|other| self.decoder.log_probability(before, other)).collect();
                kept += log_sum_exp(&allowed);
            }
            self.constraint.advance(&mut cursor, token);
            (prefix, is_whole) = (self.decoder.computed(before, token), token == END);
        }
        // The beam may have written the same set in several orders.
        candidate.generator = candidate.generator.or(is_whole.then_some(plain));
        candidate.evidence =
            candidate.evidence.with_generator(candidate.generator.unwrap_or(plain), kept);
        is_whole
    }

    /// All but what the generator says.
    fn evidence(&self, candidate: &Candidate, wording: &Wording, code_logits: &[f32]) -> Evidence {
        let (catalog, text, entries) =
            (self.constraint.catalog, &self.reading.text.chars, &candidate.entries);
        let names = catalog.joined_keys(entries);
        let held = |clause: &&Clause| {
            !clause.entries.is_empty() && clause.entries.iter().all(|id| entries.contains(id))
        };
        let is_uncovered = |clause: &&Clause| {
            !clause.is_covered(text, catalog, entries)
                && self.omissible(clause, entries).is_none()
                && !self.is_for_rules(clause, entries)
        };
        let cues = &catalog.system().cues;
        let spelled_names = String::from_iter(&names);
        let is_crossed =
            |(pair, own): &&(&[Words; 2], bool)| Cues::side(pair, &spelled_names) == Some(!own);
        let own_wording =
            self.nearest(|one| one.is_whole && one.is_exact && candidate.holds_only(&one.entries));
        let mut evidence = Evidence {
            foreign: f32::from(
                wording.is_foreign && !entries.is_empty() && own_wording < SAME_WORDING,
            ),
            unanswered: self.pieces.iter().filter(|piece| !self.answers(entries, piece)).count()
                as f32,
            piece_entries: entries.iter().filter(|id| self.is_of_piece(**id)).count() as f32,
            wording: own_wording,
            same_wording: own_wording.powi(8),
            nearer_wording: self.nearest(|one| one.is_whole).powi(4) - own_wording.powi(4),
            unshared_markers: catalog
                .system()
                .cues
                .markers
                .chars()
                .filter(|c| text.contains(c) != names.contains(c))
                .count() as f32,
            said: catalog.index().coverage(text, &names),
            extra_entries: entries.len().saturating_sub(1) as f32,
            empty: f32::from(entries.is_empty()),
            clause_entries: self.clauses.iter().filter(held).map(|clause| clause.probability).sum(),
            uncovered_clauses: self.clauses.iter().filter(is_uncovered).count() as f32,
            unnamed_extra: f32::from(wording.has_extra && cues.extras.find(&names).is_none()),
            contradictions: wording.sides.iter().filter(is_crossed).count() as f32,
            ..candidate.evidence
        };
        for (at, id) in entries.iter().enumerate() {
            let ([own, shared], count) = (self.nearest_with(*id), entries.len() as f32);
            evidence.entry_wording += own / count;
            evidence.code_wording += shared / count;
            evidence.same_code_wording += shared.powi(8) / count;
            evidence.contradictions += f32::from(
                self.is_misgraded(*id) || self.crosses_clause(*id) || self.has_absent(*id),
            );
            evidence.unsaid += 1.0 - catalog.index().coverage(catalog.key(*id), text);
            let siblings: Vec<_> = catalog.under(catalog.code(*id)).collect();
            evidence.general_entries += f32::from(siblings[0] == *id);
            evidence.siblings += (siblings.len() as f32).ln();
            let gain = |code| self.finer(entries, *id, code).map_or(0.0, |finer| finer.1);
            evidence.finer_fits += gain(catalog.code(*id));
            evidence.neighbour_fits += gain(catalog.group(*id));
            evidence.named += f32::from(wording.wholes.contains(&cues.trimmed(catalog.key(*id))));
            evidence.residuals += f32::from(cues.residuals.find(catalog.key(*id)).is_some());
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
}
