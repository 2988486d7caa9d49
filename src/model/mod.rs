//! What an identifier knows, and the signals that score a melody by it. Nothing here knows one tradition from another.
//!
//! A model may hold private pieces, so it cannot be serialised. Only `artifact` writes bytes, from public pieces.

mod change;
mod events;
mod figures;
pub(crate) mod formulas;
pub(crate) mod grammar;
mod heuristic;
mod index;
mod keys;
mod label;
mod learned;
pub(crate) mod names;
mod neighbours;
pub(crate) mod profiles;
mod repertoire;
mod scorer;
mod sieve;
mod spaces;
pub(crate) mod table;
mod terms;
#[cfg(test)]
mod tests;
mod trie;
mod tuning;

use std::sync::Arc;

use change::Change;
pub(crate) use label::{Currency, Label, MAX_LABELS, Swaras};
pub(crate) use learned::{Learned, Terms};
use profiles::Profile;
pub(crate) use repertoire::{Repertoire, mark};
pub(crate) use scorer::{Memo, Ranker, Scorer};
pub(crate) use tuning::{Signal, Tuning, TuningFile};

use crate::melody::{Melody, Note, Tradition};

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

    /// An order that depends on the content alone, puts real music first, and within a label is as good as random.
    pub(crate) fn order(&self) -> (bool, [u8; 32], Arc<[Note]>, usize) {
        let pitches: Vec<u8> = self.notes.iter().map(|note| note.symbol()).collect();
        (self.composed, blake3::hash(&pitches).into(), self.notes.clone(), self.label)
    }
}

/// All that goes into a model besides its examples.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) tradition: Tradition,
    /// In order of name. A label with several forms has an entry for each.
    pub(crate) labels: Arc<[Label]>,
    pub(crate) tuning: Tuning,
    /// What other melodies taught, which counts as theory.
    pub(crate) repertoire: Option<Arc<Repertoire>>,
}

impl Recipe {
    pub(crate) fn new(tradition: Tradition, labels: impl Into<Arc<[Label]>>, tuning: &TuningFile) -> Self {
        Self { tradition, labels: labels.into(), tuning: tuning.of(tradition), repertoire: None }
    }

    /// The entries that are forms of the label whose first is here.
    pub(crate) fn forms(&self, first: usize) -> std::ops::Range<usize> {
        first..first + self.labels[first..].iter().take_while(|it| it.name == self.labels[first].name).count()
    }

    /// Whether a part of the model is trained, so that a piece can't cheaply be taken out of it.
    pub(crate) fn trains(&self) -> bool {
        self.tuning.blend.contains_key(&Signal::Learned)
    }

    /// The labels' average profiles, where their theory is of that kind.
    pub(crate) fn profiles(&self) -> Option<Vec<&Profile>> {
        self.labels.iter().map(|label| label.profile.as_deref()).collect()
    }
}

/// With this many examples of each label, a model has profiles of its own.
const ENOUGH_EXAMPLES: usize = 20;

pub(crate) struct Model {
    pub(crate) recipe: Recipe,
    /// In order of label.
    pub(crate) examples: Vec<Example>,
    pub(crate) learned: Option<Learned>,
    /// The labels' profiles in these examples, if there are enough.
    pub(crate) profiles: Option<Vec<Profile>>,
}

impl Model {
    /// The one builder, for artifacts and for the eval's configurations.
    pub(crate) fn build(recipe: Recipe, examples: Vec<Example>) -> Self {
        let (labels, examples) = (recipe.labels.len(), Self::capped(&recipe, examples));
        let learned = (recipe.trains() && !examples.is_empty()).then(|| Learned::train(&examples, labels));
        let mut model = Self { recipe, examples, learned, profiles: None };
        if (0..labels).all(|label| model.range(label).len() >= ENOUGH_EXAMPLES) {
            let melodies = model.examples.iter().map(|example| (&*example.notes, example.label));
            model.profiles = model.recipe.profiles().map(|theirs| profiles::average(&theirs, melodies));
        }
        model
    }

    /// Each label's first examples, up to the cap, in order of label.
    fn capped(recipe: &Recipe, mut examples: Vec<Example>) -> Vec<Example> {
        examples.sort_by_key(|example| example.label);
        let (mut label, mut count) = (0, 0);
        examples.retain(|example| {
            (label, count) = (example.label, if example.label == label { count + 1 } else { 1 });
            count <= recipe.tuning.cap as usize
        });
        examples
    }

    /// Where a label's examples are.
    pub(crate) fn range(&self, label: usize) -> std::ops::Range<usize> {
        let start = |label| self.examples.partition_point(|example| example.label < label);
        start(label)..start(label + 1)
    }

    /// The same for each label in turn.
    fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        (0..self.recipe.labels.len()).map(|label| self.range(label))
    }

    /// All that a label is learned from: the lines that theory teaches, and its examples.
    fn lines(&self, label: usize) -> impl Iterator<Item = &[Note]> {
        let examples = self.examples[self.range(label)].iter().map(|example| &*example.notes);
        self.recipe.labels[label].lines().map(Vec::as_slice).chain(examples)
    }

    /// Its own profiles, or else its labels'.
    pub(crate) fn profiles(&self) -> Option<Vec<&Profile>> {
        self.profiles.as_ref().map(|own| own.iter().collect()).or_else(|| self.recipe.profiles())
    }
}
