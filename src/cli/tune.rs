//! `pakad tune`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::{load, warn};
use crate::api::ReadOptions;
use crate::pipeline::tune::tune;
use crate::pipeline::{Kind, Output, read_tuning};

/// Fit the blend weights to real pieces, and report their cross-validated score
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad tune --private labelled/
  pakad tune --corpus chant.pakad --tuning tuning.toml --write")]
pub(super) struct Args {
    /// The artifact whose signals are blended, in place of the shipped one
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// Labelled pieces to fit to; repeat for more. Without any, the artifact's own examples are used
    #[arg(long, value_name = "SOURCE")]
    private: Vec<PathBuf>,
    /// Put the fitted weights into the file that --tuning names
    #[arg(long, requires = "tuning")]
    write: bool,
    /// The tuning file to update
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// With --write and chants, also put the modes' average profiles into this file
    #[arg(long, value_name = "FILE", requires = "write")]
    profiles: Option<PathBuf>,
    #[command(flatten)]
    hints: ReadOptions,
}

/// [`read_tuning`] vouches for the file.
const TUNING: Kind = Kind::text("a tuning file", |_| true);
const PROFILES: Kind = Kind::text("a file of profiles", |text| {
    let mut rows = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    let first: Vec<_> = rows.next().unwrap_or_default().split('\t').collect();
    matches!(first[..], [_, "share", share] if share.parse::<u32>().is_ok())
});

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let inputs = || args.private.iter().chain(&args.corpus);
    let output = |path: &PathBuf, kind| Output::new(path, kind, inputs()).map(|output| (path.clone(), output));
    let tuning = args.tuning.as_ref().filter(|_| args.write).map(|path| output(path, TUNING)).transpose()?;
    tuning.iter().try_for_each(|(path, _)| read_tuning(path).map(drop))?;
    let profiles = args.profiles.as_ref().map(|path| output(path, PROFILES)).transpose()?;
    let tuned = tune(load(args.corpus.as_deref())?, &args.private, &args.hints.hints())?;
    tuning.iter().try_for_each(|file| rewrite(file, |text| tuned.rewrite_tuning(text)))?;
    profiles.iter().try_for_each(|file| rewrite(file, |text| tuned.rewrite_profiles(text)))?;
    write!(out, "{tuned}")?;
    Ok(ExitCode::SUCCESS)
}

fn rewrite((path, output): &(PathBuf, Output), change: impl Fn(&str) -> Option<String>) -> anyhow::Result<()> {
    if let Some(text) = change(&std::fs::read_to_string(path).with_context(|| path.display().to_string())?) {
        output.write(text.as_bytes())?;
        warn(format_args!("{} was updated: build the artifact again", path.display()));
    }
    Ok(())
}
