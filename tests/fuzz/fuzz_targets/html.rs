#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pakad_fuzz::read_document("a.html", bytes);
    pakad_fuzz::read_document("a.md", bytes);
});
