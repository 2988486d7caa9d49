//! `tune`: fits the few blend weights to real pieces, and scores them by cross-validation.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Error;
use super::eval::Share;
use super::fit::{Sample, fit};
use super::trial::{Case, FOLDS, Scored, Trial};
use crate::identify::hypotheses;
use crate::notation::Hints;
use crate::score::grammar::Heard;
use crate::theory::modes::{ASPECTS, Profiles, SHIFTS};
use crate::{Identifier, Tradition};

/// Weights under their dotted keys in the tuning file, with their cross-validated scores.
struct Fitted {
    weights: Vec<(String, f32)>,
    /// Each collection's top-1, top-3 and mean Brier score.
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
    names: Vec<String>,
    trial: &Trial,
    fold_of: impl Fn(&Case) -> u32,
    samples: impl Fn(&dyn Fn(&Case) -> bool) -> S,
) -> Fitted {
    let mut results: BTreeMap<&str, Vec<(usize, f32)>> = BTreeMap::new();
    let mut weights = Vec::new();
    // No piece is in the last fold, so it trains on all.
    for fold in 0..=FOLDS {
        let samples = samples(&|case| fold_of(case) != fold);
        let (held, training): (Vec<_>, Vec<_>) =
            trial.cases.iter().zip(samples.as_ref()).partition(|(case, _)| fold_of(case) == fold);
        weights = fit(&training.iter().map(|(_, sample)| *sample).collect::<Vec<_>>(), names.len());
        held.iter()
            .for_each(|(case, sample)| results.entry(&case.collection).or_default().push(sample.result(&weights)));
    }
    let score = |(name, results): (&str, Vec<(usize, f32)>)| {
        let [top1, top3] = [1, 3].map(|top| Share::of(results.iter().map(|&(rank, _)| rank < top)));
        let loss = results.iter().map(|&(_, brier)| brier).sum::<f32>() / results.len() as f32;
        (name.to_owned(), top1, top3, loss)
    };
    Fitted { weights: names.into_iter().zip(weights).collect(), scores: results.into_iter().map(score).collect() }
}

pub(crate) fn tune(identifier: &Identifier, private: &[PathBuf], hints: &Hints) -> Result<Tuned, Error> {
    let (trial, scored, _) = Trial::of_sources(identifier, private, hints)?;
    if scored == Scored::ModelComposed {
        return Err(Error::new("only real music can tune the knobs: give some with --private"));
    }
    let (tradition, signals) = (identifier.tradition(), Vec::from_iter(trial.base().knobs().blend.keys().copied()));
    if signals.is_empty() {
        return Err(Error::new("the artifact's blend has no signal to weigh"));
    }
    let mut counts: BTreeMap<Option<usize>, f32> = BTreeMap::new();
    trial.cases.iter().for_each(|case| *counts.entry(case.label).or_default() += 1.0);
    let samples = trial.as_shipped(|judge, case| {
        let (mut prior, mut values) = (Vec::new(), Vec::new());
        for hypothesis in hypotheses(&case.piece, &judge.scorer) {
            prior.extend(judge.scorer.prior.iter().map(|prior| prior + hypothesis.log_prior));
            let heard = Heard::new(&hypothesis.notes);
            let columns: Vec<Vec<f32>> =
                signals.iter().map(|&s| judge.scorer.signal(s, &hypothesis.notes, &heard)).collect();
            values.extend((0..judge.theory().len()).flat_map(|label| columns.iter().map(move |column| column[label])));
        }
        // A raga set has a few ragas many times over, and they must not set the weights for all the rest.
        let worth = if tradition == Tradition::Raga { 1.0 / counts[&case.label].sqrt() } else { 1.0 };
        Sample {
            label: case.label,
            labels: judge.theory().len(),
            prior,
            signals: values,
            scaled: case.piece.seeks_tonic(),
            worth,
        }
    });
    let mut names: Vec<String> =
        signals.iter().map(|signal| format!("{tradition}.blend.{signal:?}").to_lowercase()).collect();
    if samples.iter().any(|sample| sample.scaled) {
        names.push("tonic.trust".into());
    }
    if tradition == Tradition::Raga {
        let fold_of = |case: &Case| counts.range(..case.label).count() as u32 % FOLDS;
        let blend = cross_validate(names, &trial, fold_of, |_| &samples);
        return Ok(Tuned { folds: "each raga in one fold", sections: vec![blend], profiles: None });
    }

    let fold_of = |case: &Case| case.group % FOLDS;
    let blend = cross_validate(names, &trial, fold_of, |_| &samples);
    let tuning = &trial.base().tuning;
    let profiles = |trains: &dyn Fn(&Case) -> bool| {
        let chants = trial.cases.iter().filter(|case| trains(case));
        Profiles::of(chants.filter_map(|case| Some((case.piece.melody().notes.as_slice(), case.label?))))
    };
    let modes = cross_validate(ASPECTS.map(|name| format!("modes.{name}")).into(), &trial, fold_of, |trains| {
        let profiles = profiles(trains);
        let at_shift =
            |shift| profiles.log_shares().into_iter().map(move |share| share + tuning.prior.log_of_shift(shift));
        let prior: Vec<f32> = SHIFTS.flat_map(at_shift).collect();
        let sample = |case: &Case| {
            let signals = profiles.fits(&case.piece.melody().notes, SHIFTS).into_flattened();
            Sample { label: case.label, labels: 8, prior: prior.clone(), signals, scaled: false, worth: 1.0 }
        };
        trial.cases.par_iter().map(sample).collect::<Vec<_>>()
    });
    Ok(Tuned { folds: "twins in one fold", sections: vec![blend, modes], profiles: Some(profiles(&|_| true)) })
}

impl Tuned {
    /// A tuning file's text with the fitted weights in it, and all else as it was.
    pub(crate) fn rewrite_tuning(&self, text: &str) -> String {
        let (mut section, mut rewritten) = ("", String::new());
        for line in text.split_inclusive('\n') {
            section = line.trim().strip_prefix('[').and_then(|rest| rest.split(']').next()).unwrap_or(section);
            let (key, value) = line.split_once('=').unwrap_or_default();
            let mut weights = self.sections.iter().flat_map(|fitted| &fitted.weights);
            rewritten += &match weights.find(|(name, _)| *name == format!("{section}.{}", key.trim())) {
                Some((_, weight)) => {
                    let after = value.trim_start().trim_start_matches(|c: char| !c.is_whitespace() && c != '#');
                    format!("{key}= {weight:.2}{after}")
                }
                None => line.to_owned(),
            };
        }
        rewritten
    }

    /// The profiles file's text, with its comments kept, if chants were tuned on.
    pub(crate) fn rewrite_profiles(&self, text: &str) -> Option<String> {
        let comments: String = text.split_inclusive('\n').filter(|line| line.starts_with('#')).collect();
        self.profiles.as_ref().map(|profiles| comments + &profiles.rows())
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Fitted { weights, scores } in &self.sections {
            weights.iter().try_for_each(|(name, weight)| writeln!(f, "{name} = {weight:.2}"))?;
            writeln!(f, "# cross-validated over {FOLDS} folds, with {}", self.folds)?;
            for (name, top1, top3, loss) in scores {
                writeln!(f, "# {}: top-1 {top1}, top-3 {top3}, Brier score {loss:.3}", crate::escape::terminal(name))?;
            }
        }
        Ok(())
    }
}
