//! `pakad ragas`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{load, unknown_name, write_json};
use crate::{RagaFacts, escape};

/// Look a raga up by any of its names, or list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad ragas
  pakad ragas miyan ki todi
  pakad ragas --json भूपाली")]
pub(super) struct Args {
    /// The raga's name, in any romanisation or in Devanagari
    name: Vec<String>,
    /// The artifact whose table is used, in place of the shipped one
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// Print one JSON object for each raga
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let identifier = load(args.corpus.as_deref())?;
    anyhow::ensure!(
        identifier.theory().built_in().is_none(),
        "this corpus is of {}, and has no ragas",
        identifier.tradition()
    );
    let ragas: Vec<RagaFacts> = match args.name.join(" ").as_str() {
        "" => identifier.labels().filter_map(|(name, _)| identifier.raga(name)).collect(),
        name => vec![identifier.raga(name).ok_or_else(|| anyhow::anyhow!(unknown_name(identifier, name)))?],
    };
    for raga in &ragas {
        if args.json {
            write_json(out, raga)?;
        } else if args.name.is_empty() {
            writeln!(out, "{:24}{:10}{}", escape::terminal(raga.name), raga.thaat, raga.aroh)?;
        } else {
            write_entry(out, raga)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_entry(out: &mut dyn Write, raga: &RagaFacts) -> std::io::Result<()> {
    writeln!(out, "{}", escape::terminal(raga.name))?;
    let aliases = raga.aliases.join(", ");
    let facts = [
        ("also", aliases.as_str()),
        ("thaat", raga.thaat),
        ("aroh", &raga.aroh),
        ("avroh", &raga.avroh),
        ("vadi", &raga.vadi),
        ("samvadi", &raga.samvadi),
        ("resting", &raga.resting),
        ("weak", &raga.weak),
        ("forbidden", &raga.forbidden),
    ];
    let phrases =
        raga.phrases.iter().enumerate().map(|(at, phrase)| (if at == 0 { "phrases" } else { "" }, phrase.as_str()));
    let mut lines = facts.into_iter().chain(phrases).filter(|(_, text)| !text.is_empty());
    lines.try_for_each(|(name, text)| writeln!(out, "  {name:11}{}", escape::terminal(text)))
}
