//! Every blend factor and threshold, in one value. `corpus-src/tuning.toml` sets and explains them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Tradition;
use crate::theory::Currency;
use crate::theory::modes::ASPECTS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) raga: Knobs,
    pub(crate) chant: Knobs,
    pub(crate) tonic: Tonic,
    pub(crate) abstain: Abstain,
    pub(crate) prior: Prior,
    /// A weight for each of `ASPECTS`.
    pub(crate) modes: BTreeMap<String, f32>,
    pub(crate) heuristic: HeuristicWeights,
    pub(crate) rerank: Rerank,
}

/// One tradition's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Knobs {
    /// The most examples kept for one label.
    pub(crate) cap: usize,
    /// The probability held back for pieces whose notes mislead.
    pub(crate) doubt: f32,
    /// The signals in use, with their weights.
    pub(crate) blend: BTreeMap<Signal, f32>,
}

/// One kind of evidence, which gives every label a score. Artifacts store these by position: add at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Signal {
    /// The six signals of a raga, or the log probability of a mode by its profiles.
    Theory,
    /// Which notes are used, and how much.
    Notes,
    /// Which note follows which two.
    Moves,
    /// Which notes are held.
    Holds,
    /// Which notes end lines.
    Cadences,
    /// Which octave each note is in.
    Register,
    /// The fingerprint similarity of the label's nearest example.
    Nearest,
    /// The passages shared with the label's two nearest examples.
    Passages,
    /// The margin of a linear SVM trained on the examples.
    Learned,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tonic {
    /// How much the signals count where Sa has to be searched for.
    pub(crate) trust: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Abstain {
    pub(crate) fewest_notes: usize,
    pub(crate) tie: f32,
    pub(crate) foreign: f32,
    pub(crate) surprise: f32,
}

/// How likely a raga is before a note is read, where a common one has 1, and a transposition, where none has 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prior {
    pub(crate) known: f32,
    pub(crate) rare: f32,
    pub(crate) affinal: f32,
    pub(crate) transposed: f32,
}

impl Prior {
    /// The log prior of a chant's being written this many semitones too high. A fifth or a fourth needs no sign but B flat.
    pub(crate) fn log_of_shift(&self, shift: i8) -> f32 {
        match shift {
            0 => 0.0,
            5 | 7 => libm::logf(self.affinal),
            _ => libm::logf(self.transposed),
        }
    }

    pub(crate) fn of(&self, currency: Currency) -> f32 {
        match currency {
            Currency::Common => 1.0,
            Currency::Known => self.known,
            Currency::Rare => self.rare,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HeuristicWeights {
    pub(crate) note_set: f32,
    pub(crate) vadi: f32,
    pub(crate) variants: f32,
    pub(crate) pakad: f32,
    pub(crate) boundaries: f32,
    pub(crate) movement: f32,
    pub(crate) recall: f32,
    pub(crate) forbidden: f32,
    pub(crate) samvadi: f32,
    pub(crate) rank: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rerank {
    pub(crate) alpha: f32,
    pub(crate) tau: f32,
    pub(crate) null: f32,
}

impl Tuning {
    pub(crate) fn of(&self, tradition: Tradition) -> &Knobs {
        match tradition {
            Tradition::Raga => &self.raga,
            Tradition::Chant => &self.chant,
        }
    }

    pub(crate) fn mode_weights(&self) -> [f32; ASPECTS.len()] {
        ASPECTS.map(|name| self.modes[name])
    }

    /// Refuses values that would make scores meaningless.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let Self { raga, chant, tonic, abstain, prior, modes, heuristic: h, rerank } = self;
        let shares =
            [raga.doubt, chant.doubt, abstain.tie, abstain.foreign, rerank.alpha, rerank.null, h.recall, h.rank];
        let weights = [h.note_set, h.vadi, h.variants, h.pakad, h.boundaries, h.movement, h.forbidden, h.samvadi];
        let mut weights = weights
            .iter()
            .chain([&tonic.trust])
            .chain(raga.blend.values())
            .chain(chant.blend.values())
            .chain(modes.values());
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            Err("doubt, tie, foreign, alpha, null, recall and rank must be from 0 to 1".into())
        } else if ![prior.known, prior.rare, prior.affinal, prior.transposed, rerank.tau, abstain.surprise]
            .iter()
            .all(|x| (1e-4..=1e3).contains(x))
        {
            Err("the priors, tau and surprise must be from 0.0001 to 1000".into())
        } else if !weights.all(|weight| (0.0..=1e3).contains(weight)) {
            Err("weights must be from 0 to 1000".into())
        } else if modes.len() != ASPECTS.len() || !ASPECTS.iter().all(|name| modes.contains_key(*name)) {
            Err(format!("the modes' weights must be exactly: {}", ASPECTS.join(", ")))
        } else {
            Ok(())
        }
    }
}
