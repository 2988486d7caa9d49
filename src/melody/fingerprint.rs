//! The article's fingerprint: how often each note, pair and triple of notes occurs.

use super::Note;

/// Three blocks (notes, pairs, triples), each a distribution. Octaves, holds and boundaries are ignored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fingerprint {
    /// The n-grams that occur, in order of their number, each with the square root of its share of its block.
    pub(crate) grams: Vec<(u16, f32)>,
}

impl Fingerprint {
    /// Where each block's numbers start, and where the last one ends.
    pub(crate) const BLOCKS: [usize; 4] = [0, 12, 12 + 144, 12 + 144 + 1728];

    pub(crate) fn of(notes: &[Note]) -> Self {
        const GRAMS: usize = Fingerprint::BLOCKS[3];
        let mut counts = [0u32; GRAMS];
        // A bit for each n-gram seen, so that listing them skips the many that are not.
        let mut seen = [0u64; GRAMS.div_ceil(64)];
        let mut codes = [0; 3];
        for (at, note) in notes.iter().enumerate() {
            codes = [note.class(), codes[0] * 12 + note.class(), codes[1] * 12 + note.class()];
            for (start, code) in Self::BLOCKS.iter().zip(codes).take(at + 1) {
                counts[start + code] += 1;
                seen[(start + code) / 64] |= 1 << ((start + code) % 64);
            }
        }
        let mut grams = Vec::with_capacity(seen.iter().map(|word| word.count_ones() as usize).sum());
        grams.extend(ones(&seen).map(|gram| {
            let block = usize::from(gram >= Self::BLOCKS[1]) + usize::from(gram >= Self::BLOCKS[2]);
            (gram as u16, (counts[gram] as f32 / (notes.len() - block) as f32).sqrt())
        }));
        Self { grams }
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

/// The places of the bits that are set, in order.
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        rest.take_while(|&word| word != 0).map(move |word| index * 64 + word.trailing_zeros() as usize)
    })
}
