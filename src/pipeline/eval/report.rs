//! Sums outcomes up. A report holds aggregates only: no piece's id, title, notes or own spelling of its label.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::breakdown::Breakdown;
use super::statistics::{Share, calibration_error, paired_test, tenth};
use super::{ARTICLE, HEURISTIC, Outcome, PAPER, POOLED, Run, SHIPPED};
use crate::pipeline::gather::Skips;
use crate::pipeline::trial::{Case, Scored, Trial};
use crate::{Caveat, Tradition};

/// What an eval found. It displays as text and serialises as JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub(crate) hash: String,
    pub(crate) tradition: Tradition,
    pub(crate) labels: usize,
    pub(crate) examples: usize,
    pub(crate) scored: Scored,
    pub(crate) pieces: usize,
    /// Pieces whose label the table does not know. They count as misses.
    pub(crate) unknown_labels: usize,
    /// Pieces that the artifact holds, or holds a twin of.
    pub(crate) left_out: usize,
    pub(crate) skipped: Skips,
    /// All pieces first; then each collection, the singletons and the transposed chants.
    pub(crate) slices: Vec<Slice>,
    pub(crate) comparisons: Vec<Comparison>,
    // The rest is of the shipped configuration.
    /// Every pair of label and first candidate, right ones too, commonest first.
    pub(crate) confusions: Vec<Confusion>,
    pub(crate) by_length: Vec<Band>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) by_column: Vec<Breakdown>,
    pub(crate) calibration: Vec<CalibrationBin>,
    /// The mean gap between the first candidate's probability and its accuracy, over ten equal bins.
    pub(crate) calibration_error: f64,
    /// Accuracy when only the surest pieces are answered, and last when the identifier abstains as it chooses.
    pub(crate) by_share_answered: Vec<Band>,
    /// Each collection as it is, and changed in each of its tradition's ways.
    pub(crate) conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Condition {
    pub(crate) name: String,
    /// Top-1, top-3 and the calibration error mean nothing for made-up melodies, which have no label.
    pub(crate) top1: Option<Share>,
    pub(crate) top3: Option<Share>,
    pub(crate) calibration_error: Option<f64>,
    pub(crate) answered: Share,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Slice {
    pub(crate) name: String,
    pub(crate) rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Row {
    pub(crate) configuration: String,
    pub(crate) shippable: bool,
    pub(crate) top1: Share,
    pub(crate) top3: Share,
    pub(crate) top5: Share,
    pub(crate) coverage: Share,
}

/// How many first candidates `after` gets right that `before` does not, and the other way round.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Comparison {
    pub(crate) before: &'static str,
    pub(crate) after: &'static str,
    pub(crate) fixed: usize,
    pub(crate) broken: usize,
    pub(crate) p: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Confusion {
    pub(crate) label: String,
    pub(crate) taken_for: String,
    pub(crate) pieces: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Band {
    pub(crate) name: String,
    pub(crate) top1: Share,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct CalibrationBin {
    /// The mean probability of the bin's first candidates.
    pub(crate) probability: f64,
    pub(crate) top1: Share,
}

fn top1<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Share {
    Share::of(outcomes.into_iter().map(|outcome| outcome.within(1)))
}

impl Report {
    pub(super) fn new(
        trial: &Trial,
        scored: Scored,
        skipped: Skips,
        runs: &[Run],
        changed: &[Vec<Option<Outcome>>],
    ) -> Self {
        let (identifier, cases) = (trial.identifier, &trial.cases);
        let run = |name: &str| &runs.iter().find(|run| run.0 == name).expect("every configuration is run").2;
        let compare = |(before, after): (&'static str, &'static str)| {
            let changes = |from, to| {
                run(before).iter().zip(run(after)).filter(|(a, b)| (a.within(1), b.within(1)) == (from, to)).count()
            };
            let (fixed, broken) = (changes(false, true), changes(true, false));
            Comparison { before, after, fixed, broken, p: paired_test(fixed, broken) }
        };
        let shipped = run(SHIPPED);
        let calibration = calibration(shipped);
        let held: BTreeSet<u32> = trial.shipped.iter().map(|&(_, group)| group).collect();
        Self {
            hash: identifier.hash().to_owned(),
            tradition: identifier.tradition(),
            labels: identifier.scorer.forms.len(),
            examples: trial.shipped.len(),
            scored,
            pieces: cases.len(),
            unknown_labels: cases.iter().filter(|case| case.label.is_none()).count(),
            left_out: cases
                .iter()
                .filter(|case| held.contains(&case.group) || trial.taught.can_leave_out(case.group))
                .count(),
            skipped,
            slices: slices(cases, runs),
            comparisons: [(HEURISTIC, ARTICLE), (ARTICLE, SHIPPED), (PAPER, SHIPPED), (SHIPPED, POOLED)]
                .into_iter()
                .filter(|(from, _)| runs.iter().any(|(name, ..)| name == from))
                .map(compare)
                .collect(),
            confusions: confusions(trial, shipped),
            by_length: by_length(cases, shipped),
            calibration_error: miscalibration(shipped),
            calibration,
            by_column: Vec::new(),
            by_share_answered: by_share_answered(shipped),
            conditions: conditions(trial, shipped, changed),
        }
    }
}

fn slices(cases: &[Case], runs: &[Run]) -> Vec<Slice> {
    let slice = |name: &str, holds: &dyn Fn(&Case) -> bool| {
        let row = |(configuration, shippable, outcomes): &Run| {
            let share = |hit: &dyn Fn(&Outcome) -> bool| {
                Share::of(cases.iter().zip(outcomes).filter(|(case, _)| holds(case)).map(|(_, o)| hit(o)))
            };
            let [top1, top3, top5] = [1, 3, super::PLACES].map(|top| share(&|outcome| outcome.within(top)));
            Row {
                configuration: configuration.clone(),
                shippable: *shippable,
                top1,
                top3,
                top5,
                coverage: share(&|o| o.covered),
            }
        };
        cases.iter().any(holds).then(|| Slice { name: name.to_owned(), rows: runs.iter().map(row).collect() })
    };
    let mut counts: BTreeMap<Option<usize>, usize> = BTreeMap::new();
    cases.iter().for_each(|case| *counts.entry(case.label).or_default() += 1);
    let collections: BTreeSet<&str> = cases.iter().map(|case| case.collection.as_str()).collect();
    let mut slices = vec![slice("all pieces", &|_| true)];
    if collections.len() > 1 {
        slices
            .extend(collections.iter().map(|name| slice(&format!("source {name}"), &|case| case.collection == *name)));
    }
    slices.push(slice("singletons: the only scored piece of their label", &|case| {
        case.label.is_some() && counts[&case.label] == 1
    }));
    slices.push(slice("marked as transposed", &|case| case.piece.caveat == Some(Caveat::Transposed)));
    slices.into_iter().flatten().collect()
}

fn confusions(trial: &Trial, outcomes: &[Outcome]) -> Vec<Confusion> {
    let identifier = trial.identifier;
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for (case, outcome) in trial.cases.iter().zip(outcomes) {
        let label = case.label.map_or("(unknown label)", |label| identifier.label(label));
        *counts.entry((label, identifier.label(outcome.first))).or_default() += 1;
    }
    let confusion = |((label, taken_for), pieces): ((&str, &str), _)| Confusion {
        label: label.into(),
        taken_for: taken_for.into(),
        pieces,
    };
    let mut confusions: Vec<Confusion> = counts.into_iter().map(confusion).collect();
    confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.pieces));
    confusions
}

fn by_length(cases: &[Case], outcomes: &[Outcome]) -> Vec<Band> {
    let band = |ends: &[usize]| {
        let name = if ends[1] == usize::MAX {
            format!("{} notes or more", ends[0])
        } else {
            format!("{} to {} notes", ends[0], ends[1] - 1)
        };
        let inside = cases
            .iter()
            .zip(outcomes)
            .filter(|(case, _)| (ends[0]..ends[1]).contains(&case.piece.melody().notes.len()));
        Band { name, top1: top1(inside.map(|(_, outcome)| outcome)) }
    };
    [1, 25, 50, 100, 200, usize::MAX].windows(2).map(band).filter(|band| band.top1.of > 0).collect()
}

fn calibration(outcomes: &[Outcome]) -> Vec<CalibrationBin> {
    let bin = |at: usize| {
        let inside: Vec<&Outcome> = outcomes.iter().filter(|o| tenth(o.probability) == at).collect();
        let total: f64 = inside.iter().map(|outcome| f64::from(outcome.probability)).sum();
        (!inside.is_empty()).then(|| CalibrationBin { probability: total / inside.len() as f64, top1: top1(inside) })
    };
    (0..10).filter_map(bin).collect()
}

fn miscalibration(outcomes: &[Outcome]) -> f64 {
    calibration_error(outcomes.iter().map(|outcome| (outcome.probability, outcome.within(1))))
}

fn conditions(trial: &Trial, shipped: &[Outcome], changed: &[Vec<Option<Outcome>>]) -> Vec<Condition> {
    let names = ["as they are"].into_iter().chain(trial.identifier.theory().trials().iter().map(|it| it.name));
    let mut groups: BTreeMap<(usize, &str, &str), Vec<Outcome>> = BTreeMap::new();
    for ((case, &whole), changed) in trial.cases.iter().zip(shipped).zip(changed) {
        for ((at, name), outcome) in names.clone().enumerate().zip([Some(whole)].iter().chain(changed)) {
            outcome.iter().for_each(|&it| groups.entry((at, name, &case.collection)).or_default().push(it));
        }
    }
    let condition = |((_, name, collection), outcomes): ((usize, &str, &str), Vec<Outcome>)| {
        let is_real = outcomes.iter().any(|outcome| outcome.rank.is_some());
        let [top1, top3] = [1, 3].map(|top| is_real.then(|| Share::of(outcomes.iter().map(|it| it.within(top)))));
        Condition {
            name: if collection.is_empty() { name.to_owned() } else { format!("{collection}, {name}") },
            top1,
            top3,
            calibration_error: is_real.then(|| miscalibration(&outcomes)),
            answered: Share::of(outcomes.iter().map(|outcome| !outcome.abstained)),
        }
    };
    groups.into_iter().map(condition).collect()
}

fn by_share_answered(outcomes: &[Outcome]) -> Vec<Band> {
    let mut surest = outcomes.to_vec();
    surest.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let band = |percent: usize| Band {
        name: format!("the surest {percent}%"),
        top1: top1(&surest[..(surest.len() * percent).div_ceil(100)]),
    };
    let answered =
        Band { name: "where it does not abstain".into(), top1: top1(outcomes.iter().filter(|o| !o.abstained)) };
    [50, 70, 80, 90, 100].into_iter().map(band).chain([answered]).collect()
}
