//! `tune`: fits the few blend weights to real pieces, and scores them by cross-validation.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Error;
use super::eval::{Share, calibration_error};
use super::fit::{Sample, Verdict, fit};
use super::trial::{Case, Scored, Trial};
use crate::identify::FOLDS;
use crate::model::profiles::{self, ASPECTS, Logs, SHIFTS};
use crate::notation::Hints;
use crate::tradition::{Folds, Lack, Trust};
use crate::{Identifier, Piece};

/// Weights under their dotted keys in the tuning file, with their cross-validated scores.
struct Fitted {
    weights: Vec<(String, f32)>,
    /// Each collection's results.
    scores: BTreeMap<String, Vec<Verdict>>,
}

/// What `tune` found. It displays as a report.
pub(crate) struct Tuned {
    folds: &'static str,
    sections: Vec<Fitted>,
    /// The rows of the profiles' file.
    profiles: Option<String>,
}

/// Fits on each fold's complement for the scores, then on everything for the weights. `samples` is told what it may learn from.
fn cross_validate<S: AsRef<[Vec<Sample>]>>(
    names: Vec<String>,
    trial: &Trial,
    fold_of: impl Fn(&Case) -> u32,
    samples: impl Fn(&dyn Fn(&Case) -> bool) -> S,
) -> Fitted {
    let (mut scores, mut weights) = (BTreeMap::<String, Vec<Verdict>>::new(), Vec::new());
    let (prior, is_few) = (&trial.identifier.scorer.prior, trial.identifier.theory().facts().folds == Folds::ByLabel);
    // No piece is in the last fold, so it trains on all.
    for fold in 0..=FOLDS {
        let samples = samples(&|case| fold_of(case) != fold);
        let (held, training): (Vec<_>, Vec<_>) =
            trial.cases.iter().zip(samples.as_ref()).partition(|(case, _)| fold_of(case) == fold);
        weights = fit(&training.iter().flat_map(|(_, samples)| *samples).collect::<Vec<_>>(), names.len(), is_few);
        for (case, sample) in held.iter().flat_map(|(case, samples)| samples.iter().map(move |it| (case, it))) {
            let mut add = |name: String, verdict: Verdict| {
                let highest = (1.0 - trial.recipe().tuning.doubt) * verdict.highest;
                scores.entry(name).or_default().push(Verdict { highest, ..verdict });
            };
            add(
                [&case.collection, sample.change].join(", ").trim_matches([',', ' ']).into(),
                sample.verdict(&weights, &[]),
            );
            if sample.change.is_empty() && prior.iter().any(|&prior| prior != 0.0) {
                add("with flat priors, all pieces".into(), sample.verdict(&weights, prior));
            }
        }
    }
    Fitted { weights: names.into_iter().zip(weights).collect(), scores }
}

pub(crate) fn tune(identifier: &Identifier, private: &[PathBuf], hints: &Hints) -> Result<Tuned, Error> {
    let (trial, scored, _) = Trial::of_sources(identifier, private, hints, false)?;
    let identifier = trial.identifier;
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
    let owners: std::sync::Arc<[usize]> = forms.collect();
    let sample = |judge: &Identifier, case: &Case, piece: &Piece, change: &'static str| {
        let (mut prior, mut values) = (Vec::new(), Vec::new());
        let mut hypotheses = judge.theory().hypotheses(piece, &judge.scorer);
        // The blend is of whole melodies.
        hypotheses.retain(|it| it.lack != Lack::End);
        for hypothesis in &hypotheses {
            // The labels' scores are linear in the weights, so each signal is what a weight of one adds.
            let scores = |weights: &[_]| judge.theory().scores(&judge.scorer, hypothesis, weights);
            let (bare, trust) = (scores(&[]), hypothesis.trust.of(judge.scorer.tuning()).max(1e-3));
            let columns: Vec<Vec<f32>> = signals.iter().map(|&signal| scores(&[(signal, 1.0 / trust)])).collect();
            for (entry, bare) in bare.iter().map(|bare| bare.max(-1e4)).enumerate().take(owners.len()) {
                prior.push(bare + hypothesis.log_prior);
                values.extend(columns.iter().map(|column| column[entry].max(-1e4) - bare));
            }
        }
        // A raga set has a few ragas many times over, and they must not set the weights for all the rest.
        let worth = if by_label { 1.0 / counts[&case.label].sqrt() } else { 1.0 };
        let scale = (hypotheses[0].trust as usize).checked_sub(1).map(|at| signals.len() + at);
        Sample { label: case.label, owners: owners.clone(), prior, signals: values, scale, worth, change }
    };
    let samples = trial.as_shipped(|judge, case| {
        let trials = judge.theory().trials().iter().filter(|_| by_label);
        let changed =
            trials.filter_map(|it| Some(((it.change)(&case.piece, judge.scorer.labels(), case.seed())?, it.name)));
        let changed =
            changed.filter(|(piece, _)| piece.label.is_some()).map(|(piece, name)| sample(judge, case, &piece, name));
        [sample(judge, case, &case.piece, "")].into_iter().chain(changed).collect::<Vec<_>>()
    });
    let trusts = [Trust::Tonic, Trust::Letters].into_iter().filter_map(Trust::knob);
    let names =
        signals.iter().map(|signal| signal.knob()).chain(trusts).map(|knob| format!("{tradition}.{knob}")).collect();
    let fold_of = |case: &Case| (if by_label { counts.range(..case.label).count() as u32 } else { case.group }) % FOLDS;
    let folds = if by_label { "each raga in one fold" } else { "twins in one fold" };
    let (mut blend, recipe) = (cross_validate(names, &trial, fold_of, |_| &samples), trial.recipe());
    let mut places = 0..;
    let is_used = |at: usize| at < signals.len() || samples.iter().flatten().any(|sample| sample.scale == Some(at));
    blend.weights.retain(|_| places.next().is_some_and(is_used));
    let Some(like) = recipe.profiles() else { return Ok(Tuned { folds, sections: vec![blend], profiles: None }) };

    let average = |trains: &dyn Fn(&Case) -> bool| {
        let cases = trial.cases.iter().filter(|case| trains(case));
        profiles::average(&like, cases.filter_map(|case| Some((case.piece.melody().notes.as_slice(), case.label?))))
    };
    let aspects = cross_validate(ASPECTS.map(|name| format!("modes.{name}")).into(), &trial, fold_of, |trains| {
        let averaged = average(trains);
        let logs = Logs::new(&Vec::from_iter(&averaged));
        let at_shift = |shift| logs.shares.iter().map(move |share| share + recipe.tuning.log_prior_of_shift(shift));
        let prior: Vec<f32> = SHIFTS.flat_map(at_shift).collect();
        let sample = |case: &Case| {
            let fits = logs.fits(&case.piece.melody().notes, SHIFTS);
            let signals = (0..prior.len()).flat_map(|at| fits.iter().map(move |fits| fits[at])).collect();
            Sample {
                label: case.label,
                owners: (0..like.len()).collect(),
                prior: prior.clone(),
                signals,
                scale: None,
                change: "",
                worth: 1.0,
            }
        };
        trial.cases.par_iter().map(|case| vec![sample(case)]).collect::<Vec<_>>()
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
            for (name, verdicts) in scores {
                let [top1, top3] = [1, 3].map(|top| Share::of(verdicts.iter().map(|it| it.rank < top)));
                let brier = verdicts.iter().map(|it| it.brier).sum::<f32>() / verdicts.len() as f32;
                let error = calibration_error(verdicts.iter().map(|it| (it.highest, it.rank == 0)));
                let name = crate::escape::terminal(name);
                writeln!(
                    f,
                    "# {name}: top-1 {top1}, top-3 {top3}, Brier score {brier:.3}, calibration error {error:.3}"
                )?;
            }
        }
        Ok(())
    }
}
