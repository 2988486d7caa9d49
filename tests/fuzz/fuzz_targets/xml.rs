#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pakad_fuzz::read_file("a.xml", bytes));
