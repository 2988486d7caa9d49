//! What SANGEET and MusicXML share: the limits, the visibility, and places in errors.

use roxmltree::{Document, Node, ParsingOptions};

use super::fields::{Field, Fields, placed, plain};
use super::{musicxml, sangeet, visibility};
use crate::notation::{Hints, ReadError};
use crate::{Piece, Visibility};

const MAX_DEPTH: usize = 64;
const MAX_NODES: u32 = 4_000_000;
/// Of attributes in one tag, and of namespaces in one file. The parser compares each with all the others.
const MAX_ATTRIBUTES: usize = 256;

/// `<sup>` opens a grace note, so an angle bracket alone does not make XML.
pub(super) fn is_evident(start: &str) -> bool {
    let start = start.trim_start().as_bytes();
    let starts = |tag: &str| start.get(..tag.len()).is_some_and(|head| head.eq_ignore_ascii_case(tag.as_bytes()));
    ["<?xml", "<!", "<swarlipi", "<score-", "<html"].into_iter().any(starts)
}

pub(super) fn read(name: &str, text: &str, hints: &Hints) -> Result<Piece, ReadError> {
    let document = parse(text)?;
    let mut fields = Fields::default();
    for node in document.descendants() {
        if node.ancestors().nth(MAX_DEPTH + 1).is_some() {
            return Err(error(node, format!("XML may be nested at most {MAX_DEPTH} deep")));
        }
        fields.private |= says_private(node).map_err(|cause| place(node, cause))?;
    }
    let root = document.root_element();
    match root.tag_name().name().to_ascii_lowercase().as_str() {
        "swarlipi" => sangeet::read(name, root, fields, hints),
        "score-partwise" => musicxml::read(name, root, fields, hints),
        "score-timewise" => Err(error(root, "timewise MusicXML is not read: save the score partwise")),
        _ => Err(error(root, "this XML is neither SANGEET nor MusicXML").with_text(root.tag_name().name())),
    }
}

fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    // MusicXML has a DOCTYPE, which is never fetched. Entities are what could make a small file grow.
    if let Some(at) = text.find("<!ENTITY") {
        return Err(ReadError::at(text, at..at, "XML that declares its own entities is not read"));
    }
    let is_crowded = |tag: &str| tag.len() > MAX_ATTRIBUTES && tag.matches('=').nth(MAX_ATTRIBUTES).is_some();
    if text.split('<').any(is_crowded) || text.matches("xmlns").nth(MAX_ATTRIBUTES).is_some() {
        return Err(ReadError::new(format!(
            "XML may have at most {MAX_ATTRIBUTES} namespaces, or attributes in a tag"
        )));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => ReadError::new(format!("XML may have at most {MAX_NODES} nodes")),
        _ => ReadError::new(format!("bad XML: {error}")),
    })
}

/// Visibility may be an element, an attribute, a named field, or words in any text or comment.
fn says_private(node: Node) -> Result<bool, ReadError> {
    if !node.is_element() {
        return visibility::says_private(node.text().or(node.pi().and_then(|pi| pi.value)).unwrap_or_default());
    }
    let is_key = |name: &str| Field::named(name) == Some(Field::Visibility);
    let mut private = false;
    let mut is_field = is_key(node.tag_name().name());
    for attribute in node.attributes() {
        if is_key(attribute.name()) {
            private |= visibility::parse(attribute.value())? == Visibility::Private;
        }
        is_field |= plain(attribute.value()) == "visibility";
        private |= visibility::says_private(attribute.value())?;
    }
    if is_field {
        let value: String = node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
        private |= visibility::parse(&value)? == Visibility::Private;
    }
    Ok(private)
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
