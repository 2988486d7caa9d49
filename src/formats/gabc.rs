//! gabc files: headers, `%%` and a score, as many times over as there are.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::fields::{Field, Fields};
use super::privacy::Privacy;
use crate::notation::{self, Dialect, Hints, ReadError, mode_ending, mode_field};
use crate::{Caveat, Piece};

/// Whether a text has gabc's divider, with notes in brackets after it.
pub(super) fn is_evident(text: &str) -> bool {
    notation::gabc_divider(text).is_some_and(|divider| text[divider.end..].contains('('))
}

pub(super) fn read<'a>(
    name: &'a str,
    text: &'a str,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Piece, ReadError>> {
    let scores = Excerpt::split(text, later_scores(text));
    // A comment above a score's headers or below its last note may be meant for a neighbour, or for the whole file.
    let mut privacy = Privacy::new(hints);
    if scores.len() > 1 {
        for Excerpt { text, .. } in &scores {
            let above = text.lines().take_while(|line| key(line).is_none());
            let below = text.lines().rev().take_while(|line| line.starts_with('%') || !line.contains(')'));
            above.chain(below).for_each(|line| privacy.text(line));
        }
    }
    let is_alone = scores.len() == 1;
    scores.into_iter().map(move |score| read_score(&score.id(name, is_alone), score, privacy.clone(), hints))
}

/// Where each score but the first starts: at the first header on the way to the next `%%`.
fn later_scores(text: &str) -> Vec<usize> {
    let (mut starts, mut header, mut in_score) = (Vec::new(), None, false);
    for line in notation::lines(text.as_bytes()) {
        let words = text[line.clone()].trim();
        if words == "%%" {
            starts.extend(header.take());
            in_score = true;
        } else if in_score && header.is_none() && is_header(words) {
            header = Some(line.start);
        }
    }
    starts
}

/// The key of a line that opens as a header does, and what follows its colon.
fn key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once([':', '：'])?;
    let key = key.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    is_key.then_some((key, rest))
}

/// A syllable may end in a colon too, but then its notes follow.
fn is_header(line: &str) -> bool {
    key(line).is_some_and(|(key, rest)| {
        !key.contains(' ') && (!rest.contains('(') || rest.split('%').next().unwrap_or(rest).trim_end().ends_with(';'))
    })
}

/// The end of a header's value, and of the semicolons that close it.
fn value_end(rest: &str) -> Option<(usize, usize)> {
    rest.match_indices(';').find_map(|(at, _)| {
        let end = at + 1 + usize::from(rest[at + 1..].starts_with(';'));
        let after = rest[end..].trim_start_matches([' ', '\t']);
        let near = &after[..after.floor_char_boundary(32)];
        let is_end = after.is_empty()
            || after.starts_with(['\n', '\r', '%'])
            || key(near).is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_lowercase() || c == '-'));
        is_end.then_some((at, end))
    })
}

struct Header<'a> {
    at: usize,
    key: &'a str,
    value: &'a str,
}

/// A value runs over lines until `;;`. One that has lost its semicolon ends with its line.
fn headers(text: &str) -> Vec<Header<'_>> {
    let (mut headers, mut at) = (Vec::new(), 0);
    // The next place where a value could end, which is kept so that no text is searched twice.
    let mut close = Some((0, 0));
    let mut line_end = 0;
    while at < text.len() {
        if at >= line_end {
            line_end = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length);
        }
        let Some((key, rest)) = key(&text[at..line_end]) else {
            at = line_end + 1;
            continue;
        };
        let start = line_end - rest.len();
        if close.is_some_and(|(value, _)| value < start) {
            close = value_end(&text[start..]).map(|(value, end)| (start + value, start + end));
        }
        let (value, end) =
            close.filter(|&(value, end)| value < line_end || end == value + 2).unwrap_or((line_end, line_end));
        headers.push(Header { at, key, value: text[start..value].trim() });
        at = end;
    }
    headers
}

fn read_score(id: &str, score: Excerpt, mut privacy: Privacy, hints: &Hints) -> Result<Piece, ReadError> {
    let text = score.text;
    privacy.text(text);
    privacy.verdict().map_err(|error| {
        let line = notation::lines(text.as_bytes()).nth(error.line.unwrap_or(1) - 1);
        score.place(line.map_or(0, |line| line.start), error)
    })?;
    // With no divider, the headers are the lines that look like them.
    let divider = notation::gabc_divider(text);
    let loose: Vec<Range<usize>> = match divider {
        Some(_) => Vec::new(),
        None => notation::lines(text.as_bytes()).filter(|line| is_header(&text[line.clone()])).collect(),
    };
    let headers = headers(&text[..divider.map_or(loose.last().map_or(0, |line| line.end), |divider| divider.start)]);
    let all = |key: &'static str| {
        let named = headers.iter().filter(move |header| header.key.eq_ignore_ascii_case(key));
        named.map(|header| header.value).filter(|value| !value.is_empty())
    };

    let mut fields = Fields::under(privacy);
    fields.dialect = Some(Dialect::Gabc);
    // A value of several lines is one value, however the line-by-line search took it.
    headers.iter().filter(|it| it.value.contains('\n')).for_each(|it| fields.privacy.field(it.key, it.value));
    for &Header { at, key, value } in &headers {
        if let Some(field) = Field::named(key).filter(|field| !field.is_melody()) {
            fields.set(field, value).map_err(|error| fields.privacy.guard(score.place(at, error)))?;
        }
    }
    let mut piece = fields.piece(id, hints, |hints| score.read(&loose, hints))?;

    let mut terms: Vec<_> = all("gabc-copyright").chain(all("score-copyright")).collect();
    terms.dedup();
    piece.licence = piece.licence.or_else(|| (!terms.is_empty()).then(|| terms.join("; ")));
    let annotation = annotated_mode(all("annotation"));
    if let Some(annotation) = &annotation
        && all("mode").next().is_none()
    {
        (piece.label, piece.caveat) = mode_field(annotation);
    }
    let modified = all("mode-modifier").next().zip(piece.label.as_ref()).map(|(it, mode)| format!("{mode} {it}"));
    if modified.as_ref().is_some_and(|field| mode_field(field).1 == Some(Caveat::Transposed)) {
        piece.caveat = Some(Caveat::Transposed);
    }
    let agreeing = annotation.filter(|annotation| mode_field(annotation).0 == piece.label);
    piece.ending = all("mode-differentia").next().map(untagged).or(piece.ending);
    piece.ending = piece.ending.or_else(|| modified.iter().chain(&agreeing).find_map(|field| mode_ending(field)));
    Ok(piece)
}

/// The annotation that gives the mode, if only one can. Books print the mode above the first letter, under the genre.
fn annotated_mode<'a>(annotations: impl Iterator<Item = &'a str>) -> Option<String> {
    let (mut with_ending, mut bare) = (Vec::new(), Vec::new());
    for (index, annotation) in annotations.map(untagged).enumerate() {
        // In `Ant. 2` the number may count the antiphons, but in `Ant. 2 D` it is the mode.
        let mut tails = std::iter::once(0).chain(annotation.match_indices(' ').map(|(at, _)| at + 1)).take(4);
        let has_ending =
            |&at: &usize| mode_field(&annotation[at..]).0.is_some() && mode_ending(&annotation[at..]).is_some();
        if let Some(at) = tails.find(has_ending) {
            with_ending.push(annotation[at..].to_owned());
        } else if mode_field(&annotation).0.is_some() && (index > 0 || !annotation.starts_with("V.")) {
            bare.push(annotation);
        }
    }
    let mut found = if with_ending.is_empty() { bare } else { with_ending };
    found.pop().filter(|_| found.is_empty())
}

/// A header's value without its tags, such as `<sc>`.
fn untagged(value: &str) -> String {
    let mut parts = value.split('<');
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('>').map_or(part, |(_, after)| after))).collect()
}
