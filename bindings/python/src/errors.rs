//! The exceptions, which `_errors.py` defines.

use pakad::api::{Error, ErrorKind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyErr, import_exception};

use crate::record::record;

import_exception!(pakad._errors, BuildError);
import_exception!(pakad._errors, LoadError);
import_exception!(pakad._errors, PrivacyError);
import_exception!(pakad._errors, ReadError);

/// The exception of an error's kind.
pub fn exception(error: impl Into<Error>) -> PyErr {
    item_exception(error.into(), None)
}

/// The same, where `index` is the input's place in a batch.
pub fn item_exception(error: Error, index: Option<usize>) -> PyErr {
    let message = index.map_or_else(|| error.to_string(), |index| format!("item {index}: {error}"));
    match error.kind {
        ErrorKind::Read => {
            ReadError::new_err((message, error.file, error.line, error.column, error.text, index, Cause(error.cause)))
        }
        ErrorKind::Load => unloadable(message),
        ErrorKind::Build => BuildError::new_err((message.clone(), vec![message])),
        _ => invalid(message),
    }
}

/// It is named only when it is raised, so that a thread without the GIL can make the exception.
struct Cause(pakad::notation::Cause);

impl<'py> IntoPyObject<'py> for Cause {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        record(py, &self.0)
    }
}

pub fn unloadable(error: impl ToString) -> PyErr {
    LoadError::new_err(error.to_string())
}

pub fn unbuildable(error: pakad::pipeline::Error) -> PyErr {
    BuildError::new_err((error.problems.join("\n"), error.problems))
}

pub fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
