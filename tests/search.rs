//! `search`: against a plain scan, and with phrases as people type them.

mod common;

use common::{folder, pakad};
use pakad::search::{Anchor, Collection, SearchOptions};
use pakad::{Boundary, Identifier, Melody, Note, Piece, Tradition};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// A note with its step, and whether its variant is open.
type Spelled = (Note, i32, bool);

fn notes_of(tradition: Tradition, open: bool) -> Vec<Spelled> {
    let plain = |pitch, accidental, step| (Note { accidental, ..Note::new(pitch, Boundary::None) }, step, false);
    let swara = |letter, number, octave, step| {
        let number = if open { 0 } else { number };
        (Note::swara(letter, number, octave, Boundary::None).unwrap(), step, open && letter != 'S')
    };
    match tradition {
        Tradition::Chant => {
            vec![plain(2, 0, 1), plain(7, 0, 4), plain(9, 0, 5), plain(10, -1, 6), plain(11, 0, 6), plain(14, 0, 8)]
        }
        Tradition::Raga => {
            vec![plain(-1, 0, -1), plain(0, 0, 0), plain(1, 0, 1), plain(2, 0, 1), plain(11, 0, 6), plain(12, 0, 7)]
        }
        _ => vec![
            swara('S', 0, 0, 0),
            swara('R', 1, 0, 1),
            swara('R', 2, 0, 1),
            swara('G', 1, 0, 2),
            swara('G', 3, 0, 2),
            swara('S', 0, 1, 7),
        ],
    }
}

/// A match's edits, distance from the written pitch, misfit in length, start, end and shift, which is their order of merit.
type Hit = (usize, i32, usize, usize, usize, i32);

fn plain_scan(phrase: &[Spelled], piece: &[Spelled], tradition: Tradition, options: &SearchOptions) -> Vec<Hit> {
    let is_repeat = |a: &Spelled, b: &Spelled| {
        let same = a.0.pitch == b.0.pitch || options.ignore_octaves && a.0.class() == b.0.class();
        options.ignore_repeats && same && b.0.boundary != Boundary::Gap
    };
    let phrase: Vec<Spelled> = phrase.chunk_by(is_repeat).map(|run| run[0]).collect();
    let runs: Vec<&[Spelled]> = piece.chunk_by(is_repeat).collect();
    let note = |run: usize| runs[..run].iter().map(|it| it.len()).sum::<usize>();
    let by_step = options.ignore_accidentals
        || options.transposed && (tradition == Tradition::Chant || phrase.iter().any(|it| it.2));
    let is_same = |a: &Spelled, b: &Spelled, shift: i32| {
        let (apart, octave) =
            if by_step || a.2 || b.2 { (b.1 - a.1, 7) } else { (i32::from(b.0.pitch - a.0.pitch), 12) };
        (by_step || shift == 0 || !(a.2 || b.2))
            && (apart == shift || options.ignore_octaves && (apart - shift) % octave == 0)
    };
    let shifts = match (options.transposed, options.ignore_octaves, by_step) {
        (false, ..) => 0..=0,
        (true, false, _) => -13..=13,
        (true, true, true) => -3..=3,
        (true, true, false) => -5..=6,
    };
    let mut all = Vec::new();
    for (shift, end) in shifts.flat_map(|shift| (1..=runs.len()).map(move |end| (shift, end))) {
        let hit = |start: usize| {
            let mut row: Vec<usize> = (0..=phrase.len()).collect();
            for run in &runs[start..end] {
                let old = row.clone();
                row[0] += 1;
                for (at, ours) in phrase.iter().enumerate() {
                    row[at + 1] =
                        (old[at] + usize::from(!is_same(ours, &run[0], shift))).min(old[at + 1] + 1).min(row[at] + 1);
                }
            }
            let is_placed =
                options.at.is_none_or(|at| if at == Anchor::Start { start == 0 } else { end == runs.len() });
            let is_whole = runs[start + 1..end].iter().all(|run| run[0].0.boundary != Boundary::Gap);
            (row[phrase.len()] <= options.edits && is_placed && is_whole)
                .then(|| (row[phrase.len()], (end - start).abs_diff(phrase.len()), end - start))
        };
        if let Some((edits, _, length)) = (end.saturating_sub(2 * phrase.len())..end).filter_map(hit).min() {
            let (start, end) = (note(end - length), note(end));
            all.push((edits, shift.abs(), (end - start).abs_diff(phrase.len()), start, end, shift));
        }
    }
    all.sort_unstable();
    let mut kept: Vec<Hit> = Vec::new();
    for hit in all {
        if !kept.iter().any(|it| if hit.0 == 0 { it.3 == hit.3 } else { it.3 < hit.4 && hit.3 < it.4 }) {
            kept.push(hit);
        }
    }
    kept.sort_by_key(|hit| hit.3);
    kept
}

fn melody(tradition: Tradition, notes: &[Spelled]) -> Melody {
    Melody { tradition, notes: notes.iter().map(|it| it.0).collect() }
}

#[test]
fn search_gives_what_a_plain_scan_gives() {
    let (mut random, mut matches) = (Random::seed_from_u64(1), 0);
    for (tradition, mode) in Tradition::ALL.into_iter().flat_map(|it| (0..16 * 9).map(move |mode| (it, mode))) {
        let mut options = SearchOptions::default();
        [options.transposed, options.ignore_octaves, options.ignore_repeats, options.ignore_accidentals] =
            [1, 2, 4, 8].map(|bit| mode & bit != 0);
        (options.edits, options.at) = (mode / 16 % 3, [None, Some(Anchor::Start), Some(Anchor::End)][mode / 48]);
        options.phrase_dialect = (tradition == Tradition::Raga).then_some(pakad::notation::Dialect::Sargam);
        let mut draw = |lengths: std::ops::Range<usize>, gaps: f64| {
            let notes = notes_of(tradition, random.random_bool(0.3));
            let note = |random: &mut Random| {
                let mut note = notes[random.random_range(0..notes.len())];
                note.0.boundary = if random.random_bool(gaps) { Boundary::Gap } else { Boundary::Beat };
                note
            };
            (0..random.random_range(lengths)).map(|_| note(&mut random)).collect::<Vec<_>>()
        };
        let (phrase, pieces) = (draw(2 + options.edits..7, 0.0), Vec::from_iter((0..8).map(|_| draw(1..40, 0.05))));
        let collection = Collection::new(
            pieces.iter().map(|it| Piece::from(melody(tradition, it))).collect(),
            Identifier::shipped(),
        );
        let text = melody(tradition, &phrase).names();
        // Such a phrase is taken to have left its octave marks out.
        let leaps = phrase.windows(2).any(|pair| (pair[0].0.pitch - pair[1].0.pitch).abs() >= 9);
        options.ignore_octaves |= leaps && tradition != Tradition::Chant && !text.contains([',', '\'']);
        let found = match collection.search(&text, &options) {
            Err(error) if options.ignore_repeats && error.message.contains("edits") => continue,
            found => found.unwrap_or_else(|error| panic!("{text}: {error}")),
        };
        let found: Vec<_> = found.matches().map(|it| (it.piece, it.start, it.end, it.edits, it.shift)).collect();
        let scanned = pieces.iter().enumerate().flat_map(|(at, piece)| {
            plain_scan(&phrase, piece, tradition, &options).into_iter().map(move |it| (at, it.3, it.4, it.0, it.5))
        });
        assert_eq!(found, scanned.collect::<Vec<_>>(), "{text} in {tradition}, {options:?}");
        matches += found.len();
    }
    assert!(matches > 2000, "{matches}");
}

#[test]
fn a_long_phrase_is_found_wherever_it_lies_in_a_long_piece() {
    let (mut random, notes) = (Random::seed_from_u64(2), notes_of(Tradition::Chant, false));
    let long: Vec<Spelled> = (0..40_000).map(|_| notes[random.random_range(0..notes.len())]).collect();
    let collection = Collection::new(vec![melody(Tradition::Chant, &long).into()], Identifier::shipped());
    let mut options = SearchOptions::default();
    options.edits = 2;
    for start in (16_200..16_400).step_by(7).chain([0, 39_850]) {
        let phrase = [&long[start..start + 70], &long[start + 71..start + 150]].concat();
        let found = collection.search(&melody(Tradition::Chant, &phrase).names(), &options).unwrap();
        assert_eq!(Vec::from_iter(found.matches().map(|it| (it.start, it.end, it.edits))), [(start, start + 150, 1)]);
    }
}

const MIXED: [(&str, &str); 6] = [
    ("yaman.txt", "raga: Iman\n\nN, R G - M D N -\nD P M R G - R N, R S"),
    ("bhairav.txt", "raga: Bhairav\n\nS r G M P d - P G M r - S"),
    ("numbered.txt", "tradition: carnatic\nraga: Mohanam\n\nG3 G3 P D2 S' D2 P G3 R2 S"),
    ("letters.txt", "tradition: carnatic\n\nS R G P D P G R S"),
    ("chant.csv", "id,mode,siglum,full_text,volpiano\nc1,1,A-Gu,Ecce nomen domini,1---cd--dh---ijh--g---f--e--d---4\n"),
    ("chant.gabc", "mode: 8;\n%%\n(c4) Al(g)le(hj)lu(ih)ia.(g) (::)"),
];

#[test]
fn a_phrase_is_read_as_people_type_it() {
    let mixed = folder(&MIXED);
    for (typed, expected) in [
        ("N, R G", "yaman 0-3"),
        ("N R G", "yaman 0-3"),
        ("G3 P D2 S", "numbered 1-5"),
        ("नि़ रे ग|--ignore-octaves", "yaman 0-3"),
        ("Ni Dha Pa", "yaman 5-8"),
        ("ndp", "yaman 5-8"),
        ("P d", "bhairav 4-6"),
        ("G m P", "bhairav 2-5"),
        ("G M P", "bhairav 2-5"),
        ("B3 D4 E4|--tonic|C4", "yaman 0-3"),
        ("P G R S|--at|end", "letters 5-9, numbered 6-10"),
        ("G3 P D2", "letters 2-5, numbered 1-4"),
        ("G2 P D2", "letters 2-5"),
        ("cddh", "c1 0-4"),
        ("-cd--dh-", "c1 0-4"),
        ("1---c-d-d", "c1 0-3"),
        ("c d d h", "c1 0-4"),
        ("hijh", "c1 3-6"),
        ("hjh", ""),
        ("hjh|--ignore-flats", "c1 3-6"),
        ("A Bb A", "c1 3-6"),
        ("A4 Bb4 A4", "c1 3-6"),
        ("C-D-D-A", "c1 0-4"),
        ("ut re re la", "c1 0-4"),
        ("ghk", "chant 0-3"),
        ("(c4)ghj", "chant 0-3"),
        ("(e)(fh)", "chant 0-3"),
        ("(c3) a(e)b(fh)", "chant 0-3"),
        ("defd|--transposed", ""),
        ("degf|--transposed", "chant 0-4"),
    ] {
        let args: Vec<&str> = ["search", "--json"].into_iter().chain(typed.split('|')).chain(["."]).collect();
        let run = pakad(mixed.path(), &args);
        let name = |id: &str| id.trim_start_matches("./").split('.').next().unwrap().to_owned();
        let mut found = Vec::from_iter(
            run.json().iter().map(|it| format!("{} {}-{}", name(it["id"].as_str().unwrap()), it["start"], it["end"])),
        );
        // Letters that two traditions can read are looked for in both.
        found.retain(|it| {
            expected.is_empty()
                || !expected.starts_with("yaman") && !expected.starts_with("bhairav")
                || !it.starts_with(['l', 'n'])
        });
        assert_eq!((run.code, found.join(", ")), (0, expected.to_owned()), "{typed}: {}", run.err);
    }
}

#[test]
fn a_match_shows_its_place_words_and_columns() {
    let mixed = folder(&MIXED);
    let found = &pakad(mixed.path(), &["search", "hijh", "chant.csv", "--json"]).json()[0];
    assert_eq!([&found["before"], &found["lyrics"], &found["volpiano"]], ["C4 D4 D4", "Ecce nomen", "h---ijh"]);
    assert_eq!(found["columns"]["siglum"], "A-Gu");
    let text = pakad(mixed.path(), &["search", "P M R", "yaman.txt"]).ok();
    assert!(
        text.contains("notes 8-10 (line 4, column 3)") && text.contains("[P M R]") && text.contains("1 in 1 of 1"),
        "{text}"
    );
    let table = pakad(mixed.path(), &["search", "g", "chant.gabc", "chant.csv", "--csv", "--svg", "m.svg"]).ok();
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect();
    assert!(rows.len() == 3 && rows[2].iter().any(|cell| cell == "A-Gu") && table.contains(",siglum,"), "{table}");
    let picture = std::fs::read_to_string(mixed.path().join("m.svg")).unwrap();
    assert!(
        roxmltree::Document::parse(&picture).unwrap().descendants().filter(|it| it.has_tag_name("ellipse")).count()
            > 10
    );
    assert_eq!(pakad(mixed.path(), &["search", "g", "chant.gabc", "--svg", "yaman.txt"]).code, 1);
}

#[test]
fn a_search_says_what_it_could_not_do() {
    let mixed = folder(&MIXED);
    let said = |args: &[&str]| pakad(mixed.path(), &[&["search"], args].concat());
    assert!(said(&["N R' G'", "yaman.txt"]).err.contains("with --ignore-octaves, the matches would be 1"));
    assert!(said(&["hjh", "chant.csv"]).err.contains("with --ignore-accidentals, the matches would be 1"));
    assert!(said(&["1---hjh", "."]).err.contains("Hindustani ragas: not searched"));
    for (args, cause) in [
        (&["what?", "yaman.txt"][..], "cannot be read"),
        (&["S R", "yaman.txt", "--edits", "2"], "no more edits than 1"),
    ] {
        let run = said(args);
        assert!(run.code != 0 && run.err.contains(cause), "{}", run.err);
    }
}
