//! Lists of pieces by motif and by set of triples, which narrow a search to a few candidates and miss no twin.

use super::Rule;
use super::forest::Forest;
use super::motifs::{Motifs, Place};
use super::profile::{Judge, Pieces};
use crate::Melody;

/// The list of long pieces, which every search reads.
const LONG_PIECES: usize = 0;
/// The list of the other pieces, which a long piece's search reads.
const SHORT_PIECES: usize = 1;

#[derive(Clone, Copy)]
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
    reached: Vec<(u32, u32)>,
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

    pub(super) fn rule(&mut self, piece: usize, other: usize) -> Option<Rule> {
        self.judge.rule(&self.pieces, piece, other)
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
        lookups
    }

    /// The filed pieces from `first` on that may be twins of a piece, in order. Each piece may ask once.
    pub(super) fn candidates(&mut self, piece: usize, first: usize) -> Vec<usize> {
        // Each stage is a loop of its own, so that its reads from memory overlap.
        let lists: Vec<_> =
            self.lookups(piece).into_iter().map(|(list, place)| (&self.lists[list][..], place)).collect();
        let mut found = Vec::new();
        self.reached.clear();
        for (list, place) in lists {
            let entries = list.iter().rev().take_while(|entry| entry.piece as usize >= first);
            match place {
                Some(place) => {
                    let entries = entries.filter(|entry| entry.place.reaches(entry.rank, place));
                    self.reached.extend(entries.map(|entry| (entry.piece, entry.place.len() as u32)));
                }
                None => {
                    let others = entries.map(|entry| entry.piece as usize);
                    found.extend(others.filter(|&other| self.pieces.may_be_twins_without_motif(piece, other)));
                }
            }
        }
        let reached = self.reached.iter().map(|&(other, len)| (other as usize, len as usize));
        found
            .extend(reached.filter(|&(other, len)| self.pieces.may_be_near(piece, other, len)).map(|(other, _)| other));
        found.retain(|&other| is_new(&mut self.offered, piece, other));
        found.sort_unstable();
        found
    }

    /// Puts a piece in one group with its filed twins, without comparing it with the members of groups it is in.
    pub(super) fn join(&mut self, piece: usize, forest: &mut Forest) {
        let lookups = self.lookups(piece);
        // A look at the end of each list most often finds the piece's group, whose entries can then be skipped.
        for depth in [2, usize::MAX] {
            for &(list, place) in &lookups {
                let list = &mut self.lists[list];
                let (mut end, stop) = (list.len(), list.len().saturating_sub(depth));
                while end > stop {
                    let (entry, other) = (list[end - 1], list[end - 1].piece as usize);
                    if forest.is_joined(piece) && forest.root(other) == forest.root(piece) {
                        end = skip_group(&mut list[..end], forest);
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
                        forest.join(piece, other);
                    }
                    end -= 1;
                }
            }
        }
    }
}

/// Whether `other` is a candidate for `piece` for the first time.
fn is_new(offered: &mut [u32], piece: usize, other: usize) -> bool {
    std::mem::replace(&mut offered[other], piece as u32) != piece as u32
}

/// Where the run of entries starts that are in the last entry's group. Groups only grow, so the run is remembered.
fn skip_group(list: &mut [Entry], forest: &mut Forest) -> usize {
    let last = list.len() - 1;
    let (group, mut start) = (forest.root(list[last].piece as usize), list.len());
    while start > 0 && forest.root(list[start - 1].piece as usize) == group {
        start -= 1 + usize::from(list[start - 1].run);
    }
    list[last].run = (last - start).try_into().unwrap_or(u16::MAX);
    start
}
