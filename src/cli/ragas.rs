//! `pakad ragas`.

use std::io::Write;
use std::process::ExitCode;

use super::corpus::CorpusArgs;
use super::write_json;
use crate::check::{Comparison, Side, compare};
use crate::{RagaFacts, Tradition, api, escape};

/// Look a raga up by any of its names, compare two, or list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad ragas
  pakad ragas miyan ki todi
  pakad ragas bhoopali deshkar
  pakad ragas puriya vs kalyan
  pakad ragas --json भूपाली")]
pub(super) struct Args {
    /// The raga's name, in any romanisation or Indian script. Or two names, with `vs` between them if they could be taken as one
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
    if let Some([a, b]) = two_names(&args.name, |name| api::ragas(identifier, Some(name), tradition).is_ok()) {
        let comparison = compare(identifier, [&a, &b], tradition)?;
        if args.json { write_json(out, &comparison) } else { write_comparison(out, &comparison) }?;
        return Ok(ExitCode::SUCCESS);
    }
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

/// The two names that the words are, unless they are one.
fn two_names(words: &[String], is_known: impl Fn(&str) -> bool) -> Option<[String; 2]> {
    let split = |at: usize, skip: usize| [words[..at].join(" "), words[at + skip..].join(" ")];
    let is_between = |word: &String| ["vs", "vs.", "versus", "and"].contains(&&*word.to_lowercase());
    if let Some(at) = (1..words.len().saturating_sub(1)).find(|&at| is_between(&words[at])) {
        return Some(split(at, 1));
    }
    let splits = (1..words.len()).filter(|_| !is_known(&words.join(" "))).map(|at| split(at, 0));
    // With two words of which one is a raga, the other is what was mistyped.
    let enough = if words.len() == 2 { 1 } else { 2 };
    splits.into_iter().find(|names| names.iter().filter(|name| is_known(name)).count() >= enough)
}

fn write_comparison(out: &mut dyn Write, Comparison { shared_notes, ragas }: &Comparison) -> std::io::Result<()> {
    let names = ragas.each_ref().map(|it| escape::terminal(it.facts.name));
    writeln!(out, "{} and {} share {shared_notes}", names[0], names[1])?;
    for (Side { facts, own_notes, own_phrases, own_moves }, name) in ragas.iter().zip(names) {
        let about = facts.tradition.theory().facts();
        let [aroh, avroh, vadi, resting, phrases] = about.terms;
        writeln!(out, "\n{name}, {}", about.a_piece)?;
        let lines = [
            (about.parent.unwrap_or_default(), &parent(facts)),
            (aroh, &facts.aroh),
            (avroh, &facts.avroh),
            (vadi, &facts.vadi),
            ("samvadi", &facts.samvadi),
            (resting, &facts.resting),
            ("weak", &facts.weak),
            ("its own notes", own_notes),
            (&format!("its own {phrases}"), &own_phrases.join("  |  ")),
            ("its own moves", &own_moves.join("  |  ")),
        ];
        let mut lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
        lines.try_for_each(|(name, text)| writeln!(out, "  {name:18}{}", escape::terminal(text)))?;
    }
    Ok(())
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
