//! Walks sources: files, folders and standard input.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Visibility;
use crate::formats::{self, Entry, Skip};
use crate::notation::{Cause, Hints, ReadError};

/// Where an entry came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The file's path as it was walked, which starts with the source.
    pub file: PathBuf,
    /// Its canonical path, or `file` again where it has none.
    pub real: PathBuf,
}

impl Origin {
    fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), real: fs::canonicalize(file).unwrap_or_else(|_| file.to_owned()) }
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

type Sink<'a> = &'a mut dyn FnMut(&Origin, Entry) -> ControlFlow<()>;

/// Reads a file, every file under a folder in the order of their names, or standard input for `-`.
///
/// Links are followed, and a piece reached through one that leaves the source is private. A missing source, a broken
/// link and a loop each give an [`Entry::Bad`].
pub fn walk(source: &Path, hints: &Hints, mut each: impl FnMut(&Origin, Entry) -> ControlFlow<()>) -> ControlFlow<()> {
    if source == Path::new("-") {
        let origin = Origin { file: source.to_owned(), real: source.to_owned() };
        return formats::read("stdin", io::stdin().lock(), hints, |entry| each(&origin, entry));
    }
    let origin = Origin::of(source);
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    match fs::metadata(source) {
        Ok(found) if found.is_dir() => walk_folder(&origin, hints, &mut each),
        // A shell's `folder/*` names the README too.
        Ok(_) if is_stray(&name) => each(&origin, Entry::Skipped(Skip::StrayFile)),
        Ok(_) => read_file(&name, &origin, false, hints, &mut each),
        Err(error) => each(&origin, origin.failed(&error)),
    }
}

fn walk_folder(root: &Origin, hints: &Hints, each: Sink) -> ControlFlow<()> {
    // Each open folder's real path, and whether the way to it left the source. Only links need resolving.
    let mut folders = vec![(root.real.clone(), false)];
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
                each(&origin, entry)?;
                continue;
            }
        };
        folders.truncate(entry.depth());
        let (parent, left) = &folders[entry.depth() - 1];
        let origin = match entry.path_is_symlink() {
            true => Origin::of(entry.path()),
            false => Origin { file: entry.path().to_owned(), real: parent.join(entry.file_name()) },
        };
        let unresolved = entry.path_is_symlink() && origin.real == origin.file;
        let left = *left || unresolved || !origin.real.starts_with(&root.real);
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_dir() {
            let refusal = if name.starts_with('.') || name == "__MACOSX" {
                Entry::Skipped(Skip::StrayFile)
            } else if folders.iter().any(|(real, _)| *real == origin.real) {
                origin.bad(LOOP)
            } else if !seen.insert((origin.real.clone(), left)) {
                Entry::Skipped(Skip::RepeatedFolder)
            } else {
                folders.push((origin.real, left));
                continue;
            };
            entries.skip_current_dir();
            each(&origin, refusal)?;
        } else if is_stray(&name) || !entry.file_type().is_file() {
            each(&origin, Entry::Skipped(Skip::StrayFile))?;
        } else if formats::has_known_extension(&name) {
            read_file(&relative_name(&entry), &origin, left, hints, &mut |origin, entry| match entry {
                // Folders of music often hold an index or a list of facts in this form.
                Entry::Bad(error) if name.ends_with(".tsv") && error.cause == Cause::NoMelodyColumn => {
                    each(origin, Entry::Skipped(Skip::OtherTable))
                }
                entry => each(origin, entry),
            })?;
        } else {
            each(&origin, Entry::Skipped(Skip::UnknownExtension))?;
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

fn read_file(name: &str, origin: &Origin, private: bool, hints: &Hints, each: Sink) -> ControlFlow<()> {
    let file = match File::open(&origin.file) {
        Ok(file) => file,
        Err(error) => return each(origin, origin.failed(&error)),
    };
    formats::read(name, io::BufReader::new(file), hints, |mut entry| {
        match &mut entry {
            Entry::Piece(piece) if private => piece.visibility = Visibility::Private,
            // An id is relative to the source, but an error needs a path that opens.
            Entry::Bad(error) => error.file = Some(origin.file.to_string_lossy().into_owned()),
            _ => {}
        }
        each(origin, entry)
    })
}
