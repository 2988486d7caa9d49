//! How a melody's figures of two to four notes compare with each label's. What all labels have in common is taken away
//! first, so that a figure counts by how well it tells them apart.

use super::Model;
use super::neighbours::{Index, Sparse};
use crate::melody::{Boundary, Note};

/// A figure is its pitch classes, each plus one, as digits in base 13.
const FIGURES: usize = 13 * 13 * 13 * 13;

/// A label with little to learn from is scaled as if it had this share of the average label's figures more.
const SHRINKAGE: f32 = 0.15;

/// Brings the scores to about the size of the other signals'.
const SCALE: f32 = 10.0;

/// Counts figures, and lists them without a pass over those that do not occur.
struct Counter {
    counts: Vec<u32>,
    seen: Vec<u32>,
}

fn each_figure(notes: &[Note], mut each: impl FnMut(u32)) {
    let mut last = [0; 3];
    for note in notes {
        last = if note.boundary >= Boundary::Phrase { [0; 3] } else { last };
        let class = note.class() as u32 + 1;
        if class != last[0] {
            let longer = last.map(|figure| if figure == 0 { 0 } else { figure * 13 + class });
            longer.into_iter().filter(|&figure| figure > 0).for_each(&mut each);
            last = [class, longer[0], longer[1]];
        }
    }
}

impl Counter {
    /// The root of each figure's count in these lines.
    fn roots<'a>(&mut self, lines: impl Iterator<Item = &'a [Note]>) -> Sparse {
        for line in lines {
            each_figure(line, |figure| {
                self.seen.extend((self.counts[figure as usize] == 0).then_some(figure));
                self.counts[figure as usize] += 1;
            });
        }
        let root = |figure: u32| (figure, (std::mem::take(&mut self.counts[figure as usize]) as f32).sqrt());
        self.seen.drain(..).map(root).collect()
    }
}

pub(super) struct Figures {
    index: Index,
    /// The mean of the labels' vectors, and for each label its product with what is left of that label's.
    mean: Vec<f32>,
    offsets: Vec<f32>,
}

impl Figures {
    pub(super) fn new(model: &Model) -> Self {
        let (mut counter, labels) = (Counter { counts: vec![0; FIGURES], seen: Vec::new() }, model.recipe.labels.len());
        let mut vectors: Vec<Sparse> = (0..labels).map(|label| counter.roots(model.lines(label))).collect();
        let squares: Vec<f32> = vectors.iter().map(|vector| vector.iter().map(|(_, root)| root * root).sum()).collect();
        let (more, mut mean) = (1.0 + SHRINKAGE * squares.iter().sum::<f32>() / labels as f32, vec![0.0; FIGURES]);
        for (vector, square) in vectors.iter_mut().zip(squares) {
            for (figure, root) in vector {
                *root /= (square + more).sqrt();
                mean[*figure as usize] += *root / labels as f32;
            }
        }
        let own: f32 = mean.iter().map(|share| share * share).sum();
        let offset =
            |vector: &Sparse| vector.iter().map(|&(figure, root)| root * mean[figure as usize]).sum::<f32>() - own;
        Self { offsets: vectors.iter().map(offset).collect(), index: Index::of(FIGURES, &vectors), mean }
    }

    pub(super) fn scores(&self, notes: &[Note]) -> Vec<f32> {
        let mut all = Vec::with_capacity(3 * notes.len());
        each_figure(notes, |figure| all.push(figure as u16));
        all.sort_unstable();
        let root = |run: &[u16]| (u32::from(run[0]), (run.len() as f32 / all.len() as f32).sqrt());
        let query: Sparse = all.chunk_by(|a, b| a == b).map(root).collect();
        let common: f32 = query.iter().map(|&(figure, root)| root * self.mean[figure as usize]).sum();
        let products = self.index.similarities(&query).into_iter().zip(&self.offsets);
        products.map(|(product, offset)| SCALE * (product - common - offset)).collect()
    }
}
