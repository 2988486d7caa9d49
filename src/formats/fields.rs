//! The fields that every format shares, and what they mean for a piece.

use std::str::FromStr;

use super::privacy::{Privacy, narrow};
use super::stream;
use crate::notation::{self, Dialect, Hints, ReadError, Reading, Tonic};
use crate::{Mark, Piece, Tradition, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Title,
    /// Stands in for a missing title.
    Incipit,
    Raga,
    Mode,
    Genre,
    /// A psalm tone's ending.
    Ending,
    Tradition,
    Dialect,
    Tonic,
    Licence,
    Source,
    Notation,
    Volpiano,
}

/// Each field's own name, in the order of the fields, and then those that mean it as surely.
const NAMES: [(&str, Field); 19] = [
    ("id", Field::Id),
    ("title", Field::Title),
    ("incipit", Field::Incipit),
    ("raga", Field::Raga),
    ("mode", Field::Mode),
    ("genre", Field::Genre),
    ("differentia", Field::Ending),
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
    ("officepart", Field::Genre),
];

/// Other spellings, as [`plain`] leaves them.
const SPELLINGS: [(&str, Field); 4] = [
    (
        "rag raaga ragam raagam ragamu raganame raagname ragname ragamname nameofraga raagraga ragaraag rāga rāg rāgam \
         रागा रागनाम ਰਾਗ রাগ ராகம రాగం రాగము ರಾಗ രാഗം",
        Field::Raga,
    ),
    ("modus churchmode", Field::Mode),
    ("शीरषक", Field::Title),
    ("modedifferentia", Field::Ending),
];

const DISAGREEMENT: &str = "this piece's tradition, label (raga or mode) and dialect disagree on its tradition";

/// A key in small letters, without its spaces and punctuation.
pub(super) fn plain(key: &str) -> String {
    let mut key = if key.is_ascii() { key.to_ascii_lowercase() } else { narrow(key).to_lowercase() };
    key.retain(char::is_alphanumeric);
    key
}

impl Field {
    pub const COUNT: usize = Self::Volpiano as usize + 1;

    pub fn named(key: &str) -> Option<Self> {
        let key = plain(key);
        let spelling = || SPELLINGS.iter().find(|(names, _)| names.split(' ').any(|name| name == key));
        Self::own(&key).or_else(|| spelling().map(|&(_, field)| field))
    }

    /// The field whose own name a plain key is.
    pub fn own(key: &str) -> Option<Self> {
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
    values: [Option<&'a str>; Field::COUNT],
    /// The reader shows this everything that the source says, known field or not.
    pub privacy: Privacy,
    /// The dialect that the format itself implies.
    pub dialect: Option<Dialect>,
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
        // Nothing hangs on a genre, so a byte that is no text there costs no piece.
        if bare.contains(char::REPLACEMENT_CHARACTER) && !matches!(field, Field::Genre | Field::Ending) {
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
        let may_repeat = matches!(field, Field::Title | Field::Incipit | Field::Source | Field::Genre | Field::Ending);
        if may_repeat || unquoted(first) == bare {
            return Ok(());
        }
        Err(ReadError::new(format!("one piece has two values for {}", field.name())).with_text(bare))
    }

    /// Takes the value of a `key: value` line, which in gabc ends with a semicolon.
    pub fn set_header(&mut self, field: Field, value: &'a str) -> Result<(), ReadError> {
        self.set(field, value.trim_end().trim_end_matches(';'))
    }

    /// The terms and the credit of a piece that names none.
    pub fn default_terms(&mut self, licence: &'a str, source: &'a str) {
        self.values[Field::Licence as usize].get_or_insert(licence);
        self.values[Field::Source as usize].get_or_insert(source);
    }

    pub fn get(&self, field: Field) -> Option<&'a str> {
        self.values[field as usize]
    }

    /// The caller's hints, overruled by what the piece says of itself.
    fn hints(&self, given: &Hints) -> Result<Hints, ReadError> {
        let dialect = self.dialect.or(self.get(Field::Dialect).map(parse).transpose()?);
        let stated = self.get(Field::Tradition).map(parse).transpose()?;
        let (raga, mode) = (self.get(Field::Raga).is_some(), self.get(Field::Mode).is_some());
        if raga && mode && stated.is_none() {
            return Err(ReadError::new("this piece has both a raga and a mode: remove one, or set tradition"));
        }
        // A raga may be of any tradition but chant.
        let allows = |tradition: &Tradition| *tradition != Tradition::Chant || !raga || mode;
        let claims = [stated, (mode && !raga).then_some(Tradition::Chant), dialect.and_then(Dialect::tradition)];
        let own = claims.into_iter().flatten().next();
        if claims.iter().flatten().any(|claim| Some(*claim) != own || !allows(claim)) {
            return Err(ReadError::new(DISAGREEMENT));
        }
        let suits =
            |dialect: &Dialect| dialect.tradition().is_none_or(|its| allows(&its) && own.is_none_or(|own| own == its));
        Ok(Hints {
            tradition: own.or(given.tradition.filter(allows)),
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
        if tradition == Tradition::Chant && self.get(Field::Raga).is_some() && self.get(Field::Mode).is_none() {
            return Err(ReadError::new(DISAGREEMENT));
        }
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
            genre: owned(Field::Genre),
            ending: match tradition {
                Tradition::Chant => {
                    self.get(Field::Mode).and_then(notation::mode_ending).or_else(|| owned(Field::Ending))
                }
                _ => None,
            },
            tonic_known: tradition == Tradition::Chant || hints.tonic != Some(Tonic::Unknown),
            visibility: if mark.is_some() { Visibility::Private } else { Visibility::Public },
            mark,
            licence: owned(Field::Licence),
            source: owned(Field::Source),
            ..Piece::new(String::new(), reading)
        })
    }
}

fn parse<T: FromStr<Err = String>>(value: &str) -> Result<T, ReadError> {
    value.parse().map_err(ReadError::new)
}
