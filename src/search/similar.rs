//! A melody's relatives, and the families that a collection falls into.

use std::num::NonZeroUsize;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Collection;
use super::alignment::Alignment;
use super::contour::Contour;
use super::nearest::{Near, Nearest};
use crate::api::{Columns, Error, ErrorKind};
use crate::melody::{Melody, Piece, Tradition};
use crate::tradition::{Place, Transposition};
use crate::twins::Groups;

/// How many of its nearest may join a melody to a family.
const LINKS: usize = 20;

// A doc comment here would replace the command's own help.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SimilarOptions {
    /// How many melodies to give for each piece
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: NonZeroUsize,
    /// Set each one's notes beside the piece's, with the differences marked
    #[cfg_attr(feature = "cli", arg(long))]
    pub align: bool,
}

impl Default for SimilarOptions {
    fn default() -> Self {
        Self { top: NonZeroUsize::new(10).expect("it is not zero"), align: false }
    }
}

#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FamilyOptions {
    /// The similarity, from 0 to 1, that joins two melodies in a family
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE", default_value_t = Self::default().threshold, requires = "families"))]
    pub threshold: f32,
}

impl Default for FamilyOptions {
    fn default() -> Self {
        Self { threshold: 0.9 }
    }
}

/// A piece and its nearest melodies, as `pakad similar --json` prints them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Relatives<'a> {
    /// The piece's id.
    pub id: &'a str,
    /// Its title.
    pub title: Option<&'a str>,
    /// Its nearest, best first.
    pub similar: Vec<Relative<'a>>,
    /// The other columns of its row.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns<'a>,
}

/// A melody that is near another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Relative<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its place in the collection.
    #[serde(skip)]
    pub piece: usize,
    /// Its title.
    pub title: Option<&'a str>,
    /// Its label, in canonical spelling.
    pub label: Option<&'a str>,
    /// From 0 to 1: about the share of the two melodies that they have in common.
    pub similarity: f32,
    /// How far above the other it lies: in semitones in a Hindustani raga, and otherwise in steps.
    pub shift: i32,
    /// The other's notes beside its own, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alignment: Option<Alignment>,
    /// The other columns of its row. JSON leaves them out, as they would be repeated for every piece that it is near.
    #[serde(skip)]
    pub columns: Columns<'a>,
}

/// A piece's place in its family, as `pakad similar --families --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member<'a> {
    /// The family's number, from 1 for the largest.
    pub family: usize,
    /// How many pieces the family has.
    pub size: usize,
    /// The piece's id.
    pub id: &'a str,
    /// Its place in the collection.
    #[serde(skip)]
    pub piece: usize,
    /// Its title.
    pub title: Option<&'a str>,
    /// Its label, in canonical spelling.
    pub label: Option<&'a str>,
    /// The other columns of its row.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns<'a>,
}

/// Whether whole melodies are compared in steps. They are wherever some may leave their variants open.
pub(super) fn by_step(tradition: Tradition) -> bool {
    tradition.theory().facts().transposition != Transposition::BySemitone
}

pub(super) fn contour(Melody { tradition, notes }: &Melody) -> Contour {
    let by_step = by_step(*tradition);
    let heights = tradition.places(notes).map(|place| place.height(by_step));
    Contour::new(heights.zip(notes.iter().map(|note| note.boundary)), Place::octave(by_step) as u8)
}

impl Collection {
    /// The melodies of a piece's tradition that are nearest to it, at any transposition. None has the piece's own id.
    pub fn similar<'a>(&'a self, piece: &'a Piece, options: &SimilarOptions) -> Relatives<'a> {
        let tradition = piece.melody().tradition;
        let at = |melody: usize| self.shelves[tradition as usize].pieces[melody].0 as usize;
        let is_other = |melody| {
            self.pieces[at(melody)].id != piece.id
                || piece.id.is_empty() && !std::ptr::eq(piece, &self.pieces[at(melody)])
        };
        let relative = |(melody, similarity, shift): Near| {
            let other = &self.pieces[at(melody)];
            Relative {
                id: &other.id,
                piece: at(melody),
                title: other.title.as_deref(),
                label: self.label(at(melody)),
                similarity,
                shift,
                alignment: options.align.then(|| Alignment::at(piece.melody(), other.melody(), shift)),
                columns: Columns::of(other),
            }
        };
        let nearest = self.nearest(tradition).to(&contour(piece.melody()), options.top.get(), 0.0, is_other);
        let similar = nearest.into_iter().map(relative).collect();
        Relatives { id: &piece.id, title: piece.title.as_deref(), similar, columns: Columns::of(piece) }
    }

    /// Every piece, family by family, largest first. A family is the melodies that a chain of near relatives joins.
    ///
    /// # Errors
    /// If the threshold is not from 0 to 1.
    pub fn families(&self, options: &FamilyOptions) -> Result<Vec<Member<'_>>, Error> {
        if !(0.0..=1.0).contains(&options.threshold) {
            return Err(Error::new(ErrorKind::Usage, "the threshold must be from 0 to 1"));
        }
        let mut groups = Groups::new(self.pieces.len());
        for tradition in Tradition::ALL {
            let (pieces, nearest) = (&self.shelves[tradition as usize].pieces, self.nearest(tradition));
            let links = |melody| {
                let near = nearest.to(nearest.contour(melody), LINKS, options.threshold, |other| other != melody);
                near.into_iter().map(move |near| [melody, near.0].map(|it| pieces[it].0))
            };
            let links: Vec<[u32; 2]> = (0..pieces.len()).into_par_iter().flat_map_iter(links).collect();
            links.into_iter().for_each(|[a, b]| groups.join(a as usize, b as usize));
        }
        let mut rooted: Vec<(usize, usize)> = (0..self.pieces.len()).map(|piece| (groups.root(piece), piece)).collect();
        rooted.sort_unstable();
        let mut families: Vec<_> = rooted.chunk_by(|a, b| a.0 == b.0).collect();
        families.sort_by_key(|family| std::cmp::Reverse(family.len()));
        let members = (1..).zip(families).flat_map(|(family, members)| {
            members.iter().map(move |&(_, at)| {
                let (piece, size, label) = (&self.pieces[at], members.len(), self.label(at));
                Member {
                    family,
                    size,
                    id: &piece.id,
                    piece: at,
                    title: piece.title.as_deref(),
                    label,
                    columns: Columns::of(piece),
                }
            })
        });
        Ok(members.collect())
    }

    fn nearest(&self, tradition: Tradition) -> &Nearest {
        let shelf = &self.shelves[tradition as usize];
        let contours =
            || shelf.pieces.iter().map(|&(piece, _)| contour(self.pieces[piece as usize].melody())).collect();
        shelf.nearest.get_or_init(|| Nearest::new(contours()))
    }
}
