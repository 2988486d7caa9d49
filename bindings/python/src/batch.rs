//! Asks the same of many melodies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pakad::api::Error;
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;
use serde::Serialize;

use crate::errors::{exception, item_exception};
use crate::input::Input;
use crate::record::{Records, record};
use crate::request::Reader;
use crate::worker;

/// Melodies are taken in rounds of about this long, so Ctrl-C is soon heard, and the replies are still in the cache when
/// Python's are made of them.
const ROUND: Duration = Duration::from_millis(4);

/// Something to ask of a piece.
pub trait Question: Sync {
    fn reply<'a>(&'a self, piece: &'a pakad::Piece) -> Result<impl Serialize + Send + 'a, Error>;

    /// Whether even one reply runs in parallel, and so needs [threads of its own](worker::threads).
    fn is_parallel(&self) -> bool {
        false
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Row<T> {
    Reply(T),
    Failed { error: Error },
}

/// Python's garbage collector. Its functions are looked up once, since even that may set it off.
pub struct Collector<'py>([Bound<'py, PyAny>; 3]);

impl<'py> Collector<'py> {
    pub fn new(py: Python<'py>) -> PyResult<Self> {
        let gc = py.import("gc")?;
        Ok(Self([gc.getattr("isenabled")?, gc.getattr("disable")?, gc.getattr("enable")?]))
    }

    /// Replies hold no cycles, yet it would walk them over and over as they pile up. `job` must run no Python code, so
    /// that no other thread finds it off.
    pub fn paused<T>(&self, job: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
        let [is_on, stop, start] = &self.0;
        if !is_on.call0()?.is_truthy()? {
            return job();
        }
        let outcome = stop.call0().and_then(|_| job());
        start.call0().and(outcome)
    }
}

/// A reply borrows its piece, which `slot` keeps.
fn reply<'a, Q: Question>(
    question: &'a Q,
    input: &Input,
    reader: &Reader,
    slot: &'a mut Option<Arc<pakad::Piece>>,
) -> Result<impl Serialize + Send + use<'a, Q>, Error> {
    question.reply(slot.insert(input.piece(&reader.hints)?))
}

/// The reply for one melody.
pub fn ask<'py>(question: &impl Question, item: &Bound<'py, PyAny>, reader: &Reader) -> PyResult<Bound<'py, PyAny>> {
    let (py, input, mut piece) = (item.py(), Input::one(item, reader)?, None);
    let job = |slot| reply(question, &input, reader, slot);
    let reply =
        if question.is_parallel() { worker::finish(py, || job(&mut piece))? } else { py.detach(|| job(&mut piece)) };
    record(py, &reply.map_err(exception)?)
}

/// The reply for each melody, on all cores. A bad one raises, or else has its error in place of a reply.
pub fn ask_each<'py>(
    question: &impl Question,
    items: &Bound<'py, PyAny>,
    reader: &Reader,
    past_errors: bool,
) -> PyResult<Bound<'py, PyList>> {
    let (py, inputs, threads) = (items.py(), Input::all(items, reader)?, worker::threads()?);
    let (mut records, rows) = (Records::new(py, inputs.len()), PyList::empty(py));
    let (collector, mut size) = (Collector::new(py)?, threads.current_num_threads());
    while rows.len() < inputs.len() {
        let (start, round) = (Instant::now(), &inputs[rows.len()..inputs.len().min(rows.len() + size)]);
        let mut pieces = vec![None; round.len()];
        let slots = round.par_iter().zip(&mut pieces);
        let replies = slots.map(|(input, slot)| reply(question, input, reader, slot));
        let replies: Vec<_> = py.detach(|| threads.install(|| replies.collect()));
        size = if start.elapsed() < ROUND { size * 2 } else { (size / 2).max(threads.current_num_threads()) };
        let failure = replies.iter().zip(rows.len()..).find_map(|(reply, index)| Some((reply.as_ref().err()?, index)));
        if let Some((error, index)) = failure.filter(|_| !past_errors) {
            return Err(item_exception(error.clone(), Some(index)));
        }
        let mut made = replies.into_iter().map(|reply| reply.map_or_else(|error| Row::Failed { error }, Row::Reply));
        collector.paused(|| made.try_for_each(|row| rows.append(records.make(&row)?)))?;
        py.check_signals()?;
    }
    Ok(rows)
}
