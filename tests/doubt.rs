//! What the notation leaves open is weighed, and what fits nothing gets no answer.

use pakad::formats::read_text;
use pakad::notation::Hints;
use pakad::{Abstention, Boundary, Identifier, Melody, Note, Piece, Tradition, identify};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

fn piece(text: &str) -> Piece {
    read_text(text, &Hints::default()).unwrap()
}

#[test]
fn each_case_gets_its_answer() {
    for case in include_str!("cases/answers.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let hints = Hints { dialect: case["dialect"].as_str().map(|name| name.parse().unwrap()), ..Hints::default() };
        let answer =
            Identifier::shipped().identify(&read_text(case["notation"].as_str().unwrap(), &hints).unwrap()).unwrap();
        let (first, three) = (answer.candidates[0], &answer.candidates[..3]);
        let holds = match (case["first"].as_str(), case["among_three"].as_str()) {
            (Some(label), _) => first.label == label && answer.abstained.is_none(),
            (_, Some(label)) => three.iter().any(|candidate| candidate.label == label),
            _ => f64::from(first.probability) < case["below"].as_f64().unwrap(),
        };
        assert!(holds, "{case}: {three:?} {:?}", answer.abstained);
    }
}

#[test]
fn lost_marks_are_a_reading_that_the_answer_names() {
    let answer =
        identify("Ni, Sa Ma - Ma Ga Ma Pa - Ga Ma Pa Ni - Dha Pa - Ma Pa Ga - Ma Ga Re Sa - Ni, Sa Ma Ga Re Sa")
            .unwrap();
    assert_eq!(answer.candidates[0].label, "Bhimpalasi");
    assert!(answer.assumed.unwrap().contains("lost"));
    // One mark shows that the others were kept, and pitches have none to lose.
    for text in ["Ga Ma Dha(k) Pa - Ga Ma Re - Sa Ni, Sa", "tonic: C\nE4 F4 A4 A4 G4 E4 F4 D4 C4 B3 C4 A3 B3 C4 D4 C4"]
    {
        assert_eq!(identify(text).unwrap().assumed, None, "{text}");
    }
}

#[test]
fn a_shortlist_says_which_variant_would_settle_it() {
    let answer = identify("ग म ग सा नि़ सा ध़ नि़ सा म म ग म ध नि सां नि ध म ग म ग सा").unwrap();
    let Some(Abstention::Shortlist { labels, question }) = answer.abstained else { panic!("{answer:?}") };
    assert!(labels.contains(&"Malkauns") && labels.contains(&"Chandrakauns"), "{labels:?}");
    assert!(question.contains("variant of N") && question.contains("n in Malkauns"), "{question}");
}

#[test]
fn notes_at_random_are_none_of_these() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for round in 0..100 {
        let mut pitches: Vec<i8> = (0..12).collect();
        pitches.extend((0..8 + round).map(|_| random.random_range(-3..15)));
        pitches.shuffle(&mut random);
        let notes = pitches.into_iter().map(|pitch| Note::new(pitch, Boundary::Beat)).collect();
        let answer = Identifier::shipped().identify(&Melody { tradition: Tradition::Raga, notes }.into()).unwrap();
        assert!(answer.none_of_these > 0.5 && answer.abstained == Some(Abstention::FitsNothing), "round {round}");
    }
    assert!(identify("S n, D, n, S m - g m D n D - m g R S").unwrap().none_of_these < 0.02);
}

#[test]
fn reasons_quote_the_pieces_own_notes() {
    let piece = piece("m R P - m P, n, S - R R P m R n, S - m R S n, P, n, S");
    let evidence = Identifier::shipped().answer(&piece, 1).unwrap().evidence;
    let names = piece.melody().names();
    let names: Vec<&str> = names.split(' ').collect();
    assert!(!evidence.phrases.is_empty());
    evidence.phrases.iter().for_each(|found| assert_eq!(found.phrase, names[found.notes.clone()].join(" ")));
    assert!(!evidence.sentences(&piece).concat().contains("times as likely"));
}

#[test]
fn with_a_found_sa_notes_are_named_from_it() {
    let bageshri =
        "D4 C4 B3 C4 D4 G4 G4 F4 G4 B4 C5 B4 G4 A4 B4 G4 F4 E4 D4 G4 F4 G4 B4 C5 D5 C5 B4 G4 F#4 E4 D4 C4 B3 C4 D4";
    let piece = piece(&format!("tonic: unknown\n{bageshri}"));
    let answer = Identifier::shipped().answer(&piece, 1).unwrap();
    assert_eq!(
        (answer.identification.candidates[0].label, answer.identification.candidates[0].tonic),
        ("Bageshri", Some("D"))
    );
    let sentences = answer.evidence.sentences(&piece);
    assert!(sentences.contains(&"these do not belong: G at note 29".to_owned()), "{sentences:?}");
}

#[test]
fn a_bare_scale_lists_every_raga_that_ties() {
    for scale in ["S R G M P D N S'", "S R g m P d n S'", "S R G m P D N S' N D P m G R S", "S R m P n S'"] {
        let answer = identify(scale).unwrap();
        let Some(Abstention::BareScale(listed)) = &answer.abstained else { panic!("{scale}") };
        let tied = answer.candidates.iter().filter(|it| it.probability > 0.9 * answer.candidates[0].probability);
        let message = answer.abstained.as_ref().unwrap().to_string();
        tied.for_each(|it| assert!(listed.contains(&it.label) && message.contains(it.label), "{scale}: {}", it.label));
    }
}
