//! The rows of a table, each with its place and its own text.

use std::io::{self, Read};

use csv::StringRecord;

use super::header::{Header, builder};
use crate::formats::entry::MAX_PIECE_BYTES;
use crate::formats::stream;
use crate::notation::ReadError;

/// A row put after the file's last. If it turns up inside a cell, a quote was left open.
const LAST_ROW: &str = "\n\0\n";

pub(super) struct Record<'a> {
    /// As a spreadsheet shows it, where an empty line is a row and a line break in a cell is none.
    pub number: usize,
    pub line: usize,
    pub raw: &'a [u8],
}

impl Record<'_> {
    /// The byte of the row's own text that spells byte `at` of a cell.
    pub fn locate(&self, cells: &StringRecord, column: usize, at: usize) -> Option<usize> {
        let start = cells.iter().take(column).fold(0, |start, cell| self.end(start, cell) + 1);
        Some(start + self.spelled(start, cells[column].get(..at)?))
    }

    /// Whether a cell of several lines was closed by a quote that was meant to open a later one.
    pub fn has_loose_quote(&self, cells: &StringRecord) -> bool {
        let mut start = 0;
        cells.iter().any(|cell| {
            let end = self.end(start, cell);
            let is_closed = self.raw.get(end.saturating_sub(1)) == Some(&b'"') && self.raw.get(end) != Some(&b'"');
            start = end + 1;
            cell.contains('\n') && !is_closed
        })
    }

    fn end(&self, start: usize, cell: &str) -> usize {
        start + self.spelled(start, cell) + usize::from(self.is_quoted(start))
    }

    fn spelled(&self, start: usize, text: &str) -> usize {
        text.len() + if self.is_quoted(start) { 1 + text.matches('"').count() } else { 0 }
    }

    fn is_quoted(&self, start: usize) -> bool {
        self.raw.get(start) == Some(&b'"')
    }
}

pub(super) struct Records<R> {
    reader: csv::Reader<Recorder<io::Chain<R, &'static [u8]>>>,
    above: usize,
    number: usize,
}

impl<R: Read> Records<R> {
    /// `input` starts at the header.
    pub fn new(input: R, header: &Header) -> Self {
        let recorder = Recorder { input: input.chain(LAST_ROW.as_bytes()), bytes: Vec::new(), row: 0 };
        Self { reader: builder(header.separator).from_reader(recorder), above: header.above, number: header.above }
    }

    pub fn next(&mut self, cells: &mut StringRecord) -> Result<Option<Record<'_>>, ReadError> {
        let before = self.reader.position().clone();
        let line = self.above + before.line() as usize;
        let found = self.reader.read_record(cells).map_err(|error| stream::failed(error).on_line(line))?;
        let length = (self.reader.position().byte() - before.byte()) as usize;
        let recorder = self.reader.get_mut();
        let raw = &recorder.bytes[recorder.row..][..length];
        recorder.row += length;
        let empty = raw.iter().take_while(|&&byte| byte == b'\n').count();
        self.number += empty + 1;
        if cells.as_slice().ends_with(LAST_ROW) {
            let message = format!("row {}: a quote in this row is never closed, so no later row was read", self.number);
            return Err(ReadError::new(message).on_line(line + empty));
        }

        Ok(found.then_some(Record { number: self.number, line: line + empty, raw: &raw[empty..] }))
    }
}

/// Keeps the text of the row that is being read, and refuses one that has no end.
struct Recorder<R> {
    input: R,
    bytes: Vec<u8>,
    /// Where the row starts in `bytes`.
    row: usize,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.drain(..std::mem::take(&mut self.row));
        if self.bytes.len() > MAX_PIECE_BYTES {
            return Err(io::Error::other(
                stream::too_large("row", MAX_PIECE_BYTES).message + ": is a quote left open?",
            ));
        }
        let count = self.input.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
