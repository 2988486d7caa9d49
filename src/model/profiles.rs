//! Average profiles of how a label's melodies lie around its final.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::table::add;
use super::{Label, Tuning};
use crate::melody::Note;
use crate::melody::fingerprint::occurring;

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
    fn shares(pitches: impl Iterator<Item = (i8, u32)>) -> Vec<(i8, f32)> {
        let (mut counts, mut all) = ([0; 256], 0);
        for (pitch, count) in pitches {
            counts[usize::from(pitch.abs_diff(i8::MIN))] += count;
            all += count;
        }
        let share = |(at, count)| (i8::MIN.wrapping_add_unsigned(at as u8), count as f32 / all as f32);
        occurring(&counts).into_iter().map(share).collect()
    }
    let one = |pitch: Option<i8>| Vec::from_iter(pitch.map(|pitch| (pitch, 1.0)));
    let pitches = || notes.iter().map(|note| note.pitch);
    [
        shares(pitches().map(|pitch| (pitch, 1))),
        shares(pitches().take(10).map(|pitch| (pitch, 1))),
        shares(notes.array_windows().map(|[note, next]| (note.pitch, u32::from(note.pitch == next.pitch)))),
        one(pitches().next()),
        one(pitches().next_back()),
        one(pitches().min()),
        one(pitches().max()),
    ]
}

impl Profile {
    /// Where a pitch falls in the profile, if it does.
    fn place(&self, pitch: i8) -> Option<usize> {
        let place = i32::from(pitch) - i32::from(self.home) + BELOW;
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
}

impl Tuning {
    /// The weighted sums of a melody's fits to the first of [`ASPECTS`].
    pub(crate) fn weigh(&self, fits: &[Vec<f32>]) -> Vec<f32> {
        let weights = [self.pitches, self.opening, self.reciting, self.initial, self.last, self.lowest, self.highest];
        let mut sums = vec![0.0; fits[0].len()];
        fits.iter().zip(weights).for_each(|(fits, weight)| add(&mut sums, fits, weight));
        sums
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

/// The logs of some profiles, laid out so that all of them are fitted at all transpositions at once.
pub(crate) struct Logs {
    /// Of each one's share of the repertoire.
    pub(crate) shares: Vec<f32>,
    /// By aspect, then untransposed pitch from [`TOP`] down, then profile.
    aspects: [Vec<f32>; ASPECTS.len()],
}

/// No note is farther from middle C than this, at any transposition.
const TOP: i32 = 140;

impl Logs {
    pub(crate) fn new(profiles: &[&Profile]) -> Self {
        let aspects = std::array::from_fn(|aspect| {
            let mut logs = vec![log_share(0); (2 * TOP + 1) as usize * profiles.len()];
            for (at, profile) in profiles.iter().enumerate() {
                for (pitch, &share) in (i32::from(profile.home) - BELOW..=TOP).zip(&profile.aspects[aspect]) {
                    logs[(TOP - pitch) as usize * profiles.len() + at] = log_share(share);
                }
            }
            logs
        });
        Self { shares: profiles.iter().map(|profile| log_share(profile.share)).collect(), aspects }
    }

    /// For each aspect, its mean log share: at each of these transpositions, in each profile.
    pub(crate) fn fits(&self, notes: &[Note], shifts: RangeInclusive<i8>) -> [Vec<f32>; ASPECTS.len()] {
        let (aspects, profiles) = (aspects(notes), self.shares.len());
        std::array::from_fn(|aspect| {
            let mut fits = vec![0.0; shifts.len() * profiles];
            for &(pitch, share) in &aspects[aspect] {
                let row = TOP - i32::from(pitch) + i32::from(*shifts.start());
                add(&mut fits, &self.aspects[aspect][row as usize * profiles..], share);
            }
            fits
        })
    }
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
                like[label].place(pitch).into_iter().for_each(|place| sums[place] += f64::from(share));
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
