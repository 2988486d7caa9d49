//! The pairs of segments that have been seen together.
//!
//! The lattice looks up about ten pairs for each note, and whether one is there can't be predicted. A general hash map
//! branches on that; here a look-up reads one cache line and selects its answer.

use std::hint::select_unpredictable;

use super::restaurant::{Dish, Smoothing};
use super::trie::Node;
use crate::learn::cache::prefetch;

const SLOTS: usize = 4;
/// The key of two absent segments, which are never seated.
const VACANT: u64 = 0;

fn nodes(key: u64) -> (Node, Node) {
    ((key >> 32) as Node, key as Node)
}

/// Slots fill in order, and a full bucket spills into the next.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Bucket {
    keys: [u64; SLOTS],
    weights: [f64; SLOTS],
}

/// A pair's key, and the bucket where the search for it starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Asked {
    key: u64,
    home: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Pairs {
    buckets: Vec<Bucket>,
    /// One for each slot. A dish that loses its last customer keeps its slot until the table is rebuilt.
    dishes: Vec<Dish>,
    taken: usize,
    /// The slots of the melody that is being seated or removed.
    opened: Vec<usize>,
}

impl Pairs {
    pub fn with_capacity(pairs: usize) -> Self {
        let buckets = vec![Bucket::default(); pairs * 5 / 4 + 4];
        Self { dishes: vec![Dish::default(); buckets.len() * SLOTS], buckets, taken: 0, opened: Vec::new() }
    }

    #[inline(always)]
    fn locate(&self, first: Node, second: Node) -> Asked {
        let key = u64::from(first) << 32 | u64::from(second);
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Asked { key, home: ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize }
    }

    /// The bucket that a full one spills into.
    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        std::hint::cold_path();
        if index + 1 == self.buckets.len() { 0 } else { index + 1 }
    }

    /// The [`Smoothing::weight`] of the second segment after the first, which is zero for an unseen pair.
    pub fn weight(&self, first: Node, second: Node) -> f64 {
        self.answer(self.locate(first, second))
    }

    /// Starts [`Pairs::weight`], so that other work can go on while its memory arrives.
    #[inline(always)]
    pub fn ask(&self, first: Node, second: Node) -> Asked {
        let asked = self.locate(first, second);
        prefetch(self.buckets.as_ptr().wrapping_add(asked.home));
        asked
    }

    /// Finishes [`Pairs::ask`]. The table must not have changed since.
    #[inline(always)]
    pub fn answer(&self, Asked { key, home: mut index }: Asked) -> f64 {
        loop {
            let Bucket { keys, weights } = &self.buckets[index];
            let matching = |slot: usize| weights[slot].to_bits() & u64::from(keys[slot] == key).wrapping_neg();
            let bits = (0..SLOTS).fold(0, |bits, slot| bits | matching(slot));
            // Found, or the bucket is not full, as one predictable branch. Any weight's bits exceed an eighth of a key.
            if bits >= keys[SLOTS - 1] >> 3 {
                return f64::from_bits(bits);
            }
            index = self.after(index);
        }
    }

    /// A pair's slot, which it takes if it is new.
    #[inline(always)]
    fn claim(&mut self, first: Node, second: Node) -> usize {
        let Asked { key, home: mut index } = self.locate(first, second);
        loop {
            let keys = &mut self.buckets[index].keys;
            let slot =
                (0..SLOTS - 1).fold(SLOTS - 1, |found, slot| select_unpredictable(keys[slot] == key, slot, found));
            if keys[slot] == key {
                return index * SLOTS + slot;
            }
            if keys[SLOTS - 1] == VACANT {
                let slot = keys.iter().filter(|&&key| key != VACANT).count();
                keys[slot] = key;
                self.taken += 1;
                return index * SLOTS + slot;
            }
            index = self.after(index);
        }
    }

    /// Finds the dishes of a melody's pairs, all at once so that they arrive from memory together.
    pub fn open(&mut self, segments: &[Node], smoothing: Smoothing) {
        // In a fuller table, enough buckets spill to slow the lattice.
        if (self.taken + segments.len()) * 3 > self.dishes.len() {
            self.rebuild(segments.len(), smoothing);
        }
        let mut opened = std::mem::take(&mut self.opened);
        opened.resize(segments.len() - 1, 0);
        for (slot, &[first, second]) in opened.iter_mut().zip(segments.array_windows()) {
            *slot = self.claim(first, second);
            prefetch(self.dishes.as_ptr().wrapping_add(*slot));
        }
        opened.iter().for_each(|&slot| self.dishes[slot].prefetch());
        self.opened = opened;
    }

    /// The dish of one of the pairs that were opened. Its weight is stale until [`Pairs::close`].
    #[inline]
    pub fn dish(&mut self, pair: usize) -> &mut Dish {
        &mut self.dishes[self.opened[pair]]
    }

    /// Works out the weights of the pairs that were opened.
    pub fn close(&mut self, smoothing: Smoothing) {
        for &slot in &self.opened {
            self.buckets[slot / SLOTS].weights[slot % SLOTS] = smoothing.weight(self.dishes[slot].count);
        }
    }

    /// Adds a pair, within the capacity.
    pub fn insert(&mut self, first: Node, second: Node, dish: Dish, smoothing: Smoothing) {
        let slot = self.claim(first, second);
        self.buckets[slot / SLOTS].weights[slot % SLOTS] = smoothing.weight(dish.count);
        self.dishes[slot] = dish;
    }

    #[cold]
    fn rebuild(&mut self, more: usize, smoothing: Smoothing) {
        let old = std::mem::replace(self, Self::with_capacity(self.iter().count() + more));
        for (key, dish) in old.buckets.iter().flat_map(|bucket| bucket.keys).zip(old.dishes) {
            if dish.count.customers > 0 {
                let (first, second) = nodes(key);
                self.insert(first, second, dish, smoothing);
            }
        }
    }

    /// The pairs that have customers, in no meaningful order.
    pub fn iter(&self) -> impl Iterator<Item = ((Node, Node), &Dish)> {
        let slots = self.buckets.iter().flat_map(|bucket| bucket.keys).zip(&self.dishes);
        slots.filter(|(_, dish)| dish.count.customers > 0).map(|(key, dish)| (nodes(key), dish))
    }

    /// Works out the weights from the counts.
    pub fn refresh(&mut self, smoothing: Smoothing) {
        for (bucket, dishes) in self.buckets.iter_mut().zip(self.dishes.as_chunks::<SLOTS>().0) {
            bucket.weights = dishes.each_ref().map(|dish| smoothing.weight(dish.count));
        }
    }
}
