//! Tells a document of music from one about something else, where a stray `S` or `R2` would pass for faulty notes.

use std::ops::ControlFlow;

use crate::Tradition;
use crate::formats::entry::{Entry, Row};
use crate::formats::kind::Format;
use crate::formats::plain;
use crate::notation::{self, Cause, Hints, ReadError, Tonic};

/// How many bytes at a text's start are searched for a phrase.
pub(super) const SEARCHED: usize = 1 << 20;
/// The fewest notes that make a line music beyond doubt.
const PHRASE: usize = 6;
/// With no such line, a melody is taken for chance if the text has more words than this for each of its notes.
const WORDS_PER_NOTE: usize = 20;

/// Whether a line, or a cell of one, is a phrase by itself.
fn has_a_phrase(text: &str, hints: &Hints) -> bool {
    let hints = Hints { tonic: Some(Tonic::Unknown), strict: false, ..hints.clone() };
    let is_phrase = |line: &str| {
        let words = line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        (words >= 4 || line.contains("--"))
            && notation::read(line, &hints).is_ok_and(|reading| {
                let notes = &reading.melody.notes;
                let classes = notes.iter().fold(0u16, |classes, note| classes | 1 << note.class());
                // A chant's line has its words among its notes.
                let spanned: usize = reading.spans.iter().map(|span| span.len()).sum();
                let letters: usize = line.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum();
                let is_mostly_notes = reading.melody.tradition == Tradition::Chant || 3 * spanned >= 2 * letters;
                notes.len() >= PHRASE && is_mostly_notes && classes.count_ones() >= 3
            })
    };
    // A row may open with its name.
    let in_cells =
        |line: &str| line.split_once('\t').is_some_and(|(_, rest)| is_phrase(rest) || line.split('\t').any(is_phrase));
    text.lines().any(|line| is_phrase(line) || in_cells(line))
}

/// The first error, and the notes of all the pieces.
fn trial(format: Format, text: &str, hints: &Hints) -> (Option<ReadError>, usize) {
    let (mut first, mut notes) = (None, 0);
    let mut each = |entry, _: Option<&Row>| {
        match entry {
            Entry::Piece(piece) => notes += piece.melody().notes.len(),
            Entry::Bad(error) => _ = first.get_or_insert(error),
            Entry::Skipped(_) => {}
        }
        ControlFlow::Continue(())
    };
    let error = plain::read("", format, &mut text.as_bytes(), hints, &mut each).err();
    (first.or(error), notes)
}

/// Why a file gives no piece, if it is not about music. `page` is the start of the same text, as lines and tabs.
pub(super) fn lacks_music(format: Format, text: &str, page: &str, hints: &Hints) -> Option<ReadError> {
    if format == Format::Xml || has_a_phrase(page, hints) {
        return None;
    }
    let (error, notes) = trial(format, text, hints);
    let is_chance = notes == 0 || notes < 4 * PHRASE && page.split_whitespace().count() > WORDS_PER_NOTE * notes;
    // A short tune in Western names is still a tune.
    let is_short = page.split_whitespace().count() < WORDS_PER_NOTE;
    let wants_tonic = is_short && error.as_ref().is_some_and(|error| error.cause == Cause::NoTonic);
    (is_chance && !wants_tonic).then(|| error.unwrap_or_else(ReadError::no_notes).because(Cause::NoNotes))
}
