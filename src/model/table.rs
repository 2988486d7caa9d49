//! A table with a row for each musical event and a column for each label, so that all labels are scored at once.

pub(crate) struct ScoreTable {
    labels: usize,
    values: Vec<f32>,
}

impl ScoreTable {
    pub(crate) fn zeros(rows: usize, labels: usize) -> Self {
        Self { labels, values: vec![0.0; rows * labels] }
    }

    pub(crate) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.labels..][..self.labels]
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.labels..][..self.labels]
    }

    /// For each label, the weighted sum of these rows.
    pub(crate) fn sum(&self, events: impl IntoIterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut sums = vec![0.0; self.labels];
        for (row, weight) in events {
            add(&mut sums, self.row(row), weight);
        }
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
