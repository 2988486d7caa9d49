//! `build-corpus`: from sources to an artifact's bytes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::entrants::{Entrant, example, in_order, is_public, labelled, thin};
use super::gather::gather_and_account;
use super::table::{read_all, read_entries, read_tuning};
use super::{Built, Error, Kind, Output, progress};
use crate::artifact::{self, Credit};
use crate::model::{Label, Model, Recipe};
use crate::notation::Hints;
use crate::{Identifier, Piece};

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
        let all = gathered.iter().flat_map(|(collections, _)| collections).flat_map(|(_, pieces)| pieces);
        let mut traditions = all.filter(|piece| is_public(piece)).map(|piece| piece.melody().tradition);
        let tradition = self.hints.tradition.or(traditions.next()).unwrap_or_default();
        let table = self.table.as_deref().filter(|_| tradition.theory().built_in().is_none());
        let merged = |known: &[Label], entries| tradition.table(known, entries).map_err(|problems| Error { problems });
        let table = table.map(|path| merged(&[], read_entries(path)?)).transpose();
        let errors = [table.as_ref().err(), tuning.as_ref().err(), gathered.as_ref().err()];
        Error::unless_empty(errors.into_iter().flatten().flat_map(|error| error.problems.clone()).collect())?;
        let (mut collections, account) = gathered?;
        for piece in collections.iter_mut().flat_map(|(_, pieces)| pieces).filter(|piece| piece.source.is_none()) {
            piece.source.clone_from(&self.credit);
        }
        let pieces: Vec<&Piece> = collections.iter().flat_map(|(_, pieces)| pieces).collect();
        let public = pieces.iter().filter(|piece| is_public(piece)).count();
        if public == 0 {
            return Err(Error::new(format!("no public piece was found\n{account}").trim_end()));
        }
        let built = Built { inputs: self.inputs().cloned().collect(), public, account, ..Built::default() };

        self.check_tradition(&pieces)?;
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

    /// Private pieces have no say in the tradition, as they must not change the artifact.
    fn check_tradition(&self, pieces: &[&Piece]) -> Result<(), Error> {
        let mut public = pieces.iter().filter(|piece| is_public(piece));
        let first = public.next().expect("there is a public piece");
        match public.find(|piece| piece.melody().tradition != first.melody().tradition) {
            Some(other) if self.hints.tradition.is_none() => Err(Error::new(format_args!(
                "an artifact holds one tradition, but {} and {} differ: choose with --tradition",
                first.id, other.id
            ))),
            _ => Ok(()),
        }
    }

    fn build(&self, recipe: Recipe, pieces: &[&Piece], mut built: Built) -> Result<Built, Error> {
        let (public, private) = labelled(pieces, &recipe, &mut built);
        if public.is_empty() {
            return Err(Error::new(format_args!("no public piece has a label that can be used\n{}", built.account)));
        }
        let mut credits = self.credits(public.iter().map(|(piece, _)| *piece));
        if let (Some(_), Ok(shipped)) = (&recipe.repertoire, Identifier::shipped().of(recipe.tradition)) {
            credits.extend_from_slice(shipped.manifest().credits);
        }

        let _bar = progress("finding twins and training", None);
        let public = in_order(public, &recipe);
        // Private pieces come last, so none can displace a public one.
        let all: Vec<_> = public.iter().map(|it| (it.piece, Some(it.entry))).chain(private).collect();
        let fates = thin(&all, &recipe, &mut built);

        let (mut counts, mut kept, mut left) = (vec![0; recipe.labels.len()], Vec::new(), Vec::new());
        for (entrant, _) in public.into_iter().zip(fates).filter(|(_, fate)| fate.stays()) {
            counts[entrant.entry] += 1;
            if counts[entrant.entry] > recipe.tuning.cap as usize {
                built.account.skips.count("over the cap on examples of one label");
                left.push(entrant);
            } else {
                kept.push(entrant);
            }
        }
        (built.kept, built.composed) = (kept.len(), kept.iter().filter(|it| it.piece.is_model_composed()).count());
        // Whether there are enough to learn weights from does not depend on the cap.
        let taught = kept.iter().chain(left.iter().filter(|_| self.weights_only));
        let examples = taught.map(|it| example(it.piece, it.label, &recipe)).collect();
        kept.extend(left.drain(..left.len().min(FEWEST_CHECKED.saturating_sub(kept.len()))));
        (built.unchecked, built.weights_only) = (left.len(), self.weights_only);
        let write = || match self.weights_only {
            true => artifact::write_weights(recipe.clone(), examples, credits)
                .map_err(|why| Error::new(format_args!("weights alone cannot be built: {why}"))),
            false => Ok(artifact::write(recipe.clone(), examples, credits)),
        };
        // Training keeps only one core busy.
        let (bytes, doubts) = rayon::join(write, || self.doubts(&kept, &recipe));
        doubts.into_iter().for_each(|line| built.implausible.add(|| line));
        Ok(Built { bytes: bytes?, ..built })
    }

    /// A line for each implausible label. The judge has seen none of the pieces, since those that share a wrong label
    /// would vouch for each other.
    fn doubts(&self, entrants: &[Entrant], recipe: &Recipe) -> Vec<String> {
        let shipped = Identifier::shipped()
            .of(recipe.tradition)
            .ok()
            .filter(|_| self.table.is_none() && self.add_tables.is_empty());
        let own = shipped.is_none().then(|| Identifier::new(Model::build(recipe.clone(), Vec::new())));
        let Some(judge) = shipped.or(own.as_ref()) else { return Vec::new() };
        let doubt = |&Entrant { piece, entry, .. }: &Entrant| {
            let (name, candidates) = (&recipe.labels[entry].name, judge.identify(piece).ok()?.candidates);
            let (best, own) = (candidates.first()?, candidates.iter().find(|candidate| candidate.label == name)?);
            (best.probability > IMPLAUSIBLE * own.probability)
                .then(|| format!("{} is labelled {name}, and is more like {}", piece.id, best.label))
        };
        let mut lines: Vec<String> = entrants.par_iter().filter_map(doubt).collect();
        lines.sort_unstable();
        lines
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
