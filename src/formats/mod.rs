//! Reads the files that pieces come in. Nothing here touches the file system.

mod fields;
mod json;
mod midi;
mod musicxml;
mod sangeet;
mod score;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod visibility;
mod xml;

use std::fmt;
use std::io::{BufReader, Read};
use std::ops::ControlFlow;

use crate::Piece;
use crate::notation::{Dialect, Hints, ReadError};

/// The most bytes in one piece's text, in one row, or in a MIDI file. A file may have any number of rows.
pub const MAX_PIECE_BYTES: usize = crate::notation::MAX_TEXT;
/// The most bytes in an XML file or a JSON array, which are read whole.
pub const MAX_DOCUMENT_BYTES: usize = 32 << 20;

/// What a file, or one of its rows, turned out to be.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A piece.
    Piece(Piece),
    /// Nothing to read, and nothing wrong.
    Skipped(Skip),
    /// Something that could not be read.
    Bad(ReadError),
}

impl From<Result<Piece, ReadError>> for Entry {
    fn from(result: Result<Piece, ReadError>) -> Self {
        result.map_or_else(Self::Bad, Self::Piece)
    }
}

/// Why a row or a file was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Skip {
    /// A row whose melody is empty.
    NoMelody,
    /// A row whose Volpiano has only clefs, bars or gaps.
    NoNotes,
    /// A row of a Cantus export whose Volpiano cannot be read.
    BadCantusRow,
    /// A `.tsv` file in a folder that has no column of melodies.
    OtherTable,
    /// A title or a remark above a table's header.
    AboveHeader,
    /// A hidden file, a README or the like.
    StrayFile,
    /// A file in a folder whose extension names no format.
    UnknownExtension,
    /// A folder that a link leads to a second time.
    RepeatedFolder,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoMelody => "no melody",
            Self::NoNotes => "Volpiano without notes",
            Self::BadCantusRow => "Cantus row with faulty Volpiano",
            Self::OtherTable => ".tsv file with no notation or volpiano column",
            Self::AboveHeader => "line above the header",
            Self::StrayFile => "stray file",
            Self::UnknownExtension => "file with no known extension",
            Self::RepeatedFolder => "folder already read",
        })
    }
}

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

/// Where the readers send what they find.
type Sink<'a> = &'a mut dyn FnMut(Entry) -> ControlFlow<()>;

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
    text::read("notes", text, None, hints)
}

/// Reads every piece in one file, until `each` breaks.
///
/// The extension of `name` gives the format, or failing that the content does. `name` also goes into errors, and into
/// the ids of pieces that have none. Rows are streamed, and a bad one does not stop the rest.
pub fn read(
    name: &str,
    mut input: impl Read,
    hints: &Hints,
    mut each: impl FnMut(Entry) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut each = |entry| match entry {
        Entry::Bad(error) => each(Entry::Bad(error.in_file(name))),
        entry => each(entry),
    };
    read_file(name, &mut input, hints, &mut each).unwrap_or_else(|error| each(Entry::Bad(error)))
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
        return Ok(each(midi::read(name, &stream::bytes(input, MAX_PIECE_BYTES)?, hints).into()));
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
        return Ok(each(xml::read(name, &stream::text(input, MAX_DOCUMENT_BYTES)?, hints).into()));
    }
    if format == Format::Table || format == Format::Any && table::is_evident(start) {
        return table::read(name, start, input, hints, each);
    }
    let dialect = (format == Format::Gabc).then_some(Dialect::Gabc);
    let piece = text::read(name, &stream::text(input, MAX_PIECE_BYTES)?, dialect, hints)?;
    Ok(each(Entry::Piece(piece)))
}
