//! What the learned classifier sees in a melody: its n-grams, and features anchored on its final, range and sections.

use crate::melody::fingerprint::occurring;
use crate::melody::{Boundary, Note};

/// The version of the terms. Artifacts store their hashes, so any change to them needs a new one, beside the old.
pub(super) const SCHEMA: u32 = 1;

/// The longest n-gram.
const LONGEST: usize = 5;

/// A term is a hash of this many bits: few enough to store in three bytes, enough that few collide.
pub(super) const BITS: u32 = 28;

/// The kinds of term. Their order is part of the schema.
#[derive(Clone, Copy)]
enum Kind {
    Gram,
    GramWithFinal,
    Opening,
    OpeningWithFinal,
    Close,
    Ambitus,
    Place,
    Share,
    Syllable,
    SyllablePair,
    WordEnd,
    SectionOpening,
    SectionClose,
    SectionAmbitus,
}

/// A hash that grows a symbol at a time.
#[derive(Clone, Copy)]
struct Term(u64);

impl Term {
    fn of(kind: Kind) -> Self {
        Self(0).then(kind as u8)
    }

    fn then(self, symbol: u8) -> Self {
        Self((self.0.rotate_left(23) ^ (u64::from(symbol) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn all(self, symbols: &[u8]) -> Self {
        symbols.iter().fold(self, |term, &symbol| term.then(symbol))
    }

    fn hash(self) -> u32 {
        (self.0 >> (64 - BITS)) as u32
    }
}

/// The place on the staff: scribes disagree on flats far more than on notes.
pub(super) fn position(note: &Note) -> u8 {
    note.symbol().wrapping_sub(note.accidental as u8)
}

pub(super) fn positions(notes: &[Note]) -> Vec<u8> {
    notes.iter().map(position).collect()
}

/// A hash for each run of six staff positions, below `bound`, which is a power of two.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl"))]
pub(super) fn hash_passages(staff: &[u8], bound: usize) -> Vec<u32> {
    let count = staff.len().saturating_sub(5);
    let (mut hashes, symbols) = (vec![0; count], [0, 1, 2, 3, 4, 5].map(|at| &staff[at.min(staff.len())..][..count]));
    for at in 0..count {
        let term = symbols.iter().fold(Term::of(Kind::Gram), |term, symbols| term.then(symbols[at]));
        hashes[at] = term.hash() & (bound as u32 - 1);
    }
    hashes
}

struct Bag(Vec<u32>);

impl Bag {
    fn plain(&mut self, term: Term) {
        self.0.push(term.hash());
    }

    /// An anchored term counts eight times, so that hundreds of n-grams don't drown it.
    fn anchored(&mut self, term: Term) {
        self.0.extend([term.hash(); 8]);
    }

    /// From each note in turn, the runs of one to `N` notes.
    fn grams<const N: usize>(&mut self, start: Term, symbols: &[u8]) {
        let grown = |term: &mut Term, symbol: u8| {
            *term = term.then(symbol);
            term.hash()
        };
        self.0.extend(symbols.array_windows::<N>().flat_map(|run| {
            let mut term = start;
            run.map(|symbol| grown(&mut term, symbol))
        }));
        for from in symbols.len().saturating_sub(N - 1)..symbols.len() {
            self.0.extend(symbols[from..].iter().scan(start, |term, &symbol| Some(grown(term, symbol))));
        }
    }

    /// The first one, two and up to six different notes.
    fn prefixes<'a>(&mut self, mut term: Term, symbols: impl Iterator<Item = &'a u8>) {
        let mut before = None;
        for &symbol in symbols.filter(|&symbol| before.replace(symbol) != Some(symbol)).take(6) {
            term = term.then(symbol);
            self.anchored(term);
        }
    }

    /// Each note and each move, with the third of the melody that it is in.
    fn places(&mut self, term: Term, symbols: &[u8]) {
        let mut moving = symbols.to_vec();
        moving.dedup();
        for (at, pair) in moving.windows(2).enumerate() {
            let from = term.all(&[(at * 3 / moving.len()) as u8, pair[0]]);
            self.plain(from);
            self.plain(from.then(pair[1]));
        }
    }

    /// Each note, once for every level that its share of the melody passes.
    fn shares(&mut self, term: Term, symbols: &[u8]) {
        let mut counts = [0; 256];
        symbols.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
        for (symbol, count) in occurring(&counts) {
            let passed = [0, 3, 7, 12, 20, 30]
                .into_iter()
                .filter(|&percent| count as usize * 100 > usize::from(percent) * symbols.len());
            passed.for_each(|percent: u8| self.plain(term.all(&[symbol as u8, percent])));
        }
    }

    /// The lowest and highest notes, apart and together.
    fn ambitus(&mut self, term: Term, symbols: &[u8]) {
        let (low, high) = symbols.iter().fold((u8::MAX, 0), |(low, high), &symbol| (low.min(symbol), high.max(symbol)));
        [[low, 0], [0, high], [low, high]].iter().for_each(|ends| self.anchored(term.all(ends)));
    }
}

/// Every term of a melody, as often as it occurs.
pub(super) fn terms(notes: &[Note]) -> Vec<u32> {
    let mut bag = Bag(Vec::with_capacity(notes.len() * 12 + 768));
    let Some(last) = notes.last().map(|note| note.symbol()) else { return bag.0 };
    let staff = positions(notes);
    let pitches: Vec<u8> = notes.iter().map(|note| note.symbol()).collect();
    bag.grams::<LONGEST>(Term::of(Kind::Gram), &staff);
    bag.grams::<3>(Term::of(Kind::GramWithFinal).then(last), &pitches);
    bag.prefixes(Term::of(Kind::Opening), staff.iter());
    bag.prefixes(Term::of(Kind::OpeningWithFinal).then(last), staff.iter());
    bag.prefixes(Term::of(Kind::Close), staff.iter().rev());
    bag.ambitus(Term::of(Kind::Ambitus).then(last), &staff);
    bag.ambitus(Term::of(Kind::Ambitus).all(&[last, 0]), &staff[..staff.len().min(10)]);
    bag.places(Term::of(Kind::Place).then(last), &staff);
    bag.shares(Term::of(Kind::Share).then(last), &staff);

    let units = |boundary: Boundary| {
        let mut rest = staff.as_slice();
        notes.chunk_by(move |_, next| next.boundary < boundary).filter_map(move |unit| rest.split_off(..unit.len()))
    };
    units(Boundary::Syllable).for_each(|syllable| bag.plain(Term::of(Kind::Syllable).all(syllable)));
    for (first, second) in units(Boundary::Syllable).zip(units(Boundary::Syllable).skip(1)) {
        bag.plain(Term::of(Kind::SyllablePair).all(first).then(0).all(second));
    }
    units(Boundary::Word).for_each(|word| bag.plain(Term::of(Kind::WordEnd).all(&[last, word[word.len() - 1]])));
    // A responsory's respond and verse each have their own cadences and range.
    if units(Boundary::Phrase).nth(1).is_some() {
        for (place, section) in (0..2).zip(units(Boundary::Phrase)) {
            bag.prefixes(Term::of(Kind::SectionOpening).then(place), section.iter());
            bag.prefixes(Term::of(Kind::SectionClose).then(place), section.iter().rev());
            bag.ambitus(Term::of(Kind::SectionAmbitus).all(&[place, section[section.len() - 1]]), section);
        }
    }
    bag.0
}
