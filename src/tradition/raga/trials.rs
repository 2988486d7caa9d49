//! Made-up melodies for the eval, which should get no answer.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::melody::{Boundary, Melody, Note, Piece};
use crate::model::{Label, Swaras};

/// A walk as long as the piece, mostly by step, on a scale of five to seven notes that no raga has, with or without its weak ones.
pub(in crate::tradition) fn on_no_scale(
    piece: &Piece,
    ragas: &[Label],
    seed: u64,
    spell: fn(Note) -> Note,
) -> Option<Piece> {
    crate::beyond_answers();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let is_known = |scale: Swaras| {
        ragas.iter().any(|raga| {
            raga.scale().without(raga.weak).without(scale).with(scale.without(raga.forbidden.others())).len() == 0
        })
    };
    let scales = std::iter::repeat_with(|| Swaras(random.random_range(0..4096) | 1)).take(1000);
    let scale: Vec<usize> = scales.filter(|it| (5..=7).contains(&it.len())).find(|&it| !is_known(it))?.iter().collect();
    let (size, mut place) = (scale.len() as i32, 0);
    let note = |at: usize| {
        place = (place + [-2, -1, -1, -1, 1, 1, 1, 2][random.random_range(0..8)]).clamp(-3, size + 3);
        let pitch = 12 * place.div_euclid(size) + scale[place.rem_euclid(size) as usize] as i32;
        spell(Note::new(pitch as i8, if at.is_multiple_of(16) { Boundary::Phrase } else { Boundary::Beat }))
    };
    let notes = (0..piece.melody().notes.len().max(24)).map(note).collect();
    Some(Melody { tradition: piece.melody().tradition, notes }.into())
}
