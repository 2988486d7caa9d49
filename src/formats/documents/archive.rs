//! The zip archives that office documents and compressed scores are, and the properties that they carry.

use std::cell::Cell;
use std::collections::BTreeMap;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};
use roxmltree::Node;

use crate::formats::privacy::Privacy;
use crate::formats::{stream, xml};
use crate::notation::ReadError;

/// The most bytes that are unpacked from one archive. Pictures are never unpacked. A sheet's XML takes about a
/// hundred bytes for each cell.
pub(super) const MAX_UNPACKED: usize = 128 << 20;

pub(super) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    /// By their paths in small letters.
    parts: BTreeMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
    unpacked: Cell<usize>,
}

fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("this compressed file is damaged: {cause}"))
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let mut parts = BTreeMap::new();
        for entry in zip.entries() {
            let entry = entry.map_err(damaged)?;
            let path = String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/").to_lowercase();
            parts.insert(path, (entry.wayfinder(), entry.compression_method()));
        }
        Ok(Self { zip, parts, unpacked: Cell::new(0) })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.parts.contains_key(&path.to_lowercase())
    }

    /// The text of an XML part.
    pub fn text(&self, path: &str) -> Result<String, ReadError> {
        let &(place, method) = self.parts.get(&path.to_lowercase()).ok_or_else(|| damaged("a part is missing"))?;
        let entry = self.zip.get_entry(place).map_err(damaged)?;
        let size = usize::try_from(place.uncompressed_size_hint()).unwrap_or(usize::MAX);
        if size > MAX_UNPACKED - self.unpacked.get() {
            let limit = MAX_UNPACKED >> 20;
            return Err(ReadError::new(format!(
                "this file unpacks to over the limit of {limit} MiB: save it as CSV or text"
            )));
        }
        self.unpacked.set(self.unpacked.get() + size);
        // A part that is not of the size that it claims fails its check.
        let bytes = if method == CompressionMethod::STORE {
            stream::head(entry.verifying_reader(entry.data()), size + 1)
        } else {
            stream::head(entry.verifying_reader(flate2::bufread::DeflateDecoder::new(entry.data())), size + 1)
        };
        let bytes = bytes.map_err(|error| damaged(error.message))?;
        Ok(match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => text,
            other => {
                let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
                stream::whole(&bytes, xml::encoding(&bytes).unwrap_or(b"utf-8")).into_owned()
            }
        })
    }

    /// Parses a part, and shows its root to `read`.
    pub fn read<T>(&self, path: &str, read: impl FnOnce(Node) -> Result<T, ReadError>) -> Result<T, ReadError> {
        read(xml::parse(&self.text(path)?)?.root_element())
    }

    /// The same, for a part that a document need not have.
    pub fn read_if_there<T: Default>(&self, path: &str, read: impl FnOnce(Node) -> T) -> Result<T, ReadError> {
        if self.has(path) { self.read(path, |root| Ok(read(root))) } else { Ok(T::default()) }
    }

    /// Shows the privacy rule the parts that hold no music: properties, headers, footers, comments and footnotes.
    pub fn show_remarks(&self, privacy: &mut Privacy) -> Result<(), ReadError> {
        for path in self.paths().filter(|path| path.ends_with(".xml")) {
            let name = path.rsplit('/').next().unwrap_or(path);
            let holds_text = ["header", "footer", "comment", "threadedcomment", "footnotes", "endnotes", "drawing"];
            if matches!(path, "docprops/core.xml" | "docprops/custom.xml" | "meta.xml") {
                self.read_if_there(path, |root| show_properties(root, privacy))?;
            } else if path == "docprops/app.xml" {
                // The rest of it is the program's own bookkeeping.
                let typed = |node: &Node| matches!(node.tag_name().name(), "Company" | "Manager");
                self.read_if_there(path, |root| root.children().filter(typed).for_each(|it| privacy.text(&words(it))))?;
            } else if path == "styles.xml" || holds_text.iter().any(|it| name.starts_with(it)) {
                self.read_if_there(path, |root| privacy.text(&words(root)))?;
            }
        }
        Ok(())
    }
}

fn show_properties(root: Node, privacy: &mut Privacy) {
    for node in root.descendants().filter(Node::is_element) {
        let value = || words(node);
        match attribute(node, "name") {
            // LibreOffice says here whether several people are editing the file.
            Some("ShareDoc") => {}
            Some(name) => privacy.field(name, value().trim()),
            // Programs write their standard properties whether or not anyone has filled them in.
            None if node.text().is_none_or(|text| text.trim().is_empty()) => {}
            None => privacy.field(node.tag_name().name(), value().trim()),
        }
    }
}

/// An attribute, in whichever namespace.
pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// All the text under a node, with a line for each paragraph. A word may be split over several runs.
pub(super) fn words(root: Node) -> String {
    let mut words = String::new();
    for node in root.descendants() {
        match node.tag_name().name() {
            _ if node.is_text() => words.push_str(node.text().unwrap_or_default()),
            "s" => words.push(' '),
            // A watermark.
            "textpath" => words.extend(["\n", attribute(node, "string").unwrap_or_default(), "\n"]),
            "r" | "t" | "span" | "a" | "proofErr" | "bookmarkStart" | "bookmarkEnd" | "ins" | "hyperlink" => {}
            _ if node.ancestors().any(|above| above.tag_name().name() == "rPr") => {}
            _ if words.ends_with('\n') => {}
            _ => words.push('\n'),
        }
    }
    words
}
