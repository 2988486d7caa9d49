//! Takes one line apart, into a label, notes and trailing words, and gives it the role that it has by itself.

use std::ops::Range;

use super::title;
use crate::notation::Role;
use crate::notation::plain::{Alphabet, Plain, is_letter, run};
use crate::notation::sargam::lexer::{Kind, Tally, Token, Unread, lex};
use crate::notation::sargam::script::{DHA, SA, Script, Style};
use crate::notation::sargam::signs;
use crate::notation::sargam::words::{self, Class, Said};

/// The longest label, in folded bytes.
const LABEL: usize = 160;

/// A line that is not blank, or the part of one from a heading on.
pub(in crate::notation::sargam) struct Line {
    /// Counted from 1.
    pub number: usize,
    pub span: Range<usize>,
    /// What is left without its number, its label and any words after its notes.
    pub body: Range<usize>,
    pub tokens: Range<usize>,
    pub tally: Tally,
    pub role: Role,
    /// What its label says, or all its words if it has neither label nor notes.
    pub said: Said,
    pub labelled: bool,
    /// Whether it is mostly notes, whatever its role.
    pub has_notes: bool,
    /// Words that were dropped beside its notes, with nothing to set them apart.
    pub aside: Option<Range<usize>>,
}

struct Parser<'a> {
    bytes: &'a [u8],
    style: Style,
    tokens: &'a mut Vec<Token>,
    line: Line,
}

impl Line {
    /// Reads a line, and appends its tokens if it has notes.
    pub fn read(plain: &Plain, number: usize, span: Range<usize>, style: Style, tokens: &mut Vec<Token>) -> Self {
        let (said, tally, first) = (Said::default(), Tally::default(), tokens.len());
        let (body, role) = (span.clone(), Role::Notes);
        let line = Self {
            number,
            span,
            body,
            tokens: first..first,
            tally,
            role,
            said,
            labelled: false,
            has_notes: true,
            aside: None,
        };
        let mut parser = Parser { bytes: &plain.bytes, style, tokens, line };
        if style.lenient {
            parser.lex();
        } else {
            parser.take_apart();
            let (bytes, line) = (parser.bytes, &mut parser.line);
            let is_foreign = matches!(style.script, Script::Indic(own) if plain.alphabet(line.body.clone()).is_some_and(|it| it != own));
            line.has_notes &= !is_foreign && is_mostly_notes(&line.tally, style.script, &bytes[line.body.clone()]);
            if !line.has_notes && !line.labelled {
                line.said = Said::of(&bytes[line.span.clone()]);
            }
            line.role = line.own_role(bytes, style);
        }
        let mut line = parser.line;
        tokens.truncate(if line.has_notes { tokens.len() } else { first });
        line.tokens.end = tokens.len();
        line
    }

    fn own_role(&self, bytes: &[u8], style: Style) -> Role {
        let (said, tally, body) = (self.said, &self.tally, &bytes[self.body.clone()]);
        let is_named = self.labelled || said.is_heading();
        let plucked = style.script != Script::Indic(Alphabet::Bengali) && words::are_beaten(body, true);
        match said.topic {
            Some(Class::Lyrics) if is_named => Role::Lyrics,
            Some(Class::Strokes) if is_named => Role::Strokes,
            Some(Class::Beats) if self.labelled && !said.has_raga && !said.has_form && tally.bars == 0 => Role::Tala,
            _ if plucked => Role::Strokes,
            _ if !tally.is_clean() && (signs::is_tala_row(body) || words::are_beaten(body, false)) => Role::Tala,
            _ if self.has_notes => match said.topic {
                _ if said.is_theory() => Role::Theory,
                _ if said.is_fact() && tally.notes > 2 => Role::Theory,
                _ if said.is_fact() => Role::Field,
                None | Some(Class::Raga) if self.labelled && tally.notes == 1 && tally.holds == 0 => Role::Field,
                _ => Role::Notes,
            },
            _ if title::name(bytes, self.span.clone()).is_some_and(|name| name.is_title) => Role::Title,
            _ if is_named && said.is_theory() => Role::Theory,
            _ if is_named && said.is_fact() || said.first == Some(Class::Fact) => Role::Field,
            Some(Class::Beats | Class::Tala) if is_named && !said.has_verb => Role::Tala,
            Some(Class::Row) if self.labelled && !body.is_empty() => Role::Other,
            Some(_) if is_named && !said.has_verb => Role::Section,
            _ if self.labelled && !body.is_empty() && body.len() < LABEL / 4 => Role::Field,
            _ if said.has_verb && said.unknown > 2 || tally.wordy + tally.notes == 0 => Role::Other,
            _ => Role::Lyrics,
        }
    }

    /// Whether it is a heading with nothing after it, which speaks for the lines below.
    pub fn is_bare(&self, bytes: &[u8]) -> bool {
        match self.labelled {
            true => {
                !bytes[self.body.clone()].iter().any(|&byte| is_letter(byte) || byte.is_ascii_digit())
                    || self.tally.remarks > 0 && self.tally.is_clean()
            }
            false => self.said.is_heading() || self.said.has_verb && self.said.unknown < 6,
        }
    }

    /// Whether it is notes of any kind, the raga's or the melody's.
    pub fn is_music(&self) -> bool {
        self.role == Role::Notes || self.role == Role::Theory && self.said.is_theory()
    }

    /// Whether it is part of the melody, and more than holds.
    pub fn sounds(&self) -> bool {
        self.role == Role::Notes && self.tally.notes > 0
    }
}

impl Parser<'_> {
    fn lex(&mut self) {
        self.tokens.truncate(self.line.tokens.start);
        let tally = lex(self.bytes, self.line.body.clone(), self.style, self.tokens);
        if let Some(rest) = tally.rest {
            (self.line.span.end, self.line.body.end) = (rest, rest);
        }
        self.line.tally = Tally { rest: tally.rest.or(self.line.tally.rest), ..tally };
    }

    fn tally(&self, span: Range<usize>) -> Tally {
        lex(self.bytes, span, self.style, &mut Vec::new())
    }

    fn take_apart(&mut self) {
        let body = &mut self.line.body;
        body.start += signs::numbering(&self.bytes[body.clone()]);
        for wrapping in [&b"\""[..], b"**", b"`"] {
            let inner = self.bytes[body.clone()].strip_prefix(wrapping).and_then(|rest| rest.strip_suffix(wrapping));
            if inner.is_some_and(|inner| *wrapping != *b"`" || !inner.contains(&b'`')) {
                *body = body.start + wrapping.len()..body.end - wrapping.len();
            }
        }
        self.lex();
        // A label may follow another: `Raag Yaman - Aroh: …`.
        for _ in 0..3 {
            let Some(end) = self.label().filter(|&end| end > self.line.body.start) else { break };
            let line = &mut self.line;
            (line.body.start, line.labelled) = (end, true);
            line.said = Said::of(&self.bytes[line.span.start..end]);
            self.lex();
        }
        if self.line.tally.wordy > 0 {
            self.drop_tail();
        }
        let line = &mut self.line;
        if line.body.end < line.span.end || line.tally.remarks > 0 {
            // `S R G P D S' (aroh)`
            let said =
                Said::of(&self.bytes[line.span.end.saturating_sub(LABEL / 8).max(line.body.start)..line.span.end]);
            if said.is_theory() && line.said.topic.is_none() {
                line.said = said;
            }
        }
        if line.tally.wordy > 0 && line.tally.notes > 0 {
            // A heading may spell swaras, and a sentence may name more of them than it has words.
            let said = Said::of(&self.bytes[line.body.clone()]);
            let is_prose = !self.style.script.is_syllabic() && (said.has_verb || said.first == Some(Class::Fact));
            line.has_notes = !(said.unknown == 0 && said.known > 0) && (!is_prose || line.said.is_theory());
        }
    }

    /// The end of the label that the line opens with.
    fn label(&mut self) -> Option<usize> {
        let (bytes, body) = (self.bytes, self.line.body.clone());
        let closed = |end: usize| end + signs::closing(&bytes[end..body.end]);
        let first = words::split(bytes, body.start..body.end.min(body.start + LABEL)).next()?;
        let class = if first.len() > 2 { words::class(&bytes[first.clone()]) } else { None };
        let is_set_off = match bytes[first.end..body.end] {
            [] | [b':' | b'\t' | b']' | b')', ..] | [b' ', b':', ..] | [b' ', b'-', b' ', ..] => true,
            [b' ', ..] => class == Some(Class::Raga) && self.line.tally.wordy == 0,
            _ => false,
        };
        // Some words spell swaras, as राग and सरगम do, and the lexer skips those in brackets.
        if class >= Some(Class::Raga) && is_set_off && (self.line.tally.is_clean() || first.end == body.end) {
            return Some(closed(first.end));
        }
        // Only a line that fails as it stands is searched further, since a colon also divides a beat.
        if self.line.tally.is_clean() {
            return None;
        }
        let opens_with_notes = class < Some(Class::Raga) && self.tally(body.start..first.end).sound > 0;
        if let Some(colon) = bytes[body.clone()].iter().take(LABEL).position(|&byte| byte == b':') {
            let head = body.start..body.start + colon;
            let (tally, said) = (self.tally(head.clone()), Said::of(&bytes[head.clone()]));
            let notes = tally.sound + tally.damaged;
            let is_label = match opens_with_notes {
                true => said.topic.is_some() && notes <= tally.wordy,
                false => {
                    (!tally.is_clean() || said.topic.is_some()) && notes <= tally.wordy.max(1) + u32::from(said.known)
                }
            };
            if is_label && tally.rest.is_none() {
                return Some(closed(head.end));
            }
        }
        let end = self.leading_words().filter(|_| !opens_with_notes)?;
        let (said, rest) = (Said::of(&bytes[body.start..end]), self.tally(closed(end)..body.end));
        let is_set_off =
            closed(end) > end || matches!(bytes[end..body.end], [b'\t', ..] | [b' ', b' ' | b'|' | b'\t', ..]);
        let is_label = if rest.notes == 0 {
            false
        } else if said.topic.is_some() && (said.is_heading() || said.is_theory() || said.has_raga) {
            // One word may spell swaras by chance.
            rest.sound > rest.wordy + u32::from(self.style.script.is_syllabic() && closed(end) == end)
        } else if self.style.script.is_syllabic() {
            // Lyrics open with a word and go on in syllables that may spell swaras.
            let is_long = words::split(bytes, body.start..end).any(|word| word.len() > 3);
            is_long && rest.is_clean() && (rest.marked || rest.sound >= 6 && rest.degrees.count_ones() >= 4)
        } else {
            let enough = if is_set_off { 2 } else { 3 };
            end - body.start > 3 && rest.wordy == 0 && rest.notes >= enough && rest.degrees != 1 << SA
        };
        if is_label && !is_set_off && said.topic.is_none() {
            self.line.aside = Some(body.start..end);
        }
        is_label.then(|| closed(end))
    }

    /// The end of the words and numbers that come before the first run of notes.
    fn leading_words(&self) -> Option<usize> {
        let (mut end, mut notes) = (None, 0);
        for token in &self.tokens[self.line.tokens.start..] {
            let is_number = self.bytes[token.span.start as usize].is_ascii_digit();
            match token.kind {
                Kind::Unread(Unread::Word) => (end, notes) = (Some(token.span.end as usize), 0),
                Kind::Unread(Unread::Mark) if notes == 0 && (is_number || end.is_none()) => {
                    end = Some(token.span.end as usize);
                }
                Kind::Note(_) | Kind::Unread(_) if notes == 2 => break,
                Kind::Note(_) | Kind::Unread(_) => notes += 1,
                _ => {}
            }
        }
        end.filter(|end| end - self.line.body.start <= LABEL)
    }

    /// Drops the lyrics or the remark that follow the notes on their line.
    fn drop_tail(&mut self) {
        let (bytes, body, syllabic) = (self.bytes, self.line.body.clone(), self.style.script.is_syllabic());
        let tokens = &self.tokens[self.line.tokens.start..];
        let Some(word) = tokens.iter().position(|token| matches!(token.kind, Kind::Unread(Unread::Word))) else {
            return;
        };
        let word = tokens[word].span.start as usize;
        // The words are set off by a gap that is wider than any between the notes, or by a dash.
        let gaps = || {
            tokens
                .iter()
                .map(|token| token.span.start as usize..token.span.end as usize)
                .take_while(|gap| gap.end <= word)
        };
        let width = |gap: &Range<usize>| {
            bytes[gap.clone()]
                .iter()
                .map(|&byte| usize::from(byte == b' ') + 4 * usize::from(byte == b'\t'))
                .sum::<usize>()
        };
        let widest = gaps()
            .max_by_key(width)
            .filter(|widest| width(widest) > 1 && gaps().filter(|gap| width(gap) == width(widest)).count() == 1);
        let start = match widest {
            Some(gap) if syllabic || gap.end == word => gap.end,
            _ => word,
        };
        let is_set_off =
            start < word || [&b"  "[..], b"\t", b" - ", b"| ", b"("].iter().any(|it| bytes[..word].ends_with(it));
        let (notes, tail) = (self.tally(body.start..start), self.tally(start..body.end));
        let said = Said::of(&bytes[start..body.end]);
        let is_long = words::split(bytes, start..body.end).any(|word| word.len() > 3);
        let is_tail = notes.sound >= 3 + notes.dotted
            && notes.degrees.count_ones() > 1
            && match syllabic {
                // A row of lyrics has one syllable to a cell, and may open with some that spell swaras.
                true => {
                    is_long
                        && tail.wordy >= tail.sound
                        && (notes.marked || notes.sound >= 5 && is_set_off || self.line.said.is_theory())
                }
                false => tail.wordy > 2 * (tail.sound + tail.damaged) && (tail.wordy > 1 || is_set_off && is_long),
            };
        let qualifies = words::split(bytes, start..body.end).any(|word| words::qualifier(&bytes[word]).is_some());
        if is_tail && (self.line.said.is_theory() || !qualifies && (is_set_off || !said.has_verb)) {
            self.line.body.end = start;
            self.line.aside = (!is_set_off).then_some(start..body.end);
            self.lex();
        }
    }
}

fn is_mostly_notes(tally: &Tally, script: Script, body: &[u8]) -> bool {
    let (notes, others) = (tally.sound + tally.damaged, tally.wordy + tally.stray);
    // Lyrics write a held vowel as `S` or repeat it, and the drum says `Dha`.
    let spoken = match script {
        Script::Letters | Script::Omenad => tally.wordy > 0 && tally.degrees == 1 << SA,
        Script::Syllables | Script::Indic(_) => tally.wordy > 0 && tally.degrees == 1 << DHA,
        Script::Western => tally.small && tally.notes > 0 && tally.degrees & !0b10_0100 == 0,
    };
    // `R. D. Burman`
    let initials = script == Script::Letters && tally.wordy > 0 && (1..=3).contains(&notes) && tally.dotted >= notes;
    let ruled = body.len() > 2 && run(body, |byte| b"-_|:*".contains(&byte)) == body.len();
    let is_other = initials || ruled || tally.doubtful || (spoken && !tally.marked) || tally.notes + tally.holds == 0;
    !is_other && (others == 0 || notes > others || (notes == others && (tally.wordy == 0 || tally.notes >= 3 * others)))
}
