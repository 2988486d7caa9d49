//! Reads the raga table and the tuning file.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::Error;
use crate::Tradition;
use crate::model::names::Names;
use crate::model::{Label, MAX_LABELS, TuningFile};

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

/// Reads a TOML file, or all those in a folder, and lists every contradiction.
pub(super) fn read_table(path: &Path, tradition: Tradition) -> Result<Vec<Label>, Error> {
    let (mut ragas, mut problems) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(Error::new)?;
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_dir() || entry.depth() > 0 && (name.starts_with('.') || !name.ends_with(".toml")) {
            continue;
        }
        let file = read_toml(entry.path()).unwrap_or_else(|error| {
            problems.extend(error.problems);
            File { raga: Vec::new() }
        });
        for written in file.raga {
            let place = format!("{}: {}", entry.path().display(), written["name"].as_str().unwrap_or("an entry"));
            let raga = tradition.theory().entry(written);
            let faults = raga.as_ref().map_or_else(|fault| vec![fault.clone()], |raga| tradition.theory().faults(raga));
            problems.extend(faults.iter().map(|fault| format!("{place}: {fault}")));
            ragas.extend(raga);
        }
    }
    ragas.sort_by(|a, b| a.name.cmp(&b.name));
    problems.extend(Names::clashes(&ragas).iter().map(|clash| format!("{}: {clash}", path.display())));
    Error::unless_empty(problems)?;
    if !(1..=MAX_LABELS).contains(&ragas.len()) {
        return Err(Error::in_file(path, format_args!("a table must have from 1 to {MAX_LABELS} ragas")));
    }
    Ok(ragas)
}
