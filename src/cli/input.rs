//! The flags that name sources, and the loop that every command reads them with.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::warn;
use crate::formats::{self, Entry, Row};
use crate::notation::{Cause, Dialect, FlatScope, Hints, Tonic};
use crate::pipeline::Claims;
use crate::pipeline::sources::{self, Origin};
use crate::{Caveat, Piece, Tradition, escape};

// What to assume of pieces that do not say. A doc comment here would replace each command's own help.
#[derive(clap::Args)]
pub(super) struct HintArgs {
    /// The notation of pieces that name none: sargam, sargam-m, omenad, syllables, indic, western, volpiano or gabc
    #[arg(long)]
    dialect: Option<Dialect>,
    /// The tradition of pieces that name none: raga or chant
    #[arg(long)]
    tradition: Option<Tradition>,
    /// The pitch of Sa in MIDI, MusicXML and Western names, such as C# or Db4; or unknown
    #[arg(long, value_name = "PITCH")]
    tonic: Option<Tonic>,
    /// How long a flat lasts in chant: customary, note, word, bar, natural or ignore
    #[arg(long, value_name = "SCOPE", default_value_t)]
    flat_scope: FlatScope,
    /// The column or JSON field that holds the melody, in place of one with a usual name
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Refuse a piece for any mark that cannot be read, where a few would leave gaps
    #[arg(long)]
    strict: bool,
}

impl HintArgs {
    pub(super) fn hints(&self) -> Hints {
        Hints {
            tradition: self.tradition,
            dialect: self.dialect,
            tonic: self.tonic,
            flat_scope: self.flat_scope,
            strict: self.strict,
            column: self.column.clone(),
            ..Hints::default()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Input {
    /// Files, folders, notation in quotes, or - for standard input, which is the default
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Notation to read, in place of a file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    notes: Option<String>,
    #[command(flatten)]
    pub(super) hints: HintArgs,
}

/// How many of the rows that were skipped for one reason are named.
const ROWS_NAMED: usize = 5;

impl Input {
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
        let (mut good, mut bad, mut skips, mut outcome) = (0, 0, BTreeMap::new(), Ok(()));
        let mut odd_modes = None;
        let _ = self.entries(&mut |origin, entry, row| {
            see(origin, &entry, row);
            match entry {
                Entry::Piece(piece) => {
                    good += 1;
                    if piece.caveat == Some(Caveat::Unrecognised) {
                        odd_modes.get_or_insert_with(|| (0_u64, piece.id.clone())).0 += 1;
                    }
                    outcome = each(piece);
                }
                Entry::Skipped(reason) => {
                    let (count, rows) = skips.entry(reason).or_insert((0_u64, Vec::new()));
                    *count += 1;
                    rows.extend(
                        row.filter(|_| rows.len() < ROWS_NAMED).map(|row| format!("{}: {row}", origin.file.display())),
                    );
                }
                Entry::Bad(error) => {
                    bad += 1;
                    warn(format_args!("error: {error}"));
                }
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome?;
        for (reason, (count, rows)) in skips {
            warn(format_args!("skipped {count}: {reason}"));
            rows.iter().for_each(|row| warn(format_args!("  {}", escape::terminal(row))));
        }
        if let Some((count, id)) = odd_modes {
            warn(format_args!("unlabelled {count}: the mode is not one of 1 to 8 (first: {id:?})"));
        }
        match (good, bad) {
            (0_u64, 0_u64) => warn("error: no pieces were found"),
            (_, 0) => return Ok(ExitCode::SUCCESS),
            (0, 1) => {}
            _ => warn(format_args!("{good} read, {bad} could not be read")),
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

    fn entries(&self, each: &mut dyn FnMut(&Origin, Entry, Option<&Row>) -> ControlFlow<()>) -> ControlFlow<()> {
        let hints = self.hints.hints();
        let typed = Origin { file: "notes".into(), real: "notes".into(), mark: None };
        if let Some(notes) = &self.notes {
            each(&typed, formats::read_text(notes, &hints).into(), None)?;
        } else if self.sources.is_empty() {
            if io::stdin().is_terminal() {
                let message = "give a file, a folder or notes in quotes, such as \"N, R G m P\"; see --help\n";
                clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message).exit();
            }
            return sources::walk_rows(Path::new("-"), &hints, each);
        }
        self.sources.iter().try_for_each(|source| match as_notation(source, &hints) {
            Some(entry) => each(&typed, entry, None),
            None => sources::walk_rows(source, &hints, &mut *each),
        })
    }
}

/// Reads an argument that is no path and is plainly notation. A mistyped name such as `Dhani` is not, though it
/// spells two notes.
fn as_notation(source: &Path, hints: &Hints) -> Option<Entry> {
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
    match formats::read_text(text, hints) {
        _ if is_in_folder => None,
        Err(error) if error.cause == Cause::NoNotes => None,
        result => Some(result.into()),
    }
}
