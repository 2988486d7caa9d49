//! Divides chants for training and testing, with the very permutations that the authors' Python draws.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rand_mt::Mt;

use super::Column;
use super::corpus::{Chant, Genre};
use crate::Representation;

/// The siglum of the paper's single manuscript.
pub(super) const MANUSCRIPT: &str = "D-KA Aug. LX";
/// With fewer chants the parts of a split are too small to mean anything.
const FEWEST: usize = 20;

/// Which chants are used, and how they are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sampling {
    /// All chants, at random (Table 1)
    Full,
    /// D-KA Aug. LX alone (Tables 2 and 3, and the figures)
    Manuscript,
    /// All chants, with each Cantus ID on one side
    Grouped,
    /// As many chants as D-KA Aug. LX has, drawn from all
    Subsampled,
}

impl std::fmt::Display for Sampling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["full", "manuscript", "grouped", "subsampled"][*self as usize])
    }
}

pub(super) struct Split<'a> {
    /// What classifiers learn from.
    pub known: Vec<&'a Chant>,
    /// Segmenters learn from this many of the first of those. The others are the authors' validation set.
    pub train: usize,
    pub test: Vec<&'a Chant>,
}

impl Sampling {
    /// The two control experiments are on pitches alone.
    pub(super) fn columns(self) -> impl Iterator<Item = Column> {
        let count = if matches!(self, Self::Full | Self::Manuscript) { 2 } else { 1 };
        let representations = [Representation::Pitches, Representation::Intervals].into_iter().take(count);
        representations
            .flat_map(move |representation| Genre::ALL.map(|genre| Column { sampling: self, genre, representation }))
    }

    pub(super) fn split(self, all: &[Chant], seed: u32) -> Result<Split<'_>> {
        let manuscript = || all.iter().filter(|chant| chant.siglum == MANUSCRIPT);
        let mut chants =
            python_sample(if self == Self::Manuscript { manuscript().collect() } else { all.iter().collect() }, seed);
        if self == Self::Subsampled {
            chants.truncate(manuscript().count());
        }
        ensure!(chants.len() >= FEWEST, "there are {} chants, and at least {FEWEST} are needed", chants.len());
        let tested = chants.len() * 3 / 10;
        let (rest, test) = match self {
            Self::Grouped => by_cantus_id(all, tested, seed),
            _ => (chants.split_off(tested), chants),
        };
        ensure!(!test.is_empty(), "no Cantus ID has few enough chants to be tested");
        let mut known = numpy_shuffle(rest, seed);
        let validation = known.len().div_ceil(10);
        known.rotate_left(validation);
        Ok(Split { train: known.len() - validation, known, test })
    }
}

/// The rest and the test set, which takes each group in random order if it still fits.
fn by_cantus_id(chants: &[Chant], tested: usize, seed: u32) -> (Vec<&Chant>, Vec<&Chant>) {
    let mut groups: BTreeMap<&str, Vec<&Chant>> = BTreeMap::new();
    for chant in chants {
        groups.entry(if chant.cantus_id.is_empty() { &chant.id } else { &chant.cantus_id }).or_default().push(chant);
    }
    let (mut rest, mut test) = (Vec::new(), Vec::new());
    for group in python_sample(groups.into_values().collect(), seed) {
        if test.len() + group.len() <= tested { &mut test } else { &mut rest }.extend(group);
    }
    (rest, test)
}

/// `random.seed(seed); random.sample(items, len(items))`.
fn python_sample<T>(mut items: Vec<T>, seed: u32) -> Vec<T> {
    let mut random = Mt::new_with_key([seed]);
    let counts = 1..=items.len() as u32;
    let draw = |count: u32| {
        let index = std::iter::repeat_with(|| random.next_u32() >> count.leading_zeros()).find(|&index| index < count);
        items.swap_remove(index.expect("the draws never end") as usize)
    };
    counts.rev().map(draw).collect()
}

/// `numpy.random.RandomState(seed).shuffle(items)`, which scikit-learn's splits use.
fn numpy_shuffle<T>(mut items: Vec<T>, seed: u32) -> Vec<T> {
    let mut random = Mt::new(seed);
    for last in (1..items.len() as u32).rev() {
        let mask = u32::MAX >> last.leading_zeros();
        let index = std::iter::repeat_with(|| random.next_u32() & mask).find(|&index| index <= last);
        items.swap(last as usize, index.expect("the draws never end") as usize);
    }
    items
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::Corpus;
    use super::super::profile::read_authors;
    use super::*;
    use crate::notation::{Dialect, Hints, read};
    use crate::{Melody, Tradition};

    #[test]
    fn the_permutations_are_those_of_python_and_numpy() {
        assert_eq!(python_sample((0..10).collect(), 0), [6, 9, 0, 2, 4, 3, 5, 1, 8, 7]);
        assert_eq!(numpy_shuffle((0..10).collect(), 0), [2, 8, 4, 9, 1, 6, 7, 3, 0, 5]);
    }

    #[test]
    fn no_chant_or_group_is_on_both_sides() {
        let chant = |index: usize| Chant {
            id: format!("chant {index}"),
            incipit: String::new(),
            cantus_id: if index.is_multiple_of(7) { String::new() } else { (index * index % 61).to_string() },
            siglum: if index.is_multiple_of(4) { MANUSCRIPT } else { "other" }.to_owned(),
            mode: "1".to_owned(),
            melody: Melody { tradition: Tradition::Chant, notes: Vec::new() },
        };
        let chants: Vec<Chant> = (0..200).map(chant).collect();
        let sizes =
            [(Sampling::Full, 200), (Sampling::Manuscript, 50), (Sampling::Grouped, 200), (Sampling::Subsampled, 50)];
        for seed in 0..20 {
            for (sampling, size) in sizes {
                let Split { known, test, .. } = sampling.split(&chants, seed).unwrap();
                let ids: BTreeSet<_> = known.iter().chain(&test).map(|chant| &chant.id).collect();
                assert_eq!((ids.len(), known.len() + test.len()), (size, size));
                assert!(test.len().abs_diff(size * 3 / 10) < 7);
                let is_known = |chant: &&Chant| known.iter().any(|other| other.cantus_id == chant.cantus_id);
                let shared = test.iter().filter(|chant| !chant.cantus_id.is_empty()).any(is_known);
                assert_eq!(shared, sampling != Sampling::Grouped);
            }
        }
    }

    #[test]
    fn the_manuscript_is_split_as_the_authors_split_it() {
        let Some(data) = crate::test_data().map(|data| data.join("chant")) else { return };
        let corpus = Corpus::read(&data).unwrap();
        let hints = Hints { dialect: Some(Dialect::Volpiano), ..Hints::default() };
        let positions =
            |melody: &Melody| melody.notes.iter().map(|note| note.pitch - note.accidental).collect::<Vec<_>>();
        for genre in Genre::ALL {
            let authors = read_authors(&data, genre).unwrap().unwrap();
            for seed in 0..5 {
                let split = Sampling::Manuscript.split(corpus.chants(genre), seed).unwrap();
                let (train, dev) = split.known.split_at(split.train);
                for (part, ours) in [("train", train), ("dev", dev), ("test", &split.test)] {
                    // The authors write a flattened note with the flat's letter.
                    let letters = |segments: &str| segments.replace('i', "j").replace('y', "b").replace('z', "q");
                    let theirs = authors.iter().filter(|row| row.seed == seed && row.part == part);
                    let theirs = theirs.map(|row| positions(&read(&letters(&row.segments), &hints).unwrap().melody));
                    assert!(theirs.eq(ours.iter().map(|chant| positions(&chant.melody))), "{genre} {seed} {part}");
                }
            }
        }
    }
}
