//! The motifs under which a piece is filed, so that its edit twins find it.
//!
//! If a piece is `k` edits from another, then of any `k + 1` motifs of it that don't overlap, one is in the other
//! unchanged. Better still, one is unchanged with no more edits before it than there are motifs before it, and
//! likewise after it, which bounds how far it has moved. So a piece is filed under its rarest such motifs, and a
//! search looks up every motif of the piece in hand.

use std::ops::RangeInclusive;

use super::edits::{allowed, lengths_near};
use super::mix;
use super::profile::{LONG, Profile};

/// Where a motif lies in its piece, in notes from the start and to the end.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) before: u16,
    pub(super) after: u16,
}

impl Place {
    fn new(at: usize, len: usize) -> Self {
        Self { before: at as u16, after: (len - at) as u16 }
    }

    pub(super) fn len(self) -> usize {
        usize::from(self.before + self.after)
    }

    /// Whether a filed motif, with `rank` others before it, can have moved from here to there.
    pub(super) fn reaches(self, rank: u16, there: Self) -> bool {
        let edits = allowed(self.len(), there.len());
        (self.before.abs_diff(there.before) <= rank) & (usize::from(self.after.abs_diff(there.after) + rank) <= edits)
    }
}

/// Pieces of about one length, which look up motifs of one size. A piece is filed once for each shelf that may hold
/// a twin of it.
struct Shelf {
    lengths: RangeInclusive<usize>,
    /// The notes in a motif: as many as fit, up to eight.
    size: usize,
    /// Motifs are filed apart for each stretch of `1 << stretch` notes.
    stretch: u32,
}

impl Shelf {
    fn new(lengths: RangeInclusive<usize>) -> Self {
        let mut shelf = Self { stretch: (lengths.end() / 4).max(4).ilog2(), lengths, size: 8 };
        let partners = *lengths_near(*shelf.lengths.start()).start()..=*lengths_near(*shelf.lengths.end()).end();
        shelf.size = partners.filter_map(|len| Some(len / shelf.motifs_needed(len)?)).fold(8, usize::min);
        shelf
    }

    /// The lengths on this shelf that a twin of a piece of `len` notes may have.
    fn lengths_near(&self, len: usize) -> RangeInclusive<usize> {
        let near = lengths_near(len);
        *near.start().max(self.lengths.start())..=*near.end().min(self.lengths.end())
    }

    fn motifs_needed(&self, len: usize) -> Option<usize> {
        self.lengths_near(len).next_back().map(|longest| allowed(len, longest) + 1)
    }

    /// Each motif of a piece, packed into a number.
    fn motifs(&self, symbols: &[u8]) -> impl Iterator<Item = u64> {
        let (mask, mut motif) = ((1 << (7 * self.size)) - 1, 0);
        let push = move |&symbol: &u8| {
            motif = (motif << 7 | u64::from(symbol)) & mask;
            motif
        };
        symbols.iter().map(push).skip(self.size - 1)
    }

    fn key(&self, motif: u64, stretch: usize) -> u64 {
        mix(mix(motif) ^ (self.lengths.start() << 16 | stretch) as u64)
    }
}

/// Chooses motifs for the pieces of one corpus. Pieces under nine notes have no edit twins, and look up no motifs.
/// Nor do long ones, of which any two share a motif, or those on a shelf too small to repay the filing.
pub(super) struct Motifs {
    shelves: Vec<Shelf>,
    /// How often each motif occurs in a sample of the corpus, by its hash. It bears on speed alone.
    counts: Vec<u16>,
}

impl Motifs {
    const SAMPLE: usize = 30_000;

    /// A shelf needs `fewest` pieces.
    pub(super) fn of(profiles: &[Profile], fewest: usize) -> Self {
        let mut counts = vec![0; LONG + 2];
        profiles.iter().for_each(|profile| counts[profile.symbols.len().min(LONG + 1)] += 1);
        let (mut shelves, mut start) = (Vec::new(), 9);
        while start <= LONG {
            // Shelves end where one more edit is about to be allowed.
            let next = (start + start / 4) / 10 * 10 + 10;
            let lengths = start..=LONG.min(next - 1);
            if counts[lengths.clone()].iter().sum::<usize>() >= fewest {
                shelves.push(Shelf::new(lengths));
            }
            start = next;
        }
        let counters = (profiles.len().min(Self::SAMPLE) * 16).next_power_of_two();
        let (mut motifs, mut counts) = (Self { shelves, counts: Vec::new() }, vec![0u16; counters]);
        for profile in profiles.iter().step_by(profiles.len() / Self::SAMPLE + 1) {
            for motif in motifs.shelf(&profile.symbols).iter().flat_map(|shelf| shelf.motifs(&profile.symbols)) {
                let count = &mut counts[counter(motif, counters)];
                *count = count.saturating_add(1);
            }
        }
        motifs.counts = counts;
        motifs
    }

    fn shelf(&self, symbols: &[u8]) -> Option<&Shelf> {
        self.shelves.iter().find(|shelf| shelf.lengths.contains(&symbols.len()))
    }

    pub(super) fn looks_up(&self, symbols: &[u8]) -> bool {
        self.shelf(symbols).is_some()
    }

    /// The keys that a piece looks up.
    pub(super) fn look_up(&self, symbols: &[u8], mut each: impl FnMut(u64, Place)) {
        let Some(shelf) = self.shelf(symbols) else { return };
        for (at, motif) in shelf.motifs(symbols).enumerate() {
            each(shelf.key(motif, at >> shelf.stretch), Place::new(at, symbols.len()));
        }
    }

    /// The keys that a piece is filed under, each with its motif's place and rank.
    pub(super) fn file(&self, symbols: &[u8], mut each: impl FnMut(u64, Place, u16)) {
        let len = symbols.len();
        let (mut size, mut motifs, mut costs) = (0, Vec::new(), Vec::new());
        let mut chosen = Vec::new();
        for shelf in &self.shelves {
            let Some(needed) = shelf.motifs_needed(len) else { continue };
            if size != shelf.size {
                size = shelf.size;
                motifs.clear();
                motifs.extend(shelf.motifs(symbols));
                costs.clear();
                costs.extend(motifs.iter().map(|&motif| u32::from(self.counts[counter(motif, self.counts.len())])));
                chosen.clear();
            }
            if chosen.len() != needed {
                chosen = cheapest(&costs, size, needed);
            }
            let theirs = shelf.lengths_near(len);
            for (rank, &at) in chosen.iter().enumerate() {
                // Where it may lie in a twin: near its place from the start, and near its place from the end.
                let later = needed - 1 - rank;
                let first = (at - rank).max((at + theirs.start()).saturating_sub(len + later));
                let last = (at + rank).min((at + theirs.end() + later).saturating_sub(len));
                for stretch in first >> shelf.stretch..=last >> shelf.stretch {
                    each(shelf.key(motifs[at], stretch), Place::new(at, len), rank as u16);
                }
            }
        }
    }
}

fn counter(motif: u64, counters: usize) -> usize {
    (mix(motif) >> 32) as usize & (counters - 1)
}

/// The starts of `count` motifs of `size` notes that don't overlap, with the least total cost.
fn cheapest(costs: &[u32], size: usize, count: usize) -> Vec<usize> {
    // Motif `rank` starts at `rank * size + shift`, and the shifts never fall.
    let shifts = costs.len() - (count - 1) * size;
    // For each rank and shift, the least cost of that many motifs with no greater shift.
    let mut least = vec![0; (count + 1) * shifts];
    for rank in 0..count {
        let (done, row) = least[rank * shifts..].split_at_mut(shifts);
        let mut best = u32::MAX;
        for ((cell, before), cost) in row.iter_mut().zip(done).zip(&costs[rank * size..]) {
            best = best.min(*before + cost);
            *cell = best;
        }
    }
    let (mut starts, mut shift) = (vec![0; count], shifts - 1);
    for rank in (0..count).rev() {
        let row = &least[(rank + 1) * shifts..];
        while shift > 0 && row[shift - 1] == row[shift] {
            shift -= 1;
        }
        starts[rank] = rank * size + shift;
    }
    starts
}
