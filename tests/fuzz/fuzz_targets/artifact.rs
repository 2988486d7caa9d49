//! The artifact loader, and the identifier on whatever it accepts.
#![no_main]

use std::sync::LazyLock;

use pakad::{Identifier, Piece, formats};

/// The magic and the version, which the payload's length and its hash follow.
const KIND: usize = 8 + 4;
const HEADER: usize = KIND + 8 + 32;

static QUERIES: LazyLock<[Piece; 4]> = LazyLock::new(|| {
    ["N, R G M | P - D N S'\nS' N D P M G R S", "tonic: unknown\nS r g m P", "S", "1---d--f--gh---ij--fe--d---4"]
        .map(|text| formats::read_text(text, &Default::default()).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Identifier::from_bytes(bytes);
    // With a right length and hash, a mutation gets past the header to the decoder and the validation.
    let Some(payload) = bytes.get(HEADER..) else { return };
    let length = (payload.len() as u64).to_le_bytes();
    let sealed = [&bytes[..KIND], &length, blake3::hash(payload).as_bytes(), payload].concat();
    let Ok(identifier) = Identifier::from_bytes(&sealed) else { return };
    for (label, _) in identifier.labels().take(3) {
        let _ = (identifier.raga(label), identifier.suggest(label));
    }
    for piece in &*QUERIES {
        if let Ok(answer) = identifier.identify(piece) {
            assert!(answer.candidates.iter().all(|candidate| (0.0..=1.001).contains(&candidate.probability)));
            identifier.explain(piece, &answer);
        }
    }
});
