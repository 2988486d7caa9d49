//! Writes notes for the eye: as Volpiano, and as staff notation in SVG.

mod svg;

pub use svg::{Staff, svg};

use crate::melody::{Boundary, Dialect, Note, Tradition};

/// A chant's notes in Volpiano, with no clef. A flat is written before each note that has one, and a natural where a
/// flat would otherwise last. It is `None` for a raga, and for a note that Volpiano has no key for.
pub fn volpiano(notes: &[Note], tradition: Tradition) -> Option<String> {
    /// The step of the first key, which is F3.
    const LOWEST: i8 = -4;
    const FLATS: [(i8, char); 5] = [(-1, 'y'), (2, 'w'), (6, 'i'), (9, 'x'), (13, 'z')];
    Dialect::Volpiano.tradition().filter(|&own| own == tradition)?;
    let (mut text, mut flattened) = (String::new(), [false; 20]);
    for (at, (note, place)) in notes.iter().zip(tradition.places(notes)).enumerate() {
        text += match note.boundary {
            _ if at == 0 => "",
            Boundary::None => "",
            Boundary::Beat | Boundary::Neume => "-",
            Boundary::Syllable => "--",
            Boundary::Word | Boundary::Vibhag => "---",
            Boundary::Phrase => "---3---",
            Boundary::Gap => "---6------6---",
        };
        let index = usize::try_from(place.step - LOWEST).ok()?;
        let key = if note.liquescent { b"()ABCDEFGHJKLMNOPQRS" } else { b"89abcdefghjklmnopqrs" }.get(index)?;
        let sign = FLATS.iter().find(|flat| flat.0 == place.step).map(|flat| flat.1);
        match (place.accidental(), std::mem::replace(&mut flattened[index], place.accidental() < 0)) {
            (-1, _) => text.push(sign?),
            (0, true) => text.push(sign?.to_ascii_uppercase()),
            (0, false) => {}
            _ => return None,
        }
        text.push(char::from(*key));
    }
    Some(text)
}
