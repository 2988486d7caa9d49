//! The fields that every format shares, and what they mean for a piece.

use std::str::FromStr;

use super::entry::{Entry, Row, Skip};
use super::privacy::{Privacy, narrow};
use super::stream;
use crate::notation::{self, Cause, Dialect, Hints, ReadError, Reading, Tonic};
use crate::{Mark, Piece, Tradition, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Title,
    /// Stands in for a missing title.
    Incipit,
    Raga,
    Mode,
    Tradition,
    Dialect,
    Tonic,
    Licence,
    Source,
    Notation,
    Volpiano,
}

/// Each field's own name comes before its other spellings. `notes` is none: CantusCorpus keeps remarks there.
const NAMES: [(&str, Field); 16] = [
    ("id", Field::Id),
    ("title", Field::Title),
    ("incipit", Field::Incipit),
    ("raga", Field::Raga),
    ("mode", Field::Mode),
    ("tradition", Field::Tradition),
    ("dialect", Field::Dialect),
    ("tonic", Field::Tonic),
    ("licence", Field::Licence),
    ("source", Field::Source),
    ("notation", Field::Notation),
    ("volpiano", Field::Volpiano),
    ("name", Field::Incipit),
    ("raag", Field::Raga),
    ("राग", Field::Raga),
    ("license", Field::Licence),
];

/// A key in small letters, without its spaces and punctuation.
pub(super) fn plain(key: &str) -> String {
    let mut key = if key.is_ascii() { key.to_ascii_lowercase() } else { narrow(key).to_lowercase() };
    key.retain(char::is_alphanumeric);
    key
}

impl Field {
    pub fn named(key: &str) -> Option<Self> {
        let key = plain(key);
        NAMES.iter().find(|(name, _)| *name == key).map(|&(_, field)| field)
    }

    fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    pub fn is_melody(self) -> bool {
        matches!(self, Self::Notation | Self::Volpiano)
    }
}

/// A value without the spaces or the pair of quotes around it.
pub(super) fn unquoted(value: &str) -> &str {
    let value = value.trim();
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).map_or(value, str::trim)
}

/// What a file or a row says about one piece.
#[derive(Default)]
pub(super) struct Fields<'a> {
    values: [Option<&'a str>; Field::Volpiano as usize + 1],
    /// The reader shows this everything that the source says, known field or not.
    pub privacy: Privacy,
    /// The dialect that the format itself implies.
    pub dialect: Option<Dialect>,
    cantus: bool,
}

impl<'a> Fields<'a> {
    /// No fields yet, for a piece of which this much has been said.
    pub fn under(privacy: Privacy) -> Self {
        Self { privacy, ..Self::default() }
    }

    /// Takes a field's value. An empty one says nothing.
    pub fn set(&mut self, field: Field, value: &'a str) -> Result<(), ReadError> {
        let bare = unquoted(value);
        if bare.is_empty() {
            return Ok(());
        }
        if bare.contains(char::REPLACEMENT_CHARACTER) {
            return Err(ReadError::new(stream::NOT_TEXT).with_text(bare));
        }
        match field {
            Field::Tradition => _ = parse::<Tradition>(bare)?,
            Field::Dialect => _ = parse::<Dialect>(bare)?,
            Field::Tonic => _ = parse::<Tonic>(bare)?,
            _ => {}
        }
        // A melody keeps its spaces, so that columns stay true.
        let first = *self.values[field as usize].get_or_insert(if field.is_melody() { value } else { bare });
        let may_repeat = matches!(field, Field::Title | Field::Incipit | Field::Source);
        if may_repeat || unquoted(first) == bare {
            return Ok(());
        }
        Err(ReadError::new(format!("one piece has two values for {}", field.name())).with_text(bare))
    }

    /// Takes the value of a `key: value` line, which in gabc ends with a semicolon.
    pub fn set_header(&mut self, field: Field, value: &'a str) -> Result<(), ReadError> {
        self.set(field, value.trim_end().trim_end_matches(';'))
    }

    /// A Cantus export comes under the database's terms, though no column says so.
    pub fn take_as_cantus(&mut self) {
        self.cantus = true;
        self.values[Field::Licence as usize].get_or_insert("CC-BY-NC-SA-4.0");
        self.values[Field::Source as usize].get_or_insert("Cantus Database (Lacoste, Bailey, Steiner)");
    }

    fn get(&self, field: Field) -> Option<&'a str> {
        self.values[field as usize]
    }

    /// The caller's hints, overruled by what the piece says of itself.
    fn hints(&self, given: &Hints) -> Result<Hints, ReadError> {
        let dialect = self.dialect.or(self.get(Field::Dialect).map(parse).transpose()?);
        let stated = self.get(Field::Tradition).map(parse).transpose()?;
        let labelled = match (self.get(Field::Raga), self.get(Field::Mode)) {
            (Some(_), Some(_)) if stated.is_none() => {
                return Err(ReadError::new("this piece has both a raga and a mode: remove one, or set tradition"));
            }
            (Some(_), None) => Some(Tradition::Raga),
            (None, Some(_)) => Some(Tradition::Chant),
            _ => None,
        };
        let claims = [stated, labelled, dialect.and_then(Dialect::tradition)];
        if claims.contains(&Some(Tradition::Raga)) && claims.contains(&Some(Tradition::Chant)) {
            return Err(ReadError::new(
                "this piece's tradition, label (raga or mode) and dialect disagree on whether it is a raga or a chant",
            ));
        }
        let own = claims.into_iter().flatten().next();
        let suits = |dialect: &Dialect| own.zip(dialect.tradition()).is_none_or(|(own, its)| own == its);
        Ok(Hints {
            tradition: own.or(given.tradition),
            dialect: dialect.or(given.dialect.filter(suits)),
            tonic: self.get(Field::Tonic).map(parse).transpose()?.or(given.tonic),
            ..given.clone()
        })
    }

    /// The piece whose notes `read` gives. `name` is its id if it has none.
    pub fn piece(
        &self,
        name: impl std::fmt::Display,
        given: &Hints,
        read: impl FnOnce(&Hints) -> Result<Reading, ReadError>,
    ) -> Result<Piece, ReadError> {
        let mark = self.privacy.verdict()?;
        let mark = if given.private { Some(Mark::Source) } else { mark };
        let hints = self.hints(given).map_err(|error| self.privacy.guard(error))?;
        let reading = read(&hints).map_err(|error| self.privacy.guard(error))?;
        let owned = |field| self.get(field).map(str::to_owned);
        let tradition = reading.melody.tradition;
        let (label, caveat) = match tradition {
            Tradition::Raga | Tradition::Carnatic => (owned(Field::Raga), None),
            Tradition::Chant => {
                self.get(Field::Mode).map(|mode| notation::mode_field(&narrow(mode))).unwrap_or_default()
            }
        };
        Ok(Piece {
            id: owned(Field::Id).unwrap_or_else(|| name.to_string()),
            title: owned(Field::Title).or_else(|| owned(Field::Incipit)),
            label,
            caveat,
            tonic_known: tradition == Tradition::Chant || hints.tonic != Some(Tonic::Unknown),
            visibility: if mark.is_some() { Visibility::Private } else { Visibility::Public },
            mark,
            licence: owned(Field::Licence),
            source: owned(Field::Source),
            reading,
        })
    }

    /// How to name the row that these fields are in.
    pub fn place(&self, number: usize, line: usize, given: &Hints) -> Row<'a> {
        let (id, title) = (self.get(Field::Id), self.get(Field::Title).or(self.get(Field::Incipit)));
        Row { number, line, id, title, private: given.private || self.privacy.is_private(), is_stray_mark: false }
    }

    /// The entry for the row on `line`. `place` turns a byte of the melody's field into the file's line and column.
    pub fn row(
        mut self,
        id: impl std::fmt::Display,
        line: usize,
        given: &Hints,
        place: impl FnOnce(Field, usize) -> Option<(usize, usize)>,
    ) -> Entry {
        let (field, melody) = match (self.get(Field::Notation), self.get(Field::Volpiano)) {
            (None, None) => return Entry::Skipped(Skip::NoMelody),
            (Some(melody), None) => (Field::Notation, melody),
            (None, Some(melody)) => {
                self.dialect = Some(Dialect::Volpiano);
                (Field::Volpiano, melody)
            }
            (Some(_), Some(_)) => {
                return Entry::Bad(ReadError::new("this row has both notation and volpiano: keep one").on_line(line));
            }
        };
        match self.piece(id, given, |hints| notation::read(melody, hints)) {
            Ok(piece) => Entry::Piece(piece),
            Err(error) if field == Field::Volpiano && error.cause == Cause::NoNotes => Entry::Skipped(Skip::NoNotes),
            // Half a million rows by many hands have slips that are not the user's to mend.
            Err(_) if self.cantus => Entry::Skipped(Skip::BadCantusRow),
            Err(error) => {
                let place = offset(melody, &error).and_then(|at| place(field, at));
                Entry::Bad(ReadError { column: place.map(|at| at.1), ..error }.on_line(place.map_or(line, |at| at.0)))
            }
        }
    }
}

fn parse<T: FromStr<Err = String>>(value: &str) -> Result<T, ReadError> {
    value.parse().map_err(ReadError::new)
}

/// The byte of `text` at an error's line and column.
pub(super) fn offset(text: &str, error: &ReadError) -> Option<usize> {
    let start: usize = text.split_inclusive('\n').take(error.line?.saturating_sub(1)).map(str::len).sum();
    let before = text[start..].chars().take(error.column?.saturating_sub(1));
    Some(start + before.map(char::len_utf8).sum::<usize>())
}

/// An error, moved to byte `at` of `text`.
pub(super) fn placed(text: &str, at: usize, error: ReadError) -> ReadError {
    ReadError { text: error.text, ..ReadError::at(text, at..at, error.message) }
}

/// The line and column at the end of `text`, which starts at `place`.
pub(super) fn advance(place: (usize, usize), text: &str) -> (usize, usize) {
    text.chars().fold(place, |(line, column), c| if c == '\n' { (line + 1, 1) } else { (line, column + 1) })
}
