//! The library's side of each benchmark, and the inputs that it shares with its peer.

use std::fs;
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use pakad::formats::Entry;
use pakad::learn::{self, Classifier, Examples};
use pakad::search::Collection;
use pakad::segment::{self, Segmenter};
use pakad::{Identifier, Piece};
use serde_json::json;

use super::{growth, search};

/// A job that prints its CPU time as JSON, or writes a job's input. Each runs in a process of its own, since a child's
/// peak memory starts from its parent's.
#[derive(clap::Subcommand)]
pub enum Job {
    Twins { source: PathBuf },
    Classifier { train: PathBuf, test: PathBuf },
    Segmenter { melodies: PathBuf },
    Identify { artifact: PathBuf, source: PathBuf },
    Similar { source: PathBuf },
    Search { source: PathBuf },
    SearchAtScale { count: usize },
    WritePitches { source: PathBuf, out: PathBuf },
    WriteSplit { source: PathBuf, train: PathBuf, test: PathBuf },
    WriteSample { source: PathBuf, out: PathBuf },
    WriteRagas { source: PathBuf, count: usize, out: PathBuf },
    WriteLabelled { source: PathBuf, count: usize, ragas: usize, notes: usize, out: PathBuf },
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = ProcessTime::now();
    (black_box(work()), started.elapsed().as_secs_f64())
}

fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn each_piece(source: &Path, mut each: impl FnMut(Piece)) -> Result<()> {
    let walked = pakad::pipeline::sources::walk(source, &Default::default(), |_, entry| {
        match entry {
            Entry::Piece(piece) => each(piece),
            Entry::Skipped(_) => {}
            Entry::Bad(_) => return ControlFlow::Break(()),
        }
        go_on()
    });
    ensure!(walked.is_continue(), "{} could not be read: `pakad read` says why", source.display());
    Ok(())
}

fn pieces(source: &Path) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    each_piece(source, |piece| pieces.push(piece))?;
    Ok(pieces)
}

fn labelled(path: &Path) -> Result<(Vec<String>, Vec<Vec<u8>>)> {
    let text = fs::read_to_string(path)?;
    Ok(text
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(label, notes)| (label.to_owned(), notes.into()))
        .unzip())
}

impl Job {
    pub fn run(self) -> Result<()> {
        let figures = match self {
            Self::WritePitches { source, out } => return write_pitches(&source, &out),
            Self::WriteSplit { source, train, test } => return write_split(&source, &train, &test),
            Self::WriteSample { source, out } => json!({"notes": write_sample(&source, &out)?}),
            Self::WriteRagas { source, count, out } => return write_ragas(&pieces(&source)?, count, &out),
            Self::WriteLabelled { source, count, ragas, notes, out } => {
                return growth::write_ragas(&pieces(&source)?, [count, ragas, notes], &out);
            }
            Self::Similar { source } => search::similar(&Collection::new(pieces(&source)?, Identifier::shipped())),
            Self::Search { source } => {
                search::search(&Collection::new(pieces(&source)?, Identifier::shipped()), false)?
            }
            Self::SearchAtScale { count } => search::at_scale(count)?,
            Self::Twins { source } => {
                let pieces = pieces(&source)?;
                let (pairs, seconds) =
                    timed(|| pakad::twins::pairs(&pieces.iter().map(Piece::melody).collect::<Vec<_>>()));
                json!({"cpu_seconds": seconds, "pairs": pairs.len()})
            }
            Self::Classifier { train, test } => {
                let ((labels, melodies), (truth, unseen)) = (labelled(&train)?, labelled(&test)?);
                let (right, seconds) = timed(|| {
                    let classifier =
                        Classifier::fit(Examples::Symbols(&melodies), &labels, &learn::Options::default(), &go_on)?;
                    anyhow::Ok(
                        classifier
                            .predict(Examples::Symbols(&unseen))?
                            .iter()
                            .zip(&truth)
                            .filter(|(a, b)| **a == **b)
                            .count(),
                    )
                });
                json!({"cpu_seconds": seconds, "accuracy": right? as f64 / truth.len() as f64})
            }
            Self::Segmenter { melodies } => {
                let melodies: Vec<Vec<u8>> = fs::read_to_string(melodies)?.lines().map(Vec::from).collect();
                let options = segment::Options::default();
                let (segmenter, training) = timed(|| Segmenter::train(&melodies, None, &options, &go_on));
                let segmenter = segmenter?;
                let (_, decoding) =
                    timed(|| melodies.iter().map(|melody| segmenter.segment(melody)).collect::<Vec<_>>());
                json!({"train_cpu_seconds": training / options.epochs as f64, "decode_cpu_seconds": decoding})
            }
            Self::Identify { artifact, source } => {
                let (identifier, mut count) = (pakad::pipeline::load(&artifact)?, 0);
                let (read, seconds) = timed(|| {
                    each_piece(&source, |piece| count += usize::from(black_box(identifier.identify(&piece)).is_ok()))
                });
                read?;
                json!({"cpu_seconds": seconds, "pieces": count, "examples": identifier.manifest().examples})
            }
        };
        println!("{figures}");
        Ok(())
    }
}

/// One letter for each pitch, and its capital for a liquescent if `liquescents` are told apart.
fn letters(piece: &Piece, liquescents: bool) -> String {
    // The staff's notes from F3 up, with the flats among them. Chant has none but these.
    const PITCHES: [i8; 25] =
        [-7, -5, -3, -2, -1, 0, 2, 3, 4, 5, 7, 9, 10, 11, 12, 14, 15, 16, 17, 19, 21, 22, 23, 24, 26];
    let letter = |note: &pakad::Note| {
        let first = if liquescents && note.liquescent { b'A' } else { b'a' };
        char::from(first + PITCHES.partition_point(|&pitch| pitch < note.pitch) as u8)
    };
    piece.melody().notes.iter().map(letter).collect()
}

fn write_pitches(source: &Path, path: &Path) -> Result<()> {
    Ok(fs::write(path, pieces(source)?.iter().map(|piece| letters(piece, false) + "\n").collect::<String>())?)
}

/// Seven pieces in ten to train on, and the rest to test.
fn write_split(source: &Path, train: &Path, test: &Path) -> Result<()> {
    let mut parts = [String::new(), String::new()];
    for (at, piece) in pieces(source)?.iter().enumerate() {
        parts[usize::from(at % 10 >= 7)] +=
            &format!("{}\t{}\n", piece.label.as_deref().unwrap_or_default(), letters(piece, true));
    }
    fs::write(train, &parts[0])?;
    Ok(fs::write(test, &parts[1])?)
}

/// About as many melodies as one manuscript has, which is all that the peer can do in a minute. Gives the count of notes.
fn write_sample(source: &Path, path: &Path) -> Result<usize> {
    let melodies: Vec<String> = pieces(source)?.iter().step_by(11).map(|piece| letters(piece, true)).collect();
    fs::write(path, melodies.join("\n"))?;
    Ok(melodies.iter().map(String::len).sum())
}

/// Rows of 200 notes, in lines of 16, cut from the public pieces end to end. No dialect is given.
fn write_ragas(pieces: &[Piece], count: usize, path: &Path) -> Result<()> {
    let melodies = pieces.iter().map(Piece::melody);
    let names: Vec<String> = melodies.flat_map(|it| it.notes.iter().map(|note| note.name(it.tradition))).collect();
    let mut out = BufWriter::new(fs::File::create(path)?);
    for notes in names.windows(200).step_by(7).cycle().take(count) {
        let lines: Vec<String> = notes.chunks(16).map(|line| line.join(" ")).collect();
        writeln!(out, "{}", json!({"notation": lines.join("\n")}))?;
    }
    Ok(out.flush()?)
}
