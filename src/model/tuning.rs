//! Every blend factor and threshold. `corpus-src/tuning.toml` sets and explains them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::melody::Tradition;

const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const WEIGHT: RangeInclusive<f32> = 0.0..=1e3;
const POSITIVE: RangeInclusive<f32> = 1e-4..=1e3;
const CHANCE: RangeInclusive<f32> = 1e-4..=1.0;
const MINORITY: RangeInclusive<f32> = 0.0..=0.9;
const FEW: RangeInclusive<f32> = 1.0..=256.0;
const COUNT: RangeInclusive<f32> = 0.0..=1e20;

/// Declares each knob once: its field, its name, its default and its range.
macro_rules! knobs {
    ($($field:ident: $name:literal = $default:literal in $range:ident,)*) => {
        /// One tradition's knobs, ready to use.
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct Tuning {
            $(pub(crate) $field: f32,)*
            /// The signals in use, with their weights.
            pub(crate) blend: BTreeMap<Signal, f32>,
            /// What they were read from.
            pub(crate) file: TuningFile,
        }

        impl Tuning {
            fn new(file: TuningFile, value: impl Fn(&str) -> Option<f32>) -> Self {
                let blend = Signal::ALL.iter().filter_map(|&(signal, name)| Some((signal, value(name)?))).collect();
                Self { $($field: value($name).unwrap_or($default),)* blend, file }
            }
        }

        const KNOBS: &[(&str, RangeInclusive<f32>)] = &[$(($name, $range),)*];
    };
}

// A default is how Pakad behaves without the knob, so that a file from before it was added gives the same answers.
knobs! {
    cap: "cap" = 100.0 in COUNT,
    doubt: "doubt" = 0.01 in SHARE,
    trust: "tonic.trust" = 0.64 in WEIGHT,
    endings: "tonic.endings" = 0.0 in WEIGHT,
    letters_trust: "letters.trust" = 1.0 in WEIGHT,
    lost_marks: "prior.lost_marks" = 0.0 in MINORITY,
    other_dialect: "prior.other_dialect" = 1.0 in POSITIVE,
    none_prior: "none.prior" = 0.0 in SHARE,
    none_misfit: "none.misfit" = 0.0 in WEIGHT,
    none_aimless: "none.aimless" = 0.0 in WEIGHT,
    none_crowded: "none.crowded" = 0.0 in WEIGHT,
    fewest_notes: "abstain.fewest_notes" = 8.0 in COUNT,
    tie: "abstain.tie" = 0.6 in SHARE,
    most_foreign: "abstain.foreign" = 0.12 in SHARE,
    most_surprise: "abstain.surprise" = 2.6 in POSITIVE,
    known: "prior.known" = 0.25 in POSITIVE,
    rare: "prior.rare" = 0.05 in POSITIVE,
    affinal: "prior.affinal" = 0.04 in POSITIVE,
    transposed: "prior.transposed" = 0.004 in POSITIVE,
    scale_worth: "grammar.scale_worth" = 8.0 in POSITIVE,
    backoff_worth: "grammar.backoff_worth" = 6.0 in POSITIVE,
    resting_worth: "grammar.resting_worth" = 10.0 in POSITIVE,
    octave_worth: "grammar.octave_worth" = 15.0 in POSITIVE,
    constancy: "grammar.constancy" = 30.0 in POSITIVE,
    slip: "grammar.slip" = 0.0005 in POSITIVE,
    freedom: "grammar.freedom" = 0.05 in CHANCE,
    most_uses: "grammar.most_uses" = 48.0 in FEW,
    pitches: "modes.pitches" = 3.03 in WEIGHT,
    opening: "modes.opening" = 1.18 in WEIGHT,
    reciting: "modes.reciting" = 1.52 in WEIGHT,
    initial: "modes.initial" = 0.22 in WEIGHT,
    last: "modes.final" = 0.72 in WEIGHT,
    lowest: "modes.lowest" = 0.4 in WEIGHT,
    highest: "modes.highest" = 0.57 in WEIGHT,
    repertoire_worth: "repertoire.worth" = 1000.0 in POSITIVE,
    sung: "repertoire.sung" = 0.7 in SHARE,
    foreign_melody: "repertoire.none" = 0.002 in CHANCE,
    whole_learned: "whole.learned" = 1.3 in WEIGHT,
    whole_formulas: "whole.formulas" = 0.85 in WEIGHT,
    whole_profiles: "whole.profiles" = 0.22 in WEIGHT,
    beginning: "beginning.odds" = 0.2 in POSITIVE,
    beginning_length: "beginning.length" = 1.9 in WEIGHT,
    beginning_cadence: "beginning.cadence" = 0.5 in WEIGHT,
    beginning_formulas: "beginning.formulas" = 2.2 in WEIGHT,
    beginning_profiles: "beginning.profiles" = 0.22 in WEIGHT,
    note_set: "heuristic.note_set" = 0.35 in WEIGHT,
    vadi: "heuristic.vadi" = 0.08 in WEIGHT,
    variants: "heuristic.variants" = 0.15 in WEIGHT,
    pakad: "heuristic.pakad" = 0.17 in WEIGHT,
    boundaries: "heuristic.boundaries" = 0.05 in WEIGHT,
    movement: "heuristic.movement" = 0.2 in WEIGHT,
    recall: "heuristic.recall" = 0.4 in SHARE,
    forbidden: "heuristic.forbidden" = 2.0 in WEIGHT,
    samvadi: "heuristic.samvadi" = 0.5 in WEIGHT,
    rank: "heuristic.rank" = 0.5 in SHARE,
    alpha: "rerank.alpha" = 0.12 in SHARE,
    tau: "rerank.tau" = 0.05 in POSITIVE,
    null: "rerank.null" = 0.75 in SHARE,
}

/// One kind of evidence, which gives every label a score. `docs/method.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Theory,
    Notes,
    Moves,
    Holds,
    Cadences,
    Register,
    Nearest,
    Passages,
    Learned,
    Time,
    Absences,
    Figures,
}

impl Signal {
    const ALL: [(Self, &str); 12] = [
        (Self::Theory, "blend.theory"),
        (Self::Notes, "blend.notes"),
        (Self::Moves, "blend.moves"),
        (Self::Holds, "blend.holds"),
        (Self::Cadences, "blend.cadences"),
        (Self::Register, "blend.register"),
        (Self::Nearest, "blend.nearest"),
        (Self::Passages, "blend.passages"),
        (Self::Learned, "blend.learned"),
        (Self::Time, "blend.time"),
        (Self::Absences, "blend.absences"),
        (Self::Figures, "blend.figures"),
    ];

    /// The name of its weight.
    pub(crate) fn knob(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// Knobs by their dotted names. A name that starts with a tradition's holds for that one alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Tree", into = "Tree")]
pub(crate) struct TuningFile(pub(crate) Arc<BTreeMap<String, f32>>);

impl TuningFile {
    pub(crate) fn of(&self, tradition: Tradition) -> Tuning {
        Tuning::new(self.clone(), |name| self.0.get(&format!("{tradition}.{name}")).or(self.0.get(name)).copied())
    }

    /// All but the knobs of other traditions, so that tuning one changes no other's artifact.
    pub(crate) fn bearing_on(&self, tradition: Tradition) -> impl Iterator<Item = (String, f32)> {
        let knobs = self.0.iter().filter(move |(name, _)| owned(name).is_none_or(|(owner, _)| owner == tradition));
        knobs.map(|(name, &value)| (name.clone(), value))
    }

    /// Refuses values that would make scores meaningless, and gives the names that this release does not know.
    pub(crate) fn check(&self) -> Result<Vec<&str>, String> {
        let knobs = || KNOBS.iter().cloned().chain(Signal::ALL.map(|(_, name)| (name, WEIGHT)));
        let mut unknown = Vec::new();
        for (name, value) in &*self.0 {
            match knobs().find(|(knob, _)| knob == &owned(name).map_or(name.as_str(), |(_, rest)| rest)) {
                Some((_, range)) if range.contains(value) => {}
                Some((_, range)) => return Err(format!("{name} must be from {} to {}", range.start(), range.end())),
                None => unknown.push(name.as_str()),
            }
        }
        Ok(unknown)
    }
}

/// The tradition that a knob's name starts with, and the rest of it.
fn owned(name: &str) -> Option<(Tradition, &str)> {
    let (first, rest) = name.split_once('.')?;
    Some((Tradition::ALL.into_iter().find(|it| it.name() == first)?, rest))
}

/// The knobs as TOML and JSON nest them.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "every knob must be a number")]
enum Tree {
    Count(u32),
    Number(f32),
    Table(BTreeMap<String, Tree>),
}

impl Tree {
    fn flatten(self, name: &str) -> Vec<(String, f32)> {
        match self {
            Self::Count(count) => vec![(name[1..].to_owned(), count as f32)],
            Self::Number(number) => vec![(name[1..].to_owned(), number)],
            Self::Table(table) => {
                table.into_iter().flat_map(|(key, it)| it.flatten(&format!("{name}.{key}"))).collect()
            }
        }
    }

    /// Only the first two dots nest, so that no file can choose the depth.
    fn insert<'a>(&mut self, mut path: impl Iterator<Item = &'a str>, value: f32) {
        match (path.next(), self) {
            (Some(key), Self::Table(table)) => {
                table.entry(key.to_owned()).or_insert(Self::Table(BTreeMap::new())).insert(path, value);
            }
            (_, leaf) if value == value as u32 as f32 => *leaf = Self::Count(value as u32),
            (_, leaf) => *leaf = Self::Number(value),
        }
    }
}

impl From<Tree> for TuningFile {
    fn from(tree: Tree) -> Self {
        Self(Arc::new(tree.flatten("").into_iter().collect()))
    }
}

impl From<TuningFile> for Tree {
    fn from(file: TuningFile) -> Self {
        let mut tree = Self::Table(BTreeMap::new());
        file.0.iter().for_each(|(name, &value)| tree.insert(name.splitn(3, '.'), value));
        tree
    }
}
