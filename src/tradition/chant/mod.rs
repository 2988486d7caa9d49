//! Gregorian chant, in the eight church modes.

mod modes;

use std::borrow::Cow;

use modes::{FINALS, NAMES, TENORS};

use super::{Facts, Folds, Hypothesis, Theory, Trial, lowered};
use crate::melody::{Boundary, Note, Piece, Reading, STEPS};
use crate::model::profiles::SHIFTS;
use crate::model::table::softmax;
use crate::model::{Label, Scorer, Signal};

pub(super) struct Modes;

impl Theory for Modes {
    fn facts(&self) -> &Facts {
        &Facts {
            noun: "mode",
            prefix: "mode ",
            a_piece: "a chant",
            repertoire: "chant",
            parent: None,
            terms: [""; 5],
            hold: "",
            classes: STEPS,
            folds: Folds::ByTwins,
            label_settles_dialect: false,
            shipped: &[],
        }
    }

    fn note_name(&self, note: Note) -> String {
        let natural = i32::from(note.pitch) - i32::from(note.accidental);
        let sign = ["b", "", "#"][(note.accidental.signum() + 1) as usize];
        format!("{}{sign}{}", STEPS[natural.rem_euclid(12) as usize], natural.div_euclid(12) + 4)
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

    fn readings<'a>(&self, piece: &'a Piece) -> Vec<Hypothesis<'a>> {
        vec![Hypothesis::as_written(&piece.reading)]
    }

    /// Each pitch that the chant may have been transposed from, by the profiles. The written pitch always comes first,
    /// since examples may know it though the profiles do not.
    fn hypotheses<'a>(&self, piece: &'a Piece, scorer: &Scorer) -> Vec<Hypothesis<'a>> {
        const WORTH_TRYING: f32 = 0.01;
        let mut scores = scorer.profile_scores(&piece.melody().notes, SHIFTS);
        let at_shift = |(shift, modes)| softmax(modes) + scorer.tuning().log_prior_of_shift(shift);
        let mut shares: Vec<f32> = SHIFTS.zip(scores.chunks_mut(scorer.labels().len())).map(at_shift).collect();
        softmax(&mut shares);
        let mut likely: Vec<_> = SHIFTS.zip(shares).filter(|&(shift, it)| shift == 0 || it >= WORTH_TRYING).collect();
        likely.sort_by_key(|&(shift, _)| shift != 0);
        let weighed = |(shift, share)| Hypothesis { log_prior: libm::logf(share), ..moved_back(&piece.reading, shift) };
        likely.into_iter().map(weighed).collect()
    }

    fn scores(&self, scorer: &Scorer, taken: &Hypothesis, weights: &[(Signal, f32)]) -> Vec<f32> {
        [scorer.blend(&taken.notes, weights, 1.0), vec![f32::NEG_INFINITY]].concat()
    }

    fn settle<'a>(&self, piece: &'a Piece, _: &[Label]) -> (usize, Cow<'a, [Note]>) {
        (0, Cow::Borrowed(&piece.melody().notes))
    }

    fn bare_scale(&self, _: &Scorer, _: &Hypothesis) -> Option<Vec<bool>> {
        None
    }

    fn would_settle(&self, _: &Scorer, _: &Hypothesis, _: &[usize]) -> Option<String> {
        None
    }

    fn trials(&self) -> &[Trial] {
        &[]
    }

    fn contrast(&self, scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String> {
        let notes = &*taken.notes;
        let pitches = || notes.iter().map(|note| note.pitch);
        let mut counts = [0; 128];
        notes.iter().for_each(|note| counts[usize::from(note.symbol())] += 1);
        let commonest = notes.iter().max_by_key(|note| counts[usize::from(note.symbol())]).map(|note| note.pitch);
        let [last, low, high, commonest] = [pitches().next_back(), pitches().min(), pitches().max(), commonest]
            .map(|pitch| self.note_name(Note::new(pitch.unwrap_or(0), Boundary::None)));
        let describe = |mode: usize| {
            let [final_note, tenor] = [FINALS, TENORS].map(|notes| STEPS[notes[mode] as usize % 12]);
            let (number, name, range) = (mode + 1, NAMES[mode], ["above", "around"][mode % 2]);
            format!(
                "mode {number} ({name}), untransposed, ends on {final_note}, lies {range} it and recites on {tenor}"
            )
        };
        let modes = labels.into_iter().filter_map(|label| modes::number(&scorer.labels()[label])).map(describe);
        let chant = format!("it ends on {last}, ranges from {low} to {high} and dwells most on {commonest}");
        [chant].into_iter().chain(modes).collect()
    }
}

/// The chant as it would be if it is written `shift` semitones above its usual pitch.
fn moved_back(reading: &Reading, shift: i8) -> Hypothesis<'_> {
    const ACCIDENTALS: [i8; 12] = [0, 1, 0, -1, 0, 0, 1, 0, -1, 0, -1, 0];
    let written = Hypothesis::as_written(reading);
    if shift == 0 {
        return written;
    }
    let moved = |note: &Note| {
        let note = Note { pitch: lowered(note.pitch, shift.into()), ..*note };
        Note { accidental: ACCIDENTALS[note.class()], ..note }
    };
    let (semitones, way) = (shift.abs(), if shift > 0 { "above" } else { "below" });
    let remark =
        format!("it is written {semitones} semitones {way} the usual pitch, and is described as if moved back");
    Hypothesis { remark: Some(remark), notes: written.notes.iter().map(moved).collect(), ..written }
}
