//! Reads notation as people write it.

mod chant;
mod error;
mod hints;
mod mode;
mod sargam;
mod staff;
mod volpiano;

use std::ops::Range;

pub use error::ReadError;
pub use hints::{Dialect, FlatScope, Hints, Tonic};
pub(crate) use mode::mode_field;
pub(crate) use staff::from_staff;

use crate::Melody;

/// The most notes that one piece may have.
pub const MAX_NOTES: usize = 100_000;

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

impl Reading {
    /// A reading with no text behind it.
    pub fn new(melody: Melody, dialect: Dialect) -> Self {
        Self { melody, dialect, spans: Vec::new(), passed_over: Vec::new(), alternative: None }
    }
}

/// Reads one melody.
pub fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    let chant = hints.tradition == Some(crate::Tradition::Chant);
    match hints.dialect {
        Some(Dialect::Volpiano) => volpiano::read(text, hints),
        None if chant || volpiano::is_evident(text) => volpiano::read(text, hints),
        dialect => sargam::read(text, dialect, false),
    }
}

/// Reads the Omenad keys of a SANGEET sheet, with `|` between vibhags. Every line is notes, and stray keys are let by.
pub(crate) fn read_sangeet(text: &str) -> Result<Reading, ReadError> {
    sargam::read(text, Some(Dialect::Omenad), true)
}
