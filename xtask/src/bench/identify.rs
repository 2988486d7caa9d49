//! How many pieces are identified in a second, and how soon the first.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::process::run;
use super::{Bench, alone, seconds};
use crate::{defaults, generate};

/// Copies rows that have only a notation, changing each.
fn rewrite(from: &Path, to: &Path, change: impl Fn(&str) -> String) -> Result<()> {
    let mut out = BufWriter::new(File::create(to)?);
    for line in BufReader::new(File::open(from)?).lines() {
        let row: serde_json::Value = serde_json::from_str(&line?)?;
        writeln!(out, "{}", serde_json::json!({"notation": row["notation"].as_str().map(&change)}))?;
    }
    Ok(out.flush()?)
}

impl Bench {
    pub(super) fn identify(&self) -> Result<()> {
        let (public, chants) = (defaults::path(defaults::PUBLIC), self.genre("responsories"));
        let [ragas, swaras, unmarked, letters] =
            ["ragas", "swaras", "unmarked", "letters"].map(|name| self.file(&format!("{name}.jsonl")));
        self.job("write-ragas", &[&public, Path::new("20000"), &ragas])?;
        self.job("write-ragas", &[&defaults::path(defaults::CARNATIC_PUBLIC), Path::new("20000"), &swaras])?;
        let marks_lost = |c: char| if "rgdnm".contains(c) { c.to_ascii_uppercase() } else { c };
        rewrite(&ragas, &unmarked, |notation| notation.chars().map(marks_lost).collect())?;
        rewrite(&swaras, &letters, |notation| format!("Pallavi\n{}", notation.replace(['1', '2', '3'], "")))?;
        // Twins thin the Cantus data to under 20,000 examples, so generated chants make up the rest.
        let large = self.file("large.pakad");
        self.build(&[&self.args.cantus, &self.generated(generate::chants(7000, 1))?], &large)?;
        let [hindustani, carnatic, modes] = [0, 1, 2].map(|at| defaults::path(defaults::SHIPPED[at].file));
        for (job, artifact, source) in [
            ("a Hindustani raga of 200 notes", &hindustani, &ragas),
            ("the same with its marks lost", &hindustani, &unmarked),
            ("a Carnatic raga of 200 notes", &carnatic, &swaras),
            ("the same in letters alone", &carnatic, &letters),
            ("a responsory", &modes, &chants),
            ("a responsory", &large, &chants),
        ] {
            let library = self.job("identify", &[artifact, source])?;
            let rate = |seconds: f64| library.get("pieces").map(|pieces| format!("{:.0}/s", pieces / seconds));
            alone(
                &format!("Identify {job} against {} examples, reading included: Rust", library.get("examples")?),
                rate(library.get("cpu_seconds")?)?,
                &library,
            );
            let cli =
                run(self.pakad("identify --json --corpus").args([artifact, source]).env("RAYON_NUM_THREADS", "1"))?;
            alone("The same with reasons: `identify --json`", rate(cli.cpu_seconds)?, &cli);
        }
        self.job("write-ragas", &[&public, Path::new("200000"), &ragas])?;
        let cli = run(self.pakad("identify --json").arg(&ragas))?;
        alone("`identify --json`, 200,000 ragas, all cores", seconds(cli.wall_seconds), &cli);
        Ok(())
    }

    pub(super) fn start(&self) -> Result<()> {
        let (cantus, antiphon) = (self.file("cantus.pakad"), "1---g--g--hg--f---h--k--jk--h---g--fg--h--g--g---4");
        self.build(&[&self.args.cantus], &cantus)?;
        let corpus = format!("--corpus={}", cantus.display());
        for (job, words) in [
            ("`identify`, Hindustani", &["identify", "S n, D, n, S m - g m D n D - m g R S"][..]),
            ("`identify`, Hindustani with no marks", &["identify", "S R m P D - m R D, S"]),
            ("`identify`, Carnatic", &["identify", "S R2 G3 P D2 S' D2 P G3 R2"]),
            ("`identify`, chant", &["identify", antiphon]),
            ("`identify`, a Cantus artifact", &["identify", antiphon, &corpus]),
            ("`ragas`, one raga", &["ragas", "Kalyani"]),
            ("`ragas`, all", &["ragas"]),
        ] {
            let mut command = Command::new(&self.pakad);
            command.args(words).env("RAYON_NUM_THREADS", "1");
            let mut runs = (0..21).map(|_| run(&mut command)).collect::<Result<Vec<_>>>()?;
            runs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
            alone(&format!("Start to answer: {job}"), format!("{:.1} ms", 1e3 * runs[10].cpu_seconds), &runs[10]);
        }
        Ok(())
    }
}
