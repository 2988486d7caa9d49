//! `tune`: fits the few blend weights to real pieces, and scores them by cross-validation.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Error;
use super::eval::Share;
use super::fit::{Sample, fit};
use super::trial::{Case, Scored, Trial};
use crate::Identifier;
use crate::identify::FOLDS;
use crate::model::profiles::{self, ASPECTS, Profile, SHIFTS};
use crate::notation::Hints;
use crate::tradition::Folds;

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
    /// The rows of the profiles' file.
    profiles: Option<String>,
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
    let (tradition, signals) = (identifier.tradition(), Vec::from_iter(trial.recipe().tuning.blend.keys().copied()));
    if signals.is_empty() {
        return Err(Error::new("the artifact's blend has no signal to weigh"));
    }
    let by_label = identifier.theory().facts().folds == Folds::ByLabel;
    let mut counts: BTreeMap<Option<usize>, f32> = BTreeMap::new();
    trial.cases.iter().for_each(|case| *counts.entry(case.label).or_default() += 1.0);
    let forms = identifier.scorer.forms.iter().flat_map(|forms| forms.clone().map(|_| forms.start));
    let owners: std::sync::Arc<[usize]> = forms.chain([identifier.scorer.labels().len()]).collect();
    let samples = trial.as_shipped(|judge, case| {
        let (mut prior, mut values) = (Vec::new(), Vec::new());
        for hypothesis in judge.theory().hypotheses(&case.piece, &judge.scorer) {
            // The scores are linear in the weights, so each signal is what a weight of one adds.
            let scores = |weights: &[_]| judge.theory().scores(&judge.scorer, &hypothesis, weights);
            let bare = scores(&[]);
            let trust = if hypothesis.tonic.is_some() { judge.scorer.tuning().trust } else { 1.0 };
            let columns: Vec<Vec<f32>> = signals.iter().map(|&signal| scores(&[(signal, 1.0 / trust)])).collect();
            for (entry, bare) in bare.iter().map(|bare| bare.max(-1e4)).enumerate() {
                prior.push(bare + hypothesis.log_prior);
                values.extend(columns.iter().map(|column| column[entry].max(-1e4) - bare));
            }
        }
        // A raga set has a few ragas many times over, and they must not set the weights for all the rest.
        let worth = if by_label { 1.0 / counts[&case.label].sqrt() } else { 1.0 };
        Sample {
            label: case.label,
            owners: owners.clone(),
            prior,
            signals: values,
            scaled: !case.piece.tonic_known,
            worth,
        }
    });
    let mut names: Vec<String> = signals.iter().map(|signal| format!("{tradition}.{}", signal.knob())).collect();
    if samples.iter().any(|sample| sample.scaled) {
        names.push("tonic.trust".into());
    }
    let fold_of = |case: &Case| (if by_label { counts.range(..case.label).count() as u32 } else { case.group }) % FOLDS;
    let folds = if by_label { "each raga in one fold" } else { "twins in one fold" };
    let (blend, recipe) = (cross_validate(names, &trial, fold_of, |_| &samples), trial.recipe());
    let Some(like) = recipe.profiles() else { return Ok(Tuned { folds, sections: vec![blend], profiles: None }) };

    let average = |trains: &dyn Fn(&Case) -> bool| {
        let cases = trial.cases.iter().filter(|case| trains(case));
        profiles::average(&like, cases.filter_map(|case| Some((case.piece.melody().notes.as_slice(), case.label?))))
    };
    let aspects = cross_validate(ASPECTS.map(|name| format!("modes.{name}")).into(), &trial, fold_of, |trains| {
        let averaged = average(trains);
        let profiles: Vec<&Profile> = averaged.iter().collect();
        let at_shift = |shift| averaged.iter().map(move |it| it.log_share() + recipe.tuning.log_prior_of_shift(shift));
        let prior: Vec<f32> = SHIFTS.flat_map(at_shift).collect();
        let sample = |case: &Case| {
            let signals = profiles::fits(&profiles, &case.piece.melody().notes, SHIFTS).into_flattened();
            Sample {
                label: case.label,
                owners: (0..like.len()).collect(),
                prior: prior.clone(),
                signals,
                scaled: false,
                worth: 1.0,
            }
        };
        trial.cases.par_iter().map(sample).collect::<Vec<_>>()
    });
    Ok(Tuned {
        folds,
        sections: vec![blend, aspects],
        profiles: Some(profiles::rows(&recipe.labels, &average(&|_| true))),
    })
}

impl Tuned {
    /// A tuning file's text with the fitted weights in it, and all else as it was.
    pub(crate) fn rewrite_tuning(&self, text: &str) -> Option<String> {
        let mut file: toml_edit::DocumentMut = text.parse().ok()?;
        for (name, weight) in self.sections.iter().flat_map(|fitted| &fitted.weights) {
            let knob = name.split('.').try_fold(file.as_item_mut(), |table, key| table.get_mut(key))?;
            let comment = knob.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            let mut value: toml_edit::Value = format!("{weight:.2}").parse().ok()?;
            *value.decor_mut() = comment;
            *knob = value.into();
        }
        Some(file.to_string())
    }

    /// The profiles file's text, with its comments kept, if chants were tuned on.
    pub(crate) fn rewrite_profiles(&self, text: &str) -> Option<String> {
        let comments: String = text.split_inclusive('\n').filter(|line| line.starts_with('#')).collect();
        self.profiles.as_ref().map(|rows| comments + rows)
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
