mod carnatic;
mod chant;
mod properties;
mod sargam;

use super::*;

fn given(dialect: Dialect) -> Hints {
    Hints { dialect: Some(dialect), ..Hints::default() }
}

/// `dialect: notes`, or `error: message`.
fn outcome(text: &str, hints: &Hints) -> String {
    match read(text, hints) {
        Ok(reading) => format!("{}: {}", reading.dialect, reading.melody.names()),
        Err(error) => format!("error: {error}"),
    }
}

/// Checks texts against their notes, their `dialect: notes`, or `error: ` and a part of the message.
#[track_caller]
fn check(hints: &Hints, cases: &[(&str, &str)]) {
    let mut failures = String::new();
    for (text, expected) in cases {
        let got = outcome(text, hints);
        let right = match expected.strip_prefix("error: ") {
            Some(part) => got.starts_with("error: ") && got.contains(part),
            None => got == *expected || got.split_once(": ").is_some_and(|(_, notes)| notes == *expected),
        };
        if !right {
            failures += &format!("{text:?}\n  expected {expected}\n       got {got}\n");
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn the_listed_cases_read_with_and_without_their_tradition() {
    for line in include_str!("../../../tests/cases/notation.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str();
        let expected = match field("error") {
            None => field("notes").unwrap(),
            Some("names Carnatic notation") => "error: Carnatic notation",
            Some("names the dialects and how to choose one") => "error: set dialect to sargam or sargam-m",
            Some("says that no notes were found") => "error: no notes were found",
            Some(other) => panic!("no check for {other}"),
        };
        let traditions = [None, field("tradition").map(|name| name.parse().unwrap())];
        // Left to itself, Carnatic notation is read as that.
        for tradition in traditions.into_iter().skip(usize::from(expected.contains("Carnatic"))) {
            let dialect = field("dialect").map(|name| name.parse().unwrap());
            check(&Hints { tradition, dialect, ..Hints::default() }, &[(field("notation").unwrap(), expected)]);
        }
    }
}

#[test]
fn the_manual_is_right() {
    let examples: Vec<_> = [
        include_str!("../../../docs/notation.md"),
        include_str!("../../../docs/pages.md"),
        include_str!("../../../docs/carnatic-notation.md"),
        include_str!("../../../docs/chant-notation.md"),
    ]
    .iter()
    .flat_map(|page| page.split("```notation").skip(1))
    .collect();
    assert!(examples.len() > 10);
    for example in examples {
        let (options, example) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
        let (text, expected) = example.split_once("\n=> ").unwrap();
        let tonic = options.trim().strip_prefix("tonic=").map(|name| name.parse().unwrap());
        check(&Hints { tonic, ..Hints::default() }, &[(text, expected.trim())]);
    }
}

#[test]
fn settings_parse_from_their_names() {
    for name in "sargam sargam-m omenad syllables indic western volpiano gabc midi musicxml swaras swaras-12".split(' ')
    {
        let dialect: Dialect = name.to_uppercase().parse().unwrap();
        assert_eq!(serde_json::to_string(&dialect).unwrap(), format!("{name:?}"));
    }
    for name in "customary note word bar natural ignore".split(' ') {
        assert_eq!(name.parse::<FlatScope>().unwrap().to_string(), name);
    }
    assert!("abc".parse::<Dialect>().unwrap_err().contains("sargam, sargam-m"));
    let tonics = ["C#", "D♭4", "bb", "Cb", "A2", " Unknown"].map(|name| name.parse::<Tonic>().unwrap());
    let (class, pitch) = (Tonic::Class, Tonic::Pitch);
    assert_eq!(tonics, [class(1), pitch(1), class(10), class(11), pitch(-15), Tonic::Unknown]);
    assert!(["", "H", "C44", "Dorian"].iter().all(|name| name.parse::<Tonic>().is_err()));
}

#[test]
fn errors_give_their_place_in_characters() {
    let error = read("राग\r\nṆ S Ṡ Q R", &Hints::default()).unwrap_err();
    assert_eq!(error.in_file("a.txt").to_string(), "a.txt:2:7: not a note: \"Q\"");
    assert_eq!(ReadError::new("bad").on_line(3).with_text("\x1b[2J").to_string(), "line 3: bad: \"\\u{1b}[2J\"");
}

#[test]
fn limits_are_kept() {
    let count = |text: String| read(&text, &Hints::default()).map(|reading| reading.melody.notes.len());
    for (start, note) in [("", "S "), ("", "S"), ("1---", "f"), ("(c4)", "a(f)")] {
        assert_eq!(count(start.to_owned() + &note.repeat(MAX_NOTES)), Ok(MAX_NOTES));
        assert_eq!(count(start.to_owned() + &note.repeat(MAX_NOTES + 1)), Err(ReadError::too_many_notes()));
    }
    assert!(count(" ".repeat(MAX_TEXT) + "S").unwrap_err().message.contains("4 MiB"));
    check(&Hints::default(), &[("S R''''''", "error: 1:3: this note is more than five octaves out")]);
}

#[test]
fn western_names_need_a_tonic() {
    let on = |tonic: &str| Hints { tonic: tonic.parse().ok(), ..Hints::default() };
    check(&on(""), &[("C4 D4 E4", "error: tonic"), ("C D E F G", "error: unknown")]);
    check(&on("C4"), &[("C5 D5 E♭5", "S' R' g'"), ("C4 D4 H4 E4", "error: 1:7"), ("C4D4, E4-F4", "S R G m")]);
    check(&on("C"), &[("C5 D5 Eb5", "S R g"), ("My song\nC D E F\nG G D\nla la la", "western: S R G m P P R")]);
    check(&on("G"), &[("F#3 G3 A3 B3 D4 G4", "N, S R G P S'"), ("G4 D5 G4", "S P S"), ("S R G", "sargam: S R G")]);
    check(&on("unknown"), &[("d4 f#4 a4", "R M D"), ("C4 D44 E4", "error: not a note")]);
    let chant = Hints { tradition: Some(Tradition::Chant), ..Hints::default() };
    check(&chant, &[("D4 F4 Bb4 A#4", "western: D4 F4 Bb4 A#4"), ("d4 f4 g4", "D4 F4 G4"), ("D F G A", "D4 F4 G4 A4")]);
}
