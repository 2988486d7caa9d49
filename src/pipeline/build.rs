//! `build-corpus`: from sources to an artifact's bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::gather::{Gathered, gather_and_account, label_of};
use super::table::{read_all, read_entries, read_tuning};
use super::{Built, Error, Kind, Output, progress};
use crate::artifact::{self, Credit, PublicExample};
use crate::model::names::Names;
use crate::model::{Example, Label, Model, Recipe};
use crate::notation::Hints;
use crate::twins::{self, Fate};
use crate::{Identifier, Melody, Piece, Tradition, Visibility};

/// What to build an artifact from.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// Files and folders whose pieces may ship.
    pub public: Vec<PathBuf>,
    /// Files and folders whose pieces are checked for twins, and never ship.
    pub private: Vec<PathBuf>,
    /// The raga table: a TOML file, or a folder of them. By default, the shipped artifact's.
    pub table: Option<PathBuf>,
    /// Tables whose ragas, forms and aliases are added to that one.
    pub add_tables: Vec<PathBuf>,
    /// The tuning file. By default, the shipped artifact's.
    pub tuning: Option<PathBuf>,
    /// The licence of pieces that name none.
    pub licence: Option<String>,
    /// Whom to credit for pieces that name no source.
    pub credit: Option<String>,
    /// How to read pieces that do not say.
    pub hints: Hints,
    /// Whether to go past pieces that cannot be read, and list them in the report.
    pub skip_bad: bool,
    /// Whether to keep only what the pieces teach, and none of their melodies. Only chant allows it.
    pub weights_only: bool,
}

/// A label is implausible if another is this many times as likely.
const IMPLAUSIBLE: f32 = 1000.0;
/// Every example's label is checked, and those of other pieces until there are this many.
const FEWEST_CHECKED: usize = 20_000;

impl Build {
    /// Checks, before the long part, that the artifact may be written to `path`.
    ///
    /// # Errors
    /// If `path` is an input, or a file of another kind.
    pub fn check_output(&self, path: &Path) -> Result<(), Error> {
        Output::new(path, Kind::ARTIFACT, self.inputs()).map(drop)
    }

    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.public.iter().chain(&self.private).chain(&self.table).chain(&self.add_tables).chain(&self.tuning)
    }

    /// Reads the sources, drops twins and builds the artifact in memory.
    ///
    /// # Errors
    /// Lists every bad file and every contradiction in the table. It is also an error if no public piece can be used.
    pub fn run(&self) -> Result<Built, Error> {
        let tuning = self.tuning.as_deref().map(read_tuning).transpose();
        let hints = Hints { strict: true, ..self.hints.clone() };
        let gathered = gather_and_account(&self.public, &self.private, &hints, self.skip_bad);
        let public =
            gathered.iter().flat_map(|(it, _)| &it.pieces).filter(|(piece, _)| piece.visibility == Visibility::Public);
        let tradition =
            self.hints.tradition.or(public.map(|(piece, _)| piece.melody().tradition).next()).unwrap_or_default();
        let table = self.table.as_deref().filter(|_| tradition.theory().built_in().is_none());
        let merged = |known: &[Label], entries| tradition.table(known, entries).map_err(|problems| Error { problems });
        let table = table.map(|path| merged(&[], read_entries(path)?)).transpose();
        let errors = [table.as_ref().err(), tuning.as_ref().err(), gathered.as_ref().err()];
        Error::unless_empty(errors.into_iter().flatten().flat_map(|error| error.problems.clone()).collect())?;
        let (Gathered { pieces, skips }, account) = gathered?;
        let credited = |piece: Piece| Piece { source: piece.source.or_else(|| self.credit.clone()), ..piece };
        let pieces: Vec<Piece> = pieces.into_iter().map(|(piece, _)| credited(piece)).collect();
        let public = pieces.iter().filter(|piece| piece.visibility == Visibility::Public).count();
        if public == 0 {
            return Err(Error::new(format!("no public piece was found\n{account}{skips}").trim_end()));
        }
        let built = Built { inputs: self.inputs().cloned().collect(), public, account, skips, ..Built::default() };

        let tradition = self.tradition(&pieces)?;
        let shipped = || Identifier::shipped().of(tradition).map(Identifier::recipe).map_err(Error::new);
        // A tuning file need not speak of every tradition.
        let tuning = tuning?.filter(|file| !file.of(tradition).blend.is_empty());
        let tuning = tuning.map_or_else(|| shipped().map(|it| it.tuning.file.clone()), Ok)?;
        let mut labels = table?.map_or_else(|| shipped().map(|it| it.labels.to_vec()), Ok)?;
        // An artifact among the sources brings the ragas that were added to its table.
        let artifacts = self.public.iter().filter(|path| self.table.is_none() && super::is_artifact(path));
        for artifact in artifacts.filter_map(|path| super::load(path).ok()).filter(|it| it.tradition() == tradition) {
            let is_new = |label: &&Label| labels.iter().all(|known| known.key() != label.key());
            labels.extend(artifact.scorer.labels().iter().filter(is_new).cloned().collect::<Vec<_>>());
            labels.sort_by(|a, b| a.key().cmp(&b.key()));
        }
        if !self.add_tables.is_empty() {
            labels = merged(&labels, read_all(&self.add_tables)?)?;
        }
        // A corpus builds on the shipped repertoire, unless it is to be one.
        let repertoire = shipped().ok().and_then(|it| it.repertoire.clone()).filter(|_| !self.weights_only);
        let labels = tradition.theory().built_in().filter(|_| self.weights_only).unwrap_or(labels);
        self.build(Recipe { repertoire, ..Recipe::new(tradition, labels, &tuning) }, &pieces, built)
    }

    /// The one tradition of the public pieces. Private ones have no say, as they must not change the artifact.
    fn tradition(&self, pieces: &[Piece]) -> Result<Tradition, Error> {
        let mut public = pieces.iter().filter(|piece| piece.visibility == Visibility::Public);
        let first = public.next().expect("there is a public piece");
        match (self.hints.tradition, public.find(|piece| piece.melody().tradition != first.melody().tradition)) {
            (Some(tradition), _) => Ok(tradition),
            (None, None) => Ok(first.melody().tradition),
            (None, Some(other)) => Err(Error::new(format_args!(
                "an artifact holds one tradition, but {} and {} differ: choose with --tradition",
                first.id, other.id
            ))),
        }
    }

    fn build(&self, recipe: Recipe, pieces: &[Piece], mut built: Built) -> Result<Built, Error> {
        let (labels, names, cap) = (recipe.labels.clone(), Names::new(&recipe.labels), recipe.tuning.cap as usize);
        let (mut public, mut private) = (Vec::new(), Vec::new());
        for piece in pieces {
            let label = label_of(piece, recipe.tradition, &names);
            match label {
                Err(reason) => built.skips.count(reason),
                Ok(None) => {
                    built.skips.count("a label that the table does not know");
                    if let (Visibility::Public, Some(label)) = (piece.visibility, &piece.label) {
                        let suggest = || names.suggest(label).into_iter().map(|l| labels[l].name.clone()).collect();
                        built.unknown.entry(label.clone()).or_insert_with(suggest);
                    }
                }
                Ok(Some(_)) if !piece.tonic_known => built.skips.count("an unknown tonic"),
                Ok(Some(label)) => {
                    public.extend(PublicExample::new(piece, &recipe, label).map(|example| (piece, example)))
                }
            }
            // A public twin gives a private piece away, whether or not that has a label.
            if piece.visibility == Visibility::Private && piece.melody().tradition == recipe.tradition {
                private.push((piece, label.ok().flatten()));
            }
        }
        if public.is_empty() {
            let Built { account, skips, .. } = built;
            return Err(Error::new(format_args!("no public piece has a label that can be used\n{account}{skips}")));
        }
        let mut credits = self.credits(public.iter().map(|(piece, _)| *piece));
        if let (Some(_), Ok(shipped)) = (&recipe.repertoire, Identifier::shipped().of(recipe.tradition)) {
            credits.extend_from_slice(shipped.manifest().credits);
        }

        // Private pieces come last, so none can displace a public one.
        let _bar = progress("finding twins and training", None);
        public.sort_by_cached_key(|(_, public)| Example::order(public.example()));
        let all: Vec<_> = public.iter().map(|(piece, e)| (*piece, Some(e.example().label))).chain(private).collect();
        let fates = thin(&all, &recipe, &mut built);

        let (mut counts, mut examples, mut kept, mut left) =
            (vec![0; labels.len()], Vec::new(), Vec::new(), Vec::new());
        for ((piece, example), fate) in public.into_iter().zip(fates) {
            let label = example.example().label;
            if matches!(fate, Fate::Dropped { .. }) {
                continue;
            }
            examples.push(example);
            counts[label] += 1;
            if counts[label] > cap {
                built.skips.count("over the cap on examples of one label");
                left.push((piece, label));
            } else {
                kept.push((piece, label));
            }
        }
        (built.kept, built.composed) = (kept.len(), kept.iter().filter(|(piece, _)| piece.is_model_composed()).count());
        kept.extend(left.drain(..left.len().min(FEWEST_CHECKED.saturating_sub(kept.len()))));
        built.unchecked = left.len();
        self.check_labels(&kept, &recipe, &mut built);
        built.weights_only = self.weights_only;
        built.bytes = match self.weights_only {
            true => artifact::write_weights(recipe, examples, credits)
                .map_err(|why| Error::new(format_args!("weights alone cannot be built: {why}")))?,
            false => artifact::write(recipe, examples, credits),
        };
        Ok(built)
    }

    /// The judge has seen none of the pieces, since those that share a wrong label would vouch for each other.
    fn check_labels(&self, pieces: &[(&Piece, usize)], recipe: &Recipe, built: &mut Built) {
        let shipped = Identifier::shipped()
            .of(recipe.tradition)
            .ok()
            .filter(|_| self.table.is_none() && self.add_tables.is_empty());
        let own = shipped.is_none().then(|| Identifier::new(Model::build(recipe.clone(), Vec::new())));
        let Some(judge) = shipped.or(own.as_ref()) else { return };
        let doubt = |&(piece, label): &(&Piece, usize)| {
            let (name, candidates) = (&recipe.labels[label].name, judge.identify(piece).ok()?.candidates);
            let (best, own) = (candidates.first()?, candidates.iter().find(|candidate| candidate.label == name)?);
            (best.probability > IMPLAUSIBLE * own.probability)
                .then(|| format!("{} is labelled {name}, and is more like {}", piece.id, best.label))
        };
        let mut lines: Vec<String> = pieces.par_iter().filter_map(doubt).collect();
        lines.sort_unstable();
        lines.into_iter().for_each(|line| built.implausible.add(|| line));
    }

    fn credits<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> Vec<Credit> {
        let mut counts = BTreeMap::new();
        for piece in pieces {
            let terms = (piece.source.as_ref(), piece.licence.as_ref().or(self.licence.as_ref()));
            *counts.entry(terms).or_default() += 1;
        }
        counts
            .into_iter()
            .map(|((source, licence), pieces)| Credit { source: source.cloned(), licence: licence.cloned(), pieces })
            .collect()
    }
}

/// Settles which twins stay, and reports them. Only a private piece may lack a label.
fn thin(pieces: &[(&Piece, Option<usize>)], recipe: &Recipe, built: &mut Built) -> Vec<Fate> {
    let melodies: Vec<&Melody> = pieces.iter().map(|(piece, _)| piece.melody()).collect();
    let labels: Vec<u32> = pieces.iter().map(|(_, label)| label.unwrap_or(recipe.labels.len()) as u32).collect();
    let fates = twins::thin(&melodies, &labels);
    let name = |at: usize| pieces[at].1.map_or("", |label| &recipe.labels[label].name);
    let mut exposed = BTreeSet::new();
    for (at, (&(piece, label), fate)) in pieces.iter().zip(&fates).enumerate() {
        let (Fate::Dropped { kept: with, rule } | Fate::Conflict { with, rule }) = *fate else { continue };
        let (twin, its_label) = pieces[with];
        let is_conflict = label.zip(its_label).is_some_and(|(ours, theirs)| ours != theirs);
        let pairs = if is_conflict { &mut built.conflicts } else { &mut built.twins };
        if piece.visibility == Visibility::Private {
            pairs.private += 1;
            exposed.extend((twin.visibility == Visibility::Public).then_some(with));
        } else {
            pairs.public.add(|| match is_conflict {
                true => {
                    format!("kept both {} ({}) and {} ({}), twins by {rule}", piece.id, name(at), twin.id, name(with))
                }
                false => format!("dropped {}, a twin of {} by {rule}", piece.id, twin.id),
            });
        }
    }
    exposed.into_iter().for_each(|at| built.exposed.add(|| pieces[at].0.id.clone()));
    fates
}
