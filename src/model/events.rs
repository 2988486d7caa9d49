//! What the grammar counts in a melody: its notes, holds, cadences and moves.

use std::hint::select_unpredictable;

use crate::melody::fingerprint::occurring;
use crate::melody::{Note, lines};

/// Stands for the missing notes before the first of a line.
pub(super) const START: usize = 12;
pub(super) const MOVES: usize = 13 * 13 * 12;
/// Mandra, madhya and taar.
pub(super) const PITCHES: usize = 36;
/// A note that is held for longer than this says no more by it.
const LONGEST: usize = 4 * Note::BEAT as usize;

/// For each note of a line, the two pitch classes before it and its own, as one number, and whether it is a move and no repeat.
fn steps(line: &[Note]) -> impl Iterator<Item = (usize, bool)> {
    let (mut pair, mut last) = (START * 13 + START, START);
    line.iter().map(move |note| {
        let step @ (_, is_move) = (pair * 12 + note.class(), note.class() != last);
        // Repeats come at random, so no branch is taken on them.
        (pair, last) = (select_unpredictable(is_move, last * 13 + note.class(), pair), note.class());
        step
    })
}

/// The moves of a melody.
pub(super) fn moves(notes: &[Note]) -> impl Iterator<Item = usize> {
    lines(notes).flat_map(steps).filter_map(|(a_move, is_move)| is_move.then_some(a_move))
}

/// The pitch classes of a move.
pub(crate) fn classes_of(a_move: usize) -> impl Iterator<Item = usize> {
    [a_move / 156, a_move / 12 % 13, a_move % 12].into_iter().filter(|&class| class != START)
}

/// All that is counted in some lines. The counts are whole numbers, so a line can be taken out again exactly.
#[derive(Clone)]
pub(super) struct Counts {
    pub(super) moves: [u32; MOVES.next_multiple_of(64)],
    /// By pitch: how often it is reached, held and used to end a line, and its length. Then a row for what is not counted.
    pitches: [[u32; 4]; PITCHES + 1],
}

/// What a note adds to its pitch's counts, by its length.
static COUNTED: [[u32; 4]; LONGEST + 1] = {
    let (mut counted, mut length) = ([[0; 4]; LONGEST + 1], 0);
    while length <= LONGEST {
        counted[length] = [1, (length >= 2 * Note::BEAT as usize) as u32, 0, length as u32];
        length += 1;
    }
    counted
};

impl Counts {
    pub(super) const EMPTY: Self = Self { moves: [0; _], pitches: [[0; _]; _] };

    pub(super) fn add(&mut self, notes: &[Note]) {
        let pitch = |note: &Note| (usize::from(note.pitch >= 0) + usize::from(note.pitch >= 12)) * 12 + note.class();
        let count = |counts: &mut [u32; 4], length: usize| {
            *counts = std::array::from_fn(|at| counts[at].wrapping_add(COUNTED[length.min(LONGEST)][at]));
        };
        for line in lines(notes) {
            steps(line).for_each(|(a_move, is_move)| self.moves[a_move] += u32::from(is_move));
            // A repeated note counts once, with all its length.
            let mut length = 0;
            for [note, next] in line.array_windows() {
                let repeats = note.pitch == next.pitch;
                length += usize::from(note.length);
                count(&mut self.pitches[select_unpredictable(repeats, PITCHES, pitch(note))], length);
                length = select_unpredictable(repeats, length, 0);
            }
            let last = &line[line.len() - 1];
            count(&mut self.pitches[pitch(last)], length + usize::from(last.length));
            self.pitches[pitch(last)][2] += 1;
        }
    }

    /// Counts some notes so many times more, or fewer.
    pub(super) fn change(&mut self, notes: &[Note], times: i32) {
        let mut once = Self::EMPTY;
        once.add(notes);
        for (ours, theirs) in
            [(&mut self.moves[..], &once.moves[..]), (self.pitches.as_flattened_mut(), once.pitches.as_flattened())]
        {
            ours.iter_mut()
                .zip(theirs)
                .for_each(|(ours, &theirs)| *ours = ours.wrapping_add_signed(times * theirs as i32));
        }
    }

    pub(super) fn tally(&self) -> Tally {
        let by_class = |at: usize| -> [f32; 12] {
            std::array::from_fn(|class| [0, 12, 24].map(|it| self.pitches[it + class][at]).iter().sum::<u32>() as f32)
        };
        let (beats, pitches) =
            (by_class(3).map(|it| it / f32::from(Note::BEAT)), std::array::from_fn(|it| self.pitches[it][0] as f32));
        Tally { reached: by_class(0), held: by_class(1), closing: by_class(2), beats, pitches }
    }
}

/// How often each note is reached, held, used to end a line and reached in each octave, and how long it sounds.
#[derive(Clone)]
pub(super) struct Tally {
    pub(super) reached: [f32; 12],
    pub(super) held: [f32; 12],
    pub(super) closing: [f32; 12],
    pub(super) beats: [f32; 12],
    pub(super) pitches: [f32; PITCHES],
}

/// What the grammar counts in a melody.
pub(crate) struct Events {
    pub(super) tally: Tally,
    /// Each different move, in order.
    pub(crate) moves: Vec<Move>,
    /// How many independent observations the melody is worth: notes are far from independent, so it grows slowly.
    pub(super) worth: f32,
}

pub(crate) struct Move {
    pub(crate) code: usize,
    pub(crate) count: u32,
    /// What it counts for.
    pub(crate) weight: f32,
}

/// A refrain sung four times is not four times the evidence.
fn damp(count: u32) -> f32 {
    (count as f32 * (count as f32).sqrt()).sqrt()
}

impl Events {
    pub(crate) fn new(notes: &[Note]) -> Self {
        let mut counts = Counts::EMPTY;
        counts.add(notes);
        let damped = |(a_move, count)| Move { code: a_move as usize, count, weight: damp(count) };
        let moves: Vec<Move> = occurring(&counts.moves).into_iter().map(damped).collect();
        let worth = moves.iter().map(|it| it.weight).sum::<f32>().sqrt().max(1.0);
        Self { tally: counts.tally(), moves, worth }
    }

    /// Events weighted to give their mean times the melody's worth. A few events count for less than many.
    pub(super) fn mean<'a>(&self, counts: &'a [f32]) -> impl Iterator<Item = (usize, f32)> + 'a {
        let each = self.worth / (counts.iter().sum::<f32>() + 5.0);
        counts.iter().enumerate().filter(|(_, count)| **count > 0.0).map(move |(row, count)| (row, count * each))
    }
}
