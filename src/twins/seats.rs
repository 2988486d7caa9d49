//! Sets of the melodies in a row, with one bit for each, so that one instruction serves hundreds of them.

use std::array::from_fn;

use crate::melody::fingerprint::ones;

const WORDS: usize = 4;
/// The most melodies in a row.
pub(super) const SEATS: usize = 64 * WORDS;

/// Aligned, so that none lies across two cache lines.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(super) struct Seats([u64; WORDS]);

pub(super) const NONE: Seats = Seats([0; WORDS]);
pub(super) const ALL: Seats = Seats([u64::MAX; WORDS]);

impl Seats {
    pub(super) fn insert(&mut self, seat: usize) {
        self.0[seat / 64] |= 1 << (seat % 64);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        ones(&self.0)
    }

    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub(super) fn but(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

/// How many more edits each seat can afford.
pub(super) struct Spares {
    /// The numbers in binary, lowest digit first.
    digits: Vec<Seats>,
    /// The seats that have not overspent.
    pub(super) alive: Seats,
}

impl Spares {
    /// For numbers up to `most`. No seat is alive yet.
    pub(super) fn new(most: usize) -> Self {
        Self { digits: vec![NONE; most.max(1).ilog2() as usize + 1], alive: NONE }
    }

    pub(super) fn grant(&mut self, seats: Seats, edits: usize) {
        self.alive = self.alive.or(seats);
        ones(&[edits as u64]).for_each(|digit| self.digits[digit] = self.digits[digit].or(seats));
    }

    /// Takes one edit from each of these seats, and tells whether any seat is still alive.
    #[inline(always)]
    pub(super) fn spend(&mut self, mut borrow: Seats) -> bool {
        for digit in &mut self.digits {
            (*digit, borrow) = (digit.or(borrow).but(digit.and(borrow)), borrow.but(*digit));
        }
        self.alive = self.alive.but(borrow);
        self.alive != NONE
    }
}
