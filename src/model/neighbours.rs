//! How close a melody comes to each label's examples.

use super::Example;
use super::table::add;
use super::terms::gram_hashes;
use crate::melody::Note;
use crate::melody::fingerprint::Fingerprint;

/// A vector of length one, as its keys and their weights.
pub(super) type Sparse = Vec<(u32, f32)>;

/// Weights are stored as whole numbers up to this, which halves the memory that a search reads.
const ONE: f32 = u16::MAX as f32;

/// An inverted index that gives a query's dot product with every example.
pub(super) struct Index {
    examples: usize,
    /// Where each key's entries start in `holders` and in `weights`. A key that many examples have is dense: it
    /// has a weight for every example, zeros included, and no holders, since vector instructions beat scattering.
    starts: Vec<(u32, u32)>,
    holders: Vec<u32>,
    weights: Vec<u16>,
}

impl Index {
    pub(super) fn of(keys: usize, vectors: &[Sparse]) -> Self {
        Self::new(&key_counts(keys, vectors), vectors)
    }

    /// `counts` says how many of the vectors have each key.
    fn new(counts: &[u32], vectors: &[Sparse]) -> Self {
        let examples = vectors.len();
        let dense = |key: usize| counts[key] as usize * 8 > examples;
        let mut starts = Vec::with_capacity(counts.len() + 1);
        let mut end = (0, 0);
        for (key, &count) in counts.iter().enumerate() {
            starts.push(end);
            end = if dense(key) { (end.0, end.1 + examples as u32) } else { (end.0 + count, end.1 + count) };
        }
        starts.push(end);
        let (mut holders, mut weights) = (vec![0; end.0 as usize], vec![0; end.1 as usize]);
        let mut next = starts.clone();
        for (example, vector) in vectors.iter().enumerate() {
            for &(key, weight) in vector {
                let (next, weight) = (&mut next[key as usize], (weight * ONE + 0.5) as u16);
                if dense(key as usize) {
                    weights[next.1 as usize + example] = weight;
                } else {
                    holders[next.0 as usize] = example as u32;
                    weights[next.1 as usize] = weight;
                    *next = (next.0 + 1, next.1 + 1);
                }
            }
        }
        Self { examples, starts, holders, weights }
    }

    pub(super) fn similarities(&self, query: &Sparse) -> Vec<f32> {
        let (mut sums, mut dense) = (vec![0.0; self.examples], Vec::with_capacity(query.len()));
        for &(key, weight) in query {
            let (from, to) = (self.starts[key as usize], self.starts[key as usize + 1]);
            let holders = &self.holders[from.0 as usize..to.0 as usize];
            let weights = &self.weights[from.1 as usize..to.1 as usize];
            dense.extend((holders.len() < weights.len()).then_some((weights, weight / ONE)));
            for (&holder, &theirs) in holders.iter().zip(weights) {
                sums[holder as usize] += weight / ONE * f32::from(theirs);
            }
        }
        let (fours, rest) = dense.as_chunks();
        fours.iter().for_each(|&rows| add_four(&mut sums, rows));
        rest.iter().for_each(|&(row, weight)| add(&mut sums, row, weight));
        sums
    }
}

/// The same as adding each row in turn, with a quarter of the trips to `sums`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_four(sums: &mut [f32], rows: [(&[u16], f32); 4]) {
    let rows = rows.map(|(row, weight)| (&row[..sums.len()], weight));
    for at in 0..sums.len() {
        sums[at] = rows.iter().fold(sums[at], |sum, (row, weight)| sum + weight * f32::from(row[at]));
    }
}

fn key_counts(keys: usize, vectors: &[Sparse]) -> Vec<u32> {
    let mut counts = vec![0; keys];
    vectors.iter().flatten().for_each(|&(key, _)| counts[key as usize] += 1);
    counts
}

/// The article's similarity to every example.
pub(super) struct Fingerprints(Index);

impl Fingerprints {
    /// Scaled so that a dot product is the mean of the blocks' Bhattacharyya coefficients.
    fn vector(notes: &[Note]) -> Sparse {
        let scale = (1.0f32 / 3.0).sqrt();
        Fingerprint::of(notes).grams.into_iter().map(|(gram, root)| (gram.into(), root * scale)).collect()
    }

    pub(super) fn new(examples: &[Example]) -> Self {
        let vectors: Vec<Sparse> = examples.iter().map(|example| Self::vector(&example.notes)).collect();
        Self(Index::of(Fingerprint::BLOCKS[3], &vectors))
    }

    pub(super) fn similarities(&self, notes: &[Note]) -> Vec<f32> {
        self.0.similarities(&Self::vector(notes))
    }
}

/// The cosine between TF-IDF vectors of six-note passages, which finds other versions of the same melody.
pub(super) struct Passages {
    index: Index,
    idf: Vec<f32>,
}

impl Passages {
    /// Each passage's key and the root of its count. `keys` is a power of two.
    fn counts(notes: &[Note], keys: usize) -> Sparse {
        let mut hashes: Vec<u32> = gram_hashes(notes, 6).into_iter().map(|hash| hash & (keys as u32 - 1)).collect();
        hashes.sort_unstable();
        hashes.chunk_by(|a, b| a == b).map(|run| (run[0], (run.len() as f32).sqrt())).collect()
    }

    fn weigh(vector: &mut Sparse, idf: &[f32]) {
        vector.iter_mut().for_each(|(key, weight)| *weight *= idf[*key as usize]);
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    }

    pub(super) fn new(examples: &[Example]) -> Self {
        let keys = (examples.len() * 16).next_power_of_two().max(1 << 14);
        let mut vectors: Vec<Sparse> = examples.iter().map(|example| Self::counts(&example.notes, keys)).collect();
        let counts = key_counts(keys, &vectors);
        let idf_of: Vec<f32> = (0..=examples.len())
            .map(|count| 1.0 + libm::logf((1 + examples.len()) as f32 / (1 + count) as f32))
            .collect();
        let idf: Vec<f32> = counts.iter().map(|&count| idf_of[count as usize]).collect();
        vectors.iter_mut().for_each(|vector| Self::weigh(vector, &idf));
        Self { index: Index::new(&counts, &vectors), idf }
    }

    pub(super) fn similarities(&self, notes: &[Note]) -> Vec<f32> {
        let mut vector = Self::counts(notes, self.idf.len());
        Self::weigh(&mut vector, &self.idf);
        self.index.similarities(&vector)
    }
}

/// The mean of the `N` highest similarities, or of all where there are fewer.
pub(super) fn nearest<const N: usize>(similarities: &[f32]) -> Option<f32> {
    let mut best = [0.0; N];
    for &similarity in similarities {
        if similarity > best[0] {
            best[0] = similarity;
            best.sort_unstable_by(f32::total_cmp);
        }
    }
    (!similarities.is_empty()).then(|| best.iter().sum::<f32>() / N.min(similarities.len()) as f32)
}
