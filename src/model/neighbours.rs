//! How close a melody comes to each label's nearest examples.
//!
//! A quick pass puts a ceiling on every example's similarity. The examples are then compared in full, highest ceiling
//! first, until no other could be among the nearest. So the result is that of comparing with all of them.

use std::borrow::Cow;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::index::{ONE, Sparse, Vectors, is_common, stored};
use super::keys::Keys;
use super::sieve::{Sieve, UNIT};
use super::{Example, Model};
use crate::learn::cache::prefetch_front;
use crate::melody::Note;

/// The first few queries go through the examples' notes, so that one piece is answered without making the sieve.
const SCANS: usize = 4;

/// A way to turn melodies into vectors, whose dot product is their similarity.
pub(super) trait Space {
    fn new(examples: &[Example]) -> Self;

    /// A number that every key is below.
    fn keys(&self) -> usize;

    /// In order of key.
    fn vector(&self, notes: &[Note]) -> Sparse;

    /// For each example, no less than its similarity but for rounding. And how many of them have each of the query's keys.
    fn scan(&self, query: &Sparse, examples: &[Example]) -> (Vec<f32>, Vec<u32>);
}

pub(super) struct Neighbours<S> {
    space: S,
    asked: AtomicUsize,
    indexed: OnceLock<(Vectors, Sieve)>,
}

impl<S: Space> Neighbours<S> {
    pub(super) fn new(examples: &[Example]) -> Self {
        crate::beyond_answers();
        Self { space: S::new(examples), asked: AtomicUsize::new(0), indexed: OnceLock::new() }
    }

    fn indexed(&self, examples: &[Example]) -> Option<&(Vectors, Sieve)> {
        let is_worth_it = self.indexed.get().is_some() || self.asked.fetch_add(1, Ordering::Relaxed) >= SCANS;
        (is_worth_it && examples.len() <= Sieve::MOST_VECTORS).then(|| {
            self.indexed.get_or_init(|| {
                let vectors = Vectors::new(examples.iter().map(|example| self.space.vector(&example.notes)));
                let sieve = Sieve::new(self.space.keys(), &vectors);
                (vectors, sieve)
            })
        })
    }

    /// For each label that has examples, the mean of its `N` highest similarities, or of all where it has fewer.
    pub(super) fn nearest<const N: usize>(&self, model: &Model, notes: &[Note]) -> Vec<Option<f32>> {
        crate::beyond_answers();
        let (examples, query) = (&model.examples, self.space.vector(notes));
        let places = Keys::new(query.iter().map(|&(key, _)| key), self.space.keys(), 2048);
        let indexed = (query.len() <= Sieve::MOST_KEYS).then(|| self.indexed(examples)).flatten();
        let (mut ceilings, holders) = match indexed {
            Some((_, sieve)) => (sieve.ceilings(&query), query.iter().map(|&(key, _)| sieve.holders(key)).collect()),
            None => {
                let (rough, holders) = self.space.scan(&query, examples);
                // Each of an example's weights is rounded when it is compared, and so is each step of the sum.
                let rounding: f32 = query.iter().map(|(_, weight)| weight + 0.01).sum();
                let ceiling = |rough: f32| if rough > 0.0 { (rough * UNIT + rounding + 1.0) as u16 } else { 0 };
                (rough.into_iter().map(ceiling).collect(), holders)
            }
        };
        // The small products of rare keys are added first, and then the rest.
        let split = |(&(_, weight), holders)| match is_common(holders, examples.len()) {
            true => [0.0, weight / ONE],
            false => [weight / ONE, 0.0],
        };
        let (ours, mut shared): (Vec<[f32; 2]>, _) = (query.iter().zip(holders).map(split).collect(), Vec::new());
        let mut similarity = |at: usize| {
            let theirs = match indexed {
                Some((vectors, _)) => Cow::Borrowed(vectors.get(at)),
                None => Cow::Owned(self.space.vector(&examples[at].notes)),
            };
            places.keep(&theirs, &mut shared);
            shared.iter_mut().for_each(|(_, weight)| *weight = stored(*weight).into());
            let add = |sum, part: usize| shared.iter().fold(sum, |sum, &(at, it)| sum + ours[at as usize][part] * it);
            (0..2).fold(0.0, add)
        };
        let mut searches: Vec<Search<N>> = model.ranges().map(|range| Search::new(&ceilings, range)).collect();
        // The labels take turns, so that one's example can be fetched while another's is compared.
        let mut turns: VecDeque<(usize, Option<usize>)> = (0..searches.len()).map(|label| (label, None)).collect();
        while let Some((label, example)) = turns.pop_front() {
            let search = &mut searches[label];
            example.into_iter().for_each(|at| search.take(similarity(at)));
            if let Some(next) = search.next(&mut ceilings) {
                indexed.iter().for_each(|(vectors, _)| prefetch_front(vectors.get(next)));
                turns.push_back((label, Some(next)));
            }
        }
        searches.iter().map(Search::mean).collect()
    }
}

/// The search for one label's `N` highest similarities.
struct Search<const N: usize> {
    examples: Range<usize>,
    /// The highest ceiling left in each run of examples, and where the run starts.
    runs: BinaryHeap<(u16, usize)>,
    /// Lowest first.
    best: [f32; N],
}

impl<const N: usize> Search<N> {
    fn new(ceilings: &[u16], examples: Range<usize>) -> Self {
        Self { runs: tops(&ceilings[..examples.end], examples.start).into(), examples, best: [0.0; N] }
    }

    /// The example with the highest ceiling left, unless even that one cannot be among the best.
    fn next(&mut self, ceilings: &mut [u16]) -> Option<usize> {
        let mut highest = self.runs.peek_mut()?;
        let (top, start) = *highest;
        if top == 0 || f32::from(top) < self.best[0] * UNIT {
            return None;
        }
        let run = &mut ceilings[start..self.examples.end.min(start + RUN)];
        let at = run.iter().position(|&ceiling| ceiling == top)?;
        run[at] = 0;
        highest.0 = top_of(run);
        Some(start + at)
    }

    fn take(&mut self, similarity: f32) {
        self.best[0] = self.best[0].max(similarity);
        self.best.sort_unstable_by(f32::total_cmp);
    }

    fn mean(&self) -> Option<f32> {
        (!self.examples.is_empty()).then(|| self.best.iter().sum::<f32>() / N.min(self.examples.len()) as f32)
    }
}

/// Ceilings wait in runs of this many, so that most are looked at only by vector instructions.
const RUN: usize = 128;

#[inline(always)]
fn top_of(run: &[u16]) -> u16 {
    run.iter().fold(0, |top, &it| top.max(it))
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn tops(ceilings: &[u16], first: usize) -> Vec<(u16, usize)> {
    let mut tops = Vec::with_capacity((ceilings.len() - first).div_ceil(RUN));
    for (at, run) in ceilings[first..].chunks(RUN).enumerate() {
        tops.push((top_of(run), first + at * RUN));
    }
    tops
}
