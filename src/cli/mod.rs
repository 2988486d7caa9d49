//! The command line. Each command has a file with its flags and its `run`.

mod input;
mod read;
mod reproduce;
mod segment;
mod twins;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Names the raga or church mode of a notated melody
#[derive(Parser)]
#[command(name = "pakad", version)]
enum Command {
    Read(read::Args),
    Twins(twins::Args),
    Segment(segment::Args),
    Reproduce(reproduce::Args),
}

/// Runs a command line, whose first word is the program's name.
pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let command = Command::parse_from(words);
    let mut out = io::BufWriter::new(io::stdout());
    let outcome = match command {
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

/// Writes to standard error, with users' text made harmless. A closed stream is no reason to stop.
fn warn(message: impl std::fmt::Display) {
    for line in message.to_string().lines() {
        let _ = writeln!(io::stderr(), "{}", crate::escape::terminal(line));
    }
}

/// Writes one line of `--json` output.
fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
