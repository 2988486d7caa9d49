//! Every segmentation of one melody: their sum, a sample from them, and the best.
//!
//! A segment's probability after another is a backoff term, which factorises, plus a term that is zero unless the
//! two have been seen together. So the backoff is summed once for each boundary, and only seen pairs cost more.

use super::model::{Cut, Model, mark};
use super::restaurant::{Rng, pick};
use super::tones::{ANCHORED, END, FLOATING, TONE};
use super::trie::{ABSENT, EDGE, Node, ROOT};

/// Products are multiplied by this power of two whenever they fall below its inverse, so they never underflow.
const RESCALE: f64 = f64::from_bits((1023 + 256) << 52);

/// The segments that end at one boundary, by length.
#[derive(Clone, Copy)]
struct Column<const W: usize> {
    nodes: [Node; W],
    marks: [u32; W],
    after: [u32; W],
    base: [f64; W],
    /// The probability without context.
    single: [f64; W],
    /// The scaled probability of the melody up to here, ending with this segment.
    forward: [f64; W],
    share: [f64; W],
    backoff: [f64; W],
    /// The part of `forward` that backs off, summed.
    backing_off: f64,
    /// Where its links end in [`Lattice::links`].
    links_end: usize,
}

impl<const W: usize> Column<W> {
    const EMPTY: Self = Self {
        nodes: [ABSENT; W],
        marks: [0; W],
        after: [0; W],
        base: [0.0; W],
        single: [0.0; W],
        forward: [0.0; W],
        share: [0.0; W],
        backoff: [0.0; W],
        backing_off: 0.0,
        links_end: 0,
    };
}

/// Two segments that may have been seen together, by their lengths, and what that adds to the second's probability.
#[derive(Clone, Copy)]
struct Link {
    first: u8,
    second: u8,
    probability: f64,
}

/// For segments shorter than `W`, a constant so that the loops over lengths unroll.
///
/// The first `W` columns stand before the melody, and the last of them holds its start. The final column holds its
/// end. Both count as segments of length 1.
#[derive(Default)]
pub(super) struct Lattice<const W: usize> {
    columns: Vec<Column<W>>,
    /// How many of the columns belong to the present melody.
    used: usize,
    links: Vec<Link>,
}

impl<const W: usize> Lattice<W> {
    /// Takes in a melody, and gives its log-likelihood summed over all segmentations.
    pub fn fill(&mut self, model: &Model, melody: &[u8]) -> f64 {
        self.used = W + melody.len() + 1;
        if self.columns.len() < self.used {
            self.columns.resize(self.used, Column::EMPTY);
        }
        self.walk(model, melody);
        self.spell(model);
        self.sum(model)
    }

    /// Finds the nodes of all segments.
    fn walk(&mut self, model: &Model, melody: &[u8]) {
        let mut nodes = [ABSENT; W];
        nodes[..2].copy_from_slice(&[ROOT, EDGE]);
        self.columns[W - 1].nodes = nodes;
        self.columns[self.used - 1].nodes = nodes;
        for (column, &tone) in self.columns[W..].iter_mut().zip(melody) {
            for length in (1..W).rev() {
                nodes[length] = model.trie.next(nodes[length - 1], tone);
            }
            column.nodes = nodes;
        }
    }

    /// Finds the base probability of all segments. One descent through a boundary's contexts serves every start.
    fn spell(&mut self, model: &Model) {
        let weights = &model.tones.weights[..];
        // The probability of the last so many tones, as the start of a segment.
        let mut begun = [0.0; W];
        for at in W - 1..self.used - 1 {
            let [column, next] = &mut self.columns[at..at + 2] else { unreachable!() };
            let (mut tone, mut end) = (model.tones.descent(), model.tones.descent());
            let mut continued = [0.0; W];
            begun[0] = 1.0;
            for length in 0..W {
                let context = &weights[column.nodes[length] as usize];
                end = end.through(context, context.dishes[FLOATING][END]);
                let spelled = begun[length] * end.anchored(context, context.dishes[ANCHORED][END]);
                column.base[length] = spelled * model.correction[length];
                if length + 1 < W {
                    let dishes = &weights[next.nodes[length + 1] as usize].dishes;
                    tone = tone.through(context, dishes[FLOATING][TONE]);
                    continued[length + 1] = begun[length] * tone.anchored(context, dishes[ANCHORED][TONE]);
                }
            }
            begun = continued;
        }
        let last = &mut self.columns[self.used - 1];
        last.base = [0.0; W];
        last.base[1] = model.ending;
    }

    /// The forward pass.
    fn sum(&mut self, model: &Model) -> f64 {
        let singles = model.single_smoothing.mix(model.singles);
        let mut rescalings = 0.0;
        self.links.clear();
        let (start, edge) = (&mut self.columns[W - 1], &model.weights[EDGE as usize]);
        (start.marks[1], start.after[1], start.forward[1]) = (mark(EDGE), edge.after, 1.0);
        (start.share[1], start.backoff[1]) = (edge.followers.share, edge.followers.backoff);
        start.backing_off = edge.followers.backoff;

        for at in W..self.used {
            let window: &mut [Column<W>; W] = (&mut self.columns[at + 1 - W..=at]).try_into().expect("W columns");
            let (column, earlier) = window.split_last_mut().expect("W columns");
            // A bit for each pair of lengths whose marks allow that the segments were seen together.
            let mut candidates = [0u64; 4];
            for length in 1..W {
                let (node, previous) = (column.nodes[length], &earlier[W - 1 - length]);
                let (weights, own) = (&model.weights[node as usize], mark(node));
                (column.marks[length], column.after[length]) = (own, weights.after);
                (column.share[length], column.backoff[length]) = (weights.followers.share, weights.followers.backoff);
                column.single[length] = singles.predict(weights.dish, column.base[length]);
                column.forward[length] = column.single[length] * previous.backing_off;
                let mut row = 0u32;
                for first in 0..W {
                    let possible = (previous.after[first] & own != 0) & (previous.marks[first] & weights.before != 0);
                    row |= u32::from(possible) << first;
                }
                candidates[length * W / 64] |= u64::from(row) << (length * W % 64);
            }
            for (word, mut bits) in candidates.into_iter().enumerate().take(W * W / 64) {
                while bits != 0 {
                    let bit = word * 64 + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    let (first, second) = (bit % W, bit / W);
                    let previous = &earlier[W - 1 - second];
                    let probability =
                        previous.share[first] * model.pair_weight(previous.nodes[first], column.nodes[second]);
                    column.forward[second] += previous.forward[first] * probability;
                    self.links.push(Link { first: first as u8, second: second as u8, probability });
                }
            }
            column.links_end = self.links.len();
            column.backing_off = (1..W).map(|length| column.forward[length] * column.backoff[length]).sum();
            if column.backing_off < 1.0 / RESCALE {
                // All that later columns can still reach. Sampling only compares within a column.
                for column in &mut window[1..] {
                    column.forward = column.forward.map(|forward| forward * RESCALE);
                    column.backing_off *= RESCALE;
                }
                rescalings += 1.0;
            }
        }
        libm::log(self.columns[self.used - 1].forward[1]) - rescalings * libm::log(RESCALE)
    }

    fn links(&self, at: usize) -> &[Link] {
        &self.links[self.columns[at - 1].links_end..self.columns[at].links_end]
    }

    /// Draws a segmentation from the posterior, backwards from the end.
    pub fn sample(&self, cuts: &mut Vec<Cut>, rng: &mut Rng) {
        cuts.clear();
        let (mut at, mut length) = (self.used - 1, 1);
        while at - length >= W {
            let (single, previous) = (self.columns[at].single[length], &self.columns[at - length]);
            let mut weights = previous.backoff.map(|backoff| backoff * single);
            for link in self.links(at) {
                weights[usize::from(link.first) % W] +=
                    if usize::from(link.second) == length { link.probability } else { 0.0 };
            }
            let weights: [f64; W] = std::array::from_fn(|first| weights[first] * previous.forward[first]);
            (at, length) = (at - length, pick(&weights, rng));
            cuts.push(Cut { length, base: previous.base[length] });
        }
        cuts.reverse();
    }

    /// The lengths of the most probable segmentation, by Viterbi's algorithm.
    pub fn best(&self) -> Vec<usize> {
        let mut best = vec![[0.0; W]; self.used];
        // The length of the segment before each, on its best path.
        let mut came_from = vec![[1u8; W]; self.used];
        // For each column, the best path into its backoff, and that path's last length.
        let mut backing_off = vec![(0.0, 1); self.used];
        best[W - 1][1] = 1.0;
        backing_off[W - 1].0 = self.columns[W - 1].backoff[1];
        for (at, column) in self.columns[..self.used].iter().enumerate().skip(W) {
            for length in 1..W {
                let (probability, first) = backing_off[at - length];
                (best[at][length], came_from[at][length]) = (probability * column.single[length], first);
            }
            for link in self.links(at) {
                let (first, second) = (usize::from(link.first), usize::from(link.second));
                let step = link.probability + self.columns[at - second].backoff[first] * column.single[second];
                let path = (best[at - second][first] * step, link.first);
                (best[at][second], came_from[at][second]) = better((best[at][second], came_from[at][second]), path);
            }
            let paths = (1..W).map(|length| (best[at][length] * column.backoff[length], length as u8));
            backing_off[at] = paths.fold((0.0, 1), better);
            if backing_off[at].0 < 1.0 / RESCALE {
                for earlier in at + 2 - W..=at {
                    best[earlier] = best[earlier].map(|probability| probability * RESCALE);
                    backing_off[earlier].0 *= RESCALE;
                }
            }
        }
        let mut lengths = Vec::new();
        let (mut at, mut length) = (self.used - 1, 1);
        while at - length >= W {
            (at, length) = (at - length, came_from[at][length].into());
            lengths.push(length);
        }
        lengths.reverse();
        lengths
    }
}

#[inline]
fn better(kept: (f64, u8), other: (f64, u8)) -> (f64, u8) {
    std::hint::select_unpredictable(other.0 > kept.0, other, kept)
}
