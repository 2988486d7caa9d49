//! A text's lines, as far as they bear on where its pieces start.

use std::ops::Range;

use super::title::{self, Name};
use super::written_lines;
use crate::notation::plain::{Plain, is_letter};
use crate::notation::sargam::dialects;
use crate::notation::sargam::script::{PA, SA, Script, Style, Swara};
use crate::notation::sargam::signs;
use crate::notation::sargam::words::{self, Class, Said};
use crate::notation::{Hints, Role};

/// A line that is not blank.
pub(super) struct Row {
    pub number: usize,
    pub span: Range<usize>,
    /// The blank lines before it.
    pub blanks: usize,
    pub said: Said,
    pub name: Option<Name>,
    /// Whether it is a `title:` or an `id:`.
    pub is_titled: bool,
    /// Whether it is a `key: value` line.
    pub is_field: bool,
    pub is_latin: bool,
    /// Whether it is a few words that may be a song's name; and one or two that could be nothing else.
    pub could_be_name: bool,
    pub is_bare_name: bool,
    /// Whether it is a line across the page, or a row of stars.
    pub is_rule: bool,
    /// `Notes`, `Theory` or `Other`.
    pub role: Role,
    /// Four bits for each degree, with one for each variant that its notes have.
    pub variants: u32,
    /// The degrees of its first notes.
    pub opening: u32,
    /// Whether the layout shows that a piece starts here, and whether that is in another raga.
    pub is_seam: bool,
    pub is_foreign: bool,
}

pub(super) fn rows(bytes: &[u8]) -> Vec<Row> {
    let mut last = 0;
    let read = |(number, span)| Row::read(bytes, number, span, number - std::mem::replace(&mut last, number) - 1);
    written_lines(bytes).map(read).collect()
}

/// Finds the rows that have notes in any script.
pub(super) fn find_notes(plain: &Plain, hints: &Hints, rows: &mut [Row]) {
    for (rank, page) in dialects::pages(plain, hints).iter().enumerate() {
        let mut at = 0;
        for line in page.lines.iter().filter(|line| line.has_notes && line.tally.notes > 1 && line.is_music()) {
            at += rows[at..].iter().take_while(|row| row.number < line.number).count();
            let is_sure =
                rank == 0 || page.is_surely_notes(line) || line.tally.is_clean() && line.tally.degrees.count_ones() > 3;
            if let Some(row) = rows.get_mut(at).filter(|row| is_sure && row.role == Role::Other) {
                row.role = line.role;
                row.opening = page.degrees(line).take(4).fold(0, |all, degree| all << 3 | u32::from(degree));
                if rank == 0 {
                    row.variants = page.swaras_of(line).fold(0, |all, swara| all | variant(swara, page.style));
                }
            }
        }
    }
}

/// A swara's bit among [`Row::variants`], if the page's style gives it a variant.
fn variant(swara: Swara, style: Style) -> u32 {
    let is_changed = swara.shift != 0 || swara.small && matches!(style.script, Script::Letters | Script::Omenad);
    let variant = match style.carnatic {
        _ if style.script == Script::Western || matches!(swara.degree, SA | PA) => return 0,
        true if swara.number == 0 => return 0,
        true => swara.number,
        false => u8::from(is_changed),
    };
    1 << (4 * swara.degree + variant)
}

impl Row {
    fn read(bytes: &[u8], number: usize, span: Range<usize>, blanks: usize) -> Self {
        let line = &bytes[span.clone()];
        // Most lines are letters that spell nothing. With no early exit, the search takes many bytes at a time.
        let is_vowel = |byte: u8| b"aeiou".iter().fold(false, |is, &vowel| is | (byte == vowel));
        let has_words =
            line.iter().map(|byte| byte | 0x20).fold(false, |has, byte| has | is_vowel(byte) | (byte >= 0x80));
        let said = if has_words { Said::of(line) } else { Said::default() };
        let key = key(line);
        let is_titled = key
            .is_some_and(|key| [&b"title"[..], b"id", b"song", b"name"].iter().any(|it| key.eq_ignore_ascii_case(it)));
        let words = || words::split(line, 0..line.len());
        let could_be_name = ((1..=6).contains(&said.unknown) || said.topic == Some(Class::Form) && said.is_heading())
            && said.topic.is_none_or(|topic| matches!(topic, Class::Tala | Class::Form))
            && !said.has_verb
            && !line.iter().any(|byte| b":|".contains(byte))
            && words().next().is_some_and(|word| !line[word.start].is_ascii_lowercase());
        let is_bare_name = (1..=2).contains(&said.unknown)
            && said.topic.is_none()
            && !line.iter().any(|byte| b":|-,".contains(byte))
            && words().all(|word| word.len() > 2 && !line[word.start].is_ascii_lowercase());
        // Dashes with spaces between them are holds, and a short line under a row of notes may mark one as komal.
        let is_indented = bytes[..span.start].last().is_some_and(|byte| b" \t".contains(byte));
        let is_long = blanks > 0 || line.len() > "Dha ".len() && !is_indented;
        let is_all = |signs: &[u8]| line.iter().all(|byte| signs.contains(byte));
        let is_rule = line.len() >= 3 && (is_long && is_all(b"-_=~*#") || is_all(b"=~* "));
        Self {
            number,
            blanks,
            said,
            name: said.has_raga.then(|| title::name(bytes, span.clone())).flatten(),
            span,
            is_titled,
            is_field: key.is_some_and(|key| key.iter().all(|&byte| is_letter(byte))),
            is_latin: line.is_ascii(),
            could_be_name,
            is_bare_name,
            is_rule,
            role: Role::Other,
            variants: 0,
            opening: 0,
            is_seam: false,
            is_foreign: false,
        }
    }

    pub fn follows_blank(&self) -> bool {
        self.blanks > 0
    }

    pub fn title(&self) -> Option<&Name> {
        self.name.as_ref().filter(|name| name.is_title)
    }

    /// Whether it heads a sthayi or a pallavi.
    pub fn opens(&self) -> bool {
        self.said.topic == Some(Class::Opening) && self.said.first == Some(Class::Opening) && self.said.known == 1
    }

    /// Whether it heads a later section, or says that the piece goes on.
    pub fn goes_on(&self) -> bool {
        self.said.continues || self.said.topic == Some(Class::Section)
    }

    /// The number that it opens with, as in `2.` or `(2)`, and whether that is all that it has.
    pub fn count<'a>(&self, bytes: &'a [u8]) -> Option<(&'a [u8], bool)> {
        let (number, rest) = bytes[self.span.clone()].split_at(signs::numbering(&bytes[self.span.clone()]));
        let digits = number.split(|byte| !byte.is_ascii_digit()).find(|digits| !digits.is_empty())?;
        Some((digits, rest.is_empty()))
    }

    /// Its key, if it is a field that a piece has only once, as `Thaat: Kafi` and `Taal: Ektaal` are.
    pub fn fact<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let is_fact =
            self.said.first == Some(Class::Fact) || self.said.first == Some(Class::Beats) && self.said.has_form;
        let key = key(&bytes[self.span.clone()]).filter(|_| self.is_field && is_fact);
        key.filter(|key| !matches!(&key.to_ascii_lowercase()[..], b"meaning" | b"translation" | b"chord" | b"chords"))
    }
}

fn key(line: &[u8]) -> Option<&[u8]> {
    line.iter().take(24).position(|&byte| byte == b':').map(|end| line[..end].trim_ascii())
}
