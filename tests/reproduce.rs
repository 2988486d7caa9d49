//! `pakad reproduce`, on model-composed chants and on the real ones.

mod common;

use common::{command, folder, pakad, run};
use rand::{RngExt, SeedableRng};

const COLUMNS: &str = "id,incipit,cantus_id,mode,siglum,genre_id,full_text,volpiano\n";

/// Chants in two modes that share no note, so that any method can tell them apart.
fn corpus() -> tempfile::TempDir {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut table = COLUMNS.to_owned();
    for index in 0..160 {
        let (mode, neumes) = [(1, ["d", "fh", "hfe", "ijh", "hF"]), (7, ["g", "lm", "lkl", "nl", "lK"])][index % 2];
        let words: Vec<_> = (0..12).map(|_| neumes[random.random_range(0..5)]).collect();
        let (genre, volpiano) = (["a", "r"][index / 80], words.join("---"));
        table += &format!(
            "{index},<b>&,{},{mode},D-KA Aug. LX,genre_{genre},text,1---{volpiano}---{}---4\n",
            index / 3,
            neumes[0]
        );
    }
    folder(&[("cantus/chant.csv", &table)])
}

#[test]
fn writes_the_same_tables_and_figures_on_any_number_of_threads() {
    let data = corpus();
    let [one, three] = ["1", "3"].map(|threads| {
        let args = ["reproduce", ".", "--quick", "--epochs", "2", "--out", threads];
        let tables = run(command(data.path(), &args).env("RAYON_NUM_THREADS", threads)).ok();
        let read = |name| std::fs::read_to_string(data.path().join(threads).join(name)).unwrap();
        assert_eq!(tables, read("tables.md"));
        ["tables.md", "scores.jsonl", "figure-1.svg", "melodies.svg"].map(read)
    });
    assert_eq!(one, three);
    let [tables, _, figure, melodies] = one;
    for part in
        ["Seeds: 1 ", "Epochs: 2 ", "plain random splits", "## Table 1", "## Table 3", "| Pakad ", "Correlation"]
    {
        assert!(tables.contains(part), "{part} is not in {tables}");
    }
    assert!(!figure.contains("NaN") && roxmltree::Document::parse(&figure).is_ok());
    let melodies = roxmltree::Document::parse(&melodies).unwrap();
    assert!(melodies.descendants().any(|node| node.text().is_some_and(|text| text.starts_with("Typical: <b>& (mode"))));
    assert!(melodies.descendants().filter(|node| node.has_tag_name("ellipse")).count() >= 2 * 13);
}

#[test]
fn a_row_scores_the_same_alone_as_with_the_others() {
    let data = corpus();
    let scores = |more: &[&str]| {
        let args = ["reproduce", ".", "--split", "full", "--seeds", "2", "--epochs", "2", "--json"];
        pakad(data.path(), &[&args, more].concat()).json()
    };
    let mut all = scores(&[]);
    assert_eq!(all.len(), 2 * 2 * (9 + 7));
    for score in all.iter().filter(|score| score["representation"] == "pitches") {
        assert!(score["f1"].as_f64().unwrap() > 85.0, "{score}");
    }
    all.retain(|score| score["method"] == "classes" || score["method"] == "4-grams");
    assert_eq!(scores(&["--only", "classes,4-grams,classes"]), all);
}

#[test]
fn bad_input_is_named() {
    let few = format!("{COLUMNS}1,A,1,1,X,genre_a,A b,1---d\n");
    for (files, cause) in [
        (&[][..], "must be a folder with CantusCorpus's chant table"),
        (&[("cantus/notes.txt", "")], "must be a folder with CantusCorpus's chant table"),
        (&[("cantus/genre.csv", "id,name\n1,A\n")], "missing field `incipit`"),
        (&[("cantus/chant.csv", &few)], "the full split of the antiphons: there are 1 chants"),
        (&[("cantus/chant.csv", &few), ("reproduction", "")], "cannot write reproduction/tables.md"),
        (
            &[("cantus/chant.csv", &few), ("paper-splits/antiphons.csv", "seed,part,mode,segments\n0,test,1,\n")],
            "without segments",
        ),
    ] {
        let outcome = pakad(folder(files).path(), &["reproduce", "."]);
        assert!(outcome.code == 1 && outcome.err.contains(cause), "{}", outcome.err);
    }
    for flag in [["--only", "magic"], ["--seeds", "0"], ["--epochs", "0"]] {
        assert_eq!(pakad(folder(&[]).path(), &["reproduce", ".", flag[0], flag[1]]).code, 2);
    }
}

fn on_real_data(flags: &str) -> Option<String> {
    let data = common::data()?.join("chant");
    let args: Vec<&str> = ["reproduce", data.to_str().unwrap()].into_iter().chain(flags.split(' ')).collect();
    Some(pakad(folder(&[]).path(), &args).ok())
}

#[test]
fn a_short_run_on_the_manuscript() {
    let methods = "classical,4-grams,syllables,words,nhpylm,classes,classes-svm";
    let Some(tables) = on_real_data(&format!("--split manuscript --seeds 1 --epochs 3 --only {methods}")) else {
        return;
    };
    // These do not depend on the segmenter, and must hold whenever the snapshot is renewed.
    for fixed in [
        "13542 antiphons",
        "7031 responsories (965921 notes)",
        "| 2.04, 2.19, 2.81, 2.93 | 14.3, 12.9, 9.6, 18.7 ",
        "| 1.81, 2.58, 4.15, 4.61 | 12.2, 14.4, 7.5, 17.8 ",
    ] {
        assert!(tables.contains(fixed), "{fixed} is not in {tables}");
    }
    insta::assert_snapshot!(tables);
}

#[test]
fn a_short_run_on_all_chants() {
    let Some(tables) = on_real_data("--split full,grouped,subsampled --seeds 2 --only classical") else { return };
    insta::assert_snapshot!(tables);
}
