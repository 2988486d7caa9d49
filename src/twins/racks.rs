//! The filed pieces by length, for comparing a piece with all that are about as long.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::crowd::{Crowd, SEATS};
use super::edits::{Pattern, lengths_near};
use super::fetch;
use super::profile::Profile;
use super::sketch::Sketches;

/// With this many candidates in a row, it is quicker to compare them all at once.
const CROWDED: usize = 32;

/// Each rack holds lengths within a sixteenth of each other, in the order of filing.
#[derive(Default)]
pub(super) struct Racks(Vec<Vec<Row>>);

/// Up to [`SEATS`] pieces of one rack.
#[derive(Default)]
pub(super) struct Row {
    pieces: Vec<u32>,
    sketches: Sketches,
    /// Made when it is first needed, which in most rows is never.
    crowd: OnceLock<Crowd>,
}

/// A length's rack, and the greatest length there.
fn rack(len: usize) -> (usize, usize) {
    let shift = (len / 16).max(1).ilog2() as usize;
    (16 * shift + (len >> shift), len | ((1 << shift) - 1))
}

impl Racks {
    pub(super) fn file(&mut self, piece: usize, Profile { symbols, sketch, .. }: &Profile) {
        let (rack, _) = rack(symbols.len());
        self.0.resize_with(self.0.len().max(rack + 1), Vec::new);
        let rows = &mut self.0[rack];
        if rows.last().is_none_or(|row| row.pieces.len() == SEATS) {
            rows.push(Row::default());
        }
        let row = rows.last_mut().expect("a row has room");
        if let Some(crowd) = row.crowd.get_mut() {
            crowd.seat(row.pieces.len(), symbols);
        }
        row.pieces.push(piece as u32);
        row.sketches.push(sketch, symbols.len());
    }

    fn near(&self, len: usize) -> impl Iterator<Item = &Vec<Row>> {
        let lengths = lengths_near(len);
        // Under nine notes, no edit is allowed.
        let end = if len < 9 { 0 } else { rack(*lengths.end()).0 + 1 };
        self.0.iter().take(end).skip(rack(*lengths.start()).0)
    }

    /// How many pieces [`Racks::rows`] holds.
    pub(super) fn count(&self, len: usize) -> usize {
        self.near(len)
            .filter_map(|rows| rows.split_last())
            .map(|(last, full)| full.len() * SEATS + last.pieces.len())
            .sum()
    }

    /// The rows that may hold edit twins of a piece of `len` notes, in order of their first pieces.
    pub(super) fn rows(&self, len: usize) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.near(len).flatten().collect();
        rows.sort_by_key(|row| row.first());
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
        let flow = self.sketches.candidates(counts, ours.symbols.len(), |seat| {
            candidates[count] = seat as u16;
            count += usize::from(is_wanted(piece(seat)));
            if count < CROWDED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if flow.is_continue() {
            let seats = candidates[..count].iter().map(|&seat| usize::from(seat));
            fetch(seats.clone().flat_map(|seat| symbols(seat).iter().step_by(64).copied()));
            return seats.filter(|&seat| ours.is_near(symbols(seat))).map(piece).collect();
        }
        let crowd = self.crowd.get_or_init(|| {
            let mut crowd = Crowd::new(rack(symbols(0).len()).1);
            (0..self.pieces.len()).for_each(|seat| crowd.seat(seat, symbols(seat)));
            crowd
        });
        crowd.near(ours.symbols).into_iter().map(piece).collect()
    }
}
