//! One row of a table, or one JSON object, as a piece.

use std::fmt::Display;

use super::entry::{Entry, Row, Skip};
use super::excerpt::only;
use super::fields::{Field, Fields};
use super::layout::Layout;
use super::places::byte_at;
use super::privacy::Privacy;
use super::{gabc, text};
use crate::notation::{self, Cause, Dialect, Hints, Lyrics, ReadError};
use crate::{Boundary, Piece};

/// Finding a place takes a pass over the row, so a row's later notices give only its line.
const NOTICES_PLACED: usize = 20;

/// A row's cells, one for each of its layout's columns.
pub(super) struct Cells<'a> {
    pub layout: &'a Layout,
    pub cells: &'a [&'a str],
    pub number: usize,
    pub line: usize,
    /// Turns a column, and a byte of its cell, into the file's line and column.
    pub place: &'a dyn Fn(usize, usize) -> Option<(usize, usize)>,
}

impl<'a> Cells<'a> {
    /// The row's entry, and how to name the row. `privacy` has seen every cell, and `id` serves if there is none.
    pub fn read(&self, privacy: Privacy, id: impl Display, hints: &Hints) -> (Entry, Row<'a>) {
        let mut fields = Fields::under(privacy);
        let faults = self.layout.fields.iter().filter_map(|&(at, field)| fields.set(field, self.cells[at]).err());
        let fault = faults.reduce(|first, _| first);
        let row = Row {
            number: self.number,
            line: self.line,
            private: hints.private || fields.privacy.is_private(),
            id: fields.get(Field::Id),
            title: fields.get(Field::Title).or(fields.get(Field::Incipit)),
            is_stray_mark: false,
        };
        let entry = fault.map_or_else(|| self.entry(fields, id, &row, hints), |fault| self.bad(fault));
        (entry, row)
    }

    fn bad(&self, error: ReadError) -> Entry {
        Entry::Bad(error.on_line(self.line))
    }

    fn entry(&self, mut fields: Fields<'a>, id: impl Display, row: &Row, hints: &Hints) -> Entry {
        let mut found: Option<(usize, Option<Dialect>)> = None;
        for &(column, dialect) in &self.layout.melodies {
            let mut one = Fields::default();
            if let Err(error) = one.set(Field::Notation, self.cells[column]) {
                return self.bad(error);
            }
            match found {
                _ if one.get(Field::Notation).is_none() => {}
                Some((first, _)) if self.cells[first] != self.cells[column] => {
                    let (first, second) = (&self.layout.names[first], &self.layout.names[column]);
                    let message = format!("this row has both {first} and {second}: keep one, or name it with --column");
                    return self.bad(ReadError::new(message));
                }
                _ => found = Some((column, dialect)),
            }
        }
        let Some((column, dialect)) = found else { return Entry::Skipped(Skip::NoMelody) };
        fields.dialect = dialect;
        if let Some(credit) = self.layout.cantus {
            fields.default_terms("CC-BY-NC-SA-4.0", credit);
        }
        let melody = self.cells[column];
        let place = |line, within| byte_at(melody, line, within).and_then(|at| (self.place)(column, at));
        match read_cell(&fields, melody, id, hints) {
            Ok(mut piece) => {
                for (count, notice) in piece.reading.notices.iter_mut().enumerate() {
                    let place =
                        (count < NOTICES_PLACED).then(|| place(notice.line, notice.column.or(Some(1)))).flatten();
                    (notice.line, notice.column) = (Some(place.map_or(self.line, |at| at.0)), place.map(|at| at.1));
                    notice.message = format!("{row}: {}", notice.message);
                }
                piece.row = Some(self.number);
                notation::Locator::new(melody).locate(&mut piece.reading, hints);
                if hints.keep_columns {
                    self.keep_columns(&mut piece);
                }
                Entry::Piece(piece)
            }
            Err(error) if dialect == Some(Dialect::Volpiano) && error.cause == Cause::NoNotes => {
                Entry::Skipped(Skip::NoNotes)
            }
            // Half a million rows by many hands have slips that are not the user's to mend.
            Err(_) if self.layout.cantus.is_some() => Entry::Skipped(Skip::BadCantusRow),
            Err(error) => {
                let place = place(error.line, error.column);
                Entry::Bad(
                    ReadError { column: place.map(|at| at.1), ..error }.on_line(place.map_or(self.line, |at| at.0)),
                )
            }
        }
    }

    fn keep_columns(&self, piece: &mut Piece) {
        let Layout { names, others, texts, .. } = self.layout;
        piece.columns = others.iter().map(|&at| (names[at].clone(), self.cells[at].to_owned())).collect();
        if piece.reading.dialect != Dialect::Volpiano {
            return;
        }
        let notes = piece.melody().notes.iter().enumerate();
        let starts: Vec<usize> = notes.filter(|(_, note)| note.boundary >= Boundary::Word).map(|(at, _)| at).collect();
        // A bar divides the chant's words from its psalm's.
        let words = |&at: &usize| {
            let words = self.cells[at].split('|').next().unwrap_or_default().split_whitespace();
            words.filter(|word| word.contains(char::is_alphabetic)).collect::<Vec<_>>()
        };
        if let Some(words) = texts.iter().map(words).find(|words| words.len() == starts.len()) {
            piece.reading.lyrics = Lyrics::default();
            starts.into_iter().zip(words).for_each(|(note, word)| piece.reading.lyrics.push(note, word, true));
        }
    }
}

/// A whole page may have been pasted into the cell. Its headers then fill in what the row does not say.
fn read_cell(fields: &Fields, cell: &str, id: impl Display, hints: &Hints) -> Result<Piece, ReadError> {
    let mut page = None;
    let piece = fields.piece(id, hints, |hints| {
        let is_score = gabc::is_evident(cell);
        if hints.dialect == Some(Dialect::Gabc) && !is_score || !cell.contains(['\n', '\r', ':']) {
            return notation::read(cell, hints);
        }
        let page =
            page.insert(if is_score { only(gabc::read("", cell, hints)) } else { only(text::read("", cell, hints)) }?);
        let emptied =
            notation::Reading::new(crate::Melody { notes: Vec::new(), ..page.melody().clone() }, page.reading.dialect);
        Ok(std::mem::replace(&mut page.reading, emptied))
    })?;
    let Some(page) = page else { return Ok(piece) };
    let has_label = piece.label.is_some() || piece.caveat.is_some();
    let (label, caveat) = if has_label { (piece.label, piece.caveat) } else { (page.label, page.caveat) };
    Ok(Piece {
        id: if fields.get(Field::Id).is_some() || page.id.is_empty() { piece.id } else { page.id },
        title: piece.title.or(page.title),
        label,
        caveat,
        genre: piece.genre.or(page.genre),
        ending: piece.ending.or(page.ending),
        tonic_known: piece.tonic_known && page.tonic_known,
        licence: piece.licence.or(page.licence),
        source: piece.source.or(page.source),
        ..piece
    })
}
