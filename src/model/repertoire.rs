//! What is learned from a large body of melodies and kept without them, so that it can ship where they cannot fit.

use std::sync::Arc;

use super::formulas::Formulas;
use super::terms::positions;
use super::{ENOUGH_EXAMPLES, Example, Label, Learned, Model, Recipe, profiles};
use crate::melody::Note;

/// The classifier keeps this many terms, at about eight bytes each once compressed.
const MOST_TERMS: usize = 12_000;

pub(crate) struct Repertoire {
    pub(crate) learned: Learned,
    pub(crate) formulas: Formulas,
    /// The [`mark`] of each melody that it was learned from, in rising order, so that an eval can tell them.
    pub(crate) marks: Vec<u32>,
}

/// Four bytes of a hash, which cannot give a melody back. Flats and repeated notes do not change it.
pub(crate) fn mark(notes: &[Note]) -> u32 {
    let mut moving = positions(notes);
    moving.dedup();
    u32::from_le_bytes(*blake3::hash(&moving).as_bytes().first_chunk().expect("a hash is 32 bytes"))
}

impl Recipe {
    /// Why these examples cannot teach it a repertoire, if they cannot.
    pub(crate) fn cannot_learn(&self, examples: &[Example]) -> Option<String> {
        let is_short = |label| examples.iter().filter(|example| example.label == label).count() < ENOUGH_EXAMPLES;
        if self.profiles().is_none() {
            return Some(format!("a {} artifact needs its examples", self.tradition));
        }
        let short = (0..self.labels.len()).find(|&label| is_short(label))?;
        Some(format!("each label needs {ENOUGH_EXAMPLES} pieces, and {} has fewer", self.labels[short].name))
    }

    /// This recipe with its repertoire and its labels' profiles learned afresh, from these examples alone.
    pub(crate) fn taught(&self, examples: Vec<Example>) -> Self {
        let (examples, labels) = (Model::capped(self, examples), self.labels.len());
        let melodies = examples.iter().map(|example| (&*example.notes, example.label));
        let profiles = profiles::average(&self.profiles().expect("`cannot_learn` was asked"), melodies);
        let own = |(label, profile): (&Label, _)| Label { profile: Some(Box::new(profile)), ..label.clone() };
        let mut marks: Vec<u32> = examples.iter().map(|example| mark(&example.notes)).collect();
        marks.sort_unstable();
        marks.dedup();
        let (learned, formulas) =
            rayon::join(|| Learned::train_small(&examples, labels, MOST_TERMS), || Formulas::count(&examples, labels));
        let repertoire = Some(Arc::new(Repertoire { learned, formulas, marks }));
        Self { labels: self.labels.iter().zip(profiles).map(own).collect(), repertoire, ..self.clone() }
    }
}
