//! `audit`: the pieces whose label is missing or probably wrong.

use serde::Serialize;

use super::trial::{Case, Trial};
use crate::model::Ranker;
use crate::{Evidence, Identifier, Piece, ReadError};

/// A piece to look at again.
#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) id: String,
    /// `missing`, `unknown` or `doubtful`.
    pub(crate) problem: &'static str,
    pub(crate) label: Option<String>,
    /// The probability of its own label.
    pub(crate) label_probability: Option<f32>,
    pub(crate) suggestion: String,
    pub(crate) probability: f32,
    pub(crate) abstained: Option<String>,
    /// The known labels that are spelled like an unknown one.
    pub(crate) similar_names: Vec<String>,
    pub(crate) reasons: Vec<String>,
}

/// Judges each piece by the artifact and by the other pieces, less its twins. The least likely labels come first.
/// Each piece that the artifact cannot judge gives an error, and stops no other.
pub(crate) fn audit(identifier: &Identifier, mut pieces: Vec<Piece>, below: f32) -> (Vec<Finding>, Vec<ReadError>) {
    let (mut findings, mut refused) = (Vec::new(), Vec::new());
    while let Some(tradition) = pieces.first().map(|piece| piece.melody().tradition) {
        let pieces: Vec<Piece> = pieces.extract_if(.., |piece| piece.melody().tradition == tradition).collect();
        let identifier = match identifier.of(tradition) {
            Ok(identifier) => identifier,
            Err(error) => {
                refused.extend(pieces.iter().map(|piece| error.clone().in_file(&piece.id)));
                continue;
            }
        };
        let case = |piece: Piece| {
            let label = piece.label.as_ref().and_then(|label| identifier.names().resolve(label));
            Case { piece, label, collection: String::new(), group: 0 }
        };
        let trial = Trial::new(identifier, pieces.into_iter().map(case).collect());
        findings
            .extend(trial.with_all(trial.recipe(), |judge, case| finding(judge, case, below)).into_iter().flatten());
    }
    let doubt = |finding: &Finding| finding.label_probability.unwrap_or(f32::INFINITY);
    findings.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
    (findings, refused)
}

fn finding(judge: &Identifier, case: &Case, below: f32) -> Option<Finding> {
    let piece = &case.piece;
    let mut answer = judge.identify_by(Ranker::Blend, piece);
    let own = answer.candidates.iter().position(|candidate| Some(candidate.index) == case.label);
    let (problem, similar_names) = match (own, &piece.label) {
        (Some(own), _) if own == 0 || answer.candidates[own].probability >= below => return None,
        (Some(own), _) => {
            // The reasons should set the suggestion against the piece's own label, not against the runner-up.
            answer.candidates.swap(1, own);
            ("doubtful", Vec::new())
        }
        (None, Some(label)) => ("unknown", judge.suggest(label).into_iter().map(String::from).collect()),
        (None, None) => ("missing", Vec::new()),
    };
    let own = own.map(|_| answer.candidates[1]);
    Some(Finding {
        id: piece.id.clone(),
        problem,
        label: own.map(|own| own.label.to_owned()).or_else(|| piece.label.clone()),
        label_probability: own.map(|own| own.probability),
        suggestion: answer.candidates[0].label.to_owned(),
        probability: answer.candidates[0].probability,
        abstained: answer.abstained.as_ref().map(ToString::to_string),
        similar_names,
        reasons: Evidence::sentences(&judge.explain(piece, &answer), piece),
    })
}
