//! The index that phrases are looked for in: a collection's notes end to end, with a bitmap for each different note.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::melody::Boundary;
use crate::tradition::Place;

/// The words of a bitmap that are scanned at a time, which fit the processor's first cache.
const CHUNK: usize = 256;

/// Notes of one piece with no gap among them.
pub(super) struct Stretch {
    /// Where it starts in the text.
    start: u32,
    pub(super) piece: u32,
    /// Its notes in the piece.
    pub(super) notes: Range<u32>,
}

/// What counts as a repeat of the note before, and is left out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeats {
    Kept,
    SamePitch,
    SameClass,
}

impl Repeats {
    pub(super) fn hold(self, before: Place, place: Place) -> bool {
        let apart = i32::from(place.pitch) - i32::from(before.pitch);
        [false, apart == 0, apart % 12 == 0][self as usize]
    }
}

#[derive(Default)]
pub(super) struct Text {
    /// The different notes, which the symbols number.
    pub(super) alphabet: Vec<Place>,
    symbols: Vec<u16>,
    /// Each symbol's first note in its piece. It is empty where repeats are kept.
    origins: Vec<u32>,
    stretches: Vec<Stretch>,
    bitmaps: Vec<Vec<u64>>,
}

/// For each note of a phrase, whether each symbol of the alphabet is the same note.
pub(super) type Pattern = Vec<Vec<bool>>;

impl Text {
    /// From melodies, each with its piece's number.
    pub(super) fn new<M: Iterator<Item = (Place, Boundary)>>(
        melodies: impl Iterator<Item = (u32, M)>,
        repeats: Repeats,
    ) -> Self {
        let (mut text, mut numbers) = (Self::default(), FxHashMap::default());
        for (piece, melody) in melodies {
            let mut before = None;
            for (note, (place, boundary)) in (0..).zip(melody) {
                if note == 0 || boundary == Boundary::Gap {
                    text.stretches.push(Stretch { start: text.symbols.len() as u32, piece, notes: note..note });
                    before = None;
                }
                text.stretches.last_mut().expect("the first note starts one").notes.end += 1;
                if !before.replace(place).is_some_and(|before| repeats.hold(before, place)) {
                    text.symbols.push(*numbers.entry(place).or_insert_with(|| {
                        text.alphabet.push(place);
                        text.alphabet.len() as u16 - 1
                    }));
                    text.origins.extend((repeats != Repeats::Kept).then_some(note));
                }
            }
        }
        text.bitmaps = vec![vec![0; text.symbols.len().div_ceil(64)]; text.alphabet.len()];
        for (at, &symbol) in text.symbols.iter().enumerate() {
            text.bitmaps[usize::from(symbol)][at / 64] |= 1 << (at % 64);
        }
        text
    }

    /// For each note at which the pattern can end within so many edits, gives the stretch, the notes and the edits of the
    /// best such match that `may` allows. That is told whether a match starts and ends its stretch.
    pub(super) fn find(
        &self,
        pattern: &Pattern,
        edits: usize,
        may: impl Fn(&Stretch, bool, bool) -> bool,
        mut each: impl FnMut(&Stretch, Range<usize>, usize),
    ) {
        let (mut current, mut band) = (0, vec![0; 2 * edits + 2]);
        self.ends(pattern, edits, &mut |end| {
            current = self.stretch_with(end - 1, current);
            let stretch = &self.stretches[current];
            let first = stretch.start as usize;
            let last = self.stretches.get(current + 1).map_or(self.symbols.len(), |next| next.start as usize);
            if !may(stretch, end - first <= pattern.len() + edits, end == last) {
                return;
            }
            distances(pattern, &self.symbols[first..end], &mut band);
            let lengths = (pattern.len() - edits..=end - first).zip(&band[..=2 * edits]);
            let allowed =
                lengths.filter(|&(length, &cost)| cost <= edits && may(stretch, end - length == first, end == last));
            if let Some((length, &cost)) = allowed.min_by_key(|&(length, &cost)| (cost, length.abs_diff(pattern.len())))
            {
                let note = |at: usize| match self.origins.get(at) {
                    _ if at == last => stretch.notes.end as usize,
                    Some(&origin) => origin as usize,
                    None => stretch.notes.start as usize + at - first,
                };
                each(stretch, note(end - length)..note(end), cost);
            }
        });
    }

    /// The stretch that holds a place of the text, which is no earlier than `from` and mostly near it.
    fn stretch_with(&self, at: usize, from: usize) -> usize {
        let (later, mut reach) = (&self.stretches[from..], 1);
        while later.get(reach).is_some_and(|stretch| stretch.start as usize <= at) {
            reach *= 2;
        }
        from + later[..reach.min(later.len())].partition_point(|stretch| stretch.start as usize <= at) - 1
    }

    /// Every place at which a match could end, were there no gaps. This is Wu and Manber's automaton turned on its
    /// side: a bit is a place in the text, so that one instruction advances hundreds of places.
    fn ends(&self, pattern: &Pattern, edits: usize, each: &mut dyn FnMut(usize)) {
        let bitmaps =
            |same: &Vec<bool>| Vec::from_iter(self.bitmaps.iter().zip(same).filter(|it| *it.1).map(|it| it.0));
        let wanted: Vec<Vec<&Vec<u64>>> = pattern.iter().map(bitmaps).collect();
        let (words, lead) = (self.symbols.len().div_ceil(64), (pattern.len() + edits).div_ceil(64));
        let width = 1 + lead + CHUNK;
        // For each number of edits, where the pattern so far can end. The first word stands for what came before.
        let (mut old, mut new, mut same) = (vec![0; (edits + 1) * width], vec![0; (edits + 1) * width], vec![0; width]);
        for start in (0..words).step_by(CHUNK) {
            let span = start.saturating_sub(lead)..words.min(start + CHUNK);
            old.fill(u64::MAX);
            for (done, bitmaps) in (1..).zip(&wanted) {
                let same = match bitmaps[..] {
                    [only] => &only[span.clone()],
                    _ => {
                        same.fill(0);
                        for bitmap in bitmaps {
                            same.iter_mut().zip(&bitmap[span.clone()]).for_each(|(all, word)| *all |= word);
                        }
                        &same[..span.len()]
                    }
                };
                advance(&old, &mut new, width, same, done);
                std::mem::swap(&mut old, &mut new);
            }
            for (word, &bits) in span.clone().zip(&old[edits * width + 1..]).skip(start - span.start) {
                let mut bits = bits;
                while bits != 0 {
                    let end = 64 * word + bits.trailing_zeros() as usize + 1;
                    bits &= bits - 1;
                    if end <= self.symbols.len() {
                        each(end);
                    }
                }
            }
        }
    }
}

/// Takes one more note of the pattern, which makes `done` of them.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn advance(old: &[u64], new: &mut [u64], width: usize, same: &[u64], done: usize) {
    let words = same.len();
    let after = |row: &[u64], word: usize| row[word + 1] << 1 | row[word] >> 63;
    for edits in 0..old.len() / width {
        let (finished, row) = new.split_at_mut(edits * width);
        let (row, before) = (&mut row[..words + 1], &old[edits * width..][..words + 1]);
        row[0] = if done <= edits { u64::MAX } else { 0 };
        if edits == 0 {
            (0..words).for_each(|word| row[word + 1] = after(before, word) & same[word]);
            continue;
        }
        let [dropped, added] = [old, finished].map(|rows| &rows[(edits - 1) * width..][..words + 1]);
        for word in 0..words {
            row[word + 1] =
                after(before, word) & same[word] | dropped[word + 1] | after(dropped, word) | after(added, word);
        }
    }
}

/// The edit distances from the pattern to the ends of `text` that are about as long, shortest first. The band has a
/// cell for each such length, and one to spare.
fn distances(pattern: &Pattern, text: &[u16], band: &mut [usize]) {
    const FAR: usize = usize::MAX / 2;
    let edits = band.len() / 2 - 1;
    band.iter_mut().enumerate().for_each(|(cell, cost)| *cost = cell.checked_sub(edits).unwrap_or(FAR));
    band[2 * edits + 1] = FAR;
    for (done, same) in (1_usize..).zip(pattern.iter().rev()) {
        let mut shorter = FAR;
        for cell in 0..=2 * edits {
            let symbol = text.get((text.len() + edits).wrapping_sub(done + cell));
            let changed = symbol.map_or(FAR, |&symbol| band[cell] + usize::from(!same[usize::from(symbol)]));
            shorter = changed.min(band[cell + 1].min(shorter) + 1);
            band[cell] = shorter;
        }
    }
}
