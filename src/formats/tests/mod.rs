mod chants;
#[cfg(feature = "documents")]
mod documents;
mod pages;
mod played;
mod privacy;
mod rows;
mod scores;
mod text;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::Tradition;
use crate::notation::Dialect;

fn entries_with(name: &str, bytes: impl AsRef<[u8]>, hints: &Hints) -> Vec<Entry> {
    let mut entries = Vec::new();
    let _ = read(name, bytes.as_ref(), hints, |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    entries
}

/// Scores need a tonic, and nothing else here minds one. The time is noon in UTC on 15 June 2026.
fn on_c() -> Hints {
    let now = Some(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_781_524_800));
    Hints { tonic: Some("C4".parse().unwrap()), now, ..Hints::default() }
}

fn entries(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Entry> {
    entries_with(name, bytes, &on_c())
}

/// Each entry in a line.
fn summary(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |entry| match entry {
        Entry::Piece(piece) => format!("{} = {}", piece.id, piece.melody().names()),
        Entry::Skipped(reason) => format!("skipped: {reason}"),
        Entry::Bad(error) => error.to_string(),
    };
    entries(name, bytes).into_iter().map(describe).collect()
}

#[track_caller]
fn piece(name: &str, bytes: impl AsRef<[u8]>) -> Piece {
    match &entries(name, bytes)[..] {
        [.., Entry::Piece(piece)] => piece.clone(),
        other => panic!("no piece: {other:?}"),
    }
}

#[track_caller]
fn refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) -> ReadError {
    match &entries(name, bytes)[..] {
        [.., Entry::Bad(error)] if error.to_string().contains(cause) => error.clone(),
        other => panic!("not refused for {cause:?}: {other:?}"),
    }
}

fn sangeet(info: &str, cells: &str) -> String {
    format!(
        "<swarlipi>\n<INFO><TITLE>Morning</TITLE>{info}</INFO>\n\
         <RAAG><RAAG_NAME>Bhairav</RAAG_NAME><PAKAD>g-m-D-p</PAKAD></RAAG>\n\
         <SHEET><LINES><LINE><ROW>\n{cells}\n</ROW></LINE></LINES></SHEET></swarlipi>"
    )
}

const CELLS: &str = "<COL><CONTENT>s R</CONTENT></COL><COL><CONTENT>&lt;sup&gt;m&lt;/sup&gt;g p</CONTENT></COL>";

/// One small file in each format that is text.
fn samples() -> Vec<(&'static str, String)> {
    vec![
        ("a.txt", "id: a\ntitle: Bhūpālī\nraga: Bhupali\n\nS R G P\nD S' - -\n".into()),
        ("a.gabc", "id: a;\nname: Kyrie;\nmode: 1;\n%%\n(c4) Ky(d)ri(ef)e(g.) (::)\n".into()),
        ("a.jsonl", "{\"id\":1,\"notation\":\"S R\\nG P\"}\n{\"id\":2,\"volpiano\":\"1---d--f---4\"}\n".into()),
        ("a.json", "[\n{\"id\":1,\n\"notation\":\"S R G P\"}\n]\n".into()),
        ("a.csv", "id,raga,notation\na,Yaman,\"N, R G\nP R S\"\nb,Durga,S R m P\n".into()),
        ("a.xml", sangeet("<ID>a</ID>", CELLS)),
        ("a.musicxml", scores::musicxml("<miscellaneous-field name='id'>a</miscellaneous-field>", "C4 D4 | E4")),
    ]
}

#[test]
fn encodings_line_ends_and_a_missing_extension_change_nothing() {
    for (name, text) in samples() {
        let clean = summary(name, &text);
        assert!(clean.iter().all(|line| line.contains(" = ")), "{clean:?}");
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}{}", text.replace('\n', ending));
            let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            for bytes in [text.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                for name in [name, &name.to_uppercase(), "stdin", "saved.txt"] {
                    assert_eq!(summary(name, &bytes), clean, "{name} {ending:?}");
                }
            }
        }
    }
}

#[test]
fn a_line_end_may_be_split_between_reads() {
    let parts = b"id,notation\r".chain(&b"\n"[..]).chain(&b"a,S\r"[..]).chain(&b"\r\n"[..]);
    assert_eq!(stream::text(stream::decode(parts).unwrap(), 100).unwrap(), "id,notation\na,S\n\n");
}

#[test]
fn a_character_may_be_split_between_blocks() {
    for lead in 0..8 {
        let text = format!("\u{feff}{}{}", "S".repeat(lead), "𝄞सé".repeat(stream::HEAD / 3));
        let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        for bytes in [text.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert!(stream::text(stream::decode(&bytes[..]).unwrap(), 1 << 20).unwrap() == text[3..], "{lead}");
        }
    }
}

#[test]
fn other_bytes_are_refused_with_the_cause() {
    assert_eq!(refused("a.txt", b"S R G\nG P D S\x92", "UTF-8").line, Some(2));
    refused("a.csv", b"id,notation\na,G P D S\x92", "UTF-8");
    refused("a.txt", b"S\0 \0R\0", "UTF-8");
    refused("a.pdf", "%PDF-1.7", "pdftotext");
    refused("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx");
    refused("a.mid", "S R G", "MThd");
    assert_eq!(piece("a.csv", b"notation,remark\nS R G P,caf\xe9").melody().names(), "S R G P");
}

#[test]
fn endless_input_is_refused_at_the_limit() {
    for (name, start) in
        [("a.txt", ""), ("a.jsonl", "{\""), ("a.csv", "id,notation\na,\""), ("a.xml", ""), ("a", "MThd")]
    {
        let mut errors = Vec::new();
        let _ = read(name, start.as_bytes().chain(std::io::repeat(b'S')), &Hints::default(), |entry| {
            errors.push(format!("{entry:?}"));
            ControlFlow::Continue(())
        });
        assert!(errors.len() == 1 && errors[0].contains("over the limit"), "{name}: {errors:?}");
    }
}

#[test]
fn sangeet_gives_its_label_title_and_vibhags() {
    let read = piece("x/a.xml", sangeet("", CELLS));
    assert_eq!(
        (&*read.id, read.title.as_deref(), read.label.as_deref()),
        ("x/a.xml", Some("Morning"), Some("Bhairav"))
    );
    assert_eq!(read.melody().names(), "S r G P");
    let third = read.melody().notes[2];
    assert_eq!((third.boundary, third.grace), (crate::Boundary::Vibhag, Some(5)));
    let unescaped = CELLS.replace("&lt;", "<").replace("&gt;", ">");
    assert_eq!(piece("a.xml", sangeet("", &unescaped)).melody(), read.melody());
    refused("a.xml", sangeet("", ""), "no notes");
}

#[test]
fn xml_has_limits() {
    refused("a.xml", "<a>".repeat(100_000) + &"</a>".repeat(100_000), "nested at most 64");
    refused("a.xml", "<!DOCTYPE a [<!ENTITY b 'S'>]><a>&b;</a>", "entities");
    refused("a.xml", format!("<a {}/>", (0..300).map(|n| format!("a{n}='' ")).collect::<String>()), "attributes");
    refused("a.xml", "<swarlipi><SHEET></swarlipi>", "bad XML");
    refused("a.xml", "<svg/>", "neither SANGEET nor MusicXML");
}

#[test]
fn no_mutation_panics_or_gives_an_unsound_piece() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut files: Vec<_> = samples().into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    files.push(("a.mid", scores::midi(&[&[(0, 96, 60), (96, 96, 62), (192, 96, 64)], &[(0, 288, 48)]])));
    for (name, clean) in files {
        for _ in 0..2000 {
            let mut bytes = clean.clone();
            for _ in 0..random.random_range(1..4) {
                let (at, other) = (random.random_range(0..bytes.len()), clean[random.random_range(0..clean.len())]);
                match random.random_range(0..4) {
                    0 => bytes[at] = random.random(),
                    1 => bytes[at] = other,
                    2 => bytes.insert(at, other),
                    _ => _ = bytes.remove(at),
                }
            }
            for entry in entries(name, &bytes) {
                match entry {
                    Entry::Piece(piece) => {
                        let notes = &piece.melody().notes;
                        assert!(!notes.is_empty() && notes.iter().all(|note| crate::Note::RANGE.contains(&note.pitch)));
                    }
                    Entry::Bad(error) => assert_eq!(error.file.as_deref(), Some(name)),
                    Entry::Skipped(_) => {}
                }
            }
        }
    }
}
