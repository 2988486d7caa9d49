//! Finds `visibility: private` however it is written, because missing it would publish the piece.

use crate::Visibility;
use crate::notation::ReadError;

/// What may stand around the key or the value without changing it.
fn is_decoration(c: char) -> bool {
    c.is_whitespace() || "\"'`*_“”‘’\u{200b}\u{feff}".contains(c)
}

pub(super) fn is_key(key: &str) -> bool {
    super::fields::is_named(key, "visibility")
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

/// Whether free text says anywhere that it is private: in a header, a comment or the middle of a line.
pub(super) fn says_private(text: &str) -> Result<bool, ReadError> {
    const KEY: &[u8] = b"visibility";
    let mut private = false;
    for (at, window) in text.as_bytes().windows(KEY.len()).enumerate() {
        if window[0] | 0x20 != KEY[0] || !window.eq_ignore_ascii_case(KEY) {
            continue;
        }
        let rest = text[at + KEY.len()..].trim_start_matches(is_decoration);
        if let Some(rest) = rest.strip_prefix([':', '=', '：']) {
            let value = rest.split(['\n', '\r', ';', ',', '#', '}']).next().unwrap_or(rest);
            let place =
                |error: ReadError| ReadError::at(text, at..text.len() - rest.len() + value.len(), error.message);
            private |= parse(value).map_err(place)? == Visibility::Private;
        } else {
            let word = rest.trim_start_matches(|c: char| !c.is_alphanumeric()).get(.."private".len());
            private |= word.is_some_and(|word| word.eq_ignore_ascii_case("private"));
        }
    }
    Ok(private)
}
