//! The eight church modes: their finals, and average profiles of how their chants lie around the final.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Note;

/// The modes' labels.
pub(crate) const MODES: [&str; 8] = ["1", "2", "3", "4", "5", "6", "7", "8"];

/// The modes' Greek names.
pub(crate) const MODE_NAMES: [&str; 8] =
    ["Dorian", "Hypodorian", "Phrygian", "Hypophrygian", "Lydian", "Hypolydian", "Mixolydian", "Hypomixolydian"];

/// Each mode's untransposed final, in semitones above middle C.
pub(crate) const FINALS: [i8; 8] = [2, 2, 4, 4, 5, 5, 7, 7];

/// Each mode's untransposed reciting tone.
pub(crate) const TENORS: [i8; 8] = [9, 5, 12, 9, 12, 9, 14, 12];

/// What a profile is of: all notes, the first ten, those that repeat the one before, and four single notes.
pub(crate) const ASPECTS: [&str; 7] = ["pitches", "opening", "reciting", "initial", "final", "lowest", "highest"];

/// How far above its usual pitch a chant may be written, in semitones.
pub(crate) const SHIFTS: RangeInclusive<i8> = -12..=12;

/// A profile covers from an octave below the final to a twelfth above it.
const BELOW: i32 = 12;
const SPAN: usize = 32;

/// For each mode, its share of the repertoire and each aspect's distribution, all in thousandths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Profiles {
    shares: [u16; 8],
    aspects: [[[u16; SPAN]; ASPECTS.len()]; 8],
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

/// Where a pitch falls in a profile, if it does.
fn place(pitch: i8, mode: usize, shift: i8) -> Option<usize> {
    usize::try_from(i32::from(pitch) - i32::from(FINALS[mode]) - i32::from(shift) + BELOW)
        .ok()
        .filter(|&place| place < SPAN)
}

impl Profiles {
    /// The profiles that come with the library.
    pub(crate) fn built_in() -> &'static Self {
        static PROFILES: LazyLock<Profiles> = LazyLock::new(|| {
            let mut profiles = Profiles { shares: [0; 8], aspects: [[[0; SPAN]; ASPECTS.len()]; 8] };
            let rows = include_str!("../../corpus-src/mode-profiles.tsv").lines().filter(|row| !row.starts_with('#'));
            let mut numbers = rows.flat_map(|row| row.split('\t').skip(2)).map(str::parse);
            for (share, aspects) in profiles.shares.iter_mut().zip(&mut profiles.aspects) {
                for number in std::iter::once(share).chain(aspects.as_flattened_mut()) {
                    *number = numbers.next().and_then(Result::ok).expect("`tune` wrote the profiles");
                }
            }
            profiles
        });
        &PROFILES
    }

    pub(crate) fn log_shares(&self) -> Vec<f32> {
        self.shares.iter().map(|&share| log_share(share)).collect()
    }

    /// How much of an untransposed chant in this mode falls on each pitch class.
    pub(crate) fn classes(&self, mode: usize) -> [f32; 12] {
        let mut classes = [0.0; 12];
        for (place, &share) in self.aspects[mode][0].iter().enumerate() {
            classes[(place + FINALS[mode] as usize) % 12] += f32::from(share) / 1000.0;
        }
        classes
    }

    /// For each of these transpositions, and each mode in it: the mean log share of each aspect.
    pub(crate) fn fits(&self, notes: &[Note], shifts: RangeInclusive<i8>) -> Vec<[f32; ASPECTS.len()]> {
        let aspects = aspects(notes);
        let fit = |(shift, mode): (i8, usize)| {
            std::array::from_fn(|aspect| {
                let profile = &self.aspects[mode][aspect];
                let log = |pitch: i8| log_share(place(pitch, mode, shift).map_or(0, |place| profile[place]));
                aspects[aspect].iter().map(|&(pitch, share)| share * log(pitch)).sum()
            })
        };
        shifts.flat_map(|shift| (0..8).map(move |mode| (shift, mode))).map(fit).collect()
    }
}

/// The log of a share in thousandths, with one added so that nothing is impossible.
fn log_share(share: u16) -> f32 {
    static LOGS: LazyLock<[f32; 1001]> = LazyLock::new(|| std::array::from_fn(|n| libm::logf((n + 1) as f32 / 1000.0)));
    LOGS[usize::from(share).min(1000)]
}

// What `tune` and the builder need.
impl Profiles {
    /// Averages labelled chants. Those that end a fourth, a fifth or an octave from their final are taken as transposed and left out.
    pub(crate) fn of<'a>(chants: impl Iterator<Item = (&'a [Note], usize)>) -> Self {
        let mut counts = [0.0; 8];
        let mut sums = [[[0.0; SPAN]; ASPECTS.len()]; 8];
        for (notes, mode) in chants {
            counts[mode] += 1.0;
            if notes.last().is_some_and(|last| matches!(last.pitch.abs_diff(FINALS[mode]), 5 | 7 | 12)) {
                continue;
            }
            for (sums, aspect) in sums[mode].iter_mut().zip(aspects(notes)) {
                for (pitch, share) in aspect {
                    place(pitch, mode, 0).into_iter().for_each(|place| sums[place] += f64::from(share));
                }
            }
        }
        fn thousandths<const N: usize>(values: [f64; N]) -> [u16; N] {
            let total: f64 = values.iter().sum();
            values.map(|value| (1000.0 * value / total).round() as u16)
        }
        Self { shares: thousandths(counts), aspects: sums.map(|mode| mode.map(thousandths)) }
    }

    /// The rows of `mode-profiles.tsv`.
    pub(crate) fn rows(&self) -> String {
        let mut rows = String::new();
        for ((mode, share), aspects) in MODES.iter().zip(self.shares).zip(&self.aspects) {
            rows += &format!("{mode}\tshare\t{share}\n");
            for (aspect, shares) in ASPECTS.iter().zip(aspects) {
                rows += &format!("{mode}\t{aspect}\t{}\n", shares.map(|share| share.to_string()).join("\t"));
            }
        }
        rows
    }
}
