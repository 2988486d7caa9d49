//! Gives a job the pieces of a text or of a file, and sends on what was skipped or could not be read.

use pakad::api::{Error, PieceReply, Tally};
use pakad::formats::{self, Entry, Row};
use pakad::notation::Hints;
use pakad::{Piece, ReadError};
use serde::{Deserialize, Serialize};

use crate::host::{self, Incoming, Stop};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// The name of the file that it is. Without one, it is a text.
    pub file: Option<String>,
    /// Whether JavaScript has it as a string, in which notes have places.
    #[serde(default)]
    is_string: bool,
    /// Whether a text may hold several pieces.
    #[serde(default)]
    several: bool,
    /// Stop after this many pieces.
    limit: Option<usize>,
    /// How many entries were answered before something had to be fetched. Each is answered with one message.
    #[serde(default)]
    after: usize,
}

/// A job's part: it sends one message for a piece, unless it fails.
pub type Each<'a> = &'a mut dyn FnMut(Piece, &Places) -> Result<(), Stop>;

/// The UTF-16 offset of each byte of the text that the readers saw, and then of its end.
#[derive(Default)]
pub struct Places(Vec<u32>);

impl Places {
    /// A file loses its byte order mark and the CR of each CRLF as it is read.
    fn new(text: &str, is_file: bool) -> Self {
        let (mut offsets, mut units) = (Vec::with_capacity(text.len() + 1), 0);
        for (at, character) in text.char_indices() {
            let is_lost = character == '\u{feff}' && at == 0 || character == '\n' && text[..at].ends_with('\r');
            offsets.extend(std::iter::repeat_n(units, if is_file && is_lost { 0 } else { character.len_utf8() }));
            units += character.len_utf16() as u32;
        }
        offsets.push(units);
        Self(offsets)
    }

    pub fn reply<'a>(&self, piece: &'a Piece) -> PieceReply<'a> {
        // The places of a row's notes are counted in its cell.
        PieceReply::note_by_note(piece, |byte| self.0.get(byte as usize).copied().filter(|_| piece.row.is_none()))
    }
}

/// An entry that gave no piece.
#[derive(Serialize)]
struct Lost<T> {
    #[serde(flatten)]
    why: T,
    row: Option<usize>,
    id: Option<String>,
    title: Option<String>,
}

impl<T> Lost<T> {
    fn new(why: T, row: Option<&Row>) -> Self {
        let [id, title] = [Row::id, Row::title].map(|field| row.and_then(field).map(String::from));
        Self { why, row: row.map(|row| row.number), id, title }
    }
}

#[derive(Serialize)]
struct Skip {
    reason: String,
}

impl Input {
    pub fn each(&self, hints: &Hints, each: Each) -> Result<(), Stop> {
        let text = self.is_string.then(Incoming::text);
        let has_places = |text: &&String| text.len() <= formats::MAX_PIECE_BYTES;
        let places = text.as_ref().filter(has_places).map(|text| Places::new(text, self.file.is_some()));
        let (places, name) = (places.unwrap_or_default(), self.file.as_deref().unwrap_or("notes"));
        let (mut tally, mut entries) = (Tally::default(), 0);
        let mut take = |entry: Entry, row: Option<&Row>| {
            let skip = if let Entry::Skipped(skip) = entry { Some(Skip { reason: skip.to_string() }) } else { None };
            let bad = |error: Error| host::send("error", Lost::new(error, row));
            entries += 1;
            match tally.take(name, entry, row) {
                _ if entries <= self.after => Ok(()),
                Some(Ok(piece)) => match each(piece, &places) {
                    Err(Stop::Failed(error)) => bad(*error),
                    outcome => outcome,
                },
                Some(Err(error)) => bad(error.into()),
                None => host::send("skip", Lost::new(skip, row)),
            }?;
            if Some(tally.pieces) == self.limit { Err(Stop::Enough) } else { Ok(()) }
        };
        let outcome = match (&self.file, text.as_deref()) {
            (Some(name), text) => read_file(name, text, hints, &mut take),
            (None, text) if self.several => {
                formats::read_texts(text.unwrap_or_default(), hints).try_for_each(|piece| take(piece.into(), None))
            }
            (None, text) => take(formats::read_text(text.unwrap_or_default(), hints).into(), None),
        };
        if let Ok(()) | Err(Stop::Enough) = outcome {
            host::send("tally", (&tally, tally.remarks()))?;
        }
        outcome
    }

    /// Says which piece of a file an error is about.
    pub fn naming(&self, piece: &Piece, error: ReadError) -> ReadError {
        if self.file.is_some() { error.in_file(&piece.id) } else { error }
    }
}

type Take<'a> = &'a mut dyn FnMut(Entry, Option<&Row>) -> Result<(), Stop>;

#[cfg(feature = "full")]
fn read_file(name: &str, text: Option<&str>, hints: &Hints, take: Take) -> Result<(), Stop> {
    use std::io::{BufReader, Read};
    use std::ops::ControlFlow;

    let mut outcome = Ok(());
    let bytes = text.unwrap_or_default().as_bytes().chain(BufReader::new(Incoming));
    let _ = formats::read_rows(name, bytes, hints, |entry, row| {
        outcome = take(entry, row);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome
}

#[cfg(not(feature = "full"))]
fn read_file(_: &str, _: Option<&str>, _: &Hints, _: Take) -> Result<(), Stop> {
    Err(Stop::Needs(host::Need::Full))
}
