//! gabc files and lists of Volpiano.

use super::*;
use crate::{Caveat, Visibility};

fn score(headers: &str) -> Piece {
    piece("a.gabc", format!("{headers}\n%%\n(c4) a(d)"))
}

fn pieces(text: &str) -> Vec<Piece> {
    let piece = |entry| if let Entry::Piece(piece) = entry { piece } else { panic!("{entry:?}") };
    entries("a.txt", text).into_iter().map(piece).collect()
}

#[test]
fn gabc_headers_give_the_mode_and_its_ending() {
    for (headers, label, ending) in [
        ("mode:8g;", Some("8"), Some("g")),
        ("mode: 1; % or 2\nuser-notes: other books have\nmode: 2;;", Some("1"), None),
        ("name: A; mode: VII;\nmode-differentia: <i>c2</i>;", Some("7"), Some("c2")),
        ("name: A\nmode: 3\nbook: B;", Some("3"), None),
        ("mode: 1;\nannotation: Ant.;\nannotation: 1 D2;", Some("1"), Some("D2")),
        ("mode: 1;\nannotation: 2 D;", Some("1"), None),
        ("annotation: Ant. <sc>viii</sc> G*;", Some("8"), Some("G*")),
        ("annotation: Intr.;\nannotation: V.;", Some("5"), None),
        ("annotation: Ant. 2;", None, None),
        ("annotation: V.;", None, None),
        ("annotation: 1;\nannotation: 8;", None, None),
        ("mode: T. pereg.;", None, Some("peregrinus")),
    ] {
        let piece = score(headers);
        assert_eq!((piece.label.as_deref(), piece.ending.as_deref()), (label, ending), "{headers}");
    }
    assert_eq!(score("mode: 4;\nmode-modifier: t.;").caveat, Some(Caveat::Transposed));
    assert_eq!(score("mode: 4;\nmode-modifier: *;").caveat, None);
}

#[test]
fn gabc_headers_give_the_terms_and_the_genre() {
    let piece =
        score("name: A; or B;\noffice-part: Introitus;\ngabc-copyright: CC0;\nscore-copyright: Solesmes\n1961;;");
    let fields = [&piece.title, &piece.genre, &piece.licence].map(|field| field.as_deref().unwrap());
    assert_eq!(fields, ["A; or B", "Introitus", "CC0; Solesmes\n1961"]);
    assert_eq!(summary("a.gabc", "name: Kyrie (c3);\n(c4) Ky:(d)ri(e)"), ["a.gabc = D4 E4"]);
}

#[test]
fn gabc_scores_may_follow_one_another() {
    let text =
        "name:a;\nmode:1;\n%%\n(c4) a(d)\n%%\ndicens:(f) (::)\n\nname:b;\n%%\n(c4) a(t)\nname:c;\n%%\n(c3) a(h)\n";
    let expected = ["a.gabc:1 = D4 F4", "a.gabc:10:8: not a gabc note or sign: \"t\"", "a.gabc:11 = C5"];
    assert_eq!(summary("a.gabc", text), expected);
    let span = piece("a.gabc", text).reading.spans[0].start as usize;
    assert_eq!(&text[span..], "h)\n");
    assert!(read_text(text, &Hints::default()).unwrap_err().message.contains("several pieces"));
}

#[test]
fn a_mark_holds_for_each_score_that_it_could_be_meant_for() {
    let score = "name:a;\n%%\n(c4) a(d)\n";
    for (text, expected) in [
        (format!("% private\n{score}{score}"), [true, true]),
        (format!("{score}% do not share\n{score}"), [true, true]),
        (format!("{score}{score}% private (all of it)\n"), [true, true]),
        (format!("{score}visibility: private;\n{score}"), [false, true]),
        ("1---d--f---4\nprivate\n1---g--h---4".to_owned(), [true, true]),
    ] {
        let private: Vec<_> = pieces(&text).iter().map(|piece| piece.visibility == Visibility::Private).collect();
        assert_eq!(private, expected, "{text}");
    }
}

#[test]
fn volpiano_may_have_a_melody_to_a_line() {
    for (text, expected) in [
        ("1---d--f---4\n1---g--h\n\n1---k--l---4\n", &["D4 F4", "G4 A4", "C5 D5"][..]),
        ("1---d--f\n1---g--h", &["D4 F4", "G4 A4"]),
        ("Ave\n1---d--f---4\nA-ve\n\nSalve\n1---g--h---4\nSal-ve", &["D4 F4", "G4 A4"]),
        ("1---d--f---\n1---g--h---4", &["D4 F4 G4 A4"]),
        ("1---d--f---4\n1---h--h--g--f--gh--g---3", &["D4 F4"]),
        ("title: Hymn\n1---d--f--g--h---g--f---4\n1---d--f--g--h---g--f---4", &["D4 F4 G4 A4 G4 F4 D4 F4 G4 A4 G4 F4"]),
    ] {
        assert_eq!(pieces(text).iter().map(|piece| piece.melody().names()).collect::<Vec<_>>(), expected, "{text}");
    }
    let listed = pieces("licence: CC0\nid: a\nmode: 1\n1---d--f---4\nid: b\n1---e--f---4\n\nmode: 8\n1---g--h---4");
    let fields: Vec<_> =
        listed.iter().map(|it| (&*it.id, it.label.as_deref(), it.licence.as_deref().unwrap())).collect();
    assert_eq!(fields, [("a", Some("1"), "CC0"), ("b", None, "CC0"), ("a.txt:8", Some("8"), "CC0")]);
}
