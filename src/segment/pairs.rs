//! The pairs of segments that have been seen together.
//!
//! The lattice looks up about ten pairs for each note, and whether one is there can't be predicted. A general hash map
//! branches on that; here a look-up reads one cache line and selects its answer.

use std::hint::select_unpredictable;

use super::cache::prefetch;
use super::restaurant::{Dish, Smoothing};
use super::trie::Node;

const SLOTS: usize = 4;
const VACANT: u64 = 0;

/// Always odd. Training and the file's size limit keep nodes below 2³¹.
#[inline(always)]
fn key(first: Node, second: Node) -> u64 {
    u64::from(first) << 32 | u64::from(second) << 1 | 1
}

fn nodes(key: u64) -> (Node, Node) {
    ((key >> 32) as Node, key as Node >> 1)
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
#[repr(Rust, packed(4))]
pub(super) struct Asked {
    key: u64,
    home: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Pairs {
    buckets: Vec<Bucket>,
    /// One for each slot. A dish that loses its last customer keeps its slot until the table is rebuilt.
    dishes: Vec<Dish>,
    taken: usize,
}

impl Pairs {
    pub fn with_capacity(pairs: usize) -> Self {
        let buckets = pairs * 3 / 4 + 4;
        Self { buckets: vec![Bucket::default(); buckets], dishes: vec![Dish::default(); buckets * SLOTS], taken: 0 }
    }

    #[inline(always)]
    fn locate(&self, first: Node, second: Node) -> Asked {
        let key = key(first, second);
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        Asked { key, home: ((hash * self.buckets.len() as u64) >> 32) as u32 }
    }

    /// The pair's bucket, and its slot there if it has one.
    #[inline(always)]
    fn find(&self, Asked { key, home }: Asked) -> (usize, usize) {
        let mut index = home as usize;
        loop {
            let keys = &self.buckets[index].keys;
            let slot =
                (0..SLOTS - 1).fold(SLOTS - 1, |found, slot| select_unpredictable(keys[slot] == key, slot, found));
            // Found, or the bucket is not full. As a product this is one predictable branch, not two.
            if (keys[slot] ^ key).wrapping_mul(keys[SLOTS - 1]) == 0 {
                return (index, slot);
            }
            index = if index + 1 == self.buckets.len() { 0 } else { index + 1 };
        }
    }

    /// The [`Smoothing::weight`] of the second segment after the first. A vacant slot's is zero.
    pub fn weight(&self, first: Node, second: Node) -> f64 {
        self.answer(self.locate(first, second))
    }

    /// Starts [`Pairs::weight`], so that other work can go on while its memory arrives.
    #[inline(always)]
    pub fn ask(&self, first: Node, second: Node) -> Asked {
        let asked = self.locate(first, second);
        prefetch(self.buckets.as_ptr().wrapping_add(asked.home as usize));
        asked
    }

    /// Finishes [`Pairs::ask`]. The table must not have changed since.
    #[inline(always)]
    pub fn answer(&self, asked: Asked) -> f64 {
        let (index, slot) = self.find(asked);
        self.buckets[index].weights[slot]
    }

    /// Starts to bring the dishes of a melody's pairs into the cache.
    pub fn prefetch(&self, segments: &[Node]) {
        for pair in segments.windows(2) {
            let home = self.ask(pair[0], pair[1]).home as usize;
            self.dishes[home * SLOTS..][..SLOTS].iter().for_each(|dish| prefetch(dish));
        }
    }

    /// The same for their tables, which has to wait for the dishes.
    pub fn prefetch_tables(&self, segments: &[Node]) {
        for pair in segments.windows(2) {
            let (index, slot) = self.find(self.locate(pair[0], pair[1]));
            self.dishes[index * SLOTS + slot].prefetch();
        }
    }

    /// Changes a pair's dish, which is empty if the pair is new.
    #[inline]
    pub fn update<T>(
        &mut self,
        first: Node,
        second: Node,
        smoothing: Smoothing,
        change: impl FnOnce(&mut Dish) -> T,
    ) -> T {
        if self.taken * 2 >= self.dishes.len() {
            self.rebuild(smoothing);
        }
        let asked = self.locate(first, second);
        let (key, (index, mut slot)) = (asked.key, self.find(asked));
        let bucket = &mut self.buckets[index];
        if bucket.keys[slot] != key {
            slot = bucket.keys.iter().filter(|&&key| key != VACANT).count();
            bucket.keys[slot] = key;
            self.taken += 1;
        }
        let dish = &mut self.dishes[index * SLOTS + slot];
        let outcome = change(dish);
        bucket.weights[slot] = smoothing.weight(dish.count);
        outcome
    }

    #[cold]
    fn rebuild(&mut self, smoothing: Smoothing) {
        let old = std::mem::replace(self, Self::with_capacity(self.iter().count()));
        for (key, dish) in old.buckets.iter().flat_map(|bucket| bucket.keys).zip(old.dishes) {
            if dish.count.customers > 0 {
                let (first, second) = nodes(key);
                self.update(first, second, smoothing, |empty| *empty = dish);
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
