//! The tables of spellings, and a note as it is written.

use crate::notation::plain::{KOMAL, MANDRA, TAAR, TIVRA, indic};

/// A family of dialects that one pass over the text can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    Letters,
    Omenad,
    Syllables,
    Indic,
    Western,
}

impl Script {
    pub fn is_syllabic(self) -> bool {
        matches!(self, Self::Syllables | Self::Indic)
    }
}

pub(super) const SA: u8 = 0;
pub(super) const MA: u8 = 3;
pub(super) const PA: u8 = 4;
pub(super) const DHA: u8 = 5;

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
}

impl Swara {
    pub fn raise(&mut self, octaves: i8) {
        self.octave = Some(self.octave.unwrap_or(0).saturating_add(octaves));
    }

    /// Takes a sign that is drawn on the note, if `byte` is one.
    pub fn take_sign(&mut self, byte: u8) -> bool {
        match byte {
            MANDRA => self.raise(-1),
            TAAR => self.raise(1),
            KOMAL => self.shift = -1,
            TIVRA => self.shift = 1,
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

/// How well a spelling speaks for notes against lyrics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Usual,
    Variant,
    /// Commoner in lyrics than in notes.
    Rare,
}
use Usage::{Rare, Usual, Variant};

const AA: u8 = indic('ा');

/// Each spelling with its degree, longest first. The Latin ones come before [`FIRST_INDIC`].
pub(super) const SYLLABLES: [(&[u8], u8, Usage); 35] = [
    (b"saa", 0, Variant),
    (b"sa", 0, Usual),
    (b"re", 1, Usual),
    (b"ri", 1, Variant),
    (b"gaa", 2, Variant),
    (b"ga", 2, Usual),
    (b"maa", 3, Variant),
    (b"ma", 3, Usual),
    (b"paa", 4, Variant),
    (b"pa", 4, Usual),
    (b"dhaa", 5, Variant),
    (b"dha", 5, Usual),
    (b"da", 5, Rare),
    (b"nee", 6, Variant),
    (b"ni", 6, Usual),
    (&[indic('स'), AA], 0, Usual),
    (&[indic('स')], 0, Variant),
    (&[indic('र'), indic('े')], 1, Usual),
    (&[indic('र'), indic('ि')], 1, Variant),
    (&[indic('र'), indic('ी')], 1, Rare),
    (&[indic('र'), AA], 1, Rare),
    (&[indic('र')], 1, Rare),
    (&[indic('ग'), AA], 2, Variant),
    (&[indic('ग')], 2, Usual),
    (&[indic('म'), AA], 3, Variant),
    (&[indic('म')], 3, Usual),
    (&[indic('प'), AA], 4, Variant),
    (&[indic('प')], 4, Usual),
    (&[indic('ध'), AA], 5, Variant),
    (&[indic('ध')], 5, Usual),
    (&[indic('न'), indic('ि')], 6, Usual),
    (&[indic('न'), indic('ी')], 6, Usual),
    (&[indic('न'), AA], 6, Rare),
    (&[indic('न')], 6, Rare),
    // Visual order, as text copied from a PDF has it.
    (&[indic('ि'), indic('न')], 6, Variant),
];
const FIRST_INDIC: usize = 15;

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

/// The syllable that `bytes` starts with, its length and its row in [`SYLLABLES`]. Signs may follow any of its letters.
pub(super) fn syllable(bytes: &[u8], script: Script) -> Option<(Swara, usize, usize)> {
    let first = bytes.first()?.to_ascii_lowercase();
    let rows = if script == Script::Indic { FIRST_INDIC..SYLLABLES.len() } else { 0..FIRST_INDIC };
    rows.filter(|&row| SYLLABLES[row].0[0] == first).find_map(|row| {
        let (spelling, degree, _) = SYLLABLES[row];
        let mut swara = Swara { degree, small: bytes[0].is_ascii_lowercase(), ..Swara::default() };
        let mut at = 0;
        for &expected in spelling {
            while at > 0 && swara.take_sign(*bytes.get(at)?) {
                at += 1;
            }
            bytes.get(at).filter(|byte| byte.to_ascii_lowercase() == expected)?;
            at += 1;
        }
        Some((swara, at, row))
    })
}
