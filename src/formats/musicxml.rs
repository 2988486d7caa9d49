//! MusicXML, at sounding pitch, with repeats played once.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::fields::{Field, Fields};
use super::score::{BEAT, Score, Sound};
use super::xml::{self, child, children};
use crate::melody::WHITE_KEYS;
use crate::notation::{Dialect, Hints, ReadError, Tonic};
use crate::{Boundary, Note, Piece, Tradition};

/// The longest note or rest, in beats.
const MAX_BEATS: f64 = 10_000.0;

pub(super) fn read<'a>(
    name: &str,
    root: Node<'a, '_>,
    mut fields: Fields<'a>,
    hints: &Hints,
) -> Result<Piece, ReadError> {
    let metadata = root
        .children()
        .filter(|&node| !xml::is(node, "part") && !xml::is(node, "measure"))
        .flat_map(|node| node.descendants());
    for node in metadata {
        let field = match node.tag_name().name() {
            "work-title" => Some(Field::Title),
            "movement-title" => Some(Field::Incipit),
            "source" => Some(Field::Source),
            "miscellaneous-field" => node.attribute("name").and_then(Field::named),
            _ => None,
        };
        field.map_or(Ok(()), |field| xml::set(&mut fields, field, node))?;
    }
    fields.dialect = Some(Dialect::MusicXml);
    fields.piece(name, hints, |hints| {
        let (mut score, mut parts) = (Score::default(), BTreeMap::new());
        let is_chant = hints.tradition == Some(Tradition::Chant);
        // A score has measures in parts, or parts in measures.
        let partwise = children(root, "part")
            .enumerate()
            .flat_map(|(index, part)| children(part, "measure").map(move |measure| (index, measure)));
        let timewise = children(root, "measure").flat_map(|measure| children(measure, "part").enumerate());
        for (index, measure) in partwise.chain(timewise) {
            let part =
                parts.entry(index).or_insert_with(|| Part { index, is_chant, divisions: 1.0, ..Part::default() });
            part.read_measure(measure, &mut score)?;
        }
        score.read(Dialect::MusicXml, hints)
    })
}

#[derive(Default)]
struct Part<'a> {
    index: usize,
    is_chant: bool,
    /// The semitones and the staff positions from the written pitch to the sounding one.
    transposition: (i8, i8),
    in_slashes: bool,
    /// The file's units of time in a beat.
    divisions: f64,
    bar: i64,
    /// In beats, as are `now` and `chord_start`.
    bar_start: f64,
    now: f64,
    chord_start: f64,
    /// Each voice's number, and the grace note that is waiting for its next main note.
    voices: BTreeMap<&'a str, (usize, Option<i8>)>,
    /// The last sound of each pitch, which a tie may lengthen.
    latest: BTreeMap<i8, usize>,
}

impl<'a> Part<'a> {
    fn read_measure(&mut self, measure: Node<'a, '_>, score: &mut Score) -> Result<(), ReadError> {
        self.bar += 1;
        self.bar_start = self.now;
        let mut end = self.now;
        for node in measure.children() {
            match node.tag_name().name() {
                "attributes" => self.read_attributes(node)?,
                "backup" => self.now = self.bar_start.max(self.now - self.duration(node)?),
                "forward" => self.now += self.duration(node)?,
                "note" => self.read_note(node, score)?,
                _ => {}
            }
            end = end.max(self.now);
        }
        self.now = end;
        Ok(())
    }

    fn read_attributes(&mut self, node: Node) -> Result<(), ReadError> {
        self.divisions = number(node, "divisions", 1e-3..=1e9)?.unwrap_or(self.divisions);
        if let Some(transpose) = child(node, "transpose") {
            let whole = |name, most: f64| Ok(libm::round(number(transpose, name, -most..=most)?.unwrap_or(0.0)) as i8);
            let semitones: Result<i8, ReadError> = whole("chromatic", 36.0);
            self.transposition = (semitones? + 12 * whole("octave-change", 3.0)?, whole("diatonic", 21.0)?);
        }
        for slash in children(node, "measure-style").flat_map(|style| children(style, "slash")) {
            self.in_slashes = slash.attribute("type") == Some("start");
        }
        Ok(())
    }

    /// A slash marks a beat to improvise or strum on. Outside a passage of them, it lies on the middle line or has no stem.
    fn is_slash(&self, note: Node, pitch: Node) -> bool {
        let on_middle_line = || (text(pitch, "step"), text(pitch, "octave")) == (Some("B"), Some("4"));
        text(note, "notehead") == Some("slash")
            && (self.in_slashes || text(note, "stem") == Some("none") || on_middle_line())
    }

    fn duration(&self, node: Node) -> Result<f64, ReadError> {
        let duration = number(node, "duration", 0.0..=MAX_BEATS * self.divisions)?;
        Ok(duration.ok_or_else(|| xml::error(node, "this has no <duration>"))? / self.divisions)
    }

    fn read_note(&mut self, node: Node<'a, '_>, score: &mut Score) -> Result<(), ReadError> {
        let has = |name| child(node, name).is_some();
        if !has("pitch") && !has("rest") && !has("unpitched") {
            return Err(xml::error(node, "this note has no <pitch> and is no <rest>"));
        }
        let duration = if has("grace") { 0.0 } else { self.duration(node)? };
        if !has("chord") {
            self.chord_start = self.now;
            self.now += duration;
        }
        let pitch = child(node, "pitch").filter(|&pitch| !has("cue") && !self.is_slash(node, pitch));
        let count = self.voices.len();
        let (voice, grace) = self.voices.entry(text(node, "voice").unwrap_or("1")).or_insert((count, None));
        let Some(pitch) = pitch else {
            *grace = None;
            return Ok(());
        };
        let mut note = spelled(pitch, self.transposition)?;
        if has("grace") && !self.is_chant {
            *grace = Some(note.pitch);
            return Ok(());
        }
        note.grace = grace.take();
        let ticks = |beats: f64| (beats * BEAT as f64 + 0.5) as i64;
        let (start, end) = (ticks(self.chord_start), ticks(self.chord_start + duration));
        let tied_from = self.latest.get(&note.pitch).map(|&index| &mut score.sounds[index]);
        if let Some(before) = tied_from.filter(|before| ends_tie(node) && (before.end - start).abs() <= 1) {
            before.end = end;
            return Ok(());
        }
        let lyric = child(node, "lyric").filter(|&lyric| child(lyric, "text").is_some());

        note.boundary = match lyric.map(|lyric| text(lyric, "syllabic")) {
            Some(Some("middle" | "end")) => Boundary::Syllable,
            Some(_) => Boundary::Word,
            None => Boundary::None,
        };
        note.liquescent = has("grace");
        let in_bar = start - ticks(self.bar_start);
        let sound = Sound { part: (self.index, *voice), start, end, bar: self.bar, in_bar, note };
        // Editions of chant write a liquescent as a grace note.
        if note.liquescent {
            score.liquescents.push(sound);
            return Ok(());
        }
        self.latest.insert(note.pitch, score.sounds.len());
        score.push(sound)
    }
}

/// `<tie>` is the sound and `<tied>` the sign. Some programs write only one.
fn ends_tie(note: Node) -> bool {
    let signs = children(note, "notations").flat_map(|notations| children(notations, "tied"));
    children(note, "tie").chain(signs).any(|tie| matches!(tie.attribute("type"), Some("stop" | "continue")))
}

fn spelled(pitch: Node, (semitones, positions): (i8, i8)) -> Result<Note, ReadError> {
    let name = format!("{}{}", text(pitch, "step").unwrap_or_default(), text(pitch, "octave").unwrap_or_default());
    let (2, Ok(Tonic::Pitch(natural))) = (name.len(), name.parse()) else {
        return Err(
            xml::error(pitch, "a pitch needs a <step> from A to G and an <octave> from 0 to 9").with_text(&name)
        );
    };
    let alter = number(pitch, "alter", -3.0..=3.0)?.unwrap_or(0.0);
    if (alter - libm::round(alter)).abs() > 0.4 {
        return Err(xml::error(pitch, "this quarter tone lies between two notes: write it as one of them"));
    }
    let note = Note::new((natural + libm::round(alter) as i8).saturating_add(semitones), Boundary::None);
    // The accidental is what the sounding letter lacks. A pitch that would need two is spelled from its neighbour.
    let written = WHITE_KEYS.iter().position(|&key| key == natural.rem_euclid(12)).unwrap_or_default() as i8;
    let letter = WHITE_KEYS[(written + positions).rem_euclid(7) as usize];
    let accidental = match (note.class() as i8 - letter + 6).rem_euclid(12) - 6 {
        single @ -1..=1 => single,
        _ if WHITE_KEYS.contains(&(note.class() as i8)) => 0,
        double => double.signum(),
    };
    Ok(Note { accidental, ..note })
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(child(node, name)?.text().unwrap_or_default().trim())
}

fn number(node: Node, name: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>, ReadError> {
    let Some(text) = text(node, name) else { return Ok(None) };
    let message = || format!("<{name}> must be a number from {} to {}", range.start(), range.end());
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.map(Some).ok_or_else(|| xml::error(node, message()).with_text(text))
}
