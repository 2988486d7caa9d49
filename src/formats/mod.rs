//! Reads the files that pieces come in. Nothing here touches the file system.

#[cfg(feature = "documents")]
mod documents;
mod entry;
mod excerpt;
mod export;
mod fields;
mod gabc;
mod json;
mod kind;
mod layout;
mod midi;
mod musicxml;
mod places;
mod plain;
mod privacy;
mod row;
mod sangeet;
mod score;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod volpiano;
mod xml;

use std::io::Read;
use std::ops::ControlFlow;

#[cfg(feature = "documents")]
pub use documents::{MAX_ARCHIVE_BYTES, PlainFile, convert};
use entry::Sink;
pub use entry::{Entry, MAX_DOCUMENT_BYTES, MAX_PIECE_BYTES, Row, Skip};
use kind::Format;
#[cfg(feature = "pipeline")]
pub(crate) use kind::{has_known_extension, is_document};
pub(crate) use privacy::is_private_name;

use crate::Piece;
use crate::notation::{Cause, Hints, ReadError};

/// Reads one piece from notation with optional `key: value` headers, or from the text of a gabc file.
///
/// Spans and line numbers refer to the whole text. Without an `id` header, the id is `notes`.
///
/// ```
/// let piece = pakad::formats::read_text("raga: Yaman\nN, R G m P", &Default::default())?;
/// assert_eq!(piece.label.as_deref(), Some("Yaman"));
/// assert_eq!(piece.melody().notes.len(), 5);
/// # Ok::<(), pakad::notation::ReadError>(())
/// ```
pub fn read_text(text: &str, hints: &Hints) -> Result<Piece, ReadError> {
    if text.len() > MAX_PIECE_BYTES {
        return Err(stream::too_large("text", MAX_PIECE_BYTES));
    }
    excerpt::only(read_texts(text, hints))
}

/// Reads each piece of a text that may hold several, as [`read_text`] reads one. Their ids end with their lines.
pub fn read_texts<'a>(text: &'a str, hints: &'a Hints) -> impl Iterator<Item = Result<Piece, ReadError>> + 'a {
    let pieces = plain::pieces("notes", text, Format::Page, hints);
    pieces.map(|piece| piece.map_err(|error| if hints.private { privacy::conceal(error) } else { error }))
}

/// Reads every piece in one file, until `each` breaks.
///
/// The extension of `name` gives the format, or failing that the content does. `name` also goes into errors, and into
/// the ids of pieces that have none. Rows are streamed, and a bad one does not stop the rest.
pub fn read(
    name: &str,
    input: impl Read,
    hints: &Hints,
    mut each: impl FnMut(Entry) -> ControlFlow<()>,
) -> ControlFlow<()> {
    read_rows(name, input, hints, |entry, _| each(entry))
}

/// Like [`read`], and gives the row that each entry came from, if the file has rows.
pub fn read_rows(
    name: &str,
    mut input: impl Read,
    hints: &Hints,
    mut each: impl FnMut(Entry, Option<&Row>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut each = |entry, row: Option<&Row>| each(Entry::in_file(entry, name, row, hints.private), row);
    read_file(name, &mut input, hints, &mut each).unwrap_or_else(|error| each(Entry::Bad(error), None))
}

/// An error here ends the file.
fn read_file(name: &str, input: &mut dyn Read, hints: &Hints, each: Sink) -> Result<ControlFlow<()>, ReadError> {
    let format = Format::of(name).unwrap_or(Format::Any);
    let start = stream::head(&mut *input, xml::DECLARATION)?;
    let input = &mut start.as_slice().chain(input);
    Format::refuse_binary(&start)?;
    if midi::is_evident(&start) {
        return Ok(each(midi::read(name, &stream::bytes(input, MAX_PIECE_BYTES)?, hints).into(), None));
    }
    match format {
        _ if start.starts_with(kind::ZIP) => read_document(name, input, hints, each),
        Format::Midi => Err(ReadError::new("this is not a standard MIDI file: it does not start with MThd")),
        // Some programs save a score as `.mxl` without compressing it.
        Format::Archive if !kind::is_document(name) => plain::read(name, Format::Xml, input, hints, each),
        Format::Archive | Format::Html | Format::Markdown => read_document(name, input, hints, each),
        Format::Any if kind::is_html(&start) => read_document(name, input, hints, each),
        _ => match xml::encoding(&start).filter(|label| !label.eq_ignore_ascii_case(b"utf-8")) {
            Some(label) => {
                let bytes = stream::bytes(input, MAX_DOCUMENT_BYTES)?;
                plain::read(name, format, &mut stream::whole(&bytes, label).as_bytes(), hints, each)
            }
            None => plain::read(name, format, input, hints, each),
        },
    }
}

#[cfg(feature = "documents")]
fn read_document(name: &str, input: impl Read, hints: &Hints, each: Sink) -> Result<ControlFlow<()>, ReadError> {
    let bytes = stream::bytes(input, MAX_ARCHIVE_BYTES).map_err(|error| error.because(Cause::Unopened))?;
    documents::read(name, &bytes, hints, each)
}

#[cfg(not(feature = "documents"))]
fn read_document(_: &str, _: impl Read, _: &Hints, _: Sink) -> Result<ControlFlow<()>, ReadError> {
    let message = "this build of Pakad reads no documents: save the file as text, CSV or uncompressed MusicXML";
    Err(ReadError::new(message).because(Cause::Unopened))
}
