//! Every segmentation of one melody: their sum, a sample from them, and the best.
//!
//! A segment's probability after another is a backoff term, which factorises, plus a term that is zero unless the
//! two have been seen together. So the backoff is summed once for each boundary, and only seen pairs cost more.

use std::array::from_fn;

use super::cache::prefetch;
use super::model::{Cut, Model, mark};
use super::pairs::Asked;
use super::restaurant::{Rng, pick};
use super::tones::{ANCHORED, END, FLOATING, TONE};
use super::trie::{ABSENT, EDGE, Node, ROOT};

/// Products are multiplied by this power of two whenever they fall below its inverse, so they never underflow.
pub(super) const RESCALE: f64 = f64::from_bits((1023 + 256) << 52);

/// The segments that end at one boundary, by length.
#[derive(Clone, Copy)]
struct Column<const W: usize> {
    nodes: [Node; W],
    marks: [u32; W],
    after: [u32; W],
    before: [u32; W],
    /// The probabilities of the next [`TONE`] and of the [`END`], in spelling each segment.
    predicted: [[f64; 2]; W],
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
        before: [0; W],
        predicted: [[0.0; 2]; W],
        base: [0.0; W],
        single: [0.0; W],
        forward: [0.0; W],
        share: [0.0; W],
        backoff: [0.0; W],
        backing_off: 0.0,
        links_end: 0,
    };
}

/// Two segments that may have been seen together, by their lengths, and the second's weight after the first.
#[derive(Clone, Copy, Default)]
struct Link {
    first: u8,
    second: u8,
    pair: Asked,
    weight: f64,
}

impl Link {
    /// The remainders change nothing, and spare the bounds checks.
    #[inline(always)]
    fn lengths<const W: usize>(self) -> (usize, usize) {
        (usize::from(self.first) % W, usize::from(self.second) % W)
    }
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
        passes(self, model, melody)
    }

    /// Finds the nodes of all segments.
    #[inline(always)]
    fn walk(&mut self, model: &Model, melody: &[u8]) {
        let mut nodes = [ABSENT; W];
        nodes[..2].copy_from_slice(&[ROOT, EDGE]);
        self.columns[W - 1].nodes = nodes;
        self.columns[self.used - 1].nodes = nodes;
        for (column, &tone) in self.columns[W..].iter_mut().zip(melody) {
            for length in (1..W).rev() {
                nodes[length] = model.trie.next(nodes[length - 1], tone);
                // Shorter strings are few, and stay in the cache.
                if length > 3 {
                    prefetch(model.weights.as_ptr().wrapping_add(nodes[length] as usize));
                }
            }
            column.nodes = nodes;
        }
    }

    /// Copies the weights of all segments.
    #[inline(always)]
    fn weigh(&mut self, model: &Model) {
        for column in &mut self.columns[W - 1..self.used] {
            for length in 1..W {
                let node = column.nodes[length] as usize;
                let weights = &model.weights[node];
                (column.after[length], column.before[length]) = (weights.after, weights.before);
                (column.share[length], column.backoff[length]) = (weights.followers.share, weights.followers.backoff);
                column.single[length] = weights.dish;
                if length > 3 {
                    let spelling = model.tones.weights.as_ptr().wrapping_add(node);
                    prefetch(spelling);
                    prefetch(spelling.cast::<u8>().wrapping_add(64));
                }
            }
            column.marks = column.nodes.map(mark);
        }
    }

    /// A column, and the `W - 1` before it.
    #[inline(always)]
    fn window(columns: &mut [Column<W>], at: usize) -> &mut [Column<W>; W] {
        (&mut columns[at + 1 - W..=at]).try_into().expect("W columns")
    }

    /// Lists the pairs that end at a column and may have been seen, and asks for their weights.
    #[inline(always)]
    fn link(&mut self, model: &Model, at: usize) {
        let window = Self::window(&mut self.columns, at);
        let (column, mut end) = (&window[W - 1], window[W - 2].links_end);
        if self.links.len() < end + W * W {
            self.links.resize(end + W * W, Link::default());
        }
        // By the length of the segment before, a bit for each length here that the marks allow to follow it.
        let mut candidates = [0u32; W];
        for second in 1..W {
            let (previous, mark, before) = (&window[W - 1 - second], column.marks[second], column.before[second]);
            let shared: [u32; W] = from_fn(|first| (previous.after[first] & mark).min(previous.marks[first] & before));
            candidates = from_fn(|first| candidates[first] | shared[first].min(1) << second);
        }
        for (word, candidates) in candidates.chunks(64 / W).enumerate() {
            let mut bits = candidates.iter().rev().fold(0, |bits, &row| bits << W | u64::from(row));
            let count = bits.count_ones() as usize;
            for link in &mut self.links[end..end + count] {
                let bit = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let (first, second) = (bit / W % W, bit % W);
                let pair = model.pairs.ask(window[W - 1 - second].nodes[first], column.nodes[second]);
                (link.first, link.second, link.pair) = (first as u8, second as u8, pair);
            }
            end += count;
        }
        window[W - 1].links_end = end;
    }

    /// Predicts the next tone and the segment's end, after each of a column's segments. One descent through its
    /// contexts serves them all.
    #[inline(always)]
    fn predict(&mut self, model: &Model, at: usize) {
        let weights = &model.tones.weights[..];
        let [column, next] = &mut self.columns[at..at + 2] else { unreachable!() };
        let mut descents = [model.tones.descent(); 2];
        for length in 0..W {
            let context = &weights[column.nodes[length] as usize];
            let longer = &weights[next.nodes[(length + 1) % W] as usize];
            let dish = |role: usize, kind: usize| [longer, context][kind].dishes[role][kind];
            descents = from_fn(|kind| descents[kind].through(context, dish(FLOATING, kind)));
            column.predicted[length] = from_fn(|kind| descents[kind].anchored(context, dish(ANCHORED, kind)));
        }
    }

    /// Finds each segment's base probability, and its probability without context.
    #[inline(always)]
    fn spell(&mut self, model: &Model) {
        let singles = model.single_smoothing.mix(model.singles);
        let (last, columns) = self.columns[W - 1..self.used].split_last_mut().expect("a start and an end");
        // The probability of the last so many tones, as the start of a segment.
        let mut begun = [0.0; W];
        for column in columns {
            begun[0] = 1.0;
            for length in (1..W).rev() {
                column.base[length] = begun[length] * column.predicted[length][END] * model.correction[length];
                column.single[length] = singles.predict(column.single[length], column.base[length]);
                begun[length] = begun[length - 1] * column.predicted[length - 1][TONE];
            }
        }
        last.single =
            from_fn(|length| singles.predict(last.single[length], if length == 1 { model.ending } else { 0.0 }));
    }

    /// The forward pass.
    #[inline(always)]
    fn sum(&mut self, model: &Model) -> f64 {
        let mut rescalings = 0.0;
        let start = &mut self.columns[W - 1];
        (start.forward[1], start.backing_off) = (1.0, start.backoff[1]);
        for at in W..self.used {
            let window = Self::window(&mut self.columns, at);
            let mut forward = [0.0; W];
            for length in 1..W {
                forward[length] = window[W - 1].single[length] * window[W - 1 - length].backing_off;
            }
            for link in &mut self.links[window[W - 2].links_end..window[W - 1].links_end] {
                link.weight = model.pairs.answer(link.pair);
                let (first, second) = link.lengths::<W>();
                let previous = &window[W - 1 - second];
                forward[second] += previous.forward[first] * (previous.share[first] * link.weight);
            }
            let column = &mut window[W - 1];
            column.forward = forward;
            column.backing_off = (1..W).map(|length| forward[length] * column.backoff[length]).sum();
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
                let (first, second) = link.lengths::<W>();
                weights[first] += previous.share[first] * link.weight * f64::from(u8::from(second == length));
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
                let (first, second) = link.lengths::<W>();
                let previous = &self.columns[at - second];
                let step = previous.share[first] * link.weight + previous.backoff[first] * column.single[second];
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

/// Wider vectors change no result: each sum keeps its order, and Rust fuses no multiplication.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn passes<const W: usize>(lattice: &mut Lattice<W>, model: &Model, melody: &[u8]) -> f64 {
    lattice.walk(model, melody);
    lattice.weigh(model);
    // The pairs arrive from memory while the tones are worked out.
    for at in W..lattice.used {
        lattice.link(model, at);
        lattice.predict(model, at - 1);
    }
    lattice.spell(model);
    lattice.sum(model)
}

#[inline]
fn better(kept: (f64, u8), other: (f64, u8)) -> (f64, u8) {
    std::hint::select_unpredictable(other.0 > kept.0, other, kept)
}
