//! Rules out edit twins among long pieces, whose sketches are too full to tell them apart.
//!
//! A melody is cut into motifs that don't overlap. Each that a twin lacks, near the same place, takes an edit.

use std::ops::RangeInclusive;

use super::edits::allowed;
use super::mix;
use super::seats::{ALL, NONE, Seats, Spares};

/// The notes in a motif. A twin must then share about three in ten, where pieces of one style share one or two.
const MOTIF: usize = 7;
/// A motif's place is known only to one of so many stretches.
const STRETCHES: usize = 16;

pub(super) struct Sieve {
    /// By a motif's hash and its stretch, the melodies that have it there.
    holders: Vec<[Seats; STRETCHES]>,
    lengths: RangeInclusive<usize>,
    seated: Seats,
}

impl Sieve {
    /// An empty sieve, for melodies of these lengths.
    pub(super) fn new(lengths: RangeInclusive<usize>) -> Self {
        Self { holders: vec![[NONE; STRETCHES]; 2 * lengths.end()], lengths, seated: NONE }
    }

    #[inline(always)]
    fn slot(&self, motif: &[u8; MOTIF]) -> usize {
        let packed = motif.iter().fold(0, |all, &symbol| all << 8 | u64::from(symbol));
        (((mix(packed) >> 32) * self.holders.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn stretch(&self, at: usize) -> usize {
        (at / self.lengths.end().div_ceil(STRETCHES)).min(STRETCHES - 1)
    }

    pub(super) fn seat(&mut self, seat: usize, symbols: &[u8]) {
        self.seated.insert(seat);
        for (at, motif) in symbols.array_windows().enumerate() {
            let (slot, stretch) = (self.slot(motif), self.stretch(at));
            self.holders[slot][stretch].insert(seat);
        }
    }

    /// The seats that may hold edit twins of a melody.
    pub(super) fn candidates(&self, symbols: &[u8]) -> Seats {
        sift(self, symbols)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn sift(sieve: &Sieve, symbols: &[u8]) -> Seats {
    let (len, shortest, longest) = (symbols.len(), *sieve.lengths.start(), *sieve.lengths.end());
    let edits = allowed(len, longest);
    // A motif moves by the notes that are dropped or added before it, and the lengths bound how many of each there are.
    let (back, forth) = ((edits + len).saturating_sub(shortest) / 2, (edits + longest).saturating_sub(len) / 2);
    let mut spares = Spares::new(edits);
    spares.grant(sieve.seated, edits);
    for (at, motif) in (0_usize..).step_by(MOTIF).zip(symbols.as_chunks().0) {
        let near =
            &sieve.holders[sieve.slot(motif)][sieve.stretch(at.saturating_sub(back))..=sieve.stretch(at + forth)];
        if !spares.spend(near.iter().fold(ALL, |lacking, &holders| lacking.but(holders))) {
            break;
        }
    }
    spares.alive
}
