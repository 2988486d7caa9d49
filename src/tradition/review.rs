//! What a tradition finds when it holds a piece against one label.

use std::ops::Range;

use crate::melody::{Boundary, Note};

/// How a piece departs from its raga or mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A note that does not belong.
    Foreign,
    /// An ascent through a note that the aroh leaves out.
    Ascent,
    /// A descent through a note that the avroh leaves out.
    Descent,
    /// A step between neighbouring notes that the raga does not take.
    Move,
    /// None of the raga's characteristic phrases occurs.
    MissingPakad,
    /// A chant does not end on its mode's final.
    Final,
    /// Notes lie outside the mode's range.
    Range,
    /// A stretch sounds like another raga or mode.
    Stretch,
}

/// A kind of finding, its notes and its sentence.
pub(crate) type Fault = (FindingKind, Range<usize>, String);

pub(crate) struct Review {
    /// The form that was taken.
    pub(crate) entry: usize,
    /// The notes as they were taken, one for each that was read.
    pub(crate) notes: Vec<Note>,
    /// What was assumed in order to take them so.
    pub(crate) assumed: Vec<String>,
    pub(crate) faults: Vec<Fault>,
}

/// The stretches for which `rival` names an entry. Each is one or more lines of at least `fewest` notes, or a part of a
/// long one, and neighbours with the same rival are joined.
pub(super) fn stretches(
    notes: &[Note],
    fewest: usize,
    rival: impl Fn(&[Note]) -> Option<usize>,
) -> Vec<(Range<usize>, usize)> {
    let (mut found, mut start): (Vec<(Range<usize>, usize)>, _) = (Vec::new(), 0);
    for end in 1..=notes.len() {
        let is_break = |next: &Note| next.boundary >= Boundary::Phrase || end - start >= 2 * fewest;
        if end - start < fewest || !notes.get(end).is_none_or(|next| is_break(next) && notes.len() - end >= fewest) {
            continue;
        }
        match (rival(&notes[start..end]), found.last_mut()) {
            (Some(entry), Some((last, same))) if last.end == start && *same == entry => last.end = end,
            (entry, _) => found.extend(entry.map(|entry| (start..end, entry))),
        }
        start = end;
    }
    found
}
