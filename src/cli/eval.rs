//! `pakad eval`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{load, write_json};
use crate::api::ReadOptions;
use crate::pipeline::{self, Kind, Output};

/// Measure an artifact, with each scored piece and its twins left out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad eval --private labelled/
  pakad eval --corpus chant.pakad --html report.html")]
pub(super) struct Args {
    /// The artifact to measure, in place of the shipped one
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// Labelled pieces to score; repeat for more. Without any, the artifact's own examples are scored
    #[arg(long, value_name = "SOURCE")]
    private: Vec<PathBuf>,
    /// Go past pieces that cannot be read, and count them in the report
    #[arg(long)]
    skip_bad: bool,
    /// Also give the accuracy for each value of this column that five or more melodies share; repeat for more
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    hints: ReadOptions,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let inputs = args.private.iter().chain(&args.corpus);
    let page = args.html.as_ref().map(|path| Output::new(path, Kind::REPORT, inputs)).transpose()?;
    let report = pipeline::eval_past(
        load(args.corpus.as_deref())?,
        &args.private,
        &args.hints.hints(),
        args.skip_bad,
        &args.by,
    )?;
    // The page comes first, so that a closed pipe can't leave it unwritten.
    page.map_or(Ok(()), |page| page.write(report.html().as_bytes()))?;
    if args.json { write_json(out, &report) } else { write!(out, "{report}") }?;
    Ok(ExitCode::SUCCESS)
}
