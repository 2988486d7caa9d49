//! Holds a piece against its raga or mode, and one raga against another.
//!
//! ```
//! use pakad::check::{CheckOptions, FindingKind, check};
//!
//! let piece = pakad::formats::read_text("raga: Yaman\nN, R G m P", &Default::default())?;
//! let checked = check(pakad::Identifier::shipped(), &piece, &CheckOptions::default())?;
//! assert_eq!((checked.findings[0].kind, checked.findings[0].start), (FindingKind::Foreign, 3));
//! # Ok::<(), pakad::api::Error>(())
//! ```

mod compare;

pub use compare::{Comparison, Side, compare};
use serde::{Deserialize, Serialize};

use crate::api::{Columns, Error, ErrorKind, unknown_name};
use crate::identify::Identifier;
use crate::melody::{Notice, Piece, Tradition};
use crate::notation::ReadError;
pub use crate::tradition::FindingKind;
use crate::tradition::{Review, names};

/// The most notes that a finding quotes.
const QUOTED: usize = 32;

// A doc comment here would replace the command's own help.
#[allow(missing_docs)]
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The raga or mode to check against, in place of each piece's own
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", visible_alias = "mode"))]
    #[serde(alias = "mode")]
    pub raga: Option<String>,
}

impl CheckOptions {
    /// The tradition to read pieces in, where the name is unknown in the identifier's own and known in another.
    /// Letters alone do not show that a piece is Carnatic, but a check against Mohanam does.
    pub fn tradition(&self, identifier: &Identifier) -> Option<Tradition> {
        let name = self.raga.as_deref().filter(|name| resolve(identifier, name).is_none())?;
        Tradition::ALL.into_iter().find(|&it| identifier.of(it).is_ok_and(|table| resolve(table, name).is_some()))
    }
}

/// A mode may be named in any way that a source's field may name it.
fn resolve(table: &Identifier, name: &str) -> Option<usize> {
    table.names().resolve(name).or_else(|| table.names().resolve(&crate::notation::mode_field(name).0?))
}

/// What was found in one piece, as `pakad check --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked<'a> {
    /// The piece's id.
    pub id: &'a str,
    /// Its title.
    pub title: Option<&'a str>,
    /// The raga or mode that it was checked against, in canonical spelling.
    pub label: &'a str,
    /// The form that suits it best, where the table has several and this is not the first.
    pub form: Option<&'a str>,
    /// Its tradition.
    pub tradition: Tradition,
    /// In order of place.
    pub findings: Vec<Finding>,
    /// What was assumed in order to read it in that raga or mode.
    pub assumed: Vec<String>,
    /// What the reader left out or assumed.
    pub notices: &'a [Notice],
    /// The other columns of its row.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns<'a>,
}

/// One way in which a piece departs from its raga or mode.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is.
    pub kind: FindingKind,
    /// Its first note, counted from 0.
    pub start: usize,
    /// The note after its last.
    pub end: usize,
    /// The line of its first note, if the piece was read with `keep_places`.
    pub line: Option<u32>,
    /// The column of that note.
    pub column: Option<u32>,
    /// Its notes as they were taken, or the first of many.
    pub notes: String,
    /// What is wrong, and what to do about it.
    pub text: String,
}

/// Checks a piece against the raga or mode that the options name, or else against its own.
///
/// # Errors
/// If neither names one, or the piece's tradition has none of that name.
pub fn check<'a>(identifier: &'a Identifier, piece: &'a Piece, options: &CheckOptions) -> Result<Checked<'a>, Error> {
    let tradition = piece.melody().tradition;
    let (table, about) = (identifier.of(tradition)?, tradition.theory().facts());
    if piece.melody().notes.is_empty() {
        return Err(ReadError::no_notes().into());
    }
    let Some(name) = options.raga.as_deref().or(piece.label.as_deref()) else {
        let noun = about.noun;
        return Err(Error::new(
            ErrorKind::Read,
            format_args!("it names no {noun}: give the {noun} to check it against"),
        ));
    };
    let first = resolve(table, name).ok_or_else(|| {
        Error::new(
            ErrorKind::Read,
            format_args!("it is read as {}, where {}", about.a_piece, unknown_name(&[table], name)),
        )
    })?;
    let Review { entry, notes, assumed, mut faults } =
        table.theory().review(&table.scorer, piece, table.recipe().forms(first));
    faults.sort_by_key(|(kind, at, _)| (*kind == FindingKind::MissingPakad, at.start, *kind));
    let finding = |(kind, at, text): (_, std::ops::Range<usize>, _)| {
        let (line, column) = piece.reading.places.get(at.start).copied().unzip();
        let quoted = names(&notes[at.start..at.end.min(at.start + QUOTED)], tradition);
        let notes = quoted + if at.len() > QUOTED { " …" } else { "" };
        Finding { kind, start: at.start, end: at.end, line, column, notes, text }
    };
    Ok(Checked {
        id: &piece.id,
        title: piece.title.as_deref(),
        label: table.label(first),
        form: (entry > first).then(|| table.scorer.labels()[entry].fact("form")),
        tradition,
        findings: faults.into_iter().map(finding).collect(),
        assumed,
        notices: &piece.reading.notices,
        columns: Columns::of(piece),
    })
}
