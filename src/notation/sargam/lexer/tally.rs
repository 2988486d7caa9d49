//! Counts how much of a line is notes, word by word.

use std::ops::Range;

use super::{Kind, Lexer, Unread};
use crate::notation::plain::{KOMAL, LETTER, MANDRA, TIVRA};
use crate::notation::sargam::script::Script;

/// What a line is made of.
#[derive(Clone, Default)]
pub(in crate::notation::sargam) struct Tally {
    /// Notes, leaving out those that merely occur in words, and how many of them are Sa.
    pub notes: u32,
    pub sas: u32,
    /// Holds, and how many of them are an avagraha or an `S` for one.
    pub holds: u32,
    pub avagrahas: u32,
    pub karvai: u32,
    pub bars: u32,
    /// Words that are all notes; mostly notes; language; and anything else.
    pub sound: u32,
    pub damaged: u32,
    pub wordy: u32,
    pub stray: u32,
    /// Remarks in brackets, which are skipped.
    pub remarks: u32,
    /// Bits for the degrees, and for the rows of the table of spellings, that its notes use.
    pub degrees: u8,
    pub spellings: u64,
    /// The same for the last note of each word. Those before it are often spelled short.
    pub last_spellings: u64,
    /// Whether a note after the first is a capital, and whether any note is small.
    pub capitals: bool,
    pub small: bool,
    /// Whether it has a mark that lyrics would not have.
    pub marked: bool,
    /// Notes that have a dot after them.
    pub dotted: u32,
    /// Swaras that have a variant's number.
    pub numbered: u32,
    /// Omenad words with keys that are also vowels, and whether they could as well be lyrics.
    pub vowelled: u32,
    pub doubtful: bool,
    /// Where the lexer stopped, if another heading starts there.
    pub rest: Option<usize>,
}

impl Tally {
    pub fn is_clean(&self) -> bool {
        self.damaged + self.wordy + self.stray == 0
    }
}

/// The word that is being read.
#[derive(Default)]
pub(super) struct Word {
    pub start: usize,
    pub notes: u32,
    pub sas: u32,
    pub strays: u32,
    pub degrees: u8,
    pub spellings: u64,
    pub last_spelling: u64,
    pub capitals: bool,
    pub small: bool,
    pub marked: bool,
    pub numbered: bool,
    /// In Omenad, whether it has keys that are also vowels.
    pub vowel_keys: bool,
}

/// No word of a song has this many swaras and nothing but Omenad's keys between them.
const LONGER_THAN_A_WORD: u32 = 8;

impl Lexer<'_> {
    #[inline(always)]
    pub(super) fn end_word(&mut self, end: usize, next: usize) {
        let word = std::mem::replace(&mut self.word, Word { start: next, ..Word::default() });
        if word.strays > 0 {
            if !self.is_damaged(&word, word.start..end) {
                return;
            }
        } else if word.vowel_keys && word.notes > 0 {
            self.keyed |= word.notes >= LONGER_THAN_A_WORD;
            self.tally.vowelled += 1;
        } else {
            self.tally.sound += u32::from(word.notes > 0);
        }
        let tally = &mut self.tally;
        tally.notes += word.notes;
        tally.sas += word.sas;
        tally.degrees |= word.degrees;
        tally.spellings |= word.spellings;
        tally.last_spellings |= word.last_spelling;
        tally.capitals |= word.capitals;
        tally.small |= word.small;
        tally.marked |= word.marked;
    }

    /// Turns a word that has strays into one unread token, and says whether it is notes with a slip in them.
    #[cold]
    fn is_damaged(&mut self, word: &Word, span: Range<usize>) -> bool {
        let (script, bytes) = (self.style.script, &self.bytes[span.clone()]);
        let vowels: &[u8] = if script == Script::Omenad { b"aeioy" } else { b"aeiouy" };
        let is_spoken = |&byte: &u8| {
            vowels.contains(&byte.to_ascii_lowercase())
                || byte == LETTER
                || byte > 0x84 && ![KOMAL, MANDRA, TIVRA].contains(&byte)
        };
        // The letters that a syllable's notes are spelled with do not make it a word.
        let has_stray_letter = !script.is_syllabic() || self.stray_letters > 0;
        self.stray_letters = 0;
        let spoken =
            has_stray_letter && bytes.iter().any(is_spoken) && (bytes.len() > 1 || !bytes[0].is_ascii_uppercase());
        let inner_capital = bytes[1..].iter().any(|&byte| byte.is_ascii_uppercase() && byte != b'S');
        let run_of_notes = match script {
            Script::Syllables => inner_capital && word.notes > word.strays,
            Script::Indic(_) => word.notes > 3 * word.strays,
            _ => inner_capital && word.notes > 3 * word.strays && !(spoken && self.style.carnatic),
        };
        let has_octave = script == Script::Western && word.marked;
        let damaged = word.numbered || run_of_notes || has_octave || (!spoken && word.notes >= word.strays);
        *match (damaged, spoken) {
            (true, _) => &mut self.tally.damaged,
            (_, true) => &mut self.tally.wordy,
            _ => &mut self.tally.stray,
        } += 1;
        self.drop_from(span.start);
        let unread = match (word.numbered && script != Script::Western, spoken && !damaged) {
            (true, _) => Unread::Numbered,
            (_, true) => Unread::Word,
            _ => Unread::Mark,
        };
        self.push(Kind::Unread(unread), span);
        damaged
    }
}
