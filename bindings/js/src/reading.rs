//! A piece as JavaScript sees it: note by note, with places in UTF-16 code units.

use pakad::notation::{Dialect, Reading};
use pakad::{Boundary, Piece, Tradition};
use serde::Serialize;

#[derive(Serialize)]
pub struct PieceAsRead<'a> {
    id: &'a str,
    title: Option<&'a str>,
    label: Option<&'a str>,
    tradition: Tradition,
    tonic_known: bool,
    #[serde(flatten)]
    reading: Notes,
    passed_over: &'a [usize],
    alternative: Option<Notes>,
}

#[derive(Serialize)]
struct Notes {
    dialect: Dialect,
    notes: Vec<Note>,
}

#[derive(Serialize)]
struct Note {
    name: String,
    pitch: i8,
    starts_phrase: bool,
    span: Option<std::ops::Range<u32>>,
}

impl<'a> PieceAsRead<'a> {
    /// `text` is the string that the piece was read from, if it was.
    pub fn new(piece: &'a Piece, text: Option<&str>) -> Self {
        let offsets = text.map(utf16_offsets).unwrap_or_default();
        Self {
            id: &piece.id,
            title: piece.title.as_deref(),
            label: piece.label.as_deref(),
            tradition: piece.melody().tradition,
            tonic_known: piece.tonic_known,
            reading: Notes::new(&piece.reading, &offsets),
            passed_over: &piece.reading.passed_over,
            alternative: piece.reading.alternative.as_deref().map(|reading| Notes::new(reading, &offsets)),
        }
    }
}

impl Notes {
    fn new(reading: &Reading, offsets: &[u32]) -> Self {
        let offset = |byte: u32| offsets.get(byte as usize).copied();
        let notes = reading.melody.notes.iter().enumerate().map(|(at, note)| Note {
            name: note.name(reading.melody.tradition),
            pitch: note.pitch,
            starts_phrase: note.boundary >= Boundary::Phrase,
            span: reading.spans.get(at).and_then(|span| Some(offset(span.start)?..offset(span.end)?)),
        });
        Self { dialect: reading.dialect, notes: notes.collect() }
    }
}

/// The UTF-16 offset of each byte's character, and then of the end.
fn utf16_offsets(text: &str) -> Vec<u32> {
    let (mut offsets, mut units) = (Vec::with_capacity(text.len() + 1), 0);
    for character in text.chars() {
        offsets.extend(std::iter::repeat_n(units, character.len_utf8()));
        units += character.len_utf16() as u32;
    }
    offsets.push(units);
    offsets
}
