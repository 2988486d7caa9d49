//! `similar`, its alignments and families, and the tables that carry a source's columns.

mod common;

use std::collections::HashMap;

use common::{data, folder, pakad};
use pakad::search::{Change, Collection, SimilarOptions, align};
use pakad::{Boundary, Identifier, Melody, Note, Piece, Tradition};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn wander(random: &mut Random, notes: usize) -> Melody {
    let mut pitch = 0_i8;
    let note = |_| {
        pitch = (pitch + random.random_range(-4..=4)).clamp(-7, 16);
        Note::new(pitch, Boundary::Beat)
    };
    Melody { tradition: Tradition::Raga, notes: (0..notes).map(note).collect() }
}

#[test]
fn a_changed_and_transposed_copy_finds_its_original() {
    let mut random = Random::seed_from_u64(1);
    let piece = |at: usize| Piece { id: at.to_string(), ..wander(&mut random, 40 + at % 300).into() };
    let collection = Collection::new((0..1500).map(piece).collect(), Identifier::shipped());
    for original in collection.pieces().iter().step_by(31) {
        let (mut copy, shift) = (original.melody().clone(), random.random_range(-14..=14));
        copy.notes.iter_mut().for_each(|note| note.pitch += shift);
        (0..3).for_each(|_| _ = copy.notes.remove(random.random_range(0..copy.notes.len())));
        let (alignment, copy) = (align(&copy, original.melody()), Piece::from(copy));
        let nearest = &collection.similar(&copy, &SimilarOptions::default()).similar[0];
        assert_eq!((nearest.id, nearest.shift, alignment.edits), (&*original.id, (-shift).into(), 3));
        assert!(collection.similar(original, &SimilarOptions::default()).similar.iter().all(|it| it.id != original.id));
    }
}

#[test]
fn an_alignment_has_every_note_and_the_fewest_edits() {
    let mut random = Random::seed_from_u64(2);
    for length in 1..100 {
        let [a, b] = [length, 1 + length * 7 % 60].map(|notes| wander(&mut random, notes));
        let alignment = align(&a, &b);
        let pitches =
            |melody: &Melody, shift| Vec::from_iter(melody.notes.iter().map(|it| i32::from(it.pitch) + shift));
        assert_eq!(alignment.edits, strsim::generic_levenshtein(&pitches(&a, alignment.shift), &pitches(&b, 0)));
        let pairs = || alignment.pairs.iter();
        assert_eq!(Vec::from_iter(pairs().filter_map(|it| it.a.clone())).join(" "), a.names());
        assert_eq!(Vec::from_iter(pairs().filter_map(|it| it.b.clone())).join(" "), b.names());
        assert!(pairs().all(|it| it.a.is_none() == (it.change == Change::Added)));
    }
}

const CHANTS: &str = "id,mode,siglum,dialect_note,volpiano
a,1,=A,x,1---cd--dh---h--g---f--gh---g--fe--d---c--d---f--e--d--d---4
b,1,B,x,1---cd--dh---h--g---f--gh---g--f--d---c--d---f--e--d--d---4
up,1,C,x,1---gh--hm---m--l---k--lm---l--kj--h---g--h---k--j--h--h---4
other,8,D,x,1---k--k--kj--h---k---l--k--h--g---gf--g--g---4
";

#[test]
fn the_command_ranks_aligns_and_groups() {
    let at = folder(&[("chants.csv", CHANTS), ("raga.txt", "S R G m P")]);
    let lines = pakad(at.path(), &["similar", ".", "--json", "--top", "2"]).json();
    let nearest = &lines[0]["similar"];
    assert_eq!((&nearest[0]["id"], &nearest[0]["shift"], &nearest[1]["id"]), (&"up".into(), &4.into(), &"b".into()));
    assert_eq!(lines[4]["similar"], serde_json::json!([]));
    let families = pakad(at.path(), &["similar", ".", "--families", "--json"]).json();
    assert_eq!(Vec::from_iter(families.iter().map(|it| it["family"].as_u64().unwrap())), [1, 1, 1, 2, 3]);
    let why = pakad(at.path(), &["twins", "chants.csv", "--align"]).ok();
    assert!(why.contains("edits: 1\n") && why.contains("G4 F4 E4 D4") && why.contains("G4 F4 .  D4"), "{why}");
}

#[test]
fn every_table_carries_the_other_columns() {
    let at = folder(&[("a.txt", "1---d--f--g--f--e--d--c--d--d---4\nmode: 1"), ("chants.csv", CHANTS)]);
    for command in ["identify", "read", "check", "similar"] {
        let table = pakad(at.path(), &[command, ".", "--csv"]).ok();
        let mut reader = csv::Reader::from_reader(table.as_bytes());
        let column = reader.headers().unwrap().iter().position(|name| name == "siglum").unwrap();
        assert!(reader.records().any(|row| &row.unwrap()[column] == "'=A"), "{table}");
        assert_eq!(pakad(at.path(), &[command, ".", "--json"]).json()[1]["columns"]["siglum"], "=A", "{command}");
    }
    let segments =
        &pakad(at.path(), &["segment", "chants.csv", "--epochs", "2", "--volpiano", "--json", "--svg", "s.svg"]).json()
            [3];
    let notes: String =
        segments["volpiano"].as_array().unwrap().iter().map(|it| it.as_str().unwrap().replace('-', "")).collect();
    assert_eq!(notes, "kkkjhklkhggfgg");
    assert!(at.path().join("s.svg").exists());
}

#[test]
fn an_eval_by_a_column_names_no_piece() {
    let mut random = Random::seed_from_u64(3);
    let row = |at| {
        let teacher = if at == 0 { "Secret Guru" } else { "Asha" };
        format!(
            "secret-{at},Secret song,Secret song of mine,Secret raga,{teacher},\"{}\"\n",
            wander(&mut random, 40).names()
        )
    };
    let rows: String = (0..7).map(row).collect();
    let at = folder(&[("mine.csv", &format!("id,title,words,raga,teacher,notation\n{rows}"))]);
    let by = ["teacher", "title", "words", "raga"].into_iter().flat_map(|column| ["--by", column]);
    let args: Vec<&str> =
        ["eval", "--private", "mine.csv", "--dialect", "sargam", "--html", "r.html"].into_iter().chain(by).collect();
    let [text, json] = [&[][..], &["--json"]].map(|more| pakad(at.path(), &[&args, more].concat()).ok());
    for report in [text, json, std::fs::read_to_string(at.path().join("r.html")).unwrap()] {
        assert!(report.contains("Asha") && !report.to_lowercase().contains("secret"), "{report}");
    }
    assert_eq!(pakad(at.path(), &["eval", "--private", "mine.csv", "--dialect", "sargam", "--by", "guru"]).code, 1);
}

/// Moves every note of a melody in Volpiano by some steps, and drops its flats.
fn moved(volpiano: &str, steps: isize) -> String {
    let key = |key: char| {
        let keys = ["89abcdefghjklmnopqrs", "()ABCDEFGHJKLMNOPQRS"].into_iter().find(|keys| keys.contains(key))?;
        keys.chars().nth(keys.find(key)?.saturating_add_signed(steps).min(19))
    };
    volpiano.chars().filter(|it| !"iwxyzIWXYZ".contains(*it)).map(|it| key(it).unwrap_or(it)).collect()
}

#[test]
fn chants_with_one_cantus_id_are_nearest() {
    let Some(data) = data() else { return };
    for (genre, target) in [("antiphons", 0.87), ("responsories", 0.935)] {
        let path = data.join(format!("chant/cantus/{genre}.csv"));
        let rows: Vec<HashMap<String, String>> =
            csv::Reader::from_path(&path).unwrap().deserialize().map(Result::unwrap).collect();
        let texts: HashMap<&str, &str> = rows.iter().map(|row| (&*row["id"], &*row["cantus_id"])).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        texts.values().for_each(|text| *counts.entry(text).or_default() += 1);
        let askable: Vec<_> =
            rows.iter().filter(|row| !row["cantus_id"].is_empty() && counts[&*row["cantus_id"]] > 1).collect();
        let mut random = Random::seed_from_u64(4);
        let queries: Vec<_> = askable.sample(&mut random, 1000).collect();
        let mut precision = |shifts: &[isize], top: &str| {
            let row = |row: &&&HashMap<String, String>| {
                let shift = *shifts.choose(&mut random).unwrap();
                let volpiano = if shift == 0 { row["volpiano"].clone() } else { moved(&row["volpiano"], shift) };
                format!("{}\n", serde_json::json!({"id": row["id"], "volpiano": volpiano}))
            };
            let at = folder(&[("queries.jsonl", &queries.iter().map(row).collect::<String>())]);
            let lines =
                pakad(at.path(), &["similar", "queries.jsonl", "--in", path.to_str().unwrap(), "--json", "--top", top])
                    .json();
            let average = |line: &serde_json::Value| {
                let text = |it: &serde_json::Value| texts[it["id"].as_str().unwrap()];
                let ranks = (1..).zip(line["similar"].as_array().unwrap()).filter(|(_, it)| text(it) == text(line));
                (1..).zip(ranks).map(|(right, (rank, _))| f64::from(right) / f64::from(rank)).sum::<f64>()
                    / (counts[text(line)] - 1) as f64
            };
            lines.iter().map(average).sum::<f64>() / 1000.0
        };
        let [ten, plain, transposed] =
            [precision(&[0], "10"), precision(&[0], "50"), precision(&[-2, -1, 1, 2, 3, 4], "50")];
        println!("{genre}: top 10 {ten:.3}, top 50 {plain:.3}, transposed {transposed:.3}");
        assert!(plain >= target && plain - transposed < 0.02);
    }
}
