//! Bytes into text, within limits.

use std::io::{self, Read};

use crate::notation::ReadError;

/// How much of a file is looked at to tell its format and to find a table's header.
pub(super) const HEAD: usize = 64 << 10;

pub(super) const NOT_TEXT: &str = "this is not UTF-8 text: save the file as UTF-8";

/// UTF-8, or UTF-16 after a byte order mark, with every line ended by LF. Bad bytes become U+FFFD.
pub(super) fn decode(input: impl Read) -> io::Result<impl Read> {
    Ok(LineEnds { input: unicode(input)?, after_return: false })
}

#[cfg(not(target_family = "wasm"))]
fn unicode(input: impl Read) -> io::Result<impl Read> {
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(builder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(input))
}

/// The streaming decoder links the tables of every legacy encoding, which a page would have to download.
#[cfg(target_family = "wasm")]
fn unicode(mut input: impl Read) -> io::Result<impl Read> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.chunks(2).map(|pair| pair.try_into().map_or(0xfffd, unit)).collect::<Vec<_>>())
    };
    Ok(io::Cursor::new(match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }))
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
