//! Reads every source of a run, and settles which pieces are private and which can be examples.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::sources::{Origin, walk};
use super::{Error, progress};
use crate::formats::Entry;
use crate::notation::{Hints, Reading};
use crate::theory::names::Names;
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
    let private_roots: Vec<PathBuf> = private.iter().filter_map(|source| source.canonicalize().ok()).collect();
    let (mut gathered, mut problems) = (Gathered::default(), Vec::new());
    let bar = progress("reading", None);
    let sources = public.iter().map(|source| (source, false)).chain(private.iter().map(|source| (source, true)));
    for (source, is_private) in sources {
        let _ = walk(source, hints, |origin, entry| {
            bar.inc(1);
            match entry {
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
                    if is_private || private_roots.iter().any(|root| origin.real.starts_with(root)) {
                        piece.visibility = Visibility::Private;
                    }
                    piece.reading.spans = Vec::new();
                    piece.reading.melody.notes.shrink_to_fit();
                    gathered.pieces.push((piece, collection(source, origin)));
                }
            }
            ControlFlow::Continue(())
        });
    }
    Error::unless_empty(problems)?;
    Ok(gathered)
}

/// The file of many pieces, or the folder, that a piece is in. A one-piece file's name may be its title, so it is never used.
fn collection(source: &Path, origin: &Origin) -> String {
    let extension = origin.file.extension().unwrap_or_default().to_ascii_lowercase();
    let name = if ["jsonl", "ndjson", "csv", "tsv"].iter().any(|many| extension == *many) {
        origin.file.file_name()
    } else if let Ok(inside) = origin.file.strip_prefix(source)
        && let Some(folders) = inside.parent()
    {
        folders.iter().next().or(source.file_name())
    } else {
        None
    };
    name.map_or_else(|| "other files".to_owned(), |name| name.to_string_lossy().into_owned())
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
