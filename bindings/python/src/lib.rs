//! Pakad for Python: the module `pakad._core`, which the package in `python/pakad` wraps.

mod batch;
mod build;
mod collection;
mod errors;
mod identifier;
mod input;
mod learn;
mod pickle;
mod piece;
mod record;
mod request;
mod shapes;
mod twins;
mod worker;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::build::build_corpus;
    #[pymodule_export]
    use crate::collection::{Collection, align};
    #[pymodule_export]
    use crate::identifier::Identifier;
    #[pymodule_export]
    use crate::input::{read, read_each, read_sources};
    #[pymodule_export]
    use crate::learn::{Classifier, Segmenter, symbols};
    #[pymodule_export]
    use crate::piece::{Piece, renamed};
    #[pymodule_export]
    use crate::twins::{twin_groups, twins};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
