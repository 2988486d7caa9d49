//! `pakad check`.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

use super::corpus::CorpusArgs;
use super::input::Input;
use super::table::Table;
use super::{place, warn, write_json};
use crate::check::{CheckOptions, Checked, Finding, FindingKind, check};
use crate::escape::terminal;

/// Check that each piece keeps to its raga or mode
///
/// It looks for foreign notes, moves that the raga does not make, a missing pakad and stretches that sound like another
/// raga. In chant it looks at the final, the range and stretches in another mode. Findings do not change the exit code.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad check \"N, R G m P\" --raga yaman
  pakad check homework/
  pakad check antiphons.csv --csv > findings.csv")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: CheckOptions,
    #[command(flatten)]
    corpus: CorpusArgs,
    /// Print one JSON object for each piece
    #[arg(long)]
    json: bool,
    /// Print one CSV row for each finding, and for each piece that has none
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    title: Option<&'a str>,
    label: &'a str,
    #[serde(flatten)]
    finding: Option<&'a Finding>,
    notices: &'a str,
}

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let identifier = args.corpus.identifier()?;
    let hints = &mut args.input.hints;
    if hints.tradition.is_none() && hints.dialect.is_none_or(|dialect| dialect.tradition().is_none()) {
        hints.tradition = args.options.tradition(identifier);
    }
    (args.input.keep_columns, args.input.keep_places) = (args.json || args.csv, true);
    let mut table =
        args.csv.then(|| Table::new("id title label kind start end line column notes text notices".split(' ')));
    let mut refused = false;
    let code = args.input.each(|piece| {
        match (check(identifier, &piece, &args.options), &mut table) {
            (Err(error), _) => {
                refused = true;
                let flag = if args.options.raga.is_none() && piece.label.is_none() { ", with --raga" } else { "" };
                warn(format_args!("error: {}: {error}{flag}", piece.id));
            }
            (Ok(checked), Some(table)) => {
                let (Checked { id, title, label, .. }, notices) = (&checked, remarks(&checked).join("; "));
                for finding in checked.findings.iter().map(Some).chain(checked.findings.is_empty().then_some(None)) {
                    table.reply(&Row { id, title: *title, label, finding, notices: &notices }, checked.columns)?;
                }
            }
            (Ok(checked), None) if args.json => write_json(out, &checked)?,
            (Ok(checked), None) => write_text(out, &checked)?,
        }
        Ok(())
    })?;
    table.map_or(Ok(()), |table| table.write(out))?;
    Ok(if refused { ExitCode::FAILURE } else { code })
}

fn remarks(checked: &Checked) -> Vec<String> {
    checked.assumed.iter().cloned().chain(checked.notices.iter().map(ToString::to_string)).collect()
}

/// Each sentence stands once, with all its places.
fn write_text(out: &mut dyn Write, checked: &Checked) -> io::Result<()> {
    let form = checked.form.map(|form| format!(" ({form} form)")).unwrap_or_default();
    let name = checked.tradition.title(checked.label) + &form;
    let verdict = match checked.findings.len() {
        0 => format!("keeps to {name}"),
        1 => format!("1 finding against {name}"),
        count => format!("{count} findings against {name}"),
    };
    writeln!(out, "{}: {}", terminal(checked.id), terminal(&verdict))?;
    let mut groups: Vec<(&str, Vec<&Finding>)> = Vec::new();
    for finding in &checked.findings {
        match groups.iter_mut().find(|(text, _)| *text == finding.text) {
            Some((_, same)) => same.push(finding),
            None => groups.push((&finding.text, vec![finding])),
        }
    }
    for (text, findings) in groups {
        writeln!(out, "  {}", terminal(text))?;
        for it in findings.iter().filter(|it| it.kind != FindingKind::MissingPakad) {
            writeln!(out, "    {}: {}", place(it.start..it.end, it.line.zip(it.column)), it.notes)?;
        }
    }
    remarks(checked).iter().try_for_each(|remark| writeln!(out, "  - {}", terminal(remark)))
}
