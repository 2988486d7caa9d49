//! What the traditions of India share: labels from a table of ragas, and notes counted from Sa.

mod readings;
mod reasons;
mod review;
mod rules;
mod scale;
mod scores;
pub(super) mod trials;

use std::borrow::Cow;

pub(super) use readings::Variants;

use super::{Facts, Hypothesis, Place, Review, Theory, Trial};
use crate::melody::{Boundary, Note, Piece};
use crate::model::names::fold;
use crate::model::{Label, Scorer, Signal, Swaras};

/// A tradition of ragas, given by what it does its own way.
pub(super) struct Ragas {
    pub(super) facts: Facts,
    pub(super) write_note: fn(Note, &mut String),
    /// What a teacher calls a note, in brackets after a space, where its spelling could be misread.
    pub(super) in_words: fn(Note) -> &'static str,
    /// A note in the usual spelling of its pitch.
    pub(super) spell: fn(Note) -> Note,
    pub(super) variants: fn(&Hypothesis) -> Variants,
    pub(super) trials: &'static [Trial],
    pub(super) entry: fn(serde_json::Value) -> Result<Label, String>,
    /// The rules of its table besides those of every raga, each with whether it holds.
    pub(super) rules: fn(&Label) -> Vec<(bool, &'static str)>,
}

impl Ragas {
    fn note_name(&self, note: Note) -> String {
        let mut name = String::new();
        self.write_note(note, &mut name);
        name
    }
}

/// The marks of a note's octave.
pub(super) fn octave_marks(note: Note, lower: char) -> impl Iterator<Item = char> {
    let octave = note.pitch.div_euclid(12);
    std::iter::repeat_n(if octave < 0 { lower } else { '\'' }, octave.unsigned_abs().into())
}

impl Theory for Ragas {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn write_note(&self, note: Note, text: &mut String) {
        (self.write_note)(note, text);
    }

    fn place(&self, note: Note) -> Place {
        let step = 7 * note.pitch.div_euclid(12) + note.degree() as i8;
        let is_open = note.accidental == 0 && note.natural() == note && (self.spell)(note).accidental != 0;
        Place { pitch: note.pitch, step, is_open, floats: false }
    }

    fn review(&self, scorer: &Scorer, piece: &Piece, forms: std::ops::Range<usize>) -> Review {
        crate::beyond_answers();
        self.reviewed(scorer, piece, forms)
    }

    fn built_in(&self) -> Option<Vec<Label>> {
        None
    }

    fn entry(&self, written: serde_json::Value) -> Result<Label, String> {
        (self.entry)(written)
    }

    fn faults(&self, raga: &Label) -> Vec<String> {
        let graces = raga.lines().flatten().filter_map(|note| note.grace).map(|pitch| Note::new(pitch, Boundary::None));
        let sung = Swaras::of(raga.lines().flatten()).with(Swaras::of(&graces.collect::<Vec<_>>()));
        let (scale, strong) = (raga.scale(), raga.vadi.with(raga.samvadi).with(raga.resting));
        let strays = [
            (sung.with(raga.weak).without(raga.forbidden.others()), "forbidden notes are used"),
            (scale.with(raga.weak).with(raga.forbidden).others(), "notes are neither used nor forbidden"),
            (strong.without(scale), "vadi, samvadi or resting notes are in neither aroh nor avroh"),
            (strong.without(raga.weak.others()), "vadi, samvadi or resting notes are also weak"),
            (Swaras(1).without(scale), "aroh and avroh lack the tonic"),
        ];
        let strays = strays.into_iter().filter(|(stray, _)| stray.len() > 0);
        let rise = |line: &[Note]| line.first().zip(line.last()).map_or(0, |(a, b)| b.pitch.cmp(&a.pitch) as i8);
        let rules = [
            (!fold(&raga.name).is_empty(), "the name is empty"),
            (rise(&raga.aroh) > 0, "the aroh does not rise"),
            (rise(&raga.avroh) < 0, "the avroh does not fall"),
            (raga.lines().all(|line| line.len() >= 2), "each phrase must have at least two notes"),
        ];
        let broken = rules.into_iter().chain((self.rules)(raga)).filter(|(holds, _)| !holds);
        let strays = strays.map(|(stray, fault)| format!("{fault}: {}", stray.names(&self.facts.classes)));
        strays.chain(broken.map(|(_, fault)| fault.to_owned())).collect()
    }

    fn readings<'a>(&self, piece: &'a Piece) -> Vec<Hypothesis<'a>> {
        // One piece is often written both with its numbers and without.
        let mut all = self.spelled(piece);
        let is_numbered = piece.tonic_known && piece.melody().notes.iter().any(|note| note.accidental != 0);
        all.extend(is_numbered.then(|| readings::letters(all[0].clone(), None)));
        all
    }

    fn hypotheses<'a>(&self, piece: &'a Piece, scorer: &Scorer) -> Vec<Hypothesis<'a>> {
        self.weighed(piece, scorer.tuning())
    }

    fn scores(&self, scorer: &Scorer, taken: &Hypothesis, weights: &[(Signal, f32)]) -> Vec<f32> {
        scores::of(scorer, taken, weights)
    }

    fn settle<'a>(&self, piece: &'a Piece, forms: &[Label]) -> (usize, Cow<'a, [Note]>) {
        crate::beyond_answers();
        self.fitted(piece, forms)
    }

    fn bare_scale(&self, scorer: &Scorer, taken: &Hypothesis) -> Option<Vec<bool>> {
        scale::sharing(taken.view(scorer), &taken.notes)
    }

    fn contrast(&self, scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String> {
        reasons::contrast(scorer, taken, labels)
    }

    fn would_settle(&self, scorer: &Scorer, taken: &Hypothesis, labels: &[usize]) -> Option<String> {
        reasons::would_settle(scorer, taken, labels)
    }

    fn formulas(&self, _: &Scorer, _: &Hypothesis, _: usize) -> Vec<std::ops::Range<usize>> {
        Vec::new()
    }

    fn trials(&self) -> &[Trial] {
        self.trials
    }
}
