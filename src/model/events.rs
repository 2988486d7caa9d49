//! What the grammar counts in a melody: its notes, holds, cadences and moves.

use crate::melody::fingerprint::ones;
use crate::melody::{Boundary, Note};

/// Stands for the missing notes before the first of a line.
pub(super) const START: usize = 12;
pub(super) const MOVES: usize = 13 * 13 * 12;
/// Mandra, madhya and taar.
pub(super) const PITCHES: usize = 36;
/// A note that is held for more beats than this says no more by it.
const LONGEST: usize = 4;

/// The moves of a melody: the two pitch classes before each note and its own, as one number. Repeats are skipped.
pub(super) fn moves(notes: &[Note]) -> impl Iterator<Item = usize> {
    let mut before = (START, START);
    notes.iter().filter_map(move |note| {
        if note.boundary >= Boundary::Phrase {
            before = (START, START);
        }
        let (a, b) = before;
        (note.class() != b).then(|| {
            before = (b, note.class());
            (a * 13 + b) * 12 + note.class()
        })
    })
}

/// The pitch classes of a move.
pub(crate) fn classes_of(a_move: usize) -> impl Iterator<Item = usize> {
    [a_move / 156, a_move / 12 % 13, a_move % 12].into_iter().filter(|&class| class != START)
}

/// How often each note is reached, held, used to end a line and reached in each octave, and how long it sounds.
#[derive(Clone)]
pub(super) struct Tally {
    pub(super) reached: [f32; 12],
    pub(super) held: [f32; 12],
    pub(super) closing: [f32; 12],
    lengths: [f32; 12],
    pub(super) pitches: [f32; PITCHES],
}

impl Tally {
    pub(super) const EMPTY: Self =
        Self { reached: [0.0; 12], held: [0.0; 12], closing: [0.0; 12], lengths: [0.0; 12], pitches: [0.0; PITCHES] };

    pub(super) fn add(&mut self, notes: &[Note], times: f32) {
        let mut length = 0;
        for (at, note) in notes.iter().enumerate() {
            length += usize::from(note.length);
            let next = notes.get(at + 1).filter(|next| next.boundary < Boundary::Phrase);
            // A repeated note counts once, with all its length.
            if next.is_none_or(|next| next.pitch != note.pitch) {
                let (class, beat, length) = (note.class(), usize::from(Note::BEAT), std::mem::take(&mut length));
                self.reached[class] += times;
                self.held[class] += times * f32::from(length >= 2 * beat);
                self.closing[class] += times * f32::from(next.is_none());
                self.lengths[class] += times * length.min(LONGEST * beat) as f32;
                self.pitches[(usize::from(note.pitch >= 0) + usize::from(note.pitch >= 12)) * 12 + class] += times;
            }
        }
    }

    pub(super) fn beats(&self) -> [f32; 12] {
        self.lengths.map(|length| length / f32::from(Note::BEAT))
    }
}

/// What the grammar counts in a melody.
pub(crate) struct Events {
    pub(super) tally: Tally,
    /// Each different move, with how often it occurs.
    pub(crate) moves: Vec<(usize, usize)>,
    /// How many independent observations the melody is worth: notes are far from independent, so it grows slowly.
    pub(super) worth: f32,
}

/// A refrain sung four times is not four times the evidence.
pub(crate) fn damp(count: usize) -> f32 {
    (count as f32 * (count as f32).sqrt()).sqrt()
}

impl Events {
    pub(crate) fn new(notes: &[Note]) -> Self {
        let mut tally = Tally::EMPTY;
        tally.add(notes, 1.0);
        // A bit for each move seen, so that listing them in order skips the many that are not.
        let (mut counts, mut seen) = ([0u32; MOVES], [0u64; MOVES.div_ceil(64)]);
        for a_move in moves(notes) {
            counts[a_move] += 1;
            seen[a_move / 64] |= 1 << (a_move % 64);
        }
        let mut moves = Vec::with_capacity(notes.len().min(MOVES));
        moves.extend(ones(&seen).map(|a_move| (a_move, counts[a_move] as usize)));
        let worth = moves.iter().map(|&(_, count)| damp(count)).sum::<f32>().sqrt().max(1.0);
        Self { tally, moves, worth }
    }

    /// Events weighted to give their mean times the melody's worth. A few events count for less than many.
    pub(super) fn mean<'a>(&self, counts: &'a [f32]) -> impl Iterator<Item = (usize, f32)> + 'a {
        let each = self.worth / (counts.iter().sum::<f32>() + 5.0);
        counts.iter().enumerate().filter(|(_, count)| **count > 0.0).map(move |(row, count)| (row, count * each))
    }
}
