use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::*;
use crate::{Boundary, Note};

/// A dialect's twelve swaras, and the marks around a mandra note and after a taar one.
const SPELLINGS: [(Dialect, &str, [&str; 3]); 10] = [
    (Dialect::Sargam, "S r R g G m M P d D n N", ["", ",", "'"]),
    (Dialect::Sargam, "S r R g G m M P d D n N", [",", "", "’"]),
    (Dialect::Sargam, "S r R g G m M P d D n N", ["", "\u{323}", "\u{307}"]),
    (Dialect::SargamM, "S r R g G M M# P d D n N", [".", "", "\u{307}"]),
    (Dialect::Omenad, "s R r G g m M p D d N n", ["", "l", "u"]),
    (Dialect::Syllables, "Sa Re(k) Re Ga(k) Ga Ma Ma(t) Pa Dha(k) Dha Ni(k) Ni", ["", ",", "'"]),
    (Dialect::Syllables, "sa r̲e̲ re g̲a̲ ga ma ma# pa d̲h̲a̲ dha n̲i̲ ni", [".", "", "'"]),
    (Dialect::Indic, "सा रे॒ रे ग॒ ग म म॑ प ध॒ ध नि॒ नि", ["", "\u{93c}", "\u{902}"]),
    (Dialect::Indic, "সা রে॒ রে গা॒ গা মা মা॑ পা ধা॒ ধা নি॒ নি", ["", "\u{9bc}", "\u{982}"]),
    (Dialect::Indic, "ਸ ਰੇ॒ ਰੇ ਗ॒ ਗ ਮ ਮ॑ ਪ ਧ॒ ਧ ਨੀ॒ ਨੀ", ["", "\u{a3c}", "\u{a02}"]),
];

/// A walk by small steps, which opens with the notes that tell the dialects apart.
fn walk(random: &mut Generator) -> Vec<i8> {
    let mut pitches = vec![-1, 0, 5, 6];
    for _ in 0..random.random_range(0..40) {
        pitches.push((pitches[pitches.len() - 1] + random.random_range(-4..=4)).clamp(-12, 23));
    }
    pitches
}

#[test]
fn a_raga_reads_back_from_every_dialect() {
    let mut random = Generator::seed_from_u64(1);
    for (dialect, swaras, [before, mandra, taar]) in SPELLINGS.into_iter().cycle().take(3000) {
        let swaras: Vec<_> = swaras.split(' ').collect();
        let name = |pitch: i8| match (pitch.div_euclid(12), swaras[pitch.rem_euclid(12) as usize]) {
            (-1, swara) => format!("{before}{swara}{mandra}"),
            (0, swara) => swara.to_owned(),
            (_, swara) => format!("{swara}{taar}"),
        };
        let (mut text, mut notes) = (String::new(), Vec::new());
        for beat in walk(&mut random).chunks(random.random_range(1..=3)) {
            let gaps =
                [(" ", Boundary::Beat), (" ", Boundary::Beat), (" | ", Boundary::Vibhag), ("\n", Boundary::Phrase)];
            let (gap, boundary) =
                if notes.is_empty() { ("", Boundary::Phrase) } else { *gaps.choose(&mut random).unwrap() };
            let grace = random.random_bool(0.1).then_some(beat[0]);
            text += &(gap.to_owned() + &grace.map(|pitch| format!("{{{}}}", name(pitch))).unwrap_or_default());
            let held = random.random_bool(0.2);
            for (index, &pitch) in beat.iter().enumerate() {
                text += &name(pitch);
                let length = Note::BEAT / beat.len() as u16 + Note::BEAT * u16::from(held && index + 1 == beat.len());
                let plain = Note { length, ..Note::new(pitch, Boundary::None) };
                notes.push(if index == 0 { Note { boundary, grace, ..plain } } else { plain });
            }
            text += if held { " -" } else { "" };
        }
        for hints in [given(dialect), Hints::default()] {
            let reading = read(&text, &hints).map(|reading| (reading.dialect, reading.melody.notes));
            assert!(reading == Ok((dialect, notes.clone())), "{text}\n{}", outcome(&text, &hints));
        }
    }
}

#[test]
fn western_names_and_chant_read_back() {
    let mut random = Generator::seed_from_u64(2);
    for _ in 0..500 {
        let pitches = walk(&mut random);
        let names: Vec<_> =
            pitches.iter().map(|&it| Note::new(it + 2, Boundary::Beat).name(Tradition::Chant)).collect();
        let reading = read(&names.join(" "), &Hints { tonic: Some(Tonic::Pitch(2)), ..Hints::default() }).unwrap();
        assert!(reading.melody.notes.iter().map(|note| note.pitch).eq(pitches));

        let (mut volpiano, mut gabc, mut notes) = (String::from("1"), String::from("(c4"), Vec::new());
        for index in 0..random.random_range(1..40) {
            let gaps = [
                ("---3---", ") (:) la(", Boundary::Phrase),
                ("---", ") la(", Boundary::Word),
                ("--", ")la(", Boundary::Syllable),
                ("-", "/", Boundary::Neume),
                ("", "", Boundary::None),
            ];
            let gap = gaps[if index == 0 { 0 } else { random.random_range(0..gaps.len()) }];
            let (step, liquescent, flat) =
                (random.random_range(0..13), random.random_bool(0.2), random.random_bool(0.5));
            let signs = match step {
                8 if flat => ["i", "ix"],
                8 => ["I", "iy"],
                _ => ["", ""],
            };
            let key = if liquescent { b"ABCDEFGHJKLMN" } else { b"abcdefghjklmn" }[step] as char;
            volpiano += &format!("{}{}{key}", gap.0, signs[0]);
            gabc +=
                &format!("{}{}{}{}", gap.1, signs[1], (b'a' + step as u8) as char, if liquescent { "~" } else { "" });
            let accidental = -i8::from(step == 8 && flat);
            let pitch = [-3, -1, 0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17][step] + accidental;
            notes.push(Note { accidental, liquescent, ..Note::new(pitch, gap.2) });
        }
        for text in [volpiano, gabc + ")"] {
            assert_eq!(read(&text, &Hints::default()).unwrap().melody.notes, notes, "{text}");
        }
    }
}

#[test]
fn no_text_panics_and_every_reading_is_sound() {
    let pieces = "S r M m P s p n N' , . ' \" - _ | : / ; { } ( ) [ ] <sup> </sup> <u> @ # ! l u U q e a 1 2 3 6 7 x2 (k) \
                  (t) Sa re Ma komal Sthayi vadi Raag सा नि म ऽ \u{93c} \u{951} \u{952} ं Ṇ Ṁ é — \u{feff} \0 C4 Bb A9 \
                  1--- --- f G i (c4) (fb1) (c5) ix vv ~ + % %% $ < <v> <eu> * 𝄞";
    let pieces: Vec<_> = pieces.split(' ').chain([" "; 15]).chain(["\n", "\r", "\t"]).collect();
    let dialects =
        "sargam sargam-m omenad syllables indic western volpiano gabc swaras swaras-12 auto auto auto".split(' ');
    let mut random = Generator::seed_from_u64(3);
    let mut read_well = 0;
    for dialect in dialects.cycle().take(150_000) {
        let few: Vec<_> = pieces.sample(&mut random, 6).copied().collect();
        let text: String = (0..random.random_range(0..14)).map(|_| *few.choose(&mut random).unwrap()).collect();
        let tradition = random.random_bool(0.2).then_some(Tradition::Chant);
        let hints = Hints { dialect: dialect.parse().ok(), tradition, tonic: Some(Tonic::Unknown), ..Hints::default() };
        for Reading { melody, spans, .. } in [read(&text, &hints), read_sangeet(&text)].into_iter().flatten() {
            read_well += 1;
            assert!(melody.notes[0].boundary >= Boundary::Phrase, "{text:?}");
            assert!(melody.notes.iter().all(|note| note.length > 0 && Note::RANGE.contains(&note.pitch)), "{text:?}");
            assert_eq!(spans.len(), melody.notes.len());
            assert!(spans.iter().all(|span| text.get(span.start as usize..span.end as usize).is_some()), "{text:?}");
        }
    }
    assert!(read_well > 10_000);
}
