use super::*;

fn auto(cases: &[(&str, &str)]) {
    check(&Hints::default(), cases);
}

fn carnatic() -> Hints {
    Hints { tradition: Some(Tradition::Carnatic), ..Hints::default() }
}

#[test]
fn the_page_tells_its_tradition() {
    auto(&[
        ("S R₂ G₃ P", "swaras: S R2 G3 P"),
        ("Sa Ri2 Ga3 Ma1", "swaras: S R2 G3 M1"),
        ("sr2g3m1p", "swaras: S R2 G3 M1 P"),
        ("S R(2) G(3) P", "swaras: S R2 G3 P"),
        ("S , , R G , | P ; ; ||", "swaras: S R G P"),
        ("Ragam: Kalyani\nS R G M P", "swaras: S R G M P"),
        ("Tala: Adi\nS R G M P", "swaras: S R G M P"),
        ("Pallavi\nsa ri ga ma pa da ni", "swaras: S R G M P D N"),
        ("रागम्: मोहनम्\nस रि ग प द प", "swaras: S R G P D P"),
        ("ஸ ரி க³ ம ப த³", "swaras: S R G M P D"),
        ("S R G , R S , N, D, S", "sargam: S R G R S N, D, S"),
        ("S R g m ; P D n S' ||", "sargam: S R g m P D n S'"),
        ("Arohanam: S R g m P D n S'", "sargam: S R g m P D n S'"),
        ("Thaat: Kalyan\nCarnatic equivalent: Mohanam S R2 G3 P D2 S\nSthayi\nG R S D, S", "sargam: G R S D, S"),
        ("Singer: Pallavi\nS R G m P", "sargam: S R G m P"),
    ]);
    check(&Hints { tonic: Some(Tonic::Pitch(-5)), ..Hints::default() }, &[("G3 D3 G3", "western: S P, S")]);
}

#[test]
fn scale_lines_settle_the_variants() {
    auto(&[
        ("ARO: S G2 R2 G2 M1 P D2 N2 S ||\nAVA: S N2 D1 P M1 G2 R2 S ||\nP D N D1 P , M G", "P D N2 D1 P M1 G2"),
        ("Aa: S R2 G3 P D2 S\nAv: S D2 P G3 R2 S\n\npallavi\ng , p , d p g r", "G3 P D2 P G3 R2"),
        ("Arohanam: S R1 M1 P D1 S\nపల్లవి\nమ ప ద ప మ రి స", "M1 P D1 P M1 R1 S"),
        ("Arohanam: S R2 G3 P D2 S\nAvarohanam: S D2 P G3 R2 S", "S R2 G3 P D2 S' S' D2 P G3 R2 S"),
    ]);
}

#[test]
fn the_twelve_names_are_a_second_reading_until_a_three_settles_it() {
    let other = |text| read(text, &Hints::default()).unwrap().alternative.map(|it| (it.dialect, it.melody.names()));
    assert_eq!(other("S R2 G2 M1 P D2 N1"), Some((Dialect::Swaras12, "S R2 G3 M1 P D2 N2".into())));
    assert_eq!(other("S R2 G2 M1 P D2 N3"), None);
    assert_eq!(other("S R2 M1 P D2"), None);
    check(&given(Dialect::Swaras12), &[("N2 S G1 M1", "N3. S G2 M1"), ("S G3", "error: no number 3")]);
    assert!(read("S G2 M1", &given(Dialect::Swaras)).unwrap().alternative.is_none());
}

#[test]
fn octaves_and_lengths() {
    check(
        &carnatic(),
        &[
            ("N, S, R", "N. S R"),
            ("P D S^ R+ Ṡ N. Ṇ", "P D S' R' S' N. N."),
            ("p d S R S n d p m g r n.s", "P D S' R' S' N D P M G R N. S"),
            ("P D N S. R. S. N D", "P D N S' R' S' N D"),
            ("S .N .D P D S. N", "S N. D. P D S' N"),
            ("S R̲ G̲ (M P) (repeat)", "S R G M P"),
        ],
    );
    let lengths = |text| read(text, &carnatic()).unwrap().melody.notes.iter().map(|it| it.length).collect::<Vec<_>>();
    assert_eq!(lengths("S , R, G ; - M"), [48, 48, 72, 24]);
    assert_eq!(lengths("S - R GM"), [48, 24, 12, 12]);
    assert_eq!(lengths("G rs - R , m"), [48, 24, 24, 72, 24]);
    assert_eq!(lengths("సా రి గా"), [48, 24, 48]);
}

#[test]
fn western_names_take_the_usual_swaras() {
    let on_c = Hints { tonic: Some(Tonic::Pitch(0)), ..carnatic() };
    check(
        &on_c,
        &[
            ("B3 C4 D4 Eb4 F4 G4 A4 Bb4", "N3. S R2 G2 M1 P D2 N2"),
            ("C4 D#4 E4 F4 G4 A#4 B4 C5", "S R3 G3 M1 P D3 N3 S'"),
            ("C4 Db4 D4 F#4 G4 Ab4 A4 C5", "S R1 G1 M2 P D1 N1 S'"),
            ("C4 D4 Eb4 E4 F4", "S R2 G2 G3 M1"),
        ],
    );
}

#[test]
fn real_pieces_read_as_their_sources_wrote_them() {
    let Some(data) = crate::test_data() else { return };
    let rows = |file: &str| -> Vec<serde_json::Value> {
        let text = std::fs::read_to_string(data.join(format!("carnatic/{file}.jsonl"))).unwrap();
        text.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
    };
    let letters = |row: &serde_json::Value, hints: &Hints| {
        let reading = read(row["notation"].as_str().unwrap(), hints)?;
        let is_carnatic = reading.melody.tradition == Tradition::Carnatic;
        Ok::<String, ReadError>(reading.melody.notes.iter().filter(|_| is_carnatic).map(|note| note.letter()).collect())
    };
    for row in rows("letters").iter().chain(&rows("numbered")) {
        let expected: String = row["notation"].as_str().unwrap().matches(char::is_alphabetic).collect();
        assert!(letters(row, &carnatic()) == Ok(expected), "{}", row["id"]);
    }
    let written = rows("as-written");
    for hints in [carnatic(), Hints::default()] {
        let is_right = |row: &&serde_json::Value| {
            let expected = row["expected"].as_str().unwrap();
            letters(row, &hints)
                .is_ok_and(|got| got == expected || 50 * strsim::levenshtein(&got, expected) <= expected.len())
        };
        let right = written.iter().filter(is_right).count();
        println!("{right} of {} with the tradition {:?}", written.len(), hints.tradition);
        assert!(100 * right >= 95 * written.len(), "{right} of {}", written.len());
    }
}
