//! The ways in which a page can be lexed, and a note as it is written.

use crate::notation::plain::{Alphabet, KOMAL, MANDRA, TAAR, TIVRA, indic};

/// A family of dialects that one pass over the text can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    Letters,
    Omenad,
    Syllables,
    Indic(Alphabet),
    Western,
}

impl Script {
    pub fn is_syllabic(self) -> bool {
        matches!(self, Self::Syllables | Self::Indic(_))
    }
}

/// How to lex a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style {
    pub script: Script,
    /// Whether commas are karvai and digits are variants.
    pub carnatic: bool,
    /// Whether the caller named the dialect.
    pub given: bool,
    /// Whether every line is notes, and the stray keys of SANGEET's files are let by.
    pub lenient: bool,
}

impl Style {
    pub fn of(script: Script) -> Self {
        Self { script, carnatic: false, given: false, lenient: false }
    }
}

pub(super) const SA: u8 = 0;
pub(super) const RE: u8 = 1;
pub(super) const GA: u8 = 2;
pub(super) const MA: u8 = 3;
pub(super) const PA: u8 = 4;
pub(super) const DHA: u8 = 5;
pub(super) const NI: u8 = 6;

/// The octave marks that also serve as punctuation, as indices of [`Swara::before`] and [`Swara::after`].
pub(super) const COMMA: usize = 0;
pub(super) const DOT: usize = 1;
pub(super) const TICK: usize = 2;

/// A note as it is written, before its dialect gives it a pitch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swara {
    /// 0 for Sa or C, up to 6 for Ni or B.
    pub degree: u8,
    /// Whether its first letter is small.
    pub small: bool,
    /// Semitones by a sign or a word such as `komal`.
    pub shift: i8,
    /// Its octave, if a mark that can mean nothing else gives one.
    pub octave: Option<i8>,
    /// How many commas, dots and apostrophes stand on each side.
    pub before: [u8; 3],
    pub after: [u8; 3],
    /// The last mark after it, if the next note touches that mark too.
    pub shared: Option<u8>,
    /// Whether it has a dot below, which is mandra on some pages and komal on others.
    pub nukta: bool,
    /// Whether it has a `^` or a `+`, which is taar on some pages and tivra on others.
    pub caret: bool,
    /// The number of a Carnatic variant, or 0.
    pub number: u8,
    /// Whether it lasts two units, as a Carnatic capital or long vowel may.
    pub long: bool,
}

impl Swara {
    pub fn raise(&mut self, octaves: i8) {
        self.octave = Some(self.octave.unwrap_or(0).saturating_add(octaves));
    }

    /// Takes a sign that is drawn on the note, if `byte` is one.
    pub fn take_sign(&mut self, byte: u8, script: Script) -> bool {
        const HASANTA: u8 = indic('्');
        const AUNKAR: u8 = indic('ु');
        match (byte, script) {
            (MANDRA, _) => {
                self.nukta = true;
                self.raise(-1);
            }
            (HASANTA, Script::Indic(Alphabet::Bengali)) => self.raise(-1),
            (TAAR, _) => self.raise(1),
            (KOMAL, _) => self.shift = -1,
            // Gurmukhi draws the sign at the place of Devanagari's tivra below its letter.
            (AUNKAR | TIVRA, Script::Indic(Alphabet::Gurmukhi)) if self.can_shift(-1) => self.shift = -1,
            (TIVRA, _) => self.shift = 1,
            _ => return false,
        }
        true
    }

    /// Whether this swara has a form that is `shift` semitones from shuddha.
    pub fn can_shift(self, shift: i8) -> bool {
        match self.degree {
            SA | PA => shift == 0,
            // Some schools call shuddha Ma komal, but far more often the mark has slipped.
            MA => shift >= 0,
            _ => shift <= 0,
        }
    }
}

/// The degree of each letter, or 7.
const DEGREES: [u8; 256] = {
    let (mut table, mut degree) = ([7; 256], 0);
    while degree < 7 {
        table[b"SRGMPDN"[degree] as usize] = degree as u8;
        table[b"srgmpdn"[degree] as usize] = degree as u8;
        degree += 1;
    }
    table
};

#[inline]
pub(super) fn letter(byte: u8) -> Option<Swara> {
    let degree = DEGREES[usize::from(byte)];
    (degree < 7).then(|| Swara { degree, small: byte.is_ascii_lowercase(), ..Swara::default() })
}
