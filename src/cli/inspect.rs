//! `pakad inspect`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{load, write_json};
use crate::{Tradition, escape};

/// Check an artifact, and show what it holds and under what terms
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad inspect
  pakad inspect --json chant.pakad")]
pub(super) struct Args {
    /// The artifact, in place of the shipped one
    file: Option<PathBuf>,
    /// Which shipped artifact to show: raga (Hindustani, the default), carnatic or chant
    #[arg(long, conflicts_with = "file")]
    tradition: Option<Tradition>,
    /// Print one JSON object, with the tuning and every label's count
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let identifier = load(args.file.as_deref())?;
    let manifest = identifier.of(args.tradition.unwrap_or(identifier.tradition()))?.manifest();
    if args.json {
        write_json(out, &manifest)?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(out, "format     {}", manifest.format)?;
    writeln!(out, "size       {} bytes", manifest.bytes)?;
    writeln!(out, "BLAKE3     {}", manifest.hash)?;
    writeln!(out, "tradition  {}", manifest.tradition)?;
    let covered = manifest.labels.values().filter(|&&examples| examples > 0).count();
    writeln!(out, "labels     {}, of which {covered} have examples", manifest.labels.len())?;
    writeln!(out, "examples   {}, of which {} are model-composed", manifest.examples, manifest.model_composed)?;
    for credit in manifest.credits {
        let [source, licence] =
            [&credit.source, &credit.licence].map(|text| escape::terminal(text.as_deref().unwrap_or("not stated")));
        writeln!(out, "credit     {} pieces; source: {source}; licence: {licence}", credit.pieces)?;
    }
    Ok(ExitCode::SUCCESS)
}
