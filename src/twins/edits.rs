//! The edit rule: Levenshtein distance over pitches, up to a limit.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

/// The most edits between twins of these lengths.
pub(super) fn allowed(a: usize, b: usize) -> usize {
    a.max(b) / 10
}

/// The lengths that a twin of a piece of `len` notes may have.
pub(super) fn lengths_near(len: usize) -> RangeInclusive<usize> {
    len - len / 10..=len + len / 9
}

/// One melody, made ready to be compared with many.
pub(super) struct Pattern<'a> {
    pub(super) symbols: &'a [u8],
    /// For each symbol, `stride` words with a bit wherever it occurs. The first note is at bit `margin`.
    places: OnceCell<Vec<u64>>,
    stride: usize,
    margin: usize,
}

impl<'a> Pattern<'a> {
    /// Takes symbols below 128.
    pub(super) fn new(symbols: &'a [u8]) -> Self {
        // The band overhangs each end by at most the edits allowed against the longest possible twin.
        let margin = symbols.len() / 9;
        Self { symbols, places: OnceCell::new(), stride: (symbols.len() + 3 * margin) / 64 + 3, margin }
    }

    fn places(&self) -> &[u64] {
        self.places.get_or_init(|| {
            let mut places = vec![0; 128 * self.stride];
            for (bit, &symbol) in (self.margin..).zip(self.symbols) {
                places[usize::from(symbol) * self.stride + bit / 64] |= 1 << (bit % 64);
            }
            places
        })
    }

    /// Whether the two are twins by the edit rule.
    pub(super) fn is_near(&self, other: &[u8]) -> bool {
        let limit = allowed(self.symbols.len(), other.len());
        if self.symbols.len().abs_diff(other.len()) > limit {
            false
        } else if limit < 64 {
            // Most pieces: the band stays in registers.
            self.is_within(limit, other, &mut [Steps::default()])
        } else {
            self.is_within(limit, other, &mut vec![Steps::default(); limit / 64 + 1])
        }
    }

    /// Myers's bit-parallel method, on a band that slides down the table's diagonal, as Hyyrö describes it.
    #[inline(always)]
    fn is_within(&self, limit: usize, other: &[u8], band: &mut [Steps]) -> bool {
        // A path of `limit` edits strays no further than this above the diagonal that it starts on.
        let above = (limit + other.len() - self.symbols.len()) / 2;
        for (word, steps) in band.iter_mut().enumerate() {
            let up = u64::MAX.unbounded_shl(above.saturating_sub(64 * word) as u32);
            *steps = Steps { up, down: !up };
        }
        // Distances never fall along a diagonal, so the one that ends in the corner tells early when to give up.
        let goal = above + self.symbols.len() - other.len();
        let mut distance = self.symbols.len().abs_diff(other.len());
        let slide = |level: u64, rises: u64, falls: u64| Steps { up: falls | !(level | rises), down: level & rises };
        let places = self.places();
        for (bit, &symbol) in (self.margin - above..).zip(other) {
            let places = &places[usize::from(symbol) * self.stride + bit / 64..][..=band.len()];
            let (mut carry, mut before) = (false, (0, 0, 0));
            for word in 0..band.len() {
                let equal = ((u128::from(places[word + 1]) << 64 | u128::from(places[word])) >> (bit % 64)) as u64;
                let Steps { up, down } = band[word];
                let sum;
                (sum, carry) = (equal & up).carrying_add(up, carry);
                let level = (sum ^ up) | equal | down;
                let (rises, falls) = (down | !(sum | (equal | up)), level & up);
                band[word] = slide(level >> 1, rises, falls);
                if word > 0 {
                    // Only now is the bit known that slides into the word before.
                    band[word - 1] = slide(level << 63 | before.0 >> 1, before.1, before.2);
                }
                before = (level, rises, falls);
                if band.len() == 1 || word == goal / 64 {
                    distance += (!level >> (goal % 64) & 1) as usize;
                }
            }
            if distance > limit {
                return false;
            }
        }
        true
    }
}

/// The cells of a column that are one more, and one less, than the cell above.
#[derive(Clone, Copy, Default)]
struct Steps {
    up: u64,
    down: u64,
}
