//! What the readers give: pieces, skips and errors, and the row that each came from.

use std::fmt;
use std::ops::ControlFlow;

use super::privacy;
use crate::Piece;
use crate::notation::ReadError;

/// The most bytes in one piece's text, in one row, or in a MIDI file. A file may have any number of rows.
pub const MAX_PIECE_BYTES: usize = crate::notation::MAX_TEXT;
/// The most bytes, and the most lines, in a text of several pieces.
pub(super) const MAX_PAGE: (usize, usize) = (16 << 20, 1_000_000);
/// The most bytes in an XML file or a JSON array, which are read whole.
pub const MAX_DOCUMENT_BYTES: usize = 32 << 20;

/// Where the readers send what they find, with its row if the file has rows.
pub(super) type Sink<'a> = &'a mut dyn FnMut(Entry, Option<&Row>) -> ControlFlow<()>;

/// A row of a table, or an object in a JSON file. It prints as `row 18 (id 7, "Title")`, or `row 18` if it is private.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// Its number as a spreadsheet shows it, or its place among the objects, counted from 1.
    pub number: usize,
    /// The line of the file on which it starts.
    pub line: usize,
    /// Whether it is private.
    pub private: bool,
    pub(crate) id: Option<&'a str>,
    pub(crate) title: Option<&'a str>,
    /// Whether it is a mark with no piece of its own, which may be meant for the rows that went before.
    pub(crate) is_stray_mark: bool,
}

impl<'a> Row<'a> {
    /// Its id, unless it is private.
    pub fn id(&self) -> Option<&'a str> {
        self.id.filter(|_| !self.private)
    }

    /// Its title, unless it is private.
    pub fn title(&self) -> Option<&'a str> {
        self.title.filter(|_| !self.private)
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}", self.number)?;
        match (self.id(), self.title()) {
            (Some(id), Some(title)) => write!(f, " (id {id:.40}, \"{title:.60}\")"),
            (Some(id), None) => write!(f, " (id {id:.40})"),
            (None, Some(title)) => write!(f, " (\"{title:.60}\")"),
            (None, None) => Ok(()),
        }
    }
}

/// What a file, or one of its rows, turned out to be.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a piece, and a box would cost each an allocation")]
pub enum Entry {
    /// A piece.
    Piece(Piece),
    /// Nothing to read, and nothing wrong.
    Skipped(Skip),
    /// Something that could not be read.
    Bad(ReadError),
}

impl Entry {
    /// Names the file and the row in an error, which quotes nothing if the file or the row is private.
    pub(super) fn in_file(self, name: &str, row: Option<&Row>, private: bool) -> Self {
        let Self::Bad(error) = self else { return self };
        let error = if private || row.is_some_and(|row| row.private) { privacy::conceal(error) } else { error };
        let message = row.map_or(error.message.clone(), |row| format!("{row}: {}", error.message));
        Self::Bad(ReadError { message, ..error }.in_file(name))
    }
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
    /// A document in a folder that has no notes or cannot be opened, or a sheet that has no notes.
    OtherDocument,
    /// A title or a remark above a table's header.
    AboveHeader,
    /// A hidden file, a README or the like.
    StrayFile,
    /// A file in a folder whose extension names no format.
    UnknownExtension,
    /// A folder that a link leads to a second time.
    RepeatedFolder,
}

impl Skip {
    /// Whether the row had a melody that was lost, so that it is worth naming.
    pub fn is_fault(self) -> bool {
        self == Self::BadCantusRow
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoMelody => "no melody",
            Self::NoNotes => "Volpiano without notes",
            Self::BadCantusRow => "Cantus row with faulty Volpiano",
            Self::OtherTable => ".tsv file with no column of melodies",
            Self::OtherDocument => "document or sheet with no notes that could be read",
            Self::AboveHeader => "line above the header",
            Self::StrayFile => "stray file",
            Self::UnknownExtension => "file with no known extension",
            Self::RepeatedFolder => "folder already read",
        })
    }
}
