//! What stands between a pair of round brackets: clefs, notes, signs and bars.

use std::ops::Range;

use crate::Boundary;
use crate::notation::chant::{Chant, MIDDLE_C};
use crate::notation::{NoticeKind, ReadError};

/// Shapes, rhythmic signs, line breaks, and the ends of fusions and of brackets around notes.
const LAYOUT: &[u8] = b"oOwWqrRSu=@!-+_'.?*#{}zZ&]0123456789";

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

pub(super) fn opens_with_clef(group: &[u8]) -> bool {
    clef(group).is_some()
}

/// The first of some bytes that `$` does not escape.
fn unescaped(bytes: &[u8], mut is_wanted: impl FnMut(usize, u8) -> bool) -> Option<usize> {
    let mut at = 0;
    while !is_wanted(at, *bytes.get(at)?) {
        at += 1 + usize::from(bytes[at] == b'$');
    }
    Some(at)
}

/// The bracket that ends a group, which is `(` if the group was left open. An attribute may have pairs of its own.
fn group_end(bytes: &[u8]) -> Option<usize> {
    let (mut in_attribute, mut depth) = (false, 0);
    unescaped(bytes, |at, byte| {
        match byte {
            b'[' => in_attribute |= bytes[at..].iter().take(5).any(|&byte| byte == b':'),
            b']' => (in_attribute, depth) = (false, 0),
            b'(' if in_attribute => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b'(' | b')' => return true,
            _ => {}
        }
        false
    })
}

pub(super) struct Staff<'a> {
    text: &'a str,
    nabc_lines: usize,
    /// What the clef makes of the letter `a`.
    lowest: Option<usize>,
}

impl<'a> Staff<'a> {
    pub fn new(text: &'a str, nabc_lines: usize) -> Self {
        Self { text, nabc_lines, lowest: None }
    }

    /// Reads the group that opens at `bracket`, and gives the byte after it.
    pub fn read(&mut self, bracket: usize, chant: &mut Chant) -> Result<usize, ReadError> {
        let bytes = self.text.as_bytes();
        let end = group_end(&bytes[bracket + 1..]).map_or(bytes.len(), |length| bracket + 1 + length);
        if end == bytes.len() {
            // The rest of the score has been lost, and nothing tells how much that is.
            return Err(ReadError::at(self.text, bracket..end, "no ) closes this"));
        } else if bytes[end] == b'(' {
            // The next syllable's letters cannot be told from the notes.
            chant.unread(bracket..end, "no ) closes this");
            return Ok(end);
        }
        let (notes, remarks) = (chant.notes.len(), chant.remarks.len());
        self.group(bracket + 1..end, chant)?;
        // Most letters are notes, so a rubric in round brackets would pass for a neume with a slip in it.
        let group = &self.text[bracket + 1..end];
        let is_letter = |span: &Range<usize>| self.text[span.clone()].starts_with(char::is_alphabetic);
        if chant.remarks[remarks..].iter().any(|mark| mark.kind == NoticeKind::Unread && is_letter(&mark.span))
            && (group.contains(' ') || group.starts_with(char::is_uppercase))
            && !group.contains(['/', '!', '_'])
        {
            chant.cut(notes);
            chant.remarks.truncate(remarks);
            chant.unread(bracket..end + 1, "not gabc notes: in the text, write a round bracket as $(");
        }
        Ok(end + 1)
    }

    fn group(&mut self, group: Range<usize>, chant: &mut Chant) -> Result<(), ReadError> {
        let bytes = &self.text.as_bytes()[..group.end];
        let mut at = group.start;
        // The last note's position, and the sign that repeats it if it comes again.
        let (mut last, mut repeater) = (None, 0);
        while let Some(&byte) = bytes.get(at) {
            let (start, rest) = (at, &bytes[at + 1..]);
            if let Some(Clef { lowest, flat, length }) = clef(&bytes[at..]) {
                self.lowest = Some(lowest);
                chant.clef();
                if flat {
                    chant.key(MIDDLE_C - 1, -1);
                }
                at += length;
                // Of a double clef, the first counts.
                at += bytes[at..].strip_prefix(b"@").and_then(clef).map_or(0, |second| 1 + second.length);
                continue;
            }
            at += 1;
            match byte {
                b'a'..=b'n' | b'A'..=b'N' | b'p' | b'P' => {
                    let position = self.lowest(start, chant) + usize::from((byte.to_ascii_lowercase() - b'a').min(14));
                    (last, repeater) = (None, 0);
                    match rest.first() {
                        Some(b'x' | b'X') => chant.accidental(position, -1),
                        Some(b'y' | b'Y') => chant.accidental(position, 0),
                        Some(b'#') => chant.accidental(position, 1),
                        // A custos only foretells the next note.
                        Some(b'+') => {}
                        _ => {
                            chant.note(position, false, start)?;
                            last = Some(position);
                            continue;
                        }
                    }
                    at += 1;
                }
                b'v' | b'V' | b's' => match last {
                    Some(position) if repeater == byte => chant.note(position, false, start)?,
                    _ => repeater = byte,
                },
                b'r' if last.is_some() && matches!(rest, [b'6'..=b'8', ..]) => chant.ficta((rest[0] - b'6') as i8 - 1),
                b'<' if rest.starts_with(b"nlba>") => at += "nlba>".len(),
                b'<' if rest.starts_with(b"/nlba>") => at += "/nlba>".len(),
                b'~' | b'<' | b'>' => {
                    if let Some(note) = chant.notes.last_mut().filter(|_| last.is_some()) {
                        note.liquescent = true;
                    }
                }
                b':' => chant.bar(Boundary::Phrase),
                b';' | b',' | b'`' | b'^' => chant.bar(Boundary::Word),
                b'/' | b' ' | b'\t' | b'\n' | b'\r' => chant.divide(Boundary::Neume),
                // A fusion and a pair of brackets hold notes. Any other square bracket holds an attribute.
                b'@' | b'[' if rest.starts_with(b"[") => at += 1,
                b'[' => match unescaped(rest, |_, byte| byte == b']') {
                    Some(length) => at += 1 + length,
                    None => {
                        chant.unread(start..group.end, "no ] closes this");
                        break;
                    }
                },
                // Staffless neumes, in a notation of their own.
                b'|' => {
                    let mut bars = rest.iter().enumerate().filter(|(_, byte)| **byte == b'|');
                    at += bars.nth(self.nabc_lines - 1).map_or(rest.len(), |(length, _)| length + 1);
                }
                b'%' => {
                    let is_line_end = |byte: &&u8| matches!(byte, b'\n' | b'\r');
                    at += rest.iter().take_while(|byte| !is_line_end(byte)).count();
                    at += bytes[at..].iter().take_while(is_line_end).count();
                }
                _ if LAYOUT.contains(&byte) => {}
                _ => {
                    let sign = self.text[start..].chars().next().unwrap_or_default();
                    at = start + sign.len_utf8();
                    match sign {
                        // A word processor's ictus and dash, and what has no width.
                        '’' | '‘' | '–' | '\u{200b}' | '\u{feff}' | '\u{ad}' => {}
                        _ if sign.is_whitespace() => chant.divide(Boundary::Neume),
                        _ => chant.unread(start..at, "not a gabc note or sign"),
                    }
                }
            }
        }
        Ok(())
    }

    /// The staff position of the letter `a`, for the note at byte `at`.
    fn lowest(&mut self, at: usize, chant: &mut Chant) -> usize {
        *self.lowest.get_or_insert_with(|| {
            chant.remark(NoticeKind::Assumed, at..at, "no clef comes before this note, so it was read as under (c3)");
            MIDDLE_C
        })
    }
}
