//! Excel's `.xlsx`. Libraries for spreadsheets give a cell's text without its underlines, which here are komal signs.

use std::collections::HashMap;

use roxmltree::Node;

use super::archive::{Archive, attribute};
use super::layout::{Layout, Look};
use super::sheet::Workbook;
use super::word::direct;
use crate::formats::xml::{child, children};
use crate::notation::ReadError;

pub(super) const WORKBOOK: &str = "xl/workbook.xml";

/// A cell's text in runs, each with its own look or with the cell's.
type Runs = Vec<(String, Option<Look>)>;

fn runs(text: Node) -> Runs {
    let run = |node| {
        // Excel escapes a carriage return in this way.
        let words = child(node, "t")?.text()?.replace("_x000D_", "");
        Some((words, child(node, "rPr").map(|properties| direct(Some(properties)))))
    };
    std::iter::once(text).chain(children(text, "r")).filter_map(run).collect()
}

fn numbered<'a, T>(items: &'a [T], index: Option<&str>) -> Option<&'a T> {
    items.get(index?.trim().parse::<usize>().ok()?)
}

pub(super) fn read(archive: &Archive, layout: &mut Layout) -> Result<Workbook, ReadError> {
    let shared: Vec<Runs> =
        archive.read_if_there("xl/sharedStrings.xml", |root| children(root, "si").map(runs).collect())?;
    let looks: Vec<Look> = archive.read_if_there("xl/styles.xml", |root| {
        let group = |name| child(root, name).into_iter().flat_map(|group| group.children().filter(Node::is_element));
        let fonts: Vec<_> = group("fonts").map(|font| direct(Some(font))).collect();
        group("cellXfs")
            .map(|style| numbered(&fonts, attribute(style, "fontId")).copied().unwrap_or_default())
            .collect()
    })?;
    let paths: HashMap<String, String> = archive.read_if_there("xl/_rels/workbook.xml.rels", |root| {
        let path = |target: &str| target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
        root.children()
            .filter_map(|it| Some((attribute(it, "Id")?.to_owned(), path(attribute(it, "Target")?))))
            .collect()
    })?;
    let mut book = Workbook::default();
    archive.read(WORKBOOK, |root| {
        for sheet in children(root, "sheets").flat_map(|sheets| children(sheets, "sheet")) {
            let is_hidden = attribute(sheet, "state").is_some_and(|state| state != "visible");
            book.start_sheet(attribute(sheet, "name").unwrap_or_default(), is_hidden);
            let path = attribute(sheet, "id").and_then(|id| paths.get(id)).map_or("", String::as_str);
            archive.read(path, |root| read_sheet(root, &shared, &looks, layout, &mut book))?;
        }
        Ok(())
    })?;
    Ok(book)
}

fn read_sheet(
    root: Node,
    shared: &[Runs],
    looks: &[Look],
    layout: &mut Layout,
    book: &mut Workbook,
) -> Result<(), ReadError> {
    for margin in children(root, "headerFooter").flat_map(|margins| margins.children()) {
        layout.privacy.text(&without_codes(margin.text().unwrap_or_default()));
    }
    let mut row = 0usize;
    for cells in children(root, "sheetData").flat_map(|data| children(data, "row")) {
        row = attribute(cells, "r").and_then(|number| number.parse().ok()).unwrap_or(row.saturating_add(1));
        let mut column = 0usize;
        for cell in children(cells, "c") {
            let letters = attribute(cell, "r").map(|name| name.bytes().take_while(u8::is_ascii_uppercase).take(3));
            column = letters.map_or(column + 1, |letters| letters.fold(0, |sum, it| 26 * sum + usize::from(it - b'@')));
            let look = numbered(looks, attribute(cell, "s")).copied().unwrap_or_default();
            let value = child(cell, "v").and_then(|value| value.text());
            // A row that is struck out is still a row, and a blank cell could change what it says.
            let mut write =
                |text: &str, own: Option<Look>| layout.write(text, Look { hidden: None, ..own.unwrap_or(look) });
            match attribute(cell, "t") {
                Some("s") => numbered(shared, value).into_iter().flatten().for_each(|(text, own)| write(text, *own)),
                Some("inlineStr") => children(cell, "is").flat_map(runs).for_each(|(text, own)| write(&text, own)),
                Some("b") => write(if value == Some("1") { "TRUE" } else { "FALSE" }, None),
                _ => write(value.unwrap_or_default(), None),
            }
            book.set(row, column, &layout.take())?;
        }
    }
    Ok(())
}

/// A header such as `&C&"Arial,Bold"&12Draft`, with a line for each stretch of its words.
fn without_codes(header: &str) -> String {
    let words = header.split('&').map(|part| match part.as_bytes() {
        [b'"', ..] => part[1..].split_once('"').map_or("", |(_, words)| words),
        [b'K', ..] => part.get("KRRGGBB".len()..).unwrap_or_default(),
        [b'A'..=b'Z', ..] if header.starts_with('&') => &part[1..],
        _ => part.trim_start_matches(|c: char| c.is_ascii_digit()),
    });
    words.collect::<Vec<_>>().join("\n")
}
