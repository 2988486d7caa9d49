//! A piece as it was read.

use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::melody::{
    Boundary, Caveat, Columns, Dialect, Melody, Notice, Piece, Reading, Role, Section, Tradition, Visibility,
};

/// What `pakad read --json` prints.
#[derive(Serialize)]
pub struct PieceReply<'a> {
    id: &'a str,
    tradition: Tradition,
    #[serde(flatten)]
    reading: Spelled<'a>,
    title: Option<&'a str>,
    label: Option<&'a str>,
    caveat: Option<Caveat>,
    genre: Option<&'a str>,
    ending: Option<&'a str>,
    visibility: Visibility,
    licence: Option<&'a str>,
    source: Option<&'a str>,
    row: Option<usize>,
    tonic_known: bool,
    passed_over: &'a [usize],
    roles: Vec<Line>,
    sections: &'a [Section],
    notices: &'a [Notice],
    alternative: Option<Spelled<'a>>,
    #[serde(skip_serializing_if = "Columns::is_empty")]
    columns: Columns<'a>,
}

#[derive(Serialize)]
struct Line {
    line: usize,
    role: Role,
}

#[derive(Serialize)]
struct Spelled<'a> {
    dialect: Dialect,
    notes: Notes<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Notes<'a> {
    /// They are spelled only when they are written, since a caller may want one other field.
    #[serde(serialize_with = "names")]
    Names(&'a Melody),
    OneByOne(Vec<Note>),
}

fn names<S: Serializer>(melody: &Melody, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&melody.names())
}

#[derive(Serialize)]
struct Note {
    name: String,
    pitch: i8,
    beats: f32,
    starts_phrase: bool,
    span: Option<Range<u32>>,
}

impl<'a> PieceReply<'a> {
    /// With the notes as one string of names.
    pub fn new(piece: &'a Piece) -> Self {
        Self::with(piece, |reading| Notes::Names(&reading.melody))
    }

    /// With an object for each note, for an app that draws or plays them. `offset` turns a byte of the text that the
    /// piece was read from into the app's own count, or gives `None` if the app has no such text.
    pub fn note_by_note(piece: &'a Piece, offset: impl Fn(u32) -> Option<u32>) -> Self {
        Self::with(piece, |reading| {
            let notes = reading.melody.notes.iter().enumerate().map(|(at, note)| Note {
                name: note.name(reading.melody.tradition),
                pitch: note.pitch,
                beats: f32::from(note.length) / f32::from(crate::melody::Note::BEAT),
                starts_phrase: note.boundary >= Boundary::Phrase,
                span: reading.spans.get(at).and_then(|span| Some(offset(span.start)?..offset(span.end)?)),
            });
            Notes::OneByOne(notes.collect())
        })
    }

    fn with(piece: &'a Piece, notes: impl Fn(&'a Reading) -> Notes<'a>) -> Self {
        let spelled = |reading: &'a Reading| Spelled { dialect: reading.dialect, notes: notes(reading) };
        let reading = &piece.reading;
        Self {
            id: &piece.id,
            tradition: reading.melody.tradition,
            reading: spelled(reading),
            title: piece.title.as_deref(),
            label: piece.label.as_deref(),
            caveat: piece.caveat,
            genre: piece.genre.as_deref(),
            ending: piece.ending.as_deref(),
            visibility: piece.visibility,
            licence: piece.licence.as_deref(),
            source: piece.source.as_deref(),
            row: piece.row,
            tonic_known: piece.tonic_known,
            passed_over: &reading.passed_over,
            roles: reading.roles.iter().map(|&(line, role)| Line { line, role }).collect(),
            sections: &reading.sections,
            notices: &reading.notices,
            alternative: reading.alternative.as_deref().map(spelled),
            columns: Columns::of(piece),
        }
    }
}
