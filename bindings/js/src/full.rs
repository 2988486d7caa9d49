//! The jobs that only the full module does.

use pakad::api::{Error, ErrorKind, ReadOptions};
use pakad::check::{self, CheckOptions};
use pakad::notation::Hints;
use pakad::search::{self, Collection};
use pakad::{Identifier, Piece, Tradition, formats};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::collection;
use crate::corpus::Corpus;
use crate::host::{self, Incoming, Stop};
use crate::input::Input;

#[derive(Default)]
pub struct State {
    /// The pieces that wait to become examples or a collection.
    gathered: Vec<Piece>,
    collection: Option<Collection>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    check: CheckOptions,
    /// Two names or two texts.
    pair: [String; 2],
}

pub fn respond(
    job: &str,
    json: &[u8],
    input: &Input,
    options: &ReadOptions,
    state: &mut crate::State,
) -> Result<(), Stop> {
    let crate::State { corpus, full: State { gathered, collection } } = state;
    let Request { check, pair: [a, b] } = serde_json::from_slice(json)?;
    let hints = Hints { keep_columns: true, keep_places: true, ..options.hints() };
    match (job, &*collection) {
        ("convert", _) => {
            let files = formats::convert(input.file.as_deref().unwrap_or_default(), &Incoming::bytes())?;
            files.iter().try_for_each(|file| host::value(json!({ "name": file.name, "text": file.text })))
        }
        ("check", _) => input.each(&hints, &mut |piece, _| {
            let checked = check::check(corpus.ready_for(piece.melody().tradition)?, &piece, &check);
            host::value(checked.map_err(|error| naming(input, &piece, error))?)
        }),
        ("compare", _) => host::value(check::compare(corpus.with_tables()?, [&a, &b], options.tradition)?),
        ("align", _) => {
            let (a, b) = (formats::read_text(&a, &hints)?, formats::read_text(&b, &hints)?);
            host::value(search::align(a.melody(), b.melody()))
        }
        ("gather", _) => input.each(&hints, &mut |piece, _| {
            host::value(&piece.id)?;
            gathered.push(piece);
            Ok(())
        }),
        ("examples", _) => add_examples(corpus, gathered),
        ("entries", _) => add_entries(corpus, serde_json::from_slice(&Incoming::bytes())?),
        ("collect", _) => {
            let identifier = ready_for_all(corpus, gathered)?;
            *collection = Some(Collection::new(std::mem::take(gathered), identifier));
            Ok(())
        }
        (_, Some(pieces)) => collection::respond(job, json, input, options, &check, pieces, corpus),
        (_, None) => Err(Stop::failed(ErrorKind::Usage, format_args!("unknown job {job}"))),
    }
}

/// Says which piece of a file an error is about.
fn naming(input: &Input, piece: &Piece, mut error: Error) -> Error {
    if input.file.is_some() {
        let id = pakad::escape::terminal(&piece.id);
        (error.message, error.file) = (format!("{id}: {}", error.message), Some(piece.id.clone()));
    }
    error
}

fn ready_for_all<'a>(corpus: &'a Corpus, pieces: &[Piece]) -> Result<&'a Identifier, Stop> {
    let none = Err(Stop::failed(ErrorKind::Read, "no pieces were found"));
    pieces.iter().try_fold(none, |_, piece| corpus.ready_for(piece.melody().tradition).map(Ok))?
}

/// Sends the ids of the pieces that could not be used.
fn add_examples(corpus: &mut Corpus, gathered: &mut Vec<Piece>) -> Result<(), Stop> {
    let identifier = ready_for_all(corpus, gathered)?;
    let pieces = std::mem::take(gathered);
    let (grown, unused) = identifier.with(&pieces);
    corpus.replace(grown);
    unused.iter().try_for_each(|piece| host::value(&piece.id))
}

fn add_entries(corpus: &mut Corpus, entries: Vec<Value>) -> Result<(), Stop> {
    let identifier = corpus.ready_for(Tradition::Raga)?;
    // An entry with a thaat is Hindustani, so the other table need not be fetched for it.
    let identifier =
        if entries.iter().all(|it| it.get("thaat").is_some()) { identifier } else { corpus.with_tables()? };
    let placed = entries.into_iter().enumerate().map(|(at, entry)| (format!("entry {}", at + 1), entry));
    let changed = identifier.with_entries(placed.collect());
    corpus.replace(changed.map_err(|problems| Stop::failed(ErrorKind::Build, problems.join("\n")))?);
    Ok(())
}
