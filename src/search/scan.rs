//! The index that phrases are looked for in: a collection's notes end to end, with a bitmap for each different note.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Bitmap, CHUNK, EMPTY, Rows, mark};
use crate::melody::Boundary;
use crate::tradition::Place;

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
    /// By chunk, then symbol.
    bitmaps: Vec<Vec<Bitmap>>,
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
        for symbols in text.symbols.chunks(CHUNK) {
            let mut bitmaps = vec![EMPTY; text.alphabet.len()];
            symbols.iter().enumerate().for_each(|(at, &symbol)| mark(&mut bitmaps[usize::from(symbol)], at));
            text.bitmaps.push(bitmaps);
        }
        text
    }

    /// For each pattern and each note at which it can end within so many edits, gives the pattern's place, the stretch,
    /// the notes and the edits of the best such match that `may` allows. That is told whether a match starts and ends
    /// its stretch. The matches are in no order.
    pub(super) fn find(
        &self,
        patterns: &[Pattern],
        edits: usize,
        may: impl Fn(&Stretch, bool, bool) -> bool,
        mut each: impl FnMut(usize, &Stretch, Range<usize>, usize),
    ) {
        let mut band = vec![0; 2 * edits + 2];
        let mut settle = |number: usize, current: usize, end: usize| {
            let (pattern, stretch) = (&patterns[number], &self.stretches[current]);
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
                each(number, stretch, note(end - length)..note(end), cost);
            }
        };
        let mut automata: Vec<_> = patterns.iter().map(|pattern| Automaton::new(pattern, edits)).collect();
        let (mut rows, mut from) = (Rows::new(edits), 0);
        // All patterns take a chunk while it is in the cache.
        for (start, bitmaps) in (0..).step_by(CHUNK).zip(&self.bitmaps) {
            from = self.stretch_with(start, from);
            for (number, automaton) in automata.iter_mut().enumerate() {
                automaton.scan(bitmaps, &mut rows, |at| {
                    if start + at < self.symbols.len() {
                        settle(number, self.stretch_with(start + at, from), start + at + 1);
                    }
                });
            }
        }
    }

    /// The stretch that holds a place of the text. It is no earlier than the stretch `from`, and mostly near it.
    fn stretch_with(&self, at: usize, from: usize) -> usize {
        let (later, mut reach) = (&self.stretches[from..], 1);
        while later.get(reach).is_some_and(|stretch| stretch.start as usize <= at) {
            reach *= 2;
        }
        from + later[..reach.min(later.len())].partition_point(|stretch| stretch.start as usize <= at) - 1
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
