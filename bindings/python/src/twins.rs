//! Finds twins.

use pakad::twins::{Rule, each_pair};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::piece::Piece;
use crate::worker;

const RULES: [Rule; 3] = [Rule::Hash, Rule::Fingerprint, Rule::Edit];

/// The rules' names, and the sorted pairs as three 32-bit numbers each: two places, and a place among those names.
///
/// Many copies of one piece make more pairs than memory holds. Rust would abort where Python raises, so every large
/// allocation here may fail, and Python makes the objects.
#[pyfunction]
pub fn twins(py: Python, pieces: Vec<Piece>, most: Option<usize>) -> PyResult<([String; 3], Bound<PyBytes>)> {
    let pairs = worker::run(py, move |stop| {
        let melodies: Vec<_> = pieces.iter().map(|piece| piece.0.melody()).collect();
        let mut pairs = Vec::new();
        for twin in each_pair(&melodies).take_while(|_| stop.flow().is_continue()) {
            if Some(pairs.len()) == most || pairs.try_reserve(1).is_err() {
                let advice = "twin_groups gives each melody's group, and max_pairs sets the limit";
                return Err(PyMemoryError::new_err(format!("there are over {} pairs of twins: {advice}", pairs.len())));
            }
            pairs.push([twin.a as u32, twin.b as u32, twin.rule as u32]);
        }
        pairs.sort_unstable();
        Ok(pairs)
    })?;
    let bytes = PyBytes::new_with(py, size_of_val(&pairs[..]), |bytes| {
        let (words, _) = bytes.as_chunks_mut();
        words.iter_mut().zip(pairs.as_flattened()).for_each(|(word, number)| *word = number.to_le_bytes());
        Ok(())
    })?;
    Ok((RULES.map(|rule| rule.to_string()), bytes))
}

#[pyfunction]
pub fn twin_groups(py: Python, pieces: Vec<Piece>) -> PyResult<Vec<u32>> {
    worker::run(py, move |_| Ok(pakad::api::twin_groups(pieces.iter().map(|piece| &*piece.0))))
}
