//! Folds typographic characters and the Indic scripts into one byte each, so that one lexer serves them all.
//!
//! ASCII stays as it is. Devanagari takes the upper half, and the other Indic scripts, which Unicode lays out the
//! same way, fall on top of it. Latin dots and underlines become the Devanagari signs that mean the same.

use std::borrow::Cow;
use std::ops::Range;

use super::{Locator, Notice, NoticeKind, ReadError};

/// A letter of any other script.
pub(super) const LETTER: u8 = 1;
/// Any other character.
pub(super) const SYMBOL: u8 = 2;
pub(super) const NATURAL: u8 = 3;
pub(super) const AVAGRAHA: u8 = 4;
pub(super) const MANDRA: u8 = indic('\u{93c}');
pub(super) const TAAR: u8 = indic('\u{902}');
pub(super) const TIVRA: u8 = indic('\u{951}');
pub(super) const KOMAL: u8 = indic('\u{952}');

pub(super) const fn indic(c: char) -> u8 {
    c as u8 | 128
}

/// The Indic scripts, as far as they spell the swaras differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alphabet {
    /// Gujarati and Odia spell them the same way.
    Devanagari,
    Bengali,
    Gurmukhi,
    Tamil,
    /// Telugu, Kannada and Malayalam.
    Southern,
}

/// A text and its folded bytes.
pub(super) struct Plain<'a> {
    pub text: &'a str,
    pub bytes: Cow<'a, [u8]>,
    /// The bytes of the text that each folded byte came from. Empty if the text is ASCII.
    origins: Vec<Range<u32>>,
}

impl<'a> Plain<'a> {
    pub fn new(text: &'a str) -> Self {
        if text.is_ascii() {
            return Self { text, bytes: text.as_bytes().into(), origins: Vec::new() };
        }
        let (mut bytes, mut origins) = (Vec::with_capacity(text.len()), Vec::with_capacity(text.len()));
        let mut last = ' ';
        for (at, c) in text.char_indices() {
            // Tamil has one letter for ka and ga, and a raised digit tells them apart. It is no variant's number.
            if matches!((std::mem::replace(&mut last, c), c), ('\u{b80}'..='\u{bff}', '²' | '³' | '⁴')) {
                continue;
            }
            for byte in fold(c) {
                bytes.push(byte);
                origins.push(at as u32..(at + c.len_utf8()) as u32);
            }
        }
        Self { text, bytes: bytes.into(), origins }
    }

    /// The bytes of the text behind some folded bytes, which must not be none.
    pub fn origin(&self, span: Range<u32>) -> Range<u32> {
        if self.origins.is_empty() {
            return span;
        }
        self.origins[span.start as usize].start..self.origins[span.end as usize - 1].end
    }

    /// The script of the last Indic letter among some folded bytes.
    pub fn alphabet(&self, span: Range<usize>) -> Option<Alphabet> {
        let at = span.start + self.bytes[span].iter().rposition(|byte| (indic('अ')..=indic('ह')).contains(byte))?;
        Some(match self.text[self.origins[at].start as usize..].chars().next()? {
            '\u{980}'..='\u{9ff}' => Alphabet::Bengali,
            '\u{a00}'..='\u{a7f}' => Alphabet::Gurmukhi,
            '\u{b80}'..='\u{bff}' => Alphabet::Tamil,
            '\u{c00}'..='\u{d7f}' => Alphabet::Southern,
            _ => Alphabet::Devanagari,
        })
    }

    /// Gives remarks on folded bytes their lines and columns, in one pass over the text.
    pub fn notices(&self, mut remarks: Vec<Remark>) -> Vec<Notice> {
        remarks.sort_by_key(|remark| remark.0.start);
        let mut locator = Locator::new(self.text);
        let place = |(span, kind, message): Remark| {
            let span = self.origin(span);
            locator.notice(span.start as usize..span.end as usize, kind, message)
        };
        remarks.into_iter().map(place).collect()
    }

    pub fn error(&self, span: Range<u32>, message: impl Into<String>) -> ReadError {
        let span = self.origin(span);
        ReadError::at(self.text, span.start as usize..span.end as usize, message)
    }
}

/// A notice that has only its folded bytes for a place.
pub(super) type Remark = (Range<u32>, NoticeKind, &'static str);

/// Letters that come with their mark: the letters, their plain forms and the mark.
const MARKED: [(&str, &[u8], u8); 8] = [
    ("ḌḍṂṃṆṇṚṛṢṣẠạẸẹỊị", b"DdMmNnRrSsAaEeIi", MANDRA),
    ("ḊḋĠġṀṁṄṅṖṗṘṙṠṡȦȧĖėİ", b"DdGgMmNnPpRrSsAaEeI", TAAR),
    ("ḎḏṈṉṞṟẖ", b"DdNnRrh", KOMAL),
    ("Ḿḿ", b"Mm", TIVRA),
    ("\u{929}\u{931}\u{95a}\u{a5a}\u{a36}", &[indic('न'), indic('र'), indic('ग'), indic('ग'), indic('स')], MANDRA),
    ("\u{95c}\u{9dc}\u{a5c}\u{95f}\u{9df}", &[indic('ड'), indic('ड'), indic('ड'), indic('य'), indic('य')], MANDRA),
    ("ĀāĒēĪīŌōŪūŚśṬṭḶḷḻñ", b"AaEeIiOoUuSsTtLlln", 0),
    ("₁₂₃¹²³", b"123123", 0),
];

/// The bytes that stand for a character: none, or up to three.
pub(super) fn fold(c: char) -> impl Iterator<Item = u8> {
    let one = |byte| [byte, 0, 0];
    let bytes = match c {
        '\0' => one(SYMBOL),
        _ if c.is_ascii() => one(c as u8),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0f}' => one(0),
        '‘' | '’' | '‛' | '′' | 'ʹ' | 'ʻ' | 'ʼ' | '´' => one(b'\''),
        '“' | '”' | '„' | '″' => one(b'"'),
        '‚' => one(b','),
        '\u{2010}'..='\u{2015}' | '−' | '─' => one(b'-'),
        'ऽ' | 'ঽ' | 'ઽ' | 'ఽ' | 'ಽ' | 'ഽ' => one(AVAGRAHA),
        '।' | '॥' | '৷' | '¦' | '│' | '┃' | '║' | '‖' | '∣' => one(b'|'),
        '\u{2028}' | '\u{2029}' | '\u{85}' => one(b';'),
        '…' | '→' | '⁀' | '‿' | '⌒' | '⌣' | '◡' | '\u{35c}' | '\u{361}' | '\u{32e}' => one(b'~'),
        '•' | '◦' | '▪' | '●' => one(b'*'),
        '×' | '✕' | '✖' => one(b'x'),
        '॰' | '°' | '○' => one(b'0'),
        '·' => one(b'.'),
        '♯' => one(b'#'),
        '♮' => one(NATURAL),
        '\u{ff01}'..='\u{ff5e}' => one((c as u32 - 0xfee0) as u8),
        '\u{323}' => one(MANDRA),
        '\u{324}' => [MANDRA, MANDRA, 0],
        '\u{307}' | '˙' | '\u{901}' | '\u{981}' | '\u{a70}' => one(TAAR),
        '\u{308}' => [TAAR, TAAR, 0],
        '\u{320}' | '\u{331}' | '\u{332}' | '♭' => one(KOMAL),
        '\u{301}' | '\u{30d}' | '\u{93a}' | '\u{953}' | '\u{954}' => one(TIVRA),
        '\u{304}' => one(0),
        '\u{900}'..='\u{d7f}'
            if !(matches!(indic(c), 0xa9 | 0xb1 | 0xb6 | 0xda..) && MARKED.iter().any(|row| row.0.contains(c))) =>
        {
            one(match indic(c) {
                // The visarga is typed for a colon.
                0x83 => b':',
                digit @ 0xe6..=0xef => digit - 0xe6 + b'0',
                byte => byte,
            })
        }
        // A raised letter is a grace note.
        _ if let Some(index) = "ˢʳᴿᵍᴳᵐᴹᵖᴾᵈᴰⁿᴺ".chars().position(|it| it == c) => {
            [b'{', b"SrRgGmMPPdDnN"[index], b'}']
        }
        _ if c.is_whitespace() => one(b' '),
        _ => {
            let mut rows = MARKED.iter();
            let marked =
                rows.find_map(|(all, plain, mark)| Some([plain[all.chars().position(|it| it == c)?], *mark, 0]));
            // Unicode's own table of letters would be the largest thing in a WebAssembly build.
            let letter = matches!(c, 'À'..='ʯ' | 'Ͱ'..='\u{1fff}' | '\u{3040}'..='\u{d7ff}');
            marked.unwrap_or(one(if letter { LETTER } else { SYMBOL }))
        }
    };
    bytes.into_iter().filter(|&byte| byte != 0)
}

pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == LETTER || byte >= 128
}

/// How many bytes at the start of `bytes` pass the test.
pub(super) fn run(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}
