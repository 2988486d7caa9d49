//! A phrase that is typed into a search. It is too short to show its notation as a page does, but all of it is notes.

use super::{Dialect, Hints, ReadError, Tonic, gabc, read, volpiano};
use crate::melody::{Note, Notice, Tradition};

/// A major sixth, in semitones.
const UNLIKELY_LEAP: i8 = 9;

pub(crate) struct Phrase {
    pub(crate) notes: Vec<Note>,
    pub(crate) dialect: Dialect,
    /// The other dialect that its spelling allows.
    pub(crate) other_dialect: Option<Dialect>,
    /// False for names such as `D F G` or `N R G`, which say nothing of their octave.
    pub(crate) has_octaves: bool,
    pub(crate) notices: Vec<Notice>,
}

/// Reads a phrase as one tradition would. `is_movable` lets Western names do without a tonic.
pub(crate) fn read_phrase(
    text: &str,
    tradition: Tradition,
    hints: &Hints,
    is_movable: bool,
) -> Result<Phrase, ReadError> {
    let tonic = hints.tonic.or(is_movable.then_some(Tonic::Unknown));
    let hints = Hints { tradition: Some(tradition), strict: true, tonic, ..hints.clone() };
    let attempt = |text: &str, dialect: Option<Dialect>| {
        let reading = read(text, &Hints { dialect, ..hints.clone() })?;
        if !reading.passed_over.is_empty() {
            return Err(ReadError::new("a line of the phrase is not notes"));
        }
        let (dialect, other_dialect) = (reading.dialect, reading.alternative.map(|other| other.dialect));
        let mut has_octaves = dialect != Dialect::Western || text.contains(|c: char| c.is_ascii_digit());
        let mut notes = reading.melody.notes;
        if reading.lacks_octaves {
            // `S P` means what it says, but `N R G` has left its marks out.
            let written: Vec<Note> = notes.iter().map(|&note| Note { pitch: note.class() as i8, ..note }).collect();
            has_octaves = written.windows(2).all(|pair| (pair[0].pitch - pair[1].pitch).abs() < UNLIKELY_LEAP);
            notes = written;
        }
        Ok(Phrase { notes, dialect, other_dialect, has_octaves, notices: reading.notices })
    };
    let text = text.trim();
    match tradition {
        _ if hints.dialect.is_some() => attempt(text, hints.dialect),
        Tradition::Chant => match western_names(text) {
            Some(names) => attempt(&names, Some(Dialect::Western)),
            None if is_gabc(text) => attempt(text, Some(Dialect::Gabc)).or_else(|error| {
                // The notes may follow the clef without brackets of their own.
                let (clef, notes) = text.split_once(')').unwrap_or_default();
                attempt(&format!("{clef})({notes})"), Some(Dialect::Gabc)).or(Err(error))
            }),
            None if is_volpiano(text) => attempt(text, Some(Dialect::Volpiano)),
            None => Err(ReadError::new("a chant's phrase is written in Volpiano, gabc, Western names or solfège")),
        },
        _ if gabc::is_evident(text) || volpiano::is_evident(text) => attempt(text, None),
        // Naming the dialect settles what two or three notes cannot, such as whether `s r g` is Omenad.
        _ => attempt(text, None).or_else(|error| {
            let dialects = [Dialect::Sargam, Dialect::Syllables, Dialect::Indic, Dialect::Swaras];
            let mut own = dialects.into_iter().filter(|dialect| dialect.tradition() == Some(tradition));
            own.find_map(|dialect| attempt(text, Some(dialect)).ok()).ok_or(error)
        }),
    }
}

/// Volpiano's own brackets are two low liquescents, which no phrase has as a pair.
fn is_gabc(text: &str) -> bool {
    text.split_once('(').is_some_and(|(_, rest)| rest.contains(')'))
}

/// Nearly every letter is a note in Volpiano, but its capitals are rare, and no chant reaches the top ones as sargam does.
fn is_volpiano(text: &str) -> bool {
    let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
    volpiano::is_evident(text)
        || count(u8::is_ascii_lowercase) >= count(u8::is_ascii_uppercase) && !text.contains(['S', 'R'])
}

/// The phrase as Western names with spaces between, if it is those or solfège: `D-F-G`, `DFGa`, `d4 f4`, `re fa sol`.
fn western_names(text: &str) -> Option<String> {
    const SOLFEGE: [(&str, &str); 10] = [
        ("ut", "C"),
        ("do", "C"),
        ("re", "D"),
        ("mi", "E"),
        ("fa", "F"),
        ("sol", "G"),
        ("so", "G"),
        ("la", "A"),
        ("si", "B"),
        ("ti", "B"),
    ];
    let words = || text.split([' ', ',', '-', '–', '\t', '\n', '|']).filter(|word| !word.is_empty());
    let letter =
        |word: &str| SOLFEGE.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, letter)| *letter);
    if let Some(letters) = words().map(letter).collect::<Option<Vec<_>>>().filter(|letters| letters.len() > 1) {
        return Some(letters.join(" "));
    }
    let mut names: Vec<String> = Vec::new();
    for word in words() {
        let start = names.len();
        for c in word.chars() {
            match names[start..].last_mut() {
                Some(name) if "#♯♭♮0123456789".contains(c) || c == 'b' && matches!(name.as_str(), "B" | "E") => {
                    name.push(c)
                }
                _ if matches!(c, 'A'..='G' | 'a'..='g') => names.push(c.to_ascii_uppercase().into()),
                _ => return None,
            }
        }
    }
    // Small letters are Volpiano, unless they are spaced and have octaves, or an `a` or `b`, which are very low there.
    let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
    let is_spaced = text.contains(' ') && !text.contains('-');
    let is_western = count(u8::is_ascii_uppercase) > 0 && 2 * count(u8::is_ascii_uppercase) >= names.len()
        || is_spaced && (count(u8::is_ascii_digit) == names.len() || text.contains(['a', 'b']));
    is_western.then(|| names.join(" "))
}
