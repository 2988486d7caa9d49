//! `pakad tune`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use super::input::HintArgs;
use super::{load, warn};
use crate::pipeline::tune::tune;
use crate::pipeline::write_atomically;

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
    hints: HintArgs,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let tuned = tune(load(args.corpus.as_deref())?, &args.private, &args.hints.hints())?;
    if args.write {
        args.tuning.iter().try_for_each(|path| rewrite(path, |text| tuned.rewrite_tuning(text)))?;
        args.profiles.iter().try_for_each(|path| rewrite(path, |text| tuned.rewrite_profiles(text)))?;
    }
    write!(out, "{tuned}")?;
    Ok(ExitCode::SUCCESS)
}

fn rewrite(path: &Path, change: impl Fn(&str) -> Option<String>) -> anyhow::Result<()> {
    let name = || path.display().to_string();
    if let Some(text) = change(&std::fs::read_to_string(path).with_context(name)?) {
        write_atomically(path, text.as_bytes(), |_| Ok(())).with_context(name)?;
        warn(format_args!("{} was updated: build the artifact again", name()));
    }
    Ok(())
}
