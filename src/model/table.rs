//! A table with a row for each musical event and a column for each label, so that all labels are scored at once.

use std::sync::Arc;

/// A clone shares the values, and keeps the columns that it replaces apart.
#[derive(Clone)]
pub(crate) struct ScoreTable {
    labels: usize,
    values: Arc<Vec<f32>>,
    replaced: Vec<(usize, Vec<f32>)>,
}

impl ScoreTable {
    pub(crate) fn zeros(rows: usize, labels: usize) -> Self {
        Self { labels, values: Arc::new(vec![0.0; rows * labels]), replaced: Vec::new() }
    }

    /// `fill` is given each label in turn, and a column to fill.
    pub(super) fn by_columns(rows: usize, labels: usize, mut fill: impl FnMut(usize, &mut Vec<f32>)) -> Self {
        // Writing a cache line's worth of columns at once saves most of the trips to memory.
        const TOGETHER: usize = 16;
        let (mut values, mut columns) = (vec![0.0; rows * labels], [const { Vec::new() }; TOGETHER]);
        for first in (0..labels).step_by(TOGETHER) {
            (first..labels).zip(&mut columns).for_each(|(label, column)| fill(label, column));
            for (row, values) in values.chunks_mut(labels).enumerate() {
                values[first..].iter_mut().zip(&columns).for_each(|(value, column)| *value = column[row]);
            }
        }
        Self { labels, values: Arc::new(values), replaced: Vec::new() }
    }

    /// A new column for a label, to be filled.
    pub(super) fn replace(&mut self, label: usize) -> &mut Vec<f32> {
        &mut self.replaced.push_mut((label, Vec::new())).1
    }

    pub(crate) fn get(&self, row: usize, label: usize) -> f32 {
        let replaced = self.replaced.iter().find(|(own, _)| *own == label);
        replaced.map_or(self.values[row * self.labels + label], |(_, column)| column[row])
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut Arc::make_mut(&mut self.values)[row * self.labels..][..self.labels]
    }

    /// For each label, the weighted sum of these rows.
    pub(crate) fn sum(&self, events: impl IntoIterator<Item = (usize, f32)>) -> Vec<f32> {
        let (mut sums, mut replaced) = (vec![0.0; self.labels], vec![0.0; self.replaced.len()]);
        let events = events.into_iter();
        let mut rows = Vec::with_capacity(events.size_hint().1.unwrap_or(0));
        for (row, weight) in events {
            rows.push((&self.values[row * self.labels..][..self.labels], weight));
            replaced.iter_mut().zip(&self.replaced).for_each(|(sum, (_, column))| *sum += weight * column[row]);
        }
        add_rows(&mut sums, &rows);
        replaced.into_iter().zip(&self.replaced).for_each(|(sum, (label, _))| sums[*label] = sum);
        sums
    }
}

/// Adds `weight` times `values` to `sums`. Lanes never mix, so every vector width gives the same bits.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(crate) fn add<T: Copy + Into<f32>>(sums: &mut [f32], values: &[T], weight: f32) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += weight * value.into();
    }
}

/// The same as adding each row in turn, with a quarter of the trips to `sums`.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub(super) fn add_rows<T: Copy + Into<f32>>(sums: &mut [f32], rows: &[(&[T], f32)]) {
    let (fours, rest) = rows.as_chunks::<4>();
    for rows in fours {
        let rows = rows.map(|(row, weight)| (&row[..sums.len()], weight));
        for at in 0..sums.len() {
            sums[at] = rows.iter().fold(sums[at], |sum, (row, weight)| sum + weight * row[at].into());
        }
    }
    rest.iter().for_each(|&(row, weight)| add(sums, row, weight));
}

/// Turns scores into shares that sum to one, and gives the log of the sum of their exponentials.
pub(crate) fn softmax(scores: &mut [f32]) -> f32 {
    let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        // The floor keeps hopeless labels in order, and clear of slow subnormal numbers.
        let gap = *score - best;
        *score = if gap > -40.0 { libm::expf(gap) } else { -1.6e-16 / gap };
        total += *score;
    }
    scores.iter_mut().for_each(|share| *share /= total);
    best + libm::logf(total)
}
