//! The command line. Each command has a file with its flags and its `run`.

mod audit;
mod build;
mod check;
mod corpus;
mod eval;
mod identify;
mod input;
mod inspect;
mod print;
mod ragas;
mod read;
mod reproduce;
mod search;
mod segment;
mod similar;
mod table;
mod tune;
mod twins;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser};

use self::print::{draw_staves, indented, percent, place, warn, write_json};
use crate::{Identifier, Piece};

const EXAMPLES: &str = "Examples:
  pakad identify \"N, R G - M D N - D P M R G - R N, R S\"
  pakad identify --csv songs/
  pakad ragas bhoop";

/// Names the raga or church mode of a notated melody
#[derive(Parser)]
#[command(name = "pakad", version, after_help = EXAMPLES)]
enum Command {
    Identify(identify::Args),
    Read(read::Args),
    Ragas(ragas::Args),
    Check(check::Args),
    Search(search::Args),
    Similar(similar::Args),
    Audit(audit::Args),
    Twins(twins::Args),
    Segment(segment::Args),
    BuildCorpus(build::Args),
    Eval(eval::Args),
    Tune(tune::Args),
    Inspect(inspect::Args),
    Reproduce(reproduce::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  pakad completions bash > ~/.local/share/bash-completion/completions/pakad")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, whose first word is the program's name.
pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let command = Command::parse_from(words);
    let mut out = io::BufWriter::new(io::stdout());
    let outcome = match command {
        Command::Identify(args) => identify::run(args, &mut out),
        Command::Ragas(args) => ragas::run(args, &mut out),
        Command::Check(args) => check::run(args, &mut out),
        Command::Search(args) => search::run(args, &mut out),
        Command::Similar(args) => similar::run(args, &mut out),
        Command::Audit(args) => audit::run(args, &mut out),
        Command::BuildCorpus(args) => build::run(args, &mut out),
        Command::Eval(args) => eval::run(args, &mut out),
        Command::Tune(args) => tune::run(args, &mut out),
        Command::Inspect(args) => inspect::run(args, &mut out),
        Command::Completions { shell } => completions(shell, &mut out),
        Command::Read(args) => read::run(args, &mut out),
        Command::Twins(args) => twins::run(args, &mut out),
        Command::Segment(args) => segment::run(args, &mut out),
        Command::Reproduce(args) => reproduce::run(args, &mut out),
    };
    let flushed = out.flush();
    match outcome.and_then(|code| Ok(flushed.map(|()| code)?)) {
        Ok(code) => code,
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            warn(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn completions(shell: clap_complete::Shell, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "pakad", &mut script);
    out.write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// The artifact at `path`, or else the shipped one. It lasts as long as the process, which ends sooner for not freeing it.
fn load(path: Option<&Path>) -> anyhow::Result<&'static Identifier> {
    let Some(path) = path else { return Ok(Identifier::shipped()) };
    let identifier = crate::pipeline::load(path).context("the artifact could not be loaded")?;
    Ok(Box::leak(Box::new(identifier)))
}

/// A piece's raga or mode, in one spelling for each.
fn label(piece: &Piece) -> Option<&str> {
    let label = piece.label.as_deref()?;
    Some(Identifier::shipped().of(piece.melody().tradition).ok()?.resolve(label).unwrap_or(label))
}
