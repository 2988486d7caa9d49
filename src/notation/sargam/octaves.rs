//! Settles which commas, dots and apostrophes are octave marks, and finds octaves for a melody that has none.

use super::rhythm::Written;
use super::script::{COMMA, DOT, MA, Swara, TICK};
use crate::melody::WHITE_KEYS;
use crate::notation::ReadError;
use crate::notation::plain::Plain;
use crate::{Boundary, Note};

/// A leap of this many semitones is far likelier to be a misreading than music.
pub(super) const LEAP: i32 = 10;

/// The octaves that its commas, dots and apostrophes give a note.
pub(super) fn marked(Swara { before, after, .. }: Swara) -> i32 {
    let sum = |marks: &[u8]| marks.iter().map(|&count| i32::from(count)).sum::<i32>();
    sum(&after[DOT..]) - i32::from(after[COMMA]) - sum(&before)
}

/// A note's pitch, near enough to judge a leap by.
pub(super) fn height(note: &Written) -> i32 {
    pitch(note.swara)
}

/// The same, before the note has its place in a melody.
pub(super) fn pitch(swara: Swara) -> i32 {
    i32::from(WHITE_KEYS[usize::from(swara.degree)]) + 12 * (marked(swara) + i32::from(swara.octave.unwrap_or(0)))
}

fn ends_line(notes: &[Written], index: usize) -> bool {
    notes.get(index + 1).is_none_or(|next| next.boundary == Boundary::Phrase)
}

/// Gives each mark to its note and drops the punctuation. If `literal`, leaps do not count against a mark.
pub(super) fn settle(plain: &Plain, notes: &mut [Written], literal: bool, indic: bool) -> Result<(), ReadError> {
    let (mut before, mut after) = ([0; 3], [0; 3]);
    for Written { swara, .. } in &*notes {
        for sign in [COMMA, DOT, TICK] {
            before[sign] |= swara.before[sign];
            after[sign] |= swara.after[sign];
        }
    }
    for sign in [COMMA, DOT, TICK].into_iter().filter(|&sign| before[sign] > 0) {
        share_out(notes, sign);
    }
    // Where dots mark mandra, an apostrophe is taar on either side.
    if before[DOT] > 0 && before[TICK] > 0 {
        for Written { swara, .. } in &mut *notes {
            swara.after[TICK] = swara.after[TICK].saturating_add(std::mem::take(&mut swara.before[TICK]));
        }
    }
    if !literal && after[DOT] > 0 {
        drop_ellipses(notes);
        drop_full_stops(notes);
    }
    if after[COMMA] > 0 && commas_punctuate(plain, notes, literal, indic)? {
        let listed = is_list(notes);
        let mut after_comma = false;
        for note in notes {
            if after_comma {
                note.boundary = note.boundary.max(Boundary::Beat);
            }
            if listed {
                note.length = note.length.max(Note::BEAT);
            }
            after_comma = note.swara.after[COMMA] > 0;
            // In a list, `N,,` is a mandra Ni and its comma.
            note.swara.after[COMMA] -= u8::from(after_comma);
        }
    }
    Ok(())
}

/// Decides whose a mark between two notes is, as in `S.N`: by the page's habit, or else by the smaller leap.
pub(super) fn share_out(notes: &mut [Written], sign: usize) {
    let is_shared = |note: &Written| note.swara.shared == Some(sign as u8);
    let also_after = sign != COMMA && notes.iter().any(|note| note.swara.after[sign] > 0 && !is_shared(note));
    // The notes of a run such as `S.R.G.`, whose last mark shows that each one follows its note.
    let mut closed = vec![false; notes.len() + 1];
    for (index, note) in notes.iter().enumerate().rev() {
        closed[index] = also_after && if is_shared(note) { closed[index + 1] } else { note.swara.after[sign] > 0 };
    }
    for index in 1..notes.len() {
        let (left, right) = (index - 1, index);
        if !is_shared(&notes[left]) || (closed[left] && notes[left].swara.before[sign] == 0) {
            continue;
        }
        let count = notes[left].swara.after[sign];
        let octaves = 12 * i32::from(count);
        let (neighbour, pitch) = match (left.checked_sub(1), notes.get(right + 1)) {
            (Some(before), _) if notes[left].boundary < Boundary::Phrase => (&notes[before], height(&notes[left])),
            (_, after) => (after.unwrap_or(&notes[right]), height(&notes[right])),
        };
        let from = height(neighbour);
        if !also_after || notes[left].swara.before[sign] > 0 || (pitch - octaves - from).abs() < (pitch - from).abs() {
            notes[left].swara.after[sign] = 0;
            notes[right].swara.before[sign] = count;
        }
    }
}

/// Two dots are two octaves only if the melody gets there by way of taar. Otherwise they trail off, as in `G..R..S`.
fn drop_ellipses(notes: &mut [Written]) {
    let doubled = |note: &Written| note.swara.after[DOT] == 2;
    let climbs = |pair: &[Written]| pair.iter().any(doubled) && pair.iter().any(|note| marked(note.swara) == 1);
    if notes.iter().any(doubled) && !notes.windows(2).any(climbs) {
        notes.iter_mut().filter(|note| doubled(note)).for_each(|note| note.swara.after[DOT] = 0);
    }
}

/// Where dots stand only at the ends of lines, and one would make a wide leap, they are full stops.
fn drop_full_stops(notes: &mut [Written]) {
    let is_mark = |(index, note): (usize, &Written)| {
        note.swara.before[DOT] > 0 || (note.swara.after[DOT] > 0 && !ends_line(notes, index))
    };
    if notes.iter().enumerate().any(is_mark) {
        return;
    }
    let is_stop = |pair: &[Written]| {
        let (after, leap) = (pair[1].swara.after, height(&pair[1]) - height(&pair[0]));
        after[DOT] == 1 && (after[TICK] > 0 || after[COMMA] > 0 || (leap >= LEAP && leap != 12))
    };
    if notes.windows(2).any(is_stop) {
        notes.iter_mut().for_each(|note| note.swara.after[DOT] = 0);
    }
}

/// Whether a comma follows every note, those that nobody sings in mandra among them.
fn is_list(notes: &[Written]) -> bool {
    notes.len() >= 4
        && notes.iter().enumerate().all(|(index, note)| note.swara.after[COMMA] > 0 || ends_line(notes, index))
        && notes.iter().any(|note| note.swara.after[COMMA] == 1 && note.swara.degree < MA)
}

/// Whether the commas after notes are punctuation, and not mandra.
fn commas_punctuate(plain: &Plain, notes: &[Written], literal: bool, indic: bool) -> Result<bool, ReadError> {
    let has_comma = |note: &Written| note.swara.after[COMMA] > 0;
    // Nobody lowers a note that is marked as taar.
    let contradicts = |note: &Written| {
        let Swara { degree, before, after, octave, .. } = note.swara;
        let ticked = after[TICK] > 0 && degree != MA;
        has_comma(note) && (ticked || after[DOT] > 0 || octave.is_some() || before != [0; 3])
    };
    // Punctuation seldom ends a text.
    let closes = notes.last().is_some_and(has_comma);
    if (is_list(notes) && !closes) || notes.iter().any(contradicts) {
        return Ok(true);
    }
    let plausible = || notes.iter().all(|note| !has_comma(note) || note.swara.degree > MA);
    if literal || (closes && plausible()) || notes.iter().any(|note| note.swara.after[COMMA] > 1) {
        return Ok(false);
    }
    let (mut smoothed, mut leaps, mut first_leap) = (0, 0, None);
    for pair in notes.windows(2).filter(|pair| has_comma(&pair[0]) != has_comma(&pair[1])) {
        let (low, other) = if has_comma(&pair[0]) { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
        let leap = height(other) - height(low);
        if leap < 6 {
            smoothed += 1;
        } else if leap >= LEAP && leap != 12 && pair[1].boundary < Boundary::Phrase {
            leaps += 1;
            first_leap = first_leap.or(Some(low));
        }
    }
    // A melody that marks taar and leaps anyway gives no evidence by its leaps.
    let leaps_anyway = || {
        notes.windows(2).any(|pair| {
            let leap = (height(&pair[0]) - height(&pair[1])).abs();
            !pair.iter().any(has_comma) && pair.iter().any(|note| height(note) >= 12) && leap >= LEAP && leap != 12
        })
    };
    let lowered_otherwise =
        || notes.iter().any(|note| note.swara.before != [0; 3] || note.swara.octave.unwrap_or(0) < 0);
    match first_leap {
        // These scripts have a sign of their own for mandra.
        Some(_) if indic && leaps >= smoothed => Ok(true),
        Some(_) if leaps_anyway() => Ok(false),
        Some(_) if lowered_otherwise() || leaps > 4 * smoothed => Ok(true),
        Some(note) if leaps > smoothed => Err(plain.error(
            note.span.clone(),
            "some commas look like mandra and others like punctuation: remove the punctuation, or set the dialect to \
             read every comma as mandra",
        )),
        _ => Ok(false),
    }
}

/// How the notes around an `M'` lie, which tells tivra from taar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    Madhya,
    Mixed,
    Taar,
}

/// Each Ma that has one apostrophe, with the company that it keeps.
pub(super) fn ticked_mas(notes: &[Written]) -> Vec<(usize, Company)> {
    let mut found = Vec::new();
    let mut start = 0;
    // A run of Mas shares its neighbours.
    for run in notes.chunk_by(|a, b| a.swara.degree == MA && b.swara.degree == MA) {
        let end = start + run.len();
        for (index, _) in (start..).zip(run).filter(|(_, it)| it.swara.degree == MA && it.swara.after[TICK] == 1) {
            let neighbours = || notes[..start].last().into_iter().chain(notes.get(end));
            let company = match neighbours().filter(|note| height(note) >= 12).count() {
                0 => Company::Madhya,
                high if high == neighbours().count() => Company::Taar,
                _ => Company::Mixed,
            };
            found.push((index, company));
        }
        start = end;
    }
    found
}

/// The pitch of this class that is nearest to `from`. A tritone goes towards the middle of madhya saptak.
pub(super) fn nearest(pitch: i32, from: i32) -> i32 {
    let up = (pitch - from).rem_euclid(12);
    from + if up < 6 || (up == 6 && from < 6) { up } else { up - 12 }
}

/// Moves each main note to the octave nearest the note before it, within a singer's range.
pub(super) fn move_by_nearest(notes: &[Written], pitches: &mut [i32]) {
    let main = |range: std::ops::Range<usize>| range.filter(|&index| !notes[index].grace);
    let (mut start, mut last, mut total, mut counted) = (0, None, 0, 0);
    for line in notes.chunk_by(|_, next| next.boundary < Boundary::Phrase) {
        let line = start..start + line.len();
        start = line.end;
        let (mut sum, mut count) = (0, 0);
        for index in main(line.clone()) {
            let pitch = last.map_or(pitches[index], |last: usize| nearest(pitches[index], pitches[last]));
            pitches[index] = pitch + 12 * (i32::from(pitch < -24) - i32::from(pitch > 36));
            (last, sum, count) = (Some(index), sum + pitches[index], count + 1);
        }
        // Lines that each rise would climb for ever, so one that lies an octave from the rest is brought back whole.
        let distance = if counted > 0 && count > 0 { sum / count - total / counted } else { 0 };
        let shift = if distance.abs() >= 12 { -12 * distance.signum() } else { 0 };
        main(line).for_each(|index| pitches[index] += shift);
        (total, counted) = (total + sum + shift * count, counted + count);
    }
    let shift = 12 * (i32::from(total < -4 * counted) - i32::from(total > 12 * counted));
    main(0..notes.len()).for_each(|index| pitches[index] += shift);
    for index in (1..notes.len()).rev().filter(|&index| notes[index - 1].grace) {
        pitches[index - 1] = nearest(pitches[index - 1], pitches[index]);
    }
}
