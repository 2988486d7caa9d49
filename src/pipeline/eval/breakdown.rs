//! Accuracy for each value of a column. A value is named only where it is a category, and no piece's own.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Outcome;
use super::report::Band;
use super::statistics::Share;
use crate::Piece;
use crate::pipeline::Error;
use crate::pipeline::trial::{Case, Trial};

/// A value is named only if so many different melodies have it.
const FEWEST: usize = 5;
/// A longer value, in characters, is a text and no category.
const LONGEST: usize = 48;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Breakdown {
    pub(crate) column: String,
    /// Largest first, and the values that are not named last.
    pub(crate) groups: Vec<Band>,
}

/// A row's cell, or what a page's header says of the same.
fn value<'a>(piece: &'a Piece, column: &str) -> Option<&'a str> {
    let cells = piece.columns.iter().map(|(name, value)| (name.as_str(), Some(value)));
    let fields =
        [("genre", &piece.genre), ("ending", &piece.ending), ("source", &piece.source), ("licence", &piece.licence)];
    let mut all = cells.chain(fields.map(|(name, value)| (name, value.as_ref())));
    all.find(|(name, _)| name.trim().eq_ignore_ascii_case(column.trim()))?.1.map(|value| value.trim())
}

/// Fails unless some piece has the column, before the time is spent on scoring.
pub(super) fn require(cases: &[Case], column: &str) -> Result<(), Error> {
    match cases.iter().any(|case| value(&case.piece, column).is_some()) {
        true => Ok(()),
        false => Err(Error::new(format_args!(
            "no piece that is scored has a column {column:?}, aside from its id and melody"
        ))),
    }
}

/// Whether a value says something of one piece: its id, its title, its words or its notes.
fn is_its_own(piece: &Piece, value: &str) -> bool {
    let (small, reading) = (value.to_lowercase(), &piece.reading);
    let words = reading.lyrics.sung_to(0..reading.melody.notes.len());
    let mut texts =
        [piece.title.as_deref(), words].into_iter().flatten().map(str::to_lowercase).filter(|text| !text.is_empty());
    let is_notes = || crate::notation::read(value, &Default::default()).is_ok_and(|it| it.melody.notes.len() >= FEWEST);
    value.chars().count() > LONGEST
        || value == piece.id && value.len() > 3
        || texts.any(|text| small.starts_with(&text) || small.len() > 7 && text.starts_with(&small))
        || is_notes()
}

impl Breakdown {
    pub(super) fn new(trial: &Trial, outcomes: &[Outcome], column: &str) -> Self {
        let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (at, case) in trial.cases.iter().enumerate() {
            let name = match value(&case.piece, column).unwrap_or_default() {
                "" => "(blank)",
                own if Some(own) == case.piece.label.as_deref() => {
                    case.label.map_or("(unknown label)", |it| trial.identifier.label(it))
                }
                value => value,
            };
            groups.entry(name).or_default().push(at);
        }
        let may_name = |(name, members): &(&str, Vec<usize>)| {
            let cases = || members.iter().map(|&at| &trial.cases[at]);
            let is_label = trial.identifier.resolve(name) == Some(name);
            BTreeSet::from_iter(cases().map(|case| case.group)).len() >= FEWEST
                && (is_label || !cases().any(|case| is_its_own(&case.piece, name)))
        };
        let (mut named, others): (Vec<_>, Vec<_>) = groups.into_iter().partition(may_name);
        named.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        let others: Vec<usize> = others.into_iter().flat_map(|(_, members)| members).collect();
        named.extend((!others.is_empty()).then_some(("(values too rare or too particular to name)", others)));
        let band = |(name, members): (&str, Vec<usize>)| Band {
            name: name.to_owned(),
            top1: Share::of(members.iter().map(|&at| outcomes[at].within(1))),
        };
        Self { column: column.to_owned(), groups: named.into_iter().map(band).collect() }
    }
}
