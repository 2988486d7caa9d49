//! Turns keyword arguments into the core's requests.

use std::collections::BTreeMap;

use pakad::api::{Error, ReadOptions};
use pakad::notation::Hints;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use crate::errors::invalid;

#[derive(Deserialize)]
struct Keywords<T> {
    #[serde(flatten)]
    known: T,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

/// `None` stands for a keyword that was not given.
pub fn request<T: DeserializeOwned>(keywords: &Bound<PyDict>) -> PyResult<T> {
    let mut fields = Map::new();
    for (key, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let plain = (value.extract::<&str>().map(Value::from))
            .or_else(|_| value.extract::<bool>().map(Value::from))
            .or_else(|_| value.extract::<i64>().map(Value::from))
            .or_else(|_| value.extract::<f64>().map(Value::from))
            .map_err(|_| PyTypeError::new_err(format!("{key} cannot be {value:?}")))?;
        fields.insert(key.extract()?, plain);
    }
    let Keywords { known, unknown } = Keywords::deserialize(&fields).map_err(|error| {
        let is_bad = |&(key, value): &(&String, &Value)| T::deserialize(serde_json::json!({ key: value })).is_err();
        let key = fields.iter().find(is_bad).map(|(key, _)| format!("{key}: ")).unwrap_or_default();
        invalid(format_args!("{key}{}", Error::from(error)))
    })?;
    match unknown.keys().next() {
        Some(key) => Err(PyTypeError::new_err(format!("unexpected keyword argument {key:?}"))),
        None => Ok(known),
    }
}

/// How to read notation.
pub struct Reader {
    pub hints: Hints,
    /// Whether any hint was given, which a piece that has been read could not heed.
    pub is_hinted: bool,
}

impl Reader {
    /// For replies that name no note's line and column, which take time to find.
    pub fn without_places(mut self) -> Self {
        self.hints.keep_places = false;
        self
    }
}

impl<'py> FromPyObject<'_, 'py> for Reader {
    type Error = PyErr;

    fn extract(keywords: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let keywords = keywords.cast::<PyDict>()?;
        let is_hinted = keywords.iter().any(|(_, value)| value.is_truthy().unwrap_or(true));
        Ok(Self { hints: Hints { keep_places: true, ..request::<ReadOptions>(&keywords)?.hints() }, is_hinted })
    }
}
