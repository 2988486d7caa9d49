//! The body of a gabc file: syllables, each with its notes in round brackets.

use std::ops::Range;

use super::chant::{Chant, MIDDLE_C};
use super::error::lines;
use super::plain::run;
use super::{Dialect, FlatScope, Hints, ReadError, Reading};
use crate::Boundary;

/// The vowels of *saeculorum amen*, to which the psalm tone's ending is sung.
const EUOUAE: &[u8] = b"euouae";

/// Whether some bracket opens with a clef.
pub(super) fn is_evident(text: &str) -> bool {
    text.split('(').skip(1).any(|group| clef(group.as_bytes()).is_some())
}

struct Clef {
    /// The staff position of the letter `a`.
    lowest: usize,
    flat: bool,
    length: usize,
}

fn clef(bytes: &[u8]) -> Option<Clef> {
    let (letter, flat, line) = match *bytes {
        [letter @ (b'c' | b'f'), b'b', line @ b'1'..=b'5', ..] => (letter, true, line),
        [letter @ (b'c' | b'f'), line @ b'1'..=b'5', ..] => (letter, false, line),
        _ => return None,
    };
    // The C clef marks C5 and the F clef F4, which puts the finals at D4 to G4, as in Volpiano.
    let marked = MIDDLE_C + if letter == b'c' { 7 } else { 3 };
    Some(Clef { lowest: marked - (2 * usize::from(line - b'0') + 1), flat, length: 2 + usize::from(flat) })
}

pub(super) fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    let bytes = text.as_bytes();
    let mut reader = Reader { text, chant: Chant::new(hints.flat_scope, FlatScope::Word, text), lowest: None };
    let mut at = lines(bytes).find(|line| text[line.clone()].trim() == "%%").map_or(0, |line| line.end);
    let mut letters = Vec::new();
    let (mut new_word, mut in_ending, mut tagged) = (true, false, false);
    // How much of Euouae has been sung, and the notes before it.
    let (mut vowels, mut before_ending) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let rest = &text[text.floor_char_boundary(at)..];
        let through = |end: &str| {
            let unclosed = || ReadError::at(text, at..text.len(), format!("no {end} closes this"));
            rest.find(end).map(|length| length + end.len()).ok_or_else(unclosed)
        };
        at += match byte {
            b'(' => {
                let length = through(")")?;
                let sung = reader.chant.notes.len();
                reader.chant.divide(if new_word { Boundary::Word } else { Boundary::Syllable });
                reader.group(at + 1..at + length - 1)?;
                if !letters.is_empty() {
                    if !EUOUAE[vowels..].starts_with(&letters) || vowels == 0 {
                        (vowels, before_ending) = (0, sung);
                    }
                    if EUOUAE[vowels..].starts_with(&letters) && (vowels > 0 || new_word) {
                        vowels += letters.len();
                    }
                }
                if vowels == EUOUAE.len() {
                    reader.chant.cut(before_ending);
                    vowels = 0;
                }
                if tagged {
                    reader.chant.cut(sung);
                }
                letters.clear();
                (new_word, tagged) = (false, in_ending);
                length
            }
            b'%' => run(&bytes[at..], |byte| byte != b'\n' && byte != b'\r'),
            b'$' => 2,
            b'<' if rest.starts_with("<v>") => through("</v>")?,
            b'<' if rest.starts_with("<alt>") => through("</alt>")?,
            b'<' => {
                in_ending = rest.starts_with("<eu>") || (in_ending && !rest.starts_with("</eu>"));
                tagged = in_ending || (tagged && !letters.is_empty());
                1 + run(&bytes[at + 1..], |byte| byte == b'/' || byte.is_ascii_lowercase())
            }
            _ => {
                new_word |= byte.is_ascii_whitespace() && letters.is_empty();
                match byte.to_ascii_lowercase() {
                    b'v' => letters.push(b'u'),
                    letter @ (b'a'..=b'z' | 128..) => letters.push(letter),
                    _ => {}
                }
                1
            }
        };
    }
    reader.chant.finish(Dialect::Gabc, Vec::new())
}

struct Reader<'a> {
    text: &'a str,
    chant: Chant,
    /// What the clef makes of the letter `a`.
    lowest: Option<usize>,
}

impl Reader<'_> {
    /// Reads what stands between one pair of round brackets.
    fn group(&mut self, group: Range<usize>) -> Result<(), ReadError> {
        let bytes = &self.text.as_bytes()[..group.end];
        let error = |span: Range<usize>, message| ReadError::at(self.text, span, message);
        let mut at = group.start;
        // The last note's position, and the sign that repeats it if it comes again.
        let (mut last, mut repeater) = (None, 0);
        while let Some(&byte) = bytes.get(at) {
            let (start, rest) = (at, &bytes[at + 1..]);
            if let Some(Clef { lowest, flat, length }) = clef(&bytes[at..]) {
                self.lowest = Some(lowest);
                self.chant.clef();
                if flat {
                    self.chant.key(MIDDLE_C - 1, -1);
                }
                at += length;
                continue;
            }
            at += 1;
            match byte {
                b'a'..=b'n' | b'A'..=b'N' | b'p' | b'P' => {
                    let lowest =
                        self.lowest.ok_or_else(|| error(group.clone(), "a clef such as (c4) must come first"))?;
                    let position = lowest + usize::from((byte.to_ascii_lowercase() - b'a').min(14));
                    (last, repeater) = (None, 0);
                    match rest.first() {
                        Some(b'x' | b'X') => self.chant.accidental(position, -1),
                        Some(b'y' | b'Y') => self.chant.accidental(position, 0),
                        Some(b'#') => self.chant.accidental(position, 1),
                        // A custos only foretells the next note.
                        Some(b'+') => {}
                        _ => {
                            self.chant.note(position, false, start)?;
                            last = Some(position);
                            continue;
                        }
                    }
                    at += 1;
                }
                b'v' | b's' => match last {
                    Some(position) if repeater == byte => self.chant.note(position, false, start)?,
                    _ => repeater = byte,
                },
                b'~' | b'<' | b'>' => {
                    if let Some(note) = self.chant.notes.last_mut().filter(|_| last.is_some()) {
                        note.liquescent = true;
                    }
                }
                b':' => self.chant.bar(Boundary::Phrase),
                b';' | b',' | b'`' | b'^' => self.chant.bar(Boundary::Word),
                b'/' | b' ' | b'\t' | b'\n' | b'\r' => self.chant.divide(Boundary::Neume),
                b'[' => {
                    let length = rest.iter().position(|&byte| byte == b']');
                    at += 1 + length.ok_or_else(|| error(start..group.end, "no ] closes this"))?;
                }
                // Staffless neumes, in a notation of their own.
                b'|' => at += 1 + run(rest, |byte| byte != b'|'),
                b'%' => at += run(rest, |byte| byte != b'\n'),
                b'(' => return Err(error(group.start - 1..start, "no ) closes this")),
                // Shapes, rhythmic signs and line breaks.
                _ if byte.is_ascii_digit() || b"oOwWqrRVSu=@!-+_'.?*#{}zZ".contains(&byte) => {}
                _ => return Err(error(start..start + 1, "not a gabc note or sign")),
            }
        }
        Ok(())
    }
}
