//! Names the raga or church mode of a notated melody.

#[cfg(feature = "cli")]
pub mod cli;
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

pub use melody::{Boundary, Melody, Note, Representation, Tradition};
pub use piece::{Caveat, Piece, Visibility};
