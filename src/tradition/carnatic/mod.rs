//! Carnatic ragas, in seven letters whose variants are numbered or left open.

mod table;

use super::raga::trials::on_no_scale;
use super::raga::{Ragas, Variants, octave_marks};
use super::{Facts, Folds, Hypothesis, Transposition, Trial, shipped};
use crate::melody::Note;

pub(super) static THEORY: Ragas = Ragas {
    facts: Facts {
        noun: "raga",
        prefix: "",
        a_piece: "a Carnatic raga",
        repertoire: "Carnatic ragas",
        parent: Some("mela"),
        terms: ["arohanam", "avarohanam", "jiva", "nyasa", "prayogas"],
        hold: " ,",
        classes: ["S", "R1", "R2", "G2", "G3", "M1", "M2", "P", "D1", "D2", "N2", "N3"],
        transposition: Transposition::AsSpelled,
        folds: Folds::ByLabel,
        label_settles_dialect: true,
        shipped: shipped!("shipped-carnatic.pakad"),
    },
    write_note,
    in_words: |_| "",
    spell,
    variants,
    trials: &[Trial {
        name: "made up, on a scale of no raga",
        change: |piece, ragas, seed| on_no_scale(piece, ragas, seed, spell),
    }],
    entry: table::entry,
    rules: table::rules,
};

fn write_note(note: Note, text: &mut String) {
    let note = if note.accidental == 0 && note.natural().pitch != note.pitch { spell(note) } else { note };
    text.push(note.letter());
    text.extend((1..=3).contains(&note.accidental).then(|| char::from(b'0' + note.accidental as u8)));
    text.extend(octave_marks(note, '.'));
}

fn spell(note: Note) -> Note {
    Note { accidental: [0, 1, 2, 2, 3, 1, 2, 0, 1, 2, 2, 3][note.class()], ..note }
}

/// Sa and Pa have no variants. Any other letter without its number is open.
fn variants(reading: &Hypothesis) -> Variants {
    let is_open = |note: &Note| note.accidental == 0 && matches!(note.class(), 2 | 4 | 5 | 9 | 11);
    if reading.notes.iter().any(is_open) { Variants::Open } else { Variants::Given }
}
