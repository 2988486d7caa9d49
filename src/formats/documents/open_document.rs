//! OpenDocument's text (`.odt`) and spreadsheets (`.ods`).

use roxmltree::Node;

use super::archive::{Archive, attribute, words};
use super::layout::{Layout, Look};
use super::sheet::Workbook;
use super::styles::Styles;
use crate::formats::xml::{child, children};
use crate::notation::ReadError;

pub(super) const CONTENT: &str = "content.xml";

/// Gives the sheets of a spreadsheet. A text is left in the layout.
pub(super) fn read(archive: &Archive, layout: &mut Layout) -> Result<Option<Workbook>, ReadError> {
    let mut styles = Styles::default();
    archive.read_if_there("styles.xml", |root| add_styles(root, &mut styles))?;
    archive.read(CONTENT, |root| {
        add_styles(root, &mut styles);
        let Some(body) = child(root, "body") else { return Ok(None) };
        let Some(spreadsheet) = child(body, "spreadsheet") else {
            write(body, Look::default(), &styles, layout);
            return Ok(None);
        };
        let mut book = Workbook::default();
        for table in children(spreadsheet, "table") {
            let is_hidden = styles.look(attribute(table, "style-name")).hidden == Some(true);
            book.start_sheet(attribute(table, "name").unwrap_or_default(), is_hidden);
            children(table, "shapes").for_each(|shapes| layout.privacy.text(&words(shapes)));
            read_sheet(table, &styles, layout, &mut book)?;
        }
        Ok(Some(book))
    })
}

fn add_styles(root: Node, styles: &mut Styles) {
    for style in root.children().flat_map(|group| children(group, "style")) {
        let property = |name| style.children().find_map(|properties| attribute(properties, name));
        let is_on = |name| property(name).map(|value| value != "none");
        let is_hidden = property("display").map(|value| matches!(value, "none" | "false"));
        let look = Look {
            underlined: is_on("text-underline-style"),
            raised: property("text-position").map(|place| !place.starts_with(['-', '0']) && !place.starts_with("sub")),
            hidden: is_hidden.max(is_on("text-line-through-style")),
            is_link: false,
            is_heading: attribute(style, "name") == Some("Title"),
        };
        styles.add(attribute(style, "name"), look, attribute(style, "parent-style-name"));
    }
}

fn count(node: Node, name: &str) -> usize {
    attribute(node, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

fn is_cell(node: &Node) -> bool {
    matches!(node.tag_name().name(), "table-cell" | "covered-table-cell")
}

fn read_sheet(table: Node, styles: &Styles, layout: &mut Layout, book: &mut Workbook) -> Result<(), ReadError> {
    let mut row = 1usize;
    for cells in table.descendants().filter(|node| node.tag_name().name() == "table-row") {
        let (rows, mut column) = (count(cells, "number-rows-repeated"), 1usize);
        for cell in cells.children().filter(is_cell) {
            let look = Look { hidden: None, ..styles.look(attribute(cell, "style-name")) };
            cell.children().for_each(|child| write(child, look, styles, layout));
            let (text, columns) = (layout.take(), count(cell, "number-columns-repeated"));
            // A sheet ends with a million empty rows, written once.
            if !text.trim().is_empty() && columns > 0 {
                for row in row..row.saturating_add(rows) {
                    (column..column.saturating_add(columns)).try_for_each(|column| book.set(row, column, &text))?;
                }
            }
            column = column.saturating_add(columns);
        }
        row = row.saturating_add(rows);
    }
    Ok(())
}

fn write(node: Node, outer: Look, styles: &Styles, layout: &mut Layout) {
    let name = node.tag_name().name();
    let mut look = styles.look(attribute(node, "style-name")).within(outer);
    match name {
        _ if node.is_text() && node.ancestors().any(|above| matches!(above.tag_name().name(), "p" | "h")) => {
            layout.write(&node.text().unwrap_or_default().replace('\n', " "), look);
        }
        "s" => layout.write(&" ".repeat(count(node, "c").min(16)), look),
        "tab" => layout.write("\t", look),
        "line-break" => layout.write("\n", look),
        "annotation" | "note" | "tracked-changes" | "hidden-text" => {
            layout.privacy.text(attribute(node, "string-value").unwrap_or_default());
            return layout.privacy.text(&words(node));
        }
        "section" if attribute(node, "display") == Some("none") => look.hidden = Some(true),
        "a" => look.is_link = true,
        "h" => look.is_heading = true,
        "table-row" => layout.start_row(),
        _ => {}
    }
    node.children().for_each(|child| write(child, look, styles, layout));
    match name {
        "p" | "h" => layout.break_line(),
        "table-row" => layout.end_row(),
        _ if is_cell(&node) => layout.end_cell(count(node, "number-columns-repeated")),
        _ => {}
    }
}
