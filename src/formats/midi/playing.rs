//! Turns keys as they were played into notes as they would be written: bends into pitches, and kans into grace notes.

use super::time::Clock;
use crate::formats::score::{BEAT, Sound};

/// How long a bend must stay on a pitch to be a note, in milliseconds. Vibrato turns back sooner.
const HELD: i64 = 150;
/// How near to a pitch a glide must come to rest on it, in cents.
const IN_TUNE: i32 = 15;
/// The longest that a kan is struck before its note, in milliseconds.
const KAN_LEAD: i64 = 80;
/// The longest that a kan's key stays down, in milliseconds.
const KAN_LENGTH: i64 = 250;

/// A stretch of a key's time in which its bend is nearest to one semitone.
struct Stretch {
    start: i64,
    length: i64,
    in_tune: i64,
    semitones: i32,
}

/// When each pitch that a key holds begins, and its semitones from the key. `bends` are times and cents, from the last
/// one at or before `start` until `end`.
pub(super) fn held_pitches(bends: &[(i64, i32)], start: i64, end: i64, clock: &Clock) -> Vec<(i64, i32)> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for (index, &(time, cents)) in bends.iter().enumerate() {
        let (time, semitones) = (time.max(start), cents.signum() * ((cents.abs() + 49) / 100));
        let length = bends.get(index + 1).map_or(end, |next| next.0) - time;
        let in_tune = if (cents - 100 * semitones).abs() <= IN_TUNE { length } else { 0 };
        match stretches.last_mut().filter(|last| last.semitones == semitones) {
            Some(last) => (last.length, last.in_tune) = (last.length + length, last.in_tune + in_tune),
            None => stretches.push(Stretch { start: time, length, in_tune, semitones }),
        }
    }
    let is_held = |&(index, stretch): &(usize, &Stretch)| {
        let is_on_the_way = index > 0
            && stretches.get(index + 1).is_some_and(|next| {
                (stretches[index - 1].semitones < stretch.semitones) == (stretch.semitones < next.semitones)
            });
        stretch.length >= clock.span(start, HELD) && (!is_on_the_way || 2 * stretch.in_tune >= stretch.length)
    };
    let mut held: Vec<_> =
        stretches.iter().enumerate().filter(is_held).map(|(_, stretch)| (stretch.start, stretch.semitones)).collect();
    held.dedup_by_key(|&mut (_, semitones)| semitones);
    match held.first_mut() {
        Some(first) => first.0 = start,
        None => {
            // A shake has no long stretch, and is heard at its middle.
            let sum: i64 = stretches.iter().map(|stretch| stretch.length * i64::from(stretch.semitones)).sum();
            let off_middle = |stretch: &&Stretch| (i64::from(stretch.semitones) * (end - start) - sum).abs();
            held.push((start, stretches.iter().min_by_key(off_middle).map_or(0, |stretch| stretch.semitones)));
        }
    }
    held
}

/// Makes each kan the grace note of the note that it leads into. The sounds are one part's, by start and then by end.
pub(super) fn attach_kans(sounds: &[Sound], clock: &Clock) -> Vec<Sound> {
    let leads = |kan: &Sound, next: &Sound| next.start - kan.start <= clock.span(kan.start, KAN_LEAD);
    let is_kan = |kan: &Sound, main: &Sound| {
        let (length, lead) = (kan.end - kan.start, main.start - kan.start);
        // A sequencer's quick notes lie on the grid, and do not overlap.
        let is_written = length > 0 && length <= lead && lead % (BEAT / 8) == 0 && kan.start % (BEAT / 8) == 0;
        let longest = clock.span(kan.start, if lead == 0 { KAN_LEAD } else { KAN_LENGTH });
        let is_near = (i32::from(kan.note.pitch) - i32::from(main.note.pitch)).abs() < 12;
        !is_written && is_near && length <= longest && 5 * length <= 3 * (main.end - main.start)
    };
    let mut notes = Vec::with_capacity(sounds.len());
    for run in sounds.chunk_by(leads) {
        // More than two quick notes before a long one are a run, and all of them are the melody.
        let main = (1..run.len().min(3)).find(|&main| run[..main].iter().all(|kan| is_kan(kan, &run[main])));
        let mut grace = main.map(|main| run[main - 1].note.pitch);
        let mut rest = run[main.unwrap_or(0)..].iter().peekable();
        while let Some(&(mut sound)) = rest.next() {
            // A score's grace note is saved with no length.
            if sound.end == sound.start && rest.peek().is_some_and(|next| next.start == sound.start) {
                grace = Some(sound.note.pitch);
            } else {
                sound.note.grace = grace.take();
                notes.push(sound);
            }
        }
    }
    notes
}
