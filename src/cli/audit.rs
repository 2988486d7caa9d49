//! `pakad audit`.

use std::io::Write;
use std::process::ExitCode;

use super::corpus::CorpusArgs;
use super::input::Input;
use super::{percent, warn, write_json};
use crate::escape;
use crate::pipeline::audit::{Finding, audit};

/// List the pieces whose label is missing or probably wrong
///
/// Each piece is judged by the artifact and by the other pieces, without itself or its twins.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad audit songs/
  pakad audit --json --below 0.01 chants.csv")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    corpus: CorpusArgs,
    /// List a label whose probability is under this
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = probability)]
    below: f32,
    /// Print one JSON object for each listed piece
    #[arg(long)]
    json: bool,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("give a probability from 0 to 1")
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let identifier = args.corpus.identifier()?;
    let (pieces, code) = args.input.all()?;
    let count = pieces.len();
    let (findings, refused) = audit(identifier, pieces, args.below);
    refused.iter().for_each(|error| warn(format_args!("error: {error}")));
    for finding in &findings {
        if args.json { write_json(out, finding) } else { write_text(out, finding) }?;
    }
    out.flush()?;
    warn(format_args!("{} of {count} pieces are listed", findings.len()));
    Ok(if refused.is_empty() { code } else { ExitCode::FAILURE })
}

fn write_text(out: &mut dyn Write, finding: &Finding) -> std::io::Result<()> {
    let own = match (&finding.label, finding.label_probability) {
        (Some(label), Some(probability)) => format!("labelled {label} ({})", percent(probability)),
        (Some(label), None) if finding.similar_names.is_empty() => format!("the name \"{label}\" is unknown"),
        (Some(label), None) => {
            format!("the name \"{label}\" is unknown, but like {}", finding.similar_names.join(" or "))
        }
        (None, _) => "no label".to_owned(),
    };
    let head =
        format!("{}: {own}; the notes suggest {} ({})", finding.id, finding.suggestion, percent(finding.probability));
    writeln!(out, "{}", escape::terminal(&head))?;
    let unsure = finding.abstained.as_ref().map(|why| format!("unsure: {why}"));
    unsure.iter().chain(&finding.reasons).try_for_each(|reason| writeln!(out, "  - {}", escape::terminal(reason)))
}
