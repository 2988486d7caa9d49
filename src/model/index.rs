//! Sparse vectors, and an index that multiplies one by all the others.

use super::table::add_rows;

/// A vector of length one, as its keys and their weights.
pub(super) type Sparse = Vec<(u32, f32)>;

/// Many of them, end to end.
pub(super) struct Vectors {
    pub(super) entries: Sparse,
    starts: Vec<usize>,
}

impl Vectors {
    pub(super) fn new(vectors: impl Iterator<Item = Sparse>) -> Self {
        let (mut entries, mut starts) = (Vec::new(), vec![0]);
        for vector in vectors {
            entries.extend(vector);
            starts.push(entries.len());
        }
        Self { entries, starts }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get(&self, at: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[at]..self.starts[at + 1]]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.len()).map(|at| self.get(at))
    }
}

/// Weights are stored as whole numbers up to this, which halves the memory that a search reads.
pub(super) const ONE: f32 = u16::MAX as f32;

pub(super) fn stored(weight: f32) -> u16 {
    (weight * ONE + 0.5) as u16
}

/// Whether a key is so common that its products are added after all others. The order decides the last bit of a sum.
pub(super) fn is_common(holders: u32, vectors: usize) -> bool {
    holders as usize * 8 > vectors
}

/// An inverted index that gives a query's dot product with every vector.
pub(super) struct Index {
    count: usize,
    /// Where each key's entries start in `holders` and in `weights`. A common key is dense: it
    /// has a weight for every vector, zeros included, and no holders, since vector instructions beat scattering.
    starts: Vec<(u32, u32)>,
    holders: Vec<u32>,
    weights: Vec<u16>,
}

impl Index {
    pub(super) fn new(keys: usize, vectors: &[Sparse]) -> Self {
        let (count, mut counts) = (vectors.len(), vec![0; keys]);
        vectors.iter().flatten().for_each(|&(key, _)| counts[key as usize] += 1);
        let dense = |key: usize| is_common(counts[key], count);
        let mut starts = Vec::with_capacity(counts.len() + 1);
        let mut end = (0, 0);
        for (key, &have) in counts.iter().enumerate() {
            starts.push(end);
            end = if dense(key) { (end.0, end.1 + count as u32) } else { (end.0 + have, end.1 + have) };
        }
        starts.push(end);
        let (mut holders, mut weights) = (vec![0; end.0 as usize], vec![0; end.1 as usize]);
        let mut next = starts.clone();
        for (place, vector) in vectors.iter().enumerate() {
            for &(key, weight) in vector {
                let (next, weight) = (&mut next[key as usize], stored(weight));
                if dense(key as usize) {
                    weights[next.1 as usize + place] = weight;
                } else {
                    holders[next.0 as usize] = place as u32;
                    weights[next.1 as usize] = weight;
                    *next = (next.0 + 1, next.1 + 1);
                }
            }
        }
        Self { count, starts, holders, weights }
    }

    pub(super) fn similarities(&self, query: &Sparse) -> Vec<f32> {
        let (mut sums, mut dense) = (vec![0.0; self.count], Vec::with_capacity(query.len()));
        for &(key, weight) in query {
            let (from, to) = (self.starts[key as usize], self.starts[key as usize + 1]);
            let holders = &self.holders[from.0 as usize..to.0 as usize];
            let weights = &self.weights[from.1 as usize..to.1 as usize];
            dense.extend((holders.len() < weights.len()).then_some((weights, weight / ONE)));
            for (&holder, &theirs) in holders.iter().zip(weights) {
                sums[holder as usize] += weight / ONE * f32::from(theirs);
            }
        }
        add_rows(&mut sums, &dense);
        sums
    }
}

/// Each different key of some sorted ones, with what `weigh` makes of its count.
pub(super) fn tallied(sorted: impl ExactSizeIterator<Item = u32>, weigh: impl Fn(u32) -> f32) -> Sparse {
    // No branch is taken on where a run of one key ends, since the processor could not foresee it.
    let (mut runs, mut count, mut last) = (vec![(0, 0); sorted.len() + 1], 0, u32::MAX);
    for (key, end) in sorted.zip(1..) {
        count += usize::from(key != last);
        (runs[count], last) = ((key, end), key);
    }
    runs[..=count].array_windows().map(|&[(_, start), (key, end)]| (key, weigh(end - start))).collect()
}
