//! Gives every label a score for a run of notes. Each signal has a file; this one blends them.

pub(crate) mod grammar;
mod heuristic;
mod learned;
mod neighbours;
pub(crate) mod rows;
mod terms;

use std::sync::OnceLock;

use grammar::{Grammar, Heard};
use heuristic::Heuristic;
pub(crate) use learned::Learned;
use neighbours::{Fingerprints, Passages, nearest};
use rows::{add, softmax};

use crate::Note;
use crate::corpus::{Corpus, ENOUGH_EXAMPLES};
use crate::theory::Theory;
use crate::theory::modes::{FITS, Profiles};
use crate::tuning::Signal;

/// A way to rank the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "pipeline"), allow(dead_code, reason = "only the eval compares methods"))]
pub(crate) enum Method {
    /// The article's six signals, or the built-in theory of the modes.
    Heuristic,
    /// The heuristic, reranked by the article's vote.
    Article,
    /// The tuning's blend of signals.
    Blend,
}

/// The article's scores run from 0 to 1. This stretches them so that the best reading or tonic prevails.
const ARTICLE_SHARPNESS: f32 = 50.0;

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
                // The blend is fitted with many examples. With few, it gives way to theory, which is a probability itself.
                let counts = (0..8).map(|mode| corpus.range(mode).len() as f32);
                let say = counts.map(|count| (count / ENOUGH_EXAMPLES as f32).min(1.0)).sum::<f32>() / 8.0;
                weights.values_mut().for_each(|weight| *weight *= say);
                *weights.entry(Signal::Theory).or_default() += 1.0 - say;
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
            return self.article(method, notes).into_iter().map(|score| score * ARTICLE_SHARPNESS).collect();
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
            Signal::Theory => self.theory(self.corpus.profiles.as_ref(), notes),
            Signal::Notes => self.grammar().notes(heard),
            Signal::Moves => self.grammar().moves(heard),
            Signal::Holds => self.grammar().holds(heard),
            Signal::Cadences => self.grammar().cadences(heard),
            Signal::Register => self.grammar().register(heard),
            Signal::Nearest => or_best(self.nearest(notes)),
            Signal::Passages => {
                let all = self.passages.get_or_init(|| Passages::new(&self.corpus.examples)).similarities(notes);
                or_best(self.labels().map(|label| nearest::<2>(&all[self.corpus.range(label)])).collect())
            }
            Signal::Learned => {
                let margins = self.corpus.learned.as_ref().map(|learned| learned.margins(notes));
                let margin =
                    |label| margins.as_ref().filter(|_| !self.corpus.range(label).is_empty()).map(|m| m[label]);
                or_best(self.labels().map(margin).collect())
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

    /// The table's six signals, or the fit to the modes' profiles, which are the built-in ones unless others are given.
    fn theory(&self, profiles: Option<&Profiles>, notes: &[Note]) -> Vec<f32> {
        let tuning = &self.corpus.base.tuning;
        match &*self.corpus.base.theory {
            Theory::Ragas(ragas) => {
                self.heuristic.get_or_init(|| Heuristic::new(ragas)).score(ragas, &tuning.heuristic, notes)
            }
            Theory::Modes => mode_theory(profiles.unwrap_or(Profiles::built_in()), &tuning.mode_weights(), notes),
        }
    }

    fn article(&self, method: Method, notes: &[Note]) -> Vec<f32> {
        let mut scores = self.theory(None, notes);
        if *self.corpus.base.theory == Theory::Modes {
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
        scores
    }
}

/// A label without examples gets the best score of those with, so that it loses nothing by it.
fn or_best(scores: Vec<Option<f32>>) -> Vec<f32> {
    let best = scores.iter().flatten().copied().reduce(f32::max).unwrap_or(0.0);
    scores.into_iter().map(|score| score.unwrap_or(best)).collect()
}

/// Each mode's log probability up to a constant, summed over the pitches that it may be written at.
fn mode_theory(profiles: &Profiles, weights: &[f32; FITS.len()], notes: &[Note]) -> Vec<f32> {
    let fits = profiles.fits(notes);
    let score = |fit: &[f32; FITS.len()]| fit.iter().zip(weights).map(|(fit, weight)| fit * weight).sum();
    let at_any_pitch = |mode: usize| softmax(&mut fits[mode..].iter().step_by(8).map(score).collect::<Vec<f32>>());
    profiles.log_shares().into_iter().enumerate().map(|(mode, prior)| prior + at_any_pitch(mode)).collect()
}
