//! Turns texts and files into pieces.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use pakad::formats::{Entry, Row, read_text};
use pakad::notation::Hints;
use pakad::pipeline::Claims;
use pakad::pipeline::sources::{Origin, walk_rows};
use pakad::{ReadError, Visibility};
use pyo3::exceptions::{PyBaseException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{invalid, unreadable};
use crate::piece::Piece;
use crate::worker;

/// Parses keyword arguments. `None` stands for one that was not given.
pub fn parse_hints(keywords: &Bound<PyDict>) -> PyResult<Hints> {
    let mut hints = Hints::default();
    for (key, value) in keywords {
        let value = value.extract::<Option<&str>>();
        let parsed = match key.extract()? {
            "tradition" => value?.map(|value| value.parse().map(|parsed| hints.tradition = Some(parsed))),
            "dialect" => value?.map(|value| value.parse().map(|parsed| hints.dialect = Some(parsed))),
            "tonic" => value?.map(|value| value.parse().map(|parsed| hints.tonic = Some(parsed))),
            "flat_scope" => value?.map(|value| value.parse().map(|parsed| hints.flat_scope = parsed)),
            other => return Err(PyTypeError::new_err(format!("unexpected keyword argument {other:?}"))),
        };
        parsed.transpose().map_err(invalid)?;
    }
    Ok(hints)
}

/// Notation, or a piece that has been read.
pub enum Input {
    Text(String),
    Read(Arc<pakad::Piece>),
}

impl Input {
    pub fn of(item: &Bound<PyAny>, hints: &Bound<PyDict>) -> PyResult<Self> {
        if let Ok(text) = item.cast::<PyString>() {
            return Ok(Self::Text(text.to_str()?.to_owned()));
        }
        let Ok(piece) = item.cast::<Piece>() else {
            let kind = item.get_type().name()?;
            return Err(PyTypeError::new_err(format!("give notation or a Piece, not {kind}; read_files reads files")));
        };
        if hints.iter().any(|(_, value)| !value.is_none()) {
            return Err(invalid("a Piece is already read: give the hints to read or read_files"));
        }
        Ok(Self::Read(piece.get().0.clone()))
    }

    pub fn all(items: &Bound<PyAny>, hints: &Bound<PyDict>) -> PyResult<Vec<Self>> {
        items.try_iter()?.map(|item| Self::of(&item?, hints)).collect()
    }

    pub fn piece(self, hints: &Hints) -> Result<Arc<pakad::Piece>, ReadError> {
        match self {
            Self::Text(text) => read_text(&text, hints).map(Arc::new),
            Self::Read(piece) => Ok(piece),
        }
    }
}

#[pyfunction]
pub fn read(py: Python, text: &str, hints: &Bound<PyDict>) -> PyResult<Piece> {
    let hints = parse_hints(hints)?;
    py.detach(|| read_text(text, &hints)).map(Piece::from).map_err(|error| unreadable(error, None))
}

#[pyfunction]
pub fn read_each(py: Python, items: &Bound<PyAny>, hints: &Bound<PyDict>) -> PyResult<Vec<Piece>> {
    let (hints, inputs) = (parse_hints(hints)?, Input::all(items, hints)?);
    worker::map(py, inputs, move |index, input| {
        input.piece(&hints).map(Piece).map_err(|error| unreadable(error, Some(index)))
    })
}

/// The pieces, the count of skips by reason, and the errors.
type Found = (Vec<Piece>, BTreeMap<String, usize>, Vec<Py<PyBaseException>>);

#[pyfunction]
pub fn read_files(
    py: Python,
    sources: Vec<PathBuf>,
    private: bool,
    past_errors: bool,
    hints: &Bound<PyDict>,
) -> PyResult<Found> {
    let hints = Hints { private, ..parse_hints(hints)? };
    let (pieces, skips, errors) = worker::run(py, move |stop| {
        let (mut pieces, mut skips, mut errors) = (Vec::new(), BTreeMap::new(), Vec::new());
        let mut claims = Claims::default();
        let mut take = |origin: &Origin, entry, row: Option<&Row>| {
            claims.see(origin, &entry, row);
            match entry {
                Entry::Piece(piece) => pieces.push((piece, origin.file.clone())),
                Entry::Skipped(reason) => *skips.entry(reason.to_string()).or_default() += 1,
                Entry::Bad(error) => errors.push(error),
            }
            if past_errors || errors.is_empty() { stop.flow() } else { ControlFlow::Break(()) }
        };
        let _ = sources.iter().try_for_each(|source| walk_rows(source, &hints, &mut take));
        // A model may be fitted on these pieces and saved, so what would fail a build is private here.
        let disputed: HashSet<PathBuf> = claims.disputes().into_iter().map(|dispute| dispute.file).collect();
        let settled = |(piece, file): (pakad::Piece, PathBuf)| match disputed.contains(&file) {
            true => pakad::Piece { visibility: Visibility::Private, ..piece }.into(),
            false => piece.into(),
        };
        Ok((pieces.into_iter().map(settled).collect(), skips, errors))
    })?;
    Ok((pieces, skips, errors.into_iter().map(|error| unreadable(error, None).into_value(py)).collect()))
}
