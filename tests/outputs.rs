//! No command replaces an input, or a file of another kind.
#![cfg(unix)]

mod common;

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Command;

use common::{folder, pakad};

const SONGS: &str = "raga,notation\nDurga,S R m P D m R m P D S' D m R S\nBhupali,G R S R G P G D P G R S\n";
const TUNING: &str = include_str!("../corpus-src/tuning.toml");
const WRITERS: [&str; 3] =
    ["build-corpus --public in --out", "eval --private in --html", "segment in --epochs 1 --summary --save"];

fn words<'a>(command: &'a str, path: &'a str) -> Vec<&'a str> {
    command.split(' ').chain([path]).collect()
}

#[test]
fn every_output_spares_inputs_and_unrelated_files() {
    let files = [("in/s.csv", SONGS), ("in/empty.txt", ""), ("thesis.html", "<!doctype html>Mine"), ("t.toml", TUNING)];
    let tuners = ["tune --private in --write --tuning", "tune --private in --write --tuning t.toml --profiles"];
    for command in WRITERS.iter().chain(&tuners) {
        let folder = folder(&files);
        symlink("in/s.csv", folder.path().join("link")).unwrap();
        fs::hard_link(folder.path().join("in/s.csv"), folder.path().join("hard")).unwrap();
        for path in ["in/s.csv", "./in/../in/s.csv", "link", "hard", "in/empty.txt", "thesis.html", "in"] {
            let run = pakad(folder.path(), &words(command, path));
            assert!(
                run.code == 1 && run.err.lines().take(1).any(|line| line.contains(path)),
                "{command} {path}: {}",
                run.err
            );
            files
                .iter()
                .for_each(|(name, text)| assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text));
        }
    }
}

#[test]
fn reproduce_spares_what_it_did_not_write() {
    for name in ["tables.md", "scores.jsonl", "figure-1.svg", "melodies.svg"] {
        let folder = folder(&[(&format!("mine/{name}"), "<svg>Mine"), ("data/cantus/chant.csv", SONGS)]);
        fs::create_dir(folder.path().join("linked")).unwrap();
        symlink("../data/cantus/chant.csv", folder.path().join("linked").join(name)).unwrap();
        for out in ["mine", "linked", "data/cantus/chant.csv"] {
            let run = pakad(folder.path(), &["reproduce", "data", "--out", out]);
            assert!(run.code == 1 && run.err.starts_with(&format!("error: cannot write {out}")), "{}", run.err);
        }
        assert_eq!(fs::read_to_string(folder.path().join("mine").join(name)).unwrap(), "<svg>Mine");
        assert_eq!(fs::read_to_string(folder.path().join("data/cantus/chant.csv")).unwrap(), SONGS);
    }
}

#[test]
fn an_output_is_replaced_through_its_link_with_its_permissions() {
    for (command, other) in WRITERS.iter().zip(WRITERS.iter().cycle().skip(1)) {
        let folder = folder(&[("in/s.csv", SONGS), ("kept/.pakad-a1b2c3.partial", "left by a kill")]);
        let (link, target) = (folder.path().join("link"), folder.path().join("kept/target"));
        symlink("kept/target", &link).unwrap();
        pakad(folder.path(), &words(command, "link")).ok();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
        let first = fs::read(&target).unwrap();
        assert_eq!(pakad(folder.path(), &words(other, "link")).code, 1);
        fs::write(folder.path().join("in/more.txt"), "raga: Kafi\nS R g m P m g R n, S").unwrap();
        pakad(folder.path(), &words(command, "link")).ok();
        assert!(link.is_symlink() && fs::read(&target).unwrap() != first);
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(folder.path().join("kept")).unwrap().count(), 1);
    }
}

#[test]
fn a_pipe_stays_a_pipe() {
    let folder = folder(&[("in/s.csv", SONGS)]);
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    for command in WRITERS {
        assert!(pakad(folder.path(), &words(command, "pipe")).err.contains("a device or a pipe"));
        assert!(fs::metadata(folder.path().join("pipe")).unwrap().file_type().is_fifo());
    }
}

#[test]
fn a_page_among_the_pieces_is_no_input() {
    let folder = folder(&[("in/s.csv", SONGS)]);
    (0..2).for_each(|_| _ = pakad(folder.path(), &words(WRITERS[1], "in/report.html")).ok());
}

#[test]
fn a_huge_model_is_refused_unread() {
    let folder = folder(&[("s.csv", SONGS)]);
    fs::File::create(folder.path().join("huge")).unwrap().set_len(1 << 32).unwrap();
    assert!(pakad(folder.path(), &["segment", "s.csv", "--load", "huge"]).err.contains("256 MiB at most"));
}
