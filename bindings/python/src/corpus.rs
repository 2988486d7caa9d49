//! Identifies pieces, finds twins and builds artifacts. Records cross as JSON, so they are the command line's own.

use std::path::PathBuf;
use std::sync::Arc;

use pakad::notation::Hints;
use pakad::pipeline::{self, Build};
use pakad::{Identification, ReadError, Tradition};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

use crate::errors::{unbuildable, unloadable, unreadable};
use crate::input::{Input, parse_hints};
use crate::piece::Piece;
use crate::worker;

fn json(record: impl Serialize) -> String {
    serde_json::to_string(&record).expect("Pakad's records are JSON")
}

/// How many candidates to give, and whether to explain the first.
type Detail = (usize, bool);

/// An answer without its evidence.
#[derive(Serialize)]
struct Unexplained<'a> {
    id: &'a str,
    label: Option<&'a str>,
    tradition: Tradition,
    #[serde(flatten)]
    identification: Identification<'a>,
}

/// `None` is the shipped artifact.
#[pyclass(frozen, module = "pakad._core")]
#[derive(Clone)]
pub struct Identifier(Option<Arc<pakad::Identifier>>);

impl Identifier {
    fn core(&self) -> &pakad::Identifier {
        self.0.as_deref().unwrap_or_else(|| pakad::Identifier::shipped())
    }

    fn answer_json(&self, input: Input, (top, evidence): Detail, hints: &Hints) -> Result<String, ReadError> {
        let (identifier, piece) = (self.core(), input.piece(hints)?);
        if evidence {
            return identifier.answer(&piece, top).map(json);
        }
        let mut identification = identifier.identify(&piece)?;
        identification.candidates.truncate(top);
        let label = piece.label.as_deref().map(|label| identifier.resolve(label).unwrap_or(label));
        Ok(json(Unexplained { id: &piece.id, label, tradition: piece.melody().tradition, identification }))
    }
}

#[pymethods]
impl Identifier {
    #[staticmethod]
    fn shipped(py: Python) -> PyResult<Self> {
        worker::run(py, |_| Ok(pakad::Identifier::shipped())).map(|_| Self(None))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        worker::run(py, move |_| Ok(Self(Some(pipeline::load(&path).map_err(unloadable)?.into()))))
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: Vec<u8>) -> PyResult<Self> {
        worker::run(py, move |_| Ok(Self(Some(pakad::Identifier::from_bytes(&bytes).map_err(unloadable)?.into()))))
    }

    fn answer(&self, py: Python, item: &Bound<PyAny>, detail: Detail, hints: &Bound<PyDict>) -> PyResult<String> {
        let (hints, input) = (parse_hints(hints)?, Input::of(item, hints)?);
        py.detach(|| self.answer_json(input, detail, &hints)).map_err(|error| unreadable(error, None))
    }

    fn answers(
        &self,
        py: Python,
        items: &Bound<PyAny>,
        detail: Detail,
        hints: &Bound<PyDict>,
    ) -> PyResult<Vec<String>> {
        let (this, hints, inputs) = (self.clone(), parse_hints(hints)?, Input::all(items, hints)?);
        worker::map(py, inputs, move |index, input| {
            this.answer_json(input, detail, &hints).map_err(|error| unreadable(error, Some(index)))
        })
    }

    fn raga(&self, name: &str) -> String {
        json(self.core().raga(name))
    }

    fn suggest(&self, name: &str) -> Vec<&str> {
        self.core().suggest(name)
    }

    fn manifest(&self) -> String {
        json(self.core().manifest())
    }
}

#[pyfunction]
pub fn twins(py: Python, pieces: Vec<Piece>) -> PyResult<Vec<(usize, usize, String)>> {
    worker::run(py, move |stop| {
        let melodies: Vec<_> = pieces.iter().map(|piece| piece.0.melody()).collect();
        // Many copies of one piece make more pairs than memory holds, so an abandoned search must not go on.
        let mut twins: Vec<_> = pakad::twins::each_pair(&melodies).take_while(|_| stop.flow().is_continue()).collect();
        twins.sort_unstable();
        Ok(twins.into_iter().map(|twin| (twin.a, twin.b, twin.rule.to_string())).collect())
    })
}

#[pyfunction]
pub fn build_corpus(
    py: Python,
    sources: (Vec<PathBuf>, Vec<PathBuf>),
    out: PathBuf,
    files: (Option<PathBuf>, Option<PathBuf>),
    terms: (Option<String>, Option<String>),
    skip_bad: bool,
    hints: &Bound<PyDict>,
) -> PyResult<String> {
    let (public, private) = sources;
    let (table, tuning) = files;
    let (licence, credit) = terms;
    let build = Build {
        public,
        private,
        table,
        tuning,
        licence,
        credit,
        hints: parse_hints(hints)?,
        skip_bad,
        ..Build::default()
    };
    build.check_output(&out).map_err(unbuildable)?;
    let built = worker::run(py, move |_| build.run().map_err(unbuildable))?;
    // Only a build that was waited for to its end is written.
    worker::finish(py, || built.write(&out))?.map_err(unbuildable)?;
    Ok(built.to_string())
}
