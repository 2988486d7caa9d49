//! The jobs that JavaScript can ask for.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::OnceLock;

use pakad::formats::{self, Entry};
use pakad::notation::Hints;
use pakad::{Identifier, Piece, ReadError};
use serde::Deserialize;

use crate::reading::PieceAsRead;
use crate::reply::{Failure, Reply};

static IDENTIFIER: OnceLock<Identifier> = OnceLock::new();

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    Load,
    Read,
    Identify,
    Raga,
    Suggest,
    Manifest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    job: Job,
    /// The name of the file that the input is. Without one, the input is text.
    file: Option<String>,
    top: Option<usize>,
    limit: Option<usize>,
    tradition: Option<String>,
    dialect: Option<String>,
    tonic: Option<String>,
    flat_scope: Option<String>,
}

pub fn respond(request: &[u8], input: &[u8]) -> Vec<u8> {
    let mut reply = Reply::default();
    let request = serde_json::from_slice::<Request>(request).map_err(Failure::usage);
    if let Err(failure) = request.and_then(|request| request.run(input, &mut reply)) {
        reply.error(failure);
    }
    reply.finish()
}

fn text(input: &[u8]) -> &str {
    str::from_utf8(input).expect("JavaScript encodes strings as UTF-8")
}

impl Request {
    fn run(&self, input: &[u8], reply: &mut Reply) -> Result<(), Failure> {
        let identifier = || IDENTIFIER.get().expect("JavaScript loads the corpus first");
        match self.job {
            Job::Load => _ = IDENTIFIER.set(Identifier::from_bytes(input)?),
            Job::Read => {
                let text = self.file.is_none().then(|| text(input));
                self.each(input, reply, &|piece, reply| {
                    reply.value(PieceAsRead::new(piece, text));
                    Ok(())
                })?;
            }
            Job::Identify => self.each(input, reply, &|piece, reply| {
                identifier().answer(piece, self.top.unwrap_or(5)).map(|answer| reply.value(answer))
            })?,
            Job::Raga => reply.value(identifier().raga(text(input))),
            Job::Suggest => reply.value(identifier().suggest(text(input))),
            Job::Manifest => reply.value(identifier().manifest()),
        }
        Ok(())
    }

    /// Has `answer` reply for each piece of the input.
    fn each(&self, input: &[u8], reply: &mut Reply, answer: Answerer) -> Result<(), Failure> {
        let hints = self.hints()?;
        let Some(name) = &self.file else {
            return Ok(answer(&formats::read_text(text(input), &hints)?, reply)?);
        };
        let mut pieces = 0;
        let _ = formats::read(name, input, &hints, |entry| {
            match entry {
                Entry::Piece(piece) => {
                    pieces += 1;
                    answer(&piece, reply).unwrap_or_else(|error| reply.error(error.in_file(&piece.id)));
                }
                Entry::Skipped(reason) => reply.skipped(reason),
                Entry::Bad(error) => reply.error(error),
            }
            if Some(pieces) == self.limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(())
    }

    fn hints(&self) -> Result<Hints, Failure> {
        fn parse<T: FromStr<Err = String>>(name: Option<&str>) -> Result<Option<T>, Failure> {
            name.map(str::parse).transpose().map_err(Failure::usage)
        }
        Ok(Hints {
            tradition: parse(self.tradition.as_deref())?,
            dialect: parse(self.dialect.as_deref())?,
            tonic: parse(self.tonic.as_deref())?,
            flat_scope: parse(self.flat_scope.as_deref())?.unwrap_or_default(),
            ..Hints::default()
        })
    }
}

type Answerer<'a> = &'a dyn Fn(&Piece, &mut Reply) -> Result<(), ReadError>;
