//! Gives written notes their pitches in one dialect.

use super::octaves::{self, Company};
use super::rhythm::Written;
use super::script::{DOT, MA, PA, SA, Swara, TICK};
use crate::melody::WHITE_KEYS;
use crate::notation::plain::Plain;
use crate::notation::{Dialect, ReadError, Reading};
use crate::{Boundary, Melody, Note};

/// Semitones from shuddha, by a sign or else by the letter's case.
fn shift(swara: Swara, dialect: Dialect) -> i8 {
    match (dialect, swara.degree) {
        _ if swara.shift != 0 => swara.shift,
        (_, SA | PA) => 0,
        (Dialect::Sargam | Dialect::Omenad, MA) => i8::from(!swara.small),
        (Dialect::SargamM, MA) => i8::from(swara.small),
        (Dialect::Sargam | Dialect::SargamM, _) => -i8::from(swara.small),
        (Dialect::Omenad, _) => -i8::from(!swara.small),
        _ => 0,
    }
}

/// In the dialects where `M'` can be tivra, turns those apostrophes into sharps.
fn sharpen_ticked_mas(notes: &mut [Written], dialect: Dialect) {
    let ticked = octaves::ticked_mas(notes);
    let mas = || notes.iter().map(|note| note.swara).filter(|swara| swara.degree == MA);
    let other_sign = mas().any(|swara| shift(swara, dialect) > 0);
    let is_tivra = |company| {
        company == Company::Madhya || (company == Company::Mixed && dialect == Dialect::SargamM && !other_sign)
    };
    let habit = !other_sign && ticked.iter().any(|&(_, company)| is_tivra(company));
    let doubled = mas().any(|swara| swara.after[TICK] > 1);
    if other_sign && dialect != Dialect::SargamM {
        return;
    }
    for (index, company) in ticked {
        let swara = &mut notes[index].swara;
        if shift(*swara, dialect) == 0 && (habit || is_tivra(company)) {
            // Among taar notes the one apostrophe does both jobs, unless the page doubles it for that.
            (swara.shift, swara.after[TICK]) = (1, u8::from(company == Company::Taar && !doubled));
        }
    }
    for Written { swara, .. } in
        notes.iter_mut().filter(|it| habit && it.swara.degree == MA && it.swara.after[TICK] > 1)
    {
        (swara.shift, swara.after[TICK]) = (1, swara.after[TICK] - 1);
    }
}

/// Settles the marks that mean one thing on some pages and another on others.
pub(super) fn settle_signs(notes: &mut [Written], indic: bool) {
    let any = |notes: &[Written], test: fn(Swara) -> bool| notes.iter().any(|note| test(note.swara));
    // A caret is taar where any note but Ma has one.
    if any(notes, |swara| swara.caret) {
        let is_taar = any(notes, |swara| swara.caret && swara.degree != MA);
        for Written { swara, .. } in notes.iter_mut().filter(|note| note.swara.caret && note.swara.degree == MA) {
            if is_taar { swara.raise(1) } else { swara.shift = 1 }
        }
    }
    if !indic {
        return;
    }
    if !any(notes, |swara| swara.shift < 0 || swara.nukta && !swara.can_shift(-1)) && nukta_is_komal(notes) {
        for Written { swara, .. } in notes.iter_mut().filter(|note| note.swara.nukta) {
            swara.shift = -1;
            swara.raise(1);
            swara.octave = swara.octave.filter(|&octave| octave != 0);
        }
    }
    // An anusvara is typed for the stroke of tivra Ma, which shows where it stands among madhya notes.
    let is_dotted = |note: &Written| note.swara.degree == MA && note.swara.octave == Some(1) && note.swara.shift == 0;
    let is_low = |note: &Written| octaves::height(note) < 12;
    let is_astray = |three: &[Written]| is_dotted(&three[1]) && is_low(&three[0]) && is_low(&three[2]);
    if !any(notes, |swara| swara.shift > 0) && notes.windows(3).any(is_astray) {
        for Written { swara, .. } in notes.iter_mut().filter(|note| is_dotted(note)) {
            (swara.octave, swara.after[TICK]) = (None, 1);
        }
    }
}

/// Whether a leading dot already marks mandra, or mandra notes would make nothing but wide leaps.
fn nukta_is_komal(notes: &[Written]) -> bool {
    let edges = notes.windows(2).filter(|pair| pair[0].swara.nukta != pair[1].swara.nukta);
    let (leaps, steps): (Vec<_>, Vec<_>) =
        edges.partition(|pair| (octaves::height(&pair[0]) - octaves::height(&pair[1])).abs() >= octaves::LEAP);
    notes.iter().any(|note| note.swara.before[DOT] > 0) || leaps.len() >= 4 && leaps.len() > 2 * steps.len()
}

/// The melody in `dialect`. Western pitches count from middle C.
pub(super) fn reading(
    plain: &Plain,
    mut written: Vec<Written>,
    dialect: Dialect,
    marks_octaves: bool,
) -> Result<Reading, ReadError> {
    if matches!(dialect, Dialect::SargamM | Dialect::Syllables | Dialect::Indic) {
        sharpen_ticked_mas(&mut written, dialect);
    }
    let western = dialect == Dialect::Western;
    let mut pitches = Vec::with_capacity(written.len());
    let mut has_octaves = false;
    for Written { swara, .. } in &written {
        let octave = octaves::marked(*swara) + i32::from(swara.octave.unwrap_or(0));
        has_octaves |= octave != 0 || swara.octave.is_some();
        let pitch = i32::from(WHITE_KEYS[usize::from(swara.degree)] + shift(*swara, dialect)) + 12 * octave;
        pitches.push(match pitches.last() {
            Some(&last) if western && has_octaves && swara.octave.is_none() => octaves::nearest(pitch, last),
            _ => pitch,
        });
    }
    // Where the page's theory has octave marks, the melody may only have had no need of any.
    let needs_none = || marks_octaves && pitches.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 9);
    let lacks_octaves = !has_octaves && !needs_none();
    if lacks_octaves {
        octaves::move_by_nearest(&written, &mut pitches);
    }

    let mut notes = Vec::with_capacity(written.len());
    let mut spans = Vec::with_capacity(written.len());
    let mut grace = None;
    for (note, pitch) in written.into_iter().zip(pitches) {
        let Some(pitch) = i8::try_from(pitch).ok().filter(|pitch| Note::RANGE.contains(pitch)) else {
            return Err(plain.error(note.span, "this note is more than five octaves out"));
        };
        if note.grace {
            grace = Some(pitch);
            continue;
        }
        let accidental =
            if western && note.swara.shift.abs() == 1 { note.swara.shift } else { note.swara.number as i8 };
        let boundary = if notes.is_empty() { Boundary::Phrase } else { note.boundary };
        notes.push(Note { accidental, length: note.length, grace: grace.take(), ..Note::new(pitch, boundary) });
        spans.push(plain.origin(note.span));
    }
    Ok(Reading {
        spans,
        lacks_octaves,
        ..Reading::new(Melody { tradition: dialect.tradition().unwrap_or_default(), notes }, dialect)
    })
}
