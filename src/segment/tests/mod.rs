//! The small models and melodies that the tests share.

mod model;
mod segmenter;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::lattice::Lattice;
use super::*;

/// The tones of the small models. They are trained on all but the last.
const TONES: u8 = 4;

fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn random_tones(length: usize, tones: u8, rng: &mut Rng) -> Vec<u8> {
    (0..length).map(|_| rng.random_range(0..tones)).collect()
}

fn compose(motifs: &[Vec<u8>], length: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    (0..length).map(|_| motifs.choose(rng).unwrap().clone()).collect()
}

/// Melodies made of a few motifs, so that long segments and their pairs recur.
fn corpus(max_length: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    let motifs: Vec<_> = (0..6).map(|_| random_tones(rng.random_range(1..=max_length), TONES - 1, rng)).collect();
    (0..30).map(|_| compose(&motifs, rng.random_range(1..8), rng).concat()).collect()
}

fn small_model(seed: u64, max_length: usize) -> (Model, Vec<Vec<u8>>, Rng) {
    let mut rng = Rng::seed_from_u64(seed);
    let melodies = corpus(max_length, &mut rng);
    let options = Options { epochs: 1 + 3 * (seed as usize % 4), seed, max_length };
    (train::train::<WIDE>(&melodies, TONES.into(), &options, &mut rng, &go_on).unwrap(), melodies, rng)
}

fn strings(length: usize) -> impl Iterator<Item = Vec<u8>> {
    let tones = usize::from(TONES);
    (0..tones.pow(length as u32))
        .map(move |code| (0..length as u32).map(|at| (code / tones.pow(at) % tones) as u8).collect())
}

/// Every way to divide so many notes.
fn divisions(notes: usize, max_length: usize) -> Vec<Vec<usize>> {
    if notes == 0 {
        return vec![Vec::new()];
    }
    let ending_with =
        |last| divisions(notes - last, max_length).into_iter().map(move |rest| [rest, vec![last]].concat());
    (1..=max_length.min(notes)).flat_map(ending_with).collect()
}

#[track_caller]
fn assert_close(a: f64, b: f64) {
    assert!((a - b).abs() <= 1e-10 * a.abs().max(b.abs()), "{a} is not {b}");
}
