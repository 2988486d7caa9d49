//! Walks sources: files, folders and standard input.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::Kind;
use crate::Mark;
use crate::formats::{self, Entry, Row, Skip};
use crate::notation::{Cause, Hints, ReadError};
use crate::{Identifier, Piece, Visibility};

/// The source that stands for a shipped artifact's examples.
const SHIPPED: &str = "@shipped";

/// Where an entry came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The file's path as it was walked, which starts with the source.
    pub file: PathBuf,
    /// Its canonical path, or `file` again where it has none.
    pub real: PathBuf,
    /// Why everything in the file is private, if the way to it says so.
    pub mark: Option<Mark>,
}

impl Origin {
    fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), real: fs::canonicalize(file).unwrap_or_else(|_| file.to_owned()), mark: None }
    }

    fn bad(&self, message: impl Into<String>) -> Entry {
        Entry::Bad(ReadError::new(message).in_file(self.file.to_string_lossy()))
    }

    fn failed(&self, error: &io::Error) -> Entry {
        match error.kind() {
            io::ErrorKind::NotFound if self.file.is_symlink() => self.bad("this link leads to no such file or folder"),
            io::ErrorKind::NotFound => self.bad("no such file or folder"),
            _ => self.bad(error.to_string()),
        }
    }
}

pub(crate) type Sink<'a> = &'a mut dyn FnMut(&Origin, Entry, Option<&Row>) -> ControlFlow<()>;

/// Reads a file, every file under a folder in the order of their names, or standard input for `-`.
///
/// Links are followed, and a piece reached through one that leaves the source is private. So is one in a file, or in a
/// folder inside the source, with a name such as `private` or `drafts`. A missing source, a broken link and a loop each
/// give an [`Entry::Bad`].
pub fn walk(source: &Path, hints: &Hints, mut each: impl FnMut(&Origin, Entry) -> ControlFlow<()>) -> ControlFlow<()> {
    walk_rows(source, hints, |origin, entry, _| each(origin, entry))
}

/// Like [`walk`], and gives the row that each entry came from, if its file has rows.
pub fn walk_rows(
    source: &Path,
    hints: &Hints,
    mut each: impl FnMut(&Origin, Entry, Option<&Row>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let hints = &Hints { now: hints.now.or_else(|| Some(SystemTime::now())), ..hints.clone() };
    let given = hints.private.then_some(Mark::Source);
    if source == Path::new("-") {
        let origin = Origin { file: source.to_owned(), real: source.to_owned(), mark: given };
        return formats::read_rows("stdin", io::stdin().lock(), hints, |entry, row| each(&origin, entry, row));
    }
    let mut origin = Origin { mark: given, ..Origin::of(source) };
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    match fs::metadata(source) {
        Ok(found) if found.is_dir() => walk_folder(&origin, hints, &mut each),
        // A shell's `folder/*` names the README too.
        Ok(_) if is_stray(&name) => each(&origin, Entry::Skipped(Skip::StrayFile), None),
        Ok(_) => {
            let mut names = [source, &origin.real].into_iter().filter_map(Path::file_name);
            let is_named = names.any(|name| has_private_name(name.as_ref()));
            origin.mark = origin.mark.or(is_named.then_some(Mark::Name));
            if !super::is_artifact(source) {
                return read_file(&name, &origin, hints, &mut each);
            }
            let bytes = super::read_stored(source).map_err(|error| error.to_string());
            let artifact = bytes.and_then(|bytes| Identifier::from_bytes(&bytes).map_err(|error| error.to_string()));
            read_examples(artifact.as_ref().map_err(String::clone), &name, &origin, &mut each)
        }
        Err(_) if source == Path::new(SHIPPED) => {
            let shipped = Identifier::shipped().of(hints.tradition.unwrap_or_default());
            read_examples(shipped.map_err(|error| error.to_string()), SHIPPED, &origin, &mut each)
        }
        Err(error) => each(&origin, origin.failed(&error), None),
    }
}

/// Whether a relative path has a part such as `drafts` or `yaman.private.txt`.
fn has_private_name(path: &Path) -> bool {
    path.iter().map(|name| name.to_string_lossy()).any(|name| formats::is_private_name(&name))
}

fn walk_folder(root: &Origin, hints: &Hints, each: Sink) -> ControlFlow<()> {
    // Each open folder's real path, and what the way to it says. Only links need resolving.
    let mut folders = vec![(root.real.clone(), root.mark.clone())];
    let mut seen = HashSet::new();
    let mut entries = WalkDir::new(&root.file).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let origin = Origin::of(error.path().unwrap_or(&root.file));
                let entry = match error.io_error() {
                    // Editors lock a file with a hidden link that leads nowhere.
                    _ if error.depth() > 0
                        && origin.file.file_name().is_some_and(|name| is_stray(&name.to_string_lossy())) =>
                    {
                        Entry::Skipped(Skip::StrayFile)
                    }
                    Some(error) => origin.failed(error),
                    None => origin.bad(LOOP),
                };
                each(&origin, entry, None)?;
                continue;
            }
        };
        folders.truncate(entry.depth());
        let (parent, inherited) = &folders[entry.depth() - 1];
        let is_link = entry.path_is_symlink();
        let mut origin = match is_link {
            true => Origin::of(entry.path()),
            false => Origin { file: entry.path().to_owned(), real: parent.join(entry.file_name()), mark: None },
        };
        let inside = origin.real.strip_prefix(&root.real).ok().filter(|_| !is_link || origin.real != origin.file);
        let is_named = has_private_name(entry.file_name().as_ref()) || is_link && inside.is_some_and(has_private_name);
        origin.mark = match inherited {
            None | Some(Mark::Link) if is_named => Some(Mark::Name),
            None if inside.is_none() => Some(Mark::Link),
            mark => mark.clone(),
        };
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_dir() {
            let refusal = if name.starts_with('.') || name == "__MACOSX" {
                Entry::Skipped(Skip::StrayFile)
            } else if folders.iter().any(|(real, _)| *real == origin.real) {
                origin.bad(LOOP)
            } else if !seen.insert((origin.real.clone(), origin.mark.clone())) {
                Entry::Skipped(Skip::RepeatedFolder)
            } else {
                folders.push((origin.real, origin.mark));
                continue;
            };
            entries.skip_current_dir();
            each(&origin, refusal, None)?;
        } else if is_stray(&name) || !entry.file_type().is_file() || is_own_report(&name, &origin) {
            each(&origin, Entry::Skipped(Skip::StrayFile), None)?;
        } else if formats::has_known_extension(&name) {
            read_file(&relative_name(&entry), &origin, hints, &mut |origin, entry, row| match entry {
                // Folders of music often hold an index or a list of facts in this form.
                Entry::Bad(error) if name.ends_with(".tsv") && error.cause == Cause::NoMelodyColumn => {
                    each(origin, Entry::Skipped(Skip::OtherTable), None)
                }
                Entry::Bad(error)
                    if formats::is_document(&name) && matches!(error.cause, Cause::NoNotes | Cause::Unopened) =>
                {
                    each(origin, Entry::Skipped(Skip::OtherDocument), None)
                }
                entry => each(origin, entry, row),
            })?;
        } else {
            each(&origin, Entry::Skipped(Skip::UnknownExtension), None)?;
        }
    }
    ControlFlow::Continue(())
}

const LOOP: &str = "a link makes a loop: it leads back to a folder that holds it";

/// With `/` on every system.
fn relative_name(entry: &DirEntry) -> String {
    entry.relative_path().iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Files that systems, editors and repositories leave beside the music.
fn is_stray(name: &str) -> bool {
    const STEMS: [&str; 9] =
        ["readme", "license", "licence", "copying", "notice", "changelog", "authors", "credits", "thumbs"];
    let stem = name.split('.').next().unwrap_or(name);
    let is_licence = ["LICENSE-", "LICENCE-"].iter().any(|prefix| name.starts_with(prefix));
    stem.is_empty()
        || name.starts_with("~$")
        || is_licence
        || STEMS.iter().any(|stray| stem.eq_ignore_ascii_case(stray))
}

/// `eval --html` may have put its page among the pieces.
fn is_own_report(name: &str, origin: &Origin) -> bool {
    name.ends_with(".html") && Kind::REPORT.is_at(&origin.file).unwrap_or(false)
}

fn read_examples(artifact: Result<&Identifier, String>, name: &str, origin: &Origin, each: Sink) -> ControlFlow<()> {
    let visibility = if origin.mark.is_some() { Visibility::Private } else { Visibility::Public };
    let entry = |piece| Entry::Piece(Piece { visibility, mark: origin.mark.clone(), ..piece });
    match artifact {
        Ok(artifact) => artifact.examples(name).try_for_each(|piece| each(origin, entry(piece), None)),
        Err(error) => each(origin, origin.bad(error), None),
    }
}

fn read_file(name: &str, origin: &Origin, hints: &Hints, each: Sink) -> ControlFlow<()> {
    let file = match File::open(&origin.file) {
        Ok(file) => io::BufReader::new(file),
        Err(error) => return each(origin, origin.failed(&error), None),
    };
    let hints = Hints { private: origin.mark.is_some(), ..hints.clone() };
    formats::read_rows(name, file, &hints, |mut entry, row| {
        match &mut entry {
            Entry::Piece(piece) if hints.private => piece.mark.clone_from(&origin.mark),
            // An id is relative to the source, but an error needs a path that opens.
            Entry::Bad(error) => error.file = Some(origin.file.to_string_lossy().into_owned()),
            _ => {}
        }
        each(origin, entry, row)
    })
}
