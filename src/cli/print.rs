//! The ways of printing that the commands share.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use crate::draw::{Staff, svg};
use crate::escape::terminal;
use crate::pipeline::Output;

/// A probability as a percentage that never rounds to certainty either way.
pub(super) fn percent(probability: f32) -> String {
    match 100.0 * probability {
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

/// Writes to standard error, with users' text made harmless. A closed stream is no reason to stop.
pub(super) fn warn(message: impl Display) {
    for line in message.to_string().lines() {
        let _ = writeln!(io::stderr(), "{}", terminal(line));
    }
}

/// Writes one line of `--json` output.
pub(super) fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Some notes as people count them, from 1, with the first one's line and column.
pub(super) fn place(notes: Range<usize>, in_text: Option<(u32, u32)>) -> String {
    let notes = if notes.len() == 1 {
        format!("note {}", notes.end)
    } else {
        format!("notes {}-{}", notes.start + 1, notes.end)
    };
    in_text.map_or_else(|| notes.clone(), |(line, column)| format!("{notes} (line {line}, column {column})"))
}

pub(super) fn indented(out: &mut dyn Write, spaces: usize, lines: impl Display) -> io::Result<()> {
    lines.to_string().lines().try_for_each(|line| writeln!(out, "{}", format!("{:spaces$}{line}", "").trim_end()))
}

/// Writes the picture that `--svg` asks for, of no more staves than a viewer can show.
pub(super) fn draw_staves<'a>(
    picture: &Output,
    staves: impl ExactSizeIterator<Item = Staff<'a>>,
) -> anyhow::Result<()> {
    const MOST: usize = 200;
    if staves.len() > MOST {
        warn(format_args!("the picture has the first {MOST} of {}", staves.len()));
    }
    Ok(picture.write(svg(staves.take(MOST)).as_bytes())?)
}
