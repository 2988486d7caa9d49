//! Finds pieces that are the same melody. Every search is exact: it gives what comparing all with all would.

mod edits;

use serde::Serialize;

use crate::Melody;
use crate::fingerprint::Fingerprint;
use edits::Pitches;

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

/// All twins, sorted. Melodies of different traditions are never twins.
pub fn pairs(melodies: &[&Melody]) -> Vec<Twin> {
    use rayon::prelude::*;
    let all: Vec<_> = melodies.iter().map(|m| (Pitches::of(&m.notes), Fingerprint::of(&m.notes))).collect();
    let sizes: Vec<_> = all.iter().map(|(_, print)| print.grams.len()).collect();
    let later = |a: usize| {
        let mut rows = Vec::new();
        let rule = |b: usize| {
            let (x, y) = (&all[a], &all[b]);
            let rule = if melodies[a].tradition != melodies[b].tradition {
                return None;
            } else if x.0.bytes() == y.0.bytes() {
                Rule::Hash
            } else if (sizes[a] == sizes[b] || x.0.len().max(y.0.len()) > 1600) && x.1.similarity(&y.1) >= 0.9999 {
                Rule::Fingerprint
            } else if x.0.is_near(&y.0, &mut rows) {
                Rule::Edit
            } else {
                return None;
            };
            Some(Twin { a, b, rule })
        };
        (a + 1..all.len()).filter_map(rule).collect::<Vec<_>>()
    };
    (0..all.len()).into_par_iter().flat_map_iter(later).collect()
}

/// Takes the pieces in order, and drops each that is a twin of an earlier piece that stayed and has its label.
pub(crate) fn thin(melodies: &[&Melody], labels: &[u32]) -> Vec<Fate> {
    let mut fates = vec![Fate::Kept; melodies.len()];
    for Twin { a, b, rule } in pairs(melodies) {
        match (fates[a], fates[b]) {
            (Fate::Dropped { .. }, _) | (_, Fate::Dropped { .. }) => {}
            _ if labels[a] == labels[b] => fates[b] = Fate::Dropped { kept: a, rule },
            (_, Fate::Kept) => fates[b] = Fate::Conflict { with: a, rule },
            _ => {}
        }
    }
    fates
}

/// Each melody's group, where twins share a group. Groups are numbered in order of first appearance.
pub(crate) fn groups(melodies: &[&Melody]) -> Vec<u32> {
    let mut parents: Vec<usize> = (0..melodies.len()).collect();
    for Twin { mut a, mut b, .. } in pairs(melodies) {
        while parents[a] != a {
            a = parents[a];
        }
        while parents[b] != b {
            b = parents[b];
        }
        parents[a.max(b)] = a.min(b);
    }
    let (mut groups, mut count) = (Vec::new(), 0);
    for (at, &parent) in parents.iter().enumerate() {
        groups.push(if parent == at { count } else { groups[parent] });
        count += u32::from(parent == at);
    }
    groups
}
