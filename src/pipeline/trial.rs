//! Judges pieces without themselves or their twins. The eval, the tuner and the audit all go through here.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::gather::{Gathered, Skips, gather, label_of};
use super::taught::Taught;
use super::{Error, progress};
use crate::identify::FOLDS;
use crate::model::{Example, Label, Model, Recipe, Scorer, profiles};
use crate::notation::Hints;
use crate::twins::{self, Groups};
use crate::{Identifier, Melody, Piece, Tradition};

/// Where a part is trained, or more pieces than this are to be left out, they are left out in folds.
const MOST_LEFT_OUT_SINGLY: usize = 1000;

/// A piece to judge.
pub(super) struct Case {
    pub(super) piece: Piece,
    /// `None` where it has no label that the table knows.
    pub(super) label: Option<usize>,
    pub(super) collection: String,
    /// Twins, and twins of twins, share a group.
    pub(super) group: u32,
}

impl Case {
    /// A number that depends on its notes alone.
    pub(super) fn seed(&self) -> u64 {
        let hash = blake3::hash(&self.piece.melody().symbols(Default::default()));
        u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash is 32 bytes"))
    }
}

/// Examples with their twin groups, in the order that the cap takes them.
pub(super) type Pool = Vec<(Example, u32)>;

/// Whose pieces are scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scored {
    Private,
    Public,
    ModelComposed,
}

pub(super) struct Trial<'a> {
    pub(super) identifier: &'a Identifier,
    pub(super) cases: Vec<Case>,
    /// The artifact's examples.
    pub(super) shipped: Pool,
    /// Those and the labelled cases, less twins.
    pub(super) pooled: Pool,
    pub(super) taught: Taught,
}

impl<'a> Trial<'a> {
    /// The labelled pieces of private sources or, if there are none, the artifact's own examples.
    /// Model-composed pieces are scored only where there is nothing else.
    pub(super) fn of_sources(
        identifier: &'a Identifier,
        private: &[PathBuf],
        hints: &Hints,
        skip_bad: bool,
    ) -> Result<(Self, Scored, Skips), Error> {
        let Gathered { pieces, mut skips } = gather(private, hints, skip_bad)?;
        // Sources with no piece of the artifact's tradition go to whatever answers theirs.
        let theirs = pieces.iter().map(|(piece, _)| piece.melody().tradition);
        let tradition = hints.tradition.or(theirs.min_by_key(|&it| it != identifier.tradition()));
        let identifier = tradition.and_then(|it| identifier.of(it).ok()).unwrap_or(identifier);
        let mut cases = Vec::new();
        for (piece, collection) in pieces {
            match label_of(&piece, identifier.tradition(), identifier.names()) {
                Ok(label) => cases.push(Case { piece, label, collection, group: 0 }),
                Err(reason) => skips.count(reason),
            }
        }
        let mut scored = Scored::Private;
        if cases.is_empty() {
            scored = Scored::Public;
            cases.extend(identifier.scorer.model.examples.iter().map(|example| own_case(example, identifier)));
        }
        if cases.is_empty() {
            return Err(Error::new(format_args!(
                "there is no labelled {} piece to score\n{skips}",
                identifier.tradition()
            )));
        } else if cases.iter().all(|case| case.piece.is_model_composed()) {
            scored = Scored::ModelComposed;
        } else {
            cases.extract_if(.., |case| case.piece.is_model_composed()).for_each(|_| skips.count("model-composed"));
        }
        let mut trial = Self::new(identifier, cases);
        let spoiled = trial.cases.extract_if(.., |case| trial.taught.spoils(case.group));
        spoiled.for_each(|_| skips.count("it taught the weights, which only all that taught them can test"));
        if trial.cases.is_empty() {
            return Err(Error::new(format_args!("there is no piece that can be scored fairly\n{skips}")));
        }
        Ok((trial, scored, skips))
    }

    pub(super) fn new(identifier: &'a Identifier, mut cases: Vec<Case>) -> Self {
        let (tradition, examples) = (identifier.tradition(), &identifier.scorer.model.examples);
        let groups = twin_groups(tradition, examples, &cases);
        cases.iter_mut().zip(&groups[examples.len()..]).for_each(|(case, &group)| case.group = group);
        let shipped: Pool = examples.iter().cloned().zip(groups).collect();

        let mut added: Pool = cases
            .iter()
            .filter_map(|case| Some((identifier.recipe().example(&case.piece, case.label?), case.group)))
            .collect();
        added.sort_by_cached_key(|(example, _)| example.order());
        let taught = Taught::among(&added, identifier.recipe());
        let mut pooled: Pool = shipped.iter().cloned().chain(added).collect();
        let mut stays = stays(tradition, pooled.iter().map(|(example, _)| example)).into_iter();
        pooled.retain(|_| stays.next() == Some(true));
        // In order of label too, or every round would sort them again.
        pooled.sort_by_cached_key(|(example, _)| (example.label, example.order()));
        Self { identifier, cases, shipped, pooled, taught }
    }

    pub(super) fn recipe(&self) -> &Recipe {
        self.identifier.recipe()
    }

    /// Judges each case by the loaded artifact itself or, if that holds it or a twin, by one built without them.
    pub(super) fn as_shipped<T: Send>(&self, judge: impl Fn(&Identifier, &Case) -> T + Sync) -> Vec<T> {
        self.rounds("as shipped", &self.shipped, self.recipe().trains(), |examples, cases| {
            let rebuilt = match self.taught.without(self.recipe(), cases.iter().map(|case| case.group)) {
                Some(retaught) => Some(Identifier::new(Model::build(retaught, examples))),
                None => (examples.len() < self.shipped.len())
                    .then(|| Identifier::scoring_by(self.identifier.scorer.with_examples(examples))),
            };
            cases.par_iter().map(|case| judge(rebuilt.as_ref().unwrap_or(self.identifier), case)).collect()
        })
    }

    /// Judges each case by the artifact's examples and the other cases together.
    pub(super) fn with_all<T: Send>(&self, recipe: &Recipe, judge: impl Fn(&Identifier, &Case) -> T + Sync) -> Vec<T> {
        // Where nothing is trained, each round's tables are those of the whole pool, less a little.
        let all = self.pooled.iter().filter(|_| !recipe.trains()).map(|(example, _)| example.clone());
        let all = Arc::new(Scorer::new(Model::build(recipe.clone(), all.collect())));
        self.rounds("with every piece", &self.pooled, recipe.trains(), |examples, cases| {
            let identifier = match self.taught.without(recipe, cases.iter().map(|case| case.group)) {
                Some(retaught) => Identifier::new(Model::build(retaught, examples)),
                None => Identifier::scoring_by(all.with_examples(examples)),
            };
            cases.par_iter().map(|case| judge(&identifier, case)).collect()
        })
    }

    /// Splits the cases into rounds, and gives each round the pool less the twin groups of its cases.
    pub(super) fn rounds<T: Send>(
        &self,
        task: &str,
        pool: &Pool,
        trains: bool,
        round: impl Fn(Vec<Example>, &[&Case]) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let taught: Vec<u32> =
            self.cases.iter().map(|it| it.group).filter(|&it| self.taught.can_leave_out(it)).collect();
        let pooled: FxHashSet<u32> = pool.iter().map(|(_, group)| group).chain(&taught).copied().collect();
        let in_folds = trains
            || !taught.is_empty()
            || self.cases.iter().filter(|case| pooled.contains(&case.group)).count() > MOST_LEFT_OUT_SINGLY;
        let mut rounds: BTreeMap<Option<u32>, Vec<usize>> = BTreeMap::new();
        for (at, case) in self.cases.iter().enumerate() {
            let key = pooled.contains(&case.group).then_some(if in_folds { case.group % FOLDS } else { case.group });
            rounds.entry(key).or_default().push(at);
        }
        let bar = progress(task, Some(self.cases.len() as u64));
        let run = |places: Vec<usize>| {
            let cases: Vec<&Case> = places.iter().map(|&at| &self.cases[at]).collect();
            let left_out: FxHashSet<u32> = cases.iter().map(|case| case.group).collect();
            let examples =
                pool.iter().filter(|(_, group)| !left_out.contains(group)).map(|(example, _)| example.clone());
            let results = round(examples.collect(), &cases);
            bar.inc(places.len() as u64);
            places.into_iter().zip(results)
        };
        let mut results: Vec<(usize, T)> =
            rounds.into_values().collect::<Vec<_>>().into_par_iter().flat_map_iter(run).collect();
        results.sort_unstable_by_key(|&(at, _)| at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// The group of each example, then of each case. A case with two readings or twelve tonics has the twins of each.
fn twin_groups(tradition: Tradition, examples: &[Example], cases: &[Case]) -> Vec<u32> {
    let mut melodies: Vec<Melody> = examples.iter().map(|example| example.melody(tradition)).collect();
    let mut ranges: Vec<_> = (0..melodies.len()).map(|at| at..at + 1).collect();
    for case in cases {
        let start = melodies.len();
        melodies.extend(
            tradition
                .theory()
                .readings(&case.piece)
                .into_iter()
                .map(|h| Melody { tradition, notes: h.notes.into_owned() }),
        );
        ranges.push(start..melodies.len());
    }
    let groups = twins::groups(&melodies.iter().collect::<Vec<_>>());
    let mut joined = Groups::new(groups.len());
    for pair in ranges.iter().flat_map(|range| groups[range.clone()].windows(2)) {
        joined.join(pair[0] as usize, pair[1] as usize);
    }
    ranges.iter().map(|range| joined.root(groups[range.start] as usize) as u32).collect()
}

/// Which examples the builder would keep, once twins are dropped.
fn stays<'a>(tradition: Tradition, examples: impl Iterator<Item = &'a Example>) -> Vec<bool> {
    let (melodies, labels): (Vec<Melody>, Vec<u32>) = examples.map(|e| (e.melody(tradition), e.label as u32)).unzip();
    twins::stays(&melodies.iter().collect::<Vec<_>>(), &labels)
}

fn own_case(example: &Example, identifier: &Identifier) -> Case {
    let mut piece = Piece::from(example.melody(identifier.tradition()));
    piece.label = Some(identifier.label(example.label).to_owned());
    piece.source = example.composed.then(|| "model-composed".to_owned());
    Case {
        piece,
        label: identifier.names().resolve(identifier.label(example.label)),
        collection: String::new(),
        group: 0,
    }
}

/// The default method on someone else's split, for the paper's tables.
#[cfg(feature = "cli")]
impl Identifier {
    /// What `build-corpus` would make of these melodies, twins dropped, with the shipped theory and tuning.
    pub(crate) fn train(tradition: Tradition, melodies: &[(&Melody, &str)]) -> Self {
        let shipped = Self::shipped().of(tradition).expect("every tradition ships");
        let (mut recipe, names) = (shipped.recipe().clone(), shipped.names());
        let example =
            |&(melody, label): &(&Melody, &str)| Some(recipe.example(&melody.clone().into(), names.resolve(label)?));
        let mut examples: Vec<Example> = melodies.iter().filter_map(example).collect();
        examples.sort_by_cached_key(Example::order);
        let mut stays = stays(tradition, examples.iter()).into_iter();
        examples.retain(|_| stays.next() == Some(true));
        // The shipped repertoire may have been learned from twins of the split's own test melodies.
        recipe.repertoire = None;
        let melodies = examples.iter().map(|example| (&*example.notes, example.label));
        if let Some(own) = recipe.profiles().map(|like| profiles::average(&like, melodies)) {
            let labels = recipe.labels.iter().cloned().zip(own);
            recipe.labels = labels.map(|(label, own)| Label { profile: Some(Box::new(own)), ..label }).collect();
        }
        Self::new(Model::build(recipe, examples))
    }
}
