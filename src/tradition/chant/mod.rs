//! Gregorian chant, in the eight church modes.

mod modes;
mod readings;
mod reasons;
mod review;
mod trials;

use std::borrow::Cow;
use std::ops::Range;

use super::{Facts, Folds, Hypothesis, Place, Review, Theory, Transposition, Trial, shipped};
use crate::melody::{Note, Piece, STEPS};
use crate::model::{Label, Scorer, Signal};

pub(super) struct Modes;

static FACTS: Facts = Facts {
    noun: "mode",
    prefix: "mode ",
    a_piece: "a chant",
    repertoire: "chant",
    parent: None,
    terms: [""; 5],
    hold: "",
    classes: STEPS,
    transposition: Transposition::ByStep,
    folds: Folds::ByTwins,
    label_settles_dialect: false,
    shipped: shipped!("shipped-chant.pakad"),
};

impl Theory for Modes {
    fn facts(&self) -> &Facts {
        &FACTS
    }

    fn write_note(&self, note: Note, text: &mut String) {
        let natural = i32::from(note.pitch) - i32::from(note.accidental);
        let sign = ["b", "", "#"][(note.accidental.signum() + 1) as usize];
        let octave = natural.div_euclid(12) + 4;
        text.extend([STEPS[natural.rem_euclid(12) as usize], sign]);
        match char::from_digit(octave as u32, 10) {
            Some(digit) => text.push(digit),
            None => text.push_str(&octave.to_string()),
        }
    }

    fn place(&self, note: Note) -> Place {
        Place { pitch: note.pitch, step: readings::staff_step(&note) as i8, is_open: false, floats: false }
    }

    fn review(&self, scorer: &Scorer, piece: &Piece, forms: Range<usize>) -> Review {
        crate::beyond_answers();
        review::of(scorer, piece, forms.start)
    }

    fn built_in(&self) -> Option<Vec<Label>> {
        Some(modes::labels())
    }

    fn entry(&self, _: serde_json::Value) -> Result<Label, String> {
        Err("the church modes have no table".into())
    }

    fn faults(&self, mode: &Label) -> Vec<String> {
        let is_sound = mode.profile.is_some() && modes::number(mode).is_some();
        Vec::from_iter((!is_sound).then(|| "a mode must be one of 1 to 8, with a profile".to_owned()))
    }

    /// An example holds only the notes that are weighed, so those have twins too.
    fn readings<'a>(&self, piece: &'a Piece) -> Vec<Hypothesis<'a>> {
        let (whole, weighed) = (Hypothesis::as_written(&piece.reading), readings::weighed(&piece.reading));
        let cut = (weighed.len() < whole.notes.len()).then(|| Hypothesis { notes: weighed.into(), ..whole.clone() });
        [whole].into_iter().chain(cut).collect()
    }

    fn hypotheses<'a>(&self, piece: &'a Piece, scorer: &Scorer) -> Vec<Hypothesis<'a>> {
        readings::hypotheses(&piece.reading, scorer)
    }

    fn scores(&self, scorer: &Scorer, taken: &Hypothesis, weights: &[(Signal, f32)]) -> Vec<f32> {
        readings::scores(scorer, taken, weights)
    }

    fn settle<'a>(&self, piece: &'a Piece, _: &[Label]) -> (usize, Cow<'a, [Note]>) {
        crate::beyond_answers();
        (0, readings::weighed(&piece.reading).into())
    }

    fn bare_scale(&self, _: &Scorer, _: &Hypothesis) -> Option<Vec<bool>> {
        None
    }

    fn would_settle(&self, _: &Scorer, _: &Hypothesis, _: &[usize]) -> Option<String> {
        None
    }

    fn trials(&self) -> &[Trial] {
        &trials::TRIALS
    }

    fn formulas(&self, scorer: &Scorer, taken: &Hypothesis, mode: usize) -> Vec<Range<usize>> {
        reasons::formulas(scorer, &taken.notes, mode).into_iter().map(|(notes, _)| notes).collect()
    }

    fn contrast(&self, scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String> {
        reasons::contrast(scorer, taken, labels)
    }
}
