//! Segments melodies with a nested hierarchical Pitman-Yor model (Mochihashi et al. 2009; Lanz and Hajič 2025).
//!
//! The model sees only symbols, such as those of [`Melody::symbols`](crate::Melody::symbols).
//!
//! ```
//! use std::ops::ControlFlow;
//! use pakad::segment::{Options, Segmenter};
//!
//! let melodies = [b"abcabcab".to_vec(), b"cbacbacb".to_vec()];
//! let classes = ["rising".to_owned(), "falling".to_owned()];
//! let segmenter = Segmenter::train(&melodies, Some(&classes), &Options::default(), &|| ControlFlow::Continue(()))?;
//! let found = segmenter.segment(b"bcabc");
//! assert_eq!(segmenter.classes()[found.class.unwrap()], "rising");
//! assert_eq!(found.lengths.iter().sum::<usize>(), 5);
//! # Ok::<(), pakad::segment::TrainError>(())
//! ```

mod alphabet;
#[expect(clippy::needless_range_loop, reason = "loops over constant ranges unroll")]
mod bounds;
mod ceiling;
mod characteristic;
mod classes;
mod decode;
#[expect(clippy::needless_range_loop, reason = "loops over constant ranges unroll")]
mod lattice;
mod lengths;
mod model;
mod pairs;
#[expect(clippy::needless_range_loop, reason = "loops over constant ranges unroll")]
mod paths;
mod restaurant;
mod saved;
mod segmentation;
mod stored;
#[cfg(test)]
mod tests;
mod tones;
mod train;
mod trie;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use rand::SeedableRng;
use rayon::prelude::*;

use alphabet::Alphabet;
use bounds::Bounds;
pub use characteristic::Characteristic;
use model::Model;
use restaurant::Rng;
pub use saved::Provenance;
pub use segmentation::{Fit, Segmentation};

/// The lattice's widths: one that just fits the paper's segments, and one for longer ones.
const NARROW: usize = 8;
const WIDE: usize = Options::LONGEST + 1;

/// How to train. The defaults are the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// How many times each melody is resampled.
    pub epochs: usize,
    /// The same seed and melodies give the same model, on any machine and any number of threads.
    pub seed: u64,
    /// The most symbols in a segment, from 1 to [`Options::LONGEST`].
    pub max_length: usize,
}

impl Options {
    /// The highest `max_length`.
    pub const LONGEST: usize = 15;
}

impl Default for Options {
    fn default() -> Self {
        Self { epochs: 200, seed: 0, max_length: 7 }
    }
}

/// Why no segmenter was trained.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// No melody has a symbol.
    #[error("there are no notes to train on")]
    NoNotes,
    /// The counts could overflow.
    #[error("there are more than {} notes to train on", Segmenter::MOST_NOTES)]
    TooManyNotes,
    /// `max_length` is out of range.
    #[error("the longest segment must have 1 to {most} notes, not {0}", most = Options::LONGEST)]
    MaxLength(usize),
    /// There were no epochs, which would leave the random start.
    #[error("training needs at least one epoch")]
    NoEpochs,
    /// The numbers of melodies and of their classes, which differ.
    #[error("each melody needs one class, but there are {0} melodies and {1} classes")]
    Classes(usize, usize),
    /// The callback asked to stop.
    #[error("training was interrupted")]
    Interrupted,
}

/// A trained model, or one for each class (the paper's NHPYLMClasses).
#[derive(Clone, Debug)]
pub struct Segmenter {
    alphabet: Alphabet,
    classes: Vec<String>,
    models: Vec<Model>,
    /// Made when classes are first ranked.
    bounds: OnceLock<Bounds>,
}

impl Segmenter {
    /// The most symbols that can be trained on.
    pub const MOST_NOTES: usize = 100_000_000;

    /// Trains one model or, given each melody's class, one for each class, in parallel.
    ///
    /// `on_epoch` is called after each epoch of each model, on any thread, and may stop the training.
    pub fn train(
        melodies: &[Vec<u8>],
        classes: Option<&[String]>,
        options: &Options,
        on_epoch: &(dyn Fn() -> ControlFlow<()> + Sync),
    ) -> Result<Self, TrainError> {
        let notes: usize = melodies.iter().map(Vec::len).sum();
        match classes {
            Some(classes) if classes.len() != melodies.len() => Err(TrainError::Classes(melodies.len(), classes.len())),
            _ if !(1..=Options::LONGEST).contains(&options.max_length) => {
                Err(TrainError::MaxLength(options.max_length))
            }
            _ if options.epochs == 0 => Err(TrainError::NoEpochs),
            _ if notes == 0 => Err(TrainError::NoNotes),
            _ if notes > Self::MOST_NOTES => Err(TrainError::TooManyNotes),
            _ => Ok(()),
        }?;
        let alphabet = Alphabet::of(melodies.iter().flatten().copied());
        let mut groups: BTreeMap<Option<&String>, Vec<Vec<u8>>> = BTreeMap::new();
        for (index, melody) in melodies.iter().enumerate() {
            groups.entry(classes.map(|classes| &classes[index])).or_default().push(alphabet.encode(melody));
        }
        let mut seeds = Rng::seed_from_u64(options.seed);
        let jobs: Vec<_> = groups.values().map(|melodies| (melodies, Rng::from_rng(&mut seeds))).collect();
        let train = if options.max_length < NARROW { train::train::<NARROW> } else { train::train::<WIDE> };
        let models = jobs.into_par_iter().with_max_len(1).map(|(melodies, mut rng)| {
            let model = train(melodies, alphabet.tones(), options, &mut rng, on_epoch)?;
            // This drops what only training needs, and makes a saved model agree with this one to the last bit.
            Ok(stored::v2::Model::of(&model).restore(&alphabet).expect("training is valid"))
        });
        let models = models.collect::<Result<_, _>>()?;
        Ok(Self { classes: groups.into_keys().flatten().cloned().collect(), alphabet, models, bounds: OnceLock::new() })
    }

    /// The classes, in sorted order. Empty if it was trained without.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    fn is_narrow(&self) -> bool {
        self.models[0].max_length < NARROW
    }
}
