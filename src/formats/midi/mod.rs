//! Standard MIDI files, as a sequencer writes them or as they are played live.

mod channels;
mod playing;
mod time;

use std::borrow::Cow;
use std::collections::BTreeMap;

use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

use self::channels::Channels;
use self::time::Clock;
use super::fields::{Field, Fields};
use super::privacy::Privacy;
use super::score::{BEAT, Part, Score, Sound};
use super::stream;
use crate::notation::{Dialect, Hints, ReadError};
use crate::{Boundary, Note, Piece};

const MAGIC: &[u8] = b"MThd";
const MIDDLE_C: i32 = 60;
/// MIDI has no spelling, so the black keys are taken as C♯, E♭, F♯, A♭ and B♭.
const ACCIDENTALS: [i8; 12] = [0, 1, 0, -1, 0, 0, 1, 0, -1, 0, -1, 0];
/// Far past any music, and small enough that times cannot overflow.
const MAX_TICKS: i64 = 1 << 40;
/// The most pitch bends, counting each once for every key that is down.
const MAX_BENDS: usize = 20_000_000;

/// Whether a file starts as MIDI does, bare or in a RIFF wrapper.
pub(super) fn is_evident(start: &[u8]) -> bool {
    start.starts_with(MAGIC) || start.starts_with(b"RIFF") && start.get(8..12) == Some(b"RMID")
}

struct Event<'a> {
    time: i64,
    track: usize,
    kind: TrackEventKind<'a>,
}

pub(super) fn read(name: &str, bytes: &[u8], hints: &Hints) -> Result<Piece, ReadError> {
    let (midi, wrapper) = unwrapped(bytes);
    let events = timed(&parse(midi)?)?;
    let mut fields = Fields::under(Privacy::new(hints));
    // A RIFF wrapper has a copyright and comments of its own, between binary lengths.
    let mut texts: Vec<_> = wrapper.iter().flat_map(|part| part.split(|&byte| byte == 0)).map(words).collect();
    texts.iter().for_each(|text| fields.privacy.text(text));
    let mut lyrics = String::new();
    for event in &events {
        use MetaMessage::{Copyright, CuePoint, InstrumentName, Lyric, Marker, Text, TrackName};
        let TrackEventKind::Meta(meta) = event.kind else { continue };
        let (Text(text) | Copyright(text) | TrackName(text) | InstrumentName(text) | Lyric(text) | Marker(text)
        | CuePoint(text)) = meta
        else {
            continue;
        };
        // Karaoke opens its title and its remarks with `@T` and `@I`.
        let text = words(text.strip_prefix(b"@T").or(text.strip_prefix(b"@I")).unwrap_or(text));
        if matches!(meta, Lyric(_)) {
            fields.privacy.title(&text);
            lyrics.push_str(&text);
        } else {
            fields.privacy.text(&text);
        }
        texts.push(text);
    }
    fields.privacy.title(&lyrics);
    fields.privacy.verdict().map_err(|error| ReadError { line: None, ..error })?;
    for (key, value) in texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.split_once([':', '：'])) {
        if let Some(field) = Field::named(key).filter(|_| key.trim_start().starts_with(char::is_alphabetic)) {
            fields.set_header(field, value).map_err(|error| fields.privacy.guard(error))?;
        }
    }
    fields.dialect = Some(Dialect::Midi);
    fields.piece(name, hints, |hints| score(&events)?.read(Dialect::Midi, hints))
}

/// A text event states no encoding, and some programs end it with a zero.
fn words(bytes: &[u8]) -> Cow<'_, str> {
    stream::whole(bytes.strip_suffix(b"\0").unwrap_or(bytes), stream::WESTERN)
}

fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("this MIDI file is damaged: {cause}"))
}

/// The MIDI data, and what a RIFF wrapper has before and after it.
fn unwrapped(bytes: &[u8]) -> (&[u8], [&[u8]; 2]) {
    let (before, rest) = bytes.split_at(bytes.windows(MAGIC.len()).position(|it| it == MAGIC).unwrap_or(0));
    let length = before.last_chunk().map_or(rest.len(), |&length| u32::from_le_bytes(length) as usize);
    let (midi, after) = rest.split_at(length.min(rest.len()));
    (midi, [before, after])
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

/// The events of all the tracks, in order, since one track may set up the channel that another plays on.
fn timed<'a>(file: &Smf<'a>) -> Result<Vec<Event<'a>>, ReadError> {
    let (ticks_per_beat, has_tempo) = match file.header.timing {
        Timing::Metrical(ticks) => (i64::from(ticks.as_int()), true),
        // Time code has no beats, so they are taken at MIDI's default of two a second.
        Timing::Timecode(rate, ticks) => (i64::from(rate.as_int()) * i64::from(ticks) / 2, false),
    };
    if ticks_per_beat == 0 {
        return Err(damaged("its beat has no length"));
    }
    let mut events = Vec::new();
    for (track, its_events) in file.tracks.iter().enumerate() {
        let mut ticks = 0;
        for &TrackEvent { delta, kind } in its_events {
            ticks = MAX_TICKS.min(ticks + i64::from(delta.as_int()));
            if has_tempo || !matches!(kind, TrackEventKind::Meta(MetaMessage::Tempo(_))) {
                events.push(Event { time: ticks * BEAT / ticks_per_beat, track, kind });
            }
        }
    }
    events.sort_by_key(|event| event.time);
    Ok(events)
}

/// What one key of one channel did on one track.
#[derive(Default)]
struct Key {
    /// Each with its place among the events, and its part unless it is a drum.
    strikes: Vec<(i64, usize, Option<Part>)>,
    releases: Vec<i64>,
}

fn score(events: &[Event]) -> Result<Score, ReadError> {
    let clock = Clock::of(events.iter().filter_map(|event| match event.kind {
        TrackEventKind::Meta(meta) => Some((event.time, meta)),
        _ => None,
    }));
    let messages = || {
        events.iter().filter_map(|event| match event.kind {
            TrackEventKind::Midi { channel, message } => {
                Some((event.time, event.track, usize::from(channel.as_int()), message))
            }
            _ => None,
        })
    };
    let strikes = messages().filter(|(.., message)| matches!(message, MidiMessage::NoteOn { vel, .. } if *vel > 0));
    let mut channels =
        Channels::new(&strikes.map(|(time, track, channel, _)| (time, track, channel)).collect::<Vec<_>>());
    let mut keys = BTreeMap::<_, Key>::new();
    // For each channel: its bend in cents from each time on, and the times at which all its notes are ended.
    let mut bends: [_; 16] = std::array::from_fn(|_| vec![(0, 0)]);
    let mut silences: [Vec<i64>; 16] = Default::default();
    for (order, (time, track, channel, message)) in messages().enumerate() {
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                let strike = (time, order, channels.part(track, channel));
                keys.entry((track, channel, key.as_int())).or_default().strikes.push(strike);
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                keys.entry((track, channel, key.as_int())).or_default().releases.push(time);
            }
            MidiMessage::Controller { controller, .. } if matches!(controller.as_int(), 120 | 123..) => {
                silences[channel].push(time);
            }
            _ => {
                channels.take(channel, message);
                for (channel, bends) in bends.iter_mut().enumerate() {
                    if bends[bends.len() - 1].1 != channels.cents(channel) {
                        bends.push((time, channels.cents(channel)));
                    }
                }
            }
        }
    }

    let track_ends: BTreeMap<_, _> = events.iter().map(|event| (event.track, event.time)).collect();
    let (mut sounds, mut bends_read) = (Vec::new(), 0);
    for (&(track, channel, key), Key { strikes, releases }) in &keys {
        for (index, &(start, order, part)) in strikes.iter().enumerate() {
            let Some(part) = part else { continue };
            let after = |times: &[i64]| times.get(times.partition_point(|&time| time <= start)).copied();
            // Programs differ on the order of a strike and a release at one instant, so they are paired by count.
            let release = if strikes.len() == releases.len() { Some(releases[index]) } else { after(releases) };
            let again = strikes.get(index + 1).map_or(track_ends[&track], |next| next.0);
            let end = release.or_else(|| after(&silences[channel])).map_or(again, |time| time.clamp(start, again));

            let bends = &bends[channel];
            let first = bends.partition_point(|bend| bend.0 <= start) - 1;
            let bends = &bends[first..bends.partition_point(|bend| bend.0 < end).max(first + 1)];
            bends_read += bends.len();
            if bends_read > MAX_BENDS {
                return Err(ReadError::new(format!("a MIDI file may bend its notes at most {MAX_BENDS} times")));
            }
            let pitches = playing::held_pitches(bends, start, end, &clock);
            for (index, &(start, semitones)) in pitches.iter().enumerate() {
                let pitch = (i32::from(key) + semitones - MIDDLE_C).clamp(i8::MIN.into(), i8::MAX.into());
                let mut note = Note::new(pitch as i8, Boundary::None);
                note.accidental = ACCIDENTALS[note.class()];
                let (end, (bar, in_bar)) = (pitches.get(index + 1).map_or(end, |next| next.0), clock.place(start));
                sounds.push((order, Sound { part, start, end, bar, in_bar, note }));
            }
            Score::check_size(sounds.len())?;
        }
    }
    sounds.sort_unstable_by_key(|(order, sound)| (sound.part, sound.start, sound.end, *order));
    let sounds: Vec<_> = sounds.into_iter().map(|(_, sound)| sound).collect();
    let parts = sounds.chunk_by(|one, next| one.part == next.part);
    Ok(Score { sounds: parts.flat_map(|part| playing::attach_kans(part, &clock)).collect(), ..Score::default() })
}
