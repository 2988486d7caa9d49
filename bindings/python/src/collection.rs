//! Searches a collection, and aligns melodies.

use std::sync::Arc;

use pakad::api::{Columns, Error};
use pakad::search::{self, Found, Relative, Relatives, SimilarOptions};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde::Serialize;

use crate::batch::{Collector, Question, ask, ask_each};
use crate::errors::{exception, invalid};
use crate::identifier::Identifier;
use crate::piece::Piece;
use crate::record::{Records, record};
use crate::request::{Reader, request};
use crate::worker;

#[pyclass(frozen, module = "pakad._core")]
pub struct Collection(Arc<search::Collection>);

/// A phrase, the options of the search, and how to read the phrase.
type Query<'py> = (String, Bound<'py, PyDict>, Bound<'py, PyDict>);

impl Collection {
    /// Searches, and keeps what `keep` makes of the result.
    fn find<'a, T: Send>(&'a self, query: Query, keep: impl FnOnce(Found<'a>) -> T + Send) -> PyResult<T> {
        let (py, phrase, options, read) = (query.1.py(), &query.0, request(&query.1)?, request(&query.2)?);
        py.detach(|| self.0.search_with(phrase, &options, &read).map(keep)).map_err(exception)
    }
}

struct Similar<'a> {
    collection: &'a search::Collection,
    options: SimilarOptions,
    with_columns: bool,
}

/// The core's reply, whose relatives may have their columns too.
#[derive(Serialize)]
struct Reply<'a> {
    #[serde(flatten)]
    rest: Relatives<'a>,
    similar: Vec<WithColumns<'a>>,
}

#[derive(Serialize)]
struct WithColumns<'a> {
    #[serde(flatten)]
    relative: Relative<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<Columns<'a>>,
}

impl Question for Similar<'_> {
    fn reply<'a>(&'a self, piece: &'a pakad::Piece) -> Result<impl Serialize + Send + 'a, Error> {
        let mut rest = self.collection.similar(piece, &self.options);
        let with =
            |relative: Relative<'a>| WithColumns { columns: self.with_columns.then_some(relative.columns), relative };
        Ok(Reply { similar: rest.similar.drain(..).map(with).collect(), rest })
    }
}

#[pymethods]
impl Collection {
    #[new]
    fn new(py: Python, pieces: Vec<Piece>, identifier: &Identifier) -> PyResult<Self> {
        let identifier = identifier.clone();
        worker::run(py, move |_| {
            let pieces = pieces.into_iter().map(|piece| Arc::unwrap_or_clone(piece.0)).collect();
            Ok(Self(search::Collection::new(pieces, identifier.whole()).into()))
        })
    }

    fn matches<'py>(&self, py: Python<'py>, query: Query) -> PyResult<Bound<'py, PyList>> {
        let found = self.find(query, |found| found)?;
        let (mut matches, collector, rows) = (found.matches(), Collector::new(py)?, PyList::empty(py));
        let mut records = Records::new(py, matches.len());
        while matches.len() > 0 {
            collector.paused(|| matches.by_ref().take(1000).try_for_each(|it| rows.append(records.make(&it)?)))?;
            py.check_signals()?;
        }
        Ok(rows)
    }

    fn summary<'py>(&self, py: Python<'py>, query: Query) -> PyResult<Bound<'py, PyAny>> {
        record(py, &self.find(query, |found| found.summary())?)
    }

    fn remarks(&self, query: Query) -> PyResult<Vec<String>> {
        self.find(query, |found| found.remarks())
    }

    fn draw(&self, query: Query, most: usize) -> PyResult<String> {
        self.find(query, |found| pakad::draw::svg(found.staves().take(most)))
    }

    fn similar<'py>(
        &self,
        item: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        with_columns: bool,
        reader: Reader,
    ) -> PyResult<Bound<'py, PyAny>> {
        ask(&Similar { collection: &self.0, options: request(options)?, with_columns }, item, &reader)
    }

    fn similar_each<'py>(
        &self,
        items: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        with_columns: bool,
        reader: Reader,
        past_errors: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        let question = Similar { collection: &self.0, options: request(options)?, with_columns };
        ask_each(&question, items, &reader, past_errors)
    }

    /// As JSON, since a job that can be abandoned may lend nothing.
    fn families(&self, py: Python, options: &Bound<PyDict>) -> PyResult<String> {
        let (collection, options) = (self.0.clone(), request(options)?);
        worker::run(py, move |_| {
            serde_json::to_string(&collection.families(&options).map_err(exception)?).map_err(invalid)
        })
    }
}

/// The alignment, and the same as text.
#[pyfunction]
pub fn align(py: Python<'_>, a: Piece, b: Piece) -> PyResult<(Bound<'_, PyAny>, String)> {
    let alignment = py.detach(|| search::align(a.0.melody(), b.0.melody()));
    Ok((record(py, &alignment)?, alignment.to_string()))
}
