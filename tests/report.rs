//! `pakad eval --html`.

mod common;

use std::fs;

use common::{folder, pakad};
use serde_json::Value;

/// Markup that is a legal name for a raga and, where names may have brackets, for a folder.
const ODD: &str = if cfg!(windows) { "Q&A's" } else { "<i onclick='x'>Q&A" };

const TABLE: &str = include_str!("../corpus-src/ragas/marwa.toml");

const MELODIES: [&str; 4] = [
    "N, r G M D - M G r - N, D, r - S",
    "G M D N S' r' S' - N D G - M G r S",
    "N, r G - M G r S N, D, N, - M, D, S",
    "D, N, r - G M D - M D S' - r' N D M G r",
];

fn rows(label: &str, melodies: &[&str]) -> String {
    let row = |notation| {
        let row = serde_json::json!({
            "id": "hidden-id", "title": "hidden-title", "raga": label, "notation": notation, "dialect": "sargam"
        });
        format!("{row}\n")
    };
    melodies.iter().map(row).collect()
}

/// The JSON report and the page, for a small artifact with an oddly named raga.
fn report() -> (Value, String) {
    let table = TABLE.replace("name = \"Marwa\"", &format!("name = \"{ODD}\""));
    let folder = folder(&[
        ("table.toml", &table),
        ("public.jsonl", &(rows(ODD, &MELODIES[..1]) + &rows("Sohani", &MELODIES[1..2]))),
        ("private/hidden-file.jsonl", &(rows(ODD, &MELODIES) + &rows("hidden-label", &MELODIES[..1]))),
        (&format!("private/{ODD}.jsonl"), &rows("Puriya", &MELODIES[2..]).repeat(5)),
    ]);
    let run = |line: &str| pakad(folder.path(), &line.split(' ').collect::<Vec<_>>()).ok();
    run("build-corpus --table table.toml --public public.jsonl --out a.pakad");
    let json = run("eval --corpus a.pakad --private private --json --html out/report.html");
    (serde_json::from_str(&json).unwrap(), fs::read_to_string(folder.path().join("out/report.html")).unwrap())
}

#[test]
fn the_page_has_the_reports_figures() {
    let (report, page) = report();
    let each = |list: &Value| list.as_array().unwrap().clone();
    assert!(page.contains(report["hash"].as_str().unwrap()));
    let slices = each(&report["slices"]).into_iter().flat_map(|slice| each(&slice["rows"]));
    let rows =
        slices.chain(["by_length", "by_share_answered", "calibration"].iter().flat_map(|key| each(&report[key])));
    let mut rest = page.clone();
    for row in rows.filter(|row| row["top1"]["of"] != 0) {
        let share = &row["top1"];
        let [low, high] = ["low", "high"].map(|end| 100.0 * share[end].as_f64().unwrap());
        let figure = format!("{}/{}</small> <small>[{low:.1}, {high:.1}]", share["count"], share["of"]);
        assert!(rest.contains(&figure), "{row}");
        rest = rest.replacen(&figure, "", 1);
    }
    for confusion in each(&report["confusions"]) {
        let [label, taken_for] =
            ["label", "taken_for"].map(|key| pakad::escape::markup(confusion[key].as_str().unwrap()));
        assert!(page.contains(&format!("'{label} taken for {taken_for}: {} of ", confusion["pieces"])), "{confusion}");
    }
}

#[test]
fn the_page_stands_alone_and_holds_only_aggregates_and_text() {
    let (_, page) = report();
    let escaped = pakad::escape::markup(ODD);
    assert!(page.contains(&format!("source {escaped}.jsonl")) && page.contains(&format!("<th scope=row>{escaped}")));
    for absent in [ODD, "hidden-", "N, r G", "<script", "src=", "url(", "@import", "://"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

#[test]
fn a_page_that_cannot_be_written_is_an_error() {
    let folder = folder(&[("a.jsonl", &rows("Marwa", &MELODIES))]);
    pakad(folder.path(), &["build-corpus", "--public", "a.jsonl", "--out", "a.pakad"]).ok();
    let run = pakad(folder.path(), &["eval", "--corpus", "a.pakad", "--html", "a.jsonl/report.html"]);
    assert_eq!(run.code, 1);
    assert!(run.err.contains("cannot write a.jsonl/report.html"), "{}", run.err);
}
