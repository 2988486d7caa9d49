//! The two ways in which a melody is compared with examples.

use super::Example;
use super::index::{Sparse, tallied};
use super::neighbours::Space;
use super::terms::{hash_passages, position, positions};
use crate::melody::Note;
use crate::melody::fingerprint::Fingerprint;

/// The article's similarity.
pub(super) struct Fingerprints;

impl Fingerprints {
    /// Makes a dot product the mean of the blocks' Bhattacharyya coefficients.
    fn scale() -> f32 {
        (1.0f32 / 3.0).sqrt()
    }
}

impl Space for Fingerprints {
    fn new(_: &[Example]) -> Self {
        Self
    }

    fn keys(&self) -> usize {
        Fingerprint::GRAMS
    }

    fn vector(&self, notes: &[Note]) -> Sparse {
        Fingerprint::of(notes).grams.into_iter().map(|(gram, root)| (gram, root * Self::scale())).collect()
    }

    fn scan(&self, query: &Sparse, examples: &[Example]) -> (Vec<f32>, Vec<u32>) {
        // Only the query's n-grams are told apart. The others fall on a few places after them.
        let mut places: [u16; Fingerprint::GRAMS] = std::array::from_fn(|gram| (query.len() + gram % 8) as u16);
        query.iter().zip(0..).for_each(|(&(gram, _), at)| places[gram as usize] = at);
        // By triple: the places of its last note, of its last pair and of itself.
        let [_, pairs, triples, _] = Fingerprint::BLOCKS;
        let endings: [[u16; 3]; 1728] =
            std::array::from_fn(|it| [it % 12, pairs + it % 144, triples + it].map(|gram| places[gram]));
        let size = (query.len() + 8).next_multiple_of(8);
        let (mut counts, mut holders, mut weights) = ([0; 2048], vec![0; size], vec![0.0; size]);
        weights.iter_mut().zip(query).for_each(|(weight, ours)| *weight = ours.1 * Self::scale());
        let similarity = |example: &Example| {
            let (opening, rest) = example.notes.split_at(example.notes.len().min(2));
            Fingerprint::each_gram(opening, |gram| counts[usize::from(places[gram])] += 1);
            let next = |(_, last), note: &Note| (last * 12 + note.class(), note.class());
            rest.iter().fold(opening.iter().fold((0, 0), next), |before, note| {
                endings[before.0 * 12 + note.class()].iter().for_each(|&place| counts[usize::from(place) % 2048] += 1);
                next(before, note)
            });
            // There are two fewer triples than notes, and no block has fewer.
            take_roots(&mut counts[..size], &weights, &mut holders) / (example.notes.len().max(3) as f32 - 2.0).sqrt()
        };
        (examples.iter().map(similarity).collect(), holders)
    }
}

/// Gives the weighted sum of the counts' roots, adds a holder for each that is not zero, and clears them. They come in eights.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn take_roots(counts: &mut [i32], weights: &[f32], holders: &mut [u32]) -> f32 {
    let mut sums = [0.0; 8];
    let rest = weights.as_chunks::<8>().0.iter().zip(holders.as_chunks_mut::<8>().0);
    for (counts, (weights, holders)) in counts.as_chunks_mut::<8>().0.iter_mut().zip(rest) {
        let counts = std::mem::take(counts);
        *holders = std::array::from_fn(|at| holders[at] + u32::from(counts[at] > 0));
        sums = std::array::from_fn(|at| sums[at] + weights[at] * (counts[at] as f32).sqrt());
    }
    sums.iter().sum()
}

/// The cosine between TF-IDF vectors of six-note passages, which finds other versions of the same melody.
pub(super) struct Passages {
    /// By hash, of which there is a power of two: its key. The hashes that no example has share the key 0.
    keys: Vec<u32>,
    /// The hashes of all the examples' notes end to end, with five between examples that are of no passage.
    hashes: Vec<u32>,
    /// By key.
    holders: Vec<u32>,
    idf: Vec<f32>,
}

/// Each example's own hashes.
fn each<'a>(hashes: &'a [u32], examples: &[Example]) -> impl Iterator<Item = &'a [u32]> {
    examples.iter().scan(0, |end, example| {
        let start = *end;
        *end += example.notes.len();
        Some(hashes.get(start..end.saturating_sub(5)).unwrap_or_default())
    })
}

impl Space for Passages {
    fn new(examples: &[Example]) -> Self {
        let bound = (examples.len() * 16).next_power_of_two().max(1 << 14);
        let mut staff = Vec::with_capacity(examples.iter().map(|example| example.notes.len()).sum());
        examples.iter().for_each(|example| staff.extend(example.notes.iter().map(position)));
        let (mut keys, hashes) = (vec![0u32; bound], hash_passages(&staff, bound));
        for hashes in each(&hashes, examples) {
            // Counts are even, so a passage that comes twice sets the same bit, and is counted once.
            hashes.iter().for_each(|&hash| keys[hash as usize] |= 1);
            hashes.iter().for_each(|&hash| keys[hash as usize] += keys[hash as usize] & 1);
        }
        // Each hash's count of holders gives way to its key.
        let (mut holders, mut last) = (vec![0; bound + 2], 0);
        for key in &mut keys {
            holders[last as usize + 1] = *key / 2;
            last += u32::from(*key > 0);
            *key = last * u32::from(*key > 0);
        }
        holders.truncate(last as usize + 1);
        let idf = |holders: u32| 1.0 + libm::logf((1 + examples.len()) as f32 / (1 + holders) as f32);
        let idf: Vec<f32> = (0..=holders.iter().copied().max().unwrap_or(0)).map(idf).collect();
        Self { keys, hashes, idf: holders.iter().map(|&holders| idf[holders as usize]).collect(), holders }
    }

    fn keys(&self) -> usize {
        self.idf.len()
    }

    fn vector(&self, notes: &[Note]) -> Sparse {
        let mut hashes = hash_passages(&positions(notes), self.keys.len());
        hashes.sort_unstable();
        let mut vector = tallied(hashes.into_iter(), |count| (count as f32).sqrt());
        for (key, weight) in &mut vector {
            *key = self.keys[*key as usize];
            *weight *= self.idf[*key as usize];
        }
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.retain(|&(key, _)| key > 0);
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
        vector
    }

    /// A passage that an example has twice counts twice here, and not by the root of two, so nothing need be sorted.
    fn scan(&self, query: &Sparse, examples: &[Example]) -> (Vec<f32>, Vec<u32>) {
        let mut terms = Vec::from_iter(self.idf.iter().map(|idf| (0.0, idf * idf)));
        query.iter().for_each(|&(key, weight)| terms[key as usize].0 = weight * self.idf[key as usize]);
        let similarity = |hashes: &[u32]| {
            let terms = hashes.iter().map(|&hash| terms[self.keys[hash as usize] as usize]);
            let (product, square) = terms.fold((0.0, 0.0f32), |sums, terms| (sums.0 + terms.0, sums.1 + terms.1));
            product / square.sqrt().max(1.0)
        };
        let holders = query.iter().map(|&(key, _)| self.holders[key as usize]).collect();
        (each(&self.hashes, examples).map(similarity).collect(), holders)
    }
}
