//! Documents and spreadsheets, turned into the plain files that the other readers take.

mod archive;
mod css;
mod excel;
mod html;
mod layout;
mod open_document;
mod relevance;
mod sheet;
mod styles;
mod word;

use std::ops::ControlFlow;

use self::archive::{Archive, attribute};
use self::layout::Layout;
use self::relevance::lacks_music;
use self::sheet::Workbook;
use super::entry::{Entry, MAX_DOCUMENT_BYTES, MAX_PAGE, Row, Sink, Skip};
use super::kind::{Format, ZIP};
use super::privacy::{self, Privacy};
use super::{plain, stream, table};
use crate::Mark;
use crate::notation::{Cause, Hints, ReadError};

/// The most bytes in a document's file, pictures and all.
pub const MAX_ARCHIVE_BYTES: usize = 128 << 20;

/// What [`convert`] makes of a document, or of one of its sheets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlainFile {
    /// The document's name, with the sheet's number if it has several, and then `.txt`, `.csv` or `.musicxml`.
    pub name: String,
    /// The file's text. If the document is private, so does the text say.
    pub text: String,
}

/// Turns a Word, OpenDocument, Excel, HTML, Markdown or compressed MusicXML file into plain files, which
/// [`read`](super::read) takes even where Pakad is built without the feature `documents`.
///
/// An archive is told by its content. Anything else is Markdown if `name` says so, and otherwise HTML.
///
/// ```
/// let files = pakad::formats::convert("clipboard.html", b"<p>Sa Re <u>Ga</u> Ma</p>")?;
/// assert_eq!(files[0].text, "Sa Re G\u{332}a\u{332} Ma");
/// # Ok::<(), pakad::notation::ReadError>(())
/// ```
///
/// # Errors
///
/// If the file is damaged, of another kind, or past a limit.
pub fn convert(name: &str, bytes: &[u8]) -> Result<Vec<PlainFile>, ReadError> {
    let file = |part: Part| {
        const MARK: &str = "visibility: private";
        let text = match part.format {
            _ if part.mark.is_none() => part.text.clone(),
            Format::Xml => format!("{}\n<!-- {MARK} -->", part.text),
            _ => format!("{MARK}\n{}", part.text),
        };
        let extension = match part.format {
            Format::Xml => "musicxml",
            Format::Table => "csv",
            _ => "txt",
        };
        PlainFile { name: format!("{}.{extension}", part.name(name)), text }
    };
    let parts = parts(name, bytes, &Hints::default()).map_err(|error| error.in_file(name))?;
    Ok(parts.into_iter().filter(|part| part.lack.is_none() || part.sheet.is_none()).map(file).collect())
}

/// A document's text, or one of its sheets.
struct Part {
    /// Counted from 1, where there are several.
    sheet: Option<usize>,
    format: Format,
    text: String,
    mark: Option<Mark>,
    /// Why it gives no piece, if it is not about music.
    lack: Option<ReadError>,
}

impl Part {
    fn name(&self, document: &str) -> String {
        self.sheet.map_or_else(|| document.to_owned(), |sheet| format!("{document}#{sheet}"))
    }
}

pub(super) fn read(name: &str, bytes: &[u8], hints: &Hints, each: Sink) -> Result<ControlFlow<()>, ReadError> {
    Ok(parts(name, bytes, hints)?.into_iter().try_for_each(|part| {
        let own = part.mark.as_ref().filter(|_| !hints.private);
        let hints = Hints { private: hints.private || own.is_some(), ..hints.clone() };
        let mut each = |entry, row: Option<&Row>| match entry {
            Entry::Piece(mut piece) => {
                piece.mark = own.cloned().or(piece.mark);
                each(Entry::Piece(piece), row)
            }
            Entry::Bad(error) => {
                let error = if hints.private { privacy::conceal(error) } else { error };
                let sheet = part.sheet.map(|sheet| format!("in sheet {sheet}, ")).unwrap_or_default();
                each(Entry::Bad(ReadError { message: sheet + &error.message, ..error }), row)
            }
            skipped => each(skipped, row),
        };
        let flow = match &part.lack {
            Some(_) if part.sheet.is_some() => Ok(each(Entry::Skipped(Skip::OtherDocument), None)),
            Some(error) => Err(error.clone()),
            None => plain::read(&part.name(name), part.format, &mut part.text.as_bytes(), &hints, &mut each),
        };
        flow.unwrap_or_else(|error| each(Entry::Bad(error), None))
    }))
}

fn parts(name: &str, bytes: &[u8], hints: &Hints) -> Result<Vec<Part>, ReadError> {
    let mut layout = Layout::default();
    layout.privacy = Privacy::new(hints);
    // What a damaged document says of itself is unknown, so an error quotes none of it.
    let unopened = |error| ReadError { line: None, column: None, ..privacy::conceal(error) }.because(Cause::Unopened);
    let content = open(name, bytes, &mut layout).map_err(unopened)?;
    let (format, text) = match content {
        Content::Page => (Format::Any, layout.take()),
        Content::Score(score) => (Format::Xml, score),
        Content::Sheets(book) => return sheets(book, layout.privacy, hints),
    };
    let lack = lacks_music(format, &text, &text[..text.floor_char_boundary(relevance::SEARCHED)], hints);
    Ok(vec![Part { sheet: None, format, text, mark: mark(&layout.privacy), lack }])
}

fn mark(privacy: &Privacy) -> Option<Mark> {
    privacy.verdict().unwrap_or_else(|_| Some(Mark::Unclear("visibility".to_owned())))
}

enum Content {
    /// Text, which is in the layout.
    Page,
    Score(String),
    Sheets(Workbook),
}

fn open(name: &str, bytes: &[u8], layout: &mut Layout) -> Result<Content, ReadError> {
    Format::refuse_binary(bytes)?;
    let format = Format::of(name);
    if !bytes.starts_with(ZIP) {
        if format == Some(Format::Archive) {
            return Err(ReadError::new("this file is not what its extension says: open it and save it again"));
        } else if bytes.len() > MAX_DOCUMENT_BYTES {
            return Err(stream::too_large("file", MAX_DOCUMENT_BYTES));
        } else if format == Some(Format::Markdown) {
            html::read(&html::from_markdown(&stream::whole(bytes, b"utf-8")), layout)?;
        } else {
            // Browsers take a page that declares nothing to be in this encoding.
            let declared = stream::declared(&bytes[..bytes.len().min(stream::HEAD)], "charset=");
            html::read(&stream::whole(bytes, declared.unwrap_or(stream::WESTERN)), layout)?;
        }
        return Ok(Content::Page);
    }
    let archive = Archive::open(bytes)?;
    archive.show_remarks(&mut layout.privacy)?;
    let score = archive.read_if_there("META-INF/container.xml", |root| {
        root.descendants().find_map(|node| attribute(node, "full-path")).map(str::to_owned)
    })?;
    if let Some(path) = word::main_part(&archive) {
        word::read(&archive, path, layout).map(|()| Content::Page)
    } else if archive.has(excel::WORKBOOK) {
        excel::read(&archive, layout).map(Content::Sheets)
    } else if let Some(path) = score.filter(|path| path.to_lowercase().ends_with("xml")) {
        // The text is UTF-8 by now, whatever its declaration says.
        let text = archive.text(&path)?;
        let declaration = text.find("?>").filter(|_| text.starts_with("<?xml ")).map_or(0, |end| end + "?>".len());
        Ok(Content::Score(text[declaration..].to_owned()))
    } else if archive.has(open_document::CONTENT) {
        Ok(open_document::read(&archive, layout)?.map_or(Content::Page, Content::Sheets))
    } else {
        Err(ReadError::new(
            "this is a compressed file, but no document: unpack it, or export the piece as MusicXML, text or CSV",
        ))
    }
}

fn sheets(book: Workbook, mut privacy: Privacy, hints: &Hints) -> Result<Vec<Part>, ReadError> {
    let is_alone = book.sheets.iter().filter(|sheet| !sheet.is_empty()).count() == 1;
    let mut parts = Vec::new();
    for (index, sheet) in book.sheets.iter().enumerate() {
        if sheet.is_empty() {
            privacy.text(&sheet.name);
            continue;
        }
        let mut own = Privacy::new(hints);
        own.text(&sheet.name);
        if sheet.is_hidden || privacy::is_private_name(&sheet.name) {
            own.hold(if sheet.is_hidden { Mark::Field("hidden".to_owned()) } else { Mark::Name });
        }
        let csv = sheet.csv();
        let is_table = !sheet.is_grid() && has_melody_column(&csv, hints);
        let (format, text) = if is_table { (Format::Table, csv) } else { (Format::Page, sheet.page(MAX_PAGE.0)) };
        let lack = lacks_music(format, &text, &sheet.page(relevance::SEARCHED), hints);
        // What a sheet of settings or remarks says, it says of the whole file.
        if lack.is_some() || sheet.is_hidden {
            sheet.show(&mut privacy);
        } else if !is_table {
            sheet.show(&mut own);
        }
        parts.push(Part { sheet: (!is_alone).then_some(index + 1), format, text, mark: mark(&own), lack });
    }
    if parts.is_empty() || !is_alone && parts.iter().all(|part| part.lack.is_some()) {
        let message = "no notes were found: no sheet has a column of melodies, such as notation, or a grid of notes";
        return Err(ReadError::new(message).because(Cause::NoNotes));
    }
    parts.iter_mut().for_each(|part| part.mark = mark(&privacy).or(part.mark.take()));
    Ok(parts)
}

fn has_melody_column(csv: &str, hints: &Hints) -> bool {
    let start = &csv[..csv.floor_char_boundary(stream::HEAD)];
    let first = table::read("", start, start.as_bytes(), hints, &mut |_, _| ControlFlow::Break(()));
    !first.is_err_and(|error| error.cause == Cause::NoMelodyColumn)
}
