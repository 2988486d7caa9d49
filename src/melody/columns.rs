//! The other columns of a piece's row, as replies carry them.

use serde::{Serialize, Serializer};

use super::Piece;

/// Each column's name and value. It serialises as one object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Columns<'a>(pub &'a [(String, String)]);

impl<'a> Columns<'a> {
    /// Those that a piece kept.
    pub fn of(piece: &'a Piece) -> Self {
        Self(&piece.columns)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Columns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
