//! The filed pieces, in lists and racks that narrow a search to a few candidates and miss no twin.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::edits::Pattern;
use super::groups::Groups;
use super::motifs::{Motifs, Place};
use super::profile::Profile;
use super::racks::Racks;
use super::{Rule, fetch};
use crate::Melody;

/// The list of long pieces, which may be fingerprint twins of any piece.
const LONG_PIECES: usize = 0;
/// The list of the other pieces, which a long piece's search reads.
const SHORT_PIECES: usize = 1;

/// When motifs are quicker than the racks. It bears on speed alone.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// The fewest pieces of about one length that repay filing by motif.
    pub(super) fewest: usize,
    /// What it costs to read an entry, and to work out one distance, in pieces of a rack.
    pub(super) entry: usize,
    pub(super) distance: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    piece: u32,
    place: Place,
    rank: u16,
    /// How many entries just before this one are known to be in its group. Only [`Index::join`] uses it.
    run: u16,
}

pub(super) struct Index {
    pub(super) profiles: Vec<Profile>,
    racks: Racks,
    motifs: Motifs,
    /// Keys that hash alike share a list: that only adds candidates.
    lists: Vec<Vec<Entry>>,
    costs: Costs,
}

impl Index {
    /// An index in which no melody is filed yet. It starts no parallel work, so it may be made under a lock.
    pub(super) fn new(melodies: &[&Melody]) -> Self {
        // WebAssembly is compiled for size, and so reads a rack one piece at a time.
        let costs = match cfg!(target_family = "wasm") {
            true => Costs { fewest: 400, entry: 1, distance: 8 },
            false => Costs { fewest: 15_000, entry: 4, distance: 128 },
        };
        Self::with(costs, melodies)
    }

    pub(super) fn with(costs: Costs, melodies: &[&Melody]) -> Self {
        let profiles: Vec<_> = melodies.iter().map(|melody| Profile::of(melody)).collect();
        let motifs = Motifs::of(&profiles, costs.fewest);
        let symbols = profiles.iter().map(|profile| &profile.symbols);
        let notes: usize = symbols.filter(|symbols| motifs.looks_up(symbols)).map(|symbols| symbols.len()).sum();
        let lists = vec![Vec::new(); notes / 16 + profiles.len() + 64];
        Self { racks: Racks::new(&profiles), profiles, motifs, lists, costs }
    }

    fn list(&self, key: u64) -> usize {
        2 + (((key >> 32) * (self.lists.len() - 2) as u64) >> 32) as usize
    }

    /// The list that holds a short piece's hash and fingerprint twins.
    fn family(&self, profile: &Profile) -> usize {
        // Without a triple, a similarity is at most two thirds.
        let bytes = profile.hash.first_chunk().expect("a hash is 32 bytes");
        self.list(if profile.symbols.len() < 3 { u64::from_le_bytes(*bytes) } else { profile.triples })
    }

    /// The lists that hold all of a piece's hash and fingerprint twins.
    fn families(&self, profile: &Profile) -> [usize; 2] {
        [if profile.is_long() { SHORT_PIECES } else { self.family(profile) }, LONG_PIECES]
    }

    /// Lets later searches find a piece. Pieces are filed in order.
    pub(super) fn file(&mut self, piece: usize) {
        let profile = &self.profiles[piece];
        self.racks.file(piece, profile);
        let entry = |place, rank| Entry { piece: piece as u32, place, rank, run: 0 };
        let whole = if profile.is_long() { &[LONG_PIECES][..] } else { &[SHORT_PIECES, self.family(profile)] };
        whole.iter().for_each(|&list| self.lists[list].push(entry(Place::default(), 0)));
        let mut entries = Vec::new();
        self.motifs.file(&profile.symbols, |key, place, rank| entries.push((self.list(key), entry(place, rank))));
        for (list, entry) in entries {
            self.lists[list].push(entry);
        }
    }

    /// The lists that a piece's motifs lead to, each with its motif's place, if the piece looks any up.
    fn motif_lists(&self, symbols: &[u8]) -> Option<Vec<(usize, Place)>> {
        self.motifs.looks_up(symbols).then(|| {
            let mut lists = Vec::with_capacity(symbols.len());
            self.motifs.look_up(symbols, |key, place| lists.push((self.list(key), place)));
            fetch(lists.iter().map(|&(list, _)| self.lists[list].first().map_or(0, |entry| entry.piece)));
            lists
        })
    }

    /// The pieces that may be edit twins, in order, unless the racks are the quicker way to them.
    fn candidates(&self, ours @ Profile { symbols, sketch, .. }: &Profile) -> Option<Vec<usize>> {
        let lists = self.motif_lists(symbols)?;
        let entries: usize = lists.iter().map(|&(list, _)| self.lists[list].len()).sum();
        let rack_cost = self.racks.count(ours);
        if entries * self.costs.entry > rack_cost {
            return None;
        }
        for &(list, _) in &lists {
            fetch(self.lists[list].iter().step_by(64 / size_of::<Entry>()).map(|entry| entry.piece));
        }
        let (mut reached, mut count) = (vec![(0, Place::default()); entries], 0);
        for (list, place) in lists {
            // Without a branch, which would be hard to predict.
            for entry in &self.lists[list] {
                reached[count] = (entry.piece, entry.place);
                count += usize::from(entry.place.reaches(entry.rank, place));
            }
        }
        let reached = reached[..count].iter().map(|&(other, place)| (other as usize, place.len()));
        fetch(reached.clone().map(|(other, _)| &self.profiles[other].sketch.0).map(|counts| counts[0] ^ counts[64]));
        let near =
            reached.filter(|&(other, len)| sketch.may_be_near(&self.profiles[other].sketch, [symbols.len(), len]));
        let mut candidates: Vec<usize> = near.map(|(other, _)| other).collect();
        candidates.sort_unstable();
        candidates.dedup();
        fetch(candidates.iter().map(|&other| self.profiles[other].symbols[0]));
        Some(candidates)
    }

    /// A melody's filed twins in order, as far as the first for which `is_last` holds.
    pub(super) fn search(&self, ours: &Profile, is_last: impl Fn(usize) -> bool) -> Vec<(usize, Rule)> {
        let pattern = Pattern::new(&ours.symbols);
        let (mut twins, last) = (Vec::new(), Cell::new(usize::MAX));
        let is_wanted = |other: usize| other <= last.get();
        let mut add = |other: usize, rule| {
            if self.profiles[other].tradition == ours.tradition {
                twins.push((other, rule));
                last.update(|last| if is_last(other) { last.min(other) } else { last });
            }
        };
        if let Some(candidates) = self.candidates(ours) {
            let wanted = candidates.into_iter().take_while(|&other| is_wanted(other));
            wanted.filter(|&other| pattern.is_near(&self.profiles[other].symbols)).for_each(|it| add(it, Rule::Edit));
        } else {
            let counts = ours.sketch.counts();
            for row in self.racks.rows(ours).into_iter().take_while(|row| is_wanted(row.first())) {
                row.near(&pattern, &counts, &self.profiles, is_wanted).into_iter().for_each(|it| add(it, Rule::Edit));
            }
        }
        for list in self.families(ours) {
            for other in self.lists[list].iter().map(|entry| entry.piece as usize).take_while(|&it| is_wanted(it)) {
                ours.rule(&self.profiles[other]).into_iter().for_each(|rule| add(other, rule));
            }
        }
        twins.retain(|&(other, _)| is_wanted(other));
        twins.sort();
        twins.dedup_by_key(|&mut (other, _)| other);
        twins
    }

    /// Puts a piece in one group with its filed twins, without comparing it with the members of groups it is in.
    pub(super) fn join(&mut self, piece: usize, joined: &mut Groups) {
        let (ours, sketch) = (&self.profiles[piece], &self.profiles[piece].sketch);
        let (pattern, len) = (Pattern::new(&ours.symbols), ours.symbols.len());
        let is_ours = |other: usize| self.profiles[other].tradition == ours.tradition;
        let is_near = |other: usize| is_ours(other) && pattern.is_near(&self.profiles[other].symbols);
        let (families, motif_lists) = (self.families(ours), self.motif_lists(&ours.symbols));
        // A look at the newest pieces most often finds the piece's group, whose members can then be skipped.
        for other in piece.saturating_sub(2)..piece {
            if sketch.may_be_near(&self.profiles[other].sketch, [len, self.profiles[other].symbols.len()])
                && is_near(other)
            {
                joined.join(piece, other);
            }
        }
        let (mut compared, rack_cost) = (FxHashSet::default(), self.racks.count(ours));
        let mut follow = |&(list, place): &(usize, Place), depth| {
            walk(&mut self.lists[list], depth, piece, joined, |entry| {
                let other = entry.piece as usize;
                let is_candidate = entry.place.reaches(entry.rank, place)
                    && sketch.may_be_near(&self.profiles[other].sketch, [len, entry.place.len()])
                    && compared.insert(other);
                (compared.len() * self.costs.distance <= rack_cost).then(|| is_candidate && is_near(other))
            })
        };
        let is_done = motif_lists
            .is_some_and(|lists| [2, usize::MAX].into_iter().all(|depth| lists.iter().all(|it| follow(it, depth))));
        if !is_done {
            let counts = sketch.counts();
            for row in self.racks.rows(ours) {
                let near = row.near(&pattern, &counts, &self.profiles, |other| !joined.are_joined(piece, other));
                near.into_iter().filter(|&other| is_ours(other)).for_each(|other| joined.join(piece, other));
            }
        }
        for list in families {
            walk(&mut self.lists[list], usize::MAX, piece, joined, |entry| {
                let other = entry.piece as usize;
                Some(ours.rule(&self.profiles[other]).is_some() && is_ours(other))
            });
        }
    }
}

/// Joins a piece with its twins among a list's last `depth` entries, past those of its own group. False if `is_twin`
/// gives up.
fn walk(
    list: &mut [Entry],
    depth: usize,
    piece: usize,
    joined: &mut Groups,
    mut is_twin: impl FnMut(Entry) -> Option<bool>,
) -> bool {
    let mut end = list.len();
    while end > list.len().saturating_sub(depth) {
        let other = list[end - 1].piece as usize;
        if joined.are_joined(piece, other) {
            end = skip_group(&mut list[..end], joined);
            continue;
        }
        match is_twin(list[end - 1]) {
            Some(true) => joined.join(piece, other),
            Some(false) => end -= 1,
            None => return false,
        }
    }
    true
}

/// Where the run of entries starts that are in the last entry's group. Groups only grow, so the run is remembered.
fn skip_group(list: &mut [Entry], joined: &mut Groups) -> usize {
    let last = list.len() - 1;
    let (group, mut start) = (joined.root(list[last].piece as usize), list.len());
    while start > 0 && joined.root(list[start - 1].piece as usize) == group {
        start -= 1 + usize::from(list[start - 1].run);
    }
    list[last].run = (last - start).try_into().unwrap_or(u16::MAX);
    start
}
