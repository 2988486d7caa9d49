//! What a caller can say about a text before it is read.

use std::fmt;
use std::str::FromStr;

use super::plain::Plain;
use super::staff::{PitchName, STEPS};
use crate::Tradition;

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
}

/// A way of writing notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// Twelve letters: small is komal, `m` is shuddha and `M` is tivra.
    Sargam,
    /// Twelve letters, with `M` as shuddha.
    SargamM,
    /// The keys of the Omenad fonts.
    Omenad,
    /// `Sa Re Ga`.
    Syllables,
    /// Devanagari, Bengali or Gurmukhi.
    Indic,
    /// `C4 D4 Eb4`.
    Western,
    /// The Cantus Database's font.
    Volpiano,
    /// Gregorio's notation.
    Gabc,
    /// A MIDI file.
    Midi,
    /// A MusicXML file.
    MusicXml,
}

impl Dialect {
    const NAMES: [(&str, Self); 10] = [
        ("sargam", Self::Sargam),
        ("sargam-m", Self::SargamM),
        ("omenad", Self::Omenad),
        ("syllables", Self::Syllables),
        ("indic", Self::Indic),
        ("western", Self::Western),
        ("volpiano", Self::Volpiano),
        ("gabc", Self::Gabc),
        ("midi", Self::Midi),
        ("musicxml", Self::MusicXml),
    ];

    /// The tradition that it belongs to, or `None` for Western pitches, which serve both.
    pub fn tradition(self) -> Option<Tradition> {
        match self {
            Self::Sargam | Self::SargamM | Self::Omenad | Self::Syllables | Self::Indic => Some(Tradition::Raga),
            Self::Volpiano | Self::Gabc => Some(Tradition::Chant),
            Self::Western | Self::Midi | Self::MusicXml => None,
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named("dialect", &Self::NAMES, name)
    }
}

impl serde::Serialize for Dialect {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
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

fn named<T: Copy>(kind: &str, table: &[(&str, T)], name: &str) -> Result<T, String> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|&(known, _)| known).collect();
        format!("unknown {kind} {name:?}: use one of {}", names.join(", "))
    })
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
                let step = STEPS[usize::from(degree)] + accidental;
                Ok(octave
                    .map_or(Self::Class(step.rem_euclid(12) as u8), |octave| Self::Pitch(12 * (octave - 4) + step)))
            }
            _ if name.eq_ignore_ascii_case("unknown") => Ok(Self::Unknown),
            _ => Err(format!("unknown tonic {name:?}: give a pitch such as C# or Db4, or unknown")),
        }
    }
}
