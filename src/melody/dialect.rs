//! The names of the traditions, and of the ways in which each is written.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A repertoire, with its own notations, labels and theory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tradition {
    /// Hindustani music, labelled by raga.
    #[default]
    Raga,
    /// Gregorian chant, labelled by church mode.
    Chant,
    /// Carnatic music, labelled by raga.
    Carnatic,
}

impl Tradition {
    /// Every tradition.
    pub const ALL: [Self; 3] = [Self::Raga, Self::Chant, Self::Carnatic];
    const NAMES: [(&str, Self); 4] =
        [("raga", Self::Raga), ("chant", Self::Chant), ("carnatic", Self::Carnatic), ("hindustani", Self::Raga)];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// The dialect that Pakad spells its notes in.
    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Self::Raga => Dialect::Sargam,
            Self::Chant => Dialect::Western,
            Self::Carnatic => Dialect::Swaras,
        }
    }
}

impl fmt::Display for Tradition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Tradition {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named("tradition", &Self::NAMES, name)
    }
}

/// A way of writing notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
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
    /// Carnatic swaras: letters alone, or numbered in the usual sixteen names.
    Swaras,
    /// Carnatic swaras numbered in twelve names, where `G1` and `N1` are the usual `G2` and `N2`.
    Swaras12,
}

impl Dialect {
    const NAMES: [(&str, Self); 12] = [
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
        ("swaras", Self::Swaras),
        ("swaras-12", Self::Swaras12),
    ];

    /// The tradition that it belongs to, or `None` for Western pitches, which serve all.
    pub fn tradition(self) -> Option<Tradition> {
        match self {
            Self::Sargam | Self::SargamM | Self::Omenad | Self::Syllables | Self::Indic => Some(Tradition::Raga),
            Self::Volpiano | Self::Gabc => Some(Tradition::Chant),
            Self::Swaras | Self::Swaras12 => Some(Tradition::Carnatic),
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

pub(crate) fn named<T: Copy>(kind: &str, table: &[(&str, T)], name: &str) -> Result<T, String> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|&(known, _)| known).collect();
        format!("unknown {kind} {name:?}: use one of {}", names.join(", "))
    })
}
