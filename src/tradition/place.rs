//! Notes as they are compared and drawn, whatever their tradition.

use crate::melody::{Note, Tradition, white_key};

/// Where a note lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) pitch: i8,
    /// Its line or space on a staff, counted from middle C, which stands for Sa.
    pub(crate) step: i8,
    /// Whether only its letter is given, so that it may be any variant.
    pub(crate) is_open: bool,
    /// Whether its octave is only a guess.
    pub(crate) floats: bool,
}

/// What stays the same when a melody is moved up or down.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transposition {
    /// Its intervals in semitones.
    BySemitone,
    /// Its intervals on the staff, whatever the flats.
    ByStep,
    /// The semitones where every variant is given, and otherwise the steps.
    AsSpelled,
}

impl Place {
    /// Its height in steps or in semitones.
    pub(crate) fn height(self, by_step: bool) -> i32 {
        i32::from(if by_step { self.step } else { self.pitch })
    }

    /// How many steps or semitones an octave has.
    pub(crate) fn octave(by_step: bool) -> i32 {
        if by_step { 7 } else { 12 }
    }

    /// The semitones by which it lies above the white key of its step.
    pub(crate) fn accidental(self) -> i32 {
        i32::from(self.pitch) - white_key(self.step.into())
    }
}

impl Tradition {
    pub(crate) fn places(self, notes: &[Note]) -> impl Iterator<Item = Place> {
        let theory = self.theory();
        notes.iter().map(move |&note| theory.place(note))
    }
}
