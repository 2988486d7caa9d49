//! `pakad search`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::input::Input;
use super::table::Table;
use super::{draw_staves, place, warn, write_json};
use crate::Identifier;
use crate::api::Columns;
use crate::escape::terminal;
use crate::pipeline::{Kind, Output};
use crate::search::{Collection, LabelCount, Match, SearchOptions};

/// Find a phrase in a collection
///
/// Each match is shown in brackets among the notes around it. A summary counts the matches of each raga or mode.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad search \"N, R G\" songs/
  pakad search \"Ga Ma Pa\" songs/ --ignore-octaves --ignore-repeats
  pakad search cddhjh antiphons.csv --at start --ignore-flats
  pakad search \"F4 A4 C5 D5 C5\" chants/ --transposed --edits 1 --svg matches.svg")]
pub(super) struct Args {
    /// The notes to look for, in any notation
    #[arg(allow_hyphen_values = true)]
    phrase: String,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: SearchOptions,
    /// Print only the summary
    #[arg(long)]
    summary: bool,
    /// Show a chant's matches in Volpiano
    #[arg(long)]
    volpiano: bool,
    /// Also draw the matches in staff notation
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object for each match, or for each label with --summary
    #[arg(long)]
    json: bool,
    /// Print one CSV row for each match, or for each label with --summary
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let picture = args.svg.as_ref().map(|path| Output::new(path, Kind::STAVES, args.input.sources())).transpose()?;
    // A Cantus row's words are among its columns.
    (args.input.keep_columns, args.input.keep_places) = (!args.summary || picture.is_some(), !args.summary);
    let (pieces, code) = args.input.all()?;
    let collection = Collection::new(pieces, Identifier::shipped());
    let found = collection.search_with(&args.phrase, &args.options, &args.input.hints)?;
    picture.map_or(Ok(()), |picture| draw_staves(&picture, found.staves()))?;
    match (args.json, args.csv, args.summary) {
        (true, _, true) => found.summary().iter().try_for_each(|row| write_json(out, row))?,
        (true, _, false) => found.matches().try_for_each(|it| write_json(out, &it))?,
        (_, true, true) => {
            let mut table = Table::new(["tradition", "label", "matches", "pieces", "of"]);
            found.summary().iter().try_for_each(|row| table.reply(row, Columns::default()))?;
            table.write(out)?;
        }
        (_, true, false) => {
            let names = "id title label tradition start end edits shift line column before notes after lyrics volpiano";
            let mut table = Table::new(names.split(' '));
            found.matches().try_for_each(|it| table.reply(&it, it.columns))?;
            table.write(out)?;
        }
        _ => {
            found.matches().take_while(|_| !args.summary).try_for_each(|it| write_match(out, &it, args.volpiano))?;
            write_summary(out, &found.summary(), collection.pieces().len())?;
        }
    }
    out.flush()?;
    found.remarks().iter().for_each(|remark| {
        warn(remark.replace("with ignore", "with --ignore").replace("phrase-dialect", "--phrase-dialect"))
    });
    Ok(code)
}

fn write_match(out: &mut dyn Write, found: &Match, as_volpiano: bool) -> io::Result<()> {
    let about = [
        Some(found.id.to_owned()),
        found.title.map(String::from),
        found.label.map(|label| found.tradition.title(label)),
        Some(place(found.start..found.end, found.line.zip(found.column))),
        (found.edits > 0).then(|| format!("edits: {}", found.edits)),
        (found.shift != 0).then(|| format!("moved by {:+}", found.shift)),
    ];
    writeln!(out, "{}", terminal(&about.into_iter().flatten().collect::<Vec<_>>().join("  ")))?;
    let notes = match found.volpiano.as_ref().filter(|_| as_volpiano) {
        Some(volpiano) => format!("1---{volpiano}"),
        None => format!("{} [{}] {}", found.before, found.notes, found.after),
    };
    let lyrics = found.lyrics.map(|lyrics| format!("  \"{}\"", terminal(lyrics))).unwrap_or_default();
    writeln!(out, "  {}{lyrics}", notes.trim())
}

fn write_summary(out: &mut dyn Write, rows: &[LabelCount], all: usize) -> io::Result<()> {
    let (matches, pieces) = rows.iter().fold((0, 0), |sum, row| (sum.0 + row.matches, sum.1 + row.pieces));
    writeln!(out, "matches: {matches}, in {pieces} of {all} pieces")?;
    for LabelCount { tradition, label, matches, pieces, of } in rows {
        let (name, share) =
            (label.map_or("no label".into(), |label| tradition.title(label)), 100.0 * *pieces as f32 / *of as f32);
        writeln!(out, "  {:20} {matches:6} in {pieces} of {of} pieces ({share:.1}%)", terminal(&name))?;
    }
    Ok(())
}
