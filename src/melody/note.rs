//! A note, with its length, its ornament and the boundary before it.

use serde::{Deserialize, Serialize};

/// The twelve Western pitch classes, by semitones above C.
pub(crate) const STEPS: [&str; 12] = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];

/// The semitones above C of the white keys, and above Sa of the shuddha swaras, which stand for letters whose variant is open.
pub(crate) const WHITE_KEYS: [i8; 7] = [0, 2, 4, 5, 7, 9, 11];

/// The pitch of a line or space, counted from middle C.
pub(crate) fn white_key(step: i32) -> i32 {
    12 * step.div_euclid(7) + i32::from(WHITE_KEYS[step.rem_euclid(7) as usize])
}

/// The lines of some sargam, or the sections of a chant. A gap ends one too.
#[inline]
pub(crate) fn lines(notes: &[Note]) -> impl Iterator<Item = &[Note]> {
    notes.chunk_by(|_, next| next.boundary < Boundary::Phrase)
}

/// What separates a note from the one before it, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Boundary {
    /// Nothing: the same beat or neume goes on.
    #[default]
    None,
    /// A new beat.
    Beat,
    /// A new neume.
    Neume,
    /// A new syllable.
    Syllable,
    /// A new word.
    Word,
    /// A new vibhag, or a bar of staff notation.
    Vibhag,
    /// A new line of sargam, or a new section of a chant. The first note of a melody has this too.
    Phrase,
    /// Notes are missing here.
    Gap,
}

/// A main note, with its ornaments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Note {
    /// Semitones above madhya Sa, or above middle C in chant. Within [`Note::RANGE`].
    pub pitch: i8,
    /// In chant, -1 for a flat and 1 for a sharp. In a Carnatic swara, its number, or 0 where its variant is open.
    /// `pitch` includes it; it only keeps the staff position or the letter.
    pub accidental: i8,
    /// How long it sounds, holds included, where [`Note::BEAT`] is one beat. Chant notes last one beat.
    pub length: u16,
    /// The pitch of the grace note (kan) that leads into it.
    pub grace: Option<i8>,
    /// Whether it is a liquescent.
    pub liquescent: bool,
    /// The strongest boundary before it.
    pub boundary: Boundary,
}

impl Note {
    /// The length of one beat.
    pub const BEAT: u16 = 24;
    /// The pitches that a note may have: five octaves either way.
    pub const RANGE: std::ops::RangeInclusive<i8> = -60..=67;

    /// A plain note of one beat.
    pub fn new(pitch: i8, boundary: Boundary) -> Self {
        Self { pitch, accidental: 0, length: Self::BEAT, grace: None, liquescent: false, boundary }
    }

    /// The seven swaras' letters.
    pub(crate) const LETTERS: [char; 7] = ['S', 'R', 'G', 'M', 'P', 'D', 'N'];

    /// A Carnatic swara of one beat, if there is one of that capital letter and number. The number 0 leaves its variant open.
    pub fn swara(letter: char, number: u8, octave: i8, boundary: Boundary) -> Option<Self> {
        let degree = Self::LETTERS.iter().position(|&it| it == letter)?;
        let variants: &[i8] = [&[][..], &[1, 2, 3], &[2, 3, 4], &[5, 6], &[], &[8, 9, 10], &[9, 10, 11]][degree];
        let class = if number == 0 { WHITE_KEYS[degree] } else { *variants.get(usize::from(number) - 1)? };
        let pitch = octave.checked_mul(12)?.checked_add(class).filter(|pitch| Self::RANGE.contains(pitch))?;
        Some(Self { accidental: number as i8, ..Self::new(pitch, boundary) })
    }

    /// Which of the seven swaras it is a variant of, from 0. Only a number can make R3 a Ri, or G1 a Ga.
    pub(crate) fn degree(self) -> usize {
        let (class, number) = (self.class(), self.accidental);
        let is_above = (number == 1) & matches!(class, 2 | 9);
        let is_below = (number == 3) & matches!(class, 3 | 10);
        [0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6][class] + usize::from(is_above) - usize::from(is_below)
    }

    pub(crate) fn letter(self) -> char {
        Self::LETTERS[self.degree()]
    }

    /// The swara with its variant left open.
    pub(crate) fn natural(self) -> Self {
        let pitch = self.pitch - self.class() as i8 + WHITE_KEYS[self.degree()];
        Self { pitch: pitch.min(*Self::RANGE.end()), accidental: 0, ..self }
    }

    /// The pitch without its octave, 0 to 11.
    pub fn class(self) -> usize {
        // Every count of a melody starts here, and a table is quicker than a division.
        const CLASSES: [u8; 256] = {
            let (mut classes, mut at) = ([0; 256], 0);
            while at < 256 {
                classes[at] = (at as i8).rem_euclid(12) as u8;
                at += 1;
            }
            classes
        };
        CLASSES[usize::from(self.pitch as u8)].into()
    }

    /// The pitch as a symbol below 128.
    pub(crate) fn symbol(self) -> u8 {
        self.pitch.wrapping_sub(*Self::RANGE.start()) as u8 & 127
    }
}
