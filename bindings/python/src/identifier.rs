//! Identifies pieces, and tells what an artifact holds.

use std::path::PathBuf;
use std::sync::Arc;

use pakad::api::{self, Error, IdentifyOptions};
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
#[derive(Clone)]
pub struct Identifier {
    /// `None` stands for the shipped artifacts.
    loaded: Option<Arc<pakad::Identifier>>,
    /// The tradition that it describes, if not its first artifact's.
    tradition: Option<Tradition>,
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
}

pub fn tradition(name: Option<&str>) -> PyResult<Option<Tradition>> {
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
                return Ok(Self { loaded: None, tradition: None });
            };
            for other in artifacts {
                match other? {
                    other if first.has(other.tradition()) => {
                        return Err(invalid(format_args!("two artifacts are of {}: give one", other.tradition())));
                    }
                    other => first.adopt(other),
                }
            }
            Ok(Self { loaded: Some(first.into()), tradition: None })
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

    /// Also gives the places of the pieces that could not be used. `labels` replace the pieces' own.
    fn with_examples(
        &self,
        py: Python,
        pieces: Vec<Piece>,
        labels: Option<Vec<Option<String>>>,
    ) -> PyResult<(Self, Vec<usize>)> {
        let this = self.clone();
        worker::run(py, move |_| {
            let mut pieces: Vec<_> = pieces.into_iter().map(|piece| Arc::unwrap_or_clone(piece.0)).collect();
            pieces.iter_mut().zip(labels.into_iter().flatten()).for_each(|(piece, label)| piece.label = label);
            let (grown, unused) = this.whole().with(&pieces);
            Ok((this.remade(grown), unused.into_iter().filter_map(|piece| pieces.element_offset(piece)).collect()))
        })
    }

    fn answer<'py>(
        &self,
        item: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        reader: Reader,
    ) -> PyResult<Bound<'py, PyAny>> {
        ask(&Identify(self, request(options)?), item, &reader)
    }

    fn answers<'py>(
        &self,
        items: &Bound<'py, PyAny>,
        options: &Bound<PyDict>,
        reader: Reader,
        past_errors: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        ask_each(&Identify(self, request(options)?), items, &reader, past_errors)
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
