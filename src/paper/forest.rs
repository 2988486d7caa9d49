//! The classical baseline's random forest (Breiman 2001), over four pitches and eight modes.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::learn::highest;

const TREES: usize = 100;
const DEPTHS: [usize; 5] = [4, 6, 8, 11, usize::MAX];
const MODES: usize = 8;
/// A node chooses among this many features, the square root of their number.
const TRIED: usize = 2;

type Features = [u8; 4];
/// Features, and a mode counted from 0.
type Example = (Features, u8);
type Counts = [f64; MODES];

pub(super) struct Forest {
    trees: Vec<Tree>,
    /// How many forks a prediction follows.
    depth: usize,
}

struct Tree {
    /// Each mode's share of the examples.
    shares: Counts,
    fork: Option<Box<Fork>>,
}

struct Fork {
    feature: usize,
    threshold: u8,
    /// The first has the values up to the threshold.
    branches: [Tree; 2],
}

impl Forest {
    /// The depth is the one at which the trees best predict the examples that they did not draw.
    pub fn grow(examples: &[Example], seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut votes = vec![[[0.0; MODES]; DEPTHS.len()]; examples.len()];
        let mut trees = Vec::new();
        for _ in 0..TREES {
            let mut unseen = vec![true; examples.len()];
            let mut draw = |_| {
                let index = random.random_range(0..examples.len());
                unseen[index] = false;
                examples[index]
            };
            let tree = Tree::grow(&mut (0..examples.len()).map(&mut draw).collect::<Vec<_>>(), &mut random);
            for index in (0..examples.len()).filter(|&index| unseen[index]) {
                for (votes, depth) in votes[index].iter_mut().zip(DEPTHS) {
                    *votes = sum(*votes, tree.shares(examples[index].0, depth));
                }
            }
            trees.push(tree);
        }
        let right: [usize; DEPTHS.len()] = std::array::from_fn(|depth| {
            votes.iter().zip(examples).filter(|(votes, (_, mode))| highest(votes[depth]) == usize::from(*mode)).count()
        });
        Self { trees, depth: DEPTHS[highest(right)] }
    }

    pub fn predict(&self, features: Features) -> usize {
        highest(self.trees.iter().fold([0.0; MODES], |votes, tree| sum(votes, tree.shares(features, self.depth))))
    }
}

impl Tree {
    fn grow(examples: &mut [Example], random: &mut Xoshiro256PlusPlus) -> Self {
        let mut counts = [0.0; MODES];
        examples.iter().for_each(|&(_, mode)| counts[usize::from(mode)] += 1.0);
        let shares = counts.map(|count| count / examples.len() as f64);
        if shares.contains(&1.0) {
            return Self { shares, fork: None };
        }
        let mut features = [0, 1, 2, 3];
        features.shuffle(random);
        let forks =
            features.into_iter().filter_map(|feature| Some((best_threshold(examples, feature, counts)?, feature)));
        let Some(((_, threshold), feature)) = forks.take(TRIED).max_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
            return Self { shares, fork: None };
        };
        examples.sort_by_key(|example| example.0[feature] > threshold);
        let (low, high) = examples.split_at_mut(examples.partition_point(|example| example.0[feature] <= threshold));
        let branches = [Self::grow(low, random), Self::grow(high, random)];
        Self { shares, fork: Some(Box::new(Fork { feature, threshold, branches })) }
    }

    fn shares(&self, features: Features, depth: usize) -> Counts {
        match &self.fork {
            Some(fork) if depth > 0 => {
                fork.branches[usize::from(features[fork.feature] > fork.threshold)].shares(features, depth - 1)
            }
            _ => self.shares,
        }
    }
}

/// The purity, by Gini's measure, and the threshold of a feature's best cut. `None` if the feature is constant.
fn best_threshold(examples: &[Example], feature: usize, all: Counts) -> Option<(f64, u8)> {
    let values = || examples.iter().map(|example| example.0[feature]);
    let (lowest, highest) = (values().min()?, values().max()?);
    let mut by_value = vec![[0.0; MODES]; usize::from(highest - lowest) + 1];
    for (features, mode) in examples {
        by_value[usize::from(features[feature] - lowest)][usize::from(*mode)] += 1.0;
    }
    let purity = |counts: Counts| counts.iter().map(|count| count * count).sum::<f64>() / counts.iter().sum::<f64>();
    let mut below = [0.0; MODES];
    let cuts = (lowest..highest).zip(by_value).map(|(threshold, counts)| {
        below = sum(below, counts);
        (purity(below) + purity(sum(all, below.map(|count| -count))), threshold)
    });
    cuts.max_by(|a, b| a.0.total_cmp(&b.0))
}

fn sum(a: Counts, b: Counts) -> Counts {
    std::array::from_fn(|mode| a[mode] + b[mode])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn learns_a_rule_of_final_and_range_despite_wrong_labels() {
        let rule = |[_, last, highest, _]: Features| 2 * last + u8::from(highest < last + 3);
        for seed in 0..3 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut draw = |_| [2, 4, 8, 2].map(|values| random.random_range(0..values));
            let example = |(index, features)| (features, if index % 10 == 0 { 7 } else { rule(features) });
            let examples: Vec<Example> = (0..3000).map(&mut draw).enumerate().map(example).collect();
            let forest = Forest::grow(&examples, seed);
            assert!((0..100).map(draw).all(|features| forest.predict(features) == usize::from(rule(features))));
        }
    }
}
