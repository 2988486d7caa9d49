//! JSON Lines, one piece to a line, and JSON files that hold one object or an array of them.

use std::io::{BufRead, Read};
use std::ops::ControlFlow;

use serde::de::IgnoredAny;

use super::entry::{Entry, MAX_DOCUMENT_BYTES, MAX_PIECE_BYTES, Sink};
use super::fields::{Field, Fields, advance};
use super::privacy::Key;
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
    let mut text = String::new();
    for line in 1.. {
        text.clear();
        let read = input.by_ref().take(MAX_PIECE_BYTES as u64 + 1).read_line(&mut text);
        // The limit may cut a character in two.
        if text.len() > MAX_PIECE_BYTES || read.as_ref().is_err_and(|e| e.kind() == std::io::ErrorKind::InvalidData) {
            return Err(stream::too_large("row", MAX_PIECE_BYTES).on_line(line));
        }
        if read.map_err(stream::failed)? == 0 {
            break;
        }
        // Files that were joined keep their byte order marks.
        let json = text.trim_start_matches('\u{feff}').trim_end();
        if json.is_empty() {
            continue;
        }
        let flow = match serde_json::from_str(json) {
            Ok(node) => send(&node, &format!("{name}:{line}"), json, (line, (line, 1)), hints, each),
            Err(error) => each(Entry::Bad(malformed(json, &error).on_line(line)), None),
        };
        if flow.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Whether the file is an array, or has objects that run over several lines.
fn is_document(start: &str) -> bool {
    let mut lines = start.lines().map(str::trim).filter(|line| !line.is_empty());
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let is_array = first.strip_prefix('[').is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('{'));
    is_array || first.starts_with('{') && second.starts_with(['"', '}'])
}

fn read_document(name: &str, text: &str, hints: &Hints, each: Sink) -> Result<ControlFlow<()>, ReadError> {
    // The whole is checked first, so that only an array's own punctuation can lie between the objects.
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.try_for_each(|value| value.map(drop)).map_err(|error| malformed(text, &error))?;
    let (mut at, mut place, mut number) = (0, (1, 1), 0);
    loop {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || "[],".contains(c));
        place = advance(place, &text[at..text.len() - rest.len()]);
        let mut rows = serde_json::Deserializer::from_str(rest).into_iter::<Node>();
        let Some(row) = rows.next() else { return Ok(ControlFlow::Continue(())) };
        let row = row.map_err(|error| ReadError { column: None, ..malformed(rest, &error) }.on_line(place.0))?;
        let json = &rest[..rows.byte_offset()];
        // Objects that share a line need their columns to tell them apart.
        let id = match place.1 > 1 && !text[..text.len() - rest.len()].trim_end_matches([' ', '\t']).ends_with('\n') {
            true => format!("{name}:{}:{}", place.0, place.1),
            false => format!("{name}:{}", place.0),
        };
        number += 1;
        if send(&row, &id, json, (number, place), hints, each).is_break() {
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

/// Sends on the entry for one object. `json` is its own text, which starts at `place`.
fn send(
    node: &Node,
    id: &str,
    json: &str,
    (number, place): (usize, (usize, usize)),
    hints: &Hints,
    each: Sink,
) -> ControlFlow<()> {
    let Node::Object(members) = node else {
        let error =
            ReadError { column: Some(place.1), ..ReadError::new("bad JSON: expected an object for each piece") };
        return each(Entry::Bad(error.on_line(place.0)), None);
    };
    let mut fields = Fields::default();
    let (mut fault, mut has_melody) = (None, false);
    for (key, value) in members {
        match value {
            Node::Text(text) => fields.privacy.field(key, text),
            _ => fields.privacy.node(Key::of_field(key), key, value),
        }
        let Some(field) = Field::named(key) else { continue };
        has_melody |= field.is_melody();
        let set = match value {
            Node::Text(text) => fields.set(field, text),
            Node::Null => Ok(()),
            _ => Err(ReadError::new(format!("{key} must be a string"))),
        };
        fault = fault.or(set.err());
    }
    let mut row = fields.place(number, place.0, hints);
    if !has_melody {
        row.is_stray_mark = fields.privacy.is_private() && row.id.is_none();
        fault = Some(ReadError::new("this object has no field named notation or volpiano"));
    }
    let entry = match fault {
        Some(error) => Entry::Bad(error.on_line(place.0)),
        None => fields.row(id, place.0, hints, |field, at| {
            let (key, _) = members.iter().find(|(key, _)| Field::named(key) == Some(field))?;
            Some(advance(place, &json[..locate(json, key, at)?]))
        }),
    };
    each(entry, Some(&row))
}

/// The byte of `json` that spells byte `at` of the string under `key`.
fn locate(json: &str, key: &str, at: usize) -> Option<usize> {
    let key = format!("\"{key}\"");
    let mut values = json.match_indices(&key).map(|(start, _)| json[start + key.len()..].trim_start());
    let mut rest = values.find_map(|rest| rest.strip_prefix(':')?.trim_start().strip_prefix('"'))?;
    let mut decoded = 0;
    while decoded < at {
        let first = rest.chars().next()?;
        let (spelled, length) = match rest.strip_prefix("\\u") {
            // Each half of a surrogate pair stands for two bytes.
            Some(hex) => (6, char::from_u32(u32::from_str_radix(hex.get(..4)?, 16).ok()?).map_or(2, char::len_utf8)),
            None if first == '\\' => (2, 1),
            None => (first.len_utf8(), first.len_utf8()),
        };
        rest = rest.get(spelled..)?;
        decoded += length;
    }
    Some(json.len() - rest.len())
}
