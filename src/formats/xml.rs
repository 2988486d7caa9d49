//! What the formats in XML share: the limits, the marks of privacy, and places in errors.

use std::collections::BTreeSet;

use roxmltree::{Document, Node, ParsingOptions};

use super::fields::{Field, Fields};
use super::places::placed;
use super::privacy::{Key, Privacy};
use super::stream;
use crate::notation::{Hints, ReadError};

const MAX_DEPTH: usize = 64;
const MAX_NODES: u32 = 4_000_000;
/// Of attributes in one tag, and of namespaces in one file. The parser compares each with all the others.
const MAX_ATTRIBUTES: usize = 256;
const MAX_DECLARATIONS: usize = 8192;
/// The most bytes that are searched for the XML declaration.
pub(super) const DECLARATION: usize = 128;

/// The encoding that a file's XML declaration names.
pub(super) fn encoding(start: &[u8]) -> Option<&[u8]> {
    let declaration = start[..start.len().min(DECLARATION)].split(|&byte| byte == b'>').next();
    let declaration = declaration.filter(|declaration| declaration.starts_with(b"<?xml"));
    declaration.and_then(|declaration| stream::declared(declaration, "encoding"))
}

/// `<sup>` opens a grace note, so an angle bracket alone does not make XML.
pub(super) fn is_evident(start: &str) -> bool {
    let start = start.trim_start().as_bytes();
    let starts = |tag: &str| start.get(..tag.len()).is_some_and(|head| head.eq_ignore_ascii_case(tag.as_bytes()));
    ["<?xml", "<!", "<swarlipi", "<score-"].into_iter().any(starts)
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    // MusicXML has a DOCTYPE, which is never fetched. Entities are what could make a small file grow.
    if let Some(at) = text.find("<!ENTITY") {
        return Err(ReadError::at(text, at..at, "XML that declares its own entities is not read"));
    }
    let is_crowded = |tag: &str| {
        let values = tag.split('=').skip(1).filter(|value| value.trim_start().starts_with(['"', '\'']));
        tag.len() > MAX_ATTRIBUTES && values.count() > MAX_ATTRIBUTES
    };
    // Word declares the same few namespaces again for each picture.
    let declared: Vec<_> = text.split("xmlns").skip(1).take(MAX_DECLARATIONS + 1).collect();
    let prefixes: BTreeSet<_> = declared.iter().map(|rest| rest.split('=').next()).collect();
    if text.split('<').any(is_crowded) || prefixes.len() > MAX_ATTRIBUTES || declared.len() > MAX_DECLARATIONS {
        return Err(ReadError::new(format!(
            "XML may have at most {MAX_ATTRIBUTES} attributes in a tag, and as many namespaces in \
             {MAX_DECLARATIONS} declarations"
        )));
    }
    let too_many = || ReadError::new(format!("XML may have at most {MAX_NODES} nodes, and twice as many attributes"));
    if text.bytes().filter(|&byte| byte == b'=').count() > 2 * MAX_NODES as usize {
        return Err(too_many());
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => too_many(),
        _ => ReadError::new(format!("bad XML: {error}")),
    })?;
    if let Some(node) = document.descendants().find(|node| node.ancestors().nth(MAX_DEPTH + 1).is_some()) {
        return Err(error(node, format!("XML may be nested at most {MAX_DEPTH} deep")));
    }
    Ok(document)
}

/// A mark may be an element, an attribute, a named field, or words in any text or comment.
pub(super) fn privacy(document: &Document, hints: &Hints) -> Result<Privacy, ReadError> {
    let mut privacy = Privacy::new(hints);
    for node in document.descendants() {
        if node.is_element() {
            show_element(node, &mut privacy);
        } else if node.is_text() {
            let name = node.parent().map_or("", |parent| parent.attribute("name").unwrap_or(parent.tag_name().name()));
            privacy.text_under(name, node.text().unwrap_or_default());
        } else {
            privacy.text(node.text().or(node.pi().and_then(|pi| pi.value)).unwrap_or_default());
        }
        privacy.verdict().map_err(|cause| place(node, cause))?;
    }
    Ok(privacy)
}

fn show_element(node: Node, privacy: &mut Privacy) {
    let mut name = node.tag_name().name();
    let mut value = None;
    for attribute in node.attributes() {
        match attribute.name() {
            "name" | "key" | "type" | "property" if Key::of(attribute.value()) != Key::Other => {
                name = attribute.value()
            }
            "value" | "content" => value = Some(attribute.value()),
            other => privacy.field(other, attribute.value()),
        }
    }
    let key = Key::of(name);
    if key == Key::Other {
        return privacy.text(value.unwrap_or_default());
    }
    // In `<sharing><public>true</public></sharing>`, the inner element answers.
    if !node.children().any(|child| Key::of(child.tag_name().name()).decides()) {
        let texts = node.descendants().filter(Node::is_text).filter_map(|text| text.text());
        let texts: Vec<_> = value.into_iter().chain(texts).map(str::trim).filter(|text| !text.is_empty()).collect();
        privacy.keyed(key, name, &texts.join(", "));
    }
}

/// Whether a node is the element `name`, in any letter case.
pub(super) fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

pub(super) fn children<'a, 'i>(node: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |&child| is(child, name))
}

pub(super) fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    children(node, name).next()
}

/// Gives a field an element's text.
pub(super) fn set<'a>(fields: &mut Fields<'a>, field: Field, node: Node<'a, '_>) -> Result<(), ReadError> {
    let text =
        node.children().filter(Node::is_text).filter_map(|text| text.text()).find(|text| !text.trim().is_empty());
    fields.set(field, text.unwrap_or_default()).map_err(|cause| place(node, cause))
}

pub(super) fn error(node: Node, message: impl Into<String>) -> ReadError {
    place(node, ReadError::new(message))
}

fn place(node: Node, error: ReadError) -> ReadError {
    placed(node.document().input_text(), node.range().start, error)
}
