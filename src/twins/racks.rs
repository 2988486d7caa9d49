//! The filed pieces by length and scale, for comparing a piece with all that may be its edit twins.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::crowd::Crowd;
use super::edits::{Pattern, lengths_near};
use super::fetch;
use super::profile::Profile;
use super::seats::SEATS;
use super::sieve::Sieve;
use super::sketch::{Sketch, Sketches};

/// With this many candidates in a row, it is quicker to compare them all at once.
const CROWDED: usize = 32;
/// So many pieces of one scale and about one length get a rack of their own.
const OWN_RACK: usize = 128;
/// From this length on, a sieve does better than the sketches.
const SIEVED: usize = 384;

/// By [`size`]. The first rack of each size holds the scales that have none of their own.
pub(super) struct Racks(Vec<Vec<Rack>>);

/// Pieces of one size, in the order of filing.
#[derive(Default)]
struct Rack {
    /// No pitch class, in the first rack.
    scale: u16,
    /// The most of each count that any of them has, by which a piece in another scale passes them all by.
    ceiling: Sketch,
    count: usize,
    rows: Vec<Row>,
}

/// Up to [`SEATS`] pieces of one rack.
#[derive(Default)]
pub(super) struct Row {
    pieces: Vec<u32>,
    sketches: Sketches,
    /// These two are made when they are first needed, which in most rows is never.
    sieve: OnceLock<Sieve>,
    crowd: OnceLock<Crowd>,
}

/// Lengths within a sixteenth of each other are one size. Gives a length's size, and all the lengths of that size.
fn size(len: usize) -> (usize, RangeInclusive<usize>) {
    let shift = (len / 16).max(1).ilog2() as usize;
    (16 * shift + (len >> shift), len >> shift << shift..=len | ((1 << shift) - 1))
}

impl Racks {
    /// Empty racks, for these pieces.
    pub(super) fn new(profiles: &[Profile]) -> Self {
        let (mut sizes, mut counts) = (Vec::new(), FxHashMap::default());
        for &Profile { ref symbols, scale, .. } in profiles {
            let (size, _) = size(symbols.len());
            sizes.resize_with(sizes.len().max(size + 1), || vec![Rack::default()]);
            if *counts.entry((size, scale)).and_modify(|count| *count += 1).or_insert(1) == OWN_RACK {
                sizes[size].push(Rack { scale, ..Rack::default() });
            }
        }
        Self(sizes)
    }

    pub(super) fn file(&mut self, piece: usize, Profile { symbols, sketch, scale, .. }: &Profile) {
        let racks = &mut self.0[size(symbols.len()).0];
        let own = racks.iter().position(|rack| rack.scale == *scale);
        let Rack { ceiling, count, rows, .. } = &mut racks[own.unwrap_or(0)];
        if *count % SEATS == 0 {
            rows.push(Row::default());
        }
        ceiling.raise_to(sketch);
        let (row, seat) = (&mut rows[*count / SEATS], *count % SEATS);
        row.sieve.get_mut().into_iter().for_each(|sieve| sieve.seat(seat, symbols));
        row.crowd.get_mut().into_iter().for_each(|crowd| crowd.seat(seat, symbols));
        row.pieces.push(piece as u32);
        row.sketches.push(sketch, symbols.len());
        *count += 1;
    }

    fn near(&self, Profile { symbols, sketch, .. }: &Profile) -> impl Iterator<Item = &Rack> {
        let (len, lengths) = (symbols.len(), lengths_near(symbols.len()));
        // Under nine notes, no edit is allowed.
        let end = if len < 9 { 0 } else { size(*lengths.end()).0 + 1 };
        let racks = self.0.iter().take(end).skip(size(*lengths.start()).0).flatten();
        racks.filter(move |rack| rack.scale == 0 || sketch.may_be_near_any(&rack.ceiling, len))
    }

    /// How many pieces [`Racks::rows`] holds.
    pub(super) fn count(&self, ours: &Profile) -> usize {
        self.near(ours).map(|rack| rack.count).sum()
    }

    /// The rows that may hold edit twins of a piece, in order of their first pieces.
    pub(super) fn rows(&self, ours: &Profile) -> Vec<&Row> {
        let mut rows = Vec::with_capacity(32);
        self.near(ours).for_each(|rack| rows.extend(&rack.rows));
        rows.sort_unstable_by_key(|row| row.first());
        rows
    }
}

impl Row {
    pub(super) fn first(&self) -> usize {
        self.pieces[0] as usize
    }

    /// Edit twins in this row: all that are wanted, and perhaps others.
    pub(super) fn near(
        &self,
        ours: &Pattern,
        counts: &[(u8, u8)],
        profiles: &[Profile],
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Vec<usize> {
        let piece = |seat: usize| self.pieces[seat] as usize;
        let symbols = |seat: usize| &*profiles[piece(seat)].symbols;
        let (mut candidates, mut count) = ([0u16; CROWDED], 0);
        let take = |seat: usize| {
            candidates[count] = seat as u16;
            count += usize::from(is_wanted(piece(seat)));
            if count < CROWDED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        // A sieve is as large for a few pieces as for a full row.
        let flow = if ours.symbols.len() >= SIEVED && self.pieces.len() >= CROWDED / 2 {
            let sieve = self.sieve.get_or_init(|| {
                let mut sieve = Sieve::new(size(symbols(0).len()).1);
                (0..self.pieces.len()).for_each(|seat| sieve.seat(seat, symbols(seat)));
                sieve
            });
            sieve.candidates(ours.symbols).iter().try_for_each(take)
        } else {
            self.sketches.candidates(counts, ours.symbols.len(), take)
        };
        if flow.is_continue() {
            let seats = candidates[..count].iter().map(|&seat| usize::from(seat));
            fetch(seats.clone().flat_map(|seat| symbols(seat).iter().step_by(64).copied()));
            return seats.filter(|&seat| ours.is_near(symbols(seat))).map(piece).collect();
        }
        let crowd = self.crowd.get_or_init(|| {
            let mut crowd = Crowd::new(*size(symbols(0).len()).1.end());
            (0..self.pieces.len()).for_each(|seat| crowd.seat(seat, symbols(seat)));
            crowd
        });
        crowd.near(ours.symbols).iter().map(piece).collect()
    }
}
