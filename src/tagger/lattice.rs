//! Inference on one sentence: forward-backward for span probabilities, and Viterbi.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{BEGIN, END, INSIDE, SINGLE, Scores, TAGS, closes, may_follow, opens};

/// All taggings of one sentence, weighed by a CRF.
///
/// Everything is held as probabilities, rescaled at each position, which spares the logarithms of
/// the textbook form: `forward[at][tag] * backward[at][tag]` is the marginal of `tag` at `at`.
pub struct Lattice {
    /// Exponentiated tag scores, divided by the position's scale.
    emissions: Vec<Scores>,
    transitions: [Scores; TAGS],
    forward: Vec<Scores>,
    backward: Vec<Scores>,
}

impl Lattice {
    pub(super) fn new(mut emissions: Vec<Scores>, transitions: &[Scores; TAGS]) -> Self {
        // No tag gets a probability of exactly zero, so some well-formed path always survives.
        const FLOOR: f32 = -25.0;
        let transitions: [Scores; TAGS] = from_fn(|from| {
            from_fn(|to| if may_follow(from, to) { transitions[from][to].exp() } else { 0.0 })
        });
        let length = emissions.len();
        let mut forward: Vec<Scores> = Vec::with_capacity(length);
        for (at, emission) in emissions.iter_mut().enumerate() {
            let top = emission.iter().copied().fold(f32::MIN, f32::max);
            *emission = from_fn(|tag| {
                let fits = (at > 0 || opens(tag)) && (at + 1 < length || closes(tag));
                if fits { (emission[tag] - top).max(FLOOR).exp() } else { 0.0 }
            });
            let reached: Scores = from_fn(|to| {
                let arriving = forward.last().map_or(1.0, |previous| {
                    (0..TAGS).map(|from| previous[from] * transitions[from][to]).sum()
                });
                arriving * emission[to]
            });
            let scale = reached.iter().sum::<f32>().recip();
            *emission = emission.map(|value| value * scale);
            forward.push(reached.map(|value| value * scale));
        }
        let mut backward = vec![[1.0; TAGS]; length];
        for at in (1..length).rev() {
            let ahead: Scores = from_fn(|to| emissions[at][to] * backward[at][to]);
            backward[at - 1] =
                from_fn(|from| (0..TAGS).map(|to| transitions[from][to] * ahead[to]).sum());
        }
        Self { emissions, transitions, forward, backward }
    }

    /// The weight of going from tag `from` to tag `to` at position `at`.
    fn step(&self, from: usize, to: usize, at: usize) -> f32 {
        self.transitions[from][to] * self.emissions[at][to]
    }

    /// The probability of each tag at position `at`.
    pub(super) fn marginals(&self, at: usize) -> Scores {
        from_fn(|tag| self.forward[at][tag] * self.backward[at][tag])
    }

    /// The probability of tag `from` just before position `at` and tag `to` on it.
    #[cfg(feature = "train")]
    pub(super) fn pair_marginal(&self, from: usize, to: usize, at: usize) -> f32 {
        self.forward[at - 1][from] * self.step(from, to, at) * self.backward[at][to]
    }

    /// The probability that position `at` lies in some span.
    pub fn coverage(&self, at: usize) -> f32 {
        1.0 - self.marginals(at)[super::OUTSIDE]
    }

    /// Every span whose probability is at least `floor`, which must be positive. They may overlap.
    pub fn spans(&self, floor: f32) -> Vec<(Range<usize>, f32)> {
        let mut spans = Vec::new();
        for start in 0..self.forward.len() {
            spans.push((start..start + 1, self.marginals(start)[SINGLE]));
            let (mut open, mut tag) = (self.forward[start][BEGIN], BEGIN);
            for at in start + 1..self.forward.len() {
                if open * self.backward[at - 1][tag] < floor {
                    break;
                }
                let closed = open * self.step(tag, END, at) * self.backward[at][END];
                spans.push((start..at + 1, closed));
                open *= self.step(tag, INSIDE, at);
                tag = INSIDE;
            }
        }
        spans.retain(|&(_, probability)| probability >= floor);
        spans
    }

    /// The spans of the single likeliest tagging (Viterbi).
    #[cfg(feature = "train")]
    pub fn best_path(&self) -> Vec<Range<usize>> {
        let Some(first) = self.emissions.first() else { return Vec::new() };
        let argmax = |scores: Scores| {
            (0..TAGS).fold(0, |best, tag| if scores[tag] > scores[best] { tag } else { best })
        };
        let mut best = first.map(f32::ln);
        let mut origins = vec![[0; TAGS]; self.emissions.len()];
        for (at, origin) in origins.iter_mut().enumerate().skip(1) {
            best = from_fn(|to| {
                let arriving = from_fn(|from| best[from] + self.step(from, to, at).ln());
                origin[to] = argmax(arriving);
                arriving[origin[to]]
            });
        }
        let (mut tag, mut end, mut spans) = (argmax(best), 0, Vec::new());
        for (at, origin) in origins.iter().enumerate().rev() {
            match tag {
                END => end = at + 1,
                BEGIN => spans.push(at..end),
                SINGLE => spans.push(at..at + 1),
                _ => {}
            }
            tag = origin[tag];
        }
        spans.reverse();
        spans
    }
}

/// Keeps the best-scoring items whose spans do not overlap, and returns them in reading order.
pub fn without_overlaps<T>(
    mut items: Vec<T>,
    scored: impl Fn(&T) -> (Range<usize>, f32),
) -> Vec<T> {
    items.sort_by(|a, b| scored(b).1.total_cmp(&scored(a).1));
    let mut kept: BTreeMap<usize, T> = BTreeMap::new();
    for item in items {
        let span = scored(&item).0;
        let before = kept.range(..span.end).next_back();
        if before.is_none_or(|(_, other)| scored(other).0.end <= span.start) {
            kept.insert(span.start, item);
        }
    }
    kept.into_values().collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::StdRng};

    use super::*;

    /// The spans and the weight of every well-formed tagging.
    fn enumerate(scores: &[Scores], moves: &[Scores; TAGS]) -> Vec<(Vec<Range<usize>>, f32)> {
        let length = scores.len();
        let taggings = (0..TAGS.pow(length as u32))
            .map(|code| (0..length).map(|at| code / TAGS.pow(at as u32) % TAGS).collect::<Vec<_>>())
            .filter(|tags| opens(tags[0]) && closes(tags[length - 1]))
            .filter(|tags| tags.windows(2).all(|pair| may_follow(pair[0], pair[1])));
        taggings
            .map(|tags| {
                let starts = (0..length).filter(|&at| matches!(tags[at], BEGIN | SINGLE));
                let ends = (0..length).filter(|&at| matches!(tags[at], END | SINGLE));
                let score = (0..length).map(|at| scores[at][tags[at]]).sum::<f32>()
                    + tags.windows(2).map(|pair| moves[pair[0]][pair[1]]).sum::<f32>();
                (starts.zip(ends).map(|(start, end)| start..end + 1).collect(), score.exp())
            })
            .collect()
    }

    #[test]
    fn inference_agrees_with_enumeration() {
        let mut random = StdRng::seed_from_u64(1);
        for length in (1..=5).cycle().take(30) {
            let mut row = || -> Scores { from_fn(|_| random.random_range(-2.0..2.0)) };
            let moves = from_fn(|_| row());
            let scores: Vec<Scores> = (0..length).map(|_| row()).collect();
            let taggings = enumerate(&scores, &moves);
            let total: f32 = taggings.iter().map(|tagging| tagging.1).sum();
            let lattice = Lattice::new(scores, &moves);

            let spans = lattice.spans(1e-12);
            assert_eq!(spans.len(), length * (length + 1) / 2);
            for (span, probability) in spans {
                let holding = taggings.iter().filter(|tagging| tagging.0.contains(&span));
                let expected = holding.map(|tagging| tagging.1).sum::<f32>() / total;
                assert!((probability - expected).abs() < 1e-4, "{span:?}");
            }
            let best = taggings.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            assert_eq!(lattice.best_path(), best.0);
        }
    }

    #[test]
    fn the_better_of_two_overlapping_spans_wins() {
        let spans = vec![(0..3, 0.5), (2..4, 0.9), (4..5, 0.1), (0..2, 0.2), (1..6, 0.3)];
        assert_eq!(without_overlaps(spans, Clone::clone), [(0..2, 0.2), (2..4, 0.9), (4..5, 0.1)]);
    }
}
