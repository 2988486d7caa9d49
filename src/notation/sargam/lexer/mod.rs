//! Turns one line into tokens.

mod note;
mod omenad;
mod tally;

use std::ops::Range;

pub(super) use tally::Tally;
use tally::Word;

use super::script::{PA, SA, Script, Style, Swara};
use super::signs;
use super::spellings::{self, Spelling};
use super::words::{self, Class, Gloss};
use crate::Boundary;
use crate::notation::plain::{AVAGRAHA, Alphabet, KOMAL, indic, is_letter, run};

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Note(Swara),
    /// A dash, which may also only part notes.
    Hold,
    /// An `s` that stands for the avagraha.
    LetterHold,
    /// One more unit of a Carnatic note.
    Karvai,
    Break(Boundary),
    /// The next so many notes share a beat.
    Bracket(u8),
    /// The start or the end of grace notes.
    Grace(bool),
    /// The start or the end of round brackets.
    Round(bool),
    /// A word such as `komal`, which may belong to the note on either side.
    Qualifier(i8),
    Unread(Unread),
}

/// What a cell that is not notes looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unread {
    Word,
    /// A Carnatic name, on a page that is not Carnatic.
    Numbered,
    /// A swara with a sign that it cannot have.
    Misshifted(i8),
    Mark,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<u32>,
}

struct Lexer<'a> {
    /// The text up to the end of the line.
    bytes: &'a [u8],
    style: Style,
    table: &'static [Spelling],
    tokens: &'a mut Vec<Token>,
    /// The line's first token.
    first: usize,
    tally: Tally,
    word: Word,
    /// The letters of the word that are no part of a note.
    stray_letters: u32,
    /// Whether the line has an Omenad key that lyrics would not have.
    keyed: bool,
    underlined: bool,
    in_grace: bool,
}

/// The vowel sign that Akarmatrik writes for each beat.
const AKAR: u8 = indic('ा');
/// The longest remark in brackets, in folded bytes.
const REMARK: usize = 80;

/// Appends the tokens of the bytes `line`, up to a heading that follows its notes.
pub(super) fn lex(bytes: &[u8], line: Range<usize>, style: Style, tokens: &mut Vec<Token>) -> Tally {
    let mut lexer = Lexer {
        bytes: &bytes[..line.end],
        style,
        table: spellings::table(style),
        first: tokens.len(),
        tokens,
        tally: Tally::default(),
        word: Word { start: line.start, ..Word::default() },
        stray_letters: 0,
        keyed: false,
        underlined: false,
        in_grace: false,
    };
    let mut at = line.start;
    while at < line.end {
        at = match bytes[at] {
            b' ' | b'\t' | 0x0b | 0x0c => {
                lexer.separate(Kind::Break(Boundary::Beat), at..at + 1 + signs::blanks(&bytes[at + 1..line.end]))
            }
            _ => lexer.note(at).unwrap_or_else(|| lexer.sign(at)),
        };
    }
    lexer.end_word(line.end, line.end);
    let mut tally = lexer.tally;
    tally.doubtful = tally.vowelled > 0 && !lexer.keyed && !style.lenient && tally.vowelled >= tally.sound;
    *if tally.doubtful { &mut tally.wordy } else { &mut tally.sound } += tally.vowelled;
    tally
}

impl Lexer<'_> {
    fn peek(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b' ')
    }

    fn push(&mut self, kind: Kind, span: Range<usize>) -> usize {
        self.tokens.push(Token { kind, span: span.start as u32..span.end as u32 });
        span.end
    }

    fn drop_from(&mut self, start: usize) {
        while self.tokens[self.first..].last().is_some_and(|token| token.span.start as usize >= start) {
            self.tokens.pop();
        }
    }

    #[inline(always)]
    fn separate(&mut self, kind: Kind, span: Range<usize>) -> usize {
        self.end_word(span.start, span.end);
        self.push(kind, span)
    }

    fn part(&mut self, boundary: Boundary, at: usize, length: usize) -> usize {
        self.tally.bars += u32::from(boundary == Boundary::Vibhag);
        self.separate(Kind::Break(boundary), at..at + length)
    }

    fn hold(&mut self, kind: Kind, at: usize, length: usize) -> usize {
        self.tally.holds += 1;
        self.tally.karvai += u32::from(matches!(self.bytes[at], b',' | b';'));
        self.tally.avagrahas += u32::from(matches!(self.bytes[at], AVAGRAHA | b's' | b'S'));
        self.separate(kind, at..at + length)
    }

    /// Reads whatever is not a note, and returns its end.
    fn sign(&mut self, at: usize) -> usize {
        let Style { script, carnatic, .. } = self.style;
        let rest = &self.bytes[at..];
        let opens = at == self.word.start;
        let alone = opens && matches!(self.peek(at + 1), b' ' | b'\t' | b'|');
        let (omenad, bengali) = (script == Script::Omenad, script == Script::Indic(Alphabet::Bengali));
        let (kind, length) = match rest[0] {
            b'|' => {
                // A verse's number stands between bars.
                let digits = run(&rest[1..], |byte| byte.is_ascii_digit());
                return self.part(
                    Boundary::Vibhag,
                    at,
                    1 + if self.peek(at + 1 + digits) == b'|' { digits } else { 0 },
                );
            }
            // In Akarmatrik, a hyphen before a note only says that the syllable goes on.
            b'-' if bengali && opens && self.spelled(at + 1).is_some() => return self.part(Boundary::None, at, 1),
            b'-' => return self.hold(Kind::Hold, at, 1 + usize::from(bengali && self.peek(at + 1) == AKAR)),
            AVAGRAHA => return self.hold(Kind::Hold, at, 1),
            AKAR if bengali && opens => return self.hold(Kind::Hold, at, 1),
            b'_' if omenad || alone => return self.hold(Kind::Hold, at, 1),
            b's' | b'S' if self.is_letter_hold(at) => return self.hold(Kind::LetterHold, at, 1),
            // An underline that runs on under a space or a dash.
            KOMAL if opens => return self.part(Boundary::None, at, 1),
            b'{' | b'}' if carnatic || bengali && !self.is_grace_brace(at) => return self.part(Boundary::Beat, at, 1),
            b'{' => (Kind::Grace(true), 1),
            b'}' => (Kind::Grace(false), 1),
            b'<' if rest.starts_with(b"<sup>") => (Kind::Grace(true), 5),
            b'<' if rest.starts_with(b"</sup>") => (Kind::Grace(false), 6),
            _ if omenad => return self.key(at),
            b'<' if rest.starts_with(b"<u>") || rest.starts_with(b"</u>") => {
                self.underlined = rest[1] == b'u';
                return at + if self.underlined { 3 } else { 4 };
            }
            b',' if carnatic => return self.hold(Kind::Karvai, at, 1),
            b'.' if carnatic && alone => return self.hold(Kind::Karvai, at, 1),
            b';' if carnatic => {
                self.hold(Kind::Karvai, at, 1);
                return self.push(Kind::Karvai, at..at + 1);
            }
            b'*' | b'_' | b'=' if carnatic => return self.part(Boundary::None, at, 1),
            // An empty beat.
            b'*' | b'$' if alone => return self.hold(Kind::Hold, at, 1),
            b';' => return self.part(Boundary::Phrase, at, 1),
            b'/' if alone => return self.part(Boundary::Vibhag, at, 1),
            b'I' | b'l' if opens && let Some(length) = signs::letter_bar(rest) => {
                return self.part(Boundary::Vibhag, at, length);
            }
            b'.' if rest.starts_with(b"..") || !is_letter(self.peek(at + 1)) => {
                return self.part(Boundary::Beat, at, run(rest, |byte| byte == b'.'));
            }
            b':' | b'/' | b'\\' | b'~' | b'>' => return self.part(Boundary::None, at, 1),
            b'(' if self.word.notes > 0 && self.is_numbered(at) => return self.stray(at),
            _ if let Some(length) = self.repeat(at) => return self.part(Boundary::Beat, at, length),
            b'(' if let Some((gloss, length)) = words::gloss(rest) => return self.gloss(gloss, at..at + length),
            b'(' | b'[' if let Some(length) = self.remark(at) => {
                self.tally.remarks += 1;
                return self.part(Boundary::Beat, at, length);
            }
            b'(' | b')' if carnatic => return self.part(Boundary::None, at, 1),
            b'(' => (Kind::Round(true), 1),
            b')' => (Kind::Round(false), 1),
            b',' | b'[' | b']' => return self.part(Boundary::Beat, at, 1),
            _ => return self.stray(at),
        };
        if let Kind::Grace(opens) = kind {
            self.in_grace = opens;
        }
        self.keyed = true;
        self.separate(kind, at..at + length)
    }

    fn is_letter_hold(&self, at: usize) -> bool {
        let ends = !is_letter(self.peek(at + 1)) || matches!(self.peek(at + 1), b's' | b'S');
        match self.style.script {
            Script::Indic(_) => ends || !self.peek(at + 1).is_ascii(),
            script => script == Script::Syllables && at == self.word.start && ends,
        }
    }

    /// In Akarmatrik, braces around more than a beat are a repeat.
    fn is_grace_brace(&self, at: usize) -> bool {
        let inside = run(&self.bytes[at + 1..self.bytes.len().min(at + REMARK)], is_letter);
        self.in_grace
            || self.bytes[at] == b'{' && self.peek(at + 1 + inside) == b'}' && is_letter(self.peek(at + 2 + inside))
    }

    fn repeat(&self, at: usize) -> Option<usize> {
        let follows_notes =
            at == self.word.start && self.tally.notes > 0 && matches!(self.bytes[at - 1], b' ' | b'\t' | b'|');
        follows_notes.then(|| signs::repeat(&self.bytes[at..]))?
    }

    /// The length of words in brackets, unless they may say something of a note, as `(komal Ga)` does.
    fn remark(&self, at: usize) -> Option<usize> {
        let rest = &self.bytes[at + 1..self.bytes.len().min(at + REMARK)];
        let length = rest.iter().position(|byte| b"()[]".contains(byte)).filter(|&end| b")]".contains(&rest[end]))?;
        let inside = at + 1..at + 1 + length;
        let is_worded = length > 2 && lex(self.bytes, inside.clone(), self.style, &mut Vec::new()).wordy > 0;
        let qualifies = || words::split(self.bytes, inside).any(|word| words::qualifier(&self.bytes[word]).is_some());
        (is_worded && !qualifies()).then_some(length + 2)
    }

    /// Reads a `(k)` that touches no note on its left. It belongs there all the same, unless it touches one on its right.
    fn gloss(&mut self, gloss: Gloss, span: Range<usize>) -> usize {
        let touches = self.spelled(span.end).is_some();
        let note = match &mut self.tokens[self.first..] {
            [.., Token { kind: Kind::Note(swara), span }, Token { kind: Kind::Break(Boundary::Beat), .. }]
                if !touches =>
            {
                Some((swara, span))
            }
            _ => None,
        };
        let kind = match (note, gloss) {
            (None, Gloss::Octave(_)) => return self.stray(span.start).max(span.end),
            (None, Gloss::Shift(shift)) => Kind::Qualifier(shift),
            (Some((swara, note)), gloss) => {
                match gloss {
                    Gloss::Shift(shift) => swara.shift = shift,
                    Gloss::Octave(octaves) => swara.raise(octaves),
                }
                note.end = span.end as u32;
                Kind::Break(Boundary::Beat)
            }
        };
        self.tally.marked = true;
        self.separate(kind, span)
    }

    /// Whether the number of a Carnatic variant starts here.
    fn is_numbered(&self, at: usize) -> bool {
        let follows = |token: &Token| match token.kind {
            Kind::Note(swara) => !matches!(swara.degree, SA | PA) && token.span.end as usize == at,
            _ => false,
        };
        self.tokens[self.first..].last().is_some_and(follows) && self.number(at).is_some()
    }

    fn stray(&mut self, at: usize) -> usize {
        if self.word.strays == 0
            && let Some(end) = self.keyword(at)
        {
            return end;
        }
        self.word.strays += 1;
        if self.stray_letters == 0 && self.is_numbered(at) {
            self.word.numbered = true;
            self.tally.numbered += 1;
            return at + self.number(at).map_or(1, |(_, length)| length);
        }
        self.stray_letters += u32::from(is_letter(self.bytes[at]));
        at + 1
    }

    /// Reads the word around `at` again as a qualifier, or as a heading that ends this run of notes, if it is one.
    fn keyword(&mut self, at: usize) -> Option<usize> {
        let start = self.word.start;
        if self.tally.sound < 2 && !words::may_open_qualifier(self.bytes[start]) {
            return None;
        }
        let length = run(&self.bytes[start..], is_letter);
        let (end, in_brackets) = (start + length, self.bytes[..start].ends_with(b"("));
        if length < 3 || end <= at || in_brackets {
            return None;
        }
        let end = match words::class(&self.bytes[start..end])? {
            Class::Qualifier(shift) if self.style.script != Script::Western => {
                self.drop_from(start);
                self.push(Kind::Qualifier(shift), start..end + usize::from(self.peek(end) == b'-'))
            }
            Class::Section | Class::Opening | Class::Scale | Class::Phrases if self.tally.sound >= 2 => {
                let after = self.bytes[end..].trim_ascii_start();
                if !(after.starts_with(b":") || self.tally.wordy == 0 && !after.is_empty()) {
                    return None;
                }
                self.drop_from(start);
                self.tally.rest = Some(start);
                self.bytes.len()
            }
            _ => return None,
        };
        self.word = Word { start: end, ..Word::default() };
        Some(end)
    }
}
