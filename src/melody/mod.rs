//! Notes, melodies and pieces, which every tradition shares. Nothing here depends on the rest of the crate.

mod columns;
mod dialect;
pub(crate) mod fingerprint;
mod note;
mod piece;
mod reading;

pub use columns::Columns;
pub(crate) use dialect::named;
pub use dialect::{Dialect, Tradition};
pub use note::{Boundary, Note};
pub(crate) use note::{STEPS, WHITE_KEYS, lines, white_key};
pub use piece::{Caveat, Mark, Piece, Visibility};
pub use reading::{Lyrics, Notice, NoticeKind, Reading, Role, Section, SectionKind};
use serde::{Deserialize, Serialize};

/// A way to turn notes into the symbols that the segmenter and the classifier see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Representation {
    /// One symbol for each pitch; liquescents have their own.
    #[default]
    Pitches,
    /// The semitones from the note before. The first note counts as a unison.
    Intervals,
    /// Pitches, with each run of one symbol merged.
    Collapsed,
}

/// The notes of one piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Melody {
    /// The tradition, which says what pitch 0 is.
    pub tradition: Tradition,
    /// The main notes, in order.
    pub notes: Vec<Note>,
}

impl Melody {
    /// The melody as symbols: one for each note, unless repeats are collapsed.
    pub fn symbols(&self, representation: Representation) -> Vec<u8> {
        let pitches = self.notes.iter().map(|note| note.symbol() | u8::from(note.liquescent) << 7);
        match representation {
            Representation::Pitches => pitches.collect(),
            Representation::Collapsed => {
                let mut symbols: Vec<u8> = pitches.collect();
                symbols.dedup();
                symbols
            }
            Representation::Intervals => {
                let before = self.notes.first().into_iter().chain(&self.notes);
                before.zip(&self.notes).map(|(from, to)| (128 + to.symbol()) - from.symbol()).collect()
            }
        }
    }
}
