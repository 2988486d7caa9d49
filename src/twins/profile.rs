//! What is kept about each melody to apply the three rules, and to rule most pairs out cheaply.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::Rule;
use super::edits::{self, Pattern};
use crate::Melody;
use crate::fingerprint::Fingerprint;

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
    fn of(melody: &'a Melody) -> Self {
        let symbols: Box<[u8]> = melody.notes.iter().map(|note| note.symbol()).collect();
        let hash = blake3::Hasher::new().update(&[melody.tradition as u8]).update(&symbols).finalize();
        let (mut triples, mut notes) = (0, [0.0; 12]);
        for (gram, root) in Fingerprint::of(&melody.notes).grams {
            if let Some(note) = notes.get_mut(usize::from(gram)) {
                *note = root;
            } else if usize::from(gram) >= Fingerprint::BLOCKS[2] {
                triples = FxBuildHasher.hash_one((triples, gram));
            }
        }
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

/// How often a melody's triples of pitches occur, hashed into few counters.
#[repr(align(64))]
struct Sketch([u8; Sketch::COUNTERS]);

impl Sketch {
    const COUNTERS: usize = 128;
    const GRAM: usize = 3;

    fn of(symbols: &[u8]) -> Self {
        let mut counts = [0u8; Self::COUNTERS];
        for gram in symbols.windows(Self::GRAM) {
            let code = gram.iter().fold(0u32, |code, &symbol| code << 7 | u32::from(symbol));
            let mixed = code.wrapping_mul(0x9e37_79b1);
            let count = &mut counts[((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as usize % Self::COUNTERS];
            *count = count.saturating_add(1);
        }
        Self(counts)
    }

    /// False only if the edit rule fails between pieces of these lengths. An edit takes away at most three triples
    /// and adds three, or one fewer if it changes the length.
    fn may_be_near(&self, other: &Self, lengths: [usize; 2]) -> bool {
        let changes: u32 = self.0.iter().zip(&other.0).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum();
        changes as usize + lengths[0].abs_diff(lengths[1]) <= 2 * Self::GRAM * edits::allowed(lengths[0], lengths[1])
    }
}

/// The melodies of one search.
pub(super) struct Pieces<'a> {
    pub(super) profiles: Vec<Profile<'a>>,
    /// Apart from the profiles, because they are read far more often.
    sketches: Vec<Sketch>,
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
