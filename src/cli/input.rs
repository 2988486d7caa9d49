//! The flags that name sources, and the loop that every command reads them with.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::warn;
use crate::Piece;
use crate::api::{ReadOptions, Tally};
use crate::formats::{self, Entry, Row};
use crate::notation::{Cause, Hints};
use crate::pipeline::Claims;
use crate::pipeline::sources::{self, Origin};

#[derive(clap::Args)]
pub(super) struct Input {
    /// Files, folders, notation in quotes, or - for standard input, which is the default
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Notation to read, in place of a file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    notes: Option<String>,
    #[command(flatten)]
    pub(super) hints: ReadOptions,
    /// What a command needs beyond the notes. See [`Hints`].
    #[arg(skip)]
    pub(super) keep_columns: bool,
    #[arg(skip)]
    pub(super) keep_places: bool,
}

impl Input {
    pub(super) fn of(sources: &[PathBuf], hints: &ReadOptions) -> Self {
        Self { sources: sources.to_vec(), notes: None, hints: hints.clone(), keep_columns: false, keep_places: false }
    }

    /// Calls `each` on every piece, until it fails. Bad pieces and a count of skips go to standard error.
    ///
    /// The code is a failure if a piece was bad or there was none.
    pub(super) fn each(&self, each: impl FnMut(Piece) -> anyhow::Result<()>) -> anyhow::Result<ExitCode> {
        self.watch(|_, _, _| {}, each)
    }

    /// [`Input::each`], which first shows every entry to `see`.
    fn watch(
        &self,
        mut see: impl FnMut(&Origin, &Entry, Option<&Row>),
        mut each: impl FnMut(Piece) -> anyhow::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let (mut tally, mut outcome) = (Tally::default(), Ok(()));
        let _ = self.entries(&mut |origin, entry, row| {
            see(origin, &entry, row);
            match tally.take(origin.file.display(), entry, row) {
                Some(Ok(piece)) => outcome = each(piece),
                Some(Err(error)) => warn(format_args!("error: {error}")),
                None => {}
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome?;
        tally.remarks().iter().for_each(warn);
        match (tally.pieces, tally.bad) {
            (0, 0) => warn("error: no pieces were found"),
            (_, 0) => return Ok(ExitCode::SUCCESS),
            (0, 1) => {}
            (good, bad) => warn(format_args!("{good} read, {bad} could not be read")),
        }
        Ok(ExitCode::FAILURE)
    }

    /// Every piece, and the code that [`Input::each`] gives.
    pub(super) fn all(&self) -> anyhow::Result<(Vec<Piece>, ExitCode)> {
        self.collect(|_, _, _| {})
    }

    /// The same, for a model that is to be saved. It is an error if anything is private.
    pub(super) fn all_public(&self) -> anyhow::Result<(Vec<Piece>, ExitCode)> {
        let (mut claims, mut private) = (Claims::default(), None);
        let all = self.collect(|origin, entry, row| {
            claims.see(origin, entry, row);
            if let (None, Entry::Piece(Piece { mark: Some(mark), .. })) = (&private, entry) {
                let row = row.map(|row| format!(", {row},")).unwrap_or_default();
                private = Some(format!("{}{row} is private ({mark})", origin.file.display()));
            }
        })?;
        if let Some(private) = private {
            anyhow::bail!("{private}, and a saved model gives its melodies away: leave out the piece or --save");
        }
        claims.disputes().into_iter().next().map_or(Ok(all), |dispute| Err(anyhow::anyhow!(dispute.message)))
    }

    fn collect(&self, see: impl FnMut(&Origin, &Entry, Option<&Row>)) -> anyhow::Result<(Vec<Piece>, ExitCode)> {
        let mut pieces = Vec::new();
        let code = self.watch(see, |piece| {
            pieces.push(piece);
            Ok(())
        })?;
        Ok((pieces, code))
    }

    /// The files and folders that are read.
    pub(super) fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    fn entries(&self, each: sources::Sink) -> ControlFlow<()> {
        let hints = Hints { keep_columns: self.keep_columns, keep_places: self.keep_places, ..self.hints.hints() };
        let typed = Origin { file: "notes".into(), real: "notes".into(), mark: None };
        if let Some(notes) = &self.notes {
            formats::read_texts(notes, &hints).try_for_each(|piece| each(&typed, piece.into(), None))?;
        } else if self.sources.is_empty() {
            if io::stdin().is_terminal() {
                let message = "give a file, a folder or notes in quotes, such as \"N, R G m P\"; see --help\n";
                clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message).exit();
            }
            return sources::walk_rows(Path::new("-"), &hints, each);
        }
        self.sources.iter().try_for_each(|source| match as_notation(source, &hints) {
            Some(entries) => entries.into_iter().try_for_each(|entry| each(&typed, entry, None)),
            None => sources::walk_rows(source, &hints, &mut *each),
        })
    }
}

/// Reads an argument that is no path and is plainly notation. A mistyped name such as `Dhani` is not, though it
/// spells two notes.
fn as_notation(source: &Path, hints: &Hints) -> Option<Vec<Entry>> {
    let text = source.to_str().filter(|text| !formats::has_known_extension(text))?;
    let is_swaras =
        text.chars().all(|c| "SrRgGmMPdDnN,'.-|".contains(c)) && text.matches(char::is_uppercase).count() > 1;
    let is_plain =
        is_swaras || text.trim().contains(char::is_whitespace) || text.contains("--") || text.starts_with('(');
    let is_extension = |end: &str| end.len() > 1 && end.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_extension = text.rsplit_once('.').is_some_and(|(stem, end)| !stem.ends_with(' ') && is_extension(end));
    if !is_plain || has_extension || source.symlink_metadata().is_ok() {
        return None;
    }
    let is_in_folder = source.parent().is_some_and(Path::is_dir) || source.has_root();
    let entries: Vec<Entry> = formats::read_texts(text, hints).map(Entry::from).collect();
    let has_no_notes = matches!(&entries[..], [Entry::Bad(error)] if error.cause == Cause::NoNotes);
    (!is_in_folder && !has_no_notes).then_some(entries)
}
