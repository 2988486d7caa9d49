//! The figures of Lanz and Hajič (2025). Those of the two control experiments are in their code's repository.

use super::{Column, Method, Sampling};
use crate::Representation;

/// The correlation of Table 3's perplexities with Table 2's scores.
pub(super) const CORRELATION: f64 = -0.77;

/// Rows run: antiphons and responsories as pitches, then as intervals.
fn pick(row: &[f64], column: Column) -> Option<f64> {
    row.get(column.genre as usize + 2 * usize::from(column.representation == Representation::Intervals)).copied()
}

pub(super) fn f1(column: Column, method: Method) -> Option<f64> {
    use {Method::*, Sampling::*};
    let row: &[f64] = match (column.sampling, method) {
        (Full, Classical) => &[89.6, 89.4],
        (Full, FourGrams) => &[91.0, 91.6, 82.0, 83.1],
        (Full, Syllables) => &[89.3, 93.5, 72.9, 89.3],
        (Full, Words) => &[90.1, 90.2, 83.9, 87.2],
        (Full, Nhpylm) => &[91.7, 93.3, 86.7, 89.7],
        (Full, Classes) => &[92.6, 93.8, 90.4, 92.4],
        (Full, ClassesSvm) => &[92.7, 93.9, 90.2, 92.4],
        (Full, Overlapping) => &[93.8, 94.8, 90.4, 92.8],
        (Manuscript, Classical) => &[85.5, 81.9],
        (Manuscript, FourGrams) => &[82.1, 77.8, 70.7, 64.5],
        (Manuscript, Syllables) => &[83.3, 82.8, 61.0, 71.7],
        (Manuscript, Words) => &[78.8, 70.4, 64.1, 61.9],
        (Manuscript, Nhpylm) => &[86.0, 83.6, 73.3, 72.6],
        (Manuscript, Classes) => &[85.3, 84.0, 80.2, 78.6],
        (Manuscript, ClassesSvm) => &[86.1, 83.6, 79.9, 78.5],
        (Manuscript, Overlapping) => &[87.0, 86.9, 81.1, 76.8],
        (Grouped, Classical) => &[89.1, 87.9],
        (Grouped, FourGrams) => &[89.5, 88.2],
        (Grouped, ClassesSvm) => &[89.4, 89.3],
        (Subsampled, ClassesSvm) => &[88.5, 91.4],
        _ => &[],
    };
    pick(row, column)
}

pub(super) fn perplexity(column: Column, method: Method) -> Option<f64> {
    match (column.sampling, method) {
        (Sampling::Manuscript, Method::Nhpylm) => pick(&[15.4, 13.5, 20.0, 17.7], column),
        (Sampling::Manuscript, Method::Classes) => pick(&[11.8, 9.9, 16.1, 14.3], column),
        _ => None,
    }
}
