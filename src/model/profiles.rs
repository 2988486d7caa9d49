//! Average profiles of how a label's melodies lie around its final.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::{Label, Tuning};
use crate::melody::Note;

/// What a profile is of: all notes, the first ten, those that repeat the one before, and four single notes.
pub(crate) const ASPECTS: [&str; 7] = ["pitches", "opening", "reciting", "initial", "final", "lowest", "highest"];

/// The first so many aspects show in the beginning of a melody too.
pub(crate) const OF_A_BEGINNING: usize = 3;

/// How far above its usual pitch a melody may be written, in semitones.
pub(crate) const SHIFTS: RangeInclusive<i8> = -12..=12;

/// A profile covers from an octave below the final to a twelfth above it.
const BELOW: i32 = 12;
const SPAN: usize = 32;

/// A label's share of the repertoire and each aspect's distribution, all in thousandths.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// The untransposed final.
    pub(crate) home: i8,
    pub(crate) share: u16,
    pub(crate) aspects: [[u16; SPAN]; ASPECTS.len()],
}

/// Each aspect of a melody, as pitches with their shares.
fn aspects(notes: &[Note]) -> [Vec<(i8, f32)>; ASPECTS.len()] {
    fn shares(pitches: impl IntoIterator<Item = i8>) -> Vec<(i8, f32)> {
        let mut pitches: Vec<i8> = pitches.into_iter().collect();
        pitches.sort_unstable();
        pitches.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32 / pitches.len() as f32)).collect()
    }
    let pitches = || notes.iter().map(|note| note.pitch);
    [
        shares(pitches()),
        shares(pitches().take(10)),
        shares(notes.windows(2).filter(|pair| pair[0].pitch == pair[1].pitch).map(|pair| pair[0].pitch)),
        shares(pitches().next()),
        shares(pitches().next_back()),
        shares(pitches().min()),
        shares(pitches().max()),
    ]
}

impl Profile {
    /// Where a pitch falls in the profile, if it does.
    fn place(&self, pitch: i8, shift: i8) -> Option<usize> {
        let place = i32::from(pitch) - i32::from(self.home) - i32::from(shift) + BELOW;
        usize::try_from(place).ok().filter(|&place| place < SPAN)
    }

    /// How much of an untransposed melody falls on each pitch class.
    pub(super) fn classes(&self) -> [f32; 12] {
        let mut classes = [0.0; 12];
        for (place, &share) in self.aspects[0].iter().enumerate() {
            classes[(place + self.home.rem_euclid(12) as usize) % 12] += f32::from(share) / 1000.0;
        }
        classes
    }

    pub(crate) fn log_share(&self) -> f32 {
        log_share(self.share)
    }
}

impl Tuning {
    /// The weighted sum of a melody's fits to the first of [`ASPECTS`].
    pub(crate) fn weigh(&self, fits: &[f32]) -> f32 {
        let weights = [self.pitches, self.opening, self.reciting, self.initial, self.last, self.lowest, self.highest];
        fits.iter().zip(weights).map(|(fit, weight)| fit * weight).sum()
    }

    /// The log prior of a melody's being written this many semitones too high. A fifth or a fourth needs no sign but B flat.
    pub(crate) fn log_prior_of_shift(&self, shift: i8) -> f32 {
        match shift {
            0 => 0.0,
            5 | 7 => libm::logf(self.affinal),
            _ => libm::logf(self.transposed),
        }
    }
}

/// For each of these transpositions, and each profile in it: the mean log share of each aspect.
pub(crate) fn fits(profiles: &[&Profile], notes: &[Note], shifts: RangeInclusive<i8>) -> Vec<[f32; ASPECTS.len()]> {
    let aspects = aspects(notes);
    let fit = |(shift, profile): (i8, &&Profile)| {
        std::array::from_fn(|aspect| {
            let log = |pitch: i8| log_share(profile.place(pitch, shift).map_or(0, |at| profile.aspects[aspect][at]));
            aspects[aspect].iter().map(|&(pitch, share)| share * log(pitch)).sum()
        })
    };
    shifts.flat_map(|shift| profiles.iter().map(move |profile| (shift, profile))).map(fit).collect()
}

/// The log of a share in thousandths, with one added so that nothing is impossible.
fn log_share(share: u16) -> f32 {
    static LOGS: LazyLock<[f32; 1001]> = LazyLock::new(|| std::array::from_fn(|n| libm::logf((n + 1) as f32 / 1000.0)));
    LOGS[usize::from(share).min(1000)]
}

/// Averages labelled melodies into profiles with the finals of `like`. Those that end a fourth, a fifth or an octave from
/// their final are taken as transposed and left out.
pub(crate) fn average<'a>(like: &[&Profile], melodies: impl Iterator<Item = (&'a [Note], usize)>) -> Vec<Profile> {
    let mut sums = vec![(0.0, [[0.0; SPAN]; ASPECTS.len()]); like.len()];
    for (notes, label) in melodies {
        sums[label].0 += 1.0;
        if notes.last().is_some_and(|last| matches!(last.pitch.abs_diff(like[label].home), 5 | 7 | 12)) {
            continue;
        }
        for (sums, aspect) in sums[label].1.iter_mut().zip(aspects(notes)) {
            for (pitch, share) in aspect {
                like[label].place(pitch, 0).into_iter().for_each(|place| sums[place] += f64::from(share));
            }
        }
    }
    let thousandths = |value: f64, total: f64| (1000.0 * value / total).round() as u16;
    let all = sums.iter().map(|(count, _)| count).sum();
    let profile = |(like, (count, sums)): (&&Profile, (f64, [[f64; SPAN]; ASPECTS.len()]))| Profile {
        home: like.home,
        share: thousandths(count, all),
        aspects: sums.map(|sums| sums.map(|sum| thousandths(sum, sums.iter().sum()))),
    };
    like.iter().zip(sums).map(profile).collect()
}

/// The rows of `mode-profiles.tsv`.
pub(crate) fn rows(labels: &[Label], profiles: &[Profile]) -> String {
    let mut rows = String::new();
    for (Label { name, .. }, profile) in labels.iter().zip(profiles) {
        rows += &format!("{name}\tshare\t{}\n", profile.share);
        for (aspect, shares) in ASPECTS.iter().zip(profile.aspects) {
            rows += &format!("{name}\t{aspect}\t{}\n", shares.map(|share| share.to_string()).join("\t"));
        }
    }
    rows
}
