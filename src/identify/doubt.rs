//! When not to answer.

use super::{Candidate, Identifier};
use crate::melody::Note;
use crate::model::{Label, Ranker, Swaras};

/// Why an identification names no single answer. It serialises as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Abstention<'a> {
    /// There are too few notes, or too few different ones.
    TooFewNotes,
    /// It only runs up or down a scale, which these ragas share.
    BareScale(Vec<&'a str>),
    /// These labels fit about equally well.
    Tie(Vec<&'a str>),
    /// Even the first candidate fits badly.
    FitsNothing,
}

impl std::fmt::Display for Abstention<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |labels: &[&str]| match labels.split_at_checked(6) {
            Some((first, rest)) if rest.len() > 1 => format!("{} and {} more", first.join(", "), rest.len()),
            _ => labels.join(", "),
        };
        match self {
            Self::TooFewNotes => write!(f, "too few notes to tell"),
            Self::BareScale(labels) => write!(f, "a bare scale, which fits {}", list(labels)),
            Self::Tie(labels) => write!(f, "a tie between {}", list(labels)),
            Self::FitsNothing => write!(f, "it fits nothing known"),
        }
    }
}

impl serde::Serialize for Abstention<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Identifier {
    pub(super) fn abstention<'a>(&self, notes: &[Note], ranked: &[Candidate<'a>]) -> Option<Abstention<'a>> {
        let (limits, ragas) = (self.scorer.tuning(), self.scorer.labels());
        let those =
            |keep: &dyn Fn(&Candidate) -> bool| ranked.iter().filter(|c| keep(c)).map(|c| c.label).collect::<Vec<_>>();
        if let Some(scale) = self.theory().bare_scale(notes) {
            let sharing = those(&|candidate| distance(&ragas[candidate.index], scale) < 1.0);
            return Some(if sharing.is_empty() { Abstention::FitsNothing } else { Abstention::BareScale(sharing) });
        }
        if (notes.len() as f32) < limits.fewest_notes || Swaras::of(notes).len() < 3 {
            return Some(Abstention::TooFewNotes);
        }
        let (grammar, first) = (self.scorer.grammar(), &ranked[0]);
        let foreign = notes.iter().filter(|note| grammar.foreign(first.index).has(note.class())).count();
        if foreign as f32 > limits.most_foreign * notes.len() as f32
            || grammar.surprise(first.index, notes) > limits.most_surprise
        {
            return Some(Abstention::FitsNothing);
        }
        let tied = those(&|candidate| candidate.probability >= limits.tie * first.probability);
        (tied.len() > 1).then_some(Abstention::Tie(tied))
    }

    /// A scale shows no way of moving, so the ragas that have its notes keep their priors and the others fall away.
    pub(super) fn bare_scale_scores(&self, ranker: Ranker, notes: &[Note]) -> Option<Vec<f32>> {
        const COST_OF_A_NOTE: f32 = 5.0;
        let ragas = self.scorer.labels();
        let scale = self.theory().bare_scale(notes).filter(|_| ranker == Ranker::Blend)?;
        Some(
            ragas
                .iter()
                .zip(&self.scorer.prior)
                .map(|(raga, prior)| prior - COST_OF_A_NOTE * distance(raga, scale))
                .collect(),
        )
    }
}

/// How many notes a raga must gain or lose to have this scale. A weak note outside aroh and avroh nearly belongs.
fn distance(raga: &Label, scale: Swaras) -> f32 {
    let missing = raga.scale().without(scale);
    let wrong = missing.without(raga.weak).with(scale.without(raga.forbidden.others()));
    wrong.len() as f32 + 0.3 * missing.with(scale.without(raga.scale())).without(wrong).len() as f32
}
