//! Finds every place at which a phrase could end, were there no gaps.
//!
//! This is Wu and Manber's automaton turned on its side: a bit is a place in the text, so that one instruction
//! advances hundreds of places.

use std::array::from_fn;

use crate::melody::fingerprint::ones;

/// The words in a vector, and the vectors in a bitmap.
const WORDS: usize = 4;
const STEPS: usize = 64;
/// The places that are scanned at a time, whose rows fit the processor's first cache.
pub(super) const CHUNK: usize = 64 * WORDS * STEPS;

/// Aligned, so that none lies across two cache lines.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(super) struct Vector([u64; WORDS]);

const NONE: Vector = Vector([0; WORDS]);

/// Some places of a chunk. Each bit stands for a run of places, one in each vector, so that a step needs no shift.
pub(super) type Bitmap = [Vector; STEPS];

pub(super) const EMPTY: Bitmap = [NONE; STEPS];

pub(super) fn mark(bitmap: &mut Bitmap, at: usize) {
    bitmap[at % STEPS].0[at / STEPS / 64] |= 1 << (at / STEPS % 64);
}

/// A bitmap, after one more vector for the places that come just before those of its first.
type Row = [Vector; 1 + STEPS];

/// For each number of edits, where the pattern so far can end: before its latest note, and with it.
pub(super) struct Rows([Vec<Row>; 2]);

impl Rows {
    pub(super) fn new(edits: usize) -> Self {
        Self([(); 2].map(|()| vec![[NONE; _]; edits + 1]))
    }
}

pub(super) struct Automaton {
    /// The symbols that each note of the pattern matches.
    symbols: Vec<Vec<usize>>,
    /// By note, then edits: whether the pattern so far can end at the last place of the chunk before.
    carries: Vec<bool>,
}

impl Automaton {
    /// `pattern` tells for each note whether it matches each symbol.
    pub(super) fn new(pattern: &[Vec<bool>], edits: usize) -> Self {
        let symbols = pattern.iter().map(|same| (0..same.len()).filter(|&symbol| same[symbol]).collect()).collect();
        let carries = (1..=pattern.len()).flat_map(|done| (0..=edits).map(move |edits| done <= edits)).collect();
        Self { symbols, carries }
    }

    /// Takes the next chunk, as a bitmap for each symbol, and gives each place in it at which a match could end.
    pub(super) fn scan(&mut self, bitmaps: &[Bitmap], Rows([old, new]): &mut Rows, mut each: impl FnMut(usize)) {
        let (rows, mut any) = (old.len(), EMPTY);
        old.as_flattened_mut().fill(Vector([u64::MAX; WORDS]));
        for (note, symbols) in self.symbols.iter().enumerate() {
            let same = match symbols[..] {
                [only] => &bitmaps[only],
                _ => unite(symbols, bitmaps, &mut any),
            };
            let (carries, later) = self.carries[note * rows..].split_at_mut(rows);
            advance(old, new, same, carries);
            std::mem::swap(old, new);
            // At most transpositions, a phrase is soon out of the chunk's range.
            if old[rows - 1].iter().all(|&places| places == NONE) && !later.contains(&true) {
                return;
            }
        }
        for (step, places) in old[rows - 1][1..].iter().enumerate().filter(|(_, places)| **places != NONE) {
            ones(&places.0).for_each(|run| each(run * STEPS + step));
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn unite<'a>(symbols: &[usize], bitmaps: &[Bitmap], any: &'a mut Bitmap) -> &'a Bitmap {
    *any = EMPTY;
    for &symbol in symbols {
        any.iter_mut().zip(&bitmaps[symbol]).for_each(|(any, more)| any.0 = from_fn(|at| any.0[at] | more.0[at]));
    }
    any
}

/// Takes one more note of the pattern, which is at the places `same`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn advance(old: &[Row], new: &mut [Row], same: &Bitmap, carries: &mut [bool]) {
    for (edits, (before, carry)) in old.iter().zip(carries).enumerate() {
        let (fewer, rest) = new.split_at_mut(edits);
        let row = &mut rest[0];
        let paired = |step: usize, at: usize| before[step].0[at] & same[step].0[at];
        match fewer.last() {
            None => (0..STEPS).for_each(|step| row[step + 1].0 = from_fn(|at| paired(step, at))),
            Some(added) => {
                let old = &old[edits - 1];
                for step in 0..STEPS {
                    row[step + 1].0 =
                        from_fn(|at| paired(step, at) | old[step + 1].0[at] | old[step].0[at] | added[step].0[at]);
                }
            }
        }
        row[0].0 = row[STEPS].0.map(|word| word << 1 | u64::from(std::mem::replace(carry, word >> 63 == 1)));
    }
}
