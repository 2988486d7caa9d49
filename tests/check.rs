//! `check`, and the comparison of two ragas.

mod common;

use std::ops::ControlFlow;
use std::path::Path;

use common::{data, pakad};
use pakad::check::{CheckOptions, FindingKind, check};
use pakad::formats::Entry;
use pakad::notation::{Dialect, Hints, read};
use pakad::{Boundary, Identifier, Melody, Note, Piece};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Each finding as its kind and its notes.
fn findings(notes: &str, raga: &str) -> String {
    let run = pakad(Path::new("."), &["check", "--notes", notes, "--raga", raga, "--json"]);
    assert_eq!(run.code, 0, "{notes}: {}", run.err);
    let show = |it: &serde_json::Value| format!("{} {}-{}", it["kind"].as_str().unwrap(), it["start"], it["end"]);
    Vec::from_iter(run.json()[0]["findings"].as_array().unwrap().iter().map(show)).join(", ")
}

#[test]
fn each_kind_of_fault_is_found_in_its_place() {
    for (notes, raga, expected) in [
        ("N, R G M P", "yaman", ""),
        ("N, R G m P", "yaman", "foreign 3-4"),
        ("N, R G M P m G", "yaman", "foreign 5-6"),
        ("Ni, Re Ga Ma Pa", "yaman", "foreign 3-4"),
        ("N, R G m G R S", "yaman kalyan", ""),
        ("S r G M P d P", "bhairav", ""),
        ("N, S R G m P", "bihag", "ascent 1-4"),
        ("G m G R S", "bihag", ""),
        ("m P D m g R S", "bageshri", ""),
        ("g m P D n S'", "bageshri", "ascent 1-4"),
        ("S' N D P m G", "khamaj", "descent 0-3"),
        ("S G S G S P, S P, S G S G P G P G S", "yaman", "stretch 0-17, missing_pakad 0-17"),
        ("N, r G M P d P M G m G r S N, d, N, r G M d N d P M D N d P", "purvi", "foreign 24-25"),
        ("tradition: carnatic\nS R G P D P G R S", "mohanam", ""),
        ("S R G M P D P", "mohanam", "foreign 3-4"),
        ("tradition: carnatic\nS R2 G2 P D2 P G3", "mohanam", "foreign 2-3"),
        ("tradition: carnatic\nS R G M P D S", "bilahari", "ascent 2-5"),
        ("1---d--f--g--h--g--f--e--d---4", "1", ""),
        ("D4 F4 F#4 G4 E4 D4", "1", "foreign 2-3"),
        ("1---d--f--g--h--g--f--d--e---4", "dorian", "final 7-8"),
        ("1---d--f--g--h--g--f--g--h---4", "mode 1", "final 7-8"),
        ("1---h--k--l--m--l--k--j--h---4", "I", ""),
        ("1---d--c--a--c--d--f--e--d---4", "1", "range 2-3"),
        ("1---d--f--h--k--l--h--f--d---4", "2", "range 3-5"),
    ] {
        assert_eq!(findings(notes, raga), expected, "{notes} in {raga}");
    }
}

#[test]
fn a_line_of_another_raga_is_named() {
    let notes = "N, R G - M D N - D P M R G - R N, R S\nS R G - P G - D P G - R G R S D, S R G P D S' D P G R S\nN, R G M P - M G R G M D N D P";
    let text = pakad(Path::new("."), &["check", "--notes", notes, "--raga", "yaman"]).ok();
    assert!(text.contains("sounds like Bhupali") && text.contains("(line 2, column 1)"), "{text}");
}

#[test]
fn a_piece_needs_a_raga_that_is_known() {
    for (more, cause) in [(&[][..], "--raga"), (&["--raga", "yamen"], "did you mean Yaman")] {
        let run = pakad(Path::new("."), &[&["check", "S R G"], more].concat());
        assert!(run.code == 1 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn two_ragas_are_told_apart() {
    let ragas = |words: &str| {
        pakad(Path::new("."), &Vec::from_iter(["ragas", "--json"].into_iter().chain(words.split(' ')))).json().remove(0)
    };
    let [bhupali, deshkar] = [0, 1].map(|side| ragas("bhoop deshkar")["ragas"][side].clone());
    assert_eq!([&bhupali["vadi"], &deshkar["vadi"], &bhupali["own_notes"]], ["G", "D", ""]);
    assert!([bhupali, deshkar].iter().all(|it| it["own_moves"][0].is_string()));
    assert_eq!(ragas("yaman yaman kalyan")["ragas"][1]["own_notes"], "m");
    assert_eq!(ragas("puriya kalyan")["name"], "Puriya Kalyan");
    assert_eq!(ragas("puriya vs kalyan")["ragas"][1]["name"], "Yaman");
}

fn kinds_at(piece: &Piece, notes: &[Note], at: usize) -> Vec<FindingKind> {
    let changed = Piece { label: piece.label.clone(), ..Melody { notes: notes.to_vec(), ..*piece.melody() }.into() };
    let found = check(Identifier::shipped(), &changed, &CheckOptions::default()).unwrap().findings;
    found.iter().filter(|it| (it.start..it.end).contains(&at)).map(|it| it.kind).collect()
}

#[test]
fn faults_that_are_planted_in_real_bandishes_are_found() {
    let Some(data) = data() else { return };
    let (mut pieces, mut random) = (Vec::new(), Random::seed_from_u64(1));
    let _ = pakad::pipeline::sources::walk(&data.join("raga/bandish.jsonl"), &Hints::default(), |_, entry| {
        pieces.extend(if let Entry::Piece(piece) = entry { Some(piece) } else { None });
        ControlFlow::Continue(())
    });
    let line =
        |text: &str| read(text, &Hints { dialect: Some(Dialect::Sargam), ..Hints::default() }).unwrap().melody.notes;
    let [mut foreign, mut ascents, mut moves] = [[0; 2]; 3];
    let count = |tally: &mut [usize; 2], is_hit: bool| *tally = [tally[0] + usize::from(is_hit), tally[1] + 1];
    for piece in &pieces {
        let Some(raga) = Identifier::shipped().raga(piece.label.as_deref().unwrap()) else { continue };
        let notes = &piece.melody().notes;
        let found = check(Identifier::shipped(), piece, &CheckOptions::default()).unwrap().findings;
        for at in (1..notes.len()).filter(|&at| notes[at].pitch != notes[at - 1].pitch) {
            let objects = |it: &pakad::check::Finding| match it.kind {
                FindingKind::Foreign => it.start == at,
                FindingKind::MissingPakad | FindingKind::Stretch => false,
                _ => it.start < at && at < it.end,
            };
            count(&mut moves, found.iter().any(objects));
        }
        let has = |text: &str, pitch: i8| line(text).iter().any(|it| it.class() == pitch.rem_euclid(12) as usize);
        let forms = || std::iter::once(&raga).chain(&raga.other_forms);
        let forbidden: Vec<i8> = (0..12).filter(|&pitch| forms().all(|form| has(&form.forbidden, pitch))).collect();
        let left_out: Vec<i8> =
            (0..12).filter(|&pitch| has(&raga.avroh, pitch) && forms().all(|form| !has(&form.aroh, pitch))).collect();
        for _ in 0..20 {
            let (at, mut changed) = (random.random_range(1..notes.len()), notes.clone());
            if let Some(&pitch) = forbidden.choose(&mut random) {
                changed[at].pitch = pitch;
                count(&mut foreign, kinds_at(piece, &changed, at).contains(&FindingKind::Foreign));
            }
            // The aroh's notes on either side, with the one that it leaves out between them.
            let Some(&pitch) = left_out.choose(&mut random) else { continue };
            let [below, above] =
                [-1, 1].map(|way| (1..).map(|by| pitch + way * by).find(|&it| has(&raga.aroh, it)).unwrap());
            let changed =
                [&notes[..at], &[below, pitch, above].map(|it| Note::new(it, Boundary::Beat)), &notes[at..]].concat();
            count(&mut ascents, kinds_at(piece, &changed, at + 1).contains(&FindingKind::Ascent));
        }
    }
    println!("foreign notes found {foreign:?}, ascents found {ascents:?}, untouched moves objected to {moves:?}");
    assert!(foreign[1] > 400 && foreign[0] == foreign[1]);
    assert!(ascents[1] > 100 && 10 * ascents[0] >= 9 * ascents[1]);
    assert!(100 * moves[0] <= 3 * moves[1]);
}
