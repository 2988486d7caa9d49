//! `pakad segment`, from the command line.

mod common;

use std::fs;
use std::path::Path;

use common::{command, folder, pakad, run};
use pakad::segment::{Provenance, Segmenter};
use pakad::{Representation, Tradition};
use serde_json::{Value, json};

const YAMAN: [&str; 3] = ["N, R G", "M D N S'", "P R S"];
const MALKAUNS: [&str; 3] = ["g m d n", "d m g", "n, d, S"];

/// Twelve model-composed pieces for each raga, strung together from its motifs, under two spellings of its name.
fn ragas() -> String {
    let mut lines = String::new();
    for (names, motifs) in [(["Yaman", "yaman"], YAMAN), (["Malkauns", "MALKAUNS"], MALKAUNS)] {
        for piece in 0..12 {
            let notes: Vec<_> = (0..6).map(|at| motifs[(piece * 61 + 200) / 3_usize.pow(at) % 3]).collect();
            let (id, raga) = (format!("{}-{piece}", names[0]), names[piece % 2]);
            let (notation, source) = (notes.join(" "), "model-composed");
            let line = json!({"id": id, "raga": raga, "dialect": "sargam", "notation": notation, "source": source});
            lines += &format!("{line}\n");
        }
    }
    lines
}

const CHANTS: &str = r#"{"id": "a", "mode": "1", "volpiano": "1---d--d--fG---g--h-h---ij--h---g--f--d---4"}
{"id": "b", "mode": "8", "volpiano": "1---g--g--hk---k--k--j---h--g--g---4"}
{"id": "c", "volpiano": "1---g--g--hk---k--k--j---h--g--g---4"}
"#;

fn segment(folder: &Path, args: &str) -> common::Run {
    pakad(folder, &["segment"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

fn segments(line: &Value) -> Vec<&str> {
    line["segments"].as_array().unwrap().iter().map(|segment| segment.as_str().unwrap()).collect()
}

#[track_caller]
fn assert_refused(run: common::Run, code: i32, cause: &str) {
    assert_eq!((run.code, &run.out[..]), (code, ""), "{}", run.err);
    assert!(run.err.contains(cause), "{}", run.err);
}

#[test]
fn the_segments_are_the_notes_that_were_read() {
    let folder = folder(&[("ragas.jsonl", &ragas()), ("chants.jsonl", CHANTS)]);
    for file in ["ragas.jsonl", "chants.jsonl"] {
        let read = pakad(folder.path(), &["read", file, "--json"]).json();
        for representation in ["pitches", "intervals", "collapsed"] {
            let lines =
                segment(folder.path(), &format!("{file} --epochs 5 --json --representation {representation}")).json();
            assert!(!lines.is_empty() && lines.len() == read.len());
            for (line, piece) in lines.iter().zip(&read) {
                assert_eq!((&line["id"], &segments(line).join(" ").into()), (&piece["id"], &piece["notes"]));
            }
        }
    }
}

#[test]
fn each_raga_gets_one_class_and_its_own_motifs() {
    let folder = folder(&[("ragas.jsonl", &ragas())]);
    let lines = segment(folder.path(), "ragas.jsonl --per-class --json").json();
    assert_eq!(lines.len(), 24);
    for line in lines {
        let raga = line["id"].as_str().unwrap().split('-').next().unwrap();
        assert_eq!((line["label"].as_str(), line["class"].as_str()), (Some(raga), Some(raga)));
    }
    let summary = segment(folder.path(), "ragas.jsonl --per-class --summary --json --top 1").json().remove(0);
    for (index, motifs) in [MALKAUNS, YAMAN].iter().enumerate() {
        let found = summary["characteristic"][index]["segment"].as_str().unwrap();
        assert!(motifs.iter().any(|motif| found.contains(motif)), "{summary}");
    }
    let text = segment(folder.path(), "ragas.jsonl --per-class").ok();
    for words in ["Yaman-3  (Yaman)", "Characteristic of Malkauns", "perplexity per segment", "bits per note"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn unlabelled_pieces_are_segmented_and_counted() {
    let folder = folder(&[("chants.jsonl", CHANTS), ("bare.txt", "S R G m P")]);
    let run = segment(folder.path(), "chants.jsonl --per-class --json");
    assert_eq!((run.code, &run.json()[2]["class"]), (0, &json!("8")));
    assert!(run.err.contains("having no label: 1"), "{}", run.err);
    assert_refused(segment(folder.path(), "bare.txt --per-class"), 1, "needs pieces with a raga or a mode");
}

#[test]
fn a_saved_model_is_the_same_on_any_threads_and_gives_the_same_results() {
    let folder = folder(&[("ragas.jsonl", &ragas())]);
    let train = |threads| {
        let args = "segment ragas.jsonl --per-class --representation intervals --licence CC0-1.0 --json --save m.seg";
        let mut command = command(folder.path(), &args.split(' ').collect::<Vec<_>>());
        (run(command.env("RAYON_NUM_THREADS", threads)).ok(), fs::read(folder.path().join("m.seg")).unwrap())
    };
    let (trained, bytes) = train("1");
    assert_eq!(train("4"), (trained.clone(), bytes.clone()));
    assert_eq!(segment(folder.path(), "ragas.jsonl --load m.seg --json").ok(), trained);
    let (licences, credits) = (vec!["CC0-1.0".into()], vec!["model-composed".into()]);
    let expected =
        Provenance { tradition: Tradition::Raga, representation: Representation::Intervals, licences, credits };
    assert_eq!(Segmenter::from_bytes(&bytes).unwrap().1, expected);
}

#[test]
fn saving_refuses_private_pieces_unread_pieces_and_other_files() {
    let secret = "visibility: private\n\nS R G m P";
    let folder = folder(&[("ragas.jsonl", &ragas()), ("secret.txt", secret)]);
    assert_refused(segment(folder.path(), "ragas.jsonl secret.txt --save m.seg"), 1, "is private");
    assert_refused(segment(folder.path(), "ragas.jsonl missing.txt --save m.seg"), 1, "nothing was saved");
    assert!(!folder.path().join("m.seg").exists());
    assert_refused(segment(folder.path(), "ragas.jsonl --save secret.txt"), 1, "is not a segmenter model");
    assert_eq!(fs::read_to_string(folder.path().join("secret.txt")).unwrap(), secret);
    assert_eq!(segment(folder.path(), "ragas.jsonl secret.txt --json").json().len(), 25);
}

#[test]
fn bad_input_and_bad_usage_are_named() {
    let folder = folder(&[("ragas.jsonl", &ragas()), ("chants.jsonl", CHANTS)]);
    segment(folder.path(), "chants.jsonl --epochs 1 --save m.seg").ok();
    fs::write(folder.path().join("cut.seg"), &fs::read(folder.path().join("m.seg")).unwrap()[..90]).unwrap();
    for (args, code, cause) in [
        ("ragas.jsonl chants.jsonl", 1, "a is chant, but Yaman-0 is raga"),
        ("ragas.jsonl --load m.seg", 1, "the model is chant"),
        ("chants.jsonl --load cut.seg", 1, "truncated"),
        ("chants.jsonl --load ragas.jsonl", 1, "not the kind"),
        ("chants.jsonl --load m.seg --epochs 3", 2, "cannot be used with"),
        ("chants.jsonl --epochs 0", 2, "--epochs"),
        ("chants.jsonl --max-length 16", 2, "--max-length"),
    ] {
        assert_refused(segment(folder.path(), args), code, cause);
    }
}

/// The fixture was trained on [`ragas`] with `--per-class --licence CC0-1.0`. It is never rewritten.
#[test]
fn a_model_of_format_1_still_opens_and_means_the_same() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let args = ["segment", "--load", "segmenter-1.seg", "--notes", "P R S M D N S' N, R G r", "--json"];
    let line = pakad(&fixtures, &args).json().remove(0);
    assert_eq!((segments(&line), &line["class"]), (vec!["P R S", "M D N S'", "N, R G", "r"], &json!("Yaman")));
    assert!((line["bits_per_note"].as_f64().unwrap() - 2.975_097_386_572).abs() < 1e-9, "{line}");
}

/// The fixture was trained the same way on `small/ragas.jsonl`.
#[test]
fn a_model_of_format_2_still_opens_and_means_the_same() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let args = ["segment", "--load", "segmenter-2.seg", "--notes", "G R S D, S R G P G", "--json"];
    let line = pakad(&fixtures, &args).json().remove(0);
    assert_eq!((segments(&line), &line["class"]), (vec!["G", "R S D,", "S R G P G"], &json!("Bhupali")));
    assert!((line["bits_per_note"].as_f64().unwrap() - 2.631_082_861_512).abs() < 1e-9, "{line}");
}

#[test]
fn the_same_seed_still_trains_that_model() {
    let (fixtures, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"), folder(&[]));
    fs::copy(fixtures.join("small/ragas.jsonl"), folder.path().join("ragas.jsonl")).unwrap();
    segment(folder.path(), "ragas.jsonl --per-class --licence CC0-1.0 --save m.seg").ok();
    assert!(fs::read(folder.path().join("m.seg")).unwrap() == fs::read(fixtures.join("segmenter-2.seg")).unwrap());
}

#[test]
fn real_antiphons_are_given_their_modes() {
    let Some(data) = common::data() else { return };
    let rows = fs::read_to_string(data.join("chant/paper-splits/antiphons.csv")).unwrap();
    let part = |part: &str| -> (Vec<Vec<u8>>, Vec<String>) {
        let rows = rows.lines().filter_map(|row| row.strip_prefix(&format!("0,{part},"))?.split_once(','));
        rows.map(|(mode, notes)| (notes.replace(' ', "").into_bytes(), mode.to_owned())).unzip()
    };
    let ((melodies, modes), (tests, truth)) = (part("train"), part("test"));
    let options = pakad::segment::Options { epochs: 20, ..Default::default() };
    let segmenter =
        Segmenter::train(&melodies, Some(&modes), &options, &|| std::ops::ControlFlow::Continue(())).unwrap();
    let found: Vec<_> = tests.iter().map(|melody| segmenter.segment(melody)).collect();
    let right =
        found.iter().zip(&truth).filter(|(found, mode)| segmenter.classes()[found.class.unwrap()] == **mode).count();
    let bits = pakad::segment::Fit::of(&found).unwrap().bits_per_note;
    // The paper's five splits average 85.3%.
    assert!(right as f64 > 0.853 * tests.len() as f64 && bits < 2.12, "{right} of {}, {bits} bits", tests.len());
}
