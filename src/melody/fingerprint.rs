//! The article's fingerprint: how often each note, pair and triple of notes occurs.

use super::Note;

/// Three blocks (notes, pairs, triples), each a distribution. Octaves, holds and boundaries are ignored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fingerprint {
    /// The n-grams that occur, in order of their number, each with the square root of its share of its block.
    pub(crate) grams: Vec<(u32, f32)>,
}

impl Fingerprint {
    /// Where each block's numbers start, and where the last one ends.
    pub(crate) const BLOCKS: [usize; 4] = [0, 12, 12 + 144, 12 + 144 + 1728];
    pub(crate) const GRAMS: usize = Self::BLOCKS[3];

    /// Gives the number of every note, pair and triple.
    #[inline]
    pub(crate) fn each_gram(notes: &[Note], mut each: impl FnMut(usize)) {
        let mut codes = [0; 3];
        for (at, note) in notes.iter().enumerate() {
            codes = [note.class(), codes[0] * 12 + note.class(), codes[1] * 12 + note.class()];
            each(codes[0]);
            if at > 0 {
                each(Self::BLOCKS[1] + codes[1]);
            }
            if at > 1 {
                each(Self::BLOCKS[2] + codes[2]);
            }
        }
    }

    pub(crate) fn of(notes: &[Note]) -> Self {
        let mut counts = [0; Self::GRAMS.next_multiple_of(64)];
        Self::each_gram(notes, |gram| counts[gram] += 1);
        let share = |(gram, count): (u32, u32)| {
            let block = usize::from(gram as usize >= Self::BLOCKS[1]) + usize::from(gram as usize >= Self::BLOCKS[2]);
            (gram, (count as f32 / (notes.len() - block) as f32).sqrt())
        };
        Self { grams: occurring(&counts).into_iter().map(share).collect() }
    }

    /// The Bhattacharyya coefficient, averaged over the blocks so that twelve notes can't outvote the phrases.
    pub(crate) fn similarity(&self, other: &Self) -> f64 {
        let mut theirs = other.grams.iter().peekable();
        let mut sum = 0.0;
        for &(gram, root) in &self.grams {
            while theirs.next_if(|other| other.0 < gram).is_some() {}
            if let Some(other) = theirs.next_if(|other| other.0 == gram) {
                sum += f64::from(root) * f64::from(other.1);
            }
        }
        sum / 3.0
    }
}

/// The places of the counts that are not zero, in order, with those counts. They come in sixty-fours.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub(crate) fn occurring<const N: usize>(counts: &[u32; N]) -> Vec<(u32, u32)> {
    let mut seen = [0u64; 32];
    const { assert!(N.is_multiple_of(64) && N <= 32 * 64) };
    for (seen, counts) in seen.iter_mut().zip(counts.as_chunks::<64>().0) {
        for (at, &count) in counts.iter().enumerate() {
            *seen |= u64::from(count != 0) << at;
        }
    }
    let mut found = Vec::with_capacity(seen.iter().map(|word| word.count_ones() as usize).sum());
    ones(&seen).for_each(|at| found.push((at as u32, counts[at])));
    found
}

/// The places of the bits that are set, in order.
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        rest.take_while(|&word| word != 0).map(move |word| index * 64 + word.trailing_zeros() as usize)
    })
}
