//! The jobs of an instance that holds a collection. A reply names a piece by its place too, since ids may repeat.

use pakad::api::{ErrorKind, IdentifyOptions, ReadOptions};
use pakad::check::{self, CheckOptions};
use pakad::notation::Hints;
use pakad::search::{Collection, FamilyOptions, SearchOptions, SimilarOptions};
use pakad::{Piece, draw};
use serde::{Deserialize, Serialize};

use crate::corpus::Corpus;
use crate::host::{self, Incoming, Stop};
use crate::input::{Input, Places};
use crate::request::Answered;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    /// The place of the piece that is meant.
    place: usize,
    /// How many matches to spell out.
    most: Option<usize>,
    /// Whether to draw them.
    svg: bool,
    piece: bool,
    search: SearchOptions,
    similar: SimilarOptions,
    families: FamilyOptions,
}

#[derive(Serialize)]
struct Placed<T> {
    piece: usize,
    #[serde(flatten)]
    reply: T,
}

#[derive(Serialize)]
struct Searched<M, S> {
    count: usize,
    matches: M,
    summary: S,
    remarks: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
}

pub fn respond(
    job: &str,
    json: &[u8],
    input: &Input,
    options: &ReadOptions,
    check: &CheckOptions,
    collection: &Collection,
    corpus: &Corpus,
) -> Result<(), Stop> {
    let request: Request = serde_json::from_slice(json)?;
    let piece = &collection.pieces()[request.place];
    let identifier = || corpus.ready_for(piece.melody().tradition);
    let relatives = |piece: &Piece| {
        let found = collection.similar(piece, &request.similar);
        host::value((&found, found.similar.iter().map(|it| it.piece).collect::<Vec<_>>()))
    };
    match job {
        "search" => {
            let (found, most) = (
                collection.search_with(&Incoming::text(), &request.search, options)?,
                request.most.unwrap_or(usize::MAX),
            );
            host::value(Searched {
                count: found.matches().len(),
                matches: found
                    .matches()
                    .take(most)
                    .map(|reply| Placed { piece: reply.piece, reply })
                    .collect::<Vec<_>>(),
                summary: found.summary(),
                remarks: found.remarks(),
                svg: request.svg.then(|| draw::svg(found.staves().take(most))),
            })
        }
        "similar" => relatives(piece),
        "similar-to" => input.each(&Hints { keep_columns: true, ..options.hints() }, &mut |piece, _| relatives(&piece)),
        "families" => {
            let members = collection.families(&request.families)?;
            members.iter().try_for_each(|reply| host::value(Placed { piece: reply.piece, reply }))
        }
        "check-piece" => host::value(check::check(identifier()?, piece, check)?),
        "identify-piece" => {
            let answer = serde_json::from_slice::<IdentifyOptions>(json)?.answer(identifier()?, piece)?;
            host::value(Answered { answer, piece: request.piece.then(|| Places::default().reply(piece)) })
        }
        _ => Err(Stop::failed(ErrorKind::Usage, format_args!("unknown job {job}"))),
    }
}
