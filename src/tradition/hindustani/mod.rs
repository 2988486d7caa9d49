//! Hindustani ragas, in twelve-letter sargam.

mod table;

use super::raga::Ragas;
use super::{Facts, Folds, shipped};
use crate::melody::Note;

/// The twelve swaras in Pakad's own spelling, by semitones above Sa.
const SWARAS: [&str; 12] = ["S", "r", "R", "g", "G", "m", "M", "P", "d", "D", "n", "N"];

pub(super) static THEORY: Ragas = Ragas {
    facts: Facts {
        noun: "raga",
        prefix: "",
        a_piece: "a Hindustani raga",
        repertoire: "Hindustani ragas",
        classes: SWARAS,
        folds: Folds::ByLabel,
        shipped: shipped!("shipped.pakad"),
    },
    note_name,
    entry: table::entry,
    rules: table::rules,
};

fn note_name(note: Note) -> String {
    let octave = note.pitch.div_euclid(12);
    SWARAS[note.class()].to_owned() + &(if octave < 0 { "," } else { "'" }).repeat(octave.unsigned_abs().into())
}
