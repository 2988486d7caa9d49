//! What the fuzz targets check of everything that is read.

use std::ops::ControlFlow;

use pakad::formats::{self, Entry};
use pakad::notation::{Hints, MAX_NOTES, ReadError, Reading, Tonic};
use pakad::{Note, Representation};

/// Reads bytes as a file of this name.
pub fn read_file(name: &str, bytes: &[u8]) {
    read_within(name, bytes, bytes.len());
}

/// The same for a document, whose places are those of its converted text.
pub fn read_document(name: &str, bytes: &[u8]) {
    read_within(name, bytes, formats::MAX_DOCUMENT_BYTES);
}

fn read_within(name: &str, bytes: &[u8], length: usize) {
    let hints = Hints { tonic: Some(Tonic::Class(1)), ..Hints::default() };
    let _ = formats::read(name, bytes, &hints, |entry| {
        match entry {
            Entry::Piece(piece) => check_reading(&piece.reading),
            Entry::Bad(error) => check_error(&error, length),
            Entry::Skipped(_) => {}
        }
        ControlFlow::Continue(())
    });
}

/// A reading has notes, all in range, and a span for each or for none.
pub fn check_reading(reading: &Reading) {
    let notes = &reading.melody.notes;
    assert!((1..=MAX_NOTES).contains(&notes.len()));
    assert!(
        notes.iter().flat_map(|note| note.grace.into_iter().chain([note.pitch])).all(|at| Note::RANGE.contains(&at))
    );
    assert!(reading.spans.is_empty() || reading.spans.len() == notes.len());
    assert_eq!(reading.melody.names().split(' ').count(), reading.melody.symbols(Representation::Intervals).len());
    // Sections follow one another, and cover all the notes.
    let end = reading.sections.iter().try_fold(0, |end, it| (it.notes.start == end).then_some(it.notes.end));
    assert!(reading.sections.is_empty() || end == Some(notes.len()));
    let _ = reading.lyrics.sung_to(0..notes.len());
    reading.alternative.iter().for_each(|other| check_reading(other));
}

/// An error's place lies within its input, and it is harmless on a terminal.
pub fn check_error(error: &ReadError, length: usize) {
    assert!([error.line, error.column].into_iter().flatten().all(|at| (1..=length + 1).contains(&at)), "{error}");
    assert!(!error.to_string().contains(char::is_control));
}
