//! `pakad twins`.

use std::io::Write;
use std::process::ExitCode;

use serde::Serialize;

use super::input::Input;
use super::{indented, label, warn, write_json};
use crate::Piece;
use crate::escape::terminal;
use crate::search::{Alignment, align};
use crate::twins::{self, Rule};

/// List the pairs of pieces that are the same melody
///
/// Each pair has the first rule that holds. hash: the same pitches. fingerprint: the same shares of notes, pairs and
/// triples, in any octave. edit: at most one note in ten is added, dropped or changed. Twins with different labels
/// are marked as a conflict.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad twins corpus-src/public
  pakad twins antiphons.csv responsories.csv --json")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Show why: set each pair's notes side by side, with the differences marked
    #[arg(long, visible_alias = "why")]
    align: bool,
    /// Print one JSON object per pair
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    a: &'a str,
    b: &'a str,
    rule: Rule,
    /// The two labels, if they differ.
    conflict: Option<(&'a str, &'a str)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alignment: Option<Alignment>,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let (pieces, code) = args.input.all()?;
    let melodies: Vec<_> = pieces.iter().map(Piece::melody).collect();
    let labels: Vec<_> = pieces.iter().map(label).collect();
    let (mut pairs, mut conflicts) = (0_u64, 0_u64);
    for twin in twins::each_pair(&melodies) {
        let conflict = labels[twin.a].zip(labels[twin.b]).filter(|(a, b)| a != b);
        // Only the fingerprint lets a twin lie in another octave.
        let (a, b) = (melodies[twin.a], melodies[twin.b]);
        let alignment =
            args.align.then(|| if twin.rule == Rule::Fingerprint { align(a, b) } else { Alignment::at(a, b, 0) });
        let line = Line { a: &pieces[twin.a].id, b: &pieces[twin.b].id, rule: twin.rule, conflict, alignment };
        pairs += 1;
        conflicts += u64::from(conflict.is_some());
        if args.json {
            write_json(out, &line)?;
        } else {
            let note = conflict.map(|(a, b)| format!("  conflict: {a} or {b}")).unwrap_or_default();
            writeln!(out, "{:11}  {}  {}{}", line.rule, terminal(line.a), terminal(line.b), terminal(&note))?;
            line.alignment.iter().try_for_each(|alignment| indented(out, 2, alignment))?;
        }
    }
    if !args.json && !pieces.is_empty() {
        out.flush()?;
        warn(format_args!("pieces: {}, pairs of twins: {pairs}, conflicts: {conflicts}", pieces.len()));
    }
    Ok(code)
}
