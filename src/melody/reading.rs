//! A melody together with how it was read: where each note stood, and what was left out.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Dialect, Melody};

/// A melody, and how it was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The notes.
    pub melody: Melody,
    /// The dialect that was used.
    pub dialect: Dialect,
    /// Whether the text marks no octave, so that each note was put nearest to the one before it.
    pub lacks_octaves: bool,
    /// The bytes of the text that each note came from. Empty where there is no text.
    pub spans: Vec<Range<u32>>,
    /// Each note's line and column, counted from 1, if the hints ask to keep them. In a row, they count within its cell.
    pub places: Vec<(u32, u32)>,
    /// The lines, counted from 1, that were not taken as notes.
    pub passed_over: Vec<usize>,
    /// Each line of a page that is not blank, counted from 1, with what it was taken for.
    pub roles: Vec<(usize, Role)>,
    /// What was left out or assumed, and might have mattered.
    pub notices: Vec<Notice>,
    /// A chant's sections, in order, which cover all its notes. Empty where it is all the chant proper.
    pub sections: Vec<Section>,
    /// The text that is sung.
    pub lyrics: Lyrics,
    /// The other reading, where the spelling cannot settle the dialect.
    pub alternative: Option<Box<Reading>>,
}

impl Reading {
    /// A reading with no text behind it.
    pub fn new(melody: Melody, dialect: Dialect) -> Self {
        let (lacks_octaves, spans, places, passed_over, roles, notices, sections, lyrics) = Default::default();
        Self {
            melody,
            dialect,
            lacks_octaves,
            spans,
            places,
            passed_over,
            roles,
            notices,
            sections,
            lyrics,
            alternative: None,
        }
    }
}

/// What a line of a page is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The piece's name, or its raga's.
    Title,
    /// A `key: value` line.
    Field,
    /// Notes that describe the raga, such as its aroh, its pakad or a tuning.
    Theory,
    /// The name of a section.
    Section,
    /// The melody.
    Notes,
    /// The text that is sung.
    Lyrics,
    /// Beat numbers, tala signs or theka syllables.
    Tala,
    /// A plucked instrument's strokes.
    Strokes,
    /// Anything else.
    Other,
}

/// Something that a reader left out or assumed. It prints as `line:column: message: "text"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Notice {
    /// What happened.
    pub kind: NoticeKind,
    /// The same in a sentence, which quotes nothing of the piece.
    pub message: String,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column, in characters counted from 1.
    pub column: Option<usize>,
    /// The text concerned, or its start.
    pub text: Option<String>,
}

/// What a [`Notice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoticeKind {
    /// A line that looked like notes was not taken as the melody.
    PassedOver,
    /// A mark could not be read, and left a gap.
    Unread,
    /// Notes were cut from the melody.
    Cut,
    /// Something that the source leaves open was taken one way.
    Assumed,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "{line}:{column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)?;
        self.text.as_ref().map_or(Ok(()), |text| write!(f, ": \"{text}\""))
    }
}

/// A stretch of a chant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// What it is.
    pub kind: SectionKind,
    /// Its notes in the melody. The range is empty for a section that was cut.
    pub notes: Range<usize>,
}

/// What a [`Section`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SectionKind {
    /// The chant proper.
    Chant,
    /// A verse with a melody of its own, as in a gradual, an alleluia or a responsory.
    Verse,
    /// A psalm verse or a doxology, recited on a tone.
    PsalmTone,
    /// A psalm tone's ending: the *Euouae*, or differentia.
    Ending,
}

/// The text that is sung, syllable by syllable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lyrics {
    text: String,
    /// Each syllable's first note, and its first byte in `text`.
    starts: Vec<(u32, u32)>,
}

impl Lyrics {
    /// Adds the syllable that starts on a note, which may be no earlier than the last one's.
    pub(crate) fn push(&mut self, note: usize, syllable: &str, starts_word: bool) {
        if starts_word && !self.text.is_empty() {
            self.text.push(' ');
        }
        self.starts.push((note as u32, self.text.len() as u32));
        self.text.push_str(syllable);
    }

    /// Keeps only the syllables of the first so many notes.
    pub(crate) fn cut(&mut self, notes: usize) {
        while let Some((_, byte)) = self.starts.pop_if(|(first, _)| *first as usize >= notes) {
            self.text.truncate(self.text[..byte as usize].trim_end().len());
        }
    }

    /// The syllables that are sung to these notes, if there are any.
    pub fn sung_to(&self, notes: Range<usize>) -> Option<&str> {
        let begun = |note: usize| self.starts.partition_point(|&(first, _)| (first as usize) < note);
        let byte = |syllable: usize| self.starts.get(syllable).map_or(self.text.len(), |&(_, byte)| byte as usize);
        let text = self.text.get(byte(begun(notes.start + 1).saturating_sub(1))..byte(begun(notes.end)))?;
        Some(text.trim()).filter(|text| !text.is_empty())
    }
}
