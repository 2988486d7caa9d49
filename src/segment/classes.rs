//! Ranks the classes for a melody. Only those whose [`Bounds`] are high enough get their exact likelihood.

use super::bounds::Bounds;
use super::lattice::Lattice;
use super::{NARROW, Segmenter, WIDE};

impl Segmenter {
    /// [`Segmentation::class`](super::Segmentation::class) alone, which is much quicker among many classes.
    pub fn classify(&self, symbols: &[u8]) -> Option<usize> {
        (!self.classes.is_empty()).then(|| match self.is_narrow() {
            true => Lattice::<NARROW>::lend(|[lattice, _]| Contest::new(self, symbols, lattice).best()),
            false => Lattice::<WIDE>::lend(|[lattice, _]| Contest::new(self, symbols, lattice).best()),
        })
    }

    /// A class's place by likelihood, from 0, if it is among the first `top`. Of equals, the earlier class is first.
    pub(crate) fn place(&self, symbols: &[u8], class: usize, top: usize) -> Option<usize> {
        match self.is_narrow() {
            true => Lattice::<NARROW>::lend(|[lattice, _]| Contest::new(self, symbols, lattice).place(class, top)),
            false => Lattice::<WIDE>::lend(|[lattice, _]| Contest::new(self, symbols, lattice).place(class, top)),
        }
    }
}

/// The classes that compete for one melody.
struct Contest<'a, const W: usize> {
    segmenter: &'a Segmenter,
    melody: Vec<u8>,
    unseen: f64,
    lattice: &'a mut Lattice<W>,
    /// Each class that is still to be tried, after its bound. The highest is last.
    waiting: Vec<(f64, usize)>,
}

impl<'a, const W: usize> Contest<'a, W> {
    fn new(segmenter: &'a Segmenter, symbols: &[u8], lattice: &'a mut Lattice<W>) -> Self {
        let Segmenter { alphabet, models, bounds, .. } = segmenter;
        let melody = alphabet.encode(symbols);
        let unseen = alphabet.log_share_of_unseen(&melody);
        // Far more than rounding can take from a bound, or add to a likelihood.
        let margin = 1e-6 * (melody.len() + 1) as f64;
        let bounds = bounds.get_or_init(|| Bounds::of(models)).log_likelihoods::<W>(&melody);
        let mut waiting: Vec<_> = bounds.into_iter().map(|bound| bound + unseen + margin).zip(0..).collect();
        waiting.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { segmenter, melody, unseen, lattice, waiting }
    }

    fn log_likelihood(&mut self, class: usize) -> f64 {
        self.lattice.fill(&self.segmenter.models[class], &self.melody) + self.unseen
    }

    /// The next waiting class that ranks above one with this log-likelihood.
    fn next_above(&mut self, (to_beat, holder): (f64, usize)) -> Option<(f64, usize)> {
        loop {
            let (_, class) = self.waiting.pop_if(|(bound, _)| *bound >= to_beat)?;
            let found = self.log_likelihood(class);
            if found > to_beat || (found == to_beat && class < holder) {
                return Some((found, class));
            }
        }
    }

    fn best(mut self) -> usize {
        let mut best = (f64::NEG_INFINITY, 0);
        while let Some(better) = self.next_above(best) {
            best = better;
        }
        best.1
    }

    fn place(mut self, class: usize, top: usize) -> Option<usize> {
        self.waiting.retain(|&(_, other)| other != class);
        let own = (self.log_likelihood(class), class);
        (0..top).find(|_| self.next_above(own).is_none())
    }
}
