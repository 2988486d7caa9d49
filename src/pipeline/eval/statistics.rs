//! Counts with their doubt.

use serde::Serialize;

/// So many out of so many, with the 95% Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Share {
    pub(crate) count: usize,
    pub(crate) of: usize,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Share {
    pub(crate) fn new(count: usize, of: usize) -> Self {
        const Z: f64 = 1.959_964;
        let (k, n) = (count as f64, of as f64);
        let spread = Z * (k * (n - k) / n.max(1.0) + Z * Z / 4.0).sqrt();
        let bound = |spread: f64| ((k + Z * Z / 2.0 + spread) / (n + Z * Z)).clamp(0.0, 1.0);
        Self { count, of, low: bound(-spread), high: bound(spread) }
    }

    pub(crate) fn of(hits: impl IntoIterator<Item = bool>) -> Self {
        let (count, of) = hits.into_iter().fold((0, 0), |(count, of), hit| (count + usize::from(hit), of + 1));
        Self::new(count, of)
    }

    /// From 0 to 1.
    pub(crate) fn value(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [value, low, high] = [self.value(), self.low, self.high].map(|share| 100.0 * share);
        f.pad(&format!("{value:.1}% {}/{} [{low:.1}, {high:.1}]", self.count, self.of))
    }
}

/// Which of ten equal bins a probability is in.
pub(super) fn tenth(probability: f32) -> usize {
    ((probability * 10.0) as usize).min(9)
}

/// The mean gap between what was said and how often it was right, over ten equal bins.
pub(crate) fn calibration_error(answers: impl ExactSizeIterator<Item = (f32, bool)>) -> f64 {
    let (count, mut gaps) = (answers.len(), [0.0; 10]);
    answers.for_each(|(said, is_right)| gaps[tenth(said)] += f64::from(said) - f64::from(u8::from(is_right)));
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / count as f64
}

/// McNemar's exact test: the chance of a split this uneven if neither configuration were better.
pub(super) fn paired_test(fixed: usize, broken: usize) -> f64 {
    let n = (fixed + broken) as f64;
    let log_choose = |k: f64| libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let tail: f64 = (0..=fixed.min(broken)).map(|k| libm::exp(log_choose(k as f64) - n * std::f64::consts::LN_2)).sum();
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wilson_interval_is_the_articles() {
        assert_eq!(Share::new(46, 55).to_string(), "83.6% 46/55 [71.7, 91.1]");
        assert_eq!(Share::new(0, 0).to_string(), "0.0% 0/0 [0.0, 100.0]");
    }

    #[test]
    fn the_paired_test_is_a_two_sided_sign_test() {
        assert!((paired_test(9, 1) - 22.0 / 1024.0).abs() < 1e-12);
        assert_eq!(paired_test(0, 0), 1.0);
    }
}
