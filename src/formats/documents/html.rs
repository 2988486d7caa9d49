//! Web pages, and Markdown by way of them.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::css::{Rules, Style};
use super::layout::{Layout, Look};
use crate::formats::privacy::Key;
use crate::notation::ReadError;

/// The most elements that may be open at once.
const MAX_DEPTH: usize = 512;

const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
const BLOCKS: &str = "address article aside blockquote body caption center dd details div dl dt figcaption figure footer \
                      form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th tr ul";
/// What is no text of the page, or only leads to other pages.
const UNREAD: &str = "script style noscript iframe svg select button nav noembed noframes";
/// What is not the piece, but may say something of it.
const ASIDE: &str = "aside footer template del s strike rt rp";

fn is_in(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

pub(super) fn from_markdown(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events = Parser::new_ext(markdown, options).into_offset_iter().map(|(event, span)| match event {
        // A line of notes is a line, whatever Markdown would join.
        Event::SoftBreak => Event::HardBreak,
        // Front matter is `key: value` lines, as the page reader's own fields are.
        Event::Start(Tag::MetadataBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
        Event::End(TagEnd::MetadataBlock(_)) => Event::End(TagEnd::CodeBlock),
        // Between notes, as in `S_R_G` or `N*S R*`, these are the notation's own marks.
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
            if markdown[..span.start].ends_with(char::is_alphabetic)
                || markdown[span.end..].starts_with(char::is_alphabetic) =>
        {
            Event::Text(markdown[span.start..=span.start].into())
        }
        event => event,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[derive(Clone, Default)]
struct Element {
    name: String,
    look: Look,
    keeps_spaces: bool,
    is_unread: bool,
    columns: usize,
}

pub(super) fn read(html: &str, layout: &mut Layout) -> Result<(), ReadError> {
    // A style sheet may come after the text that it styles.
    let (mut rules, mut in_style) = (Rules::default(), false);
    for token in tokens(html) {
        match &token {
            Token::String(sheet) if in_style => rules.add(&text(sheet)),
            _ => in_style = matches!(&token, Token::StartTag(tag) if tag.name.as_slice() == b"style"),
        }
    }
    let mut page = Page { rules, layout, open: vec![Element::default()] };
    for token in tokens(html) {
        match token {
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => page.close(&[&text(&tag.name)], &["table"]),
            Token::String(words) => page.write(&text(&words)),
            // Word keeps its settings and its drawings in conditional comments.
            Token::Comment(words) if words.starts_with(b"[if") && !text(&words).contains("DocumentProperties") => {}
            Token::Comment(words) => page.layout.privacy.text(&text(&words)),
            _ => {}
        }
        if page.open.len() > MAX_DEPTH {
            return Err(ReadError::new(format!("HTML may be nested at most {MAX_DEPTH} deep")));
        }
    }
    page.close_from(1);
    Ok(())
}

struct Page<'a> {
    rules: Rules,
    layout: &'a mut Layout,
    /// The first stands for the document, and is never closed.
    open: Vec<Element>,
}

impl Page<'_> {
    fn innermost(&self) -> &Element {
        &self.open[self.open.len() - 1]
    }

    fn write(&mut self, words: &str) {
        let Element { look, keeps_spaces, is_unread, ref name, .. } = *self.innermost();
        if name == "title" {
            self.layout.privacy.title(words);
        } else if is_unread {
        } else if keeps_spaces || look.hidden == Some(true) {
            self.layout.write(words, look);
        } else {
            for (index, word) in words.split(|c: char| c.is_ascii_whitespace()).enumerate() {
                if index > 0 && !self.layout.is_after_space() {
                    self.layout.write(" ", look);
                }
                self.layout.write(word, look);
            }
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = &*text(&tag.name);
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| text(value));
        let value = |name: &str| attribute(name).unwrap_or_default();
        self.show_attributes(name, tag);
        // These need no end tag.
        match name {
            "tr" => self.close(&["tr"], &["table"]),
            "td" | "th" => self.close(&["td", "th"], &["table", "tr"]),
            "li" | "dd" | "dt" => self.close(&["li", "dd", "dt"], &["table", "ul", "ol", "dl"]),
            "a" => self.close(&["a"], &["table"]),
            _ if is_in(BLOCKS, name) => self.close(&["p"], &["table"]),
            _ => {}
        }
        let is_block = is_in(BLOCKS, name);
        match name {
            "br" if !self.innermost().is_unread => self.layout.write("\n", self.innermost().look),
            "tr" => self.layout.start_row(),
            _ if is_block => self.layout.end_line(),
            _ => {}
        }
        if is_in(VOID, name) || tag.self_closing && !is_block {
            return;
        }
        let own = Look {
            underlined: matches!(name, "u" | "ins").then_some(true),
            raised: (name == "sup").then_some(true),
            hidden: (is_in(ASIDE, name) || attribute("hidden").is_some()).then_some(true),
            is_link: name == "a" && attribute("href").is_some(),
            is_heading: matches!(name.as_bytes(), [b'h', b'1'..=b'6']),
        };
        let own = Style { look: own, is_ruled: false, keeps_spaces: matches!(name, "pre" | "textarea") };
        let style = Style::of(&value("style")).over(self.rules.style(name, &value("class"), &value("id"))).over(own);
        let is_unread = is_in(UNREAD, name) || value("role") == "navigation";
        // Old pages leave thousands of `<font>` tags open, to no effect.
        let is_plain = style == Style::default() && !is_block && !is_unread && name != "title";
        if is_plain && self.open.iter().all(|element| element.name != name) {
            return;
        }
        // Nothing inside an element can take its underline off. Many pages hide their body until a script has run.
        let look = Look {
            underlined: (style.look.underlined == Some(true) || style.is_ruled && !is_block).then_some(true),
            raised: style.look.raised.filter(|&raised| raised && !is_block),
            hidden: style.look.hidden.filter(|_| !matches!(name, "html" | "body")),
            ..style.look
        };
        let outer = self.innermost();
        self.open.push(Element {
            name: name.to_owned(),
            look: look.within(outer.look),
            keeps_spaces: style.keeps_spaces || outer.keeps_spaces,
            is_unread: is_unread || outer.is_unread,
            columns: value("colspan").parse().unwrap_or(1),
        });
    }

    /// Shows the privacy rule a page's `<meta>` fields, and the data on the elements that hold all of its text.
    fn show_attributes(&mut self, name: &str, tag: &StartTag<()>) {
        let value = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| text(value));
        if name == "meta"
            && let (Some(key), Some(content)) =
                (["name", "property", "itemprop"].into_iter().find_map(value), value("content"))
        {
            self.layout.privacy.field(&key, &content);
        }
        for (key, value) in tag.attributes.iter().filter(|_| is_in("html body main article", name)) {
            if let Some(key) = text(key).strip_prefix("data-").filter(|key| Key::of(key).decides()) {
                self.layout.privacy.field(key, &text(value));
            }
        }
    }

    /// Closes the innermost element with one of these names, unless one of the `fences` lies within it.
    fn close(&mut self, names: &[&str], fences: &[&str]) {
        let stop = self.open.iter().rposition(|it| names.contains(&&*it.name) || fences.contains(&&*it.name));
        if let Some(index) = stop.filter(|&index| index > 0 && names.contains(&&*self.open[index].name)) {
            self.close_from(index);
        }
    }

    fn close_from(&mut self, index: usize) {
        for element in self.open.drain(index..).rev() {
            match &*element.name {
                "td" | "th" => self.layout.end_cell(element.columns),
                "tr" => self.layout.end_row(),
                name if is_in(BLOCKS, name) => self.layout.end_line(),
                _ => {}
            }
        }
    }
}
