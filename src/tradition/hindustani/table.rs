//! An entry of the Hindustani table, and the rules that keep it from contradicting itself.

use serde::Deserialize;

use super::SWARAS;
use crate::melody::{Dialect, Note};
use crate::model::{Currency, Label, Swaras};
use crate::notation::{self, Hints, ReadError};

/// An entry as a musician writes it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    form: Option<String>,
    thaat: String,
    currency: Currency,
    aroh: String,
    avroh: String,
    vadi: String,
    samvadi: String,
    #[serde(default)]
    time: String,
    #[serde(default)]
    allied: Vec<String>,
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

pub(super) fn entry(written: serde_json::Value) -> Result<Label, String> {
    crate::beyond_answers();
    let written = Written::deserialize(written).map_err(|error| error.to_string())?;
    let lines = |lines: &[String]| lines.iter().map(|line| notes(line)).collect::<Result<_, _>>();
    let form = written.form.unwrap_or_default();
    let facts =
        [("form", form), ("thaat", written.thaat), ("time", written.time), ("allied", written.allied.join(", "))];
    Ok(Label {
        name: written.name,
        aliases: written.aliases,
        currency: written.currency,
        vadi: swaras(&written.vadi)?,
        samvadi: swaras(&written.samvadi)?,
        resting: swaras(&written.resting)?,
        weak: swaras(&written.weak)?,
        forbidden: swaras(&written.forbidden)?,
        aroh: notes(&written.aroh)?,
        avroh: notes(&written.avroh)?,
        phrases: lines(&written.phrases)?,
        chalan: lines(&written.chalan)?,
        ..Label::with_facts(facts)
    })
}

fn notes(line: &str) -> Result<Vec<Note>, String> {
    // The table writes every octave, so a line with no mark is all madhya. One marked note stops the reader guessing.
    let hints = Hints { dialect: Some(Dialect::Sargam), strict: true, ..Hints::default() };
    let unread = |error| format!("in {line:?}, {}", ReadError { line: None, column: None, ..error });
    let mut notes = notation::read(&format!("{line} S'"), &hints).map_err(unread)?.melody.notes;
    notes.pop();
    Ok(notes)
}

/// Each thaat's seven notes.
const THAATS: [(&str, &str); 10] = [
    ("Bilawal", "SRGmPDN"),
    ("Kalyan", "SRGMPDN"),
    ("Khamaj", "SRGmPDn"),
    ("Kafi", "SRgmPDn"),
    ("Asavari", "SRgmPdn"),
    ("Bhairavi", "SrgmPdn"),
    ("Bhairav", "SrGmPdN"),
    ("Purvi", "SrGMPdN"),
    ("Marwa", "SrGMPDN"),
    ("Todi", "SrgMPdN"),
];

pub(super) fn rules(raga: &Label) -> Vec<(bool, &'static str)> {
    let (scale, thaat) = (raga.scale(), raga.fact("thaat"));
    let fits_thaat = THAATS.iter().any(|&(name, notes)| {
        // Ragas are filed by likeness too (Madhuvanti under Todi), so two notes may have only their other form.
        let other_form = |class: usize| [0, 2, 1, 4, 3, 6, 5, 7, 9, 8, 11, 10][class];
        let fits = |class: usize| notes.contains(SWARAS[class]) || scale.has(other_form(class));
        name == thaat && scale.iter().filter(|&class| !fits(class)).count() <= 2
    });
    vec![
        (raga.vadi.len() == 1 && raga.samvadi.len() == 1, "vadi and samvadi must be one note each"),
        (raga.vadi != raga.samvadi, "vadi and samvadi are the same note"),
        (raga.phrases.len() >= 2, "there must be at least two phrases"),
        (fits_thaat || thaat == "none", "the thaat must be one of the ten that fits the notes, or \"none\""),
    ]
}
