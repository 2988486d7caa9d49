//! The options of reading and of identifying. Their comments are the command line's help.

use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::identify::{Answer, Identifier};
use crate::melody::{Dialect, Piece, Tradition};
use crate::notation::{FlatScope, Hints, ReadError, Tonic};

// A doc comment here would replace each command's own help.
#[allow(missing_docs)]
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The notation of pieces that name none: sargam, sargam-m, omenad, syllables, indic, swaras, swaras-12, western,
    /// volpiano or gabc
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(deserialize_with = "parsed")]
    pub dialect: Option<Dialect>,
    /// The tradition of pieces that name none: raga (Hindustani), carnatic or chant
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(deserialize_with = "parsed")]
    pub tradition: Option<Tradition>,
    /// The pitch of Sa in MIDI, MusicXML and Western names, such as C# or Db4; or unknown
    #[cfg_attr(feature = "cli", arg(long, value_name = "PITCH"))]
    #[serde(deserialize_with = "parsed")]
    pub tonic: Option<Tonic>,
    /// How long a flat lasts in chant: customary (the default), note, word, bar, natural or ignore
    #[cfg_attr(feature = "cli", arg(long, value_name = "SCOPE"))]
    #[serde(deserialize_with = "parsed", alias = "flatScope")]
    pub flat_scope: Option<FlatScope>,
    /// The column or JSON field that holds the melody, in place of one with a usual name
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub column: Option<String>,
    /// Refuse a piece for any mark that cannot be read, where a few would leave gaps
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

pub(crate) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(from: D) -> Result<Option<T>, D::Error> {
    Option::<String>::deserialize(from)?.map(|name| name.parse().map_err(serde::de::Error::custom)).transpose()
}

impl ReadOptions {
    /// What the readers take.
    pub fn hints(&self) -> Hints {
        let Self { dialect, tradition, tonic, flat_scope, column, strict } = self.clone();
        Hints {
            dialect,
            tradition,
            tonic,
            flat_scope: flat_scope.unwrap_or_default(),
            column,
            strict,
            // WebAssembly has no clock, and publishes nothing.
            now: cfg!(feature = "pipeline").then(std::time::SystemTime::now),
            ..Hints::default()
        }
    }
}

#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// How many candidates to give
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: NonZeroUsize,
    /// Leave out the reasons, which is faster
    #[cfg_attr(feature = "cli", arg(long = "no-evidence", action = clap::ArgAction::SetFalse))]
    pub evidence: bool,
}

impl Default for IdentifyOptions {
    fn default() -> Self {
        Self { top: NonZeroUsize::new(5).expect("it is not zero"), evidence: true }
    }
}

impl IdentifyOptions {
    /// Answers a piece.
    ///
    /// # Errors
    /// As [`Identifier::identify`].
    pub fn answer<'a>(&self, identifier: &'a Identifier, piece: &'a Piece) -> Result<Answer<'a>, ReadError> {
        identifier.answer_in_brief(piece, self.top.get(), !self.evidence)
    }
}
