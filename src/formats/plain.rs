//! Gives a file that is text to the reader for its format.

use std::io::{BufReader, Read};
use std::ops::ControlFlow;

use super::entry::{MAX_DOCUMENT_BYTES, MAX_PAGE, Sink};
use super::fields::Fields;
use super::kind::Format;
use super::{gabc, json, musicxml, sangeet, stream, table, text, volpiano, xml};
use crate::Piece;
use crate::notation::{self, Hints, Locator, ReadError};

/// An error here ends the file.
pub(super) fn read(
    name: &str,
    format: Format,
    input: &mut dyn Read,
    hints: &Hints,
    each: Sink,
) -> Result<ControlFlow<()>, ReadError> {
    let mut input = stream::decode(input)?;
    let head = stream::head(&mut input, stream::HEAD)?;
    let input = head.as_slice().chain(input);
    let start = &*String::from_utf8_lossy(&head);
    if start.contains('\0') {
        return Err(ReadError::new(stream::NOT_TEXT));
    }
    if format == Format::Json || format == Format::Any && json::is_evident(start) {
        return json::read(name, start, BufReader::new(input), hints, each);
    }
    if format == Format::Xml || format == Format::Any && xml::is_evident(start) {
        return Ok(each(read_xml(name, &stream::text(input, MAX_DOCUMENT_BYTES)?, hints).into(), None));
    }
    if format == Format::Table || format == Format::Any && table::is_evident(start, hints) {
        return table::read(name, start, input, hints, each);
    }
    let text = stream::text(input, MAX_PAGE.0)?;
    Ok(pieces(name, &text, format, hints).try_for_each(|piece| each(piece.into(), None)))
}

/// The pieces of a page, of a gabc file or of a list of Volpiano.
pub(super) fn pieces<'a>(
    name: &'a str,
    text: &'a str,
    format: Format,
    hints: &'a Hints,
) -> Box<dyn Iterator<Item = Result<Piece, ReadError>> + 'a> {
    let (bytes, lines) = MAX_PAGE;
    if text.len() > bytes || text.len() > lines && notation::lines(text.as_bytes()).nth(lines).is_some() {
        let message = format!("this text is over the limit of {} MiB or {lines} lines", bytes >> 20);
        return Box::new(std::iter::once(Err(ReadError::new(message))));
    }
    let mut locator = Locator::new(text);
    Box::new(unplaced(name, text, format, hints).map(move |mut piece| {
        piece.iter_mut().for_each(|piece| locator.locate(&mut piece.reading, hints));
        piece
    }))
}

fn unplaced<'a>(
    name: &'a str,
    text: &'a str,
    format: Format,
    hints: &'a Hints,
) -> Box<dyn Iterator<Item = Result<Piece, ReadError>> + 'a> {
    if format == Format::Gabc || gabc::is_evident(text) {
        return Box::new(gabc::read(name, text, hints));
    }
    match volpiano::later_melodies(text) {
        starts if starts.is_empty() => Box::new(text::read(name, text, hints)),
        starts => Box::new(volpiano::read(name, text, starts, hints)),
    }
}

fn read_xml(name: &str, text: &str, hints: &Hints) -> Result<Piece, ReadError> {
    let document = xml::parse(text)?;
    let (root, privacy) = (document.root_element(), xml::privacy(&document, hints)?);
    let fields = Fields::under(privacy.clone());
    let piece = match root.tag_name().name().to_ascii_lowercase().as_str() {
        "swarlipi" => sangeet::read(name, root, fields, hints),
        "score-partwise" | "score-timewise" => musicxml::read(name, root, fields, hints),
        _ => Err(xml::error(root, "this XML is neither SANGEET nor MusicXML").with_text(root.tag_name().name())),
    };
    piece.map_err(|error| privacy.guard(error))
}
