//! Counts of short runs of pitches, which give a lower bound on the edit distance.
//!
//! An edit spoils at most [`RUN`] of a piece's runs, and one fewer if it adds a note. So a twin lacks few of them.

use std::ops::ControlFlow;

use super::edits::{allowed, lengths_near};

/// The notes in a run.
const RUN: usize = 3;
/// Runs that hash alike are counted together, which only weakens the bound.
const COUNTS: usize = 128;
/// How many sketches are compared at once.
const LANES: usize = 64;

/// The most runs of a piece of `ours` notes that a twin of `theirs` notes can lack, if the lengths allow a twin.
fn most_lacking(ours: usize, theirs: usize) -> Option<usize> {
    let edits = allowed(ours, theirs);
    (ours.abs_diff(theirs) <= edits).then(|| RUN * edits - theirs.saturating_sub(ours))
}

#[repr(align(64))]
pub(super) struct Sketch(pub(super) [u8; COUNTS]);

impl Default for Sketch {
    fn default() -> Self {
        Self([0; COUNTS])
    }
}

impl Sketch {
    pub(super) fn of(symbols: &[u8]) -> Self {
        let mut counts = [0u8; COUNTS];
        for run in symbols.array_windows::<RUN>() {
            let mixed = run.iter().fold(0, |all, &symbol| all << 7 | u32::from(symbol)).wrapping_mul(0x9e37_79b1);
            let count = &mut counts[((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as usize % COUNTS];
            *count = count.saturating_add(1);
        }
        Self(counts)
    }

    fn lacking(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(ours, &theirs)| u16::from(ours.saturating_sub(theirs))).sum::<u16>().into()
    }

    /// False only if the edit rule fails between pieces of these lengths.
    pub(super) fn may_be_near(&self, other: &Self, [ours, theirs]: [usize; 2]) -> bool {
        most_lacking(ours, theirs).is_some_and(|most| self.lacking(other) <= most)
    }

    /// False only if a piece of `len` notes has no edit twin among those that a ceiling was raised to.
    pub(super) fn may_be_near_any(&self, ceiling: &Self, len: usize) -> bool {
        self.lacking(ceiling) <= RUN * allowed(len, *lengths_near(len).end())
    }

    pub(super) fn raise_to(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours = theirs.max(*ours));
    }

    /// The counts that are not 0, each after its place. No others can be lacking.
    pub(super) fn counts(&self) -> Vec<(u8, u8)> {
        let (mut counts, mut len) = (vec![(0, 0); COUNTS], 0);
        // Without a branch, which would be hard to predict.
        for (place, &count) in self.0.iter().enumerate() {
            counts[len] = (place as u8, count);
            len += usize::from(count > 0);
        }
        counts.truncate(len);
        counts
    }
}

/// Many pieces' sketches, side by side.
#[derive(Default)]
pub(super) struct Sketches {
    blocks: Vec<[[u8; LANES]; COUNTS]>,
    lengths: Vec<usize>,
    longest: usize,
}

impl Sketches {
    pub(super) fn push(&mut self, sketch: &Sketch, len: usize) {
        let (block, lane) = (self.lengths.len() / LANES, self.lengths.len() % LANES);
        self.blocks.resize(block + 1, [[0; LANES]; COUNTS]);
        self.blocks[block].iter_mut().zip(sketch.0).for_each(|(lanes, count)| lanes[lane] = count);
        self.lengths.push(len);
        self.longest = self.longest.max(len);
    }

    /// Calls `each` with the places of those that may be edit twins of a piece with these [`Sketch::counts`].
    pub(super) fn candidates(
        &self,
        counts: &[(u8, u8)],
        len: usize,
        mut each: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (most, mut lacking) = ((RUN * allowed(len, self.longest)).try_into().unwrap_or(u16::MAX), [0; LANES]);
        for (block, (lanes, lengths)) in self.blocks.iter().zip(self.lengths.chunks(LANES)).enumerate() {
            let mut close = compare(counts, lanes, most, &mut lacking) & u64::MAX >> (LANES - lengths.len());
            while close != 0 {
                let lane = close.trailing_zeros() as usize;
                close &= close - 1;
                if most_lacking(len, lengths[lane]).is_some_and(|most| usize::from(lacking[lane]) <= most) {
                    each(block * LANES + lane)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Works out how many runs each lane lacks, at least. Gives a bit for each lane that lacks no more than `most`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn compare(counts: &[(u8, u8)], block: &[[u8; LANES]; COUNTS], most: u16, lacking: &mut [u16; LANES]) -> u64 {
    let mut total = [0u16; LANES];
    // Bytes are the quickest to add, and seldom fill up in so few steps.
    for counts in counts.chunks(16) {
        let mut sums = [0u8; LANES];
        for &(place, count) in counts {
            let theirs = &block[usize::from(place) % COUNTS];
            for lane in 0..LANES {
                sums[lane] = sums[lane].saturating_add(count.saturating_sub(theirs[lane]));
            }
        }
        for lane in 0..LANES {
            total[lane] += u16::from(sums[lane]);
        }
    }
    *lacking = total;
    let mut close = 0;
    for (lane, &total) in total.iter().enumerate() {
        close |= u64::from(total <= most) << lane;
    }
    close
}
