//! How a melody's figures of two to four notes compare with each label's. What theory gives all labels in common is taken
//! away first, so that a figure counts by how well it tells them apart.

use std::sync::Arc;

use super::index::{Index, Sparse, tallied};
use super::{Change, Model};
use crate::melody::{Boundary, Note};

/// A figure is four digits in base 13: its pitch classes, each plus one, from the last backwards, and then zeros.
const FIGURES: usize = 13 * 13 * 13 * 13;
/// The place of the earliest digit in a figure of two, three and four notes.
const PLACES: [u16; 3] = [169, 13, 1];

/// A label with little to learn from is scaled as if it had this share of the average label's figures more.
const SHRINKAGE: f32 = 0.15;

/// Brings the scores to about the size of the other signals'.
const SCALE: f32 = 10.0;

/// The longest figure that ends on each note. Repeats are skipped.
fn longest(notes: &[Note]) -> impl Iterator<Item = u16> {
    let mut figure = 0;
    notes.iter().filter_map(move |note| {
        let (before, digit) = (if note.boundary >= Boundary::Phrase { 0 } else { figure }, note.class() as u16 + 1);
        (before / 2197 != digit).then(|| {
            figure = digit * 2197 + before / 13;
            figure
        })
    })
}

/// A figure's last notes, back to a place, if it has that many.
fn ending(figure: u16, place: u16) -> Option<u32> {
    (!(figure / place).is_multiple_of(13)).then_some(u32::from(figure / place * place))
}

/// Counts figures, and lists them without a pass over those that do not occur.
struct Counter {
    counts: Vec<f32>,
    seen: Vec<u32>,
}

impl Counter {
    fn new() -> Self {
        Self { counts: vec![0.0; FIGURES], seen: Vec::new() }
    }

    fn add(&mut self, figure: u32, count: f32) {
        self.seen.extend((self.counts[figure as usize] == 0.0).then_some(figure));
        self.counts[figure as usize] += count;
    }

    /// These counts with each line's figures added so many times.
    fn count<'a>(&mut self, start: &Sparse, lines: impl Iterator<Item = (&'a [Note], i32)>) -> Sparse {
        start.iter().for_each(|&(figure, count)| self.add(figure, count));
        for (line, times) in lines {
            longest(line).for_each(|it| {
                PLACES.iter().filter_map(|&place| ending(it, place)).for_each(|it| self.add(it, times as f32))
            });
        }
        let take = |figure: u32| (figure, std::mem::take(&mut self.counts[figure as usize]));
        self.seen.drain(..).map(take).filter(|&(_, count)| count > 0.0).collect()
    }
}

/// What a change of examples leaves as it is.
struct Shared {
    index: Index,
    counts: Vec<Sparse>,
    /// The mean of the vectors that theory alone gives, and its square.
    mean: Vec<f32>,
    square: f32,
    more: f32,
}

pub(super) struct Figures {
    shared: Arc<Shared>,
    /// Each label's product with the mean, less the mean's own.
    offsets: Vec<f32>,
    /// The labels whose vectors are no longer those in the index.
    changed: Vec<(usize, Sparse)>,
}

/// The roots of the counts, scaled to a length of nearly one.
fn vector(counts: &Sparse, more: f32) -> Sparse {
    let total = counts.iter().map(|(_, count)| count).sum::<f32>() + more;
    counts.iter().map(|&(figure, count)| (figure, (count / total).sqrt())).collect()
}

fn product(vector: &Sparse, mean: &[f32]) -> f32 {
    vector.iter().map(|&(figure, root)| root * mean[figure as usize]).sum()
}

impl Figures {
    pub(super) fn new(model: &Model) -> Self {
        let (mut counter, labels) = (Counter::new(), &model.recipe.labels);
        let taught = |label: &super::Label| counter.count(&Vec::new(), label.lines().map(|line| (&line[..], 1)));
        let mut counts: Vec<Sparse> = labels.iter().map(taught).collect();
        let more = 1.0 + SHRINKAGE * counts.iter().flatten().map(|(_, count)| count).sum::<f32>() / labels.len() as f32;
        let mut mean = vec![0.0; FIGURES];
        for (label, counts) in counts.iter_mut().enumerate() {
            vector(counts, more)
                .into_iter()
                .for_each(|(figure, root)| mean[figure as usize] += root / labels.len() as f32);
            *counts = counter.count(counts, model.examples[model.range(label)].iter().map(|it| (&*it.notes, 1)));
        }
        let vectors: Vec<Sparse> = counts.iter().map(|counts| vector(counts, more)).collect();
        let square: f32 = mean.iter().map(|share| share * share).sum();
        let offsets = vectors.iter().map(|vector| product(vector, &mean) - square).collect();
        let shared = Arc::new(Shared { index: Index::new(FIGURES, &vectors), counts, mean, square, more });
        Self { shared, offsets, changed: Vec::new() }
    }

    /// The figures of a model that differs from this one's in a few examples.
    pub(super) fn after(&self, changes: &[Change]) -> Self {
        let Shared { counts, mean, square, more, .. } = &*self.shared;
        let (mut counter, mut offsets, mut changed) = (Counter::new(), self.offsets.clone(), Vec::new());
        for change in changes {
            let mut vector = vector(&counter.count(&counts[change.label], change.lines()), *more);
            offsets[change.label] = product(&vector, mean) - square;
            vector.sort_unstable_by_key(|&(figure, _)| figure);
            changed.push((change.label, vector));
        }
        Self { shared: self.shared.clone(), offsets, changed }
    }

    pub(super) fn scores(&self, notes: &[Note]) -> Vec<f32> {
        let mut all = Vec::with_capacity(notes.len());
        all.extend(longest(notes));
        all.sort_unstable();
        // In this order, the figures that end alike are together.
        let ended = |place: u16| {
            let mut counts = tallied(all.iter().map(|figure| (figure / place * place).into()), |count| count as f32);
            counts.retain(|&(figure, _)| ending(figure as u16, place).is_some());
            counts
        };
        let counts = [ended(PLACES[2]), ended(PLACES[1]), ended(PLACES[0])].concat();
        let query = vector(&counts, 0.0);
        let (mut products, common) = (self.shared.index.similarities(&query), product(&query, &self.shared.mean));
        for (label, theirs) in &self.changed {
            let root = |figure: u32| theirs.binary_search_by_key(&figure, |it| it.0).map_or(0.0, |at| theirs[at].1);
            products[*label] = query.iter().map(|&(figure, ours)| ours * root(figure)).sum();
        }
        products.iter().zip(&self.offsets).map(|(product, offset)| SCALE * (product - common - offset)).collect()
    }
}
