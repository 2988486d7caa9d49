//! Turns bytes of a text into lines and columns, and back.

use crate::notation::ReadError;

/// The byte of `text` at a line and a column.
pub(super) fn byte_at(text: &str, line: Option<usize>, column: Option<usize>) -> Option<usize> {
    let start: usize = text.split_inclusive('\n').take(line?.saturating_sub(1)).map(str::len).sum();
    let before = text[start..].chars().take(column?.saturating_sub(1));
    Some(start + before.map(char::len_utf8).sum::<usize>())
}

/// An error, moved to byte `at` of `text`.
pub(super) fn placed(text: &str, at: usize, error: ReadError) -> ReadError {
    ReadError { text: error.text, ..ReadError::at(text, at..at, error.message) }
}

/// The line and column at the end of `text`, which starts at `place`.
pub(super) fn advance(place: (usize, usize), text: &str) -> (usize, usize) {
    text.chars().fold(place, |(line, column), c| if c == '\n' { (line + 1, 1) } else { (line, column + 1) })
}
