//! `pakad reproduce`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};

use crate::paper::{self, Corpus, Curves, Method, Plan, Sampling};
use crate::pipeline::{Kind, Output, progress};

/// Reproduce the tables and figures of Lanz and Hajič (2025) on Cantus data
///
/// This uses the paper's plain random splits, so a test chant may have a close variant among the training chants.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad reproduce data --quick
  pakad reproduce data --split manuscript
  pakad reproduce data --only classical,overlapping --json")]
pub(super) struct Args {
    /// A folder with CantusCorpus's chant table in cantus/, and optionally the authors' segmentations in paper-splits/
    data: PathBuf,
    /// Use one seed and 10 epochs, unless --seeds or --epochs say otherwise
    #[arg(long)]
    quick: bool,
    /// Run only these rows
    #[arg(long, value_name = "METHOD,…", value_delimiter = ',')]
    only: Vec<Method>,
    /// Run only these tables
    #[arg(long, value_name = "SPLIT,…", value_delimiter = ',')]
    split: Vec<Sampling>,
    /// The number of random splits
    #[arg(long, value_name = "N", default_value = "5", default_value_if("quick", "true", "1"))]
    #[arg(value_parser = value_parser!(u32).range(1..=100))]
    seeds: u32,
    /// The segmenter's epochs
    #[arg(long, value_name = "N", default_value = "200", default_value_if("quick", "true", "10"))]
    #[arg(value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Also write tables.md, scores.jsonl, figure-1.svg and melodies.svg to this folder
    #[arg(long, value_name = "FOLDER", default_value = "reproduction")]
    out: PathBuf,
    /// Print each method's scores on each split as a line of JSON, instead of the tables
    #[arg(long)]
    json: bool,
}

const FIGURE: Kind = Kind::text("a figure that reproduce drew", |start| {
    start.contains("font-size=\"13\">\n<title>")
        && start.contains("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>")
});
const FILES: [(&str, Kind); 4] = [
    (
        "tables.md",
        Kind::text("the tables that reproduce wrote", |start| start.starts_with("# Lanz and Hajič (2025), reproduced")),
    ),
    (
        "scores.jsonl",
        Kind::text("the scores that reproduce wrote", |start| {
            ["\"seed\":", "\"method\":", "\"tested\":", "\"f1\":"]
                .iter()
                .all(|key| start.lines().take(1).any(|line| line.contains(key)))
        }),
    ),
    ("figure-1.svg", FIGURE),
    ("melodies.svg", FIGURE),
];

pub(super) fn run(args: Args, out: &mut dyn Write) -> Result<ExitCode> {
    let plan = Plan {
        samplings: chosen(&args.split),
        methods: chosen(&args.only),
        seeds: args.seeds,
        epochs: args.epochs.into(),
    };
    // Whatever can be wrong with the folders comes out before the long part.
    let outputs = FILES.iter().map(|&(name, kind)| Output::new(&args.out.join(name), kind, [&args.data]));
    let outputs: Vec<Output> = outputs.collect::<Result<_, _>>()?;
    let corpus = Corpus::read(&args.data)?;
    let published = Curves::published(&args.data)?;
    let unwritable = || format!("cannot write to {}", args.out.display());
    std::fs::create_dir_all(&args.out).and_then(|()| tempfile::tempfile_in(&args.out)).with_context(unwritable)?;

    let bar = progress("Reproducing", Some(1000));
    let reported = AtomicU64::new(0);
    let scores = paper::run(&corpus, &plan, &|done| {
        bar.set_position((1000.0 * done) as u64);
        // A log has no bar, so a long run leaves a line there for each tenth.
        let tenths = (10.0 * done) as u64;
        if bar.is_hidden() && bar.elapsed().as_secs() >= 60 && reported.fetch_max(tenths, Ordering::Relaxed) < tenths {
            super::warn(format_args!("{:.0}% done", 100.0 * done));
        }
    })?;
    bar.finish_and_clear();

    let mut curves = paper::curves(&scores);
    if plan.samplings.contains(&Sampling::Manuscript) && plan.methods.contains(&Method::Classes) {
        curves.extend(published);
    }
    let tables = paper::tables(&corpus, &plan, &scores, &curves).into_bytes();
    let mut json = Vec::new();
    scores.iter().try_for_each(|score| super::write_json(&mut json, score))?;
    let figures = [paper::figure_1(&curves), paper::segmented_melodies(&scores)].map(|svg| svg.map(String::into_bytes));
    // A closed pipe must not cost the files, nor a full disk the output.
    let printed = out.write_all(if args.json { &json } else { &tables }).and_then(|()| out.flush());
    for ((output, (name, _)), bytes) in
        outputs.iter().zip(FILES).zip([Some(tables), Some(json)].into_iter().chain(figures))
    {
        if let Some(bytes) = bytes {
            output.write(&bytes)?;
            super::warn(format_args!("wrote {}", args.out.join(name).display()));
        }
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

/// Those that were named, once each and in the tables' order; or all, if none were.
fn chosen<T: ValueEnum + PartialEq>(named: &[T]) -> Vec<T> {
    T::value_variants().iter().filter(|value| named.is_empty() || named.contains(value)).cloned().collect()
}
