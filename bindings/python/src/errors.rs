//! The exceptions, which `_errors.py` defines.

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, import_exception};

import_exception!(pakad._errors, BuildError);
import_exception!(pakad._errors, LoadError);
import_exception!(pakad._errors, PrivacyError);
import_exception!(pakad._errors, ReadError);

/// `index` is the input's place in a batch.
pub fn unreadable(error: pakad::ReadError, index: Option<usize>) -> PyErr {
    let message = index.map_or_else(|| error.to_string(), |index| format!("item {index}: {error}"));
    ReadError::new_err((message, error.file, error.line, error.column, error.text, index))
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
