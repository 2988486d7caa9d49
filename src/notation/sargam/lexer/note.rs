//! Reads one note with all its marks.

use std::ops::Range;

use super::{Kind, Lexer};
use crate::notation::plain::{KOMAL, TIVRA, is_letter, run};
use crate::notation::sargam::script::{self, COMMA, DOT, MA, PA, SA, Script, Swara, TICK};
use crate::notation::sargam::spellings;
use crate::notation::sargam::words::{self, Gloss};
use crate::notation::staff::PitchName;

impl Lexer<'_> {
    /// The kind and the count of an octave mark that also serves as punctuation.
    fn mark(&self, byte: u8) -> Option<(usize, u8)> {
        match byte {
            b',' if !self.style.carnatic => Some((COMMA, 1)),
            b'.' => Some((DOT, 1)),
            b'\'' | b'`' => Some((TICK, 1)),
            b'"' => Some((TICK, 2)),
            _ => None,
        }
    }

    /// The swara that is spelled at `at`, its end and its row in the table of spellings.
    #[inline(always)]
    pub(super) fn spelled(&self, at: usize) -> Option<(Swara, usize, usize)> {
        let byte = self.peek(at);
        match self.style.script {
            Script::Omenad if matches!(byte, b'S' | b'P') && !self.style.lenient => None,
            Script::Letters | Script::Omenad => Some((script::letter(byte)?, at + 1, 0)),
            Script::Western => {
                let (PitchName { degree, accidental, octave }, length) = PitchName::parse(&self.bytes[at..])?;
                let swara = Swara { degree, shift: accidental, small: byte.is_ascii_lowercase(), ..Swara::default() };
                // Without octave numbers, names that run together spell words: `bad`, `face`.
                let alone = octave.is_some() || !is_letter(self.peek(at + length));
                alone.then_some((Swara { octave: octave.map(|octave| octave - 4), ..swara }, at + length, 0))
            }
            _ => {
                let (swara, length, row) = spellings::syllable(&self.bytes[at..], self.style, self.table)?;
                Some((swara, at + length, row))
            }
        }
    }

    /// Reads a note with its marks, if one starts here, and returns its end.
    #[inline]
    pub(super) fn note(&mut self, start: usize) -> Option<usize> {
        let script = self.style.script;
        // Most notes are a letter and nothing else.
        if script == Script::Letters
            && self.peek(start + 1) == b' '
            && !self.underlined
            && let Some(swara) = script::letter(self.bytes[start])
        {
            return Some(self.take(swara, 0, start..start + 1));
        }
        let has_marks = !matches!(script, Script::Omenad | Script::Western);
        let (mut before, mut at) = ([0; 3], start);
        if let Some((sign, 1)) = self.mark(self.bytes[start]).filter(|_| has_marks) {
            let count = run(&self.bytes[start..self.bytes.len().min(start + 5)], |byte| byte == self.bytes[start]);
            (before[sign], at) = (count as u8, start + count);
            at += usize::from(self.peek(at) == KOMAL);
        }
        let underscored = has_marks && self.peek(at) == b'_';
        let (mut swara, mut at, row) = self.spelled(at + usize::from(underscored))?;
        if underscored && !swara.can_shift(-1) {
            return None;
        }
        swara.before = before;
        swara.shift -= i8::from((self.underlined || underscored) && swara.shift == 0);
        if script != Script::Western && self.peek(at) != b' ' {
            at = if has_marks { self.marks_after(&mut swara, at) } else { self.keys_after(&mut swara, at) };
        }

        self.tally.dotted += u32::from(swara.after[DOT] == 1);
        // The Indic scripts' own signs are common in lyrics too, unless they pile up as in `ਰੁੇ` or `জ্ঞা`.
        let is_signed = match script {
            Script::Indic(_) if swara.shift != 0 && at - start > 2 => true,
            Script::Indic(_) => self.bytes[start..at].iter().any(|byte| [KOMAL, TIVRA, b'(', b'#'].contains(byte)),
            _ => swara.shift != 0 || swara.octave.is_some(),
        };
        self.word.marked |= is_signed || swara.after[TICK] > 0 || before != [0; 3] || swara.number > 0;
        self.take(swara, row, start..at);
        if swara.after[COMMA] > 0 {
            self.end_word(at, at);
        }
        Some(at)
    }

    /// Adds a note to its word, and returns its end.
    #[inline(always)]
    fn take(&mut self, swara: Swara, row: usize, span: Range<usize>) -> usize {
        let word = &mut self.word;
        word.capitals |= !swara.small && word.notes + word.strays + self.tally.notes > 0;
        word.small |= swara.small;
        word.notes += 1;
        word.sas += u32::from(swara.degree == SA);
        word.degrees |= 1 << swara.degree;
        word.spellings |= 1 << row;
        word.last_spelling = 1 << row;
        self.push(Kind::Note(swara), span)
    }

    fn keys_after(&mut self, swara: &mut Swara, mut at: usize) -> usize {
        loop {
            match self.peek(at) {
                b'l' => swara.raise(-1),
                b'u' => swara.raise(1),
                b'L' => swara.raise(-2),
                b'U' => swara.raise(2),
                b'v' => {}
                b'i' => self.word.vowel_keys = true,
                b'a' | b'A' if self.style.lenient => {}
                KOMAL if swara.can_shift(-1) => swara.shift = -1,
                _ => return at,
            }
            at += 1;
        }
    }

    #[inline]
    fn marks_after(&mut self, swara: &mut Swara, mut at: usize) -> usize {
        let (script, carnatic) = (self.style.script, self.style.carnatic);
        let letters = script == Script::Letters && !carnatic;
        let mut last = None;
        loop {
            match self.peek(at) {
                b' ' => break,
                b'#' => swara.shift = 1,
                b'^' | b'+' if swara.degree == MA && !carnatic => swara.caret = true,
                b'^' | b'+' => {
                    swara.caret = true;
                    swara.raise(1);
                }
                b'k' if letters && swara.can_shift(-1) => swara.shift = -1,
                b't' if letters && swara.degree == MA => swara.shift = 1,
                b'_' if swara.can_shift(-1) && self.spelled(at + 1).is_none() => swara.shift = -1,
                b'1'..=b'3' | b'(' if carnatic && let Some((number, length)) = self.number(at) => {
                    swara.number = if matches!(swara.degree, SA | PA) { 0 } else { number };
                    self.tally.numbered += 1;
                    at += length - 1;
                }
                b'(' => {
                    let Some((gloss, length)) = words::gloss(&self.bytes[at..]) else { break };
                    match gloss {
                        Gloss::Shift(shift) => swara.shift = shift,
                        Gloss::Octave(octaves) => swara.raise(octaves),
                    }
                    at += length - 1;
                }
                // Three dots trail off; they are no octave.
                b'.' if self.bytes[at..].starts_with(b"...") => break,
                byte if swara.take_sign(byte, script) => {}
                byte => {
                    let Some((sign, count)) = self.mark(byte) else { break };
                    swara.after[sign] = swara.after[sign].saturating_add(count);
                    last = Some((sign as u8, at + 1));
                }
            }
            at += 1;
        }
        swara.shared = last.filter(|&(_, end)| end == at && self.spelled(at).is_some()).map(|(sign, _)| sign);
        at
    }

    /// The number and the length of a variant's `2` or `(2)`.
    pub(super) fn number(&self, at: usize) -> Option<(u8, usize)> {
        match self.bytes[at..] {
            [b'(', digit @ b'1'..=b'3', b')', ..] => Some((digit - b'0', 3)),
            [digit @ b'1'..=b'3', ..] if !self.peek(at + 1).is_ascii_digit() => Some((digit - b'0', 1)),
            _ => None,
        }
    }
}
