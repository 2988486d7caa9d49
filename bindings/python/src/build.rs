//! Builds artifacts.

use std::path::PathBuf;

use pakad::pipeline::Build;
use pyo3::prelude::*;

use crate::errors::unbuildable;
use crate::request::Reader;
use crate::worker;

/// The fields of [`Build`], from a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    public: Vec<PathBuf>,
    private: Vec<PathBuf>,
    table: Option<PathBuf>,
    add_tables: Vec<PathBuf>,
    tuning: Option<PathBuf>,
    licence: Option<String>,
    credit: Option<String>,
    skip_bad: bool,
    weights_only: bool,
}

#[pyfunction]
pub fn build_corpus(py: Python, out: PathBuf, keywords: Keywords, reader: Reader) -> PyResult<String> {
    let Keywords { public, private, table, add_tables, tuning, licence, credit, skip_bad, weights_only } = keywords;
    let hints = reader.hints;
    let build = Build { public, private, table, add_tables, tuning, licence, credit, hints, skip_bad, weights_only };
    build.check_output(&out).map_err(unbuildable)?;
    let built = worker::run(py, move |_| build.run().map_err(unbuildable))?;
    // Only a build that was waited for to its end is written.
    worker::finish(py, || built.write(&out))?.map_err(unbuildable)?;
    Ok(built.to_string())
}
