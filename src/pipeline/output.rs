//! The one writer of files. It replaces only a file of the kind that it writes, whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Error;
use crate::artifact::ARTIFACT;
use crate::segment::Segmenter;
use crate::{Identifier, LoadError, formats};

/// A kind of file that Pakad writes.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    name: &'static str,
    /// Whether a file that starts so is one.
    starts: fn(&str) -> bool,
    /// Loads the bytes that were read back.
    load: fn(&[u8]) -> Result<(), LoadError>,
}

impl Kind {
    /// An artifact.
    pub const ARTIFACT: Self = Self {
        name: "an artifact",
        starts: |start| start.as_bytes().starts_with(&ARTIFACT.magic),
        load: |bytes| Identifier::from_bytes(bytes).map(drop),
    };
    /// A saved segmenter.
    pub const SEGMENTER: Self = Self {
        name: "a segmenter model",
        starts: |start| start.starts_with("PAKADSEG"),
        load: |bytes| Segmenter::from_bytes(bytes).map(drop),
    };
    /// A picture of staves.
    pub const STAVES: Self = Self::text("a picture that Pakad drew", |start| start.contains("<title>Pakad staves"));
    /// The page of an eval.
    pub const REPORT: Self = Self::text("a page that eval wrote", |start| start.contains("<title>Pakad eval"));

    pub(crate) const fn text(name: &'static str, starts: fn(&str) -> bool) -> Self {
        Self { name, starts, load: |_| Ok(()) }
    }

    pub(super) fn is_at(self, path: &Path) -> io::Result<bool> {
        let mut start = Vec::new();
        File::open(path)?.take(64 << 10).read_to_end(&mut start)?;
        Ok((self.starts)(&String::from_utf8_lossy(&start)))
    }
}

/// A place where a file may be written. Make one before the long part of a run, so that a slip comes out at once.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    kind: Kind,
    inputs: Vec<PathBuf>,
}

/// A file in the making is hidden, and has a name that nothing else would choose.
const PARTIAL: (&str, &str) = (".pakad-", ".partial");

impl Output {
    /// `inputs` are the files and folders that the run reads.
    ///
    /// # Errors
    /// If `path` is an input, a folder, a device, a pipe, or a file of another kind that is not empty.
    pub fn new(path: &Path, kind: Kind, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let inputs = inputs.into_iter().map(|input| input.as_ref().to_owned()).collect();
        let output = Self { path: path.to_owned(), kind, inputs };
        output.old().map_err(|error| output.failed(error))?;
        Ok(output)
    }

    /// Writes the bytes beside the file, reads them back, and only then puts them in its place.
    ///
    /// # Errors
    /// If that fails. What was there is then untouched.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.replace(bytes).map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::new(format_args!("cannot write {}: {error}", self.path.display()))
    }

    /// What is known of the file that would be replaced, if there is one.
    fn old(&self) -> io::Result<Option<fs::Metadata>> {
        let old = match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            old => old?,
        };
        let real = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let is_read = |input: &PathBuf| {
            let holds = || fs::canonicalize(input).is_ok_and(|folder| real.starts_with(folder));
            identity(input) == identity(&self.path)
                || formats::has_known_extension(&real.to_string_lossy())
                    && holds()
                    && !self.kind.is_at(&self.path).unwrap_or(false)
        };
        let fault = if old.is_dir() {
            format!("is a folder, and is not {}", self.kind.name)
        } else if !old.is_file() {
            "is a device or a pipe".to_owned()
        } else if self.inputs.iter().any(is_read) {
            "is one of the inputs".to_owned()
        } else if old.len() > 0 && !self.kind.is_at(&self.path)? {
            format!("exists and is not {}", self.kind.name)
        } else {
            return Ok(Some(old));
        };
        Err(io::Error::other(format!("it {fault}, so it is left as it is: choose another name")))
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let old = self.old()?;
        // A link may lead to a file that is not there yet. `old` has ruled out a loop.
        let mut target = self.path.clone();
        while let Ok(next) = fs::read_link(&target) {
            target.set_file_name(next);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        sweep(folder);
        let mut file = partial(folder, old.as_ref())?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        let mut written = Vec::new();
        io::Seek::rewind(&mut file)?;
        file.read_to_end(&mut written)?;
        (self.kind.load)(&written).map_err(io::Error::other)?;
        file.persist(target)?;
        Ok(())
    }
}

/// A new file with the old one's permissions, locked for as long as this process has it.
fn partial(folder: &Path, old: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PARTIAL.0).suffix(PARTIAL.1);
    loop {
        // tempfile's own files start as owner-only, and `File::create_new` gives the usual permissions.
        let file = match old {
            Some(_) => builder.tempfile_in(folder)?,
            None => builder.make_in(folder, |path| File::create_new(path))?,
        };
        // Where there are no locks, `sweep` gets none either.
        let _ = file.as_file().lock();
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Not everyone may give a file away.
                let _ = fchown(file.as_file(), None, Some(old.gid()));
                let _ = fchown(file.as_file(), Some(old.uid()), None);
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        // Another run may have swept it away before it was locked.
        if file.path().exists() {
            return Ok(file);
        }
    }
}

/// Removes what killed runs have left. A run that is still writing holds its file's lock.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(PARTIAL.0) && name.ends_with(PARTIAL.1))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// What two paths share only if they are one file, by a link or a hard link.
#[cfg(unix)]
pub(super) fn identity(path: &Path) -> Option<impl std::hash::Hash + Eq + use<>> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
pub(super) fn identity(path: &Path) -> Option<impl std::hash::Hash + Eq + use<>> {
    fs::canonicalize(path).ok()
}
