//! `pakad read`.

use std::io::{self, Write};
use std::process::ExitCode;

use super::input::Input;
use super::table::Table;
use super::{place, write_json};
use crate::api::{Columns, PieceReply};
use crate::escape::terminal;
use crate::melody::lines;
use crate::notation::Section;
use crate::{Melody, Piece, Visibility};

/// Show what is taken as notes, in which dialect, and which lines are passed over
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad read \"Sa Re Ga(k) Ma Pa\"
  pakad read bandish.txt --dialect sargam-m
  pakad read tune.mid --tonic C#
  pakad read chants.csv --json")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Print one JSON object per piece
    #[arg(long)]
    json: bool,
    /// Print one CSV row per piece
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    args.input.keep_columns = args.json || args.csv;
    if args.csv {
        let mut table = Table::new(["id", "title", "label", "tradition", "dialect", "notes", "notices"]);
        let code = args.input.each(|piece| {
            let (Piece { id, title, label, reading, .. }, melody) = (&piece, piece.melody());
            let notices: Vec<String> = reading.notices.iter().map(ToString::to_string).collect();
            let [title, label] = [title, label].map(|it| it.clone().unwrap_or_default());
            let cells = [
                id.clone(),
                title,
                label,
                melody.tradition.to_string(),
                reading.dialect.to_string(),
                melody.names(),
                notices.join("; "),
            ];
            table.row(cells.into_iter(), Columns::of(&piece))
        })?;
        return table.write(out).map(|()| code);
    }
    let mut gap = "";
    args.input.each(|piece| {
        if args.json {
            return Ok(write_json(out, &PieceReply::new(&piece))?);
        }
        write!(out, "{}", std::mem::replace(&mut gap, "\n"))?;
        Ok(describe(&piece, out)?)
    })
}

fn describe(piece: &Piece, out: &mut dyn Write) -> io::Result<()> {
    let reading = &piece.reading;
    writeln!(out, "{}", terminal(&piece.id))?;
    let mut row = |name: &str, value: &str| writeln!(out, "  {name:<12} {}", terminal(value));
    if let Some(title) = &piece.title {
        row("title", title)?;
    }
    if let Some(label) = &piece.label {
        row(reading.melody.tradition.theory().facts().noun, label)?;
    }
    if let Some(caveat) = piece.caveat {
        row("mode field", &name(&caveat))?;
    }
    if piece.visibility == Visibility::Private {
        row("visibility", "private")?;
    }
    if !piece.tonic_known {
        row("tonic", "unknown")?;
    }
    let readings = [("dialect", Some(reading)), ("or dialect", reading.alternative.as_deref())];
    for (name, reading) in readings.into_iter().filter_map(|(name, reading)| Some((name, reading?))) {
        row(name, &reading.dialect.to_string())?;
        for (index, phrase) in phrases(&reading.melody).enumerate() {
            row(if index == 0 { "notes" } else { "" }, &phrase)?;
        }
    }
    if reading.alternative.is_some() {
        row("ambiguous", "the spelling fits both dialects: choose one with --dialect")?;
    }
    for Section { kind, notes } in &reading.sections {
        let place = if notes.is_empty() { "cut".to_owned() } else { place(notes.clone(), None) };
        row("section", &format!("{}, {place}", name(kind)))?;
    }
    let mut lines: Vec<(String, Vec<String>)> = Vec::new();
    for line in &reading.passed_over {
        let role = reading.roles.binary_search_by_key(line, |&(line, _)| line).ok().map(|at| reading.roles[at].1);
        let role = role.map(|role| format!(" ({})", name(&role))).unwrap_or_default();
        match lines.iter_mut().find(|(known, _)| *known == role) {
            Some((_, numbers)) => numbers.push(line.to_string()),
            None => lines.push((role, vec![line.to_string()])),
        }
    }
    for (role, numbers) in lines {
        row("passed over", &format!("line{} {}{role}", if numbers.len() > 1 { "s" } else { "" }, numbers.join(", ")))?;
    }
    reading.notices.iter().try_for_each(|notice| row("notice", &notice.to_string()))
}

/// A kind's name, as JSON has it.
fn name(kind: &impl serde::Serialize) -> String {
    serde_json::to_value(kind).unwrap_or_default().as_str().unwrap_or_default().replace('_', " ")
}

/// The notes of each phrase, to set beside the lines that they came from.
fn phrases(melody: &Melody) -> impl Iterator<Item = String> {
    let phrases = lines(&melody.notes);
    phrases.map(|notes| Melody { tradition: melody.tradition, notes: notes.to_vec() }.names())
}
