//! Identifies pieces, and tells what an artifact holds.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use pakad::api::{self, Error, IdentifyOptions};
use pakad::check::{self, CheckOptions};
use pakad::{Tradition, pipeline};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyList};
use serde::Serialize;

use crate::batch::{Question, ask, ask_each};
use crate::errors::{exception, invalid, unbuildable, unloadable};
use crate::piece::Piece;
use crate::record::record;
use crate::request::{Reader, request};
use crate::worker;

#[derive(FromPyObject)]
enum Artifact {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

impl Artifact {
    fn load(&self) -> PyResult<pakad::Identifier> {
        match self {
            Self::Bytes(bytes) => pakad::Identifier::from_bytes(bytes).map_err(exception),
            Self::Path(path) => pipeline::load(path).map_err(unloadable),
        }
    }
}

#[pyclass(frozen, module = "pakad._core")]
#[derive(Clone, Default)]
pub struct Identifier {
    /// `None` stands for the shipped artifacts.
    loaded: Option<Arc<pakad::Identifier>>,
    /// The tradition that it describes, if not its first artifact's.
    tradition: Option<Tradition>,
    /// Whether it has a user's own pieces.
    #[pyo3(get)]
    has_examples: bool,
}

impl Identifier {
    /// What answers pieces of every tradition.
    pub fn whole(&self) -> &pakad::Identifier {
        self.loaded.as_deref().unwrap_or_else(|| pakad::Identifier::shipped())
    }

    fn described(&self) -> PyResult<&pakad::Identifier> {
        self.tradition.map_or(Ok(self.whole()), |tradition| self.whole().of(tradition).map_err(exception))
    }

    fn remade(&self, identifier: pakad::Identifier) -> Self {
        Self { loaded: Some(identifier.into()), ..*self }
    }
}

struct Identify<'a>(&'a Identifier, IdentifyOptions);

impl Question for Identify<'_> {
    fn reply<'a>(&'a self, piece: &'a pakad::Piece) -> Result<impl Serialize + Send + 'a, Error> {
        Ok(self.1.answer(self.0.whole(), piece)?)
    }

    fn is_parallel(&self) -> bool {
        self.0.has_examples
    }
}

struct Check<'a>(&'a Identifier, CheckOptions);

impl Question for Check<'_> {
    fn reply<'a>(&'a self, piece: &'a pakad::Piece) -> Result<impl Serialize + Send + 'a, Error> {
        check::check(self.0.whole(), piece, &self.1)
    }
}

fn tradition(name: Option<&str>) -> PyResult<Option<Tradition>> {
    name.map(str::parse).transpose().map_err(invalid)
}

#[pymethods]
impl Identifier {
    /// With no artifact, it has the shipped ones.
    #[new]
    fn load(py: Python, artifacts: Vec<Artifact>) -> PyResult<Self> {
        worker::run(py, move |_| {
            let mut artifacts = artifacts.iter().map(Artifact::load);
            let Some(mut first) = artifacts.next().transpose()? else {
                // Decoded now, without the GIL.
                pakad::Identifier::shipped();
                return Ok(Self::default());
            };
            for other in artifacts {
                match other? {
                    other if first.has(other.tradition()) => {
                        return Err(invalid(format_args!("two artifacts are of {}: give one", other.tradition())));
                    }
                    other => first.adopt(other),
                }
            }
            Ok(Self::default().remade(first))
        })
    }

    fn of(&self, py: Python, name: &str) -> PyResult<Self> {
        let other = Self { tradition: tradition(Some(name))?, ..self.clone() };
        py.detach(|| other.described().map(drop)).map(|()| other)
    }

    fn with_tables(&self, py: Python, paths: Vec<PathBuf>) -> PyResult<Self> {
        let this = self.clone();
        worker::run(py, move |_| Ok(this.remade(pipeline::add_tables(this.whole(), &paths).map_err(unbuildable)?)))
    }

    /// Also gives the places of the pieces that could not be used.
    fn with_examples(&self, py: Python, pieces: Vec<Piece>) -> PyResult<(Self, Vec<usize>)> {
        let this = self.clone();
        worker::run(py, move |_| {
            let (grown, unused) = this.whole().with(pieces.iter().map(|piece| &*piece.0));
            let unused: HashSet<_> = unused.into_iter().map(std::ptr::from_ref).collect();
            let places = (0..pieces.len()).filter(|&at| unused.contains(&Arc::as_ptr(&pieces[at].0)));
            Ok((Self { has_examples: true, ..this.remade(grown) }, places.collect()))
        })
    }

    fn answer<'py>(
        &self,
        item: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        reader: Reader,
    ) -> PyResult<Bound<'py, PyAny>> {
        ask(&Identify(self, request(options)?), item, &reader.without_places())
    }

    fn answers<'py>(
        &self,
        items: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        reader: Reader,
        past_errors: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        ask_each(&Identify(self, request(options)?), items, &reader.without_places(), past_errors)
    }

    fn check<'py>(
        &self,
        item: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        reader: Reader,
    ) -> PyResult<Bound<'py, PyAny>> {
        ask(&Check(self, request(options)?), item, &reader)
    }

    fn checks<'py>(
        &self,
        items: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        reader: Reader,
        past_errors: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        ask_each(&Check(self, request(options)?), items, &reader, past_errors)
    }

    fn compare<'py>(&self, py: Python<'py>, a: &str, b: &str, of: Option<&str>) -> PyResult<Bound<'py, PyAny>> {
        let of = tradition(of)?;
        record(py, &py.detach(|| check::compare(self.whole(), [a, b], of)).map_err(exception)?)
    }

    fn ragas<'py>(&self, py: Python<'py>, name: Option<&str>, of: Option<&str>) -> PyResult<Bound<'py, PyAny>> {
        let of = tradition(of)?;
        record(py, &py.detach(|| api::ragas(self.whole(), name, of)).map_err(exception)?)
    }

    fn suggest(&self, name: &str) -> PyResult<Vec<&str>> {
        Ok(self.described()?.suggest(name))
    }

    fn manifest<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        record(py, &self.described()?.manifest())
    }

    #[getter]
    fn tradition(&self) -> PyResult<String> {
        Ok(self.described()?.tradition().to_string())
    }
}
