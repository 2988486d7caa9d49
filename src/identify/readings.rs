//! The ways in which a piece's notes may be meant: one for each dialect that it allows and each place of its Sa.

use std::borrow::Cow;

use crate::notation::{Dialect, Reading};
use crate::{Note, Piece};

const SARGAM: [&str; 12] = ["S", "r", "R", "g", "G", "m", "M", "P", "d", "D", "n", "N"];
const WESTERN: [&str; 12] = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];

/// Where the middle of a melody usually lies: between Ma and Pa.
const CENTRE: f32 = 6.0;

pub(crate) struct Hypothesis<'a> {
    pub(crate) dialect: Dialect,
    /// The written note that is taken as Sa, where the piece does not say.
    pub(crate) tonic: Option<&'static str>,
    pub(crate) notes: Cow<'a, [Note]>,
}

pub(crate) fn hypotheses(piece: &Piece) -> Vec<Hypothesis<'_>> {
    let readings = [&piece.reading].into_iter().chain(piece.reading.alternative.as_deref());
    if !piece.seeks_tonic() {
        readings
            .map(|r| Hypothesis { dialect: r.dialect, tonic: None, notes: Cow::Borrowed(&r.melody.notes) })
            .collect()
    } else {
        readings.flat_map(|reading| (0..12).map(move |sa| with_sa_at(reading, sa))).collect()
    }
}

/// The melody relative to the written pitch class `sa`, in the octave that puts it around madhya saptak.
fn with_sa_at(reading: &Reading, sa: usize) -> Hypothesis<'static> {
    let notes = &reading.melody.notes;
    let mean = notes.iter().map(|note| i64::from(note.pitch)).sum::<i64>() as f32 / notes.len() as f32;
    let shift = sa as i32 + 12 * libm::roundf((mean - sa as f32 - CENTRE) / 12.0) as i32;
    let moved = |pitch: i8| {
        let pitch = i32::from(pitch) - shift;
        (pitch.div_euclid(12).clamp(-4, 4) * 12 + pitch.rem_euclid(12)) as i8
    };
    let names = if reading.dialect.tradition().is_some() { SARGAM } else { WESTERN };
    Hypothesis {
        dialect: reading.dialect,
        tonic: Some(names[sa]),
        notes: notes
            .iter()
            .map(|note| Note { pitch: moved(note.pitch), grace: note.grace.map(moved), ..*note })
            .collect(),
    }
}
