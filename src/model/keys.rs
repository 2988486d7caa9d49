//! Finds a key among sorted ones in about one step, where they are spread evenly, as hashes are.

use crate::learn::cache::prefetch;

/// Unlike a hash map, it takes almost no time to make.
pub(crate) struct Keys {
    /// In rising order, and then one that is higher than any.
    keys: Vec<u32>,
    /// By a key's high bits: the place of the first key that has those bits or higher ones.
    firsts: Vec<u32>,
    shift: u32,
}

impl Keys {
    /// The keys are below `bound`, which is cut into at most `parts`.
    pub(super) fn new(keys: impl Iterator<Item = u32>, bound: usize, parts: usize) -> Self {
        let keys: Vec<u32> = keys.chain([u32::MAX]).collect();
        let shift = bound.div_ceil(parts.max(1)).next_power_of_two().ilog2();
        let mut firsts = vec![0; (bound >> shift) + 2];
        for &key in keys.iter().take_while(|&&key| (key as usize) < bound) {
            firsts[(key >> shift) as usize + 1] += 1;
        }
        let mut before = 0;
        for first in &mut firsts {
            before += *first;
            *first = before;
        }
        Self { keys, firsts, shift }
    }

    /// Leaves in `found` the place of each entry's key that is here, with the entry's value.
    pub(super) fn keep(&self, entries: &[(u32, f32)], found: &mut Vec<(u32, f32)>) {
        // In several passes, and with few branches, the trips to memory overlap.
        found.clear();
        found.extend(entries.iter().map(|&(key, value)| (self.firsts[(key >> self.shift) as usize], value)));
        found.iter().for_each(|&(at, _)| prefetch(self.keys.as_ptr().wrapping_add(at as usize)));
        let (keys, places, mut count) = (&self.keys[..], &mut found[..], 0);
        for (entry, &(key, value)) in entries.iter().enumerate() {
            let mut at = places[entry].0 as usize;
            at += usize::from(keys[at] < key);
            at += usize::from(keys[at] < key);
            while keys[at] < key {
                at += 1;
            }
            places[count] = (at as u32, value);
            count += usize::from(keys[at] == key);
        }
        found.truncate(count);
    }
}

#[test]
fn the_keys_that_are_there_are_found_in_their_places() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..200 {
        let (bound, parts) = (random.random_range(1..300), random.random_range(0..400));
        let all: Vec<u32> = (0..bound).filter(|_| random.random_ratio(1, 3)).collect();
        let keys = Keys::new(all.iter().copied(), bound as usize, parts);
        let (entries, mut found) = (Vec::from_iter((0..bound).map(|key| (key, key as f32))), Vec::new());
        keys.keep(&entries, &mut found);
        assert_eq!(found, Vec::from_iter(all.iter().zip(0..).map(|(&key, at)| (at, key as f32))));
    }
}
