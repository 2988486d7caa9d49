//! Reads the raga table and the tuning file.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::Error;
use crate::Note;
use crate::artifact::MAX_LABELS;
use crate::melody::SWARAS;
use crate::notation::{self, Dialect, Hints, ReadError};
use crate::theory::{Currency, Raga, Swaras, name_clashes};
use crate::tuning::Tuning;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    raga: Vec<Written>,
}

/// An entry as a musician writes it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    thaat: String,
    currency: Currency,
    aroh: String,
    avroh: String,
    vadi: String,
    samvadi: String,
    resting: String,
    #[serde(default)]
    weak: String,
    forbidden: String,
    phrases: Vec<String>,
    #[serde(default)]
    chalan: Vec<String>,
}

fn swaras(letters: &str) -> Result<Swaras, String> {
    letters.chars().filter(|c| !c.is_whitespace()).try_fold(Swaras::default(), |set, letter| {
        let class = SWARAS.iter().position(|swara| swara.starts_with(letter));
        Ok(set.with(Swaras(
            1 << class.ok_or_else(|| format!("{letter:?} in {letters:?} is not one of the twelve swaras"))?,
        )))
    })
}

impl Written {
    fn read(self) -> Result<Raga, String> {
        let raga = Raga {
            name: self.name,
            aliases: self.aliases,
            thaat: self.thaat,
            currency: self.currency,
            vadi: swaras(&self.vadi)?,
            samvadi: swaras(&self.samvadi)?,
            resting: swaras(&self.resting)?,
            weak: swaras(&self.weak)?,
            forbidden: swaras(&self.forbidden)?,
            aroh: self.aroh,
            avroh: self.avroh,
            phrases: self.phrases,
            chalan: self.chalan,
        };
        raga.convert(|line| {
            notes(line).map_err(|error| format!("in {line:?}, {}", ReadError { line: None, column: None, ..error }))
        })
    }
}

fn notes(line: &str) -> Result<Vec<Note>, ReadError> {
    // The table writes every octave, so a line with no mark is all madhya. One marked note stops the reader guessing.
    let hints = Hints { dialect: Some(Dialect::Sargam), ..Hints::default() };
    let mut notes = notation::read(&format!("{line} S'"), &hints)?.melody.notes;
    notes.pop();
    Ok(notes)
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(|error| Error::in_file(path, error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => toml::from_str(&text).map_err(|error| Error::in_file(path, error)),
        _ => Err(Error::in_file(path, "the text is not UTF-8: save it as UTF-8")),
    }
}

pub(super) fn read_tuning(path: &Path) -> Result<Tuning, Error> {
    let tuning: Tuning = read_toml(path)?;
    tuning.validate().map_err(|problem| Error::in_file(path, problem))?;
    Ok(tuning)
}

/// Reads a TOML file, or all those in a folder, and lists every contradiction.
pub(super) fn read_table(path: &Path) -> Result<Vec<Raga>, Error> {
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
            let place = format!("{}: {}", entry.path().display(), written.name);
            let raga = written.read();
            let faults = raga.as_ref().map_or_else(|fault| vec![fault.clone()], Raga::faults);
            problems.extend(faults.iter().map(|fault| format!("{place}: {fault}")));
            ragas.extend(raga);
        }
    }
    ragas.sort_by(|a, b| a.name.cmp(&b.name));
    problems.extend(name_clashes(&ragas).iter().map(|clash| format!("{}: {clash}", path.display())));
    Error::unless_empty(problems)?;
    if !(1..=MAX_LABELS).contains(&ragas.len()) {
        return Err(Error::in_file(path, format_args!("a table must have from 1 to {MAX_LABELS} ragas")));
    }
    Ok(ragas)
}
