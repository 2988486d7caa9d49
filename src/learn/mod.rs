//! Learns labels from examples: TF-IDF over n-grams or segments, then a linear SVM.
//!
//! ```
//! use std::ops::ControlFlow;
//! use pakad::learn::{Classifier, Examples, Options};
//!
//! let melodies = [b"defedcd".to_vec(), b"ghkjhgg".to_vec()];
//! let modes = ["1".to_owned(), "8".to_owned()];
//! let go_on = &|| ControlFlow::Continue(());
//! let classifier = Classifier::fit(Examples::Symbols(&melodies), &modes, &Options::default(), go_on)?;
//! assert_eq!(classifier.predict(Examples::Symbols(&[b"hkjhg".to_vec()]))?, ["8"]);
//! # Ok::<(), pakad::learn::Error>(())
//! ```

pub(crate) mod cache;
mod classifier;
pub(crate) mod sparse;
pub(crate) mod svm;
pub(crate) mod tfidf;

pub(crate) use classifier::highest;
pub use classifier::{Classifier, Error, Examples, Options};
