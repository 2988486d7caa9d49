//! A built artifact, and the report of its build.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::gather::Account;
use super::listing::Listing;
use super::{Error, Kind, Output};
use crate::escape;

/// An artifact, and what happened on the way. It displays as a report, which names no private piece.
#[derive(Debug, Default)]
pub struct Built {
    pub(super) bytes: Vec<u8>,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) public: usize,
    pub(super) kept: usize,
    pub(super) weights_only: bool,
    /// How many of the kept examples a model composed.
    pub(super) composed: usize,
    pub(super) account: Account,
    /// Public labels that the table lacks, with what they may have meant.
    pub(super) unknown: BTreeMap<String, Vec<String>>,
    pub(super) twins: Pairs,
    pub(super) conflicts: Pairs,
    /// The public pieces that are twins of private ones.
    pub(super) exposed: Listing,
    pub(super) implausible: Listing,
    /// How many public pieces had no check of their label.
    pub(super) unchecked: usize,
}

/// Pairs of one kind. Those with a private piece are only counted.
#[derive(Debug, Default)]
pub(super) struct Pairs {
    pub(super) public: Listing,
    pub(super) private: usize,
}

impl Pairs {
    fn write(&self, f: &mut fmt::Formatter<'_>, kind: &str) -> fmt::Result {
        writeln!(f, "{kind}: {} among public pieces, {} with a private piece", self.public.count, self.private)?;
        self.public.write(f, self.private, "; `pakad twins` lists all")
    }
}

impl Built {
    /// The artifact.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Writes the artifact beside `path`, loads it back, and only then puts it in place.
    ///
    /// # Errors
    /// If it cannot be written or loaded, or `path` is an input or a file of another kind. What was at `path` is then
    /// untouched.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        Output::new(path, Kind::ARTIFACT, &self.inputs)?.write(&self.bytes)
    }
}

impl fmt::Display for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let private: usize = self.account.kept_out.values().sum();
        write!(f, "read {} public and {private} private pieces\n{}", self.public, self.account)?;
        for (label, suggestions) in &self.unknown {
            let hint = if suggestions.is_empty() {
                String::new()
            } else {
                format!("; did you mean {}?", suggestions.join(" or "))
            };
            writeln!(f, "  unknown label \"{}\"{}", escape::terminal(label), escape::terminal(&hint))?;
        }
        self.twins.write(f, "twins")?;
        self.conflicts.write(f, "label conflicts")?;
        if self.exposed.count > 0 {
            let count = self.exposed.count;
            writeln!(
                f,
                "warning: the notes of private pieces are being published, as they have public twins: {count}"
            )?;
            self.exposed.write(f, 0, "; `pakad twins` lists all")?;
        }
        if self.implausible.count > 0 {
            writeln!(f, "implausible labels: {}, left as they are", self.implausible.count)?;
            self.implausible.write(f, 0, "; `pakad audit` judges every piece")?;
        }
        if self.unchecked > 0 {
            writeln!(f, "labels not checked: {}, of pieces that the artifact leaves out", self.unchecked)?;
        }
        if self.composed > 0 {
            writeln!(f, "model-composed: {} of the examples, which enter no headline accuracy", self.composed)?;
        }
        let hash = blake3::hash(&self.bytes);
        let weights = if self.weights_only { "weights learned from " } else { "" };
        writeln!(f, "artifact: {weights}{} public examples, {} bytes, BLAKE3 {hash}", self.kept, self.bytes.len())
    }
}
