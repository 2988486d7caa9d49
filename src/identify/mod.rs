//! The identifier that apps call.

mod contents;
mod doubt;
mod evidence;
mod readings;

use std::sync::OnceLock;

pub use contents::{Manifest, RagaFacts};
pub use doubt::Abstention;
pub use evidence::{Evidence, PhraseMatch};
use readings::Hypothesis;
pub(crate) use readings::{hypotheses, readings};
use serde::Serialize;

use crate::artifact::{self, Credit};
use crate::corpus::Corpus;
use crate::learn::highest;
use crate::notation::{Dialect, ReadError};
use crate::score::rows::softmax;
use crate::score::{Method, Scorer};
use crate::theory::Theory;
use crate::theory::names::Names;
use crate::{LoadError, Melody, Piece, Tradition};

/// A loaded artifact, ready to identify. Share one between threads.
pub struct Identifier {
    pub(crate) scorer: Scorer,
    credits: Vec<Credit>,
    hash: String,
    size: usize,
    names: OnceLock<Names>,
    /// Built-in theory, for a chant that is put to a raga artifact.
    modes: OnceLock<Box<Identifier>>,
}

/// The answer for one piece.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identification<'a> {
    /// Every label, best first. The probabilities sum to one.
    pub candidates: Vec<Candidate<'a>>,
    /// Why the first candidate should not be taken as the answer.
    pub abstained: Option<Abstention<'a>>,
    /// The dialect that the first candidate is read in.
    pub dialect: Dialect,
    /// What the other dialect would give, where the spelling allows two.
    pub other_reading: Option<OtherReading<'a>>,
    /// The first candidate's place among the piece's hypotheses.
    #[serde(skip)]
    hypothesis: usize,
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
    #[serde(skip)]
    pub(crate) index: usize,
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

/// All that is said of one piece, as `pakad identify --json` and the bindings give it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The piece's id.
    pub id: &'a str,
    /// The piece's own label, in canonical spelling if the table knows it.
    pub label: Option<&'a str>,
    /// The piece's tradition.
    pub tradition: Tradition,
    /// The best few candidates, and any doubt.
    #[serde(flatten)]
    pub identification: Identification<'a>,
    /// Why the first candidate comes first.
    pub evidence: Evidence,
}

impl Identifier {
    /// Loads an artifact.
    ///
    /// # Errors
    /// If the bytes are not an artifact, or are truncated, damaged, inconsistent or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (corpus, credits) = artifact::read(bytes)?;
        Ok(Self { credits, hash: blake3::hash(bytes).to_string(), size: bytes.len(), ..Self::new(corpus) })
    }

    /// The raga artifact that is built into the library, decoded on first use.
    #[cfg(feature = "shipped")]
    pub fn shipped() -> &'static Self {
        static SHIPPED: OnceLock<Identifier> = OnceLock::new();
        SHIPPED.get_or_init(|| Self::from_bytes(crate::SHIPPED).expect("build.rs checked the shipped artifact"))
    }

    pub(crate) fn new(corpus: Corpus) -> Self {
        let (credits, hash, size, names, modes) = Default::default();
        Self { scorer: Scorer::new(corpus), credits, hash, size, names, modes }
    }

    /// The tradition that the artifact is for.
    pub fn tradition(&self) -> Tradition {
        self.theory().tradition()
    }

    /// The BLAKE3 hash of the artifact's bytes, in hexadecimal.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Ranks every label for a piece, by its notes alone. A raga artifact answers a chant from built-in theory.
    ///
    /// # Errors
    /// If a raga is put to a chant artifact.
    pub fn identify(&self, piece: &Piece) -> Result<Identification<'_>, ReadError> {
        Ok(self.answering(piece.melody())?.identify_by(Method::Blend, piece))
    }

    /// Identifies and explains a piece, and keeps the `top` candidates.
    ///
    /// # Errors
    /// As [`identify`](Self::identify).
    pub fn answer<'a>(&'a self, piece: &'a Piece, top: usize) -> Result<Answer<'a>, ReadError> {
        let identifier = self.answering(piece.melody())?;
        let mut identification = identifier.identify_by(Method::Blend, piece);
        let evidence = identifier.explain(piece, &identification);
        identification.candidates.truncate(top);
        let label = piece.label.as_deref().map(|label| identifier.resolve(label).unwrap_or(label));
        Ok(Answer { id: &piece.id, label, tradition: piece.melody().tradition, identification, evidence })
    }

    /// The identifier that answers a melody of this tradition.
    pub(crate) fn answering(&self, melody: &Melody) -> Result<&Self, ReadError> {
        let theory = || Box::new(Self::new(Corpus::without_examples(self.scorer.corpus.base.for_chant())));
        match (self.tradition(), melody.tradition) {
            _ if melody.notes.is_empty() => Err(ReadError::no_notes()),
            (Tradition::Raga, Tradition::Chant) => Ok(self.modes.get_or_init(theory)),
            (Tradition::Chant, Tradition::Raga) => Err(ReadError::new("this is a raga, but the corpus is of chant")),
            _ => Ok(self),
        }
    }

    pub(crate) fn identify_by(&self, method: Method, piece: &Piece) -> Identification<'_> {
        let (theory, scorer) = (self.theory(), &self.scorer);
        let labels = theory.len();
        let hypotheses = hypotheses(piece, scorer);
        let trust = if piece.seeks_tonic() { scorer.corpus.base.tuning.tonic.trust } else { 1.0 };
        let scores = |&Hypothesis { ref notes, log_prior, .. }: &Hypothesis| {
            let scores =
                doubt::bare_scale_scores(scorer, method, notes).unwrap_or_else(|| scorer.scores(method, notes, trust));
            scores.into_iter().map(move |score| score + log_prior)
        };
        // One probability for each label under each hypothesis, all summing to one.
        let mut joint: Vec<f32> = hypotheses.iter().flat_map(scores).collect();
        softmax(&mut joint);
        let under = |label: usize| joint[label..].iter().copied().step_by(labels);

        let doubt = scorer.corpus.base.knobs().doubt;
        let mut sums: Vec<(f32, usize)> = (0..labels).map(|label| (under(label).sum(), label)).collect();
        sums.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let candidate = |&(sum, index): &(f32, usize)| Candidate {
            label: theory.label(index),
            probability: (1.0 - doubt) * sum + doubt / labels as f32,
            tonic: hypotheses[highest(under(index))].tonic,
            index,
        };
        let candidates: Vec<Candidate> = sums.iter().map(candidate).collect();

        let hypothesis = highest(under(candidates[0].index));
        let dialect = hypotheses[hypothesis].dialect;
        let other_reading = hypotheses.iter().find(|other| other.dialect != dialect).map(|other| {
            let theirs =
                |label| under(label).zip(&hypotheses).filter(|(_, h)| h.dialect != dialect).map(|(p, _)| p).sum();
            let shares: Vec<f32> = (0..labels).map(theirs).collect();
            let label = theory.label(highest(&shares));
            OtherReading { dialect: other.dialect, label, probability: shares.iter().sum() }
        });
        let abstained = doubt::abstention(scorer, &hypotheses[hypothesis].notes, &candidates);
        Identification { candidates, abstained, dialect, other_reading, hypothesis }
    }

    pub(crate) fn theory(&self) -> &Theory {
        &self.scorer.corpus.base.theory
    }

    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| self.theory().names())
    }
}
