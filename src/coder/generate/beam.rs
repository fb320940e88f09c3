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
const MARGIN: f32 = 4.0;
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

/// Tokens that a hypothesis takes in one round.
struct TokenRun {
    before: Prefix,
    tokens: Vec<Token>,
    /// The hypothesis after them, whose score does not yet count them.
    after: Hypothesis,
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
    /// The search for the decoder's first mention.
    pub fn search(&self, decoder: &mut Decoder) -> Result<Search, Error> {
        Ok(self.search_each(decoder)?.swap_remove(0))
    }

    /// A search for each of the decoder's mentions. They keep in step, and so share their batches.
    pub fn search_each(&self, decoder: &mut Decoder) -> Result<Vec<Search>, Error> {
        let repertoire = if self.constraint.is_none() { decoder.repertoire() } else { Vec::new() };
        let start = |root| {
            let (prefix, cursor) = (Prefix(root), Cursor::default());
            (Search::default(), vec![Hypothesis { prefix, cursor, score: 0.0, node: None }])
        };
        let mut searches: Vec<_> = (0..decoder.sources.len() as u32).map(start).collect();
        decoder.compute()?;
        while searches.iter().any(|(_, live)| !live.is_empty()) {
            let runs = (searches.iter_mut())
                .map(|(search, live)| self.extend(decoder, search, live, &repertoire))
                .collect::<Result<Vec<_>, _>>()?;
            decoder.compute()?;
            for ((search, live), runs) in searches.iter_mut().zip(runs) {
                *live = runs.into_iter().filter_map(|run| search.score_run(decoder, run)).collect();
                search.outputs.sort_by(|a, b| b.score.total_cmp(&a.score));
                search.outputs.truncate(self.width);
            }
        }
        Ok(searches.into_iter().map(|(search, _)| search.with_fates()).collect())
    }

    /// The best ways on from the `live` hypotheses.
    fn extend(
        &self,
        decoder: &mut Decoder,
        search: &mut Search,
        live: &[Hypothesis],
        repertoire: &[Token],
    ) -> Result<Vec<TokenRun>, Error> {
        let mut options = Vec::new();
        for hypothesis in live {
            let tokens = self.choices(decoder, hypothesis, repertoire)?;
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
        let scores = search.outputs.iter().map(|output| output.score);
        let best = scores.chain(options.first().map(|best| best.0)).fold(f32::MIN, f32::max);
        let last_place = search.outputs.get(self.width - 1).map_or(f32::MIN, |output| output.score);
        let mut runs = Vec::new();
        for (rank, (score, parent, token)) in options.into_iter().enumerate() {
            if rank < self.width && score >= (best - MARGIN).max(last_place) {
                runs.push(self.run_on(decoder, parent, token, repertoire)?);
            } else {
                search.record(decoder, parent.node, token, score, Fate::Pruned);
            }
        }
        Ok(runs)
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

    /// Takes `token` and every token that is then the only choice, without computing any.
    fn run_on(
        &self,
        decoder: &mut Decoder,
        parent: &Hypothesis,
        token: Token,
        repertoire: &[Token],
    ) -> Result<TokenRun, Error> {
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
        Ok(TokenRun { before: parent.prefix, tokens: run, after: hypothesis })
    }
}

impl Search {
    /// Adds the scores of a computed run. Returns the hypothesis unless it has finished.
    fn score_run(&mut self, decoder: &mut Decoder, run: TokenRun) -> Option<Hypothesis> {
        let TokenRun { before: mut prefix, tokens, after: mut hypothesis } = run;
        for token in tokens {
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
    fn with_fates(mut self) -> Self {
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
        self
    }
}
