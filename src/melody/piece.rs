//! A melody together with what its source says about it.

use std::fmt;

use super::{Melody, Reading};

/// Whether a piece may be shipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Visibility {
    /// It may go into an artifact.
    #[default]
    Public,
    /// It may be evaluated, and never shipped.
    Private,
}

/// Why a piece is private. It quotes at most the name of a field.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// Its source was given as private.
    Source,
    /// The way to it follows a link out of its source.
    Link,
    /// Its file, or a folder inside its source, has a name such as `private` or `drafts`.
    Name,
    /// It has a remark such as `do not share`.
    Remark,
    /// The field of this name says so.
    Field(String),
    /// The field of this name would say that it is public, and is blank.
    Blank(String),
    /// The field of this name has a value that is not understood. This is an error for whatever publishes.
    Unclear(String),
    /// The field of this name dates its publication in the future. This too is an error for whatever publishes, or the
    /// same sources would give other bytes on another day.
    Scheduled(String),
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source => f.write_str("its source is private"),
            Self::Link => f.write_str("a link to it leads out of its source"),
            Self::Name => f.write_str("the name of its file or folder marks it as private"),
            Self::Remark => f.write_str("a remark or a tag marks it as private"),
            Self::Field(name) => write!(f, "the field {name} marks it as private"),
            Self::Blank(name) => write!(f, "the field {name} is blank"),
            Self::Unclear(name) => write!(f, "the value of the field {name} is not understood"),
            Self::Scheduled(name) => write!(f, "the field {name} has a date that is still to come"),
        }
    }
}

/// What a chant's mode field says besides, or instead of, a plain mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Caveat {
    /// `4T`: labelled, and written at another pitch.
    Transposed,
    /// `1S` or `8*`: labelled, with an irregular verse or only an incipit.
    Special,
    /// `7?`: too doubtful to count as a label.
    Doubtful,
    /// `7/8`: several modes, so no label.
    Several,
    /// `G` or `84`: not a mode.
    Unrecognised,
}

/// One composition.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its own id, or else one made from its file's name and its line.
    pub id: String,
    /// Its title or incipit.
    pub title: Option<String>,
    /// Its raga as the source spells it, or its mode as `"1"` to `"8"`.
    pub label: Option<String>,
    /// What else the mode field said.
    pub caveat: Option<Caveat>,
    /// Its genre, such as `antiphon` or `khyal`, as the source spells it.
    pub genre: Option<String>,
    /// The psalm tone's ending that a chant's source names, such as `G*`.
    pub ending: Option<String>,
    /// False where the written Sa may not be the tonic.
    pub tonic_known: bool,
    /// Whether it may be shipped.
    pub visibility: Visibility,
    /// Why it is private, where a reader found it so.
    pub mark: Option<Mark>,
    /// The terms that it comes under.
    pub licence: Option<String>,
    /// Whom to credit, or `model-composed`.
    pub source: Option<String>,
    /// Its row as a spreadsheet shows it, or its place among a JSON file's objects, counted from 1.
    pub row: Option<usize>,
    /// Its row's columns other than the melody and the id, each with its name, if the hints ask to keep them.
    pub columns: Vec<(String, String)>,
    /// Its notes, and how they were read.
    pub reading: Reading,
}

impl Piece {
    /// A public, unlabelled piece with a known tonic.
    pub fn new(id: impl Into<String>, reading: Reading) -> Self {
        Self {
            id: id.into(),
            title: None,
            label: None,
            caveat: None,
            genre: None,
            ending: None,
            tonic_known: true,
            visibility: Visibility::Public,
            mark: None,
            licence: None,
            source: None,
            row: None,
            columns: Vec::new(),
            reading,
        }
    }

    /// Whether its `source` says that a model composed it. Such pieces never enter a headline accuracy.
    pub fn is_model_composed(&self) -> bool {
        self.source.as_deref().is_some_and(Self::says_model_composed)
    }

    pub(crate) fn says_model_composed(source: &str) -> bool {
        source.to_lowercase().replace(' ', "-").contains("model-composed")
    }

    /// Its notes.
    pub fn melody(&self) -> &Melody {
        &self.reading.melody
    }
}

/// For notes that an app already has, rather than text.
impl From<Melody> for Piece {
    fn from(melody: Melody) -> Self {
        let dialect = melody.tradition.dialect();
        Self::new("", Reading::new(melody, dialect))
    }
}
