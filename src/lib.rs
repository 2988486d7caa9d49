//! Names the raga or church mode of a notated melody.
//!
//! ```
//! let answer = pakad::identify("N, R G - M D N - D P M R G - R N, R S")?;
//! assert_eq!(answer.candidates[0].label, "Yaman");
//! # Ok::<(), pakad::ReadError>(())
//! ```
//!
//! For more, read a [`Piece`] with [`formats`] and put it to an [`Identifier`], which may hold your own artifact.

// The full build is the one that is checked for dead code. Smaller ones leave out callers, and the linker drops the rest.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod api;
mod artifact;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod draw;
pub mod formats;
mod identify;
pub mod learn;
mod melody;
mod model;
pub mod notation;
#[cfg(feature = "cli")]
mod paper;
#[cfg(feature = "pipeline")]
pub mod pipeline;
pub mod search;
pub mod segment;
mod tradition;
pub mod twins;

pub use artifact::{Credit, LoadError};
pub use identify::{
    Abstention, Answer, Candidate, Evidence, Identification, Identifier, Manifest, OtherReading, PhraseMatch, RagaFacts,
};
pub use melody::{Boundary, Caveat, Mark, Melody, Note, Piece, Representation, Tradition, Visibility};
pub use notation::{ReadError, escape};
#[cfg(feature = "shipped")]
pub use tradition::SHIPPED;

/// Names the raga or mode of a melody in any notation that Pakad reads, with the shipped artifact.
///
/// # Errors
/// If the text is not a melody. The error says where and why.
#[cfg(feature = "shipped")]
pub fn identify(notation: &str) -> Result<Identification<'static>, ReadError> {
    Identifier::shipped().identify(&formats::read_text(notation, &notation::Hints::default())?)
}

/// The manual's walk-through in Rust runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/walkthroughs.md")]
struct Walkthroughs;

/// Starts code that the linker would keep, though identifying with a shipped artifact never runs it. The small
/// WebAssembly module, which a web page's first answer waits for, is built with `--cfg answers_only`, and so drops it.
/// If that module does get here, JavaScript asks the full one.
#[inline(always)]
fn beyond_answers() {
    if cfg!(answers_only) {
        unreachable!("this build only answers");
    }
}

/// The folder of real music that `PAKAD_DATA` names. Tests that need it skip when the variable is unset.
#[cfg(test)]
fn test_data() -> Option<std::path::PathBuf> {
    let folder = std::env::var_os("PAKAD_DATA");
    if folder.is_none() {
        let line = format!("skipped, as PAKAD_DATA is not set: {}\n", std::thread::current().name()?);
        let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    }
    Some(std::fs::canonicalize(folder?).expect("PAKAD_DATA names a folder"))
}
