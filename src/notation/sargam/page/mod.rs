//! A page is lines with roles. Each line first gets the role that it has by itself (`line`), and then the page as a
//! whole corrects it: by rows of octave dots (`marks`), by the lyrics under the notes (`lyrics`), and by what describes
//! the raga (`theory`). Before all that, a text is cut into its pieces (`outline`, `pieces` and `seams`).

mod line;
mod lyrics;
mod marks;
mod outline;
mod pieces;
mod seams;
mod theory;
mod title;

use std::ops::Range;

pub(super) use line::Line;
pub(crate) use pieces::{Part, parts, raga_named};

use super::lexer::{Kind, Token, Unread, lex};
use super::script::{SA, Script, Style, Swara};
use super::signs;
use crate::notation::error::lines;
use crate::notation::plain::{Plain, Remark};
use crate::notation::{Cause, NoticeKind, ReadError, Role, UNREAD_PERCENT};

/// The most headings that are looked for in one line.
const HEADINGS: usize = 32;

/// A text, read in one style.
pub(super) struct Page {
    pub style: Style,
    pub tokens: Vec<Token>,
    pub lines: Vec<Line>,
    /// The number of each row of marks that was read, and that of its notes. Such a row is not among the lines.
    mark_rows: Vec<(usize, usize)>,
    /// The rows of marks that fit no notes.
    loose_marks: Vec<Range<u32>>,
}

/// The number and the bytes of each line that is not blank.
fn written_lines(bytes: &[u8]) -> impl Iterator<Item = (usize, Range<usize>)> {
    lines(bytes).enumerate().filter_map(|(index, line)| {
        let start = line.start + signs::blanks(&bytes[line.clone()]);
        let span = start..start + bytes[start..line.end].trim_ascii_end().len();
        (!span.is_empty()).then_some((index + 1, span))
    })
}

pub(super) fn narrow(span: &Range<usize>) -> Range<u32> {
    span.start as u32..span.end as u32
}

impl Page {
    pub fn scan(plain: &Plain, style: Style) -> Self {
        let bytes = &*plain.bytes;
        let (tokens, (lines, mark_rows, loose_marks)) = (Vec::with_capacity(bytes.len().min(4096)), Default::default());
        let mut page = Self { style, tokens, lines, mark_rows, loose_marks };
        for (number, span) in written_lines(bytes) {
            let mut rest = Some(span.start);
            for count in 0.. {
                let Some(start) = rest else { break };
                let mut line = Line::read(plain, number, start..span.end, style, &mut page.tokens);
                rest = line.tally.rest;
                if let Some(start) = rest.take_if(|_| count == HEADINGS) {
                    // So that the time stays in step with the text, and nothing is dropped in silence.
                    page.tokens.push(Token { kind: Kind::Unread(Unread::Mark), span: narrow(&(start..span.end)) });
                    (line.tokens.end, line.tally.stray, line.role) = (page.tokens.len(), u32::MAX >> 12, Role::Notes);
                }
                page.lines.push(line);
            }
        }
        if page.lines.len() > 1 && !style.lenient {
            if style.script != Script::Western {
                page.attach_marks(plain);
            }
            if matches!(style.script, Script::Letters | Script::Omenad) && !style.carnatic {
                page.tell_strokes(bytes);
            }
            page.tell_lyrics(bytes);
            page.follow_headings(bytes);
        }
        page
    }

    /// Whether another style finds notes in a line where this one found none, or a fault.
    pub fn is_rivalled_by(&self, plain: &Plain, style: Style) -> bool {
        let mut tokens = Vec::new();
        let is_of_script = |byte: &u8| {
            if matches!(style.script, Script::Indic(_)) { !byte.is_ascii() } else { byte.is_ascii_alphabetic() }
        };
        let may_have_notes =
            |line: &&Line| !line.tally.is_clean() && plain.bytes[line.span.clone()].iter().any(is_of_script);
        self.lines.iter().filter(may_have_notes).any(|line| {
            tokens.clear();
            // Most lines of prose end here, with no search for a label.
            let body = line.span.start + signs::numbering(&plain.bytes[line.span.clone()])..line.span.end;
            if lex(&plain.bytes, body, style, &mut tokens).notes == 0 {
                return false;
            }
            let rival = Line::read(plain, line.number, line.span.clone(), style, &mut tokens);
            rival.has_notes && rival.tally.notes > 0
        })
    }

    /// How strongly the text speaks for this style. Lyrics spell syllables by chance, and seldom letters.
    pub fn weight(&self) -> u64 {
        let script = self.style.script;
        let weigh = |Line { tally, role, has_notes, .. }: &Line| {
            let weight = match (tally.is_clean(), script.is_syllabic()) {
                _ if script == Script::Letters && tally.degrees == 1 << SA => 1,
                _ if 2 * tally.vowelled > tally.sound => 1,
                (false, true) => 1,
                (false, false) => 3,
                (true, true) => {
                    2 + 2 * u64::from(tally.marked || script != Script::Syllables && tally.degrees.count_ones() > 4)
                }
                (true, false) => 6,
            };
            let share = match role {
                Role::Notes => 16,
                _ => u64::from(*role == Role::Theory && *has_notes),
            };
            weight * share * u64::from(tally.notes)
        };
        self.lines.iter().map(weigh).sum()
    }

    /// Whether a line could hardly be anything but a melody in this style.
    pub fn is_surely_notes(&self, line: &Line) -> bool {
        let tally = &line.tally;
        let is_varied = line.sounds() && tally.notes >= 3 && tally.degrees.count_ones() > 1;
        is_varied && (self.style.script == Script::Letters || tally.is_clean() && tally.marked && tally.sound >= 3)
    }

    /// The tokens of each line of the melody.
    pub fn rows(&self) -> impl Iterator<Item = &[Token]> {
        self.lines.iter().filter(|line| line.role == Role::Notes).map(|line| &self.tokens[line.tokens.clone()])
    }

    /// The written notes of the melody.
    pub fn swaras(&self) -> impl Iterator<Item = (Swara, &Token)> {
        self.rows().flat_map(swaras)
    }

    /// The same, with those of the raga's scale and phrases.
    pub fn all_swaras(&self) -> impl Iterator<Item = (Swara, &Token)> {
        self.lines.iter().filter(|line| line.is_music()).flat_map(|line| swaras(&self.tokens[line.tokens.clone()]))
    }

    pub fn swaras_of(&self, line: &Line) -> impl Iterator<Item = Swara> {
        swaras(&self.tokens[line.tokens.clone()]).map(|(swara, _)| swara)
    }

    pub fn degrees(&self, line: &Line) -> impl Iterator<Item = u8> {
        self.swaras_of(line).map(|swara| swara.degree)
    }

    /// Changes the kind of each token, in the melody or not.
    pub fn rewrite(&mut self, change: impl Fn(&mut Kind)) {
        self.tokens.iter_mut().for_each(|token| change(&mut token.kind));
    }

    /// Each line's number and role. A line with several parts is notes if any part is.
    pub fn roles(&self) -> Vec<(usize, Role)> {
        let role = |parts: &[Line]| parts.iter().find(|part| part.role == Role::Notes).unwrap_or(&parts[0]).role;
        let lines = self.lines.chunk_by(|a, b| a.number == b.number);
        let mut roles: Vec<_> = lines.map(|parts| (parts[0].number, role(parts))).collect();
        roles.extend(self.roles_of_marks(&roles));
        roles.sort_by_key(|&(number, _)| number);
        roles
    }

    /// Remarks on all that looked like notes and is not in the melody.
    ///
    /// Fails if there are no notes, or if more cells are unreadable than a piece of this length may have.
    pub fn check(&self, plain: &Plain, strict: bool) -> Result<Vec<Remark>, ReadError> {
        let mut remarks: Vec<_> = self.remarks_on_marks().collect();
        let (mut cells, mut unread, mut first) = (0u64, 0u64, None);
        for line in &self.lines {
            let tally = &line.tally;
            if line.role != Role::Notes {
                let looks_like_notes = line.has_notes && tally.notes > 1 || tally.doubtful && self.style.given;
                let message = match line.role {
                    Role::Theory => "these notes describe the raga, and are not in the melody",
                    Role::Lyrics => "this line was taken for lyrics",
                    Role::Strokes => "this line was taken for strokes",
                    Role::Tala => "this line was taken for the tala",
                    _ => "this line was not taken for the melody",
                };
                remarks.extend(looks_like_notes.then(|| (narrow(&line.span), NoticeKind::PassedOver, message)));
                continue;
            }
            let aside = "the words beside these notes were passed over";
            remarks.extend(line.aside.as_ref().map(|span| (narrow(span), NoticeKind::PassedOver, aside)));
            let faults = tally.damaged + tally.wordy + tally.stray;
            cells += u64::from(tally.sound + tally.holds + faults);
            unread += u64::from(faults);
            for token in if faults > 0 { &self.tokens[line.tokens.clone()] } else { &[] } {
                let Kind::Unread(kind) = token.kind else { continue };
                // A long run of notes with a slip in it is as much of a loss as several cells.
                unread += token.span.len() as u64 / 12;
                first.get_or_insert((kind, token.span.clone(), tally.wordy > 0));
                remarks.push((token.span.clone(), NoticeKind::Unread, "this is not a note, and leaves a gap"));
            }
        }
        if let Some((kind, span, has_words)) = first.filter(|_| strict || 100 * unread > UNREAD_PERCENT as u64 * cells)
        {
            let message = match kind {
                Unread::Numbered => {
                    "numbered swaras are Carnatic notation: set tradition to carnatic, or write the notes as \
                     S r R g G m M P d D n N"
                }
                Unread::Misshifted(..0) => "only Re, Ga, Dha and Ni can be komal",
                Unread::Misshifted(_) => "only Ma can be tivra",
                _ if has_words => "not a note (if the line is lyrics, start it with `lyrics:`)",
                _ => "not a note",
            };
            return Err(plain.error(span, message));
        }
        if self.swaras().next().is_some() {
            return Ok(remarks);
        }
        let error = ReadError::no_notes();
        let Some(line) = self.lines.iter().find(|line| !line.tally.is_clean()) else { return Err(error) };
        let word = line.span.start
            ..line.span.start
                + plain.bytes[line.span.clone()].split(|&byte| byte == b' ').next().map_or(0, <[u8]>::len);
        Err(plain.error(narrow(&word), error.message).because(Cause::NoNotes))
    }

    /// Makes each swara unreadable that has a sign which it cannot have.
    pub fn refuse_misshifted(&mut self) {
        for line in self.lines.iter_mut().filter(|line| line.tally.marked) {
            for token in &mut self.tokens[line.tokens.clone()] {
                if let Kind::Note(swara) = token.kind
                    && !swara.can_shift(swara.shift)
                {
                    token.kind = Kind::Unread(Unread::Misshifted(swara.shift));
                    line.tally.damaged += 1;
                }
            }
        }
    }
}

fn swaras(tokens: &[Token]) -> impl Iterator<Item = (Swara, &Token)> {
    tokens.iter().filter_map(|token| if let Kind::Note(swara) = token.kind { Some((swara, token)) } else { None })
}
