//! Tells the lines of notes from the titles, tala rows and lyrics around them.

use std::ops::Range;

use super::lexer::{Kind, Tally, Token, lex};
use super::script::{DHA, SA, SYLLABLES, Script, Usage};
use super::words;
use crate::notation::ReadError;
use crate::notation::error::lines;
use crate::notation::plain::{Plain, is_letter, run};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Notes,
    /// Mostly notes, but not all.
    Faulty,
    PassedOver,
}

/// A line that is not blank.
pub(super) struct Line {
    /// Counted from 1.
    pub number: usize,
    pub span: Range<usize>,
    pub tokens: Range<usize>,
    pub tally: Tally,
    pub verdict: Verdict,
}

/// A text, read in one script.
pub(super) struct Page {
    pub script: Script,
    pub tokens: Vec<Token>,
    pub lines: Vec<Line>,
}

impl Page {
    pub fn scan(plain: &Plain, script: Script, lenient: bool) -> Self {
        let bytes = &*plain.bytes;
        let mut page =
            Self { script, tokens: Vec::with_capacity(bytes.len().min(4096)), lines: Vec::with_capacity(16) };
        for (index, line) in lines(bytes).enumerate() {
            let start = line.start + words::blanks(&bytes[line.clone()]);
            let span = start..start + bytes[start..line.end].trim_ascii_end().len();
            if !span.is_empty() {
                let line = page.line(bytes, index + 1, span, lenient);
                page.lines.push(line);
            }
        }
        match script {
            Script::Syllables | Script::Indic => page.pass_over_other_spellings(),
            Script::Letters => page.pass_over_held_lyrics(),
            _ => {}
        }
        page
    }

    fn line(&mut self, bytes: &[u8], number: usize, span: Range<usize>, lenient: bool) -> Line {
        let (script, first) = (self.script, self.tokens.len());
        let mut body = span.clone();
        if !lenient {
            body.start += words::numbering(&bytes[span.clone()]);
        }
        if let [b'"', .., b'"'] = bytes[body.clone()] {
            body = body.start + 1..body.end - 1;
        }
        let mut tally = lex(bytes, body.clone(), script, lenient, &mut self.tokens);
        if tally.fault.is_some() && !tally.fact {
            // Only a line that fails as it stands is searched for a label, since a colon also divides a beat.
            if let Some(length) = label(&bytes[body.clone()], script) {
                self.tokens.truncate(first);
                tally = lex(bytes, body.start + length..body.end, script, lenient, &mut self.tokens);
                // `Scale: D`
                tally.fact |= tally.notes == 1 && tally.holds == 0;
            }
        }
        let ruled = span.len() > 2 && bytes[span.clone()].iter().all(|byte| b"-_|:".contains(byte)) && !lenient;
        let verdict = if ruled { Verdict::PassedOver } else { verdict(&tally, script) };
        if verdict == Verdict::PassedOver {
            self.tokens.truncate(first);
        }
        Line { number, span, tokens: first..self.tokens.len(), tally, verdict }
    }

    /// Whether another script finds notes in a line where this one found a fault.
    pub fn is_rivalled_by(&self, plain: &Plain, script: Script) -> bool {
        let mut rival = Self { script, tokens: Vec::new(), lines: Vec::new() };
        let mut faulty = self.lines.iter().filter(|line| line.tally.fault.is_some());
        faulty
            .any(|line| rival.line(&plain.bytes, line.number, line.span.clone(), false).verdict != Verdict::PassedOver)
    }

    /// A writer spells each swara one way, so syllables that are spelled otherwise are lyrics.
    fn pass_over_other_spellings(&mut self) {
        let rows = |test: &dyn Fn(u8, Usage) -> bool| {
            SYLLABLES.iter().enumerate().fold(0u64, |rows, (row, it)| rows | u64::from(test(it.1, it.2)) << row)
        };
        let (usual, rare) = (rows(&|_, usage| usage == Usage::Usual), rows(&|_, usage| usage == Usage::Rare));
        let clean = || self.lines.iter().filter(|line| line.verdict == Verdict::Notes).map(|line| &line.tally);
        let capitalised = clean().any(|tally| tally.capitals && !tally.small);
        let is_small = |tally: &Tally| capitalised && tally.small && !tally.capitals;
        let sure = clean().filter(|tally| tally.marked || (tally.spellings & !usual == 0 && !is_small(tally)));
        let known = match sure.fold(0, |rows, tally| rows | tally.spellings) {
            0 => clean().map(|tally| tally.spellings).min_by_key(|rows| (rows & rare).count_ones()).unwrap_or(!0),
            known => known,
        };
        let settled = (0..7).map(|degree| rows(&|other, _| other == degree)).filter(|rows| rows & known != 0);
        let foreign = settled.fold(rare, |all, rows| all | rows) & !known;
        for line in self.lines.iter_mut().filter(|line| !line.tally.marked && line.tally.damaged == 0) {
            let tally = &line.tally;
            let spells_words = tally.notes > tally.sound && tally.spellings & foreign & rare != 0 && known & rare == 0;
            let odd = (tally.spellings & foreign).count_ones() + tally.wordy + u32::from(spells_words);
            if is_small(tally) || (odd >= 2 && 5 * odd >= 2 * (tally.sound + tally.wordy)) {
                line.verdict = Verdict::PassedOver;
            }
        }
    }

    /// Where the lyrics write their holds as `S`, a row of nothing else under the notes is lyrics too.
    fn pass_over_held_lyrics(&mut self) {
        let only_sa = |line: &Line| line.tally.degrees == 1 << SA && !line.tally.marked;
        if self.lines.iter().any(|line| only_sa(line) && line.tally.wordy > 0) {
            for index in 1..self.lines.len() {
                let [above, line] = &mut self.lines[index - 1..=index] else { continue };
                if only_sa(line) && above.verdict == Verdict::Notes && above.number + 1 == line.number {
                    line.verdict = Verdict::PassedOver;
                }
            }
        }
    }

    /// How strongly the text speaks for this script. Lyrics spell syllables by chance, and seldom letters.
    pub fn weight(&self) -> u64 {
        let weigh = |Line { tally, verdict, .. }: &Line| {
            let weight = match (verdict, self.script) {
                (Verdict::PassedOver, _) => 0,
                (_, Script::Letters) if tally.degrees == 1 << SA => 1,
                (Verdict::Faulty, Script::Syllables | Script::Indic) => 1,
                (Verdict::Faulty, _) => 3,
                (Verdict::Notes, Script::Syllables | Script::Indic) => 2 + 2 * u64::from(tally.marked),
                (Verdict::Notes, _) => 6,
            };
            weight * u64::from(tally.notes)
        };
        self.lines.iter().map(weigh).sum()
    }

    /// Whether a line could hardly be anything but notes in this script.
    pub fn is_surely_notes(&self, Line { tally, verdict, .. }: &Line) -> bool {
        let varied = tally.notes >= 3 && tally.degrees.count_ones() > 1;
        match self.script {
            Script::Letters => varied && *verdict != Verdict::PassedOver,
            _ => varied && *verdict == Verdict::Notes && tally.marked && tally.sound >= 3,
        }
    }

    /// The tokens of each line that is read.
    pub fn rows(&self) -> impl Iterator<Item = &[Token]> {
        let read = self.lines.iter().filter(|line| line.verdict != Verdict::PassedOver);
        read.map(|line| &self.tokens[line.tokens.clone()])
    }

    pub fn passed_over(&self) -> Vec<usize> {
        self.lines.iter().filter(|line| line.verdict == Verdict::PassedOver).map(|line| line.number).collect()
    }

    /// Fails on the first line that is only mostly notes, or if there are no notes.
    pub fn check(&self, plain: &Plain) -> Result<(), ReadError> {
        for Line { tally, .. } in self.lines.iter().filter(|line| line.verdict == Verdict::Faulty) {
            if let Some(span) = tally.carnatic.clone().filter(|_| self.script != Script::Western) {
                let message = "numbered swaras are Carnatic notation, which Pakad does not read: \
                               write the notes as S r R g G m M P d D n N";
                return Err(plain.error(span, message));
            }
            let hint = if tally.wordy > 0 { " (if the line is lyrics, start it with `lyrics:`)" } else { "" };
            if let Some(span) = tally.fault.clone() {
                return Err(plain.error(span, format!("not a note{hint}")));
            }
        }
        if self.rows().flatten().any(|token| matches!(token.kind, Kind::Note(_))) {
            return Ok(());
        }
        let fault = self.lines.iter().find_map(|line| line.tally.fault.clone());
        Err(fault.map_or_else(ReadError::no_notes, |span| plain.error(span, ReadError::no_notes().message)))
    }
}

fn verdict(tally: &Tally, script: Script) -> Verdict {
    let (notes, others) = (tally.sound + tally.damaged, tally.wordy + tally.stray);
    // Lyrics write a held vowel as `S` or repeat it, and the drum says `Dha`.
    let spoken = match script {
        Script::Letters | Script::Omenad => tally.wordy > 0 && tally.degrees == 1 << SA,
        Script::Syllables | Script::Indic => tally.wordy > 0 && tally.degrees == 1 << DHA,
        Script::Western => tally.small && tally.notes > 0 && tally.degrees & !0b10_0100 == 0,
    };
    // `R. D. Burman`
    let initials = script == Script::Letters && tally.wordy > 0 && (1..=3).contains(&notes) && tally.dotted >= notes;
    if tally.fact || initials || (spoken && !tally.marked) || tally.notes + tally.holds == 0 {
        Verdict::PassedOver
    } else if tally.fault.is_none() {
        Verdict::Notes
    } else if notes > others || (notes == others && (tally.wordy == 0 || tally.notes >= 3 * others)) {
        Verdict::Faulty
    } else {
        Verdict::PassedOver
    }
}

/// The length of a label such as `Raag Yaman:` or `Yaman -` that opens the line.
fn label(line: &[u8], script: Script) -> Option<usize> {
    let colon = line.iter().position(|&byte| byte == b':');
    let end = colon.or_else(|| line.windows(3).position(|it| it == b" - " || it == b" = "))?;
    let tally = lex(line, 0..end, script, false, &mut Vec::new());
    let first = run(line, |byte| byte != b' ').min(end);
    let opens_with_notes = lex(line, 0..first, script, false, &mut Vec::new()).notes > 0;
    let is_label = match colon {
        Some(_) => tally.fault.is_some() && tally.sound + tally.damaged <= 1,
        // In lyrics a dash is a hold, so it takes a long word and no notes to make a title.
        None => tally.notes == 0 && !script.is_syllabic() && run(line, is_letter) > 3,
    };
    (is_label && !opens_with_notes).then(|| end + if colon.is_some() { words::colon(&line[end..]) } else { 3 })
}
