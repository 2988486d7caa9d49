//! A piece as Python sees it.

use std::sync::Arc;

use pakad::Visibility;
use pakad::api::{Columns, PieceReply};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{PrivacyError, invalid};
use crate::pickle;
use crate::record::{field, record};

/// One composition, as it was read. It cannot be changed. Its attributes are the fields of `pakad read --json`.
#[pyclass(frozen, from_py_object, module = "pakad")]
#[derive(Clone)]
pub struct Piece(pub Arc<pakad::Piece>);

impl From<pakad::Piece> for Piece {
    fn from(piece: pakad::Piece) -> Self {
        Self(Arc::new(piece))
    }
}

#[pymethods]
impl Piece {
    /// All that `pakad read --json` prints of it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        record(py, &PieceReply::new(&self.0))
    }

    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let missing = || PyAttributeError::new_err(format!("a Piece has no attribute '{name}'"));
        field(py, &PieceReply::new(&self.0), name)?.ok_or_else(missing)
    }

    fn __dir__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let names = self.to_dict(py)?.cast_into::<PyDict>()?;
        py.get_type::<Self>().dir()?.iter().try_for_each(|name| names.set_item(name, ()))?;
        Ok(names)
    }

    /// The main notes in semitones above madhya Sa, or above middle C in chant.
    #[getter]
    fn pitches(&self) -> Vec<i8> {
        self.0.melody().notes.iter().map(|note| note.pitch).collect()
    }

    /// The other dialect and its notes, where the spelling fits two.
    #[getter]
    fn alternative(&self) -> Option<(String, String)> {
        self.0.reading.alternative.as_ref().map(|other| (other.dialect.to_string(), other.melody.names()))
    }

    /// Its row's other columns, by name. It is empty if the piece was no row.
    #[getter]
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        record(py, &Columns::of(&self.0))
    }

    fn __repr__(&self) -> String {
        format!("<Piece {:?}: {} notes of {}>", self.0.id, self.0.melody().notes.len(), self.0.reading.dialect)
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        if self.0.visibility == Visibility::Private {
            return Err(PrivacyError::new_err("a private piece cannot be pickled"));
        }
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (pickle::write(&self.0),)))
    }

    #[staticmethod]
    fn _unpickle(pickled: &str) -> PyResult<Self> {
        pickle::read(pickled).map(Self::from).map_err(invalid)
    }
}

/// The pieces with other ids, or other labels, or both. One that would not change is not copied.
#[pyfunction]
pub fn renamed(mut pieces: Vec<Piece>, ids: Option<Vec<String>>, labels: Option<Vec<Option<String>>>) -> Vec<Piece> {
    for (Piece(piece), id) in pieces.iter_mut().zip(ids.into_iter().flatten()).filter(|(it, id)| it.0.id != *id) {
        Arc::make_mut(piece).id = id;
    }
    let labelled = pieces.iter_mut().zip(labels.into_iter().flatten());
    for (Piece(piece), label) in labelled.filter(|(it, label)| it.0.label != *label) {
        Arc::make_mut(piece).label = label;
    }
    pieces
}
