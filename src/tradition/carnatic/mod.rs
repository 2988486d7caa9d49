//! Carnatic ragas, in seven letters whose variants are numbered or left open.

mod table;

use super::raga::Ragas;
use super::{Facts, Folds};
use crate::melody::Note;

pub(super) static THEORY: Ragas = Ragas {
    facts: Facts {
        noun: "raga",
        prefix: "",
        a_piece: "a Carnatic raga",
        repertoire: "Carnatic ragas",
        classes: ["S", "R1", "R2", "G2", "G3", "M1", "M2", "P", "D1", "D2", "N2", "N3"],
        folds: Folds::ByLabel,
        shipped: &[],
    },
    note_name,
    entry: table::entry,
    rules: table::rules,
};

fn note_name(note: Note) -> String {
    let octave = note.pitch.div_euclid(12);
    let marks = (if octave < 0 { "." } else { "'" }).repeat(octave.unsigned_abs().into());
    match note.accidental {
        number @ 1..=3 => format!("{}{number}{marks}", note.letter()),
        _ if note.natural().pitch == note.pitch => format!("{}{marks}", note.letter()),
        _ => format!("{}{marks}", THEORY.facts.classes[note.class()]),
    }
}
