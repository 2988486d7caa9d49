//! `pakad ragas`.

use std::io::Write;
use std::process::ExitCode;

use super::corpus::CorpusArgs;
use super::write_json;
use crate::{RagaFacts, Tradition, api, escape};

/// Look a raga up by any of its names, or list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad ragas
  pakad ragas miyan ki todi
  pakad ragas --json भूपाली")]
pub(super) struct Args {
    /// The raga's name, in any romanisation or Indian script
    name: Vec<String>,
    /// Look in one table only: raga (Hindustani) or carnatic. The list of all is of the first, unless this says
    #[arg(long)]
    tradition: Option<Tradition>,
    #[command(flatten)]
    corpus: CorpusArgs,
    /// Print one JSON object for each raga
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let (identifier, name) = (args.corpus.identifier()?, Some(args.name.join(" ")).filter(|name| !name.is_empty()));
    let tradition = args.tradition.or(name.is_none().then(|| identifier.tradition()));
    for (at, raga) in api::ragas(identifier, name.as_deref(), tradition)?.iter().enumerate() {
        if args.json {
            write_json(out, raga)?;
        } else if name.is_none() {
            writeln!(out, "{:24}{:10}{}", escape::terminal(raga.name), escape::terminal(&parent(raga)), raga.aroh)?;
        } else {
            for (form, raga) in std::iter::once(raga).chain(&raga.other_forms).enumerate() {
                write!(out, "{}", if at + form > 0 { "\n" } else { "" })?;
                write_entry(out, raga)?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn parent(raga: &RagaFacts) -> String {
    raga.mela.map_or_else(|| raga.thaat.to_owned(), |mela| mela.to_string())
}

fn write_entry(out: &mut dyn Write, raga: &RagaFacts) -> std::io::Result<()> {
    let about = raga.tradition.theory().facts();
    let [aroh, avroh, vadi, resting, phrases] = about.terms;
    writeln!(out, "{}, {}", escape::terminal(raga.name), about.a_piece)?;
    let facts = [
        ("form", raga.form),
        ("also", &raga.aliases.join(", ")),
        (about.parent.unwrap_or_default(), &parent(raga)),
        (aroh, &raga.aroh),
        (avroh, &raga.avroh),
        ("jati", &raga.jati),
        (vadi, &raga.vadi),
        ("samvadi", &raga.samvadi),
        (resting, &raga.resting),
        ("anya", raga.anya),
        ("weak", &raga.weak),
        ("forbidden", &raga.forbidden),
        ("time", raga.time),
        ("allied", &raga.allied.join(", ")),
        (
            "compare",
            &if raga.counterpart.is_empty() {
                String::new()
            } else {
                format!("{}, its counterpart in the other tradition", raga.counterpart)
            },
        ),
    ];
    let phrases =
        raga.phrases.iter().enumerate().map(|(at, phrase)| (if at == 0 { phrases } else { "" }, phrase.as_str()));
    let mut lines = facts.into_iter().chain(phrases).filter(|(_, text)| !text.is_empty());
    lines.try_for_each(|(name, text)| writeln!(out, "  {name:11}{}", escape::terminal(text)))
}
