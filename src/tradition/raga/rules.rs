//! Which moves a raga makes, by its entry in the table.

use std::ops::Range;

use crate::melody::{Boundary, Note};
use crate::model::{Label, Swaras};
use crate::tradition::FindingKind;

/// A wider interval than this, in semitones, starts afresh, and is no part of an ascent or a descent.
const WIDEST: i32 = 7;
/// The same from the end of one line to the start of the next, which may not be sung after it.
const WIDEST_ACROSS_LINES: i32 = 4;

/// A note with its repeats.
pub(super) struct Run {
    pub(super) class: usize,
    pub(super) notes: Range<usize>,
    /// The semitones from the run before, or 0 where it starts afresh.
    rise: i32,
}

pub(super) fn runs(notes: &[Note]) -> Vec<Run> {
    let mut end = 0_usize;
    let run = |same: &[Note]| {
        let (start, first) = (end, same[0]);
        end += same.len();
        let rise = start.checked_sub(1).map_or(0, |before| i32::from(first.pitch) - i32::from(notes[before].pitch));
        let widest = match first.boundary {
            Boundary::Gap => 0,
            Boundary::Phrase => WIDEST_ACROSS_LINES,
            _ => WIDEST,
        };
        Run { class: first.class(), notes: start..end, rise: if rise.abs() <= widest { rise } else { 0 } }
    };
    notes.chunk_by(|a, b| a.pitch == b.pitch && b.boundary != Boundary::Gap).map(run).collect()
}

pub(super) struct Rules<'a> {
    raga: &'a Label,
    lines: Vec<Vec<Run>>,
    /// For each swara, those that follow it somewhere in the table or the examples.
    next: [Swaras; 12],
}

impl<'a> Rules<'a> {
    pub(super) fn new<'b>(raga: &'a Label, examples: impl Iterator<Item = &'b [Note]>) -> Self {
        let mut next = [Swaras::default(); 12];
        let mut learn =
            |line: &[Note]| line.windows(2).for_each(|pair| next[pair[0].class()].0 |= 1 << pair[1].class());
        raga.lines().for_each(|line| learn(line));
        examples.for_each(learn);
        Self { raga, lines: raga.lines().map(|line| runs(line)).collect(), next }
    }

    /// The moves that the raga does not make, each with the runs that make it. Foreign notes are left to their own finding.
    pub(super) fn broken(&self, runs: &[Run]) -> Vec<(FindingKind, Range<usize>)> {
        let is_own = |at: Range<usize>| runs[at].iter().all(|run| !self.raga.forbidden.has(run.class));
        let (mut found, mut covered) = (Vec::new(), 0);
        for at in (1..runs.len()).filter(|&at| runs[at].rise != 0 && is_own(at - 1..at + 1)) {
            let (kind, line) = match runs[at].rise > 0 {
                true => (FindingKind::Ascent, &self.raga.aroh),
                false => (FindingKind::Descent, &self.raga.avroh),
            };
            let is_left_out = goes_on(runs, at) && !line.iter().any(|note| note.class() == runs[at].class);
            if is_left_out && is_own(at..at + 2) && !self.teaches(runs, at) {
                found.push((kind, at - 1..at + 2));
                covered = at + 2;
            } else if at >= covered && self.never_steps(runs[at - 1].class, &runs[at]) {
                found.push((FindingKind::Move, at - 1..at + 1));
            }
        }
        // A step that leads into a forbidden ascent is part of it.
        found.dedup_by(|later, earlier| {
            let is_part =
                earlier.0 == FindingKind::Move && later.0 != FindingKind::Move && earlier.1.start == later.1.start;
            is_part.then(|| std::mem::swap(later, earlier)).is_some()
        });
        found
    }

    /// Whether the table passes through this note and goes on to the same one. `m P D g` does not license `m P D n`.
    fn teaches(&self, runs: &[Run], at: usize) -> bool {
        let is_same = |line: &[Run], here: usize| {
            let same_notes = (0..3).all(|offset| line[here - 1 + offset].class == runs[at - 1 + offset].class);
            let goes_same_way =
                runs.get(at + 2).is_none_or(|next| line.get(here + 2).is_some_and(|it| it.class == next.class));
            same_notes && goes_on(line, here) && goes_same_way
        };
        self.lines.iter().any(|line| (1..line.len().saturating_sub(1)).any(|here| is_same(line, here)))
    }

    /// Whether two notes are neighbours in the scale, and yet the second never follows the first.
    fn never_steps(&self, from: usize, to: &Run) -> bool {
        self.is_step(from, to) && !self.next[from].has(to.class)
    }

    fn is_step(&self, from: usize, to: &Run) -> bool {
        let passed = |distance: i32| (from as i32 + distance * to.rise.signum()).rem_euclid(12) as usize;
        to.rise != 0 && (1..to.rise.abs()).all(|distance| self.raga.forbidden.has(passed(distance)))
    }

    /// Whether some four notes of a characteristic phrase occur, or all of a shorter one. A plain run along the scale
    /// does not count where the raga has any other.
    pub(super) fn has_pakad(&self, melody: &[Run]) -> bool {
        let phrases: Vec<Vec<Run>> = self.raga.phrases.iter().map(|phrase| runs(phrase)).collect();
        let parts = || phrases.iter().filter(|it| it.len() >= 3).flat_map(|it| it.windows(it.len().min(4)));
        let is_plain = |part: &[Run]| {
            let is_stepwise = part.windows(2).all(|pair| self.is_step(pair[0].class, &pair[1]));
            is_stepwise && (1..part.len() - 1).all(|at| goes_on(part, at))
        };
        let occurs =
            |part: &[Run]| melody.windows(part.len()).any(|it| it.iter().zip(part).all(|(a, b)| a.class == b.class));
        let all_plain = parts().all(is_plain);
        parts().next().is_none() || parts().filter(|part| all_plain || !is_plain(part)).any(occurs)
    }
}

/// Whether the melody leaves this run in the direction in which it came.
fn goes_on(runs: &[Run], at: usize) -> bool {
    runs.get(at + 1).is_some_and(|next| next.rise * runs[at].rise > 0)
}
