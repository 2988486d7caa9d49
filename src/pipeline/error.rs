//! What stops a run of the pipeline.

use std::fmt::Display;
use std::path::Path;

/// Everything that is wrong with a run's input, so that it can all be mended at once.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", problems.join("\nerror: "))]
#[non_exhaustive]
pub struct Error {
    /// One message for each fault, naming its file.
    pub problems: Vec<String>,
}

impl Error {
    pub(crate) fn new(problem: impl Display) -> Self {
        Self { problems: vec![problem.to_string()] }
    }

    pub(crate) fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::new(format_args!("{}: {problem}", path.display()))
    }

    pub(crate) fn unless_empty(problems: Vec<String>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self { problems }) }
    }
}
