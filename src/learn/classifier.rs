//! The classifier of the chant literature: counts of n-grams or segments, weighted by TF-IDF, under a linear SVM.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};

use super::sparse::SparseMatrix;
use super::svm::{self, Svm};
use super::tfidf::{self, Tfidf};

/// The values of C that cross-validation chooses from.
const COSTS: [f32; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const FOLDS: usize = 5;

/// Melodies, in one of the two forms that a [`Classifier`] takes.
#[derive(Clone, Copy, Debug)]
pub enum Examples<'a> {
    /// Each melody's symbols, such as those of [`Melody::symbols`](crate::Melody::symbols). Its overlapping n-grams
    /// are counted.
    Symbols(&'a [Vec<u8>]),
    /// Each melody's segments, which are counted as they are.
    Segments(&'a [Vec<Vec<u8>>]),
}

impl Examples<'_> {
    fn len(self) -> usize {
        match self {
            Self::Symbols(melodies) => melodies.len(),
            Self::Segments(melodies) => melodies.len(),
        }
    }

    fn form(self) -> &'static str {
        match self {
            Self::Symbols(_) => "symbols",
            Self::Segments(_) => "segments",
        }
    }

    fn bag(self, index: usize, ngrams: &RangeInclusive<usize>) -> Vec<u64> {
        match self {
            Self::Symbols(melodies) => {
                let melody = &melodies[index];
                let mut bag = Vec::with_capacity(melody.len() * (ngrams.end() + 1 - ngrams.start()));
                // The n-gram at each start grows by one symbol a round.
                let mut terms = vec![EMPTY; melody.len()];
                for length in 1..=melody.len().min(*ngrams.end()) {
                    terms.truncate(melody.len() + 1 - length);
                    terms
                        .iter_mut()
                        .zip(&melody[length - 1..])
                        .for_each(|(term, &symbol)| *term = extend(*term, symbol));
                    if ngrams.contains(&length) {
                        bag.extend_from_slice(&terms);
                    }
                }
                bag
            }
            Self::Segments(melodies) => {
                melodies[index].iter().map(|segment| segment.iter().copied().fold(EMPTY, extend)).collect()
            }
        }
    }
}

/// The term of no symbols. Its one bit keeps terms of different lengths apart.
const EMPTY: u64 = 1;

/// Up to seven symbols are packed exactly. Longer terms are 63-bit hashes, marked by the top bit.
fn extend(term: u64, symbol: u8) -> u64 {
    if term < 1 << 56 {
        return term << 8 | u64::from(symbol);
    }
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(term) ^ u64::from(symbol)) | 1 << 63
}

/// How to train.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The lengths of the n-grams, from 1 to [`Options::LONGEST`]; by default 1 to 7. Ready segments ignore it.
    pub ngrams: RangeInclusive<usize>,
    /// Keeps only this many n-grams or segments, the most frequent in training; by default 5,000. `None` keeps all.
    pub most_terms: Option<usize>,
    /// The SVM's cost of an error; by default 1. `None` chooses a power of two from ¼ to 32 by five-fold cross-validation.
    pub c: Option<f32>,
}

impl Options {
    /// The longest n-gram.
    pub const LONGEST: usize = 32;
}

impl Default for Options {
    fn default() -> Self {
        Self { ngrams: 1..=7, most_terms: Some(5000), c: Some(1.0) }
    }
}

/// Why a classifier was not trained, or could not be applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The numbers of melodies and of labels, which differ.
    #[error("each melody needs one label, but there are {0} melodies and {1} labels")]
    Labels(usize, usize),
    /// The number of different labels, which is out of range.
    #[error("training needs 2 to {most} different labels, not {0}", most = Classifier::MOST_CLASSES)]
    Classes(usize),
    /// The range of n-gram lengths, which is empty or out of bounds.
    #[error("n-gram lengths must run upwards within 1 to {most}, not from {0} to {1}", most = Options::LONGEST)]
    Ngrams(usize, usize),
    /// C is out of range.
    #[error("C must lie between 1e-6 and 1e6, not {0}")]
    Cost(f32),
    /// The weights are too few, too many or out of range.
    #[error("each melody needs one weight, between 1e-20 and 1e20")]
    Weights,
    /// The vocabulary is empty.
    #[error("there is nothing to count: the melodies are too short, or no terms are kept")]
    NoTerms,
    /// The melodies are not in the form that training had.
    #[error("this classifier was trained on {0}, and cannot be given {1}")]
    Form(&'static str, &'static str),
    /// The callback asked to stop.
    #[error("training was interrupted")]
    Interrupted,
}

/// A trained classifier. The same examples give the same one on any machine and any number of threads.
#[derive(Clone, Debug)]
pub struct Classifier {
    classes: Vec<String>,
    form: &'static str,
    ngrams: RangeInclusive<usize>,
    c: f32,
    tfidf: Tfidf,
    svm: Svm,
}

impl Classifier {
    /// The most different labels.
    pub const MOST_CLASSES: usize = 1000;

    /// Learns each melody's label. `on_step` is called often, on the caller's thread, and may stop the training.
    pub fn fit(
        examples: Examples,
        labels: &[String],
        options: &Options,
        on_step: &dyn Fn() -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        Self::fit_weighted(examples, labels, &[], options, on_step)
    }

    /// [`fit`](Self::fit), where an error on each melody costs C times its weight. With no weights, all are 1.
    pub fn fit_weighted(
        examples: Examples,
        labels: &[String],
        weights: &[f32],
        options: &Options,
        on_step: &dyn Fn() -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let classes: Vec<String> = BTreeSet::from_iter(labels).into_iter().cloned().collect();
        let (&shortest, &longest) = (options.ngrams.start(), options.ngrams.end());
        match options.c {
            _ if labels.len() != examples.len() => Err(Error::Labels(examples.len(), labels.len())),
            _ if ![0, labels.len()].contains(&weights.len()) => Err(Error::Weights),
            _ if weights.iter().any(|weight| !(1e-20..=1e20).contains(weight)) => Err(Error::Weights),
            _ if !(2..=Self::MOST_CLASSES).contains(&classes.len()) => Err(Error::Classes(classes.len())),
            _ if shortest == 0 || shortest > longest || longest > Options::LONGEST => {
                Err(Error::Ngrams(shortest, longest))
            }
            Some(c) if !(1e-6..=1e6).contains(&c) => Err(Error::Cost(c)),
            _ => Ok(()),
        }?;

        let wanted = (0..examples.len()).take_while(|index| index % 1024 != 0 || on_step().is_continue());
        let bags = wanted.map(|index| examples.bag(index, &options.ngrams));
        let (tfidf, rows) = Tfidf::fit(bags, tfidf::Options { most_terms: options.most_terms, ..Default::default() });
        if rows.len() < examples.len() {
            return Err(Error::Interrupted);
        }
        if tfidf.terms.is_empty() {
            return Err(Error::NoTerms);
        }

        let class = |label: &String| classes.partition_point(|class| class < label);
        let labelled: Vec<(usize, usize)> = labels.iter().map(class).enumerate().collect();
        let train = |labelled: &[(usize, usize)], c| {
            let options = svm::Options { c, factors: weights, ..Default::default() };
            Svm::train(&rows, labelled, classes.len(), options, on_step).ok_or(Error::Interrupted)
        };
        let c = options.c.map_or_else(|| cross_validate(&rows, &labelled, weights, train), Ok)?;
        let svm = train(&labelled, c)?;
        Ok(Self { classes, form: examples.form(), ngrams: options.ngrams.clone(), c, tfidf, svm })
    }

    /// The labels, in sorted order.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The C that was given or chosen.
    pub fn c(&self) -> f32 {
        self.c
    }

    /// For each melody, each class's decision value: higher is likelier, and the margin lies at ±1.
    pub fn decision_values(&self, examples: Examples) -> Result<Vec<Vec<f32>>, Error> {
        if examples.form() != self.form {
            return Err(Error::Form(self.form, examples.form()));
        }
        let decide = |index| self.svm.decide(&self.tfidf.row(&examples.bag(index, &self.ngrams)));
        Ok((0..examples.len()).map(decide).collect())
    }

    /// For each melody, the label with the highest decision value.
    pub fn predict(&self, examples: Examples) -> Result<Vec<&str>, Error> {
        Ok(self.decision_values(examples)?.iter().map(|values| &*self.classes[highest(values)]).collect())
    }
}

/// The C that labels the most held-out rows rightly, by weight.
fn cross_validate(
    rows: &SparseMatrix,
    labelled: &[(usize, usize)],
    weights: &[f32],
    train: impl Fn(&[(usize, usize)], f32) -> Result<Svm, Error>,
) -> Result<f32, Error> {
    // Each class is dealt round the folds, so that all have their share of it.
    let mut dealt = labelled.to_vec();
    dealt.sort_by_key(|&(_, class)| class);
    let mut right = Vec::new();
    for c in COSTS {
        let fold = |fold| {
            let rest: Vec<_> =
                (0..dealt.len()).filter(|place| place % FOLDS != fold).map(|place| dealt[place]).collect();
            let svm = train(&rest, c)?;
            let held_out = dealt.iter().skip(fold).step_by(FOLDS);
            let right = held_out.filter(|&&(row, class)| highest(svm.decide(rows.row(row))) == class);
            Ok(right.map(|&(row, _)| weights.get(row).map_or(1.0, |&weight| weight.into())).sum::<f64>())
        };
        right.push((0..FOLDS).map(fold).sum::<Result<f64, Error>>()?);
        // Training slows as C grows, so the search ends after two values in a row that do worse than the best.
        let best = right[highest(&right)];
        if matches!(right[..], [.., a, b] if a < best && b < best) {
            break;
        }
    }
    Ok(COSTS[highest(&right)])
}

/// The index of the first of the highest values.
pub(crate) fn highest(values: impl IntoIterator<Item: PartialOrd>) -> usize {
    values
        .into_iter()
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .map_or(0, |best| best.0)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn fit(examples: Examples, labels: &[String], options: &Options) -> Result<Classifier, Error> {
        Classifier::fit(examples, labels, options, &|| ControlFlow::Continue(()))
    }

    /// Random melodies, each with one of three motifs that differ only in the order of their notes.
    fn planted(seed: u64) -> (Vec<Vec<u8>>, Vec<String>) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let example = |index: usize| {
            let motif = ["ghkl", "lkhg", "hlgk"][index % 3];
            let mut melody: Vec<u8> = (0..20).map(|_| random.random_range(b'c'..=b'h')).collect();
            let at = random.random_range(0..20);
            melody.splice(at..at, motif.bytes());
            (melody, motif.to_owned())
        };
        (0..150).map(example).unzip()
    }

    #[test]
    fn finds_planted_motifs() {
        for (seed, c) in [(0, Some(1.0)), (1, Some(5.0)), (2, None)] {
            let ((melodies, labels), (unseen, truth)) = (planted(seed), planted(seed + 10));
            let options = Options { c, ngrams: 2..=4, ..Options::default() };
            let classifier = fit(Examples::Symbols(&melodies), &labels, &options).unwrap();
            assert_eq!(classifier.predict(Examples::Symbols(&unseen)).unwrap(), truth);
        }
    }

    #[test]
    fn ngrams_count_as_the_same_segments_would() {
        let (melodies, labels) = planted(0);
        for ngrams in [1..=1, 1..=7, 3..=4, 6..=12] {
            let windows = |melody: &Vec<u8>| {
                ngrams.clone().flat_map(|length| melody.windows(length)).map(<[u8]>::to_vec).collect()
            };
            let segments: Vec<Vec<Vec<u8>>> = melodies.iter().map(windows).collect();
            let options = Options { ngrams, ..Options::default() };
            let [whole, cut] = [Examples::Symbols(&melodies), Examples::Segments(&segments)]
                .map(|examples| fit(examples, &labels, &options).unwrap().decision_values(examples).unwrap());
            assert_eq!(whole, cut);
        }
    }

    #[test]
    fn different_segments_are_different_terms() {
        let mut level = vec![EMPTY];
        let mut terms = BTreeSet::new();
        for _ in 0..11 {
            level = level.iter().flat_map(|&term| [0, 1, 255].map(|symbol| extend(term, symbol))).collect();
            assert!(level.iter().all(|&term| terms.insert(term)));
        }
    }

    #[test]
    fn cross_validation_raises_c_for_a_rare_class() {
        // With a low C the intercept outweighs the one symbol that marks the rare class.
        let melody = |index: usize| if index < 5 { b"aaaaaaaaaaab".to_vec() } else { b"aaaaaaaaaaaa".to_vec() };
        let melodies: Vec<_> = (0..100).map(melody).collect();
        let labels: Vec<_> = (0..100).map(|index| (index < 5).to_string()).collect();
        let options = Options { c: None, ngrams: 1..=1, ..Options::default() };
        let classifier = fit(Examples::Symbols(&melodies), &labels, &options).unwrap();
        assert!(classifier.c() > 1.0);
        assert_eq!(classifier.predict(Examples::Symbols(&melodies)).unwrap(), labels);
    }

    #[test]
    fn refuses_what_it_cannot_learn() {
        let (melodies, labels) = planted(0);
        let symbols = Examples::Symbols(&melodies);
        let with = |options| fit(symbols, &labels, &options).unwrap_err();
        let usual = Options::default;
        assert_eq!(fit(symbols, &labels[1..], &usual()).unwrap_err(), Error::Labels(150, 149));
        assert_eq!(fit(Examples::Symbols(&[]), &[], &usual()).unwrap_err(), Error::Classes(0));
        assert_eq!(with(Options { ngrams: 0..=3, ..usual() }), Error::Ngrams(0, 3));
        assert_eq!(with(Options { ngrams: 1..=33, ..usual() }), Error::Ngrams(1, 33));
        assert_eq!(with(Options { ngrams: 30..=32, ..usual() }), Error::NoTerms);
        assert_eq!(with(Options { c: Some(0.0), ..usual() }), Error::Cost(0.0));
        assert!(matches!(with(Options { c: Some(f32::NAN), ..usual() }), Error::Cost(_)));
        let classifier = fit(symbols, &labels, &usual()).unwrap();
        assert_eq!(classifier.predict(Examples::Segments(&[])), Err(Error::Form("symbols", "segments")));
    }

    #[test]
    fn stops_when_asked() {
        let (melodies, labels) = planted(0);
        for stop_at in 1..4 {
            let calls = Cell::new(0);
            let on_step = || {
                calls.set(calls.get() + 1);
                if calls.get() == stop_at { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let outcome = Classifier::fit(Examples::Symbols(&melodies), &labels, &Options::default(), &on_step);
            assert_eq!((outcome.unwrap_err(), calls.get()), (Error::Interrupted, stop_at));
        }
    }
}
