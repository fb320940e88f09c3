//! The network passes behind one answer, so that another runtime can be timed on the same work.

use crate::{
    coder::{Engine, Error, Options, generate::decoder::Decoder, model::reranker},
    nn::{Tokens, math::sigmoid},
};
use serde::Serialize;

/// Every network pass that the default method ran for a text, with results to check against.
#[derive(Default, Serialize)]
struct Workload {
    /// The whole text, unless it is a long list, and then each clause that was decoded.
    decodings: Vec<Decoding>,
    /// The code head's best row for the first of them, and its probability.
    likeliest_code: Option<(usize, f32)>,
    /// The cross-encoder's batch, which may be empty.
    pairs: Tokens,
    pair_scores: Vec<f32>,
}

#[derive(Serialize)]
struct Decoding {
    mention: Tokens,
    /// The decoder's rows. Each attends to itself and its ancestors.
    rows: Tokens,
    parents: Vec<Option<usize>>,
    /// How many rows were known after each batch.
    batch_ends: Vec<usize>,
    /// Of each row's token after its parent.
    log_probabilities: Vec<Option<f32>>,
}

impl Decoding {
    /// That of one of the decoder's mentions.
    fn new(decoder: &Decoder, source: usize) -> Self {
        let (generator, mut mention, mut rows) =
            (&decoder.model.generator, Tokens::default(), Tokens::default());
        generator.add_mention(&mut mention, &decoder.sources[source][1..]);
        let own =
            |end: usize| decoder.nodes[..end].iter().filter(move |node| node.source == source);
        let nodes = own(decoder.nodes.len());
        nodes.clone().for_each(|node| generator.add_output(&mut rows, node.token, node.place));
        Self {
            mention,
            rows,
            parents: nodes.clone().map(|node| Some(own(node.parent?.0 as usize).count())).collect(),
            batch_ends: decoder.batch_ends.iter().map(|end| own(*end).count()).collect(),
            log_probabilities: nodes
                .map(|node| Some(decoder.log_probability(node.parent?, node.token)))
                .collect(),
        }
    }
}

impl Engine {
    /// Codes `text` and lists the network passes that it took.
    #[doc(hidden)]
    pub fn workload(&self, text: &str) -> Result<impl Serialize + use<>, Error> {
        let options = Options::default();
        let Some(mut run) = self.answer(text, &options, None, false)?.1 else {
            return Ok(Workload::default());
        };
        let (entries, pair_scores): (Vec<_>, _) = run.cross_encoded.iter().copied().unzip();
        let mut pairs = Tokens::default();
        reranker::add_pairs(
            &mut pairs,
            &self.model().vocabulary,
            &run.reading.text.chars,
            self.catalog(),
            &entries,
        );
        let (mut decodings, mut likeliest_code) = (Vec::new(), None);
        for decoder in [&mut run.decoder, &mut run.clause_decoder] {
            if decoder.batch_ends.is_empty() {
                continue;
            }
            decodings.extend((0..decoder.sources.len()).map(|at| Decoding::new(decoder, at)));
            let codes = decoder.codes()?.1.into_iter().take(self.model().codes.len()).map(sigmoid);
            likeliest_code =
                likeliest_code.or(codes.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)));
        }
        Ok(Workload { decodings, likeliest_code, pairs, pair_scores })
    }
}
