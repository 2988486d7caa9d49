#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pakad_fuzz::read_file("a.gabc", bytes);
    pakad_fuzz::read_file("a.volpiano", bytes);
});
