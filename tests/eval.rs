//! The eval and the tuner, on the shipped artifact and on real music. Snapshots hold aggregates only.

mod common;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use common::{data, folder, pakad};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

/// Durga's notes, which only an example of the same piece could tie to Bhupali.
const MISLABELLED: &str = "S R m P D - m R | D, S R m | P D S' D | P m R S | R m P D | m R D, S | R P m R | D P D S'";

fn top1(report: &Value, configuration: &str) -> u64 {
    let rows = report["slices"][0]["rows"].as_array().unwrap();
    rows.iter().find(|row| row["configuration"] == configuration).unwrap()["top1"]["count"].as_u64().unwrap()
}

#[test]
fn the_shipped_artifact_on_its_own_pieces() {
    let report = pakad(Path::new("."), &["eval"]).ok();
    assert!(report.contains(blake3::hash(pakad::SHIPPED).to_hex().as_str()) && report.contains("model-composed"));
    insta::assert_snapshot!(report);
}

#[test]
fn the_shipped_artifact_on_real_ragas() {
    let Some(data) = data() else { return };
    let sources = ["sangeet", "bandish.jsonl", "phrases.jsonl", "kirtan.jsonl"].map(|source| ["--private", source]);
    insta::assert_snapshot!(pakad(&data.join("raga"), &[&["eval"], sources.as_flattened()].concat()).ok());
}

#[test]
fn a_twin_under_another_id_cannot_score_itself() {
    let row = |id: &str, notes: &str| {
        format!("{{\"id\": \"{id}\", \"raga\": \"Jaldhar Kedar\", \"notation\": \"{notes}\"}}\n")
    };
    let near = MISLABELLED.replace("D P D S'", "D P m S'");
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    // With all the weight on the nearest example, a piece that met its twin would be right.
    let tuning = fs::read_to_string(root.join("corpus-src/tuning.toml")).unwrap();
    let folder = folder(&[
        (
            "public.jsonl",
            &(row("a", MISLABELLED) + &row("z", "g m d n S' n d m g S").replace("Jaldhar Kedar", "Malkauns")),
        ),
        ("private.jsonl", &(row("b", MISLABELLED) + &row("c", &near))),
        (
            "tuning.toml",
            &tuning.replace("[raga.blend]", "[raga.blend]\nnearest = 500.0").replace("rare = 0.05", "rare = 0.001"),
        ),
    ]);
    let public = root.join("corpus-src/public");
    let build = [
        "build-corpus",
        "--public",
        "public.jsonl",
        "--public",
        public.to_str().unwrap(),
        "--tuning",
        "tuning.toml",
        "--out",
        "a",
    ];
    pakad(folder.path(), &build).ok();
    let answers = pakad(folder.path(), &["identify", "--corpus", "a", "--json", "private.jsonl"]).json();
    assert!(answers.iter().all(|answer| answer["candidates"][0]["label"] == "Jaldhar Kedar"));

    let report = &pakad(folder.path(), &["eval", "--corpus", "a", "--private", "private.jsonl", "--json"]).json()[0];
    assert_eq!(
        (report["left_out"].as_u64(), top1(report, "as shipped"), top1(report, "public + private")),
        (Some(2), 0, 0)
    );
}

#[test]
fn an_unknown_label_is_a_miss_and_nothing_private_is_named() {
    let piece = |raga: &str| format!("id: secret-id\ntitle: Secret title\nraga: {raga}\n{MISLABELLED}");
    let composed = format!("source: model-composed\n{}", piece("Durga"));
    let folder = folder(&[
        ("p/secret-folder/secret-file.txt", &piece("Secret raga")),
        ("p/c.txt", &composed),
        ("secret.txt", &piece("Durga")),
    ]);
    let args = ["eval", "--private", "p", "--private", "secret.txt"];
    let report = &pakad(folder.path(), &[&args[..], &["--json"]].concat()).json()[0];
    assert_eq!(
        (report["pieces"].as_u64(), report["unknown_labels"].as_u64(), top1(report, "as shipped")),
        (Some(2), Some(1), 1)
    );
    assert_eq!(report["skipped"]["model-composed"], 1);
    assert!(!(report.to_string() + &pakad(folder.path(), &args).ok()).to_lowercase().contains("secret"));
}

#[test]
fn tuning_needs_real_music() {
    let run = pakad(Path::new("."), &["tune"]);
    assert!(run.code == 1 && run.err.contains("only real music"), "{}", run.err);
}

#[test]
fn the_committed_raga_weights_are_the_fitted_ones() {
    let Some(data) = data() else { return };
    let tuning = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus-src/tuning.toml")).unwrap();
    let folder = folder(&[("tuning.toml", &tuning.replacen("\nmoves = ", "\nmoves = 9", 1))]);
    let path = folder.path().join("tuning.toml");
    let sources = ["sangeet", "bandish.jsonl", "phrases.jsonl", "kirtan.jsonl"].map(|source| ["--private", source]);
    let tune = ["tune", "--write", "--tuning", path.to_str().unwrap()];
    insta::assert_snapshot!(pakad(&data.join("raga"), &[&tune, sources.as_flattened()].concat()).ok());
    assert_eq!(fs::read_to_string(path).unwrap(), tuning);
}

#[test]
fn a_cantus_artifact_on_other_genres() {
    let Some(data) = data() else { return };
    let folder = folder(&[]);
    let (chant, artifact) = (data.join("chant"), folder.path().join("chant.pakad"));
    let artifact = artifact.to_str().unwrap();
    pakad(&chant, &["build-corpus", "--public", "cantus", "--out", artifact]).ok();
    assert!(fs::metadata(artifact).unwrap().len() < 5_000_000);
    assert!(pakad(&chant, &["inspect", artifact]).ok().contains("CC-BY-NC-SA-4.0"));
    // The artifact carries a model of GregoBase, which only the eval's folds can judge those chants without.
    let report = pakad(&data, &["eval", "--skip-bad", "--corpus", artifact, "--private", "gregobase"]).ok();
    insta::assert_snapshot!(report.split("\n\n").nth(1).unwrap());
}

#[test]
fn audit_finds_swapped_modes() {
    let Some(data) = data() else { return };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut rows, mut swapped) = (String::new(), BTreeSet::new());
    for genre in ["antiphons", "responsories"] {
        for row in csv::Reader::from_path(data.join(format!("chant/cantus/{genre}.csv"))).unwrap().deserialize() {
            let row: HashMap<String, String> = row.unwrap();
            let mut mode: u8 = row["mode"].parse().unwrap();
            if random.random_bool(0.05) {
                mode = (mode + random.random_range(0..7)) % 8 + 1;
                swapped.insert(row["id"].clone());
            }
            rows += &format!("{}\n", serde_json::json!({"id": row["id"], "mode": mode, "volpiano": row["volpiano"]}));
        }
    }
    let listed = pakad(folder(&[("chants.jsonl", &rows)]).path(), &["audit", "--json", "chants.jsonl"]).json();
    let found = listed.iter().filter(|finding| swapped.contains(finding["id"].as_str().unwrap())).count();
    assert!(found * 100 >= 60 * listed.len() && found * 100 >= 85 * swapped.len());
    insta::assert_snapshot!(format!("{} swapped, {} listed, {found} both", swapped.len(), listed.len()));
}

/// Every raga of the reference is in the table with the same notes, bar weak ones, and the manual settles each other difference.
#[test]
fn the_table_is_checked_against_a_reference() {
    let Some(data) = data() else { return };
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/raga-table.md")).unwrap();
    let (identifier, mut unsettled) = (pakad::Identifier::shipped(), Vec::new());
    for row in fs::read_to_string(data.join("raga/theory-facts.tsv")).unwrap().lines().skip(1) {
        let [name, thaat, vadi, samvadi, notes] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let raga = identifier.raga(name).unwrap_or_else(|| panic!("{name} is unknown"));
        let thaat = thaat.replace("Asawari", "Asavari").replace("Poorvi", "Purvi");
        let differs =
            |swara: char| notes.contains(swara) == raga.forbidden.contains(swara) && !raga.weak.contains(swara);
        for (field, same) in [
            ("Notes", !"SrRgGmMPdDnN".chars().any(differs)),
            ("Thaat", thaat == raga.thaat || thaat.contains(' ') && raga.thaat == "none"),
            ("Vadi", (vadi, samvadi) == (&raga.vadi, &raga.samvadi)),
        ] {
            let rows = manual.lines().filter(|line| line.starts_with(&format!("| {field} |")));
            if !same
                && !rows
                    .filter_map(|line| line.split('|').nth(2))
                    .flat_map(|names| names.split(','))
                    .any(|name| name.trim() == raga.name)
            {
                unsettled
                    .push(format!("{field} {}: {row}; ours {} {} {}", raga.name, raga.thaat, raga.vadi, raga.samvadi));
            }
        }
    }
    assert!(unsettled.is_empty(), "{}", unsettled.join("\n"));
}
