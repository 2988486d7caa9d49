//! Pages and files as people have them, from `tests/cases`, through `pakad read`.

mod common;

use std::path::Path;

use serde_json::Value;

/// Reads each case, and compares its pieces' notes and any labels and traditions.
fn check(list: &str) {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut failures = String::new();
    for line in std::fs::read_to_string(cases.join(list)).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = case["name"].as_str().unwrap();
        let folder = common::folder(&[(name, case["text"].as_str().unwrap_or_default())]);
        if case["text"].is_null() {
            std::fs::copy(cases.join("files").join(name), folder.path().join(name)).unwrap();
        }
        let flags = case["flags"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let run = |command| {
            common::pakad(
                folder.path(),
                &[command, "--json", name].into_iter().chain(flags.clone()).collect::<Vec<_>>(),
            )
        };
        let (run, identified) = (run("read"), || run("identify").json());
        let (mut pieces, expected) = (run.json(), case["pieces"].as_array().unwrap());
        // A reader gives a label as the page spells it, and an answer gives it as the table does.
        if pieces.iter().zip(expected).any(|(piece, it)| it["label"].is_string() && piece["label"] != it["label"]) {
            pieces.iter_mut().zip(identified()).for_each(|(piece, answer)| piece["label"] = answer["label"].clone());
        }
        let agrees = |(piece, expected): (&Value, &Value)| {
            expected.as_object().unwrap().iter().all(|(field, value)| piece[field] == *value)
        };
        if run.code != 0 || pieces.len() != expected.len() || !pieces.iter().zip(expected).all(agrees) {
            let got: Vec<_> = pieces.iter().map(|piece| format!("{} {}", piece["label"], piece["notes"])).collect();
            failures += &format!("{}\n  expected {}\n       got {got:?} {}\n", case["case"], case["pieces"], run.err);
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn the_listed_pages_and_files_read_right() {
    check("reading.jsonl");
}

/// These pages are model-written, in the layouts of books, blogs and PDFs.
#[test]
fn whole_pages_read_right() {
    check("pages.jsonl");
    check("carnatic-pages.jsonl");
}

#[test]
fn the_listed_carnatic_pages_read_right() {
    check("carnatic.jsonl");
}
