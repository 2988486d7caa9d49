//! Carnatic ragas, from the table to the eval. Snapshots hold aggregates only.

mod common;

use std::path::Path;

use common::{data, folder, pakad};
use pakad::{Abstention, Identifier, Tradition, identify};

const MOHANAM: &str = "G3 , P , D2 S' D2 P | G3 R2 S R2 G3 , , , | G3 P D2 P G3 R2 S D2. | S R2 G3 R2 S , , ,";
const KAMBHOJI: &str = "Pallavi\nm g p d s' , n d | p d s' r' g' , r' s' | n d p d m g r s | n. p. d. s , r g m g s";

fn carnatic() -> &'static Identifier {
    Identifier::shipped().of(Tradition::Carnatic).unwrap()
}

#[test]
fn the_table_is_broad_and_the_artifact_small() {
    let manifest = carnatic().manifest();
    let ragas: Vec<_> = carnatic().labels().map(|(name, _)| carnatic().raga(name).unwrap()).collect();
    let is_whole = |aroh: &str| aroh.split(' ').map(|swara| &swara[..1]).collect::<String>() == "SRGMPDNS";
    let melas: std::collections::BTreeSet<_> = ragas.iter().filter(|it| is_whole(&it.aroh)).map(|it| it.mela).collect();
    assert!(melas.len() == 72 && ragas.len() >= 272 && manifest.bytes <= 250_000);
    assert!(ragas.iter().filter(|raga| raga.phrases.len() >= 7).count() >= 120);
    assert_eq!(manifest.model_composed, manifest.examples);
}

#[test]
fn numbers_or_movement_name_the_raga() {
    let twelve_names = "S G1 M1 D1 N1 S' , N1 D1 M1 G1 M1 G1 S , N1. D1. N1. S M1 , G1 M1 D1 N1 D1 M1";
    for (text, raga, dialect) in
        [(MOHANAM, "Mohanam", "swaras"), (KAMBHOJI, "Kambhoji", "swaras"), (twelve_names, "Hindolam", "swaras-12")]
    {
        let answer = identify(text).unwrap();
        assert_eq!(
            (answer.candidates[0].label, answer.dialect.to_string().as_str(), answer.abstained),
            (raga, dialect, None)
        );
    }
}

#[test]
fn letters_that_movement_cannot_settle_get_a_shortlist() {
    let plain = "Pallavi\ns r g m p , m g | r g m p d n s' , | s' n d p m g r s | r g m g r , s ,";
    let answer = identify(plain).unwrap();
    let Some(Abstention::Shortlist { labels, question }) = &answer.abstained else { panic!("{answer:?}") };
    assert!(labels.len() >= 2 && question.starts_with("the variant of "), "{question}");
    // A few numbers among the letters count, and a label does not.
    assert_eq!(
        identify(
            &plain
                .replace('m', "m2")
                .replace('r', "r2")
                .replacen('g', "g3", 3)
                .replace('d', "d2")
                .replace("n s'", "n3 s'")
        )
        .unwrap()
        .candidates[0]
            .label,
        "Kalyani"
    );
    assert_eq!(identify(&format!("Ragam: Todi\n{plain}")).unwrap().candidates, answer.candidates);
}

#[test]
fn one_folder_may_mix_the_traditions() {
    let mohanam = format!("Ragam: Mohana\n{MOHANAM}");
    let folder = folder(&[
        ("a.txt", "raga: Todi\nd, N, S r g - r g M g r g r S"),
        ("b.txt", "1---g--h--k--g---4"),
        ("c.txt", &mohanam),
        ("d.txt", &mohanam),
    ]);
    let answers = pakad(folder.path(), &["identify", "--json", "."]).json();
    assert_eq!(
        answers.iter().map(|it| it["tradition"].as_str().unwrap()).collect::<Vec<_>>(),
        ["raga", "chant", "carnatic", "carnatic"]
    );
    assert_eq!(answers[2]["label"], "Mohanam");
    assert_eq!(pakad(folder.path(), &["twins", "--json", "."]).json()[0]["a"], "c.txt");
    assert_eq!(pakad(folder.path(), &["audit", "--json", "."]).json().len(), 1);
    pakad(folder.path(), &["segment", "--epochs", "2", "--save", "m.seg", "c.txt"]).ok();
    assert!(pakad(folder.path(), &["segment", "--load", "m.seg", "d.txt"]).ok().contains("G3"));
}

#[test]
fn a_name_shows_its_counterpart_or_both_its_meanings() {
    let ragas = |name: &str| pakad(Path::new("."), &["ragas", "--json", name]).json();
    assert_eq!(
        (&ragas("Mohanam")[0]["counterpart"], &ragas("Bhoop")[0]["counterpart"]),
        (&"Bhupali".into(), &"Mohanam".into())
    );
    let todi = ragas("Todi");
    assert_eq!(
        (&todi[0]["thaat"], &todi[1]["mela"], &todi[1]["aroh"]),
        (&"Todi".into(), &8.into(), &"S R1 G2 M1 P D1 N2 S'".into())
    );
    for (raga, names) in
        [("Kalyani", ["MechakalyAni", "కల్యాణి", "கல்யாணி"]), ("Kanada", ["KanadA", "Kaanada", "Raga Kanada"])]
    {
        names.iter().for_each(|name| assert_eq!(carnatic().resolve(name), Some(raga), "{name}"));
    }
    assert_eq!(carnatic().resolve("kannada"), Some("Kannada"));
}

#[test]
fn the_shipped_artifact_on_real_pieces() {
    let Some(data) = data() else { return };
    for file in ["numbered", "letters"] {
        let report = pakad(&data.join("carnatic"), &["eval", "--private", &format!("{file}.jsonl")]).ok();
        assert!(report.contains(carnatic().hash()));
        insta::assert_snapshot!(file, report);
    }
}

#[test]
fn the_committed_weights_are_the_fitted_ones() {
    let Some(data) = data() else { return };
    let tuning = include_str!("../corpus-src/tuning.toml");
    let folder = folder(&[("tuning.toml", tuning)]);
    let path = folder.path().join("tuning.toml");
    let tune = [
        "tune",
        "--private",
        "letters.jsonl",
        "--private",
        "numbered.jsonl",
        "--write",
        "--tuning",
        path.to_str().unwrap(),
    ];
    insta::assert_snapshot!(pakad(&data.join("carnatic"), &tune).ok());
    assert_eq!(std::fs::read_to_string(path).unwrap(), tuning);
}

/// Every raga of the reference is in the table, and the manual settles each difference of mela or scale.
#[test]
fn the_table_is_checked_against_a_reference() {
    let Some(data) = data() else { return };
    let is_settled = |field: &str, raga: &str| {
        let rows =
            include_str!("../docs/carnatic-table.md").lines().filter(|line| line.starts_with(&format!("| {field} |")));
        rows.filter_map(|row| row.split('|').nth(2)).flat_map(|names| names.split(',')).any(|name| name.trim() == raga)
    };
    let plain = |line: &str| line.replace(['\'', '.'], "").split_whitespace().collect::<Vec<_>>().join(" ");
    let mut unsettled = Vec::new();
    for row in std::fs::read_to_string(data.join("carnatic/theory-facts.tsv")).unwrap().lines().skip(1) {
        let [name, mela, up, down] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let raga = carnatic().raga(name).unwrap_or_else(|| panic!("{name} is unknown"));
        let same_scale = [up, down].map(plain) == [&raga.aroh, &raga.avroh].map(|line| plain(line));
        for (field, same) in [("Mela", raga.mela == mela.parse().ok()), ("Scale", same_scale)] {
            unsettled.extend(
                (!same && !is_settled(field, raga.name))
                    .then(|| format!("{field}: {row}; ours {} {} / {}", raga.name, raga.aroh, raga.avroh)),
            );
        }
    }
    assert!(unsettled.is_empty(), "{}", unsettled.join("\n"));
}
