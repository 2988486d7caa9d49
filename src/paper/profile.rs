//! Figure 1's curves: how long, and how particular to one mode, the segments are at each point of a chant.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::corpus::Genre;
use super::statistics::mean;
use super::{Score, cut, figure_segments};
use crate::Representation;

/// Every chant is stretched to this many points.
pub(super) const BINS: usize = 400;

pub(super) struct Profile {
    /// The notes in the segment that covers each point.
    pub length: Vec<f64>,
    /// The percentage of those segments that only one mode uses.
    pub unique: Vec<f64>,
}

/// A chant's mode and its segments.
type Cut<'a> = (&'a str, Vec<Vec<u8>>);

impl Profile {
    /// Of one test set, with the same weight for each mode.
    fn of(chants: &[Cut]) -> Self {
        let mut only_mode: FxHashMap<&[u8], Option<&str>> = FxHashMap::default();
        for (mode, segments) in chants {
            for segment in segments {
                only_mode.entry(segment).or_insert(Some(mode)).take_if(|first| first != mode);
            }
        }
        let mut by_mode: BTreeMap<&str, Vec<Self>> = BTreeMap::new();
        for (mode, segments) in chants {
            let notes: usize = segments.iter().map(Vec::len).sum();
            let (mut chant, mut end) = (Self { length: Vec::new(), unique: Vec::new() }, 0);
            for segment in segments {
                end += segment.len();
                let bin = (2 * end * BINS + notes) / (2 * notes);
                chant.length.resize(bin, segment.len() as f64);
                chant.unique.resize(bin, 100.0 * f64::from(only_mode[&segment[..]].is_some()));
            }
            by_mode.entry(mode).or_default().push(chant);
        }
        Self::mean(&by_mode.values().map(|chants| Self::mean(chants)).collect::<Vec<_>>())
    }

    fn mean(profiles: &[Self]) -> Self {
        let curve =
            |of: fn(&Self) -> &[f64]| (0..BINS).map(|bin| mean(profiles.iter().map(|it| of(it)[bin]))).collect();
        Self { length: curve(|profile| &profile.length), unique: curve(|profile| &profile.unique) }
    }

    /// The mean over the seeds' test sets, if there are any.
    fn over_seeds<'a>(tests: impl Iterator<Item = Vec<Cut<'a>>>) -> Option<Self> {
        let profiles: Vec<Self> = tests.map(|chants| Self::of(&chants)).collect();
        (!profiles.is_empty()).then(|| Self::mean(&profiles))
    }
}

/// One genre's curves, from one party's segmentations.
pub(crate) struct Curves {
    pub(super) genre: Genre,
    /// Whether the segmentations are the authors'.
    pub(super) published: bool,
    pub(super) profile: Profile,
}

/// The curves of this run's segmentations.
pub(crate) fn curves(scores: &[Score]) -> Vec<Curves> {
    let curves = |genre| {
        let tests = figure_segments(scores, genre).map(|segments| {
            let chants = segments.chants.iter();
            chants
                .map(|(chant, lengths)| (&*chant.mode, cut(&chant.melody.symbols(Representation::Pitches), lengths)))
                .collect()
        });
        Some(Curves { genre, published: false, profile: Profile::over_seeds(tests)? })
    };
    Genre::ALL.into_iter().filter_map(curves).collect()
}

impl Curves {
    /// The curves of the authors' own segmentations, where the folder has them.
    pub(crate) fn published(data: &Path) -> Result<Vec<Self>> {
        let mut curves = Vec::new();
        for genre in Genre::ALL {
            let rows = read_authors(data, genre)?.unwrap_or_default();
            let mut tests: BTreeMap<u32, Vec<Cut>> = BTreeMap::new();
            for row in rows.iter().filter(|row| row.part == "test") {
                let segments: Vec<Vec<u8>> = row.segments.split_whitespace().map(Vec::from).collect();
                ensure!(!segments.is_empty(), "paper-splits/{genre}.csv has a chant without segments");
                tests.entry(row.seed).or_default().push((&row.mode, segments));
            }
            curves.extend(Profile::over_seeds(tests.into_values()).map(|profile| Self {
                genre,
                published: true,
                profile,
            }));
        }
        Ok(curves)
    }
}

#[derive(serde::Deserialize)]
pub(super) struct AuthorsRow {
    pub seed: u32,
    /// `train`, `dev` or `test`.
    pub part: String,
    mode: String,
    /// One letter for each note, and a space between segments.
    pub segments: String,
}

pub(super) fn read_authors(data: &Path, genre: Genre) -> Result<Option<Vec<AuthorsRow>>> {
    let file = data.join("paper-splits").join(format!("{genre}.csv"));
    let read = || csv::Reader::from_path(&file)?.deserialize().collect::<csv::Result<_>>();
    file.exists().then(read).transpose().with_context(|| file.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_weigh_the_same_however_many_chants_they_have() {
        let chant = |mode, text: &str| (mode, text.split(' ').map(Vec::from).collect());
        let profile = Profile::of(&[chant("1", "d efg"), chant("1", "d efg"), chant("8", "hgg d")]);
        let at = |bin: usize| (profile.length[bin], profile.unique[bin]);
        assert_eq!([0, 99, 100, 299, 300].map(at), [(2.0, 50.0), (2.0, 50.0), (3.0, 100.0), (3.0, 100.0), (2.0, 50.0)]);
    }
}
