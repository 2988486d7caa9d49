//! Two melodies note against note, with the fewest edits between them.

use std::fmt;

use serde::Serialize;

use super::contour::{LONGEST, Probe};
use super::similar::{by_step, contour};
use crate::melody::{Boundary, Melody};
use crate::tradition::{Place, Transposition};

/// The most characters in a line of an alignment.
const WIDTH: usize = 100;

/// Two melodies side by side. It displays as rows of notes, with a sign under each difference.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alignment {
    /// How far above the first the second lies: in semitones in a Hindustani raga, and otherwise in steps.
    pub shift: i32,
    /// How many notes are added, dropped or changed.
    pub edits: usize,
    /// Whether a melody was too long, so that only the first 5,000 notes of each are here.
    pub cut: bool,
    /// Every note of both, in order.
    pub pairs: Vec<Pair>,
}

/// A note of each melody, or of one alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The first melody's note.
    pub a: Option<String>,
    /// The second melody's note.
    pub b: Option<String>,
    /// How they differ.
    pub change: Change,
}

/// What becomes of a note of the first melody in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Nothing, aside from the transposition.
    Same,
    /// Another note stands in its place.
    Changed,
    /// Only the first has it.
    Dropped,
    /// Only the second has it.
    Added,
}

/// Aligns two melodies, at the transposition that brings them nearest.
pub fn align(a: &Melody, b: &Melody) -> Alignment {
    let shift = if a.tradition == b.tradition { Probe::new(&contour(a)).compare(&contour(b), usize::MAX).1 } else { 0 };
    Alignment::at(a, b, shift)
}

impl Alignment {
    /// Aligns two melodies, of which the second lies `shift` higher.
    pub fn at(a: &Melody, b: &Melody, shift: i32) -> Self {
        // An edit outweighs all the breaks that fall differently, which only choose among equally short ways.
        const EDIT: u32 = LONGEST as u32 + 1;
        let [ours, theirs] = [a, b].map(|it| Vec::from_iter(it.tradition.places(&it.notes).take(LONGEST)));
        let by_step = by_step(a.tradition);
        // Where variants may be left open, octaves are seldom marked either.
        let any_octave = a.tradition.theory().facts().transposition == Transposition::AsSpelled;
        let is_same = |x: Place, y: Place| {
            let by_step = x.is_open || y.is_open || by_step && shift != 0;
            let apart = y.height(by_step) - x.height(by_step) - shift;
            apart == 0 || any_octave && apart % Place::octave(by_step) == 0
        };
        let width = theirs.len() + 1;
        let mut changes = vec![Change::Added; (ours.len() + 1) * width];
        let mut costs: Vec<u32> = (0..width as u32).map(|added| added * EDIT).collect();
        for (i, &x) in ours.iter().enumerate() {
            let (row, mut diagonal) = (&mut changes[(i + 1) * width..][..width], costs[0]);
            (row[0], costs[0]) = (Change::Dropped, diagonal + EDIT);
            for (j, &y) in theirs.iter().enumerate() {
                let [p, q] = [a.notes[i], b.notes[j]].map(|note| note.boundary >= Boundary::Syllable);
                let paired = if is_same(x, y) { (diagonal, Change::Same) } else { (diagonal + EDIT, Change::Changed) };
                let ways = [
                    (paired.0 + u32::from(p != q), paired.1),
                    (costs[j + 1] + EDIT, Change::Dropped),
                    (costs[j] + EDIT, Change::Added),
                ];
                diagonal = costs[j + 1];
                (costs[j + 1], row[j + 1]) = ways.into_iter().min_by_key(|way| way.0).unwrap_or(paired);
            }
        }
        let (mut i, mut j, mut pairs) = (ours.len(), theirs.len(), Vec::new());
        while i + j > 0 {
            let change = changes[i * width + j];
            let take = |melody: &Melody, at: &mut usize| {
                *at -= 1;
                melody.notes[*at].name(melody.tradition)
            };
            let (a, b) = (
                (change != Change::Added).then(|| take(a, &mut i)),
                (change != Change::Dropped).then(|| take(b, &mut j)),
            );
            pairs.push(Pair { a, b, change });
        }
        pairs.reverse();
        let edits = pairs.iter().filter(|pair| pair.change != Change::Same).count();
        Self { shift, edits, cut: a.notes.len().max(b.notes.len()) > LONGEST, pairs }
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moved =
            if self.shift == 0 { String::new() } else { format!(", with the second moved by {:+}", self.shift) };
        let cut = if self.cut { format!(", in the first {LONGEST} notes") } else { String::new() };
        writeln!(f, "edits: {}{moved}{cut}", self.edits)?;
        let mut rows: [String; 3] = Default::default();
        for (at, Pair { a, b, change }) in self.pairs.iter().enumerate() {
            let cells =
                [a.as_deref().unwrap_or("."), b.as_deref().unwrap_or("."), ["", "^", "-", "+"][*change as usize]];
            let width = 1 + cells[0].len().max(cells[1].len());
            rows.iter_mut().zip(cells).for_each(|(row, cell)| *row += &format!("{cell:width$}"));
            if rows[0].len() >= WIDTH || at + 1 == self.pairs.len() {
                std::mem::take(&mut rows).iter().try_for_each(|row| writeln!(f, "{}", row.trim_end()))?;
            }
        }
        Ok(())
    }
}
