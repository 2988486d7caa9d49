//! `build-corpus`: from sources to an artifact's bytes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::gather::{Gathered, Skips, gather, label_of};
use super::table::{read_table, read_tuning};
use super::{Error, progress, write_atomically};
use crate::artifact::{self, Credit, PublicExample};
use crate::model::names::Names;
use crate::model::{Example, Recipe};
use crate::notation::Hints;
use crate::twins::{self, Fate};
use crate::{Identifier, Melody, Piece, Tradition, Visibility, escape};

/// What to build an artifact from.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// Files and folders whose pieces may ship.
    pub public: Vec<PathBuf>,
    /// Files and folders whose pieces are checked for twins, and never ship.
    pub private: Vec<PathBuf>,
    /// The raga table: a TOML file, or a folder of them. By default, the shipped artifact's.
    pub table: Option<PathBuf>,
    /// The tuning file. By default, the shipped artifact's.
    pub tuning: Option<PathBuf>,
    /// The licence of pieces that name none.
    pub licence: Option<String>,
    /// Whom to credit for pieces that name no source.
    pub credit: Option<String>,
    /// How to read pieces that do not say.
    pub hints: Hints,
}

/// An artifact, and what happened on the way. It displays as a report, which names no private piece.
#[derive(Debug)]
pub struct Built {
    bytes: Vec<u8>,
    public: usize,
    private: usize,
    kept: usize,
    skips: Skips,
    /// Public labels that the table lacks, with what they may have meant.
    unknown: BTreeMap<String, Vec<String>>,
    twins: Findings,
    conflicts: Findings,
}

/// Pairs of one kind: how many there are, and a line for the first few among public pieces.
#[derive(Debug, Default)]
struct Findings {
    public: usize,
    private: usize,
    lines: Vec<String>,
}

impl Findings {
    const LISTED: usize = 100;

    fn add(&mut self, piece: &Piece, line: impl FnOnce() -> String) {
        if piece.visibility == Visibility::Private {
            self.private += 1;
        } else {
            self.public += 1;
            self.lines.extend((self.lines.len() < Self::LISTED).then(line));
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, kind: &str) -> fmt::Result {
        writeln!(f, "{kind}: {} among public pieces, {} with a private piece", self.public, self.private)?;
        self.lines.iter().try_for_each(|line| writeln!(f, "  {}", escape::terminal(line)))?;
        match self.public + self.private - self.lines.len() {
            0 => Ok(()),
            more => writeln!(f, "  {more} not listed here; `pakad twins` lists all"),
        }
    }
}

impl Build {
    /// Reads the sources, drops twins and builds the artifact in memory.
    ///
    /// # Errors
    /// Lists every bad file and every contradiction in the table. It is also an error if no public piece can be used.
    pub fn run(&self) -> Result<Built, Error> {
        let tuning = self.tuning.as_deref().map(read_tuning).transpose();
        let gathered = gather(&self.public, &self.private, &self.hints);
        let public =
            gathered.iter().flat_map(|it| &it.pieces).filter(|(piece, _)| piece.visibility == Visibility::Public);
        let tradition =
            self.hints.tradition.or(public.map(|(piece, _)| piece.melody().tradition).next()).unwrap_or_default();
        let table = self.table.as_deref().filter(|_| tradition.theory().built_in().is_none());
        let table = table.map(|path| read_table(path, tradition)).transpose();
        let errors = [table.as_ref().err(), tuning.as_ref().err(), gathered.as_ref().err()];
        Error::unless_empty(errors.into_iter().flatten().flat_map(|error| error.problems.clone()).collect())?;
        let Gathered { pieces, skips } = gathered?;
        let pieces: Vec<Piece> = pieces.into_iter().map(|(piece, _)| piece).collect();

        let shipped = Identifier::shipped().of(self.tradition(&pieces)?).map_err(Error::new)?.recipe();
        // A tuning file need not speak of every tradition.
        let tuning = tuning?.filter(|file| !file.of(tradition).blend.is_empty()).unwrap_or(shipped.tuning.file.clone());
        let labels = table?.map_or_else(|| shipped.labels.clone(), Into::into);
        self.build(Recipe::new(tradition, labels, &tuning), &pieces, skips)
    }

    /// The one tradition of the public pieces. Private ones have no say, as they must not change the artifact.
    fn tradition(&self, pieces: &[Piece]) -> Result<Tradition, Error> {
        let mut public = pieces.iter().filter(|piece| piece.visibility == Visibility::Public);
        let first = public.next().ok_or_else(|| Error::new("no public piece was found"))?;
        match (self.hints.tradition, public.find(|piece| piece.melody().tradition != first.melody().tradition)) {
            (Some(tradition), _) => Ok(tradition),
            (None, None) => Ok(first.melody().tradition),
            (None, Some(other)) => Err(Error::new(format_args!(
                "an artifact holds one tradition, but {} and {} differ: choose with --tradition",
                first.id, other.id
            ))),
        }
    }

    fn build(&self, recipe: Recipe, pieces: &[Piece], mut skips: Skips) -> Result<Built, Error> {
        let (labels, names, cap) = (recipe.labels.clone(), Names::new(&recipe.labels), recipe.tuning.cap as usize);
        let (mut public, mut private, mut unknown) = (Vec::new(), Vec::new(), BTreeMap::new());
        for piece in pieces {
            match label_of(piece, recipe.tradition, &names) {
                Err(reason) => skips.count(reason),
                Ok(None) => {
                    skips.count("a label that the table does not know");
                    if let (Visibility::Public, Some(label)) = (piece.visibility, &piece.label) {
                        let suggest = || names.suggest(label).into_iter().map(|l| labels[l].name.clone()).collect();
                        unknown.entry(label.clone()).or_insert_with(suggest);
                    }
                }
                Ok(Some(_)) if !piece.tonic_known => skips.count("an unknown tonic"),
                Ok(Some(label)) => match PublicExample::new(piece, &recipe, label) {
                    Some(example) => public.push((piece, example)),
                    None => private.push((piece, label)),
                },
            }
        }
        if public.is_empty() {
            return Err(Error::new(format_args!("no public piece has a label that can be used\n{skips}")));
        }
        let credits = self.credits(public.iter().map(|(piece, _)| *piece));

        // Private pieces come last, so none can displace a public one.
        let _bar = progress("finding twins and training", None);
        public.sort_by_cached_key(|(_, public)| Example::order(public.example()));
        let all: Vec<(&Piece, usize)> =
            public.iter().map(|(piece, e)| (*piece, e.example().label)).chain(private).collect();
        let melodies: Vec<&Melody> = all.iter().map(|(piece, _)| piece.melody()).collect();
        let fates = twins::thin(&melodies, &all.iter().map(|&(_, label)| label as u32).collect::<Vec<_>>());
        let (mut twins, mut conflicts) = (Findings::default(), Findings::default());
        for (&(piece, label), fate) in all.iter().zip(&fates) {
            match *fate {
                Fate::Kept => {}
                Fate::Dropped { kept, rule } => {
                    twins.add(piece, || format!("dropped {}, a twin of {} by {rule}", piece.id, all[kept].0.id))
                }
                Fate::Conflict { with, rule } => conflicts.add(piece, || {
                    let (ours, theirs) = (&labels[label].name, &labels[all[with].1].name);
                    format!("kept both {} ({ours}) and {} ({theirs}), twins by {rule}", piece.id, all[with].0.id)
                }),
            }
        }
        let stays = public.into_iter().zip(&fates).filter(|(_, fate)| !matches!(fate, Fate::Dropped { .. }));
        let examples: Vec<PublicExample> = stays.map(|((_, example), _)| example).collect();
        let mut counts = vec![0; labels.len()];
        for example in &examples {
            counts[example.example().label] += 1;
            if counts[example.example().label] > cap {
                skips.count("over the cap on examples of one label");
            }
        }
        let kept = counts.iter().map(|&count| count.min(cap)).sum();
        let public = pieces.iter().filter(|piece| piece.visibility == Visibility::Public).count();
        let bytes = artifact::write(recipe, examples, credits);
        Ok(Built { bytes, public, private: pieces.len() - public, kept, skips, unknown, twins, conflicts })
    }

    fn credits<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> Vec<Credit> {
        let mut counts = BTreeMap::new();
        for piece in pieces {
            let terms =
                (piece.source.as_ref().or(self.credit.as_ref()), piece.licence.as_ref().or(self.licence.as_ref()));
            *counts.entry(terms).or_default() += 1;
        }
        counts
            .into_iter()
            .map(|((source, licence), pieces)| Credit { source: source.cloned(), licence: licence.cloned(), pieces })
            .collect()
    }
}

impl Built {
    /// The artifact.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Writes the artifact beside `path`, loads it back, and only then puts it in place.
    ///
    /// # Errors
    /// If it cannot be written or loaded. What was at `path` is then untouched.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let verify = |bytes: &[u8]| Identifier::from_bytes(bytes).map(drop).map_err(std::io::Error::other);
        write_atomically(path, &self.bytes, verify).map_err(|error| Error::in_file(path, error))
    }
}

impl fmt::Display for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "read {} public and {} private pieces\n{}", self.public, self.private, self.skips)?;
        for (label, suggestions) in &self.unknown {
            let hint = if suggestions.is_empty() {
                String::new()
            } else {
                format!("; did you mean {}?", suggestions.join(" or "))
            };
            writeln!(f, "  unknown label \"{}\"{}", escape::terminal(label), escape::terminal(&hint))?;
        }
        self.twins.write(f, "twins")?;
        self.conflicts.write(f, "label conflicts")?;
        writeln!(
            f,
            "artifact: {} public examples, {} bytes, BLAKE3 {}",
            self.kept,
            self.bytes.len(),
            blake3::hash(&self.bytes)
        )
    }
}
