//! A linear SVM over the examples' terms, rounded to a byte a weight so that it fits in an artifact.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::Example;
use super::terms::{SCHEMA, terms};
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
    pub(crate) vocabulary: OnceLock<Tfidf>,
}

impl Learned {
    pub(crate) fn train(examples: &[Example], labels: usize) -> Self {
        let options = tfidf::Options { most_terms: Some(MOST_TERMS), fewest_bags: 2, sublinear: true };
        let (tfidf, rows) = Tfidf::fit(examples.iter().map(|example| terms(&example.notes)), options);
        let pairs: Vec<(usize, usize)> = examples.iter().map(|example| example.label).enumerate().collect();
        let svm = Svm::train(&rows, &pairs, labels, svm::Options::default(), || ControlFlow::Continue(()))
            .expect("nothing interrupts it");

        let mut columns: Vec<usize> = (0..tfidf.terms.len()).collect();
        columns.sort_unstable_by_key(|&column| tfidf.terms[column]);
        let mut before = 0;
        let mut gap = |term: u64| (term - std::mem::replace(&mut before, term)) as u32;
        let step = svm.weights.iter().fold(1e-6, |most: f32, weight| most.max(weight.abs())) / 127.0;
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

    pub(super) fn margins(&self, notes: &[Note]) -> Vec<f32> {
        let vocabulary = self.vocabulary.get_or_init(|| {
            let terms = self.gaps.iter().scan(0, |term, &gap| {
                *term += u64::from(gap);
                Some(*term)
            });
            Tfidf::new(terms.collect(), self.idf.iter().map(|&idf| f32::from(idf) * IDF_STEP).collect(), true)
        });
        let mut margins = self.intercepts.clone();
        for (column, value) in vocabulary.row(&terms(notes)) {
            let weights = &self.weights[column as usize * margins.len()..];
            margins
                .iter_mut()
                .zip(weights)
                .for_each(|(margin, &weight)| *margin += f32::from(weight) * (value * self.step));
        }
        margins
    }
}
