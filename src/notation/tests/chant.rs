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
}

#[test]
fn the_rarer_signs_of_gabc() {
    check(
        &given(Dialect::Gabc),
        &[
            ("a(h) b(g)", "C5 B4"),
            ("(c4) a(d) b(@[fg[ll:1]h]) c(d[[ef]]g)", "D4 F4 G4 A4 D4 E4 F4 G4"),
            ("(c4) a(@[[uh:m{]d_e][uh}])", "D4 E4"),
            ("(c2@c4) a(f) (::cb3@f1) b(g)", "C5 Bb4"),
            ("(c4) a(d<nlba>e) b(f</nlba>g<)", "D4 E4 F4 G4"),
            ("(c4) a(gVV) b(fVVV) c(eV)", "G4 G4 F4 F4 F4 E4"),
            ("(c4) a(ir6i) b(fr8) c(gr1r0) (cb3) d(gr7g)", "Bb4 B4 F#4 G4 B4 Bb4"),
            ("(c4) a(ix?i) b(iXi) c(f##f) d(iY)(i)", "Bb4 Bb4 F#4 B4"),
            ("(c4) A(ixi)%c\r\nmen(i) %d\nb(i)", "Bb4 Bb4 B4"),
            ("(c4) a(d[alt:a$]b$)]e[nv:\\a(b)]f[nm1][cs:g][nocustos])", "D4 E4 F4"),
            ("(c4) a<sp>(</sp>(d) <alt>(g)</alt>b[a translation](e) c[/](f)", "D4 E4 F4"),
            ("nabc-lines: 2;\n%%\n(c4) a(d|vi|ta|e|pe|cl) b(f||ta)", "D4 E4 F4"),
            ("name: a; mode: 1; %% (c4) a(d)", "D4"),
            ("(c5) a(-anp) (;3) (,0) (`0) (:?) (^) (z-) b(G0G1g.1'0_23/0g/!g)", "F3 E5 F5 E4 E4 E4 E4 E4"),
            ("(c4) a(d) (::) E(h) u(h) o(g) u(f) <sp>ae</sp>(gh g)", "D4"),
            ("(c4) a(d) (::) <i>T. P.</i> E(h) u(h) o(g) u(f) æ(gh g) (::)", "D4"),
            ("(c4) a(d) (::) Ps. E.(h) u.(h) o.(g) u.(f) a.(gh) e.(g) (::)", "D4"),
            ("(c4) a(d) (::) E(h) V(h) O(g) V(f) A(gh) E(g) (::)", "D4"),
            ("(c4) a(d) b(e", "error: no ) closes"),
        ],
    );
}

#[test]
fn a_few_unreadable_marks_leave_gaps() {
    let (gabc, volpiano) = ("la(fg) ".repeat(20), "fg--".repeat(20));
    for (text, place) in [
        (format!("(c4) {gabc}\nlá(d§e)"), "2:5: not a gabc note or sign: \"§\""),
        (format!("(c4) {gabc}\na(d) (In Quadr.) b(e)"), "2:6: not gabc notes"),
        (format!("(c4) {gabc}\na(d)b(f0tu(e)"), "2:6: no ) closes this"),
        (format!("1---{volpiano}\r\nd--t--e"), "2:4: not a Volpiano note or sign: \"t\""),
    ] {
        let Reading { melody, notices, .. } = read(&text, &Hints::default()).unwrap();
        assert_eq!((melody.notes.len(), melody.notes[41].boundary), (42, Boundary::Gap));
        assert!(notices.len() == 1 && notices[0].kind == NoticeKind::Unread, "{notices:?}");
        assert!(notices[0].to_string().starts_with(place), "{}", notices[0]);
        check(&Hints { strict: true, ..Hints::default() }, &[(&text, &format!("error: {place}"))]);
    }
    check(&Hints::default(), &[(&format!("1---{volpiano}t--u--4"), "error: not a Volpiano")]);
}

/// Each section's kind and its number of notes, and then the kinds of the notices.
fn sections(text: &str) -> String {
    let Reading { sections, notices, .. } = read(text, &Hints::default()).unwrap();
    let sections = sections.iter().map(|section| format!("{:?} {}", section.kind, section.notes.len()));
    sections.chain(notices.iter().map(|notice| format!("{:?}", notice.kind))).collect::<Vec<_>>().join(", ")
}

#[test]
fn sections_in_gabc() {
    let chant = "(c4) Ro(cd)rá(dh)te(hg) cæ(fe)li(d)";
    let tone = "Cæ(f)li(gh) e(h)nár(h)rant(h) gló(h)ri(h)am(g) De(gf)i(gh) (::)";
    let verse = "Os(dfg)tén(hgf)de(gh) no(hjh)bis(gfe) Dó(fgh)mi(gf)ne(efd) tu(cdf)am(ed) (::)";
    let ending = "E(h) u(h) o(g) u(f) a(gh) e.(g) (::)";
    for (rest, expected) in [
        ("(::) 2. Ro(cd)rá(dh)te(hg) (::)".to_owned(), ""),
        (format!("(::) {ending}"), "Chant 9, Ending 0, Cut"),
        ("(::) <eu>E(h) u(h) o(g) u(f) a(gh) e.(g)</eu> (::)".to_owned(), "Chant 9, Ending 0, Cut"),
        (
            format!("(::) <i>Ps.</i> {tone} Gló(f)ri(gh)a(h) Pa(h)tri.(h) (::) {ending}"),
            "Chant 9, PsalmTone 19, Ending 0, Cut",
        ),
        (format!("<i>Ps. 18.</i>(::) {tone} Ro(cd)rá(dh)te.(hg)"), "Chant 9, PsalmTone 13, Chant 6"),
        (format!("(::) <sp>V/</sp>. {tone} 2. {tone}"), "Chant 9, PsalmTone 26"),
        (format!("(::) ℣. {verse}"), "Chant 9, Verse 27"),
        (format!("<v>\\Vbar</v>.(::) {verse} Gló(hgf)ri(gh)a(hjh) Pa(gfe)tri(fg) (::)"), "Chant 9, Verse 40"),
        (format!("(::) V. {verse} <sp>R/</sp>. Cæ(fe)li(d)"), "Chant 9, Verse 27, Chant 3"),
        ("(::) Gló(cd)ri(dh)a(hg) Pa(fe)tri(d) (::)".to_owned(), ""),
    ] {
        assert_eq!(sections(&format!("{chant} {rest}")), expected, "{rest}");
    }
}

#[test]
fn sections_in_volpiano() {
    let chant = "1---d--c--d--f---g--f--e--d---";
    let (ending, tone) = ("h--h--g--f--gh--g---3", "f--gh--h---h--h--h---3---");
    let stanza = "h--k---l--h--g---h--h---h--g--f---e--d---4---";
    for (rest, expected) in [
        ("4".to_owned(), ""),
        (format!("4---{ending}"), "Chant 8, Ending 0, Cut"),
        (format!("4---{tone}{ending}"), "Chant 8, PsalmTone 0, Ending 0, Cut"),
        (format!("4---{tone}{tone}4"), "Chant 8, PsalmTone 0, Cut"),
        (format!("3---{ending}"), "Chant 8, Ending 7"),
        ("4---fg--h---3".to_owned(), "Cut"),
        ("4 Ave Maria gratia plena dominus tecum benedicta tu".to_owned(), "Cut"),
        (format!("4---{stanza}ded--cd---4---{ending}"), "Chant 25, Ending 0, Assumed, Assumed, Cut"),
        (format!("4---{ending}4---{stanza}"), "Chant 8, Ending 0, Chant 12, Cut, Assumed"),
        ("4---hgh--hg--fgh---hkjh--gh--hgf---fgfe--ded---4".to_owned(), "Chant 8, Verse 24, Assumed"),
    ] {
        assert_eq!(sections(&format!("{chant}{rest}")), expected, "{rest}");
    }
    let text = format!("{chant}4---{ending}4---{stanza}");
    check(&Hints::default(), &[(&text, "D4 C4 D4 F4 G4 F4 E4 D4 A4 C5 D5 A4 G4 A4 A4 A4 G4 F4 E4 D4")]);
    assert_eq!(read(&text, &Hints::default()).unwrap().notices[0].column, Some(35));
}

#[test]
fn gabc_gives_its_lyrics() {
    let text = "(c4) <b>Cæ</b>[Heaven](fg)<i>li</i>(h) *(,) D{e}(g)i,(f) (::) E(h) u(h) o(g) u(f) a(g) e(g) (::)
                <sp>V/</sp>. 2. S<sp>'ae</sp>(d)cla(e) <i>ij.</i>(fg)";
    let lyrics = read(text, &Hints::default()).unwrap().lyrics;
    assert_eq!(lyrics.sung_to(0..9), Some("Cæli Dei, Sǽcla"));
    assert_eq!(lyrics.sung_to(1..4), Some("Cæli De"));
}

#[test]
fn mode_fields() {
    for (fields, label, caveat) in [
        ("7| 7;|VII|vii.|Mode 7|Mixolydian|7.0|tetrardus authentus", Some("7"), None),
        ("2|hypo-dorian|II", Some("2"), None),
        ("4T|4t|4T*|4 T", Some("4"), Some(Caveat::Transposed)),
        ("8S|8*|*8", Some("8"), Some(Caveat::Special)),
        ("8?|6T?|?4|?T|5*?|8g?", None, Some(Caveat::Doubtful)),
        ("7/8|7,8|5T/6T|1 - 2|8 7|8/5?|I-II|V I", None, Some(Caveat::Several)),
        ("|*|?|r|R|r*|?S", None, None),
        ("G|Gd|Da|EE|3.1|84|IT|todo|9|0|1 bad|10g|9g|1g/8g|video", None, Some(Caveat::Unrecognised)),
    ] {
        for field in fields.split('|') {
            assert_eq!(mode_field(field), (label.map(String::from), caveat), "{field:?}");
            assert!(field == "8g?" || mode_ending(field).is_none(), "{field:?}");
        }
    }
}

#[test]
fn mode_fields_with_an_ending() {
    for (field, label, ending) in [
        ("8g", "8", "g"),
        ("VIII G", "8", "G"),
        ("1D2", "1", "D2"),
        ("4A*", "4", "A*"),
        ("viii g2", "8", "g2"),
        ("IVE;", "4", "E"),
        ("Mode 1. D 2", "1", "D 2"),
        ("2* d", "2", "d"),
        ("8 (c)", "8", "c"),
        ("4 t. irreg.", "4", "t. irreg"),
        ("8 G, G*, c", "8", "G, G*, c"),
        ("1g\\textsuperscript{2}", "1", "g2"),
    ] {
        assert_eq!((mode_field(field), mode_ending(field)), ((Some(label.into()), None), Some(ending.into())));
    }
    for field in ["1 a transpos.", "I t.", "1g t."] {
        assert_eq!(mode_field(field), (Some("1".into()), Some(Caveat::Transposed)), "{field}");
    }
    for field in ["T. pereg.", "per", "p", "Tonus peregrinus"] {
        assert_eq!((mode_field(field).0, mode_ending(field)), (None, Some("peregrinus".into())));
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

#[test]
fn gregobase_reads_and_its_sections_suit_their_genres() {
    let Some(data) = crate::test_data() else { return };
    // For each genre: the chants that read, those with a verse, and those with a psalm tone.
    let mut genres = std::collections::BTreeMap::<String, [usize; 3]>::new();
    for line in std::fs::read_to_string(data.join("gregobase/chants.jsonl")).unwrap().lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let Ok(reading) = read(row["notation"].as_str().unwrap(), &given(Dialect::Gabc)) else { continue };
        let has = |kind| usize::from(reading.sections.iter().any(|section| section.kind == kind));
        let [all, verses, tones] = genres.entry(row["genre"].as_str().unwrap_or_default().to_owned()).or_default();
        (*all, *verses, *tones) = (*all + 1, *verses + has(SectionKind::Verse), *tones + has(SectionKind::PsalmTone));
    }
    assert!(genres.values().map(|[all, ..]| all).sum::<usize>() >= 6207);
    for genre in ["gr", "al", "tr", "re"] {
        let [all, verses, tones] = genres[genre];
        assert!(verses > all * 3 / 4 && tones < all / 20, "{genre}: {:?}", genres[genre]);
    }
    let ([introits, verses, tones], [hymns, _, recited]) = (genres["in"], genres["hy"]);
    assert!(tones > introits * 3 / 4 && verses < introits / 50 && recited < hymns / 50);
}
