//! Trains the notes tagger on labelled notes, and on sentences composed from procedure names.

use std::ops::Range;

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use crate::eval::diseases::corpora::LabelledNote;
use crate::notes::features::{describe, plain, running_text, sentences};
use crate::tagger::{Crf, Example, Schedule};

/// The feature limit keeps the file, which the procedure page loads, under 400 KB.
const SCHEDULE: Schedule =
    Schedule { epochs: 24, rate: 0.15, dropout: 0.75, prune_below: 0.02, max_features: 40_000 };

/// How many times each real sentence is repeated with other procedures in it.
const REWRITINGS: usize = 3;
/// How many times each of our own notes counts, since they are few and of every department.
const OWN_WEIGHT: usize = 2;
/// How many times each written context is filled.
const FILLINGS: usize = 12;

impl LabelledNote {
    fn sentences(&self) -> Vec<Sentence> {
        let (characters, positions) = running_text(&self.text);
        let index = |position| positions.partition_point(|own| *own < position);
        let spans =
            Vec::from_iter(self.spans.iter().map(|span| index(span.start)..index(span.end)));
        let sentence = |range: Range<usize>| {
            let inside = spans.iter().filter(|span| {
                !span.is_empty() && range.start <= span.start && span.end <= range.end
            });
            let spans =
                inside.map(|span| span.start - range.start..span.end - range.start).collect();
            Sentence { characters: characters[range].to_vec(), spans }
        };
        sentences(&characters).map(sentence).collect()
    }
}

#[derive(Clone, Default)]
struct Sentence {
    characters: Vec<char>,
    spans: Vec<Range<usize>>,
}

impl Sentence {
    /// Reads a line of `contexts.txt`, where each `{}` is a span.
    fn context(line: &str) -> Self {
        let starts = line.match_indices("{}").map(|(byte, _)| line[..byte].chars().count());
        Self { characters: plain(line), spans: starts.map(|start| start..start + 2).collect() }
    }

    /// The same sentence with other names in its spans.
    fn refilled(&self, mut name: impl FnMut() -> Vec<char>) -> Self {
        let mut filled = Self::default();
        let mut copied = 0;
        for span in &self.spans {
            filled.characters.extend(&self.characters[copied..span.start]);
            let start = filled.characters.len();
            filled.characters.extend(name());
            filled.spans.push(start..filled.characters.len());
            copied = span.end;
        }
        filled.characters.extend(&self.characters[copied..]);
        filled
    }
}

/// `names` holds lists of procedure names; each list is drawn from equally often.
pub(crate) fn train(
    public: &[LabelledNote],
    own: &[LabelledNote],
    names: &[Vec<String>],
    contexts: &str,
) -> Crf {
    let notes = public.iter().chain(own.iter().flat_map(|note| [note; OWN_WEIGHT]));
    let real: Vec<Sentence> = notes.flat_map(LabelledNote::sentences).collect();
    let own = real.iter().flat_map(|sentence| {
        sentence.spans.iter().map(|span| sentence.characters[span.clone()].to_vec())
    });
    let mut lists: Vec<Vec<Vec<char>>> = vec![own.collect()];
    // A comma inside a catalog's name would teach that spans run on across clauses.
    let is_written_so = |name: &Vec<char>| {
        name.len() > 2 && name.iter().all(|&c| c.is_alphanumeric() || "+()-、".contains(c))
    };
    lists.extend(
        names
            .iter()
            .map(|list| list.iter().map(|name| plain(name)).filter(is_written_so).collect()),
    );

    let mut random = SmallRng::seed_from_u64(1);
    let mut name = || {
        let count = if random.random_bool(0.2) { 2 } else { 1 };
        let drawn =
            (0..count).filter_map(|_| lists.choose(&mut random)?.choose(&mut random).cloned());
        drawn.collect::<Vec<_>>().join(&'+')
    };
    let contexts: Vec<Sentence> =
        contexts.lines().filter(|line| !line.starts_with('#')).map(Sentence::context).collect();
    let with_spans = real.iter().filter(|sentence| !sentence.spans.is_empty());
    let frames = with_spans
        .flat_map(|sentence| [sentence].repeat(REWRITINGS))
        .chain(contexts.iter().flat_map(|sentence| [sentence].repeat(FILLINGS)));
    let composed: Vec<Sentence> = frames.map(|frame| frame.refilled(&mut name)).collect();

    let example = |sentence: &Sentence| Example {
        sequence: describe(&sentence.characters),
        spans: sentence.spans.clone(),
    };
    Crf::train(&real.iter().chain(&composed).map(example).collect::<Vec<_>>(), SCHEDULE)
}
