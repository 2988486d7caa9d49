//! A piece as Python sees it.

use std::sync::Arc;

use pakad::notation::Reading;
use pakad::{Caveat, Melody, Note, Tradition, Visibility};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::errors::{PrivacyError, invalid};

/// One composition, as `read` or `read_files` read it. It cannot be changed.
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
    /// Its own id, or else one made from its file's name and its line.
    #[getter]
    fn id(&self) -> &str {
        &self.0.id
    }

    /// Its title or incipit.
    #[getter]
    fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }

    /// Its raga as the source spells it, or its mode as "1" to "8".
    #[getter]
    fn label(&self) -> Option<&str> {
        self.0.label.as_deref()
    }

    /// What else a chant's mode field said, such as "transposed" or "doubtful".
    #[getter]
    fn caveat(&self) -> Option<String> {
        self.0.caveat.map(|caveat| format!("{caveat:?}").to_lowercase())
    }

    /// "raga" or "chant".
    #[getter]
    fn tradition(&self) -> String {
        self.0.melody().tradition.to_string()
    }

    /// The notation that it was read as.
    #[getter]
    fn dialect(&self) -> String {
        self.0.reading.dialect.to_string()
    }

    /// The main notes, space-separated: "N, R G S'" or "D4 Bb4".
    #[getter]
    fn notes(&self) -> String {
        self.0.melody().names()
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

    /// The lines, counted from 1, that were not taken as notes.
    #[getter]
    fn passed_over(&self) -> Vec<usize> {
        self.0.reading.passed_over.clone()
    }

    /// False where the written Sa may not be the tonic.
    #[getter]
    fn tonic_known(&self) -> bool {
        self.0.tonic_known
    }

    /// "public" or "private".
    #[getter]
    fn visibility(&self) -> &str {
        if self.0.visibility == Visibility::Private { "private" } else { "public" }
    }

    /// The terms that it comes under.
    #[getter]
    fn licence(&self) -> Option<&str> {
        self.0.licence.as_deref()
    }

    /// Whom to credit.
    #[getter]
    fn source(&self) -> Option<&str> {
        self.0.source.as_deref()
    }

    fn __repr__(&self) -> String {
        format!("<Piece {:?}: {} notes of {}>", self.id(), self.0.melody().notes.len(), self.dialect())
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
        let pickled = serde_json::to_string(&Pickled::of(&self.0)).map_err(invalid)?;
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (pickled,)))
    }

    #[staticmethod]
    fn _unpickle(pickled: &str) -> PyResult<Self> {
        serde_json::from_str::<Pickled>(pickled).map_err(invalid)?.piece().map(Self::from).map_err(invalid)
    }
}

const CAVEATS: [Caveat; 5] =
    [Caveat::Transposed, Caveat::Special, Caveat::Doubtful, Caveat::Several, Caveat::Unrecognised];

/// A public piece, less its spans, which Python does not show.
#[derive(Serialize, Deserialize)]
struct Pickled {
    id: String,
    title: Option<String>,
    label: Option<String>,
    /// A place in [`CAVEATS`].
    caveat: Option<usize>,
    tonic_known: bool,
    licence: Option<String>,
    source: Option<String>,
    reading: PickledReading,
}

#[derive(Serialize, Deserialize)]
struct PickledReading {
    tradition: Tradition,
    notes: Vec<Note>,
    dialect: String,
    passed_over: Vec<usize>,
    alternative: Option<Box<Self>>,
}

impl Pickled {
    fn of(piece: &pakad::Piece) -> Self {
        let pakad::Piece { id, title, label, caveat, tonic_known, licence, source, reading, .. } = piece.clone();
        let caveat = CAVEATS.iter().position(|&known| Some(known) == caveat);
        Self { id, title, label, caveat, tonic_known, licence, source, reading: PickledReading::of(reading) }
    }

    fn piece(self) -> Result<pakad::Piece, String> {
        let Self { id, title, label, caveat, tonic_known, licence, source, reading } = self;
        let caveat = caveat.and_then(|place| CAVEATS.get(place).copied());
        let piece = pakad::Piece::new(id, reading.reading()?);
        Ok(pakad::Piece { title, label, caveat, tonic_known, licence, source, ..piece })
    }
}

impl PickledReading {
    fn of(Reading { melody: Melody { tradition, notes }, dialect, passed_over, alternative, .. }: Reading) -> Self {
        let alternative = alternative.map(|other| Box::new(Self::of(*other)));
        Self { tradition, notes, dialect: dialect.to_string(), passed_over, alternative }
    }

    fn reading(self) -> Result<Reading, String> {
        let Self { tradition, notes, dialect, passed_over, alternative } = self;
        let alternative = alternative.map(|other| other.reading().map(Box::new)).transpose()?;
        Ok(Reading { passed_over, alternative, ..Reading::new(Melody { tradition, notes }, dialect.parse()?) })
    }
}
