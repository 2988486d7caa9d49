//! The keys of the Omenad fonts that are not notes.

use super::{Kind, Lexer};
use crate::Boundary;
use crate::notation::plain::is_letter;

impl Lexer<'_> {
    /// Reads a key, and returns its end.
    pub(super) fn key(&mut self, at: usize) -> usize {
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
            b'/' if self.style.lenient && self.bytes[at..].starts_with(b"/code>") => return at + 6,
            _ if self.style.lenient => {}
            // A krintan's numeral.
            b'0'..=b'9' if self.in_grace => {}
            b'e' | b'E' | b'w' | b'W' if self.keyed || at == self.word.start || is_letter(self.peek(at + 1)) => {
                self.word.vowel_keys = true;
            }
            b'a' | b'A' => {
                self.word.vowel_keys = true;
                self.keyed |= key == b'A' && self.style.given && self.word.notes > 0;
                self.push(Kind::Break(if key == b'a' { Boundary::Beat } else { Boundary::Vibhag }), at..at + 1);
            }
            _ => return self.stray(at),
        }
        at + 1
    }
}
