//! The ways in which a piece's notes may be meant: one for each dialect that it allows, each place of its Sa, and
//! each pitch that a chant may have been transposed from.

use std::borrow::Cow;

use crate::melody::{STEPS, SWARAS};
use crate::notation::{Dialect, Reading};
use crate::score::Scorer;
use crate::{Note, Piece, Tradition};

/// Where the middle of a melody usually lies: between Ma and Pa.
const CENTRE: f32 = 6.0;

pub(crate) struct Hypothesis<'a> {
    pub(crate) dialect: Dialect,
    /// The written note that is taken as Sa, where the piece does not say.
    pub(crate) tonic: Option<&'static str>,
    /// How many semitones above its usual pitch a chant is taken to be written.
    pub(crate) transposed: i8,
    pub(crate) log_prior: f32,
    pub(crate) notes: Cow<'a, [Note]>,
}

pub(crate) fn hypotheses<'a>(piece: &'a Piece, scorer: &Scorer) -> Vec<Hypothesis<'a>> {
    if piece.melody().tradition == Tradition::Raga {
        return readings(piece);
    }
    let transpositions = scorer.transpositions(&piece.melody().notes).into_iter();
    transpositions
        .map(|(shift, log_prior)| Hypothesis { log_prior, ..transposed_back(&piece.reading, shift) })
        .collect()
}

/// The hypotheses that the piece itself leaves open.
pub(crate) fn readings(piece: &Piece) -> Vec<Hypothesis<'_>> {
    let readings = [&piece.reading].into_iter().chain(piece.reading.alternative.as_deref());
    if piece.seeks_tonic() {
        readings.flat_map(|reading| (0..12).map(move |sa| with_sa_at(reading, sa))).collect()
    } else {
        readings.map(as_written).collect()
    }
}

fn as_written(reading: &Reading) -> Hypothesis<'_> {
    let notes = Cow::Borrowed(reading.melody.notes.as_slice());
    Hypothesis { dialect: reading.dialect, tonic: None, transposed: 0, log_prior: 0.0, notes }
}

/// A pitch `shift` semitones lower, or whole octaves from there if that is out of range.
fn lowered(pitch: i8, shift: i32) -> i8 {
    let pitch = i32::from(pitch) - shift;
    (pitch.div_euclid(12).clamp(-5, 4) * 12 + pitch.rem_euclid(12)) as i8
}

fn transposed_back(reading: &Reading, shift: i8) -> Hypothesis<'_> {
    const ACCIDENTALS: [i8; 12] = [0, 1, 0, -1, 0, 0, 1, 0, -1, 0, -1, 0];
    let moved = |note: &Note| {
        let note = Note { pitch: lowered(note.pitch, shift.into()), ..*note };
        Note { accidental: ACCIDENTALS[note.class()], ..note }
    };
    match as_written(reading) {
        written if shift == 0 => written,
        written => Hypothesis { transposed: shift, notes: written.notes.iter().map(moved).collect(), ..written },
    }
}

/// The melody relative to the written pitch class `sa`, in the octave that puts it around madhya saptak.
fn with_sa_at(reading: &Reading, sa: usize) -> Hypothesis<'_> {
    let notes = &reading.melody.notes;
    let mean = notes.iter().map(|note| i64::from(note.pitch)).sum::<i64>() as f32 / notes.len() as f32;
    let shift = sa as i32 + 12 * libm::roundf((mean - sa as f32 - CENTRE) / 12.0) as i32;
    let moved = |note: &Note| Note {
        pitch: lowered(note.pitch, shift),
        grace: note.grace.map(|grace| lowered(grace, shift)),
        ..*note
    };
    let names = if reading.dialect.tradition().is_some() { SWARAS } else { STEPS };
    Hypothesis { tonic: Some(names[sa]), notes: notes.iter().map(moved).collect(), ..as_written(reading) }
}
