//! What an identifier knows: theory, examples and what was learned from them.
//!
//! A corpus may hold private pieces, so it cannot be serialised. Only `artifact` writes bytes, from public pieces.

use std::sync::Arc;

use crate::score::Learned;
use crate::theory::Theory;
use crate::theory::modes::Profiles;
use crate::tuning::{Knobs, Signal, Tuning};
use crate::{Melody, Note, Piece, Tradition};

/// A labelled melody.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Example {
    pub(crate) label: usize,
    /// Whether a model composed it, rather than a musician.
    pub(crate) composed: bool,
    pub(crate) notes: Arc<[Note]>,
}

impl Example {
    pub(crate) fn melody(&self, tradition: Tradition) -> Melody {
        Melody { tradition, notes: self.notes.to_vec() }
    }

    pub(crate) fn of(piece: &Piece, label: usize) -> Self {
        Self { label, composed: piece.is_model_composed(), notes: piece.melody().notes.as_slice().into() }
    }

    /// An order that depends on the content alone, puts real music first, and within a label is as good as random.
    pub(crate) fn order(&self) -> (bool, [u8; 32], Arc<[Note]>, usize) {
        let pitches: Vec<u8> = self.notes.iter().map(|note| note.symbol()).collect();
        (self.composed, blake3::hash(&pitches).into(), self.notes.clone(), self.label)
    }
}

/// The theory and the tuning: all that a corpus has before it has examples.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Base {
    pub(crate) theory: Arc<Theory>,
    pub(crate) tuning: Tuning,
}

impl Base {
    pub(crate) fn knobs(&self) -> &Knobs {
        self.tuning.of(self.theory.tradition())
    }

    /// The same tuning, for chant.
    pub(crate) fn for_chant(&self) -> Self {
        Self { theory: Arc::new(Theory::Modes), tuning: self.tuning.clone() }
    }

    /// Whether a part of the corpus is trained, so that a piece can't cheaply be taken out of it.
    pub(crate) fn trains(&self) -> bool {
        self.knobs().blend.contains_key(&Signal::Learned)
    }
}

/// With this many examples of each mode, a chant corpus stands without the built-in profiles.
pub(crate) const ENOUGH_EXAMPLES: usize = 20;

pub(crate) struct Corpus {
    pub(crate) base: Base,
    /// In order of label.
    pub(crate) examples: Vec<Example>,
    pub(crate) learned: Option<Learned>,
    /// The modes' profiles in these examples, if there are enough.
    pub(crate) profiles: Option<Profiles>,
}

impl Corpus {
    /// Theory alone.
    pub(crate) fn without_examples(base: Base) -> Self {
        Self { base, examples: Vec::new(), learned: None, profiles: None }
    }

    /// The one builder, for artifacts and for the eval's configurations. It keeps each label's first examples, up to the cap.
    pub(crate) fn build(base: Base, mut examples: Vec<Example>) -> Self {
        examples.sort_by_key(|example| example.label);
        let by_label = examples.chunk_by(|a, b| a.label == b.label);
        let examples: Vec<Example> = by_label.flat_map(|same| same.iter().take(base.knobs().cap).cloned()).collect();
        let learned = (base.trains() && !examples.is_empty()).then(|| Learned::train(&examples, base.theory.len()));
        let mut corpus = Self { base, examples, learned, profiles: None };
        if *corpus.base.theory == Theory::Modes && (0..8).all(|mode| corpus.range(mode).len() >= ENOUGH_EXAMPLES) {
            corpus.profiles =
                Some(Profiles::of(corpus.examples.iter().map(|example| (&*example.notes, example.label))));
        }
        corpus
    }

    /// Where a label's examples are.
    pub(crate) fn range(&self, label: usize) -> std::ops::Range<usize> {
        let start = |label| self.examples.partition_point(|example| example.label < label);
        start(label)..start(label + 1)
    }
}
