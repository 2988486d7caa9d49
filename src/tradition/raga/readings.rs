//! The ways in which a raga's notes may be meant: one for each dialect that they allow, and each place of Sa.

use crate::melody::{Note, Piece, Reading, STEPS};
use crate::tradition::{Hypothesis, lowered};

/// Where the middle of a melody usually lies: between Ma and Pa.
const CENTRE: f32 = 6.0;

pub(super) fn of<'a>(piece: &'a Piece, swaras: &[&'static str; 12]) -> Vec<Hypothesis<'a>> {
    let readings = [&piece.reading].into_iter().chain(piece.reading.alternative.as_deref());
    if piece.tonic_known {
        readings.map(Hypothesis::as_written).collect()
    } else {
        readings.flat_map(|reading| (0..12).map(move |sa| with_sa_at(reading, sa, swaras))).collect()
    }
}

/// The melody relative to the written pitch class `sa`, in the octave that puts it around madhya saptak.
fn with_sa_at<'a>(reading: &'a Reading, sa: usize, swaras: &[&'static str; 12]) -> Hypothesis<'a> {
    let notes = &reading.melody.notes;
    let mean = notes.iter().map(|note| i64::from(note.pitch)).sum::<i64>() as f32 / notes.len() as f32;
    let shift = sa as i32 + 12 * libm::roundf((mean - sa as f32 - CENTRE) / 12.0) as i32;
    let moved = |note: &Note| Note {
        pitch: lowered(note.pitch, shift),
        grace: note.grace.map(|grace| lowered(grace, shift)),
        ..*note
    };
    let names = if reading.dialect.tradition().is_some() { swaras } else { &STEPS };
    Hypothesis { tonic: Some(names[sa]), notes: notes.iter().map(moved).collect(), ..Hypothesis::as_written(reading) }
}
