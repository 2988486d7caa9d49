//! How many of each label's melodies have each short run of notes. From these counts comes the chance of every next note.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Example;
use super::terms::positions;
use crate::melody::{Boundary, Note};

/// The most symbols in a run.
pub(crate) const LONGEST: usize = 6;
/// A run is kept only if this many melodies have it, so none is one melody's own.
const FEWEST: u32 = 3;
/// A run that no longer one needs is kept only if it moves the counts this far from a shorter one's, in nats.
const WORTH_KEEPING: f32 = 2.0;
/// How many observations the chance after a shorter context counts for.
const BACKOFF_WORTH: f32 = 20.0;
/// The chance of a symbol of which nothing is known.
const BLIND: f32 = 0.05;

const START: u8 = 1;
const END: u8 = 2;

/// How notes become symbols. Its number is the first byte of a run's key.
#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    /// Staff positions.
    Plain = 1,
    /// Those, and whether each starts a syllable.
    Sung = 2,
}

impl Spelling {
    /// A symbol for each note, between `START` and `END`. None is zero.
    fn symbols(self, notes: &[Note]) -> Vec<u8> {
        let starts = |note: &Note| matches!(self, Self::Sung) && note.boundary >= Boundary::Syllable;
        let symbol = |(position, note): (u8, &Note)| 2 * position.clamp(2, 127) + u8::from(starts(note));
        [START].into_iter().chain(positions(notes).into_iter().zip(notes).map(symbol)).chain([END]).collect()
    }

    /// A run as one number. Keys sort as words do, so a run comes just before those that go on from it.
    fn key(self, run: &[u8]) -> u64 {
        run.iter().fold(self as u64, |key, &symbol| key << 8 | u64::from(symbol)) << (56 - 8 * run.len())
    }
}

/// A melody up to the first section that closes on its final, after some length. Counted whole, long verses and many
/// stanzas would crowd out the plain melodies that most people bring.
fn first_period(notes: &[Note]) -> &[Note] {
    const SHORTEST: usize = 40;
    let closes =
        |&at: &usize| notes[at].boundary >= Boundary::Phrase && notes[at - 1].pitch == notes[notes.len() - 1].pitch;
    &notes[..(SHORTEST..notes.len()).find(closes).unwrap_or(notes.len())]
}

/// Each label's chance of a symbol after a context, from its chance after a shorter one.
fn refine(chances: &mut [f32], counts: &[u32], onward: &[f32]) {
    let refined =
        |chance: f32, count: u32, onward: f32| (count as f32 + BACKOFF_WORTH * chance) / (onward + BACKOFF_WORTH);
    // Rows are so short that the compiler would not use vector instructions unless they come in fours.
    let ((fours, rest), counts, onward) =
        (chances.as_chunks_mut::<4>(), counts.as_chunks::<4>(), onward.as_chunks::<4>());
    for (chances, (counts, onward)) in fours.iter_mut().zip(counts.0.iter().zip(onward.0)) {
        *chances = std::array::from_fn(|at| refined(chances[at], counts[at], onward[at]));
    }
    for (chance, (&count, &onward)) in rest.iter_mut().zip(counts.1.iter().zip(onward.1)) {
        *chance = refined(*chance, count, onward);
    }
}

/// How many symbols a key has.
fn length(key: u64) -> usize {
    7 - key.trailing_zeros() as usize / 8
}

/// The key of its first so many.
fn front(key: u64, symbols: usize) -> u64 {
    key & u64::MAX << (56 - 8 * symbols)
}

/// The runs in order of key. Each is the last shorter one and one more symbol, and a spelling is a run of none.
#[derive(Default)]
pub(crate) struct Formulas {
    pub(crate) lengths: Vec<u8>,
    pub(crate) symbols: Vec<u8>,
    /// By run, then label.
    pub(crate) counts: Vec<u32>,
    index: OnceLock<Index>,
}

struct Index {
    rows: FxHashMap<u64, u32>,
    /// By run, then label: the counts of all the runs that are it and one more symbol.
    onward: Vec<f32>,
}

/// Each label's log probability for a melody.
pub(crate) struct Likelihoods {
    /// That a melody starts with these notes.
    pub(crate) notes: Vec<f32>,
    /// That it then ends.
    pub(crate) end: Vec<f32>,
}

impl Formulas {
    pub(super) fn count(examples: &[Example], labels: usize) -> Self {
        let mut formulas = Self::default();
        for spelling in [Spelling::Plain, Spelling::Sung] {
            let mut runs: Vec<(u64, u32)> = Vec::new();
            for (example, at) in examples.iter().zip(0..) {
                let symbols = spelling.symbols(first_period(&example.notes));
                let from = |start: usize| &symbols[start..symbols.len().min(start + LONGEST)];
                runs.extend((0..symbols.len()).map(|start| (spelling.key(from(start)), at)));
            }
            runs.sort_unstable();
            formulas.grow(&runs, 0, examples, labels);
        }
        formulas.pruned(labels)
    }

    /// Adds the run of `symbols` symbols that these all start with, and then the runs that go on from it.
    fn grow(&mut self, runs: &[(u64, u32)], symbols: usize, examples: &[Example], labels: usize) {
        let mut holders: Vec<u32> = runs.iter().map(|&(_, example)| example).collect();
        // Notes and pairs count each time. Longer runs count once a melody, or a hymn's stanzas would make a formula.
        if symbols > 2 {
            holders.sort_unstable();
            holders.dedup();
        }
        let Some(&(key, _)) = runs.first().filter(|_| holders.len() >= FEWEST as usize) else { return };
        let mut counts = vec![0; labels];
        holders.iter().for_each(|&example| counts[examples[example as usize].label] += 1);
        self.push(symbols as u8, key.to_be_bytes()[symbols], &counts);
        let longer = &runs[runs.partition_point(|&(key, _)| length(key) <= symbols)..];
        for same in longer.chunk_by(|a, b| front(a.0, symbols + 1) == front(b.0, symbols + 1)) {
            self.grow(same, symbols + 1, examples, labels);
        }
    }

    fn push(&mut self, length: u8, symbol: u8, counts: &[u32]) {
        self.lengths.push(length);
        self.symbols.push(symbol);
        self.counts.extend(counts);
    }

    /// Drops all the ways on from a context together, where the context less its first symbol foretells them as well.
    fn pruned(self, labels: usize) -> Self {
        let (keys, index) = (Vec::from_iter(self.keys()), self.index());
        let row = |key: u64| index.rows[&key] as usize * labels;
        let context = |key: u64| front(key, length(key) - 1);
        let mut gains: FxHashMap<u64, f32> = FxHashMap::default();
        for &key in keys.iter().filter(|&&key| length(key) == LONGEST) {
            let shorter = key & 0xff << 56 | key << 16 >> 8;
            let (ours, theirs) = ([row(key), row(context(key))], [row(shorter), row(context(shorter))]);
            for label in 0..labels {
                let count = self.counts[ours[0] + label] as f32;
                let before = (self.counts[theirs[0] + label] as f32 + BACKOFF_WORTH * BLIND)
                    / (index.onward[theirs[1] + label] + BACKOFF_WORTH);
                let after = (count + BACKOFF_WORTH * before) / (index.onward[ours[1] + label] + BACKOFF_WORTH);
                *gains.entry(context(key)).or_default() += count * libm::logf(after / before);
            }
        }
        let mut kept = Self::default();
        for (at, &key) in keys.iter().enumerate() {
            if length(key) < LONGEST || gains[&context(key)] >= WORTH_KEEPING {
                kept.push(self.lengths[at], self.symbols[at], &self.counts[at * labels..][..labels]);
            }
        }
        kept
    }

    /// Refuses stored values that would give a panic or a meaningless score.
    pub(crate) fn checked(lengths: Vec<u8>, symbols: Vec<u8>, counts: Vec<u32>, labels: usize) -> Option<Self> {
        let formulas = Self { lengths, symbols, counts, index: OnceLock::new() };
        let Self { lengths, symbols, counts, .. } = &formulas;
        let is_sound = (symbols.len(), counts.len()) == (lengths.len(), lengths.len() * labels)
            && lengths.first() == Some(&0)
            && lengths.windows(2).all(|pair| usize::from(pair[1]) <= LONGEST.min(usize::from(pair[0]) + 1))
            && !symbols.contains(&0);
        is_sound.then_some(formulas)
    }

    fn keys(&self) -> impl Iterator<Item = u64> {
        self.lengths.iter().zip(&self.symbols).scan(0, |key, (&length, &symbol)| {
            let shift = 56 - 8 * u32::from(length);
            *key = (*key >> shift & !0xff | u64::from(symbol)) << shift;
            Some(*key)
        })
    }

    fn labels(&self) -> usize {
        self.counts.len() / self.lengths.len()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (labels, mut onward, mut last) = (self.labels(), vec![0.0; self.counts.len()], [0; LONGEST + 1]);
            for (row, (&length, counts)) in self.lengths.iter().zip(self.counts.chunks(labels)).enumerate() {
                last[usize::from(length)] = row;
                if let Some(before) = usize::from(length).checked_sub(1) {
                    let sums = &mut onward[last[before] * labels..];
                    sums.iter_mut().zip(counts).for_each(|(sum, &count)| *sum += count as f32);
                }
            }
            let mut rows = FxHashMap::with_capacity_and_hasher(self.lengths.len(), Default::default());
            rows.extend(self.keys().zip(0..));
            Index { rows, onward }
        })
    }

    pub(crate) fn likelihoods(&self, spelling: Spelling, notes: &[Note]) -> Likelihoods {
        let (index, labels, symbols) = (self.index(), self.labels(), spelling.symbols(notes));
        let row = |run: &[u8]| index.rows.get(&spelling.key(run)).map(|&row| row as usize * labels);
        // The rows of the runs that end on the symbol before, by length.
        let mut contexts = [None; LONGEST + 1];
        (contexts[0], contexts[1]) = (row(&[]), row(&[START]));
        let (mut logs, mut products, mut chances) = (vec![0.0; labels], vec![1.0; labels], vec![0.0; labels]);
        let unseen = vec![0; labels];
        for at in 1..symbols.len() {
            chances.fill(BLIND);
            let before = contexts;
            contexts[1..].fill(None);
            for (length, context) in before[..LONGEST].iter().map_while(|&context| context).enumerate() {
                let run = row(&symbols[at - length..=at]);
                contexts[length + 1] = run;
                let counts = run.map_or(&unseen[..], |run| &self.counts[run..][..labels]);
                refine(&mut chances, counts, &index.onward[context..][..labels]);
            }
            // A logarithm costs more than all the rest, so one serves eight notes.
            if at + 1 < symbols.len() {
                products
                    .iter_mut()
                    .zip(&chances)
                    .for_each(|(product, &chance)| *product *= f64::from(chance.max(1e-20)));
            }
            if at % 8 == 0 || at + 1 == symbols.len() {
                let flushed = products.iter_mut().map(|product| libm::log(std::mem::replace(product, 1.0)) as f32);
                logs.iter_mut().zip(flushed).for_each(|(log, more)| *log += more);
            }
        }
        Likelihoods { notes: logs, end: chances.into_iter().map(|chance| libm::logf(chance.max(1e-20))).collect() }
    }

    /// Each of the longest runs in a melody that is known: its notes, and how many melodies of each label have it.
    /// A run that is one note short includes the melody's start or its end.
    pub(crate) fn found(&self, notes: &[Note]) -> Vec<(Range<usize>, &[u32])> {
        let (index, labels, symbols) = (self.index(), self.labels(), Spelling::Plain.symbols(notes));
        let known = |(at, run): (usize, &[u8])| {
            let row = *index.rows.get(&Spelling::Plain.key(run))? as usize;
            Some((at.saturating_sub(1)..notes.len().min(at + LONGEST - 1), &self.counts[row * labels..][..labels]))
        };
        symbols.windows(LONGEST).enumerate().filter_map(known).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn notes(pitches: &[i8]) -> Vec<Note> {
        pitches.iter().map(|&pitch| Note::new(pitch, Boundary::Syllable)).collect()
    }

    fn example(label: usize, pitches: &[i8]) -> Example {
        Example { label, composed: false, notes: notes(pitches).into() }
    }

    #[test]
    fn a_run_that_few_melodies_have_is_not_kept() {
        let (shared, own) = ([2, 4, 5, 7, 9, 7], [12, 14, 16, 14, 12, 11].repeat(9));
        let mut examples = vec![example(1, &shared); 4];
        examples.extend([example(0, &own), example(0, &own), example(0, &shared)]);
        let formulas = Formulas::count(&examples, 2);
        assert_eq!(formulas.found(&notes(&own)), []);
        assert!(formulas.keys().all(|key| length(key) < 3 || !key.to_be_bytes()[1..].contains(&(2 * (60 + 16)))));
    }

    #[test]
    fn the_chances_of_all_that_may_come_next_sum_to_one_at_most() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut melody = |length| (0..length).map(|_| random.random_range(0..3)).collect::<Vec<i8>>();
        let examples: Vec<Example> = (0..200).map(|at| example(at % 2, &melody(4 + at % 9))).collect();
        let formulas = Formulas::count(&examples, 2);
        for length in 1..20 {
            let start = melody(length);
            let so_far = formulas.likelihoods(Spelling::Plain, &notes(&start));
            let then = |pitch| formulas.likelihoods(Spelling::Plain, &notes(&[&start[..], &[pitch]].concat())).notes[0];
            let total: f32 =
                (0..3).map(|pitch| (then(pitch) - so_far.notes[0]).exp()).sum::<f32>() + so_far.end[0].exp();
            assert!((0.97..1.001).contains(&total), "{start:?}: {total}");
        }
    }
}
