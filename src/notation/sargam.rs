//! Twelve-letter sargam and Omenad keys.

use super::{Dialect, ReadError, Reading};
use crate::melody::SWARAS;
use crate::{Boundary, Melody, Note, Tradition};

pub(super) fn read(text: &str, dialect: Option<Dialect>, _lenient: bool) -> Result<Reading, ReadError> {
    let dialect = dialect.unwrap_or(if text.contains(['S', 'P']) { Dialect::Sargam } else { Dialect::Omenad });
    let omenad = dialect == Dialect::Omenad;
    let keys = if omenad { ['s', 'R', 'r', 'G', 'g', 'm', 'M', 'p', 'D', 'd', 'N', 'n'] } else { SWARAS };
    let mut reading = Reading::new(Melody { tradition: Tradition::Raga, notes: Vec::new() }, dialect);
    let notes = &mut reading.melody.notes;
    let (mut boundary, mut grace, mut skip) = (Boundary::Phrase, None, 0);
    for (at, c) in text.char_indices() {
        let rest = &text[at..];
        if boundary == Boundary::Phrase && at >= skip {
            skip = at + rest.lines().next().and_then(|line| line.find(':')).map_or(0, |colon| colon + 1);
        }
        match (c, keys.iter().position(|&key| key == c), notes.last_mut()) {
            _ if at < skip => {}
            ('<', ..) => skip = at + rest.find("</sup>").map_or(0, |end| end + 6),
            (_, Some(pitch), _) => {
                notes.push(Note { grace: grace.take(), ..Note::new(pitch as i8, std::mem::take(&mut boundary)) });
                reading.spans.push(at as u32..at as u32 + 1);
            }
            (',' | 'l', _, Some(note)) => note.pitch = (note.pitch - 12).max(-60),
            ('\'' | 'u', _, Some(note)) => note.pitch = (note.pitch + 12).min(60),
            ('-', _, Some(note)) => note.length = note.length.saturating_add(Note::BEAT),
            ('}', ..) => {
                reading.spans.pop();
                (grace, boundary) = notes.pop().map_or((None, boundary), |note| (Some(note.pitch), note.boundary));
            }
            ('\n', ..) => boundary = Boundary::Phrase,
            ('|', ..) => boundary = boundary.max(Boundary::Vibhag),
            (' ' | '\r', ..) => boundary = boundary.max(Boundary::Beat),
            _ if omenad || "{-".contains(c) => {}
            _ => return Err(ReadError::at(text, at..at + 1, "not a note")),
        }
    }
    if notes.is_empty() { Err(ReadError::no_notes()) } else { Ok(reading) }
}
