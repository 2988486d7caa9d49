//! Timed notes from MIDI or MusicXML, reduced to one line or refused.

use std::collections::{BTreeMap, BTreeSet};

use crate::notation::{self, Dialect, Hints, MAX_NOTES, NoticeKind, ReadError, Reading};
use crate::{Boundary, Note, Tradition};

/// The units of time in a quarter note, which counts as the beat.
pub(super) const BEAT: i64 = 960;
/// How far a played note may be from its place and still count as on it.
pub(super) const SLACK: i64 = BEAT / 16;
/// Chords and drones may add to the notes of the melody.
const MAX_SOUNDS: usize = 4 * MAX_NOTES;

/// A MIDI track and channel, or a MusicXML part and voice.
pub(super) type Part = (usize, usize);

/// One note of a score.
#[derive(Clone, Copy)]
pub(super) struct Sound {
    pub part: Part,
    pub start: i64,
    pub end: i64,
    /// Counted from 1.
    pub bar: i64,
    /// The time since the bar began.
    pub in_bar: i64,
    /// Counted from middle C. Its boundary is that of its lyric.
    pub note: Note,
}

#[derive(Default)]
pub(super) struct Score {
    pub sounds: Vec<Sound>,
    /// A chant's small notes, in order. They take no time in the score, but they are sung.
    pub liquescents: Vec<Sound>,
}

impl Score {
    pub fn push(&mut self, sound: Sound) -> Result<(), ReadError> {
        self.sounds.push(sound);
        Self::check_size(self.sounds.len())
    }

    pub fn check_size(sounds: usize) -> Result<(), ReadError> {
        if sounds > MAX_SOUNDS { Err(ReadError::too_many_notes()) } else { Ok(()) }
    }

    pub fn read(mut self, dialect: Dialect, hints: &Hints) -> Result<Reading, ReadError> {
        put_in_order(&mut self.sounds);
        let all = self.sounds.len();
        self.drop_drones();
        self.drop_held_keys();
        let mut line = top_line(&self.sounds)?;
        let cuts = [
            (self.sounds.len() < all, "a drone was left out"),
            (line.len() < self.sounds.len(), "of notes that start together, only the highest was read"),
        ];
        if !self.liquescents.is_empty() {
            let parts: BTreeSet<_> = line.iter().map(|sound| sound.part).collect();
            line.splice(..0, self.liquescents.into_iter().filter(|sound| parts.contains(&sound.part)));
            put_in_order(&mut line);
        }
        let is_chant = hints.tradition == Some(Tradition::Chant);
        let notes = line.iter().enumerate().map(|(index, sound)| {
            // A short rest is only articulation, so it belongs to the note before it.
            let next = line.get(index + 1).filter(|next| !rests_between(sound, next));
            let time = next.map_or(sound.end, |next| next.start) - sound.start;
            let length = ((time * i64::from(Note::BEAT) + BEAT / 2) / BEAT).clamp(1, u16::MAX.into()) as u16;
            let boundary = match index.checked_sub(1).map(|before| &line[before]) {
                Some(before) if rests_between(before, sound) => Boundary::Phrase,
                _ if is_chant => sound.note.boundary,
                Some(before) if before.bar != sound.bar => Boundary::Vibhag,
                Some(before) if (before.in_bar + SLACK) / BEAT == (sound.in_bar + SLACK) / BEAT => Boundary::None,
                _ => Boundary::Beat,
            };
            Note { length, boundary, ..sound.note }
        });
        let mut reading = notation::from_staff(notes.collect(), dialect, hints)?;
        let cuts = cuts.into_iter().filter(|(is_cut, _)| *is_cut);
        reading.notices.extend(cuts.map(|(_, message)| ReadError::new(message).notice(NoticeKind::Cut)));
        Ok(reading)
    }

    /// Leaves out a drone that is held under the tune on the same keyboard. The sounds must be in order.
    fn drop_held_keys(&mut self) {
        let starts: Vec<_> = self.sounds.iter().map(|sound| sound.start).collect();
        let begun = |time: i64| starts.partition_point(|&start| start < time);
        let is_held = |sound: &Sound| begun(sound.end - SLACK) >= begun(sound.start + SLACK) + 4;
        let held = self.sounds.iter().filter(|sound| is_held(sound));
        let classes = held.fold(0, |classes, sound| classes | 1 << sound.note.class());
        if classes != 0 && could_drone(classes) {
            self.sounds.retain(|sound| !is_held(sound));
        }
    }

    /// Leaves out the parts that sound a drone against a tune. The sounds must be in order.
    fn drop_drones(&mut self) {
        let mut classes = BTreeMap::<_, u16>::new();
        self.sounds.iter().for_each(|sound| *classes.entry(sound.part).or_default() |= 1 << sound.note.class());
        let is_tune = |sound: &&Sound| !could_drone(classes[&sound.part]);
        let tune: Vec<_> = self.sounds.iter().filter(is_tune).collect();
        let overlaps = |sound: &&Sound| {
            let begun = tune.partition_point(|other| other.start + SLACK < sound.end);
            tune[..begun].last().is_some_and(|other| other.end > sound.start + SLACK)
        };
        let drones: BTreeSet<_> =
            self.sounds.iter().filter(|sound| !is_tune(sound) && overlaps(sound)).map(|sound| sound.part).collect();
        self.sounds.retain(|sound| !drones.contains(&sound.part));
    }
}

fn put_in_order(sounds: &mut [Sound]) {
    sounds.sort_by_key(|sound| (sound.start, sound.part));
}

/// Whether a set of pitch classes is one note, or two a fourth or a fifth apart, as a tanpura's are.
fn could_drone(classes: u16) -> bool {
    matches!(classes >> classes.trailing_zeros(), 1 | 0b10_0001 | 0b1000_0001)
}

fn rests_between(before: &Sound, after: &Sound) -> bool {
    after.start - before.end >= BEAT - SLACK
}

/// The highest note of each chord, provided that all the parts move together and one of them stays on top.
fn top_line(sounds: &[Sound]) -> Result<Vec<Sound>, ReadError> {
    let mut line: Vec<Sound> = Vec::new();
    let (mut rest, mut sounding_until, mut has_harmony, mut changes_part) = (sounds, i64::MIN, false, false);
    // The note that sounds longest, if it was struck alone, and how many more such keys a player may let go late.
    let (mut alone, mut slips_left) = (None, sounds.len() / 10);
    while let Some(first) = rest.first() {
        let together = |sound: &&Sound| sound.start - first.start <= SLACK.min((first.end - first.start) / 2);
        let chord;
        (chord, rest) = rest.split_at(1 + rest[1..].iter().take_while(together).count());
        let top = chord.iter().fold(first, |top, sound| {
            let is_higher = (sound.note.pitch, top.part) > (top.note.pitch, sound.part);
            if is_higher { sound } else { top }
        });
        has_harmony |= chord.iter().any(|sound| sound.part != top.part && sound.note.pitch != top.note.pitch);
        changes_part |= line.last().is_some_and(|before| before.part != top.part);
        // Legato playing lets a note linger into the next.
        let is_one_hand = alone == Some(top.part) && chord.len() == 1;
        let legato = if is_one_hand { BEAT / 2 - SLACK } else { BEAT / 4 };
        let mut lingers = sounding_until > top.start + ((top.end - top.start) / 2).max(legato);
        if lingers && is_one_hand && slips_left > 0 {
            (lingers, slips_left) = (false, slips_left - 1);
        }
        if lingers || has_harmony && changes_part {
            return Err(ReadError::new(format!(
                "several voices move apart by bar {}, so the melody is unclear: export the melody alone",
                top.bar
            )));
        }
        let end = chord.iter().map(|sound| sound.end).fold(top.end, i64::max);
        if end > sounding_until {
            (sounding_until, alone) = (end, (chord.len() == 1).then_some(top.part));
        }
        line.push(*top);
    }
    Ok(line)
}
