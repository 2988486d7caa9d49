//! Finds pieces that are the same melody. Every search is exact: it gives what comparing all with all would.

mod crowd;
mod edits;
mod groups;
mod index;
mod lookup;
mod motifs;
mod profile;
mod racks;
mod seats;
mod sieve;
mod sketch;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Melody;
pub(crate) use groups::Groups;
use index::Index;
pub(crate) use lookup::Lookup;

/// Why two pieces are twins: the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Their main notes have the same pitches.
    Hash,
    /// Their fingerprints have a similarity of 0.9999 or more.
    Fingerprint,
    /// The Levenshtein distance between their pitches is at most a tenth of the longer piece.
    Edit,
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Hash => "hash",
            Self::Fingerprint => "fingerprint",
            Self::Edit => "edit",
        })
    }
}

/// Two melodies that are twins, by their places in the list that was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Twin {
    /// The earlier one.
    pub a: usize,
    /// The later one.
    pub b: usize,
    /// The first rule that holds.
    pub rule: Rule,
}

/// What [`thin`] does with a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// It stays: no earlier piece that stayed is its twin.
    Kept,
    /// It goes, for the first of its twins that stayed and has its label.
    Dropped { kept: usize, rule: Rule },
    /// It stays, though earlier twins with other labels stayed too. `with` is the first of them.
    Conflict { with: usize, rule: Rule },
}

impl Fate {
    pub(crate) fn stays(&self) -> bool {
        !matches!(self, Self::Dropped { .. })
    }
}

/// All twins, sorted. Melodies of different traditions are never twins.
pub fn pairs(melodies: &[&Melody]) -> Vec<Twin> {
    let mut twins: Vec<_> = each_pair(melodies).collect();
    twins.sort_unstable();
    twins
}

/// [`pairs`] one at a time, in order of the later melody: a thousand copies of one piece already make half a million.
pub fn each_pair<'a>(melodies: &[&'a Melody]) -> impl Iterator<Item = Twin> + use<'a> {
    each_pair_in(Index::new(melodies))
}

fn each_pair_in(mut index: Index) -> impl Iterator<Item = Twin> {
    (0..index.profiles.len()).flat_map(move |b| {
        let twins = index.search(&index.profiles[b], |_| false);
        index.file(b);
        twins.into_iter().map(move |(a, rule)| Twin { a, b, rule })
    })
}

/// Takes the pieces in order, and drops each that is a twin of an earlier piece that stayed and has its label.
pub(crate) fn thin(melodies: &[&Melody], labels: &[u32]) -> Vec<Fate> {
    assert_eq!(melodies.len(), labels.len(), "each melody has a label");
    thin_in(Index::new(melodies), labels)
}

fn thin_in(mut index: Index, labels: &[u32]) -> Vec<Fate> {
    let mut originals = FxHashMap::default();
    let mut fates = Vec::with_capacity(labels.len());
    for (piece, &label) in labels.iter().enumerate() {
        let original = *originals.entry((index.profiles[piece].hash, label)).or_insert(piece);
        let fate = match fates.get(original) {
            Some(&dropped @ Fate::Dropped { .. }) => dropped,
            Some(_) => Fate::Dropped { kept: original, rule: Rule::Hash },
            None => match index.search(&index.profiles[piece], |other| labels[other] == label)[..] {
                [] => Fate::Kept,
                [.., (kept, rule)] if labels[kept] == label => Fate::Dropped { kept, rule },
                [(with, rule), ..] => Fate::Conflict { with, rule },
            },
        };
        if fate.stays() {
            index.file(piece);
        }
        fates.push(fate);
    }
    fates
}

/// Whether each piece stays after [`thin`]. Only those of one label need be compared for that.
pub(crate) fn stays(melodies: &[&Melody], labels: &[u32]) -> Vec<bool> {
    let (mut pieces, mut stays) = (Vec::from_iter(0..melodies.len()), vec![false; melodies.len()]);
    pieces.sort_by_key(|&piece| labels[piece]);
    for same in pieces.chunk_by(|&a, &b| labels[a] == labels[b]) {
        let fates = thin(&Vec::from_iter(same.iter().map(|&piece| melodies[piece])), &vec![0; same.len()]);
        same.iter().zip(fates).for_each(|(&piece, fate)| stays[piece] = fate.stays());
    }
    stays
}

/// Each melody's group, where twins share a group. Groups are numbered in order of first appearance.
pub(crate) fn groups(melodies: &[&Melody]) -> Vec<u32> {
    groups_in(Index::new(melodies))
}

fn groups_in(mut index: Index) -> Vec<u32> {
    let mut originals = FxHashMap::default();
    let mut joined = Groups::new(index.profiles.len());
    for piece in 0..index.profiles.len() {
        let original = *originals.entry(index.profiles[piece].hash).or_insert(piece);
        if original == piece {
            index.join(piece, &mut joined);
            index.file(piece);
        } else {
            joined.join(piece, original);
        }
    }
    joined.numbers()
}

/// Spreads a number's bits, best into the high ones.
fn mix(value: u64) -> u64 {
    (value ^ value >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Reads values only to bring them into the cache. In a large corpus, waiting for memory takes most of the time, and
/// in so short a loop the waits overlap.
fn fetch(values: impl Iterator<Item = impl Into<u32>>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value.into()));
}
