//! `pakad read`.

use std::io::{self, Write};
use std::process::ExitCode;

use super::input::Input;
use super::write_json;
use crate::escape::terminal;
use crate::notation::{Dialect, Reading};
use crate::{Boundary, Melody, Piece, Tradition, Visibility};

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
}

#[derive(serde::Serialize)]
struct Json<'a> {
    id: &'a str,
    tradition: Tradition,
    #[serde(flatten)]
    reading: Notes,
    title: Option<&'a str>,
    label: Option<&'a str>,
    visibility: &'static str,
    tonic_known: bool,
    passed_over: &'a [usize],
    alternative: Option<Notes>,
}

#[derive(serde::Serialize)]
struct Notes {
    dialect: Dialect,
    notes: String,
}

impl Notes {
    fn of(reading: &Reading) -> Self {
        Self { dialect: reading.dialect, notes: reading.melody.names() }
    }
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let mut gap = "";
    args.input.each(|piece| {
        if args.json {
            return Ok(write_json(out, &json(&piece))?);
        }
        write!(out, "{}", std::mem::replace(&mut gap, "\n"))?;
        Ok(describe(&piece, out)?)
    })
}

fn json(piece: &Piece) -> Json<'_> {
    Json {
        id: &piece.id,
        tradition: piece.melody().tradition,
        reading: Notes::of(&piece.reading),
        title: piece.title.as_deref(),
        label: piece.label.as_deref(),
        visibility: if piece.visibility == Visibility::Private { "private" } else { "public" },
        tonic_known: piece.tonic_known,
        passed_over: &piece.reading.passed_over,
        alternative: piece.reading.alternative.as_deref().map(Notes::of),
    }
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
        row("mode field", &format!("{caveat:?}").to_lowercase())?;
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
    let lines: Vec<_> = reading.passed_over.iter().map(usize::to_string).collect();
    match lines.len() {
        0 => Ok(()),
        1 => row("passed over", &format!("line {}", lines[0])),
        _ => row("passed over", &format!("lines {}", lines.join(", "))),
    }
}

/// The notes of each phrase, to set beside the lines that they came from.
fn phrases(melody: &Melody) -> impl Iterator<Item = String> {
    let phrases = melody.notes.chunk_by(|_, next| next.boundary < Boundary::Phrase);
    phrases.map(|notes| Melody { tradition: melody.tradition, notes: notes.to_vec() }.names())
}
