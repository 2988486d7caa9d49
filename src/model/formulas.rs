//! How many of each label's melodies have each short run of notes. From these counts comes the chance of every next note.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Example;
use super::terms::positions;
pub(crate) use super::trie::LONGEST;
use super::trie::{BLIND, ByLabel, Trie, refine};
use crate::melody::{Boundary, Note};

/// A run is kept only if this many melodies have it, so none is one melody's own.
const FEWEST: u32 = 3;
/// A run that no longer one needs is kept only if it moves the counts this far from a shorter one's, in nats.
const WORTH_KEEPING: f32 = 2.0;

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
    trie: OnceLock<Trie>,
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
        let keys = Vec::from_iter(self.keys());
        let context = |key: u64| front(key, length(key) - 1);
        let counts: FxHashMap<u64, &[u32]> = keys.iter().copied().zip(self.counts.chunks(labels)).collect();
        let (mut onward, mut gains) = (FxHashMap::<u64, ByLabel>::default(), FxHashMap::<u64, f32>::default());
        for &key in keys.iter().filter(|&&key| length(key) >= LONGEST - 1) {
            let sums = onward.entry(context(key)).or_default();
            sums.iter_mut().zip(counts[&key]).for_each(|(sum, &count)| *sum += count as f32);
        }
        for &key in keys.iter().filter(|&&key| length(key) == LONGEST) {
            let shorter = key & 0xff << 56 | key << 16 >> 8;
            let [ours, theirs] = [key, shorter].map(|key| (counts[&key], onward[&context(key)]));
            for label in 0..labels {
                let count = ours.0[label] as f32;
                let before = refine(BLIND, theirs.0[label] as f32, theirs.1[label]);
                let after = refine(before, count, ours.1[label]);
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
        let formulas = Self { lengths, symbols, counts, trie: OnceLock::new() };
        let Self { lengths, symbols, counts, .. } = &formulas;
        let is_sound = (symbols.len(), counts.len()) == (lengths.len(), lengths.len() * labels)
            && labels <= ByLabel::<f32>::default().len()
            && lengths.first() == Some(&0)
            && lengths.windows(2).all(|pair| usize::from(pair[1]) <= LONGEST.min(usize::from(pair[0]) + 1))
            && !symbols.contains(&0)
            && formulas.keys().is_sorted_by(|a, b| a < b);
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

    fn trie(&self) -> &Trie {
        self.trie.get_or_init(|| Trie::new(&self.lengths, &self.symbols, &self.counts))
    }

    pub(crate) fn likelihoods(&self, spelling: Spelling, notes: &[Note]) -> Likelihoods {
        let chances = self.trie().chances(spelling as u8, &spelling.symbols(notes));
        let (end, chances) = chances.split_last().expect("a melody has an end");
        let mut logs = ByLabel::default();
        // A logarithm costs more than all the rest, so one serves eight notes.
        for eight in chances.chunks(8) {
            let times = |products: ByLabel<f64>, chances: &ByLabel| {
                std::array::from_fn(|label| products[label] * f64::from(chances[label].max(1e-20)))
            };
            let products = eight.iter().fold([1.0; _], times);
            logs = std::array::from_fn(|label| logs[label] + libm::log(products[label]) as f32);
        }
        let end = end[..self.labels()].iter().map(|chance| libm::logf(chance.max(1e-20))).collect();
        Likelihoods { notes: logs[..self.labels()].into(), end }
    }

    /// Each of the longest runs in a melody that is known: its notes, and how many melodies of each label have it.
    /// A run that is one note short includes the melody's start or its end.
    pub(crate) fn found(&self, notes: &[Note]) -> Vec<(Range<usize>, &[u32])> {
        let (labels, symbols) = (self.labels(), Spelling::Plain.symbols(notes));
        let known = |(at, row): (usize, usize)| {
            (at.saturating_sub(1)..notes.len().min(at + LONGEST - 1), &self.counts[row * labels..][..labels])
        };
        self.trie().longest(Spelling::Plain as u8, &symbols).map(known).collect()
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
    fn the_trie_gives_the_chances_of_refining_through_every_known_context() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for pitches in [2, 4, 50] {
            let mut melody = |length| (0..length).map(|_| random.random_range(0..pitches)).collect::<Vec<i8>>();
            let examples: Vec<Example> = (0..300).map(|at| example(at % 3, &melody(1 + at % 40))).collect();
            let formulas = Formulas::count(&examples, 3);
            let counts: FxHashMap<u64, &[u32]> = formulas.keys().zip(formulas.counts.chunks(3)).collect();
            for (length, spelling) in (1..30).zip([Spelling::Plain, Spelling::Sung].into_iter().cycle()) {
                let symbols = spelling.symbols(&notes(&[melody(length), vec![60], melody(length % 4)].concat()));
                let count = |run: &[u8]| counts.get(&spelling.key(run)).map(|counts| counts[1] as f32);
                let chance = |at: usize| {
                    let starts = (at.saturating_sub(LONGEST - 1)..=at).rev();
                    starts.take_while(|&start| count(&symbols[start..at]).is_some()).fold(BLIND, |chance, start| {
                        let then = |symbol| count(&[&symbols[start..at], &[symbol]].concat());
                        refine(chance, then(symbols[at]).unwrap_or(0.0), (1..=255).filter_map(then).sum())
                    })
                };
                let found = formulas.trie().chances(spelling as u8, &symbols).into_iter().map(|chances| chances[1]);
                assert_eq!(Vec::from_iter(found), Vec::from_iter((1..symbols.len()).map(chance)));
            }
        }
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
