//! What is kept about each melody to apply the three rules, and to rule most pairs out cheaply.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::Rule;
use super::edits::{self, Pattern};
use crate::Melody;
use crate::melody::fingerprint::Fingerprint;

/// The fingerprint rule's least similarity.
const SIMILARITY: f64 = 0.9999;

/// The most that one block of twins' fingerprints can fall short of 1: three times `1 - SIMILARITY`, and some
/// room for rounding.
const SHORTFALL: f32 = 3.1e-4;

/// A triple that only one of two pieces has costs their block at least half its share. So fingerprint twins of up to
/// this many notes have the same set of triples.
pub(super) const LONG: usize = (0.5 / SHORTFALL) as usize;

pub(super) struct Profile<'a> {
    melody: &'a Melody,
    /// Its pitches, as symbols below 128.
    pub(super) symbols: Box<[u8]>,
    /// The hash of its tradition and pitches.
    pub(super) hash: blake3::Hash,
    /// A hash of the set of triples in its fingerprint.
    pub(super) triples: u64,
    /// Its fingerprint's first block.
    notes: [f32; 12],
}

impl<'a> Profile<'a> {
    pub(super) fn of(melody: &'a Melody) -> Self {
        let symbols: Box<[u8]> = melody.notes.iter().map(|note| note.symbol()).collect();
        let hash = blake3::Hasher::new().update(&[melody.tradition as u8]).update(&symbols).finalize();
        let (mut counts, mut triples, mut last) = ([0u32; 12], [0u16; 144], [0; 2]);
        for (at, class) in melody.notes.iter().map(|note| note.class()).enumerate() {
            counts[class] += 1;
            triples[last[0] * 12 + last[1]] |= u16::from(at >= 2) << class;
            last = [last[1], class];
        }
        let notes = counts.map(|count| (count as f32 / symbols.len().max(1) as f32).sqrt());
        let triples = FxBuildHasher.hash_one(triples);
        Self { melody, symbols, hash, triples, notes }
    }

    pub(super) fn is_long(&self) -> bool {
        self.symbols.len() > LONG
    }

    /// False only if the fingerprint rule fails.
    fn may_share_fingerprint(&self, other: &Self) -> bool {
        // Between unit vectors, the squared distance is twice the product's shortfall.
        let distance = || self.notes.iter().zip(other.notes).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
        (self.triples == other.triples || self.is_long() || other.is_long()) && distance() <= 2.0 * SHORTFALL
    }
}

/// How often a melody's pairs of pitches occur, hashed into one cache line.
#[repr(align(64))]
pub(super) struct Sketch(pub(super) [u8; 64]);

impl Sketch {
    pub(super) fn of(symbols: &[u8]) -> Self {
        let mut counts = [0u8; 64];
        for &[first, second] in symbols.array_windows() {
            let mixed = (u32::from(first) << 7 | u32::from(second)).wrapping_mul(0x9e37_79b1);
            let count = &mut counts[((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as usize % 64];
            *count = count.saturating_add(1);
        }
        Self(counts)
    }

    /// False only if the edit rule fails between pieces of these lengths. An edit takes away at most two pairs
    /// and adds two, or one fewer if it changes the length.
    pub(super) fn may_be_near(&self, other: &Self, lengths: [usize; 2]) -> bool {
        // In this shape, each chunk becomes one vector instruction.
        let chunk = |(a, b): (&[u8; 16], &[u8; 16])| {
            (0..16).map(|at| (i32::from(a[at]) - i32::from(b[at])).unsigned_abs()).sum::<u32>()
        };
        let changes: u32 = self.0.as_chunks().0.iter().zip(other.0.as_chunks().0).map(chunk).sum();
        changes as usize + lengths[0].abs_diff(lengths[1]) <= 4 * edits::allowed(lengths[0], lengths[1])
    }
}

/// The melodies of one search.
pub(super) struct Pieces<'a> {
    pub(super) profiles: Vec<Profile<'a>>,
    /// Apart from the profiles, because they are read far more often.
    pub(super) sketches: Vec<Sketch>,
}

impl<'a> Pieces<'a> {
    pub(super) fn of(melodies: &[&'a Melody]) -> Self {
        let profiles: Vec<_> = melodies.par_iter().map(|melody| Profile::of(melody)).collect();
        let sketches = profiles.par_iter().map(|profile| Sketch::of(&profile.symbols)).collect();
        Self { profiles, sketches }
    }

    /// False only if the edit rule fails. `len` is the other's length, which callers have closer to hand.
    pub(super) fn may_be_near(&self, piece: usize, other: usize, len: usize) -> bool {
        self.sketches[piece].may_be_near(&self.sketches[other], [self.profiles[piece].symbols.len(), len])
    }

    /// False only if the two are no twins, or are edit twins that a motif leads to.
    pub(super) fn may_be_twins_without_motif(&self, piece: usize, other: usize) -> bool {
        let (ours, theirs) = (&self.profiles[piece], &self.profiles[other]);
        let (a, b) = (ours.symbols.len(), theirs.symbols.len());
        ours.may_share_fingerprint(theirs)
            || (a.max(b) > LONG && a.abs_diff(b) <= edits::allowed(a, b) && self.may_be_near(piece, other, b))
    }
}

/// Applies the rules. What it works out about a piece is kept while that piece is compared with others.
#[derive(Default)]
pub(super) struct Judge {
    piece: Option<usize>,
    pattern: Pattern,
    fingerprint: Option<Fingerprint>,
}

impl Judge {
    /// The first rule that makes the two twins.
    pub(super) fn rule(&mut self, pieces: &Pieces, piece: usize, other: usize) -> Option<Rule> {
        let (ours, theirs) = (&pieces.profiles[piece], &pieces.profiles[other]);
        if ours.hash == theirs.hash {
            return Some(Rule::Hash);
        }
        if self.piece.replace(piece) != Some(piece) {
            self.pattern.set(&ours.symbols);
            self.fingerprint = None;
        }
        let mut similarity = || {
            let fingerprint = self.fingerprint.get_or_insert_with(|| Fingerprint::of(&ours.melody.notes));
            fingerprint.similarity(&Fingerprint::of(&theirs.melody.notes))
        };
        let rule = if ours.may_share_fingerprint(theirs) && similarity() >= SIMILARITY {
            Some(Rule::Fingerprint)
        } else {
            self.pattern.is_near(&theirs.symbols).then_some(Rule::Edit)
        };
        rule.filter(|_| ours.melody.tradition == theirs.melody.tradition)
    }
}
