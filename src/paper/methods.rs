//! The rows of the tables. Each method takes a split, and predicts the modes of its test chants.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::corpus::Chant;
use super::forest::Forest;
use super::{Column, Score, Segments, Split, cut, kneser_ney, statistics};
use crate::learn::{self, Classifier, Examples};
use crate::segment::{self, Fit, Segmentation, Segmenter};
use crate::{Boundary, Identifier, Representation, Tradition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    /// A random forest on the first, last, highest and lowest pitch
    Classical,
    /// An SVM on consecutive groups of four notes
    #[value(name = "4-grams")]
    #[serde(rename = "4-grams")]
    FourGrams,
    /// An SVM on the notes of each syllable
    Syllables,
    /// An SVM on the notes of each word
    Words,
    /// An SVM on the segments of one model
    Nhpylm,
    /// The mode whose own model finds the chant likeliest
    Classes,
    /// An SVM on the segments of the models of each mode
    ClassesSvm,
    /// An SVM on all runs of one to seven notes
    Overlapping,
    /// Pakad's own identifier, as build-corpus would train it
    Pakad,
}

impl Method {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Classical => "Classical",
            Self::FourGrams => "4-grams",
            Self::Syllables => "Syllables",
            Self::Words => "Words",
            Self::Nhpylm => "NHPYLM + SVM",
            Self::Classes => "NHPYLMClasses",
            Self::ClassesSvm => "NHPYLMClasses + SVM",
            Self::Overlapping => "Overlapping 1-7-grams",
            Self::Pakad => "Pakad",
        }
    }

    pub(super) fn suits(self, column: Column) -> bool {
        column.representation == Representation::Pitches || !matches!(self, Self::Classical | Self::Pakad)
    }

    /// The segmenter that it needs.
    fn models(self) -> Option<Models> {
        match self {
            Self::Nhpylm => Some(Models::One),
            Self::Classes | Self::ClassesSvm => Some(Models::ByMode),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Models {
    One,
    ByMode,
}

/// Some methods, on one split in one representation.
pub(super) struct Experiment<'a> {
    column: Column,
    seed: u32,
    split: Split<'a>,
    methods: Vec<Method>,
    epochs: usize,
    /// The work in one epoch or one method, for the progress bar.
    notes: usize,
}

/// A segmenter's reading of the known chants and then of the test chants.
#[derive(Default)]
struct Segmented {
    modes: Vec<String>,
    /// Of the test chants alone.
    found: Vec<Segmentation>,
    segments: Vec<Vec<Vec<u8>>>,
}

impl<'a> Experiment<'a> {
    pub fn new(column: Column, seed: u32, split: Split<'a>, methods: Vec<Method>, epochs: usize) -> Self {
        let notes = split.known.iter().map(|chant| chant.melody.notes.len()).sum();
        Self { column, seed, split, methods, epochs, notes }
    }

    /// What [`Self::run`] will report to its callback in all.
    pub fn work(&self) -> usize {
        let needed = |&models: &Models| self.methods.iter().any(|method| method.models() == Some(models));
        self.notes
            * (self.methods.len() + self.epochs * [Models::One, Models::ByMode].into_iter().filter(needed).count())
    }

    pub fn run(&self, advance: &(dyn Fn(usize) + Sync)) -> Result<Vec<Score<'a>>> {
        let mut scores = Vec::new();
        // The methods that share a segmenter run together, so that it is trained once.
        for models in [None, Some(Models::One), Some(Models::ByMode)] {
            let methods: Vec<_> = self.methods.iter().filter(|method| method.models() == models).collect();
            let segmented = match models {
                Some(models) if !methods.is_empty() => self.segment(models, advance)?,
                _ => Segmented::default(),
            };
            for &method in methods {
                let predicted = self.predict(method, &segmented).with_context(|| method.title())?;
                let (f1, accuracy) = statistics::f1_and_accuracy(&modes(&self.split.test), &predicted);
                let segments = matches!(method, Method::Nhpylm | Method::Classes).then(|| self.measure(&segmented));
                let Self { column, seed, .. } = *self;
                scores.push(Score { column, seed, method, tested: predicted.len(), f1, accuracy, segments });
                advance(self.notes);
            }
        }
        Ok(scores)
    }

    fn predict(&self, method: Method, segmented: &Segmented) -> Result<Vec<String>> {
        let known = self.split.known.len();
        let on_segments =
            |all: &[Vec<Vec<u8>>]| self.svm(Examples::Segments(&all[..known]), Examples::Segments(&all[known..]));
        let on_units = |lengths: &dyn Fn(&Chant) -> Vec<usize>| {
            on_segments(&self.chants().map(|chant| cut(&self.symbols(chant), &lengths(chant))).collect::<Vec<_>>())
        };
        match method {
            Method::Classical => Ok(self.classical()),
            Method::FourGrams => on_units(&|chant| chant.melody.notes.chunks(4).map(<[_]>::len).collect()),
            Method::Syllables => on_units(&|chant| units(chant, Boundary::Syllable)),
            Method::Words => on_units(&|chant| units(chant, Boundary::Word)),
            Method::Nhpylm | Method::ClassesSvm => on_segments(&segmented.segments),
            Method::Classes => {
                let classes = segmented.found.iter().filter_map(|found| found.class);
                Ok(classes.map(|class| segmented.modes[class].clone()).collect())
            }
            Method::Pakad => self.pakad(),
            Method::Overlapping => {
                let all: Vec<_> = self.chants().map(|chant| self.symbols(chant)).collect();
                self.svm(Examples::Symbols(&all[..known]), Examples::Symbols(&all[known..]))
            }
        }
    }

    /// The known chants, then the test chants.
    fn chants(&self) -> impl Iterator<Item = &'a Chant> {
        self.split.known.iter().chain(&self.split.test).copied()
    }

    fn symbols(&self, chant: &Chant) -> Vec<u8> {
        chant.melody.symbols(self.column.representation)
    }

    fn svm(&self, known: Examples, test: Examples) -> Result<Vec<String>> {
        let options = learn::Options { ngrams: 1..=7, most_terms: Some(5000), c: None };
        let classifier = Classifier::fit(known, &modes(&self.split.known), &options, &|| ControlFlow::Continue(()))?;
        Ok(classifier.predict(test)?.into_iter().map(str::to_owned).collect())
    }

    fn classical(&self) -> Vec<String> {
        let features = |chant: &Chant| {
            let pitches = || chant.melody.notes.iter().map(|note| note.symbol());
            [pitches().next(), pitches().next_back(), pitches().max(), pitches().min()].map(Option::unwrap_or_default)
        };
        let example = |chant: &&Chant| (features(chant), chant.mode.as_bytes()[0] - b'1');
        let forest = Forest::grow(&self.split.known.iter().map(example).collect::<Vec<_>>(), self.seed.into());
        self.split.test.iter().map(|chant| (forest.predict(features(chant)) + 1).to_string()).collect()
    }

    fn pakad(&self) -> Result<Vec<String>> {
        let known: Vec<_> = self.split.known.iter().map(|chant| (&chant.melody, &*chant.mode)).collect();
        let identifier = Identifier::train(Tradition::Chant, &known);
        let first =
            |chant: &&Chant| Ok(identifier.identify(&chant.melody.clone().into())?.candidates[0].label.to_owned());
        self.split.test.iter().map(first).collect()
    }

    fn segment(&self, models: Models, advance: &(dyn Fn(usize) + Sync)) -> Result<Segmented> {
        let symbols: Vec<_> = self.chants().map(|chant| self.symbols(chant)).collect();
        let train = self.split.train;
        let classes = (models == Models::ByMode).then(|| modes(&self.split.known[..train]));
        let count = classes.as_ref().map_or(1, |classes| std::collections::BTreeSet::from_iter(classes).len());
        let on_epoch = || {
            advance(self.notes / count);
            ControlFlow::Continue(())
        };
        let options = segment::Options { epochs: self.epochs, seed: self.seed.into(), ..Default::default() };
        let segmenter = Segmenter::train(&symbols[..train], classes.as_deref(), &options, &on_epoch)?;
        // The known chants too are decoded without their modes, as the test chants must be.
        let (known, test) = symbols.split_at(self.split.known.len());
        let mut segments: Vec<_> = known.par_iter().map(|symbols| cut(symbols, &segmenter.lengths(symbols))).collect();
        let found: Vec<_> = test.par_iter().map(|symbols| segmenter.segment(symbols)).collect();
        segments.extend(test.iter().zip(&found).map(|(symbols, found)| cut(symbols, &found.lengths)));
        Ok(Segmented { modes: segmenter.classes().to_vec(), found, segments })
    }

    fn measure(&self, segmented: &Segmented) -> Segments<'a> {
        let (known, test) = segmented.segments.split_at(self.split.known.len());
        let found = &segmented.found;
        Segments {
            fit: Fit::of(found).expect("there are test chants, and they have notes"),
            kneser_ney: kneser_ney::perplexity(known, self.split.train, test),
            chants: self.split.test.iter().zip(found).map(|(&chant, found)| (chant, found.lengths.clone())).collect(),
        }
    }
}

fn modes(chants: &[&Chant]) -> Vec<String> {
    chants.iter().map(|chant| chant.mode.clone()).collect()
}

/// The number of notes in each syllable or word.
fn units(chant: &Chant, unit: Boundary) -> Vec<usize> {
    chant.melody.notes.chunk_by(|_, next| next.boundary < unit).map(<[_]>::len).collect()
}
