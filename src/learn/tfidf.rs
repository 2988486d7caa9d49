//! Turns bags of terms into TF-IDF rows of unit length, with scikit-learn's smoothed idf.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::rows::{Entry, Rows};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    /// Keeps only this many terms: those that occur most often.
    pub(crate) most_terms: Option<usize>,
    /// Drops the terms that are in fewer bags than this.
    pub(crate) fewest_bags: u32,
    /// Counts a term that occurs n times in a bag as 1 + ln n.
    pub(crate) sublinear: bool,
}

/// A vocabulary, with each term's inverse document frequency.
#[derive(Clone, Debug)]
pub(crate) struct Tfidf {
    /// The term in each column.
    pub(crate) terms: Vec<u64>,
    /// The weight of each column.
    pub(crate) idf: Vec<f32>,
    sublinear: bool,
    columns: FxHashMap<u64, u32>,
}

impl Tfidf {
    /// Rebuilds a vocabulary from its distinct terms and their weights, which may be in any one order.
    pub(crate) fn new(terms: Vec<u64>, idf: Vec<f32>, sublinear: bool) -> Self {
        assert_eq!(terms.len(), idf.len());
        Self { columns: terms.iter().copied().zip(0..).collect(), terms, idf, sublinear }
    }

    /// Learns a vocabulary from bags, and gives their rows.
    pub(crate) fn fit(bags: impl IntoIterator<Item: AsRef<[u64]>>, options: Options) -> (Self, Rows) {
        // Terms are numbered as they come, so that each occurrence is hashed only once.
        let mut numbers = FxHashMap::default();
        let mut found: Vec<Found> = Vec::new();
        let mut counter = Counter::default();
        let mut counted: Vec<Vec<(u32, u32)>> = Vec::new();
        for bag in bags {
            let mut number = |&term: &u64| {
                *numbers.entry(term).or_insert_with(|| {
                    found.push(Found { term, occurrences: 0, bags: 0 });
                    found.len() as u32 - 1
                })
            };
            let counts = counter.count(bag.as_ref().iter().map(&mut number));
            for &(number, count) in counts {
                found[number as usize].occurrences += count;
                found[number as usize].bags += 1;
            }
            counted.push(counts.to_vec());
        }
        drop(numbers);

        // The commonest terms come first, which keeps the weights that training uses most close together.
        let frequent = found.iter().enumerate().filter(|(_, found)| found.bags >= options.fewest_bags);
        let mut kept: Vec<_> =
            frequent.map(|(number, found)| (Reverse(found.occurrences), found.term, number)).collect();
        if let Some(most) = options.most_terms.filter(|&most| most < kept.len()) {
            kept.select_nth_unstable(most);
            kept.truncate(most);
        }
        kept.sort_unstable();
        let idf = |bags: u32| libm::log((counted.len() + 1) as f64 / f64::from(bags + 1)) as f32 + 1.0;
        let (terms, idf) = kept.iter().map(|&(_, term, number)| (term, idf(found[number].bags))).unzip();
        let tfidf = Self::new(terms, idf, options.sublinear);

        let mut columns = vec![None; found.len()];
        kept.iter().zip(0u32..).for_each(|(&(_, _, number), column)| columns[number] = Some(column));
        let mut rows = Rows::new(kept.len());
        for counts in counted {
            let known = counts.iter().filter_map(|&(number, count)| Some((columns[number as usize]?, count)));
            rows.push(&tfidf.weigh(known));
        }
        (tfidf, rows)
    }

    /// The row of one bag. Unknown terms are left out.
    pub(crate) fn row(&self, bag: &[u64]) -> Vec<Entry> {
        let known: Vec<u32> = bag.iter().filter_map(|term| self.columns.get(term).copied()).collect();
        self.weigh(Counter::default().count(known.into_iter()).iter().copied())
    }

    fn weigh(&self, counts: impl Iterator<Item = (u32, u32)>) -> Vec<Entry> {
        let frequency = |count| if self.sublinear && count > 1 { 1.0 + libm::logf(count as f32) } else { count as f32 };
        let mut row = Vec::with_capacity(counts.size_hint().1.unwrap_or(0));
        row.extend(counts.map(|(column, count)| (column, frequency(count) * self.idf[column as usize])));
        let scale = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().recip();
        row.iter_mut().for_each(|(_, value)| *value *= scale);
        row
    }
}

struct Found {
    term: u64,
    occurrences: u32,
    bags: u32,
}

/// Counts the numbers in one bag, in the order in which they first come.
#[derive(Default)]
struct Counter {
    places: FxHashMap<u32, u32>,
    counts: Vec<(u32, u32)>,
}

impl Counter {
    fn count(&mut self, numbers: impl ExactSizeIterator<Item = u32>) -> &[(u32, u32)] {
        self.places.clear();
        self.places.reserve(numbers.len());
        self.counts.clear();
        self.counts.reserve(numbers.len());
        for number in numbers {
            let place = *self.places.entry(number).or_insert_with(|| {
                self.counts.push((number, 0));
                self.counts.len() as u32 - 1
            });
            self.counts[place as usize].1 += 1;
        }
        &self.counts
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    const BAGS: [&[u64]; 3] = [&[7, 7, 7, 7, 5], &[5, 9], &[9, 5, 3]];

    #[test]
    fn weighs_by_count_and_rarity() {
        for (sublinear, count) in [(false, 4.0), (true, 1.0 + 4f32.ln())] {
            let (tfidf, rows) = Tfidf::fit(BAGS, Options { sublinear, ..Options::default() });
            assert_eq!(tfidf.terms, [7, 5, 9, 3]);
            let seven = count * (1.0 + 2f32.ln());
            let &[(0, first), (1, second)] = rows.row(0) else { panic!("{rows:?}") };
            assert!(
                (first - seven / seven.hypot(1.0)).abs() < 1e-6 && (second - seven.hypot(1.0).recip()).abs() < 1e-6
            );
            assert_eq!(tfidf.row(&[1, 2]), []);
        }
    }

    #[test]
    fn rare_terms_go_before_the_cap_is_applied() {
        let terms =
            |most_terms, fewest_bags| Tfidf::fit(BAGS, Options { most_terms, fewest_bags, sublinear: false }).0.terms;
        assert_eq!(terms(Some(2), 1), [7, 5]);
        assert_eq!(terms(Some(2), 2), [5, 9]);
        assert_eq!(terms(None, 3), [5]);
    }

    #[test]
    fn a_rebuilt_vocabulary_gives_the_training_rows() {
        for seed in 0..50 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut bag = |length| (0..length).map(|_| random.random_range(0..60)).collect::<Vec<u64>>();
            let bags: Vec<_> = (0..30).map(&mut bag).collect();
            let options =
                Options { most_terms: Some(seed as usize), fewest_bags: seed as u32 % 9, sublinear: seed % 2 == 0 };
            let (tfidf, rows) = Tfidf::fit(&bags, options);
            let rebuilt = Tfidf::new(tfidf.terms, tfidf.idf, options.sublinear);
            assert!(bags.iter().zip(rows.iter()).all(|(bag, row)| rebuilt.row(bag) == row));
        }
    }
}
