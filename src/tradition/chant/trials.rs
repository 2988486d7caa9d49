//! Chants cut short, and melodies that are no chant, for the eval.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::readings::weighed;
use crate::melody::{Melody, Note, Piece, Tradition, white_key};
use crate::tradition::Trial;

pub(super) static TRIALS: [Trial; 4] = [
    Trial { name: "cut to 8 notes", change: |piece, _, _| cut(piece, 8) },
    Trial { name: "cut to a half", change: |piece, _, _| cut(piece, weighed(&piece.reading).len() / 2) },
    Trial {
        name: "random notes",
        change: |piece, _, seed| made_up(piece, seed, |random, _| random.random_range(0..KEYS)),
    },
    Trial {
        name: "a random walk",
        change: |piece, _, seed| {
            made_up(piece, seed, |random, at| random.random_range(at.saturating_sub(2)..KEYS.min(at + 3)))
        },
    },
];

/// The white keys from middle C that a made-up melody may have: Volpiano's `c` to `m`.
const KEYS: usize = 10;

fn piece_of(notes: Vec<Note>) -> Piece {
    Melody { tradition: Tradition::Chant, notes }.into()
}

fn cut(piece: &Piece, length: usize) -> Option<Piece> {
    let notes = weighed(&piece.reading).get(..length).filter(|notes| !notes.is_empty())?;
    Some(Piece { label: piece.label.clone(), ..piece_of(notes.to_vec()) })
}

/// A melody with the chant's syllables, whose every key is drawn from the one before.
fn made_up(piece: &Piece, seed: u64, next: fn(&mut Xoshiro256PlusPlus, usize) -> usize) -> Option<Piece> {
    let (mut random, mut key) = (Xoshiro256PlusPlus::seed_from_u64(seed), 4);
    let note = |note: &Note| {
        key = next(&mut random, key);
        Note::new(white_key(key as i32) as i8, note.boundary)
    };
    Some(piece_of(weighed(&piece.reading).iter().map(note).collect()))
}
