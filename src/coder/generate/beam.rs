//! Beam search over the decoder's tree, with or without the constraint.

use super::{
    constraint::{Constraint, Cursor},
    decoder::{Decoder, Prefix},
};
use crate::{
    catalog::EntryId,
    coder::{
        Error,
        model::vocabulary::{END, Token},
        trace::{self, BeamNode, Fate},
    },
};

/// A hypothesis this far behind the best, in log probability, is dropped. Where the model is sure,
/// the search then costs no more than greedy decoding.
const MARGIN: f32 = 5.0;
/// Without the constraint nothing else guarantees an end.
const MAX_FREE_TOKENS: usize = 200;
/// How many pruned tokens a trace shows for each round.
const NEAR_MISSES: usize = 2;

/// A finished output.
pub struct Output {
    /// The tokens, up to and with `<end>`.
    pub tokens: Vec<Token>,
    /// Its entries, if it was constrained.
    pub entries: Vec<EntryId>,
    pub score: f32,
    /// Its last node in [`Search::tree`].
    pub node: Option<usize>,
}

#[derive(Clone)]
struct Hypothesis {
    prefix: Prefix,
    cursor: Cursor,
    score: f32,
    node: Option<usize>,
}

/// The result of a search.
#[derive(Default)]
pub struct Search {
    /// Best first.
    pub outputs: Vec<Output>,
    /// Empty unless the decoder is traced.
    pub tree: Vec<BeamNode>,
}

pub struct Beam<'a> {
    pub constraint: Option<&'a Constraint<'a>>,
    pub width: usize,
    /// Tokens that every output starts with.
    pub given: &'a [Token],
}

impl Beam<'_> {
    pub fn search(&self, decoder: &mut Decoder) -> Result<Search, Error> {
        let mut search = Search::default();
        let repertoire = if self.constraint.is_none() { decoder.repertoire() } else { Vec::new() };
        let mut live = vec![Hypothesis {
            prefix: Decoder::ROOT,
            cursor: Cursor::default(),
            score: 0.0,
            node: None,
        }];
        decoder.compute()?;
        while !live.is_empty() {
            let mut options = Vec::new();
            for hypothesis in &live {
                let tokens = self.choices(decoder, hypothesis, &repertoire)?;
                let score =
                    |token| hypothesis.score + decoder.log_probability(hypothesis.prefix, token);
                options.extend(tokens.into_iter().map(|token| (score(token), hypothesis, token)));
            }
            let by_score =
                |a: &(f32, _, Token), b: &(f32, _, Token)| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2));
            if options.len() > self.width + NEAR_MISSES {
                options.select_nth_unstable_by(self.width + NEAR_MISSES, by_score);
                options.truncate(self.width + NEAR_MISSES);
            }
            options.sort_by(by_score);
            let best =
                search.outputs.iter().map(|output| output.score).fold(options[0].0, f32::max);
            let last_place =
                search.outputs.get(self.width - 1).map_or(f32::MIN, |output| output.score);
            let mut extended = Vec::new();
            for (rank, (score, parent, token)) in options.into_iter().enumerate() {
                if rank < self.width && score >= (best - MARGIN).max(last_place) {
                    extended.push(self.run_on(decoder, parent, token, &repertoire)?);
                } else {
                    search.record(decoder, parent.node, token, score, Fate::Pruned);
                }
            }
            decoder.compute()?;
            live = extended
                .into_iter()
                .filter_map(|(start, run, end)| search.score_run(decoder, start, &run, end))
                .collect();
            search.outputs.sort_by(|a, b| b.score.total_cmp(&a.score));
            search.outputs.truncate(self.width);
        }
        search.mark_fates();
        Ok(search)
    }

    /// The tokens that a hypothesis may take next.
    fn choices(
        &self,
        decoder: &Decoder,
        hypothesis: &Hypothesis,
        repertoire: &[Token],
    ) -> Result<Vec<Token>, Error> {
        let needs_length = self.constraint.is_none() || !self.given.is_empty();
        let length = if needs_length { decoder.path(hypothesis.prefix).len() - 1 } else { 0 };
        let allowed = match self.constraint {
            Some(constraint) => constraint.allowed(&hypothesis.cursor),
            None if length < MAX_FREE_TOKENS => repertoire.to_vec(),
            None => vec![END],
        };
        match self.given.get(length) {
            Some(given) if allowed.contains(given) => Ok(vec![*given]),
            Some(given) => Err(Error::Prefix(decoder.model.vocabulary.spell(*given))),
            None => Ok(allowed),
        }
    }

    /// Takes `token` and every token that is then the only choice, without computing any. Returns
    /// the hypothesis before, the tokens, and the hypothesis after, whose score is not yet known.
    fn run_on(
        &self,
        decoder: &mut Decoder,
        parent: &Hypothesis,
        token: Token,
        repertoire: &[Token],
    ) -> Result<(Prefix, Vec<Token>, Hypothesis), Error> {
        let (mut hypothesis, mut run) = (parent.clone(), Vec::new());
        let mut choices = vec![token];
        while let [token] = choices[..] {
            run.push(token);
            if let Some(constraint) = self.constraint {
                constraint.advance(&mut hypothesis.cursor, token);
            }
            if token == END {
                break;
            }
            hypothesis.prefix = decoder.extend(hypothesis.prefix, token);
            choices = self.choices(decoder, &hypothesis, repertoire)?;
        }
        Ok((parent.prefix, run, hypothesis))
    }
}

impl Search {
    /// Adds the scores of a computed run. Returns the hypothesis unless it has finished.
    fn score_run(
        &mut self,
        decoder: &mut Decoder,
        mut prefix: Prefix,
        run: &[Token],
        mut hypothesis: Hypothesis,
    ) -> Option<Hypothesis> {
        for &token in run {
            hypothesis.score += decoder.log_probability(prefix, token);
            let fate = if token == END { Fate::Finished } else { Fate::Pruned };
            hypothesis.node = self.record(decoder, hypothesis.node, token, hypothesis.score, fate);
            if token == END {
                let tokens =
                    decoder.path(prefix).into_iter().skip(1).map(|prefix| decoder.token(prefix));
                let (tokens, Hypothesis { cursor, score, node, .. }) =
                    (tokens.chain([END]).collect(), hypothesis);
                self.outputs.push(Output { tokens, entries: cursor.written, score, node });
                return None;
            }
            prefix = decoder.extend(prefix, token);
        }
        Some(hypothesis)
    }

    fn record(
        &mut self,
        decoder: &Decoder,
        parent: Option<usize>,
        token: Token,
        score: f32,
        fate: Fate,
    ) -> Option<usize> {
        decoder.settings.traced.then(|| {
            let token = trace::Token::from(decoder.model.vocabulary.spell(token));
            self.tree.push(BeamNode {
                parent,
                token,
                score,
                fate,
                best: false,
                entities: Vec::new(),
            });
            self.tree.len() - 1
        })
    }

    /// A node counts as pruned until it turns out to have a child.
    fn mark_fates(&mut self) {
        for index in 0..self.tree.len() {
            if let Some(parent) = self.tree[index].parent {
                self.tree[parent].fate = Fate::Extended;
            }
        }
        let mut node = self.outputs.first().and_then(|output| output.node);
        while let Some(index) = node {
            self.tree[index].best = true;
            node = self.tree[index].parent;
        }
    }
}
