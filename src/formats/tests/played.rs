//! MIDI as instruments send it.

use super::*;
use crate::Visibility;

/// A time in milliseconds, and the bytes of an event.
type Event = (u32, Vec<u8>);

/// One track, whose tick is a millisecond at the default tempo.
fn recording(mut events: Vec<Event>) -> Vec<u8> {
    events.sort_by_key(|event| event.0);
    let (mut track, mut now) = (Vec::new(), 0);
    for (time, bytes) in events {
        let delta = time - std::mem::replace(&mut now, time);
        track.extend([(delta >> 7) as u8 | 0x80, (delta & 0x7f) as u8].into_iter().chain(bytes));
    }
    track.extend([0, 0xff, 0x2f, 0]);
    [&b"MThd\0\0\0\x06\0\0\0\x01\x01\xf4MTrk"[..], &(track.len() as u32).to_be_bytes(), &track].concat()
}

fn key(channel: u8, (start, length, key): (u32, u32, u8)) -> [Event; 2] {
    [(start, vec![0x90 | channel, key, 64]), (start + length, vec![0x80 | channel, key, 0])]
}

fn keys(notes: &[(u32, u32, u8)]) -> Vec<Event> {
    notes.iter().flat_map(|&note| key(0, note)).collect()
}

fn control(channel: u8, pairs: &[[u8; 2]]) -> Vec<Event> {
    pairs.iter().map(|&[controller, value]| (0, vec![0xb0 | channel, controller, value])).collect()
}

/// A share of the whole range, from -1 to 1.
fn bend(channel: u8, time: u32, share: f64) -> Event {
    let value = (8192.0 + 8191.0 * share) as u16;
    (time, vec![0xe0 | channel, (value & 0x7f) as u8, (value >> 7) as u8])
}

/// The notes, each after its grace note's pitch in braces.
fn heard(events: Vec<Event>) -> String {
    let piece = piece("a.mid", recording(events));
    let names = piece.melody().names();
    let graces = piece.melody().notes.iter().map(|note| note.grace.map(|it| format!("{{{it}}}")).unwrap_or_default());
    graces.zip(names.split(' ')).map(|(grace, name)| grace + name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_kan_never_replaces_its_note() {
    for (lead, length) in [(10, 30), (20, 80), (30, 30), (40, 25), (60, 150), (75, 70), (0, 50)] {
        for (kan, expected) in [(65, "S {5}G P"), (62, "S {2}G P")] {
            let notes = [(0, 480, 60), (500 - lead, length, kan), (500, 520, 64), (1000, 400, 67)];
            assert_eq!(heard(keys(&notes)), expected, "{lead} {length}");
        }
    }
    assert_eq!(heard(keys(&[(0, 400, 60), (450, 60, 67), (475, 60, 65), (500, 500, 64)])), "S {5}G");
    // The quick notes of a taan are all notes.
    assert_eq!(heard(keys(&[(0, 70, 60), (70, 70, 62), (140, 70, 64), (210, 70, 65), (280, 900, 67)])), "S R G m P");
}

#[test]
fn keys_may_overlap_and_a_drone_may_be_held() {
    assert_eq!(heard(keys(&[(0, 660, 60), (500, 140, 62), (625, 500, 64), (1100, 500, 66)])), "S R G M");
    let mut notes: Vec<_> = (0..12).map(|at| (at * 300, 310, 60 + at as u8)).collect();
    notes[3].1 = 800;
    let scale = "S r R g G m M P d D n N";
    assert_eq!(heard(keys(&notes)), scale);
    notes.extend([(0, 3600, 48), (3, 3600, 55)]);
    assert_eq!(heard(keys(&notes)), scale);
    assert_eq!(piece("a.mid", recording(keys(&notes))).reading.notices[0].message, "a drone was left out");
}

#[test]
fn a_bend_that_is_held_is_a_note() {
    let with = |bends: Vec<Event>| heard([bends, keys(&[(0, 1500, 64)])].concat());
    assert_eq!(with(vec![bend(0, 0, -0.5)]), "g");
    assert_eq!(with(vec![bend(0, 0, 0.15)]), "G");
    assert_eq!(with(vec![bend(0, 700, 0.5), bend(0, 1480, 0.0)]), "G m");
    assert_eq!(with(vec![bend(0, 0, -1.0), bend(0, 60, 0.0)]), "G");
    assert_eq!(with([control(0, &[[101, 0], [100, 0], [6, 12]]), vec![bend(0, 0, 0.25)]].concat()), "P");
    let glide = (0..=50).map(|step| bend(0, 400 + 10 * step, f64::from(step) / 50.0));
    assert_eq!(with(glide.collect()), "G M");
    let vibrato = (0..150).map(|step| bend(0, 10 * step, 0.4 * (f64::from(step) * 0.35).sin()));
    assert_eq!(with(vibrato.collect()), "G");
}

#[test]
fn channels_are_parts_or_drums_as_they_are_set_up() {
    let each_its_own = || (0..12).flat_map(|at| key(1 + at, (u32::from(at) * 500, 550, 60 + at))).collect::<Vec<_>>();
    let zone = control(0, &[[101, 0], [100, 6], [6, 15]]);
    assert_eq!(heard(each_its_own()), "S r R g G m M P d D n N");
    assert_eq!(heard([zone, vec![bend(9, 0, 0.25)], each_its_own()].concat()), "S r R g G m M P d' D n N");
    let tune = |channel| [(0, 500, 60), (500, 500, 62), (1000, 500, 64)].map(|note| key(channel, note)).concat();
    let drums = |channel| [(0, 50, 80), (200, 50, 81), (700, 50, 75)].map(|note| key(channel, note)).concat();
    assert_eq!(heard([control(10, &[[0, 120]]), tune(0), drums(10), drums(9)].concat()), "S R G");
    assert_eq!(heard([control(9, &[[0, 121]]), tune(9)].concat()), "S R G");
}

#[test]
fn all_notes_off_ends_a_note() {
    let note = |at: u32| [(500 * at, vec![0x90, 60 + at as u8, 64]), (500 * at + 490, vec![0xb0, 123, 0])];
    assert_eq!(heard((0..4).flat_map(note).collect()), "S r R g");
}

#[test]
fn wrappers_and_old_encodings_keep_their_words() {
    let midi = recording([vec![(0, b"\xff\x03\x0dTitle: Pri\xe8re".to_vec())], keys(&[(0, 500, 60)])].concat());
    assert_eq!(piece("a.kar", &midi).title.as_deref(), Some("Prière"));
    let length = (midi.len() as u32).to_le_bytes();
    let riff =
        [&b"RIFF\0\0\0\0RMIDdata"[..], &length, &midi, b"LIST\x18\0\0\0INFOICMT\x0d\0\0\0Do not share\0"].concat();
    let piece = piece("a.rmi", riff);
    assert_eq!((piece.melody().names(), piece.visibility), ("S".into(), Visibility::Private));
}
