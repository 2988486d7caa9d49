//! Western pitches, as a chant or as a raga on its tonic.

use super::plain::{KOMAL, NATURAL};
use super::{Cause, Dialect, Hints, MAX_NOTES, ReadError, Reading, Tonic};
use crate::{Boundary, Melody, Note, Tradition};

/// A name such as `Bb3` or `f#`.
pub(super) struct PitchName {
    /// White keys above C.
    pub degree: u8,
    pub accidental: i8,
    pub octave: Option<i8>,
}

impl PitchName {
    /// The name that some folded bytes start with, and its length.
    pub fn parse(bytes: &[u8]) -> Option<(Self, usize)> {
        let letter = bytes.first()?.to_ascii_uppercase();
        let degree = b"CDEFGAB".iter().position(|&known| known == letter)? as u8;
        let (accidental, at) = match bytes[1..] {
            [b'#', b'#', ..] => (2, 3),
            [b'#', ..] => (1, 2),
            [b'b' | KOMAL, b'b' | KOMAL, ..] => (-2, 3),
            [b'b' | KOMAL, ..] => (-1, 2),
            [NATURAL, ..] => (0, 2),
            _ => (0, 1),
        };
        let octave = bytes.get(at).filter(|byte| byte.is_ascii_digit()).map(|digit| (digit - b'0') as i8);
        Some((Self { degree, accidental, octave }, at + usize::from(octave.is_some())))
    }
}

/// Turns notes counted from middle C into a reading: a chant if the hints say so, and else a raga on its tonic.
pub(crate) fn from_staff(mut notes: Vec<Note>, dialect: Dialect, hints: &Hints) -> Result<Reading, ReadError> {
    if notes.len() > MAX_NOTES {
        return Err(ReadError::too_many_notes());
    }
    let first = notes.first_mut().ok_or_else(ReadError::no_notes)?;
    first.boundary = first.boundary.max(Boundary::Phrase);
    let tradition = hints.tradition.unwrap_or(Tradition::Raga);
    let origin = match (tradition, hints.tonic) {
        (Tradition::Chant, _) => 0,
        (_, Some(Tonic::Pitch(sa))) => sa.into(),
        (_, Some(Tonic::Class(class))) => madhya_sa(&notes, class),
        (_, Some(Tonic::Unknown)) => madhya_sa(&notes, 0),
        (_, None) => {
            return Err(ReadError::new(
                "Western pitches need a tonic: set tonic to the pitch of Sa, such as C# or Db4, or to unknown \
                 (for a chant, set tradition to chant)",
            )
            .because(Cause::NoTonic));
        }
    };
    for (index, note) in notes.iter_mut().enumerate() {
        let moved = |pitch: i8| {
            let pitch = i8::try_from(i32::from(pitch) - origin).ok().filter(|pitch| Note::RANGE.contains(pitch));
            pitch.ok_or_else(|| ReadError::new(format!("note {} is more than five octaves out", index + 1)))
        };
        note.pitch = moved(note.pitch)?;
        note.grace = note.grace.map(moved).transpose()?;
        match tradition {
            Tradition::Raga | Tradition::Carnatic => note.accidental = 0,
            Tradition::Chant => note.length = Note::BEAT,
        }
    }
    if tradition == Tradition::Carnatic && hints.tonic != Some(Tonic::Unknown) {
        number_swaras(&mut notes);
    }
    Ok(Reading::new(Melody { tradition, notes }, dialect))
}

/// Numbers each pitch as its usual swara. Four pitches have a second name, which they take where the melody would
/// otherwise have two variants of one letter and none of the next.
fn number_swaras(notes: &mut [Note]) {
    let mut has = [false; 12];
    notes.iter().for_each(|note| has[note.class()] = true);
    let mut numbers = [0, 1, 2, 2, 3, 1, 2, 0, 1, 2, 2, 3];
    // Ri and Ga share four semitones, and so do Dha and Ni.
    for low in [1, 8] {
        match has[low..low + 4] {
            [true, true, false, false] => numbers[low + 1] = 1,
            [false, false, true, true] => numbers[low + 2] = 3,
            _ => {}
        }
    }
    notes.iter_mut().for_each(|note| note.accidental = numbers[note.class()]);
}

/// The pitch of this class that puts the melody's mean in the octave from mandra Ni to komal Ni.
fn madhya_sa(notes: &[Note], class: u8) -> i32 {
    let sum: i64 = notes.iter().map(|note| i64::from(note.pitch)).sum();
    let mean = sum.div_euclid(notes.len().max(1) as i64) as i32;
    i32::from(class) + 12 * (mean + 1 - i32::from(class)).div_euclid(12)
}
