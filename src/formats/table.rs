//! CSV, one piece to a row, with commas, semicolons, tabs or bars between the cells.

use std::io::{self, Read};
use std::ops::ControlFlow;

use csv::StringRecord;

use super::entry::{Entry, MAX_PIECE_BYTES, Sink, Skip};
use super::fields::{Field, Fields, advance, plain, unquoted};
use super::privacy::{Key, Privacy};
use super::stream;
use crate::notation::{Cause, Hints, ReadError};

const NO_HEADER: &str = "no header row has a column named notation or volpiano";
/// The most lines that may stand above the header.
const MAX_PREAMBLE: usize = 100;
/// A row put after the file's last. If it turns up inside a cell, a quote was left open.
const LAST_ROW: &str = "\n\0\n";

/// The line that names a column of melodies.
struct Header {
    /// The lines before it.
    above: usize,
    separator: u8,
    cells: usize,
    known: usize,
}

impl Header {
    fn find(start: &str) -> Option<Self> {
        let lines = start.lines().take(MAX_PREAMBLE + 1).enumerate();
        let mut headers = lines.filter_map(|(above, line)| {
            // Most lines end here, which keeps a folder of text files quick.
            let lower = line.to_ascii_lowercase();
            (lower.contains("notation") || lower.contains("volpiano")).then_some(())?;
            // The last wins a tie, and a lone column needs a separator that no notation uses.
            let headers = [b'|', b';', b',', b'\t'].into_iter().filter_map(|separator| {
                let names = || line.split(char::from(separator));
                let cells: Vec<_> = names().map(Field::named).collect();
                let known = cells.iter().flatten().count() + names().filter(|name| Key::of(name).decides()).count();
                let header = Self { above, separator, cells: cells.len(), known };
                cells.iter().flatten().any(|field| field.is_melody()).then_some(header)
            });
            headers.max_by_key(|header| (header.known, header.cells))
        });
        // A title may be the one word "Notation".
        let first = headers.next()?;
        Some(if first.known > 1 { first } else { headers.find(|header| header.known > 1).unwrap_or(first) })
    }
}

/// A page headed "Raag Yaman, notation" is no table, so one known column is not enough.
pub(super) fn is_evident(start: &str) -> bool {
    Header::find(start).is_some_and(|header| {
        let line = start.lines().nth(header.above).unwrap_or_default();
        header.known > 1 || header.above == 0 && (line == "volpiano" || header.cells > 1 && !line.contains(' '))
    })
}

pub(super) fn read(
    name: &str,
    start: &str,
    mut input: impl Read,
    hints: &Hints,
    each: Sink,
) -> Result<ControlFlow<()>, ReadError> {
    let header = Header::find(start).ok_or_else(|| {
        let first = start.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let mut privacy = Privacy::default();
        privacy.text(start);
        privacy.guard(ReadError::new(NO_HEADER).because(Cause::NoMelodyColumn).with_text(first))
    })?;
    let preamble = &start[..start.split_inclusive('\n').take(header.above).map(str::len).sum()];
    let mut privacy = Privacy::default();
    privacy.text(preamble);
    privacy.verdict()?;
    stream::head(&mut input, preamble.len())?;
    let mut remarks = preamble.lines().filter(|line| line.contains(char::is_alphanumeric));
    if remarks.try_for_each(|_| each(Entry::Skipped(Skip::AboveHeader), None)).is_break() {
        return Ok(ControlFlow::Break(()));
    }

    let mut rows = Rows::new(input.chain(LAST_ROW.as_bytes()), &header);
    let (mut names, mut cells) = (StringRecord::new(), StringRecord::new());
    rows.next(&mut names)?;
    let columns = names.iter().enumerate().filter_map(|(index, name)| Some((index, Field::named(name)?))).collect();
    let cantus =
        ["cantusid", "siglum", "volpiano"].iter().all(|column| names.iter().any(|name| plain(name) == *column));
    let keys = names.iter().map(Key::of_field).collect();
    let table = Table { name, hints, names, columns, keys, privacy, cantus };
    let mut number = header.above + 1;
    while let Some((line, raw)) = rows.next(&mut cells)? {
        number += 1;
        if !table.is_filler(&cells) && table.send(&cells, number, line, raw, each).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

struct Table<'a> {
    name: &'a str,
    hints: &'a Hints,
    names: StringRecord,
    columns: Vec<(usize, Field)>,
    keys: Vec<Key>,
    /// What the lines above the header say of every row.
    privacy: Privacy,
    /// Whether it has CantusCorpus's columns.
    cantus: bool,
}

impl Table<'_> {
    /// An empty row, as `LAST_ROW` is, or the header again where two files were joined.
    fn is_filler(&self, cells: &StringRecord) -> bool {
        cells.as_slice().chars().all(|c| c.is_whitespace() || c == '\0')
            || cells.iter().map(|cell| cell.trim_start_matches('\u{feff}')).eq(&self.names)
    }

    fn send(&self, cells: &StringRecord, number: usize, line: usize, raw: &[u8], each: Sink) -> ControlFlow<()> {
        let mut fields = Fields::under(self.privacy.clone());
        for (index, cell) in cells.iter().enumerate() {
            let key = self.keys.get(index).copied().unwrap_or(Key::Other);
            fields.privacy.keyed(key, self.names.get(index).unwrap_or_default(), cell);
        }
        let filled = self.fill(&mut fields, cells);
        let mut row = fields.place(number, line, self.hints);
        // The rows above have already gone out as public.
        if cells.iter().filter(|cell| !cell.trim().is_empty()).count() == 1 && !self.privacy.is_private() {
            let mut remark = Privacy::default();
            remark.text(cells.as_slice());
            let has_melody = self
                .columns
                .iter()
                .any(|&(at, field)| field.is_melody() && cells.get(at).is_some_and(|cell| cell.contains('\n')));
            if remark.is_private() && !has_melody {
                (row.private, row.is_stray_mark) = (true, true);
                let message = "a mark of privacy belongs in a column of its own, or above the header";
                return each(Entry::Bad(ReadError::new(message).on_line(line)), Some(&row));
            }
        }
        let entry = match filled {
            Err(error) => Entry::Bad(error.on_line(line)),
            Ok(()) => fields.row(format_args!("{}:{line}", self.name), line, self.hints, |field, at| {
                let &(column, _) = self.columns.iter().find(|&&(_, known)| known == field)?;
                let at =
                    at + cells[column].len() - melody(&cells[column]).map_or(cells[column].len(), |(rest, _)| rest);
                Some(advance((line, 1), str::from_utf8(raw.get(..locate(raw, cells, column, at)?)?).ok()?))
            }),
        };
        each(entry, Some(&row))
    }

    fn fill<'c>(&self, fields: &mut Fields<'c>, cells: &'c StringRecord) -> Result<(), ReadError> {
        // Even an empty cell too many is refused: `S N,` without quotes would lose its octave mark.
        let (found, wanted) = (cells.len(), self.names.len());
        if found != wanted {
            let advice = if found > wanted { ": put quotes around a cell that holds the separator" } else { "" };
            return Err(ReadError::new(format!("the header has {wanted} cells and this row has {found}{advice}")));
        }
        for &(column, field) in &self.columns {
            let cell = &cells[column];
            fields.set(field, melody(cell).filter(|_| field.is_melody()).map_or(cell, |(_, inner)| inner))?;
        }
        if self.cantus {
            fields.take_as_cantus();
        }
        Ok(())
    }
}

/// A space before a cell's opening quote leaves both quotes in it, where they would read as octave marks. This gives
/// the bytes from the opening quote's end onwards, and what the quotes hold.
fn melody(cell: &str) -> Option<(usize, &str)> {
    let rest = cell.strip_prefix(' ')?.trim_start().strip_prefix('"')?;
    Some((rest.trim_start().len(), unquoted(cell))).filter(|(_, inner)| !inner.starts_with('"'))
}

/// The byte of a row's own text that spells byte `at` of a cell.
fn locate(raw: &[u8], cells: &StringRecord, column: usize, at: usize) -> Option<usize> {
    let is_quoted = |start: usize| raw.get(start) == Some(&b'"');
    let spelled = |start, text: &str| text.len() + if is_quoted(start) { 1 + text.matches('"').count() } else { 0 };
    let past = |start, cell| start + spelled(start, cell) + usize::from(is_quoted(start)) + 1;
    let start = cells.iter().take(column).fold(0, past);
    Some(start + spelled(start, cells[column].get(..at)?))
}

/// The rows of a table, each with its first line and its own text.
struct Rows<R> {
    reader: csv::Reader<Recorder<R>>,
    above: usize,
}

impl<R: Read> Rows<R> {
    fn new(input: R, header: &Header) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(header.separator);
        Self { reader: builder.from_reader(Recorder { input, bytes: Vec::new(), row: 0 }), above: header.above }
    }

    fn next(&mut self, cells: &mut StringRecord) -> Result<Option<(usize, &[u8])>, ReadError> {
        let before = self.reader.position().clone();
        let line = self.above + before.line() as usize;
        let found = self.reader.read_record(cells).map_err(|error| stream::failed(error).on_line(line))?;
        let length = (self.reader.position().byte() - before.byte()) as usize;
        let recorder = self.reader.get_mut();
        let raw = &recorder.bytes[recorder.row..][..length];
        recorder.row += length;
        let empty = raw.iter().take_while(|&&byte| byte == b'\n').count();
        if cells.as_slice().ends_with(LAST_ROW) {
            return Err(ReadError::new("a quote in this row is never closed").on_line(line + empty));
        }
        Ok(found.then_some((line + empty, &raw[empty..])))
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
