use super::*;
use crate::Caveat;

#[test]
fn headers_are_fields_and_sections_are_notes() {
    let text = "Title : Ājā\nRAAG: \"Durga\"\nvadi: D\nbpm: 80\nLicense: CC0\nsource: a: b\nSthayi: S R m P\n\nAntara: D P\nid: 7\n";
    let piece = read_text(text, &Hints::default()).unwrap();
    assert_eq!(piece.melody().names(), "S R m P D P");
    let fields = [&piece.title, &piece.label, &piece.licence, &piece.source].map(|field| field.as_deref().unwrap());
    assert_eq!((&*piece.id, fields), ("7", ["Ājā", "Durga", "CC0", "a: b"]));
    let spanned: String =
        piece.reading.spans.iter().map(|span| &text[span.start as usize..span.end as usize]).collect();
    assert_eq!(spanned, "SRmPDP");
}

#[test]
fn places_are_the_files_own() {
    let error = refused("a.txt", "title: Ājā\r\n\r\nnotation: S R G m Z P D\r\n", "Z");
    assert_eq!((error.line, error.column), (Some(3), Some(19)));
    assert_eq!(refused("a.txt", "raga: Desh\ndialect: solfa\nS R", "unknown dialect").line, Some(2));
    assert_eq!(refused("a.txt", "raga: Desh\nraga: Kafi\nS g", "two values for raga").line, Some(2));
    assert_eq!(piece("a.txt", "raga: Desh\nS R m P\nsakhi mori rum jhum\nN S'").reading.passed_over, [3]);
}

#[test]
fn a_pieces_own_fields_overrule_the_hints() {
    let omenad = Hints { dialect: Some(Dialect::Omenad), tradition: Some(Tradition::Raga), ..Hints::default() };
    let chant = Hints { tradition: Some(Tradition::Chant), ..Hints::default() };
    let names = |text, hints| read_text(text, hints).unwrap().melody().names();
    assert_eq!(names("R G m", &omenad), "r g m");
    assert_eq!(names("dialect: sargam\nR G m", &omenad), "R G m");
    assert_eq!(names("mode: 1\n1---d--f---4", &omenad), "D4 F4");
    assert_eq!(names("raga: Desh\nS R m P", &chant), "S R m P");
    assert_eq!(names("tonic: D4\nD4 E4 F#4", &on_c()), "S R G");
    assert!(!piece("a.txt", "tonic: Unknown\nS R G P").tonic_known);
    refused("a.txt", "raga: Desh\nmode: 1\nS R", "both a raga and a mode");
    refused("a.txt", "mode: 1\ndialect: sargam\nS R", "disagree");
}

#[test]
fn a_text_of_several_pieces_may_be_larger_than_one() {
    let one = format!("S R G m{}\n", " ".repeat(MAX_PIECE_BYTES / 2));
    assert_eq!(summary("a.txt", format!("id: a\n{one}id: b\n{one}")), ["a = S R G m", "b = S R G m"]);
    refused("a.txt", one.repeat(2), "at most 4 MiB");
    refused("a.txt", "S\n".repeat(1_000_001), "over the limit");
}

#[test]
fn gabc_headers_end_at_the_divider() {
    let text = "name:Kyrie;\ncommentary: (c3) a(f)\nb(g);;\n% mode: 2;\nmode:4T;\n%%\n(c4) Ky(d)ri(ef)e(g.) (::)";
    let piece = read_text(text, &Hints::default()).unwrap();
    assert_eq!(piece.melody().names(), "D4 E4 F4 G4");
    assert_eq!((piece.title.as_deref(), piece.label.as_deref()), (Some("Kyrie"), Some("4")));
    assert_eq!(piece.caveat, Some(Caveat::Transposed));
}
