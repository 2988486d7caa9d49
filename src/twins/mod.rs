//! Finds pieces that are the same melody. Every search is exact: it gives what comparing all with all would.

mod edits;
mod groups;
mod index;
mod lookup;
mod motifs;
mod profile;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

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
    let mut index = Index::new(melodies);
    (0..melodies.len()).flat_map(move |b| {
        let mut twins = Vec::new();
        index.search(b, |a, rule| {
            twins.push(Twin { a, b, rule });
            ControlFlow::Continue(())
        });
        index.file(b);
        twins
    })
}

/// Takes the pieces in order, and drops each that is a twin of an earlier piece that stayed and has its label.
pub(crate) fn thin(melodies: &[&Melody], labels: &[u32]) -> Vec<Fate> {
    assert_eq!(melodies.len(), labels.len(), "each melody has a label");
    let mut index = Index::new(melodies);
    let mut originals = FxHashMap::default();
    let mut fates = Vec::with_capacity(melodies.len());
    for (piece, &label) in labels.iter().enumerate() {
        let original = *originals.entry((index.hash(piece), label)).or_insert(piece);
        let fate = match fates.get(original) {
            Some(&dropped @ Fate::Dropped { .. }) => dropped,
            Some(_) => Fate::Dropped { kept: original, rule: Rule::Hash },
            None => {
                let mut fate = Fate::Kept;
                index.search(piece, |other, rule| {
                    if labels[other] == label {
                        fate = Fate::Dropped { kept: other, rule };
                        return ControlFlow::Break(());
                    } else if fate == Fate::Kept {
                        fate = Fate::Conflict { with: other, rule };
                    }
                    ControlFlow::Continue(())
                });
                fate
            }
        };
        if fate.stays() {
            index.file(piece);
        }
        fates.push(fate);
    }
    fates
}

/// Each melody's group, where twins share a group. Groups are numbered in order of first appearance.
pub(crate) fn groups(melodies: &[&Melody]) -> Vec<u32> {
    let mut index = Index::new(melodies);
    let mut originals = FxHashMap::default();
    let mut joined = Groups::new(melodies.len());
    for piece in 0..melodies.len() {
        let original = *originals.entry(index.hash(piece)).or_insert(piece);
        if original == piece {
            index.join(piece, &mut joined);
            index.file(piece);
        } else {
            joined.join(piece, original);
        }
    }
    joined.numbers()
}
