//! A linear SVM over the examples' terms, rounded to a byte a weight so that it fits in an artifact.

use std::ops::ControlFlow;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashSet;

use super::Example;
use super::index::{Sparse, tallied};
use super::keys::Keys;
use super::terms::{BITS, SCHEMA, terms};
use crate::learn::cache::prefetch;
use crate::learn::svm::{self, Svm};
use crate::learn::tfidf::{self, Tfidf};
use crate::melody::Note;

/// At about twelve bytes a term with eight labels, this keeps the weights under 3 MB.
const MOST_TERMS: usize = 220_000;
/// An IDF is stored in these steps.
const IDF_STEP: f32 = 1.0 / 16.0;

pub(crate) struct Learned {
    /// The version of the terms that it was trained on.
    pub(crate) schema: u32,
    /// The terms in rising order, each as its distance from the one before.
    pub(crate) gaps: Vec<u32>,
    pub(crate) idf: Vec<u8>,
    /// By term, then label, in steps of `step`.
    pub(crate) weights: Vec<i8>,
    pub(crate) step: f32,
    pub(crate) intercepts: Vec<f32>,
    pub(crate) vocabulary: OnceLock<Keys>,
}

/// A melody's different terms in rising order, each with one more than the log of its count.
pub(crate) struct Terms(Sparse);

impl Terms {
    pub(crate) fn of(notes: &[Note]) -> Self {
        static KNOWN: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|it| tfidf::sublinear(it as f32)));
        let known = &*KNOWN;
        let weigh = |count: u32| known.get(count as usize).copied().unwrap_or_else(|| tfidf::sublinear(count as f32));
        Self(tallied(sorted(terms(notes)).into_iter(), weigh))
    }
}

/// A radix sort, which takes no branch on the terms.
fn sorted(mut terms: Vec<u32>) -> Vec<u32> {
    const WIDTH: u32 = BITS.div_ceil(3);
    let digit = |term: u32, pass: usize| (term >> (WIDTH * pass as u32)) as usize % (1 << WIDTH);
    let (mut starts, mut before) = ([[0u32; 3]; 1 << WIDTH], [0; 3]);
    terms.iter().for_each(|&term| (0..3).for_each(|pass| starts[digit(term, pass)][pass] += 1));
    for start in &mut starts {
        (*start, before) = (before, std::array::from_fn(|pass| before[pass] + start[pass]));
    }
    let mut moved = vec![0; terms.len()];
    for pass in 0..3 {
        for &term in &terms {
            let next = &mut starts[digit(term, pass)][pass];
            moved[*next as usize] = term;
            *next += 1;
        }
        std::mem::swap(&mut terms, &mut moved);
    }
    terms
}

fn fit(examples: &[Example], labels: usize, keeps: impl Fn(&u64) -> bool) -> (Tfidf, Svm) {
    let options = tfidf::Options { most_terms: Some(MOST_TERMS), fewest_bags: 2, sublinear: true };
    let bag = |example: &Example| terms(&example.notes).into_iter().map(u64::from).filter(&keeps).collect::<Vec<_>>();
    let (tfidf, rows) = Tfidf::fit(examples.iter().map(bag), options);
    let pairs: Vec<(usize, usize)> = examples.iter().map(|example| example.label).enumerate().collect();
    // Answers may be waiting for this model. A thread that shared the work out could take one of them up, and wait for itself.
    let options = svm::Options { is_parallel: false, ..Default::default() };
    let svm = Svm::train(&rows, &pairs, labels, options, || ControlFlow::Continue(()));
    (tfidf, svm.expect("nothing interrupts it"))
}

impl Learned {
    pub(crate) fn train(examples: &[Example], labels: usize) -> Self {
        crate::beyond_answers();
        let (tfidf, svm) = fit(examples, labels, |_| true);
        Self::rounded(&tfidf, svm, 127.0)
    }

    /// With only the terms that move the margins most, and in coarser steps, which compress better.
    pub(super) fn train_small(examples: &[Example], labels: usize, most_terms: usize) -> Self {
        let (tfidf, svm) = fit(examples, labels, |_| true);
        // The number of examples that have a term falls exponentially with its IDF.
        let usefulness = |(&idf, weights): (&f32, &[f32])| {
            weights.iter().map(|weight| weight * weight).sum::<f32>() * idf * idf * libm::expf(-idf)
        };
        let mut ranked: Vec<(f32, u64)> =
            tfidf.idf.iter().zip(svm.weights.chunks(labels)).map(usefulness).zip(tfidf.terms).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let kept: FxHashSet<u64> = ranked.into_iter().take(most_terms).map(|(_, term)| term).collect();
        let (tfidf, svm) = fit(examples, labels, |term| kept.contains(term));
        Self::rounded(&tfidf, svm, 63.0)
    }

    /// The largest weight becomes this many steps.
    fn rounded(tfidf: &Tfidf, svm: Svm, steps: f32) -> Self {
        let labels = svm.intercepts.len();
        let mut columns: Vec<usize> = (0..tfidf.terms.len()).collect();
        columns.sort_unstable_by_key(|&column| tfidf.terms[column]);
        let mut before = 0;
        let mut gap = |term: u64| (term - std::mem::replace(&mut before, term)) as u32;
        let step = svm.weights.iter().fold(1e-6, |most: f32, weight| most.max(weight.abs())) / steps;
        let weights = columns.iter().flat_map(|&column| &svm.weights[column * labels..][..labels]);
        Self {
            schema: SCHEMA,
            gaps: columns.iter().map(|&column| gap(tfidf.terms[column])).collect(),
            idf: columns.iter().map(|&column| libm::roundf(tfidf.idf[column] / IDF_STEP) as u8).collect(),
            weights: weights.map(|weight| libm::roundf(weight / step) as i8).collect(),
            step,
            intercepts: svm.intercepts,
            vocabulary: OnceLock::new(),
        }
    }

    /// Refuses stored values that would give a panic or a meaningless score.
    pub(crate) fn checked(self, labels: usize) -> Result<Self, &'static str> {
        let (terms, sane) = (self.gaps.len(), |value: &f32| value.abs() < 1e3);
        let is_sound = (self.idf.len(), self.weights.len(), self.intercepts.len()) == (terms, terms * labels, labels)
            && self.intercepts.iter().chain([&self.step]).all(sane)
            && !self.idf.contains(&0);
        match self.schema {
            1..=SCHEMA if is_sound => Ok(self),
            1..=SCHEMA => Err("the learned weights do not match the labels"),
            _ => Err("the learned terms are of a later release: upgrade Pakad to open it"),
        }
    }

    pub(crate) fn margins(&self, terms: &Terms) -> Vec<f32> {
        let vocabulary = self.vocabulary.get_or_init(|| {
            let mut term = 0u32;
            let terms = self.gaps.iter().map(|&gap| {
                term = term.saturating_add(gap);
                term
            });
            Keys::new(terms, 1 << BITS, 3 * self.gaps.len())
        });
        let mut row = Vec::new();
        vocabulary.keep(&terms.0, &mut row);
        let weights = |column: u32| self.weights.as_ptr().wrapping_add(column as usize * self.intercepts.len());
        row.iter().for_each(|&(column, _)| prefetch(weights(column)));
        tfidf::weigh_by_idf(&mut row, |column| f32::from(self.idf[column]) * IDF_STEP);
        row.iter_mut().for_each(|(_, value)| *value *= self.step);
        let mut margins = self.intercepts.clone();
        add_weights(&mut margins, &self.weights, &row);
        margins
    }
}

/// Adds some rows of a table to `sums`, each times its value. Eight sums at a time stay in a register.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_weights(sums: &mut [f32], table: &[i8], rows: &[(u32, f32)]) {
    let width = sums.len();
    let (eights, rest) = sums.as_chunks_mut::<8>();
    for (at, sums) in eights.iter_mut().enumerate() {
        let mut held = *sums;
        for &(row, value) in rows {
            let weights = &table[row as usize * width + 8 * at..][..8];
            held = std::array::from_fn(|lane| held[lane] + f32::from(weights[lane]) * value);
        }
        *sums = held;
    }
    for (sum, at) in rest.iter_mut().zip(width / 8 * 8..) {
        rows.iter().for_each(|&(row, value)| *sum += f32::from(table[row as usize * width + at]) * value);
    }
}
