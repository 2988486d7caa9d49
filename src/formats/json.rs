//! JSON Lines, one piece to a line, and JSON files that hold one object, an array of them, or a wrapper around them.

use std::io::{BufRead, Read};
use std::ops::ControlFlow;

use serde::de::IgnoredAny;

use super::entry::{Entry, MAX_DOCUMENT_BYTES, MAX_PIECE_BYTES, Row, Sink};
use super::export::Export;
use super::places::advance;
use super::privacy::Privacy;
use super::stream;
use super::tree::Node;
use crate::notation::{Hints, ReadError};

/// `{R}G` is a grace note, so a brace alone does not make JSON.
pub(super) fn is_evident(start: &str) -> bool {
    let start = start.trim_start();
    let object = start.strip_prefix('[').unwrap_or(start).trim_start().strip_prefix('{');
    object.is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub(super) fn read(
    name: &str,
    start: &str,
    mut input: impl BufRead,
    hints: &Hints,
    each: Sink,
) -> Result<ControlFlow<()>, ReadError> {
    if is_document(start) {
        return read_document(name, &stream::text(input, MAX_DOCUMENT_BYTES)?, hints, each);
    }
    let (mut text, mut export) = (String::new(), Export::new(name, hints));
    for line in 1.. {
        text.clear();
        // A whole export may be written as one line.
        let limit = if line == 1 { MAX_DOCUMENT_BYTES } else { MAX_PIECE_BYTES };
        let read = input.by_ref().take(limit as u64 + 1).read_line(&mut text);
        // The limit may cut a character in two.
        if text.len() > limit || read.as_ref().is_err_and(|e| e.kind() == std::io::ErrorKind::InvalidData) {
            return Err(stream::too_large("row", limit).on_line(line));
        }
        if read.map_err(stream::failed)? == 0 {
            break;
        }
        // Files that were joined keep their byte order marks.
        let json = text.trim_start_matches('\u{feff}').trim_end();
        if json.is_empty() {
            continue;
        }
        export.number = export.number.max(line - 1);
        let flow = match serde_json::from_str(json) {
            Ok(node) => export.send(&node, json, (line, 1), true, each),
            Err(_) if json.starts_with("```") => ControlFlow::Continue(()),
            Err(error) => {
                // A comment may be a mark for the whole file.
                let mut privacy = Privacy::default();
                privacy.text(json);
                let is_stray_mark = privacy.is_private() && !json.starts_with(['{', '[']);
                let row = Row { number: line, line, private: true, is_stray_mark, ..Row::default() };
                each(Entry::Bad(malformed(json, &error).on_line(line)), is_stray_mark.then_some(&row))
            }
        };
        if flow.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Whether the file is an array, or has objects that run over several lines.
fn is_document(start: &str) -> bool {
    let lines = start.lines().map(str::trim).filter(|line| !line.is_empty());
    // After a comment, a document is refused once, and not line by line without its wrapper.
    let mut lines = lines.skip_while(|line| line.starts_with(['#', '/', '`']));
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let is_array = first.strip_prefix('[').is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('{'));
    is_array || first.starts_with('{') && (second.starts_with(['"', '}']) || first.ends_with(['[', '{']))
}

fn read_document(name: &str, text: &str, hints: &Hints, each: Sink) -> Result<ControlFlow<()>, ReadError> {
    // The whole is checked first, so that only an array's own punctuation can lie between the objects.
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.try_for_each(|value| value.map(drop)).map_err(|error| malformed(text, &error))?;
    let (mut at, mut place, mut export) = (0, (1, 1), Export::new(name, hints));
    loop {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || "[],".contains(c));
        place = advance(place, &text[at..text.len() - rest.len()]);
        let mut rows = serde_json::Deserializer::from_str(rest).into_iter::<Node>();
        let Some(row) = rows.next() else { return Ok(ControlFlow::Continue(())) };
        let row = row.map_err(|error| ReadError { column: None, ..malformed(rest, &error) }.on_line(place.0))?;
        let json = &rest[..rows.byte_offset()];
        let before = text[..text.len() - rest.len()].trim_end_matches([' ', '\t']);
        if export.send(&row, json, place, place.1 == 1 || before.ends_with('\n'), each).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        (at, place) = (text.len() - rest.len() + json.len(), advance(place, json));
    }
}

fn malformed(json: &str, error: &serde_json::Error) -> ReadError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = start + error.column().saturating_sub(1);
    ReadError::at(json, at..at, format!("bad JSON: {cause}"))
}
