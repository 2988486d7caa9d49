//! Tells a file's format from its name and from its first bytes.

use crate::notation::{Cause, ReadError};

pub(super) const ZIP: &[u8] = b"PK\x03\x04";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// Told by its content, since spreadsheets save tables as `.txt` too.
    Any,
    /// Text that is known to be no table.
    Page,
    Gabc,
    Json,
    Midi,
    Table,
    Xml,
    /// An office document, or a compressed score.
    Archive,
    Html,
    Markdown,
}

impl Format {
    pub fn of(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "txt" | "text" | "sargam" | "volpiano" => Self::Any,
            "gabc" => Self::Gabc,
            "jsonl" | "ndjson" | "json" => Self::Json,
            "csv" | "tsv" => Self::Table,
            "mid" | "midi" | "rmi" | "kar" => Self::Midi,
            "xml" | "musicxml" => Self::Xml,
            "docx" | "docm" | "odt" | "xlsx" | "xlsm" | "ods" | "mxl" => Self::Archive,
            "html" | "htm" | "xhtml" => Self::Html,
            "md" | "markdown" => Self::Markdown,
            _ => return None,
        })
    }

    /// Says what to do with a kind of file that holds text, but is not read.
    pub fn refuse_binary(start: &[u8]) -> Result<(), ReadError> {
        let message = match start {
            [b'%', b'P', b'D', b'F', b'-', ..] => {
                "a PDF is not read: take its text out first, with `pdftotext -layout` or by copying it from a viewer, \
                 and check the komal signs, since underlines are lost that way"
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                "an old .doc or .xls file, or one with a password, is not read: open it, and save it as .docx or .xlsx \
                 with no password"
            }
            [b'{', b'\\', b'r', b't', b'f', ..] => "RTF is not read: open it in a word processor, and save it as .docx",
            _ => return Ok(()),
        };
        Err(ReadError::new(message).because(Cause::Unopened))
    }
}

/// Whether a file's extension names a format.
#[cfg(feature = "pipeline")]
pub(crate) fn has_known_extension(name: &str) -> bool {
    Format::of(name).is_some()
}

/// Whether a file's name is that of a document, which may well be about something other than music.
pub(crate) fn is_document(name: &str) -> bool {
    matches!(Format::of(name), Some(Format::Archive | Format::Html | Format::Markdown))
        && !name.to_ascii_lowercase().ends_with(".mxl")
}

/// Whether a text is a whole web page. `<sup>` and `<u>` may stand in plain notation too.
pub(super) fn is_html(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    let opens = |tag: &str| start.get(..tag.len()).is_some_and(|head| head.eq_ignore_ascii_case(tag.as_bytes()));
    ["<!doctype html", "<html", "<head", "<body", "<meta", "<table", "<div", "<p>", "<p ", "<h1"].into_iter().any(opens)
}
