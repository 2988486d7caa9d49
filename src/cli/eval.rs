//! `pakad eval`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::input::HintArgs;
use super::{load, write_json};
use crate::pipeline;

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
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    hints: HintArgs,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let report = pipeline::eval(load(args.corpus.as_deref())?, &args.private, &args.hints.hints())?;
    if args.json { write_json(out, &report) } else { write!(out, "{report}") }?;
    Ok(ExitCode::SUCCESS)
}
