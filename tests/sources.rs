//! Sources on disk, and `pakad read`.

mod common;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use common::{folder, pakad};
use pakad::formats::Entry;
use pakad::pipeline::sources::walk;

fn field(run: &common::Run, name: &str) -> Vec<String> {
    run.json().iter().map(|row| row[name].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_folder_is_read_in_order_without_its_stray_files() {
    let strays = [".DS_Store", "._a.txt", "README.md", "LICENSE", "readme.txt", "~$b.csv", ".git/x.txt", "cover.jpg"];
    let mut files = vec![("z.txt", "S R G P"), ("a/b.csv", "id,notation\n,S P\nx,\n"), ("b.TXT", "P S")];
    files.extend(strays.map(|name| (name, "S R")));
    let folder = folder(&files);
    let run = pakad(folder.path(), &["read", "--json", folder.path().to_str().unwrap()]);
    assert_eq!(field(&run, "id"), ["a/b.csv:2", "b.TXT", "z.txt"]);
    let row = format!("skipped 1: no melody\n  {}: row 3 (id x)\n", folder.path().join("a/b.csv").display());
    assert_eq!(run.err, format!("skipped 1: file with no known extension\n{row}skipped 7: stray file\n"));
    assert_eq!(run.code, 0);
    assert_eq!(field(&pakad(folder.path(), &["read", "--json", "."]), "id"), field(&run, "id"));
}

#[test]
fn bad_pieces_are_reported_and_the_rest_are_read() {
    let folder = folder(&[("songs/a.txt", "raga: Desh\nS R m Z P N"), ("songs/b.txt", "S R G P"), ("none/README", "")]);
    let run = pakad(folder.path(), &["read", "--json", "songs", "missing.txt"]);
    assert_eq!((run.code, field(&run, "notes")), (1, vec!["S R G P".to_owned()]));
    assert!(run.err.contains("a.txt:2:7: ") && run.err.contains("missing.txt: no such file"), "{}", run.err);
    let run = pakad(folder.path(), &["read", "none"]);
    assert!(run.code == 1 && run.err.contains("no pieces"), "{}", run.err);
}

#[test]
fn an_argument_is_notation_only_when_it_plainly_is() {
    let folder = folder(&[("S R", "P D P m"), ("songs/a.txt", "S")]);
    let read = |args: &[&str]| pakad(folder.path(), &[&["read", "--json"], args].concat());
    let long = "S R G R ".repeat(100);
    for (text, notes) in [
        ("N, R G m", "N, R G m"),
        ("SRGmP", "S R G m P"),
        ("1---d--f", "D4 F4"),
        ("S R", "P D P m"),
        (&long, long.trim()),
    ] {
        assert_eq!(field(&read(&[text]), "notes"), [notes]);
    }
    assert_eq!(field(&read(&["--notes", "- S R P"]), "notes"), ["S R P"]);
    for name in ["Dhani", "sargam", "S R G.txt", "my songs", "songs/S R G", "yaman.tx", "Sa Re Ga.tx", "my--songs"] {
        let run = read(&[name]);
        assert!(run.code == 1 && run.err.contains("no such file"), "{name}: {}{}", run.out, run.err);
    }
    assert!(read(&["S R G m Z P"]).err.contains("\"Z\""));
}

#[test]
fn a_mode_that_is_no_mode_gets_a_warning() {
    let folder = folder(&[("a.csv", "id,mode,volpiano\na,７,1---g\nb,#REF!,1---g\nc,*,1---g\n")]);
    let run = pakad(folder.path(), &["read", "--json", "a.csv"]);
    assert_eq!(run.json()[0]["label"], "7");
    assert_eq!(run.err, "unlabelled 1: the mode is not one of 1 to 8 (first: \"b\")\n");
}

#[test]
fn standard_input_is_the_default() {
    let folder = folder(&[("rows", "id;mode;volpiano\na;1;1---d--ij---4\n")]);
    for args in [&["read", "--json", "--flat-scope", "ignore"][..], &["read", "-", "--json", "--flat-scope=ignore"]] {
        let rows = std::fs::File::open(folder.path().join("rows")).unwrap();
        let run = common::run(common::command(folder.path(), args).stdin(rows));
        assert_eq!(
            ["id", "tradition", "dialect", "notes"].map(|name| field(&run, name).concat()),
            ["a", "chant", "volpiano", "D4 B4"]
        );
    }
}

#[test]
fn read_shows_both_readings_and_the_lines_passed_over() {
    let folder = folder(&[("a.txt", "title: \u{1b}[2J\nS R G M P\nsakhi mori rum jhum\nP M G\n")]);
    let wanted = "a.txt
  title        \\u{1b}[2J
  dialect      sargam
  notes        S R G M P
               P M G
  or dialect   sargam-m
  notes        S R G m P
               P m G
  ambiguous    the spelling fits both dialects: choose one with --dialect
  passed over  line 3 (lyrics)
";
    assert_eq!(pakad(folder.path(), &["read", "a.txt"]).ok(), wanted);
}

/// Each entry in a line.
fn walked(source: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    let _ = walk(source, &Default::default(), |origin, entry| {
        lines.push(match entry {
            Entry::Piece(piece) => {
                assert_eq!(origin.real, origin.file.canonicalize().unwrap());
                format!("{} {:?}", piece.id, piece.visibility)
            }
            Entry::Skipped(reason) => reason.to_string(),
            Entry::Bad(error) => format!("{}: {}", origin.file.file_name().unwrap().display(), error.message),
        });
        ControlFlow::Continue(())
    });
    lines
}

#[cfg(unix)]
#[test]
fn links_that_leave_the_source_make_pieces_private() {
    let folder = folder(&[("public/a.txt", "S P"), ("public-not/b.txt", "visibility: public\nS P")]);
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    link("public/file.txt", "../public-not/b.txt");
    link("public/folder", "../public-not");
    link("public/inside.txt", "a.txt");
    link("public/twice.txt", "file.txt");
    link("public-not/back.txt", "../public/a.txt");
    link("alias", "public");
    let wanted = [
        "a.txt Public",
        "file.txt Private",
        "folder/b.txt Private",
        "folder/back.txt Private",
        "inside.txt Public",
        "twice.txt Private",
    ];
    assert_eq!(walked(&folder.path().join("public")), wanted);
    assert_eq!(walked(&folder.path().join("alias")), wanted);
}

#[cfg(unix)]
#[test]
fn loops_and_broken_links_are_reported_once() {
    let folder = folder(&[("a/a.txt", "S P"), ("z.txt", "S P")]);
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    link(".#lock.txt", "nowhere");
    link("a/up", "..");
    link("again", "a");
    link("broken.txt", "nowhere");
    let mut wanted = [
        "stray file",
        "a/a.txt Public",
        "up: a link makes a loop: it leads back to a folder that holds it",
        "folder already read",
        "broken.txt: this link leads to no such file or folder",
        "z.txt Public",
    ];
    // What cannot be opened is not sorted with the rest.
    let mut found = walked(folder.path());
    found.sort();
    wanted.sort_unstable();
    assert_eq!(found, wanted);
}

#[test]
fn all_the_real_files_are_read() {
    let Some(data) = common::data() else { return };
    let sources = [
        ("raga/sangeet", 116),
        ("raga/bandish.jsonl", 29),
        ("raga/phrases.jsonl", 29),
        ("raga/kirtan.jsonl", 34),
        ("chant/gabc", 821),
        ("chant/cantus/antiphons.csv", 13_865),
        ("chant/cantus/responsories.csv", 7_031),
    ];
    for (source, count) in sources {
        let run = pakad(&data, &["read", "--json", source]);
        assert_eq!((run.code, run.json().len()), (0, count), "{source}: {}", run.err);
    }
    let mut labels = BTreeMap::new();
    for label in field(&pakad(&data, &["read", "--json", "raga/sangeet"]), "label") {
        *labels.entry(label).or_insert(0) += 1;
    }
    assert_eq!(labels.into_values().collect::<Vec<_>>(), [42, 35, 39]);
}

#[test]
fn a_cantus_export_counts_its_faulty_rows_and_carries_its_terms() {
    let rows = "id,cantus_id,siglum,mode,volpiano\na,1,X,1,1---d--f--g---fe--d---4\nb,2,X,1,1---d--f=g---4\nc,3,X,*,\n";
    let plain = rows.replace("cantus_id", "number");
    let folder = common::folder(&[("c/chant.csv", rows), ("c/index.tsv", "a\tb\n1\t2\n"), ("plain.csv", &plain)]);
    let report = common::pakad(folder.path(), &["build-corpus", "--public", "c", "--out", "a"]).ok();
    for skip in ["1: Cantus row with faulty", "1: no melody", "1: .tsv file"] {
        assert!(report.contains(skip), "{report}");
    }
    assert!(common::pakad(folder.path(), &["inspect", "a"]).ok().contains("CC-BY-NC-SA-4.0"));
    assert_eq!(common::pakad(folder.path(), &["read", "plain.csv"]).code, 1);
}

#[test]
fn a_bad_source_of_examples_fails_the_run_after_the_answer() {
    let folder = common::folder(&[("mine/a.txt", "raga: Durga\nS R m P D m R S")]);
    let run = common::pakad(folder.path(), &["identify", "--json", "--with", "mine", "--with", "mien", "S R G P D P"]);
    assert_eq!((run.code, run.json().len()), (1, 1), "{}", run.err);
}
