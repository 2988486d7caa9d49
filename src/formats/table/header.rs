//! Finds the line that names a table's columns, and the separator between them.

use crate::formats::layout::{Layout, Rank, holds_notes, may_name_melodies};
use crate::notation::Hints;

/// The most lines that may stand above the header.
const MAX_PREAMBLE: usize = 100;
/// How many rows are looked at to tell notes from remarks.
const SAMPLE: usize = 50;

pub(super) struct Header {
    /// The lines before it, and their bytes.
    pub above: usize,
    pub at: usize,
    pub separator: u8,
    pub layout: Layout,
}

impl Header {
    /// `start` is the start of the file.
    pub fn find(start: &str, hints: &Hints) -> Option<Self> {
        let mut next = 0;
        let lines = start.split_inclusive('\n').take(MAX_PREAMBLE + 1).enumerate();
        let mut headers = lines.filter_map(|(above, line)| {
            let at = next;
            next += line.len();
            may_name_melodies(line, hints).then_some(())?;
            // The last wins a tie, and a lone column needs a separator that no notation uses.
            let headers = [b'|', b';', b',', b'\t'].into_iter().filter_map(|separator| {
                let names = records(line, separator).next()?;
                let header = Self { above, at, separator, layout: Layout::of(names.iter(), hints) };
                header
                    .layout
                    .rank
                    .is_some_and(|rank| rank > Rank::Doubtful || header.has_notes(start, hints))
                    .then_some(header)
            });
            headers.max_by_key(Self::weight)
        });
        // A title may be the one word "Notation".
        let mut best = headers.next()?;
        while best.weight().0 < 2
            && let Some(other) = headers.next()
        {
            if other.weight() > best.weight() {
                best = other;
            }
        }
        Some(best)
    }

    /// How many of its columns are known, and how many have names.
    fn weight(&self) -> (usize, usize) {
        (self.layout.known(), self.layout.names.iter().filter(|name| !name.is_empty()).count())
    }

    fn rows<'a>(&self, start: &'a str) -> impl Iterator<Item = csv::StringRecord> + use<'a> {
        records(&start[self.at..], self.separator).skip(1).take(SAMPLE)
    }

    fn has_notes(&self, start: &str, hints: &Hints) -> bool {
        let column = self.layout.melodies[0].0;
        self.rows(start).any(|row| row.get(column).is_some_and(|cell| holds_notes(cell, hints)))
    }

    /// Whether text with no extension to go by is a table. A page may be headed "Raag Yaman, notation" or "Sargam".
    pub fn is_evident(&self, start: &str, hints: &Hints) -> bool {
        let (line, width) = (start[self.at..].lines().next().unwrap_or_default(), self.layout.names.len());
        let is_first =
            self.above == 0 && (line == "volpiano" || width > 1 && !line.contains(' ') || hints.column.is_some());
        let is_sure =
            self.layout.rank == Some(Rank::Own) || self.rows(start).next().is_some_and(|row| row.len() == width);
        (self.layout.known() > 1 || is_first) && is_sure
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    builder(separator).buffer_capacity(1024).from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

pub(super) fn builder(separator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}
