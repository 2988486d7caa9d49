//! Reads notation as people write it.

use std::ops::Range;

use crate::{Melody, Tradition};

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

/// What is known about a text before it is read. The default is to go by the evidence.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Its tradition.
    pub tradition: Option<Tradition>,
    /// Its dialect.
    pub dialect: Option<Dialect>,
}

/// A melody, and how it was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The notes.
    pub melody: Melody,
    /// The dialect that was used.
    pub dialect: Dialect,
    /// The bytes of the text that each note came from. Empty where there is no text.
    pub spans: Vec<Range<u32>>,
    /// The lines, counted from 1, that were not taken as notes.
    pub passed_over: Vec<usize>,
    /// The other reading, where the spelling cannot settle the dialect.
    pub alternative: Option<Box<Reading>>,
}

/// Why a text or a file could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    /// The file, if there is one.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column, in characters counted from 1.
    pub column: Option<usize>,
    /// The offending text.
    pub text: Option<String>,
    /// The cause, and what to do about it.
    pub message: String,
}

/// Reads one melody.
pub fn read(_text: &str, _hints: &Hints) -> Result<Reading, ReadError> {
    unimplemented!()
}
