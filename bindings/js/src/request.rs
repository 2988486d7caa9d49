//! The jobs that JavaScript can ask for. A request is one object, from which each part takes its own fields.

use pakad::Answer;
use pakad::api::{self, IdentifyOptions, PieceReply, ReadOptions};
use pakad::notation::Hints;
use serde::{Deserialize, Serialize};

use crate::State;
use crate::host::{self, Incoming, Stop};
use crate::input::Input;

#[derive(Deserialize)]
struct Request {
    job: String,
    /// Whether the app has artifacts of its own.
    own: bool,
    /// Whether each answer comes with its piece.
    #[serde(default)]
    piece: bool,
}

#[derive(Serialize)]
pub struct Answered<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece: Option<PieceReply<'a>>,
}

pub fn respond(json: &[u8], state: &mut State) -> Result<(), Stop> {
    let request: Request = serde_json::from_slice(json)?;
    let (input, options): (Input, ReadOptions) = (serde_json::from_slice(json)?, serde_json::from_slice(json)?);
    let hints = Hints { keep_columns: true, ..options.hints() };
    let corpus = &mut state.corpus;
    corpus.is_own = request.own;
    match request.job.as_str() {
        "load" => corpus.load(&Incoming::bytes()),
        "read" => input.each(&hints, &mut |piece, places| host::value(places.reply(&piece))),
        "identify" => {
            let asked: IdentifyOptions = serde_json::from_slice(json)?;
            input.each(&hints, &mut |piece, places| {
                let identifier = corpus.ready_for(piece.melody().tradition)?;
                let answer = asked.answer(identifier, &piece).map_err(|error| input.naming(&piece, error))?;
                host::value(Answered { answer, piece: request.piece.then(|| places.reply(&piece)) })
            })
        }
        "raga" => host::value(corpus.of(options.tradition)?.raga(&Incoming::text())),
        "ragas" => {
            let name = Some(Incoming::text()).filter(|name| !name.is_empty());
            let tradition = options.tradition.or(Some(corpus.usual()?).filter(|_| name.is_none()));
            host::value(api::ragas(corpus.with_tables()?, name.as_deref(), tradition)?)
        }
        "suggest" => host::value(corpus.of(options.tradition)?.suggest(&Incoming::text())),
        "manifest" => host::value(corpus.of(options.tradition)?.manifest()),
        #[cfg(feature = "full")]
        job => crate::full::respond(job, json, &input, &options, state),
        #[cfg(not(feature = "full"))]
        _ => Err(Stop::Needs(host::Need::Full)),
    }
}
