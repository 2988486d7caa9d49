//! `pakad twins`, end to end.

mod common;

use common::{folder, pakad};
use serde_json::json;

const PIECES: &str = r#"{"id": "first", "raga": "Bhupali", "notation": "S R G P D S' D P G R S"}
{"id": "respaced", "raga": "Bhoop", "notation": "S - R G | P D S' - | D P G R S"}
{"id": "changed\u001b", "raga": "Deshkar", "notation": "S R G P D S' D P G G S"}
{"id": "low", "notation": "N, R G M D N"}
{"id": "high", "raga": "Yaman", "notation": "N R' G' M' D' N'"}
"#;

#[test]
fn json_has_each_pair_with_its_first_rule() {
    let folder = folder(&[("pieces.jsonl", PIECES)]);
    let conflict = json!(["Bhupali", "Deshkar"]);
    assert_eq!(
        pakad(folder.path(), &["twins", "pieces.jsonl", "--json"]).json(),
        [
            json!({"a": "first", "b": "respaced", "rule": "hash", "conflict": null}),
            json!({"a": "first", "b": "changed\u{1b}", "rule": "edit", "conflict": conflict}),
            json!({"a": "respaced", "b": "changed\u{1b}", "rule": "edit", "conflict": conflict}),
            json!({"a": "low", "b": "high", "rule": "fingerprint", "conflict": null}),
        ]
    );
}

#[test]
fn text_marks_conflicts_and_a_bad_piece_fails_the_run() {
    let folder = folder(&[("pieces.jsonl", PIECES), ("bad.jsonl", "{")]);
    let run = pakad(folder.path(), &["twins", "pieces.jsonl", "bad.jsonl"]);
    assert_eq!(run.code, 1);
    assert_eq!(run.out.lines().nth(1), Some(r"edit         first  changed\u{1b}  conflict: Bhupali or Deshkar"));
    assert!(run.err.ends_with("pieces: 5, pairs of twins: 4, conflicts: 2\n"), "{}", run.err);
}
