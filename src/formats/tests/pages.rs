//! Whole pages, written out from known melodies and read back.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use crate::formats::{read_text, read_texts};
use crate::notation::{Hints, NoticeKind, Role};
use crate::{Boundary, Note, Tradition, Visibility};

/// How one script writes a page.
struct Hand {
    swaras: &'static str,
    /// The marks before and after a mandra note, and before and after a taar one.
    marks: [&'static str; 4],
    hold: &'static str,
    /// The words for raga, a raga's name, its tala, aroh, avroh, pakad, sthayi and antara.
    words: &'static str,
    theka: &'static str,
    /// Syllables of a song. Half of them spell swaras.
    syllables: &'static str,
}

const LATIN: Hand = Hand {
    swaras: "S r R g G m M P d D n N",
    marks: ["", ",", "", "'"],
    hold: "-",
    words: "Raag Durga Teentaal Aroh Avroh Pakad Sthayi Antara",
    theka: "Dha Dhin Dhin Dha Dha Tin Tin Ta",
    syllables: "sa re ga ma pa dha ni ri ja ya la ko na mo ha ta",
};
const DEVANAGARI: Hand = Hand {
    swaras: "सा रे॒ रे ग॒ ग म म॑ प ध॒ ध नि॒ नि",
    marks: ["", "\u{93c}", "", "\u{902}"],
    hold: "ऽ",
    words: "राग दुर्गा त्रिताल आरोह अवरोह पकड़ स्थायी अंतरा",
    theka: "धा धिं धिं धा धा तिं तिं ता",
    syllables: "सा रे ग म प न र री ज या ल को ब मो ह त",
};
const HANDS: [Hand; 11] = [
    LATIN,
    Hand { swaras: "S R̲ R G̲ G M M# P D̲ D N̲ N", marks: [".", "", "", "'"], ..LATIN },
    Hand { swaras: "S Rk R Gk G m M^ P Dk D Nk N", marks: ["", "(lower)", "", "(upper)"], ..LATIN },
    Hand { swaras: "s R r G g m M p D d N n", marks: ["", "l", "", "u"], ..LATIN },
    Hand { swaras: "Sa Re(k) Re Ga(k) Ga Ma Ma(t) Pa Dha(k) Dha Ni(k) Ni", ..LATIN },
    Hand { swaras: "sa _re re _ga ga ma ma# pa _dha dha _ni ni", marks: [".", "", "", "'"], ..LATIN },
    DEVANAGARI,
    Hand {
        swaras: "सा रे̲ रे ग̲ ग म म॑ प ध̲ ध नि̲ नि", hold: "-", ..DEVANAGARI
    },
    Hand {
        swaras: "सा रे़ रे ग़ ग म म॑ प ध़ ध नि़ नि", marks: [".", "", "", "\u{902}"], ..DEVANAGARI
    },
    Hand {
        swaras: "ਸ ਰੁੇ ਰੇ ਗੁ ਗ ਮ ਮੇ ਪ ਧੁ ਧ ਨੁੀ ਨੀ",
        marks: [".", "", "", "\u{a02}"],
        hold: "-",
        words: "ਰਾਗ ਭੈਰਵੀ ਤੀਨਤਾਲ ਆਰੋਹ ਅਵਰੋਹ ਪਕੜ ਸਥਾਈ ਅੰਤਰਾ",
        theka: "ਧਾ ਧਿੰ ਧਿੰ ਧਾ ਧਾ ਤਿੰ ਤਿੰ ਤਾ",
        syllables: "ਸ ਰੇ ਗੁ ਮ ਮੇ ਨ ਰਿ ਪ ਹ ਦਾ ਆ ਇ ਜੀ ਕੋ ਤੂ ਲ",
    },
    Hand {
        swaras: "সা ঋা রা জ্ঞা গা মা হ্মা পা দা ধা ণা না",
        marks: ["", "\u{9cd}", "র্", ""],
        hold: "-া",
        words: "রাগ ভৈরবী ত্রিতাল আরোহণ অবরোহণ পকড় স্থায়ী অন্তরা",
        theka: "ধা ধিন ধিন ধা না তিন তিন তা",
        syllables: "মা র ন গা রে পা ম দা আ তো লো কে বি য় জ হে",
    },
];

/// One piece's page, and its pitches.
fn page(hand: &Hand, name: &str, random: &mut Generator) -> (String, Vec<i8>) {
    let list = |words: &'static str| words.split(' ').collect::<Vec<_>>();
    let (swaras, words, syllables) = (list(hand.swaras), list(hand.words), list(hand.syllables));
    let spell = |pitch: i8| match (pitch.div_euclid(12), swaras[pitch.rem_euclid(12) as usize]) {
        (-1, swara) => format!("{}{swara}{}", hand.marks[0], hand.marks[1]),
        (0, swara) => swara.to_owned(),
        (_, swara) => format!("{}{swara}{}", hand.marks[2], hand.marks[3]),
    };
    let mut either = |a: i8, b: i8| if random.random_bool(0.5) { a } else { b };
    let scale = [0, either(1, 2), either(3, 4), 5, 7, either(8, 9), either(10, 11)];
    let tivra = either(0, 1);
    let pitch = |step: i32| scale[step.rem_euclid(7) as usize] + 12 * step.div_euclid(7) as i8;
    let spelled =
        |steps: &mut dyn Iterator<Item = i32>| steps.map(|step| spell(pitch(step))).collect::<Vec<_>>().join(" ");

    let titles = [
        format!("{} {name} ({})", words[0], words[2]),
        format!("{}: {name}", words[0]),
        format!("3. {} {name} - {}", words[0], words[2]),
    ];
    let mut text = titles.choose(random).unwrap().clone() + "\n";
    if random.random_bool(0.7) {
        let sign = *[": ", " - ", "\n", ":\n", "\t"].choose(random).unwrap();
        let lines =
            [spelled(&mut (0..8)), spelled(&mut (0..8).rev()), spelled(&mut [-1, 1, 2, 4, 3, 2, 1, 0].into_iter())];
        (3..).zip(lines).for_each(|(word, notes)| text += &format!("{}{sign}{notes}\n", words[word]));
    }
    let (width, gap) = (*[8, 12, 16].choose(random).unwrap(), *[" ", "\t", "    "].choose(random).unwrap());
    let bar = *[gap, " | ", " । "].choose(random).unwrap();
    let row = |cells: Vec<String>| cells.chunks(4).map(|vibhag| vibhag.join(gap)).collect::<Vec<_>>().join(bar) + "\n";
    let [has_beats, has_signs, has_lyrics] = [0.5, 0.5, 0.8].map(|chance| random.random_bool(chance));
    // The opening shows every mark that a page can show.
    let mut pitches = vec![-12 + scale[6], 0, scale[2], 5, 5 + tivra, 7];
    let (mut step, mut written) = (4, 0);
    for section in &words[6..] {
        text += &format!("\n{section}\n");
        if has_beats {
            text += &row((1..=width).map(|beat| beat.to_string()).collect());
            text += &row(list(hand.theka).into_iter().cycle().take(width).map(str::to_owned).collect());
        }
        for _ in 0..random.random_range(1..5) {
            let (mut notes, mut lyrics) = (Vec::new(), Vec::new());
            for cell in 0..width {
                let is_held = cell > 0 && written >= 6 && random.random_bool(0.15);
                if !is_held && written == pitches.len() {
                    step = (step + random.random_range(-2..=2)).clamp(-3, 10);
                    pitches.push(pitch(step));
                }
                notes.push(if is_held { hand.hold.to_owned() } else { spell(pitches[written]) });
                lyrics.push(if is_held { "-" } else { syllables.choose(random).unwrap() }.to_owned());
                written += usize::from(!is_held);
            }
            text += &row(notes);
            text += &if has_lyrics { row(lyrics) } else { String::new() };
            text += if has_signs { "X      2      0      3\n" } else { "" };
        }
    }
    (text, pitches)
}

#[test]
fn melodies_read_back_from_whole_pages() {
    let mut random = Generator::seed_from_u64(12);
    let (total, mut wrong) = (1100, Vec::new());
    for hand in HANDS.iter().cycle().take(total) {
        let name = hand.words.split(' ').nth(1).unwrap();
        let names = [name.to_owned(), format!("{name} {name}")];
        let pages: Vec<_> =
            names[..random.random_range(1..=2)].iter().map(|name| page(hand, name, &mut random)).collect();
        let text = pages.iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join("\n");
        let read = |piece: crate::Piece| (piece.melody().notes.iter().map(|note| note.pitch).collect(), piece.label);
        let got: Vec<_> = read_texts(&text, &Hints::default()).map(|piece| piece.map(read)).collect();
        let expected: Vec<_> =
            pages.into_iter().zip(names).map(|((_, pitches), name)| Ok((pitches, Some(name)))).collect();
        if got != expected {
            wrong.push(format!("{text}\n{got:?}\n{expected:?}"));
        }
    }
    println!("{} of {total} pages read back exactly", total - wrong.len());
    assert!(100 * wrong.len() <= total, "{} were wrong, such as\n{}", wrong.len(), wrong[..8].join("\n\n"));
}

#[test]
fn a_reading_has_roles_notices_and_lyrics() {
    let text = "Raag Bhupali\ntala: Teentaal\nAroh: S R G P D S'\n\nSthayi\n1 2 3 4\nS' - DP G\nd r d r\nko - ya la\n";
    let reading = read_text(text, &Hints::default()).unwrap().reading;
    let roles: Vec<_> = reading.roles.iter().map(|&(_, role)| role).collect();
    use Role::*;
    assert_eq!(roles, [Title, Field, Theory, Section, Tala, Notes, Strokes, Lyrics]);
    assert_eq!(reading.passed_over, [1, 3, 5, 6, 8, 9]);
    let notices: Vec<_> = reading.notices.iter().map(|notice| (notice.kind, notice.line.unwrap())).collect();
    assert_eq!(notices, [(NoticeKind::PassedOver, 3), (NoticeKind::PassedOver, 8)]);
    assert_eq!([0..1, 2..3, 0..4].map(|notes| reading.lyrics.sung_to(notes).unwrap()), ["ko", "ya", "ko ya la"]);
}

#[test]
fn a_few_unread_marks_leave_gaps_unless_the_reading_is_strict() {
    let text = format!("{}g R § S\n", "S R g m | P - m P\n".repeat(4));
    let reading = read_text(&text, &Hints::default()).unwrap().reading;
    assert_eq!(reading.melody.notes.last(), Some(&Note::new(0, Boundary::Gap)));
    assert_eq!(reading.notices[0].to_string(), "5:5: this is not a note, and leaves a gap: \"§\"");
    let refusal = |text: &str, strict| read_text(text, &Hints { strict, ..Hints::default() }).unwrap_err().to_string();
    assert_eq!(refusal(&text, true), "5:5: not a note: \"§\"");
    assert_eq!(refusal(&text.replacen('-', "?", 1), false), "1:13: not a note: \"?\"");
}

#[test]
fn several_pieces_have_their_own_ids_places_and_marks() {
    let text =
        "licence: CC0\n\nRaag Durga\nS R m P\n\nRaag Desh\nprivate: true\nR m P N\n\nRagam: Mohanam\nS R2 G3 P\n";
    let read = |text: &str| read_texts(text, &Hints::default()).map(Result::unwrap).collect::<Vec<_>>();
    let pieces = read(text);
    assert_eq!(pieces.iter().map(|piece| &*piece.id).collect::<Vec<_>>(), ["notes:1", "notes:6", "notes:10"]);
    assert_eq!(
        (pieces[1].reading.spans[0].start as usize, &pieces[1].reading.passed_over),
        (text.find("R m P N").unwrap(), &vec![6])
    );
    assert_eq!((pieces[2].melody().tradition, pieces[2].licence.as_deref()), (Tradition::Carnatic, Some("CC0")));
    let private =
        |text: &str| read(text).iter().map(|piece| piece.visibility == Visibility::Private).collect::<Vec<_>>();
    assert_eq!(private(text), [false, true, false]);
    let open = text.replace("private: true\n", "");
    assert_eq!(private(&open.replace("S R m P\n", "S R m P\nPRIVATE\n")), [true, false, false]);
    assert_eq!(private(&open.replace("Raag Desh", "PRIVATE\nRaag Desh")), [false, true, false]);
    for outside in [
        format!("PRIVATE\n{open}"),
        format!("{open}\nPRIVATE"),
        open.replace("Raag Desh", "PRIVATE\n\nRaag Desh"),
        open.replace("\nRaag Desh", "PRIVATE\nRaag Desh").replace("\nRagam", "PRIVATE\nRagam"),
    ] {
        assert_eq!(private(&outside), [true; 3], "{outside}");
    }
    assert!(read_text(text, &Hints::default()).unwrap_err().message.contains("several pieces"));
}

#[test]
fn titles_give_labels() {
    for (title, label) in [
        ("Raag Durga (Jhaptaal)", Some("Durga")),
        ("## Raga Miyan ki Todi - Vilambit Ektaal", Some("Miyan ki Todi")),
        ("Raag Shuddha Kalyan Teen Taal", Some("Shuddha Kalyan")),
        ("Eri Aali – Bandish in Raag Yaman", Some("Yaman")),
        ("Raag: Gaud-Sarang    Taal: Teentaal", Some("Gaud-Sarang")),
        ("raga: Desh/Sorath", Some("Desh/Sorath")),
        ("Bhupali Raag", Some("Bhupali")),
        ("R̲a̲a̲g̲ S̲u̲r̲ M̲a̲l̲h̲a̲r̲", Some("Sur Malhar")),
        ("Raag Bihag is sung at night.", Some("Bihag")),
        ("राग मियाँ की मल्हार की बंदिश", Some("मियाँ की मल्हार")),
        ("ਰਾਗੁ ਆਸਾ ਮਹਲਾ ੫", Some("ਆਸਾ")),
        ("রাগ: ইমন, তাল: দাদরা", Some("ইমন")),
        ("Similar raga: Deshkar", None),
        ("About this raga", None),
    ] {
        let piece = read_text(&format!("{title}\nS R G m P"), &Hints::default()).unwrap();
        assert_eq!((piece.label.as_deref(), &*piece.melody().names()), (label, "S R G m P"), "{title}");
    }
}

#[test]
fn pieces_are_parted_by_their_headings_and_not_by_a_running_head() {
    for (text, expected) in [
        ("Durga\nS R m P\n\nMiyan Malhar\nS R P m", &["S R m P", "S R P m"][..]),
        ("Lag Ja\nS R m P\nGale\nP m\n\nKi Phir\nR m", &["S R m P P m R m"]),
        ("Bandish 1 (Teentaal)\nG G P R\n\nBandish 2 (Ektaal)\nP G R S", &["G G P R", "P G R S"]),
        ("Raag Kafi: S R g m\nRaag Durga: S R m P", &["S R g m", "S R m P"]),
        ("Eri Aali\nSthayi: G R S\nAntara: G P D\n\nNamana Kara\nSthayi: S R G", &["G R S G P D", "S R G"]),
        ("Raag Desh - Gat\nSthai\nS R m\nRaag Desh - Gat   Page 2\nm P\nAntara\nP m R", &["S R m m P P m R"]),
        ("Raag Durga\nS R m P\n\nRelated ragas\nRaag Bhupali\nAroh: S R G P D S'", &["S R m P"]),
        ("Raag Durga\nAroh: S R m P\n\nRaag Bhupali\nAroh: S R G P", &["S R m P", "S R G P"]),
        ("C  D  E  G\nSa Re Ga Pa\nE  D  C  C\nGa Re Sa Sa", &["S R G P G R S S"]),
    ] {
        let pieces: Vec<_> = read_texts(text, &Hints::default()).map(|piece| piece.unwrap().melody().names()).collect();
        assert_eq!(pieces, expected, "{text}");
    }
}

#[test]
fn marks_on_a_row_of_their_own_go_to_their_notes() {
    for (text, expected) in [
        ("        . .\nG P D N S R N D", "G P D N S' R' N D"),
        ("S N D N S R G S\n  . . .\nko ya li ya bo le a ja", "S N, D, N, S R G S"),
        ("    .\nP N S N P G S N S\n              .", "P N S' N P G S N, S"),
        ("      :\nS' P' S", "S' P' S''"),
        // Between two rows, by their columns and then by the leaps.
        ("S N S R\n  .\nG P D P", "S N, S R G P D P"),
        ("G P D P\n  .\nN S N D", "G P D P N S' N D"),
        ("Sa Re Ga Ma Pa Dha Ni Sa\n      __       ___\n", "S R g m P d N S'"),
        ("    |\nS G M P D P\n        -", "S G M P d P"),
        ("\t\t.\nDha-----\tNi\tSa\tNi", "D N S' N"),
        ("         ·\nप   ध   सा  ध", "P D S' D"),
        ("Ragam: Mohanam\n        .\nG P D , S , D P", "G P D S' D P"),
        // Holds, a held vowel, an ellipsis and a rule are no marks.
        ("G R S R\n- -", "G R S R"),
        ("S R G m\n. . . .", "S R G m"),
        (".\nG m P D", "G m P D"),
        ("    .\nG m P D", "G m P D"),
        ("...\nSRG mP", "S R G m P"),
        ("R G D N\n-------", "R G D N"),
    ] {
        assert_eq!(read_text(text, &Hints::default()).unwrap().melody().names(), expected, "{text}");
    }
    let read = |text| read_text(text, &Hints::default()).unwrap().reading;
    let fitting = read("    .\nP N S N\nko ya li ya");
    assert_eq!((&*fitting.passed_over, fitting.notices.len(), fitting.lyrics.sung_to(2..3)), (&[3][..], 0, Some("li")));
    assert!(read("   .\nP N S N").notices[0].to_string().starts_with("1:4: these marks are not in line"));
}

#[test]
fn the_layout_parts_pieces_or_gets_a_notice() {
    let (kafi, yaman, more) = ("S R g m\nP D n P", "N, R G M\nP D N P", "P m g R\ng R S S");
    // The pieces, and the notices that another may start.
    for (text, expected) in [
        (format!("{kafi}\n\n-----\n\n{yaman}"), (2, 0)),
        (format!("{kafi}\n* * *\n{yaman}"), (2, 0)),
        (format!("{kafi}\n\n\n{yaman}"), (2, 0)),
        (format!("Aaj khelo shyam sang\n{kafi}\n\nEri aali piya bina\n{yaman}"), (2, 0)),
        (format!("1. Aaj khelo shyam\n{kafi}\n\n2. Kaise kahun sakhi\n{more}"), (2, 0)),
        (format!("Taal: Teentaal\n{kafi}\n\n\nTaal: Ektaal\n{more}"), (2, 0)),
        (format!("Sthayi\n{kafi}\nAntara\n{kafi}\n=====\nSthayi\n{more}"), (2, 0)),
        (format!("{kafi}\n\n{yaman}"), (1, 1)),
        (format!("{kafi}\n\n-----\n\n{more}"), (1, 1)),
        (format!("{kafi}\n\n\n{more}"), (1, 1)),
        (format!("Sthayi\n{kafi}\n\nAntara\n{kafi}\n\nSthayi\n{more}"), (1, 1)),
        (format!("Aaj khelo shyam sang\n{kafi}\n\nKaise kahun sakhi\n{more}"), (1, 1)),
        ("S G m P\nD n D P\n\n-----\nG m P N\nS' N S' P".into(), (1, 1)),
        ("Sa Re Ga Dha\n         ___\nPa Ma Ga Re\nSa Re Ga Pa".into(), (1, 0)),
        (format!("1.\n{kafi}\n\n2.\n{more}"), (1, 1)),
        (format!("1.\n{kafi}\n\n2.\n{yaman}"), (2, 0)),
        (format!("First song\n{kafi}\n_______\nSecond song\n{more}"), (2, 0)),
        ("1. S R g m\n2. P m g R\n\n1. m P D n\n2. D P m g".into(), (1, 1)),
        (format!("title: Two\n{kafi}\n\n-----\n{yaman}"), (1, 1)),
        (format!("{kafi}\n\n{more}"), (1, 0)),
        (format!("Sthayi\n{kafi}\n\nAntara\n{more}\n\nSthayi\n{kafi}"), (1, 0)),
        (format!("Sthayi\n{kafi}\n\n-----\n\n\nAntara\n{yaman}"), (1, 0)),
        ("Aaj khelo\nS R g m\nShyam sang hori\nP m\n\nKaise kahun\nP D n\nSakhi mori\nD P".into(), (1, 0)),
        ("S R g m\n-----\nP D n P\n-----\nm g R S".into(), (1, 0)),
    ] {
        let pieces: Vec<_> = read_texts(&text, &Hints::default()).map(Result::unwrap).collect();
        let notices = pieces.iter().flat_map(|piece| &piece.reading.notices);
        assert_eq!((pieces.len(), notices.filter(|it| it.message.contains("may start")).count()), expected, "{text}");
    }
    let marked = format!("Raag Kafi\nprivate: yes\n{kafi}\n\n-----\n{yaman}");
    assert_eq!(read_texts(&marked, &Hints::default()).flatten().filter(|piece| piece.mark.is_some()).count(), 2);
    let labels = |text: String| read_texts(&text, &Hints::default()).map(|it| it.unwrap().label).collect::<Vec<_>>();
    assert_eq!(labels(format!("Raag Kafi\n{kafi}\n\n-----\n{yaman}")), [Some("Kafi".into()), None]);
    assert_eq!(labels(format!("Raag Kafi\n{kafi}\n\n\n-----\n{more}")), vec![Some("Kafi".into()); 2]);
}

#[test]
fn no_page_panics_and_every_place_is_in_its_text() {
    let bits = "Raag Yaman Durga ragam title: ----- 2. raga: mode: Aroh Pakad Sthayi Antara Bandish Teentaal is ki Vadi lyrics: private \
                S,R,G S R g m P' R2 G3 s p sa re ga d r : - | || , ; . ( ) [ ] { } \" ** 1. x § I (k) (lower) _ ^ \u{332} \u{200b} \
                राग सा रे म ऽ सरगम ਸ ਰੁੇ র্সা -া స రి ஸ க³ C4 D4";
    let bits: Vec<_> = bits.split(' ').collect();
    let mut random = Generator::seed_from_u64(13);
    let mut read_well = 0;
    for _ in 0..4000 {
        let few: Vec<_> = bits.sample(&mut random, 7).copied().chain(["S R G P"]).collect();
        let mut bit = |_| {
            let gap = [" ", " ", " ", "", "\t", "  ", "\n", "\n", "\n\n", "\r"].choose(&mut random).unwrap();
            few.choose(&mut random).unwrap().to_string() + gap
        };
        let text: String = (0..few[0].len() * 4).map(&mut bit).collect();
        for piece in read_texts(&text, &Hints::default()).flatten() {
            read_well += 1;
            let is_in_text = |span: &std::ops::Range<u32>| text.get(span.start as usize..span.end as usize).is_some();
            assert!(piece.reading.spans.iter().all(is_in_text), "{text:?}");
            assert_eq!(piece.reading.spans.len(), piece.melody().notes.len());
        }
    }
    assert!(read_well > 800, "{read_well}");
}
