//! Turns the bytes of notes and of notices into lines and columns.

use std::ops::Range;

use super::{Hints, Notice, NoticeKind, ReadError, Reading};

/// Goes through a text once, for the readings or the notices in it, in their order.
pub(crate) struct Locator<'a> {
    text: &'a str,
    byte: usize,
    place: (u32, u32),
}

impl<'a> Locator<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, byte: 0, place: (1, 1) }
    }

    /// Fills in a reading's places, if the hints ask for them.
    pub(crate) fn locate(&mut self, reading: &mut Reading, hints: &Hints) {
        if hints.keep_places {
            // A repeat may lead back to notes that were written earlier.
            let mut order: Vec<usize> = (0..reading.spans.len()).collect();
            order.sort_by_key(|&note| reading.spans[note].start);
            reading.places = vec![self.place; order.len()];
            order.into_iter().for_each(|note| reading.places[note] = self.at(reading.spans[note].start as usize));
        }
    }

    /// A notice that quotes some bytes of the text.
    pub(super) fn notice(&mut self, span: Range<usize>, kind: NoticeKind, message: &str) -> Notice {
        let (line, column) = self.at(span.start);
        let error = ReadError { column: Some(column as usize), ..ReadError::new(message) };
        error.on_line(line as usize).with_text(&self.text[span]).notice(kind)
    }

    fn at(&mut self, byte: usize) -> (u32, u32) {
        if byte < self.byte {
            *self = Self::new(self.text);
        }
        let bytes = self.text.as_bytes();
        for at in self.byte..byte.min(bytes.len()) {
            match bytes[at] {
                b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
                b'\r' | b'\n' => self.place = (self.place.0 + 1, 1),
                _ => self.place.1 += u32::from(self.text.is_char_boundary(at)),
            }
        }
        self.byte = byte;
        self.place
    }
}
