//! A bare scale, which shows no way of moving. The ragas that have its notes keep their priors and the others fall away.

use crate::melody::Note;
use crate::model::{Label, Scorer, Swaras};

pub(super) fn scores(scorer: &Scorer, notes: &[Note]) -> Option<Vec<f32>> {
    const COST_OF_A_NOTE: f32 = 5.0;
    let (scale, ragas) = (bare_scale(notes)?, scorer.labels().iter().zip(&scorer.prior));
    Some(ragas.map(|(raga, prior)| prior - COST_OF_A_NOTE * distance(raga, scale)).collect())
}

pub(super) fn sharing(scorer: &Scorer, notes: &[Note]) -> Option<Vec<bool>> {
    bare_scale(notes).map(|scale| scorer.labels().iter().map(|raga| distance(raga, scale) < 1.0).collect())
}

/// How many notes a raga must gain or lose to have this scale. A weak note outside aroh and avroh nearly belongs.
fn distance(raga: &Label, scale: Swaras) -> f32 {
    let missing = raga.scale().without(scale);
    let wrong = missing.without(raga.weak).with(scale.without(raga.forbidden.others()));
    wrong.len() as f32 + 0.3 * missing.with(scale.without(raga.scale())).without(wrong).len() as f32
}

/// The notes of a melody that only steps through them, over about an octave, turning once at most.
fn bare_scale(notes: &[Note]) -> Option<Swaras> {
    if notes.len() > 64 {
        return None;
    }
    let scale = Swaras::of(notes);
    let mut pitches: Vec<i32> = notes.iter().map(|note| note.pitch.into()).collect();
    pitches.dedup();
    let between = |pair: &[i32]| pair[0].min(pair[1]) + 1..pair[0].max(pair[1]);
    let skips = |pair: &[i32]| between(pair).any(|pitch| scale.has(pitch.rem_euclid(12) as usize));
    let turns = pitches.windows(3).filter(|run| (run[0] < run[1]) != (run[1] < run[2])).count();
    let span = pitches.iter().max()? - pitches.iter().min()?;
    (scale.len() >= 5 && span >= 9 && turns <= 1 && !pitches.windows(2).any(skips)).then_some(scale)
}
