//! Every text notation: each input is read by the evidence, and then as each dialect.
#![no_main]

use pakad::notation::{self, FlatScope, Hints, Tonic};

const DIALECTS: [&str; 11] =
    ["", "swaras", "swaras-12", "sargam", "sargam-m", "omenad", "syllables", "indic", "western", "volpiano", "gabc"];
const TONICS: [Option<Tonic>; 4] = [None, Some(Tonic::Unknown), Some(Tonic::Class(6)), Some(Tonic::Pitch(-48))];
const SCOPES: [FlatScope; 5] =
    [FlatScope::Customary, FlatScope::Note, FlatScope::Word, FlatScope::Natural, FlatScope::Ignore];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    // The length picks the other hints, so that any text file is a seed.
    let tradition = ["", "raga", "chant"][text.len() % 3].parse().ok();
    let (tonic, flat_scope) = (TONICS[text.len() % 4], SCOPES[text.len() % 5]);
    for dialect in DIALECTS {
        match notation::read(
            text,
            &Hints { tradition, dialect: dialect.parse().ok(), tonic, flat_scope, ..Hints::default() },
        ) {
            Ok(reading) => {
                pakad_fuzz::check_reading(&reading);
                assert!(reading.spans.iter().all(|span| text.get(span.start as usize..span.end as usize).is_some()));
            }
            Err(error) => pakad_fuzz::check_error(&error, text.len()),
        }
    }
});
