//! `pakad similar`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use serde::Serialize;

use super::input::Input;
use super::table::Table;
use super::{indented, write_json};
use crate::escape::terminal;
use crate::search::{Collection, FamilyOptions, Member, Relative, Relatives, SimilarOptions};
use crate::{Identifier, Piece};

/// List the nearest melodies to each piece, at any transposition
///
/// In an alignment, ^ marks a changed note, - one that only the first melody has, and + one that only the second has.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad similar song.txt --in songs/ --top 3 --align
  pakad similar antiphons.csv --csv > nearest.csv
  pakad similar antiphons.csv --families")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Where to look, in place of among the pieces themselves; repeat for more
    #[arg(long = "in", value_name = "SOURCE")]
    among: Vec<PathBuf>,
    #[command(flatten)]
    options: SimilarOptions,
    /// Group the pieces into melody families instead
    #[arg(long, conflicts_with_all = ["among", "top", "align"])]
    families: bool,
    #[command(flatten)]
    grouping: FamilyOptions,
    /// Print one JSON object for each piece
    #[arg(long)]
    json: bool,
    /// Print one CSV row for each melody that is found, or for each piece with --families
    #[arg(long, conflicts_with_all = ["json", "align"])]
    csv: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    query: &'a str,
    rank: usize,
    #[serde(flatten)]
    relative: &'a Relative<'a>,
}

/// Pieces are answered in parallel, so many at a time.
const BATCH: usize = 256;

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    args.input.keep_columns = args.json || args.csv;
    let (mut pieces, mut code) = args.input.all()?;
    let queries = (!args.among.is_empty()).then(|| std::mem::take(&mut pieces));
    if queries.is_some() {
        let mut among = Input::of(&args.among, &args.input.hints);
        among.keep_columns = args.csv;
        let own;
        (pieces, own) = among.all()?;
        code = if own == ExitCode::SUCCESS { code } else { own };
    }
    let collection = Collection::new(pieces, Identifier::shipped());
    if args.families {
        write_families(out, &collection.families(&args.grouping)?, &args)?;
        return Ok(code);
    }
    let mut table = args.csv.then(|| Table::new(["query", "rank", "id", "title", "label", "similarity", "shift"]));
    for batch in queries.as_deref().unwrap_or(collection.pieces()).chunks(BATCH) {
        let found: Vec<Relatives> = batch.par_iter().map(|piece| collection.similar(piece, &args.options)).collect();
        for (piece, found) in batch.iter().zip(&found) {
            match &mut table {
                Some(table) => (1..).zip(&found.similar).try_for_each(|(rank, relative)| {
                    table.reply(&Row { query: found.id, rank, relative }, relative.columns)
                })?,
                None if args.json => write_json(out, found)?,
                None => write_relatives(out, piece, found)?,
            }
        }
    }
    table.map_or(Ok(()), |table| table.write(out))?;
    Ok(code)
}

fn titled(id: &str, title: Option<&str>) -> String {
    terminal(&title.map_or(id.to_owned(), |title| format!("{id}  {title}"))).into_owned()
}

fn write_relatives(out: &mut dyn Write, piece: &Piece, found: &Relatives) -> io::Result<()> {
    writeln!(out, "{}", titled(found.id, found.title))?;
    for Relative { id, title, label, similarity, shift, alignment, .. } in &found.similar {
        let label =
            label.map(|label| format!("  ({})", piece.melody().tradition.title(&terminal(label)))).unwrap_or_default();
        let moved = if *shift == 0 { String::new() } else { format!("  moved by {shift:+}") };
        writeln!(out, "  {similarity:.3}  {}{label}{moved}", titled(id, *title))?;
        alignment.iter().try_for_each(|alignment| indented(out, 9, alignment))?;
    }
    if found.similar.is_empty() { writeln!(out, "  no other piece is of its tradition") } else { Ok(()) }
}

fn write_families(out: &mut dyn Write, members: &[Member], args: &Args) -> anyhow::Result<()> {
    if args.json {
        return Ok(members.iter().try_for_each(|member| write_json(out, member))?);
    } else if args.csv {
        let mut table = Table::new(["family", "size", "id", "title", "label"]);
        members.iter().try_for_each(|member| table.reply(member, member.columns))?;
        return table.write(out);
    }
    for family in members.chunk_by(|a, b| a.family == b.family).filter(|family| family.len() > 1) {
        writeln!(out, "family {}: {} pieces", family[0].family, family.len())?;
        for Member { id, title, label, .. } in family {
            writeln!(
                out,
                "  {}{}",
                titled(id, *title),
                label.map(|it| format!("  ({})", terminal(it))).unwrap_or_default()
            )?;
        }
    }
    Ok(writeln!(out, "pieces in no family: {}", members.iter().filter(|member| member.size == 1).count())?)
}
