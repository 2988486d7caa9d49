//! What is kept about each melody to apply the three rules, and to rule most pairs out cheaply.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

use super::sketch::Sketch;
use super::{Rule, mix};
use crate::melody::fingerprint::Fingerprint;
use crate::melody::{Boundary, Melody, Note, Tradition};

/// The fingerprint rule's least similarity.
const SIMILARITY: f64 = 0.9999;

/// The most that one block of twins' fingerprints can fall short of 1: three times `1 - SIMILARITY`, and some
/// room for rounding.
const SHORTFALL: f32 = 3.1e-4;

/// A triple that only one of two pieces has costs their block at least half its share. So fingerprint twins of up to
/// this many notes have the same set of triples.
pub(super) const LONG: usize = (0.5 / SHORTFALL) as usize;

pub(super) struct Profile {
    pub(super) tradition: Tradition,
    /// Its pitches, as symbols below 128.
    pub(super) symbols: Box<[u8]>,
    pub(super) sketch: Sketch,
    /// The hash of its tradition and pitches.
    pub(super) hash: [u8; 32],
    /// A hash of the set of triples in its fingerprint.
    pub(super) triples: u64,
    /// A bit for each pitch class that it has.
    pub(super) scale: u16,
    /// Its fingerprint's block of triples, with those that hash alike taken as one. That only brings pieces nearer.
    shares: [f32; 16],
    /// Made when it is first needed, which for most pieces is never.
    fingerprint: OnceLock<Fingerprint>,
}

impl Profile {
    pub(super) fn of(melody: &Melody) -> Self {
        let symbols: Box<[u8]> = melody.notes.iter().map(|note| note.symbol()).collect();
        let hash = blake3::Hasher::new().update(&[melody.tradition as u8]).update(&symbols).finalize().into();
        let (mut counts, mut triples, mut scale, mut last) = ([0u32; 16], [0u16; 144], 0, [0; 2]);
        for (at, class) in symbols.iter().map(|symbol| usize::from(symbol % 12)).enumerate() {
            let pair = last[0] * 12 + last[1];
            counts[(mix((pair * 12 + class) as u64) >> 60) as usize] += u32::from(at >= 2);
            triples[pair] |= u16::from(at >= 2) << class;
            (scale, last) = (scale | 1 << class, [last[1], class]);
        }
        let shares = counts.map(|count| (count as f32 / (symbols.len().max(3) - 2) as f32).sqrt());
        // The index goes by the high bits, which a 32-bit machine's hasher leaves empty.
        let triples = mix(FxBuildHasher.hash_one(triples));
        let (tradition, sketch) = (melody.tradition, Sketch::of(&symbols));
        Self { tradition, symbols, sketch, hash, triples, scale, shares, fingerprint: OnceLock::new() }
    }

    pub(super) fn is_long(&self) -> bool {
        self.symbols.len() > LONG
    }

    fn fingerprint(&self) -> &Fingerprint {
        let note = |&symbol: &u8| Note::new(symbol as i8 + Note::RANGE.start(), Boundary::None);
        self.fingerprint.get_or_init(|| Fingerprint::of(&self.symbols.iter().map(note).collect::<Vec<_>>()))
    }

    /// The first rule that holds, short of the edit rule.
    pub(super) fn rule(&self, other: &Self) -> Option<Rule> {
        if self.hash == other.hash {
            return Some(Rule::Hash);
        }
        let is_similar =
            self.may_share_fingerprint(other) && self.fingerprint().similarity(other.fingerprint()) >= SIMILARITY;
        is_similar.then_some(Rule::Fingerprint)
    }

    /// False only if the fingerprint rule fails.
    fn may_share_fingerprint(&self, other: &Self) -> bool {
        // Between unit vectors, the squared distance is twice the product's shortfall.
        let distance = || self.shares.iter().zip(other.shares).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
        (self.triples == other.triples || self.is_long() || other.is_long()) && distance() <= 2.0 * SHORTFALL
    }
}
