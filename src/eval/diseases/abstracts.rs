//! Scores the disease pipeline on labelled abstracts, from their bare text.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Instant;

use anyhow::Result;

use super::Counts;
use crate::disease::pubtator::{Annotation, Article};
use crate::disease::{Mention, Recognizer};

/// The lower ends of the bands in which confidences are compared with outcomes.
const BANDS: [f32; 4] = [0.0, 0.7, 0.9, 0.97];

/// The links of right spans whose confidence is in one band. A wording counts once in an article.
#[derive(Clone, Copy, Debug, Default)]
struct Band {
    links: usize,
    right: usize,
    confidence: f32,
}

/// How the disease pipeline did.
#[derive(Debug, Default)]
pub struct DiseaseScores {
    /// Spans with exactly the right offsets.
    pub mentions: Counts,
    /// Each article's set of ids.
    pub concepts: Counts,
    /// The same without the labels that the vocabulary cannot give, which are OMIM's ids and a few
    /// that MeSH has withdrawn, and without what was found at their mentions.
    pub mesh_concepts: Counts,
    bands: [Band; BANDS.len()],
    milliseconds_each: f64,
}

impl DiseaseScores {
    pub(crate) fn of(recognizer: &Recognizer, articles: &[Article]) -> Result<Self> {
        let started = Instant::now();
        let reports = articles.iter().map(|article| recognizer.annotate(&article.text()));
        let reports = reports.collect::<Result<Vec<_>, _>>()?;
        let milliseconds_each =
            started.elapsed().as_secs_f64() * 1e3 / articles.len().max(1) as f64;
        let mut scores = Self { milliseconds_each, ..Self::default() };
        for (report, article) in reports.iter().zip(articles) {
            let is_known = |id: &String| recognizer.vocabulary.find(id).is_some();
            scores.add(&report.mentions, &article.annotations, is_known);
        }
        Ok(scores)
    }

    fn add(&mut self, found: &[Mention], gold: &[Annotation], is_known: impl Fn(&String) -> bool) {
        let gold_ids = || gold.iter().flat_map(|label| &label.ids);
        let spans = found.iter().map(|mention| (mention.start, mention.end));
        self.mentions.add(spans, gold.iter().map(|label| (label.start, label.end)));
        self.concepts.add(found.iter().flat_map(|mention| &mention.ids), gold_ids());

        let can_be_judged = |mention: &&Mention| {
            let mut labels = gold.iter();
            labels.all(|label| {
                label.end <= mention.start
                    || mention.end <= label.start
                    || label.ids.iter().all(&is_known)
            })
        };
        let ids = found.iter().flat_map(|mention| {
            let is_judged = can_be_judged(&mention);
            mention.ids.iter().filter(move |id| is_judged || gold_ids().any(|gold| gold == *id))
        });
        self.mesh_concepts.add(ids, gold_ids().filter(|id| is_known(id)));

        let mut seen = BTreeSet::new();
        for mention in found.iter().filter(can_be_judged) {
            let label =
                gold.iter().find(|label| (label.start, label.end) == (mention.start, mention.end));
            let Some(label) = label.filter(|_| seen.insert(mention.text.to_lowercase())) else {
                continue;
            };
            for link in &mention.links {
                let band =
                    &mut self.bands[BANDS.partition_point(|&from| from <= link.confidence) - 1];
                band.links += 1;
                band.right += usize::from(label.ids.contains(&link.id));
                band.confidence += link.confidence;
            }
        }
    }
}

impl fmt::Display for DiseaseScores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { mentions, concepts, mesh_concepts, bands, milliseconds_each } = self;
        writeln!(out, "mentions       {mentions}\nconcepts       {concepts}")?;
        writeln!(out, "MeSH concepts  {mesh_concepts}")?;
        for (from, Band { links, right, confidence }) in BANDS.iter().zip(bands) {
            let percent = |sum: f32| 100.0 * sum / (*links).max(1) as f32;
            let (said, right) = (percent(*confidence), percent(*right as f32));
            writeln!(
                out,
                "links from {from:.2}  {links:4}  confidence {said:4.1}  right {right:4.1}"
            )?;
        }
        writeln!(out, "{milliseconds_each:.2} ms an abstract")
    }
}
