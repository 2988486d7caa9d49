//! `build-corpus`: privacy, reproducibility and failure.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{command, folder, pakad, run};

const BHUPALI: &str = "raga: Bhoop\n\nG - R S | D, S R G | P G D P | G R S -\nP G P D | S' - D P | G R G P | G R S -\n";
const DURGA: &str =
    "raga: Durga\n\nm P D - | m R - D, | S R m P | D S' D m\nR m P D | S' R' D S' | D P m R | D, - S -\n";
const SECRET: &str = "id: secret-id\ntitle: Secret title\nraga: Malkauns\nsource: Secret source\n\ng m d n | S' n d m | g m g S | d, n, S m\n";

fn build(folder: &Path, args: &[&str]) -> (Vec<u8>, String) {
    let report = pakad(folder, &[&["build-corpus", "--out", "out.pakad"], args].concat()).ok();
    (fs::read(folder.join("out.pakad")).unwrap(), report)
}

fn plain() -> Vec<u8> {
    build(folder(&[("public/a.txt", BHUPALI), ("public/b.txt", DURGA)]).path(), &["--public", "public"]).0
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn a_public_piece_changes_the_bytes() {
    let folder = folder(&[("public/a.txt", BHUPALI), ("public/b.txt", DURGA), ("public/c.txt", SECRET)]);
    assert_ne!(build(folder.path(), &["--public", "public"]).0, plain());
}

#[test]
fn private_pieces_change_no_byte_and_are_never_named() {
    let twin = format!("id: secret-twin\n{BHUPALI}");
    let conflict = format!("id: secret-conflict\n{}", DURGA.replace("Durga", "Jaldhar Kedar"));
    let unknown = SECRET.replace("Malkauns", "Secret raga");
    let folder = folder(&[
        ("public/a.txt", BHUPALI),
        ("public/b.txt", DURGA),
        ("public/flagged.txt", &format!("Visibility: Private\n{SECRET}")),
        ("public/drafts/inside.txt", SECRET),
        ("private/0.txt", &twin),
        ("private/1.txt", &conflict),
        ("private/2.txt", &unknown),
        ("private/chant.txt", "mode: 1\n\n1---d--f--g---fe--d---4"),
    ]);
    let (bytes, report) =
        build(folder.path(), &["--private", "private", "--public", "public", "--private", "public/drafts"]);
    assert_eq!(bytes, plain());
    assert!(report.contains("read 2 public and 6 private pieces"), "{report}");
    assert!(report.contains("label conflicts: 0 among public pieces, 1 with a private piece"), "{report}");
    assert!(!report.to_lowercase().contains("secret"), "{report}");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_public_folder_never_ships() {
    let folder = folder(&[("public/a.txt", BHUPALI), ("public/b.txt", DURGA), ("elsewhere/c.txt", SECRET)]);
    std::os::unix::fs::symlink("../elsewhere/c.txt", folder.path().join("public/file.txt")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", folder.path().join("public/folder")).unwrap();
    let (bytes, report) = build(folder.path(), &["--public", "public"]);
    assert_eq!(bytes, plain());
    assert!(report.contains("2 private pieces"), "{report}");
}

#[test]
fn names_order_and_threads_change_no_byte() {
    let near_twin = BHUPALI.replace("G R G P", "G R G D");
    let chants = fs::read_to_string(repository("tests/fixtures/small/chants.csv")).unwrap();
    let mut rows: Vec<&str> = chants.lines().collect();
    rows[1..].reverse();
    let one = folder(&[("r/a.txt", BHUPALI), ("r/b.txt", DURGA), ("r/c.txt", &near_twin), ("c/x.csv", &chants)]);
    let other =
        folder(&[("r/z.txt", BHUPALI), ("r/y/y.txt", DURGA), ("r/x.txt", &near_twin), ("c/y.csv", &rows.join("\n"))]);
    for source in ["r", "c"] {
        let [a, b] = [(&one, "1"), (&other, "4")].map(|(folder, threads)| {
            run(command(folder.path(), &["build-corpus", "--public", source, "--out", "o"])
                .env("RAYON_NUM_THREADS", threads))
            .ok();
            fs::read(folder.path().join("o")).unwrap()
        });
        assert_eq!(a, b);
    }
}

#[test]
fn the_report_lists_twins_conflicts_and_every_skip() {
    let folder = folder(&[
        ("a.txt", BHUPALI),
        ("same.txt", &BHUPALI.replace(" | ", "  ")),
        ("b.txt", DURGA),
        ("conflict.txt", &DURGA.replace("Durga", "Jaldhar Kedar")),
        ("typo.txt", &SECRET.replace("Malkauns", "Malkuans")),
        ("unlabelled.txt", "S R G m P"),
        ("moved.txt", &format!("tonic: unknown\n{SECRET}")),
        (".DS_Store", ""),
    ]);
    let report = build(folder.path(), &["--public", "."]).1;
    insta::assert_snapshot!(report.split("artifact:").next().unwrap());
    assert!(report.contains("artifact: 3 public examples"), "{report}");
}

#[test]
fn the_cap_keeps_real_pieces_first() {
    let tuning = fs::read_to_string(repository("corpus-src/tuning.toml")).unwrap().replacen("cap = 100", "cap = 1", 1);
    let composed = "raga: Bhupali\nsource: model-composed\n\nS R G P D P G R S D, P, D, S";
    let folder = folder(&[("p/a.txt", composed), ("p/b.txt", BHUPALI), ("tuning.toml", &tuning)]);
    let (bytes, report) = build(folder.path(), &["--public", "p", "--tuning", "tuning.toml"]);
    let identifier = pakad::Identifier::from_bytes(&bytes).unwrap();
    assert_eq!((identifier.manifest().examples, identifier.manifest().model_composed), (1, 0));
    assert!(report.contains("skipped 1: over the cap"), "{report}");
}

#[test]
fn bad_files_are_all_listed_and_the_old_artifact_stays() {
    let folder = folder(&[
        ("p/a.txt", BHUPALI),
        ("p/bad.txt", "raga: Yaman\n\nN, R G M | P Z G R | S - - -"),
        ("p/bad.jsonl", "{\"notation\": \n"),
        ("p/ma.txt", "raga: Yaman\n\nN, R G M P M G R S"),
        ("out.pakad", "PAKADART old"),
    ]);
    let run = pakad(folder.path(), &["build-corpus", "--public", "p", "--out", "out.pakad"]);
    assert_eq!(run.code, 1);
    for expected in ["bad.txt:3:14", "bad.jsonl:", "dialect: sargam-m"] {
        assert!(run.err.contains(expected), "{expected}: {}", run.err);
    }
    assert_eq!(fs::read(folder.path().join("out.pakad")).unwrap(), b"PAKADART old");
}

/// A limit on file size stands in for a full disk, and its signal for a kill in mid-write.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_artifact() {
    let folder = folder(&[("p/a.txt", BHUPALI), ("out.pakad", "PAKADART old")]);
    for (trap, code) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" build-corpus --public p --out out.pakad");
        let output = Command::new("sh")
            .current_dir(&folder)
            .args(["-c", &script, env!("CARGO_BIN_EXE_pakad")])
            .output()
            .unwrap();
        assert_eq!(output.status.code(), code);
        assert_eq!(fs::read(folder.path().join("out.pakad")).unwrap(), b"PAKADART old");
    }
    build(folder.path(), &["--public", "p"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "the next run leaves no litter");
}

#[test]
fn check_fails_only_when_the_artifact_is_stale() {
    let folder = folder(&[("p/a.txt", BHUPALI)]);
    let before = build(folder.path(), &["--public", "p"]).0;
    let check = || pakad(folder.path(), &["build-corpus", "--public", "p", "--out", "out.pakad", "--check"]);
    check().ok();
    fs::write(folder.path().join("p/b.txt"), DURGA).unwrap();
    assert!(check().code == 1 && check().err.contains("stale"));
    assert_eq!(fs::read(folder.path().join("out.pakad")).unwrap(), before);
}

#[test]
fn a_table_that_contradicts_itself_is_rejected() {
    let table = fs::read_to_string(repository("tests/fixtures/small/ragas.toml")).unwrap();
    for (from, to, fault) in [
        ("R D, S -", "R G S -", "Durga: forbidden notes are used: G"),
        ("R D, S -", "R {N,}S -", "Durga: forbidden notes are used: N"),
        ("r g G M d n N", "r g G M d n", "neither used nor forbidden: N"),
        ("vadi = \"m\"", "vadi = \"G\"", "in neither aroh nor avroh: G"),
        ("vadi = \"m\"", "vadi = \"S\"", "the same note"),
        ("vadi = \"m\"", "vadi = \"Ma\"", "not one of the twelve"),
        ("S R m P D S'\"", "S' D P m R S\"", "does not rise"),
        ("Bilawal", "Todi", "the thaat must be"),
        ("[\"Bhoop\"]", "[\"Doorgaa\"]", "also means"),
        ("resting = \"S m D\"", "restng = \"S m D\"", "restng"),
    ] {
        let folder = folder(&[("a.txt", BHUPALI), ("table.toml", &table.replace(from, to))]);
        let run = pakad(folder.path(), &["build-corpus", "--public", "a.txt", "--table", "table.toml", "--out", "o"]);
        assert!(run.code == 1 && run.err.contains(fault), "{fault}: {}", run.err);
    }
}

#[test]
fn the_package_carries_nothing_private() {
    let copy = folder(&[
        ("corpus-src/private/secret.txt", SECRET),
        ("corpus-src/private/README.md", SECRET),
        ("src/lib.rs", ""),
    ]);
    // The real manifest, less its workspace and its other targets, in a folder where git ignores nothing.
    let manifest = fs::read_to_string(repository("Cargo.toml")).unwrap();
    let include = manifest.lines().find(|line| line.starts_with("include = ")).unwrap();
    fs::write(
        copy.path().join("Cargo.toml"),
        format!("[package]\nname = \"pakad\"\nedition = \"2024\"\n{include}\n[workspace]"),
    )
    .unwrap();
    for (root, expected) in [(copy.path(), "src/lib.rs"), (&repository(""), "src/shipped.pakad")] {
        let list = run(Command::new(env!("CARGO")).current_dir(root).args([
            "package",
            "--list",
            "--allow-dirty",
            "-p",
            "pakad",
        ]))
        .ok();
        assert!(list.contains(expected) && !list.contains("private"), "{list}");
    }
}

#[test]
fn skip_bad_lists_what_it_passes_but_needs_every_source() {
    let bad = "raga: Yaman\n\nN, R G M | P Z G R | S - - -";
    let folder = folder(&[("p/a.txt", BHUPALI), ("p/b.txt", DURGA), ("p/bad.txt", bad)]);
    let (bytes, report) = build(folder.path(), &["--public", "p", "--skip-bad"]);
    assert!(bytes == plain() && report.contains("skipped 1: could not be read\n  p/bad.txt:3:14"), "{report}");
    let args = ["build-corpus", "--public", "p", "--private", "typo", "--skip-bad", "--out", "o"];
    assert_eq!(pakad(folder.path(), &args).code, 1);
}

#[test]
fn the_report_lists_public_pieces_whose_label_is_implausible() {
    let kafi = |number| {
        let text = fs::read_to_string(repository(&format!("corpus-src/public/kafi-{number}.txt"))).unwrap();
        text.replace("raga: Kafi", "raga: Yaman")
    };
    let folder =
        folder(&[("p/a.txt", BHUPALI), ("p/1.txt", &kafi(1)), ("p/2.txt", &kafi(2)), ("p/drafts/3.txt", &kafi(3))]);
    let report = build(folder.path(), &["--public", "p"]).1;
    assert!(report.contains("implausible labels: 2") && !report.contains("3.txt"), "{report}");
    assert!(report.contains("1.txt is labelled Yaman, and is more like Kafi"), "{report}");
    let table = repository("corpus-src/ragas");
    let report = build(folder.path(), &["--public", "p", "--table", table.to_str().unwrap()]).1;
    assert!(report.contains("implausible labels: 2"), "{report}");
}

#[test]
fn a_credit_may_say_that_a_model_composed_the_pieces() {
    let folder = folder(&[("p/a.txt", BHUPALI), ("p/b.txt", &format!("source: A book\n{DURGA}"))]);
    let (bytes, report) = build(folder.path(), &["--public", "p", "--credit", "model-composed"]);
    assert_eq!(pakad::Identifier::from_bytes(&bytes).unwrap().manifest().model_composed, 1);
    assert!(report.contains("model-composed: 1 of the examples"), "{report}");
}
