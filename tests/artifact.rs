//! Artifacts that are old, damaged or crafted.

use pakad::formats::read_text;
use pakad::{Identifier, LoadError};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Built from `fixtures/small` in format 1. Never rebuild these: every later release must open them.
const RAGA_1: &[u8] = include_bytes!("fixtures/raga-1.pakad");
const CHANT_1: &[u8] = include_bytes!("fixtures/chant-1.pakad");
/// With 21 generated chants of each mode, it has profiles of its own.
const PROFILES_1: &[u8] = include_bytes!("fixtures/profiles-1.pakad");
/// The same sources in format 2. The chant one carries the model that was learned from GregoBase.
const RAGA_2: &[u8] = include_bytes!("fixtures/raga-2.pakad");
const CHANT_2: &[u8] = include_bytes!("fixtures/chant-2.pakad");

const HEADER: usize = 52;
const RAGA: &str = "m P D - m R - D, S R m P D m R S";
const CHANT: &str = "1---g--f--h--k--k---j--h--g---h--gf--gh--g--g---4";

fn error(bytes: &[u8]) -> LoadError {
    Identifier::from_bytes(bytes).err().expect("an error")
}

fn seal(payload: &[u8]) -> Vec<u8> {
    [&RAGA_1[..12], &(payload.len() as u64).to_le_bytes(), blake3::hash(payload).as_bytes(), payload].concat()
}

#[test]
fn each_format_opens_whole() {
    for (bytes, format, examples) in
        [(RAGA_1, 1, 2), (CHANT_1, 1, 5), (PROFILES_1, 1, 168), (RAGA_2, 2, 2), (CHANT_2, 2, 5)]
    {
        let identifier = Identifier::from_bytes(bytes).unwrap();
        let manifest = identifier.manifest();
        assert_eq!((manifest.format, manifest.examples), (format, examples));
        assert_eq!(manifest.credits[0].licence.as_deref(), Some("CC0-1.0"));
    }
}

/// The figures are what the release that wrote these files printed.
#[test]
fn each_format_gives_the_answers_that_it_gave() {
    let (between, high) = ("S R G P D P m R S R P D", "1---h--g--h--k--k---j--k--hg--e--h---4");
    for (bytes, text, expected) in [
        (RAGA_1, RAGA, [("Durga", 0.994_969_8), ("Bhupali", 0.005_030_27)]),
        (RAGA_1, between, [("Durga", 0.534_940_3), ("Bhupali", 0.465_059_73)]),
        (CHANT_1, CHANT, [("8", 0.990_861_54), ("7", 0.005_992_66)]),
        (CHANT_1, high, [("2", 0.418_920_76), ("8", 0.404_765_55)]),
        (PROFILES_1, CHANT, [("7", 0.700_608_55), ("8", 0.184_708_58)]),
        (PROFILES_1, high, [("6", 0.888_814_4), ("7", 0.040_198_56)]),
        (RAGA_2, RAGA, [("Durga", 0.989_736_2), ("Bhupali", 0.005_000_02)]),
        (RAGA_2, between, [("Bhupali", 0.431_248_93), ("Durga", 0.396_056_5)]),
        (CHANT_2, CHANT, [("8", 0.988_156_1), ("7", 0.005_109_98)]),
        (CHANT_2, high, [("2", 0.746_848_8), ("4", 0.093_237_15)]),
    ] {
        let identifier = Identifier::from_bytes(bytes).unwrap();
        let found = identifier.identify(&read_text(text, &Default::default()).unwrap()).unwrap().candidates;
        for (found, (label, probability)) in found.iter().zip(expected) {
            assert!(found.label == label && (found.probability - probability).abs() < 1e-6, "{text}: {found:?}");
        }
    }
}

#[test]
fn the_shipped_artifact_is_small_and_broad() {
    let manifest = Identifier::shipped().manifest();
    assert!(manifest.bytes <= 200_000);
    assert!(manifest.labels.len() >= 140 && manifest.labels.values().all(|&examples| examples >= 1));
    assert!(manifest.labels.values().filter(|&&examples| examples >= 3).count() >= 60);
    assert_eq!(manifest.model_composed, manifest.examples);
    assert!(manifest.credits.iter().all(|credit| credit.licence.as_deref() == Some("CC0-1.0")));
}

#[test]
fn each_kind_of_damage_has_its_own_error() {
    assert_eq!(error(b"raga: Yaman"), LoadError::WrongKind);
    for length in 0..RAGA_1.len() {
        assert_eq!(error(&RAGA_1[..length]), LoadError::Truncated);
    }
    for at in 20..RAGA_1.len() {
        let mut bytes = RAGA_1.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert_eq!(error(&bytes), LoadError::Damaged);
    }
    assert_eq!(error(&[RAGA_1, b"\n"].concat()), LoadError::Damaged);
    // The hash covers the version, so neither format can pass for the other.
    assert_eq!(error(&[&RAGA_1[..8], &[2], &RAGA_1[9..]].concat()), LoadError::Damaged);
    assert_eq!(error(&[&pakad::SHIPPED[..8], &[1], &pakad::SHIPPED[9..]].concat()), LoadError::Damaged);
    assert_eq!(error(&[&RAGA_1[..8], &[9], &RAGA_1[9..]].concat()), LoadError::Newer { version: 9 });

    let payload = &RAGA_1[HEADER..];
    // One credit, whose source claims to be 2^60 bytes long.
    let huge = [&[1, 1, 253][..], &(1u64 << 60).to_le_bytes()].concat();
    for crafted in [&payload[..payload.len() / 2], &[payload, &[0]].concat(), &huge] {
        assert!(matches!(error(&seal(crafted)), LoadError::Inconsistent(_)));
    }
}

#[test]
fn no_mutation_panics_the_loader_or_the_identifier() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let pieces =
        [RAGA, CHANT, "tonic: unknown\nS R G M P D N S'"].map(|text| read_text(text, &Default::default()).unwrap());
    let (mut loaded, mut refused) = (0, 0);
    for round in 0..3000 {
        let mut payload = [RAGA_1, CHANT_1][round % 2][HEADER..].to_vec();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..payload.len());
            match random.random_range(0..8) {
                0 => drop(payload.remove(at)),
                1 => payload.insert(at, random.random()),
                2 => payload[at] = [0, 0x7f, 0x80, 0xff][at % 4],
                _ => payload[at] ^= 1 << random.random_range(0..8),
            }
        }
        let Ok(identifier) = Identifier::from_bytes(&seal(&payload)) else {
            refused += 1;
            continue;
        };
        loaded += 1;
        for piece in &pieces {
            let Ok(answer) = identifier.answer(piece, usize::MAX) else { continue };
            let labels = answer.identification.candidates.iter().map(|candidate| candidate.probability);
            let total = labels.sum::<f32>() + answer.identification.none_of_these;
            assert!((total - 1.0).abs() < 1e-3, "round {round}: {total}");
            answer.evidence.sentences(piece);
        }
        identifier.raga("Durga");
    }
    assert!(loaded > 300 && refused > 300, "{loaded} loaded, {refused} refused");
}
