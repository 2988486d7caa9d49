//! Reads the raga table and the tuning file.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::Error;
use crate::model::TuningFile;
use crate::tradition::Entry;
use crate::{Identifier, Tradition};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    raga: Vec<serde_json::Value>,
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(|error| Error::in_file(path, error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => toml_edit::de::from_str(&text).map_err(|error| Error::in_file(path, error)),
        _ => Err(Error::in_file(path, "the text is not UTF-8: save it as UTF-8")),
    }
}

pub(crate) fn read_tuning(path: &Path) -> Result<TuningFile, Error> {
    let tuning: TuningFile = read_toml(path)?;
    let problem = match tuning.check().as_deref() {
        Err(problem) => problem.clone(),
        Ok([name, ..]) => format!("this is no tuning file, or it has a mistake: no knob is called {name}"),
        Ok([]) if Tradition::ALL.iter().all(|&it| tuning.of(it).blend.is_empty()) => {
            "this is no tuning file: it has no blend".into()
        }
        Ok([]) if Tradition::ALL.iter().any(|&it| tuning.of(it).cap < 1.0) => {
            "a cap must be 1 or more, or no example is kept".into()
        }
        Ok([]) => return Ok(tuning),
    };
    Err(Error::in_file(path, problem))
}

/// The entries of a TOML file, or of all those in a folder.
pub(super) fn read_entries(path: &Path) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for found in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let found = found.map_err(Error::new)?;
        let name = found.file_name().to_string_lossy();
        if found.file_type().is_dir() || found.depth() > 0 && (name.starts_with('.') || !name.ends_with(".toml")) {
            continue;
        }
        match read_toml::<File>(found.path()) {
            Ok(file) => entries.extend(file.raga.into_iter().map(|raga| (found.path().display().to_string(), raga))),
            Err(error) => problems.extend(error.problems),
        }
    }
    problems.extend(
        (entries.is_empty() && problems.is_empty()).then(|| format!("{}: it has no [[raga]] entry", path.display())),
    );
    Error::unless_empty(problems).map(|()| entries)
}

/// The entries of several tables.
pub(super) fn read_all(paths: &[PathBuf]) -> Result<Vec<Entry>, Error> {
    Ok(paths.iter().map(|path| read_entries(path)).collect::<Result<Vec<_>, _>>()?.concat())
}

/// An identifier with the ragas, forms and aliases of these TOML files or folders added to its tables.
///
/// # Errors
/// Lists every file that cannot be read, or else every contradiction.
pub fn add_tables(identifier: &Identifier, paths: &[PathBuf]) -> Result<Identifier, Error> {
    identifier.with_entries(read_all(paths)?).map_err(|problems| Error { problems })
}
