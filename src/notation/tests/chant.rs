use super::*;
use crate::{Boundary, Caveat};

fn boundaries(text: &str) -> Vec<Boundary> {
    read(text, &Hints::default()).unwrap().melody.notes.iter().map(|note| note.boundary).collect()
}

#[test]
fn volpiano_and_its_slips() {
    check(
        &Hints::default(),
        &[
            ("1---f--g---33---h--h", "F4 G4"),
            ("1---f--g---5---h", "F4 G4"),
            ("1---f g--h.---4", "F4 G4 A4"),
            ("1—f–g—4", "F4 G4"),
            ("f--g--h", "volpiano: F4 G4 A4"),
            ("2---c--h", "E2 C3"),
            ("1---(--yb--we--xm--zq--s", "F3 Bb3 Eb4 Eb5 Bb5 D6"),
            ("1i---b--Ij--j---3---j", "Bb3 B4 B4 Bb4"),
            ("Ave Maria\n1---f--g---\nA-ve\n1---h---4\n1---k--k", "F4 G4 A4"),
            ("1---6------6---4---h--h--g", "error: no notes"),
            ("1---f--t--g", "error: 1:8: not a Volpiano"),
            ("1t---f", "error: "),
            ("1-SRGm", "sargam: S R G m"),
        ],
    );
    let chant = Hints { tradition: Some(Tradition::Chant), ..Hints::default() };
    check(&chant, &[("fgh", "F4 G4 A4"), ("S R G m", "error: no notes"), ("a fine old song", "error: no notes")]);
    check(
        &Hints { tradition: Some(Tradition::Raga), ..Hints::default() },
        &[("1---f--g", "error: not a raga notation")],
    );
}

#[test]
fn boundaries_in_chant() {
    use Boundary::{Gap, Neume, None, Phrase, Syllable, Word};
    assert_eq!(
        boundaries("1---fg-h7--g---f---3---g---6---f---6--------6---g"),
        [Phrase, None, Neume, Syllable, Word, Phrase, Word, Gap]
    );
    assert_eq!(boundaries("1--fg-h--g"), [Phrase, None, Syllable, Word]);
    assert_eq!(boundaries("(c4) A(fg/h)ve(g) ve(f) (:) rum(g)"), [Phrase, None, Neume, Syllable, Word, Phrase]);
    for text in ["1---fG", "(c4) a(fg~)"] {
        let notes = read(text, &Hints::default()).unwrap().melody.notes;
        assert_eq!([notes[0].liquescent, notes[1].liquescent], [false, true]);
    }
}

#[test]
fn each_flat_scope() {
    for (scope, expected) in [
        ("ignore", "B4 B4 B4 B3 B4"),
        ("note", "Bb4 B4 B4 B3 B4"),
        ("word", "Bb4 Bb4 B4 B3 B4"),
        ("bar", "Bb4 Bb4 Bb4 B3 B4"),
        ("natural", "Bb4 Bb4 Bb4 Bb3 Bb4"),
    ] {
        let hints = Hints { flat_scope: scope.parse().unwrap(), ..Hints::default() };
        check(&hints, &[("1---ij--j---j--b---3---j", expected), ("(c4) a(ixi)b(i) c(i)d(b) (:) e(i)", expected)]);
    }
}

#[test]
fn gabc() {
    check(
        &Hints::default(),
        &[
            ("name: A (f) song;\n%%\n(c3) a(h) (z0::f3) b(hG) (c2) c(f)", "C5 F4 E4 C5"),
            ("(cb3) a(g)b(gyg) c(g)", "Bb4 B4 Bb4"),
            ("(c4) a(gsss) b(hvvGF) (h+) c(f#f)", "G4 G4 G4 A4 A4 G4 F4 F#4"),
            ("(c4) a(e[ll:1]d/[1]{ix}i|vihg|f) % b(g)\n<v>(</v>c$((d)", "E4 D4 Bb4 F4 D4"),
            ("(c4) a(d) (::) <eu>E(h) u(h) o(g) u(f) a(g) e.</eu>(g) (::) b(e)", "D4 E4"),
            ("(c4) a(d) (::) Euouae.(h h g f g g)", "D4"),
            ("(c4) e(d) e(h)v(h)o(g)v(f)ae(g)", "D4"),
            ("(c4) e(d)um(e) o(f)", "D4 E4 F4"),
            ("(c4) a(d b(e)", "error: no ) closes"),
            ("(c4) a(dt)", "error: 1:9"),
            ("(c4) (::)", "error: no notes"),
        ],
    );
    check(&given(Dialect::Gabc), &[("a(d)", "error: clef")]);
}

#[test]
fn mode_fields() {
    for (fields, label, caveat) in [
        ("7| 7;|VII|vii.|Mode 7|Mixolydian|7.0|tetrardus authentus", Some("7"), None),
        ("2|hypo-dorian|II", Some("2"), None),
        ("4T|4t|4T*|4 T", Some("4"), Some(Caveat::Transposed)),
        ("8S|8*|*8", Some("8"), Some(Caveat::Special)),
        ("8?|6T?|?4|?T|5*?", None, Some(Caveat::Doubtful)),
        ("7/8|7,8|5T/6T|1 - 2|8 7|8/5?|I-II|V I", None, Some(Caveat::Several)),
        ("|*|?|r|R|r*|?S", None, None),
        ("G|Gd|Da|EE|8C|3.1|84|IT|todo|9|0", None, Some(Caveat::Unrecognised)),
    ] {
        for field in fields.split('|') {
            assert_eq!(mode_field(field), (label.map(String::from), caveat), "{field:?}");
        }
    }
}

#[test]
fn every_real_chant_reads() {
    let Some(data) = crate::test_data() else { return };
    let files = std::fs::read_dir(data.join("chant/gabc")).unwrap().map(|file| file.unwrap().path());
    let mut texts: Vec<_> = files.map(|path| (std::fs::read_to_string(path).unwrap(), Dialect::Gabc)).collect();
    for genre in ["antiphons", "responsories"] {
        let mut table = csv::Reader::from_path(data.join(format!("chant/cantus/{genre}.csv"))).unwrap();
        let column = table.headers().unwrap().iter().position(|name| name == "volpiano").unwrap();
        texts.extend(table.records().map(|row| (row.unwrap()[column].to_owned(), Dialect::Volpiano)));
    }
    assert_eq!(texts.len(), 821 + 13_865 + 7_031);
    for (text, dialect) in texts {
        assert_eq!(
            read(&text, &Hints::default()).map(|it| (it.dialect, it.passed_over)),
            Ok((dialect, vec![])),
            "{text}"
        );
    }
}
