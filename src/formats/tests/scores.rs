use midly::{MetaMessage, MidiMessage, TrackEvent, TrackEventKind};

use super::*;
use crate::{Boundary, Note};

/// A start, a length and a key, at 96 ticks to the beat.
type Played = (u32, u32, u8);

pub(super) fn midi(tracks: &[&[Played]]) -> Vec<u8> {
    midi_saying("", tracks)
}

/// Track `n` plays on channel `n`. Notes are struck before others are released at the same tick.
pub(super) fn midi_saying(words: &str, tracks: &[&[Played]]) -> Vec<u8> {
    let mut file = midly::Smf::new(midly::Header::new(midly::Format::Parallel, midly::Timing::Metrical(96.into())));
    for (channel, notes) in tracks.iter().enumerate() {
        let mut keys: Vec<_> =
            notes.iter().flat_map(|&(at, length, key)| [(at, key, 64), (at + length, key, 0)]).collect();
        keys.sort_by_key(|&(at, _, velocity)| (at, velocity == 0));
        let meta = |message| TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(message) };
        let mut track = vec![meta(MetaMessage::Text(words.as_bytes()))];
        let mut now = 0;
        for (at, key, velocity) in keys {
            let message = MidiMessage::NoteOn { key: key.into(), vel: velocity.into() };
            let kind = TrackEventKind::Midi { channel: (channel as u8).into(), message };
            track.push(TrackEvent { delta: (at - std::mem::replace(&mut now, at)).into(), kind });
        }
        track.push(meta(MetaMessage::EndOfTrack));
        file.tracks.push(track);
    }
    let mut bytes = Vec::new();
    file.write_std(&mut bytes).unwrap();
    bytes
}

/// Quarter notes such as `Bb4`, with `r` for a rest, `|` for a bar and `<` to go back two beats into a second voice.
/// Before a note, `~` ends a tie, `+` adds to a chord and `^` is a grace note.
pub(super) fn musicxml(metadata: &str, music: &str) -> String {
    let mut voice = 1;
    let element = |word: &str| {
        let name = word.trim_start_matches(['~', '+', '^']);
        let kind = match word.as_bytes()[0] {
            b'|' => {
                voice = 1;
                return "</measure><measure>".to_owned();
            }
            b'r' => return "<note><rest/><duration>2</duration></note>".to_owned(),
            b'<' => {
                voice += 1;
                return "<backup><duration>4</duration></backup>".to_owned();
            }
            b'^' => "<grace/>",
            b'+' => "<chord/><duration>2</duration>",
            b'~' => "<duration>2</duration><tie type='stop'/>",
            _ => "<duration>2</duration>",
        };
        let (step, alter, octave) =
            (&name[..1], name.matches('#').count() as i8 - name.matches('b').count() as i8, &name[name.len() - 1..]);
        format!(
            "<note><pitch><step>{step}</step><alter>{alter}</alter><octave>{octave}</octave></pitch>{kind}<voice>{voice}</voice></note>\n"
        )
    };
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<!DOCTYPE score-partwise SYSTEM 'partwise.dtd'>\n<score-partwise>\
         <identification>{metadata}</identification><part><measure><attributes><divisions>2</divisions></attributes>\n\
         {}</measure></part></score-partwise>",
        music.split(' ').map(element).collect::<String>()
    )
}

fn rhythm(piece: &Piece) -> Vec<(u16, Boundary)> {
    piece.melody().notes.iter().map(|note| (note.length, note.boundary)).collect()
}

const TUNE: &[Played] = &[(0, 96, 59), (96, 48, 62), (144, 48, 62), (192, 180, 64), (382, 96, 66), (672, 96, 72)];

#[test]
fn midi_keeps_beats_bars_and_rests() {
    use Boundary::{Beat, None, Phrase, Vibhag};
    let piece = piece("a.mid", midi(&[TUNE]));
    assert_eq!(piece.melody().names(), "N, R R G M S'");
    assert_eq!(rhythm(&piece), [(24, Phrase), (12, Beat), (12, None), (48, Beat), (24, Vibhag), (24, Phrase)]);
}

#[test]
fn a_midi_note_of_no_length_is_a_grace_note() {
    let bytes = midi(&[&[(0, 96, 60), (96, 0, 65), (96, 96, 64), (192, 96, 65)]]);
    // Its release may even come before its strike.
    let at = bytes.windows(3).position(|event| event == [96, 65, 64]).unwrap();
    let release = at + bytes[at..].windows(2).position(|event| event == [65, 0]).unwrap();
    let mut swapped = bytes.clone();
    swapped.swap(at + 2, release + 1);
    for bytes in [bytes, swapped] {
        let notes: Vec<_> = piece("a.mid", bytes).melody().notes.iter().map(|note| (note.grace, note.pitch)).collect();
        assert_eq!(notes, [(None, 0), (Some(5), 4), (None, 5)]);
    }
}

#[test]
fn scores_need_a_tonic_or_a_chant_tradition() {
    let [Entry::Bad(error)] = &entries_with("a.mid", midi(&[TUNE]), &Hints::default())[..] else { panic!() };
    assert!(error.message.contains("tonic"));
    assert_eq!(piece("a.mid", midi_saying("tonic: B3", &[TUNE])).melody().names(), "S g g m P r'");
    assert_eq!(piece("a.mid", midi_saying("mode: 6", &[&[(0, 96, 65), (96, 96, 70)]])).melody().names(), "F4 Bb4");
    let chant = musicxml("<miscellaneous-field name='mode'>6</miscellaneous-field>", "F4 Bb4 F#4");
    assert_eq!(piece("a.xml", chant).melody().names(), "F4 Bb4 F#4");
}

#[test]
fn drones_drums_doublings_and_chords_leave_the_tune() {
    let names = |tracks: &[&[Played]]| piece("a.mid", midi(tracks)).melody().names();
    let below: Vec<_> = TUNE.iter().map(|&(at, length, key)| (at, length, key - 12)).collect();
    let legato: Vec<_> = TUNE.iter().map(|&(at, length, key)| (at, length + 12, key)).collect();
    let mut band: [&[Played]; 10] = [&[]; 10];
    (band[0], band[1], band[9]) = (&[(0, 800, 72), (0, 800, 55)], TUNE, &[(0, 9, 80), (50, 9, 81), (99, 9, 82)]);
    for tracks in
        [&band[..], &[&below, TUNE], &[TUNE, TUNE], &[&[TUNE, &below].concat()], &[&legato], &[&TUNE[..4], &TUNE[4..]]]
    {
        assert_eq!(names(tracks), "N, R R G M S'", "{tracks:?}");
    }
}

#[test]
fn voices_that_move_apart_are_refused() {
    let bass: &[Played] = &[(0, 192, 48), (192, 192, 53), (384, 192, 55)];
    refused("a.mid", midi(&[TUNE, bass]), "several voices");
    refused("a.mid", midi(&[&[TUNE, bass].concat()]), "several voices");
    refused("a.xml", musicxml("", "G4 A4 < C4 D4 | B4 r < E4 F4"), "by bar 2");
}

#[test]
fn a_midi_file_cut_short_is_refused() {
    let whole = midi(&[TUNE, TUNE]);
    // The last byte is only the zero length of the end mark.
    (4..whole.len() - 1).for_each(|length| _ = refused("a.mid", &whole[..length], "damaged"));
}

#[test]
fn a_midi_header_without_a_usable_beat_is_refused() {
    for (timing, cause) in [([0x80, 4], "frame rate"), ([0, 0], "no length")] {
        let mut bytes = midi(&[TUNE]);
        bytes[12..14].copy_from_slice(&timing);
        refused("a.mid", bytes, cause);
    }
}

#[test]
fn musicxml_has_ties_rests_grace_notes_and_chords() {
    use Boundary::{Beat, Phrase, Vibhag};
    let tune = piece("a.xml", musicxml("", "C4 ^F4 Eb4 | ~Eb4 Eb4 r G3 +G4 | B#4"));
    assert_eq!(tune.melody().names(), "S g g P S'");
    assert_eq!(rhythm(&tune), [(24, Phrase), (48, Beat), (24, Vibhag), (24, Phrase), (24, Vibhag)]);
    assert_eq!(tune.melody().notes[1].grace, Some(5));
    assert_eq!(piece("a.xml", musicxml("", "G4 A4 < C4 D4 | B4 C5 < E4 F4")).melody().names(), "P D N S'");
}

#[test]
fn musicxml_is_read_at_sounding_pitch() {
    let chant = |music, attributes: &str| {
        let score = musicxml("<miscellaneous-field name='mode'>6</miscellaneous-field>", music);
        piece("a.xml", score.replace("</attributes>", &format!("{attributes}</attributes>"))).melody().clone()
    };
    let clarinet = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>";
    assert_eq!(chant("D4 F#4 C5 G#4", clarinet).names(), "C4 E4 Bb4 F#4");
    let guitar = "<transpose><chromatic>0</chromatic><octave-change>-1</octave-change></transpose>";
    assert_eq!(chant("D5 Bb4", guitar).names(), "D4 Bb3");
    assert_eq!(chant("F##4 E##4 Bbb4", "").names(), "G4 F#4 A4");
    let small = chant("^C4 D4 ^G4 ^F4 E4 ^D4", "");
    assert_eq!(small.names(), "C4 D4 G4 F4 E4 D4");
    assert!(small.notes.iter().map(|note| note.liquescent).eq([true, false, true, true, false, true]));
}

#[test]
fn slashes_are_no_notes() {
    let slashed = |music| musicxml("", music).replace("<tie type='stop'/>", "<notehead>slash</notehead>");
    assert_eq!(piece("a.xml", slashed("C4 ~B4 ~E4 G4")).melody().names(), "S G P");
    let passage = "<measure><attributes><measure-style><slash type='start'/></measure-style></attributes><note>";
    assert_eq!(piece("a.xml", slashed("C4 G4 | ~E4").replace("<measure><note>", passage)).melody().names(), "S P");
}

#[test]
fn musicxml_may_be_timewise_or_in_the_encoding_that_it_declares() {
    let score = musicxml("<source>Pri\u{e8}re</source>", "C4 D4");
    let latin: Vec<_> = score.replace("UTF-8", "ISO-8859-1").chars().map(|c| c as u8).collect();
    assert_eq!(piece("a.xml", latin).source.as_deref(), Some("Prière"));
    let timewise =
        score.replace("<part><measure>", "<measure><part>").replace("</measure></part>", "</part></measure>");
    assert_eq!(piece("a.xml", timewise.replace("partwise", "timewise")).melody().names(), "S R");
}

#[test]
fn musicxml_faults_are_placed() {
    assert_eq!(refused("a.xml", musicxml("", "C4 H4"), "H4").line, Some(5));
    refused("a.xml", musicxml("", "C4").replace("<alter>0", "<alter>0.5"), "quarter tone");
    refused("a.xml", musicxml("", "C4").replace("<divisions>2", "<divisions>0"), "<divisions>");
    refused("a.xml", musicxml("", "r r"), "no notes");
}

#[test]
fn any_single_line_reads_back_from_midi() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..200 {
        let mut now = 0;
        let play = |_| {
            // Anything shorter may be a kan.
            let length = 4 * random.random_range(4..50);
            now += length;
            (now - length, length, random.random_range(57..64))
        };
        let played: Vec<Played> = (0..30).map(play).collect();
        let read = piece("a.mid", midi(&[&played]));
        let back = |note: &Note| (4 * u32::from(note.length), (note.pitch + 60) as u8);
        let wanted: Vec<_> = played.iter().map(|&(_, length, key)| (length, key)).collect();
        assert_eq!(read.melody().notes.iter().map(back).collect::<Vec<_>>(), wanted);
    }
}
