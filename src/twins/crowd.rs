//! The edit rule between one melody and hundreds at once, each of which has one bit of every word.
//!
//! This is for pieces so alike that nothing but the distance itself tells them apart.

use std::collections::BTreeMap;

use super::edits::{allowed, lengths_near};
use super::seats::{ALL, NONE, Seats, Spares};

pub(super) struct Crowd {
    /// For each symbol that occurs, and each place from `-margin` on, the melodies that have it there.
    places: Vec<Vec<Seats>>,
    margin: usize,
    /// The places of any other symbol.
    nowhere: Vec<Seats>,
    /// The melodies of each length.
    lengths: BTreeMap<usize, Seats>,
}

/// One diagonal of the tables of distances.
#[derive(Clone, Copy)]
struct Diagonal {
    /// The tables whose cell on it is one more, and one less, than the cell above.
    up: Seats,
    down: Seats,
    /// The tables whose last corner is on it.
    goal: Seats,
}

impl Crowd {
    /// An empty crowd, for melodies of up to `longest` notes.
    pub(super) fn new(longest: usize) -> Self {
        // The band overhangs each end by at most the edits allowed against the longest possible twin.
        let margin = longest / 9 + 1;
        Self {
            places: vec![Vec::new(); 128],
            margin,
            nowhere: vec![NONE; longest + 2 * margin],
            lengths: BTreeMap::new(),
        }
    }

    pub(super) fn seat(&mut self, seat: usize, symbols: &[u8]) {
        self.lengths.entry(symbols.len()).or_insert(NONE).insert(seat);
        for (place, &symbol) in (self.margin..).zip(symbols) {
            let places = &mut self.places[usize::from(symbol)];
            places.resize(self.nowhere.len(), NONE);
            places[place].insert(seat);
        }
    }

    /// The seats that hold edit twins of a melody.
    pub(super) fn near(&self, symbols: &[u8]) -> Seats {
        let (len, lengths) = (symbols.len(), self.lengths.range(lengths_near(symbols.len())));
        // The edits left once the lengths are made equal. A path needs two of them to stray by one diagonal.
        let spare = |theirs: usize| allowed(len, theirs) - len.abs_diff(theirs);
        // Diagonals are numbered by the length that ends on them.
        let (mut first, mut last) = (len, len);
        for (&theirs, _) in lengths.clone() {
            first = first.min(len.min(theirs) - spare(theirs) / 2);
            last = last.max(len.max(theirs) + spare(theirs) / 2);
        }
        let start = |theirs| if theirs < len { (NONE, ALL) } else { (ALL, NONE) };
        let mut band: Vec<_> =
            (first..last + 1).map(start).map(|(up, down)| Diagonal { up, down, goal: NONE }).collect();
        let mut spares = Spares::new(self.margin);
        for (&theirs, &seats) in lengths {
            band[theirs - first].goal = seats;
            spares.grant(seats, spare(theirs));
        }
        if spares.alive == NONE { NONE } else { survivors(self, symbols, self.margin + first - len, &mut band, spares) }
    }
}

/// Slides the band, whose top is at place `top`, down the tables. Distances never fall along a diagonal, so a seat is
/// out once the distance on its goal has risen more often than it has spare edits.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn survivors(crowd: &Crowd, symbols: &[u8], top: usize, band: &mut [Diagonal], mut spares: Spares) -> Seats {
    for (top, &symbol) in (top..).zip(symbols) {
        let places = &crowd.places[usize::from(symbol)];
        let places = &(if places.is_empty() { &crowd.nowhere } else { places })[top..][..band.len()];
        // The tables whose cell in the row above is no more, and is less, than the cell to its left.
        let (mut stays, mut falls, mut edited) = (ALL, NONE, NONE);
        for (at, equal) in places.iter().enumerate() {
            let Diagonal { up, down, goal } = band[at];
            let level = equal.or(down).or(falls);
            // In the next column, this row is one diagonal higher.
            if at > 0 {
                band[at - 1].up = stays.but(level).or(falls);
                band[at - 1].down = level.but(stays);
            }
            (stays, falls, edited) = (level.or(up).but(down), level.and(up), edited.or(goal.but(level)));
        }
        if !spares.spend(edited) {
            break;
        }
    }
    spares.alive
}
