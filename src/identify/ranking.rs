//! Sums each label's probability over the ways in which a piece may be meant.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::{Abstention, Identifier};
use crate::learn::highest;
use crate::melody::{Dialect, Piece};
use crate::model::table::softmax;
use crate::model::{Ranker, Scorer};
use crate::tradition::{Hypothesis, Lack};

/// The answer for one piece.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identification<'a> {
    /// Every label, best first.
    pub candidates: Vec<Candidate<'a>>,
    /// The probability that it is none of them. With theirs, it sums to one.
    pub none_of_these: f32,
    /// Why the first candidate should not be taken as the answer.
    pub abstained: Option<Abstention<'a>>,
    /// The dialect that the first candidate is read in.
    pub dialect: Dialect,
    /// What the other dialect would give, where the spelling allows two.
    pub other_reading: Option<OtherReading<'a>>,
    /// What else was assumed in order to read it so, such as that its marks were lost.
    pub assumed: Option<String>,
    #[serde(skip)]
    pub(super) taken: Taken,
}

/// What the first candidate was scored by and on, which its reasons need.
#[derive(Clone)]
pub(super) struct Taken {
    pub(super) scorer: Arc<Scorer>,
    pub(super) hypothesis: Hypothesis<'static>,
}

impl std::fmt::Debug for Taken {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl PartialEq for Taken {
    fn eq(&self, other: &Self) -> bool {
        self.hypothesis.notes == other.hypothesis.notes
    }
}

/// A raga or a mode, and how likely it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// Its name: `"Yaman"` or `"7"`.
    pub label: &'a str,
    /// From 0 to 1.
    pub probability: f32,
    /// The written note that is its Sa, where the piece's tonic is unknown: `"P"` in sargam, `"G"` in Western pitches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tonic: Option<&'static str>,
    /// The form that fits best, where the table has several and this is not the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<&'a str>,
    /// The label's first place in the table, and that form's.
    #[serde(skip)]
    pub(crate) index: usize,
    #[serde(skip)]
    pub(crate) entry: usize,
}

/// The reading that was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OtherReading<'a> {
    /// Its dialect.
    pub dialect: Dialect,
    /// The label that it would put first.
    pub label: &'a str,
    /// The probability that it is the right reading.
    pub probability: f32,
}

/// The places of some probabilities, highest first. Such numbers sort as their bits do, and whole numbers sort faster.
fn best_first(probabilities: &[f32]) -> impl Iterator<Item = usize> {
    let mut keys: Vec<u64> =
        probabilities.iter().zip(0..).map(|(it, at)| u64::from(!it.to_bits()) << 32 | at).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize)
}

impl Identifier {
    pub(crate) fn identify_by(&self, ranker: Ranker, piece: &Piece) -> Identification<'_> {
        let scorer = self.judge(piece);
        self.rank(ranker, self.theory().hypotheses(piece, &scorer), scorer)
    }

    /// The same by several rankers, which share what they find out.
    #[cfg(feature = "pipeline")]
    pub(crate) fn identify_by_each(&self, rankers: &[Ranker], piece: &Piece) -> Vec<Identification<'_>> {
        let scorer = self.judge(piece);
        let mut hypotheses = self.theory().hypotheses(piece, &scorer);
        hypotheses.iter_mut().for_each(|it| _ = it.memo.get_or_insert_default());
        rankers.iter().map(|&ranker| self.rank(ranker, hypotheses.clone(), scorer.clone())).collect()
    }

    fn rank(&self, ranker: Ranker, mut hypotheses: Vec<Hypothesis>, scorer: Arc<Scorer>) -> Identification<'_> {
        let (theory, labels) = (self.theory(), self.scorer.labels());
        if !ranker.blends() && hypotheses.iter().any(|it| it.lack == Lack::Nothing) {
            // The published methods take a piece as it stands.
            hypotheses.retain(|it| it.lack == Lack::Nothing);
        }
        let scores = |hypothesis: &Hypothesis| {
            let mut scores = match ranker {
                Ranker::Blend | Ranker::FlatPriors => theory.scores(&scorer, hypothesis, &scorer.weights),
                _ => [scorer.article(ranker, &hypothesis.notes, &hypothesis.memo()), vec![f32::NEG_INFINITY]].concat(),
            };
            if ranker == Ranker::FlatPriors {
                scores.iter_mut().zip(&scorer.prior).for_each(|(score, prior)| *score -= prior);
            }
            let log_prior = hypothesis.log_prior;
            scores.into_iter().map(move |score| score + log_prior)
        };
        // For each hypothesis, a probability for each entry of the table and one for none of them. All sum to one.
        let mut joint: Vec<f32> = hypotheses.iter().flat_map(scores).collect();
        softmax(&mut joint);
        let under = |entry: usize| joint[entry..].iter().copied().step_by(labels.len() + 1);

        let (doubt, count) = (scorer.tuning().doubt, scorer.forms.len() as f32);
        let entries: Vec<f32> = (0..labels.len()).map(|entry| under(entry).sum()).collect();
        let sums: Vec<f32> = scorer.forms.iter().map(|forms| entries[forms.clone()].iter().sum()).collect();
        let seeks_tonic = hypotheses[0].tonic.is_some();
        let candidate = |label: usize| {
            let (sum, forms) = (sums[label], &scorer.forms[label]);
            let entry = forms.start + highest(&entries[forms.clone()]);
            Candidate {
                label: &labels[entry].name,
                probability: (1.0 - doubt) * sum + doubt / count,
                tonic: seeks_tonic.then(|| hypotheses[highest(under(entry))].tonic).flatten(),
                form: (entry > forms.start).then(|| labels[entry].fact("form")),
                index: forms.start,
                entry,
            }
        };
        let candidates: Vec<Candidate> = best_first(&sums).map(candidate).collect();
        let none_of_these = (1.0 - doubt) * under(labels.len()).sum::<f32>();

        let best = highest(under(candidates[0].entry));
        let dialect = hypotheses[best].dialect;
        // A hypothesis that assumes more than its dialect does not speak for that dialect.
        let is_other = |it: &Hypothesis| it.dialect != dialect && it.remark.is_none();
        let other_reading = hypotheses.iter().find(|other| is_other(other)).map(|other| {
            let theirs = |entry| under(entry).zip(&hypotheses).filter(|(_, it)| is_other(it)).map(|(p, _)| p).sum();
            let shares: Vec<f32> = (0..labels.len()).map(theirs).collect();
            OtherReading {
                dialect: other.dialect,
                label: self.label(highest(&shares)),
                probability: shares.iter().sum(),
            }
        });
        let best = hypotheses.swap_remove(best);
        let hypothesis = Hypothesis { notes: Cow::Owned(best.notes.into_owned()), memo: None, ..best };
        let (assumed, taken) = (hypothesis.remark.clone(), Taken { scorer, hypothesis });
        let abstained = self.abstention(&taken, &candidates, none_of_these);
        Identification { candidates, none_of_these, abstained, dialect, other_reading, assumed, taken }
    }
}
