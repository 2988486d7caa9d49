//! Finds a phrase in a collection, and a melody's relatives. Nothing here touches the file system.
//!
//! ```
//! use pakad::search::{Collection, SearchOptions};
//!
//! let piece = pakad::formats::read_text("raga: Yaman\nN, R G - M D N - D P M R G - R N, R S", &Default::default())?;
//! let collection = Collection::new(vec![piece], pakad::Identifier::shipped());
//! let found = collection.search("Ni Dha Pa", &SearchOptions::default())?;
//! assert_eq!(found.matches().map(|it| (it.start, it.end)).collect::<Vec<_>>(), [(5, 8)]);
//! # Ok::<(), pakad::api::Error>(())
//! ```

mod alignment;
mod automaton;
mod contour;
mod corridor;
mod found;
mod nearest;
mod phrase;
mod scan;
mod similar;

use std::sync::OnceLock;

pub use alignment::{Alignment, Change, Pair, align};
pub use found::{Found, LabelCount, Match};
pub use phrase::{Anchor, SearchOptions};
use rustc_hash::FxHashMap;
pub use similar::{FamilyOptions, Member, Relative, Relatives, SimilarOptions};

use crate::identify::Identifier;
use crate::melody::{Note, Piece, Tradition};

/// Pieces of any traditions, to be asked many times. Each index is built when it is first needed.
pub struct Collection {
    pieces: Vec<Piece>,
    /// Each piece's label, as a place in `names`.
    labels: Vec<Option<u32>>,
    /// The labels in canonical spelling, each with how many pieces have it.
    names: Vec<(Tradition, String, usize)>,
    shelves: [Shelf; Tradition::ALL.len()],
}

/// The pieces of one tradition.
#[derive(Default)]
struct Shelf {
    /// Their places in the collection, each with whether its label favours its other reading.
    pieces: Vec<(u32, bool)>,
    /// One for each kind of [`scan::Repeats`].
    texts: [OnceLock<scan::Text>; 3],
    nearest: OnceLock<nearest::Nearest>,
}

impl Collection {
    /// The identifier gives each label one spelling. It is not kept.
    pub fn new(pieces: Vec<Piece>, identifier: &Identifier) -> Self {
        let (mut names, mut shelves): (Vec<(Tradition, String, usize)>, [Shelf; Tradition::ALL.len()]) =
            Default::default();
        let (mut spellings, mut numbers, mut labels) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for (at, piece) in (0..).zip(&pieces) {
            let tradition = piece.melody().tradition;
            let known = piece.label.as_deref().map(|label| {
                *spellings.entry((tradition, label)).or_insert_with(|| {
                    let table = identifier.of(tradition).ok();
                    let entry = table.and_then(|table| Some((table, table.names().resolve(label)?)));
                    let name = entry.map_or(label, |(table, entry)| table.label(entry));
                    let number = *numbers.entry((tradition, name)).or_insert_with(|| {
                        names.push((tradition, name.to_owned(), 0));
                        names.len() - 1
                    });
                    (number, entry)
                })
            });
            known.iter().for_each(|&(number, _)| names[number].2 += 1);
            labels.push(known.map(|(number, _)| number as u32));
            let favours_other = piece.reading.alternative.as_ref().zip(known.and_then(|it| it.1)).is_some_and(
                |(other, (table, entry))| {
                    let foreign = |notes: &[Note]| {
                        notes.iter().filter(|it| table.scorer.labels()[entry].forbidden.has(it.class())).count()
                    };
                    other.melody.notes.len() == piece.melody().notes.len()
                        && foreign(&other.melody.notes) < foreign(&piece.melody().notes)
                },
            );
            shelves[tradition as usize].pieces.push((at, favours_other));
        }
        Self { pieces, labels, names, shelves }
    }

    /// The pieces, in the order that they were given. A reply's `piece` is a place among them.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    fn label(&self, piece: usize) -> Option<&str> {
        self.labels[piece].map(|number| &*self.names[number as usize].1)
    }
}
