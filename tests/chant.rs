//! The shipped chant model: what it holds, how it weighs a chant, and its figures. Snapshots hold aggregates only.

mod common;

use std::io::Write;
use std::path::Path;

use common::{data, folder, pakad};
use pakad::formats::read_text;
use pakad::{Abstention, Identifier, Piece, Tradition};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const SHIPPED: &[u8] = include_bytes!("../src/shipped-chant.pakad");

/// Model-written, on the usual formulas of mode 1.
const DORIAN: &str = "1---cd--dh--h---h--g--h---k--h--g---f--g--h--gf---g--h--g--fe--d---f--e--f--g--fe--d--d---4";
const MIXOLYDIAN: &str =
    "(c3) A(e)ve(g) Ma(h)ri(ij)a,(i) gra(i)ti(k)a(j) ple(ih)na,(i) Do(h)mi(g)nus(fh) te(gf)cum(e) es.(e) (::)";

fn piece(text: &str) -> Piece {
    read_text(text, &Default::default()).unwrap()
}

fn repository(inside: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(inside).display().to_string()
}

fn chances(identifier: &Identifier, piece: &Piece) -> Vec<(String, f32)> {
    let candidates = identifier.identify(piece).unwrap().candidates;
    candidates.iter().map(|candidate| (candidate.label.to_owned(), candidate.probability)).collect()
}

#[test]
fn it_is_small_and_credited_and_holds_no_melody() {
    let manifest = Identifier::shipped().of(Tradition::Chant).unwrap().manifest();
    assert_eq!((manifest.examples, manifest.bytes, manifest.credits.len()), (0, SHIPPED.len(), 1));
    let credit = &manifest.credits[0];
    assert!(credit.source.as_ref().unwrap().contains("GregoBase") && credit.licence.as_deref() == Some("CC0-1.0"));
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(SHIPPED).unwrap();
    assert!(packer.finish().unwrap().len() <= 400_000);
}

#[test]
fn a_beginning_is_taken_as_one_and_said_to_be() {
    let identifier = Identifier::shipped();
    let whole = identifier.identify(&piece(DORIAN)).unwrap();
    assert_eq!((whole.candidates[0].label, &whole.assumed, &whole.abstained), ("1", &None, &None));
    // It stops on A, and would be taken for a transposed chant if it were whole.
    let beginning = identifier.identify(&piece("1---cd--dh--h---h--g--h")).unwrap();
    assert_eq!(beginning.candidates[0].label, "1");
    assert!(beginning.assumed.unwrap().contains("only the beginning"));
    assert!(identifier.identify(&piece("1---f--f--e--d---f--g--g--h")).unwrap().candidates[0].probability < 0.8);
}

#[test]
fn a_chant_keeps_its_mode_at_any_pitch() {
    for shift in -12..=12 {
        let mut moved = piece(DORIAN);
        for note in &mut moved.reading.melody.notes {
            note.pitch += shift;
            note.accidental = [0, 1, 0, -1, 0, 0, 1, 0, -1, 0, -1, 0][note.class()];
        }
        let answer = Identifier::shipped().identify(&moved).unwrap();
        assert_eq!((answer.candidates[0].label, answer.abstained), ("1", None), "{shift}");
    }
}

#[test]
fn neither_a_psalm_tone_nor_a_label_changes_the_answer() {
    let plain = chances(Identifier::shipped(), &piece(MIXOLYDIAN));
    assert_eq!(plain[0].0, "7");
    let ending = "E(d) u(d) o(c) u(d) a(b) e.(c) (::)";
    let psalm = "<i>Ps.</i> Di(c)xit(d) Do(f)mi(f)nus(f) Do(f)mi(f)no(f) me(g)o(f) (:) se(f)de(f) a(f) dex(f)tris(e) me(c)is.(d) (::)";
    let with = |text: String| chances(Identifier::shipped(), &piece(&text));
    assert_eq!(with(format!("{MIXOLYDIAN} {ending}")), plain);
    assert_eq!(with(format!("mode: 2;\n%%\n{MIXOLYDIAN}")), plain);
    // A psalm shows that the chant is whole, but its notes count for nothing.
    let [sung, other] = [psalm, &psalm.replace("(f)", "(i)")].map(|psalm| with(format!("{MIXOLYDIAN} {psalm}")));
    assert!(sung == other && sung[0].0 == "7");
}

#[test]
fn random_notes_are_none_of_these() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut answered = 0;
    for length in (12..72).cycle().take(300) {
        let notes: String =
            (0..length).map(|_| format!("{}--", b"cdefghjkl"[random.random_range(0..9)] as char)).collect();
        let answer = Identifier::shipped().identify(&piece(&format!("1---{notes}-4"))).unwrap();
        let total: f32 = answer.candidates.iter().map(|candidate| candidate.probability).sum();
        assert!((total + answer.none_of_these - 1.0).abs() < 1e-3);
        assert!(answer.none_of_these < 0.5 || answer.abstained == Some(Abstention::FitsNothing));
        answered += usize::from(answer.abstained.is_none());
    }
    assert!(answered <= 6, "{answered} of 300");
    assert!(Identifier::shipped().identify(&piece(DORIAN)).unwrap().none_of_these < 1e-3);
}

#[test]
fn the_reasons_quote_formulas_that_are_in_the_chant() {
    let chant = piece(DORIAN);
    let evidence = Identifier::shipped().answer(&chant, 1).unwrap().evidence;
    let names = chant.melody().names();
    let names: Vec<&str> = names.split(' ').collect();
    assert!(!evidence.phrases.is_empty());
    for found in &evidence.phrases {
        assert_eq!(found.phrase, names[found.notes.clone()].join(" "));
        let cites = |sentence: &String| sentence.contains(&format!("formula {} ", found.phrase));
        assert!(evidence.contrast.iter().any(cites), "{evidence:?}");
    }
}

#[test]
fn a_few_chants_of_ones_own_build_on_the_shipped_model() {
    let folder = folder(&[]);
    let chants = repository("tests/fixtures/small/chants.csv");
    pakad(folder.path(), &["build-corpus", "--public", &chants, "--out", "a"]).ok();
    let own = Identifier::from_bytes(&std::fs::read(folder.path().join("a")).unwrap()).unwrap();
    assert!(own.manifest().credits.iter().any(|credit| credit.source.as_deref() == Some("GregoBase")));
    let with = Identifier::shipped().with([&piece(&format!("mode: 7\n{MIXOLYDIAN}"))]).0;
    for identifier in [&own, &with] {
        let answer = identifier.identify(&piece("1---cd--dh--h---h--g--h")).unwrap();
        assert!(answer.candidates[0].label == "1" && answer.assumed.is_some(), "{answer:?}");
    }
}

/// Weights learned from the 21 generated chants of each mode.
fn small_weights() -> tempfile::TempDir {
    let (folder, chants) = (folder(&[]), repository("tests/fixtures/small/modes.csv"));
    pakad(folder.path(), &["build-corpus", "--weights-only", "--public", &chants, "--out", "a"]).ok();
    folder
}

#[test]
fn weights_alone_need_chants_of_every_mode() {
    for (source, why) in [("chants.csv", "each label needs 20"), ("ragas.jsonl", "needs its examples")] {
        let source = repository(&format!("tests/fixtures/small/{source}"));
        let run = pakad(folder(&[]).path(), &["build-corpus", "--weights-only", "--public", &source, "--out", "a"]);
        assert!(run.code == 1 && run.err.contains(why), "{}", run.err);
    }
}

#[test]
fn weights_never_score_the_chants_that_taught_them() {
    // Labels that have nothing to do with the notes can be got right only by having seen them.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut row = |at: usize| {
        let notes: String = (0..30).map(|_| format!("{}-", b"defgh"[random.random_range(0..5)] as char)).collect();
        format!("{{\"mode\": \"{}\", \"volpiano\": \"1---{notes}--4\"}}\n", at % 8 + 1)
    };
    let rows: Vec<String> = (0..240).map(&mut row).collect();
    let folder = folder(&[("all.jsonl", &rows.concat()), ("some.jsonl", &rows[..40].concat())]);
    let run = |args: &[&str]| pakad(folder.path(), args);
    run(&["build-corpus", "--weights-only", "--public", "all.jsonl", "--out", "a"]).ok();
    let answers = run(&["identify", "--corpus", "a", "--json", "all.jsonl"]).json();
    assert!(answers.iter().filter(|answer| answer["label"] == answer["candidates"][0]["label"]).count() > 200);

    let report = &run(&["eval", "--corpus", "a", "--json", "--private", "all.jsonl"]).json()[0];
    assert_eq!(report["left_out"], 240);
    for row in report["slices"][0]["rows"].as_array().unwrap() {
        assert!(row["top1"]["count"].as_u64().unwrap() < 60, "{row}");
    }
    let some = run(&["eval", "--corpus", "a", "--private", "some.jsonl"]);
    assert!(some.code == 1 && some.err.contains("skipped 40: it taught the weights"), "{}", some.err);
}

#[test]
fn no_mutation_of_the_weights_panics() {
    const HEADER: usize = 52;
    let bytes = std::fs::read(small_weights().path().join("a")).unwrap();
    let (mut random, chant, mut loaded) = (Xoshiro256PlusPlus::seed_from_u64(0), piece(DORIAN), 0);
    for _ in 0..400 {
        let mut bytes = bytes.clone();
        for _ in 0..3 {
            let at = random.random_range(HEADER..bytes.len());
            bytes[at] ^= 1 << random.random_range(0..8);
        }
        let hash = blake3::Hasher::new().update(&bytes[..20]).update(&bytes[HEADER..]).finalize();
        bytes[20..HEADER].copy_from_slice(hash.as_bytes());
        let Ok(identifier) = Identifier::from_bytes(&bytes) else { continue };
        let answer = identifier.answer(&chant, 8).unwrap().identification;
        let total: f32 = answer.candidates.iter().map(|candidate| candidate.probability).sum();
        assert!((total + answer.none_of_these - 1.0).abs() < 1e-3);
        loaded += 1;
    }
    assert!((50..400).contains(&loaded), "{loaded}");
}

#[test]
fn the_shipped_model_is_what_gregobase_teaches() {
    let Some(data) = data() else { return };
    let (tuning, out) = (repository("corpus-src/tuning.toml"), repository("src/shipped-chant.pakad"));
    let build = ["build-corpus", "--public", "gregobase", "--weights-only", "--skip-bad", "--check"];
    pakad(&data, &[&build[..], &["--tuning", &tuning, "--out", &out]].concat()).ok();
}

#[test]
fn the_shipped_model_on_gregobase_and_cantus() {
    let Some(data) = data() else { return };
    let report = pakad(&data, &["eval", "--skip-bad", "--private", "gregobase", "--private", "chant/cantus"]).ok();
    // The first line has the hash, which changes with every knob of every tradition.
    insta::assert_snapshot!(report.split_once('\n').unwrap().1);
}

#[test]
fn a_cantus_corpus_is_as_sure_of_a_beginning_as_it_is_right() {
    let Some(data) = data() else { return };
    let mut rows = [String::new(), String::new()];
    let mut table = csv::Reader::from_path(data.join("chant/cantus/antiphons.csv")).unwrap();
    for row in table.deserialize::<std::collections::HashMap<String, String>>().flatten() {
        // The versions of one chant stay on one side.
        let side = usize::from(blake3::hash(row["cantus_id"].as_bytes()).as_bytes()[0] < 40);
        rows[side] += &format!("{}\n", serde_json::json!({"mode": row["mode"], "volpiano": row["volpiano"]}));
    }
    let folder = folder(&[("known.jsonl", &rows[0]), ("new.jsonl", &rows[1])]);
    pakad(folder.path(), &["build-corpus", "--public", "known.jsonl", "--out", "a"]).ok();
    let corpus = Identifier::from_bytes(&std::fs::read(folder.path().join("a")).unwrap()).unwrap();
    let chants = rows[1].lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
    let chants: Vec<_> = chants.map(|row| (piece(row["volpiano"].as_str().unwrap()), row["mode"].clone())).collect();
    type Cut = fn(usize) -> usize;
    let cuts: [(&str, Cut); 3] = [("8 notes", |_| 8), ("a half", |all| all / 2), ("whole", |all| all)];
    let figures = cuts.map(|(name, length)| {
        let (mut gaps, mut right) = ([0.0; 10], 0);
        for (chant, mode) in &chants {
            let mut melody = chant.melody().clone();
            melody.notes.truncate(length(melody.notes.len()));
            let first = corpus.identify(&melody.into()).unwrap().candidates[0];
            gaps[((first.probability * 10.0) as usize).min(9)] += first.probability - f32::from(mode == first.label);
            right += usize::from(mode == first.label);
        }
        let error = gaps.iter().map(|gap| gap.abs()).sum::<f32>() / chants.len() as f32;
        (format!("{name}: {right} right of {}, calibration error {error:.3}\n", chants.len()), error)
    });
    insta::assert_snapshot!(figures.iter().map(|(line, _)| line.as_str()).collect::<String>());
    assert!(figures.iter().all(|&(_, error)| error <= 0.05));
}
