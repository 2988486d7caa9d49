//! Reads notation as people write it.

mod chant;
mod error;
pub mod escape;
mod gabc;
mod hints;
mod mode;
mod phrase;
mod places;
mod plain;
mod psalmody;
mod sargam;
mod staff;
mod volpiano;

pub(crate) use error::lines;
pub use error::{Cause, ReadError};
pub(crate) use gabc::divider as gabc_divider;
pub use hints::{FlatScope, Hints, Tonic};
pub(crate) use mode::{mode_ending, mode_field};
pub(crate) use phrase::{Phrase, read_phrase};
pub(crate) use places::Locator;
pub(crate) use sargam::{Part, parts, raga_named};
pub(crate) use staff::from_staff;
pub(crate) use volpiano::is_evident as is_volpiano;

use crate::Tradition;
pub use crate::melody::{Dialect, Lyrics, Notice, NoticeKind, Reading, Role, Section, SectionKind};

/// The most notes that one piece may have.
pub const MAX_NOTES: usize = 100_000;
/// The most bytes that the text of one piece may have.
pub const MAX_TEXT: usize = 4 << 20;
/// The most cells or notes in a hundred that may be unreadable.
const UNREAD_PERCENT: usize = 3;

/// Reads one melody. Whatever the hints leave open is settled by the text.
///
/// ```
/// use pakad::notation::{Dialect, Hints, read};
///
/// let reading = read("Raag Kafi\nSa Re Ga(k) Ma Pa", &Hints::default())?;
/// assert_eq!(reading.melody.names(), "S R g m P");
/// assert_eq!((reading.dialect, reading.passed_over), (Dialect::Syllables, vec![1]));
/// # Ok::<(), pakad::notation::ReadError>(())
/// ```
///
/// # Errors
///
/// If there are no notes, a line of notes has something else in it, the text could mean different notes, or it is
/// past [`MAX_NOTES`] or [`MAX_TEXT`].
pub fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    check_size(text)?;
    let dialect = match hints.dialect {
        Some(dialect) => Some(dialect),
        None if gabc::is_evident(text) => Some(Dialect::Gabc),
        None if volpiano::is_evident(text) => Some(Dialect::Volpiano),
        None if hints.tradition == Some(Tradition::Chant) => Some(chant_dialect(text)?),
        None => None,
    };
    if let (Some(dialect), Some(tradition)) = (dialect, hints.tradition)
        && dialect.tradition().is_some_and(|own| own != tradition)
    {
        return Err(ReadError::new(format!(
            "the tradition is {tradition}, but {dialect} is not a {tradition} notation"
        )));
    }
    match dialect {
        Some(Dialect::Volpiano) => volpiano::read(text, hints),
        Some(Dialect::Gabc) => gabc::read(text, hints),
        Some(file @ (Dialect::Midi | Dialect::MusicXml)) => {
            Err(ReadError::new(format!("{file} is a kind of file, not a dialect of text: give the file itself")))
        }
        _ => sargam::read(text, &Hints { dialect, ..hints.clone() }),
    }
}

/// The dialect of a chant that has no clef. Nearly every letter is a note in Volpiano, so it must look the part.
fn chant_dialect(text: &str) -> Result<Dialect, ReadError> {
    let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
    let unspaced = text.trim_start().starts_with('1') || !text.trim().contains(' ') || text.contains("--");
    if sargam::is_western(text) {
        Ok(Dialect::Western)
    } else if text.contains(")(") || text.contains(") ") && !text.contains('-') {
        Ok(Dialect::Gabc)
    } else if unspaced && count(u8::is_ascii_lowercase) >= count(u8::is_ascii_uppercase) {
        Ok(Dialect::Volpiano)
    } else {
        Err(ReadError::new("no notes were found: a chant is read from Volpiano, gabc or Western note names")
            .because(Cause::NoNotes))
    }
}

/// Reads the Omenad keys of a SANGEET sheet, with `|` between vibhags. Every line is notes, and stray keys are let by.
pub(crate) fn read_sangeet(text: &str) -> Result<Reading, ReadError> {
    check_size(text)?;
    sargam::read_sangeet(text)
}

fn check_size(text: &str) -> Result<(), ReadError> {
    let too_many_lines = || error::lines(text.as_bytes()).filter(|line| !line.is_empty()).nth(MAX_NOTES).is_some();
    if text.len() > MAX_TEXT || (text.len() > MAX_NOTES && too_many_lines()) {
        let message = format!("the text of a piece may have at most {} MiB and {MAX_NOTES} lines", MAX_TEXT >> 20);
        return Err(ReadError::new(message));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
