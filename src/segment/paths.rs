//! The segmentations in a [`Lattice`]: their sum, a sample from them, and the best.

use std::array::from_fn;
use std::hint::select_unpredictable;

use multiversion::multiversion;

use super::lattice::{Column, Lattice, Meeting};
use super::model::Cut;
use super::restaurant::{Rng, pick};
use super::trie::Node;

/// Products are multiplied by this power of two whenever they fall below its inverse, so they never underflow.
pub(super) const RESCALE: f64 = f64::from_bits((1023 + 256) << 52);

impl<const W: usize> Lattice<W> {
    /// The log-likelihood of all segmentations together.
    pub(super) fn sum(&mut self) -> f64 {
        let rescalings = add_up(&mut self.columns[..self.used], &self.meetings);
        libm::log(self.columns[self.used - 2].forward[1]) - rescalings * libm::log(RESCALE)
    }

    /// Draws a segmentation from the posterior. It needs the sums, which [`Lattice::best`] overwrites.
    pub fn sample(&self, cuts: &mut Vec<Cut>, rng: &mut Rng) {
        cuts.clear();
        self.trace_back(|column, meeting, nodes, reached, second| {
            let weights: [f64; W] = from_fn(|first| reached[first] * step(column, meeting, first, second));
            let length = (1 + pick(&weights[1..], rng)) % W;
            cuts.push(Cut { length, node: nodes[length], base: column.base[length] });
            length
        });
        cuts.reverse();
    }

    /// The lengths of the most probable segmentation, by Viterbi's algorithm.
    pub fn best(&mut self) -> Vec<usize> {
        maximise(&mut self.columns[..self.used], &self.meetings);
        let better = |kept: (f64, usize), other: (f64, usize)| select_unpredictable(other.0 > kept.0, other, kept);
        let mut lengths = Vec::with_capacity(self.used - W);
        self.trace_back(|column, meeting, _, reached, second| {
            let backing_off =
                (1..W).map(|first| (reached[first] * column.backoff[first], first)).fold((0.0, 1), better);
            let paired = (1..W).map(|first| (reached[first] * step_if_paired(column, meeting, first, second), first));
            let (_, length) = paired.fold((backing_off.0 * column.single[second], backing_off.1), better);
            lengths.push(length);
            length
        });
        lengths.reverse();
        lengths
    }

    /// The same as [`Model::log_probability`](super::model::Model::log_probability), but quicker.
    pub fn log_probability(&self, lengths: &[usize]) -> f64 {
        let (mut at, mut first, mut sum) = (W - 1, 1, 0.0);
        for &second in lengths.iter().chain(&[1]) {
            sum += libm::log(step(&self.columns[at], &self.meetings[at], first, second));
            (at, first) = (at + second, second);
        }
        sum
    }

    /// Goes from the melody's end to its start. At each cut, `choose` gives the length of the segment that ends
    /// there, from how probably each length reaches it, and the length that follows.
    #[inline(always)]
    fn trace_back(&self, mut choose: impl FnMut(&Column<W>, &Meeting<W>, &[Node; W], [f64; W], usize) -> usize) {
        let (mut at, mut length) = (self.used - 2, 1);
        while at >= W {
            let window = &self.columns[at + 1 - W..][..W];
            length = choose(&window[W - 1], &self.meetings[at], &self.nodes[at], reached(window), length % W);
            at -= length;
        }
    }
}

/// By length, the scaled probability of the melody up to the last of `W` columns.
#[inline(always)]
fn reached<const W: usize>(window: &[Column<W>]) -> [f64; W] {
    from_fn(|length| window[W - 1 - length].forward[length])
}

/// The probability of one segment after another, by their lengths.
#[inline(always)]
fn step<const W: usize>(column: &Column<W>, meeting: &Meeting<W>, first: usize, second: usize) -> f64 {
    column.share[first] * meeting.0[first][second] + column.backoff[first] * column.single[second]
}

/// The same, or zero for a pair that is ruled out. The path that backs off already covers such a pair, and a second
/// product for it could round differently and break a tie.
#[inline(always)]
fn step_if_paired<const W: usize>(column: &Column<W>, meeting: &Meeting<W>, first: usize, second: usize) -> f64 {
    select_unpredictable(meeting.0[first][second].is_sign_positive(), step(column, meeting, first, second), 0.0)
}

#[multiversion(targets("x86_64+avx2"))]
fn add_up<const W: usize>(columns: &mut [Column<W>], meetings: &[Meeting<W>]) -> f64 {
    go_forward(
        columns,
        meetings,
        |a, b| a + b,
        |column, meeting, first, second| column.share[first] * meeting.0[first][second],
    )
}

#[multiversion(targets("x86_64+avx2"))]
fn maximise<const W: usize>(columns: &mut [Column<W>], meetings: &[Meeting<W>]) {
    go_forward(columns, meetings, |a, b| if a > b { a } else { b }, step_if_paired);
}

/// Fills in [`Column::forward`], and counts the rescalings. Each segment joins one path that backs off, which serves
/// all segments before it, with one for each of them that it is `paired` with.
#[inline(always)]
fn go_forward<const W: usize>(
    columns: &mut [Column<W>],
    meetings: &[Meeting<W>],
    join: impl Fn(f64, f64) -> f64,
    paired: impl Fn(&Column<W>, &Meeting<W>, usize, usize) -> f64,
) -> f64 {
    let (mut rescalings, mut latest) = (0.0, 1.0);
    for (at, meeting) in meetings[W - 1..columns.len()].iter().enumerate() {
        let window = &mut columns[at..at + W];
        let mut reached = reached(window);
        // Each turn waits for this one, so it does not go through memory.
        reached[1] = latest;
        let term = |length: usize| reached[length] * window[W - 1].backoff[length];
        let mut backing_off = (2..W).map(term).fold(term(1), &join);
        if backing_off < 1.0 / RESCALE {
            rescale(window);
            (reached, backing_off) = (reached.map(|reached| reached * RESCALE), backing_off * RESCALE);
            rescalings += 1.0;
        }
        let column = &mut window[W - 1];
        let mut forward = column.single.map(|single| single * backing_off);
        for first in 1..W {
            forward = from_fn(|second| join(forward[second], reached[first] * paired(column, meeting, first, second)));
        }
        (column.forward, latest) = (forward, forward[1]);
    }
    rescalings
}

/// Scales up the segments that end at the last of `W` columns or later. Only those with one end are ever compared.
#[cold]
fn rescale<const W: usize>(window: &mut [Column<W>]) {
    for back in 1..W {
        window[W - 1 - back].forward[back..].iter_mut().for_each(|forward| *forward *= RESCALE);
    }
}
