//! Errors in one shape, with a kind that picks an exception's class.

use serde::Serialize;

use crate::artifact::LoadError;
use crate::notation::{Cause, ReadError};

/// What went wrong, as far as a caller would act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request itself is wrong.
    Usage,
    /// A piece cannot be read or answered.
    Read,
    /// An artifact or a model cannot be loaded.
    Load,
    /// A table or the sources of a build have faults.
    Build,
}

/// Any error of Pakad's. The place is given as far as it is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the rest are the fields of `ReadError`")]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    /// All of it in words, the place included.
    pub message: String,
    pub cause: Cause,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub text: Option<String>,
}

impl Error {
    /// An error with no place.
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self {
            kind,
            message: message.to_string(),
            cause: Cause::Other,
            file: None,
            line: None,
            column: None,
            text: None,
        }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let (message, ReadError { file, line, column, text, cause, .. }) = (error.to_string(), error);
        Self { kind: ErrorKind::Read, message, cause, file, line, column, text }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::new(ErrorKind::Load, error)
    }
}

/// A request that does not deserialise.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let message = error.to_string();
        Self::new(ErrorKind::Usage, message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
    }
}
