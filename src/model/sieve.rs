//! Puts a ceiling on a query's dot product with every vector. It reads a byte for each weight and adds whole numbers,
//! which is quicker than finding the products themselves.

use super::index::{ONE, Sparse, Vectors};
use crate::learn::cache::prefetch_front;

/// A product of one, as a ceiling. The rest of sixteen bits is room for the rounding of [`Sieve::MOST_KEYS`] terms.
pub(super) const UNIT: f32 = 48_000.0;

/// A key that more than one vector in so many has gets a row, with a weight for every vector: vector instructions
/// beat scattering.
const DENSE: usize = 16;

#[derive(Clone, Copy, Default)]
struct Key {
    holders: u32,
    /// Its row, or else where its entries end.
    at: u32,
    /// Its weights are rounded up to 255ths of the highest one, which is this.
    most: f32,
}

pub(super) struct Sieve {
    count: usize,
    keys: Vec<Key>,
    rows: Vec<u8>,
    /// A vector's place, and in the low byte its weight.
    entries: Vec<u32>,
}

impl Sieve {
    pub(super) const MOST_VECTORS: usize = 1 << 24;
    /// The most that a query may have.
    pub(super) const MOST_KEYS: usize = 2048;

    pub(super) fn new(keys: usize, vectors: &Vectors) -> Self {
        let (count, mut keys) = (vectors.len(), vec![Key::default(); keys]);
        for &(key, weight) in &vectors.entries {
            let key = &mut keys[key as usize];
            (key.holders, key.most) = (key.holders + 1, key.most.max(weight + 1.0 / ONE));
        }
        let (mut rows, mut entries) = (0, 0);
        for key in &mut keys {
            let (next, size) = if key.is_dense(count) { (&mut rows, 1) } else { (&mut entries, key.holders) };
            (key.at, *next) = (*next, *next + size);
        }
        let (mut rows, mut entries) = (vec![0; rows as usize * count], vec![0; entries as usize]);
        for (place, vector) in vectors.iter().enumerate() {
            for &(key, weight) in vector {
                let key = &mut keys[key as usize];
                let steps = ((weight + 1.0 / ONE) / key.most * 255.0 + 1.0) as u8;
                if key.is_dense(count) {
                    rows[key.at as usize * count + place] = steps;
                } else {
                    entries[key.at as usize] = (place as u32) << 8 | u32::from(steps);
                    key.at += 1;
                }
            }
        }
        Self { count, keys, rows, entries }
    }

    /// How many vectors have a key.
    pub(super) fn holders(&self, key: u32) -> u32 {
        self.keys[key as usize].holders
    }

    /// A ceiling for each vector, which is zero only if it shares no key with the query.
    pub(super) fn ceilings(&self, query: &Sparse) -> Vec<u16> {
        let (mut ceilings, mut rows) = (vec![0u16; self.count], Vec::with_capacity(query.len()));
        let mut lists = Vec::with_capacity(query.len());
        for &(key, weight) in query {
            let key = self.keys[key as usize];
            let (at, step) = (key.at as usize, weight * key.most * UNIT / 255.0);
            if key.is_dense(self.count) {
                rows.push(Row::new(&self.rows[at * self.count..][..self.count], step));
            } else {
                lists.push((&self.entries[at - key.holders as usize..at], (step * 256.0) as u32 + 1));
            }
        }
        for (at, &(entries, step)) in lists.iter().enumerate() {
            lists.get(at + 4).iter().for_each(|(later, _)| prefetch_front(later));
            for &entry in entries {
                ceilings[entry as usize >> 8] += (((entry & 255) * step) >> 8) as u16 + 1;
            }
        }
        if let Some(&first) = rows.first() {
            rows.resize(rows.len().next_multiple_of(8), Row { times: 0, ..first });
        }
        rows.as_chunks().0.iter().for_each(|&rows| add_rows(&mut ceilings, rows));
        ceilings
    }
}

impl Key {
    fn is_dense(self, vectors: usize) -> bool {
        self.holders as usize * DENSE > vectors
    }
}

/// A key's weights, and what a step of them is worth: `times`, halved `shift` times.
#[derive(Clone, Copy)]
struct Row<'a> {
    weights: &'a [u8],
    times: u16,
    shift: u16,
}

impl<'a> Row<'a> {
    /// The step is rounded up to eight bits, so that a product fits in sixteen.
    fn new(weights: &'a [u8], step: f32) -> Self {
        let shift = (step as u8).leading_zeros() as u16;
        Self { weights, times: (step * f32::from(1u16 << shift)) as u16 + 1, shift }
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn add_rows(sums: &mut [u16], rows: [Row; 8]) {
    let rows = rows.map(|row| Row { weights: &row.weights[..sums.len()], ..row });
    for (at, sum) in sums.iter_mut().enumerate() {
        let product = |row: &Row| (u16::from(row.weights[at]) * row.times + ((1 << row.shift) - 1)) >> row.shift;
        *sum = rows.iter().fold(*sum, |sum, row| sum + product(row));
    }
}
