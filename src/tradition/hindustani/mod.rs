//! Hindustani ragas, in twelve-letter sargam.

mod table;

use super::raga::trials::on_no_scale;
use super::raga::{Ragas, Variants, octave_marks};
use super::{Facts, Folds, Hypothesis, Transposition, Trial, shipped};
use crate::melody::{Dialect, Melody, Note, Piece, Reading};

/// The twelve swaras in Pakad's own spelling, by semitones above Sa.
const SWARAS: [&str; 12] = ["S", "r", "R", "g", "G", "m", "M", "P", "d", "D", "n", "N"];

#[rustfmt::skip]
const IN_WORDS: [&str; 12] = [
    "", " (komal Re)", " (shuddha Re)", " (komal Ga)", " (shuddha Ga)", " (shuddha Ma)", " (tivra Ma)",
    " (Pa)", " (komal Dha)", " (shuddha Dha)", " (komal Ni)", " (shuddha Ni)",
];

pub(super) static THEORY: Ragas = Ragas {
    facts: Facts {
        noun: "raga",
        prefix: "",
        a_piece: "a Hindustani raga",
        repertoire: "Hindustani ragas",
        parent: Some("thaat"),
        terms: ["aroh", "avroh", "vadi", "resting", "phrases"],
        hold: " -",
        classes: SWARAS,
        transposition: Transposition::BySemitone,
        folds: Folds::ByLabel,
        label_settles_dialect: false,
        shipped: shipped!("shipped.pakad"),
    },
    write_note,
    in_words: |note| IN_WORDS[note.class()],
    spell: |note| note,
    variants,
    trials: &[
        Trial { name: "without komal and tivra marks", change: |piece, _, _| unmarked(piece) },
        Trial {
            name: "made up, on a scale of no raga",
            change: |piece, ragas, seed| on_no_scale(piece, ragas, seed, THEORY.spell),
        },
    ],
    entry: table::entry,
    rules: table::rules,
};

fn write_note(note: Note, text: &mut String) {
    text.push_str(SWARAS[note.class()]);
    text.extend(octave_marks(note, ','));
}

/// Pasting drops the underlines of komal notes. Pitches, and Omenad's keys, have no marks to lose.
fn variants(reading: &Hypothesis) -> Variants {
    let has_marks = reading.dialect.tradition().is_some() && reading.dialect != Dialect::Omenad;
    let is_shuddha = reading.notes.iter().all(|note| note.natural().pitch == note.pitch);
    if has_marks && is_shuddha { Variants::Unmarked } else { Variants::Given }
}

fn unmarked(piece: &Piece) -> Option<Piece> {
    let melody = Melody { notes: piece.melody().notes.iter().map(|note| note.natural()).collect(), ..*piece.melody() };
    piece.tonic_known.then(|| Piece { reading: Reading::new(melody, Dialect::Syllables), ..piece.clone() })
}
