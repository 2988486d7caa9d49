//! Tells a psalm tone from a melody by how its syllables are set.

use std::ops::Range;

use super::{Section, SectionKind};
use crate::{Boundary, Note};

fn syllables(notes: &[Note]) -> impl Iterator<Item = &[Note]> {
    notes.chunk_by(|_, next| next.boundary < Boundary::Syllable)
}

/// How a stretch of chant sets its text.
pub(super) struct Setting {
    notes: usize,
    pub syllables: usize,
    pub words: usize,
    /// The syllables that have nothing but the pitch of the syllable before or after them.
    recited: usize,
}

impl Setting {
    pub fn of(notes: &[Note]) -> Self {
        let mut setting = Self { notes: notes.len(), syllables: 0, words: 0, recited: 0 };
        let (mut before, mut run) = (None, 0);
        for syllable in syllables(notes) {
            let pitch = (syllable.len() == 1).then_some(syllable[0].pitch);
            run = if pitch.is_some() && pitch == before { run + 1 } else { 1 };
            before = pitch;
            setting.syllables += 1;
            setting.words += usize::from(syllable[0].boundary >= Boundary::Word);
            setting.recited += match run {
                1 => 0,
                2 => 2,
                _ => 1,
            };
        }
        setting
    }

    /// Whether it has more notes to a syllable than any psalm tone.
    pub fn is_florid(&self) -> bool {
        10 * self.notes > 18 * self.syllables
    }

    /// Whether it may be a psalm tone, given a rubric that announces a verse.
    pub fn may_recite(&self) -> bool {
        !self.is_florid() && 4 * self.recited >= self.syllables
    }

    /// Whether it is nearly all recitation, as no hymn is.
    pub fn is_plain(&self) -> bool {
        5 * self.recited >= 3 * self.syllables
    }

    /// Whether its notes alone suggest a psalm tone.
    pub fn recites(&self) -> bool {
        !self.is_florid() && self.recited >= 3 && 5 * self.recited >= 2 * self.syllables
    }
}

/// Where the last phrase starts, if it is a differentia: the six syllables of *Euouae*, which Cantus writes as one
/// word, and which open on the reciting note.
pub(super) fn differentia(notes: &[Note]) -> Option<usize> {
    let start = notes.iter().rposition(|note| note.boundary >= Boundary::Word)?;
    let phrase = &notes[start..];
    let dwells = || phrase[1..].iter().take(3).any(|note| note.pitch == phrase[0].pitch);
    let is_ending = phrase[0].boundary == Boundary::Phrase && phrase.len() <= 16;
    (is_ending && (5..=7).contains(&syllables(phrase).count()) && dwells()).then_some(start)
}

/// Adds a section, or lengthens the last one if it is of the same kind.
pub(super) fn extend(sections: &mut Vec<Section>, kind: SectionKind, notes: Range<usize>) {
    match sections.last_mut() {
        Some(last) if last.kind == kind => last.notes.end = notes.end,
        _ => sections.push(Section { kind, notes }),
    }
}
