//! What a segmenter makes of melodies.

use crate::{Melody, Representation};

/// How one melody divides, and how probable it is. Logarithms are natural, and include the melody's end.
#[derive(Clone, Debug, PartialEq)]
pub struct Segmentation {
    /// The number of symbols in each segment of the most probable segmentation, under the chosen class's model.
    pub lengths: Vec<usize>,
    /// The class with the highest likelihood, as an index into [`Segmenter::classes`](super::Segmenter::classes). `None` without classes.
    pub class: Option<usize>,
    /// Each class's log-likelihood, summed over all segmentations. Without classes there is one.
    pub log_likelihoods: Vec<f64>,
    /// The log-probability of the melody divided as `lengths` says, the probability being averaged over the classes.
    pub log_probability: f64,
}

impl Segmentation {
    /// The melody's log-likelihood when all classes are equally probable.
    pub fn log_likelihood(&self) -> f64 {
        log_mean(&self.log_likelihoods)
    }

    /// The notes of [`ranges`](Self::ranges), by name.
    pub fn names(&self, melody: &Melody, representation: Representation) -> Vec<String> {
        let names = |at| Melody { tradition: melody.tradition, notes: Vec::from(&melody.notes[at]) }.names();
        self.ranges(melody, representation).into_iter().map(names).collect()
    }

    /// Each segment's notes, counted from 0, for the melody and the representation that were segmented.
    /// Panics if the melody is shorter than that one.
    pub fn ranges(&self, melody: &Melody, representation: Representation) -> Vec<std::ops::Range<usize>> {
        let (collapsed, mut end) = (representation == Representation::Collapsed, 0);
        let runs = melody.notes.chunk_by(|a, b| collapsed && (a.pitch, a.liquescent) == (b.pitch, b.liquescent));
        let lengths: Vec<usize> = runs.map(<[_]>::len).collect();
        let range = |lengths: &[usize]| {
            let start = end;
            end += lengths.iter().sum::<usize>();
            start..end
        };
        self.split(&lengths).map(range).collect()
    }

    /// Divides anything that has one item for each symbol. Panics if it has fewer.
    pub fn split<'a, T>(&'a self, mut items: &'a [T]) -> impl Iterator<Item = &'a [T]> {
        self.lengths.iter().map(move |&length| items.split_off(..length).expect("an item for each symbol"))
    }
}

/// How well a segmenter predicts a set of melodies.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Fit {
    /// Per segment, as Lanz and Hajič define it: exp of minus the mean over melodies of log-probability ÷ segments.
    /// It rises with the segments' length, so it can't compare models.
    pub perplexity: f64,
    /// The total negative log₂-likelihood, over all segmentations, divided by the number of symbols.
    pub bits_per_note: f64,
    /// The mean number of symbols in a segment.
    pub mean_length: f64,
}

impl Fit {
    /// Leaves out empty melodies, and is `None` if there are no others.
    pub fn of<'a>(segmentations: impl IntoIterator<Item = &'a Segmentation>) -> Option<Self> {
        let [mut melodies, mut segments, mut notes, mut per_segment, mut likelihood] = [0.0; 5];
        for found in segmentations.into_iter().filter(|found| !found.lengths.is_empty()) {
            melodies += 1.0;
            segments += found.lengths.len() as f64;
            notes += found.lengths.iter().sum::<usize>() as f64;
            per_segment += found.log_probability / found.lengths.len() as f64;
            likelihood += found.log_likelihood();
        }
        (melodies > 0.0).then(|| Self {
            perplexity: libm::exp(-per_segment / melodies),
            bits_per_note: -likelihood / notes / std::f64::consts::LN_2,
            mean_length: notes / segments,
        })
    }
}

/// The logarithm of the mean of numbers that are given as logarithms.
pub(super) fn log_mean(logs: &[f64]) -> f64 {
    let highest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    highest + libm::log(logs.iter().map(|log| libm::exp(log - highest)).sum::<f64>() / logs.len() as f64)
}
