//! The body of a gabc score: syllables, each with its notes in round brackets.

mod notes;
mod sections;
mod syllable;

use std::ops::Range;

use self::notes::Staff;
use self::sections::Strains;
use self::syllable::Syllable;
use super::chant::Chant;
use super::error::lines;
use super::{Dialect, FlatScope, Hints, Lyrics, NoticeKind, ReadError, Reading};
use crate::Boundary;

/// The vowels of *saeculorum amen*, to which the psalm tone's ending is sung.
const EUOUAE: &str = "euouae";

/// Whether some bracket opens with a clef.
pub(super) fn is_evident(text: &str) -> bool {
    text.split('(').skip(1).any(|group| notes::opens_with_clef(group.as_bytes()))
}

/// The bytes of the `%%` that ends the headers. It has a line to itself, unless the line ends have been lost.
pub(crate) fn divider(text: &str) -> Option<Range<usize>> {
    let first = text.find("%%")?;
    let own_line = lines(text.as_bytes()).find(|line| text[line.clone()].trim_matches(is_blank) == "%%");
    own_line.or_else(|| text[..first].trim_end().ends_with(';').then_some(first..first + 2))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// How many lines of staffless neumes stand between one stretch of notes and the next.
fn nabc_lines(headers: &str) -> usize {
    let value = headers.split(['\n', '\r']).find_map(|line| line.trim_matches(is_blank).strip_prefix("nabc-lines:"));
    value.and_then(|value| value.split(';').next()?.trim().parse().ok()).unwrap_or(1).max(1)
}

pub(super) fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    let mut at = divider(text).map_or(0, |divider| divider.end);
    let mut staff = Staff::new(text, nabc_lines(&text[..at]));
    let mut chant = Chant::new(hints.flat_scope, FlatScope::Word, text);
    let (mut syllable, mut lyrics, mut strains) = (Syllable::default(), Lyrics::default(), Strains::default());
    let mut new_word = true;
    // How much of Euouae has been sung, and the notes before it.
    let (mut vowels, mut before_ending) = (0, 0);
    while let Some(bracket) = syllable.read(text, at)? {
        new_word |= syllable.starts_word;
        let before = chant.notes.len();
        chant.divide(if new_word { Boundary::Word } else { Boundary::Syllable });
        at = staff.read(bracket, &mut chant)?;

        strains.announce(syllable.rubric);
        if chant.notes.len() > before {
            strains.sing(before);
            if !syllable.sung().is_empty() {
                lyrics.push(before, syllable.sung(), new_word);
            }
        }
        if text[bracket..at].contains("::") {
            strains.double_bar();
        }

        let letters = || syllable.letters().map(|letter| if letter == 'v' { 'u' } else { letter });
        if letters().next().is_some() {
            let goes_on = |vowels: usize| {
                let mut rest = EUOUAE[vowels..].chars();
                letters().all(|letter| rest.next() == Some(letter))
            };
            if vowels == 0 || !goes_on(vowels) {
                (vowels, before_ending) = (0, before);
            }
            if goes_on(vowels) && (vowels > 0 || new_word) {
                vowels += letters().count();
            }
        }
        let ending = (vowels == EUOUAE.len()).then_some(before_ending).or(syllable.is_ending.then_some(before));
        vowels %= EUOUAE.len();
        if let Some(start) = ending.filter(|&start| start < chant.notes.len()) {
            if strains.cut(start) {
                let at = chant.spans[start].start as usize;
                chant.remark(NoticeKind::Cut, at..at, "the psalm tone's ending, sung to Euouae, was cut");
            }
            chant.cut(start);
            lyrics.cut(start);
        }
        new_word = false;
    }
    let sections = strains.sections(&chant.notes, &lyrics);
    Ok(Reading { sections, lyrics, ..chant.finish(text, Dialect::Gabc, hints)? })
}
