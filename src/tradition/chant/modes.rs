//! The eight church modes, as theory gives them.

use crate::model::profiles::Profile;
use crate::model::{Label, Swaras};

pub(super) const NAMES: [&str; 8] =
    ["Dorian", "Hypodorian", "Phrygian", "Hypophrygian", "Lydian", "Hypolydian", "Mixolydian", "Hypomixolydian"];

/// Each mode's untransposed final, in semitones above middle C.
pub(super) const FINALS: [i8; 8] = [2, 2, 4, 4, 5, 5, 7, 7];

/// Each mode's untransposed reciting tone.
pub(super) const TENORS: [i8; 8] = [9, 5, 12, 9, 12, 9, 14, 12];

/// The gamut is the white keys and B flat, at whatever pitch a mode is written.
const OUTSIDE_THE_GAMUT: Swaras = Swaras(0b0001_0100_1010);

/// A label's place among the modes, from 0.
pub(super) fn number(mode: &Label) -> Option<usize> {
    mode.name.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < NAMES.len())
}

pub(super) fn labels() -> Vec<Label> {
    let rows = include_str!("../../../corpus-src/mode-profiles.tsv").lines().filter(|row| !row.starts_with('#'));
    let mut numbers = rows.flat_map(|row| row.split('\t').skip(2)).map(str::parse);
    let mut next = || numbers.next().and_then(Result::ok).expect("`tune` wrote the profiles");
    let label = |mode: usize| {
        let share = next();
        let aspects = std::array::from_fn(|_| std::array::from_fn(|_| next()));
        Label {
            name: (mode + 1).to_string(),
            aliases: vec![NAMES[mode].to_owned()],
            forbidden: OUTSIDE_THE_GAMUT,
            profile: Some(Box::new(Profile { home: FINALS[mode], share, aspects })),
            ..Label::default()
        }
    };
    (0..NAMES.len()).map(label).collect()
}
