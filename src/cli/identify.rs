//! `pakad identify`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::styling::Style;
use rayon::prelude::*;

use super::corpus::CorpusArgs;
use super::input::Input;
use super::table::Table;
use super::{percent, warn, write_json};
use crate::api::{Columns, IdentifyOptions, unknown_name};
use crate::{Answer, Identifier, Piece, escape};

/// Name the raga or mode of each piece
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad identify \"N, R G - M D N - D P M R G - R N, R S\"
  pakad identify --tonic unknown tune.mid
  pakad identify --with mine/ song.txt
  pakad identify --csv songs/ > ragas.csv
  pakad identify --corpus chant.pakad --json chants.csv")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    corpus: CorpusArgs,
    /// Labelled pieces of your own to learn from, in memory alone; repeat for more
    #[arg(long, value_name = "SOURCE")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    options: IdentifyOptions,
    /// Print one JSON object for each piece
    #[arg(long)]
    json: bool,
    /// Print one CSV row for each piece
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// Pieces are answered in parallel, in batches of about this many notes, so memory does not grow with the input.
const BATCH_NOTES: usize = 20_000;

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let (identifier, with_code) = args.corpus.with(&args.with, &args.input.hints)?;
    let top = args.options.top.get().min(identifier.labels().count());
    args.input.keep_columns = args.json || args.csv;
    let mut table = args.csv.then(|| {
        let candidates = (1..=top).flat_map(|place| [format!("candidate{place}"), format!("probability{place}")]);
        let facts = ["id", "title", "label", "abstained", "dialect", "tonic"].map(String::from).into_iter();
        Table::new(facts.chain(candidates).chain(["none_of_these", "tradition", "notices"].map(String::from)))
    });
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let render = |piece: &Piece| {
        let answer = args.options.answer(identifier, piece).map_err(|error| error.in_file(&piece.id))?;
        let (mut text, mut cells) = (Vec::new(), Vec::new());
        match (args.json, args.csv) {
            (true, _) => write_json(&mut text, &answer),
            (_, true) => {
                cells.extend(row(piece, &answer, top));
                Ok(())
            }
            _ => write_text(
                &mut text,
                identifier,
                piece,
                &answer,
                if colour { Style::new().bold() } else { Style::new() },
            ),
        }?;
        anyhow::Ok((text, cells))
    };
    let mut refused = false;
    let mut flush = |batch: &mut Vec<Piece>| {
        // One piece is not worth starting threads for.
        let texts: Vec<_> =
            if batch.len() > 1 { batch.par_iter().map(render).collect() } else { batch.iter().map(render).collect() };
        for (piece, text) in batch.drain(..).zip(texts) {
            match (text, &mut table) {
                (Ok((_, cells)), Some(table)) => table.row(cells.into_iter(), Columns::of(&piece))?,
                (Ok((text, _)), None) => out.write_all(&text)?,
                (Err(error), _) => {
                    refused = true;
                    warn(format_args!("error: {error}"));
                }
            }
        }
        anyhow::Ok(out.flush()?)
    };
    let (mut batch, mut notes) = (Vec::new(), 0);
    let code = args.input.each(|piece| {
        notes += piece.melody().notes.len() + 20;
        batch.push(piece);
        if notes >= BATCH_NOTES {
            notes = 0;
            flush(&mut batch)?;
        }
        Ok(())
    })?;
    flush(&mut batch)?;
    table.map_or(Ok(()), |table| table.write(out))?;
    Ok(if refused || with_code != ExitCode::SUCCESS { ExitCode::FAILURE } else { code })
}

fn row(piece: &Piece, answer: &Answer, top: usize) -> impl Iterator<Item = String> {
    let found = &answer.identification;
    let facts = [
        Some(answer.id.to_owned()),
        piece.title.clone(),
        answer.label.map(String::from),
        found.abstained.as_ref().map(ToString::to_string),
        Some(found.dialect.to_string()),
        found.candidates[0].tonic.map(String::from),
    ];
    let candidates = (0..top).map(|place| found.candidates.get(place));
    let candidates =
        candidates.flat_map(|c| [c.map(|c| c.label.to_owned()), c.map(|c| format!("{:.4}", c.probability))]);
    let notices: Vec<String> = answer.notices.iter().map(ToString::to_string).chain(found.assumed.clone()).collect();
    let more = [format!("{:.4}", found.none_of_these), answer.tradition.to_string(), notices.join("; ")].map(Some);
    facts.into_iter().chain(candidates).chain(more).map(Option::unwrap_or_default)
}

fn write_text(
    out: &mut dyn Write,
    identifier: &Identifier,
    piece: &Piece,
    answer: &Answer,
    bold: Style,
) -> io::Result<()> {
    let found = &answer.identification;
    let name = |label: &str| answer.tradition.title(&escape::terminal(label));
    let verdict =
        found.abstained.as_ref().map_or_else(|| name(found.candidates[0].label), |why| format!("no answer: {why}"));
    writeln!(out, "{}: {bold}{}{bold:#}", escape::terminal(answer.id), escape::terminal(&verdict))?;
    for candidate in &found.candidates {
        let tonic = candidate.tonic.map(|tonic| format!(", with Sa on {tonic}")).unwrap_or_default();
        let form = candidate.form.map(|form| format!(" ({} form)", escape::terminal(form))).unwrap_or_default();
        writeln!(out, "  {:>6}  {}{form}{tonic}", percent(candidate.probability), name(candidate.label))?;
    }
    if found.candidates.last().is_some_and(|last| found.none_of_these > last.probability.max(0.01)) {
        writeln!(out, "  {:>6}  none of these", percent(found.none_of_these))?;
    }
    let mut lines = vec![format!("read {} notes as {}", piece.melody().notes.len(), found.dialect)];
    if let Some(other) = &found.other_reading {
        lines.push(format!(
            "read as {} ({} likely), it would be {}",
            other.dialect,
            percent(other.probability),
            other.label
        ));
    }
    if !piece.reading.passed_over.is_empty() {
        lines.push(format!("lines not taken as notes: {}; `pakad read` shows them", piece.reading.passed_over.len()));
    }
    lines.extend(answer.notices.iter().map(ToString::to_string));
    lines.extend(answer.label.map(|label| match identifier.of(answer.tradition) {
        Ok(identifier) if identifier.resolve(label).is_none() => unknown_name(&[identifier], label),
        _ => format!("labelled {}", name(label)),
    }));
    lines.extend(answer.evidence.sentences(piece));
    lines.iter().try_for_each(|line| writeln!(out, "  - {}", escape::terminal(line)))
}
