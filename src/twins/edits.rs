//! The edit rule: Levenshtein distance over pitches, up to a limit.

use crate::Note;

/// How many pitches are compared at once.
const WORD: usize = 8;

/// The most edits between twins of these lengths.
pub(super) fn allowed(a: usize, b: usize) -> usize {
    a.max(b) / 10
}

/// A melody's pitches, padded so that a word can be read at any of them.
#[derive(PartialEq)]
pub(super) struct Pitches(Box<[u8]>);

impl Pitches {
    pub(super) fn of(notes: &[Note]) -> Self {
        Self(notes.iter().map(|note| note.pitch as u8).chain([0; WORD]).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() - WORD
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0[..self.len()]
    }

    /// The eight pitches from `at` on, the first in the lowest byte.
    pub(super) fn word(&self, at: usize) -> u64 {
        u64::from_le_bytes(self.0[at..at + WORD].try_into().expect("a word's length"))
    }

    /// Whether the two are twins by the edit rule. `rows` is scratch space.
    ///
    /// Ukkonen's method: for each number of edits, how far each diagonal of the table can be followed. That takes
    /// about `limit² / 2` steps whatever the length, and far fewer for close twins.
    pub(super) fn is_near(&self, other: &Self, rows: &mut Vec<isize>) -> bool {
        let (ours, theirs) = (self.len() as isize, other.len() as isize);
        let limit = allowed(self.len(), other.len()) as isize;
        let goal = theirs - ours;
        if goal.abs() > limit {
            return false;
        }
        rows.clear();
        rows.resize(2 * limit as usize + 3, -1);
        let place = |diagonal: isize| (diagonal + limit + 1) as usize;
        for edits in 0..=limit {
            // The other diagonals are too far from the start or from the goal.
            let (first, last) = ((-edits).max(goal - (limit - edits)), edits.min(goal + (limit - edits)));
            let mut left = rows[place(first - 1)];
            for diagonal in first..=last {
                let (here, right) = (rows[place(diagonal)], rows[place(diagonal + 1)]);
                let end = ours.min(theirs - diagonal);
                let mut row = left.max(here + 1).max(right + 1).min(end);
                loop {
                    let differences = self.word(row as usize) ^ other.word((row + diagonal) as usize);
                    row += differences.trailing_zeros() as isize / 8;
                    if differences != 0 || row >= end {
                        break;
                    }
                }
                rows[place(diagonal)] = row.min(end);
                left = here;
            }
            if rows[place(goal)] == ours {
                return true;
            }
        }
        false
    }
}
