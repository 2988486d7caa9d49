//! Counts what the readers found, so that every interface reports the same skips in the same words.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;

use crate::formats::{Entry, Row};
use crate::melody::{Caveat, Piece};
use crate::notation::ReadError;

/// How many of the rows that were skipped for one reason are named.
const ROWS_NAMED: usize = 5;

/// What has been read so far.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many pieces were read.
    pub pieces: usize,
    /// How many could not be.
    pub bad: usize,
    /// What was left out, by reason.
    pub skipped: BTreeMap<String, Skipped>,
    /// How many modes were not understood, and the first such piece's id.
    #[serde(skip)]
    odd_modes: Option<(usize, String)>,
}

/// The entries that were left out for one reason.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were.
    pub count: usize,
    /// The first few that were rows, each with its file.
    pub rows: Vec<String>,
}

impl Tally {
    /// Counts an entry of a file, and gives it back unless it is a skip.
    pub fn take(&mut self, file: impl Display, entry: Entry, row: Option<&Row>) -> Option<Result<Piece, ReadError>> {
        match entry {
            Entry::Piece(piece) => {
                self.pieces += 1;
                if piece.caveat == Some(Caveat::Unrecognised) {
                    self.odd_modes.get_or_insert_with(|| (0, piece.id.clone())).0 += 1;
                }
                Some(Ok(piece))
            }
            Entry::Bad(error) => {
                self.bad += 1;
                Some(Err(error))
            }
            Entry::Skipped(reason) => {
                let Skipped { count, rows } = self.skipped.entry(reason.to_string()).or_default();
                *count += 1;
                rows.extend(row.filter(|_| rows.len() < ROWS_NAMED).map(|row| format!("{file}: {row}")));
                None
            }
        }
    }

    /// What a user should be told once the reading is over. A remark may have several lines.
    pub fn remarks(&self) -> Vec<String> {
        let skip = |(reason, Skipped { count, rows }): (&String, &Skipped)| {
            let rows = rows.iter().map(|row| format!("\n  {}", crate::notation::escape::terminal(row)));
            format!("skipped {count}: {reason}{}", rows.collect::<String>())
        };
        let odd = |(count, id): &(usize, String)| {
            format!("unlabelled {count}: the mode is not one of 1 to 8 (first: {id:?})")
        };
        self.skipped.iter().map(skip).chain(self.odd_modes.iter().map(odd)).collect()
    }
}
