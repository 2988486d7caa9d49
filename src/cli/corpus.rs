//! The flags that say what to judge by: artifacts, added tables and the user's own pieces.

use std::path::PathBuf;
use std::process::ExitCode;

use super::input::Input;
use super::{load, warn};
use crate::Identifier;
use crate::api::ReadOptions;
use crate::pipeline;

#[derive(clap::Args)]
pub(super) struct CorpusArgs {
    /// The artifact to use, in place of the shipped ones; repeat for another tradition
    #[arg(long, value_name = "FILE")]
    corpus: Vec<PathBuf>,
    /// A TOML file or folder whose ragas, forms and aliases are added to the table; repeat for more
    #[arg(long = "add-table", value_name = "PATH")]
    add_tables: Vec<PathBuf>,
}

impl CorpusArgs {
    pub(super) fn identifier(&self) -> anyhow::Result<&'static Identifier> {
        let mut identifier = load(self.corpus.first().map(PathBuf::as_path))?;
        for (at, path) in self.corpus.iter().enumerate().skip(1) {
            let (mut joined, other) = (identifier.with([]).0, pipeline::load(path)?);
            anyhow::ensure!(
                !identifier.has(other.tradition()),
                "--corpus number {} is of a tradition that has one already",
                at + 1
            );
            joined.adopt(other);
            identifier = Box::leak(Box::new(joined));
        }
        if !self.add_tables.is_empty() {
            identifier = Box::leak(Box::new(pipeline::add_tables(identifier, &self.add_tables)?));
        }
        Ok(identifier)
    }

    /// The same with the labelled pieces of these sources as examples, and the code that reading them gives.
    pub(super) fn with(
        &self,
        sources: &[PathBuf],
        options: &ReadOptions,
    ) -> anyhow::Result<(&'static Identifier, ExitCode)> {
        let identifier = self.identifier()?;
        if sources.is_empty() {
            return Ok((identifier, ExitCode::SUCCESS));
        }
        let (pieces, code) = Input::of(sources, options).all()?;
        anyhow::ensure!(!pieces.is_empty(), "--with gave no piece");
        let (grown, unused) = identifier.with(&pieces);
        if let Some(first) = unused.first() {
            let (count, all) = (unused.len(), pieces.len());
            warn(format_args!(
                "--with: {count} of {all} pieces have no label that the table knows, and are not used (first: {:?})",
                first.id
            ));
        }
        Ok((Box::leak(Box::new(grown)), code))
    }
}
