//! Fits the weights of a softmax over labels and hypotheses, for the lowest Brier score.
//!
//! Like the likelihood, that rewards honest probabilities. Unlike it, it is not ruled by the few pieces whose label is wrong.

use rayon::prelude::*;

use crate::model::table::softmax;

/// A handful of weights needs no more pieces than this.
const MOST_FITTED: usize = 4000;

/// A piece as the fitter sees it.
pub(super) struct Sample {
    pub(super) label: Option<usize>,
    /// For each entry that is scored, the one that stands for its label.
    pub(super) owners: std::sync::Arc<[usize]>,
    /// The log prior, by hypothesis and then label.
    pub(super) prior: Vec<f32>,
    /// By hypothesis, then label, then signal.
    pub(super) signals: Vec<f32>,
    /// The place of one more weight, after the signals' own, that scales them all.
    pub(super) scale: Option<usize>,
    /// How much it counts.
    pub(super) worth: f32,
    /// How the piece was changed, if it was.
    pub(super) change: &'static str,
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Sample {
    /// How many signals there are.
    fn width(&self) -> usize {
        self.signals.len() / self.prior.len()
    }

    /// The probability of each label under each hypothesis.
    fn joint(&self, weights: &[f32], less: &[f32]) -> Vec<f32> {
        let scale = self.scale.map_or(1.0, |at| weights[at]);
        let rows = self.signals.chunks(self.width()).zip(&self.prior);
        let mut joint: Vec<f32> = rows.map(|(signals, prior)| prior + scale * dot(signals, weights)).collect();
        joint.iter_mut().zip(less.iter().cycle()).for_each(|(score, less)| *score -= less);
        softmax(&mut joint);
        joint
    }

    /// Each label's probability, and how far that is above the truth.
    fn shares(&self, joint: &[f32]) -> (Vec<f32>, Vec<f32>) {
        let mut shares = vec![0.0; self.owners.len()];
        joint.iter().zip(self.owners.iter().cycle()).for_each(|(p, &owner)| shares[owner] += p);
        let errors = shares.iter().enumerate().map(|(at, share)| share - f32::from(Some(at) == self.label)).collect();
        (shares, errors)
    }

    /// How fast the Brier score falls along each weight.
    fn slopes(&self, weights: &[f32]) -> Vec<f32> {
        let (joint, mut slopes) = (self.joint(weights, &[]), vec![0.0; weights.len()]);
        let (shares, errors) = self.shares(&joint);
        let mean_error = dot(&shares, &errors);
        for ((signals, p), error) in
            self.signals.chunks(self.width()).zip(&joint).zip(self.owners.iter().map(|&owner| errors[owner]).cycle())
        {
            let pull = self.worth * p * (mean_error - error);
            slopes.iter_mut().zip(signals).for_each(|(slope, signal)| *slope += pull * signal);
        }
        if let Some(at) = self.scale {
            slopes[at] = dot(&slopes, weights);
            slopes[..self.width()].iter_mut().for_each(|slope| *slope *= weights[at]);
        }
        slopes
    }

    /// How it does under these weights, with `less` taken from the entries' priors.
    pub(super) fn verdict(&self, weights: &[f32], less: &[f32]) -> Verdict {
        let (shares, errors) = self.shares(&self.joint(weights, less));
        let rank = |label: usize| shares.iter().filter(|&&share| share >= shares[label]).count() - 1;
        let highest = shares.iter().copied().fold(0.0, f32::max);
        Verdict { rank: self.label.map_or(usize::MAX, rank), highest, brier: dot(&errors, &errors) }
    }
}

pub(super) struct Verdict {
    /// How many other labels are at least as likely as its own.
    pub(super) rank: usize,
    pub(super) highest: f32,
    pub(super) brier: f32,
}

/// With few pieces, each weight is drawn towards this, which a fit to some ragas needs in order to carry over to others.
const USUAL_WEIGHT: f32 = 0.7;
const PULL: f32 = 0.15;

/// By Rprop, which needs no step size though the signals differ in scale. No weight goes below zero.
pub(super) fn fit(samples: &[&Sample], count: usize, is_few: bool) -> Vec<f32> {
    let samples: Vec<&Sample> = samples.iter().copied().step_by(samples.len().div_ceil(MOST_FITTED).max(1)).collect();
    let (mut weights, mut steps) = (vec![1.0; count], vec![0.05f32; count]);
    for _ in 0..120 {
        let slopes: Vec<Vec<f32>> = samples.par_iter().map(|sample| sample.slopes(&weights)).collect();
        for (at, (weight, step)) in weights.iter_mut().zip(&mut steps).enumerate() {
            let slope: f32 = slopes.iter().map(|slopes| slopes[at]).sum();
            let slope =
                slope - f32::from(is_few) * PULL * libm::logf(weight.max(0.01) / USUAL_WEIGHT) / weight.max(0.2);
            if slope != 0.0 {
                *step = (step.abs() * if slope * *step > 0.0 { 1.2 } else { 0.5 }).clamp(1e-4, 0.5).copysign(slope);
                *weight = (*weight + *step).max(0.0);
            }
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn planted_weights_are_recovered() {
        let (mut random, planted) = (Xoshiro256PlusPlus::seed_from_u64(0), [2.0, 0.5, 0.4]);
        let sample = |at: usize| {
            let signals = (0..2 * 3 * 2).map(|_| random.random_range(-2.0..2.0)).collect();
            let sample = Sample {
                label: None,
                owners: [0, 1, 2].into(),
                prior: vec![0.0, 1.0, 0.0, -1.0, 0.0, -1.0],
                signals,
                scale: at.is_multiple_of(2).then_some(2),
                worth: 1.0,
                change: "",
            };
            let mut left: f32 = random.random();
            let drawn = sample.joint(&planted, &[]).iter().position(|p| {
                left -= p;
                left <= 0.0
            });
            Sample { label: drawn.map(|at| at % 3), ..sample }
        };
        let samples: Vec<Sample> = (0..4000).map(sample).collect();
        let fitted = fit(&samples.iter().collect::<Vec<_>>(), 3, false);
        assert!(fitted.iter().zip(planted).all(|(fitted, planted)| (fitted / planted - 1.0).abs() < 0.2), "{fitted:?}");
    }
}
