//! The matches of a phrase, and what they add up to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::phrase::Query;
use super::{Collection, SearchOptions};
use crate::api::Columns;
use crate::draw::{self, Staff};
use crate::melody::{Boundary, Dialect, Note, Tradition};
use crate::tradition::{Transposition, names};

/// How many notes are shown on each side of a match.
const AROUND: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) piece: u32,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) edits: u8,
    pub(super) shift: i8,
    /// By how many notes its length differs from the phrase's.
    pub(super) misfit: u32,
}

/// The matches of one search, in order of piece and place. Each is spelled out only when it is asked for.
pub struct Found<'a> {
    pub(super) collection: &'a Collection,
    pub(super) hits: Vec<Hit>,
    pub(super) queries: Vec<Query>,
    /// The collection's traditions that could not read the phrase.
    pub(super) unread: Vec<Tradition>,
    pub(super) options: SearchOptions,
}

/// One match, as `pakad search --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match<'a> {
    /// The piece's id.
    pub id: &'a str,
    /// The piece's place in the collection.
    #[serde(skip)]
    pub piece: usize,
    /// The piece's title.
    pub title: Option<&'a str>,
    /// The piece's label, in canonical spelling.
    pub label: Option<&'a str>,
    /// The piece's tradition.
    pub tradition: Tradition,
    /// Its first note, counted from 0.
    pub start: usize,
    /// The note after its last.
    pub end: usize,
    /// How many notes are added, dropped or changed.
    pub edits: usize,
    /// How far above the phrase it lies, in semitones or in steps.
    pub shift: i32,
    /// The line of its first note, if the piece was read with `keep_places`.
    pub line: Option<u32>,
    /// The column of that note.
    pub column: Option<u32>,
    /// A few notes before it, up to a gap.
    pub before: String,
    /// Its notes.
    pub notes: String,
    /// A few notes after it.
    pub after: String,
    /// The syllables that are sung to it.
    pub lyrics: Option<&'a str>,
    /// Its notes in Volpiano, if it is chant.
    pub volpiano: Option<String>,
    /// The other columns of the piece's row.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns<'a>,
}

/// How often the pieces of one label have the phrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LabelCount<'a> {
    /// The label's tradition.
    pub tradition: Tradition,
    /// The label, or `None` for the pieces that have none.
    pub label: Option<&'a str>,
    /// How many matches there are.
    pub matches: usize,
    /// How many pieces have one.
    pub pieces: usize,
    /// How many pieces have the label.
    pub of: usize,
}

impl<'a> Found<'a> {
    /// The matches. Their number is the iterator's `len`.
    pub fn matches(&self) -> impl ExactSizeIterator<Item = Match<'a>> + '_ {
        self.hits.iter().map(|hit| {
            let (at, start, end) = (hit.piece as usize, hit.start as usize, hit.end as usize);
            let piece = &self.collection.pieces[at];
            let (tradition, notes, place) =
                (piece.melody().tradition, &piece.melody().notes, piece.reading.places.get(start));
            let (first, last) = around(notes, hit);
            Match {
                id: &piece.id,
                piece: at,
                title: piece.title.as_deref(),
                label: self.collection.label(at),
                tradition,
                start,
                end,
                edits: hit.edits.into(),
                shift: hit.shift.into(),
                line: place.map(|place| place.0),
                column: place.map(|place| place.1),
                before: names(&notes[first..start], tradition),
                notes: names(&notes[start..end], tradition),
                after: names(&notes[end..last], tradition),
                lyrics: piece.reading.lyrics.sung_to(start..end),
                volpiano: draw::volpiano(&notes[start..end], tradition),
                columns: Columns::of(piece),
            }
        })
    }

    /// Each match among the notes around it, for [`draw::svg`].
    pub fn staves(&self) -> impl ExactSizeIterator<Item = Staff<'a>> + '_ {
        self.hits.iter().map(|hit| {
            let piece = &self.collection.pieces[hit.piece as usize];
            let (first, last) = around(&piece.melody().notes, hit);
            Staff {
                piece,
                shown: first..last,
                marked: Vec::from_iter(std::iter::once(hit.start as usize..hit.end as usize)),
            }
        })
    }

    /// The labels that have the phrase, those with most pieces first.
    pub fn summary(&self) -> Vec<LabelCount<'a>> {
        let Collection { pieces, labels, names, shelves } = self.collection;
        let mut counts: BTreeMap<(Tradition, Option<u32>), (usize, usize)> = BTreeMap::new();
        for hits in self.hits.chunk_by(|a, b| a.piece == b.piece) {
            let piece = hits[0].piece as usize;
            let count = counts.entry((pieces[piece].melody().tradition, labels[piece])).or_default();
            *count = (count.0 + hits.len(), count.1 + 1);
        }
        let row = |((tradition, label), (matches, pieces)): ((Tradition, Option<u32>), _)| {
            let named = label.map(|number| &names[number as usize]);
            let unlabelled =
                || shelves[tradition as usize].pieces.iter().filter(|it| labels[it.0 as usize].is_none()).count();
            LabelCount {
                tradition,
                label: named.map(|it| &*it.1),
                matches,
                pieces,
                of: named.map_or_else(unlabelled, |it| it.2),
            }
        };
        let mut rows: Vec<LabelCount> = counts.into_iter().map(row).collect();
        rows.sort_by_key(|row| (std::cmp::Reverse(row.pieces), row.tradition, row.label));
        rows
    }

    /// How the phrase was read, and what a looser search would find. That takes up to two more searches.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for Query { tradition, phrase } in &self.queries {
            let (mut notes, pieces) = (names(&phrase.notes, *tradition), tradition.theory().facts().repertoire);
            if !phrase.has_octaves {
                notes = notes.replace(|c: char| c.is_ascii_digit() && tradition.dialect() == phrase.dialect, "")
                    + ", in any octave";
            }
            let other = phrase.other_dialect.filter(|&other| self.hits.is_empty() || other == Dialect::SargamM);
            let other = other.map(|other| format!("; it could also be {other}, which phrase-dialect chooses"));
            remarks.push(format!(
                "in {pieces}, the phrase is read as {}: {notes}{}",
                phrase.dialect,
                other.unwrap_or_default()
            ));
            remarks.extend(phrase.notices.iter().map(|notice| format!("in the phrase, {}", notice.message)));
        }
        for tradition in &self.unread {
            let pieces = tradition.theory().facts().repertoire;
            remarks.push(format!("{pieces}: not searched, as the phrase is in none of that tradition's notations"));
        }
        let options = &self.options;
        // Scribes often leave a flat unwritten, but another variant of a swara is another note.
        let loses_flats =
            self.queries.iter().all(|it| it.tradition.theory().facts().transposition == Transposition::ByStep);
        let has_octaves = !options.ignore_octaves && self.queries.iter().any(|it| it.phrase.has_octaves);
        let looser = [
            (has_octaves, "ignore-octaves", SearchOptions { ignore_octaves: true, ..options.clone() }),
            (
                !options.ignore_accidentals && (loses_flats || self.hits.is_empty()),
                "ignore-accidentals",
                SearchOptions { ignore_accidentals: true, ..options.clone() },
            ),
        ];
        for (_, name, options) in looser.into_iter().filter(|it| it.0 && !options.transposed) {
            let count = self.collection.hits(&self.queries, &options).map_or(0, |hits| hits.len());
            remarks.extend((count > self.hits.len()).then(|| format!("with {name}, the matches would be {count}")));
        }
        remarks
    }
}

/// The first note that is shown with a match, and the one after the last.
fn around(notes: &[Note], hit: &Hit) -> (usize, usize) {
    let (start, end, is_joined) = (hit.start as usize, hit.end as usize, |note: &&Note| note.boundary != Boundary::Gap);
    let before = notes[1..=start].iter().rev().take(AROUND).take_while(is_joined).count();
    (start - before, end + notes[end..].iter().take(AROUND).take_while(is_joined).count())
}
