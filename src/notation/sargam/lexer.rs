//! Turns one line into tokens, and tallies how much of it is notes.

use std::ops::Range;

use super::script::{self, COMMA, DOT, MA, PA, SA, Script, Swara, TICK};
use super::words;
use crate::Boundary;
use crate::notation::plain::{LETTER, is_letter, run};
use crate::notation::staff::PitchName;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Note(Swara),
    Hold,
    /// An `s` that stands for the avagraha.
    LetterHold,
    Break(Boundary),
    /// The next so many notes share a beat.
    Bracket(u8),
    /// The start or the end of grace notes.
    Grace(bool),
    /// The start or the end of round brackets.
    Round(bool),
    /// A word such as `komal`, which may belong to the note on either side.
    Qualifier(i8),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<u32>,
}

/// What a line is made of.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Notes, leaving out those that merely occur in words.
    pub notes: u32,
    pub holds: u32,
    /// Words that are all notes; mostly notes; language; and anything else.
    pub sound: u32,
    pub damaged: u32,
    pub wordy: u32,
    pub stray: u32,
    /// The first word that is not sound, and whether any is a Carnatic name.
    pub fault: Option<Range<u32>>,
    pub carnatic: Option<Range<u32>>,
    /// Bits for the degrees, and for the rows of the syllable table, that its notes use.
    pub degrees: u8,
    pub spellings: u64,
    /// Whether a note after the first is a capital, and whether any note is small.
    pub capitals: bool,
    pub small: bool,
    /// Whether it has a mark that lyrics would not have.
    pub marked: bool,
    /// Notes that have a dot after them.
    pub dotted: u32,
    /// Whether it opens with a word such as `vadi`.
    pub fact: bool,
}

/// The word that is being read.
#[derive(Default)]
struct Word {
    start: usize,
    notes: u32,
    strays: u32,
    degrees: u8,
    spellings: u64,
    capitals: bool,
    small: bool,
    marked: bool,
    carnatic: bool,
    /// In Omenad, whether it has keys that are also vowels.
    vowel_keys: bool,
}

pub(super) struct Lexer<'a> {
    /// The text up to the end of the line.
    bytes: &'a [u8],
    script: Script,
    /// Whether the stray keys of SANGEET's files are let by.
    lenient: bool,
    tokens: &'a mut Vec<Token>,
    /// The line's first token.
    first: usize,
    tally: Tally,
    word: Word,
    /// Omenad words that could as well be lyrics, and whether the line has a key that settles it.
    doubtful: u32,
    keyed: bool,
    underlined: bool,
}

/// Appends the tokens of the bytes `line`.
pub(super) fn lex(bytes: &[u8], line: Range<usize>, script: Script, lenient: bool, tokens: &mut Vec<Token>) -> Tally {
    let mut lexer = Lexer {
        bytes: &bytes[..line.end],
        script,
        lenient,
        first: tokens.len(),
        tokens,
        tally: Tally::default(),
        word: Word { start: line.start, ..Word::default() },
        doubtful: 0,
        keyed: false,
        underlined: false,
    };
    let mut at = line.start;
    while at < line.end {
        at = match bytes[at] {
            b' ' | b'\t' | 0x0b | 0x0c => {
                lexer.separate(Kind::Break(Boundary::Beat), at..at + 1 + words::blanks(&bytes[at + 1..line.end]))
            }
            _ => lexer.note(at).unwrap_or_else(|| lexer.sign(at)),
        };
    }
    lexer.end_word(line.end, line.end);
    let mut tally = lexer.tally;
    if lexer.doubtful > 0 && !lexer.keyed && !lenient && lexer.doubtful >= tally.sound {
        tally.wordy += lexer.doubtful;
        tally.fault.get_or_insert(line.start as u32..line.end as u32);
    } else {
        tally.sound += lexer.doubtful;
    }
    tally
}

fn mark(byte: u8) -> Option<(usize, u8)> {
    match byte {
        b',' => Some((COMMA, 1)),
        b'.' => Some((DOT, 1)),
        b'\'' | b'`' => Some((TICK, 1)),
        b'"' => Some((TICK, 2)),
        _ => None,
    }
}

impl Lexer<'_> {
    fn peek(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b' ')
    }

    fn push(&mut self, kind: Kind, span: Range<usize>) -> usize {
        self.tokens.push(Token { kind, span: span.start as u32..span.end as u32 });
        span.end
    }

    /// The swara that is spelled at `at`, its end and its row in the syllable table.
    #[inline(always)]
    fn spelled(&self, at: usize) -> Option<(Swara, usize, usize)> {
        let byte = self.peek(at);
        match self.script {
            Script::Letters => Some((script::letter(byte)?, at + 1, 0)),
            Script::Omenad if matches!(byte, b'S' | b'P') && !self.lenient => None,
            Script::Omenad => Some((script::letter(byte)?, at + 1, 0)),
            Script::Western => {
                let (PitchName { degree, accidental, octave }, length) = PitchName::parse(&self.bytes[at..])?;
                let swara = Swara { degree, shift: accidental, small: byte.is_ascii_lowercase(), ..Swara::default() };
                // Without octave numbers, names that run together spell words: `bad`, `face`.
                let alone = octave.is_some() || !is_letter(self.peek(at + length));
                alone.then_some((Swara { octave: octave.map(|octave| octave - 4), ..swara }, at + length, 0))
            }
            _ => script::syllable(&self.bytes[at..], self.script).map(|(swara, length, row)| (swara, at + length, row)),
        }
    }

    /// Reads a note with its marks, if one starts here, and returns its end.
    #[inline]
    fn note(&mut self, start: usize) -> Option<usize> {
        let has_marks = !matches!(self.script, Script::Omenad | Script::Western);
        let (mut before, mut at) = ([0; 3], start);
        if let Some((sign, 1)) = mark(self.bytes[start]).filter(|_| has_marks) {
            let count = run(&self.bytes[start..self.bytes.len().min(start + 5)], |byte| byte == self.bytes[start]);
            (before[sign], at) = (count as u8, start + count);
        }
        let (mut swara, mut at, row) = self.spelled(at)?;
        swara.before = before;
        swara.shift -= i8::from(self.underlined && swara.shift == 0);
        let mut last = None;
        while self.script != Script::Western {
            match self.peek(at) {
                b' ' => break,
                byte if !has_marks => match byte {
                    b'l' => swara.raise(-1),
                    b'u' => swara.raise(1),
                    b'L' => swara.raise(-2),
                    b'U' => swara.raise(2),
                    b'v' => {}
                    b'i' => self.word.vowel_keys = true,
                    b'a' | b'A' if self.lenient => {}
                    _ => break,
                },
                b'#' => swara.shift = 1,
                b'(' => {
                    let Some((shift, length)) = words::bracketed_qualifier(&self.bytes[at..]) else { break };
                    swara.shift = shift;
                    at += length - 1;
                }
                // Three dots trail off; they are no octave.
                b'.' if self.bytes[at..].starts_with(b"...") => break,
                byte if swara.take_sign(byte) => {}
                byte => {
                    let Some((sign, count)) = mark(byte) else { break };
                    swara.after[sign] = swara.after[sign].saturating_add(count);
                    last = Some((sign as u8, at + 1));
                }
            }
            at += 1;
        }
        swara.shared = last.filter(|&(_, end)| end == at && self.spelled(at).is_some()).map(|(sign, _)| sign);

        self.tally.dotted += u32::from(swara.after[DOT] == 1);
        let word = &mut self.word;
        word.capitals |= !swara.small && word.notes + word.strays + self.tally.notes > 0;
        word.small |= swara.small;
        word.notes += 1;
        word.degrees |= 1 << swara.degree;
        word.spellings |= 1 << row;
        word.marked |= swara.shift != 0 || swara.octave.is_some() || swara.after[TICK] > 0 || before != [0; 3];
        self.push(Kind::Note(swara), start..at);
        if swara.after[COMMA] > 0 {
            self.end_word(at, at);
        }
        Some(at)
    }

    /// Reads whatever is not a note, and returns its end.
    fn sign(&mut self, at: usize) -> usize {
        let rest = &self.bytes[at..];
        let alone = at == self.word.start && self.peek(at + 1) == b' ';
        let omenad = self.script == Script::Omenad;
        let (kind, length) = match rest[0] {
            b'|' => {
                // A verse's number stands between bars.
                let digits = run(&rest[1..], |byte| byte.is_ascii_digit());
                let number = if self.peek(at + 1 + digits) == b'|' { digits } else { 0 };
                return self.separate(Kind::Break(Boundary::Vibhag), at..at + 1 + number);
            }
            b'-' => return self.hold(Kind::Hold, at),
            b'_' if omenad || alone => return self.hold(Kind::Hold, at),
            b's' | b'S' if self.is_letter_hold(at) => return self.hold(Kind::LetterHold, at),
            b'{' => (Kind::Grace(true), 1),
            b'}' => (Kind::Grace(false), 1),
            b'<' if rest.starts_with(b"<sup>") => (Kind::Grace(true), 5),
            b'<' if rest.starts_with(b"</sup>") => (Kind::Grace(false), 6),
            _ if omenad => return self.key(at),
            b'<' if rest.starts_with(b"<u>") || rest.starts_with(b"</u>") => {
                self.underlined = rest[1] == b'u';
                return at + if self.underlined { 3 } else { 4 };
            }
            b';' => return self.separate(Kind::Break(Boundary::Phrase), at..at + 1),
            b'/' if alone => return self.separate(Kind::Break(Boundary::Vibhag), at..at + 1),
            b',' => return self.separate(Kind::Break(Boundary::Beat), at..at + 1),
            b'.' if rest.starts_with(b"..") || !is_letter(self.peek(at + 1)) => {
                return self.separate(Kind::Break(Boundary::Beat), at..at + run(rest, |byte| byte == b'.'));
            }
            b':' | b'/' | b'\\' | b'~' => return self.separate(Kind::Break(Boundary::None), at..at + 1),
            _ if let Some(length) = self.repeat(at) => {
                return self.separate(Kind::Break(Boundary::Beat), at..at + length);
            }
            b'(' if let Some((shift, length)) = words::bracketed_qualifier(rest) => {
                return self.bracketed(shift, at..at + length);
            }
            b'(' => (Kind::Round(true), 1),
            b')' => (Kind::Round(false), 1),
            b'[' | b']' => return self.separate(Kind::Break(Boundary::Beat), at..at + 1),
            _ => return self.stray(at),
        };
        self.keyed = true;
        self.separate(kind, at..at + length)
    }

    /// Reads an Omenad key that is not a note.
    fn key(&mut self, at: usize) -> usize {
        let key = self.bytes[at];
        if let Some(index) = b"@#$%^&*".iter().position(|&bracket| bracket == key) {
            self.keyed = true;
            return self.push(Kind::Bracket(index as u8 + 2), at..at + 1);
        }
        match key {
            b'`' => _ = self.push(Kind::Bracket(4), at..at + 1),
            b'!' => _ = self.push(Kind::Bracket(6), at..at + 1),
            b'~' => _ = self.push(Kind::Bracket(8), at..at + 1),
            b'q' | b'Q' => self.keyed = true,
            b'(' | b')' | b',' => {}
            // The remains of a closing tag, whose `d` is no Dha.
            b'/' if self.lenient && self.bytes[at..].starts_with(b"/code>") => return at + 6,
            _ if self.lenient => {}
            b'e' | b'E' | b'w' | b'W' if self.keyed || at == self.word.start || is_letter(self.peek(at + 1)) => {
                self.word.vowel_keys = true;
            }
            b'a' | b'A' => {
                self.word.vowel_keys = true;
                self.push(Kind::Break(if key == b'a' { Boundary::Beat } else { Boundary::Vibhag }), at..at + 1);
            }
            _ => return self.stray(at),
        }
        at + 1
    }

    fn is_letter_hold(&self, at: usize) -> bool {
        let ends = !is_letter(self.peek(at + 1)) || matches!(self.peek(at + 1), b's' | b'S');
        self.script == Script::Indic || (self.script == Script::Syllables && at == self.word.start && ends)
    }

    fn repeat(&self, at: usize) -> Option<usize> {
        let follows_notes = at == self.word.start && self.tally.notes > 0 && matches!(self.bytes[at - 1], b' ' | b'|');
        follows_notes.then(|| words::repeat(&self.bytes[at..]))?
    }

    fn hold(&mut self, kind: Kind, at: usize) -> usize {
        self.tally.holds += 1;
        self.separate(kind, at..at + 1)
    }

    /// Reads a `(k)` that touches no note on its left. It belongs there all the same, unless it touches one on its right.
    fn bracketed(&mut self, shift: i8, span: Range<usize>) -> usize {
        self.tally.marked = true;
        let touches = self.spelled(span.end).is_some();
        if let [.., Token { kind: Kind::Note(swara), span: note }, Token { kind: Kind::Break(Boundary::Beat), .. }] =
            &mut self.tokens[self.first..]
            && !touches
        {
            (swara.shift, note.end) = (shift, span.end as u32);
            return self.separate(Kind::Break(Boundary::Beat), span);
        }
        self.separate(Kind::Qualifier(shift), span)
    }

    fn stray(&mut self, at: usize) -> usize {
        if self.word.strays == 0 {
            if let Some(end) = self.keyword(at) {
                return end;
            }
            let digit = self.bytes[at];
            let named = self.tokens[self.first..].iter().rev().take(2).find_map(|token| match token.kind {
                Kind::Note(swara) => Some((swara.degree, token.span.end as usize)),
                _ => None,
            });
            self.word.carnatic = named.is_some_and(|(degree, end)| {
                let variants = if degree == MA { b'1'..=b'2' } else { b'1'..=b'3' };
                !matches!(degree, SA | PA) && variants.contains(&digit) && (end == at || self.bytes[end] == b'(')
            });
        }
        self.word.strays += 1;
        at + 1
    }

    /// Reads the word around `at` again as a section's name or a qualifier, if it is one.
    fn keyword(&mut self, at: usize) -> Option<usize> {
        let start = self.word.start + run(&self.bytes[self.word.start..], |byte| byte == b'*');
        let rest = &self.bytes[start..];
        let length = run(rest, is_letter);
        if length < 3 || start + length <= at {
            return None;
        }
        // `(komal Ga)` is a remark.
        let remark = self.bytes[..start].ends_with(b"(");
        let shift = words::qualifier(&rest[..length]).filter(|_| self.script != Script::Western && !remark);
        let labels = shift.is_some() && rest.get(length) == Some(&b':');
        self.tally.fact |= self.tally.notes == 0 && (labels || words::is_fact(&rest[..length]));
        let (kind, length) = match shift {
            Some(shift) => (Kind::Qualifier(shift), length + usize::from(rest.get(length) == Some(&b'-'))),
            None => (Kind::Break(Boundary::Phrase), words::section(rest, length)?),
        };
        while self.tokens[self.first..].last().is_some_and(|token| token.span.start as usize >= start) {
            self.tokens.pop();
        }
        self.word = Word { start: start + length, ..Word::default() };
        Some(self.push(kind, start..start + length))
    }

    #[inline]
    fn separate(&mut self, kind: Kind, span: Range<usize>) -> usize {
        self.end_word(span.start, span.end);
        self.push(kind, span)
    }

    #[inline(always)]
    fn end_word(&mut self, end: usize, next: usize) {
        let word = std::mem::replace(&mut self.word, Word { start: next, ..Word::default() });
        if word.strays > 0 {
            if !self.is_damaged(&word, end) {
                return;
            }
        } else if word.vowel_keys && word.notes > 0 {
            self.doubtful += 1;
        } else {
            self.tally.sound += u32::from(word.notes > 0);
        }
        let tally = &mut self.tally;
        tally.notes += word.notes;
        tally.degrees |= word.degrees;
        tally.spellings |= word.spellings;
        tally.capitals |= word.capitals;
        tally.small |= word.small;
        tally.marked |= word.marked;
    }

    /// Tallies a word that has strays, and says whether it is notes with a slip in them.
    #[cold]
    fn is_damaged(&mut self, word: &Word, end: usize) -> bool {
        let (span, bytes) = (word.start as u32..end as u32, &self.bytes[word.start..end]);
        if word.carnatic {
            let start = span.start - u32::from(word.notes == 0 && span.start > 1) * 2;
            self.tally.carnatic.get_or_insert(start..span.end);
        }
        self.tally.fault.get_or_insert(span);
        let vowels: &[u8] = if self.script == Script::Omenad { b"aeioy" } else { b"aeiouy" };
        let is_spoken = |&byte: &u8| vowels.contains(&byte.to_ascii_lowercase()) || byte == LETTER || byte > 0x84;
        let spoken = bytes.iter().any(is_spoken) && (bytes.len() > 1 || !bytes[0].is_ascii_uppercase());
        let inner_capital = bytes[1..].iter().any(|&byte| byte.is_ascii_uppercase() && byte != b'S');
        let run_of_notes = match self.script {
            Script::Syllables => inner_capital && word.notes > word.strays,
            Script::Indic => word.notes > 3 * word.strays,
            _ => inner_capital && word.notes > 3 * word.strays,
        };
        let numbered = self.script == Script::Western && word.marked;
        let damaged = word.carnatic || run_of_notes || numbered || (!spoken && word.notes >= word.strays);
        *match (damaged, spoken) {
            (true, _) => &mut self.tally.damaged,
            (_, true) => &mut self.tally.wordy,
            _ => &mut self.tally.stray,
        } += 1;
        damaged
    }
}
