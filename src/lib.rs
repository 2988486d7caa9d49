//! Names the raga or church mode of a notated melody.

#[cfg(feature = "cli")]
pub mod cli;
mod envelope;
pub mod escape;
mod fingerprint;
pub mod formats;
pub mod learn;
mod melody;
pub mod notation;
#[cfg(feature = "cli")]
mod paper;
mod piece;
#[cfg(feature = "pipeline")]
pub mod pipeline;
pub mod segment;
pub mod twins;

pub use envelope::LoadError;
pub use melody::{Boundary, Melody, Note, Representation, Tradition};
pub use piece::{Caveat, Piece, Visibility};

/// The folder of real music that `PAKAD_DATA` names. Tests that need it skip when the variable is unset.
#[cfg(test)]
fn test_data() -> Option<std::path::PathBuf> {
    std::env::var_os("PAKAD_DATA").map(|folder| std::fs::canonicalize(folder).expect("PAKAD_DATA names a folder"))
}
