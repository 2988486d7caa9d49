//! Settles which commas, dots and apostrophes are octave marks, and finds octaves for a melody that has none.

use super::rhythm::Written;
use super::script::{COMMA, DOT, MA, Swara, TICK};
use crate::Boundary;
use crate::notation::ReadError;
use crate::notation::plain::Plain;
use crate::notation::staff::STEPS;

/// A leap of this many semitones is far likelier to be a misreading than music.
const LEAP: i32 = 10;

/// The octaves that its commas, dots and apostrophes give a note.
pub(super) fn marked(Swara { before, after, .. }: Swara) -> i32 {
    let sum = |marks: &[u8]| marks.iter().map(|&count| i32::from(count)).sum::<i32>();
    sum(&after[DOT..]) - i32::from(after[COMMA]) - sum(&before)
}

/// A note's pitch, near enough to judge a leap by.
fn height(note: &Written) -> i32 {
    let swara = note.swara;
    i32::from(STEPS[usize::from(swara.degree)]) + 12 * (marked(swara) + i32::from(swara.octave.unwrap_or(0)))
}

fn ends_line(notes: &[Written], index: usize) -> bool {
    notes.get(index + 1).is_none_or(|next| next.boundary == Boundary::Phrase)
}

/// Gives each mark to its note and drops the punctuation. If `literal`, leaps do not count against a mark.
pub(super) fn settle(plain: &Plain, notes: &mut [Written], literal: bool) -> Result<(), ReadError> {
    for sign in [COMMA, DOT, TICK] {
        share_out(notes, sign);
    }
    if !literal {
        drop_full_stops(notes);
    }
    if commas_punctuate(plain, notes, literal)? {
        for index in 0..notes.len() {
            let swara = &mut notes[index].swara;
            let listed = swara.after[COMMA] > 0 && swara.shared.is_some();
            // In a list, `N,,` is a mandra Ni and its comma.
            swara.after[COMMA] = swara.after[COMMA].saturating_sub(1);
            if listed && notes[index].length < crate::Note::BEAT {
                notes[index].length = crate::Note::BEAT;
                if let Some(next) = notes.get_mut(index + 1) {
                    next.boundary = next.boundary.max(Boundary::Beat);
                    next.length = next.length.max(crate::Note::BEAT);
                }
            }
        }
    }
    Ok(())
}

/// Decides whose a mark between two notes is, as in `S.N`: by the page's habit, or else by the smaller leap.
fn share_out(notes: &mut [Written], sign: usize) {
    if !notes.iter().any(|note| note.swara.before[sign] > 0) {
        return;
    }
    let is_shared = |note: &Written| note.swara.shared == Some(sign as u8);
    let also_after = sign != COMMA && notes.iter().any(|note| note.swara.after[sign] > 0 && !is_shared(note));
    for index in 1..notes.len() {
        let (left, right) = (index - 1, index);
        if !is_shared(&notes[left]) {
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

/// Where dots stand only at the ends of lines, those that would make a wide leap are full stops.
fn drop_full_stops(notes: &mut [Written]) {
    let is_mark = |(index, note): (usize, &Written)| {
        note.swara.before[DOT] > 0 || (note.swara.after[DOT] > 0 && !ends_line(notes, index))
    };
    if notes.iter().enumerate().any(is_mark) {
        return;
    }
    for index in 1..notes.len() {
        let swara = notes[index].swara;
        if swara.after[DOT] == 1 {
            let leap = height(&notes[index]) - height(&notes[index - 1]);
            if swara.after[TICK] + swara.after[COMMA].min(1) > 0 || (leap >= LEAP && leap != 12) {
                notes[index].swara.after[DOT] = 0;
            }
        }
    }
}

/// Whether the commas after notes are punctuation, and not mandra.
fn commas_punctuate(plain: &Plain, notes: &[Written], literal: bool) -> Result<bool, ReadError> {
    let has_comma = |note: &Written| note.swara.after[COMMA] > 0;
    if !notes.iter().any(has_comma) {
        return Ok(false);
    }
    // Nobody lowers a note that is marked as taar, and nobody sings a whole list from the lowest Sa, Re or Ga.
    let contradicts = |note: &Written| {
        let Swara { degree, before, after, octave, .. } = note.swara;
        let ticked = after[TICK] > 0 && degree != MA;
        has_comma(note) && (ticked || after[DOT] > 0 || octave.is_some() || before != [0; 3])
    };
    let listed = notes.len() >= 4
        && notes.iter().enumerate().all(|(index, note)| has_comma(note) || ends_line(notes, index))
        && notes.iter().any(|note| note.swara.after[COMMA] == 1 && note.swara.degree < MA)
        && !(literal && notes.last().is_some_and(has_comma));
    if listed || notes.iter().any(contradicts) {
        return Ok(true);
    }
    if literal || notes.iter().any(|note| note.swara.after[COMMA] > 1) {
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
    let lowered_otherwise = notes
        .iter()
        .any(|note| note.swara.before != [0; 3] || note.swara.octave < Some(0) && note.swara.octave.is_some());
    match first_leap {
        Some(_) if lowered_otherwise || leaps >= 3 * smoothed => Ok(true),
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
    let centre = |pitches: &mut [i32], range: std::ops::Range<usize>, low: i32, high: i32| {
        let (sum, count) = main(range.clone()).fold((0, 0), |(sum, count), index| (sum + pitches[index], count + 1));
        let shift = 12 * (i32::from(sum < low * count) - i32::from(sum > high * count));
        main(range).for_each(|index| pitches[index] += shift);
    };
    let (mut last, mut line) = (None, 0);
    for index in main(0..notes.len()) {
        // Lines that each rise would climb for ever, so one that has left the range is brought back whole.
        if notes[index].boundary == Boundary::Phrase {
            centre(pitches, line..index, -7, 17);
            line = index;
        }
        if let Some(last) = last {
            let pitch = nearest(pitches[index], pitches[last]);
            pitches[index] = pitch + 12 * (i32::from(pitch < -24) - i32::from(pitch > 36));
        }
        last = Some(index);
    }
    centre(pitches, line..notes.len(), -7, 17);
    centre(pitches, 0..notes.len(), -4, 12);
    for index in (1..notes.len()).rev().filter(|&index| notes[index - 1].grace) {
        pitches[index - 1] = nearest(pitches[index - 1], pitches[index]);
    }
}
