//! Bytes into text, within limits.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};

use crate::notation::ReadError;

/// How much of a file is looked at to tell its format and to find a table's header.
pub(super) const HEAD: usize = 64 << 10;

pub(super) const NOT_TEXT: &str = "this is not UTF-8 text: save the file as UTF-8";

/// Text in `encoding`, or in that of its byte order mark, with every line ended by LF. Bad bytes become U+FFFD.
pub(super) fn decode(input: impl Read, encoding: &'static Encoding) -> impl Read {
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let input = builder.encoding(Some(encoding)).bom_override(true).strip_bom(true).build(input);
    LineEnds { input, after_return: false }
}

/// A whole text that is UTF-8 if it can be, and else in `legacy`.
pub(super) fn whole<'a>(bytes: &'a [u8], legacy: &'static Encoding) -> Cow<'a, str> {
    (if str::from_utf8(bytes).is_ok() { UTF_8 } else { legacy }).decode(bytes).0
}

/// The encoding that follows `key` in some bytes, as in `encoding="ISO-8859-1"`.
pub(super) fn declared(bytes: &[u8], key: &str) -> Option<&'static Encoding> {
    let at = bytes.windows(key.len()).position(|window| window.eq_ignore_ascii_case(key.as_bytes()))?;
    let label = bytes[at + key.len()..].split(|byte| b"=\"' ;/>".contains(byte)).find(|label| !label.is_empty())?;
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    Some(Encoding::for_label(label)?.output_encoding())
}

/// Turns CRLF and CR into LF, so that every format counts lines as an editor does.
struct LineEnds<R> {
    input: R,
    after_return: bool,
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.input.read(buffer)?;
            if count == 0 || !self.after_return && !buffer[..count].contains(&b'\r') {
                return Ok(count);
            }
            let mut kept = 0;
            for at in 0..count {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

pub(super) fn failed(error: impl std::fmt::Display) -> ReadError {
    ReadError::new(error.to_string())
}

pub(super) fn too_large(what: &str, limit: usize) -> ReadError {
    ReadError::new(format!("this {what} is over the limit of {} MiB", limit >> 20))
}

/// The first `count` bytes, or all if there are fewer.
pub(super) fn head(input: impl Read, count: usize) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(count.min(4096));
    input.take(count as u64).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// All the bytes, unless there are over `limit`.
pub(super) fn bytes(input: impl Read, limit: usize) -> Result<Vec<u8>, ReadError> {
    let bytes = head(input, limit + 1)?;
    if bytes.len() > limit { Err(too_large("file", limit)) } else { Ok(bytes) }
}

/// All of a decoded stream, which must have had no bad bytes: one may have been an octave mark.
pub(super) fn text(input: impl Read, limit: usize) -> Result<String, ReadError> {
    let text = String::from_utf8(bytes(input, limit)?).map_err(failed)?;
    match text.find(char::REPLACEMENT_CHARACTER) {
        Some(at) => Err(ReadError::at(&text, at..at, NOT_TEXT)),
        None => Ok(text),
    }
}
