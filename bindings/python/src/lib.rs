//! Pakad for Python: the module `pakad._core`, which the package in `python/pakad` wraps.

mod corpus;
mod errors;
mod input;
mod learn;
mod piece;
mod worker;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::corpus::{Identifier, build_corpus, twins};
    #[pymodule_export]
    use crate::input::{read, read_each, read_files};
    #[pymodule_export]
    use crate::learn::{Classifier, Segmenter, symbols};
    #[pymodule_export]
    use crate::piece::Piece;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
