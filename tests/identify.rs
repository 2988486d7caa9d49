//! Identification, from Rust and from the command line.

mod common;

use std::path::Path;

use common::{folder, pakad};
use pakad::formats::read_text;
use pakad::{Abstention, Boundary, Identifier, Melody, Note, Piece, Tradition, identify};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const BAGESHRI: &str = "S n, D, n, S m - m g m D n D - m P D m g - R S -\nm g m D n S' - n D - m g R S";

fn piece(text: &str) -> Piece {
    read_text(text, &Default::default()).unwrap()
}

fn first(text: &str) -> &'static str {
    identify(text).unwrap().candidates[0].label
}

#[test]
fn ragas_with_the_same_notes_are_told_apart_by_their_movement() {
    for (raga, notes) in [
        ("Bhupali", "S D, S R G - R G P G - R S R G - P G D P G R S -"),
        ("Deshkar", "P D - D P G P D - P D S' D - P G P D P - G R S"),
        ("Marwa", "N, r - G M D - D M G r - N, D, N, r - G M D M G r - S"),
        ("Sohani", "G M D N S' - r' S' - N D N D G M D N S' r' S' N D"),
        ("Todi", "d, N, S r g - r g M g r g r S - M d - P M d M g r g r S"),
        ("Multani", "N, S M g M P - M g M P N S' N d P - M g M g r S"),
    ] {
        assert_eq!(first(&format!("dialect: sargam\n{notes}")), raga);
    }
}

#[test]
fn it_abstains_with_a_reason() {
    let reason = |text: &str| identify(text).unwrap().abstained;
    assert_eq!(reason(BAGESHRI), None);
    assert_eq!(reason("S R G"), Some(Abstention::TooFewNotes));
    assert_eq!(reason("S M r n G d R N m g P D r M S d G n R P g N M r D m"), Some(Abstention::FitsNothing));
    assert!(matches!(reason("R m P d n d P g R S R m P"), Some(Abstention::Tie(ragas)) if ragas.contains(&"Jaunpuri")));

    let scale = identify("S R G P D S' D P G R S").unwrap();
    let Some(Abstention::BareScale(ragas)) = &scale.abstained else { panic!("{:?}", scale.abstained) };
    assert!(ragas.contains(&"Bhupali") && ragas.contains(&"Deshkar") && !ragas.contains(&"Durga"));
    assert!(scale.candidates[0].probability < 0.5 && ragas.contains(&scale.candidates[1].label));
}

#[test]
fn the_reasons_point_at_the_notes() {
    let piece = piece(&BAGESHRI.replace("m g R S", "m G R S"));
    let answer = Identifier::shipped().answer(&piece, 1).unwrap();
    let notes = &piece.melody().notes;
    assert_eq!(answer.identification.candidates[0].label, "Bageshri");
    assert_eq!(answer.evidence.foreign, [notes.len() - 3]);
    assert!(!answer.evidence.phrases.is_empty() && !answer.evidence.contrast.is_empty());
    for found in &answer.evidence.phrases {
        let classes = |notes: &[Note]| {
            notes.chunk_by(|a, b| a.class() == b.class()).map(|run| run[0].class()).collect::<Vec<_>>()
        };
        let phrase = self::piece(&format!("dialect: sargam\n{}", found.phrase));
        assert_eq!(classes(&notes[found.notes.clone()]), classes(&phrase.melody().notes));
    }
}

#[test]
fn an_unknown_tonic_is_found_at_every_pitch() {
    for (shift, tonic) in "S r R g G m M P d D n N".split(' ').enumerate() {
        let mut piece = piece(BAGESHRI);
        piece.reading.melody.notes.iter_mut().for_each(|note| note.pitch += shift as i8);
        piece.tonic_known = false;
        let best = Identifier::shipped().identify(&piece).unwrap().candidates[0];
        assert_eq!((best.label, best.tonic), ("Bageshri", Some(tonic)));
    }
}

#[test]
fn a_lone_capital_ma_is_weighed_both_ways() {
    let answer = identify(&BAGESHRI.replace('m', "M")).unwrap();
    let other = answer.other_reading.unwrap();
    assert_eq!((answer.candidates[0].label, answer.dialect.to_string().as_str()), ("Bageshri", "sargam-m"));
    assert!(other.dialect.to_string() == "sargam" && other.label != "Bageshri" && other.probability < 0.5);
}

#[test]
fn theory_names_a_mode_at_its_own_pitch_or_transposed() {
    assert_eq!(first("1---g--g--hg--f---h--k--k--jk--h---g--fg--h--g--g---4"), "8");
    assert_eq!(first("1---d--c--d--f--f---e--f--dc--a--c---d--fe--d--d---4"), "2");
    assert_eq!(first("1---h--g--h--k--k---j--k--hg--e--g---h--kj--h--h---4"), "2");
}

#[test]
fn a_chant_corpus_knows_a_transposed_chant() {
    let identifier = Identifier::from_bytes(include_bytes!("fixtures/chant-1.pakad")).unwrap();
    let mut piece = piece("1---g--g--hg--f---h--k--k--jk--h---g--fg--h--g--g---4");
    piece.reading.melody.notes.iter_mut().for_each(|note| note.pitch += 7);
    let answer = identifier.answer(&piece, 1).unwrap();
    assert_eq!((answer.identification.candidates[0].label, &answer.evidence.foreign), ("8", &Vec::new()));
    assert!(answer.evidence.contrast[0].contains("7 semitones above"), "{:?}", answer.evidence.contrast);
}

#[test]
fn any_melody_gets_ordered_probabilities_that_sum_to_one() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..300 {
        let reach = random.random_range(1..=60);
        let note = |_| Note {
            length: random.random(),
            ..Note::new(
                random.random_range(-reach..=reach),
                [Boundary::Beat, Boundary::Word, Boundary::Gap][random.random_range(0..3)],
            )
        };
        let notes = (0..=round).map(note).collect();
        let mut piece = Piece::from(Melody { tradition: Tradition::ALL[round / 3 % 3], notes });
        piece.tonic_known = round % 3 > 0;
        let answer = Identifier::shipped().answer(&piece, usize::MAX).unwrap().identification;
        let (candidates, none) = (answer.candidates, answer.none_of_these);
        assert!(candidates.is_sorted_by(|a, b| a.probability >= b.probability));
        assert!((candidates.iter().map(|c| c.probability).sum::<f32>() + none - 1.0).abs() < 1e-3);
    }
}

#[test]
fn names_resolve_without_merging_ragas() {
    let identifier = Identifier::shipped();
    for (raga, names) in [
        ("Bhupali", &["Bhoop", "bhoopali", "Bhūpālī", "भूपाली", "Raag Bhup", "Bhoop (Bhupali)"][..]),
        ("Bhairavi", &["Bhairabi", "BHAIRAVEE", "भैरवी"]),
        ("Bhairav", &["Bhairava", "राग भैरव"]),
        ("Lalit", &["Lalat"]),
        ("Yaman", &["Imon", "ইমন", "ਰਾਗੁ ਯਮਨ"]),
        ("Miyan Malhar", &["Miya ki Malhar"]),
        ("Madhmad Sarang", &["Madhyamad Sarang"]),
        ("Darbari Kanada", &["Darbari Kanhdra"]),
        ("Khamaj", &["Mishra Khamaj"]),
        ("Todi", &["Miyan-ki-Todi", "तोड़ी"]),
        ("Desh", &["Des", "Deś"]),
        ("Desi", &["Deshi"]),
        ("Puriya Dhanashri", &["Pooriya Dhanashree", "Puriyadhanasri"]),
    ] {
        names.iter().for_each(|name| assert_eq!(identifier.resolve(name), Some(raga), "{name}"));
    }
    for unknown in ["", "Raga", "Bhupal", "Dhanashri (Purvi ang)", "Yamn"] {
        assert_eq!(identifier.resolve(unknown), None, "{unknown}");
    }
    assert_eq!(identifier.suggest("Yamn")[0], "Yaman");
}

#[test]
fn the_table_has_the_ragas_of_the_guru_granth_sahib() {
    let roman = "Sri, Majh, Gauri, Asa, Gujri, Devgandhari, Bihagra, Wadhans, Sorath, Dhanasri, Jaitsri, Todi, Bairari, Tilang, \
        Suhi, Bilaval, Gond, Ramkali, Nat Narayan, Mali Gaura, Maru, Tukhari, Kedara, Bhairo, Basant, Sarang, Malar, Kanra, \
        Kalyan, Prabhati, Jaijavanti";
    let gurmukhi = "ਸਿਰੀ, ਮਾਝ, ਗਉੜੀ, ਆਸਾ, ਗੂਜਰੀ, ਦੇਵਗੰਧਾਰੀ, ਬਿਹਾਗੜਾ, ਵਡਹੰਸੁ, ਸੋਰਠਿ, ਧਨਾਸਰੀ, ਜੈਤਸਰੀ, ਟੋਡੀ, ਬੈਰਾੜੀ, ਤਿਲੰਗ, ਸੂਹੀ, ਬਿਲਾਵਲੁ, ਗੋਂਡ, \
        ਰਾਮਕਲੀ, ਨਟ ਨਾਰਾਇਨ, ਮਾਲੀ ਗਉੜਾ, ਮਾਰੂ, ਤੁਖਾਰੀ, ਕੇਦਾਰਾ, ਭੈਰਉ, ਬਸੰਤੁ, ਸਾਰਗ, ਮਲਾਰ, ਕਾਨੜਾ, ਕਲਿਆਨ, ਪ੍ਰਭਾਤੀ, ਜੈਜਾਵੰਤੀ";
    let resolved = |names: &'static str| names.split(", ").map(|name| Identifier::shipped().resolve(name).ok_or(name));
    let labels: Vec<_> = resolved(roman).collect();
    assert_eq!(labels, resolved(gurmukhi).collect::<Vec<_>>());
    assert_eq!(labels.iter().flatten().collect::<std::collections::BTreeSet<_>>().len(), 31);
}

#[test]
fn a_label_a_title_and_a_file_name_change_no_ranking() {
    let folder = folder(&[("a.txt", BAGESHRI), ("Yaman.txt", &format!("title: Yaman\nraga: Aiman\n{BAGESHRI}"))]);
    let answers = pakad(folder.path(), &["identify", "--json", "--top", "3", "a.txt", "Yaman.txt"]).json();
    assert_eq!(answers[0]["candidates"], answers[1]["candidates"]);
    assert_eq!(answers[0]["candidates"].as_array().unwrap().len(), 3);
    assert!(answers[0]["label"].is_null() && answers[0]["abstained"].is_null());
    assert_eq!((&answers[1]["id"], &answers[1]["label"]), (&"Yaman.txt".into(), &"Yaman".into()));
}

#[test]
fn a_batch_answers_the_good_pieces_and_fails() {
    let folder = folder(&[("a.txt", BAGESHRI), ("b.txt", "S R G m | P Z D N"), ("c.txt", BAGESHRI)]);
    let run = pakad(folder.path(), &["identify", "--json", "."]);
    assert!(run.code == 1 && run.json().len() == 2 && run.err.contains("b.txt:1:13"), "{}", run.err);
    assert_eq!(pakad(folder.path(), &["identify", "--top", "0", "a.txt"]).code, 2);
    let chant = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/chant-1.pakad");
    let run = pakad(folder.path(), &["identify", "--corpus", chant.to_str().unwrap(), "a.txt"]);
    assert!(run.code == 1 && run.err.contains("the corpus is of chant"), "{}", run.err);
}

#[test]
fn users_text_stays_text() {
    let row = serde_json::json!({"id": "=1+1", "title": "@x\u{1b}[2J", "raga": "+\u{1b}[31m", "notation": BAGESHRI});
    let folder = folder(&[("a.jsonl", &row.to_string())]);
    let csv = pakad(folder.path(), &["identify", "--csv", "--top", "1", "a.jsonl"]).ok();
    assert!(csv.lines().nth(1).unwrap().starts_with(r"'=1+1,'@x\u{1b}[2J,'+\u{1b}[31m,,sargam,,Bageshri,0."), "{csv}");
    for command in ["identify", "audit"] {
        assert!(!pakad(folder.path(), &[command, "a.jsonl"]).ok().contains('\u{1b}'));
    }
}

#[test]
fn ragas_are_looked_up_or_suggested() {
    assert!(pakad(Path::new("."), &["ragas", "bhoop"]).ok().contains("aroh       S R G P D S'"));
    let run = pakad(Path::new("."), &["ragas", "Malkuans"]);
    assert!(run.code == 1 && run.err.contains("did you mean Malkauns"), "{}", run.err);
    assert!(pakad(Path::new("."), &["completions", "bash"]).ok().contains("build-corpus"));
}

#[test]
fn audit_lists_missing_unknown_and_wrong_labels() {
    let labelled = |raga| format!("raga: {raga}\n{BAGESHRI}");
    // The wrong label is there three times over, and its twins must not vouch for it.
    let wrong = labelled("Bhimpalasi");
    let folder = folder(&[
        ("right.txt", &labelled("Bageshree")),
        ("missing.txt", BAGESHRI),
        ("unknown.txt", &labelled("Bagesry Nobody")),
        ("wrong/1.txt", &wrong),
        ("wrong/2.txt", &wrong),
        ("wrong/3.txt", &wrong),
    ]);
    let findings = pakad(folder.path(), &["audit", "--json", "."]).json();
    let problems: Vec<&str> = findings.iter().map(|finding| finding["problem"].as_str().unwrap()).collect();
    assert_eq!(problems, ["doubtful", "doubtful", "doubtful", "missing", "unknown"]);
    assert!(findings.iter().all(|finding| finding["suggestion"] == "Bageshri"));
    assert!(findings[0]["reasons"].to_string().contains("Bhimpalasi"));
}

/// Each `$ pakad` line of the README and the manual prints what follows it.
#[test]
fn the_manuals_examples_are_todays() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for page in ["README.md", "docs/identifying.md"] {
        let text = std::fs::read_to_string(root.join(page)).unwrap();
        let examples: Vec<&str> =
            text.split("```console\n$ ").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        assert!(!examples.is_empty());
        for (line, expected) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
            let line = line.strip_prefix("pakad ").or(line.strip_prefix("cargo run -q --release -- ")).unwrap();
            let quoted = line.split('"').enumerate();
            let words: Vec<&str> = quoted
                .flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
                .collect();
            assert_eq!(pakad(root, &words).ok(), expected, "{page}: {line}");
        }
    }
}
