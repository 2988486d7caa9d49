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

mod cache;
mod ceiling;
mod classes;
mod lattice;
mod lengths;
mod model;
mod pairs;
mod paths;
mod restaurant;
mod saved;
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

use ceiling::Ceiling;
use lattice::Lattice;
use model::Model;
use restaurant::Rng;
pub use saved::Provenance;

use crate::{Melody, Representation};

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

/// How one melody divides, and how probable it is. Logarithms are natural, and include the melody's end.
#[derive(Clone, Debug, PartialEq)]
pub struct Segmentation {
    /// The number of symbols in each segment of the most probable segmentation, under the chosen class's model.
    pub lengths: Vec<usize>,
    /// The class with the highest likelihood, as an index into [`Segmenter::classes`]. `None` without classes.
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

    /// Each segment's notes by name, for the melody and the representation that were segmented.
    pub fn names(&self, melody: &Melody, representation: Representation) -> Vec<String> {
        let names = |at| Melody { tradition: melody.tradition, notes: Vec::from(&melody.notes[at]) }.names();
        self.ranges(melody, representation).into_iter().map(names).collect()
    }

    /// Each segment's notes, counted from 0. Panics as [`names`](Self::names) does.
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

/// A segment that marks out a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Characteristic {
    /// Its symbols.
    pub symbols: Vec<u8>,
    /// Its uses in the class's training melodies, as they were last sampled.
    pub count: u64,
    /// Its uses in all other classes.
    pub elsewhere: u64,
}

/// A trained model, or one for each class (the paper's NHPYLMClasses).
#[derive(Clone, Debug)]
pub struct Segmenter {
    alphabet: Alphabet,
    classes: Vec<String>,
    models: Vec<Model>,
    /// One for each model, made when classes are first ranked.
    ceilings: OnceLock<Vec<Ceiling>>,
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
        Ok(Self {
            classes: groups.into_keys().flatten().cloned().collect(),
            alphabet,
            models,
            ceilings: OnceLock::new(),
        })
    }

    /// The classes, in sorted order. Empty if it was trained without.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Segments a melody, which may have symbols that training never saw.
    pub fn segment(&self, symbols: &[u8]) -> Segmentation {
        if self.is_narrow() { self.segment_in::<NARROW>(symbols) } else { self.segment_in::<WIDE>(symbols) }
    }

    fn segment_in<const W: usize>(&self, symbols: &[u8]) -> Segmentation {
        let melody = self.alphabet.encode(symbols);
        Lattice::<W>::lend(|[chosen, other]| {
            let (class, log_likelihoods) = self.choose(&melody, chosen, other);
            let lengths = chosen.best();
            let path = |(index, model): (usize, &Model)| {
                if index == class { chosen.log_probability(&lengths) } else { model.log_probability(&melody, &lengths) }
            };
            let paths: Vec<f64> = self.models.iter().enumerate().map(path).collect();
            let log_probability = log_mean(&paths) + self.alphabet.log_share_of_unseen(&melody);
            let class = (!self.classes.is_empty()).then_some(class);
            Segmentation { lengths, class, log_likelihoods, log_probability }
        })
    }

    /// [`Segmentation::lengths`] alone, which is quicker.
    pub(crate) fn lengths(&self, symbols: &[u8]) -> Vec<usize> {
        if self.is_narrow() { self.lengths_in::<NARROW>(symbols) } else { self.lengths_in::<WIDE>(symbols) }
    }

    fn lengths_in<const W: usize>(&self, symbols: &[u8]) -> Vec<usize> {
        Lattice::<W>::lend(|[chosen, other]| {
            self.choose(&self.alphabet.encode(symbols), chosen, other);
            chosen.best()
        })
    }

    fn is_narrow(&self) -> bool {
        self.models[0].max_length < NARROW
    }

    /// The likeliest model, whose lattice is left in `chosen`, and each model's log-likelihood.
    fn choose<const W: usize>(
        &self,
        melody: &[u8],
        chosen: &mut Lattice<W>,
        other: &mut Lattice<W>,
    ) -> (usize, Vec<f64>) {
        let unseen = self.alphabet.log_share_of_unseen(melody);
        let (mut log_likelihoods, mut class) = (Vec::with_capacity(self.models.len()), 0);
        for (index, model) in self.models.iter().enumerate() {
            log_likelihoods.push(other.fill(model, melody) + unseen);
            if index == 0 || log_likelihoods[index] > log_likelihoods[class] {
                class = index;
                std::mem::swap(chosen, other);
            }
        }
        (class, log_likelihoods)
    }

    /// For each class, or for the one model, up to `top` segments of two or more symbols that it uses repeatedly.
    ///
    /// They are ranked by the notes that they cover, times the log of how much more often the class uses them than
    /// all classes together do. With one model, the notes covered alone decide.
    pub fn characteristic(&self, top: usize) -> Vec<Vec<Characteristic>> {
        let uses = |model: &Model| -> Vec<(Vec<u8>, u64)> {
            let counts =
                model.trie.nodes().into_iter().map(|node| (node, model.counts[node as usize].followers.customers));
            let used = counts.filter(|&(_, count)| count > 0);
            used.map(|(node, count)| (self.alphabet.decode(&model.trie.spell(node)), count.into())).collect()
        };
        let by_class: Vec<_> = self.models.iter().map(uses).collect();
        let mut overall: BTreeMap<&[u8], u64> = BTreeMap::new();
        for (symbols, count) in by_class.iter().flatten() {
            *overall.entry(symbols).or_default() += count;
        }
        let total = overall.values().sum::<u64>() as f64;
        let rank = |uses: &Vec<(Vec<u8>, u64)>| {
            let share = uses.iter().map(|(_, count)| count).sum::<u64>() as f64 / total;
            let mut ranked = Vec::new();
            for (symbols, count) in uses.iter().filter(|(symbols, count)| symbols.len() > 1 && *count > 1) {
                let all = overall[&symbols[..]];
                let lift = if by_class.len() == 1 { 1.0 } else { libm::log(*count as f64 / (all as f64 * share)) };
                let segment = Characteristic { symbols: symbols.clone(), count: *count, elsewhere: all - count };
                ranked.push((*count as f64 * symbols.len() as f64 * lift, segment));
            }
            ranked.retain(|(score, _)| *score > 0.0);
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.symbols.cmp(&b.1.symbols)));
            ranked.into_iter().take(top).map(|(_, segment)| segment).collect()
        };
        by_class.iter().map(rank).collect()
    }
}

/// Numbers the training symbols from 0, as *tones*. One more tone stands for all the others.
#[derive(Clone, Debug)]
struct Alphabet {
    symbols: Vec<u8>,
    tones: [u8; 256],
}

impl Alphabet {
    fn of(symbols: impl Iterator<Item = u8>) -> Self {
        let mut seen = [false; 256];
        symbols.for_each(|symbol| seen[usize::from(symbol)] = true);
        let symbols: Vec<u8> = (0..=u8::MAX).filter(|&symbol| seen[usize::from(symbol)]).collect();
        let tones = std::array::from_fn(|symbol| symbols.binary_search(&(symbol as u8)).unwrap_or(symbols.len()) as u8);
        Self { symbols, tones }
    }

    fn tones(&self) -> usize {
        (self.symbols.len() + 1).min(256)
    }

    fn encode(&self, symbols: &[u8]) -> Vec<u8> {
        symbols.iter().map(|&symbol| self.tones[usize::from(symbol)]).collect()
    }

    fn decode(&self, tones: &[u8]) -> Vec<u8> {
        tones.iter().map(|&tone| self.symbols[usize::from(tone)]).collect()
    }

    /// The unseen symbols share their tone's probability evenly.
    fn log_share_of_unseen(&self, melody: &[u8]) -> f64 {
        let unseen = melody.iter().filter(|&&tone| usize::from(tone) == self.symbols.len()).count();
        -(unseen as f64) * libm::log((256 - self.symbols.len()).max(1) as f64)
    }
}

/// The logarithm of the mean of numbers that are given as logarithms.
fn log_mean(logs: &[f64]) -> f64 {
    let highest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    highest + libm::log(logs.iter().map(|log| libm::exp(log - highest)).sum::<f64>() / logs.len() as f64)
}
