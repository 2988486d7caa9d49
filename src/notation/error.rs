//! Errors that say where the fault is.

use std::fmt;
use std::ops::Range;

use super::escape;
use super::{MAX_NOTES, Notice, NoticeKind};

/// The most characters of offending text that an error keeps.
const QUOTED: usize = 40;

/// Why a text or a file could not be read, and where. It prints as `file:line:column: message: "text"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The file, if there is one.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column, in characters counted from 1.
    pub column: Option<usize>,
    /// The offending text.
    pub text: Option<String>,
    /// The cause, and what to do about it.
    pub message: String,
    /// The cause, for a program to act on.
    pub cause: Cause,
}

/// The causes of a [`ReadError`] that a caller may treat in their own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The text holds no notes at all.
    NoNotes,
    /// A table has no column of melodies.
    NoMelodyColumn,
    /// Western pitches came without a tonic.
    NoTonic,
    /// A document is of a kind that is not read, or is damaged or too large.
    Unopened,
    /// No artifact for the piece's tradition is at hand.
    NoCorpus,
    /// Anything else.
    Other,
}

impl ReadError {
    /// An error that has no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: None, line: None, column: None, text: None, message: message.into(), cause: Cause::Other }
    }

    pub(crate) fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// The same words and place, for something that did not stop the reading.
    pub(crate) fn notice(self, kind: NoticeKind) -> Notice {
        Notice { kind, message: self.message, line: self.line, column: self.column, text: self.text }
    }

    /// An error in the bytes `span` of `source`.
    pub fn at(source: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let before = &source[..source.floor_char_boundary(span.start)];
        let (line, start) =
            lines(before.as_bytes()).enumerate().last().map_or((0, ""), |(index, line)| (index, &before[line]));
        let error = Self { line: Some(line + 1), column: Some(start.chars().count() + 1), ..Self::new(message) };
        error.with_text(&source[before.len()..source.ceil_char_boundary(span.end).max(before.len())])
    }

    /// Names the file.
    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// Names the line.
    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Quotes the offending text, or its start if it is long.
    pub fn with_text(self, text: &str) -> Self {
        let text = match text.char_indices().nth(QUOTED) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        Self { text: Some(text).filter(|text| !text.is_empty()), ..self }
    }

    pub(crate) fn no_notes() -> Self {
        Self::new("no notes were found").because(Cause::NoNotes)
    }

    pub(crate) fn too_many_notes() -> Self {
        Self::new(format!("a piece may have at most {MAX_NOTES} notes"))
    }
}

/// The bytes of each line. A line ends with LF, CRLF or CR alone.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, text.get(next..)?);
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        next += length + 1 + usize::from(rest[length..].starts_with(b"\r\n"));
        Some(start..start + length)
    })
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line, self.column) {
            (Some(file), None, _) => write!(f, "{}: ", escape::terminal(file))?,
            (Some(file), Some(line), None) => write!(f, "{}:{line}: ", escape::terminal(file))?,
            (Some(file), Some(line), Some(column)) => write!(f, "{}:{line}:{column}: ", escape::terminal(file))?,
            (None, Some(line), None) => write!(f, "line {line}: ")?,
            (None, Some(line), Some(column)) => write!(f, "{line}:{column}: ")?,
            (None, None, _) => {}
        }
        f.write_str(&escape::terminal(&self.message))?;
        self.text.as_ref().map_or(Ok(()), |text| write!(f, ": \"{}\"", escape::terminal(text)))
    }
}

impl std::error::Error for ReadError {}
