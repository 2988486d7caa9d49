//! The article's six signals, which score a raga from the table alone.

use super::table::{ScoreTable, add};
use super::{Label, Swaras, Tuning};
use crate::melody::fingerprint::Fingerprint;
use crate::melody::{Boundary, Note};

/// The two forms of Re, Ga, Ma, Dha and Ni.
const VARIANTS: [[usize; 2]; 5] = [[1, 2], [3, 4], [5, 6], [8, 9], [10, 11]];

pub(super) struct Heuristic {
    /// By fingerprint n-gram: its share of the IDF of all the pairs and triples in a raga's phrases.
    pakad: ScoreTable,
    /// By `step`: 1 where aroh or avroh takes it, and a half where only a phrase does.
    steps: ScoreTable,
}

/// A move between two swaras, rising or falling, as a row number.
fn step(pair: &[Note]) -> Option<usize> {
    let rising = usize::from(pair[1].pitch > pair[0].pitch);
    (pair[0].pitch != pair[1].pitch).then(|| rising * 144 + pair[0].class() * 12 + pair[1].class())
}

/// The pairs and triples of notes that occur.
fn phrase_grams(notes: &[Note]) -> impl Iterator<Item = usize> + use<> {
    let grams = Fingerprint::of(notes).grams.into_iter();
    grams.map(|(gram, _)| gram as usize).filter(|&gram| gram >= Fingerprint::BLOCKS[1])
}

impl Heuristic {
    pub(super) fn new(ragas: &[Label]) -> Self {
        let mut users = vec![0u32; Fingerprint::GRAMS];
        let mut grams_of = Vec::new();
        for raga in ragas {
            let mut grams: Vec<usize> = raga.phrases.iter().flat_map(|phrase| phrase_grams(phrase)).collect();
            grams.sort_unstable();
            grams.dedup();
            grams.iter().for_each(|&gram| users[gram] += 1);
            grams_of.push(grams);
        }
        let idf = |gram: usize| libm::logf(1.0 + ragas.len() as f32 / users[gram] as f32);
        let mut pakad = ScoreTable::zeros(users.len(), ragas.len());
        let mut steps = ScoreTable::zeros(2 * 144, ragas.len());
        for (label, (raga, grams)) in ragas.iter().zip(grams_of).enumerate() {
            let total: f32 = grams.iter().map(|&gram| idf(gram)).sum();
            grams.iter().for_each(|&gram| pakad.row_mut(gram)[label] = idf(gram) / total);
            let phrases = raga.phrases.iter().map(|phrase| (phrase, 0.5));
            for (line, worth) in phrases.chain([(&raga.aroh, 1.0), (&raga.avroh, 1.0)]) {
                line.windows(2).filter_map(step).for_each(|row| steps.row_mut(row)[label] = worth);
            }
        }
        Self { pakad, steps }
    }

    /// Each raga's blend of the six signals, each of which is 1 at best.
    pub(super) fn score(&self, ragas: &[Label], weights: &Tuning, notes: &[Note]) -> Vec<f32> {
        let shares = class_shares(notes.iter());
        let landings = class_shares(notes.iter().filter(|note| note.boundary >= Boundary::Vibhag));
        let mut scores: Vec<f32> = ragas
            .iter()
            .map(|raga| {
                weights.note_set * note_set(raga, &shares, weights)
                    + weights.vadi * vadi(raga, &shares, weights)
                    + weights.variants * variants(raga, &shares)
                    + weights.boundaries
                        * (mass(&landings, raga.vadi) + weights.samvadi * mass(&landings, raga.samvadi))
            })
            .collect();
        add(&mut scores, &self.pakad.sum(phrase_grams(notes).map(|gram| (gram, 1.0))), weights.pakad);
        let steps: Vec<(usize, f32)> = notes.windows(2).filter_map(step).map(|row| (row, 1.0)).collect();
        let each = weights.movement / steps.len().max(1) as f32;
        add(&mut scores, &self.steps.sum(steps), each);
        scores
    }
}

fn class_shares<'a>(notes: impl Iterator<Item = &'a Note>) -> [f32; 12] {
    let mut counts = [0.0; 12];
    notes.for_each(|note| counts[note.class()] += 1.0);
    let total = counts.iter().sum::<f32>().max(1.0);
    counts.map(|count| count / total)
}

fn mass(shares: &[f32; 12], swaras: Swaras) -> f32 {
    swaras.iter().map(|class| shares[class]).sum()
}

/// Precision by frequency and recall by set, less a penalty for forbidden notes.
fn note_set(raga: &Label, shares: &[f32; 12], weights: &Tuning) -> f32 {
    let expected = raga.forbidden.with(raga.weak).others();
    let recall = expected.iter().filter(|&class| shares[class] > 0.0).count() as f32 / expected.len().max(1) as f32;
    let precision = mass(shares, raga.scale());
    (1.0 - weights.recall) * precision + weights.recall * recall - weights.forbidden * mass(shares, raga.forbidden)
}

/// Whether vadi and samvadi dominate, by rank and by mass.
fn vadi(raga: &Label, shares: &[f32; 12], weights: &Tuning) -> f32 {
    let most = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let dominance = |swara: Swaras| {
        let share = mass(shares, swara);
        let rank = 1.0 - shares.iter().filter(|&&other| other > share).count() as f32 / 11.0;
        weights.rank * rank + (1.0 - weights.rank) * share / most
    };
    (dominance(raga.vadi) + weights.samvadi * dominance(raga.samvadi)) / (1.0 + weights.samvadi)
}

/// Of the notes on degrees that the raga has, the share in a form that it allows.
fn variants(raga: &Label, shares: &[f32; 12]) -> f32 {
    let (mut right, mut all) = (0.0, 0.0);
    for pair in VARIANTS.into_iter().filter(|pair| pair.iter().any(|&class| !raga.forbidden.has(class))) {
        for class in pair {
            all += shares[class];
            right += if raga.forbidden.has(class) { 0.0 } else { shares[class] };
        }
    }
    if all > 0.0 { right / all } else { 1.0 }
}
