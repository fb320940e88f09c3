//! Reproduces the tables of Jonnagaddala et al. (2016), with MEDIC as the vocabulary.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::Counts;
use super::corpora::{self, CDR_DEVELOPMENT, CDR_TEST_HALF, CDR_TRAINING};
use super::labelled::{Labelled, SCHEDULE};
use super::lookup::{Entries, Fallback, Lookup, Query, Stages};
use crate::disease::document::Document;
use crate::disease::features::{Describer, FeatureSet};
use crate::disease::pubtator::Article;
use crate::disease::vocabulary::Vocabulary;
use crate::disease::{Recognizer, Source, decode, import, pack::Pack};
use crate::tagger::{Crf, without_overlaps};

/// The spans found in each test document.
type Found = Vec<Vec<Range<usize>>>;

fn medic(data: &Path) -> Result<Vocabulary> {
    let mut pack = Pack::open(Recognizer::bundled_pack())?;
    let mut vocabulary = pack.empty_vocabulary()?;
    corpora::read(&data.join("medic/CTD_diseases_2017.tsv.gz"), |file| {
        let bytes = import::unzipped(file)?;
        vocabulary.extend(import::medic_records(&decode(&bytes)?).context("this is not MEDIC")?);
        Ok(())
    })?;
    vocabulary.add_wordnet_synonyms(&pack.text("wordnet-synonyms.tsv")?);
    Ok(vocabulary)
}

fn tag(crf: &Crf, document: &Document, vocabulary: &Vocabulary) -> Vec<Range<usize>> {
    let describer = Describer::new(document, vocabulary, FeatureSet::Paper);
    let spans = document.sentences.iter().flat_map(|sentence| {
        let path = crf.lattice(&describer.sequence(sentence.clone())).best_path();
        path.into_iter().map(|span| sentence.start + span.start..sentence.start + span.end)
    });
    spans.collect()
}

/// The paper's post-processing: a mention's other occurrences, letter for letter, are mentions too.
fn with_repeats(document: &Document, spans: &[Range<usize>]) -> Vec<Range<usize>> {
    let text = |tokens: &Range<usize>| &document.text[document.bytes(tokens.clone())];
    let known: FxHashSet<&str> = spans.iter().map(text).collect();
    let repeats =
        document.phrases().map(|(tokens, _)| tokens).filter(|tokens| known.contains(text(tokens)));
    let rank = |tokens: &Range<usize>| {
        (tokens.clone(), if spans.contains(tokens) { f32::MAX } else { tokens.len() as f32 })
    };
    without_overlaps(spans.iter().cloned().chain(repeats).collect(), rank)
}

/// Every phrase that is a concept's primary name.
fn names_in(document: &Document, vocabulary: &Vocabulary) -> Vec<Range<usize>> {
    let names = document
        .phrases()
        .filter(|&(_, key)| vocabulary.terms.exact(key).any(|term| term.source == Source::Name));
    names.map(|(tokens, _)| tokens).collect()
}

struct Tables<'a> {
    text: String,
    test: &'a [Labelled<'a>],
    lookup: &'a Lookup<'a>,
}

impl Tables<'_> {
    fn heading(&mut self, title: &str) {
        let _ = writeln!(self.text, "\n{title:<96}paper: P    R    F");
    }

    fn row(&mut self, name: &str, counts: Counts, [precision, recall, f1]: [u8; 3]) {
        let _ = writeln!(self.text, "  {name:<40}{counts}{precision:>11}{recall:>5}{f1:>5}");
    }

    fn mention_row(&mut self, name: &str, found: &Found, published: [u8; 3]) {
        let mut counts = Counts::default();
        for (spans, labelled) in found.iter().zip(self.test) {
            let ends = |tokens: &Range<usize>| (tokens.start, tokens.end);
            counts.add(
                spans.iter().map(ends),
                labelled.mentions.iter().map(|(tokens, _)| ends(tokens)),
            );
        }
        self.row(name, counts, published);
    }

    fn concept_row(&mut self, name: &str, found: &Found, stages: &Stages, published: [u8; 3]) {
        let mut counts = Counts::default();
        for (spans, Labelled { document, mentions }) in found.iter().zip(self.test) {
            let ids =
                spans.iter().filter_map(|tokens| self.lookup.id(stages, document, tokens.clone()));
            counts.add(
                ids,
                mentions.iter().flat_map(|(_, annotation)| &annotation.ids).map(String::as_str),
            );
        }
        self.row(name, counts, published);
    }
}

/// Trains the paper's CRF, and returns our Tables 2, 3, 4 and 6 beside the published figures.
pub(crate) fn paper_tables(data: &Path) -> Result<String> {
    use Entries::{Names, SpelledOut, Synonyms, Wordnet};
    use Query::{Expanded, LongForm, Mention};
    let vocabulary = medic(data)?;
    let parts = [
        corpora::articles(&data.join(CDR_TRAINING))?,
        corpora::articles(&data.join(CDR_DEVELOPMENT))?,
        corpora::articles(&data.join(CDR_TEST_HALF))?,
    ];
    let texts: Vec<String> = parts.iter().flatten().map(Article::text).collect();
    let corpus: Vec<Labelled> = texts
        .iter()
        .zip(parts.iter().flatten())
        .map(|(text, article)| Labelled::new(text, article, &vocabulary))
        .collect();
    let (seen, test) = corpus.split_at(parts[0].len() + parts[1].len());

    let sentences: Vec<_> = seen
        .iter()
        .flat_map(|labelled| labelled.sentences(&vocabulary, FeatureSet::Paper))
        .collect();
    let crf = Crf::train(&sentences, SCHEDULE);
    let documents = || test.iter().map(|labelled| &labelled.document);
    let tagged: Found = documents().map(|document| tag(&crf, document, &vocabulary)).collect();
    let repeated: Found =
        documents().zip(&tagged).map(|(document, spans)| with_repeats(document, spans)).collect();
    let named: Found = documents().map(|document| names_in(document, &vocabulary)).collect();

    let lookup = Lookup::new(&vocabulary, seen);
    let plain = Stages::new(&[Mention], &[Names]);
    let resolved = |entries| Stages::new(&[Mention, LongForm], entries);
    let all = Stages::new(&[Mention, LongForm, Expanded], &[Names, Synonyms, Wordnet, SpelledOut]);
    let full = lookup.prioritized(all, &seen[parts[0].len()..]);

    let text =
        format!("Ours on {} test abstracts, in percent; the paper's on all 500.\n", test.len());
    let mut tables = Tables { text, test, lookup: &lookup };
    tables.heading("Table 2: mentions");
    tables.mention_row("CRF", &tagged, [84, 76, 80]);
    tables.mention_row("CRF + post-processing", &repeated, [81, 80, 81]);
    tables.heading("Table 3: baseline");
    tables.concept_row("Simple dictionary lookup", &named, &plain, [43, 67, 52]);
    tables.heading("Table 4: concepts");
    tables.concept_row("1 CRF + dictionary lookup", &tagged, &plain, [92, 38, 54]);
    tables.concept_row("2 + abbreviation resolution", &tagged, &resolved(&[Names]), [92, 38, 54]);
    tables.concept_row("3 + MEDIC synonyms", &tagged, &resolved(&[Names, Synonyms]), [92, 59, 72]);
    tables.concept_row(
        "4 + WordNet synonyms",
        &tagged,
        &resolved(&[Names, Synonyms, Wordnet]),
        [91, 61, 73],
    );
    tables.concept_row("5 + query expansion + priority rules", &tagged, &full, [89, 68, 77]);
    tables.concept_row("6 + post-processing", &repeated, &full, [88, 69, 77]);
    tables.heading("Table 6: looser matching");
    tables.concept_row(
        "5 + term match",
        &tagged,
        &Stages { fallback: Fallback::Term, ..full.clone() },
        [65, 73, 69],
    );
    tables.concept_row(
        "5 + phrase match",
        &tagged,
        &Stages { fallback: Fallback::Phrase, ..full.clone() },
        [81, 71, 76],
    );
    let rules: Vec<String> =
        full.lookups.iter().map(|(query, entries)| format!("{query:?} in {entries:?}")).collect();
    Ok(format!("{}\nPriority rules: {}\n", tables.text, rules.join(", ")))
}
