//! Standard MIDI files.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::fields::{Field, Fields};
use super::score::{BEAT, SLACK, Score, Sound};
use super::text;
use crate::notation::{Dialect, Hints, ReadError};
use crate::{Boundary, Note, Piece};

pub(super) const MAGIC: &[u8] = b"MThd";
/// Channel 10, counted from 1.
const DRUMS: usize = 9;
const MIDDLE_C: i8 = 60;
/// MIDI has no spelling, so the black keys are taken as C♯, E♭, F♯, A♭ and B♭.
const ACCIDENTALS: [i8; 12] = [0, 1, 0, -1, 0, 0, 1, 0, -1, 0, -1, 0];
/// Far past any music, and small enough that times cannot overflow.
const MAX_TICKS: i64 = 1 << 40;

pub(super) fn read(name: &str, bytes: &[u8], hints: &Hints) -> Result<Piece, ReadError> {
    let file = parse(bytes)?;
    let ticks_per_beat = match file.header.timing {
        Timing::Metrical(ticks) => i64::from(ticks.as_int()),
        // Time code has no beats, so they are taken at MIDI's default of two a second.
        Timing::Timecode(rate, ticks) => i64::from(rate.as_int()) * i64::from(ticks) / 2,
    };
    if ticks_per_beat == 0 {
        return Err(damaged("its beat has no length"));
    }
    let events = |track| timed(track, ticks_per_beat);
    let metres = Metres::of(file.tracks.iter().flat_map(|track| events(track)));
    let mut score = Score::default();
    for (index, track) in file.tracks.iter().enumerate() {
        read_track(index, events(track), &metres, &mut score)?;
    }

    let mut fields = Fields::default();
    let mut texts = Vec::new();
    for (event, words) in file.tracks.iter().flatten().filter_map(|event| Some((event, words(event)?))) {
        let words = String::from_utf8_lossy(words);
        match event.kind {
            TrackEventKind::Meta(MetaMessage::Lyric(_)) => fields.privacy.title(&words),
            _ => fields.privacy.text(&words),
        }
        texts.push(words);
    }
    fields.privacy.verdict().map_err(|error| ReadError { line: None, ..error })?;
    for words in &texts {
        for (key, value) in words.lines().filter_map(text::header) {
            if let Some(field) = Field::named(key) {
                fields.set_header(field, value).map_err(|error| fields.privacy.guard(error))?;
            }
        }
    }
    fields.dialect = Some(Dialect::Midi);
    fields.piece(name, hints, |hints| score.read(Dialect::Midi, hints))
}

fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("this MIDI file is damaged: {cause}"))
}

/// The parser stops quietly at the first fault, which would pass half a melody off as the whole.
fn parse(bytes: &[u8]) -> Result<Smf<'_>, ReadError> {
    // The parser overflows on a frame rate of -128, in any header that it meets.
    if bytes.windows(13).any(|header| header.starts_with(MAGIC) && header[12] == 0x80) {
        return Err(damaged("its frame rate is not a known one"));
    }
    let file = Smf::parse(bytes).map_err(damaged)?;
    let promised = bytes.get(10..12).map_or(0, |count| usize::from(count[0]) << 8 | usize::from(count[1]));
    let is_whole = |track: &Vec<TrackEvent>| {
        track.last().is_some_and(|event| event.kind == TrackEventKind::Meta(MetaMessage::EndOfTrack))
    };
    if file.tracks.len() < promised || !file.tracks.iter().all(is_whole) {
        return Err(damaged("a track is missing or cut short"));
    }
    if file.header.format == midly::Format::Sequential && file.tracks.len() > 1 {
        return Err(ReadError::new("this MIDI file holds several separate pieces (format 2): save one to a file"));
    }
    Ok(file)
}

fn timed<'a>(track: &'a [TrackEvent<'a>], ticks_per_beat: i64) -> impl Iterator<Item = (i64, TrackEventKind<'a>)> {
    track.iter().scan(0, move |ticks, event| {
        *ticks = MAX_TICKS.min(*ticks + i64::from(event.delta.as_int()));
        Some((*ticks * BEAT / ticks_per_beat, event.kind))
    })
}

fn words<'a>(event: &TrackEvent<'a>) -> Option<&'a [u8]> {
    use MetaMessage::{Copyright, CuePoint, InstrumentName, Lyric, Marker, Text, TrackName};
    let TrackEventKind::Meta(meta) = event.kind else { return None };
    match meta {
        Text(words)
        | Copyright(words)
        | TrackName(words)
        | InstrumentName(words)
        | Lyric(words)
        | Marker(words)
        | CuePoint(words) => Some(words),
        _ => None,
    }
}

fn read_track<'a>(
    track: usize,
    events: impl Iterator<Item = (i64, TrackEventKind<'a>)>,
    metres: &Metres,
    score: &mut Score,
) -> Result<(), ReadError> {
    // For each channel and key: its strikes, as a time and a place in the track, and the times of its releases.
    let mut keys = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    let mut track_end = 0;
    for (order, (time, kind)) in events.enumerate() {
        track_end = time;
        let TrackEventKind::Midi { channel, message } = kind else { continue };
        let (MidiMessage::NoteOn { key, vel } | MidiMessage::NoteOff { key, vel }) = message else { continue };
        let (strikes, releases) = keys.entry((usize::from(channel.as_int()), key.as_int())).or_default();
        match message {
            MidiMessage::NoteOn { .. } if vel > 0 => strikes.push((time, order)),
            _ => releases.push(time),
        }
    }
    let mut sounds = Vec::new();
    for (&(channel, key), (strikes, releases)) in keys.iter().filter(|((channel, _), _)| *channel != DRUMS) {
        let mut note = Note::new(key as i8 - MIDDLE_C, Boundary::None);
        note.accidental = ACCIDENTALS[note.class()];
        for (index, &(start, order)) in strikes.iter().enumerate() {
            // Programs differ on the order of a strike and a release at one instant, so they are paired by count.
            let is_paired = strikes.len() == releases.len();
            let release = releases.get(if is_paired { index } else { releases.partition_point(|&time| time <= start) });
            let again = strikes.get(index + 1).map_or(track_end, |next| next.0);
            let end = release.map_or(again, |&time| time.clamp(start, again));
            let (bar, in_bar) = metres.place(start);
            sounds.push((order, Sound { part: (track, channel), start, end, bar, in_bar, note }));
        }
    }
    // A note of no length at the start of another is its grace note. Going backwards meets the main note first.
    sounds.sort_unstable_by_key(|(order, sound)| Reverse((sound.part, sound.start, sound.end > sound.start, *order)));
    for (_, sound) in sounds {
        let is_led = |main: &&mut Sound| (main.part, main.start) == (sound.part, sound.end) && main.end > main.start;
        match score.sounds.last_mut().filter(|_| sound.end == sound.start).filter(is_led) {
            Some(main) => _ = main.note.grace.get_or_insert(sound.note.pitch),
            None => score.push(sound)?,
        }
    }
    Ok(())
}

/// For each time signature: when it starts, its first bar's number, and the length of its bars.
struct Metres(Vec<(i64, i64, i64)>);

impl Metres {
    fn of<'a>(events: impl Iterator<Item = (i64, TrackEventKind<'a>)>) -> Self {
        let signatures = events.filter_map(|(time, kind)| match kind {
            TrackEventKind::Meta(MetaMessage::TimeSignature(count, power @ 0..=6, ..)) if count > 0 => {
                Some((time, (4 * BEAT * i64::from(count)) >> power))
            }
            _ => None,
        });
        let mut metres = vec![(0, 1, 4 * BEAT)];
        for (time, length) in signatures.collect::<BTreeMap<_, _>>() {
            let (since, bar, before) = metres[metres.len() - 1];
            metres.push((time, bar + (time - since + before - 1) / before, length));
        }
        Self(metres)
    }

    /// The bar that a note falls in, and its time in that bar, which is below zero if it is played early.
    fn place(&self, time: i64) -> (i64, i64) {
        let (since, bar, length) = self.0[self.0.partition_point(|metre| metre.0 <= time + SLACK) - 1];
        let bars = (time + SLACK - since) / length;
        (bar + bars, time - since - bars * length)
    }
}
