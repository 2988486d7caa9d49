//! The one melody type that both traditions share.

use serde::{Deserialize, Serialize};

/// The twelve swaras in Pakad's own spelling, by semitones above Sa.
pub(crate) const SWARAS: [&str; 12] = ["S", "r", "R", "g", "G", "m", "M", "P", "d", "D", "n", "N"];

/// The twelve Western pitch classes, by semitones above C.
pub(crate) const STEPS: [&str; 12] = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];

/// A repertoire, with its own notations, labels and theory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tradition {
    /// Hindustani music, labelled by raga.
    Raga,
    /// Gregorian chant, labelled by church mode.
    Chant,
}

impl std::fmt::Display for Tradition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Raga => "raga",
            Self::Chant => "chant",
        })
    }
}

impl std::str::FromStr for Tradition {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "raga" => Ok(Self::Raga),
            "chant" => Ok(Self::Chant),
            _ => Err(format!("unknown tradition {name:?}: use raga or chant")),
        }
    }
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
    /// In chant, -1 for a flat and 1 for a sharp. `pitch` includes it; it only keeps the staff position.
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

    /// The pitch without its octave, 0 to 11.
    pub fn class(self) -> usize {
        self.pitch.rem_euclid(12) as usize
    }

    /// The pitch as a symbol below 128.
    pub(crate) fn symbol(self) -> u8 {
        self.pitch.wrapping_sub(*Self::RANGE.start()) as u8 & 127
    }

    /// Its name: `N,` or `S'` in a raga, `Bb4` in a chant.
    pub fn name(self, tradition: Tradition) -> String {
        match tradition {
            Tradition::Raga => {
                let octave = self.pitch.div_euclid(12);
                let mark = if octave < 0 { "," } else { "'" };
                format!("{}{}", SWARAS[self.class()], mark.repeat(octave.unsigned_abs().into()))
            }
            Tradition::Chant => {
                let natural = i32::from(self.pitch) - i32::from(self.accidental);
                let sign = ["b", "", "#"][(self.accidental.signum() + 1) as usize];
                format!("{}{sign}{}", STEPS[natural.rem_euclid(12) as usize], natural.div_euclid(12) + 4)
            }
        }
    }
}

/// A way to turn notes into the symbols that the segmenter and the classifier see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Representation {
    /// One symbol for each pitch; liquescents have their own.
    #[default]
    Pitches,
    /// The semitones from the note before. The first note counts as a unison.
    Intervals,
    /// Pitches, with each run of one symbol merged.
    Collapsed,
}

/// The notes of one piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Melody {
    /// The tradition, which says what pitch 0 is.
    pub tradition: Tradition,
    /// The main notes, in order.
    pub notes: Vec<Note>,
}

impl Melody {
    /// The names of the main notes, space-separated.
    pub fn names(&self) -> String {
        self.notes.iter().map(|note| note.name(self.tradition)).collect::<Vec<_>>().join(" ")
    }

    /// The melody as symbols: one for each note, unless repeats are collapsed.
    pub fn symbols(&self, representation: Representation) -> Vec<u8> {
        let pitches = self.notes.iter().map(|note| note.symbol() | u8::from(note.liquescent) << 7);
        match representation {
            Representation::Pitches => pitches.collect(),
            Representation::Collapsed => {
                let mut symbols: Vec<u8> = pitches.collect();
                symbols.dedup();
                symbols
            }
            Representation::Intervals => {
                let before = self.notes.first().into_iter().chain(&self.notes);
                before.zip(&self.notes).map(|(from, to)| (128 + to.symbol()) - from.symbol()).collect()
            }
        }
    }
}
