//! `tune`: fits the few blend weights to real pieces, and scores them by cross-validation.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Error;
use super::eval::Share;
use super::trial::{Case, FOLDS, Scored, Trial};
use crate::identify::hypotheses;
use crate::notation::Hints;
use crate::score::grammar::Heard;
use crate::score::rows::softmax;
use crate::theory::modes::{FITS, Profiles};
use crate::{Identifier, Tradition};

/// A handful of weights needs no more pieces than this.
const MOST_FITTED: usize = 4000;

/// A piece as the fitter sees it.
struct Sample {
    label: Option<usize>,
    /// Each label's log prior.
    prior: Vec<f32>,
    /// By hypothesis, then label, then weight.
    signals: Vec<f32>,
    /// How much it counts.
    worth: f32,
}

impl Sample {
    /// The probability of each label under each hypothesis.
    fn joint(&self, weights: &[f32]) -> Vec<f32> {
        let score =
            |(signals, prior): (&[f32], &f32)| prior + signals.iter().zip(weights).map(|(s, w)| s * w).sum::<f32>();
        let mut joint: Vec<f32> =
            self.signals.chunks(weights.len()).zip(self.prior.iter().cycle()).map(score).collect();
        softmax(&mut joint);
        joint
    }

    fn share(&self, joint: &[f32], label: usize) -> f32 {
        joint[label..].iter().step_by(self.prior.len()).sum()
    }

    /// The slope of its label's log probability along each weight. `doubt` keeps a mislabelled piece from pulling hard.
    fn slopes(&self, weights: &[f32], doubt: f32) -> Vec<f32> {
        let (joint, labels, mut slopes) = (self.joint(weights), self.prior.len(), vec![0.0; weights.len()]);
        let Some(label) = self.label else { return slopes };
        let share = self.share(&joint, label);
        for (at, (signals, p)) in self.signals.chunks(weights.len()).zip(&joint).enumerate() {
            let pull = self.worth * p * (f32::from(at % labels == label) - share) / (share + doubt / labels as f32);
            slopes.iter_mut().zip(signals).for_each(|(slope, signal)| *slope += pull * signal);
        }
        slopes
    }

    /// How many labels come before its own, and its own label's probability.
    fn result(&self, weights: &[f32]) -> (usize, f32) {
        let joint = self.joint(weights);
        let own = self.label.map_or(0.0, |label| self.share(&joint, label));
        ((0..self.prior.len()).filter(|&label| self.share(&joint, label) > own).count(), own)
    }
}

/// Maximises the likelihood by Rprop, which needs no step size though the signals differ in scale. No weight goes below zero.
fn fit(samples: &[&Sample], count: usize, doubt: f32) -> Vec<f32> {
    let samples: Vec<&Sample> = samples.iter().copied().step_by(samples.len().div_ceil(MOST_FITTED).max(1)).collect();
    let (mut weights, mut steps) = (vec![0.5; count], vec![0.05f32; count]);
    for _ in 0..120 {
        let slopes: Vec<Vec<f32>> = samples.par_iter().map(|sample| sample.slopes(&weights, doubt)).collect();
        for (at, (weight, step)) in weights.iter_mut().zip(&mut steps).enumerate() {
            let slope: f32 = slopes.iter().map(|slopes| slopes[at]).sum();
            *step = (step.abs() * if slope * *step > 0.0 { 1.2 } else { 0.5 }).clamp(1e-4, 0.5).copysign(slope);
            *weight = (*weight + *step).max(0.0);
        }
    }
    weights
}

/// The weights of one section of the tuning file, with their cross-validated scores.
struct Fitted {
    section: String,
    weights: Vec<(String, f32)>,
    /// Each collection's top-1, top-3 and mean log loss.
    scores: Vec<(String, Share, Share, f32)>,
}

/// What `tune` found. It displays as a report.
pub(crate) struct Tuned {
    folds: &'static str,
    sections: Vec<Fitted>,
    profiles: Option<Profiles>,
}

/// Fits on each fold's complement for the scores, then on everything for the weights. `samples` is told what it may learn from.
fn cross_validate<S: AsRef<[Sample]>>(
    section: String,
    names: Vec<String>,
    trial: &Trial,
    fold_of: impl Fn(&Case) -> u32,
    samples: impl Fn(&dyn Fn(&Case) -> bool) -> S,
) -> Fitted {
    let doubt = trial.base().knobs().doubt.max(1e-6);
    let mut results: BTreeMap<&str, Vec<(usize, f32)>> = BTreeMap::new();
    let mut weights = Vec::new();
    // No piece is in the last fold, so it trains on all.
    for fold in 0..=FOLDS {
        let samples = samples(&|case| fold_of(case) != fold);
        let (held, training): (Vec<_>, Vec<_>) =
            trial.cases.iter().zip(samples.as_ref()).partition(|(case, _)| fold_of(case) == fold);
        weights = fit(&training.iter().map(|(_, sample)| *sample).collect::<Vec<_>>(), names.len(), doubt);
        held.iter()
            .for_each(|(case, sample)| results.entry(&case.collection).or_default().push(sample.result(&weights)));
    }
    let floor = doubt / trial.identifier.theory().len() as f32;
    let score = |(name, results): (&str, Vec<(usize, f32)>)| {
        let [top1, top3] = [1, 3].map(|top| Share::of(results.iter().map(|&(rank, _)| rank < top)));
        let loss = results.iter().map(|&(_, own)| -libm::logf((1.0 - doubt) * own + floor)).sum::<f32>()
            / results.len() as f32;
        (name.to_owned(), top1, top3, loss)
    };
    Fitted {
        section,
        weights: names.into_iter().zip(weights).collect(),
        scores: results.into_iter().map(score).collect(),
    }
}

pub(crate) fn tune(identifier: &Identifier, private: &[PathBuf], hints: &Hints) -> Result<Tuned, Error> {
    let (trial, scored, _) = Trial::of_sources(identifier, private, hints)?;
    if scored == Scored::ModelComposed {
        return Err(Error::new("only real music can tune the knobs: give some with --private"));
    }
    let (tradition, signals) = (identifier.tradition(), Vec::from_iter(trial.base().knobs().blend.keys().copied()));
    let mut counts: BTreeMap<Option<usize>, f32> = BTreeMap::new();
    trial.cases.iter().for_each(|case| *counts.entry(case.label).or_default() += 1.0);
    let samples = trial.as_shipped(|judge, case| {
        let mut values = Vec::new();
        for hypothesis in hypotheses(&case.piece) {
            let heard = Heard::new(&hypothesis.notes);
            let columns: Vec<Vec<f32>> =
                signals.iter().map(|&s| judge.scorer.signal(s, &hypothesis.notes, &heard)).collect();
            values.extend((0..judge.theory().len()).flat_map(|label| columns.iter().map(move |column| column[label])));
        }
        // A raga set has a few ragas many times over, and they must not set the weights for all the rest.
        let worth = if tradition == Tradition::Raga { 1.0 / counts[&case.label].sqrt() } else { 1.0 };
        Sample { label: case.label, prior: judge.scorer.prior.clone(), signals: values, worth }
    });
    let names = signals.iter().map(|signal| format!("{signal:?}").to_lowercase()).collect();
    let section = format!("{tradition}.blend");
    if tradition == Tradition::Raga {
        let fold_of = |case: &Case| counts.range(..case.label).count() as u32 % FOLDS;
        let blend = cross_validate(section, names, &trial, fold_of, |_| &samples);
        return Ok(Tuned { folds: "each raga in one fold", sections: vec![blend], profiles: None });
    }

    let fold_of = |case: &Case| case.group % FOLDS;
    let blend = cross_validate(section, names, &trial, fold_of, |_| &samples);
    let profiles = |trains: &dyn Fn(&Case) -> bool| {
        let chants = trial.cases.iter().filter(|case| trains(case));
        Profiles::of(chants.filter_map(|case| Some((case.piece.melody().notes.as_slice(), case.label?))))
    };
    let modes = cross_validate("modes".into(), FITS.map(String::from).into(), &trial, fold_of, |trains| {
        let profiles = profiles(trains);
        let sample = |case: &Case| {
            let signals = profiles.fits(&case.piece.melody().notes).into_flattened();
            Sample { label: case.label, prior: profiles.log_shares(), signals, worth: 1.0 }
        };
        trial.cases.par_iter().map(sample).collect::<Vec<_>>()
    });
    Ok(Tuned { folds: "twins in one fold", sections: vec![blend, modes], profiles: Some(profiles(&|_| true)) })
}

impl Tuned {
    /// A tuning file's text with the fitted weights in it, and all else as it was.
    pub(crate) fn rewrite_tuning(&self, text: &str) -> String {
        let mut section = None;
        let line = |line: &str| {
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.split(']').next()) {
                section = self.sections.iter().find(|fitted| fitted.section == name);
            }
            let key = line.split('=').next().unwrap_or_default().trim();
            let fitted = section.and_then(|fitted| fitted.weights.iter().find(|(name, _)| name == key));
            fitted.map_or_else(|| format!("{line}\n"), |(name, weight)| format!("{name} = {weight:.2}\n"))
        };
        text.lines().map(line).collect()
    }

    /// The profiles file's text, with its comments kept, if chants were tuned on.
    pub(crate) fn rewrite_profiles(&self, text: &str) -> Option<String> {
        let comments: String = text.split_inclusive('\n').filter(|line| line.starts_with('#')).collect();
        self.profiles.as_ref().map(|profiles| comments + &profiles.rows())
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Fitted { section, weights, scores } in &self.sections {
            writeln!(f, "[{section}]")?;
            weights.iter().try_for_each(|(name, weight)| writeln!(f, "{name} = {weight:.2}"))?;
            writeln!(f, "# cross-validated over {FOLDS} folds, with {}", self.folds)?;
            for (name, top1, top3, loss) in scores {
                writeln!(f, "# {}: top-1 {top1}, top-3 {top3}, log loss {loss:.3}", crate::escape::terminal(name))?;
            }
        }
        Ok(())
    }
}
