//! Styled text and tables, laid out as the plain lines that the page reader takes.

use unicode_normalization::char::is_combining_mark;

use crate::formats::entry::MAX_PAGE;
use crate::formats::privacy::Privacy;
use crate::notation::{self, Cause, Hints};

pub(super) const UNDERLINE: char = '\u{332}';
/// A cell with more lines than this is a column of the page, and no beat with its lyrics beneath it.
const MAX_STACKED: usize = 4;

/// How a stretch of text looks. What a style leaves unsaid, it takes from around it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    pub underlined: Option<bool>,
    pub raised: Option<bool>,
    /// Hidden or struck out.
    pub hidden: Option<bool>,
    pub is_link: bool,
    pub is_heading: bool,
}

impl Look {
    pub fn within(self, outer: Self) -> Self {
        Self {
            underlined: self.underlined.or(outer.underlined),
            raised: self.raised.or(outer.raised),
            hidden: self.hidden.or(outer.hidden),
            is_link: self.is_link || outer.is_link,
            is_heading: self.is_heading || outer.is_heading,
        }
    }
}

#[derive(Clone, Copy)]
struct Glyph {
    sign: char,
    underlined: bool,
    raised: bool,
}

#[derive(Default)]
pub(super) struct Layout {
    /// What has been said by text that is hidden, or that marks would make hard to recognise.
    pub privacy: Privacy,
    hidden: String,
    line: Vec<Glyph>,
    is_heading: bool,
    lines: Vec<String>,
    /// For each row that is open: the lines before it, and its cells so far.
    rows: Vec<(Vec<String>, Vec<Vec<String>>)>,
}

impl Layout {
    pub fn write(&mut self, text: &str, look: Look) {
        // A raised link is the number of a footnote.
        if look.hidden == Some(true) || look.is_link && look.raised == Some(true) {
            return self.hidden.push_str(text);
        }
        let (underlined, raised) = (look.underlined == Some(true) && !look.is_link, look.raised == Some(true));
        for sign in text.chars() {
            match sign {
                '\n' => self.break_line(),
                '\r' | '\u{ad}' => {}
                // No reader takes so long a line.
                _ if self.line.len() > MAX_PAGE.0 => {}
                _ => self.line.push(Glyph { sign, underlined, raised }),
            }
        }
        self.is_heading |= look.is_heading;
    }

    /// Whether a space here would show nothing more.
    pub fn is_after_space(&self) -> bool {
        self.line.last().is_none_or(|glyph| glyph.sign == ' ')
    }

    /// Ends the line, even an empty one.
    pub fn break_line(&mut self) {
        self.privacy.text(&std::mem::take(&mut self.hidden));
        let (line, is_heading) = (&mut self.line, std::mem::take(&mut self.is_heading));
        let mut text = plain(line);
        if line.iter().any(|glyph| glyph.underlined || glyph.raised) {
            self.privacy.text(&text);
            let is_ruled_heading =
                is_heading && line.iter().all(|glyph| glyph.underlined || !glyph.sign.is_alphabetic());
            for run in line.chunk_by_mut(|one, next| one.underlined == next.underlined) {
                if run[0].underlined && (is_ruled_heading || is_emphasis(run)) {
                    run.iter_mut().for_each(|glyph| glyph.underlined = false);
                }
            }
            text = marked(line);
        }
        line.clear();
        text.truncate(text.trim_end_matches(' ').len());
        self.lines.push(text);
    }

    /// Ends the line, if it has anything on it.
    pub fn end_line(&mut self) {
        if self.line.iter().all(|glyph| glyph.sign == ' ') {
            self.privacy.text(&std::mem::take(&mut self.hidden));
            self.line.clear();
        } else {
            self.break_line();
        }
    }

    pub fn start_row(&mut self) {
        self.end_line();
        self.rows.push((std::mem::take(&mut self.lines), Vec::new()));
    }

    /// Ends a cell that spans so many columns.
    pub fn end_cell(&mut self, columns: usize) {
        self.end_line();
        if let Some((_, cells)) = self.rows.last_mut() {
            while self.lines.pop_if(|line| line.trim().is_empty()).is_some() {}
            cells.push(std::mem::take(&mut self.lines));
            cells.resize(cells.len() + columns.clamp(1, 32) - 1, Vec::new());
        }
    }

    pub fn end_row(&mut self) {
        self.end_line();
        let Some((mut lines, cells)) = self.rows.pop() else { return };
        lines.extend(side_by_side(&cells));
        lines.append(&mut self.lines);
        self.lines = lines;
    }

    /// All that has been written since the last time.
    pub fn take(&mut self) -> String {
        self.end_line();
        std::mem::take(&mut self.lines).join("\n")
    }
}

/// The lines of a row of cells, each of which has lines of its own.
pub(super) fn side_by_side<T: AsRef<str>>(cells: &[Vec<T>]) -> Vec<String> {
    let line = |index: usize| {
        let parts = cells.iter().map(|cell| cell.get(index).map_or("", |line| line.as_ref().trim()));
        parts.collect::<Vec<_>>().join("\t")
    };
    match cells.iter().map(Vec::len).max().unwrap_or(0) {
        height @ 0..=MAX_STACKED => (0..height.max(1)).map(line).collect(),
        _ => cells.iter().flatten().map(|line| line.as_ref().to_owned()).collect(),
    }
}

fn plain(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.sign).collect()
}

/// Whether an underline only stresses words, such as `Sthayi` or a title that is no heading by its style.
fn is_emphasis(run: &[Glyph]) -> bool {
    let is_long = run.iter().filter(|glyph| glyph.sign.is_alphabetic()).count() > "Dha".len();
    is_long && notation::read(&plain(run), &Hints::default()).is_err_and(|error| error.cause == Cause::NoNotes)
}

fn marked(line: &[Glyph]) -> String {
    let mut text = String::new();
    for run in line.chunk_by(|one, next| one.raised == next.raised) {
        // A raised dot, number or sign belongs to the note before it.
        let is_grace = run[0].raised && run.iter().any(|glyph| glyph.sign.is_alphabetic());
        text.push_str(if is_grace { "<sup>" } else { "" });
        for letter in run.chunk_by(|_, next| is_combining_mark(next.sign)) {
            text.extend(letter.iter().map(|glyph| glyph.sign));
            if letter[0].underlined && letter[0].sign.is_alphabetic() && !text.ends_with(UNDERLINE) {
                text.push(UNDERLINE);
            }
        }
        text.push_str(if is_grace { "</sup>" } else { "" });
    }
    text
}
