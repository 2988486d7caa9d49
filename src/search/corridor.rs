//! Where the shortest ways from one melody to another run, so that an alignment need weigh no other.

use std::ops::RangeInclusive;

/// In a row of the table of edit distances, the cells that a shortest way can reach by each kind of step.
#[derive(Clone, Copy)]
struct Steps {
    added: u64,
    paired: u64,
    dropped: u64,
}

/// For each number of our notes, from none to all, the least and the most of theirs that a shortest way has taken by then.
/// `same` has a row for each of our notes, with a bit wherever theirs, which are `width` notes, have the same.
pub(super) fn corridor(same: &[&[u64]], width: usize) -> Vec<RangeInclusive<usize>> {
    let words = width.div_ceil(64);
    // Myers's bit-parallel method. These are the cells that are one more, and one less, than the cell to their left.
    let (mut row, mut table) = (vec![(u64::MAX, 0); words], Vec::with_capacity(same.len() * words));
    for same in same {
        let (mut carry, mut before) = (false, (1, 0));
        for ((up, down), &same) in row.iter_mut().zip(*same) {
            let sum;
            (sum, carry) = (same & *up).carrying_add(*up, carry);
            let level = (sum ^ *up) | same | *down;
            let (rises, falls) = (*down | !(level | *up), level & *up);
            let (rose, fell) = (rises << 1 | before.0, falls << 1 | before.1);
            (*up, *down, before) = (fell | !(level | rose), level & rose, (rises >> 63, falls >> 63));
            table.push(Steps { added: *up, paired: same | !level, dropped: rises });
        }
    }
    // Ways can cross only in a cell, so all lie between the one that keeps left and the one that keeps right.
    let [left, right] = [true, false].map(|keeps_left| {
        let (mut bounds, mut i, mut j) = (vec![0; same.len() + 1], same.len(), width);
        bounds[i] = j;
        while i > 0 && j > 0 {
            let Steps { added, paired, dropped } = table[(i - 1) * words + (j - 1) / 64];
            let [added, paired, dropped] = [added, paired, dropped].map(|cells| cells >> ((j - 1) % 64) & 1 == 1);
            let (adds, drops) = if keeps_left { (added, !added && !paired) } else { (!dropped && !paired, dropped) };
            (i, j) = (i - usize::from(!adds), j - usize::from(!drops));
            if keeps_left || !adds {
                bounds[i] = j;
            }
        }
        bounds
    });
    (0..=same.len()).map(|i| if i == 0 { 0 } else { left[i] }..=right[i]).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn distances(a: &[u8], b: &[u8]) -> Vec<Vec<usize>> {
        let mut table: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
            let paired = table[i][j] + usize::from(a[i] != b[j]);
            table[i + 1][j + 1] = paired.min(table[i][j + 1].min(table[i + 1][j]) + 1);
        }
        table
    }

    #[test]
    fn it_spans_just_the_cells_on_shortest_ways() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for longest in [2, 8, 70, 200].repeat(100) {
            let pitches = random.random_range(1..8);
            let [a, b] = [(); 2].map(|()| {
                (0..random.random_range(0..longest)).map(|_| random.random_range(0..pitches)).collect::<Vec<u8>>()
            });
            let reversed = |tune: &[u8]| Vec::from_iter(tune.iter().rev().copied());
            let (to, from) = (distances(&a, &b), distances(&reversed(&a), &reversed(&b)));
            let span = |i: usize| {
                let cells =
                    (0..=b.len()).filter(|&j| to[i][j] + from[a.len() - i][b.len() - j] == to[a.len()][b.len()]);
                cells.clone().min().unwrap()..=cells.max().unwrap()
            };
            let word = |notes: &[u8], note| notes.iter().rfold(0, |bits, &it| bits << 1 | u64::from(it == note));
            let same: Vec<Vec<u64>> = a.iter().map(|&note| b.chunks(64).map(|it| word(it, note)).collect()).collect();
            let found = corridor(&Vec::from_iter(same.iter().map(Vec::as_slice)), b.len());
            assert_eq!(found, Vec::from_iter((0..=a.len()).map(span)), "{a:?} {b:?}");
        }
    }
}
