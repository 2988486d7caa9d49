//! Every command on an input and on ten times that input, in each tradition.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pakad::{Note, Piece};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::json;

use super::process::run;
use super::{Bench, alone, seconds};
use crate::{defaults, generate};

const SIZES: [usize; 2] = [1000, 10_000];

/// Each tradition's name, its public pieces if it has any, and a phrase to look for.
const TRADITIONS: [(&str, Option<&str>, &str); 3] = [
    ("raga", Some(defaults::PUBLIC), "SRGmP"),
    ("carnatic", Some(defaults::CARNATIC_PUBLIC), "SR2G3M1P"),
    ("chant", None, "1---f-g-h-g-f"),
];

/// `SOURCE` is the input, `OUT` a file to write, `PHRASE` the tradition's phrase, and `TEN` the first ten pieces.
const COMMANDS: [&str; 14] = [
    "read --json SOURCE",
    "identify --json SOURCE",
    "identify --csv SOURCE",
    "identify --json TEN --with SOURCE",
    "check --json SOURCE",
    "search PHRASE SOURCE",
    "similar --json SOURCE",
    "twins SOURCE",
    "audit SOURCE",
    "segment --epochs 20 SOURCE",
    "build-corpus --public SOURCE --out OUT",
    "inspect OUT",
    "eval --private SOURCE",
    "tune --private SOURCE",
];

/// Labelled rows in the first so many ragas, each pieced together from random stretches of its raga's public pieces.
pub fn write_ragas(pieces: &[Piece], [count, ragas, notes]: [usize; 3], path: &Path) -> Result<()> {
    let mut stretches: BTreeMap<&str, Vec<&[Note]>> = BTreeMap::new();
    for piece in pieces {
        stretches
            .entry(piece.label.as_deref().context("no label")?)
            .or_default()
            .extend(piece.melody().notes.windows(8));
    }
    let first = pieces.first().context("no pieces")?;
    let (tradition, dialect) = (first.melody().tradition, first.reading.dialect.to_string());
    let (mut random, mut out) = (Random::seed_from_u64(0), BufWriter::new(File::create(path)?));
    for (raga, stretches) in stretches.iter().take(ragas).cycle().take(count) {
        let line = |notes: &&[Note]| notes.iter().map(|note| note.name(tradition)).collect::<Vec<_>>().join(" ");
        let lines: Vec<String> = (0..notes / 8).filter_map(|_| stretches.choose(&mut random).map(line)).collect();
        writeln!(out, "{}", json!({"raga": raga, "dialect": dialect, "notation": lines.join("\n")}))?;
    }
    Ok(out.flush()?)
}

impl Bench {
    fn write_ragas(&self, public: &str, sizes: [usize; 3], path: &Path) -> Result<()> {
        let [count, ragas, notes] = sizes.map(|size| PathBuf::from(size.to_string()));
        self.job("write-labelled", &[&defaults::path(public), &count, &ragas, &notes, path]).map(drop)
    }

    fn labelled(&self, public: Option<&str>, count: usize) -> Result<PathBuf> {
        let path = self.file(&format!("{count}.jsonl"));
        match public {
            Some(public) => self.write_ragas(public, [count, 50, 96], &path)?,
            None => fs::rename(self.generated(generate::chants(count, 0))?, &path)?,
        }
        Ok(path)
    }

    /// A row of the CPU time on one core at both sizes. `files` gives the path that a word of the command stands for.
    fn grown(&self, job: &str, words: &str, files: impl Fn(&str, usize) -> Option<PathBuf>) -> Result<()> {
        let [small, large] = [0, 1].map(|size| {
            let mut command = std::process::Command::new(&self.pakad);
            command.args(words.split(' ').map(|word| files(word, size).unwrap_or(word.into())));
            run(command.env("RAYON_NUM_THREADS", "1"))
        });
        let (small, large) = (small?, large?);
        let (from, to) = (small.cpu_seconds, large.cpu_seconds);
        alone(job, format!("{}, {}: {:.1} times", seconds(from), seconds(to), to / from), &large);
        Ok(())
    }

    pub(super) fn growth(&self) -> Result<()> {
        for (tradition, public, phrase) in TRADITIONS {
            let ten = self.labelled(public, 10)?;
            let sources = [self.labelled(public, SIZES[0])?, self.labelled(public, SIZES[1])?];
            for words in COMMANDS {
                self.grown(&format!("`{words}`, {tradition}, {SIZES:?} pieces"), words, |word, size| match word {
                    "SOURCE" => Some(sources[size].clone()),
                    "OUT" => Some(self.file(&format!("{size}.pakad"))),
                    "TEN" => Some(ten.clone()),
                    "PHRASE" => Some(phrase.into()),
                    _ => None,
                })?;
            }
        }
        self.reproduce()
    }

    fn reproduce(&self) -> Result<()> {
        let folders = [10, 1].map(|step| (step, self.file(&format!("one-in-{step}"))));
        for (step, folder) in &folders {
            fs::create_dir_all(folder.join("cantus"))?;
            for genre in ["antiphons", "responsories"] {
                let mut rows = csv::Reader::from_path(self.genre(genre))?;
                let mut out = csv::Writer::from_path(folder.join(format!("cantus/{genre}.csv")))?;
                out.write_record(rows.headers()?)?;
                rows.records().step_by(*step).try_for_each(|row| out.write_record(&row?))?;
            }
        }
        let words = "reproduce --quick DATA --out OUT";
        self.grown(&format!("`{words}`, a tenth of the Cantus chants and all"), words, |word, size| match word {
            "DATA" => Some(folders[size].1.clone()),
            "OUT" => Some(self.file("reproduction")),
            _ => None,
        })
    }

    /// The inputs that are hardest on the readers, the twin search and leaving one piece out.
    pub(super) fn extremes(&self) -> Result<()> {
        let sources = [100, 1000].map(|count| (count, self.file(&format!("{count}-ragas.jsonl"))));
        sources.iter().try_for_each(|(count, path)| self.write_ragas(defaults::PUBLIC, [*count, 1000, 200], path))?;
        for words in ["eval --private SOURCE", "audit SOURCE"] {
            let job = format!("`{words}`, 100 and 1,000 pieces of 200 notes in every raga that has examples");
            self.grown(&job, words, |word, size| (word == "SOURCE").then(|| sources[size].1.clone()))?;
        }
        let both =
            |job: &str, words: &str, name: &str, write: &dyn Fn(usize, &mut dyn Write) -> std::io::Result<()>| {
                let sources = [1, 10].map(|times| self.file(&format!("{times}-{name}")));
                for (times, source) in [1, 10].into_iter().zip(&sources) {
                    write(times, &mut BufWriter::new(File::create(source)?))?;
                }
                self.grown(job, words, |word, size| match word {
                    "SOURCE" => Some(sources[size].clone()),
                    "OUT" => Some(self.file("out.pakad")),
                    _ => None,
                })
            };
        let (read, build) = ("read --json SOURCE", "build-corpus --public SOURCE --out OUT");
        both("A page of 10,000 and 100,000 lines", read, "page.txt", &|times, out| {
            let lines = "N, R G M | P - R G | R S - -\ne ri aa li pi ya bi na\n".repeat(49);
            (0..100 * times).try_for_each(|number| writeln!(out, "Title: Study {number}\n{lines}"))
        })?;
        both("A sheet of 10,000 and 100,000 rows", read, "sheet.csv", &|times, out| {
            writeln!(out, "mode,volpiano")?;
            generate::chants(10_000 * times, 0).try_for_each(|(mode, volpiano)| writeln!(out, "{mode},{volpiano}"))
        })?;
        both(
            "`build-corpus`, 1,000 and 10,000 copies of 150 notes with 12 edits",
            build,
            "copies.jsonl",
            &|times, out| generate::write(generate::copies(1000 * times, 150, 12..=12, 0), out),
        )?;
        both("`audit`, 100 and 1,000 ragas of 2,000 notes", "audit SOURCE", "long.jsonl", &|times, out| {
            generate::write_as_raga(generate::of_length(100 * times, 2000, 0), out)
        })
    }
}
