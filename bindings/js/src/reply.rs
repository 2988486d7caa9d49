//! A reply is a JSON array, with an entry for each value, skip and error.

use pakad::{LoadError, ReadError};
use serde::Serialize;

/// What JavaScript throws. `kind` picks the exception's class.
#[derive(Default, Serialize)]
pub struct Failure {
    kind: &'static str,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    text: Option<String>,
}

impl Failure {
    pub fn usage(message: impl ToString) -> Self {
        Self { kind: "usage", message: message.to_string(), ..Self::default() }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self { kind: "load", ..Self::usage(error) }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        let message = error.to_string();
        Self { kind: "read", message, file: error.file, line: error.line, column: error.column, text: error.text }
    }
}

#[derive(Default)]
pub struct Reply(Vec<u8>);

impl Reply {
    pub fn value(&mut self, value: impl Serialize) {
        self.push("value", value);
    }

    pub fn skipped(&mut self, reason: impl ToString) {
        self.push("skipped", reason.to_string());
    }

    pub fn error(&mut self, failure: impl Into<Failure>) {
        self.push("error", failure.into());
    }

    fn push(&mut self, key: &str, content: impl Serialize) {
        let comma = if self.0.is_empty() { "" } else { "," };
        self.0.extend(format!("{comma}{{\"{key}\":").bytes());
        serde_json::to_writer(&mut self.0, &content).expect("Pakad's results are JSON");
        self.0.push(b'}');
    }

    pub fn finish(self) -> Vec<u8> {
        [b"[", &self.0[..], b"]"].concat()
    }
}
