use super::*;
use crate::Boundary;

fn auto(cases: &[(&str, &str)]) {
    check(&Hints::default(), cases);
}

#[test]
fn octave_marks() {
    auto(&[
        ("S", "S"),
        (",N ,D S R S'", "N, D, S R S'"),
        ("'N ‘D S S’ S″", "N, D, S S' S''"),
        ("S,N,D ,P S", "S N, D, P, S"),
        ("N,D,P, S", "N, D, P, S"),
        (".N.D.P S.R.", "N, D, P, S' R'"),
        (".N S GmPDNS.NDP S. RS.N.DS", "N, S G m P D N S' N D P S' R S N, D, S"),
        ("..P .P P P. P..", "P,, P, P P' P''"),
        ("S,, S, S S' S''", "S,, S, S S' S''"),
        ("N\u{323} ḍ S ṙ G\u{307} Ṗ", "N, d, S r' G' P'"),
        ("G m P D N S.", "G m P D N S'"),
        ("P, D, N, S", "P, D, N, S"),
        ("S P, S", "S P, S"),
    ]);
}

#[test]
fn punctuation_is_no_octave() {
    auto(&[
        ("S, R, G, m, P, D, N, S'", "S R G m P D N S'"),
        ("S,R,G,m,P", "S R G m P"),
        ("N,, S, R, G", "N, S R G"),
        ("Sa, Re, Ga, Ma, Pa.", "S R G m P"),
        ("S R G m P.", "S R G m P"),
        ("G R S.\nR G S.", "G R S R G S"),
        ("S R G, R S, G m P, m G", "S R G R S G m P m G"),
        (",N R G, M D N S' ; S' N D P", "N, R G M D N S' S' N D P"),
        ("G m D N S', N, D P", "G m D N S' N D P"),
        ("S... R… G ... m", "S R G m"),
        ("G..G..R..S..R", "G G R S R"),
        ("S R G, R G m, G m P,", "S R G R G m G m P"),
        ("S P N, S' m N,", "S P N, S' m N,"),
        ("\"S R G\"", "S R G"),
        ("N, R G, M D N, S'", "error: some commas look like mandra"),
    ]);
    check(&given(Dialect::Sargam), &[("S R G m, P", "S R G m, P"), ("S, R, G, m", "S R G m")]);
}

#[test]
fn unmarked_melodies_move_by_the_nearest_note() {
    auto(&[
        ("N S", "N S'"),
        ("S N D P", "S N, D, P,"),
        ("S R G m P D N S", "S R G m P D N S'"),
        ("S N D P m G R S", "S' N D P m G R S"),
        ("DnS\nGmD", "D, n, S G m D"),
    ]);
    let scales = read(&"S R G m P D N\n".repeat(50), &Hints::default()).unwrap();
    assert!(scales.melody.notes.iter().all(|note| (-12..24).contains(&note.pitch)));
}

#[test]
fn dialects_by_evidence() {
    auto(&[
        ("s r g m p d n", "omenad: S R G m P D N"),
        ("Raag Todi\ns R G M\nsakhi mori rum jhum\nman mana\np D n su", "omenad: S r g M P d N S'"),
        ("nl R g", "omenad: N, r G"),
        ("@sr gAm p\n; ' ; '", "omenad: S R G m P"),
        ("s r X m p", "error: 1:5"),
        ("N R G M' P M G", "sargam-m: N, R G M P m G"),
        ("S' G' M' G' S' P m", "sargam: S' G' M' G' S' P m"),
        ("S G m M# P", "sargam: S G m M P"),
        ("S R(k) G M P", "sargam-m: S r G m P"),
        ("S R̲ G M♯ P Ḏ", "S r G M P d"),
        ("S G m M' P", "error: taar or tivra"),
        ("S R s s G", "error: letter case"),
        ("n, s r g", "error: letter case"),
        ("S R G m\nPa Dha Ni Sa'", "error: 2:1: this line is in another dialect"),
        ("S R G m\nnl su ru", "error: another dialect"),
        ("S(k) R", "error: can be komal"),
    ]);
    check(&given(Dialect::Sargam), &[("S R s s G", "S R G"), ("s r g", "error: case"), ("S R p", "error: 1:5")]);
    check(&given(Dialect::SargamM), &[("G M m P", "G m M P"), ("D M' S'", "D M S'"), ("S' M' G'", "S' m' G'")]);
    check(&given(Dialect::Omenad), &[("S R G", "error: 1:1")]);
}

#[test]
fn what_spelling_cannot_settle_has_an_alternative() {
    let other = |text, hints: &Hints| read(text, hints).unwrap().alternative.map(|it| (it.dialect, it.melody.names()));
    assert_eq!(other("S G M P", &Hints::default()), Some((Dialect::SargamM, "S G m P".into())));
    assert_eq!(other("g m d", &Hints::default()), Some((Dialect::Omenad, "G m D".into())));
    assert_eq!(other("S G M P", &given(Dialect::Sargam)), None);
    for text in ["S G M P m", "S G P", "S M M#", "s g M p", "Sa Ga Ma"] {
        assert_eq!(other(text, &Hints::default()), None, "{text}");
    }
}

#[test]
fn syllables_in_every_script() {
    auto(&[
        ("sa re ga ma pa dha ni sa", "syllables: S R G m P D N S'"),
        ("SA RE GA(K) MA(T)", "S R g M"),
        ("Sa re ga ma pa", "S R G m P"),
        ("SaRe GaMa Pa-Dha-Ni", "S R G m P D N"),
        ("Sa komal Re Ga Teevra-Ma Pa", "S r G M P"),
        ("Sa Re komal Ga komal Ma Pa", "S r g m P"),
        ("Sa Re (k) Ga (komal) (t)Ma shuddha Ma", "S r g M m"),
        ("Sa <u>Re</u> Ga Ma' Pa", "S r G M P"),
        ("Ṇi Sā s s Ri Ṡa", "N, S R S'"),
        ("Sa komal Pa", "error: does not fit"),
        ("Sa re Ga Ma Pa dha", "error: may be komal"),
        ("Sa Re Gx Ma Pa", "error: 1:7"),
        ("Sa Re Go Ma Pa", "error: 1:7"),
        ("SaReGaXaPa", "error: not a note"),
        ("स रे गा मा पा धा नी सां", "S R G m P D N S'"),
        ("स र ग म प ध न", "S R G m P D N"),
        ("\u{929}ि न\u{93c}ि॒ सा रें॒ रे॒ं", "N, n, S r' r'"),
        ("सारे गम । प S ऽ ध ॥१॥", "S R G m P D"),
        ("सा कोमल रे ग तीव्र म", "S r G M"),
        ("নি় সা রে॒ গা মা॑ সাং", "N, S r G M S'"),
        ("ਨੀ਼ ਸਾ ਰੇ ਗਾ ਸੰ", "N, S R G S'"),
        ("सा रे क म प", "error: 1:7"),
    ]);
}

#[test]
fn pasted_pages() {
    auto(&[
        ("Aroh - S R G Avroh: G R S", "S R G G R S"),
        ("[Sthayi] S R\n**Antara:** G m\nTaan 1) P D\n(2) n D\n3.P m\n• G R\nii) S R", "S R G m P D n D P m G R S R"),
        ("Raag Kafi: S R g\nKafi - m P\nA: D n", "S R g m P D n"),
        ("Vadi: G\nSamvadi - N\nScale: D\nKomal: R D\nTime: 9 PM\nDr. Rao\nS R G", "S R G"),
        ("Vadi Ga, Samvadi Ni\nSa Re Ga", "S R G"),
        ("1 2 3 4 | 5 6 7 8\nX       | 2\n---------\nS R G m | P - - - x2", "S R G m P"),
        ("Dha Dhin Dhin Dha | Dha Tin Tin Ta\nSa Re Ga Ma", "S R G m"),
        ("राग भूपाली\nस्थायी\n× २ ० ३\n१. सा रे ग प\nन म न क र\nअंतरा- ग प ध सां", "S R G P G P D S'"),
        ("S R G m\nja S S S\nP m G R\nS S S S", "S R G m P m G R"),
        ("S R G\na a a a a a\nsa re ga ma pa\nमोरी गगरी", "S R G"),
        ("S R G m\nmere man\nsun sur", "S R G m"),
        ("Sa Re Ga Ma\nma ni re ma\nPa Ma Ga Re\npa ni ya re", "S R G m P m G R"),
        ("sa re ga ma\nsa ja ni ya\npa ma", "S R G m P m"),
        ("सा रे ग म\nमगन मन\nप म ग रे\nगा ग री मा", "S R G m P m G R"),
        ("0:45 S ᴿG m>P\n[1:02] P $ m G", "S G m P P m G"),
        ("Sa Re Ga\nlyrics: Ma Ma Re", "S R G"),
        ("\u{feff}S\u{a0}R\u{2003}G — m – P\u{200b}\rD　Ｎ", "S R G m P D N"),
        ("S R G m\nP D Q N\nS R", "error: 2:5: not a note: \"Q\""),
        ("S R G m\nPDXNS'", "error: 2:1"),
        ("S R G m\nP X", "error: 2:3"),
        ("S R G m\nP D oops N", "error: 2:5"),
        ("S R X G: m P", "error: 1:5"),
        ("S R X G\nma pa re", "error: 1:5"),
        ("R. D. Burman\nS R G\n1--- 2---", "S R G"),
        ("Sa Re Ga (komal Ga)", "error: not a note"),
        ("Sa Re\nPa Dha Xi Ni Yo Sa", "error: 2:8"),
        ("S {R G", "error: do not pair up"),
        ("", "error: no notes"),
        ("- - | -", "error: no notes"),
        ("my name is Sam and I sing", "error: no notes"),
    ]);
    let page = read("Title\n\nSthayi:\nS R\nwords here\nG m", &Hints::default()).unwrap();
    assert_eq!(page.passed_over, [1, 3, 5]);
}

#[test]
fn carnatic_names_are_refused_as_hindustani() {
    for text in ["S R₂ G₃ P", "Arohanam: S R1 G3 M1 P", "Sa Ri2 Ga3 Ma1", "s r2 g3 m1 p", "SR2G3M1P", "S R(2) G(3) P"]
    {
        check(&Hints { tradition: Some(Tradition::Raga), ..Hints::default() }, &[(text, "error: Carnatic")]);
    }
}

#[test]
fn lengths_boundaries_and_grace_notes() {
    use Boundary::{Beat, None as Joined, Phrase, Vibhag};
    let shape = |text| -> Vec<_> {
        read(text, &Hints::default()).unwrap().melody.notes.iter().map(|note| (note.length, note.boundary)).collect()
    };
    assert_eq!(
        shape("S - RG | m-P -D\nN"),
        [(48, Phrase), (12, Beat), (12, Joined), (16, Vibhag), (20, Joined), (12, Joined), (24, Phrase)]
    );
    assert_eq!(shape("S:R G/m"), [(12, Phrase), (12, Joined), (12, Beat), (12, Joined)]);
    assert_eq!(shape("S-R-G"), [(24, Phrase), (24, Beat), (24, Beat)]);
    assert_eq!(shape("S,R,G,m"), [(24, Phrase), (24, Beat), (24, Beat), (24, Beat)]);
    assert_eq!(shape("@srg _ #m pd"), [(12, Phrase), (12, Joined), (48, Beat), (8, Beat), (8, Joined), (8, Joined)]);

    let text = "Ṇ {R}G (SR)g (P) {D} n’";
    let reading = read(text, &Hints::default()).unwrap();
    assert_eq!(
        reading.melody.notes.iter().map(|note| note.grace).collect::<Vec<_>>(),
        [None, Some(2), Some(2), None, Some(9)]
    );
    let spans: Vec<_> = reading.spans.iter().map(|span| &text[span.start as usize..span.end as usize]).collect();
    assert_eq!(spans, ["Ṇ", "G", "g", "P", "n’"]);
}

#[test]
fn a_sangeet_sheet_may_have_stray_keys() {
    let reading = read_sangeet("nil S GAu @ | <sup>xx</sup>p> @mg/code> <sup>qDwn | R").unwrap();
    assert_eq!(reading.melody.names(), "N, S g' P m G r");
}

#[test]
fn real_sargam_reads_whole_and_its_dialect_is_evident() {
    let Some(data) = crate::test_data() else { return };
    for file in ["bandish", "kirtan", "phrases"] {
        for row in std::fs::read_to_string(data.join(format!("raga/{file}.jsonl"))).unwrap().lines() {
            let row: serde_json::Value = serde_json::from_str(row).unwrap();
            let text = row["notation"].as_str().unwrap();
            let reading = read(text, &given(Dialect::Sargam)).unwrap();
            assert!(reading.passed_over.is_empty(), "{}", row["id"]);
            assert_eq!(reading.melody.notes.len(), text.matches(char::is_alphabetic).count());
            // The kirtans' octaves are doubtful, so their leaps are no evidence.
            if file != "kirtan" {
                assert_eq!(read(text, &Hints::default()).map(|it| it.melody), Ok(reading.melody), "{}", row["id"]);
            }
        }
    }
}
