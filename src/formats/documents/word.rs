//! Word's `.docx`.

use roxmltree::Node;

use super::archive::{Archive, attribute, words};
use super::layout::{Layout, Look};
use super::styles::Styles;
use crate::formats::xml::{child, children};
use crate::notation::ReadError;

/// Word for the web numbers its main part.
pub(super) fn main_part<'a>(archive: &'a Archive) -> Option<&'a str> {
    archive.paths().find(|path| path.starts_with("word/document") && path.ends_with(".xml"))
}

pub(super) fn read(archive: &Archive, path: &str, layout: &mut Layout) -> Result<(), ReadError> {
    let mut styles = Styles::default();
    archive.read_if_there("word/styles.xml", |root| {
        for style in children(root, "style") {
            let name = value(style, "name").unwrap_or_default().to_ascii_lowercase();
            let is_heading = name.starts_with("heading") || name.ends_with("title");
            let look = Look { is_heading, is_link: name.ends_with("hyperlink"), ..direct(child(style, "rPr")) };
            styles.add(attribute(style, "styleId"), look, value(style, "basedOn"));
        }
    })?;
    archive.read(path, |root| {
        write(root, Look::default(), &styles, layout);
        Ok(())
    })
}

fn value<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(child(node, name)?, "val")
}

/// The look that a run's properties give. Excel's fonts and runs have the same ones.
pub(super) fn direct(properties: Option<Node>) -> Look {
    let Some(properties) = properties else { return Look::default() };
    let is_on =
        |name| child(properties, name).map(|it| !matches!(attribute(it, "val"), Some("none" | "0" | "false" | "off")));
    Look {
        underlined: is_on("u"),
        raised: value(properties, "vertAlign").map(|place| place == "superscript"),
        hidden: ["vanish", "strike", "dstrike"].into_iter().filter_map(is_on).max(),
        ..Look::default()
    }
}

fn write(node: Node, mut look: Look, styles: &Styles, layout: &mut Layout) {
    let name = node.tag_name().name();
    let property = |group, name| child(node, group).and_then(|group| value(group, name));
    match name {
        "t" | "delText" => return layout.write(&node.text().unwrap_or_default().replace('\n', " "), look),
        "tab" | "ptab" => return layout.write("\t", look),
        "br" | "cr" => return layout.write("\n", look),
        "noBreakHyphen" => return layout.write("-", look),
        "sym" => {
            let code = attribute(node, "char").and_then(|code| u32::from_str_radix(code, 16).ok());
            return layout.write(&String::from_iter(code.and_then(char::from_u32)), look);
        }
        // A text box is saved twice, for old programs and for new ones.
        "pPr" | "rPr" | "Fallback" => return,
        "textpath" => return layout.privacy.text(&words(node)),
        "del" | "moveFrom" => look.hidden = Some(true),
        "hyperlink" => look.is_link = true,
        "p" => look = styles.look(property("pPr", "pStyle")).within(look),
        "r" => look = direct(child(node, "rPr")).within(styles.look(property("rPr", "rStyle"))).within(look),
        "tr" => layout.start_row(),
        "txbxContent" => {
            layout.end_line();
            look = Look::default();
        }
        _ => {}
    }
    node.children().for_each(|child| write(child, look, styles, layout));
    match name {
        "p" => layout.break_line(),
        "tc" => layout.end_cell(property("tcPr", "gridSpan").and_then(|span| span.parse().ok()).unwrap_or(1)),
        "tr" => layout.end_row(),
        _ => {}
    }
}
