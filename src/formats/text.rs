//! Text and gabc files: `key: value` headers, then notation.

use std::borrow::Cow;
use std::ops::Range;

use super::entry::MAX_PIECE_BYTES;
use super::fields::{Field, Fields, placed, plain};
use super::privacy::{self, Key};
use super::stream;
use crate::Piece;
use crate::notation::{self, Dialect, Hints, ReadError};

/// Headers that Pakad has no use for, whose values may look like notes, as in `vadi: G`. Any other unknown key may
/// name a section, as in `Sthayi: S R G`, so its line is left to the notation reader.
const UNUSED: [&str; 22] = [
    "tala",
    "taal",
    "tal",
    "laya",
    "tempo",
    "thaat",
    "vadi",
    "samvadi",
    "jati",
    "time",
    "key",
    "composer",
    "author",
    "artist",
    "year",
    "date",
    "genre",
    "feast",
    "finalis",
    "differentia",
    "comment",
    "tags",
];

/// Reads one piece. `dialect` is the one that the file's extension implies.
pub(super) fn read(name: &str, text: &str, dialect: Option<Dialect>, hints: &Hints) -> Result<Piece, ReadError> {
    if text.len() > MAX_PIECE_BYTES {
        return Err(stream::too_large("text", MAX_PIECE_BYTES));
    }
    let mut fields = Fields::default();
    fields.privacy.text(text);
    fields.dialect = dialect;
    // Headers are overwritten with spaces, which leaves every note on its own byte, line and column.
    let mut body = Cow::Borrowed(text);
    let mut blank = |span: Range<usize>| body.to_mut().replace_range(span.clone(), &" ".repeat(span.len()));

    // In gabc, `%%` ends the headers. Elsewhere they may stand on any line.
    let divider = lines(text).find(|line| text[line.clone()].trim() == "%%");
    if divider.is_some() {
        fields.dialect = Some(Dialect::Gabc);
    }
    for line in lines(&text[..divider.as_ref().map_or(text.len(), |divider| divider.end)]) {
        if let Some((key, value)) = header(&text[line.clone()]) {
            match Field::named(key) {
                Some(field) if field.is_melody() => {
                    fields.dialect = fields.dialect.or((field == Field::Volpiano).then_some(Dialect::Volpiano));
                    blank(line.start..line.end - value.len());
                }
                Some(field) => {
                    fields
                        .set_header(field, value)
                        .map_err(|error| fields.privacy.guard(placed(text, line.start, error)))?;
                    blank(line.clone());
                }
                None if is_number(value) || Key::of(key).decides() || UNUSED.contains(&&*plain(key)) => {
                    blank(line.clone())
                }
                None => {}
            }
        }
        if divider.is_some() || privacy::is_mark(&text[line.clone()]) {
            blank(line);
        }
    }
    fields.piece(name, hints, |hints| notation::read(&body, hints))
}

/// A value such as that of `bpm: 80`, whose key alone would look like notes.
fn is_number(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.chars().all(|c| c.is_ascii_digit() || " \t./".contains(c))
}

/// The bytes of each line that is not empty.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    notation::lines(text.as_bytes()).filter(|line| !line.is_empty())
}

/// The key and value of a line that could be a header. One that is commented out is not.
pub(super) fn header(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    key.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
        .starts_with(char::is_alphabetic)
        .then_some((key, value))
}
