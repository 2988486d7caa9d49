//! The few statistics that the tables need.

use std::collections::BTreeMap;

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The sample covariance.
fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let [mean_a, mean_b] = [a, b].map(|values| mean(values.iter().copied()));
    a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f64>() / (a.len() - 1) as f64
}

/// The sample standard deviation of two or more values.
pub(super) fn deviation(values: &[f64]) -> f64 {
    covariance(values, values).sqrt()
}

/// Pearson's r.
pub(super) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    covariance(a, b) / (deviation(a) * deviation(b))
}

/// In percent. The F1 is each true label's, weighted by its support: this is what the paper calls micro-averaged.
pub(super) fn f1_and_accuracy(truth: &[String], predicted: &[String]) -> (f64, f64) {
    let mut counts: BTreeMap<&str, [f64; 3]> = BTreeMap::new();
    for (truth, predicted) in truth.iter().zip(predicted) {
        counts.entry(truth).or_default()[0] += 1.0;
        counts.entry(predicted).or_default()[1] += 1.0;
        counts.entry(truth).or_default()[2] += f64::from(truth == predicted);
    }
    let f1: f64 = counts.values().map(|[support, named, right]| support * 2.0 * right / (support + named)).sum();
    let right: f64 = counts.values().map(|[_, _, right]| right).sum();
    (100.0 * f1 / truth.len() as f64, 100.0 * right / truth.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_worked_examples() {
        let labels = |text: &str| text.chars().map(String::from).collect::<Vec<_>>();
        // Label 1 has F1 4/7 and support 3, label 2 has 2/3 and support 2, and label 3 has none right.
        let (f1, accuracy) = f1_and_accuracy(&labels("111223"), &labels("114211"));
        let (first, second) = (4.0 / 7.0, 2.0 / 3.0);
        assert!((f1 - 100.0 * (3.0 * first + 2.0 * second) / 6.0).abs() < 1e-9);
        assert_eq!(accuracy, 50.0);
        assert_eq!(deviation(&[1.0, 3.0, 5.0]), 2.0);
        assert_eq!(correlation(&[1.0, 2.0, 3.0], &[6.0, 2.0, 4.0]), -0.5);
    }
}
