//! What users bring: their own pieces, their own entries in the table, and artifacts as sources.

mod common;

use common::{folder, pakad};
use serde_json::Value;

/// Two different pieces with Durga's notes and a turn of their own.
const ONE: &str = "S m R P m D R m | S P R D m S P R | D m S m R P m D | R m S P R D m S D, S";
const OTHER: &str = "P R D m S m R P | m D R m S P R D | R P m D R m S m | S P R D m S P R D m S D,";

const NEW_RAGA: &str = r#"
[[raga]]
name = "Sandhya Test"
aliases = ["Sanjh"]
thaat = "none"
currency = "known"
aroh = "S r G M n S'"
avroh = "S' n M G r S"
vadi = "G"
samvadi = "n"
resting = "S G"
forbidden = "R g m P d D N"
phrases = ["G M n M G", "r n, r S"]
"#;
const IN_NEW_RAGA: &str = "S r G M n M G - r n, r S G M n S' n M G r S";

fn probability(answer: &Value, label: &str) -> f64 {
    let candidates = answer["candidates"].as_array().unwrap();
    candidates.iter().find(|candidate| candidate["label"] == label).unwrap()["probability"].as_f64().unwrap()
}

#[test]
fn own_pieces_teach_but_never_score_themselves_or_a_twin() {
    let mine = |notes: &str| format!("raga: Jaldhar Kedar\nvisibility: private\n{notes}");
    let near = ONE.replacen("P m D", "P m P", 1);
    let files = [("mine/a.txt", &*mine(ONE)), ("mine/b.txt", &mine(&near)), ("mine/c.txt", "S R G m P G R S")];
    let folder = folder(&files);
    let ask = |notes: &str, with: &[&str]| {
        let run = pakad(folder.path(), &[&["identify", "--json", "--top", "999", "--notes", notes], with].concat());
        assert!(run.code == 0 && (with.is_empty() || run.err.contains("1 of 3 pieces have no label")), "{}", run.err);
        probability(&run.json()[0], "Jaldhar Kedar")
    };
    assert!(ask(OTHER, &["--with", "mine"]) > 5.0 * ask(OTHER, &[]));
    for twin in [ONE, &near, &ONE.replacen("m S P", "m S R", 1)] {
        assert!((ask(twin, &["--with", "mine"]) / ask(twin, &[]) - 1.0).abs() < 1e-2, "{twin}");
    }
}

#[test]
fn an_identifier_with_own_pieces_gives_none_of_them_away() {
    let secret =
        pakad::formats::read_text(&format!("raga: Durga\nvisibility: private\n{ONE}"), &Default::default()).unwrap();
    let (grown, _) = pakad::Identifier::shipped().with([&secret]);
    assert_eq!(grown.examples("").count(), pakad::Identifier::shipped().manifest().examples);
    assert!(grown.examples("").all(|piece| piece.melody() != secret.melody()));
}

#[test]
fn a_table_adds_a_raga_an_alias_and_a_form() {
    let form = NEW_RAGA.replace("Sandhya Test\"", "Bhoop\"\nform = \"my gharana\"").replace("Sanjh", "Our Bhoop");
    let alias = "[[raga]]\nname = \"Yaman\"\naliases = [\"Evening one\"]\n";
    let song = format!("raga: Evening one\n{IN_NEW_RAGA}");
    let folder = folder(&[("new.toml", &format!("{NEW_RAGA}{alias}")), ("form.toml", &form), ("song.txt", &song)]);
    let ask = |table: &str, source: &str| {
        pakad(folder.path(), &["identify", "--json", "--add-table", table, source]).json().remove(0)
    };
    let answer = ask("new.toml", "song.txt");
    assert_eq!((&answer["label"], &answer["candidates"][0]["label"]), (&"Yaman".into(), &"Sandhya Test".into()));
    let first = &ask("form.toml", "song.txt")["candidates"][0];
    assert_eq!((&first["label"], &first["form"]), (&"Bhupali".into(), &"my gharana".into()));
    // The shipped form is still there, under the same one label.
    let answer = ask("form.toml", "G R S D, S R G - P G D P G R S");
    assert!(answer["candidates"][0]["label"] == "Bhupali" && answer["candidates"][0]["form"].is_null());
    assert_eq!(answer["candidates"].to_string().matches("Bhupali").count(), 1);
}

#[test]
fn a_faulty_entry_is_named() {
    let taken = "[[raga]]\nname = \"Yaman\"\naliases = [\"Bhoop\"]\n";
    let stray = "[[raga]]\nname = \"Nobody\"\naliases = [\"Else\"]\n";
    let folder = folder(&[("a.toml", &NEW_RAGA.replace("r n, r S", "R n, r S")), ("b.toml", taken), ("c.toml", stray)]);
    for (table, fault) in
        [("a.toml", "Sandhya Test: forbidden notes"), ("b.toml", "also means"), ("c.toml", "no raga has this name")]
    {
        let run = pakad(folder.path(), &["identify", "--add-table", table, ONE]);
        assert!(run.code == 1 && run.err.contains(fault), "{}", run.err);
    }
}

#[test]
fn an_installed_binary_extends_the_shipped_pieces() {
    let song = format!("raga: Sanjh\ndialect: sargam\nsource: Me\n{IN_NEW_RAGA}");
    let folder = folder(&[("new.toml", NEW_RAGA), ("song.txt", &song), ("more.txt", &format!("raga: Durga\n{ONE}"))]);
    let build = |flags: &[&str], out: &str| {
        pakad(folder.path(), &[&["build-corpus", "--out", out], flags].concat()).ok();
        pakad(folder.path(), &["inspect", "--json", out]).json().remove(0)
    };
    let shipped = pakad::Identifier::shipped().manifest();
    assert_eq!(build(&["--public", "@shipped"], "same")["hash"], shipped.hash);
    let grown = build(&["--public", "@shipped", "--public", "song.txt", "--add-table", "new.toml"], "grown");
    assert_eq!(
        (&grown["examples"], &grown["model_composed"]),
        (&(shipped.examples + 1).into(), &shipped.examples.into())
    );
    // An artifact brings its own ragas along.
    let again = build(&["--public", "grown", "--public", "more.txt"], "again");
    assert_eq!((&again["examples"], &again["labels"]["Sandhya Test"]), (&(shipped.examples + 2).into(), &1.into()));
    assert!(again["credits"].to_string().contains("\"Me\""));
}

#[test]
fn many_threads_can_wait_for_one_trained_model() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let tuning = std::fs::read_to_string(root.join("corpus-src/tuning.toml")).unwrap();
    let folder = folder(&[("tuning.toml", &tuning.replace("[raga.blend]", "[raga.blend]\nlearned = 1.0"))]);
    let public = root.join("corpus-src/public");
    let public = public.to_str().unwrap();
    pakad(folder.path(), &["build-corpus", "--public", public, "--tuning", "tuning.toml", "--out", "a.pakad"]).ok();
    let mut command = common::command(folder.path(), &["identify", "--corpus", "a.pakad", "--with", public, public]);
    // Which thread takes which piece is a matter of chance, so one run would show little.
    for threads in ["8", "16", "16", "24", "32"] {
        let mut child = command.env("RAYON_NUM_THREADS", threads).stdout(std::process::Stdio::null()).spawn().unwrap();
        // The limit only ends a run that would wait for ever.
        let ended = (0..3000).find_map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            child.try_wait().unwrap()
        });
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(ended.is_some_and(|status| status.success()));
    }
}
