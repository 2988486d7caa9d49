//! What a caller can say about a text before it is read.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use super::plain::Plain;
use super::staff::PitchName;
use crate::melody::WHITE_KEYS;
use crate::melody::{Dialect, Tradition, named};

/// What is known about a text before it is read. The default is to go by the evidence.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Its tradition.
    pub tradition: Option<Tradition>,
    /// Its dialect.
    pub dialect: Option<Dialect>,
    /// Where Sa lies, for a raga in Western pitches.
    pub tonic: Option<Tonic>,
    /// How long a chant's flat lasts.
    pub flat_scope: FlatScope,
    /// Whether any mark that cannot be read is an error. Otherwise a few in a long piece become gaps, with notices.
    pub strict: bool,
    /// Whether every piece is private, whatever it says. Errors then quote nothing of it.
    pub private: bool,
    /// The column or field that holds the melody, in place of those with the usual names.
    pub column: Option<String>,
    /// Whether a row's piece keeps the row's other columns, and a Cantus row its text.
    pub keep_columns: bool,
    /// Whether a piece keeps each note's line and column.
    pub keep_places: bool,
    /// The time, by which a piece that is to be published later is known to be private. The readers have no clock, so
    /// without it any date counts as past. Whatever reads from a disk fills it in.
    pub now: Option<SystemTime>,
}

/// How long an accidental lasts in chant. No protocol says, and editors differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FlatScope {
    /// The notation's own custom: `Bar` in Volpiano and `Word` in gabc.
    #[default]
    Customary,
    /// For one note.
    Note,
    /// Until the word or the bar ends.
    Word,
    /// Until the next bar of any size.
    Bar,
    /// Until a natural, in every octave.
    Natural,
    /// Not at all: only the staff position is read.
    Ignore,
}

impl FlatScope {
    const NAMES: [(&str, Self); 6] = [
        ("customary", Self::Customary),
        ("note", Self::Note),
        ("word", Self::Word),
        ("bar", Self::Bar),
        ("natural", Self::Natural),
        ("ignore", Self::Ignore),
    ];
}

impl fmt::Display for FlatScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

impl FromStr for FlatScope {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named("flat scope", &Self::NAMES, name)
    }
}

/// The pitch of Sa. It parses from `unknown`, `C#` or `Db4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tonic {
    /// Sa may be any note.
    Unknown,
    /// Semitones above C, in whichever octave suits the melody.
    Class(u8),
    /// Madhya Sa, in semitones above middle C.
    Pitch(i8),
}

impl FromStr for Tonic {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim();
        let bytes = Plain::new(name).bytes;
        match PitchName::parse(&bytes) {
            Some((PitchName { degree, accidental, octave }, length)) if length == bytes.len() => {
                let step = WHITE_KEYS[usize::from(degree)] + accidental;
                Ok(octave
                    .map_or(Self::Class(step.rem_euclid(12) as u8), |octave| Self::Pitch(12 * (octave - 4) + step)))
            }
            _ if name.eq_ignore_ascii_case("unknown") => Ok(Self::Unknown),
            _ => Err(format!("unknown tonic {name:?}: give a pitch such as C# or Db4, or unknown")),
        }
    }
}
