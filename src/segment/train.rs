//! Blocked Gibbs sampling: each melody in turn is taken out, segmented afresh and put back.

use std::ops::ControlFlow;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::lattice::Lattice;
use super::model::{Cut, Model};
use super::restaurant::{Rng, Smoothing};
use super::{Options, TrainError};
use crate::learn::cache::prefetch;

/// Trains one model with a lattice of width `W`, which must exceed the longest segment.
pub(super) fn train<const W: usize>(
    melodies: &[Vec<u8>],
    tones: usize,
    options: &Options,
    rng: &mut Rng,
    on_epoch: &dyn Fn() -> ControlFlow<()>,
) -> Result<Model, TrainError> {
    let mut model = Model::new(tones, options.max_length);
    let mut seated: Vec<_> = melodies.iter().map(|melody| (&melody[..], Vec::new())).collect();
    for (melody, segments) in &mut seated {
        let cuts = random_cuts(&model, melody, rng);
        model.add(melody, &cuts, segments, rng);
    }
    model.resample(rng);
    let (mut lattice, mut cuts) = (Lattice::<W>::default(), Vec::new());
    for epoch in 0..options.epochs {
        // Pairs can memorise a motif piece by piece, and the sampler would then never join the pieces. So the first
        // epoch ignores the segment before, and the motifs form first.
        if epoch < 2 {
            model.pair_smoothing = [Smoothing::BACKING_OFF, Smoothing::default()][epoch];
            model.refresh(&model.trie.nodes());
        }
        seated.shuffle(rng);
        let mut waiting = &mut seated[..];
        while let Some((melody, segments)) = waiting.split_off_first_mut() {
            if let Some((melody, segments)) = waiting.first() {
                prefetch(melody.as_ptr());
                prefetch(segments.as_ptr());
            }
            model.remove(segments, rng);
            lattice.fill(&model, melody);
            if let Some((_, segments)) = waiting.first() {
                model.prefetch(segments);
            }
            lattice.sample(&mut cuts, rng);
            model.add(melody, &cuts, segments, rng);
        }
        model.resample(rng);
        if on_epoch().is_break() {
            return Err(TrainError::Interrupted);
        }
    }
    Ok(model)
}

/// Cuts after each note on the toss of a coin.
pub(super) fn random_cuts(model: &Model, mut melody: &[u8], rng: &mut Rng) -> Vec<Cut> {
    let mut cuts = Vec::new();
    while !melody.is_empty() {
        let longest = model.max_length.min(melody.len());
        let length = (1..longest).find(|_| rng.random()).unwrap_or(longest);
        cuts.push(Cut { length, node: model.trie.find(&melody[..length]), base: model.base(&melody[..length]) });
        melody = &melody[length..];
    }
    cuts
}
