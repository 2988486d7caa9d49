//! Reads the files that pieces come in. Nothing here touches the file system.

mod entry;
mod export;
mod fields;
mod json;
mod layout;
mod midi;
mod musicxml;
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
mod xml;

use std::io::{BufReader, Read};
use std::ops::ControlFlow;

use entry::Sink;
pub use entry::{Entry, MAX_DOCUMENT_BYTES, MAX_PIECE_BYTES, Row, Skip};
pub(crate) use privacy::is_private_name;

use crate::Piece;
use crate::notation::{Dialect, Hints, ReadError};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// Told by its content, since spreadsheets save tables as `.txt` too.
    Any,
    Gabc,
    Json,
    Midi,
    Table,
    Xml,
}

impl Format {
    fn of(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "txt" | "text" | "sargam" | "volpiano" => Self::Any,
            "gabc" => Self::Gabc,
            "jsonl" | "ndjson" | "json" => Self::Json,
            "csv" | "tsv" => Self::Table,
            "mid" | "midi" => Self::Midi,
            // A compressed score is refused by name, where an unknown extension would only be counted.
            "xml" | "musicxml" | "mxl" => Self::Xml,
            _ => return None,
        })
    }
}

/// Whether a file's extension names a format.
pub(crate) fn has_known_extension(name: &str) -> bool {
    Format::of(name).is_some()
}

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
    text::read("notes", text, None, hints).map_err(|error| if hints.private { privacy::conceal(error) } else { error })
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
    let magic = stream::head(&mut *input, 4)?;
    if magic == b"PK\x03\x04" {
        return Err(ReadError::new("this is a compressed file: save it as CSV, text or uncompressed MusicXML"));
    }
    let input = magic.as_slice().chain(input);
    if magic == midi::MAGIC {
        return Ok(each(midi::read(name, &stream::bytes(input, MAX_PIECE_BYTES)?, hints).into(), None));
    } else if format == Format::Midi {
        return Err(ReadError::new("this is not a standard MIDI file: it does not start with MThd"));
    }
    let mut input = stream::decode(input).map_err(stream::failed)?;
    let head = stream::head(&mut input, stream::HEAD)?;
    let input = head.as_slice().chain(input);
    let start = &*String::from_utf8_lossy(&head);
    if start.contains('\0') {
        return Err(ReadError::new(stream::NOT_TEXT));
    }
    if format == Format::Json || format == Format::Any && json::is_evident(start) {
        return json::read(name, start, BufReader::new(input), hints, each);
    }
    if format == Format::Xml || format == Format::Any && xml::is_evident(start) {
        return Ok(each(read_xml(name, &stream::text(input, MAX_DOCUMENT_BYTES)?, hints).into(), None));
    }
    if format == Format::Table || format == Format::Any && table::is_evident(start, hints) {
        return table::read(name, start, input, hints, each);
    }
    let dialect = (format == Format::Gabc).then_some(Dialect::Gabc);
    let piece = text::read(name, &stream::text(input, MAX_PIECE_BYTES)?, dialect, hints)?;
    Ok(each(Entry::Piece(piece), None))
}

fn read_xml(name: &str, text: &str, hints: &Hints) -> Result<Piece, ReadError> {
    let document = xml::parse(text)?;
    let (root, privacy) = (document.root_element(), xml::privacy(&document)?);
    let fields = fields::Fields::under(privacy.clone());
    let piece = match root.tag_name().name().to_ascii_lowercase().as_str() {
        "swarlipi" => sangeet::read(name, root, fields, hints),
        "score-partwise" => musicxml::read(name, root, fields, hints),
        "score-timewise" => Err(xml::error(root, "timewise MusicXML is not read: save the score partwise")),
        _ => Err(xml::error(root, "this XML is neither SANGEET nor MusicXML").with_text(root.tag_name().name())),
    };
    piece.map_err(|error| privacy.guard(error))
}
