//! Segments a melody under every model.

use super::lattice::Lattice;
use super::model::Model;
use super::segmentation::log_mean;
use super::{NARROW, Segmentation, Segmenter, WIDE};

impl Segmenter {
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
}
