//! SANGEET's XML: Omenad keys, with a `ROW` for each line and a `COL` for each vibhag.

use roxmltree::Node;

use super::fields::{Field, Fields};
use super::places::{byte_at, placed};
use super::xml;
use crate::Piece;
use crate::notation::{self, Dialect, Hints, ReadError, Reading};

/// The rest of the metadata stays unread: the raga's scale and pakad there would give the answer away.
const METADATA: [(&str, Field); 3] = [("ID", Field::Id), ("TITLE", Field::Title), ("RAAG_NAME", Field::Raga)];

pub(super) fn read<'a>(
    name: &str,
    root: Node<'a, '_>,
    mut fields: Fields<'a>,
    hints: &Hints,
) -> Result<Piece, ReadError> {
    for node in xml::children(root, "INFO").chain(xml::children(root, "RAAG")).flat_map(|block| block.children()) {
        if let Some(&(_, field)) = METADATA.iter().find(|(tag, _)| xml::is(node, tag)) {
            xml::set(&mut fields, field, node)?;
        }
    }
    fields.dialect = Some(Dialect::Omenad);
    fields.piece(name, hints, |_| read_sheet(root))
}

fn read_sheet(root: Node) -> Result<Reading, ReadError> {
    let mut keys = String::new();
    // Where each cell starts in `keys`, and in the file.
    let mut cells = Vec::new();
    for node in xml::children(root, "SHEET").flat_map(|sheet| sheet.descendants()) {
        if xml::is(node, "LINE") || xml::is(node, "ROW") {
            keys.push('\n');
        } else if xml::is(node, "COL") && !keys.ends_with('\n') {
            keys.push_str(" | ");
        } else if xml::is(node, "CONTENT") {
            cells.push((keys.len(), node.first_child().unwrap_or(node).range()));
            write_cell(node, &mut keys)?;
        }
    }
    let file = root.document().input_text();
    let reading = notation::read_sangeet(&keys).map_err(|error| {
        let cell =
            byte_at(&keys, error.line, error.column).and_then(|at| cells.iter().rfind(|(start, _)| *start <= at));
        let Some((_, span)) = cell else { return ReadError { line: None, column: None, ..error } };
        let within = error.text.as_ref().and_then(|text| file[span.clone()].find(text.as_str()));
        placed(file, span.start + within.unwrap_or(0), error)
    })?;
    // Its spans and lines are those of `keys`, which nobody else has.
    Ok(Reading::new(reading.melody, reading.dialect))
}

/// A grace note's `<sup>` is escaped as a rule, but may be an element of its own.
fn write_cell(cell: Node, keys: &mut String) -> Result<(), ReadError> {
    for part in cell.children() {
        let text = part.text().unwrap_or_default().replace('\n', " ");
        if part.is_text() {
            keys.push_str(&text);
        } else if xml::is(part, "sup") {
            keys.extend(["<sup>", &text, "</sup>"]);
        } else if part.is_element() {
            return Err(xml::error(part, "a cell may hold only keys and <sup>").with_text(part.tag_name().name()));
        }
    }
    keys.push(' ');
    Ok(())
}
