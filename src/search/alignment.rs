//! Two melodies note against note, with the fewest edits between them.

use std::fmt;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::contour::{LONGEST, Probe};
use super::corridor::corridor;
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
    let shift =
        if a.tradition == b.tradition { Probe::new(&contour(a)).compare(&contour(b), usize::MAX, 0.0).1 } else { 0 };
    Alignment::at(a, b, shift)
}

impl Alignment {
    /// Aligns two melodies, of which the second lies `shift` higher.
    pub fn at(a: &Melody, b: &Melody, shift: i32) -> Self {
        let [ours, theirs] = [a, b].map(|it| Vec::from_iter(it.tradition.places(&it.notes).take(LONGEST)));
        let by_step = by_step(a.tradition);
        // Where variants may be left open, octaves are seldom marked either.
        let any_octave = a.tradition.theory().facts().transposition == Transposition::AsSpelled;
        let is_same = |x: Place, y: Place| {
            let by_step = x.is_open || y.is_open || by_step && shift != 0;
            let apart = y.height(by_step) - x.height(by_step) - shift;
            apart == 0 || any_octave && apart % Place::octave(by_step) == 0
        };
        let mut places = FxHashMap::default();
        for &x in &ours {
            let word = |theirs: &[Place]| theirs.iter().rfold(0, |bits, &y| bits << 1 | u64::from(is_same(x, y)));
            places.entry(x).or_insert_with(|| Vec::from_iter(theirs.chunks(64).map(word)));
        }
        let same: Vec<&[u64]> = ours.iter().map(|x| &places[x][..]).collect();
        let mut names = [a, b].map(|it| it.notes.iter().map(|note| note.name(it.tradition)));
        let pair = |change| Pair {
            a: (change != Change::Added).then(|| names[0].next()).flatten(),
            b: (change != Change::Dropped).then(|| names[1].next()).flatten(),
            change,
        };
        let pairs: Vec<Pair> = changes(a, b, &same, &corridor(&same, theirs.len())).into_iter().map(pair).collect();
        let edits = pairs.iter().filter(|pair| pair.change != Change::Same).count();
        Self { shift, edits, cut: a.notes.len().max(b.notes.len()) > LONGEST, pairs }
    }
}

/// Of the shortest ways from `a` to `b`, the one in which the fewest syllables fall differently. See [`corridor`].
fn changes(a: &Melody, b: &Melody, same: &[&[u64]], corridor: &[RangeInclusive<usize>]) -> Vec<Change> {
    // An edit outweighs all the syllables.
    const EDIT: u32 = LONGEST as u32 + 1;
    const FAR: u32 = u32::MAX / 2;
    let (mut i, mut j) = (same.len(), *corridor[same.len()].end());
    let (mut costs, mut table, mut starts) = (vec![FAR; j + 1], Vec::new(), Vec::new());
    for (i, cells) in corridor.iter().enumerate() {
        starts.push(table.len());
        let is_past = i > 0 && cells.start() > corridor[i - 1].start();
        let (mut diagonal, mut left) = (if is_past { costs[cells.start() - 1] } else { FAR }, FAR);
        for j in cells.clone() {
            let paired = if i == 0 || j == 0 {
                (if i == j { 0 } else { FAR }, Change::Same)
            } else {
                let [p, q] = [a.notes[i - 1], b.notes[j - 1]].map(|note| note.boundary >= Boundary::Syllable);
                match same[i - 1][(j - 1) / 64] >> ((j - 1) % 64) & 1 {
                    1 => (diagonal + u32::from(p != q), Change::Same),
                    _ => (diagonal + u32::from(p != q) + EDIT, Change::Changed),
                }
            };
            let ways = [paired, (costs[j] + EDIT, Change::Dropped), (left + EDIT, Change::Added)];
            let (cost, change) = ways.into_iter().min_by_key(|way| way.0).unwrap_or(paired);
            (diagonal, left, costs[j]) = (costs[j], cost, cost);
            table.push(change);
        }
    }
    let mut changes = Vec::new();
    while i + j > 0 {
        let change = table[starts[i] + j - corridor[i].start()];
        (i, j) = (i - usize::from(change != Change::Added), j - usize::from(change != Change::Dropped));
        changes.push(change);
    }
    changes.reverse();
    changes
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
