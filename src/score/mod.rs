//! Gives every label a score for a run of notes. Each signal has a file; this one blends them.

pub(crate) mod grammar;
mod heuristic;
mod learned;
mod neighbours;
pub(crate) mod rows;
mod terms;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use grammar::{Grammar, Heard};
use heuristic::Heuristic;
pub(crate) use learned::Learned;
use neighbours::{Fingerprints, Passages, nearest};
use rows::{add, softmax};

use crate::Note;
use crate::corpus::{Corpus, ENOUGH_EXAMPLES};
use crate::theory::Theory;
use crate::theory::modes::{Profiles, SHIFTS};
use crate::tuning::Signal;

/// A way to rank the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// The article's six signals, or the modes' profiles.
    Heuristic,
    /// The heuristic, reranked by the article's vote.
    Article,
    /// The tuning's blend of signals.
    Blend,
}

/// The article's scores run from 0 to 1. This stretches them so that the best reading or tonic prevails.
const ARTICLE_SHARPNESS: f32 = 50.0;

/// A melody that shares more passages than this with a label's examples is a version of them, and no other label's.
const SAME_MELODY: f32 = 0.3;

/// A corpus, with the tables that score against it. Each is built when it is first needed.
pub(crate) struct Scorer {
    pub(crate) corpus: Corpus,
    /// Each label's log prior, up to a constant.
    pub(crate) prior: Vec<f32>,
    weights: Vec<(Signal, f32)>,
    heuristic: OnceLock<Heuristic>,
    grammar: OnceLock<Grammar>,
    fingerprints: OnceLock<Fingerprints>,
    passages: OnceLock<Passages>,
}

impl Scorer {
    pub(crate) fn new(corpus: Corpus) -> Self {
        let mut weights = corpus.base.knobs().blend.clone();
        let prior = match &*corpus.base.theory {
            Theory::Ragas(ragas) => {
                ragas.iter().map(|raga| libm::logf(corpus.base.tuning.prior.of(raga.currency))).collect()
            }
            Theory::Modes => {
                // The blend is fitted with many examples of every mode. Its signals count for less where the modes that
                // have examples have few, and theory, which is a probability itself, makes up for all that are short.
                let counts = (0..8).map(|mode| corpus.range(mode).len()).filter(|&count| count > 0);
                let enough: Vec<f32> = counts.map(|count| (count as f32 / ENOUGH_EXAMPLES as f32).min(1.0)).collect();
                let total: f32 = enough.iter().sum();
                weights.values_mut().for_each(|weight| *weight *= total / enough.len().max(1) as f32);
                *weights.entry(Signal::Theory).or_default() += 1.0 - total / 8.0;
                vec![0.0; 8]
            }
        };
        let weights = weights.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        let (heuristic, grammar, fingerprints, passages) = Default::default();
        Self { corpus, prior, weights, heuristic, grammar, fingerprints, passages }
    }

    pub(crate) fn grammar(&self) -> &Grammar {
        self.grammar.get_or_init(|| Grammar::new(&self.corpus))
    }

    /// Each label's log probability, up to a constant that other readings of the same notes share.
    /// `trust` scales the evidence against the prior.
    pub(crate) fn scores(&self, method: Method, notes: &[Note], trust: f32) -> Vec<f32> {
        if method != Method::Blend {
            return self.article(method, notes);
        }
        let heard = Heard::new(notes);
        let mut scores = self.prior.clone();
        for &(signal, weight) in &self.weights {
            add(&mut scores, &self.signal(signal, notes, &heard), trust * weight);
        }
        scores
    }

    pub(crate) fn signal(&self, signal: Signal, notes: &[Note], heard: &Heard) -> Vec<f32> {
        match signal {
            Signal::Theory => self.theory(notes),
            Signal::Notes => self.grammar().notes(heard),
            Signal::Moves => self.grammar().moves(heard),
            Signal::Holds => self.grammar().holds(heard),
            Signal::Cadences => self.grammar().cadences(heard),
            Signal::Register => self.grammar().register(heard),
            Signal::Nearest => or_best(self.nearest(notes), f32::INFINITY),
            Signal::Passages => {
                let all = self.passages.get_or_init(|| Passages::new(&self.corpus.examples)).similarities(notes);
                or_best(self.labels().map(|label| nearest::<2>(&all[self.corpus.range(label)])).collect(), SAME_MELODY)
            }
            Signal::Learned => {
                let margins = self.corpus.learned.as_ref().map(|learned| learned.margins(notes));
                let margin =
                    |label| margins.as_ref().filter(|_| !self.corpus.range(label).is_empty()).map(|m| m[label]);
                or_best(self.labels().map(margin).collect(), f32::INFINITY)
            }
        }
    }

    fn labels(&self) -> std::ops::Range<usize> {
        0..self.prior.len()
    }

    /// The fingerprint similarity of each label's nearest example.
    pub(crate) fn nearest(&self, notes: &[Note]) -> Vec<Option<f32>> {
        let all = self.fingerprints.get_or_init(|| Fingerprints::new(&self.corpus.examples)).similarities(notes);
        self.labels().map(|label| nearest::<1>(&all[self.corpus.range(label)])).collect()
    }

    /// The table's six signals, or each mode's log probability if the chant is at its usual pitch.
    fn theory(&self, notes: &[Note]) -> Vec<f32> {
        let Theory::Ragas(ragas) = &*self.corpus.base.theory else {
            let scores = self.mode_scores(notes, 0..=0);
            let total = softmax(&mut scores.clone());
            return scores.into_iter().map(|score| score - total).collect();
        };
        self.heuristic.get_or_init(|| Heuristic::new(ragas)).score(ragas, &self.corpus.base.tuning.heuristic, notes)
    }

    /// How well the profiles of each mode fit, at each of these transpositions.
    fn mode_scores(&self, notes: &[Note], shifts: RangeInclusive<i8>) -> Vec<f32> {
        let profiles = self.corpus.profiles.as_ref().unwrap_or(Profiles::built_in());
        let weights = self.corpus.base.tuning.mode_weights();
        let fits = profiles.fits(notes, shifts).into_iter().zip(profiles.log_shares().into_iter().cycle());
        fits.map(|(fit, prior)| prior + fit.iter().zip(weights).map(|(fit, weight)| fit * weight).sum::<f32>())
            .collect()
    }

    /// How many semitones too high a chant may be written, each with its log probability by the profiles.
    /// The written pitch always comes first, since examples may know it though the profiles do not.
    pub(crate) fn transpositions(&self, notes: &[Note]) -> Vec<(i8, f32)> {
        const WORTH_TRYING: f32 = 0.01;
        let prior = &self.corpus.base.tuning.prior;
        let mut scores = self.mode_scores(notes, SHIFTS);
        let at_shift = |(shift, modes)| softmax(modes) + prior.log_of_shift(shift);
        let mut shares: Vec<f32> = SHIFTS.zip(scores.chunks_mut(8)).map(at_shift).collect();
        softmax(&mut shares);
        let likely = SHIFTS.zip(shares).filter(|&(shift, share)| shift == 0 || share >= WORTH_TRYING);
        let mut likely: Vec<(i8, f32)> = likely.map(|(shift, share)| (shift, libm::logf(share))).collect();
        likely.sort_by_key(|&(shift, _)| shift != 0);
        likely
    }

    fn article(&self, method: Method, notes: &[Note]) -> Vec<f32> {
        let is_chant = *self.corpus.base.theory == Theory::Modes;
        let mut scores = self.theory(notes);
        if is_chant {
            softmax(&mut scores);
        }
        if method == Method::Article {
            // The last vote is for "none of these", so that a small corpus abstains instead of dragging every piece its way.
            let rerank = &self.corpus.base.tuning.rerank;
            let similarities = self.nearest(notes).into_iter().chain([Some(rerank.null)]);
            let mut votes: Vec<f32> = similarities.map(|s| s.map_or(f32::NEG_INFINITY, |s| s / rerank.tau)).collect();
            softmax(&mut votes);
            scores.iter_mut().zip(votes).for_each(|(score, vote)| *score += rerank.alpha * (vote - *score));
        }
        scores.into_iter().map(|score| if is_chant { libm::logf(score) } else { score * ARTICLE_SHARPNESS }).collect()
    }
}

/// A label without examples gets the best score of those with, up to `most`, so that it loses nothing by it.
fn or_best(scores: Vec<Option<f32>>, most: f32) -> Vec<f32> {
    let best = scores.iter().flatten().copied().reduce(f32::max).unwrap_or(0.0);
    scores.into_iter().map(|score| score.unwrap_or(best.min(most))).collect()
}
