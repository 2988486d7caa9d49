//! What is marked private reaches no artifact, model, report or error.

mod common;

use std::fs;
use std::path::Path;

use common::{Run, folder, pakad};

const BHUPALI: &str = "raga: Bhoop\n\nG - R S | D, S R G | P G D P | G R S -\nP G P D | S' - D P | G R G P | G R S -\n";
const NOTES: &str = "S R m P D - m R D, S R m P D S' D m R m P D P m R S";

fn build(folder: &Path, args: &[&str]) -> Run {
    pakad(folder, &[&["build-corpus", "--public", "public", "--out", "out.pakad"], args].concat())
}

fn examples(folder: &Path) -> Option<usize> {
    Some(pakad::Identifier::from_bytes(&fs::read(folder.join("out.pakad")).ok()?).unwrap().manifest().examples)
}

/// A folder with one public piece, and this file.
fn beside_a_public_piece(name: &str, text: &str) -> tempfile::TempDir {
    folder(&[("public/a.txt", BHUPALI), ("private/.keep", ""), (name, text)])
}

#[cfg(unix)]
#[test]
fn every_case_ships_or_is_kept_out() {
    for line in include_str!("cases/privacy.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (name, text) = case["files"].as_object().unwrap().iter().next().unwrap();
        let folder = beside_a_public_piece(name, text.as_str().unwrap());
        for (link, target) in case["links"].as_object().into_iter().flatten() {
            std::os::unix::fs::symlink(target.as_str().unwrap(), folder.path().join(link)).unwrap();
        }
        let (ships, is_disputed) = (case["ships"] == true, case["case"].as_str().unwrap().starts_with("one "));
        let run = build(folder.path(), &["--private", "private"]);
        assert_eq!(examples(folder.path()), (!is_disputed).then_some(1 + usize::from(ships)), "{line}\n{}", run.err);
        assert_eq!(run.out.contains("kept out 1: "), !ships && !is_disputed, "{line}");

        assert_eq!(pakad(folder.path(), &["identify", "public"]).code, 0, "{line}");
        if case["links"].is_null() {
            pakad(folder.path(), &["segment", "public", "--epochs", "1", "--save", "model"]);
            assert_eq!(folder.path().join("model").exists(), ships, "{line}");
        }
    }
}

#[test]
fn a_value_that_is_not_understood_fails_only_what_publishes() {
    let folder = beside_a_public_piece("public/x.csv", &format!("raga,is_public,notation\nDurga,maybe,\"{NOTES}\""));
    let run = build(folder.path(), &[]);
    assert!(run.code == 1 && run.err.contains("x.csv:2: row 2: the value of the field is_public"), "{}", run.err);
    pakad(folder.path(), &["identify", "public"]).ok();
    pakad(folder.path(), &["eval", "--private", "public"]).ok();
    build(folder.path(), &["--skip-bad"]).ok();
    assert_eq!(examples(folder.path()), Some(1));
}

#[test]
fn the_folders_above_a_source_say_nothing() {
    let folder = folder(&[("private/drafts/public/a.txt", BHUPALI)]);
    for source in ["private/drafts/public", "private/drafts/public/a.txt"] {
        pakad(folder.path(), &["build-corpus", "--public", source, "--out", "out.pakad"]).ok();
    }
}

#[test]
fn a_dispute_names_both_places_and_cannot_be_skipped() {
    let piece = format!(r#"{{"id": 7, "raga": "Durga", "notation": "{NOTES}"}}"#);
    for (name, text, places) in [
        ("x.jsonl", format!("{piece}\n{{\"id\": \"7\", \"deleted\": true}}"), &["x.jsonl:1", "x.jsonl:2"][..]),
        ("x.jsonl", format!("{piece}\n{{\"visibility\": \"private\"}}"), &["x.jsonl:2"]),
        ("x.jsonl", format!("# private, do not share\n{piece}"), &["x.jsonl:1"]),
        ("x.csv", format!("id,public,notation\n7,no,S Z Z Z\n7,yes,\"{NOTES}\""), &["x.csv:2", "x.csv:3"]),
        ("x.csv", format!("raga,notation\nDurga,\"{NOTES}\"\nAll of these are private"), &["x.csv:3"]),
    ] {
        let folder = beside_a_public_piece(&format!("public/{name}"), &text);
        let run = build(folder.path(), &["--skip-bad"]);
        assert!(run.code == 1 && places.iter().all(|place| run.err.contains(place)), "{text}: {}", run.err);
    }
    for link in ["private/y.txt", "public/y.private.txt"] {
        let folder = beside_a_public_piece("public/x.txt", &format!("raga: Durga\n{NOTES}"));
        fs::hard_link(folder.path().join("public/x.txt"), folder.path().join(link)).unwrap();
        let run = build(folder.path(), &["--private", "private", "--skip-bad"]);
        assert!(run.code == 1 && run.err.contains("public/x.txt") && run.err.contains(link), "{}", run.err);
    }
}

#[test]
fn a_public_twin_of_a_private_piece_stays_with_a_warning() {
    for label in ["raga: Bhoop", "raga: Deshkar", "title: Unlabelled"] {
        let folder = beside_a_public_piece("private/x.txt", &BHUPALI.replace("raga: Bhoop", label));
        let report = build(folder.path(), &["--private", "private"]).ok();
        assert!(report.contains("are being published") && report.contains("  a.txt\n"), "{report}");
        assert!(!report.contains("x.txt"), "{report}");
    }
}

#[test]
fn errors_about_a_private_piece_quote_nothing() {
    let bad = "title: Zephyr\nraga: Durga\nS R m P Zz D P m";
    for (name, text) in [
        ("private/x.txt", bad),
        ("public/drafts/x.txt", bad),
        ("public/x.txt", &format!("status: draft\n{bad}")),
        ("private/x.txt", "id: Zephyr\nraga: Yaman\nN, R G M P M G R S"),
        ("private/x.csv", "Zephyr,S R G\n"),
        ("public/x.csv", "id,title,notation,public\nZephyr,Zephyr,S R m P Zz D P m,no\n"),
    ] {
        let folder = beside_a_public_piece(name, text);
        let (failed, skipped) = (["--private", "private"], ["--private", "private", "--skip-bad"]);
        for said in [build(folder.path(), &failed).err, build(folder.path(), &skipped).out] {
            assert!(said.contains(name) && !said.contains('Z'), "{said}");
        }
    }
}

#[test]
fn eval_does_not_name_a_small_file() {
    let folder = folder(&[("zephyr.csv", &format!("raga,notation\nDurga,\"{NOTES}\""))]);
    assert!(!pakad(folder.path(), &["eval", "--private", "zephyr.csv", "--json"]).ok().contains("zephyr"));
}

#[test]
fn a_scheduled_piece_fails_a_build_or_is_left_out_of_it() {
    let past = "raga,published_at,notation\nDurga,2020-01-02,S R m P D m R S\n";
    let both = format!("{past}Kafi,2098-01-02,S R g m P D n P\n");
    let folder = common::folder(&[("past.csv", past), ("both.csv", &both)]);
    let build = |flags: &[&str]| common::pakad(folder.path(), &[&["build-corpus", "--out", "a.pakad"], flags].concat());
    let run = build(&["--public", "both.csv"]);
    assert!(run.code == 1 && run.err.contains("published_at") && run.err.contains("still to come"), "{}", run.err);
    build(&["--public", "both.csv", "--skip-bad"]).ok();
    build(&["--public", "past.csv", "--check"]).ok();
}
