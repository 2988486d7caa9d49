//! Turns texts and files into pieces.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use pakad::api::{Error, ErrorKind, Tally};
use pakad::formats::{self, Entry, Row};
use pakad::notation::Hints;
use pakad::pipeline::Claims;
use pakad::pipeline::sources::{Origin, walk_rows};
use pakad::{ReadError, Visibility};
use pyo3::exceptions::{PyBaseException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{exception, invalid, item_exception};
use crate::piece::Piece;
use crate::request::Reader;
use crate::worker;

/// What was given as a melody.
pub enum Input {
    Text(String),
    Read(Arc<pakad::Piece>),
    /// Neither, such as a data frame's missing value. It holds the message.
    Other(String),
}

impl Input {
    fn any(item: &Bound<PyAny>, reader: &Reader) -> PyResult<Self> {
        match (item.cast::<PyString>(), item.cast::<Piece>()) {
            (Ok(text), _) => Ok(Self::Text(text.to_string_lossy().into_owned())),
            (_, Ok(_)) if reader.is_hinted => {
                Err(invalid("a Piece is already read: give the hints to read or read_files"))
            }
            (_, Ok(piece)) => Ok(Self::Read(piece.get().0.clone())),
            _ => Ok(Self::Other(format!("give notation or a Piece, not {}", item.get_type().name()?))),
        }
    }

    pub fn one(item: &Bound<PyAny>, reader: &Reader) -> PyResult<Self> {
        match Self::any(item, reader)? {
            Self::Other(message) => Err(PyTypeError::new_err(format!("{message}; read_files reads files"))),
            input => Ok(input),
        }
    }

    pub fn all(items: &Bound<PyAny>, reader: &Reader) -> PyResult<Vec<Self>> {
        items.try_iter()?.map(|item| Self::any(&item?, reader)).collect()
    }

    pub fn piece(&self, hints: &Hints) -> Result<Arc<pakad::Piece>, Error> {
        match self {
            Self::Text(text) => Ok(Arc::new(formats::read_text(text, hints)?)),
            Self::Read(piece) => Ok(piece.clone()),
            Self::Other(message) => Err(Error::new(ErrorKind::Read, message)),
        }
    }
}

#[pyfunction]
pub fn read(py: Python, text: &str, reader: Reader) -> PyResult<Piece> {
    py.detach(|| formats::read_text(text, &reader.hints)).map(Piece::from).map_err(exception)
}

#[pyfunction]
pub fn read_each(py: Python, items: &Bound<PyAny>, reader: Reader) -> PyResult<Vec<Piece>> {
    worker::map(py, Input::all(items, &reader)?, move |index, input| {
        input.piece(&reader.hints).map(Piece).map_err(|error| item_exception(error, Some(index)))
    })
}

/// Where pieces are read from.
#[derive(FromPyObject)]
pub enum Sources {
    /// A file's name and its bytes.
    Content(String, Vec<u8>),
    Paths(Vec<PathBuf>),
}

impl Sources {
    fn walk(
        &self,
        hints: &Hints,
        mut each: impl FnMut(&Origin, Entry, Option<&Row>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self {
            Self::Paths(paths) => paths.iter().try_for_each(|path| walk_rows(path, hints, &mut each)),
            Self::Content(name, bytes) => {
                let origin = Origin { file: name.into(), real: name.into(), mark: None };
                formats::read_rows(name, &bytes[..], hints, |entry, row| each(&origin, entry, row))
            }
        }
    }
}

/// The pieces, the remarks on what was left out, and the errors.
type Found = (Vec<Piece>, Vec<String>, Vec<Py<PyBaseException>>);

#[pyfunction]
pub fn read_sources(py: Python, sources: Sources, private: bool, past_errors: bool, reader: Reader) -> PyResult<Found> {
    let hints = Hints { private, keep_columns: true, ..reader.hints };
    let (pieces, remarks, errors) = worker::run(py, move |stop| {
        let (mut pieces, mut errors) = (Vec::new(), Vec::<ReadError>::new());
        let (mut claims, mut tally) = (Claims::default(), Tally::default());
        let _ = sources.walk(&hints, |origin, entry, row| {
            claims.see(origin, &entry, row);
            match tally.take(origin.file.display(), entry, row) {
                Some(Ok(piece)) => pieces.push((piece, origin.file.clone())),
                Some(Err(error)) => errors.push(error),
                None => {}
            }
            if past_errors || errors.is_empty() { stop.flow() } else { ControlFlow::Break(()) }
        });
        // A model may be fitted on these pieces and saved, so what would fail a build is private here.
        let disputed: HashSet<PathBuf> = claims.disputes().into_iter().map(|dispute| dispute.file).collect();
        let settled = |(piece, file): (pakad::Piece, PathBuf)| match private || disputed.contains(&file) {
            true => pakad::Piece { visibility: Visibility::Private, ..piece }.into(),
            false => piece.into(),
        };
        Ok((pieces.into_iter().map(settled).collect(), tally.remarks(), errors))
    })?;
    Ok((pieces, remarks, errors.into_iter().map(|error| exception(error).into_value(py)).collect()))
}
