//! An entry of the Carnatic table. A melakarta's scale follows from its number.

use serde::Deserialize;

use super::THEORY;
use crate::melody::{Boundary, Note};
use crate::model::{Currency, Label, Swaras};

/// An entry as a musician writes it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    form: Option<String>,
    mela: u8,
    currency: Currency,
    arohanam: Option<String>,
    avarohanam: Option<String>,
    #[serde(default)]
    anya: String,
    #[serde(default)]
    alpa: String,
    #[serde(default)]
    jiva: String,
    #[serde(default)]
    nyasa: String,
    #[serde(default)]
    allied: Vec<String>,
    counterpart: Option<String>,
    #[serde(default)]
    prayogas: Vec<String>,
    #[serde(default)]
    sancharas: Vec<String>,
}

/// The numbers of a mela's seven swaras. Its chakra gives Ri and Ga, its place in the chakra Dha and Ni, and its half Ma.
fn numbers(mela: u8) -> [u8; 7] {
    const PAIRS: [(u8, u8); 6] = [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)];
    let place = usize::from(mela - 1);
    let ((ri, ga), (dha, ni)) = (PAIRS[place % 36 / 6], PAIRS[place % 6]);
    [0, ri, ga, 1 + u8::from(mela > 36), 0, dha, ni]
}

/// Reads a line of the table, where a bare letter has the number that `usual` gives it and every octave is written.
fn notes(line: &str, usual: &[u8; 7]) -> Result<Vec<Note>, String> {
    let mut notes: Vec<Note> = Vec::new();
    for cell in line.split_whitespace() {
        if let (",", Some(last)) = (cell, notes.last_mut()) {
            last.length = last.length.saturating_add(Note::BEAT);
            continue;
        }
        let swara = cell.trim_end_matches(['.', '\'']);
        let octave = cell.matches('\'').count().min(3) as i8 - cell.matches('.').count().min(3) as i8;
        let boundary = if notes.is_empty() { Boundary::Phrase } else { Boundary::Beat };
        let note = Note::LETTERS.iter().zip(usual).find_map(|(&letter, &usual)| match swara.strip_prefix(letter)? {
            "" => Note::swara(letter, usual, octave, boundary),
            number => Note::swara(letter, number.parse().ok().filter(|&number| number > 0)?, octave, boundary),
        });
        notes.push(note.ok_or_else(|| format!("in {line:?}, {cell:?} is not a swara"))?);
    }
    Ok(notes)
}

pub(super) fn entry(written: serde_json::Value) -> Result<Label, String> {
    crate::beyond_answers();
    let written = Written::deserialize(written).map_err(|error| error.to_string())?;
    if !(1..=72).contains(&written.mela) {
        return Err("the mela must be from 1 to 72".into());
    }
    let mela = numbers(written.mela);
    let (up, down) = ("S R G M P D N S'", "S' N D P M G R S");
    let aroh = notes(written.arohanam.as_deref().unwrap_or(up), &mela)?;
    let avroh = notes(written.avarohanam.as_deref().unwrap_or(down), &mela)?;
    let lines = |lines: &[String]| lines.iter().map(|line| notes(line, &mela)).collect::<Result<Vec<_>, _>>();
    let (anya, alpa) = (Swaras::of(&notes(&written.anya, &mela)?), Swaras::of(&notes(&written.alpa, &mela)?));
    let scale = Swaras::of(aroh.iter().chain(&avroh));
    let strays = scale.without(Swaras::of(&notes(up, &mela)?)).without(anya);
    if strays.len() > 0 {
        return Err(format!("these are neither in the mela nor anya: {}", strays.names(&THEORY.facts.classes)));
    }
    // A strong letter that the scale has only as an anya swara means that one.
    let strong = |letters: &str| {
        let in_scale = |note: &Note| {
            let other = aroh.iter().chain(&avroh).find(|it| it.letter() == note.letter());
            *other.filter(|_| !scale.has(note.class())).unwrap_or(note)
        };
        notes(letters, &mela).map(|notes| Swaras::of(&notes.iter().map(in_scale).collect::<Vec<_>>()))
    };
    let facts = [
        ("form", written.form.unwrap_or_default()),
        ("mela", written.mela.to_string()),
        ("anya", written.anya),
        ("allied", written.allied.join(", ")),
        ("counterpart", written.counterpart.unwrap_or_default()),
    ];
    Ok(Label {
        vadi: strong(&written.jiva)?,
        resting: strong(&written.nyasa)?,
        weak: anya.with(alpa).without(scale),
        forbidden: scale.with(anya).with(alpa).others(),
        phrases: lines(&written.prayogas)?,
        chalan: lines(&written.sancharas)?,
        name: written.name,
        aliases: written.aliases,
        currency: written.currency,
        aroh,
        avroh,
        ..Label::with_facts(facts)
    })
}

pub(super) fn rules(raga: &Label) -> Vec<(bool, &'static str)> {
    vec![(raga.fact("mela").parse().is_ok_and(|mela: u8| (1..=72).contains(&mela)), "the mela must be from 1 to 72")]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::melody::{Melody, Tradition};

    #[test]
    fn the_72_melakartas_follow_from_their_numbers() {
        let scale =
            |mela| Melody { tradition: Tradition::Carnatic, notes: notes("R G M D N", &numbers(mela)).unwrap() };
        let known = [
            (1, "R1 G1 M1 D1 N1"),
            (15, "R1 G3 M1 D1 N3"),
            (22, "R2 G2 M1 D2 N2"),
            (36, "R3 G3 M1 D3 N3"),
            (65, "R2 G3 M2 D2 N3"),
        ];
        known.into_iter().for_each(|(mela, names)| assert_eq!(scale(mela).names(), names));
        let sets: std::collections::BTreeSet<u16> = (1..=72).map(|mela| Swaras::of(&scale(mela).notes).0).collect();
        assert!(sets.len() == 72 && sets.iter().all(|set| set.count_ones() == 5));
    }
}
