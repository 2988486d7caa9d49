//! Lists of pieces by motif and by set of triples, which narrow a search to a few candidates and miss no twin.

use std::ops::ControlFlow;

use super::Rule;
use super::groups::Groups;
use super::motifs::{Motifs, Place};
use super::profile::{Judge, Pieces};
use crate::Melody;

/// The list of long pieces, which every search reads.
const LONG_PIECES: usize = 0;
/// The list of the other pieces, which a long piece's search reads.
const SHORT_PIECES: usize = 1;

/// How many entries of each list a search reads at first.
const FIRST_ROUND: usize = 512;

#[derive(Clone, Copy, Default)]
struct Entry {
    piece: u32,
    place: Place,
    rank: u16,
    /// How many entries just before this one are known to be in its group. Only [`Index::join`] uses it.
    run: u16,
}

/// A list to read, and the place of the motif that led to it, if a motif did.
type Lookup = (usize, Option<Place>);

pub(super) struct Index<'a> {
    pieces: Pieces<'a>,
    motifs: Motifs,
    judge: Judge,
    /// Keys that hash alike share a list: that only adds candidates.
    lists: Vec<Vec<Entry>>,
    /// For each piece, the last piece that it was a candidate for.
    offered: Vec<u32>,
    /// Scratch space.
    reached: Vec<Entry>,
}

impl<'a> Index<'a> {
    /// An index in which no melody is filed yet.
    pub(super) fn new(melodies: &[&'a Melody]) -> Self {
        let pieces = Pieces::of(melodies);
        let notes: usize =
            pieces.profiles.iter().filter(|piece| !piece.is_long()).map(|piece| piece.symbols.len()).sum();
        Self {
            motifs: Motifs::of(&pieces.profiles),
            pieces,
            judge: Judge::default(),
            lists: vec![Vec::new(); notes / 16 + 64],
            offered: vec![u32::MAX; melodies.len()],
            reached: Vec::new(),
        }
    }

    pub(super) fn hash(&self, piece: usize) -> blake3::Hash {
        self.pieces.profiles[piece].hash
    }

    fn list(&self, key: u64) -> usize {
        2 + (((key >> 32) * (self.lists.len() - 2) as u64) >> 32) as usize
    }

    /// The list that holds a short piece's hash and fingerprint twins.
    fn family(&self, piece: usize) -> usize {
        let profile = &self.pieces.profiles[piece];
        // Without a triple, a similarity is at most two thirds.
        let bytes = profile.hash.as_bytes().first_chunk().expect("a hash is 32 bytes");
        self.list(if profile.symbols.len() < 3 { u64::from_le_bytes(*bytes) } else { profile.triples })
    }

    /// Lets later searches find a piece. Pieces are filed in order.
    pub(super) fn file(&mut self, piece: usize) {
        let profile = &self.pieces.profiles[piece];
        let entry = |place, rank| Entry { piece: piece as u32, place, rank, run: 0 };
        let whole = if profile.is_long() { &[LONG_PIECES][..] } else { &[SHORT_PIECES, self.family(piece)] };
        let mut entries = Vec::with_capacity(profile.symbols.len());
        entries.extend(whole.iter().map(|&list| (list, entry(Place::default(), 0))));
        self.motifs.file(&profile.symbols, |key, place, rank| entries.push((self.list(key), entry(place, rank))));
        for (list, entry) in entries {
            self.lists[list].push(entry);
        }
    }

    fn lookups(&self, piece: usize) -> Vec<Lookup> {
        let profile = &self.pieces.profiles[piece];
        let mut lookups = Vec::with_capacity(profile.symbols.len() + 2);
        lookups
            .extend([(if profile.is_long() { SHORT_PIECES } else { self.family(piece) }, None), (LONG_PIECES, None)]);
        self.motifs.look_up(&profile.symbols, |key, place| lookups.push((self.list(key), Some(place))));
        fetch(lookups.iter().map(|&(list, _)| self.lists[list].first().map_or(0, |entry| entry.piece)));
        lookups
    }

    /// Calls `each` with the filed twins of a piece, in order, until it breaks. Each piece may search once.
    pub(super) fn search(&mut self, piece: usize, mut each: impl FnMut(usize, Rule) -> ControlFlow<()>) {
        let lookups = self.lookups(piece).into_iter();
        let mut unread: Vec<_> = lookups.map(|(list, place)| (&self.lists[list][..], place)).collect();
        for (list, _) in &unread {
            fetch(list.iter().take(FIRST_ROUND).step_by(64 / size_of::<Entry>()).map(|entry| entry.piece));
        }
        // Among near-copies the lists are long and an early twin is likely, so they are read in growing rounds.
        let mut round = FIRST_ROUND;
        while let Some(longest) = unread.iter().map(|list| list.0).max_by_key(|list| list.len()) {
            let end = longest.get(round).map_or(u32::MAX, |entry| entry.piece);
            let (mut candidates, mut reached) = (Vec::new(), 0);
            for (list, place) in &mut unread {
                let count = if end == u32::MAX { list.len() } else { list.partition_point(|entry| entry.piece < end) };
                let entries = list.split_off(..count).unwrap_or_default();
                if let Some(place) = *place {
                    reached = gather(entries, place, &mut self.reached, reached);
                } else {
                    let others = entries.iter().map(|entry| entry.piece as usize);
                    candidates.extend(others.filter(|&other| self.pieces.may_be_twins_without_motif(piece, other)));
                }
            }
            candidates.retain(|&other| is_new(&mut self.offered, piece, other));
            let reached = self.reached[..reached].iter().map(|entry| (entry.piece as usize, entry.place.len()));
            fetch(reached.clone().map(|(other, _)| self.offered[other] ^ u32::from(self.pieces.sketches[other].0[0])));
            for (other, len) in reached {
                if is_new(&mut self.offered, piece, other) && self.pieces.may_be_near(piece, other, len) {
                    candidates.push(other);
                }
            }
            fetch(candidates.iter().filter_map(|&other| self.pieces.profiles[other].symbols.first().copied()));
            candidates.sort_unstable();
            for other in candidates {
                if let Some(rule) = self.judge.rule(&self.pieces, piece, other)
                    && each(other, rule).is_break()
                {
                    return;
                }
            }
            unread.retain(|list| !list.0.is_empty());
            round *= 4;
        }
    }

    /// Puts a piece in one group with its filed twins, without comparing it with the members of groups it is in.
    pub(super) fn join(&mut self, piece: usize, joined: &mut Groups) {
        let lookups = self.lookups(piece);
        // A look at the end of each list most often finds the piece's group, whose entries can then be skipped.
        for depth in [2, usize::MAX] {
            for &(list, place) in &lookups {
                let list = &mut self.lists[list];
                let (mut end, stop) = (list.len(), list.len().saturating_sub(depth));
                while end > stop {
                    let (entry, other) = (list[end - 1], list[end - 1].piece as usize);
                    if joined.is_joined(piece) && joined.root(other) == joined.root(piece) {
                        end = skip_group(&mut list[..end], joined);
                        continue;
                    }
                    let is_candidate = match place {
                        Some(place) => {
                            entry.place.reaches(entry.rank, place)
                                && self.pieces.may_be_near(piece, other, entry.place.len())
                        }
                        None => self.pieces.may_be_twins_without_motif(piece, other),
                    };
                    if is_candidate
                        && is_new(&mut self.offered, piece, other)
                        && self.judge.rule(&self.pieces, piece, other).is_some()
                    {
                        joined.join(piece, other);
                    }
                    end -= 1;
                }
            }
        }
    }
}

/// Adds the entries whose motif can have moved to `place` after the first `count` of `reached`. Gives the new count.
fn gather(entries: &[Entry], place: Place, reached: &mut Vec<Entry>, mut count: usize) -> usize {
    reached.resize(reached.len().max(count + entries.len()), Entry::default());
    // Without a branch, which would be hard to predict.
    for &entry in entries {
        reached[count] = entry;
        count += usize::from(entry.place.reaches(entry.rank, place));
    }
    count
}

/// Whether `other` is a candidate for `piece` for the first time.
fn is_new(offered: &mut [u32], piece: usize, other: usize) -> bool {
    std::mem::replace(&mut offered[other], piece as u32) != piece as u32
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

/// Reads values only to bring them into the cache. In a large corpus, waiting for memory takes most of the time, and
/// in so short a loop the waits overlap.
fn fetch(values: impl Iterator<Item = impl Into<u32>>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value.into()));
}
