//! The page reader: what it reads strictly, it reads in the same way when it may let marks by.
#![no_main]

use pakad::formats::read_text;
use pakad::notation::Hints;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    let [strict, lenient] = [true, false].map(|strict| read_text(text, &Hints { strict, ..Hints::default() }));
    match &lenient {
        Ok(piece) => pakad_fuzz::check_reading(&piece.reading),
        Err(error) => pakad_fuzz::check_error(error, text.len()),
    }
    if let Ok(piece) = strict {
        assert_eq!(lenient.ok().as_ref().map(|piece| piece.melody()), Some(piece.melody()));
    }
});
