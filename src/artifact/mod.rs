//! Stored files: the envelope, a frozen module of wire types for each format version, and the way to and from them.

pub(crate) mod envelope;
mod header;
mod read;
mod v1;
mod v2;
mod write;

pub use header::LoadError;
pub(crate) use header::{ARTIFACT, Format};
pub(crate) use read::read;
pub(crate) use write::{PublicExample, write, write_weights};

use crate::melody::Boundary;
use crate::model::Currency;

/// Whom an artifact's pieces come from, and under what terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Credit {
    /// The pieces' `source`, if they give one.
    pub source: Option<String>,
    /// The pieces' `licence`, if they give one.
    pub licence: Option<String>,
    /// How many public pieces say so, before twins are dropped and the cap applies.
    pub pieces: usize,
}

// What the stored numbers mean.
const BOUNDARIES: [Boundary; 8] = {
    use Boundary::*;
    [None, Beat, Neume, Syllable, Word, Vibhag, Phrase, Gap]
};
const CURRENCIES: [Currency; 3] = [Currency::Common, Currency::Known, Currency::Rare];
