//! The classifier and the segmenter, which see melodies as bytes. `_estimators.py` adds scikit-learn's conventions.

use std::path::PathBuf;
use std::sync::Arc;

use pakad::draw::{self, Staff};
use pakad::learn::{self, Examples};
use pakad::pipeline::{Kind, Output, read_stored};
use pakad::segment::{self, Fit, Provenance, Segmentation};
use pakad::{Melody, Note, Representation};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::IntoDeserializer;

use crate::errors::{invalid, unloadable};
use crate::piece::Piece;
use crate::worker;

fn representation(name: &str) -> PyResult<Representation> {
    Representation::deserialize(name.into_deserializer())
        .map_err(|error: serde::de::value::Error| invalid(format_args!("representation: {error}")))
}

/// Each piece's symbols.
#[pyfunction]
pub fn symbols(py: Python, pieces: Vec<Piece>, representation: &str) -> PyResult<Vec<Vec<u8>>> {
    let representation = self::representation(representation)?;
    Ok(py.detach(|| pieces.iter().map(|piece| piece.0.melody().symbols(representation)).collect()))
}

/// A segment as one word, such as `d1_u2_u4`, which a text vectorizer neither splits nor changes by lowering its case.
fn word(segment: &[u8], representation: Representation) -> String {
    let step = |&symbol: &u8| {
        let (semitones, is_liquescent) = match representation {
            Representation::Intervals => (i16::from(symbol) - 128, false),
            _ => (i16::from(symbol & 127) + i16::from(*Note::RANGE.start()), symbol > 127),
        };
        format!("{}{}{}", if semitones < 0 { 'd' } else { 'u' }, semitones.abs(), if is_liquescent { "l" } else { "" })
    };
    segment.iter().map(step).collect::<Vec<_>>().join("_")
}

#[derive(FromPyObject)]
enum Melodies {
    Symbols(Vec<Vec<u8>>),
    Segments(Vec<Vec<Vec<u8>>>),
}

impl Melodies {
    fn examples(&self) -> Examples<'_> {
        match self {
            Self::Symbols(melodies) => Examples::Symbols(melodies),
            Self::Segments(melodies) => Examples::Segments(melodies),
        }
    }
}

#[pyclass(frozen, module = "pakad._core")]
pub struct Classifier(Arc<learn::Classifier>);

#[pymethods]
impl Classifier {
    /// Pickles hold these arguments, and the oldest have no weights.
    #[new]
    #[pyo3(signature = (melodies, labels, ngrams, most_terms, c, weights = Vec::new()))]
    fn fit(
        py: Python,
        melodies: Melodies,
        labels: Vec<String>,
        ngrams: (usize, usize),
        most_terms: Option<usize>,
        c: Option<f32>,
        weights: Vec<f32>,
    ) -> PyResult<Self> {
        let options = learn::Options { ngrams: ngrams.0..=ngrams.1, most_terms, c };
        worker::run(py, move |stop| {
            let classifier =
                learn::Classifier::fit_weighted(melodies.examples(), &labels, &weights, &options, &|| stop.flow());
            Ok(Self(classifier.map_err(invalid)?.into()))
        })
    }

    #[getter]
    fn classes(&self) -> Vec<String> {
        self.0.classes().to_vec()
    }

    #[getter]
    fn c(&self) -> f32 {
        self.0.c()
    }

    fn decision_values(&self, py: Python, melodies: Melodies) -> PyResult<Vec<Vec<f32>>> {
        let classifier = self.0.clone();
        worker::run(py, move |_| classifier.decision_values(melodies.examples()).map_err(invalid))
    }
}

#[pyclass(frozen, module = "pakad._core")]
pub struct Segmenter {
    model: Arc<segment::Segmenter>,
    provenance: Provenance,
}

impl Segmenter {
    /// Segments each piece, and keeps what `keep` makes of its melody, its symbols and its segmentation.
    fn each<T: Send + 'static>(
        &self,
        py: Python,
        pieces: Vec<Piece>,
        keep: impl Fn(&Melody, &[u8], Segmentation) -> T + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let (model, representation) = (self.model.clone(), self.provenance.representation);
        worker::map(py, pieces, move |_, piece| {
            let symbols = piece.0.melody().symbols(representation);
            Ok(keep(piece.0.melody(), &symbols, model.segment(&symbols)))
        })
    }
}

#[pymethods]
impl Segmenter {
    #[staticmethod]
    fn train(
        py: Python,
        melodies: Vec<Vec<u8>>,
        classes: Option<Vec<String>>,
        options: (usize, u64, usize),
        provenance: (String, String, Vec<String>, Vec<String>),
    ) -> PyResult<Self> {
        let (epochs, seed, max_length) = options;
        let (tradition, name, licences, credits) = provenance;
        let (tradition, representation) = (tradition.parse().map_err(invalid)?, representation(&name)?);
        let options = segment::Options { epochs, seed, max_length };
        let model = worker::run(py, move |stop| {
            segment::Segmenter::train(&melodies, classes.as_deref(), &options, &|| stop.flow()).map_err(invalid)
        })?;
        Ok(Self { model: model.into(), provenance: Provenance { tradition, representation, licences, credits } })
    }

    #[new]
    fn from_bytes(py: Python, bytes: Vec<u8>) -> PyResult<Self> {
        let (model, provenance) = worker::run(py, move |_| segment::Segmenter::from_bytes(&bytes).map_err(unloadable))?;
        Ok(Self { model: model.into(), provenance })
    }

    fn __getnewargs__(&self, py: Python) -> (Vec<u8>,) {
        (py.detach(|| self.model.to_bytes(&self.provenance)),)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let write =
            || Output::new(&path, Kind::SEGMENTER, None::<PathBuf>)?.write(&self.model.to_bytes(&self.provenance));
        worker::finish(py, write)?.map_err(|error| PyOSError::new_err(error.to_string()))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let bytes = py.detach(|| read_stored(&path)).map_err(|error| match error.raw_os_error() {
            Some(_) => error.into(),
            None => unloadable(error),
        })?;
        Self::from_bytes(py, bytes)
    }

    #[getter]
    fn classes(&self) -> Vec<String> {
        self.model.classes().to_vec()
    }

    #[getter]
    fn tradition(&self) -> String {
        self.provenance.tradition.to_string()
    }

    #[getter]
    fn representation(&self) -> String {
        format!("{:?}", self.provenance.representation).to_lowercase()
    }

    /// Each piece's likeliest class, which is quicker to find than every likelihood.
    fn classify(&self, py: Python, pieces: Vec<Piece>) -> PyResult<Vec<Option<usize>>> {
        let (model, representation) = (self.model.clone(), self.provenance.representation);
        worker::map(py, pieces, move |_, piece| Ok(model.classify(&piece.0.melody().symbols(representation))))
    }

    fn log_likelihoods(&self, py: Python, pieces: Vec<Piece>) -> PyResult<Vec<Vec<f64>>> {
        self.each(py, pieces, |_, _, found| found.log_likelihoods)
    }

    fn bits_per_note(&self, py: Python, pieces: Vec<Piece>, weights: Vec<f64>) -> PyResult<f64> {
        let fits = self.each(py, pieces, |_, symbols, found| Some((Fit::of([&found])?, symbols.len() as f64)))?;
        let weighted = fits.into_iter().zip(weights).filter_map(|(fit, weight)| Some((fit?.0, fit?.1 * weight)));
        let (bits, notes) =
            weighted.fold((0.0, 0.0), |sum, (fit, notes)| (sum.0 + fit.bits_per_note * notes, sum.1 + notes));
        if notes > 0.0 { Ok(bits / notes) } else { Err(invalid("there are no melodies to score")) }
    }

    /// Each piece's segments, as words and as symbols.
    fn symbol_segments(&self, py: Python, pieces: Vec<Piece>) -> PyResult<Vec<(String, Vec<Vec<u8>>)>> {
        let representation = self.provenance.representation;
        self.each(py, pieces, move |_, symbols, found| {
            let words: Vec<_> = found.split(symbols).map(|segment| word(segment, representation)).collect();
            (words.join(" "), found.split(symbols).map(<[u8]>::to_vec).collect())
        })
    }

    /// `None` stands for a segment that Volpiano cannot write.
    fn volpiano_segments(&self, py: Python, pieces: Vec<Piece>) -> PyResult<Vec<Vec<Option<String>>>> {
        let representation = self.provenance.representation;
        self.each(py, pieces, move |melody, _, found| {
            let ranges = found.ranges(melody, representation).into_iter();
            ranges.map(|at| draw::volpiano(&melody.notes[at], melody.tradition)).collect()
        })
    }

    fn draw(&self, py: Python, pieces: Vec<Piece>) -> PyResult<String> {
        let representation = self.provenance.representation;
        let ranges = self.each(py, pieces.clone(), move |melody, _, found| found.ranges(melody, representation))?;
        let staves = (pieces.iter().zip(ranges)).map(|(Piece(piece), marked)| Staff {
            piece,
            shown: 0..piece.melody().notes.len(),
            marked,
        });
        Ok(py.detach(|| draw::svg(staves)))
    }

    fn named_segments(&self, py: Python, pieces: Vec<Piece>) -> PyResult<Vec<Vec<String>>> {
        let representation = self.provenance.representation;
        self.each(py, pieces, move |melody, _, found| found.names(melody, representation))
    }
}
