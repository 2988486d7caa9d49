//! Reads every source of a run, and settles which pieces are private and which can be examples.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::sources::{Origin, walk_rows};
use super::{Claims, Error, progress};
use crate::formats::{Entry, Row};
use crate::model::names::Names;
use crate::notation::{Hints, NoticeKind, ReadError};
use crate::{Caveat, Mark, Piece, Tradition, Visibility, escape};

/// How many entries were left out, by reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Skips(pub(crate) BTreeMap<String, usize>);

impl Skips {
    pub(super) fn count(&mut self, reason: impl ToString) {
        *self.0.entry(reason.to_string()).or_default() += 1;
    }
}

impl fmt::Display for Skips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(reason, count)| writeln!(f, "skipped {count}: {reason}"))
    }
}

pub(super) struct Gathered {
    /// Each piece, with the name of the collection that it is in.
    pub(super) pieces: Vec<(Piece, String)>,
    pub(super) skips: Skips,
}

/// The pieces that were read, in collections that each have a name.
pub(super) type Collections = Vec<(String, Vec<Piece>)>;

/// What a build's report says of the reading.
#[derive(Debug, Default)]
pub(super) struct Account {
    pub(super) skips: Skips,
    pub(super) kept_out: BTreeMap<Mark, usize>,
    /// The errors of the pieces that could not be read.
    bad: Vec<String>,
    /// The notices of public pieces.
    notices: BTreeMap<NoticeKind, Listing<5>>,
    /// The rows of public sources that were skipped for a fault.
    faulty: Listing<5>,
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mark, count) in &self.kept_out {
            writeln!(f, "kept out {count}: {}", escape::terminal(&mark.to_string()))?;
        }
        if !self.bad.is_empty() {
            writeln!(f, "skipped {}: could not be read", self.bad.len())?;
            self.bad.iter().try_for_each(|error| writeln!(f, "  {error}"))?;
        }
        if self.faulty.count > 0 {
            writeln!(f, "rows skipped for a fault: {}", self.faulty.count)?;
            self.faulty.write(f, 0, "")?;
        }
        for (kind, notices) in &self.notices {
            let kind = serde_json::to_value(kind).unwrap_or_default();
            writeln!(f, "notices, {}: {}", kind.as_str().unwrap_or_default().replace('_', " "), notices.count)?;
            notices.write(f, 0, "; `pakad read` shows all")?;
        }
        self.skips.fmt(f)
    }
}

/// Reads the sources, and lists every bad file or else counts the bad pieces.
pub(super) fn gather(private: &[PathBuf], hints: &Hints, skip_bad: bool) -> Result<Gathered, Error> {
    let (collections, Account { mut skips, bad, .. }) = gather_and_account(&[], private, hints, skip_bad)?;
    bad.iter().for_each(|_| skips.count("could not be read"));
    let named = |(name, pieces): (String, Vec<Piece>)| pieces.into_iter().map(move |piece| (piece, name.clone()));
    Ok(Gathered { pieces: collections.into_iter().flat_map(named).collect(), skips })
}

/// What lies under a private source is private, whatever else holds it. `skip_bad` goes past unreadable pieces, but not
/// past a missing source or a dispute, either of which could let a private piece through.
pub(super) fn gather_and_account(
    public: &[PathBuf],
    private: &[PathBuf],
    hints: &Hints,
    skip_bad: bool,
) -> Result<(Collections, Account), Error> {
    let root = |source: &PathBuf| source.canonicalize().unwrap_or_else(|_| source.clone());
    let private_roots: Vec<PathBuf> = private.iter().map(root).collect();
    let (mut collections, mut account, mut claims) = (Vec::new(), Account::default(), Claims::default());
    let (mut problems, mut walked) = (Vec::new(), BTreeSet::new());
    let bar = progress("reading", None);
    let sources = private.iter().map(|source| (source, true)).chain(public.iter().map(|source| (source, false)));
    for (source, is_private) in sources.filter(|(source, _)| walked.insert(root(source))) {
        let mut parts: BTreeMap<Option<String>, Vec<Piece>> = BTreeMap::new();
        let hints = Hints { private: is_private || hints.private, ..hints.clone() };
        let _ = walk_rows(source, &hints, |origin, entry, row| {
            bar.inc(1);
            // The private source's own walk has had it.
            if !is_private && private_roots.iter().any(|root| origin.real.starts_with(root)) {
                return ControlFlow::Continue(());
            }
            claims.see(origin, &entry, row);
            match settled(entry, origin, row) {
                // It is one of the disputes.
                Entry::Bad(_) if origin.mark.is_none() && row.is_some_and(|row| row.is_stray_mark) => {}
                Entry::Bad(error) if skip_bad && (source.exists() || source == Path::new("-")) => {
                    account.bad.push(error.to_string())
                }
                Entry::Bad(error) => problems.push(error.to_string()),
                Entry::Skipped(reason) => {
                    account.skips.count(reason);
                    if let Some(row) = row.filter(|row| reason.is_fault() && !row.private) {
                        account.faulty.add(|| format!("{}: {row}", origin.file.display()));
                    }
                }
                Entry::Piece(mut piece) => {
                    account.take(&mut piece, origin);
                    parts.entry(part_name(source, origin)).or_default().push(piece);
                }
            }
            ControlFlow::Continue(())
        });
        for (part, pieces) in parts {
            let name = part.filter(|_| pieces.len() >= FEWEST_NAMED).unwrap_or_else(|| source_name(source, &pieces));
            collections.push((name, pieces));
        }
    }
    problems.extend(claims.disputes().into_iter().map(|dispute| dispute.message));
    Error::unless_empty(problems)?;
    Ok((collections, account))
}

/// Turns a piece that leaves too much open into an error.
fn settled(entry: Entry, origin: &Origin, row: Option<&Row>) -> Entry {
    let Entry::Piece(piece) = &entry else { return entry };
    let message = match (&piece.mark, &piece.reading.alternative) {
        (Some(mark @ Mark::Unclear(_)), _) => format!("{mark}: make it say yes or no, or public or private"),
        (Some(mark @ Mark::Scheduled(_)), _) => {
            format!("{mark}: build after that date, or leave the piece out with --skip-bad")
        }
        (_, Some(other)) if !piece.melody().tradition.theory().facts().label_settles_dialect => {
            let name = if piece.visibility == Visibility::Public { &piece.id } else { "this piece" };
            let (dialect, other) = (piece.reading.dialect, other.dialect);
            format!(
                "the spelling of {name} allows two readings: give it `dialect: {dialect}` or `dialect: {other}`, or \
                 give the source --dialect"
            )
        }
        _ => return entry,
    };
    let message = row.map_or(message.clone(), |row| format!("{row}: {message}"));
    Entry::Bad(
        ReadError { line: row.map(|row| row.line), ..ReadError::new(message) }.in_file(origin.file.to_string_lossy()),
    )
}

impl Account {
    /// Counts a piece, and frees all of it that a million pieces cannot afford to keep.
    fn take(&mut self, piece: &mut Piece, origin: &Origin) {
        let reading = &mut piece.reading;
        let notices = std::mem::take(&mut reading.notices);
        (reading.spans, reading.roles, reading.lyrics) = Default::default();
        reading.melody.notes.shrink_to_fit();
        if piece.visibility == Visibility::Private {
            *self.kept_out.entry(piece.mark.clone().unwrap_or(Mark::Source)).or_default() += 1;
            return;
        }
        for notice in notices {
            self.notices.entry(notice.kind).or_default().add(|| format!("{}: {notice}", origin.file.display()));
        }
    }
}

/// A file or folder inside a source is named in reports only if it has this many pieces. A smaller one's name may be a title.
const FEWEST_NAMED: usize = 10;

/// The name of a source: that of its folder or of its many-piece file.
fn source_name(source: &Path, pieces: &[Piece]) -> String {
    let name = source.file_name().filter(|_| source.is_dir() || pieces.len() >= FEWEST_NAMED && has_many(source));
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
        _ if piece.melody().tradition != tradition => Err("of another tradition"),
        (Some(label), _) => Ok(names.resolve(label)),
        (None, Some(Caveat::Doubtful)) => Err("a doubtful mode"),
        (None, Some(Caveat::Several)) => Err("several modes"),
        (None, Some(Caveat::Unrecognised)) => Err("an unrecognised mode"),
        (None, _) => Err("no label"),
    }
}
