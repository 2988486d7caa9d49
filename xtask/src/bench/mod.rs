//! `bench`: each job beside its peer, on the same input, in the same run.

mod growth;
mod identify;
mod jobs;
mod process;
mod search;

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
pub use jobs::Job;
use process::{Run, run};

use crate::{defaults, generate};

/// Time each job beside its peer
#[derive(clap::Args)]
pub struct Args {
    /// The folder with antiphons.csv and responsories.csv
    #[arg(long, value_name = "FOLDER")]
    cantus: PathBuf,
    /// A Python that has xtask/peers/requirements.txt installed
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Twins,
    Search,
    Classifier,
    Segmenter,
    Identify,
    Start,
    Cantus,
    Growth,
    Extremes,
    Scale,
}

struct Bench {
    args: Args,
    scratch: tempfile::TempDir,
    pakad: PathBuf,
}

pub fn bench(args: Args) -> Result<()> {
    run(Command::new(env!("CARGO")).args(["build", "--release", "--quiet", "--package", "pakad"]))?;
    let pakad = std::env::current_exe()?.with_file_name("pakad");
    let bench = Bench { args, scratch: tempfile::tempdir()?, pakad };
    println!("| Job | Pakad | Peak MB | Peer | Peak MB | Ratio |\n|---|--:|--:|--:|--:|--:|");
    for part in clap::ValueEnum::value_variants() {
        match part {
            _ if !bench.args.only.is_empty() && !bench.args.only.contains(part) => Ok(()),
            Part::Twins => bench.twins(),
            Part::Search => bench.search(),
            Part::Classifier => bench.classifier(),
            Part::Segmenter => bench.segmenter(),
            Part::Identify => bench.identify(),
            Part::Start => bench.start(),
            Part::Cantus => bench.cantus(),
            Part::Growth => bench.growth(),
            Part::Extremes => bench.extremes(),
            Part::Scale => bench.scale(),
        }?;
    }
    Ok(())
}

fn alone(job: &str, figure: String, run: &Run) {
    println!("| {job} | {figure} | {} | | | |", run.megabytes);
}

/// A row from the CPU seconds that Pakad and its peer took for the same work.
fn beside(job: &str, ours: (&Run, f64), peer: (&Run, f64), show: impl Fn(f64) -> String) {
    let cells = [ours, peer].map(|(run, seconds)| format!("{} | {}", show(seconds), run.megabytes));
    println!("| {job} | {} | {} | {:.1}x |", cells[0], cells[1], peer.1 / ours.1);
}

fn seconds(seconds: f64) -> String {
    format!("{seconds:.2} s")
}

impl Bench {
    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn genre(&self, genre: &str) -> PathBuf {
        self.args.cantus.join(format!("{genre}.csv"))
    }

    /// Runs a library job on one core.
    fn job(&self, name: &str, files: &[&Path]) -> Result<Run> {
        run(Command::new(std::env::current_exe()?).args(["bench-job", name]).args(files).env("RAYON_NUM_THREADS", "1"))
    }

    fn peer(&self, name: &str, files: &[&Path], flags: &[&str]) -> Result<Run> {
        let mut command = Command::new(&self.args.python);
        command.arg(defaults::path(&format!("xtask/peers/{name}_peer.py"))).args(files).args(flags);
        run(command.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1"))
            .with_context(|| format!("the peer {name} failed"))
    }

    fn pakad(&self, words: &str) -> Command {
        let mut command = Command::new(&self.pakad);
        command.args(words.split(' '));
        command
    }

    fn build(&self, sources: &[&Path], out: &Path) -> Result<Run> {
        run(self
            .pakad("build-corpus --out")
            .arg(out)
            .args(sources.iter().flat_map(|source| [Path::new("--public"), source])))
    }

    fn generated(&self, chants: impl Iterator<Item = (u8, String)>) -> Result<PathBuf> {
        let path = self.file("generated.jsonl");
        generate::write(chants, &mut BufWriter::new(File::create(&path)?))?;
        Ok(path)
    }

    fn twins(&self) -> Result<()> {
        for genre in ["antiphons", "responsories"] {
            let (source, letters) = (self.genre(genre), self.file("melodies.txt"));
            self.job("write-pitches", &[&source, &letters])?;
            let ours = self.job("twins", &[&source])?;
            for (way, flags) in [("one `cdist` call", &["--one-call"][..]), ("a `cdist` call for each length", &[])] {
                let peer = self.peer("rapidfuzz", &[&letters], flags)?;
                let job =
                    format!("Twins, {genre}: {} pairs; rapidfuzz, {way}: {}", ours.get("pairs")?, peer.get("pairs")?);
                beside(&job, (&ours, ours.get("cpu_seconds")?), (&peer, peer.get("cpu_seconds")?), seconds);
            }
        }
        Ok(())
    }

    fn search(&self) -> Result<()> {
        let (source, letters) = (self.genre("antiphons"), self.file("melodies.txt"));
        let milliseconds = |seconds: f64| format!("{:.2} ms", 1e3 * seconds);
        self.job("write-pitches", &[&source, &letters])?;
        let (ours, peer) = (self.job("similar", &[&source])?, self.peer("rapidfuzz", &[&letters], &["--nearest"])?);
        let (asking, index, theirs) =
            (ours.get("cpu_seconds")?, ours.get("index_cpu_seconds")?, peer.get("cpu_seconds")?);
        beside("The top ten for 1,000 antiphons; rapidfuzz", (&ours, asking), (&peer, theirs), seconds);
        beside("The same, with building the index", (&ours, asking + index), (&peer, theirs), seconds);
        let (ours, peer) = (self.job("search", &[&source])?, self.peer("edlib", &[&letters], &[])?);
        let job = format!(
            "12 notes within two edits, {:.0} matches; edlib: in {:.0} antiphons",
            ours.get("matches")?,
            peer.get("pieces")?
        );
        beside(&job, (&ours, ours.get("cpu_seconds")?), (&peer, peer.get("cpu_seconds")?), milliseconds);
        alone("Building its index", milliseconds(ours.get("index_cpu_seconds")?), &ours);
        let million = self.job("search-at-scale", &[Path::new("1000000")])?;
        for key in
            ["search_index", "search", "search_slowest", "transposed", "transposed_slowest", "similar_index", "similar"]
        {
            alone(
                &format!("A million generated chants: {}", key.replace('_', ", ")),
                milliseconds(million.get(key)?),
                &million,
            );
        }
        Ok(())
    }

    fn classifier(&self) -> Result<()> {
        let (train, test) = (self.file("train.tsv"), self.file("test.tsv"));
        self.job("write-split", &[&self.genre("antiphons"), &train, &test])?;
        let (ours, peer) = (self.job("classifier", &[&train, &test])?, self.peer("sklearn", &[&train, &test], &[])?);
        let (a, b) = (100.0 * ours.get("accuracy")?, 100.0 * peer.get("accuracy")?);
        let job = format!("1-7-gram TF-IDF and SVM, antiphons: {a:.1}% right; scikit-learn: {b:.1}%");
        beside(&job, (&ours, ours.get("cpu_seconds")?), (&peer, peer.get("cpu_seconds")?), seconds);
        Ok(())
    }

    fn segmenter(&self) -> Result<()> {
        let sample = self.file("sample.txt");
        let notes = self.job("write-sample", &[&self.genre("antiphons"), &sample])?.get("notes")?;
        let (ours, peer) = (self.job("segmenter", &[&sample])?, self.peer("nhpylm", &[&sample], &["1"])?);
        for (job, key) in [("training, an epoch", "train_cpu_seconds"), ("decoding", "decode_cpu_seconds")] {
            let job = format!("NHPYLM {job}, {notes} notes; nhpylm");
            beside(&job, (&ours, ours.get(key)?), (&peer, peer.get(key)?), |seconds| {
                format!("{:.0} notes/s", notes / seconds)
            });
        }
        Ok(())
    }

    fn cantus(&self) -> Result<()> {
        let artifact = self.file("cantus.pakad");
        let build = self.build(&[&self.args.cantus], &artifact)?;
        alone(
            &format!("`build-corpus`, Cantus: {} bytes", fs::metadata(&artifact)?.len()),
            seconds(build.wall_seconds),
            &build,
        );
        let eval = run(self.pakad("eval --corpus").arg(&artifact).arg("--private").arg(&self.args.cantus))?;
        alone("`eval`, Cantus", seconds(eval.wall_seconds), &eval);
        Ok(())
    }

    fn scale(&self) -> Result<()> {
        let build = |job: String, source: &Path| {
            let build = self.build(&[source], &self.file("scale.pakad"))?;
            alone(&format!("`build-corpus`, {job}"), seconds(build.wall_seconds), &build);
            anyhow::Ok(())
        };
        for count in [100_000, 1_000_000] {
            build(format!("{count} generated chants"), &self.generated(generate::chants(count, 0))?)?;
        }
        for (edits, count) in [0, 3, 10].into_iter().flat_map(|edits| [(edits, 10_000), (edits, 100_000)]) {
            let source = self.generated(generate::near_copies(count, edits, 0))?;
            build(format!("{count} copies of 100 notes, with up to {edits} edits"), &source)?;
        }
        let folder = self.file("files");
        fs::create_dir(&folder)?;
        for (count, (mode, volpiano)) in (1..).zip(generate::chants(100_000, 0)) {
            fs::write(folder.join(format!("{count}.txt")), format!("mode: {mode}\n\n{volpiano}\n"))?;
            if count == 10_000 || count == 100_000 {
                build(format!("{count} one-piece files"), &folder)?;
            }
        }
        Ok(())
    }
}
