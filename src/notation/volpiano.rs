//! Volpiano, the font in which the Cantus Database writes melodies.

use std::ops::Range;

use super::chant::{Chant, MIDDLE_C, few_unread};
use super::error::lines;
use super::psalmody::{Setting, differentia, extend};
use super::{Dialect, FlatScope, Hints, NoticeKind, ReadError, Reading, Section, SectionKind};
use crate::{Boundary, Note};

/// The bit of a key in [`NOTES`] that marks a liquescent.
const LIQUESCENT: u8 = 128;

/// The staff position of each key under the treble clef, or 0 if it is no note.
const NOTES: [u8; 256] = {
    let (plain, liquescent) = (b"89abcdefghjklmnopqrs", b"()ABCDEFGHJKLMNOPQRS");
    let (mut table, mut index) = ([0; 256], 0);
    while index < plain.len() {
        let position = (MIDDLE_C - 4 + index) as u8;
        table[plain[index] as usize] = position;
        table[liquescent[index] as usize] = position | LIQUESCENT;
        index += 1;
    }
    table
};

/// Whether some line opens with a clef and hyphens, or is hyphenated letters that sargam lacks.
pub(crate) fn is_evident(text: &str) -> bool {
    let is_volpiano = |line: &str| {
        let line = line.trim_start_matches(['-', ' ', '\t', '\u{feff}']).trim_end();
        let clef = line.strip_prefix(['1', '2']).map(|rest| rest.trim_start_matches(|key| accidental(key).is_some()));
        let count = |test: fn(&u8) -> bool| line.bytes().filter(test).count();
        let separated = || line.contains("--") || line.contains(['–', '—']);
        let foreign = || line.contains(['c', 'f', 'h', 'j', 'k']);
        match clef {
            Some(rest) if rest.starts_with("---") => {
                line.contains(char::is_lowercase) || !line.contains(['S', 'R', 'P', ' '])
            }
            // `1-SRGm` and `1- s r g` are numbered lines of sargam.
            Some(rest) if rest.starts_with(is_dash) => {
                let small = count(u8::is_ascii_lowercase) > count(u8::is_ascii_uppercase);
                small && !line.contains([' ', 't', 'u']) && (separated() || foreign())
            }
            _ => {
                let is_key = |key: u8| NOTES[usize::from(key)] != 0 || b"-134567iIyz".contains(&key);
                line.bytes().all(is_key) && separated() && foreign() && !line.contains(['S', 'R', 'P'])
            }
        }
    };
    // The usual case needs no search for lines.
    text.starts_with("1---") && !text.contains(' ') || lines(text.as_bytes()).any(|line| is_volpiano(&text[line]))
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// The staff position and the sign of an accidental's key.
fn accidental(key: char) -> Option<(usize, i8)> {
    let above_b3 = match key.to_ascii_lowercase() {
        'y' => 0,
        'w' => 3,
        'i' => 7,
        'x' => 10,
        'z' => 14,
        _ => return None,
    };
    Some((MIDDLE_C - 1 + above_b3, -i8::from(key.is_ascii_lowercase())))
}

pub(super) fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    let chant = Chant::new(hints.flat_scope, FlatScope::Bar, text);
    // An older style opens with `1--` and makes every separator one hyphen shorter.
    let older = text.trim_start().starts_with("1--") && !text.contains("---");
    let mut reader = Reader { text, chant, older, lowered: 0, double_bars: Vec::new() };
    let mut passed_over = Vec::new();
    if text.contains('\n') || text.contains('\r') {
        let separated = text.contains("--");
        for (index, line) in
            lines(text.as_bytes()).enumerate().filter(|(_, line)| !text[line.clone()].trim().is_empty())
        {
            if separated && is_words(&text[line.clone()], reader.chant.notes.is_empty()) {
                passed_over.push(index + 1);
            } else {
                reader.chant.divide(Boundary::Neume);
                reader.line(line)?;
            }
        }
    } else {
        reader.line(0..text.len())?;
    }
    let sections = reader.settle_sections();
    Ok(Reading { passed_over, sections, ..reader.chant.finish(text, Dialect::Volpiano, hints)? })
}

/// Whether a line is a title or the chant's words. Most letters are notes, so the spelling alone cannot tell.
fn is_words(line: &str, heading: bool) -> bool {
    let line = line.trim();
    let wordy = line.contains(['t', 'u', 'v', ' ']) || line.starts_with(char::is_uppercase);
    !line.contains("--") && !line.contains(['–', '—']) && (wordy || heading)
}

struct Reader<'a> {
    text: &'a str,
    chant: Chant,
    older: bool,
    /// The staff positions by which the clef lowers the notes.
    lowered: usize,
    /// For each double bar, the notes before it and its byte.
    double_bars: Vec<(usize, usize)>,
}

/// What the notes after a double bar seem to be.
#[derive(Clone, Copy, PartialEq)]
enum Sequel {
    /// A stanza or a verse.
    Melody(SectionKind),
    /// A psalm tone, its ending, or both.
    Tone,
    /// Too short to tell: a cue or an Amen. It is kept only beside more of the melody.
    Short,
    /// Not Volpiano.
    Words,
}

impl Sequel {
    /// `closed` is whether another double bar ends the notes, as it does a stanza.
    fn of(notes: &[Note], chant: &[Note], closed: bool) -> Self {
        const OPENING: usize = 10;
        let same = notes.iter().zip(chant).take_while(|(one, other)| one.pitch == other.pitch).count();
        if same >= OPENING.min(chant.len()).max(6) && 2 * notes.len() >= chant.len() {
            return Self::Melody(SectionKind::Chant);
        }
        if differentia(notes).is_some() {
            return Self::Tone;
        }
        let setting = Setting::of(notes);
        let is_long = notes.len() >= 24 && setting.syllables >= 4;
        // The incipits of several psalms are divided by single bars.
        let is_divided = !closed && notes[1..].iter().any(|note| note.boundary == Boundary::Phrase);
        if setting.recites() || is_divided && setting.may_recite() {
            Self::Tone
        } else if is_long || closed && setting.syllables >= 8 && setting.words >= 2 {
            Self::Melody(if setting.is_florid() { SectionKind::Verse } else { SectionKind::Chant })
        } else {
            Self::Short
        }
    }
}

impl Reader<'_> {
    /// Keeps the stanzas and verses that follow a double bar, and cuts the rest. A psalm tone is chosen by the mode,
    /// so it would give the answer away, and it ends away from the final.
    fn settle_sections(&mut self) -> Vec<Section> {
        let (chant, mut sections) = (&mut self.chant, Vec::new());
        let Some(&(proper, first_bar)) = self.double_bars.first() else {
            // Some transcribers put only a single bar before the differentia. That is too weak a sign to cut by.
            if let Some(start) = differentia(&chant.notes).filter(|&start| start > 0) {
                extend(&mut sections, SectionKind::Chant, 0..start);
                extend(&mut sections, SectionKind::Ending, start..chant.notes.len());
            }
            return sections;
        };
        let unread = chant.remarks.split_off(chant.remarks.partition_point(|mark| mark.span.start < first_bar));
        let mut sequels = Vec::new();
        for (index, &(start, bar)) in self.double_bars.iter().enumerate() {
            let next = self.double_bars.get(index + 1);
            let (end, next_bar) = next.copied().unwrap_or((chant.notes.len(), self.text.len()));
            let marks_before = |byte| unread.partition_point(|mark| mark.span.start < byte);
            if start < end {
                let sequel = match few_unread(marks_before(next_bar) - marks_before(bar), (end - start).max(40)) {
                    true => Sequel::of(&chant.notes[start..end], &chant.notes[..proper], next.is_some()),
                    false => Sequel::Words,
                };
                sequels.push((sequel, start..end, bar..next_bar));
            }
        }
        let goes_on = sequels.iter().any(|(sequel, ..)| matches!(sequel, Sequel::Melody(_)));
        let (mut kept, mut unread) = (proper, unread.into_iter().peekable());
        for (sequel, notes, bytes) in sequels {
            if sections.is_empty() && proper > 0 {
                extend(&mut sections, SectionKind::Chant, 0..proper);
            }
            let marks: Vec<_> = std::iter::from_fn(|| unread.next_if(|mark| mark.span.start < bytes.end)).collect();
            let at = chant.spans[notes.start].start as usize;
            let kind = match sequel {
                Sequel::Melody(kind) => kind,
                Sequel::Short if goes_on => SectionKind::Chant,
                Sequel::Short | Sequel::Words => {
                    chant.remark(NoticeKind::Cut, at..at, "what follows the double bar was cut");
                    continue;
                }
                Sequel::Tone => {
                    let ending = differentia(&chant.notes[notes]);
                    if ending != Some(0) {
                        extend(&mut sections, SectionKind::PsalmTone, kept..kept);
                    }
                    if ending.is_some() {
                        extend(&mut sections, SectionKind::Ending, kept..kept);
                    }
                    chant.remark(NoticeKind::Cut, at..at, "the psalm tone after the double bar was cut");
                    continue;
                }
            };
            chant.remarks.extend(marks);
            chant.remark(NoticeKind::Assumed, at..at, "what follows the double bar was read as more of the melody");
            extend(&mut sections, kind, kept..kept + notes.len());
            for note in notes {
                chant.notes.swap(kept, note);
                chant.spans.swap(kept, note);
                kept += 1;
            }
        }
        chant.cut(kept);
        if sections.len() == 1 && sections[0].kind == SectionKind::Chant {
            sections.clear();
        }
        sections
    }

    fn line(&mut self, line: Range<usize>) -> Result<(), ReadError> {
        let text = self.text;
        let bytes = &text.as_bytes()[..line.end];
        let (mut at, mut hyphens) = (line.start, 0);
        while let Some(&key) = bytes.get(at) {
            let note = NOTES[usize::from(key)];
            if note != 0 {
                self.chant.note(usize::from(note & !LIQUESCENT) - self.lowered, note & LIQUESCENT != 0, at)?;
                (at, hyphens) = (at + 1, 0);
                continue;
            }
            let (start, rest) = (at, &bytes[at + 1..]);
            at += 1;
            match key {
                b'-' | b' ' | b'\t' => self.separate(&mut hyphens, 1),
                b'7' | b'.' | b',' | b'?' | b'[' | b']' | b'{' => {}
                b'3'..=b'5' => {
                    self.chant.bar(Boundary::Phrase);
                    if key != b'3' || rest.starts_with(b"3") {
                        self.double_bars.push((self.chant.notes.len(), start));
                    }
                }
                b'6' => {
                    let inside = rest.iter().take_while(|key| b"-7? ".contains(key)).count();
                    let gap = rest.get(inside) == Some(&b'6');
                    self.chant.bar(if gap { Boundary::Gap } else { Boundary::Word });
                }
                b'1' | b'2' => {
                    self.lowered = if key == b'2' { 12 } else { 0 };
                    self.chant.clef();
                    let signs = || rest.iter().map_while(|&key| accidental(key.into()));
                    if key == b'1' && rest.get(signs().count()).is_none_or(|&next| NOTES[usize::from(next)] == 0) {
                        signs().for_each(|(position, sign)| self.chant.key(position, sign));
                        at += signs().count();
                    }
                }
                _ => {
                    let key = text[start..].chars().next().unwrap_or_default();
                    at = start + key.len_utf8();
                    match (key, accidental(key)) {
                        (_, Some((position, sign))) if self.lowered == 0 => self.chant.accidental(position, sign),
                        (_, Some(_)) => {
                            self.chant.unread(start..at, "Volpiano's accidentals are defined for the treble clef only");
                        }
                        // A word processor makes these of two and of three hyphens.
                        ('–', _) => self.separate(&mut hyphens, 2),
                        ('—', _) => self.separate(&mut hyphens, 3),
                        ('\u{feff}' | '\u{200b}', _) => {}
                        _ if is_dash(key) || key.is_whitespace() => self.separate(&mut hyphens, 1),
                        _ => self.chant.unread(start..at, "not a Volpiano note or sign"),
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn separate(&mut self, hyphens: &mut usize, more: usize) {
        const BOUNDARIES: [Boundary; 4] = [Boundary::None, Boundary::Neume, Boundary::Syllable, Boundary::Word];
        *hyphens += more;
        self.chant.divide(BOUNDARIES[(*hyphens + usize::from(self.older)).min(3)]);
    }
}
