//! Folds typographic characters and the Indic scripts into one byte each, so that one lexer serves them all.
//!
//! ASCII stays as it is. Devanagari takes the upper half, and Bengali and Gurmukhi, which Unicode lays out the same
//! way, fall on top of it. Latin dots and underlines become the Devanagari signs that mean the same.

use std::borrow::Cow;
use std::ops::Range;

use super::ReadError;

/// A letter of any other script.
pub(super) const LETTER: u8 = 1;
/// Any other character.
const SYMBOL: u8 = 2;
pub(super) const NATURAL: u8 = 3;
pub(super) const MANDRA: u8 = indic('\u{93c}');
pub(super) const TAAR: u8 = indic('\u{902}');
pub(super) const TIVRA: u8 = indic('\u{951}');
pub(super) const KOMAL: u8 = indic('\u{952}');

pub(super) const fn indic(c: char) -> u8 {
    c as u8 | 128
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
        for (at, c) in text.char_indices() {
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

    pub fn error(&self, span: Range<u32>, message: impl Into<String>) -> ReadError {
        let span = self.origin(span);
        ReadError::at(self.text, span.start as usize..span.end as usize, message)
    }
}

/// Letters that come with their mark: the letters, their plain forms and the mark.
const MARKED: [(&str, &[u8], u8); 7] = [
    ("ḌḍṂṃṆṇṚṛṢṣẠạẸẹỊị", b"DdMmNnRrSsAaEeIi", MANDRA),
    ("ḊḋĠġṀṁṄṅṖṗṘṙṠṡȦȧĖėİ", b"DdGgMmNnPpRrSsAaEeI", TAAR),
    ("ḎḏṈṉṞṟẖ", b"DdNnRrh", KOMAL),
    ("Ḿḿ", b"Mm", TIVRA),
    ("\u{929}\u{931}\u{95a}\u{a5a}\u{a36}", &[indic('न'), indic('र'), indic('ग'), indic('ग'), indic('स')], MANDRA),
    ("ĀāĒēĪī", b"AaEeIi", 0),
    ("₁₂₃¹²³", b"123123", 0),
];

/// The bytes that stand for a character: none, one or two.
pub(super) fn fold(c: char) -> impl Iterator<Item = u8> {
    let one = |byte| [byte, 0];
    let bytes = match c {
        '\0' => one(SYMBOL),
        _ if c.is_ascii() => one(c as u8),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0f}' => one(0),
        '‘' | '’' | '‛' | '′' | 'ʹ' | 'ʻ' | 'ʼ' | '´' => one(b'\''),
        '“' | '”' | '„' | '″' => one(b'"'),
        '‚' => one(b','),
        '\u{2010}'..='\u{2015}' | '−' | '─' | 'ऽ' | 'ঽ' => one(b'-'),
        '।' | '॥' | '¦' | '│' | '┃' | '║' | '‖' | '∣' => one(b'|'),
        '\u{2028}' | '\u{2029}' | '\u{85}' => one(b';'),
        '…' | '→' | '⁀' | '‿' => one(b'~'),
        '•' | '◦' | '▪' | '●' => one(b'*'),
        '×' => one(b'x'),
        '♯' => one(b'#'),
        '♮' => one(NATURAL),
        '\u{ff01}'..='\u{ff5e}' => one((c as u32 - 0xfee0) as u8),
        '\u{323}' => one(MANDRA),
        '\u{324}' => [MANDRA; 2],
        '\u{307}' | '˙' | '\u{901}' | '\u{981}' | '\u{a70}' => one(TAAR),
        '\u{308}' => [TAAR; 2],
        '\u{320}' | '\u{331}' | '\u{332}' | '♭' => one(KOMAL),
        '\u{301}' | '\u{30d}' => one(TIVRA),
        '\u{304}' => one(0),
        '\u{900}'..='\u{a7f}' if !matches!(c, '\u{929}' | '\u{931}' | '\u{95a}' | '\u{a5a}' | '\u{a36}') => {
            one(match indic(c) {
                // The visarga is typed for a colon.
                0x83 => b':',
                digit @ 0xe6..=0xef => digit - 0xe6 + b'0',
                byte => byte,
            })
        }
        _ if c.is_whitespace() => one(b' '),
        _ => {
            let mut rows = MARKED.iter();
            let marked = rows.find_map(|(all, plain, mark)| Some([plain[all.chars().position(|it| it == c)?], *mark]));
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
