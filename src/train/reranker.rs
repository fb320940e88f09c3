//! Training the cross-encoder on lists of right entries and hard negatives.

use super::{
    data::{corpus::Example, sampler::Sampler},
    loss::Membership,
    run::Task,
};
use crate::{
    catalog::{EntryId, distinct, retrieval},
    coder::{
        Model,
        generate::decoder::{Decoder, Settings},
        model::reranker::add_pairs,
    },
    nn::{Dropout, Kernel, Tokens},
};
use anyhow::Result;
use candle_core::Tensor;
use rand::prelude::*;

/// The lists in a part of a batch.
const LISTS: usize = 12;
const NEGATIVES: usize = 4;

pub struct RerankerTask<'a> {
    pub model: &'a Model,
    /// The trained generator in int8, which finds the negatives.
    pub miner: &'a Model,
    pub sampler: &'a Sampler<'a>,
}

/// A text with the entries of one catalog to tell apart, the right ones first.
pub struct List {
    pub text: Vec<char>,
    pub catalog: usize,
    pub entries: Vec<EntryId>,
    pub right: usize,
}

impl RerankerTask<'_> {
    /// Picks negatives like those that the pool offers: similar names, and likely codes' entries.
    fn list(
        &self,
        text: Vec<char>,
        example: &Example,
        index: usize,
        rng: &mut StdRng,
    ) -> Result<List> {
        let (corpus, right) =
            (self.sampler.corpus, example.entries[index].clone().unwrap_or_default());
        let catalog = &corpus.catalogs[index];
        let settings =
            Settings { style: self.miner.vocabulary.style(catalog), refine: false, traced: false };
        let (_, logits) =
            Decoder::new(self.miner, &[self.miner.vocabulary.tokens(&text)], settings).codes()?;
        let similarity = catalog.index().scores(&text, retrieval::Weighting::Cosine);
        let by_rank = |rank: usize| 1.0 / (1.0 + rank as f32);
        let similar = retrieval::best(&similarity, 8).into_iter().enumerate();
        let mut options: Vec<_> =
            similar.map(|(rank, at)| (EntryId(at as u32), by_rank(rank))).collect();
        let logits: Vec<_> = logits.iter().map(|logit| logit + 100.0).collect();
        for (code_rank, row) in retrieval::best(&logits, 4 + right.len()).into_iter().enumerate() {
            // Entries that trusted examples use are the generator's likeliest mistakes.
            let appeal = |id: &EntryId| {
                similarity[id.index()]
                    + 0.3 * f32::from(corpus.counterparts.attestations(index, *id) > 0)
            };
            let mut under: Vec<_> = catalog.under(self.miner.codes[row]).collect();
            under.sort_by(|a, b| appeal(b).total_cmp(&appeal(a)));
            let weight = 2.0 * by_rank(code_rank.saturating_sub(right.len()));
            options.extend(
                under
                    .into_iter()
                    .take(if code_rank == 0 { 6 } else { 3 })
                    .enumerate()
                    .map(|(rank, id)| (id, weight * by_rank(rank))),
            );
        }
        options.iter_mut().for_each(|option| option.0 = catalog.most_specific(option.0));
        options.retain(|option| !right.contains(&option.0));
        // Sorting by these keys draws without replacement, in proportion to the weights.
        let mut picked: Vec<_> = options
            .iter()
            .map(|option| (rng.random::<f32>().powf(1.0 / option.1), option.0))
            .collect();
        picked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let negatives = distinct(picked.into_iter().map(|option| option.1).collect())
            .into_iter()
            .take(NEGATIVES);
        Ok(List {
            text,
            catalog: index,
            right: right.len(),
            entries: right.into_iter().chain(negatives).collect(),
        })
    }

    /// The score of each pair, and the loss of each list.
    pub fn scores(&self, lists: &[List], dropout: &mut Dropout) -> Result<(Tensor, Tensor)> {
        let (mut pairs, mut ranges) = (Tokens::default(), Vec::new());
        for list in lists {
            let (catalog, start) =
                (&self.sampler.corpus.catalogs[list.catalog], pairs.sequences.len());
            add_pairs(&mut pairs, &self.model.vocabulary, &list.text, catalog, &list.entries);
            ranges.push((start..pairs.sequences.len(), (0..list.right).collect()));
        }
        let scores = self.model.reranker.scores(&pairs, dropout)?;
        Ok((scores.clone(), Membership { lists: ranges }.apply(&[&scores])?))
    }
}

impl Task for RerankerTask<'_> {
    fn loss(&self, rng: &mut StdRng, dropout: &mut Dropout) -> Result<Tensor> {
        let mut lists = Vec::new();
        while lists.len() < LISTS {
            let (text, example) = self.sampler.draw(rng);
            let other = self.sampler.other_catalog(&example, rng).filter(|_| rng.random_bool(0.3));
            // Every pair holds the whole text, so long lists of entries cost too much to be common.
            if rng.random_range(0..example.own_entries().len().max(2)) < 2 {
                lists.push(self.list(text, &example, other.unwrap_or(example.labelled_in), rng)?);
            }
        }
        Ok(self.scores(&lists, dropout)?.1.mean_all()?)
    }

    fn validate(&self) -> Result<String> {
        let sets = self.sampler.corpus.validation.iter();
        sets.map(|(name, examples)| Ok(format!("\n  {name}: {}", self.score(examples)?))).collect()
    }
}

impl RerankerTask<'_> {
    fn score(&self, examples: &[Example]) -> Result<String> {
        let mut rng = StdRng::seed_from_u64(0);
        let (mut loss, mut right) = (0.0, 0.0);
        for examples in examples.chunks(LISTS) {
            let lists = examples.iter().map(|e| self.list(e.chars(), e, e.labelled_in, &mut rng));
            let lists = lists.collect::<Result<Vec<_>>>()?;
            let (scores, losses) = self.scores(&lists, &mut Dropout::default())?;
            loss += losses.sum_all()?.to_scalar::<f32>()?;
            let mut scores = scores.flatten_all()?.to_vec1::<f32>()?.into_iter();
            for list in lists {
                let lowest_right = scores.by_ref().take(list.right).fold(f32::MAX, f32::min);
                let highest_wrong =
                    scores.by_ref().take(list.entries.len() - list.right).fold(f32::MIN, f32::max);
                right += f32::from(lowest_right > highest_wrong);
            }
        }
        let count = examples.len() as f32;
        Ok(format!(
            "loss {:.3}, gold above its negatives {:.1}%",
            loss / count,
            100.0 * right / count
        ))
    }
}
