//! Reads every source of a run, and settles which pieces are private and which can be examples.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::sources::{Origin, walk};
use super::{Error, progress};
use crate::formats::Entry;
use crate::model::names::Names;
use crate::notation::{Hints, Reading};
use crate::{Caveat, Piece, Tradition, Visibility};

/// How many entries were left out, by reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Skips(pub(crate) BTreeMap<String, usize>);

impl Skips {
    pub(super) fn count(&mut self, reason: impl ToString) {
        *self.0.entry(reason.to_string()).or_default() += 1;
    }
}

impl std::fmt::Display for Skips {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|(reason, count)| writeln!(f, "skipped {count}: {reason}"))
    }
}

#[derive(Default)]
pub(super) struct Gathered {
    /// Each piece, with the name of the collection that it is in.
    pub(super) pieces: Vec<(Piece, String)>,
    pub(super) skips: Skips,
}

/// Reads the sources, or lists every bad file. What lies under a private source is private, whatever else holds it.
pub(super) fn gather(public: &[PathBuf], private: &[PathBuf], hints: &Hints) -> Result<Gathered, Error> {
    let root = |source: &PathBuf| source.canonicalize().unwrap_or_else(|_| source.clone());
    let private_roots: Vec<PathBuf> = private.iter().map(root).collect();
    let (mut gathered, mut problems, mut walked) = (Gathered::default(), Vec::new(), BTreeSet::new());
    let bar = progress("reading", None);
    let sources = private.iter().map(|source| (source, true)).chain(public.iter().map(|source| (source, false)));
    for (source, is_private) in sources.filter(|(source, _)| walked.insert(root(source))) {
        let mut parts: BTreeMap<Option<String>, Vec<Piece>> = BTreeMap::new();
        let _ = walk(source, hints, |origin, entry| {
            bar.inc(1);
            match entry {
                // The private source's own walk has had it.
                _ if !is_private && private_roots.iter().any(|root| origin.real.starts_with(root)) => {}
                Entry::Bad(error) => problems.push(error.to_string()),
                Entry::Skipped(reason) => gathered.skips.count(reason),
                Entry::Piece(Piece { id, reading: Reading { dialect, alternative: Some(other), .. }, .. }) => {
                    let (file, other) = (origin.file.display(), other.dialect);
                    problems.push(format!(
                        "{file}: the spelling of {id} allows two readings: give it `dialect: {dialect}` or \
                         `dialect: {other}`, or give the source --dialect"
                    ));
                }
                Entry::Piece(mut piece) => {
                    if is_private {
                        piece.visibility = Visibility::Private;
                    }
                    piece.reading.spans = Vec::new();
                    piece.reading.melody.notes.shrink_to_fit();
                    parts.entry(part_name(source, origin)).or_default().push(piece);
                }
            }
            ControlFlow::Continue(())
        });
        for (part, pieces) in parts {
            let name = part.filter(|_| pieces.len() >= FEWEST_NAMED).unwrap_or_else(|| source_name(source));
            gathered.pieces.extend(pieces.into_iter().map(|piece| (piece, name.clone())));
        }
    }
    Error::unless_empty(problems)?;
    Ok(gathered)
}

/// A file or folder inside a source is named in reports only if it has this many pieces. A smaller one's name may be a title.
const FEWEST_NAMED: usize = 10;

/// The name of a source: that of its folder or of its many-piece file.
fn source_name(source: &Path) -> String {
    let name = source.file_name().filter(|_| source.is_dir() || has_many(source));
    name.map_or_else(|| "other files".to_owned(), |name| name.to_string_lossy().into_owned())
}

/// The many-piece file, or else the top folder, that holds a piece inside its source.
fn part_name(source: &Path, origin: &Origin) -> Option<String> {
    let inside = origin.file.strip_prefix(source).ok()?;
    let name = if has_many(inside) { inside.file_name() } else { inside.parent()?.iter().next() };
    Some(name?.to_string_lossy().into_owned())
}

fn has_many(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    ["jsonl", "ndjson", "csv", "tsv"].iter().any(|many| extension == *many)
}

/// A piece's label: `None` where the table does not know it, and an error with the reason where it has none.
pub(super) fn label_of(piece: &Piece, tradition: Tradition, names: &Names) -> Result<Option<usize>, &'static str> {
    match (&piece.label, piece.caveat) {
        _ if piece.melody().tradition != tradition => Err("of the other tradition"),
        (Some(label), _) => Ok(names.resolve(label)),
        (None, Some(Caveat::Doubtful)) => Err("a doubtful mode"),
        (None, Some(Caveat::Several)) => Err("several modes"),
        (None, Some(Caveat::Unrecognised)) => Err("an unrecognised mode"),
        (None, _) => Err("no label"),
    }
}
