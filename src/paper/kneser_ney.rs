//! The paper's check on perplexity: an interpolated Kneser-Ney bigram over segments that are already cut.

use rustc_hash::FxHashMap;

use super::statistics::mean;

const DISCOUNT: f64 = 0.5;
/// The token before and after each chant.
const EDGE: usize = 0;
const UNKNOWN: usize = 1;

/// The mean of the test chants' perplexities, each counting its end as a token.
///
/// The vocabulary comes from the first `train` known chants, so that the others show how often a segment is unknown.
pub(super) fn perplexity(known: &[Vec<Vec<u8>>], train: usize, test: &[Vec<Vec<u8>>]) -> f64 {
    let model = Bigram::train(known, train);
    mean(test.iter().map(|chant| {
        let tokens = model.tokens(chant);
        libm::exp(-mean(tokens.windows(2).map(|pair| libm::log(model.probability(pair[0], pair[1])))))
    }))
}

#[derive(Default)]
struct Bigram<'a> {
    vocabulary: FxHashMap<&'a [u8], usize>,
    pairs: FxHashMap<(usize, usize), f64>,
    by_token: Vec<Counts>,
}

#[derive(Clone, Default)]
struct Counts {
    uses: f64,
    /// How many different tokens follow it.
    followers: f64,
    /// How many different tokens it follows.
    leaders: f64,
}

impl<'a> Bigram<'a> {
    fn train(known: &'a [Vec<Vec<u8>>], train: usize) -> Self {
        let mut model = Self::default();
        for segment in known[..train].iter().flatten() {
            let next = model.vocabulary.len() + 2;
            model.vocabulary.entry(segment).or_insert(next);
        }
        model.by_token = vec![Counts::default(); model.vocabulary.len() + 2];
        // One unknown segment alone, so that it is possible even if the held-out chants have none.
        let chants: Vec<_> = known.iter().map(|chant| model.tokens(chant)).chain([vec![EDGE, UNKNOWN, EDGE]]).collect();
        for pair in chants.iter().flat_map(|tokens| tokens.windows(2)) {
            let count = model.pairs.entry((pair[0], pair[1])).or_default();
            let new = f64::from(*count == 0.0);
            *count += 1.0;
            model.by_token[pair[0]].uses += 1.0;
            model.by_token[pair[0]].followers += new;
            model.by_token[pair[1]].leaders += new;
        }
        model
    }

    fn tokens(&self, chant: &[Vec<u8>]) -> Vec<usize> {
        let token = |segment: &Vec<u8>| self.vocabulary.get(&segment[..]).copied().unwrap_or(UNKNOWN);
        [EDGE].into_iter().chain(chant.iter().map(token)).chain([EDGE]).collect()
    }

    fn probability(&self, before: usize, token: usize) -> f64 {
        let seen = self.pairs.get(&(before, token)).map_or(0.0, |count| count - DISCOUNT);
        let continuation = self.by_token[token].leaders / self.pairs.len() as f64;
        let before = &self.by_token[before];
        (seen + DISCOUNT * before.followers * continuation) / before.uses
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_a_worked_example() {
        // The pairs are edge-a twice, a-edge twice, edge-unknown and unknown-edge.
        let chants = [vec![b"a".to_vec()], vec![b"a".to_vec()]];
        let (first, end): (f64, f64) = ((1.5 + 0.5 * 2.0 * 0.25) / 3.0, (1.5 + 0.5 * 0.5) / 2.0);
        assert!((perplexity(&chants, 2, &chants) - (first * end).powf(-0.5)).abs() < 1e-12);
    }

    #[test]
    fn every_distribution_sums_to_one() {
        for seed in 0..20 {
            let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
            let chant = |length| (0..length).map(|_| vec![random.random_range(0..40)]).collect();
            let chants: Vec<Vec<Vec<u8>>> = (1..12).map(chant).collect();
            let model = Bigram::train(&chants, 9);
            let tokens = || 0..model.by_token.len();
            for before in tokens() {
                assert!((tokens().map(|token| model.probability(before, token)).sum::<f64>() - 1.0).abs() < 1e-12);
            }
        }
    }
}
