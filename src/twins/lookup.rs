//! Finds the twins of any melody among some that are kept.

use super::index::Index;
use super::profile::Profile;
use crate::melody::Melody;

pub(crate) struct Lookup(Index);

impl Lookup {
    pub(crate) fn new(melodies: &[Melody]) -> Self {
        let mut index = Index::new(&Vec::from_iter(melodies));
        (0..melodies.len()).for_each(|piece| index.file(piece));
        Self(index)
    }

    /// The places of a melody's twins.
    pub(crate) fn twins_of(&self, melody: &Melody) -> Vec<usize> {
        self.0.search(&Profile::of(melody), |_| false).into_iter().map(|(other, _)| other).collect()
    }
}
