//! Learns labels from examples.

pub(crate) mod rows;
pub(crate) mod svm;
pub(crate) mod tfidf;
