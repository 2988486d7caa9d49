//! One piece's share of a text that holds several.

use std::ops::Range;

use super::places::advance;
use crate::Piece;
use crate::notation::{self, Hints, ReadError, Reading};

/// Some whole lines of a file.
#[derive(Clone, Copy)]
pub(super) struct Excerpt<'a> {
    pub text: &'a str,
    /// The bytes and the lines of the file before it.
    bytes_before: usize,
    lines_before: usize,
}

impl<'a> Excerpt<'a> {
    /// The bytes `span` of a text, which start its line of this number.
    pub fn new(text: &'a str, span: Range<usize>, line: usize) -> Self {
        Self { bytes_before: span.start, text: &text[span], lines_before: line - 1 }
    }

    pub fn first_line(&self) -> usize {
        self.lines_before + 1
    }

    /// Cuts a text before each of `starts`, which are the first bytes of lines, in order.
    pub fn split(text: &'a str, starts: impl IntoIterator<Item = usize>) -> Vec<Self> {
        let (mut bytes_before, mut lines_before) = (0, 0);
        let excerpt = |end| {
            let excerpt = Self { text: &text[bytes_before..end], bytes_before, lines_before };
            (bytes_before, lines_before) = (end, lines_before + notation::lines(excerpt.text.as_bytes()).count() - 1);
            excerpt
        };
        starts.into_iter().chain([text.len()]).map(excerpt).collect()
    }

    /// The id of a piece that has none: its file's name, and its line if the file has others.
    pub fn id(&self, name: &str, is_alone: bool) -> String {
        if is_alone { name.to_owned() } else { format!("{name}:{}", self.lines_before + 1) }
    }

    /// An error about the line that starts at this byte of the excerpt.
    pub fn place(&self, at: usize, error: ReadError) -> ReadError {
        let (line, column) = advance((self.lines_before + 1, 1), &self.text[..at]);
        ReadError { column: Some(column), ..error.on_line(line) }
    }

    /// Reads the notes, as if the `headers` were blank. Places are those of the whole file.
    pub fn read(&self, headers: &[Range<usize>], hints: &Hints) -> Result<Reading, ReadError> {
        let mut text = self.text.to_owned();
        headers.iter().for_each(|line| text.replace_range(line.clone(), &" ".repeat(line.len())));
        let mut reading = notation::read(&text, hints).map_err(|error| {
            let line = error.line.or((self.lines_before > 0).then_some(1));
            ReadError { line: line.map(|line| line + self.lines_before), ..error }
        })?;
        let bytes = self.bytes_before as u32;
        reading.spans.iter_mut().for_each(|span| *span = span.start + bytes..span.end + bytes);
        let notices = reading.notices.iter_mut().filter_map(|notice| notice.line.as_mut());
        let roles = reading.roles.iter_mut().map(|(line, _)| line);
        notices.chain(roles).chain(&mut reading.passed_over).for_each(|line| *line += self.lines_before);
        Ok(reading)
    }
}

/// The piece of a text that may hold no more than one.
pub(super) fn only(mut pieces: impl Iterator<Item = Result<Piece, ReadError>>) -> Result<Piece, ReadError> {
    match (pieces.next(), pieces.next()) {
        (_, Some(_)) => Err(ReadError::new(
            "this text holds several pieces: give each a row of its own, or read the text as a file",
        )),
        (first, None) => first.unwrap_or_else(|| Err(ReadError::no_notes())),
    }
}
