//! Turns bags of terms into TF-IDF rows of unit length, with scikit-learn's smoothed idf.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::sparse::{Entry, SparseMatrix};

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
    pub(crate) fn fit(bags: impl IntoIterator<Item: AsRef<[u64]>>, options: Options) -> (Self, SparseMatrix) {
        // Terms are numbered as they come, so that each occurrence is hashed only once. The rows hold those numbers
        // and plain counts until the vocabulary is known.
        let mut numbers: FxHashMap<u64, u32> = FxHashMap::default();
        let mut found: Vec<Found> = Vec::new();
        let mut rows = SparseMatrix::new(usize::MAX);
        let mut row = Vec::new();
        for bag in bags {
            row.clear();
            row.extend(bag.as_ref().iter().map(|&term| {
                let next = numbers.len() as u32;
                (*numbers.entry(term).or_insert(next), 0.0)
            }));
            found.resize(numbers.len(), Found::default());
            // Here and below, entries are dropped without a branch, which the processor could not predict.
            let mut distinct = 0;
            for place in 0..row.len() {
                row[distinct] = row[place];
                let count = &mut found[row[place].0 as usize].in_this_bag;
                distinct += usize::from(*count == 0);
                *count += 1;
            }
            for (number, count) in &mut row[..distinct] {
                let found = &mut found[*number as usize];
                *count = found.in_this_bag as f32;
                found.occurrences += std::mem::take(&mut found.in_this_bag);
                found.bags += 1;
            }
            rows.push(&row[..distinct]);
        }

        // The commonest terms come first, which keeps the weights that training uses most close together.
        let all = numbers.into_iter().map(|(term, number)| (term, number as usize));
        let frequent = all.filter(|&(_, number)| found[number].bags >= options.fewest_bags);
        let mut kept: Vec<_> =
            frequent.map(|(term, number)| (Reverse(found[number].occurrences), term, number)).collect();
        if let Some(most) = options.most_terms.filter(|&most| most < kept.len()) {
            kept.select_nth_unstable(most);
            kept.truncate(most);
        }
        kept.sort_unstable();
        let idf = |bags: u32| libm::log((rows.len() + 1) as f64 / f64::from(bags + 1)) as f32 + 1.0;
        let (terms, idf) = kept.iter().map(|&(_, term, number)| (term, idf(found[number].bags))).unzip();
        let tfidf = Self::new(terms, idf, options.sublinear);

        let mut columns = vec![u32::MAX; found.len()];
        kept.iter().zip(0..).for_each(|(&(_, _, number), column)| columns[number] = column);
        rows.rewrite(kept.len(), |row| {
            let mut known = 0;
            for place in 0..row.len() {
                row[known] = (columns[row[place].0 as usize], row[place].1);
                known += usize::from(row[known].0 != u32::MAX);
            }
            tfidf.weigh(&mut row[..known]);
            known
        });
        (tfidf, rows)
    }

    /// The row of one bag. Unknown terms are left out.
    pub(crate) fn row(&self, bag: &[u64]) -> Vec<Entry> {
        let mut known = Vec::with_capacity(bag.len());
        known.extend(bag.iter().filter_map(|term| self.columns.get(term).copied()));
        known.sort_unstable();
        let mut row = Vec::with_capacity(known.len());
        row.extend(known.chunk_by(u32::eq).map(|run| (run[0], run.len() as f32)));
        self.weigh(&mut row);
        row
    }

    /// Turns counts into weights.
    fn weigh(&self, row: &mut [Entry]) {
        if self.sublinear {
            row.iter_mut().filter(|(_, count)| *count > 1.0).for_each(|(_, count)| *count = sublinear(*count));
        }
        weigh_by_idf(row, |column| self.idf[column]);
    }
}

/// What a term counts for if it occurs so many times, where [`Options::sublinear`] is set.
pub(crate) fn sublinear(count: f32) -> f32 {
    1.0 + libm::logf(count)
}

/// Multiplies each value by its column's IDF, and scales the row to a length of one.
#[inline]
pub(crate) fn weigh_by_idf(row: &mut [Entry], idf: impl Fn(usize) -> f32) {
    let mut squares = 0.0;
    for (column, value) in &mut *row {
        *value *= idf(*column as usize);
        squares += *value * *value;
    }
    let scale = squares.sqrt().recip();
    row.iter_mut().for_each(|(_, value)| *value *= scale);
}

#[derive(Clone, Default)]
struct Found {
    occurrences: u32,
    bags: u32,
    in_this_bag: u32,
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
            for (bag, row) in bags.iter().zip(rows.iter()) {
                let (again, mut row) = (rebuilt.row(bag), row.to_vec());
                row.sort_by_key(|entry| entry.0);
                assert_eq!(again.len(), row.len());
                assert!(again.iter().zip(row).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-6));
            }
        }
    }
}
