//! Bytes into text, within limits.

use std::borrow::Cow;
use std::io::{self, Read};

use crate::notation::ReadError;

/// How much of a file is looked at to tell its format and to find a table's header.
pub(super) const HEAD: usize = 64 << 10;

pub(super) const NOT_TEXT: &str = "this is not UTF-8 text: save the file as UTF-8";

/// UTF-8, or UTF-16 after a byte order mark, with every line ended by LF. Bad bytes become U+FFFD.
pub(super) fn decode(mut input: impl Read) -> Result<impl Read, ReadError> {
    let mut bytes = head(&mut input, 3)?;
    let (mark, unit): (_, Option<Unit>) = match bytes[..] {
        [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
        [0xef, 0xbb, 0xbf] => (3, None),
        _ => (0, None),
    };
    bytes.drain(..mark);
    Ok(LineEnds { input: Unicode { input, unit, bytes, text: io::Cursor::default() }, after_return: false })
}

/// The byte order of UTF-16.
type Unit = fn([u8; 2]) -> u16;

/// The standard library's decoders, a block at a time. The streaming decoder of `encoding_rs` links the tables of every
/// legacy encoding, which a web page would have to download.
struct Unicode<R> {
    input: R,
    unit: Option<Unit>,
    /// What has been read but not decoded: the start of a character that the next block ends.
    bytes: Vec<u8>,
    text: io::Cursor<String>,
}

impl<R: Read> Read for Unicode<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            let is_last = (&mut self.input).take(HEAD as u64).read_to_end(&mut self.bytes)? < HEAD;
            let bytes = &self.bytes;
            let even = bytes.len() & !1;
            let whole = match self.unit {
                _ if is_last => bytes.len(),
                Some(unit) if unit([bytes[even - 2], bytes[even - 1]]) >> 10 == 0xd800 >> 10 => even - 2,
                Some(_) => even,
                None => (bytes.len() - 4..bytes.len()).rfind(|&at| bytes[at] >> 6 != 0b10).unwrap_or(bytes.len()),
            };
            self.text = io::Cursor::new(match self.unit {
                Some(unit) => {
                    let units = bytes[..whole].chunks(2).map(|pair| pair.try_into().map_or(0xfffd, unit));
                    String::from_utf16_lossy(&units.collect::<Vec<_>>())
                }
                None => str::from_utf8(&bytes[..whole])
                    .map_or_else(|_| String::from_utf8_lossy(&bytes[..whole]), Cow::from)
                    .into(),
            });
            self.bytes.drain(..whole);
        }
        self.text.read(buffer)
    }
}

/// What programs meant by text before UTF-8, unless they said otherwise.
pub(super) const WESTERN: &[u8] = b"windows-1252";

/// A whole text that is UTF-8 if it can be, and else in the encoding that `label` names.
#[cfg(feature = "documents")]
pub(super) fn whole<'a>(bytes: &'a [u8], label: &[u8]) -> Cow<'a, str> {
    let legacy = encoding_rs::Encoding::for_label(label).filter(|_| str::from_utf8(bytes).is_err());
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    legacy.map_or(encoding_rs::UTF_8, encoding_rs::Encoding::output_encoding).decode(bytes).0
}

/// Without the tables of legacy encodings, each is taken as Latin-1. In a score, that can change only words.
#[cfg(not(feature = "documents"))]
pub(super) fn whole<'a>(bytes: &'a [u8], _: &[u8]) -> Cow<'a, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::from)
}

/// The name of an encoding that follows `key` in some bytes, as in `encoding="ISO-8859-1"`.
pub(super) fn declared<'a>(bytes: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let at = bytes.windows(key.len()).position(|window| window.eq_ignore_ascii_case(key.as_bytes()))?;
    bytes[at + key.len()..].split(|byte| b"=\"' ;/>".contains(byte)).find(|label| !label.is_empty())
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
