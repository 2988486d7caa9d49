//! What Volpiano and gabc share: notes by staff position, the accidentals in force, and what was left out.

use std::ops::Range;

use super::{Dialect, FlatScope, Hints, Locator, MAX_NOTES, NoticeKind, ReadError, Reading, UNREAD_PERCENT};
use crate::melody::WHITE_KEYS;
use crate::{Boundary, Melody, Note, Tradition};

/// The staff position of middle C, counted in white keys from C0.
pub(super) const MIDDLE_C: usize = 28;

/// A notice whose line and column have not been counted yet.
pub(super) struct Remark {
    pub kind: NoticeKind,
    /// The bytes concerned, which are quoted.
    pub span: Range<usize>,
    pub message: &'static str,
}

/// A chant as it is being read.
pub(super) struct Chant {
    pub notes: Vec<Note>,
    pub spans: Vec<Range<u32>>,
    /// In the order of the text.
    pub remarks: Vec<Remark>,
    scope: FlatScope,
    /// The boundary that the next note will have.
    boundary: Boundary,
    /// The key signature and the accidentals in force, by staff position.
    signature: [i8; 64],
    accidentals: [i8; 64],
}

impl Chant {
    /// `custom` is the scope that the notation has unless the caller chose one.
    pub fn new(scope: FlatScope, custom: FlatScope, text: &str) -> Self {
        let capacity = (text.len() / 2).min(1024);
        Self {
            notes: Vec::with_capacity(capacity),
            spans: Vec::with_capacity(capacity),
            remarks: Vec::new(),
            scope: if scope == FlatScope::Customary { custom } else { scope },
            boundary: Boundary::Phrase,
            signature: [0; 64],
            accidentals: [0; 64],
        }
    }

    #[inline]
    pub fn note(&mut self, position: usize, liquescent: bool, at: usize) -> Result<(), ReadError> {
        if self.notes.len() == MAX_NOTES {
            return Err(ReadError::too_many_notes());
        }
        let accidental = self.accidentals[position];
        if self.scope == FlatScope::Note {
            self.accidentals[position] = self.signature[position];
        }
        let pitch = 12 * ((position / 7) as i8 - 4) + WHITE_KEYS[position % 7] + accidental;
        self.notes.push(Note { accidental, liquescent, ..Note::new(pitch, std::mem::take(&mut self.boundary)) });
        self.spans.push(at as u32..at as u32 + 1);
        Ok(())
    }

    #[inline]
    pub fn divide(&mut self, boundary: Boundary) {
        // A sign that stands alone before a word belongs to that word.
        if self.scope == FlatScope::Word && boundary >= Boundary::Word && self.boundary < Boundary::Word {
            self.accidentals = self.signature;
        }
        self.boundary = self.boundary.max(boundary);
    }

    pub fn bar(&mut self, boundary: Boundary) {
        self.divide(boundary);
        if self.scope != FlatScope::Natural {
            self.accidentals = self.signature;
        }
    }

    pub fn accidental(&mut self, position: usize, sign: i8) {
        match self.scope {
            FlatScope::Ignore => {}
            FlatScope::Natural => self.accidentals.iter_mut().skip(position % 7).step_by(7).for_each(|it| *it = sign),
            _ => self.accidentals[position] = sign,
        }
    }

    /// Gives the last note a sign of its own, which no other note shares.
    pub fn ficta(&mut self, sign: i8) {
        if let Some(note) = self.notes.last_mut().filter(|_| self.scope != FlatScope::Ignore) {
            (note.pitch, note.accidental) = (note.pitch - note.accidental + sign, sign);
        }
    }

    /// Adds a sign to the key signature, in every octave.
    pub fn key(&mut self, position: usize, sign: i8) {
        if self.scope != FlatScope::Ignore {
            self.signature.iter_mut().skip(position % 7).step_by(7).for_each(|it| *it = sign);
            self.accidentals = self.signature;
        }
    }

    /// A clef restates the key signature.
    pub fn clef(&mut self) {
        if self.signature != [0; 64] {
            self.signature = [0; 64];
            self.accidentals = self.signature;
        }
    }

    /// Keeps only the first so many notes.
    pub fn cut(&mut self, notes: usize) {
        self.notes.truncate(notes);
        self.spans.truncate(notes);
    }

    pub fn remark(&mut self, kind: NoticeKind, span: Range<usize>, message: &'static str) {
        let place = self.remarks.partition_point(|remark| remark.span.start <= span.start);
        self.remarks.insert(place, Remark { kind, span, message });
    }

    /// Leaves a gap for a mark that cannot be read. The accidentals stay in force across it.
    pub fn unread(&mut self, span: Range<usize>, message: &'static str) {
        self.boundary = Boundary::Gap;
        // So many are an error whatever else follows.
        if self.remarks.len() < MAX_NOTES {
            self.remark(NoticeKind::Unread, span, message);
        }
    }

    pub fn finish(self, text: &str, dialect: Dialect, hints: &Hints) -> Result<Reading, ReadError> {
        let unread = || self.remarks.iter().filter(|remark| remark.kind == NoticeKind::Unread);
        if let Some(first) = unread().next()
            && (hints.strict || !few_unread(unread().count(), self.notes.len()))
        {
            return Err(ReadError::at(text, first.span.clone(), first.message));
        }
        if self.notes.is_empty() {
            return Err(ReadError::no_notes());
        }
        let mut locator = Locator::new(text);
        let notices =
            self.remarks.into_iter().map(|Remark { kind, span, message }| locator.notice(span, kind, message));
        let melody = Melody { tradition: Tradition::Chant, notes: self.notes };
        Ok(Reading { spans: self.spans, notices: notices.collect(), ..Reading::new(melody, dialect) })
    }
}

/// Whether so many unreadable marks may be let by among so many notes.
pub(super) fn few_unread(marks: usize, notes: usize) -> bool {
    100 * marks <= UNREAD_PERCENT * (notes + marks)
}
