//! Finds `visibility: private` however it is written, because missing it would publish the piece.

use super::fields::placed;
use crate::Visibility;
use crate::notation::ReadError;

const KEY: &str = "visibility";

/// What may stand around the key or the value without changing it.
fn is_decoration(c: char) -> bool {
    c.is_whitespace() || "\"'`*_“”‘’\u{200b}\u{feff}".contains(c)
}

/// Whether a plain key is meant as visibility, as `visiblity` and `piecevisibility` are. Ignoring one would publish.
pub(super) fn resembles_key(key: &str) -> bool {
    key.contains(KEY) || key.starts_with("vi") && key.len() <= KEY.len() + 2 && strsim::osa_distance(key, KEY) <= 2
}

/// The value of a visibility field.
pub(super) fn parse(value: &str) -> Result<Visibility, ReadError> {
    let word = value.trim_matches(is_decoration);
    if word.eq_ignore_ascii_case("private") {
        Ok(Visibility::Private)
    } else if word.eq_ignore_ascii_case("public") {
        Ok(Visibility::Public)
    } else {
        Err(ReadError::new("visibility must be public or private").with_text(value.trim()))
    }
}

/// Whether the value after a header's colon is `private`. Another header or a comment may follow it.
pub(super) fn header_is_private(rest: &str) -> Result<bool, ReadError> {
    Ok(parse(rest.split(['\n', '\r', ';', ',', '#', '}']).next().unwrap_or(rest))? == Visibility::Private)
}

/// Whether free text says anywhere that it is private: in a header, a comment or the middle of a line.
pub(super) fn says_private(text: &str) -> Result<bool, ReadError> {
    let mut private = false;
    for (at, window) in text.as_bytes().windows(KEY.len()).enumerate() {
        if window[0] | 0x20 != b'v' || !window.eq_ignore_ascii_case(KEY.as_bytes()) {
            continue;
        }
        let rest = text[at + KEY.len()..].trim_start_matches(is_decoration);
        if let Some(rest) = rest.strip_prefix([':', '=', '：']) {
            private |= header_is_private(rest).map_err(|error| placed(text, at, error))?;
        } else {
            let word = rest.trim_start_matches(|c: char| !c.is_alphanumeric()).get(.."private".len());
            private |= word.is_some_and(|word| word.eq_ignore_ascii_case("private"));
        }
    }
    Ok(private)
}
