//! Every segment that one melody could have, with what the model gives it after each segment before.
//!
//! That is a backoff term, which factorises, plus a term that is zero unless the two have been seen together.
//! Each step is a short loop of its own, since the processor then keeps many turns of it going at once.

use std::any::Any;
use std::array::from_fn;
use std::cell::Cell;

use multiversion::multiversion;

use super::model::{Model, mark};
use super::pairs::Asked;
use super::tones::{ANCHORED, END, FLOATING, TONE};
use super::trie::{ABSENT, EDGE, Node, ROOT};
use crate::learn::cache::prefetch;

/// A lattice of more columns is freed after use.
const LONGEST_KEPT: usize = 2048;

/// One boundary between notes. The arrays are by length, of the segments that end here unless they say otherwise.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Column<const W: usize> {
    marks: [u32; W],
    after: [u32; W],
    before: [u32; W],
    pub share: [f64; W],
    pub backoff: [f64; W],
    dish: [f64; W],
    /// The probabilities of the next [`TONE`] and of the [`END`], in spelling each segment.
    predicted: [[f64; 2]; W],
    pub base: [f64; W],
    /// For the segments that start here, the probability without context.
    pub single: [f64; W],
    /// For those too, the scaled probability of the melody up to their end.
    pub forward: [f64; W],
    /// By the length of the segment before, a bit for each length here that the marks allow to follow it.
    candidates: [u32; W],
}

impl<const W: usize> Column<W> {
    const EMPTY: Self = Self {
        marks: [0; W],
        after: [0; W],
        before: [0; W],
        share: [0.0; W],
        backoff: [0.0; W],
        dish: [0.0; W],
        predicted: [[0.0; 2]; W],
        base: [0.0; W],
        single: [0.0; W],
        forward: [0.0; W],
        candidates: [0; W],
    };
}

/// The weights of the pairs that meet at one boundary, by the length of the first and then of the second.
/// Those that the marks rule out have minus zero, which [`Lattice::best`] tells from zero.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Meeting<const W: usize>(pub [[f64; W]; W]);

/// A pair that is being looked up, and the place for its weight, counting through all meetings.
#[derive(Clone, Copy, Default)]
struct Link {
    pair: Asked,
    place: usize,
}

/// For segments shorter than `W`, a constant so that the loops over lengths unroll.
///
/// The first `W` columns stand before the melody, and the last of them holds its start. The final column holds its
/// end. Both count as segments of length 1.
#[derive(Default)]
pub(super) struct Lattice<const W: usize> {
    pub columns: Vec<Column<W>>,
    /// For each column, by length, the segments that end there.
    pub nodes: Vec<[Node; W]>,
    pub meetings: Vec<Meeting<W>>,
    /// How many of the columns belong to the present melody.
    pub used: usize,
    /// One for each link. At the first link of 64 bits of candidates: those bits, and the number of their first.
    /// Zero elsewhere, so one loop can go through all the bits.
    starts: Vec<(u64, usize)>,
    links: Vec<Link>,
}

impl<const W: usize> Lattice<W> {
    /// Lends this thread's two lattices. New ones for each melody would add a fifth to the time of decoding.
    pub fn lend<T>(work: impl FnOnce(&mut [Self; 2]) -> T) -> T {
        thread_local!(static SPARE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) });
        let mut lattices: Box<[Self; 2]> = SPARE.take().and_then(|spare| spare.downcast().ok()).unwrap_or_default();
        let outcome = work(&mut lattices);
        if lattices.iter().all(|lattice| lattice.columns.len() <= LONGEST_KEPT) {
            SPARE.set(Some(lattices));
        }
        outcome
    }

    /// Takes in a melody, and gives its log-likelihood summed over all segmentations.
    pub fn fill(&mut self, model: &Model, melody: &[u8]) -> f64 {
        self.used = W + melody.len() + 1;
        if self.columns.len() < self.used {
            self.columns.resize(self.used, Column::EMPTY);
            self.nodes.resize(self.used, [ABSENT; W]);
            self.meetings.resize(self.used, Meeting([[0.0; W]; W]));
        }
        passes(self, model, melody);
        self.sum()
    }

    /// Finds the nodes of all segments.
    #[inline(always)]
    fn walk(&mut self, model: &Model, melody: &[u8]) {
        let mut nodes = [ABSENT; W];
        nodes[..2].copy_from_slice(&[ROOT, EDGE]);
        self.nodes[W - 1] = nodes;
        self.nodes[self.used - 1] = nodes;
        for (ending, &tone) in self.nodes[W..].iter_mut().zip(melody) {
            let next = model.trie.next_by_node(tone);
            for length in (1..W).rev() {
                nodes[length] = next[nodes[length - 1] as usize];
                // Shorter strings are few, and stay in the cache.
                if length > 3 {
                    prefetch(model.weights.as_ptr().wrapping_add(nodes[length] as usize));
                }
            }
            *ending = nodes;
        }
    }

    /// Copies the weights of all segments.
    #[inline(always)]
    fn weigh(&mut self, model: &Model) {
        let (segments, spellings) = (&model.weights[..], model.tones.weights.as_ptr());
        for (column, nodes) in self.columns[W - 1..self.used].iter_mut().zip(&self.nodes[W - 1..]) {
            column.marks = nodes.map(mark);
            for length in 1..W {
                let node = nodes[length] as usize;
                let weights = &segments[node];
                (column.after[length], column.before[length]) = (weights.after, weights.before);
                (column.share[length], column.backoff[length]) = (weights.followers.share, weights.followers.backoff);
                column.dish[length] = weights.dish;
                if length > 3 {
                    let spelling = spellings.wrapping_add(node);
                    prefetch(spelling);
                    prefetch(spelling.cast::<u8>().wrapping_add(64));
                }
            }
        }
    }

    /// Finds the pairs that may have been seen.
    #[inline(always)]
    fn sift(&mut self) {
        let columns = &mut self.columns[1..self.used];
        for at in 0..=columns.len() - W {
            let (column, earlier) = columns[at..at + W].split_last_mut().expect("W columns");
            let mut rows = [0; W];
            for second in 1..W {
                let (previous, mark, before) = (&earlier[W - 1 - second], column.marks[second], column.before[second]);
                let shared: [u32; W] =
                    from_fn(|first| (previous.after[first] & mark).min(previous.marks[first] & before));
                rows = from_fn(|first| rows[first] | shared[first].min(1) << second);
            }
            column.candidates = rows;
        }
    }

    /// Lines those pairs up, and counts them. A loop for each column would mispredict where it ends.
    #[inline(always)]
    fn line_up(&mut self) -> usize {
        let mut count = 0;
        for (at, (column, meeting)) in (W..).zip(self.columns[W..self.used].iter().zip(&mut self.meetings[W - 1..])) {
            meeting.0[1..].fill([-0.0; W]);
            for (word, rows) in column.candidates.chunks(64 / W).enumerate() {
                let bits = rows.iter().rev().fold(0, |bits, &row| bits << W | u64::from(row));
                if self.starts.len() <= count + 64 {
                    self.starts.resize(count + 1024, (0, 0));
                    self.links.resize(count + 1024, Link::default());
                }
                self.starts[count] = (bits, at * W * W + word * 64);
                count += bits.count_ones() as usize;
            }
        }
        self.starts[count] = (0, 0);
        count
    }

    /// Asks for their weights, and leaves [`Lattice::starts`] zero again.
    #[inline(always)]
    fn ask(&mut self, model: &Model, count: usize) {
        let (nodes, mut bits, mut word) = (self.nodes.as_flattened(), 0, 0);
        for (link, start) in self.links[..count].iter_mut().zip(&mut self.starts) {
            let start = std::mem::take(start);
            (bits, word) = (bits | start.0, word.max(start.1));
            let bit = word + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            let (at, second) = (bit / (W * W), bit % W);
            let place = bit - second * W * W;
            *link = Link { pair: model.pairs.ask(nodes[place / W], nodes[at * W + second]), place };
        }
    }

    /// Predicts the next tone and the segment's end, after each segment. One descent through a column's contexts
    /// serves all its segments.
    #[inline(always)]
    fn predict(&mut self, model: &Model) {
        let (weights, start) = (&model.tones.weights[..], model.tones.descent());
        for (column, [nodes, next]) in
            self.columns[W - 1..].iter_mut().zip(self.nodes[W - 1..self.used].array_windows())
        {
            let mut descents = [start; 2];
            for length in 0..W {
                let context = &weights[nodes[length] as usize];
                let longer = &weights[next[(length + 1) % W] as usize];
                let dish = |role: usize, kind: usize| [longer, context][kind].dishes[role][kind];
                descents = from_fn(|kind| descents[kind].through(context, dish(FLOATING, kind)));
                column.predicted[length] = from_fn(|kind| descents[kind].anchored(context, dish(ANCHORED, kind)));
            }
        }
    }

    /// Finds each segment's base probability, and its probability without context.
    #[inline(always)]
    fn spell(&mut self, model: &Model) {
        let singles = model.single_smoothing.mix(model.singles);
        let (last, columns) = self.columns[..self.used].split_last_mut().expect("a start and an end");
        // No segment reaches past the last note, but for the melody's end.
        columns.iter_mut().rev().take(W).for_each(|column| column.single = [0.0; W]);
        // The probability of the last so many tones, as the start of a segment.
        let mut begun = [0.0; W];
        for at in 0..=columns.len() - W {
            let window = &mut columns[at..at + W];
            begun[0] = 1.0;
            for length in (1..W).rev() {
                let column = &mut window[W - 1];
                column.base[length] = begun[length] * column.predicted[length][END] * model.correction[length];
                begun[length] = begun[length - 1] * column.predicted[length - 1][TONE];
                window[W - 1 - length].single[length] = singles.predict(column.dish[length], column.base[length]);
            }
        }
        columns[self.used - 2].single[1] = singles.predict(last.dish[1], model.ending);
    }

    /// Puts the weights that were asked for in their places.
    #[inline(always)]
    fn answer(&mut self, model: &Model, count: usize) {
        let meetings = &mut self.meetings[..];
        for &Link { pair, place } in &self.links[..count] {
            meetings[place / (W * W)].0.as_flattened_mut()[place % (W * W)] = model.pairs.answer(pair);
        }
    }
}

/// Wider vectors change no result: each sum keeps its order, and Rust fuses no multiplication.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn passes<const W: usize>(lattice: &mut Lattice<W>, model: &Model, melody: &[u8]) {
    lattice.walk(model, melody);
    lattice.weigh(model);
    lattice.sift();
    let count = lattice.line_up();
    lattice.ask(model, count);
    // The pairs arrive from memory while the tones are worked out.
    lattice.predict(model);
    lattice.spell(model);
    lattice.answer(model, count);
}
