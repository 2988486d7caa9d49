//! `eval`: runs every configuration on the same pieces.

mod breakdown;
mod html;
mod report;
mod statistics;
mod text;

use std::ops::ControlFlow;
use std::path::PathBuf;

use rayon::prelude::*;
pub use report::Report;
pub(crate) use statistics::{Share, calibration_error};

use super::Error;
use super::trial::{Case, Trial};
use crate::model::{Example, Ranker};
use crate::notation::Hints;
use crate::segment::{Options, Segmenter};
use crate::{Identification, Identifier, Melody, Representation, tradition};

/// How one configuration did on one piece.
#[derive(Clone, Copy, Default)]
struct Outcome {
    /// The place of the piece's label among the candidates, from 0.
    rank: Option<usize>,
    /// The first candidate. This and the next two are reported only of the shipped configuration.
    first: usize,
    probability: f32,
    abstained: bool,
    /// Whether the examples that scored it include its label.
    covered: bool,
}

impl Outcome {
    fn of(identifier: &Identifier, case: &Case) -> Self {
        Self::new(identifier, Ranker::Blend, case, &identifier.identify_by(Ranker::Blend, &case.piece))
    }

    fn new(identifier: &Identifier, ranker: Ranker, case: &Case, answer: &Identification) -> Self {
        Self {
            rank: answer.candidates.iter().position(|candidate| Some(candidate.index) == case.label),
            first: answer.candidates[0].index,
            probability: answer.candidates[0].probability,
            abstained: answer.abstained.is_some(),
            covered: ranker != Ranker::Heuristic
                && case.label.is_some_and(|label| {
                    identifier.recipe().forms(label).any(|form| !identifier.scorer.model.range(form).is_empty())
                }),
        }
    }

    fn within(&self, top: usize) -> bool {
        self.rank.is_some_and(|rank| rank < top)
    }
}

const HEURISTIC: &str = "heuristic only";
const ARTICLE: &str = "article's rerank";
const PAPER: &str = "paper's segmenter";
const SHIPPED: &str = "as shipped";
const POOLED: &str = "public + private";

/// The paper trains for 200 epochs, as `reproduce` does. An eval that is run often can afford this many.
const PAPER_EPOCHS: usize = 10;

/// The report looks no further down a ranking than this.
const PLACES: usize = 5;

/// A configuration's name, whether it could ship, and its outcome for each piece.
type Run = (String, bool, Vec<Outcome>);

/// Scores the labelled pieces of private sources, or else the artifact's own examples, each without its twins.
///
/// # Errors
/// Lists every bad file. It is also an error if there is nothing to score.
pub fn eval(identifier: &Identifier, private: &[PathBuf], hints: &Hints) -> Result<Report, Error> {
    eval_past(identifier, private, hints, false, &[])
}

/// The same, but `skip_bad` goes past the pieces that cannot be read, and counts them. Accuracy is also given
/// for each value of these columns.
pub(crate) fn eval_past(
    identifier: &Identifier,
    private: &[PathBuf],
    hints: &Hints,
    skip_bad: bool,
    by_columns: &[String],
) -> Result<Report, Error> {
    let hints = &Hints { keep_columns: !by_columns.is_empty(), ..hints.clone() };
    let (trial, scored, skips) = Trial::of_sources(identifier, private, hints, skip_bad)?;
    by_columns.iter().try_for_each(|column| breakdown::require(&trial.cases, column))?;
    let identifier = trial.identifier;
    let has_priors = identifier.scorer.prior.iter().any(|&prior| prior != 0.0);
    let rankers =
        &[Ranker::Heuristic, Ranker::Article, Ranker::Blend, Ranker::FlatPriors][..3 + usize::from(has_priors)];
    let judge = |identifier: &Identifier, case: &Case| {
        let changed = |trial: &tradition::Trial| {
            let piece = (trial.change)(&case.piece, identifier.scorer.labels(), case.seed())?;
            let label = case.label.filter(|_| piece.label.is_some());
            Some(Outcome::of(identifier, &Case { piece, label, collection: String::new(), group: 0 }))
        };
        let changed: Vec<_> = identifier.theory().trials().iter().map(changed).collect();
        let answers = rankers.iter().zip(identifier.identify_by_each(rankers, &case.piece));
        (Vec::from_iter(answers.map(|(&ranker, answer)| Outcome::new(identifier, ranker, case, &answer))), changed)
    };
    let (shipped, changed): (Vec<_>, Vec<_>) = trial.as_shipped(judge).into_iter().unzip();
    let by = |ranker: usize| shipped.iter().map(|outcomes| outcomes[ranker]).collect::<Vec<_>>();
    let mut runs: Vec<Run> = vec![
        (HEURISTIC.into(), true, by(0)),
        (ARTICLE.into(), true, by(1)),
        (
            PAPER.into(),
            true,
            trial.rounds(PAPER, &trial.shipped, true, |examples, cases| paper(&trial, &examples, cases)),
        ),
        (SHIPPED.into(), true, by(2)),
    ];
    // An artifact of weights alone has nothing to train the segmenter on.
    runs.retain(|(name, ..)| name != PAPER || !trial.shipped.is_empty());
    if has_priors {
        runs.push(("  flat priors".into(), true, by(3)));
    }

    let mut counts = vec![0; identifier.scorer.labels().len()];
    trial.pooled.iter().for_each(|(example, _)| counts[example.label] += 1);
    let most = counts.into_iter().max().unwrap_or(0);
    // Caps that keep the same examples give the same corpus, so each is run once.
    let mut done = Vec::from_iter((trial.pooled.len() == trial.shipped.len()).then(|| (most, by(2))));
    for (name, cap) in
        [(POOLED, trial.recipe().tuning.cap as usize), ("  cap 5", 5), ("  cap 10", 10), ("  no cap", usize::MAX)]
    {
        let cap = cap.min(most);
        let at = done.iter().position(|(same, _)| *same == cap).unwrap_or_else(|| {
            let mut recipe = trial.recipe().clone();
            recipe.tuning.cap = cap as f32;
            done.push((cap, trial.with_all(&recipe, Outcome::of)));
            done.len() - 1
        });
        runs.push((name.into(), false, done[at].1.clone()));
    }
    let by_column = by_columns.iter().map(|column| breakdown::Breakdown::new(&trial, &by(2), column)).collect();
    Ok(Report { by_column, ..Report::new(&trial, scored, skips, &runs, &changed) })
}

/// NHPYLMClasses on the artifact's examples, which can rank only the labels that have some.
fn paper(trial: &Trial, examples: &[Example], cases: &[&Case]) -> Vec<Outcome> {
    let symbols = |melody: &Melody| melody.symbols(Representation::Pitches);
    let melodies: Vec<Vec<u8>> =
        examples.iter().map(|example| symbols(&example.melody(trial.identifier.tradition()))).collect();
    let classes: Vec<String> = examples.iter().map(|example| example.label.to_string()).collect();
    let options = Options { epochs: PAPER_EPOCHS, ..Options::default() };
    let segmenter = Segmenter::train(&melodies, Some(&classes), &options, &|| ControlFlow::Continue(())).ok();
    let labels: Vec<usize> =
        segmenter.iter().flat_map(Segmenter::classes).filter_map(|class| class.parse().ok()).collect();
    let outcome = |case: &&Case| {
        let class = labels.iter().position(|&label| Some(label) == case.label);
        let place = |class| segmenter.as_ref()?.place(&symbols(case.piece.melody()), class, PLACES);
        Outcome { rank: class.and_then(place), covered: class.is_some(), ..Outcome::default() }
    };
    cases.par_iter().map(outcome).collect()
}
