//! CSV, one piece to a row, with commas, semicolons, tabs or bars between the cells.

mod header;
mod records;

use std::io::Read;
use std::ops::ControlFlow;

use csv::StringRecord;
use header::Header;
use records::{Record, Records};

use super::entry::{Entry, Sink, Skip};
use super::fields::unquoted;
use super::layout::{Layout, USUAL_NAMES, holds_notes};
use super::places::advance;
use super::privacy::{Key, Privacy};
use super::row::Cells;
use super::stream;
use crate::notation::{Cause, Hints, ReadError};

/// Whether text with no extension to go by is a table.
pub(super) fn is_evident(start: &str, hints: &Hints) -> bool {
    Header::find(start, hints).is_some_and(|header| header.is_evident(start, hints))
}

/// `start` is the start of `input`.
pub(super) fn read(
    name: &str,
    start: &str,
    mut input: impl Read,
    hints: &Hints,
    each: Sink,
) -> Result<ControlFlow<()>, ReadError> {
    let header = Header::find(start, hints).ok_or_else(|| no_header(start, hints))?;
    let preamble = &start[..header.at];
    let mut privacy = Privacy::new(hints);
    privacy.text(preamble);
    // A spreadsheet keeps `Status` and `Draft` in two cells.
    privacy.text(&preamble.replace(char::from(header.separator), ": ").replace(": : ", ";").replace(": \n", "\n"));
    privacy.verdict()?;
    stream::head(&mut input, preamble.len())?;
    let mut remarks = preamble.lines().filter(|line| line.contains(char::is_alphanumeric));
    if remarks.try_for_each(|_| each(Entry::Skipped(Skip::AboveHeader), None)).is_break() {
        return Ok(ControlFlow::Break(()));
    }

    let (mut records, mut cells) = (Records::new(input, &header), StringRecord::new());
    records.next(&mut cells)?;
    let layout = Layout::of(cells.iter(), hints);
    let table = Table { name, hints, layout, privacy, separator: header.separator.into() };
    while let Some(record) = records.next(&mut cells)? {
        if !table.is_filler(&cells) && table.send(&cells, &record, each).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn no_header(start: &str, hints: &Hints) -> ReadError {
    let message = match &hints.column {
        Some(column) => format!("no header row has a column named {column}"),
        None => format!("no header row has a column named {USUAL_NAMES}: name yours with --column"),
    };
    let first = start.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let mut privacy = Privacy::default();
    privacy.text(start);
    privacy.guard(ReadError::new(message).because(Cause::NoMelodyColumn).with_text(first))
}

struct Table<'a> {
    name: &'a str,
    hints: &'a Hints,
    layout: Layout,
    /// What the lines above the header say of every row.
    privacy: Privacy,
    separator: char,
}

impl Table<'_> {
    /// An empty row, a rule or a fence from Markdown, or the header again where two files were joined.
    fn is_filler(&self, cells: &StringRecord) -> bool {
        let text = cells.as_slice();
        text.chars().all(|c| c.is_whitespace() || c == '\0')
            || text.trim() == "```"
            || text.contains("---") && text.chars().all(|c| "-:+ ".contains(c))
            || cells.iter().map(|cell| cell.trim_start_matches('\u{feff}').trim()).eq(&self.layout.names)
    }

    fn send(&self, record_cells: &StringRecord, record: &Record, each: Sink) -> ControlFlow<()> {
        let Self { layout, hints, .. } = self;
        let mut cells: Vec<&str> = record_cells.iter().collect();
        cells.resize(cells.len().max(layout.names.len()), "");
        let mut privacy = self.privacy.clone();
        for (at, cell) in cells.iter().enumerate() {
            let key = layout.keys.get(at).copied().unwrap_or(Key::Other);
            privacy.keyed(key, layout.names.get(at).map_or("", |name| name), cell);
        }
        layout.melodies.iter().for_each(|&(at, _)| cells[at] = without_late_quotes(cells[at]));
        let place = |column: usize, at: usize| {
            let skipped = cells[column].as_ptr().addr() - record_cells.get(column)?.as_ptr().addr();
            let before = record.raw.get(..record.locate(record_cells, column, at + skipped)?)?;
            Some(advance((record.line, 1), str::from_utf8(before).ok()?))
        };
        let (number, line) = (record.number, record.line);
        let cells = Cells { layout, cells: &cells, number, line, place: &place };
        let (mut entry, mut row) = cells.read(privacy, format_args!("{}:{line}", self.name), hints);
        if let Some(fault) = self.fault(record_cells, record) {
            // Its cells are out of place, and may hold other rows.
            row.title = None;
            row.id = row.id.filter(|id| !id.contains(['\n', ' ']));
            entry = Entry::Bad(ReadError::new(fault).on_line(line));
        }
        if !matches!(entry, Entry::Piece(_)) && self.is_stray_mark(record_cells) {
            (row.private, row.is_stray_mark) = (true, true);
            let message = "a mark of privacy belongs in a column of its own, or above the header";
            entry = Entry::Bad(ReadError::new(message).on_line(line));
        }
        each(entry, Some(&row))
    }

    /// Why the row's cells cannot be trusted.
    fn fault(&self, cells: &StringRecord, record: &Record) -> Option<String> {
        if cells.as_slice().contains('\n') && (record.has_loose_quote(cells) || self.holds_a_row(record)) {
            let last = record.line + cells.as_slice().matches('\n').count();
            return Some(format!("a quote in this row is never closed, so it takes in the rows down to line {last}"));
        }
        // Even an empty cell too many is refused: `S N,` without quotes would lose its octave mark.
        let (found, wanted) = (cells.len(), self.layout.names.len());
        let advice = if found > wanted { ": put quotes around a cell that holds the separator" } else { "" };
        (found != wanted).then(|| format!("the header has {wanted} cells and this row has {found}{advice}"))
    }

    /// Whether a later line of the row is a whole row by itself, as where two stray quotes happen to pair up.
    fn holds_a_row(&self, record: &Record) -> bool {
        let (text, width) = (String::from_utf8_lossy(record.raw), self.layout.names.len());
        let is_row = |line: &str| {
            let cells = || line.split(self.separator).map(|cell| cell.trim_matches('"'));
            let is_melody = |at: usize| self.layout.melodies.iter().any(|melody| melody.0 == at);
            // In sargam and in prose, a space follows a comma.
            cells().count() == width
                && !cells().any(|cell| cell.starts_with(' '))
                && cells().enumerate().any(|(at, cell)| is_melody(at) && holds_notes(cell, self.hints))
                && cells().enumerate().any(|(at, cell)| {
                    !is_melody(at)
                        && cell.contains(char::is_alphanumeric)
                        && !cell.contains(['(', ')'])
                        && !is_notation(cell)
                })
        };
        let mut lines = text.lines();
        // The last line of a sound row may have all the cells too, but then the first has no melody.
        let mut first = lines.next().unwrap_or_default().split(self.separator);
        width > 1 && lines.any(is_row) && first.any(|cell| holds_notes(cell.trim_matches('"'), self.hints))
    }

    /// Whether the row is only a remark such as "all private". The rows above it have already gone out as public.
    fn is_stray_mark(&self, cells: &StringRecord) -> bool {
        let mut filled = cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty());
        let (Some((at, cell)), None) = (filled.next(), filled.next()) else { return false };
        let mut remark = Privacy::default();
        remark.text(cell);
        // A spreadsheet's `status` may be filled down past its last piece.
        let is_answer = self.layout.keys.get(at).is_some_and(|key| key.decides()) && !cell.trim().contains(' ');
        remark.is_private() && !is_answer && !cell.contains('\n') && !self.privacy.is_private()
    }
}

fn is_notation(cell: &str) -> bool {
    crate::notation::read(cell, &Hints::default()).is_ok()
}

/// A space before a cell's opening quote leaves both quotes in it, where they would read as octave marks.
fn without_late_quotes(cell: &str) -> &str {
    let inner = unquoted(cell);
    if cell.starts_with(' ') && cell.trim_start().starts_with('"') && !inner.starts_with('"') { inner } else { cell }
}
