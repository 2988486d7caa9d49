//! Finds a melody's nearest among many: an index of rare figures proposes a few, and those are compared in full.

use std::sync::Mutex;

use super::contour::{Contour, Probe};

const FEWEST_PROPOSED: usize = 100;
/// The votes that are counted for each melody to be proposed. So a query's work does not grow with the collection.
const VOTES_EACH: usize = 100;

pub(super) struct Nearest {
    contours: Vec<Contour>,
    /// For each bucket of figures, where its melodies start in `holders`.
    starts: Vec<u32>,
    holders: Vec<u32>,
    /// What scales each melody's votes, so that a long one does not win by its length.
    scales: Vec<f32>,
    /// Tables of votes, all zero, which are kept so that a query need not clear one.
    spare: Mutex<Vec<Vec<u32>>>,
}

/// A melody of the index, its similarity, and by how many degrees it lies higher.
pub(super) type Near = (usize, f32, i32);

impl Nearest {
    pub(super) fn new(contours: Vec<Contour>) -> Self {
        let buckets = contours.iter().map(Contour::len).sum::<usize>().next_power_of_two().clamp(1 << 10, 1 << 24);
        let figures: Vec<Vec<u32>> = contours.iter().map(Contour::figures).collect();
        let mut starts = vec![0_u32; buckets + 1];
        figures.iter().flatten().for_each(|&figure| starts[figure as usize % buckets] += 1);
        (1..=buckets).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut holders = vec![0; starts[buckets] as usize];
        for (melody, figures) in figures.iter().enumerate().rev() {
            for &figure in figures {
                let start = &mut starts[figure as usize % buckets];
                *start -= 1;
                holders[*start as usize] = melody as u32;
            }
        }
        let scales = figures.iter().map(|figures| (figures.len() as f32 + 1.0).sqrt().recip()).collect();
        Self { contours, starts, holders, scales, spare: Mutex::default() }
    }

    pub(super) fn contour(&self, melody: usize) -> &Contour {
        &self.contours[melody]
    }

    /// The `top` nearest of those that `is_wanted`, best first, as far as they have the `least` similarity.
    pub(super) fn to(&self, contour: &Contour, top: usize, least: f32, is_wanted: impl Fn(usize) -> bool) -> Vec<Near> {
        let probe = Probe::new(contour);
        let compare = |melody: usize, tries, least| {
            let (similarity, shift) = probe.compare(&self.contours[melody], tries, least);
            (melody, similarity, shift)
        };
        let order = |a: &Near, b: &Near| b.1.total_cmp(&a.1).then(a.2.abs().cmp(&b.2.abs())).then(a.0.cmp(&b.0));
        let proposed = self.proposed(contour, top.saturating_mul(4).max(FEWEST_PROPOSED));
        let mut found: Vec<Near> = proposed.into_iter().map(|melody| compare(melody, 1, 0.0)).collect();
        found.sort_unstable_by(order);
        found = found
            .into_iter()
            .filter(|near| is_wanted(near.0))
            .take(top.saturating_mul(2))
            .map(|near| compare(near.0, 4, least))
            .filter(|near| near.1 >= least)
            .collect();
        found.sort_unstable_by(order);
        found.truncate(top);
        found
    }

    /// So many melodies: those that share most of its rarer figures.
    fn proposed(&self, contour: &Contour, count: usize) -> Vec<usize> {
        let all = self.contours.len();
        if all <= count.saturating_mul(2) {
            return (0..all).collect();
        }
        let holders = |figure: u32| {
            let bucket = figure as usize % (self.starts.len() - 1);
            &self.holders[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
        };
        let mut lists: Vec<&[u32]> = contour.figures().into_iter().map(holders).collect();
        lists.sort_by_key(|list| list.len());
        let spare = || self.spare.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut votes = spare().pop().unwrap_or_else(|| vec![0; all]);
        let mut left = count * VOTES_EACH;
        let (mut voted, mut seen) = (vec![0; left.min(all) + 1], 0);
        for list in lists {
            let weight = 1 + (16.0 * libm::logf(all as f32 / list.len().max(1) as f32)).max(0.0) as u32;
            for &melody in &list[..list.len().min(left)] {
                voted[seen] = melody;
                seen += usize::from(votes[melody as usize] == 0);
                votes[melody as usize] += weight;
            }
            left = left.saturating_sub(list.len());
        }
        // Too few share a figure with a very short or very odd melody.
        let others: Vec<usize> =
            (0..all).filter(|&melody| votes[melody] == 0).take(count.saturating_sub(seen)).collect();
        // Most fall short of the best so far, and need no sorting.
        let (mut ranked, mut cutoff) = (Vec::with_capacity(2 * count), u64::MAX);
        for &melody in &voted[..seen] {
            let score = std::mem::take(&mut votes[melody as usize]) as f32 * self.scales[melody as usize];
            let rank = u64::from(!score.to_bits()) << 32 | u64::from(melody);
            if rank < cutoff {
                ranked.push(rank);
                if ranked.len() == 2 * count {
                    cutoff = *ranked.select_nth_unstable(count).1;
                    ranked.truncate(count);
                }
            }
        }
        spare().push(votes);
        if ranked.len() > count {
            ranked.select_nth_unstable(count);
        }
        ranked.into_iter().take(count).map(|rank| rank as u32 as usize).chain(others).collect()
    }
}
